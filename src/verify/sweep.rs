//! The bulk test for many taps or large values: a *tile* of 64 neighbouring heaps, one in each lane,
//! goes through the taps side by side.
//!
//! Nearly all values have a witness among a few *favourite* parts, so these are marked first. What a
//! heap then lacks is a short list. The lists are laid out in layers, with a heap's own value in each gap:
//!
//! ```text
//!     heap              900  901  902  903
//!     its own value      47   31   62   44     no tap may reach these
//!     common values      13   25    8    -     some tap must reach each of these
//!      that it lacks     38    -   50    -
//! ```
//!
//! A tap gives one sum for each heap, and one vector comparison holds these against a layer. The rare
//! values that are still lacking are searched one by one. Both parts of each witness become favourites,
//! for about as long as marking them costs what it took to find them.

use std::cmp::Reverse;
use std::ops::Range;

use super::batch::{Batch, Setting, Witnesses};
use super::loops::{LANES, Part, Seen, Value, any_crossed_sum, lanes_reached, mark, ones, sum_up};

/// The taps whose sums stay in the first-level cache while each layer is compared with them.
const CHUNK: usize = 128;

/// The splits that a search compares in one go.
const STRIDE: usize = 1 << 10;

/// One mark costs about as much as comparing so many taps, or searching so many splits.
const TAPS_PER_MARK: usize = 4;
const SPLITS_PER_MARK: usize = 8;

const MOST_FAVOURITES: usize = 1 << 16;

/// About the most memory of a sweep of values below `bound`.
pub(super) fn bytes(bound: usize) -> u64 {
    ((5 << 20) + 8 * LANES * bound) as u64
}

/// A part that is marked for all heaps below `until`.
#[derive(Clone, Copy)]
struct Favourite {
    part: Part,
    until: usize,
}

/// The values that a heap has yet to find witnesses of.
#[derive(Default)]
struct Lacking {
    common: Vec<u16>,
    rare: Vec<u16>,
    is_doubted: bool,
}

pub(super) struct Sweep<'a, T> {
    setting: Setting<'a, T>,
    /// Ascending, but for those that the tile at hand has found.
    favourites: Vec<Favourite>,
    seen: Box<Seen>,
    /// For each heap of the tile.
    lacking: [Lacking; LANES],
    /// The order in which the chunks of taps are visited. Neighbouring ones tend to miss the same values.
    order: Vec<usize>,
    sums: Vec<[T; LANES]>,
    /// For each value, the stride in which its last search ended.
    last_found: Vec<usize>,
}

impl<'a, T: Value + Into<u16>> Sweep<'a, T> {
    pub fn new(setting: Setting<'a, T>) -> Self {
        let mut order = Vec::from_iter(0..setting.rare.len().div_ceil(CHUNK));
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        Self {
            setting,
            favourites: Vec::new(),
            seen: bytemuck::zeroed_box(),
            lacking: std::array::from_fn(|_| Lacking::default()),
            order,
            sums: vec![[T::MAX; LANES]; CHUNK],
            last_found: vec![0; 1 << 16],
        }
    }

    /// The heaps of a tile, in order, that are not shown to be common and the mex of their options.
    pub fn doubts(&mut self, tile: &Batch<'_, T>, wanted: Witnesses) -> Vec<usize> {
        let (heaps, first) = (tile.heaps.clone(), tile.heaps.start);
        if heaps.len() != LANES {
            return heaps.collect();
        }
        self.renew_favourites(first);
        self.mark_favourites(tile, first);
        self.list_lacking(tile, first, wanted);
        self.go_through_taps(tile, first);
        heaps.filter(|&heap| !self.finish(tile, heap, heap - first)).collect()
    }

    fn renew_favourites(&mut self, first: usize) {
        self.favourites.retain(|favourite| favourite.until > first);
        self.favourites.sort_by_key(|favourite| (favourite.part.heap, Reverse(favourite.until)));
        self.favourites.dedup_by_key(|favourite| favourite.part.heap);
    }

    /// Takes the two `parts` of a witness for `heap`, which took as long to find as so many `marks`.
    fn learn(&mut self, heap: usize, parts: [Part; 2], marks: usize) {
        let until = heap + marks / self.setting.moves.splits.len();
        if self.favourites.len() + parts.len() <= MOST_FAVOURITES {
            self.favourites.extend(parts.map(|part| Favourite { part, until }));
        }
    }

