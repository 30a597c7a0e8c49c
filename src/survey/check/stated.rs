//! Reading what the rows of a survey state.

use std::path::{Path, PathBuf};

use serde_json::de::StrRead;

use super::verdict::FailedRow;
use crate::error::{Error, ErrorKind, Result};
use crate::rules::{Game, StandardForm};
use crate::survey::csv_rows::CsvRows;
use crate::survey::json;
use crate::survey::row::Row;
use crate::survey::rows::Rows;
use crate::survey::subsets::Longest;
use crate::watch::Watch;

/// The bytes of a row that names a set from a large file four times.
const LONGEST_LINE: usize = 1 << 22;

impl Row {
    /// Whether the row has no more than a survey writes before it comes to the game.
    pub(super) fn says_nothing(&self) -> bool {
        let form_of = |code: &str| Game::from_stored(code).ok().map(|game| StandardForm::of(&game));
        let is_usual = |form: &String| {
            form_of(&self.game).is_some_and(|usual| {
                *form == usual.game.to_string() && self.shift == Some(usual.shift)
            })
        };
        let is_cousin = |code: &String| {
            form_of(code).map(|form| form.game) == form_of(&self.game).map(|form| form.game)
        };
        !(self.has_period() || self.has_statistics())
            && self.lower_bound.or(self.heaps_computed).is_none()
            && self.standard_form.as_ref().is_none_or(is_usual)
            && self.shortest_cousin.as_ref().is_none_or(is_cousin)
    }
}

/// The files of the survey at `source`, which is one file or a folder.
pub(super) fn files_of(source: &Path) -> Result<Vec<PathBuf>> {
    if !source.is_dir() {
        return Ok(vec![source.into()]);
    }
    let mut files = Vec::from(["survey.json", "survey.csv"].map(|name| source.join(name)));
    files.retain(|file| file.exists());
    if files.is_empty() {
        return Err(Error::table(
            source,
            "it holds no survey.json or survey.csv; merge any shards",
        ));
    }
    Ok(files)
}

/// What a file has beside a survey's columns.
#[derive(Default)]
pub(super) struct Extras {
    pub longest: Vec<Longest>,
    pub other_columns: Vec<String>,
}

/// Gives each row of `text`, which is that of a CSV or JSON `file`, to `visit`.
pub(super) fn read_rows(
    file: &Path,
    text: &str,
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<Extras> {
    let refusal = |problem: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Table, format!("not a survey's table: {problem}"))
            .about(file.display())
    };
    let (mut extras, mut is_empty) = (Extras::default(), true);
    let mut visit = |row| {
        is_empty = false;
        visit(Row { note: None, ..row })
    };
    if text.trim_start().starts_with('{') {
        let mut scanned = json::scan(StrRead::new(text), &mut visit)?;
        scanned.flaw.map_or(Ok(()), |flaw| Err(refusal(&flaw)))?;
        if let Some(longest) = scanned.keys.remove("longest") {
            extras.longest = serde_json::from_value(longest).map_err(|error| refusal(&error))?;
        }
    } else if text.lines().any(|line| line.len() > LONGEST_LINE) {
        return Err(refusal(&"a line is too long to be a row"));
    } else {
        let mut rows = CsvRows::new(text.as_bytes()).map_err(|error| refusal(&error))?;
        extras.other_columns = rows.other_columns().map(String::from).collect();
        while let Some(row) = rows.next_row().map_err(|error| refusal(&error))? {
            visit(row)?;
        }
    }
    if is_empty { Err(refusal(&"it has no rows")) } else { Ok(extras) }
}

/// The first of the `longest` periods of a `file` that does not follow from the rows in its `text`.
pub(super) fn wrong_longest(
    file: &Path,
    text: &str,
    longest: &[Longest],
    watch: &Watch,
) -> Result<Option<FailedRow>> {
    let mut rows = Rows::new(watch);
    read_rows(file, text, |row| rows.add(row))?;
    let is_wrong = |stated: &&Longest| {
        stated.within.longest_with(stated.largest_move, &rows).as_ref() != Some(stated)
    };
    Ok(longest.iter().find(is_wrong).map(|Longest { within, largest_move, period, game }| {
        let problem = format!(
            "the rows do not show that it is the first of {within} with largest move \
             {largest_move} to have the longest period, or that this is {period}"
        );
        FailedRow { place: rows.place_of(game).unwrap_or(0), game: game.clone(), problem }
    }))
}
