//! The theorems for ordinary periods. `docs/periods.md` proves them.

use super::proof::{Argument, Proof, Theorem};
use crate::rules::{Game, Outline};

/// A theorem of the form: if G(n + p) = G(n) for n0 <= n < a n0 + b p + t, then for all n >= n0.
///
/// Where digits repeat, p is a multiple of their number, and t is p past the last one that does not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ordinary {
    pub name: Theorem,
    /// a
    preperiods: u64,
    /// b
    periods: u64,
    outline: Outline,
}

impl Ordinary {
    pub fn of(game: &Game) -> Option<Self> {
        let (name, preperiods, periods) = match game.most_parts() {
            0 | 1 => (Theorem::NO_SPLITS, 1, 0),
            2 if game.has_unequal_splits() => (Theorem::GUY_SMITH_UNEQUAL, 2, 2),
            2 => (Theorem::GUY_SMITH, 2, 1),
            _ => (Theorem::GUY_SMITH_THREE_PARTS, 3, 2),
        };
        Some(Self { name, preperiods, periods, outline: game.outline()? })
    }

    /// The p that the theorem is used with, and the bound on n.
    ///
    /// No theorem holds for n0 = 0, because heap 0 is never part of an option.
    pub fn bound(&self, period: u64, preperiod: u64) -> (u64, u64) {
        let shift = self.outline.shift(period);
        let longest = self.outline.head + if self.outline.cycle > 0 { shift } else { 0 };
        (shift, self.preperiods * preperiod.max(1) + self.periods * shift + longest.max(1))
    }

    /// How many heaps, from 0, the proof of this period needs.
    pub fn heaps_needed(&self, period: u64, preperiod: u64) -> u64 {
        let (shift, end) = self.bound(period, preperiod);
        end + shift
    }

    /// How many of `heaps` values must repeat earlier ones for a proof to be tried.
    ///
    /// If the digits end, every period that the values prove has that many.
    pub fn least_match(&self, heaps: u64) -> u64 {
        match self.outline {
            Outline { cycle: 1.., .. } => heaps / 4,
            Outline { head, .. } if self.periods == 0 => head,
            _ => heaps / 2,
        }
    }

    pub fn proof(&self, period: u64, preperiod: u64) -> Proof {
        let (first, (shift, end)) = (preperiod.max(1), self.bound(period, preperiod));
        let repeating = self.outline.cycle > 0;
        Proof(Argument::Ordinary { theorem: self.name, shift, checked: first..end, repeating })
    }
}
