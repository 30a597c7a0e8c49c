//! Many games at once: in parallel, cousins only once, and resuming after any stop.
//!
//! ```
//! use std::ops::ControlFlow;
//! use sprague::survey::{GameList, Status, Survey};
//!
//! let mut games = GameList::default();
//! games.add("0.7?")?;
//! let folder = tempfile::tempdir()?;
//! let survey = Survey::new(games).last_heap(1000);
//! let findings = survey.run(folder.path(), |_, _| ControlFlow::Continue(()))?;
//! let kayles = &findings.rows()[7];
//! assert_eq!((kayles.status, kayles.period), (Status::Proved, Some(12)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod check;
mod cousin;
mod family;
mod findings;
mod job;
mod journal;
mod list;
mod row;
mod schedule;
mod standard;
mod tracker;
mod turn;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use check::{Checked, FailedRow, ProvedRows};
pub use findings::{Findings, MergeError};
pub use list::GameList;
pub(crate) use row::SPREADSHEET_PREFIX;
pub use row::{Row, Status};
pub use standard::StandardForm;
pub use tracker::Update;

use self::budget::Budget;
use self::family::Family;
use self::findings::Scope;
use self::job::Job;
use self::journal::{Journal, Spent};
use self::schedule::Schedule;
use self::tracker::Tracker;
use crate::{Error, Result, Settings, Shard};

/// Games, and a budget for each. Without a budget, a game is computed until its period is proved.
#[derive(Clone, Debug)]
pub struct Survey {
    games: GameList,
    budget: Budget,
    shard: Option<Shard>,
}

impl Survey {
    /// A survey of `games`.
    pub fn new(games: GameList) -> Self {
        Self { games, budget: Budget::default(), shard: None }
    }

    /// Computes no heap past this one.
    #[must_use]
    pub fn last_heap(self, heap: u64) -> Self {
        Self { budget: Budget { last_heap: Some(heap), ..self.budget }, ..self }
    }

    /// Spends about this long on each game at most, however often the survey is stopped.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { budget: Budget { time: Some(time), ..self.budget }, ..self }
    }

    /// Spends about this much wall time in all, most of it on the games with the fewest rare heaps.
    ///
    /// It is counted however often the survey is stopped. Each shard has this time for itself.
    #[must_use]
    pub fn total_time(self, time: Duration) -> Self {
        Self { budget: Budget { total_time: Some(time), ..self.budget }, ..self }
    }

    /// Keeps only a small [window](crate::Run::keep_window) of each game that allows one.
    #[must_use]
    pub fn window(self) -> Self {
        Self { budget: Budget { window: true, ..self.budget }, ..self }
    }

    /// Does only this part of the survey. [`Findings::merge`] joins the parts.
    ///
    /// Cousins stay together, so no game is computed in two parts.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Computes with these settings. Their threads and their memory are shared out among the games.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { budget: Budget { settings, ..self.budget }, ..self }
    }

    /// Runs the survey, keeping its work in `folder/work` and going on from what is there.
    ///
    /// `observer` is called often with the number of standard forms done and their total. If it
    /// breaks, the work is saved and the findings are incomplete. A game that fails gets a row that
    /// says so.
    ///
    /// # Errors
    /// If the folder cannot be used, or the memory budget is too small for any game.
    pub fn run(
        &self,
        folder: &Path,
        observer: impl Fn(usize, usize) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Findings> {
        self.run_observed(folder, move |update| match update {
            Update::Count { done, total } => observer(done, total),
            _ => ControlFlow::Continue(()),
        })
    }

    /// The same, with an observer that gets every [`Update`]. Any thread may call it.
    ///
    /// # Errors
    /// As for [`Survey::run`].
    pub fn run_observed(
        &self,
        folder: &Path,
        observer: impl Fn(Update<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Findings> {
        let (budget, work) = (&self.budget, folder.join("work"));
        let slots = budget.slots(self.games.entries.len())?;
        std::fs::create_dir_all(&work)
            .map_err(Error::io(format!("cannot make {}", work.display())))?;
        let (journal, mut past) =
            Journal::open(&work.join(findings::file_stem(self.shard) + ".jsonl"))?;
        let ours = |family: usize| self.shard.is_none_or(|shard| shard.holds(family));
        let mut jobs = Vec::new();
        for (index, family) in Family::gather(&self.games).into_iter().enumerate() {
            if ours(index) {
                let entry = past.entries.remove(&family.standard.to_string());
                jobs.push(Job::new(family, entry, budget));
            }
        }
        let done = jobs.iter().filter(|job| job.task(budget).is_none()).count();
        let scope = self.scope();
        let total_seconds = past.spent.get(&scope.games_crc32).copied().unwrap_or(0.0);
        let spent =
            budget.total_time.map(|_| Spent { games_crc32: scope.games_crc32, total_seconds });
        let tracker = Tracker::new(Box::new(observer), journal, done, jobs.len());
        let tracker = Arc::new(tracker.with_clock(spent));
        for warning in &past.warnings {
            tracker.tell(Update::Warning(warning));
        }
        let schedule = Schedule { budget, slots, work: &work, tracker };
        schedule.work_on(&mut jobs);
        schedule.tracker.finish()?;

        let (mut rows, mut times, mut complete) = (BTreeMap::new(), Vec::new(), true);
        for job in jobs {
            let is_done = schedule.task(&job).is_none();
            rows.extend(job.rows(budget, is_done));
            times.push((job.entry.standard.clone(), job.entry.time()));
            complete &= is_done;
        }
        if ours(0) {
            rows.extend(self.unreadable_rows());
        }
        let mut findings = Findings::new(scope, self.shard, complete, rows);
        findings.times = times;
        Ok(findings)
    }

    fn unreadable_rows(&self) -> impl Iterator<Item = (usize, Row)> {
        self.games.entries.iter().enumerate().filter_map(|(position, (text, entry))| {
            let (game, note) = (text.clone(), Some(entry.as_ref().err()?.clone()));
            Some((position, Row { game, status: Status::Error, note, ..Row::default() }))
        })
    }

    fn scope(&self) -> Scope {
        let milliseconds = |time: Duration| time.as_millis().try_into().unwrap_or(u64::MAX);
        Scope {
            limit: self.budget.last_heap,
            time_ms: self.budget.time.map(milliseconds),
            total_time_ms: self.budget.total_time.map(milliseconds),
            window: self.budget.window,
            games: self.games.entries.len(),
            games_crc32: findings::checksum(self.games.entries.keys()),
        }
    }
}
