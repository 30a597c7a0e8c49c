//! What long work tells its observer, and when.

use std::time::Duration;

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// How much is done.
    pub done: u64,
    /// How much there is in all, if that is known. The work may end sooner.
    pub total: Option<u64>,
    /// What those two count, such as `heaps`, `games` or `steps`.
    pub unit: &'static str,
    /// What is being done, in a few words for people to read.
    pub activity: &'a str,
    /// If the work is going over old ground, as in a replay: how far that has come.
    pub(crate) pass: Option<Pass>,
    /// The time until the deadline, if there is one.
    pub(crate) time_left: Option<Duration>,
}

/// A pass over heaps that were computed before.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    /// The heaps done.
    pub done: u64,
    /// The heaps in the pass. It may end sooner.
    pub total: u64,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(done: u64, unit: &'static str, activity: &'a str) -> Self {
        Self { done, total: None, unit, activity, pass: None, time_left: None }
    }

    pub(crate) fn heaps(done: u64, activity: &'a str) -> Self {
        Self::new(done, "heaps", activity)
    }

    pub(crate) fn of(self, total: impl Into<Option<u64>>) -> Self {
        Self { total: total.into(), ..self }
    }

    pub(crate) fn in_pass(self, done: u64, total: u64) -> Self {
        Self { pass: Some(Pass { done, total }), ..self }
    }
}

/// Counts steps that are too small for each to look at the watch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ticker {
    steps: u64,
    next_look: u64,
}

impl Ticker {
    /// A step takes some tens of nanoseconds, so this many take under a millisecond.
    const STEPS_PER_LOOK: u64 = 1 << 14;

    /// Counts `steps`, and says whether it is time to look. The first call says so.
    #[inline]
    pub fn is_due(&mut self, steps: u64) -> bool {
        self.steps += steps;
        let is_due = self.steps >= self.next_look;
        if is_due {
            self.next_look = self.steps + Self::STEPS_PER_LOOK;
        }
        is_due
    }

    /// The steps counted so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
