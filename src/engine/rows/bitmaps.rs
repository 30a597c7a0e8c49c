//! For each slot, a bitmap of the heaps that have it, and one of the heaps that need its witness.

use std::ops::Range;

use super::setup::Setup;
use crate::kernel::{STRIP, THICK};
use crate::values::Recent;

/// The bitmaps of a stretch of whole strips, and of a margin before it.
#[derive(Default)]
pub(super) struct Bitmaps {
    /// The heaps of the stretch that are to be certified.
    pub heaps: Range<usize>,
    /// None of them needs a slot from here on.
    pub needed: usize,
    /// Every `stride` words a slot: the heaps that the first splitting digit could leave beside a
    /// small part, for the heap's slot or that of one that another digit would leave in its place.
    pub having: Vec<u64>,
    /// Every `words` words a group of slots: the stretch's heaps that lie above its rare values.
    needing: Vec<u64>,
    words: usize,
    group: usize,
    /// The heaps of the stretch whose slot lies past those that are done.
    past: Vec<u64>,
}

/// How the bitmaps are laid out. Witnesses are places in one layout.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Heaps before the stretch: a multiple of 256.
    pub margin: usize,
    /// The slots that have bitmaps: whole bands, and whole groups.
    pub slots: usize,
    /// Words from one slot's bitmap to the next.
    stride: usize,
}

impl Layout {
    /// Room for stretches of up to `heaps` heaps, and for witnesses that look back up to `margin`.
    pub fn new(slots: usize, margin: usize, heaps: usize) -> Self {
        // An odd number of cache lines keeps the bitmaps out of each other's cache sets.
        Self { margin, slots, stride: (((margin + heaps) / 512 + 1) | 1) * 8 }
    }

    /// Whether it has room for a stretch of so many heaps.
    pub fn holds(self, heaps: usize) -> bool {
        self.margin + heaps < 64 * self.stride
    }

    /// The bit that says whether the heap `back` before the stretch's first has `slot`.
    pub fn bit(self, slot: usize, back: usize) -> usize {
        64 * slot * self.stride + self.margin - back
    }
}

impl Bitmaps {
    /// Builds the bitmaps for these `heaps`, and the slots that are `needed`, from thick `sheets`.
    pub fn build(
        &mut self,
        setup: &Setup,
        layout: Layout,
        (heaps, needed): (Range<usize>, usize),
        sheets: &[Recent<u8>],
    ) {
        (self.heaps, self.needed) = (heaps.clone(), needed);
        let strips = self.first()..heaps.end.next_multiple_of(STRIP);
        let Self { having, needing, past, .. } = self;
        let (count, group) = (layout.slots, setup.slots.group());
        let (margin, words) = (layout.margin / 64, strips.len() / 64);
        (self.words, self.group) = (words, group);
        having.resize(count * layout.stride, 0);
        needing.resize(count / group * words, 0);
        for (sheet, bitmaps) in sheets.iter().zip(having.chunks_mut(THICK * layout.stride)) {
            let sheet = sheet.slice(strips.start - layout.margin..strips.end);
            setup.kernel.slot_bitmaps(sheet, bitmaps, layout.stride);
        }
        setup.kernel.vectorise(
            #[inline(always)]
            || {
                past.clear();
                past.resize(words, u64::MAX);
                let (before, after) = (heaps.start - strips.start, heaps.end - strips.start);
                for index in (0..before).chain(after..strips.len()) {
                    past[index / 64] &= !(1 << (index % 64));
                }
                let groups = having.chunks(group * layout.stride).zip(needing.chunks_mut(words));
                for (slot, (bitmaps, needing)) in (0..needed).step_by(group).zip(groups) {
                    let above = |parity| setup.slots.common_value(parity, slot) & group != 0;
                    let within = u64::MAX / 3 * (u64::from(above(0)) + 2 * u64::from(above(1)));
                    for (index, bitmap) in bitmaps.chunks(layout.stride).enumerate() {
                        let words = past.iter_mut().zip(&bitmap[margin..]).zip(&mut *needing);
                        for ((past, word), needing) in words {
                            let within =
                                if index == 0 { *past & within } else { *needing & within };
                            *past &= !word;
                            *needing = *past | within;
                        }
                    }
                }
            },
        );
        for bitmap in having.chunks_mut(layout.stride).take(needed) {
            setup.kernel.add_delayed(&mut bitmap[..margin + words], &setup.delays[1..]);
        }
    }

    /// The first heap of the stretch.
    pub fn first(&self) -> usize {
        self.heaps.start / STRIP * STRIP
    }

    pub fn bytes(&self) -> usize {
        8 * (self.having.len() + self.needing.len())
    }

    /// Those of the heaps whose value is above the rare value with this slot.
    pub fn needing(&self, slot: usize) -> &[u64] {
        &self.needing[slot / self.group * self.words..][..self.words]
    }
}
