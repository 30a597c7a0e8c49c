//! For each value, a bitmap of the heaps of a batch that have it.
//!
//! A move that looks `distance` heaps back needs the bitmap shifted by that much. To make every
//! shift a whole number of bytes, the batch is cut into eight lanes of equal length, and a byte has
//! one heap from each lane. Each lane starts with a margin, which repeats the heaps before it.
//! Even and odd places have separate bitmaps, since their values often differ in kind.

use std::ops::Range;

use super::loops::{BLOCK, Value};

#[derive(Clone, Default)]
pub(super) struct Bitmaps {
    pub bytes: Vec<u8>,
    /// The heaps in a lane, and in its margin. Both numbers are even.
    lane: usize,
    margin: usize,
    /// The bytes of one bitmap.
    pitch: usize,
}

impl Bitmaps {
    /// Maps the `batch` of `values`, and the `margin` before it. All are below `bound`.
    pub fn fill<T: Value>(
        &mut self,
        values: &[T],
        batch: Range<usize>,
        margin: usize,
        bound: usize,
    ) {
        let lane = batch.len().div_ceil(8).next_multiple_of(2 * BLOCK);
        // The spare bytes keep the bitmaps from falling into the same few cache sets.
        let pitch = ((margin + lane) / 2).next_multiple_of(128) + 64;
        (self.lane, self.margin, self.pitch) = (lane, margin, pitch);
        self.bytes.clear();
        self.bytes.resize(2 * bound * pitch, 0);
        let bytes = &mut self.bytes[..];
        for (bit, start) in batch.clone().step_by(lane).enumerate() {
            let lane = &values[start - margin..batch.end.min(start + lane)];
            let (pairs, last) = lane.as_chunks();
            for (byte, [even, odd]) in pairs.iter().enumerate() {
                bytes[2 * even.index() * pitch + byte] |= 1 << bit;
                bytes[(2 * odd.index() + 1) * pitch + byte] |= 1 << bit;
            }
            if let [even] = last {
                bytes[2 * even.index() * pitch + pairs.len()] |= 1 << bit;
            }
        }
    }

    /// The bytes that cover the batch's places of one parity.
    pub fn len(&self) -> usize {
        self.lane / 2
    }

    /// Where those bytes start that say, for each place of this `parity`, whether the heap at
    /// `distance` before it has `value`. The distance is within the margin.
    pub fn row(&self, value: usize, parity: usize, distance: usize) -> usize {
        let place = self.margin + parity - distance;
        (2 * value + place % 2) * self.pitch + place / 2
    }

    /// The place in the batch that a bit of such a row stands for.
    pub fn place(&self, parity: usize, bit: usize) -> usize {
        bit % 8 * self.lane + bit / 8 * 2 + parity
    }
}
