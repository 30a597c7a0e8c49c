//! Deciding, for each value that a heap still misses, whether some far split has it.
//!
//! The smaller parts are cut into *tiles*. Neighbouring heaps split into nearly the same parts, so
//! they walk the tiles together: the first heap brings a tile into the cache, and the others find it
//! there. That keeps the time for a split the same however long the run has become.

use std::ops::Range;

use super::heap::{Heap, Witness};
use super::spread::Spread;
use crate::engine::choice;
use crate::engine::history::Mirror;
use crate::engine::state::State;
use crate::kernel::{Filter, Kernel};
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
        let keep = history.hunt_depth().saturating_add(state.moves.longest + 1);
        let small = history.prefix.len().min(history.hunt_depth().saturating_add(1));
        let first = history.len().saturating_sub(keep).max(history.recent.base);
        for (byte, (prefix, recent)) in self.prefix.iter_mut().zip(&mut self.recent).enumerate() {
            if prefix.len() > small {
                *prefix = Mirror::default();
            }
            let new = prefix.len()..small;
            prefix.extend(new.map(|heap| history.prefix.get(heap).to_le_bytes()[byte]));
            if recent.end() < first {
                *recent = Recent::starting_at(first);
            }
            let new = history.ascending(recent.end()..history.len());
            recent.cells.extend(new.iter().map(|value| value.to_le_bytes()[byte]));
            recent.slide(keep);
        }
    }

    /// The first smaller part, up to 1, that starts a tile. Each tile then begins on a cache line.
    fn first_edge(&self) -> isize {
        let address = self.prefix[0].descending(0..0).as_ptr().addr();
        1 - ((65 - address % 64) % 64) as isize
    }

    #[inline]
    fn splits(&self, total: usize, smaller: Range<usize>) -> ([&[u8]; 2], [&[u8]; 2]) {
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        let [low, high] = &self.prefix;
        let small = [low.descending(smaller.clone()), high.descending(smaller)];
        (small, [self.recent[0].slice(larger.clone()), self.recent[1].slice(larger)])
    }
}

/// A row of values in the filter.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The row's first value.
    first: usize,
    /// The members still hunted; none if the place is free.
    wanted: u64,
    /// The number of tiles after which the row has been through a whole lap.
    deadline: usize,
}

/// The rows being hunted, and those still to come.
///
/// The filter has eight places. Rows take them in ascending order, and a row leaves as soon as all
/// its missing values are found. One that is still there after a whole lap of the splits has a value
/// that no far split has, and no larger value matters from then on.
struct Wanted<'a> {
    size: usize,
    heap: &'a mut Heap,
    filter: Filter,
    places: [Place; Filter::ROWS],
    /// The first value of the next row.
    next: usize,
    /// Values from here on do not matter, because this one is absent.
    limit: usize,
    /// The earliest deadline of a row.
    deadline: usize,
}

impl<'a> Wanted<'a> {
    fn new(kernel: Kernel, size: usize, heap: &'a mut Heap) -> Self {
        let span = 64 * heap.seen.len();
        let (filter, limit) = (Filter::new(kernel, span), heap.guess.unwrap_or(span));
        Self { size, heap, filter, places: Default::default(), next: 0, limit, deadline: 0 }
    }

    /// The members of the row from value `first` on that lie below the limit.
    #[inline]
    fn mattering(&self, first: usize) -> u64 {
        ((1u128 << self.limit.saturating_sub(first).min(self.filter.width())) - 1) as u64
    }

    /// Drops what was found, and gives the free places to new rows with this
    /// `deadline`. It tells whether anything is still wanted.
    #[inline]
    fn update(&mut self, deadline: usize) -> bool {
        // Which places are emptied is hard to predict, so the first pass has no branch.
        let (width, mut free) = (self.filter.width(), 0u32);
        for (index, place) in self.places.iter_mut().enumerate() {
            place.wanted &= !(self.heap.found[place.first / 64] >> (place.first % 64));
            free |= u32::from(place.wanted == 0) << index;
        }
        while free != 0 && self.next < self.limit {
            let word = self.next / 64;
            let missing =
                !(self.heap.seen[word] | self.heap.found[word]) & u64::MAX << (self.next % 64);
            if missing == 0 {
                self.next = 64 * (word + 1);
                continue;
            }
            let first = (64 * word + missing.trailing_zeros() as usize) & !(width - 1);
            let wanted = self.mattering(first) & missing >> (first % 64);
            self.next = first + width;
            if wanted != 0 {
                let index = free.trailing_zeros() as usize;
                self.places[index] = Place { first, wanted, deadline };
                self.filter.put(index, first, wanted);
                free &= free - 1;
            }
        }
        let deadline = |place: &Place| if place.wanted == 0 { usize::MAX } else { place.deadline };
        self.deadline = self.places.iter().map(deadline).min().unwrap_or(usize::MAX);
        if self.deadline == usize::MAX && self.heap.guess == Some(self.limit) {
            self.heap.open = false;
        }
        self.deadline < usize::MAX
    }

