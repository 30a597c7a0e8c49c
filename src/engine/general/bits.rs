//! Sets of nim-values, a bit for each.

use bitvec::prelude::*;

/// A set of values that grows as needed. Sums and unions work on whole words of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Bits {
    words: Vec<u64>,
}

impl Bits {
    /// The places of the ones in `marks`, which holds zeros and ones. It clears them.
    pub fn drain(marks: &mut [u8]) -> Self {
        // The product gathers the lowest bit of each byte in the top byte.
        let pack =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let word = |marks: &[u8]| {
            marks.as_chunks().0.iter().rfold(0, |word, bytes| word << 8 | pack(bytes))
        };
        let used = memchr::memrchr(1, marks).map_or(0, |last| last / 64 + 1);
        let words = marks.chunks(64).take(used).map(word).collect();
        marks.fill(0);
        Self { words }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    fn reach(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    #[inline]
    pub fn contains(&self, value: usize) -> bool {
        self.words.view_bits::<Lsb0>().get(value).is_some_and(|bit| *bit)
    }

    pub fn insert(&mut self, value: usize) {
        self.reach(value / 64 + 1);
        self.words.view_bits_mut::<Lsb0>().set(value, true);
    }

    pub fn remove(&mut self, value: usize) {
        if let Some(bit) = self.words.view_bits_mut::<Lsb0>().get_mut(value) {
            bit.commit(false);
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    pub fn add(&mut self, other: &Self) {
        self.reach(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Adds the nim-sum of `term` and each member of `other`.
    pub fn add_sums(&mut self, other: &Self, term: usize) {
        const HALVES: [u64; 6] = [
            0x5555_5555_5555_5555,
            0x3333_3333_3333_3333,
            0x0f0f_0f0f_0f0f_0f0f,
            0x00ff_00ff_00ff_00ff,
            0x0000_ffff_0000_ffff,
            0x0000_0000_ffff_ffff,
        ];
        self.reach(other.words.len().max(term / 64 + 1).next_power_of_two());
        for (index, &word) in other.words.iter().enumerate().filter(|(_, word)| **word != 0) {
            // Each bit of the term swaps neighbouring runs of that length.
            let moved = HALVES.iter().enumerate().fold(word, |word, (bit, low)| {
                let run = term & 1 << bit;
                (word & low) << run | (word & !low) >> run
            });
            self.words[index ^ (term / 64)] |= moved;
        }
    }

    /// The least value in neither set, given that every value below `least` is in one.
    pub fn mex_with(&self, other: &Self, least: usize) -> usize {
        let mut index = least / 64;
        loop {
            match self.word(index) | other.word(index) {
                u64::MAX => index += 1,
                word => return 64 * index + word.trailing_ones() as usize,
            }
        }
    }
}
