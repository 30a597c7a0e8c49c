//! The files in which results are stored, and the rows that they hold.

use std::path::{Path, PathBuf};

use super::family::rows_of_cousins;
use super::folder::files_in;
use super::journal::{self, Line};
use super::json::{self, JsonFile};
use super::row::Row;
use crate::error::{Error, Result};
use crate::output::opening;
use crate::run::Run;
use crate::table::is_marked;
use crate::watch::Watch;

/// The kinds of file that hold results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Json,
    Journal,
    Csv,
    Table,
}

impl Stored {
    /// The kind of a file, by its first bytes.
    pub fn of(path: &Path) -> Result<Self> {
        let opening = opening(path)?;
        Ok(match path.extension().and_then(|ending| ending.to_str()) {
            ending if is_marked(&opening) || ending == Some("sprague") => Self::Table,
            Some("jsonl") => Self::Journal,
            _ if json::is_json(path) => Self::Json,
            _ => Self::Csv,
        })
    }

    /// The files of a survey's folder, or of a folder of tables. The tables come last.
    pub fn files_of(folder: &Path) -> Result<Vec<PathBuf>> {
        let is_ours = |name: &str| name.starts_with("survey.") || name.starts_with("shard-");
        let named = |folder: &Path, ending| match folder.is_dir() {
            true => files_in(folder, |name| {
                name.ends_with(ending) && (ending == ".sprague" || is_ours(name))
            }),
            false => Ok(Vec::new()),
        };
        let (work, mut files) = (folder.join("work"), named(folder, ".json")?);
        if files.is_empty() {
            files = named(folder, ".csv")?;
        }
        for (folder, ending) in [(&*work, ".jsonl"), (&work, ".sprague"), (folder, ".sprague")] {
            files.extend(named(folder, ending)?);
        }
        if files.is_empty() {
            return Err(Error::input("it holds no survey and no table").about(folder.display()));
        }
        Ok(files)
    }
}

/// Gives each row of a JSON file to `visit`, and then fails if the file was changed.
pub(crate) fn read_json(
    path: &Path,
    watch: &Watch,
    visit: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    JsonFile::open(path)?.read(watch, visit).map(drop)
}

/// Gives the rows of each sound line of a journal to `visit`.
pub(crate) fn read_journal(
    path: &Path,
    watch: &Watch,
    mut visit: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    let visit = |line| match line {
        Line::Entry(entry) => entry.rows.into_iter().try_for_each(&mut visit),
        _ => Ok(()),
    };
    journal::read(path, watch, visit).map(drop)
}

/// The row of a table's game for all of its heaps, unless it has none.
pub(crate) fn row_of_table(run: &mut Run) -> Result<Option<Row>> {
    let (heaps, code) = (run.heaps_computed(), run.game().to_string());
    let Some(last) = heaps.checked_sub(1) else { return Ok(None) };
    let verdict = run.period(Some(last))?;
    Ok(rows_of_cousins(&[Row::pending(code.clone(), code, 0)], run, &verdict, heaps)?.pop())
}