    /// Records as absent what has outlasted its lap at `turn`, and tells if there was such a value.
    fn expire(&mut self, turn: usize) -> bool {
        let before = self.limit;
        for place in self.places.iter().filter(|place| place.deadline == turn) {
            let (word, shift) = (place.first / 64, place.first % 64);
            let absent = place.wanted << shift & !self.heap.found[word];
            if absent != 0 {
                self.heap.absent[word] |= absent;
                self.limit = self.limit.min(64 * word + absent.trailing_zeros() as usize);
            }
        }
        for index in 0..Filter::ROWS {
            let Place { first, wanted, .. } = self.places[index];
            let kept = wanted & self.mattering(first);
            if kept != wanted {
                self.places[index].wanted = kept;
                self.filter.put(index, first, kept);
            }
        }
        self.limit < before
    }
}

/// For each of `heaps`, with its size: hunts the values that it has not seen, from the smallest,
/// until one is known to be absent. If the marks were `sifted`, no total was marked in full.
pub(super) fn hunt(state: &State, bytes: &Bytes, sifted: bool, heaps: &mut [(usize, &mut Heap)]) {
    let State { moves, history, kernel, .. } = state;
    let Some(&(largest, _)) = heaps.last() else { return };
    // Totals that were marked before this block may have had fewer far splits, never more.
    let needs_hunt = |total: usize| {
        let splits = history.smaller_parts(total).len();
        sifted || choice::sample(state, splits) < splits
    };
    let least_total = heaps[0].0.saturating_sub(moves.longest);
    let splits: Vec<_> = (least_total..=largest)
        .map(|total| if needs_hunt(total) { history.smaller_parts(total) } else { 0..0 })
        .collect();
    let end = splits.iter().map(|splits| splits.end).max().unwrap_or(0);
    let (edge, size) = (bytes.first_edge(), choice::tile(state, end));
    let tiles = end.saturating_add_signed(-edge).div_ceil(size).max(1);

    let mut open: Vec<_> =
        heaps.iter_mut().map(|(size, heap)| Wanted::new(*kernel, *size, heap)).collect();
    open.retain_mut(|wanted| wanted.update(tiles));
    let (mut order, mut turn) = (Spread::new(tiles), 0);
    while !open.is_empty() {
        let first = order.next() * size;
        let tile = first.saturating_add_signed(edge)..(first + size).saturating_add_signed(edge);
        turn += 1;
        open.retain_mut(|wanted| {
            let mut hit = false;
            for total in moves.splits.iter().map_while(|&take| wanted.size.checked_sub(take)) {
                let splits = &splits[total - least_total];
                let smaller = tile.start.max(splits.start)..tile.end.min(splits.end);
                if !smaller.is_empty() {
                    let (small, large) = bytes.splits(total, smaller.clone());
                    let Wanted { filter, heap, .. } = wanted;
                    if let Some(at) = kernel.hunt(filter, small, large, &mut heap.found) {
                        let value = u16::from_le_bytes([0, 1].map(|i| small[i][at] ^ large[i][at]));
                        heap.witnesses.push(Witness { part: smaller.end - 1 - at, value });
                        hit = true;
                    }
                }
            }
            let is_due = turn == wanted.deadline;
            if is_due && wanted.expire(turn) && !history.is_whole() {
                // The lap has left out the forgotten splits, so it shows nothing.
                wanted.heap.absent.fill(0);
                wanted.heap.shallow = true;
                return false;
            }
            !(hit || is_due) || wanted.update(turn + tiles)
        });
    }
}
