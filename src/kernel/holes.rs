//! Finding witnesses for a band of rare slots, for many heaps at once.
//!
//! A part serves as a tap does: one load and two look-ups show which of the band's sixteen slots it
//! reaches for 32 heaps. But here the heaps are known, and so are the slots that each of them needs.
//! The parts are applied in order, and only until no such *hole* is left.

use std::ops::Range;

use super::isa::Kernel;
use super::simd::{LANES, Simd};
use super::taps::{BAND, HELD, THICK, spread};

/// The heaps that are covered at once.
pub(crate) const WINDOW: usize = HELD * LANES;

/// The holes are looked at after so many parts, and after this share of those that came before.
/// Looking costs as much as two or three parts.
const LEAST_STEP: usize = 12;
const STEP_SHARE: usize = 8;

/// For each heap of a window, the slots that still need a witness: two planes of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Holes(pub [[u8; WINDOW]; 2]);

impl Default for Holes {
    fn default() -> Self {
        Self::NONE
    }
}

impl Holes {
    pub const NONE: Self = Self([[0; WINDOW]; 2]);

    /// The first heap with a hole, and the place of its first in the band.
    pub fn first(&self) -> Option<(usize, usize)> {
        let [low, high] = self.0.each_ref().map(|plane| plane.as_chunks::<8>().0);
        let words = low
            .iter()
            .zip(high)
            .map(|(&low, &high)| u64::from_le_bytes(low) | u64::from_le_bytes(high));
        let (word, bytes) = words.enumerate().find(|&(_, bytes)| bytes != 0)?;
        let lane = 8 * word + bytes.trailing_zeros() as usize / 8;
        Some((
            lane,
            u16::from_le_bytes([self.0[0][lane], self.0[1][lane]]).trailing_zeros() as usize,
        ))
    }

    pub fn open(&mut self, lane: usize, place: usize) {
        self.0[place / 8][lane] |= 1 << (place % 8);
    }

    pub fn close(&mut self, lane: usize, place: usize) {
        self.0[place / 8][lane] &= !(1 << (place % 8));
    }
}

/// A part of many splits, as one band sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    /// How far before a heap the other part lies, the sheet that shows it, and what to xor that with.
    pub back: usize,
    pub sheet: u16,
    pub xor: u8,
    /// For its owner: the time until which it is kept.
    pub until: u32,
}

/// The thick sheets that parts look at, each with the heap of its first byte.
#[derive(Clone, Copy)]
pub(crate) struct Sheets<'a>(pub &'a [(&'a [u8], usize)]);

impl Sheets<'_> {
    /// The bytes of a part's partners for the window from heap `first`, if its sheet has them all.
    #[inline(always)]
    pub fn partners(&self, part: &Part, first: usize) -> Option<&[u8; WINDOW]> {
        let (bytes, base) = self.0.get(usize::from(part.sheet))?;
        bytes.get(first.wrapping_sub(part.back).wrapping_sub(*base)..)?.first_chunk()
    }
}

impl Kernel {
    /// The holes of a band for heaps that need the slots `below` these, and whether there are any.
    #[inline]
    pub(crate) fn holes(self, below: &[u16; WINDOW], band: usize, holes: &mut Holes) -> bool {
        dispatch!(self, simd => {
            let mut counts = [[0u8; WINDOW]; 2];
            for (lane, below) in below.iter().enumerate() {
                let count = below.saturating_sub((BAND * band) as u16).min(BAND as u16) as u8;
                (counts[0][lane], counts[1][lane]) = (count.min(8), count.saturating_sub(8));
            }
            let ones = simd.table([0, 1, 3, 7, 15, 31, 63, 127, 255, 0, 0, 0, 0, 0, 0, 0]);
            let (mut any, counts) = (simd.splat(0), counts.as_flattened().as_chunks().0);
            for (place, &counts) in holes.0.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(counts) {
                any = simd.or(any, simd.vector(counts));
                *place = simd.bytes(simd.lookup(ones, simd.vector(counts)));
            }
            !simd.is_zero(any)
        })
    }

    /// Closes the `holes` of the window from heap `first` that `parts` reach. A part serves again
    /// after each of the `delays`, which are at most 32.
    ///
    /// If that would close them all, it gives the last parts that were needed, and leaves open the
    /// holes that those close.
    #[inline]
    pub(crate) fn close_holes(
        self,
        (parts, delays): (&[Part], &[usize]),
        sheets: Sheets<'_>,
        first: usize,
        holes: &mut Holes,
    ) -> Option<Range<usize>> {
        dispatch!(self, simd => close_holes(simd, parts, delays, sheets, first, holes))
    }
}

#[inline(always)]
fn close_holes<S: Simd>(
    simd: S,
    parts: &[Part],
    delays: &[usize],
    sheets: Sheets<'_>,
    first: usize,
    holes: &mut Holes,
) -> Option<Range<usize>> {
    let (mut planes, mut done) = ([[simd.splat(0); 2]; HELD], 0);
    // The planes again, behind a vector of zeros.
    let mut stored = [[[0; LANES]; 1 + HELD]; 2];
    while done < parts.len() {
        let step = done..parts.len().min(done + LEAST_STEP + done / STEP_SHARE);
        for part in &parts[step.clone()] {
            if let Some(partners) = sheets.partners(part, first) {
                let mut places = [simd.splat(0); HELD];
                for (places, &bytes) in places.iter_mut().zip(partners.as_chunks().0) {
                    *places = simd.vector(bytes);
                }
                spread(simd, places, usize::from(part.xor) % THICK, &mut planes);
            }
        }
        let mut reached = planes;
        if !delays.is_empty() {
            for (side, stored) in stored.iter_mut().enumerate() {
                for (stored, planes) in stored[1..].iter_mut().zip(&planes) {
                    *stored = simd.bytes(planes[side]);
                }
                for delay in delays {
                    let late = &stored.as_flattened()[LANES - delay..][..WINDOW];
                    for (reached, &late) in reached.iter_mut().zip(late.as_chunks().0) {
                        reached[side] = simd.or(reached[side], simd.vector(late));
                    }
                }
            }
        }
        let mut any = simd.splat(0);
        for (index, reached) in reached.iter_mut().enumerate() {
            for (side, left) in reached.iter_mut().enumerate() {
                let holes = simd.load(&holes.0[side][index * LANES..]);
                *left = simd.xor(holes, simd.and(holes, *left));
                any = simd.or(any, *left);
            }
        }
        if simd.is_zero(any) {
            return Some(step);
        }
        for (index, left) in reached.iter().enumerate() {
            for (plane, &left) in holes.0.iter_mut().zip(left) {
                simd.store(&mut plane[index * LANES..], left);
            }
        }
        done = step.end;
    }
    None
}
