//! The serial step of the generator: each heap takes the first slot that nothing reaches.
//!
//! ```text
//! for each group of 32 heaps:
//!     apply the taps that look back less than a strip      these heaps are still blank
//!     transpose the planes into one row of bits for each heap
//!     for each heap, in order:
//!         slot = first zero bit of its row
//!         push: set the bits that this slot reaches in the rows of the group's later heaps
//! ```
//!
//! The *wide* form does just that, a bit at a time, for any number of bands.
//!
//! The *narrow* form is for slots that fit a byte, and takes each slot's pushes from a table. The
//! chain from one slot to the next is what limits games with few rare heaps. A push through a vector
//! and back takes over twenty cycles. So where a row fits a general register, the pushes to the next
//! five heaps are made there, in nine cycles, and the vectors have six heaps' time. When no tap
//! looks back one heap, or under three, the chain skips those links as well. The move that takes one
//! counter needs no table either: it reaches the lowest bit that was free.

use std::ops::Range;

use super::isa::Kernel;
use super::near_taps::{NearTaps, Pushes, SCALAR_PUSHES, SLOTS_IN_WORD, push_bytes};
use super::simd::{LANES, Simd};
use super::taps::{BAND, GROUP, Plane, STRIP, SheetLayout};

/// One strip under way.
pub(crate) struct Generation<'a> {
    pub near: &'a NearTaps,
    /// Thin sheets, in which the heaps that have no slot yet are blank.
    pub sheets: &'a mut [u8],
    pub layout: SheetLayout,
    /// For each band, what the far taps of the first splitting digit reach.
    pub reached: &'a mut [[Plane; 2]],
    pub slots: &'a mut [u16; STRIP],
}

/// For each 64 slots, the bits of a group's heaps.
#[derive(Default)]
pub(crate) struct WideRows(Vec<[u64; GROUP]>);

impl Generation<'_> {
    /// What all taps reach in the first `WIDTH / 2` of these `bands`, for the group that starts at the
    /// strip's heap `lane`: its 32 rows, in order. The first band is even.
    #[inline(always)]
    fn rows<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        bands: Range<usize>,
        lane: usize,
    ) -> [S::Vector; WIDTH] {
        let mut planes = [simd.splat(0); WIDTH];
        for (index, planes) in planes.chunks_mut(4).enumerate() {
            let band = bands.start + 2 * index;
            if WIDTH > 2 && band + 1 < bands.end {
                planes.copy_from_slice(self.planes::<S, 2>(simd, band, lane).as_flattened());
            } else if band < bands.end {
                planes[..2].copy_from_slice(&self.planes::<S, 1>(simd, band, lane)[0]);
            }
        }
        transpose(simd, planes)
    }

    /// The same as planes, for one or two bands from an even one on.
    #[inline(always)]
    fn planes<S: Simd, const BANDS: usize>(
        &mut self,
        simd: S,
        band: usize,
        lane: usize,
    ) -> [[S::Vector; 2]; BANDS] {
        let (near, sheets, group) = (self.near, &self.sheets[lane..], lane % STRIP / GROUP);
        let reached = &mut self.reached[band..][..BANDS];
        let mut planes = [[simd.splat(0); 2]; BANDS];
        for (planes, reached) in planes.iter_mut().zip(&*reached) {
            *planes = [simd.vector(reached[0].0[group + 1]), simd.vector(reached[1].0[group + 1])];
        }
        if !near.shifts.is_empty() {
            planes = near.shared.reach(simd, band, sheets, planes);
            // A load of the plane from some heaps back would have to wait for the store.
            let (own, mut earlier) = (planes, planes);
            for index in 0..2 * BANDS {
                let (plane, own) =
                    (&mut reached[index / 2][index % 2].0, own[index / 2][index % 2]);
                let before = simd.vector(plane[group]);
                plane[group + 1] = simd.bytes(own);
                earlier[index / 2][index % 2] =
                    simd.zip_halves(simd.zip_halves(before, before)[1], own)[0];
            }
            for shift in &near.shifts {
                for (index, plane) in planes.as_flattened_mut().iter_mut().enumerate() {
                    for (from, lanes) in [&own, &earlier].into_iter().zip(shift) {
                        let late = simd.lookup(from[index / 2][index % 2], simd.table(*lanes));
                        *plane = simd.or(*plane, late);
                    }
                }
            }
        }
        near.single.reach(simd, band, sheets, planes)
    }
}

