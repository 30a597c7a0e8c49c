//! Taps that read each heap's slot, one byte, and work out its planes in registers.
//!
//! The low nibble of a slot gives its bit in one of two neighbouring planes, and the high nibble says
//! which *pair* of planes that is:
//!
//! ```text
//! for each 32 heaps, and each tap:
//!     sums = the partners' slots xor the tap's
//!     bits = two look-ups by the low nibbles
//!     for each pair:   planes of the pair |= bits AND (high nibbles are this pair's)
//! ```
//!
//! That is one load in place of one for each plane, and no planes have to be kept.

use super::isa::Kernel;
use super::planes::{STRIP, StripPlane};
use super::simd::{LANES, Simd};

/// Taps whose partners stay in the first-level cache while the vectors of a strip take turns.
const TILE: usize = 64;

/// `IS[pair]` is a table that has 255 for that nibble, and 0 for the others. The last few
/// are all 0, for a group of pairs that runs past the end.
static IS: [[u8; LANES]; 20] = {
    let (mut tables, mut lane) = ([[0; LANES]; 20], 0);
    while lane < LANES {
        tables[lane % 16][lane] = 255;
        lane += 1;
    }
    tables
};

/// A tap: how far back it looks, and its slot in each byte of a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotTap {
    pub back: u32,
    slots: u32,
}

impl SlotTap {
    pub fn new(back: usize, slot: u8) -> Self {
        let back = u32::try_from(back).expect("a tap within the slots");
        Self { back, slots: u32::from_ne_bytes([slot; 4]) }
    }
}

/// Whether taps of up to `slot` on so many `planes` have to do with slots past 127.
///
/// If not, every sum with its top bit set lies past the planes. That includes the sums with 255,
/// which stands for no slot, so those need no test.
pub(super) const fn is_wide(slot: u8, planes: usize) -> bool {
    slot >= 128 || planes > 16
}

/// Taps that each xor a slot with that of the heap some way back.
#[derive(Clone, Debug)]
pub(crate) struct SlotTaps {
    taps: Vec<SlotTap>,
    /// Each tap also serves as the taps that look so much less far. Those reach the same slots that
    /// many heaps sooner, so they need only one more vector.
    nearer: Vec<usize>,
    /// The least and the most that a tap looks back.
    least: usize,
    most: usize,
    largest_slot: u8,
}

impl SlotTaps {
    /// Each tap must look back this far.
    pub const NEAREST: usize = STRIP + LANES;

    /// The taps of each rare `(heap, slot)` under moves that take each of `takes`, which ascend.
    pub fn new(rare: impl Iterator<Item = (usize, u8)>, takes: &[usize]) -> Self {
        let last = &takes[takes.len() - 1..];
        let (takes, nearer) = match last[0] - takes[0] {
            ..=LANES => (last, takes.iter().map(|take| last[0] - take).collect()),
            _ => (takes, vec![0]),
        };
        let mut all =
            Self { taps: Vec::new(), nearer, least: usize::MAX, most: 0, largest_slot: 0 };
        for (heap, slot) in rare {
            all.largest_slot = all.largest_slot.max(slot);
            for back in takes.iter().map(|take| heap + take) {
                (all.least, all.most) = (all.least.min(back), all.most.max(back));
                all.taps.push(SlotTap::new(back, slot));
            }
        }
        all
    }
}

/// The planes of a strip and of one more vector.
type WidePlane = [[u8; LANES]; STRIP / LANES + 1];

impl Kernel {
    /// Whether the instruction set has the registers that make these taps quick.
    pub(crate) fn has_many_registers(self) -> bool {
        dispatch!(self, simd => simd.has_many_registers())
    }

