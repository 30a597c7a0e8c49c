//! Games whose values are known in closed form. `docs/periods.md` proves each.

use super::proof::{Argument, Proof};
use super::staircase::Staircase;
use super::verdict::{Period, Verdict};
use crate::rules::{Game, Set, Span};

/// A formula for every value of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClosedForm {
    Nim,
    Lasker,
    PowersOfTwo,
    /// A move takes any number in a range.
    Range(Staircase),
}

impl ClosedForm {
    pub fn of(game: &Game) -> Option<Self> {
        match game.set() {
            Some(set) if set.is_powers_of_two() => Some(Self::PowersOfTwo),
            Some(Set::Spans(spans)) => match spans[..] {
                [Span { first, last }] => {
                    Some(Self::Range(Staircase { width: first, period: first.checked_add(last)? }))
                }
                _ => None,
            },
            _ if game.is_nim() => Some(Self::Nim),
            None if game.most_taken().is_none() && game.to_string() == "4.[3]" => {
                Some(Self::Lasker)
            }
            _ => None,
        }
    }

    pub fn value(self, heap: u64) -> u128 {
        match self {
            Self::Lasker if heap % 4 == 3 => u128::from(heap) + 1,
            Self::Lasker if heap.is_multiple_of(4) => heap.saturating_sub(1).into(),
            Self::Nim | Self::Lasker => heap.into(),
            Self::PowersOfTwo => (heap % 3).into(),
            Self::Range(stairs) => stairs.value(heap).into(),
        }
    }

    pub fn period(self) -> Period {
        let [period, preperiod, saltus] = match self {
            Self::Nim => [1, 0, 1],
            Self::Lasker => [4, 1, 4],
            Self::PowersOfTwo => [3, 0, 0],
            Self::Range(stairs) => [stairs.period, 0, 0],
        };
        Period { period, preperiod, saltus }
    }

    pub fn verdict(self) -> Verdict {
        let reason = match self {
            Self::Nim => "the options of heap n are the heaps below it, so G(n) = n".into(),
            Self::Lasker => "by induction, Lasker's Nim has G(n) = n, except that \
                             G(4k + 3) = 4k + 4 and G(4k + 4) = 4k + 3"
                .into(),
            Self::PowersOfTwo => {
                "a move may take 1 or 2 but no multiple of 3, so G(n) = n mod 3".into()
            }
            Self::Range(Staircase { width, period }) => format!(
                "a move takes from {width} to {}, so by induction G(n) = (n mod {period}) div {width}",
                period - width
            ),
        };
        Verdict::Proved(self.period(), Proof(Argument::ClosedForm(reason)))
    }
}

impl Staircase {
    pub fn of(game: &Game) -> Option<Self> {
        if let ClosedForm::Range(stairs) = ClosedForm::of(game)? { Some(stairs) } else { None }
    }
}
