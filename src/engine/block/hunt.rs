//! Deciding, for each value that a heap still misses, whether some far split has it.

use std::ops::Range;

use super::heap::Heap;
use crate::engine::choice;
use crate::engine::history::Mirror;
use crate::engine::state::State;
use crate::kernel::Filter;
use crate::values::Recent;

/// The history again, as low bytes and high bytes, so that a vector holds 32 splits.
#[derive(Default)]
pub(super) struct Bytes {
    prefix: [Mirror<u8>; 2],
    recent: [Recent<u8>; 2],
}

impl Bytes {
    /// Catches up with the history, as far back as the kept splits go.
    pub fn follow(&mut self, state: &State) {
        let history = &state.history;
        let keep = history.depth.saturating_add(state.moves.longest + 1);
        let first = history.len().saturating_sub(keep).max(history.recent.base);
        for (byte, (prefix, recent)) in self.prefix.iter_mut().zip(&mut self.recent).enumerate() {
            if prefix.len() > history.prefix.len() {
                *prefix = Mirror::default();
            }
            let new = prefix.len()..history.prefix.len();
            prefix.extend(new.map(|heap| history.prefix.get(heap).to_le_bytes()[byte]));
            if recent.end() < first {
                *recent = Recent::starting_at(first);
            }
            let new = history.ascending(recent.end()..history.len());
            recent.cells.extend(new.iter().map(|value| value.to_le_bytes()[byte]));
            recent.slide(keep);
        }
    }

    #[inline]
    fn splits(&self, total: usize, smaller: Range<usize>) -> ([&[u8]; 2], [&[u8]; 2]) {
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        let [low, high] = &self.prefix;
        let small = [low.descending(smaller.clone()), high.descending(smaller)];
        (small, [self.recent[0].slice(larger.clone()), self.recent[1].slice(larger)])
    }
}

/// The numbers below `count` over and over, in an order that spreads any few of them over the range.
///
/// Runs of splits are visited in this order: small heaps have small values, so neighbouring runs
/// tend to miss the same values.
pub(super) struct Spread {
    count: usize,
    next: usize,
    /// An odd number near the golden section of `wrap + 1`, a power of two.
    stride: usize,
    wrap: usize,
}

impl Spread {
    pub fn new(count: usize) -> Self {
        let wrap = count.next_power_of_two() - 1;
        Self { count: count.max(1), next: 0, stride: ((wrap * 633) >> 10) | 1, wrap }
    }

    /// The next run of `run` among `splits`. It is empty if they end before it.
    #[inline]
    pub fn next_run(&mut self, splits: &Range<usize>, run: usize) -> Range<usize> {
        let first = splits.end.min(splits.start + self.next * run);
        loop {
            self.next = (self.next + self.stride) & self.wrap;
            if self.next < self.count {
                return first..splits.end.min(first + run);
            }
        }
    }
}

/// A row of sixteen values in the filter.
#[derive(Clone, Copy, Default)]
struct Place {
    row: usize,
    /// The members still hunted; none if the place is free.
    wanted: u16,
    /// The number of runs after which the row has been through a whole lap.
    deadline: usize,
}

/// The rows being hunted, and those still to come.
///
/// The filter has eight places. Rows take them in ascending order, and a row leaves as soon as all
/// its missing values are found. One that is still there after a whole lap of the splits has a value
/// that no far split has, and no larger value matters from then on.
struct Wanted {
    filter: Filter,
    places: [Place; Filter::ROWS],
    next_row: usize,
    /// Values from here on do not matter, because this one is absent.
    limit: usize,
}

fn row_of(set: &[u64], row: usize) -> u16 {
    (set[row / 4] >> (row % 4 * 16)) as u16
}

impl Wanted {
    /// The members of a row that lie below the limit.
    fn mattering(&self, row: usize) -> u16 {
        ((1u32 << self.limit.saturating_sub(16 * row).min(16)) - 1) as u16
    }

