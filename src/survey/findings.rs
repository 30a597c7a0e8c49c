//! The answer of a survey or a shard.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::csv_rows::CsvRows;
use super::head::{Checksum, Head, Scope};
use super::json::{self, JsonFile};
use super::row::{Row, Status};
use super::rows::Rows;
use super::subsets::Longest;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::rules::{Game, StandardForm};
use crate::settings::Settings;
use crate::text::file::{Encoding, Text};
use crate::watch::{Lease, Progress, Ticker};

/// The rows of a survey or of one shard, as its JSON file has them.
#[derive(Debug)]
pub struct Findings {
    pub(super) head: Head,
    pub(super) rows: Rows,
    /// The columns that a CSV file has beside a survey's.
    pub(super) others: Option<OtherColumns>,
    /// The files that were written just now.
    pub(crate) files: Vec<PathBuf>,
    /// What befell the first game that failed just now.
    pub(super) failure: Option<Error>,
    /// Whether the observer stopped the survey just now.
    pub(super) stopped: bool,
}

#[derive(Debug)]
pub(super) struct OtherColumns {
    pub titles: Vec<String>,
    /// Their cells, for each row.
    pub cells: Vec<csv::StringRecord>,
    lease: Lease,
}

impl Findings {
    /// Completes `head` with what follows from the rows.
    pub(super) fn new(mut head: Head, rows: Rows) -> Self {
        let (mut checksum, asked) = (Checksum::default(), head.asked());
        head.complete = true;
        for (place, row) in rows.iter().enumerate() {
            checksum.add_json(&row);
            head.complete &=
                place >= asked || row.status != Status::Pending && !row.is_unfinished();
        }
        let ranges = head.subsets.iter().filter(|_| head.shard.is_none());
        head.longest = ranges.flat_map(|range| range.longest(&rows)).collect();
        head.crc32 = Some(head.checksum(&checksum));
        Self::of(head, rows)
    }

    fn of(head: Head, rows: Rows) -> Self {
        Self { head, rows, others: None, files: Vec::new(), failure: None, stopped: false }
    }

    /// Reads the JSON file of a survey or a shard.
    pub(crate) fn read(path: &Path, settings: &Settings) -> Result<Self> {
        let mut rows = Rows::new(settings.watch());
        let contents = JsonFile::open(path)?.read(settings.watch(), |row| rows.add(row))?;
        Ok(Self::of(contents.head, rows))
    }

    /// Reads a survey's folder, its JSON file, or a CSV file with some of its columns.
    pub(crate) fn open(path: &Path, encoding: Encoding, settings: &Settings) -> Result<Self> {
        if path.is_dir() {
            let [json, csv] = ["survey.json", "survey.csv"].map(|name| path.join(name));
            let file = if csv.is_file() && !json.exists() { csv } else { json };
            return Self::open(&file, encoding, settings);
        }
        if json::is_json(path) {
            return Self::read(path, settings);
        }
        let text = Text::read(path, encoding, settings)?;
        Self::of_csv(&text, settings).map_err(|error| error.about(path.display()))
    }

    fn of_csv(text: &str, settings: &Settings) -> Result<Self> {
        let (mut file, watch) = (CsvRows::new(text.as_bytes())?, settings.watch());
        let titles = file.other_columns().map(String::from).collect();
        let mut others = OtherColumns { titles, cells: Vec::new(), lease: watch.empty_lease() };
        let (mut rows, mut ticker, mut outcomes) = (Rows::new(watch), Ticker::default(), None);
        while let Some(mut row) = file.next_row()? {
            if ticker.is_due(64) {
                watch.look(Progress::new(rows.len() as u64, "rows", "reading"))?;
            }
            if *outcomes.get_or_insert(row.outcomes) != row.outcomes {
                return Err(file.refusal("rows of outcomes are mixed with rows of nim-values"));
            }
            if row.standard_form.is_none()
                && let Ok(game) = Game::from_stored(&row.game)
            {
                let form = StandardForm::of(&game);
                (row.standard_form, row.shift) = (Some(form.game.to_string()), Some(form.shift));
            }
            match rows.of(&row.game).map(|earlier| earlier.contradiction(&row)) {
                Some(Some(problem)) => {
                    return Err(file.refusal(format!("an earlier row differs: {problem}")));
                }
                None if !others.titles.is_empty() => {
                    let cells = csv::StringRecord::from_iter(file.other_cells());
                    let bytes = 128 + 2 * (cells.as_slice().len() + 8 * cells.len());
                    others.lease.grow(bytes as u64, "the table's other columns")?;
                    others.cells.push(cells);
                }
                _ => {}
            }
            rows.add(row)?;
        }
        let scope = Scope { games: rows.len(), ..Scope::default() };
        let head = Head { complete: true, ..Head::new(scope, None, outcomes == Some(true)) };
        let others = Some(others).filter(|others| !others.titles.is_empty());
        Ok(Self { others, ..Self::of(head, rows) })
    }

