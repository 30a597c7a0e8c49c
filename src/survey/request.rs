//! A survey from its list of games to its tables.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use super::budget::Budget;
use super::findings::Findings;
use super::folder::Folder;
use super::head::{Checksum, Head, Scope};
use super::job::Job;
use super::journal::Spent;
use super::list::GameList;
use super::other_tables;
use super::row::{Row, Status};
use super::rows::Rows;
use super::schedule::Schedule;
use super::sets;
use super::tracker::{Clock, Ending, Listener, Tracker};
use crate::error::Result;
use crate::rules::StandardForm;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::watch::{Lease, Progress, Ticker, Watch};

/// The memory for a standard form beside its code: its game, its job and its place in the queue.
const BYTES_PER_FORM: u64 = 400;

/// A survey is refused unless this much memory is left for the games themselves.
const LEAST_FOR_GAMES: u64 = 1 << 20;

/// Games, and what is asked of each.
#[derive(Debug)]
pub struct Survey {
    /// The games.
    pub games: GameList,
    /// The files that they came from, which are never written over.
    pub inputs: Vec<PathBuf>,
    /// Tables to go on from, and folders of them. They are copied, and stay as they are.
    pub tables: Vec<PathBuf>,
    /// When to give up on a game. Until then it is computed until its period is proved.
    pub budget: Budget,
    /// Whether to seek the periods of wins and losses, and not of nim-values.
    pub outcomes: bool,
    /// The part to do, if not all. Cousins stay together, so no game is computed in two parts.
    pub shard: Option<Shard>,
}

/// The part of a survey that falls to one shard.
struct Share {
    head: Head,
    /// A pending row for each of its games.
    rows: Rows,
    /// One for each standard form that needs a run.
    jobs: Vec<Job>,
    /// The places of the sets that need none.
    sets: Range<usize>,
    _lease: Lease,
}

