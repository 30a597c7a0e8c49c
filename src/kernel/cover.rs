//! Witnesses of one slot for many heaps at once.
//!
//! With a bitmap of heaps for each slot, one load tests one witness for 256 heaps: heap `n` is
//! covered by the small part `a` if heap `n - a` has the slot that makes up the wanted sum. Loads
//! start at whole bytes, so witnesses are grouped by `a mod 8`, and a group is shifted once.

use std::ops::Range;

use super::isa::Kernel;
use super::simd::{LANES, Simd};
use super::taps::{BAND, STRIP};

/// Witnesses for one slot, as places in the bitmaps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    /// For each shift in bits, the bytes to load from.
    sources: [Vec<u32>; 8],
    largest_source: u32,
}

/// The heaps that a cover has missed, counted from the first of the bitmaps, and room to find them.
#[derive(Default)]
pub(crate) struct Missed {
    pub heaps: Vec<u32>,
    covered: Vec<[u8; LANES]>,
    unshifted: Vec<[u8; LANES]>,
}

impl Cover {
    /// The number of witnesses.
    pub fn len(&self) -> usize {
        self.sources.iter().map(Vec::len).sum()
    }

    /// Whether this bit would need no further shift.
    pub fn has_shift_of(&self, bit: usize) -> bool {
        let shift = bit.wrapping_neg() % 8;
        shift == 0 || !self.sources[shift].is_empty()
    }

    /// Lets bit `bit + i` of the bitmaps cover heap `i`.
    pub fn add(&mut self, bit: usize) {
        let byte = u32::try_from(bit.div_ceil(8)).expect("bitmaps are shorter than 4 GB");
        self.sources[8 * byte as usize - bit].push(byte);
        self.largest_source = self.largest_source.max(byte);
    }
}

impl Kernel {
    /// Writes, every `stride` words of `bitmaps`, where `slots` has 0, where it has 1, and so on, for
    /// whole bands. Each bitmap is an AND of one for the band and one for each half of the place.
    pub(crate) fn slot_bitmaps(self, slots: &[u8], bitmaps: &mut [u64], stride: usize) {
        dispatch!(self, simd => for (index, strip) in slots.as_chunks::<STRIP>().0.iter().enumerate() {
            let having = |bits: u8, wanted: u8| {
                let mut masks = [0; STRIP / LANES];
                for (mask, &slots) in masks.iter_mut().zip(strip.as_chunks().0) {
                    let bits = simd.and(simd.vector(slots), simd.splat(bits));
                    *mask = simd.bitmask(simd.equal(bits, simd.splat(wanted)));
                }
                simd.vector(bytemuck::cast(masks))
            };
            let mut halves = [[simd.splat(0); 4]; 2];
            for (half, bit) in halves.iter_mut().zip([1, 4]) {
                let (low, high) = (having(bit, bit), having(2 * bit, 2 * bit));
                let (both, neither) = (simd.and(low, high), simd.xor(simd.or(low, high), simd.splat(255)));
                *half = [neither, simd.xor(low, both), simd.xor(high, both), both];
            }
            for (band, bitmaps) in bitmaps.chunks_exact_mut(BAND * stride).enumerate() {
                let band = having(0xf0, (BAND * band) as u8);
                for place in 0..BAND {
                    let bits = simd.and(simd.and(band, halves[1][place / 4]), halves[0][place % 4]);
                    let words = &mut bitmaps[place * stride + 4 * index..][..4];
                    simd.store(bytemuck::cast_slice_mut(words), bits);
                }
            }
        });
    }

