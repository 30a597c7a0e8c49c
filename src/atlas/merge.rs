//! Bringing surveys and tables into a catalogue.
//!
//! The sources are read and checked first, which may take hours. Only then is the catalogue locked,
//! read again and replaced, so that several merges may run side by side.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::catalogue::{BUILT_IN, Catalogue, about_row, is_beside, read_entries};
use super::check::{Check, Cover};
use super::entry::{Entry, OURS};
use super::page;
use crate::error::{Error, Result};
use crate::output::Target;
use crate::rules::StandardForm;
use crate::run::Run;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::survey::{self, Row, Status, Stored, read_journal, read_json, row_of_table};
use crate::table::{Lock, TableFile};
use crate::text::file::{Encoding, Text};
use crate::watch::Progress;

/// What to bring into a catalogue.
pub(crate) struct Merge<'a> {
    /// Folders, the CSV and JSON files of surveys, catalogues, and tables.
    pub sources: &'a [PathBuf],
    /// Whether the built-in catalogue is a source too.
    pub built_in: bool,
    /// The share of each source that the independent checker must confirm first, if any.
    pub check: Option<Shard>,
    /// Whom to credit with results that go further.
    pub credit: &'a str,
    pub encoding: Encoding,
    pub settings: &'a Settings,
    pub note: &'a dyn Fn(&str),
}

/// What a merge did, and what the catalogue holds after it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Merged {
    pub standard_forms: usize,
    pub proved: usize,
    /// The rows that are new, and the others that have changed.
    pub added: usize,
    pub improved: usize,
    /// The games that had a row and no proof until now.
    pub newly_proved: Vec<String>,
    pub catalogue: String,
    pub page: String,
}

/// The catalogue as it was at the start, and the entries that the sources have given so far.
struct Gathered {
    known: Catalogue,
    new: Catalogue,
}

impl Gathered {
    fn add(&mut self, entry: Entry) -> Result<()> {
        self.known.agree_with(&entry)?;
        self.new.add(entry)
    }
}

