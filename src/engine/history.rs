//! The values that the octal engines look back at: the first heaps and the latest ones.

use std::ops::Range;

use super::tall::Tall;
use crate::kernel::Kernel;
use crate::rules::Octal;
use crate::tuning;
use crate::values::{Recent, Values};

/// The values of the first heaps, stored backwards so that they line up with a split's other part.
#[derive(Default)]
pub(super) struct Mirror<T> {
    /// Heap `a` is at `cells.len() - 1 - a`. The front is spare room.
    cells: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Mirror<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, heap: usize) -> T {
        self.cells[self.cells.len() - 1 - heap]
    }

    /// The values of `heaps`, the largest heap first.
    pub fn descending(&self, heaps: Range<usize>) -> &[T] {
        assert!(heaps.end <= self.len);
        &self.cells[self.cells.len() - heaps.end..self.cells.len() - heaps.start]
    }

    /// Adds the next heaps.
    pub fn extend(&mut self, values: impl ExactSizeIterator<Item = T>) {
        if self.len + values.len() > self.cells.len() {
            let room = (self.len + values.len()).max(2 * self.len) - self.cells.len();
            self.cells.splice(..0, std::iter::repeat_n(T::default(), room));
        }
        let end = self.cells.len() - self.len;
        self.len += values.len();
        for (cell, value) in self.cells[..end].iter_mut().rev().zip(values) {
            *cell = value;
        }
    }
}

/// Enough of a sequence to examine each split whose smaller part is at most `depth`.
pub(super) struct History {
    /// Heaps up to `depth`.
    pub prefix: Mirror<u16>,
    pub recent: Recent<u16>,
    /// The solver's owner wants at least this many of those to stay.
    pub keep: usize,
    /// `usize::MAX` while everything is kept.
    pub depth: usize,
    /// A power of two above every value so far, and so above every sum of them.
    pub span: usize,
    /// Those of the prefix and of the latest heaps.
    tall: Tall,
}

impl History {
    /// The bytes for each heap of a whole history: its value twice, the same again as separate
    /// bytes for the hunt, and the spare room in front of the mirrors.
    pub const WHOLE_BYTES: u64 = 12;

    /// The bytes of a limited history with `kept` latest values, and of the slots made from them.
    pub fn limited_bytes(depth: u64, kept: u64) -> u64 {
        let slack = Recent::<u16>::slack(kept as usize) as u64;
        2 * depth + 6 * depth.min(tuning::HUNT_DEPTH as u64) + 3 * (kept + slack)
    }

    /// The fewest heaps of which a history can be limited to `depth`: every kept split of a later
    /// heap then has its smaller part in the prefix, and its larger part past it.
    pub fn first_limited(moves: &Octal, depth: usize) -> usize {
        2 * (depth + moves.longest + 2)
    }

    /// Every value of `past`, which starts at heap 0.
    pub fn whole(past: Values<'_>) -> Self {
        let recent = Recent::tail(past, usize::MAX, |value| value as u16);
        let mut history = Self { depth: usize::MAX, ..Self::limited(Vec::new(), recent, 0) };
        history.prefix.extend(history.recent.cells.iter().copied());
        history
    }

    /// The sequence that starts with `small` and ends with `recent`.
    pub fn limited(mut small: Vec<u16>, recent: Recent<u16>, keep: usize) -> Self {
        let (depth, span) =
            (small.len().saturating_sub(1), span_of(&small).max(span_of(&recent.cells)));
        small.reverse();
        let prefix = Mirror { len: small.len(), cells: small };
        Self { prefix, recent, keep, depth, span, tall: Tall::NONE }
    }

    /// Decides anew which heaps are tall, and lists them if that has changed.
    pub fn review_tall(&mut self) {
        let Recent { base, cells } = &self.recent;
        let mut tall = Tall::among(&cells[cells.len().saturating_sub(tuning::REVIEW_SAMPLE)..]);
        if tall.from != self.tall.from {
            let early = self.prefix.len.min(*base);
            for first in (0..early).step_by(tuning::BATCH as usize) {
                let end = early.min(first + tuning::BATCH as usize);
                let run: Vec<_> =
                    self.prefix.descending(first..end).iter().rev().copied().collect();
                tall.add(first, &run);
            }
            tall.add(*base, cells);
            self.tall = tall;
        }
    }

