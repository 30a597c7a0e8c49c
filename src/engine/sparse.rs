//! The rare heaps of a sequence.

use crate::kernel::Tap;
use crate::rules::{Mask, Octal};
use crate::tuning;
use crate::values::{Values, at_width, wide};

/// A mask, and every heap above 0 that is rare under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sparse {
    pub mask: Mask,
    /// Ascending.
    pub rare: Vec<Tap>,
}

/// How many even and odd heaps have each value, among the first heaps. Heap 0 is left out.
#[derive(Default)]
pub(super) struct Census {
    counts: Vec<[u64; 2]>,
    heaps: usize,
}

impl Census {
    /// The mask with the fewest rare heaps among `values`, which start with those of the last call.
    ///
    /// If it is the mask of `old`, which has all its rare heaps, those need not be found again.
    pub fn best(&mut self, moves: &Octal, values: Values<'_>, old: Option<Sparse>) -> Sparse {
        let new = values.slice(self.heaps..);
        self.counts.resize(self.counts.len().max(new.bits() as usize + 1), [0; 2]);
        at_width!(new, new => for (heap, &value) in (self.heaps..).zip(new) {
            self.counts[wide(value) as usize][heap % 2] += u64::from(heap > 0);
        });
        self.heaps = values.len();
        let mask = Mask::best(moves, &self.counts);
        old.filter(|old| old.mask == mask).unwrap_or_else(|| {
            let mut sparse = Sparse::new(mask);
            sparse.add(0, values);
            sparse
        })
    }
}

impl Sparse {
    /// No heap yet.
    pub fn new(mask: Mask) -> Self {
        Self { mask, rare: Vec::new() }
    }

    /// Takes note of the rare ones among the heaps from `first` on, whose values have 16 bits.
    pub fn add(&mut self, first: usize, values: Values<'_>) {
        /// Most runs of this many heaps have no rare one, which vector code shows at once.
        const RUN: usize = 64;
        let rare_bit = self.mask.rarity_from(first);
        at_width!(values, values => for (start, run) in (first..).step_by(RUN).zip(values.chunks(RUN)) {
            let taps = || run.iter().map(|&value| wide(value) as u16).enumerate();
            if taps().fold(0, |any, (index, value)| any | rare_bit(index, value)) == 1 {
                let rare = taps().filter(|&(index, value)| rare_bit(index, value) == 1 && start + index > 0);
                self.rare.extend(rare.map(|(index, value)| Tap { heap: start + index, value }));
            }
        });
    }

    /// The last rare heap, or 0.
    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |tap| tap.heap)
    }

    /// Whether few rare heaps came in the last half of the heaps below `end`.
    pub fn has_settled(&self, end: usize) -> bool {
        let below = |heap: usize| self.rare.partition_point(|tap| tap.heap < heap);
        below(end) - below(end / 2) <= tuning::SETTLED
    }
}