impl Merge<'_> {
    /// Updates the catalogue at `path`, which need not exist, and the web page beside it.
    ///
    /// It writes nothing if a source cannot be read, fails its check, or contradicts a row.
    pub fn run(&self, path: &Path) -> Result<Merged> {
        let (watch, page_path) = (self.settings.watch(), path.with_extension("html"));
        if page_path == path {
            return Err(Error::input("name the catalogue's CSV file; its page goes beside that"));
        }
        let (file, page) = (Target::of_survey(path, &[])?, page::target(&page_path)?);
        let mut gathered = Gathered { known: self.read(path)?, new: Catalogue::new(watch) };
        if self.built_in {
            read_entries(BUILT_IN, OURS, watch, |entry| gathered.add(entry))?;
        }
        for source in self.sources {
            let files =
                if source.is_dir() { Stored::files_of(source)? } else { vec![source.clone()] };
            for file in &files {
                self.gather(file, file != source, &mut gathered)?;
            }
        }

        drop(gathered.known);
        let _lock = loop {
            match Lock::acquire(path, watch)? {
                Some(lock) => break lock,
                None => watch.look(Progress::new(0, "rows", "waiting for another merge"))?,
            }
        };
        let (mut catalogue, mut merged) = (self.read(path)?, Merged::default());
        for entry in gathered.new.entries() {
            let game = &entry.row.game;
            let old = catalogue.get(game).cloned();
            catalogue.add(entry.clone()).map_err(|error| about_row(error, game))?;
            merged.added += usize::from(old.is_none());
            merged.improved += usize::from(old.is_some() && old.as_ref() != catalogue.get(game));
            if entry.row.status == Status::Proved
                && old.is_some_and(|old| old.row.status != Status::Proved)
            {
                merged.newly_proved.push(game.clone());
            }
        }
        // The lock ends with the file that it was taken on, so that is replaced last.
        page.write_with(|out| page::write(&catalogue, watch, out))?;
        file.write_with(|out| catalogue.write(out).map_err(Error::output))?;
        Ok(Merged {
            standard_forms: catalogue.entries().len(),
            proved: catalogue.count(Status::Proved),
            catalogue: path.display().to_string(),
            page: page_path.display().to_string(),
            ..merged
        })
    }

    fn read(&self, path: &Path) -> Result<Catalogue> {
        let watch = self.settings.watch();
        if !path.exists() {
            return Ok(Catalogue::new(watch));
        }
        let text = Text::read(path, self.encoding, self.settings)?;
        Catalogue::parse(&text, watch)
            .map_err(|error| error.about(format_args!("cannot merge into {}", path.display())))
    }

    /// Takes in one file, which may have been found in a folder and not named itself.
    fn gather(&self, file: &Path, is_in_folder: bool, gathered: &mut Gathered) -> Result<()> {
        let (kind, watch) = (Stored::of(file)?, self.settings.watch());
        if kind == Stored::Table {
            return self.gather_table(file, is_in_folder, gathered);
        }
        if self.check.is_some_and(|shard| shard != Shard::WHOLE) {
            return Err(Error::input("only a table is checked in shares").about(file.display()));
        }
        let mut add = |mut entry: Entry| {
            if self.check.is_some() && entry.row.extent() > 0 {
                let Row { status, lower_bound, heaps_computed, .. } = entry.row;
                let has_claim = status == Status::Proved || lower_bound.is_some();
                let cover = if has_claim { Cover::All } else { Cover::Part };
                entry.check = Check { heaps: heaps_computed.unwrap_or(0), cover };
            }
            gathered.add(entry)
        };
        let mut add_row = |row: Row| {
            let game = row.game.clone();
            Entry::of(row, self.credit)?
                .map_or(Ok(()), &mut add)
                .map_err(|error| about_row(error, &game))
        };
        match kind {
            Stored::Journal if self.check.is_some() && is_in_folder => return Ok(()),
            Stored::Journal => read_journal(file, watch, |row| {
                add_row(row).map_err(|error| error.about(file.display()))
            })?,
            Stored::Json => read_json(file, watch, add_row)?,
            _ => {
                let text = Text::read(file, self.encoding, self.settings)?;
                let read = read_entries(&text, self.credit, watch, add)
                    .map_err(|error| error.about(file.display()))?;
                for title in
                    read.other_columns().filter(|title| !title.is_empty() && !is_beside(title))
                {
                    (self.note)(&format!(
                        "warning: {}: its column `{title:.60}` is left out",
                        file.display()
                    ));
                }
            }
        }
        if self.check.is_none() {
            return Ok(());
        }
        let checked = survey::check(file, None, self.encoding, self.settings)?;
        let wrong = checked
            .failure
            .map(|row| Error::mismatch(row.problem).about(format!("the row of {}", row.game)));
        wrong.or(checked.stopped).map_or(Ok(()), |error| Err(error.about(file.display())))
    }

    fn gather_table(&self, file: &Path, is_in_folder: bool, gathered: &mut Gathered) -> Result<()> {
        let stored = TableFile::read(file)?.game()?;
        let form = StandardForm::of(&stored).game;
        let (mut run, form) = (Run::load_for(Some(&form), file, self.settings)?, form.to_string());
        // A survey's rows mostly say all that its tables do.
        let extent =
            if run.info().verdict.proved().is_some() { u64::MAX } else { run.heaps_computed() };
        if is_in_folder && gathered.new.get(&form).is_some_and(|entry| entry.row.extent() >= extent)
        {
            return Ok(());
        }
        let row = row_of_table(&mut run)?
            .map(|row| Row { shortest_cousin: Some(stored.to_string()), ..row });
        let entry = row.map(|row| Entry::of(row, self.credit)).transpose()?;
        let Some(mut entry) = entry.flatten() else { return Ok(()) };
        let about = |error: Error| error.about(file.display());
        gathered.known.agree_with(&entry).map_err(about)?;
        if let Some(shard) = self.check {
            let (done, of, table) = ([shard.index()].into(), shard.count(), run.name_of_shares()?);
            let share = Cover::Shares { done, of, table };
            let old = gathered.known.get(&form).filter(|old| old.claim() == entry.claim());
            if let Some(old) = old.filter(|old| of > 1 && old.check.cover.is_at_odds_with(&share)) {
                return Err(about(Error::input(format!(
                    "this share would not add up with the `{}` that {form} has; finish those, or empty its cell `checked`",
                    old.check.words().unwrap_or_default()
                ))));
            }
            let verified = run.verify_share(shard)?;
            if let Some(fault) = verified.fault {
                return Err(Error::damaged(file, fault.problem));
            }
            verified.stopped.map_or(Ok(()), Err).map_err(about)?;
            let is_confirmed = verified.period_checked
                || entry.row.status != Status::Proved
                    && verified.lower_bound >= entry.row.lower_bound;
            let cover = match shard.count() {
                1 if is_confirmed => Cover::All,
                1 => Cover::Part,
                _ => share,
            };
            entry.check = Check { heaps: verified.heaps_recomputed, cover };
        }
        gathered.add(entry).map_err(about)
    }
}
