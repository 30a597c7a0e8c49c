//! Some heaps that are checked together, and what their check may look at.

use std::iter::successors;
use std::ops::Range;

use super::loops::{Part, Value};
use super::rarity::Rarity;
use crate::rules::Octal;

/// The most heaps in a batch. More spreads the cost of ordering the moves, and needs more cache.
pub(super) const BATCH: usize = 1 << 16;

/// Cuts `heaps` into batches of up to `longest`. Early ones are short, as the bitmaps reach back
/// only to half a batch's start.
pub(super) fn batches(heaps: Range<usize>, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |first: usize| first..heaps.end.min(first + first.clamp(64, longest));
    let all = successors(Some(from(heaps.start)), move |batch| Some(from(batch.end)));
    all.take_while(|batch| !batch.is_empty())
}

/// Which witnesses to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Witnesses {
    /// Only those of common values, which shows that a value follows from the taps.
    Common,
    All,
}

/// What stays the same from one batch to the next.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a, T> {
    pub moves: &'a Octal,
    pub rarity: Rarity,
    /// The values from heap 0: the smaller parts of the splits that may be witnesses.
    pub small: &'a [T],
    /// The rare heaps above 0, with their values: all that come before the heaps to be checked.
    pub rare: &'a [Part],
}

impl<T> Setting<'_, T> {
    /// How many splits of a late heap have a rare part.
    pub fn taps(&self) -> usize {
        self.rare.len() * self.moves.splits.len()
    }
}

/// Some heaps, and their values at the end of a list that goes back as far as the taps and the
/// wanted witnesses look.
pub(super) struct Batch<'a, T> {
    pub heaps: Range<usize>,
    pub values: &'a [T],
}

impl<T: Value> Batch<'_, T> {
    /// The first heap whose value is at hand.
    pub fn base(&self) -> usize {
        self.heaps.end - self.values.len()
    }

    pub fn value(&self, heap: usize) -> usize {
        self.values[heap - self.base()].index()
    }

    pub fn slice(&self, heaps: Range<usize>) -> &[T] {
        &self.values[heaps.start - self.base()..heaps.end - self.base()]
    }
}