    /// Marks the values of the favourites' splits, for the tile from heap `first` on.
    fn mark_favourites(&mut self, batch: &Batch<'_, T>, first: usize) {
        let Setting { moves, rarity, small, .. } = self.setting;
        let top = batch.slice(first..first + LANES).iter().fold(0, |top, own| own.index().max(top));
        self.seen[..=top].fill(Default::default());
        for total in moves.splits.iter().filter_map(|&take| first.checked_sub(take)) {
            for &Favourite { part, .. } in &self.favourites {
                let other = total.saturating_sub(part.heap);
                if other == 0 || (other..other + LANES).contains(&part.heap) {
                    continue; // One of these totals has no such split, or only into equal halves.
                }
                // A witness has a small part or a rare one.
                let suffices = part.heap < small.len() || rarity.is_rare(part.heap, part.value);
                let others = match other.checked_sub(batch.base()) {
                    Some(at) if suffices => &batch.values[at..],
                    _ => small.get(other..).unwrap_or_default(),
                };
                if let Some(others) = others.first_chunk() {
                    mark(&mut self.seen, others, part.value);
                }
            }
        }
    }

    /// Marks the moves that do not split, and lists what each heap of the tile then lacks.
    fn list_lacking(&mut self, batch: &Batch<'_, T>, first: usize, wanted: Witnesses) {
        let (Setting { moves, rarity, .. }, own) =
            (self.setting, batch.slice(first..first + LANES));
        for (lane, (heap, lacking)) in (first..).zip(&mut self.lacking).enumerate() {
            let takes = moves.takes.iter().take_while(|&&take| take < heap);
            let zero = moves.always_reaches_zero(heap).then_some(0);
            for value in takes.map(|take| batch.value(heap - take)).chain(zero) {
                self.seen[value][lane / 8] |= 1 << (lane % 8);
            }
            let is_seen = u64::from_le_bytes(self.seen[own[lane].index()]) >> lane & 1 == 1;
            lacking.is_doubted = is_seen || rarity.is_rare(heap, own[lane].index());
            lacking.common.clear();
            lacking.rare.clear();
        }
        let mut by_value =
            Vec::from_iter((0..LANES).filter(|&lane| !self.lacking[lane].is_doubted));
        by_value.sort_unstable_by_key(|&lane| own[lane]);
        // The lanes whose own values exceed the one at hand.
        let mut above = 0u64;
        for value in (0..by_value.last().map_or(0, |&lane| own[lane].index())).rev() {
            while let Some(lane) = by_value.pop_if(|lane| own[*lane].index() > value) {
                above |= 1 << lane;
            }
            for lane in ones(above & !u64::from_le_bytes(self.seen[value])) {
                if !rarity.is_rare(first + lane, value) {
                    self.lacking[lane].common.push(value as u16);
                } else if wanted == Witnesses::All {
                    self.lacking[lane].rare.push(value as u16);
                }
            }
        }
    }

    /// Doubts the heaps of a tile whose own value a tap reaches, and strikes out the values that one does.
    fn go_through_taps(&mut self, batch: &Batch<'_, T>, first: usize) {
        let Setting { moves, rare, .. } = self.setting;
        let own: [T; LANES] = std::array::from_fn(|lane| T::narrow(batch.value(first + lane)));
        let mut layers: Vec<[T; LANES]> = Vec::new();
        for (lane, lacking) in self.lacking.iter().enumerate() {
            layers.resize(layers.len().max(lacking.common.len()), own);
            for (layer, &value) in layers.iter_mut().zip(&lacking.common) {
                layer[lane] = T::narrow(value.into());
            }
        }
        let mut compared = 0;
        for index in 0..self.order.len() {
            let chunk = &rare[self.order[index] * CHUNK..];
            for &take in &moves.splits {
                let chunk = &chunk[..chunk.len().min(CHUNK)];
                let parts = &chunk[..count_below(chunk, (first + LANES - 1).saturating_sub(take))];
                compared += parts.len();
                for lane in ones(self.sum_up(batch, first, take, parts, &own)) {
                    self.lacking[lane].is_doubted |= self
                        .find_tap(parts, (first + lane).saturating_sub(take), lane, own[lane])
                        .is_some();
                }
                // From the last layer down, so that a value which moves into a gap has been compared.
                for depth in (0..layers.len()).rev() {
                    for lane in ones(lanes_reached(&self.sums[..parts.len()], &layers[depth])) {
                        let (total, value) =
                            ((first + lane).saturating_sub(take), layers[depth][lane]);
                        let Some(part) = self.find_tap(parts, total, lane, value) else { continue };
                        let common = &mut self.lacking[lane].common;
                        if depth < common.len() {
                            common.swap_remove(depth);
                            layers[depth][lane] = layers[common.len()][lane];
                            layers[common.len()][lane] = own[lane];
                            let other =
                                Part { heap: total - part.heap, value: value.index() ^ part.value };
                            self.learn(first + lane, [part, other], compared / TAPS_PER_MARK);
                        }
                    }
                }
                while layers.pop_if(|layer| *layer == own).is_some() {}
            }
        }
    }

