//! The history as the filters want it: the keys of the first heaps and of the latest ones.

use std::sync::atomic::{AtomicU8, Ordering};

use super::costs::Costs;
use crate::engine::state::{State, Task};
use crate::kernel::{BUCKETS, COMPARED, ComparedTaps, Filter, Key, Partners, Step, key};
use crate::values::Recent;

/// A split that meets a blank costs as much as checking the heads of so many. The blanks get some time
/// to settle.
const SPLITS_PER_PASS: u64 = 8000;
const FIRST_IN_VAIN: u64 = 20_000;

/// Both ends are padded, so that a kernel can take whole vectors. What it then reports of a part that
/// is no heap of the history has to be ignored.
#[derive(Default)]
pub(super) struct Keyed {
    /// The smaller parts from 0 on, of which `parts` have their keys.
    pub steps: Vec<Step>,
    parts: usize,
    /// The heads and the tags of the latest heaps, each `margin` places late.
    planes: [Recent<u8>; 2],
    margin: usize,
    /// The first heap that has no key there yet.
    next: usize,
    pub taps: ComparedTaps,
    /// For each bucket, how far below the largest tag its blank lies.
    blanks: [AtomicU8; BUCKETS],
    pub costs: Costs,
    /// Whether the filters check the heads too.
    pub are_wide: bool,
}

impl Keyed {
    /// Catches up with the history, for a block of `size` heaps.
    pub fn follow(&mut self, state: &State, size: usize, compares: bool) {
        let State { history, moves, sparse, .. } = state;
        let (splits, in_vain) = (*self.costs.splits.get_mut(), *self.costs.in_vain.get_mut());
        self.are_wide |=
            history.span > Filter::NARROW || in_vain > FIRST_IN_VAIN + splits / SPLITS_PER_PASS;
        self.margin = moves.longest + 2 * Step::PARTS;
        let (len, mut reach) = (history.len(), 0);
        if state.task == Task::Certify {
            reach = history.hunt_depth();
            let end = history.smaller_parts(len + size).end.min(history.prefix.len());
            self.steps.resize(self.steps.len().max(end / Step::PARTS + 1), Step::default());
            for part in self.parts..end {
                let key = key(history.prefix.get(part));
                self.steps[part / Step::PARTS].put(part % Step::PARTS, key);
            }
            self.parts = self.parts.max(end);
        }

        if let Some(sparse) = sparse.as_ref().filter(|_| compares) {
            self.taps.follow(&sparse.rare);
            reach = reach.max(sparse.last_rare());
        }

        let first = len.saturating_sub(reach.saturating_add(moves.longest)).max(1).min(len);
        let is_kept = self.next > first && self.planes[0].base <= first;
        let new = history.ascending(if is_kept { self.next } else { first }..len);
        for (side, plane) in self.planes.iter_mut().enumerate() {
            if !is_kept {
                *plane = Recent { base: first, cells: vec![0; self.margin] };
            }
            plane.truncate(len - new.len() + self.margin);
            plane.cells.extend(new.iter().map(|&value| key(value)[side]));
            plane.slide(len - first + self.margin);
            plane.cells.resize(plane.cells.len() + size + COMPARED, 0);
        }
        self.next = len;
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Step>() * self.steps.capacity() + 2 * self.planes[0].cells.len()
    }

    pub fn partners(&self) -> Partners<'_> {
        Partners {
            are_wide: self.are_wide,
            planes: self.planes.each_ref().map(|plane| &plane.cells[..]),
        }
    }

    /// The place among the partners of what is left of `heap` after a `take`, even if that is too large.
    pub fn place(&self, heap: usize, take: usize) -> usize {
        heap + self.margin - take - self.planes[0].base
    }

    #[inline]
    fn blank_tag(&self, bucket: usize) -> u8 {
        !self.blanks[bucket].load(Ordering::Relaxed)
    }

    /// The key that an empty bucket holds.
    #[inline]
    pub fn blank(&self, bucket: usize) -> Key {
        Filter::no_key(bucket, self.blank_tag(bucket))
    }

    pub fn blank_filter(&self) -> Filter {
        Filter::blank(std::array::from_fn(|bucket| self.blank_tag(bucket)))
    }

    /// Takes note of a sum that has met a blank.
    ///
    /// With values of twelve bits, every tag belongs to some value. A blank that is met gives way to
    /// the next tag, so blanks spend nearly all their time on sums that hardly ever occur.
    #[inline]
    pub fn passed_in_vain(&self, value: u16) {
        let key = key(value);
        let bucket = Filter::bucket(key);
        if key[1] == self.blank_tag(bucket) {
            self.blanks[bucket].store((!key[1]).wrapping_add(1), Ordering::Relaxed);
        }
        self.costs.in_vain.fetch_add(1, Ordering::Relaxed);
    }
}
