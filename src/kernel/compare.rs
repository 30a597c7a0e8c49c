//! Passing the splits of scattered taps through [filters](super::filter), for 32 totals at once.
//!
//! One load gives a tap's partners in consecutive totals. But a filter belongs to one total, and wants
//! many sums of that total in a vector. So the loads of sixteen taps are transposed:
//!
//! ```text
//!              totals 0..16 | 16..32                          taps 0..16 | taps 0..16
//!     tap 0    . . . . . .  | . . . .              row 0      total 0    | total 16
//!     tap 1    . . . . . .  | . . . .       =>     row 1      total 1    | total 17
//!      ...                                          ...
//! ```
//!
//! That takes eight shuffles for each row, and each filter on the row then takes only three more steps.

use std::ops::Range;

use super::filter::{Filter, Partners, key, passes};
use super::hunt::Passed;
use super::isa::Kernel;
use super::marks::Tap;
use super::simd::{LANES, Simd};

/// The consecutive totals that are compared at once.
pub(crate) const COMPARED: usize = LANES;

/// The taps that are transposed together, and so the rows that they give.
pub(crate) const BATCH: usize = LANES / 2;

/// The filters that come together. A group of heaps waits for its slowest, and with one filter each that
/// is nearly always one whose value had to wait for its bucket. A second costs a fifth more.
pub(crate) const WAYS: usize = 2;

const TILE: usize = ComparedTaps::TILE;

/// Sixteen taps: their heaps, and the heads and the tags of their keys, twice over.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Batch {
    heaps: [u32; BATCH],
    keys: [[u8; LANES]; 2],
}

/// Taps in that form, by ascending heap. The last batch is filled up with repeats of the last tap.
#[derive(Default)]
pub(crate) struct ComparedTaps {
    batches: Vec<Batch>,
    len: usize,
    last: usize,
}

impl ComparedTaps {
    /// Heaps from here on cannot be taps.
    pub const HEAPS: usize = u32::MAX as usize;

    /// The most batches that are compared in one call.
    pub const TILE: usize = 32;

    /// Catches up with `taps`, which start with those that are here already.
    pub fn follow(&mut self, taps: &[Tap]) {
        for tap in &taps[self.len..] {
            let heap = u32::try_from(tap.heap).expect("a heap that can be a tap");
            let (place, key) = (self.len % BATCH, key(tap.value));
            if place == 0 {
                self.batches.push(Batch::default());
            }
            let batch = self.batches.last_mut().expect("there is room for this tap");
            batch.heaps[place..].fill(heap);
            for (bytes, byte) in batch.keys.iter_mut().zip(key) {
                bytes[place..BATCH].fill(byte);
                bytes[BATCH + place..].fill(byte);
            }
            (self.len, self.last) = (self.len + 1, self.last.max(tap.heap));
        }
    }

    pub fn batches(&self) -> usize {
        self.batches.len()
    }
}

impl Kernel {
    /// Adds to `passed` each split that passes, among those of some `batches` of taps and of the
    /// totals from place `first` of the partners on. Its part is its tap.
    ///
    /// Each of the `filters` has two for each row, and a split passes if any of its row's lets it.
    pub(crate) fn compare(
        self,
        (taps, batches): (&ComparedTaps, Range<usize>),
        (partners, first): (Partners<'_>, usize),
        filters: &[[[Filter; WAYS]; BATCH]],
        passed: &mut Vec<Passed>,
    ) {
        assert!(taps.last <= first && first + COMPARED <= partners.len());
        assert!(batches.len() <= TILE);
        let comparison = Comparison { partners, first, filters };
        let batches = &taps.batches[batches];
        if partners.are_wide {
            // SAFETY: by the assertion, each tap has a whole vector of partners.
            dispatch!(self, simd => unsafe { comparison.run::<_, true>(simd, batches, passed) });
        } else {
            // SAFETY: as above.
            dispatch!(self, simd => unsafe { comparison.run::<_, false>(simd, batches, passed) });
        }
    }
}

#[derive(Clone, Copy)]
struct Comparison<'a> {
    partners: Partners<'a>,
    first: usize,
    filters: &'a [[[Filter; WAYS]; BATCH]],
}

/// The heads and the tags of four vectors.
type Four<S> = [[<S as Simd>::Vector; 4]; 2];

