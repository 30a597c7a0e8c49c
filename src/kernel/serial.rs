//! The serial step of the generator: each heap takes the first slot that nothing reaches.
//!
//! ```text
//! for each 32 heaps of a strip:
//!     apply the taps that look back less than a strip      these heaps have no slots yet
//!     transpose the planes into one row for each heap
//!     for each heap, in order:
//!         slot = first zero bit of its row
//!         rows of the later ones of the 32 |= pushes[slot]
//! ```
//!
//! The chain from one slot to the next is what limits games with few rare heaps. A push through a
//! vector and back takes over twenty cycles. So where a row fits a general register, the pushes to
//! the next three heaps are made there, in eight cycles, and the vectors have four heaps' time.
//! When no tap looks back one heap, or under four, the chain skips those links as well. The move
//! that takes one counter needs no table either: it reaches the lowest bit that was free.

use std::ops::Range;

use super::isa::Kernel;
use super::near_taps::{NearTaps, SCALAR_PUSHES, push_bytes};
use super::planes::{STRIP, StripPlane};
use super::simd::{LANES, Simd};
use super::slot_taps::{SlotTap, is_wide, reach};

/// The most planes. One byte of the widest row stays empty, so that every row has a zero.
pub(crate) const MAX_PLANES: usize = LANES - 1;

/// How many pairs of planes the near taps fill at once: all of a narrow row, or what registers hold.
const fn pairs_at_once(width: usize) -> usize {
    if width <= 8 { width / 2 } else { 5 }
}

/// One strip under way.
pub(crate) struct Generation<'a> {
    pub near: &'a NearTaps,
    /// A byte for each heap. It is 255 for one that has no slot within the planes, or none yet.
    pub slots: &'a mut [u8],
    /// The index of the strip's first heap.
    pub at: usize,
    /// The slots that are reached so far.
    pub reached: &'a [StripPlane],
}

impl Kernel {
    /// Gives slots to the strip's heaps from `first` on, a multiple of 32.
    ///
    /// If some heap finds all its planes full, it gets the first slot past them, and the run stops
    /// after that heap's 32. Their places in the strip are returned.
    pub(crate) fn generate(self, job: Generation<'_>, first: usize) -> Option<Range<usize>> {
        macro_rules! with {
            ($width:literal, $together:literal) => {
                dispatch!(self, simd => generate::<_, $width, { pairs_at_once($width) }, $together>(simd, job, first))
            };
        }
        match (job.near.width, job.near.together) {
            (2, 4..) => with!(2, 4),
            (2, 2..) => with!(2, 2),
            (2, _) => with!(2, 1),
            (4, 4..) => with!(4, 4),
            (4, 2..) => with!(4, 2),
            (4, _) => with!(4, 1),
            (8, 4..) => with!(8, 4),
            (8, 2..) => with!(8, 2),
            (8, _) => with!(8, 1),
            (16, _) => with!(16, 1),
            _ => with!(32, 1),
        }
    }
}

#[inline(always)]
fn generate<S: Simd, const WIDTH: usize, const PAIRS: usize, const TOGETHER: usize>(
    simd: S,
    job: Generation<'_>,
    first: usize,
) -> Option<Range<usize>> {
    let Generation { near, slots, at, reached } = job;
    assert!(near.taps.first().is_none_or(|tap| tap.back as usize <= at));
    assert!(near.shared.first().is_none_or(|tap| tap.back as usize + LANES <= at));
    assert!(STRIP <= slots[at..].len() && reached.len() <= WIDTH);
    let past_planes = simd.splat(8 * reached.len() as u8);
    // What the shared taps reach in each plane: for the 32 heaps before, and for these.
    let mut shared = [[[0; LANES]; 2]; WIDTH];
    for lane in (first..STRIP).step_by(LANES) {
        let (at, mut columns) = (at + lane, [simd.splat(0); WIDTH]);
        if !near.shared.is_empty() {
            for back in if lane == first { &[LANES, 0][..] } else { &[0] } {
                // SAFETY: the first tap looks back furthest, and the assertions keep it, a vector
                // more and the strip inside `slots`.
                let latest = unsafe {
                    reach_planes::<S, WIDTH, PAIRS>(
                        simd,
                        &near.shared,
                        slots,
                        at - back,
                        reached.len(),
                    )
                };
                for (plane, latest) in shared.iter_mut().zip(latest) {
                    *plane = [plane[1], simd.bytes(latest)];
                }
            }
        }
        // SAFETY: likewise.
        let by_taps =
            unsafe { reach_planes::<S, WIDTH, PAIRS>(simd, &near.taps, slots, at, reached.len()) };
        for (index, column) in columns.iter_mut().enumerate() {
            if let Some(plane) = reached.get(index) {
                *column = simd.or(simd.load(&plane.0[lane..]), by_taps[index]);
            }
        }
        if !near.shared.is_empty() {
            for &delay in &near.delays {
                let start = LANES - delay.min(LANES);
                for (column, plane) in columns.iter_mut().zip(&shared) {
                    *column = simd.or(*column, simd.load(&plane.as_flattened()[start..]));
                }
            }
        }
        let slots = slots[at..].first_chunk_mut().expect("room for the strip");
        let rows = transpose(simd, columns);
        if WIDTH <= 8 {
            choose_in_words::<S, WIDTH, TOGETHER>(simd, rows, near, slots);
        } else {
            choose::<S, WIDTH>(simd, rows, &near.pushes, slots);
        }
        if !simd.is_zero(simd.equal(simd.vector(*slots), past_planes)) {
            return Some(lane..lane + LANES);
        }
    }
    None
}