impl Kernel {
    /// Gives slots to whole groups from the strip's heap `first` on, by the narrow form.
    ///
    /// It stops before a group in which some heap lies past the bands, and gives that group's first
    /// heap, or else the strip's length. With too many bands it does nothing.
    pub(crate) fn generate(self, job: Generation<'_>, first: usize) -> usize {
        let Pushes { width, together, differs, .. } = job.near.pushes;
        macro_rules! with {
            ($width:literal, $together:literal, $differs:literal) => {
                dispatch!(self, simd => narrow::<_, $width, $together, $differs>(simd, job, first))
            };
            ($width:literal) => {
                match (together, differs) {
                    (3.., true) => with!($width, 3, true),
                    (3.., false) => with!($width, 3, false),
                    (2, true) => with!($width, 2, true),
                    (2, false) => with!($width, 2, false),
                    _ => with!($width, 1, false),
                }
            };
        }
        match width {
            2 => with!(2),
            4 => with!(4),
            8 => with!(8),
            16 => with!(16, 1, false),
            32 => with!(32, 1, false),
            _ => first,
        }
    }

    /// Gives slots to the strip's heaps from `first` to the end of the group at `lane`, by the wide form.
    ///
    /// It stops at a heap that lies past the bands, and gives that heap, or else the group's end.
    /// `extra` lists further slots that are reached, each with its heap of the group.
    pub(crate) fn generate_wide(
        self,
        job: Generation<'_>,
        (lane, first): (usize, usize),
        extra: &[(usize, usize)],
        rows: &mut WideRows,
    ) -> usize {
        dispatch!(self, simd => wide(simd, job, (lane, first), extra, &mut rows.0))
    }
}

#[inline(always)]
fn narrow<S: Simd, const WIDTH: usize, const TOGETHER: usize, const DIFFERS: bool>(
    simd: S,
    mut job: Generation<'_>,
    first: usize,
) -> usize {
    let bands = if WIDTH <= 4 { WIDTH / 2 } else { job.reached.len() };
    let past_bands = simd.splat((BAND * bands) as u8);
    for lane in (first..STRIP).step_by(GROUP) {
        let (rows, mut slots) = (job.rows::<S, WIDTH>(simd, 0..bands, lane), [0; GROUP]);
        if WIDTH <= 8 {
            choose_in_words::<S, WIDTH, TOGETHER, DIFFERS>(
                simd,
                rows,
                &job.near.pushes,
                &mut slots,
            );
        } else {
            choose::<S, WIDTH>(simd, rows, &job.near.pushes.rows, &mut slots);
        }
        let slots = simd.vector(slots);
        if !simd.is_zero(simd.equal(slots, past_bands)) {
            return lane;
        }
        for band in 0..bands {
            let places = simd.blank_from_16(simd.xor(slots, simd.splat((BAND * band) as u8)));
            simd.store(
                &mut job.sheets[band * job.layout.stride + job.layout.reach + lane..],
                places,
            );
        }
        for (wide, slot) in job.slots[lane..][..GROUP].iter_mut().zip(simd.bytes(slots)) {
            *wide = slot.into();
        }
    }
    STRIP
}

