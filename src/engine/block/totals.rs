//! For each total, the values of the splits that have been marked.
//!
//! A game with several splitting digits splits each total from several heaps, which share its set.

use std::cell::RefCell;

use super::heap::merge;
use super::price;
use crate::engine::crew::Crew;
use crate::engine::sifter::Sifter;
use crate::engine::state::{State, Task};
use crate::engine::turns::Turn;
use crate::kernel::{COMPARED, Marks, SIEVED, TOTALS, Tap, Taps};
use crate::values::Recent;

/// The totals that a thread marks at a time, unless the block is long. They share the work of finding
/// which parts suit them.
const TASK: usize = 4 * TOTALS;

/// A longer task takes the sample in pieces of so many parts, whose partners stay in the second-level cache
/// from one total to the next. Each piece costs a pass over the marks.
const PIECE: usize = 1 << 11;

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
    /// The rare heaps, unless they are `compared`.
    taps: Taps,
    compared: bool,
    /// The totals in a task of the latest block.
    task: usize,
    /// The sample: the parts whose partners are among the latest heaps, and among the first.
    sample: [Taps; 2],
    /// The values of those first heaps, if the history is limited.
    first_heaps: Vec<u16>,
    /// If there is one, it marks the far splits.
    pub sifter: Option<Sifter>,
}

impl Totals {
    pub fn new(sifter: Option<Sifter>, compared: bool) -> Self {
        Self { sifter, compared, ..Self::default() }
    }

    /// From now on marks the splits with these parts, which ascend.
    pub fn set_sample(&mut self, state: &mut State, parts: &[Tap]) {
        if let Some(sifter) = &mut self.sifter {
            return sifter.set_sample(parts);
        }
        let history = &state.history;
        let (smaller, larger): (Vec<_>, Vec<_>) = parts.iter().partition(|part| {
            part.heap <= history.hunt_depth() || state.is_rare(part.heap, part.value.into())
        });
        if !larger.is_empty() && self.first_heaps.is_empty() {
            let heaps = 0..history.prefix.len().min(history.hunt_depth() + 1);
            self.first_heaps.extend(history.prefix.descending(heaps).iter().rev());
        }
        state.turns[Turn::LargerParts] += usize::from(!larger.is_empty());
        self.sample = Default::default();
        self.sample[0].follow(&smaller);
        self.sample[1].follow(&larger);
    }

    pub fn bytes(&self) -> usize {
        8 * (self.sets.capacity() + self.far.capacity()) + 2 * self.first_heaps.len()
    }

    /// Adds the values of the marked splits of a heap of this `size` to a `set`.
    #[inline(always)]
    pub fn merge_into(&self, state: &State, size: usize, set: &mut [u64]) {
        for total in state.moves.splits.iter().map_while(|&take| size.checked_sub(take)) {
            merge(set, &self.sets[(total - self.first) * self.words..][..self.words]);
        }
    }

    /// Marks far splits for the totals that the next `size` heaps can split.
    ///
    /// `common` has the common values of an even and of an odd heap. This thread first does its `own` task.
    pub fn mark_far(
        &mut self,
        state: &State,
        common: &[Vec<u64>; 2],
        size: usize,
        crew: Crew,
        own: impl FnOnce(),
    ) {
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
            let mark = |job, sets: &mut &mut [u64]| {
                sifter.mark(next + job % groups * SIEVED, (job / groups, shares), common, sets);
            };
            crew.each_beside(&mut jobs, mark, own);
            let (sets, others) = self.far.split_at_mut(whole);
            for other in others.chunks(whole) {
                merge(sets, other);
            }
        } else {
            self.far.resize(count.next_multiple_of(TOTALS) * words, 0);
            self.taps.follow(self.marked_taps(state));
            let mut far = std::mem::take(&mut self.far);
            let is_long = self.compared && size > COMPARED * crew.threads;
            // A long block has two tasks for each thread, of which one is this thread's own.
            let long = size.div_ceil(2 * crew.threads - 1).next_multiple_of(TOTALS);
            self.task = if is_long { long } else { TASK };
            let mut tasks: Vec<_> = far.chunks_mut(self.task * words).collect();
            let mark = |task, sets: &mut &mut [u64]| {
                MARKS.with_borrow_mut(|marks| {
                    self.mark_task(state, next + task * self.task, marks, sets)
                });
            };
            crew.each_beside(&mut tasks, mark, own);
            self.far = far;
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

    fn marked_taps<'a>(&self, state: &'a State) -> &'a [Tap] {
        state.sparse.as_ref().filter(|_| !self.compared).map_or(&[], |sparse| &sparse.rare)
    }

    /// The pieces in which a task of the latest block marks so many parts.
    pub fn pieces(&self, parts: usize) -> usize {
        if self.task > TASK { parts.div_ceil(PIECE).max(1) } else { 1 }
    }

    /// Fills `sets` with the marked far splits of a task's totals, from `first` on.
    fn mark_task(&self, state: &State, first: usize, marks: &mut Marks, sets: &mut [u64]) {
        let State { history, kernel, .. } = state;
        let (start, Recent { base, cells }) = (history.len(), &history.recent);
        marks.suit(history.span);
        // Each of these parts has a partner, among so many `heaps`, for all the totals.
        let end = first + sets.len() / self.words;
        let far = |heaps: usize| end.saturating_sub(heaps)..first;
        let [smaller, larger] = &self.sample;
        // So has each of these rare heaps. The others are at the two ends.
        let (rare, all) = (self.marked_taps(state), self.taps.within(far(start)));
        let lists = [
            (smaller, smaller.within(far(start)), cells, first - base),
            (larger, larger.within(far(self.first_heaps.len())), &self.first_heaps, first),
            (&self.taps, all.clone(), cells, first - base),
        ];
        let pieces = self.pieces(lists.iter().map(|(_, parts, ..)| parts.len()).sum());

        // The splits of a total that are in no list.
        let mark_others = |total: usize, row: usize, marks: &mut Marks| {
            for tap in rare[..all.start].iter().chain(&rare[all.end..]) {
                if (1..start).contains(&total.saturating_sub(tap.heap)) && 2 * tap.heap != total {
                    marks.set(row, tap.value ^ history.get(total - tap.heap), true);
                }
            }
            let splits = history.smaller_parts(total);
            if !splits.is_empty() && price::is_marked_in_full(state, splits.len()) {
                let (small, large) = history.splits(total, splits);
                kernel.mark_xor_in(row, small, large, marks);
            }
        };
        for piece in 0..pieces {
            for (offset, sets) in (0..).step_by(TOTALS).zip(sets.chunks_mut(TOTALS * self.words)) {
                for (taps, parts, values, place) in &lists {
                    let cut = |piece: usize| parts.start + parts.len() * piece / pieces;
                    kernel.mark_taps(
                        taps,
                        cut(piece)..cut(piece + 1),
                        values,
                        place + offset,
                        marks,
                    );
                }
                for (row, set) in sets.chunks_mut(self.words).enumerate() {
                    let total = first + offset + row;
                    if total.is_multiple_of(2) {
                        // A part may have met itself, which not every game allows. The 0 of an even
                        // total is never common, so it can be left to the hunt.
                        marks.set(row, 0, false);
                    }
                    if piece == 0 {
                        mark_others(total, row, marks);
                    }
                    kernel.drain_row(row, marks, set);
                }
            }
        }
    }
}
