//! Whether a survey's CSV file may be written over.
//!
//! It has no checksum and is opened in spreadsheets, so nothing in it is believed. But nothing in it
//! may be lost either.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::csv_rows::CsvRows;
use super::row::{Row, Status};
use super::rows::Rows;
use crate::error::{Error, ErrorKind, Result};

/// The first thing that the file at `path` has and `rows` lack, in words.
///
/// The figures of the first `to_come` rows are not compared, since they may yet be computed.
pub(super) fn first_loss(path: &Path, rows: &Rows, to_come: usize) -> Result<Option<String>> {
    let failed = || Error::io(format!("cannot read {}", path.display()));
    let file = File::open(path).map_err(failed())?;
    if file.metadata().map_err(failed())?.len() == 0 {
        return Ok(None);
    }
    match compare(file, rows, to_come) {
        Err(error) if error.kind() == ErrorKind::Input => Ok(Some(error.to_string())),
        loss => loss.map_err(|error| error.about(path.display())),
    }
}

fn compare(file: File, rows: &Rows, to_come: usize) -> Result<Option<String>> {
    let mut file = CsvRows::new(BufReader::new(file))?;
    if let Some(title) = file.other_columns().next() {
        return Ok(Some(format!("no survey writes its column `{title:.60}`")));
    }
    while let Some(old) = file.next_row()? {
        let game = &old.game;
        if old.status != Status::Error && old.own_note().is_some() {
            return Ok(Some(format!("its row of {game} has a note that no survey wrote")));
        }
        let is_kept = match rows.place_of(game) {
            _ if old.extent() == 0 && old.period.or(old.lower_bound).is_none() => true,
            Some(place) => is_within(&old, &rows.get(place), place < to_come),
            None => false,
        };
        if !is_kept {
            return Ok(Some(format!("nothing else in the folder bears out its row of {game}")));
        }
    }
    Ok(file.first_remark.map(|line| format!("no survey wrote its line {line}")))
}

/// Whether `row` says all that the `old` one does, or `may_grow` until it does.
fn is_within(old: &Row, row: &Row, may_grow: bool) -> bool {
    let has_figures = match (old.status, row.status) {
        (Status::Proved, Status::Proved) => {
            (old.period, old.preperiod) == (row.period, row.preperiod)
        }
        (_, Status::Proved) => true,
        _ => old.extent() <= row.extent() && old.lower_bound <= row.lower_bound,
    };
    old.outcomes == row.outcomes && (has_figures || may_grow)
}