    /// Adds to `missed` the heaps in these `words` of `needing`, a whole number of vectors, that `cover`
    /// does not cover. The first seven may be added although they are covered.
    pub(crate) fn cover(
        self,
        cover: &Cover,
        (bitmaps, needing): (&[u64], &[u64]),
        words: Range<usize>,
        Missed { heaps, covered, unshifted }: &mut Missed,
    ) {
        let bitmaps: &[u8] = bytemuck::cast_slice(&bitmaps[words.start..]);
        assert!(cover.largest_source as usize + 8 * words.len() <= bitmaps.len());
        covered.clear();
        covered.resize(words.len() / 4, [0; LANES]);
        // The first vector stays empty.
        unshifted.resize(covered.len() + 1, [0; LANES]);
        let (covered, unshifted) = (&mut covered[..], &mut unshifted[..]);
        dispatch!(self, simd => for (shift, sources) in cover.sources.iter().enumerate() {
            if sources.is_empty() {
                continue;
            }
            let ((runs, rest), mut from) = (unshifted[1..].as_chunks_mut::<8>(), bitmaps);
            for run in runs {
                // SAFETY: `from` has lost only the bytes that were written, and by the assertion it
                // had room for all of them after any source.
                let sums = unsafe { union::<_, 8>(simd, from, sources) };
                for (place, sum) in run.iter_mut().zip(sums) {
                    *place = simd.bytes(sum);
                }
                from = &from[size_of_val(run)..];
            }
            for place in rest {
                // SAFETY: as above.
                *place = simd.bytes(unsafe { union::<_, 1>(simd, from, sources) }[0]);
                from = &from[LANES..];
            }
            let below = unshifted.as_flattened()[LANES - 8..].as_chunks().0;
            for (covered, (&bits, &below)) in covered.iter_mut().zip(unshifted[1..].iter().zip(below)) {
                let bits = simd.shift_words(simd.vector(bits), simd.vector(below), shift);
                *covered = simd.bytes(simd.or(simd.vector(*covered), bits));
            }
        });
        let needing = bytemuck::cast_slice::<_, [u8; LANES]>(&needing[words.clone()]);
        dispatch!(self, simd => for (index, (&needing, &covered)) in needing.iter().zip(&*covered).enumerate() {
            let (needing, covered) = (simd.vector(needing), simd.vector(covered));
            let open = simd.xor(needing, simd.and(needing, covered));
            let mut places = !simd.bitmask(simd.equal(open, simd.splat(0)));
            while places != 0 {
                let place = places.trailing_zeros() as usize;
                let (first, mut bits) = (64 * words.start + 8 * (LANES * index + place), simd.bytes(open)[place]);
                while bits != 0 {
                    heaps.push(first as u32 + bits.trailing_zeros());
                    bits &= bits - 1;
                }
                places &= places - 1;
            }
        });
    }

    /// Adds to each bit of a `bitmap` those that lie `delays` before it, which are below 64. The bitmap
    /// is a whole number of vectors, and its first stays as it is.
    pub(crate) fn add_delayed(self, bitmap: &mut [u64], delays: &[usize]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(bitmap);
        if delays.is_empty() {
            return;
        }
        dispatch!(self, simd => for at in (LANES..bytes.len()).step_by(LANES).rev() {
            let pair = &mut bytes[at - 8..at + LANES];
            let (bits, below) = (simd.load(&pair[8..]), simd.load(pair));
            let mut sum = bits;
            for &delay in delays {
                sum = simd.or(sum, simd.shift_words(bits, below, delay));
            }
            simd.store(&mut pair[8..], sum);
        });
    }
}

/// The OR, over all `sources`, of the `VECTORS` vectors from there on.
///
/// # Safety
/// For each source, `source + 32 * VECTORS` must not exceed the length of `bytes`.
#[inline(always)]
unsafe fn union<S: Simd, const VECTORS: usize>(
    simd: S,
    bytes: &[u8],
    sources: &[u32],
) -> [S::Vector; VECTORS] {
    let mut sums = [simd.splat(0); VECTORS];
    for &source in sources {
        for (index, sum) in sums.iter_mut().enumerate() {
            // SAFETY: the caller keeps the vectors inside `bytes`.
            let loaded = unsafe { simd.load_unchecked(bytes, source as usize + index * LANES) };
            *sum = simd.or(*sum, loaded);
        }
    }
    sums
}