    /// Keeps the latest `keep` heaps, and forgets older ones from time to time.
    pub fn slide(&mut self, keep: usize) {
        let before = self.recent.base;
        self.recent.slide(keep);
        if self.recent.base > before {
            self.tall
                .heaps
                .retain(|tap| tap.heap < self.prefix.len || tap.heap >= self.recent.base);
        }
    }

    pub fn is_whole(&self) -> bool {
        self.depth == usize::MAX
    }

    /// The number of heaps so far.
    pub fn len(&self) -> usize {
        self.recent.end()
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u16 {
        self.recent[heap]
    }

    pub fn ascending(&self, heaps: Range<usize>) -> &[u16] {
        self.recent.slice(heaps)
    }

    /// The two parts of the splits of `total` whose smaller part is in `smaller`, lined up.
    pub fn splits(&self, total: usize, smaller: Range<usize>) -> (&[u16], &[u16]) {
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        (self.prefix.descending(smaller), self.ascending(larger))
    }

    /// The smaller parts of the splits of `total` into two different heaps of the history, to `depth`.
    fn parts_to(&self, total: usize, depth: usize) -> Range<usize> {
        let first = (total + 1).saturating_sub(self.len()).max(1);
        first..total.div_ceil(2).min(depth.saturating_add(1)).max(first)
    }

    /// How deep the block method hunts: through every split, or no further than is quick.
    pub fn hunt_depth(&self) -> usize {
        if self.is_whole() { self.depth } else { self.depth.min(tuning::HUNT_DEPTH) }
    }

    /// The smaller parts of the splits of `total` that the block method looks at.
    pub fn smaller_parts(&self, total: usize) -> Range<usize> {
        self.parts_to(total, self.hunt_depth())
    }

    /// Whether a kept split into two different sizes has this value, after one of `takes` from `heap`.
    pub fn has_split(&self, kernel: Kernel, heap: usize, takes: &[usize], value: u16) -> bool {
        let totals = || takes.iter().map_while(|&take| heap.checked_sub(take));
        if usize::from(value) >= self.tall.from {
            return totals().any(|total| self.has_tall_split(total, value));
        }
        // One digit may have no witness at all where another has an early one, so they take turns.
        let (mut first, mut end) = (0, tuning::SCAN_DEPTH);
        while first <= self.depth.min(heap / 2) {
            for total in totals() {
                let smaller = self.parts_to(total, self.depth.min(end - 1));
                let (small, large) =
                    self.splits(total, smaller.start.max(first).min(smaller.end)..smaller.end);
                if kernel.find_value_sum(small, large, value).is_some() {
                    return true;
                }
            }
            (first, end) = (end, end + end / 2);
        }
        false
    }

    /// The same for one total, and a value that only a split with a tall part can have.
    fn has_tall_split(&self, total: usize, value: u16) -> bool {
        // Unless an owner holds it to its depth, a history that has forgotten nothing uses all.
        let has_all = self.keep == 0 && self.recent.base == 0;
        let smaller = self.parts_to(total, if has_all { usize::MAX } else { self.depth });
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        let small_value = |heap| if has_all { self.get(heap) } else { self.prefix.get(heap) };
        self.tall
            .within(larger)
            .iter()
            .any(|tap| tap.value ^ small_value(total - tap.heap) == value)
            || self
                .tall
                .within(smaller)
                .iter()
                .any(|tap| tap.value ^ self.get(total - tap.heap) == value)
    }

    /// Widens the span to hold a value with these bits.
    pub fn make_room_for(&mut self, bits: u16) {
        self.span = self.span.max(span_of(&[bits]));
    }

    /// From now on keeps only what splits with a smaller part of up to `depth` need.
    pub fn limit(&mut self, depth: usize) {
        self.depth = depth;
        self.prefix.cells = self.prefix.descending(0..depth + 1).to_vec();
        self.prefix.len = depth + 1;
    }

    pub fn extend(&mut self, values: &[u16]) {
        if self.is_whole() {
            self.prefix.extend(values.iter().copied());
        }
        let span = span_of(values);
        if span > self.tall.from {
            self.tall.add(self.recent.end(), values);
        }
        self.span = self.span.max(span);
        self.recent.cells.extend_from_slice(values);
    }

    /// Forgets the heaps from `len` on.
    pub fn truncate(&mut self, len: usize) {
        self.prefix.len = self.prefix.len.min(len);
        self.recent.truncate(len);
        self.tall.heaps.truncate(self.tall.within(0..len).len());
    }
}

fn span_of(values: &[u16]) -> usize {
    (usize::from(values.iter().fold(0, |bits, value| bits | value)) + 1).next_power_of_two()
}
