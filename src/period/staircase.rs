//! The values of a game in which a move takes any number in a range, many heaps at a time.

use std::ops::{Range, RangeInclusive};

use super::closed::ClosedForm;
use crate::Game;

/// Values that climb from 0 in steps of `width` heaps, and fall back to 0 every `period` heaps.
///
/// The top step may be narrower than the others. A period may have billions of heaps, so no
/// question here reads them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staircase {
    pub width: u64,
    pub period: u64,
}

impl Staircase {
    pub fn of(game: &Game) -> Option<Self> {
        let ClosedForm::Range { least, most } = ClosedForm::of(game)? else { return None };
        Some(Self { width: least, period: least + most })
    }

    pub fn value(self, heap: u64) -> u64 {
        heap % self.period / self.width
    }

    /// The largest value of all.
    pub fn top(self) -> u64 {
        self.value(self.period - 1)
    }

    /// The largest value in `heaps`, which are not empty.
    pub fn largest(self, heaps: RangeInclusive<u64>) -> u64 {
        let falls = heaps.start() / self.period < heaps.end() / self.period;
        if falls { self.top() } else { self.value(*heaps.end()) }
    }

    /// The heaps of the first period that have one of these values.
    fn heaps_within(self, values: Range<u64>) -> Range<u64> {
        let first = |value: u64| value.saturating_mul(self.width).min(self.period);
        first(values.start)..first(values.end)
    }

    /// The heaps of the first period that have this value.
    pub fn step(self, value: u64) -> Range<u64> {
        self.heaps_within(value..value.saturating_add(1))
    }

    /// How many heaps before `end` have one of these values.
    pub fn count(self, end: u128, values: Range<u64>) -> u128 {
        let heaps = self.heaps_within(values);
        let (laps, rest) = (end / u128::from(self.period), (end % u128::from(self.period)) as u64);
        let in_last_lap = rest.clamp(heaps.start, heaps.end) - heaps.start;
        laps * u128::from(heaps.end - heaps.start) + u128::from(in_last_lap)
    }

    /// The first heap from `from` on that has `value`, which is no more than the top.
    pub fn first_with(self, value: u64, from: u64) -> u128 {
        let (step, place) = (self.step(value), from % self.period);
        let lap = u128::from(from - place);
        match place < step.end {
            true => lap + u128::from(place.max(step.start)),
            false => lap + u128::from(self.period) + u128::from(step.start),
        }
    }
}