    /// Stops wanting the members of the row at `index` that are not in `kept`.
    #[inline]
    fn keep(&mut self, index: usize, kept: u16) {
        let place = &mut self.places[index];
        if place.wanted & !kept != 0 {
            self.filter.toggle_members(index, place.wanted & !kept);
            place.wanted &= kept;
            if place.wanted == 0 {
                self.filter.toggle_row(index, place.row);
            }
        }
    }

    /// Drops what was found, and gives the free places to new rows with this `deadline`.
    ///
    /// It returns the earliest deadline, or `None` if nothing is wanted any more.
    fn update(&mut self, heap: &Heap, deadline: usize) -> Option<usize> {
        let mut earliest = usize::MAX;
        for index in 0..Filter::ROWS {
            self.keep(index, !row_of(&heap.found, self.places[index].row));
            while self.places[index].wanted == 0 && 16 * self.next_row < self.limit {
                let row = self.next_row;
                let wanted =
                    self.mattering(row) & !row_of(&heap.seen, row) & !row_of(&heap.found, row);
                self.next_row += 1;
                if wanted != 0 {
                    self.places[index] = Place { row, wanted, deadline };
                    self.filter.toggle_row(index, row);
                    self.filter.toggle_members(index, wanted);
                }
            }
            let place = self.places[index];
            earliest = earliest.min(if place.wanted == 0 { usize::MAX } else { place.deadline });
        }
        (earliest < usize::MAX).then_some(earliest)
    }

    /// Records as absent what has outlasted its lap at `turn`, and tells if there was such a value.
    fn expire(&mut self, heap: &mut Heap, turn: usize) -> bool {
        let before = self.limit;
        for place in self.places.iter().filter(|place| place.deadline == turn) {
            let absent = place.wanted & !row_of(&heap.found, place.row);
            if absent != 0 {
                heap.absent[place.row / 4] |= u64::from(absent) << (place.row % 4 * 16);
                self.limit = self.limit.min(16 * place.row + absent.trailing_zeros() as usize);
            }
        }
        (0..Filter::ROWS)
            .for_each(|index| self.keep(index, self.mattering(self.places[index].row)));
        self.limit < before
    }
}

/// Hunts the values that `heap` has not seen, from the smallest, until one is known to be absent.
pub(super) fn hunt(state: &State, bytes: &Bytes, size: usize, heap: &mut Heap) {
    let State { moves, history, kernel, .. } = state;
    let run = choice::hunt_run(state);
    // Totals that were marked before this block may have had fewer far splits, never more.
    let mut totals: Vec<_> = (moves.splits.iter().map_while(|&take| size.checked_sub(take)))
        .map(|total| (total, history.smaller_parts(total)))
        .filter(|(_, splits)| choice::sample(state, splits.len()) < splits.len())
        .map(|(total, splits)| (total, Spread::new(0), splits))
        .collect();
    let runs = totals.iter().map(|(.., splits)| splits.len().div_ceil(run)).max().unwrap_or(0);
    totals.iter_mut().for_each(|(_, order, _)| *order = Spread::new(runs));

    let span = 64 * heap.seen.len();
    let limit = heap.guess.unwrap_or(span);
    let mut wanted =
        Wanted { filter: Filter::new(span), places: Default::default(), next_row: 0, limit };
    let mut turn = 0;
    while let Some(deadline) = wanted.update(heap, turn + runs) {
        let mut hit = false;
        while turn < deadline && !hit {
            for (total, order, splits) in &mut totals {
                let (small, large) = bytes.splits(*total, order.next_run(splits, run));
                hit |= kernel.hunt(&wanted.filter, small, large, &mut heap.found);
            }
            turn += 1;
        }
        if turn == deadline && wanted.expire(heap, turn) && !history.is_whole() {
            // The lap has left out the forgotten splits, so it shows nothing.
            heap.absent.fill(0);
            heap.shallow = true;
            return;
        }
    }
}