#[inline(always)]
fn wide<S: Simd>(
    simd: S,
    mut job: Generation<'_>,
    (lane, first): (usize, usize),
    extra: &[(usize, usize)],
    rows: &mut Vec<[u64; GROUP]>,
) -> usize {
    let (bands, close) = (job.reached.len(), &job.near.close[..]);
    let words = bands.div_ceil(4);
    // Pushes may land in words past the bands, which are never read.
    let bits = close.iter().fold(64 * words - 1, |bits, tap| bits | tap.slot);
    rows.resize(rows.len().max((bits / 64 + 1).next_power_of_two()), [0; GROUP]);
    for (word, rows) in rows[..words].iter_mut().enumerate() {
        let places = bytemuck::cast_slice_mut::<_, [u8; LANES]>(rows);
        for (place, vector) in places.iter_mut().zip(job.rows::<S, 8>(simd, 4 * word..bands, lane))
        {
            *place = simd.bytes(vector);
        }
    }
    for &(heap, slot) in extra.iter().filter(|extra| extra.1 < BAND * bands) {
        rows[slot / 64][heap - lane] |= 1 << (slot % 64);
    }

    let mut pushing = close.len();
    for heap in first - lane..GROUP {
        // Which word has the first zero is hard to predict, so the search has no branch.
        let mut slot = 64 * words;
        for (word, rows) in rows[..words].iter().enumerate().rev() {
            let zero = simd.scalar(64 * word + rows[heap].trailing_ones() as usize);
            slot = std::hint::select_unpredictable(rows[heap] == u64::MAX, slot, zero);
        }
        if slot >= BAND * bands {
            return lane + heap;
        }
        job.slots[lane + heap] = slot as u16;
        let at = slot / BAND * job.layout.stride + job.layout.reach + lane + heap;
        job.sheets[at] = (slot % BAND) as u8;
        while pushing > 0 && heap + close[pushing - 1].back >= GROUP {
            pushing -= 1;
        }
        for tap in &close[..pushing] {
            let sum = slot ^ tap.slot;
            rows[sum / 64][(heap + tap.back) % GROUP] |= 1 << (sum % 64);
        }
    }
    lane + GROUP
}

/// Turns `WIDTH` planes of 32 heaps into the 32 rows, in order.
#[inline(always)]
fn transpose<S: Simd, const WIDTH: usize>(
    simd: S,
    mut vectors: [S::Vector; WIDTH],
) -> [S::Vector; WIDTH] {
    let mut next = vectors;
    for _ in 0..WIDTH.ilog2() {
        for index in 0..WIDTH / 2 {
            [next[2 * index], next[2 * index + 1]] =
                simd.zip_bytes(vectors[index], vectors[WIDTH / 2 + index]);
        }
        vectors = next;
    }
    for index in 0..WIDTH / 2 {
        [next[index], next[WIDTH / 2 + index]] =
            simd.zip_halves(vectors[2 * index], vectors[2 * index + 1]);
    }
    next
}

/// Gives each of 32 heaps the first zero of its row, after the pushes of those before it.
#[inline(always)]
fn choose<S: Simd, const WIDTH: usize>(
    simd: S,
    vectors: [S::Vector; WIDTH],
    pushes: &[u8],
    slots: &mut [u8; LANES],
) {
    assert!(pushes.len() == (8 * WIDTH + 1) * push_bytes(WIDTH));
    let per_vector = LANES / WIDTH;
    // Where the rows that a heap pushes to heap 0 would start.
    let mut starts = [0; LANES];
    for (index, mut rows) in vectors.into_iter().enumerate() {
        let first = index * per_vector;
        for start in &starts[..first] {
            // SAFETY: see below.
            rows = simd.or(rows, unsafe {
                simd.load_unchecked(pushes, usize::wrapping_add(*start, first * WIDTH))
            });
        }
        for heap in first..first + per_vector {
            let bytes = simd.bytes(rows);
            // Left alone, the compiler counts these bits in vectors, on a chain twice as long.
            let slot = simd.scalar(first_zero::<WIDTH>(&bytes[(heap - first) * WIDTH..][..WIDTH]));
            slots[heap] = slot as u8;
            starts[heap] = (slot * push_bytes(WIDTH) + LANES).wrapping_sub((heap + 1) * WIDTH);
            let start = starts[heap].wrapping_add(first * WIDTH);
            // SAFETY: a slot is at most `8 * WIDTH`, so its entry is inside `pushes`. In that
            // entry a load starts at `32 + (first - heap - 1) * WIDTH`: at least 0, since `heap`
            // is in this vector or an earlier one, and at most `32 * WIDTH`.
            rows = simd.or(rows, unsafe { simd.load_unchecked(pushes, start) });
        }
    }
}