impl Survey {
    /// Runs the survey and writes its tables into `folder`, going on from all that is there.
    ///
    /// The threads and the memory of `settings` are shared out among the games. If its observer
    /// breaks, the work is saved and the tables are written as they stand. `note` hears of proofs,
    /// of files that are folded and of damage that is mended. A game that fails gets a row that says so.
    ///
    /// # Errors
    /// If the folder cannot be used without a loss, or the rows do not fit in the memory budget.
    pub fn run(
        self,
        folder: &Path,
        settings: &Settings,
        note: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Findings> {
        let (watch, note): (_, Arc<Listener>) = (settings.watch(), Arc::new(note));
        let Share { head, rows, mut jobs, sets, _lease } = self.share(watch)?;
        let Self { games, inputs, mut tables, budget, .. } = self;
        drop(games);
        watch.lease(LEAST_FOR_GAMES, "this survey")?;

        for path in &tables {
            if other_tables::tables_in(std::slice::from_ref(path))?.is_empty() {
                note(&format!(
                    "warning: {} has no file named *.sprague to go on from",
                    path.display()
                ));
            }
        }
        tables.extend(folder.is_dir().then(|| folder.to_owned()));
        let tables = other_tables::tables_in(&tables)?;
        let mut folder = Folder::open(folder, (head, rows), &inputs, watch, &*note)?;
        other_tables::take_up(&tables, &folder.work(), &jobs, settings, &*note)?;
        resume(&mut folder, &mut jobs, &sets)?;
        if folder.head.shard.is_none() && !folder.head.outcomes {
            other_tables::take_in(&folder.work(), &mut folder.rows, &jobs, settings, &*note)?;
        }
        let spent =
            Spent { games_crc32: folder.head.scope.games_crc32, total_seconds: folder.spent };
        let tracker = Arc::new(Tracker::new(
            watch.clone(),
            note.clone(),
            folder.journal.clone(),
            std::mem::replace(&mut folder.rows, Rows::new(watch)),
            jobs.len() + sets.len(),
            budget.total_time.map(|total| Clock::start(total, spent)),
        ));
        sets::prove_all(sets, &budget, settings.thread_count(), &tracker);
        Schedule::new(&budget, settings, &folder.work(), &tracker).work_on(&mut jobs);

        let Ending { rows, failure, stopped } = tracker.finish()?;
        folder.rows = rows;
        for (effort, job) in folder.efforts.values_mut().zip(&jobs) {
            *effort = job.effort;
        }
        Ok(Findings { failure, stopped, ..folder.write_tables()? })
    }

    /// Deals out the standard forms in turn, and keeps those of this shard.
    fn share(&self, watch: &Watch) -> Result<Share> {
        let (ranges, shard) = (&self.games.subsets, self.shard.unwrap_or(Shard::WHOLE));
        let most =
            self.games.entries.len() + ranges.iter().map(|range| range.count()).sum::<usize>();
        let (mut rows, mut lease) = (Rows::new(watch), watch.empty_lease());
        rows.reserve(most.div_ceil(shard.count() as usize))?;
        let (mut codes, mut positions, mut ticker) =
            (Checksum::default(), Vec::new(), Ticker::default());
        let mut games = 0;
        let mut deal = |rows: &mut Rows, row: Row, piece: usize| {
            codes.add(&row.game);
            if shard.holds(piece) {
                rows.add(Row { outcomes: self.outcomes, ..row })?;
                positions.extend(self.shard.map(|_| games));
            }
            games += 1;
            if ticker.is_due(16) {
                watch.look(Progress::new(games as u64, "games", "listing").of(most as u64))?;
            }
            Result::<()>::Ok(())
        };

        let (mut forms, mut jobs) = (IndexSet::new(), Vec::new());
        for (code, entry) in &self.games.entries {
            let game = match entry {
                Ok(game) => game,
                Err(reason) => {
                    let (game, note) = (code.clone(), Some(reason.clone()));
                    deal(
                        &mut rows,
                        Row { game, status: Status::Error, note, ..Row::default() },
                        0,
                    )?;
                    continue;
                }
            };
            if self.outcomes {
                sets::moves_of(game)?;
            }
            let StandardForm { game: standard, shift } = StandardForm::of(game);
            let form = standard.to_string();
            let (piece, is_new) = forms.insert_full(form.clone());
            if is_new {
                lease
                    .grow(BYTES_PER_FORM + 4 * form.len() as u64, "the survey's standard forms")?;
                jobs.extend((shard.holds(piece) && !self.outcomes).then(|| Job::new(standard)));
            }
            deal(&mut rows, Row::pending(code.clone(), form, shift), piece)?;
        }
        let first_set = if self.outcomes { 0 } else { rows.len() };
        let sets = (0..ranges.len()).flat_map(|index| ranges[index].games(&ranges[..index]));
        let sets = sets.filter(|code| !self.games.entries.contains_key(code));
        for (piece, code) in (forms.len()..).zip(sets) {
            deal(&mut rows, Row::pending(code.clone(), code, 0), piece)?;
        }

        let milliseconds = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        let scope = Scope {
            limit: self.budget.limit(),
            time_ms: self.budget.time.map(milliseconds),
            total_time_ms: self.budget.total_time.map(milliseconds),
            window: self.budget.window,
            games,
            games_crc32: codes.value(),
        };
        let mut head = Head { positions, ..Head::new(scope, self.shard, self.outcomes) };
        head.add_subsets(ranges);
        Ok(Share { head, sets: first_set..rows.len(), rows, jobs, _lease: lease })
    }
}

/// Gives each job all that the folder holds for it, the rows of cousins not asked for included.
fn resume(folder: &mut Folder<'_>, jobs: &mut [Job], sets: &Range<usize>) -> Result<()> {
    for job in &*jobs {
        folder.effort_of(&job.standard.to_string())?;
    }
    folder.take_in_earlier_work()?;
    for place in (0..sets.start).chain(sets.end..folder.rows.len()) {
        let form = folder.rows.get(place).standard_form;
        let number = form.and_then(|form| folder.efforts.get_index_of(&form));
        if let Some(job) = number.and_then(|number| jobs.get_mut(number)) {
            job.places.push(place);
        }
    }
    for (job, &effort) in jobs.iter_mut().zip(folder.efforts.values()) {
        job.resume(effort, &folder.rows, &folder.work());
    }
    Ok(())
}