/// What `taps` reach in the first so many `planes`, for the 32 heaps at index `at`.
///
/// # Safety
/// Those heaps must lie inside `slots` when they are moved back by any of the taps.
#[inline(always)]
unsafe fn reach_planes<S: Simd, const WIDTH: usize, const PAIRS: usize>(
    simd: S,
    taps: &[SlotTap],
    slots: &[u8],
    at: usize,
    planes: usize,
) -> [S::Vector; WIDTH] {
    let mut columns = [simd.splat(0); WIDTH];
    let wide = is_wide((8 * WIDTH - 1) as u8, WIDTH);
    for first in (0..WIDTH).step_by(2 * PAIRS).take_while(|&first| first < planes) {
        // SAFETY: the caller keeps the heaps inside `slots`.
        let by_taps = unsafe { reach::<S, PAIRS>(simd, (taps, wide), slots, at, first / 2) };
        for (index, &by_taps) in (first..WIDTH).zip(by_taps.as_flattened()) {
            if index < planes {
                columns[index] = by_taps;
            }
        }
    }
    columns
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

/// The same for rows of up to eight bytes, if no tap looks back under `TOGETHER` heaps.
#[inline(always)]
#[allow(unused_assignments, reason = "the last heaps prepare for heaps that do not come")]
fn choose_in_words<S: Simd, const WIDTH: usize, const TOGETHER: usize>(
    simd: S,
    mut vectors: [S::Vector; WIDTH],
    near: &NearTaps,
    slots: &mut [u8; LANES],
) {
    let pushes = &near.pushes[..];
    assert!(pushes.len() == (8 * WIDTH + 1) * push_bytes(WIDTH));
    let leaves: &[_; SCALAR_PUSHES] = near.leaves.first_chunk().expect("a table for each");
    let per_vector = LANES / WIDTH;
    // The bits past a row are free in all tables, so its first free bit is at most `8 * WIDTH`.
    let free_in = |vectors: &[S::Vector; WIDTH], heap: usize| {
        let mut word = [0; 8];
        let bytes = simd.bytes(vectors[heap / per_vector]);
        word[..WIDTH].copy_from_slice(&bytes[heap % per_vector * WIDTH..][..WIDTH]);
        !u64::from_le_bytes(word)
    };
    // What is free for this heap and the next three.
    let mut free: [u64; SCALAR_PUSHES + 1] = std::array::from_fn(|heap| free_in(&vectors, heap));
    macro_rules! for_each_heap {
        ($($heap:literal)*) => {$({
            let slot = free[0].trailing_zeros() as usize;
            let lowest = free[0] & free[0].wrapping_neg();
            slots[$heap] = slot as u8;
            for ahead in 0..SCALAR_PUSHES {
                let left = match (TOGETHER, ahead) {
                    (2, 0) => !(lowest & near.differs),
                    _ if ahead + 1 < TOGETHER => u64::MAX,
                    _ => leaves[ahead][slot],
                };
                free[ahead] = simd.scalar((free[ahead + 1] & left) as usize) as u64;
            }
            let next = $heap + SCALAR_PUSHES + 1;
            if next < LANES {
                for index in next / per_vector..WIDTH {
                    let start = slot * push_bytes(WIDTH) + LANES + index * LANES - ($heap + 1) * WIDTH;
                    // SAFETY: a slot is at most `8 * WIDTH`, so its entry is inside `pushes`. In that
                    // entry the load starts at least at 0, since the vector ends after `heap`, and at
                    // most at `32 * WIDTH`.
                    vectors[index] = simd.or(vectors[index], unsafe { simd.load_unchecked(pushes, start) });
                }
                free[SCALAR_PUSHES] = free_in(&vectors, next);
            }
        })*};
    }
    for_each_heap!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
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