    /// The rows of the games that were asked for, in order, and then those of earlier surveys.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.rows.iter()
    }

    /// Only the rows of the games that were asked for.
    pub fn asked(&self) -> impl Iterator<Item = Row> {
        self.rows().take(self.head.asked())
    }

    /// For each range of sets and each largest move, the longest period.
    pub(crate) fn longest(&self) -> &[Longest] {
        &self.head.longest
    }

    /// What the rows describe.
    pub(crate) fn sequence(&self) -> &'static str {
        if self.head.outcomes { "outcomes" } else { "nim-values" }
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write(&self.head, &self.rows, out)
    }

    /// How many of some `rows`, each with its place, there are of each kind.
    pub(super) fn counts(&self, rows: impl Iterator<Item = (usize, Row)>) -> Counts {
        let (mut counts, mut forms) = (Counts::default(), FxHashSet::default());
        for (place, row) in rows {
            let is_asked = place < self.head.asked();
            counts.games += 1;
            counts.earlier += usize::from(!is_asked);
            *match row.status {
                Status::Proved => &mut counts.proved,
                Status::Error => &mut counts.failed,
                Status::Pending => &mut counts.pending,
                _ if row.is_unfinished() => &mut counts.unfinished,
                Status::Apparent => &mut counts.apparent,
                Status::None => &mut counts.none,
            } += 1;
            // There may be too many sets to list again.
            let is_set = row.is_of_a_set();
            let is_new = row.standard_form.is_some_and(|form| is_set || forms.insert(form));
            counts.standard_forms += usize::from(is_new);
        }
        counts
    }

    /// Fails unless each game that was asked for is solved or has used its budget.
    pub(crate) fn judge(&self) -> Result<()> {
        if self.stopped && !self.head.complete {
            let message = "stopped, with the work saved; the same survey goes on from there";
            return Err(Error::new(ErrorKind::Stopped, message));
        }
        let (mut failure, mut pending, mut unreadable) = (self.failure.clone(), 0, 0);
        for row in self.asked() {
            match row.status {
                Status::Pending => pending += 1,
                Status::Error if row.standard_form.is_none() => unreadable += 1,
                Status::Error => {
                    let note = row.note.unwrap_or_default();
                    failure.get_or_insert_with(|| Error::mismatch(note).about(row.game));
                }
                _ => {}
            }
        }
        if let Some(failure) = failure {
            Err(failure.about("not every game could be computed"))
        } else if pending > 0 {
            let message = format!("the time ran out with {pending} of the games not started");
            Err(Error::new(ErrorKind::Time, message).with_remedy(Remedy::MoreTotalTime))
        } else if unreadable > 0 {
            Err(Error::input(format!(
                "{unreadable} of the games could not be read; the rest is done"
            )))
        } else {
            Ok(())
        }
    }
}

/// The numbers of rows of each kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub games: usize,
    pub standard_forms: usize,
    /// The games that were not asked for this time.
    pub earlier: usize,
    pub proved: usize,
    pub apparent: usize,
    pub none: usize,
    pub unfinished: usize,
    pub failed: usize,
    pub pending: usize,
}
