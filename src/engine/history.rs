//! The values that the octal engines look back at: the first heaps and the latest ones.

use std::ops::Range;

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
}

impl History {
    /// The bytes for each heap of a whole history: its value twice, the same again as separate
    /// bytes for the hunt, and the spare room in front of the mirrors.
    pub const WHOLE_BYTES: u64 = 12;

    /// The bytes of a limited history with `kept` latest values, and of the slots made from them.
    pub fn limited_bytes(depth: u64, kept: u64) -> u64 {
        let slack = kept.min((tuning::SLACK as u64).max(kept / 4));
        8 * depth + 3 * (kept + slack)
    }

    /// The fewest heaps of which a history can be limited to `depth`: every kept split of a later
    /// heap then has its smaller part in the prefix, and its larger part past it.
    pub fn first_limited(moves: &Octal, depth: usize) -> usize {
        2 * (depth + moves.longest + 2)
    }

    /// Every value of `past`, which starts at heap 0.
    pub fn whole(past: Values<'_>) -> Self {
        let recent = Recent::tail(past, usize::MAX, |value| value as u16);
        let mut history = Self { depth: usize::MAX, ..Self::limited(&[], recent, 0) };
        history.prefix.extend(history.recent.cells.iter().copied());
        history
    }

    /// The sequence that starts with `small` and ends with `recent`.
    pub fn limited(small: &[u16], recent: Recent<u16>, keep: usize) -> Self {
        let (mut prefix, span) = (Mirror::default(), span_of(small).max(span_of(&recent.cells)));
        prefix.extend(small.iter().copied());
        Self { prefix, recent, keep, depth: small.len().saturating_sub(1), span }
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

    /// The smaller parts of the kept splits of `total` into two different heaps of the history.
    pub fn smaller_parts(&self, total: usize) -> Range<usize> {
        let first = (total + 1).saturating_sub(self.len()).max(1);
        first..total.div_ceil(2).min(self.depth.saturating_add(1)).max(first)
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
        self.span = self.span.max(span_of(values));
        self.recent.cells.extend_from_slice(values);
    }

    /// Forgets the heaps from `len` on.
    pub fn truncate(&mut self, len: usize) {
        self.prefix.len = self.prefix.len.min(len);
        self.recent.truncate(len);
    }
}

fn span_of(values: &[u16]) -> usize {
    (usize::from(values.iter().fold(0, |bits, value| bits | value)) + 1).next_power_of_two()
}
