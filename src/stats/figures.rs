//! The figures that describe a stretch of heaps.

use crate::Mask;

/// Figures about the heaps from 0 to `last_heap`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The last heap counted.
    pub last_heap: u64,
    /// Its value.
    pub last_value: u64,
    /// How many heaps have each value, from 0 to the largest.
    pub histogram: Vec<u128>,
    /// Each `(heap, value)` whose value exceeds all before it. The last is the largest value.
    pub records: Vec<(u64, u64)>,
    /// The heaps of value 0, which the second player wins.
    pub zeros: HeapSet,
    /// The mask with the fewest rare heaps, for an octal game that splits heaps.
    pub mask: Option<Mask>,
    /// The heaps that are rare under that mask, heap 0 counted.
    pub rare: Option<HeapSet>,
    /// The histogram again, for even heaps and for odd ones. Only a game with masks needs it.
    pub(crate) by_parity: Vec<[u64; 2]>,
}

impl Stats {
    /// The largest value, as `(heap, value)` with the first heap that has it.
    pub fn largest(&self) -> (u64, u64) {
        self.records.last().copied().unwrap_or_default()
    }
}

/// Some of the heaps of a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapSet {
    /// How many there are.
    pub count: u128,
    /// The largest.
    pub last: Option<u64>,
    /// The smallest ones, ascending and with none left out: all of them, or at least 256.
    pub first: Vec<u64>,
}

impl HeapSet {
    /// How many heaps `first` holds at least, if there are so many.
    pub(crate) const LISTED: usize = 256;
}
