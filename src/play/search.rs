//! Finding the options of a heap that have a given value, however large the heap is.
//!
//! The work follows the length of the period and the number of options found, not the heap's size.

use std::collections::VecDeque;
use std::ops::Range;

use super::carries;
use super::found::{Flow, Found, GO_ON};
use super::heap_values::HeapValues;
use crate::period::{ClosedForm, Period, Staircase};
use crate::rules::{Digit, Outline};

/// Finds the options of `heap` whose value is `target`.
pub(super) fn options(known: &HeapValues, heap: u64, target: u128, found: &mut Found<'_>) -> Flow {
    Search { known, target, found }.heap(heap)
}

/// From `start` on, if x + `step` gives an option, then so does x.
#[derive(Clone, Copy)]
struct Thinning {
    start: u64,
    step: u64,
}

struct Search<'a, 'b> {
    known: &'a HeapValues,
    target: u128,
    found: &'a mut Found<'b>,
}

impl Search<'_, '_> {
    #[inline]
    fn test(&mut self, parts: &[u64]) -> Flow {
        self.found.count(1)?;
        let value = parts.iter().fold(0, |sum, &part| sum ^ self.known.value(part));
        if value == self.target { self.found.add(parts) } else { GO_ON }
    }

    /// Calls `visit` with each number of `range` that may give an option.
    fn sweep(
        &mut self,
        range: Range<u64>,
        thinning: Option<Thinning>,
        mut visit: impl FnMut(&mut Self, u64) -> Flow,
    ) -> Flow {
        let Some(Thinning { start, step }) = thinning else {
            return range.into_iter().try_for_each(|number| visit(self, number));
        };
        let start = start.max(range.start);
        let mut first_lap = range.start..range.end.min(start.saturating_add(step));
        let mut later = VecDeque::new();
        while let Some(number) = first_lap.next().or_else(|| later.pop_front()) {
            let before = self.found.len();
            visit(self, number)?;
            if self.found.len() > before && number >= start && range.end - number > step {
                later.push_back(number + step);
            }
        }
        GO_ON
    }

    fn heap(&mut self, heap: u64) -> Flow {
        if let Some(ClosedForm::Range(stairs)) = self.known.formula {
            return self.on_stairs(stairs, heap);
        }
        let game = &self.known.game;
        let repeating =
            game.outline().filter(|outline| outline.cycle > 0).zip(self.known.pattern());
        let last = repeating.map_or(heap, |(outline, _)| outline.head.min(heap));
        game.digits(last).try_for_each(|(take, digit)| self.rest(digit, heap - take))?;
        repeating.map_or(GO_ON, |(outline, pattern)| self.repeating(heap, outline, pattern))
    }

    /// The options of `heap`, largest first, in a game that takes a range.
    ///
    /// The heaps of one value stand together in each period, and the options meet two periods at most.
    fn on_stairs(&mut self, stairs: Staircase, heap: u64) -> Flow {
        let Some(largest) = heap.checked_sub(stairs.width) else { return GO_ON };
        let rests = heap.saturating_sub(stairs.period - stairs.width)..largest + 1;
        let (period, wanted) =
            (stairs.period, stairs.step(self.target.try_into().unwrap_or(u64::MAX)));
        for lap in (rests.start / period..=(rests.end - 1) / period).rev() {
            let [start, end] = [wanted.start, wanted.end].map(|at| at.saturating_add(lap * period));
            for rest in (start.max(rests.start)..end.min(rests.end)).rev() {
                self.rest(Digit::TAKE, rest)?;
            }
        }
        GO_ON
    }

    /// The options that repeating digits give.
    fn repeating(&mut self, heap: u64, outline: Outline, pattern: Period) -> Flow {
        let (known, Period { period, preperiod, saltus }) = (self.known, pattern);
        let rests = 0..heap.saturating_sub(outline.head);
        let visit = |search: &mut Self, rest| search.rest(known.game.digit(heap - rest), rest);
        if saltus == 0 {
            // Past this, the largest part can give up a whole step and keep its value.
            let step = outline.shift(period);
            return self.sweep(
                rests,
                Some(Thinning { start: 3 * preperiod + 2 * step, step }),
                visit,
            );
        }
        if known.game.cycle().iter().any(|digit| digit.leaves(2) || digit.leaves(3)) {
            return self.sweep(rests, None, visit);
        }
        // Each heap of the first period starts a rising line, which meets the target at most once.
        for first in 0..preperiod + period {
            let gain = self.target.checked_sub(known.value(first)).filter(|_| first >= preperiod);
            let laps = gain.unwrap_or(0) / u128::from(saltus);
            let rest = laps.saturating_mul(period.into()).saturating_add(first.into());
            if rest < rests.end.into() {
                visit(self, rest as u64)?;
            }
        }
        GO_ON
    }

    /// The options that `digit` makes of `rest` counters.
    fn rest(&mut self, digit: Digit, rest: u64) -> Flow {
        self.found.count(1)?;
        match rest {
            0 if digit.leaves(0) => self.test(&[])?,
            1.. if digit.leaves(1) => self.test(&[rest])?,
            _ => {}
        }
        let thinning = match self.known.pattern() {
            Some(Period { period, preperiod, saltus: 0 }) => {
                Some(Thinning { start: preperiod, step: period })
            }
            Some(rising) if carries::applies(rising, rest) && !digit.unequal => {
                let (known, target) = (self.known, self.target);
                return (2..=3).filter(|&parts| digit.leaves(parts)).try_for_each(|parts| {
                    carries::splits(known, rising, parts as usize, rest, target, self.found)
                });
            }
            _ => None,
        };
        // A smaller part that has passed a whole period can hand it to the largest part.
        if digit.leaves(2) {
            self.sweep(1..digit.largest_half(rest) + 1, thinning, |search, small| {
                search.test(&[small, rest - small])
            })?;
        }
        if digit.leaves(3) {
            self.sweep(1..rest / 3 + 1, thinning, |search, small| {
                let others = rest - small;
                search.sweep(small..others / 2 + 1, thinning, |search, middle| {
                    search.test(&[small, middle, others - middle])
                })
            })?;
        }
        GO_ON
    }
}
