//! Slots: values without the mask's lowest bit.
//!
//! That bit follows from the others once a heap is known to be common, or rare. Dropping it is linear
//! and keeps the order of the common values, so sums and the mex can be taken over slots, which are
//! half as many. The two values that share a slot are one common and one rare.

use crate::rules::Mask;

/// In place of a slot: the heap is rare, or is no part of any split.
pub(super) const NO_SLOT: u16 = u16::MAX;

/// The map between values and slots under one mask.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slots {
    mask: Mask,
    /// The bit that is dropped.
    dropped: usize,
}

impl Slots {
    pub fn new(mask: Mask) -> Self {
        Self { mask, dropped: 1 << mask.bits().trailing_zeros() }
    }

    /// How many consecutive slots have values that agree in the dropped bit.
    pub fn group(self) -> usize {
        self.dropped
    }

    pub fn of(self, value: u16) -> usize {
        let (value, low) = (usize::from(value), self.dropped - 1);
        value >> 1 & !low | value & low
    }

    /// The slot of a heap, if it is common and can be part of a move.
    pub fn of_common(self, heap: usize, value: u16) -> Option<usize> {
        (heap > 0 && !self.mask.is_rare(heap as u64, value.into())).then(|| self.of(value))
    }

    /// Appends the slots of the heaps from `first` on, which have these `values`.
    #[inline(always)]
    pub fn push(self, first: usize, values: &[u16], slots: &mut Vec<u16>) {
        let (rare_bit, low) = (self.mask.rarity_from(first), self.dropped as u16 - 1);
        let start = slots.len();
        slots.resize(start + values.len(), 0);
        for (index, (slot, &value)) in slots[start..].iter_mut().zip(values).enumerate() {
            *slot = value >> 1 & !low | value & low | rare_bit(index, value).wrapping_neg();
        }
        if first == 0 && !values.is_empty() {
            slots[start] = NO_SLOT;
        }
    }

    pub fn common_value(self, heap: usize, slot: usize) -> usize {
        let low = self.dropped - 1;
        let value = (slot & !low) << 1 | slot & low;
        if self.mask.is_rare(heap as u64, value as u64) { value | self.dropped } else { value }
    }

    pub fn rare_value(self, heap: usize, slot: usize) -> usize {
        self.common_value(heap, slot) ^ self.dropped
    }

    /// How many rare values lie below a common one. They have the slots from 0 on.
    #[inline(always)]
    pub fn rare_below(self, value: u16) -> u16 {
        let dropped = self.dropped as u16;
        (value >> 1 & !(dropped - 1)) + (value & dropped)
    }

    /// The values of common heaps from an even one on. They are a multiple of 16 in number.
    #[inline(always)]
    pub fn expand(self, slots: &[u16], values: &mut [u16]) {
        let (rare_bit, dropped) = (self.mask.rarity_from(0), self.dropped as u16);
        for (values, slots) in
            values.as_chunks_mut::<16>().0.iter_mut().zip(slots.as_chunks::<16>().0)
        {
            for index in 0..16 {
                let spread = slots[index].wrapping_add(slots[index] & !(dropped - 1));
                values[index] = spread | (rare_bit(index, spread) * dropped);
            }
        }
    }
}
