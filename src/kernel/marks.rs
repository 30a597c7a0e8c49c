//! Marking the values of splits, and the mex of what was marked.
//!
//! A mark is a byte, because setting a byte is one store while setting a bit is a load and a store
//! that may wait for the one before. The bytes are packed into a bitset afterwards.

use std::fmt;

use super::Kernel;
use super::simd::{LANES, Simd};

/// How many consecutive totals [`Kernel::mark_taps`] serves with one load.
pub(crate) const TOTALS: usize = 8;

/// A byte for each 16-bit value, padded so that equal values of two rows share no cache set.
const ROW: usize = (1 << 16) + 1088;

/// Scratch space for [`Kernel::mex_of_xors`]. It takes half a megabyte, so make one and reuse it.
#[derive(Clone)]
pub struct Marks(Box<[[u8; ROW]; TOTALS]>);

/// A rare heap: the splits that have it as one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tap {
    pub heap: usize,
    pub value: u16,
}

impl Marks {
    /// Space with nothing marked.
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline]
    pub(crate) fn mark(&mut self, row: usize, value: u16) {
        self.0[row][usize::from(value)] = 255;
    }

    pub(crate) fn unmark(&mut self, row: usize, value: u16) {
        self.0[row][usize::from(value)] = 0;
    }
}

impl fmt::Debug for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Marks").finish_non_exhaustive()
    }
}

impl Default for Marks {
    fn default() -> Self {
        Self::new()
    }
}

impl Kernel {
    /// The minimum excludant of a bitset: the index of its first clear bit.
    ///
    /// Bit `i` is `set[i / 64] >> (i % 64) & 1`, and all bits past the end are clear.
    pub fn mex(self, set: &[u64]) -> usize {
        dispatch!(self, simd => mex(simd, set))
    }

    /// The mex of `left[i] ^ right[i]`, over every `i` in both slices.
    ///
    /// With `right` reversed, these are the values of a heap's splits. `marks` is left as it was.
    pub fn mex_of_xors(self, left: &[u16], right: &[u16], marks: &mut Marks) -> usize {
        self.mark_xor_in(0, left, right, marks);
        dispatch!(self, simd => {
            let bits = |part: &[u16]| part.iter().fold(0, |bits, value| bits | value);
            let span = (usize::from(bits(left) | bits(right)) + 1).next_power_of_two();
            let mex = first_unmarked(simd, &marks.0[0]);
            marks.0[0][..span].fill(0);
            mex
        })
    }

    /// Marks `left[i] ^ right[i]` in a row, for every `i` in both slices.
    pub(crate) fn mark_xor_in(self, row: usize, left: &[u16], right: &[u16], marks: &mut Marks) {
        dispatch!(self, simd => mark_xor(simd, left, right, &mut marks.0[row]));
    }

    /// Adds a row's marks below `64 * set.len()` to the bitset `set`, and clears them.
    pub(crate) fn drain_row(self, row: usize, marks: &mut Marks, set: &mut [u64]) {
        dispatch!(self, simd => drain(simd, &mut marks.0[row], set));
    }

    /// Marks `values[total + row - tap.heap] ^ tap.value` in each row, for every tap.
    pub(crate) fn mark_taps(self, taps: &[Tap], values: &[u16], total: usize, marks: &mut Marks) {
        const RUN: usize = 64;
        let mut sums = [[0; TOTALS]; RUN];
        dispatch!(self, simd => for taps in taps.chunks(RUN) {
            // All the loads come first, so that their cache misses overlap.
            for (sums, tap) in sums.iter_mut().zip(taps) {
                let partners = values[total - tap.heap..].first_chunk().expect("older heaps");
                *sums = partners.map(|partner| partner ^ tap.value);
            }
            scatter(simd, &sums[..taps.len()], #[inline(always)] |row, sum| marks.0[row][sum] = 255);
        });
    }
}

#[inline(always)]
fn mex<S: Simd>(simd: S, set: &[u64]) -> usize {
    let mut full = 0;
    for words in set.as_chunks::<16>().0 {
        let bytes: &[u8] = bytemuck::cast_slice(words);
        let mut all = simd.load(bytes);
        for at in (LANES..bytes.len()).step_by(LANES) {
            all = simd.and(all, simd.load(&bytes[at..]));
        }
        if !simd.is_zero(simd.xor(all, simd.splat(255))) {
            break;
        }
        full += words.len();
    }
    while set.get(full) == Some(&u64::MAX) {
        full += 1;
    }
    64 * full + set.get(full).map_or(0, |word| word.trailing_ones() as usize)
}

#[inline(always)]
fn mark_xor<S: Simd>(simd: S, left: &[u16], right: &[u16], marks: &mut [u8; ROW]) {
    const RUN: usize = 64;
    let len = left.len().min(right.len());
    let ((left, left_tail), (right, right_tail)) =
        (left[..len].as_chunks::<RUN>(), right[..len].as_chunks::<RUN>());
    let mut values = [0u16; RUN];
    for (left, right) in left.iter().zip(right) {
        let (left, right): (&[u8], &[u8]) =
            (bytemuck::cast_slice(left), bytemuck::cast_slice(right));
        for at in (0..2 * RUN).step_by(LANES) {
            let sum = simd.xor(simd.load(&left[at..]), simd.load(&right[at..]));
            simd.store(&mut bytemuck::cast_slice_mut(&mut values)[at..], sum);
        }
        scatter(
            simd,
            values.as_chunks().0,
            #[inline(always)]
            |_, value| marks[value] = 255,
        );
    }
    for (left, right) in left_tail.iter().zip(right_tail) {
        marks[usize::from(left ^ right)] = 255;
    }
}

/// Calls `mark` with the place and the value of each member of each group.
///
/// A load may have to wait until the addresses of all earlier stores are known. So a group is read
/// with two loads, not eight, and before the marks of the group in front of it are stored.
#[inline(always)]
fn scatter<S: Simd>(simd: S, groups: &[[u16; 8]], mut mark: impl FnMut(usize, usize)) {
    let groups = std::hint::black_box(groups);
    let read = |index: usize| {
        let [low, high]: [usize; 2] = bytemuck::cast(groups[index]);
        [simd.scalar(low), simd.scalar(high)]
    };
    let mut next = read(0);
    for index in 1..=groups.len() {
        let words = std::mem::replace(&mut next, read(index.min(groups.len() - 1)));
        for place in 0..8 {
            mark(place, words[place / 4] >> (16 * (place % 4)) & 0xffff);
        }
    }
}

/// The padding of a row is never marked, so there always is one.
#[inline(always)]
fn first_unmarked<S: Simd>(simd: S, marks: &[u8; ROW]) -> usize {
    let mut at = 0;
    loop {
        match simd.bitmask(simd.load(&marks[at..])) {
            u32::MAX => at += LANES,
            bits => return at + bits.trailing_ones() as usize,
        }
    }
}

#[inline(always)]
fn drain<S: Simd>(simd: S, marks: &mut [u8; ROW], set: &mut [u64]) {
    for (word, marks) in set.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
        let (low, high) = (simd.load(marks), simd.load(&marks[LANES..]));
        *word |= u64::from(simd.bitmask(low)) | u64::from(simd.bitmask(high)) << 32;
        *marks = [0; 64];
    }
}
