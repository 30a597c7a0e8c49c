//! A survey's folder: the work that it holds already, and writing its tables without losing any.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::csv_file;
use super::findings::Findings;
use super::head::{Head, file_stem};
use super::journal::{self, Effort, Journal, Line};
use super::json::{Contents, JsonFile};
use super::row::{Row, Status};
use super::rows::Rows;
use super::tables::{self, Table};
use crate::error::{Error, ErrorKind, Result};
use crate::output::Target;
use crate::watch::{Lease, Watch, size};

/// The least disk that a row takes, in all its files.
const DISK_PER_ROW: u64 = 200;

/// The memory for the effort of one standard form, beside its code.
const BYTES_PER_EFFORT: u64 = 128;

/// A folder in which one survey or shard is at work.
pub(super) struct Folder<'a> {
    path: &'a Path,
    stem: String,
    inputs: &'a [PathBuf],
    watch: &'a Watch,
    note: &'a dyn Fn(&str),
    pub journal: Arc<Journal>,
    pub head: Head,
    pub rows: Rows,
    /// By standard form. Those that are put here before [`Folder::take_in_earlier_work`] are sought
    /// in the files of other shards too.
    pub efforts: IndexMap<String, Effort>,
    /// The seconds of total time that this list of games has spent.
    pub spent: f64,
    /// Rows of format 1, which has no checksum. They count only where no other row goes as far.
    unchecked: Rows,
    lease: Lease,
}

impl<'a> Folder<'a> {
    /// Takes the folder for the survey of `head`, whose games have `rows` and came from `inputs`.
    pub fn open(
        path: &'a Path,
        (head, rows): (Head, Rows),
        inputs: &'a [PathBuf],
        watch: &'a Watch,
        note: &'a dyn Fn(&str),
    ) -> Result<Self> {
        let (stem, work) = (file_stem(head.shard), path.join("work"));
        let tables = ["json", "csv", "md"].map(|ending| format!("{stem}.{ending}"));
        let journal = format!("work/{stem}.jsonl");
        for name in tables.iter().chain([&journal, &format!("times-{stem}.csv")]) {
            Target::of_survey(&path.join(name), inputs)?;
        }
        fs::create_dir_all(&work).map_err(Error::io(format!("cannot make {}", work.display())))?;
        let needed = rows.len() as u64 * DISK_PER_ROW;
        if let Ok(free) = fs4::available_space(path)
            && free < needed
        {
            let (needed, free) = (size(needed), size(free));
            return Err(Error::memory(format!(
                "the rows need {needed} of disk, and {free} is free"
            )));
        }
        let journal = Arc::new(Journal::open(&path.join(journal), watch)?);
        let (efforts, unchecked, lease) = (IndexMap::new(), Rows::new(watch), watch.empty_lease());
        Ok(Self {
            path,
            stem,
            inputs,
            watch,
            note,
            journal,
            head,
            rows,
            efforts,
            spent: 0.0,
            unchecked,
            lease,
        })
    }

    /// The folder of the journals and the tables of nim-values.
    pub fn work(&self) -> PathBuf {
        self.path.join("work")
    }

    fn file(&self, ending: &str) -> PathBuf {
        self.path.join(format!("{}.{ending}", self.stem))
    }

    /// The place in [`Folder::efforts`] of a standard form, which is added if it is new.
    pub fn effort_of(&mut self, standard: &str) -> Result<usize> {
        if let Some(place) = self.efforts.get_index_of(standard) {
            return Ok(place);
        }
        self.lease.grow(BYTES_PER_EFFORT + standard.len() as u64, "the survey's standard forms")?;
        Ok(self.efforts.insert_full(standard.into(), Effort::default()).0)
    }

    /// Takes in all rows of the files that this survey will write again, and from the files of
    /// other shards whatever concerns those games or their cousins.
    ///
    /// It fails if that would leave anything to be lost.
    pub fn take_in_earlier_work(&mut self) -> Result<()> {
        let (own_json, own_journal) = (self.file("json"), self.journal.path().to_owned());
        let change = if own_json.is_file() { self.take_in_json(&own_json, true)? } else { None };
        let damaged = self.take_in_journal(&own_journal, true)?;
        let is_named = |ending: &'static str| {
            move |name: &str| {
                name.strip_suffix(ending)
                    .is_some_and(|stem| stem == "survey" || stem.starts_with("shard-"))
            }
        };
        for path in files_in(self.path, is_named(".json"))? {
            if path != own_json && !self.inputs.contains(&path) {
                self.take_in_json(&path, false)?;
            }
        }
        for path in files_in(&self.work(), is_named(".jsonl"))? {
            if path != own_journal {
                self.take_in_journal(&path, false)?;
            }
        }
        self.check_old_tables(self.head.asked())?;

