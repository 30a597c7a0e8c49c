//! What is known of a heap while its block is being solved.

/// A heap of the block, while its value is being found.
#[derive(Clone, Default)]
pub(super) struct Heap {
    /// Values that a search found among the far splits.
    pub found: Vec<u64>,
    /// Some of those splits, in the order of their finding.
    pub witnesses: Vec<Witness>,
    /// Values that no far split has, unless they were marked.
    pub absent: Vec<u64>,
    /// Values of options, if the guesses at the earlier heaps are right.
    pub seen: Vec<u64>,
    /// The first value that is absent and not seen. The values from here on do not matter.
    pub limit: usize,
    /// Whether that value, or a smaller one, is still to be decided.
    pub open: bool,
    /// Whether a hunt ran out of kept splits.
    pub shallow: bool,
}

impl Heap {
    /// Starts on a new heap, of which these values are known to be `absent`.
    pub fn reset(&mut self, words: usize, absent: Option<&[u64]>) {
        for set in [&mut self.found, &mut self.seen, &mut self.absent] {
            set.clear();
            set.resize(words, 0);
        }
        merge(&mut self.absent, absent.unwrap_or(&[]));
        self.witnesses.clear();
        (self.limit, self.open, self.shallow) = (64 * words, true, false);
    }

    /// Takes note of a far split with a value that it has not seen.
    #[inline]
    pub fn record(&mut self, witness: Witness) {
        insert(&mut self.found, witness.value.into());
        insert(&mut self.seen, witness.value.into());
        self.witnesses.push(witness);
    }
}

/// A split's parts and value.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub parts: [usize; 2],
    pub value: u16,
}

/// Adds `value` to a set. The sets are plain words, because the kernels fill them.
#[inline]
pub(super) fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

#[inline(always)]
pub(super) fn merge(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word |= other;
    }
}
