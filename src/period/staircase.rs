//! What is known of a solved game's values, many heaps at a time and without reading them.

use std::ops::{Range, RangeInclusive};

use num_integer::Integer;

use super::verdict::Period;
use crate::rules::Game;

/// Values that climb from 0 in steps of `width` heaps, and fall back to 0 every `period` heaps.
///
/// They are those of the game in which a move takes from `width` to `period - width` counters.
/// The top step may be narrower than the others. A period may have billions of heaps, so no
/// question here reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Staircase {
    pub width: u64,
    pub period: u64,
}

impl Staircase {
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

/// Within `terms`, each term is `gain` more than the one `lap` places before it.
pub(crate) struct Pattern {
    lap: u64,
    gain: u64,
    terms: Range<u64>,
}

impl Pattern {
    /// The patterns round term `term` of a solved game's values, counted from heap `start`.
    ///
    /// A staircase's period may be too long to read, but each step is flat and the climb is even.
    pub fn around(game: &Game, period: Period, start: u64, term: u64) -> Vec<Self> {
        let pattern = |lap, gain, heaps: Range<u64>| Self {
            lap,
            gain,
            terms: heaps.start.saturating_sub(start)..heaps.end.saturating_sub(start),
        };
        let Some(stairs) = Staircase::of(game) else {
            return vec![pattern(period.period, period.saltus, period.preperiod..u64::MAX)];
        };
        let heap = start + term;
        let (foot, step) = (heap - heap % stairs.period, stairs.step(stairs.value(heap)));
        vec![
            pattern(1, 0, foot + step.start..foot.saturating_add(step.end)),
            pattern(stairs.width, 1, foot..foot.saturating_add(stairs.period)),
        ]
    }

    /// How many terms two sequences must share, given these patterns and that `agreed` terms agree.
    ///
    /// If both gain alike over a common lap, and agree for one such lap, they agree until a
    /// pattern ends.
    pub fn agreement_with(&self, other: &Self, agreed: u64) -> Option<u64> {
        let lap = u128::from(self.lap).lcm(&other.lap.into());
        let gain = |side: &Self| lap / u128::from(side.lap) * u128::from(side.gain);
        let has_lapped = u128::from(self.terms.start.max(other.terms.start)) + lap <= agreed.into();
        (has_lapped && gain(self) == gain(other)).then(|| self.terms.end.min(other.terms.end))
    }
}
