//! For each total, the values of the splits that have been marked.
//!
//! A game with several splitting digits splits each total from several heaps, which share its set.

use std::cell::RefCell;

use super::heap::merge;
use super::sifter::Sifter;
use super::spread::Spread;
use crate::engine::choice;
use crate::engine::crew::Crew;
use crate::engine::state::{State, Task};
use crate::kernel::{Marks, SIEVED, TOTALS, Taps};
use crate::tuning::SAMPLE_RUN;
use crate::values::Recent;

thread_local! {
    static MARKS: RefCell<Marks> = RefCell::default();
}

/// Bitsets of `words` words each, for consecutive totals.
#[derive(Default)]
pub(super) struct Totals {
    words: usize,
    /// The first total in `sets`.
    first: usize,
    /// Marked far splits and all near ones.
    sets: Vec<u64>,
    /// The far splits alone, for the last totals of `sets`.
    far: Vec<u64>,
    /// The rare heaps.
    taps: Taps,
    /// If there is one, it marks the far splits.
    pub sifter: Option<Sifter>,
}

impl Totals {
    pub fn new(sifter: Option<Sifter>) -> Self {
        Self { sifter, ..Self::default() }
    }

    pub fn get(&self, total: usize) -> &[u64] {
        &self.sets[(total - self.first) * self.words..][..self.words]
    }

    /// Marks far splits for the totals that the next `size` heaps can split.
    ///
    /// `common` has the common values of an even and of an odd heap.
    pub fn mark_far(&mut self, state: &State, common: &[Vec<u64>; 2], size: usize, crew: Crew) {
        let words = common[0].len();
        let (start, splits) = (state.history.len(), &state.moves.splits);
        let oldest = start.saturating_sub(splits[splits.len() - 1]);
        if self.words == 0 {
            (self.words, self.first) = (words, oldest);
        }
        // Totals past this one were marked for heaps that a shortened block left out.
        self.sets.truncate((start.saturating_sub(splits[0]) - self.first) * words);
        if 2 * (oldest - self.first) * words >= self.sets.len() {
            self.sets.drain(..(oldest - self.first) * words);
            self.first = oldest;
        }
        let next = self.first + self.sets.len() / words;
        let count = (start + size).saturating_sub(splits[0]) - next;
        self.far.clear();
        if let Some(sifter) = &mut self.sifter {
            sifter.follow(state, size);
            // With more threads than groups of totals, the taps are shared out too.
            let groups = count.div_ceil(SIEVED).max(1);
            let (shares, whole) = (crew.threads.div_ceil(groups), groups * SIEVED * words);
            let common = [0, 1].map(|total| &common[(total + splits[0]) % 2][..]);
            self.far.resize(shares * whole, 0);
            let mut jobs: Vec<_> = self.far.chunks_mut(SIEVED * words).collect();
            crew.each(&mut jobs, |job, sets| {
                sifter.mark(next + job % groups * SIEVED, (job / groups, shares), common, sets);
            });
            let (sets, others) = self.far.split_at_mut(whole);
            for other in others.chunks(whole) {
                merge(sets, other);
            }
        } else {
            self.far.resize(count.next_multiple_of(TOTALS) * words, 0);
            self.taps.follow(state.sparse.as_ref().map_or(&[], |sparse| &sparse.rare));
            let mut groups: Vec<_> = self.far.chunks_mut(TOTALS * words).collect();
            crew.each(&mut groups, |group, sets| {
                MARKS.with_borrow_mut(|marks| {
                    mark_group(state, &self.taps, next + group * TOTALS, marks, sets)
                });
            });
        }
        self.far.truncate(count * words);
        self.sets.extend_from_slice(&self.far);
    }

    /// Renews the near splits of the largest total that a heap of the block can split.
    ///
    /// `earlier` has the guesses at the heaps before it. One that is past the sets marks nothing.
    pub fn mark_near(&mut self, state: &State, earlier: &[u32]) {
        let Some(near) = earlier.len().checked_sub(state.moves.splits[0]) else { return };
        let total = state.history.len() + near;
        let at = (total - self.first) * self.words;
        let far = &self.far[at + self.far.len() - self.sets.len()..][..self.words];
        let set = &mut self.sets[at..][..self.words];
        set.copy_from_slice(far);
        let mut mark = |small: u16, large: u32| {
            let value = (large ^ u32::from(small)) as usize;
            if let Some(word) = set.get_mut(value / 64) {
                *word |= 1 << (value % 64);
            }
        };
        match &state.sparse {
            Some(sparse) if state.task == Task::Replay => {
                for tap in sparse.rare.iter().take_while(|tap| tap.heap <= near) {
                    mark(tap.value, earlier[near - tap.heap]);
                }
            }
            // No split is near yet. At heap 0 of a game `4.x` there is not even a prefix to read.
            _ if near == 0 => {}
            _ => {
                let count = near.min(state.history.depth);
                let small = state.history.prefix.descending(1..count + 1);
                small.iter().zip(&earlier[near - count..]).for_each(|(&a, &b)| mark(a, b));
            }
        }
    }
}

/// Fills `sets` with the marked far splits of the totals from `first` on.
fn mark_group(state: &State, taps: &Taps, first: usize, marks: &mut Marks, sets: &mut [u64]) {
    let State { history, kernel, .. } = state;
    let start = history.len();
    let words = sets.len() / TOTALS;
    if let Some(sparse) = &state.sparse {
        // A tap's partner must lie in 1..start. For most taps it does in all the totals.
        let below = |heap: usize| sparse.rare.partition_point(|tap| tap.heap < heap);
        let some = below((first + 1).saturating_sub(start))..below(first + TOTALS - 1);
        let all = below((first + TOTALS).saturating_sub(start))..below(first);
        let all = all.start.min(all.end)..all.end;
        let Recent { base, cells } = &history.recent;
        kernel.mark_taps(taps, all.clone(), cells, first - base, marks);
        for index in (some.start..all.start).chain(all.end..some.end) {
            let tap = sparse.rare[index];
            for row in 0..TOTALS {
                let partner = (first + row).saturating_sub(tap.heap);
                if (1..start).contains(&partner) {
                    marks.mark(row, tap.value ^ history.get(partner));
                }
            }
        }
    }
    for (row, set) in sets.chunks_mut(words).enumerate() {
        // Without taps nothing is marked yet, so one row serves all and stays in the cache.
        let (total, row) = (first + row, if state.sparse.is_some() { row } else { 0 });
        if state.sparse.is_some() && total.is_multiple_of(2) {
            // A tap may have met itself, which not every game allows. The 0 of an even total is
            // never common, so it can be left to the hunt.
            marks.unmark(row, 0);
        }
        let splits = history.smaller_parts(total);
        let sample = choice::sample(state, splits.len());
        if splits.is_empty() {
            // There is nothing to line up.
        } else if sample >= splits.len() {
            let (small, large) = history.splits(total, splits);
            kernel.mark_xor_in(row, small, large, marks);
        } else {
            let mut order = Spread::new(splits.len().div_ceil(SAMPLE_RUN));
            for _ in 0..sample.div_ceil(SAMPLE_RUN) {
                let first = splits.start + order.next() * SAMPLE_RUN;
                let (small, large) =
                    history.splits(total, first..splits.end.min(first + SAMPLE_RUN));
                kernel.mark_xor_in(row, small, large, marks);
            }
        }
        kernel.drain_row(row, marks, set);
    }
}
