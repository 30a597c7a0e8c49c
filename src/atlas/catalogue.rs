//! The entries of a catalogue in memory, its file, and the copy that is built in.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::entry::{BESIDE, Entry, OURS};
use crate::error::{Error, Result};
use crate::survey::{CsvRows, CsvWriter, Status};
use crate::watch::{Lease, Progress, Ticker, Watch};

/// The standard forms of up to five digits.
pub(super) const BUILT_IN: &str = include_str!("../../results/atlas.csv");

/// Some known games that are none of those, such as Grundy's.
pub(super) const OTHER_GAMES: &str = include_str!("../../results/other-games.csv");

/// About the memory of an entry, beside its text.
const ENTRY_BYTES: u64 = 1200;

pub(super) struct Catalogue {
    entries: BTreeMap<String, Entry>,
    lease: Lease,
}

/// Gives each entry of a CSV file's `text` to `visit`, and returns the file at its end.
pub(super) fn read_entries<'a>(
    text: &'a str,
    source: &str,
    watch: &Watch,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<CsvRows<&'a [u8]>> {
    let (mut file, mut ticker) = (CsvRows::new(text.as_bytes())?, Ticker::default());
    while let Some(row) = file.next_row()? {
        if ticker.is_due(256) {
            watch.look(Progress::new(ticker.steps() / 256, "rows", "reading"))?;
        }
        let game = row.game.clone();
        let visited = Entry::read(row, &file, source)?.map_or(Ok(()), &mut visit);
        visited.map_err(|error| about_row(error, &game))?;
    }
    Ok(file)
}

/// Names the `game` of the row at fault as its source has it, if a row is at fault.
pub(super) fn about_row(error: Error, game: &str) -> Error {
    if error.cuts_short() { error } else { error.about(format_args!("the row of {game}")) }
}

/// The built-in entry of a standard form. Only its own line is parsed.
pub(super) fn built_in(standard: &str, watch: &Watch) -> Result<Option<Entry>> {
    let (mut found, watch) = (None, &watch.with_time(None));
    for text in [BUILT_IN, OTHER_GAMES] {
        let is_wanted = |line: &&str| {
            let rest = line.trim_start_matches('"').strip_prefix(standard);
            rest.is_some_and(|rest| rest.starts_with(if line.starts_with('"') { '"' } else { ',' }))
        };
        let lines: Vec<_> = text.lines().take(1).chain(text.lines().find(is_wanted)).collect();
        read_entries(&lines.join("\n"), OURS, watch, |entry| {
            found.get_or_insert(entry);
            Ok(())
        })?;
    }
    Ok(found)
}

impl Catalogue {
    pub fn new(watch: &Watch) -> Self {
        Self { entries: BTreeMap::new(), lease: watch.empty_lease() }
    }

    /// Reads a catalogue's own file. It fails if to write that again would lose anything.
    pub fn parse(text: &str, watch: &Watch) -> Result<Self> {
        let mut catalogue = Self::new(watch);
        if text.trim().is_empty() {
            return Ok(catalogue);
        }
        let rows = CsvRows::new(text.as_bytes()).ok().filter(|file| file.has_column("source"));
        let mut rows = rows.ok_or_else(|| {
            Error::input("it is no catalogue, which has the columns `game` and `source`")
        })?;
        while let Some(row) = rows.next_row()? {
            if row.status == Status::Error {
                return Err(
                    rows.refusal("no catalogue has the status `error`, which would be lost")
                );
            }
        }
        let file = read_entries(text, OURS, watch, |entry| {
            if !entry.says_anything() {
                return Err(Error::input("it has no figure and no note, and would be lost"));
            } else if catalogue.get(&entry.row.game).is_some() {
                return Err(Error::input(format!(
                    "it is a second row of {}; to join them, merge the file into a new one",
                    entry.row.game
                )));
            }
            catalogue.add(entry)
        })?;
        if let Some(title) = file.other_columns().find(|title| !is_beside(title)) {
            return Err(Error::input(format!(
                "no catalogue has the column `{title:.60}`, which would be lost"
            )));
        }
        if file.has_remarks() {
            return Err(Error::input("it has a title or a comment, which would be lost"));
        }
        Ok(catalogue)
    }

    pub fn get(&self, standard: &str) -> Option<&Entry> {
        self.entries.get(standard)
    }

    /// The entries, those of the shortest codes first.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.entries.values());
        entries
            .sort_by_key(|entry| entry.row.shortest_cousin.as_ref().map(|code| (code.len(), code)));
        entries
    }

    /// Fails if `entry` and the catalogue cannot both be true, or if to add it would lose a figure.
    pub fn agree_with(&self, entry: &Entry) -> Result<()> {
        let game = &entry.row.game;
        let Some(old) = self.get(game) else { return Ok(()) };
        if let Some(problem) = entry.contradiction(old) {
            return Err(Error::mismatch(format!(
                "it contradicts another row of {game}: {problem}"
            )));
        }
        let refusal =
            |loss| format!("it goes further than another row of {game}, but would lose {loss}");
        old.loss(entry).map_or(Ok(()), |loss| Err(Error::input(refusal(loss))))
    }

    /// Adds an entry, or improves the one of its game.
    pub fn add(&mut self, mut entry: Entry) -> Result<()> {
        self.agree_with(&entry)?;
        if let Some(old) = self.entries.get_mut(&entry.row.game) {
            old.improve(entry);
        } else if entry.says_anything() {
            let text = 4 * entry.row.game.len() + entry.row.note.as_ref().map_or(0, String::len);
            self.lease.grow(ENTRY_BYTES + text as u64, "the catalogue")?;
            entry.credit_the_publisher();
            self.entries.insert(entry.row.game.clone(), entry);
        }
        Ok(())
    }

    pub fn count(&self, status: Status) -> usize {
        self.entries.values().filter(|entry| entry.row.status == status).count()
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut file = CsvWriter::new(out);
        file.header(Entry::titles())?;
        self.entries().into_iter().try_for_each(|entry| file.row(entry.cells()))?;
        file.finish()
    }
}

/// Whether a column is one that a catalogue has beside a survey's.
pub(super) fn is_beside(title: &str) -> bool {
    BESIDE.contains(&&*crate::survey::key_of(title))
}