        if let Some(warning) = self.journal.blank(&damaged)? {
            (self.note)(&format!("warning: {warning}"));
        }
        if let Some(change) = change {
            let aside = set_aside(&own_json)?;
            (self.note)(&format!("warning: {change}; it is moved to {}", aside.display()));
        }
        Ok(())
    }

    fn concerns_us(&self, row: &Row) -> bool {
        self.rows.place_of(&row.game).is_some()
            || row.standard_form.as_ref().is_some_and(|form| self.efforts.contains_key(form))
    }

    /// Says how the file differs from any that a survey writes, if it does.
    fn take_in_json(&mut self, path: &Path, is_own: bool) -> Result<Option<String>> {
        // It is checked first and read again, so that its rows need no memory of their own.
        let (mut file, watch) = (JsonFile::open(path)?, self.watch);
        let Contents { head, foreign_key } = match file.read(watch, |_| Ok(())) {
            Ok(contents) => contents,
            Err(error) if error.kind() == ErrorKind::Damaged => return Ok(Some(error.to_string())),
            Err(error) if error.kind() == ErrorKind::Table && !is_own => return Ok(None),
            Err(error) => return Err(error),
        };
        self.check_sequence(path, head.outcomes)?;
        if is_own {
            self.head.add_subsets(&head.subsets);
        }
        file.read(watch, |row| {
            if row.extent() == 0 || !is_own && !self.concerns_us(&row) {
                Ok(())
            } else if head.crc32.is_none() && self.rows.place_of(&row.game).is_some() {
                self.unchecked.add(row)
            } else {
                self.rows.add(row)
            }
        })?;
        Ok(foreign_key.map(|key| format!("{}: no survey writes the key `{key}`", path.display())))
    }

    fn take_in_journal(&mut self, path: &Path, is_own: bool) -> Result<Vec<journal::Damaged>> {
        journal::read(path, self.watch, |line| {
            match line {
                Line::Entry(entry) => {
                    self.check_sequence(path, false)?;
                    if is_own || self.efforts.contains_key(&entry.standard) {
                        let place = self.effort_of(&entry.standard)?;
                        self.efforts[place].raise(entry.effort());
                    }
                    for row in entry.rows {
                        if self.concerns_us(&row) {
                            self.rows.add(row)?;
                        }
                    }
                }
                Line::Spent(spent)
                    if is_own && spent.games_crc32 == self.head.scope.games_crc32 =>
                {
                    self.spent = spent.total_seconds;
                }
                Line::Spent(_) | Line::Later => {}
            }
            Ok(())
        })
    }

    /// One folder never mixes the periods of nim-values with those of outcomes.
    fn check_sequence(&self, path: &Path, outcomes: bool) -> Result<()> {
        if outcomes == self.head.outcomes {
            return Ok(());
        }
        let sequence = if outcomes { "outcomes" } else { "nim-values" };
        Err(Error::input(format!(
            "{} is a survey of {sequence}; use another folder",
            path.display()
        )))
    }

    /// Fails if the CSV or Markdown file has anything that the rows lack. The first `to_come` rows
    /// may yet be computed.
    fn check_old_tables(&self, to_come: usize) -> Result<()> {
        let refuse = |path: PathBuf, loss: &dyn Fn(&Path) -> Result<Option<String>>| match path
            .is_file()
            .then(|| loss(&path))
            .transpose()?
            .flatten()
        {
            None => Ok(()),
            Some(loss) => Err(Error::input(format!(
                "{} would be lost: {loss}; rename it, or use another folder",
                path.display()
            ))),
        };
        refuse(self.file("csv"), &|path| csv_file::first_loss(path, &self.rows, to_come))?;
        refuse(self.file("md"), &tables::first_loss_of_page)
    }

    /// Writes the tables, and gives the findings. Each file appears whole or not at all.
    pub fn write_tables(mut self) -> Result<Findings> {
        for row in self.unchecked.iter() {
            // Twice the heaps of a true proof would have given that proof again.
            let known = self.rows.of(&row.game).filter(|known| known.status != Status::Proved);
            if known.is_none_or(|known| Some(known.extent() / 2) < row.heaps_computed) {
                self.rows.add(row)?;
            }
        }
        // The work may have taken days, and its user may have made notes meanwhile.
        self.check_old_tables(0)?;
        let rows = std::mem::replace(&mut self.rows, Rows::new(self.watch));
        let mut findings = Findings::new(self.head.clone(), rows);
        let [csv, page, json] = ["csv", "md", "json"].map(|ending| self.file(ending));
        // After a crash between two of these, the first still vouches for what the others hold.
        self.write(&json, |out| findings.write_json(out))?;
        self.write(&csv, |out| Table::of(&findings).csv(out))?;
        self.write(&page, |out| Table::of(&findings).page(out))?;
        if !self.efforts.is_empty() {
            self.write(&self.path.join(format!("times-{}.csv", self.stem)), |out| self.times(out))?;
        }
        findings.files = vec![csv, page, json];
        Ok(findings)
    }

    fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        Target::of_survey(path, self.inputs)?.write_with(|file| {
            fill(file).map_err(Error::output)?;
            self.journal.check_is_ours()
        })
    }

    /// These differ from run to run, so they stand apart from the rows.
    fn times(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        let columns = 2 + usize::from(self.efforts.values().any(|effort| effort.score.is_some()));
        table.write_record(&["standard_form", "seconds", "score"][..columns])?;
        for (game, effort) in &self.efforts {
            let score = effort.score.map(|score| score.to_string()).unwrap_or_default();
            table.write_record(&[game, &format!("{:.3}", effort.seconds), &score][..columns])?;
        }
        table.flush()
    }
}

/// The files in `folder` whose names are `wanted`, in order.
pub(super) fn files_in(folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let failed = || Error::io(format!("cannot read {}", folder.display()));
    let mut files = Vec::new();
    // An empty path is the present folder to all other calls.
    for entry in fs::read_dir(folder.join(".")).map_err(failed())? {
        let name = entry.map_err(failed())?.file_name();
        if wanted(&name.to_string_lossy()) && folder.join(&name).is_file() {
            files.push(folder.join(name));
        }
    }
    files.sort();
    Ok(files)
}

/// Renames a file to `*.unusable`, with a number if that name is taken, and gives its new path.
pub(super) fn set_aside(path: &Path) -> Result<PathBuf> {
    let (mut aside, mut number) = (path.with_extension("unusable"), 1);
    while aside.symlink_metadata().is_ok() {
        number += 1;
        aside.set_extension(format!("unusable-{number}"));
    }
    fs::rename(path, &aside).map_err(Error::io(format!("cannot move {}", path.display())))?;
    Ok(aside)
}