impl Comparison<'_> {
    /// The transposition goes in two passes over four vectors at a time, so that each fits the registers.
    /// The first pass of one batch runs beside the second of the batch before, since one is bound by loads
    /// and the other is not.
    ///
    /// # Safety
    /// No tap's heap may exceed `first`, and `first + 32` must not exceed the length of the partners.
    #[inline(always)]
    unsafe fn run<S: Simd, const WIDE: bool>(
        self,
        simd: S,
        batches: &[Batch],
        passed: &mut Vec<Passed>,
    ) {
        // A call within the loop would cost it its registers, so what passes is only noted there.
        let (mut noted, mut count) = ([(0, [0; 4]); 4 * TILE], 0);
        let mut buffers = [[[[simd.splat(0); 4]; 2]; 4]; 2];
        let [ready, next] = &mut buffers;
        // Left to itself, the compiler would copy the buffers where it should swap their addresses.
        let (mut ready, mut next) = std::hint::black_box((ready, next));
        for (index, batch) in batches.iter().chain(batches.last()).enumerate() {
            for step in 0..4 {
                // SAFETY: the caller's promise holds for each tap.
                let loaded = unsafe { self.load(simd, batch, step) };
                for (quarter, next) in next.iter_mut().enumerate() {
                    (next[0][step], next[1][step]) = (loaded[0][quarter], loaded[1][quarter]);
                }
                if let Some(before) = index.checked_sub(1)
                    && let Some(lanes) =
                        self.rows::<S, WIDE>(simd, &batches[before], 4 * step, ready[step])
                {
                    noted[count % noted.len()] = ((4 * before + step) as u32, lanes);
                    count += 1;
                }
            }
            std::mem::swap(&mut ready, &mut next);
        }
        for &(place, lanes) in &noted[..count] {
            let (batch, row) = (&batches[place as usize / 4], 4 * (place as usize % 4));
            let mut lanes: u128 =
                lanes.iter().rev().fold(0, |all, &lanes| all << LANES | u128::from(lanes));
            while lanes != 0 {
                let bit = lanes.trailing_zeros() as usize;
                let (total, tap) = (row + bit / LANES + (bit & BATCH), bit % BATCH);
                let part = batch.heaps[tap] as usize;
                let value = self
                    .partners
                    .sum(self.first + total - part, [batch.keys[0][tap], batch.keys[1][tap]]);
                passed.push(Passed { total, part, value });
                lanes &= lanes - 1;
            }
        }
    }

    /// The first pass, for every fourth tap from this one on.
    ///
    /// # Safety
    /// As for [`Comparison::run`].
    #[inline(always)]
    unsafe fn load<S: Simd>(self, simd: S, batch: &Batch, tap: usize) -> Four<S> {
        let mut loads = [[simd.splat(0); 4]; 2];
        for index in 0..4 {
            let at = self.first - batch.heaps[tap + 4 * index] as usize;
            for (loads, plane) in loads.iter_mut().zip(self.partners.planes) {
                // SAFETY: the caller keeps the vector within both planes.
                loads[index] = unsafe { simd.load_unchecked(plane, at) };
            }
        }
        [interleave(simd, loads[0]), interleave(simd, loads[1])]
    }

    /// Makes the four rows from `row` on, and gives the lanes that pass in each, if any do.
    #[inline(always)]
    fn rows<S: Simd, const WIDE: bool>(
        self,
        simd: S,
        batch: &Batch,
        row: usize,
        halfway: Four<S>,
    ) -> Option<[u32; 4]> {
        let (heads, tags) = (interleave(simd, halfway[0]), interleave(simd, halfway[1]));
        let own = [simd.vector(batch.keys[0]), simd.vector(batch.keys[1])];
        let mut sums = [own; 4];
        for (index, sums) in sums.iter_mut().enumerate() {
            *sums = [simd.xor(heads[index], own[0]), simd.xor(tags[index], own[1])];
        }
        let (mut lanes, (first, others)) = ([simd.splat(0); 4], self.filters.split_first()?);
        for (index, lanes) in lanes.iter_mut().enumerate() {
            *lanes = passes_either::<S, WIDE>(simd, &first[row + index], sums[index]);
        }
        for filters in others {
            for (index, lanes) in lanes.iter_mut().enumerate() {
                let passed = passes_either::<S, WIDE>(simd, &filters[row + index], sums[index]);
                *lanes = simd.opaque(simd.or(*lanes, passed));
            }
        }
        let [a, b, c, d] = lanes;
        if simd.bitmask(simd.or(simd.or(a, b), simd.or(c, d))) == 0 {
            return None;
        }
        Some([simd.bitmask(a), simd.bitmask(b), simd.bitmask(c), simd.bitmask(d)])
    }
}

#[inline(always)]
fn passes_either<S: Simd, const WIDE: bool>(
    simd: S,
    [a, b]: &[Filter; WAYS],
    sums: [S::Vector; 2],
) -> S::Vector {
    simd.opaque(simd.or(
        passes::<S, WIDE>(simd, a.load(simd), sums),
        passes::<S, WIDE>(simd, b.load(simd), sums),
    ))
}

/// Within each half, takes a byte of each of four vectors in turn.
#[inline(always)]
fn interleave<S: Simd>(simd: S, [a, b, c, d]: [S::Vector; 4]) -> [S::Vector; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (simd.zip_bytes(a, c), simd.zip_bytes(b, d));
    let ([first, second], [third, fourth]) =
        (simd.zip_bytes(ac_low, bd_low), simd.zip_bytes(ac_high, bd_high));
    [first, second, third, fourth]
}
