//! Following a survey: what its observer is told, what its journal gets, and when it must stop.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use super::journal::{Journal, Spent};
use crate::{Error, Game, Period, Result};

/// News for whoever [follows](super::Survey::run_observed) a survey.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// How far the survey is. This comes several times a second.
    #[non_exhaustive]
    Count {
        /// The standard forms that are solved, or have used their budget.
        done: usize,
        /// All the standard forms.
        total: usize,
    },
    /// A standard form that outlasted the quick look is being computed. This comes often.
    #[non_exhaustive]
    Working {
        /// The standard form.
        game: &'a Game,
        /// The heaps done.
        heaps: u64,
    },
    /// Its turn has ended.
    #[non_exhaustive]
    Paused {
        /// The standard form.
        game: &'a Game,
        /// Its period, if that is now proved.
        proved: Option<Period>,
    },
    /// Something that the user should know, such as damage that was mended.
    Warning(&'a str),
}

pub(super) type Observer = Box<dyn Fn(Update<'_>) -> ControlFlow<()> + Send + Sync>;

/// All threads of a survey use one of these.
pub(super) struct Tracker {
    observer: Observer,
    journal: Journal,
    done: AtomicUsize,
    total: usize,
    stopped: AtomicBool,
    /// Why the journal cannot be written. That ends the survey, since its work would be lost.
    fault: Mutex<Option<Error>>,
    /// If there is a total time: what was spent of it before, and the time since.
    clock: Option<(Spent, Mutex<Stopwatch>)>,
}

impl Tracker {
    pub fn new(observer: Observer, journal: Journal, done: usize, total: usize) -> Self {
        let (done, stopped, fault) = (done.into(), false.into(), None.into());
        Self { observer, journal, done, total, stopped, fault, clock: None }
    }

    /// Counts the time from now on, after what was `spent` before.
    pub fn with_clock(self, spent: Option<Spent>) -> Self {
        Self { clock: spent.map(|spent| (spent, Stopwatch::start().into())), ..self }
    }

    /// The total time spent so far, or zero if it is not counted.
    pub fn spent(&self) -> Duration {
        let Some((before, stopwatch)) = &self.clock else { return Duration::ZERO };
        let since = stopwatch.lock().expect("no thread panics with this lock").elapsed();
        Duration::try_from_secs_f64(before.total_seconds).unwrap_or_default().saturating_add(since)
    }

    fn record_clock(&self, always: bool) {
        let Some((before, stopwatch)) = &self.clock else { return };
        if always || stopwatch.lock().is_ok_and(|mut stopwatch| stopwatch.is_due()) {
            self.record(&Spent { total_seconds: self.spent().as_secs_f64(), ..*before });
        }
    }

    pub fn tell(&self, update: Update<'_>) {
        if (self.observer)(update).is_break() {
            self.stopped.store(true, Relaxed);
        }
    }

    /// Tells the observer how far the survey is, now that so many more standard forms are done.
    pub fn count(&self, more: usize) {
        self.record_clock(false);
        self.tell(Update::Count {
            done: self.done.fetch_add(more, Relaxed) + more,
            total: self.total,
        });
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn record(&self, line: &impl serde::Serialize) {
        if let Err(error) = self.journal.record(line) {
            self.stopped.store(true, Relaxed);
            self.fault.lock().expect("no thread panics with this lock").get_or_insert(error);
        }
    }

    /// Fails if any work could not be recorded.
    pub fn finish(&self) -> Result<()> {
        self.record_clock(true);
        self.fault.lock().expect("no thread panics with this lock").take().map_or(Ok(()), Err)
    }
}

/// Says when to record the time of work in progress, so that a kill loses little of the count.
pub(super) struct Stopwatch {
    started: Instant,
    next: Duration,
}

impl Stopwatch {
    /// The gaps between two records grow with the time so far, within these bounds.
    const GAPS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(60)];

    pub fn start() -> Self {
        Self { started: Instant::now(), next: Self::GAPS[0] }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether a record is due. If so, it counts as made.
    pub fn is_due(&mut self) -> bool {
        let elapsed = self.elapsed();
        let is_due = elapsed >= self.next;
        if is_due {
            self.next = elapsed + (elapsed / 16).clamp(Self::GAPS[0], Self::GAPS[1]);
        }
        is_due
    }
}
