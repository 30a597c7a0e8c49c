//! Testing 32 sums at once against up to sixteen wanted values.
//!
//! A value is cut into two bytes, its *key*. The *head* has its lowest four bits, and the *tag* the
//! next eight. Cutting commutes with xor, so the key of a sum is the sum of the keys. A filter is a
//! hash table with a *bucket* for each of the sixteen heads, which holds the tag of one wanted value:
//!
//! ```text
//!     passes = lookup(filter, head) == tag          two instructions
//! ```
//!
//! Values of more than twelve bits are *wide*. Their heads have the further bits too, and a second
//! table checks those.
//!
//! A wanted sum always passes. So does one with the tag of an empty bucket, its *blank*, unless the
//! heads are checked. The caller is given the value of each sum that passes.

use super::simd::{LANES, Simd};

/// The buckets of a filter.
pub(crate) const BUCKETS: usize = LANES / 2;

/// The head and the tag of a value.
pub(crate) type Key = [u8; 2];

#[inline(always)]
pub(crate) fn key(value: u16) -> Key {
    [(value & 15 | value >> 12 << 4) as u8, (value >> 4) as u8]
}

/// The heads, and then the tags, of the values in the buckets: for each half of a vector.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Filter([[u8; LANES]; 2]);

impl Filter {
    /// The values below this have nothing in their heads but their buckets.
    pub const NARROW: usize = 1 << 12;

    /// A filter that wants nothing. Unless keys are wide, a bucket still passes its tag in `blanks`.
    #[inline]
    pub fn blank(blanks: [u8; BUCKETS]) -> Self {
        Self([[u8::MAX; LANES], bytemuck::cast([blanks; 2])])
    }

    #[inline(always)]
    pub fn bucket([head, _]: Key) -> usize {
        usize::from(head) % BUCKETS
    }

    /// The key that empties a bucket, as in [`Filter::blank`]. Hardly any value has its head.
    #[inline(always)]
    pub fn no_key(bucket: usize, blank: u8) -> Key {
        [0xf0 | bucket as u8, blank]
    }

    #[inline(always)]
    pub fn has_tag(&self, key: Key) -> bool {
        self.0[1][Self::bucket(key)] == key[1]
    }

    /// Wants `key` in place of the one in its bucket.
    #[inline(always)]
    pub fn put(&mut self, key: Key) {
        for lane in [0, BUCKETS].map(|half| half + Self::bucket(key)) {
            [self.0[0][lane], self.0[1][lane]] = key;
        }
    }

    /// In one `half` of the lanes, wants what the `other` filter wants.
    #[inline(always)]
    pub fn set_half(&mut self, half: usize, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own[half % 2 * BUCKETS..][..BUCKETS].copy_from_slice(&other[..BUCKETS]);
        }
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> [S::Vector; 2] {
        [simd.vector(self.0[0]), simd.vector(self.0[1])]
    }
}

/// 255 in each lane whose key passes a loaded filter.
#[inline(always)]
pub(super) fn passes<S: Simd, const WIDE: bool>(
    simd: S,
    filter: [S::Vector; 2],
    [heads, tags]: [S::Vector; 2],
) -> S::Vector {
    if !WIDE {
        return simd.equal(simd.lookup(filter[1], heads), tags);
    }
    let buckets = simd.low_nibbles(heads);
    let has_tag = simd.equal(simd.lookup(filter[1], buckets), tags);
    simd.and(has_tag, simd.equal(simd.lookup(filter[0], buckets), heads))
}

/// The keys of consecutive heaps: their heads, and their tags.
#[derive(Clone, Copy)]
pub(crate) struct Partners<'a> {
    pub planes: [&'a [u8]; 2],
    /// Whether heads are checked. They have to be unless all values are [narrow](Filter::NARROW).
    pub are_wide: bool,
}

impl Partners<'_> {
    /// The value of the sum of the heap at this place and one with this `key`.
    #[inline(always)]
    pub(super) fn sum(&self, at: usize, key: Key) -> u16 {
        let [head, tag] = [0, 1].map(|side| u16::from(self.planes[side][at] ^ key[side]));
        head & 15 | tag << 4 | head >> 4 << 12
    }

    pub(super) fn len(&self) -> usize {
        self.planes[0].len().min(self.planes[1].len())
    }
}

/// Calls `each` with the word and the place of every set bit of `words`. The bits of `busy` say which
/// words have any.
#[inline(always)]
pub(super) fn each_bit<const WORDS: usize>(
    mut busy: usize,
    words: &[u32; WORDS],
    mut each: impl FnMut(usize, usize),
) {
    while busy != 0 {
        let word = busy.trailing_zeros() as usize % WORDS;
        let mut bits = words[word];
        loop {
            each(word, bits.trailing_zeros() as usize);
            bits &= bits - 1;
            if bits == 0 {
                break;
            }
        }
        busy &= busy - 1;
    }
}