    /// Fills in the sums of the splits with these `parts`, for a tile and a `take`, and gives the lanes
    /// in which one is the `wanted` value. A sum means nothing where a heap is too small for its part.
    fn sum_up(
        &mut self,
        batch: &Batch<'_, T>,
        first: usize,
        take: usize,
        parts: &[Part],
        wanted: &[T; LANES],
    ) -> u64 {
        let total = first.saturating_sub(take);
        let (whole, partial) = parts.split_at(count_below(parts, total));
        let values = (batch.values, total.saturating_sub(batch.base()));
        let reached = sum_up(&mut self.sums, whole, values, wanted);
        if partial.is_empty() {
            return reached;
        }
        let rows = &mut self.sums[whole.len()..parts.len()];
        for (sums, part) in rows.iter_mut().zip(partial) {
            let least = part.heap + take + 1 - first;
            for (sum, &other) in sums[least..].iter_mut().zip(batch.slice(1..1 + LANES - least)) {
                *sum = other ^ T::narrow(part.value);
            }
        }
        reached | lanes_reached(rows, wanted)
    }

    /// One of the `parts` that were summed up last, whose split of the `total` in this `lane` has this `value`.
    fn find_tap(&self, parts: &[Part], total: usize, lane: usize, value: T) -> Option<Part> {
        let mut splits = self.sums.iter().zip(parts);
        let found = splits.find(|(sums, part)| {
            sums[lane] == value && part.heap < total && 2 * part.heap != total
        });
        found.map(|(_, &part)| part)
    }

    /// Searches for the rare values that the `heap` in this `lane` lacks, and says whether it is vouched for.
    fn finish(&mut self, batch: &Batch<'_, T>, heap: usize, lane: usize) -> bool {
        if self.lacking[lane].is_doubted || !self.lacking[lane].common.is_empty() {
            return false;
        }
        while let Some(value) = self.lacking[lane].rare.pop() {
            if !self.search(batch, heap, value.into()) {
                return false;
            }
        }
        true
    }

    /// Whether a split with a small part has this value. The search spreads out from where the last one ended.
    fn search(&mut self, batch: &Batch<'_, T>, heap: usize, value: usize) -> bool {
        let Setting { moves, small, .. } = self.setting;
        let strides = small.len().min(heap.div_ceil(2)).div_ceil(STRIDE);
        let start = self.last_found[value].min(strides);
        let outwards = (0..strides).flat_map(|step| [start.wrapping_sub(step + 1), start + step]);
        for (searched, stride) in outwards.filter(|&stride| stride < strides).enumerate() {
            for total in moves.splits.iter().filter_map(|&take| heap.checked_sub(take)) {
                let end = ((stride + 1) * STRIDE).min(small.len()).min(total.div_ceil(2));
                if let Some(part) =
                    find_split(batch, small, total, (stride * STRIDE).max(1)..end, value)
                {
                    let other = Part { heap: total - part.heap, value: value ^ part.value };
                    let splits = (searched + 1) * STRIDE * moves.splits.len();
                    self.learn(heap, [part, other], splits / SPLITS_PER_MARK);
                    self.last_found[value] = stride;
                    return true;
                }
            }
        }
        false
    }
}

/// One of the `smaller` parts, whose split of `total` has this value.
fn find_split<T: Value>(
    batch: &Batch<'_, T>,
    small: &[T],
    total: usize,
    smaller: Range<usize>,
    value: usize,
) -> Option<Part> {
    let has_one = |parts: &Range<usize>| {
        let larger = batch.slice(total + 1 - parts.end..total + 1 - parts.start);
        any_crossed_sum(&small[parts.clone()], larger, T::narrow(value))
    };
    if smaller.is_empty() || !has_one(&smaller) {
        return None;
    }
    let mut pieces =
        smaller.clone().step_by(LANES).map(|first| first..smaller.end.min(first + LANES));
    let mut parts = pieces.find(has_one)?.map(|heap| Part { heap, value: small[heap].index() });
    parts.find(|part| part.value ^ batch.value(total - part.heap) == value)
}

/// How many of the ascending `parts` are smaller than `total`. Usually all are.
fn count_below(parts: &[Part], total: usize) -> usize {
    parts.iter().rposition(|part| part.heap < total).map_or(0, |last| last + 1)
}
