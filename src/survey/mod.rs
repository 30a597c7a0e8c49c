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

mod family;
mod findings;
mod journal;
mod list;
mod row;
mod sitting;
mod standard;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

pub use findings::{Findings, MergeError};
pub use list::GameList;
pub(crate) use row::SPREADSHEET_PREFIX;
pub use row::{Row, Status};
pub use standard::StandardForm;

use self::family::Family;
use self::findings::Scope;
use self::journal::Journal;
use self::sitting::{Job, Pulse, Sitting};
use crate::{Error, Result, Settings, Shard};

/// Games, and a budget for each. Without a budget, a game is computed until its period is proved.
#[derive(Clone, Debug)]
pub struct Survey {
    games: GameList,
    last_heap: Option<u64>,
    time: Option<Duration>,
    shard: Option<Shard>,
    settings: Settings,
}

impl Survey {
    /// A survey of `games`.
    pub fn new(games: GameList) -> Self {
        Self { games, last_heap: None, time: None, shard: None, settings: Settings::default() }
    }

    /// Computes no heap past this one.
    #[must_use]
    pub fn last_heap(self, heap: u64) -> Self {
        Self { last_heap: Some(heap), ..self }
    }

    /// Spends about this long on each game at most, counted over all sittings.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Does only this part of the survey. [`Findings::merge`] joins the parts.
    ///
    /// Cousins stay together, so no game is computed in two parts.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Computes with these settings. Their threads are shared out among the games.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Runs the survey, keeping its work in `folder/work` and going on from what is there.
    ///
    /// `observer` is called often with the number of standard forms done and their total. If it
    /// breaks, the work is saved and the findings are incomplete. A game that fails gets a row that
    /// says so; only a folder that cannot be used is an error.
    pub fn run(
        &self,
        folder: &Path,
        observer: impl Fn(usize, usize) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<Findings> {
        let work = folder.join("work");
        std::fs::create_dir_all(&work)
            .map_err(Error::io(format!("cannot make {}", work.display())))?;
        let (journal, mut known) =
            Journal::open(&work.join(findings::file_stem(self.shard) + ".jsonl"))?;
        let ours = |family: usize| self.shard.is_none_or(|shard| shard.holds(family));
        let mut jobs = Vec::new();
        for (index, family) in Family::gather(&self.games).into_iter().enumerate() {
            if ours(index) {
                let entry = known.remove(&family.standard.to_string());
                jobs.push(Job::new(family, entry));
            }
        }
        let pulse = Pulse::new(Box::new(observer), jobs.len());
        let sitting = Sitting { survey: self, work: &work, journal, pulse };
        sitting.work_on(&mut jobs);

        let mut rows: BTreeMap<_, _> = jobs.iter().flat_map(|job| sitting.rows(job)).collect();
        if ours(0) {
            rows.extend(self.unreadable_rows());
        }
        let complete = jobs.iter().all(|job| sitting.is_done(job));
        Ok(Findings::new(self.scope(), self.shard, complete, rows))
    }

    fn unreadable_rows(&self) -> impl Iterator<Item = (usize, Row)> {
        self.games.entries.iter().enumerate().filter_map(|(position, (text, entry))| {
            let (game, note) = (text.clone(), Some(entry.as_ref().err()?.clone()));
            Some((position, Row { game, status: Status::Error, note, ..Row::default() }))
        })
    }

    fn scope(&self) -> Scope {
        Scope {
            limit: self.last_heap,
            time_ms: self.time.map(|time| time.as_millis().try_into().unwrap_or(u64::MAX)),
            games: self.games.entries.len(),
            games_crc32: findings::checksum(self.games.entries.keys()),
        }
    }
}
