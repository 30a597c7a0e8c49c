//! Periods, and what is known of them.

use std::fmt;

use super::proof::Proof;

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
    pub(crate) fn last_exception(&self) -> Option<u64> {
        self.preperiod.checked_sub(1)
    }

    /// A heap before the end of the first period, and what to add to its value to get `heap`'s.
    pub(crate) fn reduce(&self, heap: u64) -> (u64, u128) {
        let laps = heap.saturating_sub(self.preperiod) / self.period;
        (heap - laps * self.period, u128::from(laps) * u128::from(self.saltus))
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
    pub(crate) fn status(&self) -> &'static str {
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
    #[doc(hidden)]
    pub fn proved_or_apparent(&self) -> Option<Period> {
        match self {
            Self::Proved(period, _) | Self::Apparent(period) => Some(*period),
            Self::None => None,
        }
    }

    /// Why the period holds, if it is proved.
    pub(crate) fn proof(&self) -> Option<&Proof> {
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
