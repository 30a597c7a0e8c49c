//! Masks, which sort heaps into a few rare ones and many common ones.

use super::code::Octal;

/// A rule that calls each heap *rare* or *common*.
///
/// A heap is common if its value has an odd number of bits under the mask. A parity mask adds to
/// that count the heap's size and the number of counters that a splitting move takes. Either way a
/// split reaches a common value only if exactly one of its parts is rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask {
    bits: u32,
    /// For a parity mask, whether splitting moves take an odd number of counters.
    odd_splits: Option<bool>,
}

impl Mask {
    /// The bits that are counted.
    pub(crate) fn bits(self) -> u64 {
        self.bits.into()
    }

    /// Whether the heap's parity is counted too.
    pub(crate) fn uses_parity(self) -> bool {
        self.odd_splits.is_some()
    }

    /// Whether a heap of this size and value is rare.
    #[inline]
    pub(crate) fn is_rare(self, heap: u64, value: u64) -> bool {
        let flipped = self.odd_splits.is_some_and(|odd| odd != (heap % 2 == 1));
        (value & self.bits()).count_ones() % 2 == u32::from(flipped)
    }

    /// The same test for the heaps from `first` on, by index, in a form that becomes vector code.
    ///
    /// It gives 1 for a rare heap, and 0 for a common one.
    pub(crate) fn rarity_from(self, first: usize) -> impl Fn(usize, u16) -> u16 {
        let [even, odd] = [first, first + 1].map(|heap| u16::from(self.is_rare(heap as u64, 0)));
        move |index, value| {
            let counted = value & self.bits as u16;
            let parity = [8, 4, 2, 1].into_iter().fold(counted, |bits, shift| bits ^ bits >> shift);
            (parity ^ even ^ (even ^ odd) & index as u16) & 1
        }
    }

    /// The mask with these bits, if it suits the game.
    pub(crate) fn new(moves: &Octal, bits: u32, uses_parity: bool) -> Option<Self> {
        let odd_splits = if uses_parity { Some(moves.split_parity()?) } else { None };
        (bits != 0).then_some(Self { bits, odd_splits })
    }

    /// The mask with the fewest rare heaps, given how many even and odd heaps have each value.
    pub(crate) fn best(moves: &Octal, counts: &[[u64; 2]]) -> Self {
        let best = Self::all(moves, counts).min_by_key(|candidate| candidate.1);
        best.expect("mask 1 is always a candidate").0
    }

    /// Every mask that suits the game, with its number of rare heaps.
    ///
    /// Entry `m` of the Walsh-Hadamard transform of the counts is rare minus common under mask `m`.
    pub(crate) fn all(moves: &Octal, counts: &[[u64; 2]]) -> impl Iterator<Item = (Self, u128)> {
        let heaps: i128 = counts.iter().flatten().map(|&count| i128::from(count)).sum();
        let kinds = [None].into_iter().chain(moves.split_parity().map(Some));
        kinds.flat_map(move |odd_splits| {
            let signed = |&[even, odd]: &[u64; 2]| match odd_splits {
                None => i128::from(even) + i128::from(odd),
                Some(false) => i128::from(even) - i128::from(odd),
                Some(true) => i128::from(odd) - i128::from(even),
            };
            let mut sums: Vec<i128> = counts.iter().map(signed).collect();
            sums.resize(counts.len().next_power_of_two().max(2), 0);
            walsh_hadamard(&mut sums);
            (1..sums.len()).map(move |bits| {
                (Self { bits: bits as u32, odd_splits }, (heaps + sums[bits]) as u128 / 2)
            })
        })
    }
}

fn walsh_hadamard(sums: &mut [i128]) {
    for level in 0..sums.len().ilog2() {
        for pair in sums.chunks_mut(2 << level) {
            let (low, high) = pair.split_at_mut(1 << level);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}
