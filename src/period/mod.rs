//! Finding and proving periods: pure functions of a game's values.

mod closed;
mod saltus;
mod search;
mod theorem;

use std::fmt;

pub(crate) use closed::closed_form;
pub use theorem::Proof;

use self::search::{Repeat, least_repeat};
use self::theorem::Theorem;
use crate::Game;
use crate::values::Values;

/// G(n + `period`) = G(n) + `saltus` for every n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least period.
    pub period: u64,
    /// The least heap from which the period holds, heap 0 counted.
    pub preperiod: u64,
    /// What the values gain over one period: 0 for an ordinary period.
    pub saltus: u64,
}

impl Period {
    /// The last heap that breaks the period. The OEIS quotes this figure.
    pub fn last_exception(&self) -> Option<u64> {
        self.preperiod.checked_sub(1)
    }

    /// A heap before the end of the first period, and what to add to its value to get `heap`'s.
    pub(crate) fn reduce(&self, heap: u64) -> (u64, u128) {
        let laps = heap.saturating_sub(self.preperiod) / self.period;
        (heap - laps * self.period, u128::from(laps) * u128::from(self.saltus))
    }
}

impl From<Repeat> for Period {
    fn from(repeat: Repeat) -> Self {
        Self { period: repeat.period as u64, preperiod: repeat.preperiod as u64, saltus: 0 }
    }
}

/// What the values computed so far say about a game's period.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// A theorem whose conditions were checked shows that the period holds for ever.
    Proved(Period, Proof),
    /// The last quarter of the values, at least, follows this period. It is only a guess.
    Apparent(Period),
    /// No period shows.
    None,
}

impl Verdict {
    /// `proved`, `apparent` or `none`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Proved(..) => "proved",
            Self::Apparent(_) => "apparent",
            Self::None => "none",
        }
    }

    /// The period, if it is proved.
    pub fn proved(&self) -> Option<Period> {
        match self {
            Self::Proved(period, _) => Some(*period),
            _ => None,
        }
    }

    /// The period, even if it is only a guess.
    pub fn proved_or_apparent(&self) -> Option<Period> {
        match self {
            Self::Proved(period, _) | Self::Apparent(period) => Some(*period),
            Self::None => None,
        }
    }

    /// Why the period holds, if it is proved.
    pub fn proof(&self) -> Option<&Proof> {
        match self {
            Self::Proved(_, proof) => Some(proof),
            _ => None,
        }
    }
}

/// A few words that say whether it is proved, such as `proved period 12 from heap 71`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Period { period, preperiod, saltus }) = self.proved_or_apparent() else {
            return f.write_str("no period found");
        };
        write!(f, "{} period {period}", self.status())?;
        if saltus > 0 {
            write!(f, " with saltus {saltus}")?;
        }
        write!(f, " from heap {preperiod}")
    }
}

/// Fewer repeated values than this are no ground even for a guess.
const LEAST_EVIDENCE: usize = 8;

/// How many of the latest values must follow a period for it to be apparent.
fn evidence(values: Values<'_>) -> usize {
    (values.len() / 4).max(LEAST_EVIDENCE)
}

/// The period that `values`, from heap 0 on, prove. This costs less than [`examine`].
pub(crate) fn prove(game: &Game, values: Values<'_>) -> Option<Verdict> {
    if let Some((verdict, first)) = closed_form(game) {
        return (values.len() >= first.len()).then_some(verdict);
    }
    prove_ordinary(game, values).or_else(|| {
        let found = saltus::apparent(game, values, evidence(values))?;
        Some(Verdict::Proved(found, saltus::prove(game, values, found)?))
    })
}

fn prove_ordinary(game: &Game, values: Values<'_>) -> Option<Verdict> {
    let (theorem, heaps) = (Theorem::of(game)?, values.len() as u64);
    let found = Period::from(least_repeat(values, theorem.least_match(heaps) as usize)?);
    let Period { period, preperiod, .. } = found;
    (theorem.heaps_needed(period, preperiod) <= heaps)
        .then(|| Verdict::Proved(found, theorem.proof(period, preperiod)))
}

/// What `values`, from heap 0 on, prove or suggest.
pub(crate) fn examine(game: &Game, values: Values<'_>) -> Verdict {
    let evidence = evidence(values);
    let apparent = least_repeat(values, evidence).map(Period::from);
    let apparent = apparent.or_else(|| saltus::apparent(game, values, evidence));
    let provable = Theorem::of(game)
        .is_none_or(|theorem| theorem.least_match(values.len() as u64) < evidence as u64);
    let proved = (apparent.is_some() || provable).then(|| prove(game, values)).flatten();
    proved.or(apparent.map(Verdict::Apparent)).unwrap_or(Verdict::None)
}

/// How many heaps would prove an apparent period without saltus, if it lasts and a theorem applies.
pub(crate) fn heaps_needed(game: &Game, period: Period) -> Option<u64> {
    let theorem = Theorem::of(game).filter(|_| period.saltus == 0)?;
    Some(theorem.heaps_needed(period.period, period.preperiod))
}

#[cfg(test)]
mod tests;
