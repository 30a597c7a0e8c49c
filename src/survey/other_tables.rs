//! The tables that a survey is given to go on from, and those in its folder that it was not asked for.
//!
//! Such a table is only read: another command may be extending it.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::family::{rows_of_cousins, table_in};
use super::folder::files_in;
use super::job::Job;
use super::row::Row;
use super::rows::Rows;
use crate::error::{Error, ErrorKind, Result};
use crate::rules::{Game, StandardForm};
use crate::run::Run;
use crate::settings::Settings;
use crate::table::TableFile;
use crate::watch::Progress;

fn is_table(name: &str) -> bool {
    name.ends_with(".sprague")
}

/// The files among `paths`, and the tables in the folders among them and in their `work` folders.
pub(super) fn tables_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut tables = Vec::new();
    for path in paths {
        if path.is_file() {
            tables.push(path.clone());
            continue;
        }
        tables.extend(files_in(path, is_table)?);
        if path.join("work").is_dir() {
            tables.extend(files_in(&path.join("work"), is_table)?);
        }
    }
    Ok(tables)
}

/// The games of the table or the folder of tables at `path`. `note` hears of those that are unreadable.
pub(crate) fn games_of_tables(path: &Path, note: &dyn Fn(&str)) -> Result<Vec<Game>> {
    let game = |table: &PathBuf| {
        let game = TableFile::read(table).and_then(|file| file.game());
        game.inspect_err(|error| note(&format!("warning: skipping {error}"))).ok()
    };
    Ok(tables_in(&[path.into()])?.iter().filter_map(game).collect())
}

/// Copies to `work` each of the `tables` that has come further than that of its job.
pub(super) fn take_up(
    tables: &[PathBuf],
    work: &Path,
    jobs: &[Job],
    settings: &Settings,
    note: &dyn Fn(&str),
) -> Result<()> {
    let forms: FxHashSet<&Game> = jobs.iter().map(|job| &job.standard).collect();
    let take = |table: &Path| {
        let mut file = TableFile::read(table)?;
        let form = StandardForm::of(&file.game()?).game;
        if !forms.contains(&form) {
            return Ok(());
        }
        let reach =
            |path: &Path| Run::load_for(Some(&form), path, settings).map(|run| extent(&run));
        let (own, offered) = (table_in(&form, work), reach(table)?);
        let is_behind = || Ok::<_, Error>(!own.exists() || reach(&own)? < offered);
        if !is_behind()? {
            return Ok(());
        }
        if own.exists() {
            let (heaps, watch) = (file.len(), settings.watch());
            file.check(heaps, |done| {
                watch.look(Progress::heaps(done, "checking a table").of(heaps))
            })?;
        }
        let overtaken = || Error::table(&own, "another run has taken this table further");
        file.copy_to(&own, || is_behind()?.then_some(()).ok_or_else(overtaken), settings.watch())
    };
    for table in tables.iter().filter(|table| table.parent() != Some(work)) {
        match take(table) {
            Ok(()) => {}
            // To go on without the table would be to do its work again.
            Err(error) if error.cuts_short() || error.kind() == ErrorKind::Io => return Err(error),
            Err(error) => note(&format!("warning: not taking up {}: {error}", table.display())),
        }
    }
    Ok(())
}

/// The number of heaps that `run` speaks for. A proof speaks for all.
fn extent(run: &Run) -> u64 {
    if run.info().verdict.proved().is_some() { u64::MAX } else { run.heaps_computed() }
}

/// Adds to `rows` whatever goes further in those tables of `work` that none of the `jobs` will open.
pub(super) fn take_in(
    work: &Path,
    rows: &mut Rows,
    jobs: &[Job],
    settings: &Settings,
    note: &dyn Fn(&str),
) -> Result<()> {
    let mut tables = FxHashSet::from_iter(files_in(work, is_table)?);
    for job in jobs {
        tables.remove(&table_in(&job.standard, work));
    }
    if tables.is_empty() {
        return Ok(());
    }
    let mut tables = Vec::from_iter(tables);
    tables.sort();
    let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_of_a_set()) {
        places.entry(row.standard_form.unwrap_or_default()).or_default().push(place);
    }
    for table in tables {
        let stored = TableFile::read(&table).and_then(|file| file.game());
        let found = stored.and_then(|stored| {
            let mut run = Run::load_for(Some(&StandardForm::of(&stored).game), &table, settings)?;
            let (game, code) = (run.game(), run.game().to_string());
            if table_in(game, work) != table {
                return Ok(Vec::new());
            }
            let cousins = match places.get(&code) {
                Some(places) => places.iter().map(|&place| rows.get(place)).collect(),
                None => vec![rows.of(&code).unwrap_or_else(|| Row::pending(code.clone(), code, 0))],
            };
            further_rows(&cousins, &mut run)
        });
        match found {
            Ok(found) => found.into_iter().try_for_each(|row| rows.add(row))?,
            Err(error) if error.kind() == ErrorKind::Stopped => break,
            Err(error) => note(&format!("warning: skipping {}: {error}", table.display())),
        }
    }
    Ok(())
}

/// New rows for `cousins`, unless they say all that `run` holds.
fn further_rows(cousins: &[Row], run: &mut Run) -> Result<Vec<Row>> {
    let heaps = run.heaps_computed();
    if heaps == 0 || cousins.iter().all(|row| row.extent() >= extent(run)) {
        return Ok(Vec::new());
    }
    let verdict = run.period(Some(heaps - 1))?;
    rows_of_cousins(cousins, run, &verdict, heaps)
}