    /// Applies one share of the taps to the strip that starts `ahead` heaps after `slots` end.
    ///
    /// `share` is its index and the number of shares. In `slots`, 255 stands for no slot.
    pub(crate) fn apply_slot_taps(
        self,
        all: &SlotTaps,
        (share, shares): (usize, usize),
        (slots, ahead): (&[u8], usize),
        strip: &mut [StripPlane],
    ) {
        assert!(all.most <= slots.len() && ahead.saturating_add(SlotTaps::NEAREST) <= all.least);
        let taps =
            &all.taps[all.taps.len() * share / shares..all.taps.len() * (share + 1) / shares];
        let taps = (taps, is_wide(all.largest_slot, strip.len()));
        let vectors = STRIP / LANES + usize::from(all.nearer != [0]);
        let at = slots.len() + ahead;
        dispatch!(self, simd => {
            // As many pairs at once as the registers hold.
            let most = if simd.has_many_registers() { 10 } else { 4 };
            for (index, strip) in strip.chunks_mut(2 * most).enumerate() {
                let mut planes = [[[0; LANES]; STRIP / LANES + 1]; 20];
                macro_rules! with {
                    ($($pairs:literal)*) => {
                        match strip.len().div_ceil(2) {
                            // SAFETY: by the assertion, each tap has its vectors inside `slots`.
                            $($pairs if $pairs <= most => unsafe {
                                spread::<_, $pairs>(simd, taps, (slots, at, vectors), index * most, &mut planes)
                            },)*
                            _ => unreachable!("a chunk is no longer"),
                        }
                    };
                }
                with!(1 2 3 4 5 6 7 8 9 10);
                for (target, plane) in strip.iter_mut().zip(&planes) {
                    for &nearer in &all.nearer {
                        let reached = &plane.as_flattened()[nearer..][..STRIP];
                        for (byte, reached) in target.0.iter_mut().zip(reached) {
                            *byte |= reached;
                        }
                    }
                }
            }
        });
    }
}

/// Adds to `planes` what `taps` reach in `PAIRS` pairs from the `first` on, for so many `vectors` of
/// heaps from index `at`.
///
/// # Safety
/// Those vectors must lie inside `slots` when they are moved back by any of the taps.
#[inline(always)]
unsafe fn spread<S: Simd, const PAIRS: usize>(
    simd: S,
    (taps, wide): (&[SlotTap], bool),
    (slots, at, vectors): (&[u8], usize, usize),
    first: usize,
    planes: &mut [WidePlane],
) {
    for taps in taps.chunks(TILE) {
        for vector in 0..vectors {
            // SAFETY: the caller keeps this vector inside `slots`.
            let reached =
                unsafe { reach::<S, PAIRS>(simd, (taps, wide), slots, at + vector * LANES, first) };
            for (plane, &reached) in planes.iter_mut().zip(reached.as_flattened()) {
                plane[vector] = simd.bytes(simd.or(simd.vector(plane[vector]), reached));
            }
        }
    }
}

/// What `taps` reach in `PAIRS` pairs of planes from the `first` on, for the 32 heaps at index `at`.
///
/// `wide` is what [`is_wide`] says of the taps.
///
/// # Safety
/// Those heaps must lie inside `slots` when they are moved back by any of the taps.
#[inline(always)]
pub(super) unsafe fn reach<S: Simd, const PAIRS: usize>(
    simd: S,
    (taps, wide): (&[SlotTap], bool),
    slots: &[u8],
    at: usize,
    first: usize,
) -> [[S::Vector; 2]; PAIRS] {
    let bit_tables = [
        simd.table([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]),
        simd.table([0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128]),
    ];
    let pair_tables: &[_; PAIRS] = IS[first..].first_chunk().expect("a table for each pair");
    let mut reached = [[simd.splat(0); 2]; PAIRS];
    for tap in taps {
        // SAFETY: the caller keeps this vector inside `slots`.
        let partners = unsafe { simd.load_unchecked(slots, at - tap.back as usize) };
        let mut sums = simd.xor(partners, simd.vector(bytemuck::cast([tap.slots; 8])));
        let bits = if wide {
            // No slot stays 255, which lies past the last plane.
            sums = simd.or(sums, simd.equal(partners, simd.splat(255)));
            [simd.lookup_low(bit_tables[0], sums), simd.lookup_low(bit_tables[1], sums)]
        } else {
            [simd.lookup_small(bit_tables[0], sums), simd.lookup_small(bit_tables[1], sums)]
        };
        for pair in 0..PAIRS {
            let here = simd.lookup_high(simd.vector(pair_tables[pair]), sums);
            for side in 0..2 {
                reached[pair][side] = simd.or(reached[pair][side], simd.and(bits[side], here));
            }
        }
    }
    reached
}
