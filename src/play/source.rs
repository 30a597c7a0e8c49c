//! Where a sum gets the values of one of its games.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::found::{Flow, Found};
use super::heap_values::HeapValues;
use super::{far, search};
use crate::error::{Error, Result};
use crate::period::Period;
use crate::rules::Game;
use crate::run::Run;
use crate::settings::Settings;

/// The largest heap that is answered without a period.
pub(crate) const LARGEST_WITHOUT_PERIOD: u64 = u32::MAX as u64;

/// So many values are copied from a run in a few milliseconds.
const ALWAYS_HELD: u64 = 1 << 22;

/// A longer period is not copied, though it would let the search list every move of a huge heap.
const LONGEST_HELD: u64 = 1 << 30;

#[derive(Debug)]
pub(super) enum Source {
    Held(HeapValues),
    /// The values are many, so those that are needed are read from the run.
    Far(Box<Mutex<Run>>),
}

impl Source {
    /// Computes the heaps up to `largest`, or fewer that prove a period.
    pub fn new(
        game: &Game,
        largest: u64,
        settings: &Settings,
        open: impl FnOnce() -> Result<Run>,
    ) -> Result<Self> {
        let watch = settings.watch();
        if let Some(values) = HeapValues::by_formula(game, watch) {
            return Ok(Self::Held(values));
        }
        if largest > LARGEST_WITHOUT_PERIOD && game.outline().is_none() {
            let game = game.brief();
            let message = format!("{game} has no proved period, so its heaps must be below 2^32");
            return Err(Error::limit(message));
        }
        let mut run = open()?;
        if run.game() != game {
            let (stored, named) = (run.game().brief(), game.brief());
            return Err(Error::input(format!("a run of {stored} cannot answer {named}")));
        }
        let proved = reach(&mut run, largest)?;
        let last = HeapValues::last_needed(largest, proved);
        let saves_search = last < largest / 2 && last < LONGEST_HELD && 8 * last < watch.room();
        if last < ALWAYS_HELD.min(watch.room() / 8) || saves_search || !far::applies(game) {
            return HeapValues::read(&mut run, largest, proved, watch).map(Self::Held);
        }
        Ok(Self::Far(Box::new(Mutex::new(run))))
    }

    pub fn value(&self, heap: u64, settings: &Settings) -> Result<u128> {
        match self {
            Self::Held(values) => Ok(values.value(heap)),
            Self::Far(run) => lent(run, settings).value(heap),
        }
    }

    /// Finds the options of `heap` whose value is `target`.
    pub fn options(
        &self,
        heap: u64,
        target: u128,
        settings: &Settings,
        found: &mut Found<'_>,
    ) -> Flow {
        match self {
            Self::Held(values) => search::options(values, heap, target, found),
            Self::Far(run) => {
                far::options(&mut lent(run, settings), heap, target, settings.watch(), found)
            }
        }
    }
}

/// Takes `run` as far as `largest`, unless it proves a period first, and gives that period.
fn reach(run: &mut Run, largest: u64) -> Result<Option<Period>> {
    if largest < run.heaps_computed() {
        return Ok(None);
    }
    let cause = match run.period(Some(largest)) {
        Ok(verdict) if verdict.proved().is_some() || largest < run.heaps_computed() => {
            return Ok(verdict.proved());
        }
        Ok(_) => Error::limit("no more heaps can be kept"),
        Err(error) if error.cuts_short() => error,
        Err(error) => return Err(error),
    };
    Err(cause.about(format_args!(
        "heap {largest} of {} is out of reach, since the first {} heaps prove no period",
        run.game().brief(),
        run.heaps_computed()
    )))
}

fn lent<'a>(run: &'a Mutex<Run>, settings: &Settings) -> MutexGuard<'a, Run> {
    let mut run = run.lock().unwrap_or_else(PoisonError::into_inner);
    run.set_limits(settings);
    run
}
