//! The values that the octal engines look back at: the first heaps and the latest ones.

use std::ops::Range;

use super::tall::Tall;
use crate::kernel::Kernel;
use crate::rules::Octal;
use crate::tuning;
use crate::values::{Recent, Values};

/// How deep the block method hunts at first, once the engine has begun to forget. Deeper takes six bytes
/// for each heap, and shallower leaves more heaps to a slower search.
pub(super) const HUNT_DEPTH: usize = 1 << 20;

/// How many of the latest values a review looks at. More sees rarer kinds of values.
pub(super) const REVIEW_SAMPLE: usize = 1 << 15;

/// The splits that each digit gets in its first turn of a search, and in its longest. Long turns
/// waste time on a digit without a witness, and lose the cached values that the digits share.
const FIRST_TURN: usize = 1 << 10;
const LONGEST_TURN: usize = 1 << 15;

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
            // Fresh zeros take no time, and no memory until they are written.
            let mut cells = vec![T::default(); (self.len + values.len()).max(2 * self.len)];
            let room = cells.len() - self.len;
            cells[room..].copy_from_slice(self.descending(0..self.len));
            self.cells = cells;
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
    /// How deep a hunt goes where the depth allows, and how deep the memory would let it.
    pub hunted: usize,
    pub deepest_hunt: usize,
    /// A power of two above every value so far, and so above every sum of them.
    pub span: usize,
    /// Those of the prefix and of the latest heaps.
    tall: Tall,
}

impl History {
    /// The bytes of a whole history of so many `heaps`, and of a method that holds `method` now.
    ///
    /// The history has each value twice, and spare room in front of the mirror. The method is given
    /// at least as much, which is what the block method's hunt takes.
    pub fn whole_bytes(heaps: u64, method: u64) -> u64 {
        6 * heaps + method.max(6 * heaps)
    }

    /// The same for a limited history with `kept` latest values. The method is given at least the
    /// bytes of a hunt through `hunted` parts, and one for each kept heap.
    pub fn limited_bytes(depth: u64, hunted: u64, kept: u64, method: u64) -> u64 {
        let cells = kept + Recent::<u16>::slack(kept as usize) as u64;
        2 * depth + 2 * cells + method.max(6 * hunted + cells)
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
        Self {
            prefix,
            recent,
            keep,
            depth,
            hunted: HUNT_DEPTH,
            deepest_hunt: 0,
            span,
            tall: Tall::NONE,
        }
    }

    /// Decides anew which heaps are tall, and lists them if that has changed.
    pub fn review_tall(&mut self) {
        let Recent { base, cells } = &self.recent;
        let mut tall = Tall::among(&cells[cells.len().saturating_sub(REVIEW_SAMPLE)..]);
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
    pub fn parts_to(&self, total: usize, depth: usize) -> Range<usize> {
        let first = (total + 1).saturating_sub(self.len()).max(1);
        first..total.div_ceil(2).min(depth.saturating_add(1)).max(first)
    }

    /// How deep the block method hunts: through every split, or no further than has been needed.
    pub fn hunt_depth(&self) -> usize {
        if self.is_whole() { self.depth } else { self.depth.min(self.hunted) }
    }

    /// Doubles that, and tells whether there was room for it.
    pub fn hunt_deeper(&mut self) -> bool {
        let has_room = self.hunted < self.depth && 2 * self.hunted <= self.deepest_hunt;
        self.hunted <<= usize::from(has_room);
        has_room
    }

    /// The smaller parts of the splits of `total` that the block method looks at.
    pub fn smaller_parts(&self, total: usize) -> Range<usize> {
        self.parts_to(total, self.hunt_depth())
    }

    /// The value of a heap, if it is among the first or the latest.
    #[inline]
    pub fn kept(&self, heap: usize) -> Option<u16> {
        let latest = self.recent.cells.get(heap.wrapping_sub(self.recent.base)).copied();
        latest.or_else(|| (heap < self.prefix.len).then(|| self.prefix.get(heap)))
    }

    /// A kept split into two different sizes that has this value, after one of `takes` from `heap`.
    ///
    /// It gives the two parts.
    pub fn find_split(
        &self,
        kernel: Kernel,
        heap: usize,
        takes: &[usize],
        value: u16,
    ) -> Option<[usize; 2]> {
        if self.is_tall(value) {
            return takes.iter().map_while(|&take| heap.checked_sub(take)).find_map(|total| {
                self.find_tall_part(total, value).map(|part| [part, total - part])
            });
        }
        self.search(heap, takes, 0..usize::MAX, |total, smaller| {
            let (small, large) = self.splits(total, smaller);
            kernel.find_sum(small, large, value)
        })
    }

    /// Whether a split with this value needs one of the few tall heaps.
    pub fn is_tall(&self, value: u16) -> bool {
        usize::from(value) >= self.tall.from
    }

    /// Asks `find` about the kept splits of `heap` whose smaller part is among `parts`, until it gives
    /// an index into their [lists](Self::splits). The answer is that split's two parts.
    pub fn search(
        &self,
        heap: usize,
        takes: &[usize],
        parts: Range<usize>,
        find: impl Fn(usize, Range<usize>) -> Option<usize>,
    ) -> Option<[usize; 2]> {
        // One digit may have no witness at all where another has an early one, so they take turns.
        let mut first = parts.start.max(1);
        while first < parts.end && first <= self.depth.min(heap / 2) {
            let end = parts.end.min(first + (first - 1).clamp(FIRST_TURN, LONGEST_TURN));
            for total in takes.iter().map_while(|&take| heap.checked_sub(take)) {
                let smaller = self.parts_to(total, self.depth.min(end - 1));
                if first < smaller.end
                    && let Some(index) = find(total, smaller.start.max(first)..smaller.end)
                {
                    let part = smaller.end - 1 - index;
                    return Some([part, total - part]);
                }
            }
            first = end;
        }
        None
    }

    /// The tall part of such a split of one total, for a value that needs one.
    fn find_tall_part(&self, total: usize, value: u16) -> Option<usize> {
        // Unless an owner holds it to its depth, a history that has forgotten nothing uses all.
        let has_all = self.keep == 0 && self.recent.base == 0;
        let smaller = self.parts_to(total, if has_all { usize::MAX } else { self.depth });
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        let mut tall = self.tall.within(larger).iter().chain(self.tall.within(smaller));
        tall.find(|tap| self.kept(total - tap.heap) == Some(tap.value ^ value)).map(|tap| tap.heap)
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
