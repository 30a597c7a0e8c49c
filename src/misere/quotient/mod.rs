//! Misère quotients: constructed, verified, and proved periodic.

mod construct;
mod enlarge;
mod model;
mod monoid;
mod periodicity;
mod pretence;
mod sets;
mod solution;
#[cfg(test)]
mod tests;
mod verify;

pub use monoid::Monoid;
pub(super) use pretence::Pretence;

use super::limits::{Meter, Stop};
use crate::{Game, Period, Proof};

/// A reduced monoid and a pretending function, verified for every sum of the heaps they cover.
///
/// A sum is a P-position exactly if the product of its heaps' images is P.
#[derive(Clone, Debug)]
pub struct Quotient {
    monoid: Monoid,
    images: Vec<usize>,
    period: Option<(Period, Proof)>,
    stop: Option<Stop>,
}

impl Quotient {
    /// The monoid, with its P-portion.
    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// The image of each heap that was verified, from heap 0.
    pub fn pretending_function(&self) -> &[usize] {
        &self.images
    }

    /// The image of a heap, if it was verified or the period gives it.
    pub fn image(&self, heap: u64) -> Option<usize> {
        let heap = self.period().map_or(heap, |period| period.reduce(heap).0);
        self.images.get(heap as usize).copied()
    }

    /// The proved period of the pretending function. With one, this is the whole game's quotient.
    pub fn period(&self) -> Option<Period> {
        self.period.as_ref().map(|found| found.0)
    }

    /// Why the period holds for ever.
    pub fn proof(&self) -> Option<&Proof> {
        self.period.as_ref().map(|found| &found.1)
    }

    /// Why this covers fewer heaps than were asked for, if it does.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

pub(super) fn compute(game: &Game, last_heap: u64, meter: &mut Meter) -> Quotient {
    let mut pretence = Pretence::new(vec![(game.clone(), last_heap)]);
    let stop = pretence.advance(meter).err();
    let images = pretence.images(0).to_vec();
    let period = periodicity::proved(game, &images);
    Quotient {
        period: period.map(|period| (period, periodicity::proof(game, period))),
        stop: stop.filter(|_| period.is_none()),
        monoid: pretence.into_monoid(),
        images,
    }
}