/// The same for rows of up to eight bytes, with [`Pushes::together`] and [`Pushes::differs`] known.
#[inline(always)]
#[allow(unused_assignments, reason = "the last heaps prepare for heaps that do not come")]
fn choose_in_words<S: Simd, const WIDTH: usize, const TOGETHER: usize, const DIFFERS: bool>(
    simd: S,
    mut vectors: [S::Vector; WIDTH],
    near: &Pushes,
    slots: &mut [u8; LANES],
) {
    let pushes = &near.rows[..];
    assert!(pushes.len() == SLOTS_IN_WORD * push_bytes(WIDTH));
    let leaves: &[_; SCALAR_PUSHES] = near.leaves.first_chunk().expect("a table for each");
    let per_vector = LANES / WIDTH;
    // The bits past a row are free in all tables, so the first heap without room takes the first of them.
    let free_in = |vectors: &[S::Vector; WIDTH], heap: usize| {
        let mut word = [0; 8];
        let bytes = simd.bytes(vectors[heap / per_vector]);
        word[..WIDTH].copy_from_slice(&bytes[heap % per_vector * WIDTH..][..WIDTH]);
        !u64::from_le_bytes(word)
    };
    // What is free for this heap and those just after it.
    let mut free: [u64; SCALAR_PUSHES + 1] = std::array::from_fn(|heap| free_in(&vectors, heap));
    // Slots that were stored one by one could not be loaded as a vector for some time.
    let mut words = [0u64; LANES / 8];
    macro_rules! for_each_heap {
        ($($heap:literal)*) => {$({
            let slot = free[0].trailing_zeros() as usize;
            let lowest = free[0] & free[0].wrapping_neg();
            words[$heap / 8] = simd.scalar(words[$heap / 8] as usize | slot << ($heap % 8 * 8)) as u64;
            for ahead in 0..SCALAR_PUSHES.min(LANES - 1 - $heap) {
                let left = match ahead {
                    0 if DIFFERS && TOGETHER > 1 => !lowest,
                    _ if ahead + 1 < TOGETHER => u64::MAX,
                    _ => leaves[ahead][slot],
                };
                free[ahead] = simd.scalar((free[ahead + 1] & left) as usize) as u64;
            }
            let next = $heap + SCALAR_PUSHES + 1;
            if next < LANES {
                for index in next / per_vector..WIDTH {
                    let start = slot * push_bytes(WIDTH) + LANES + index * LANES - ($heap + 1) * WIDTH;
                    // SAFETY: a slot is at most 64, so its entry is inside `pushes`. In that
                    // entry the load starts at least at 0, since the vector ends after `heap`, and at
                    // most at `32 * WIDTH`.
                    vectors[index] = simd.or(vectors[index], unsafe { simd.load_unchecked(pushes, start) });
                }
                free[SCALAR_PUSHES] = free_in(&vectors, next);
            }
        })*};
    }
    for_each_heap!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    *slots = bytemuck::cast(words.map(u64::to_le_bytes));
}

#[inline(always)]
fn first_zero<const WIDTH: usize>(row: &[u8]) -> usize {
    let mut words = [0u64; 4];
    bytemuck::bytes_of_mut(&mut words)[..WIDTH].copy_from_slice(row);
    let pair =
        |at: usize| (u128::from(words[at + 1]) << 64 | u128::from(words[at])).trailing_ones();
    let zero = match WIDTH {
        ..=16 => pair(0),
        _ => pair(0) + pair(0) / 128 * pair(2),
    };
    zero as usize
}
