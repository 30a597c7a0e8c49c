//! The theorem that proves a period inside a window. `docs/periods.md` proves it.

use std::ops::Range;

use num_integer::Integer;

use super::proof::{Argument, Proof, State};
use super::theorem::Ordinary;
use super::verdict::{Period, Verdict};
use crate::rules::Game;

/// What a window run knows once its state has come again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recurrence {
    /// The `reach` values from the preperiod on come again one period later. None is rare.
    pub period: Period,
    pub reach: u64,
    /// Each heap from `began` on has its witnesses among the `lookback` heaps before it.
    pub began: u64,
    pub lookback: u64,
}

impl Recurrence {
    /// The heap from which the theorem takes the state. Heap 0 is no part of any option.
    fn first(&self) -> u64 {
        self.period.preperiod.max(1)
    }

    /// The heaps whose witnesses every later heap repeats.
    ///
    /// They are even in number, because only every other heap can be split into equal halves.
    fn lap(&self) -> Range<u64> {
        let first = self.began.max(self.first() + self.lookback);
        first..first + self.period.period.lcm(&2)
    }

    /// How many heaps prove the period, if none of them is a new rare heap.
    pub fn heaps_needed(&self, game: &Game) -> u64 {
        let Period { period, preperiod, .. } = self.period;
        let ordinary = Ordinary::of(game).map(|theorem| theorem.heaps_needed(period, preperiod));
        self.lap().end.min(ordinary.unwrap_or(u64::MAX))
    }

    /// What is known when `heaps` heaps are computed, and none was a new rare heap.
    pub fn verdict(&self, game: &Game, heaps: u64) -> Verdict {
        let Self { period, reach, lookback, .. } = *self;
        let state = State { reach, first: self.first(), shift: period.period };
        let (needed, lap) = (self.heaps_needed(game), self.lap());
        let argument = match Ordinary::of(game) {
            _ if heaps < needed => return Verdict::Apparent(period),
            Some(ordinary) if heaps < lap.end => {
                Argument::Windowed { theorem: ordinary.name, state, heaps: needed }
            }
            _ => Argument::Recurrence { state, lap, lookback },
        };
        Verdict::Proved(period, Proof(argument))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::period::proof::Theorem;

    #[test]
    fn a_proof_waits_for_an_even_lap_past_the_deepest_witness() {
        let (game, period) =
            ("0.6".parse().unwrap(), Period { period: 7, preperiod: 900, saltus: 0 });
        let theorem = |began, lookback, heaps| {
            let verdict = Recurrence { period, reach: 5, began, lookback }.verdict(&game, heaps);
            verdict.proof().map(Proof::theorem)
        };
        for (began, lookback, needed, by) in [
            (0, 100, 1014, Theorem::WINDOW_RECURRENCE),
            (1200, 100, 1214, Theorem::WINDOW_RECURRENCE),
            (0, 5000, 1815, Theorem::GUY_SMITH),
        ] {
            assert_eq!(theorem(began, lookback, needed - 1), None);
            assert_eq!(theorem(began, lookback, needed), Some(by));
        }
    }
}
