//! The checker's inner loops. They are plain, safe Rust, and those that the compiler can vectorise
//! are compiled again for processors with wider vectors.

use std::array::from_fn;
use std::ops::BitXor;

use multiversion::multiversion;

/// A nim-value at its stored width.
pub(super) trait Value: Copy + Ord + BitXor<Output = Self> + Into<u32> + Sync {
    const MAX: Self;

    /// The low bits of `value`.
    fn narrow(value: usize) -> Self;

    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! values {
    ($($width:ty),*) => {$(
        impl Value for $width {
            const MAX: Self = Self::MAX;

            fn narrow(value: usize) -> Self {
                value as Self
            }
        }
    )*};
}
values!(u8, u16, u32);

/// A heap that a split leaves, and its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub heap: usize,
    pub value: usize,
}

/// The places of the bits that are set.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The bytes of a bitmap that are worked on together.
pub(super) const BLOCK: usize = 128;

/// The rows that are read side by side. The processor can fetch ahead for only so many.
const ROWS: usize = 8;

/// Clears in `left` every bit that is set in one of the rows of `bitmaps` that start at `rows`.
///
/// `live` lists the blocks of `left` that are not yet empty.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn strike(
    left: &mut [[u8; BLOCK]],
    live: &mut Vec<usize>,
    bitmaps: &[u8],
    rows: &[usize],
) {
    for rows in rows.chunks(ROWS) {
        let mut kept = 0;
        for index in 0..live.len() {
            let block = live[index];
            let mut words: [u64; BLOCK / 8] = bytemuck::cast(left[block]);
            for row in rows {
                let row = &bitmaps[row + block * BLOCK..][..BLOCK];
                for (word, struck) in words.iter_mut().zip(row.as_chunks().0) {
                    *word &= !u64::from_ne_bytes(*struck);
                }
            }
            left[block] = bytemuck::cast(words);
            live[kept] = block;
            kept += usize::from(words.iter().fold(0, |any, word| any | word) != 0);
        }
        live.truncate(kept);
        if kept == 0 {
            break;
        }
    }
}

/// Whether the two lists have the nim-sum `sum` in any place.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn any_sum<T: Value>(one: &[T], other: &[T], sum: T) -> bool {
    one.iter().zip(other).fold(T::MAX, |least, (&a, &b)| least.min(a ^ b ^ sum)).index() == 0
}

/// The same with the second list, which is as long as the first, read backwards.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn any_crossed_sum<T: Value>(one: &[T], other: &[T], sum: T) -> bool {
    let pairs = one.iter().zip(other.iter().rev());
    pairs.fold(T::MAX, |least, (&a, &b)| least.min(a ^ b ^ sum)).index() == 0
}

/// The heaps that go through the taps side by side. A word has a bit for each.
pub(super) const LANES: usize = 64;

/// For each value, a little-endian word of the lanes that reach it.
pub(super) type Seen = [[u8; LANES / 8]; 1 << 16];

/// Marks, for the lane of each of the `others`, its nim-sum with `part`.
#[inline]
pub(super) fn mark<T: Value>(seen: &mut Seen, others: &[T; LANES], part: usize) {
    for (byte, others) in others.as_chunks::<8>().0.iter().enumerate() {
        for (bit, other) in others.iter().enumerate() {
            seen[usize::from(other.index() as u16 ^ part as u16)][byte] |= 1 << bit;
        }
    }
}

/// Fills a row of `sums` for each of `parts`, from its splits with the totals from `values[total]` on.
/// It gives the lanes that have the `wanted` value in some row.
#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
pub(super) fn sum_up<T: Value>(
    sums: &mut [[T; LANES]],
    parts: &[Part],
    (values, total): (&[T], usize),
    wanted: &[T; LANES],
) -> u64 {
    let (mut least, wanted) = ([T::MAX; LANES], *wanted);
    for (sums, part) in sums.iter_mut().zip(parts) {
        let others = &values[total - part.heap..][..LANES];
        *sums = from_fn(|lane| others[lane] ^ T::narrow(part.value));
        least = from_fn(|lane| least[lane].min(sums[lane] ^ wanted[lane]));
    }
    zeros(&least)
}

/// The lanes that have the `wanted` value in some row of `sums`.
#[multiversion(targets("x86_64+avx512bw", "x86_64+avx2"))]
pub(super) fn lanes_reached<T: Value>(sums: &[[T; LANES]], wanted: &[T; LANES]) -> u64 {
    let mut least = [T::MAX; LANES];
    for sums in sums {
        least = from_fn(|lane| least[lane].min(sums[lane] ^ wanted[lane]));
    }
    zeros(&least)
}

#[inline(always)]
fn zeros<T: Value>(lanes: &[T; LANES]) -> u64 {
    let flags: [u8; LANES] = from_fn(|lane| u8::from(lanes[lane].index() == 0));
    // The product gathers the lowest bits of eight bytes in its top byte.
    let byte =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |word, flags| word << 8 | byte(flags))
}
