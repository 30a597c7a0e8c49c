//! The bulk test for few taps and small values: the heaps that need a witness of one value form a bitmap.
//!
//! Each move strikes out those that it serves, likeliest move first, and the few heaps that are left
//! are searched one by one.

use std::cmp::Reverse;

use super::batch::{BATCH, Batch, Setting, Witnesses};
use super::bitmaps::Bitmaps;
use super::loops::{BLOCK, Part, Value, any_crossed_sum, any_sum, ones, strike};

/// The most bytes of the bitmaps.
const MOST_BYTES: usize = 1 << 24;

/// The bytes that the bitmaps take for each value, beside one for each heap that they reach back.
const BYTES_PER_VALUE: usize = BATCH / 8 + 384;

/// The bytes of all else that the check of a batch holds.
const OTHER_BYTES: usize = 16 * BATCH;

/// How far back the bitmaps reach, at least and at most: as far as the taps, within these bounds.
const NEAR: usize = 1 << 11;
pub(super) const FAR: usize = 1 << 15;

/// Moves are lined up until each heap can expect this many witnesses of a value.
const AMPLE: usize = 48;

/// When fewer heaps than this need a value, lining up the moves costs more than it saves.
const FEW: usize = 16;

/// The values that a loop compares in one go: those of a tap, and those of a search for a witness.
const TILE: usize = 1 << 12;
const STRIDE: usize = 1 << 8;

/// The memory to give the test for values below `bound` and taps of this `reach`, out of `room`.
///
/// With too little, it leaves every heap in doubt.
pub(super) fn bytes(bound: usize, reach: usize, room: u64) -> u64 {
    let wanted = bound * (BYTES_PER_VALUE + (reach + 1).clamp(NEAR, FAR));
    (wanted.min(MOST_BYTES) as u64).min(room / 2) + OTHER_BYTES as u64
}

/// A move whose value is `part` plus that of the heap at `distance` before the one that moves.
#[derive(Clone, Copy)]
struct Move {
    distance: usize,
    part: usize,
}

/// Moves with one `part`, whose distances have one `parity`. They are equally likely to serve.
struct Group {
    part: usize,
    parity: usize,
    distances: Vec<usize>,
}

fn grouped(moves: impl Iterator<Item = Move>, margin: usize) -> Vec<Group> {
    let mut moves: Vec<Move> = moves.filter(|step| step.distance <= margin).collect();
    let kind = |step: &Move| (step.part, step.distance % 2);
    moves.sort_by_key(kind);
    let group = |moves: &[Move]| Group {
        part: moves[0].part,
        parity: moves[0].distance % 2,
        distances: moves.iter().map(|step| step.distance).collect(),
    };
    moves.chunk_by(|one, other| kind(one) == kind(other)).map(group).collect()
}

/// The places of the bits that are set in a block.
fn members(block: &[u8; BLOCK]) -> impl Iterator<Item = usize> {
    let words = block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    words.enumerate().flat_map(|(index, word)| ones(word).map(move |bit| 64 * index + bit))
}

pub(super) struct Strike<'a, T> {
    setting: Setting<'a, T>,
    bitmaps: Bitmaps,
    bitmap_bytes: usize,
    /// The moves within the `margin` of the bitmaps, for common values and for rare ones.
    margin: usize,
    groups: [Vec<Group>; 2],
    /// How many of the batch's even and odd places have each value.
    counts: Vec<[usize; 2]>,
}

impl<'a, T: Value> Strike<'a, T> {
    pub fn new(setting: Setting<'a, T>, bytes: u64) -> Self {
        let bitmap_bytes = bytes as usize - OTHER_BYTES;
        let (bitmaps, groups, counts) = Default::default();
        Self { setting, bitmaps, bitmap_bytes, margin: 0, groups, counts }
    }

    /// The heaps of the batch, in order, that are not shown to be common and the mex of their options.
    pub fn doubts(&mut self, batch: &Batch<'_, T>, wanted: Witnesses) -> Vec<usize> {
        let heaps = batch.heaps.clone();
        let Some(bound) = self.prepare(batch) else { return heaps.collect() };
        self.counts.clear();
        self.counts.resize(bound, [0; 2]);
        for (place, value) in batch.slice(heaps.clone()).iter().enumerate() {
            self.counts[value.index()][place % 2] += 1;
        }
        let mut doubts = vec![false; heaps.len()];
        self.doubt_by_value(batch, &mut doubts);
        self.doubt_if_tapped(batch, &mut doubts);
        for parity in 0..2 {
            self.doubt_without_witness(batch, parity, wanted, &mut doubts);
        }
        if doubts.iter().fold(false, |any, doubt| any | doubt) {
            heaps.zip(doubts).filter_map(|(heap, doubt)| doubt.then_some(heap)).collect()
        } else {
            Vec::new()
        }
    }

    /// Fills the bitmaps, and gives a bound on the values in them, unless the batch does not suit.
    fn prepare(&mut self, batch: &Batch<'_, T>) -> Option<usize> {
        let (moves, first) = (self.setting.moves, batch.heaps.start);
        let start = first - batch.base();
        let reach = self.setting.rare.iter().map(|rare| rare.heap + moves.longest);
        let reach = reach.take_while(|&reach| reach < FAR).last().unwrap_or(0);
        // Within half of the first heap, every split has parts of different sizes.
        let margin = (reach + 1).max(NEAR).min(start).min(first.saturating_sub(1) / 2);
        let bound = batch.values[start - margin..].iter().max()?.index() + 1;
        // Past the last digit, only a heap's parity decides whether 0 is always an option.
        let last_digit = moves.longest.max(moves.wholes.last().copied().unwrap_or(0));
        let most = (self.bitmap_bytes / bound).saturating_sub(BYTES_PER_VALUE);
        if most < margin.min(NEAR) || first <= last_digit {
            return None;
        }
        let margin = margin.min(most) & !1;
        if margin != self.margin {
            let small = self.setting.small.iter().enumerate();
            let small = small.map(|(heap, value)| Part { heap, value: value.index() });
            let common = small.take(margin.min(2 * NEAR)).skip(1);
            let common = common.filter(|part| !self.is_rare(part.heap, part.value));
            let rare = self.setting.rare.iter().copied().take_while(|rare| rare.heap < margin);
            self.groups =
                [grouped(self.moves_to(rare), margin), grouped(self.moves_to(common), margin)];
            self.margin = margin;
        }
        self.bitmaps.fill(batch.values, start..batch.values.len(), margin, bound);
        Some(bound)
    }

    fn is_rare(&self, heap: usize, value: usize) -> bool {
        self.setting.rarity.is_rare(heap, value)
    }

    /// The moves that leave one heap, and those that split off one of these heaps with values.
    fn moves_to(&self, parts: impl Iterator<Item = Part>) -> impl Iterator<Item = Move> {
        let takes = self.setting.moves.takes.iter().map(|&distance| Move { distance, part: 0 });
        takes.chain(parts.flat_map(|Part { heap, value: part }| {
            self.setting.moves.splits.iter().map(move |take| Move { distance: take + heap, part })
        }))
    }

    /// Doubts the heaps that are rare, or have value 0 although that is always an option.
    fn doubt_by_value(&self, batch: &Batch<'_, T>, doubts: &mut [bool]) {
        let is_doubtful = |heap: usize, value: usize| {
            self.is_rare(heap, value) || value == 0 && self.setting.moves.always_reaches_zero(heap)
        };
        let occurs = |(value, counts): (usize, &[usize; 2])| {
            (0..2)
                .any(|parity| counts[parity] > 0 && is_doubtful(batch.heaps.start + parity, value))
        };
        if self.counts.iter().enumerate().any(occurs) {
            for (heap, doubt) in batch.heaps.clone().zip(doubts) {
                *doubt |= is_doubtful(heap, batch.value(heap));
            }
        }
    }

    /// Doubts the heaps whose own value a tap reaches.
    fn doubt_if_tapped(&self, batch: &Batch<'_, T>, doubts: &mut [bool]) {
        for first in batch.heaps.clone().step_by(TILE) {
            let end = batch.heaps.end.min(first + TILE);
            let rare = self.setting.rare.iter().copied().take_while(|rare| rare.heap < end);
            for Move { distance, part } in self.moves_to(rare).filter(|tap| tap.distance < end) {
                let (first, part) = (first.max(distance + 1), T::narrow(part));
                let (own, left) =
                    (batch.slice(first..end), batch.slice(first - distance..end - distance));
                if any_sum(own, left, part) {
                    let doubts = &mut doubts[first - batch.heaps.start..];
                    for ((&own, &left), doubt) in own.iter().zip(left).zip(doubts) {
                        *doubt |= own ^ left == part;
                    }
                }
            }
        }
    }

    /// Doubts the heaps at places of this parity that lack a witness of some smaller value.
    fn doubt_without_witness(
        &self,
        batch: &Batch<'_, T>,
        parity: usize,
        wanted: Witnesses,
        doubts: &mut [bool],
    ) {
        let (bitmaps, first) = (&self.bitmaps, batch.heaps.start);
        // The heaps whose values exceed the one at hand, and their number.
        let (mut above, mut count, mut rows) = (vec![0u8; bitmaps.len()], 0, Vec::new());
        for value in (0..self.counts.len() - 1).rev() {
            let next = &bitmaps.bytes[bitmaps.row(value + 1, parity, 0)..];
            for (above, next) in above.iter_mut().zip(next) {
                *above |= next;
            }
            count += self.counts[value + 1][parity];
            let rare = self.is_rare(first + parity, value);
            let given = value == 0 && self.setting.moves.always_reaches_zero(first + parity);
            if count == 0 || given || rare && wanted == Witnesses::Common {
                continue;
            }
            rows.clear();
            if count >= FEW {
                self.line_up(value, parity, rare, batch.heaps.len(), &mut rows);
            }
            let mut left = above.as_chunks::<BLOCK>().0.to_vec();
            let mut live: Vec<usize> = (0..left.len()).collect();
            strike(&mut left, &mut live, &bitmaps.bytes, &rows);
            let search = if rare { Self::is_split } else { Self::is_tapped };
            for block in live {
                for bit in members(&left[block]) {
                    let place = bitmaps.place(parity, 8 * BLOCK * block + bit);
                    doubts[place] = doubts[place]
                        || !self.is_taken(batch, first + place, value)
                            && !search(self, batch, first + place, value);
                }
            }
        }
    }

    /// Lists the rows of the moves that may reach `value`, the likeliest first.
    fn line_up(
        &self,
        value: usize,
        parity: usize,
        rare: bool,
        heaps: usize,
        rows: &mut Vec<usize>,
    ) {
        let chance = |group: &Group| {
            self.counts.get(value ^ group.part).map_or(0, |counts| counts[parity ^ group.parity])
        };
        let groups = self.groups[usize::from(rare)].iter().map(|group| (chance(group), group));
        let mut groups: Vec<_> = groups.filter(|&(chance, _)| chance > 0).collect();
        groups.sort_unstable_by_key(|&(chance, _)| Reverse(chance));
        let mut expected = 0;
        for (chance, Group { part, distances, .. }) in groups {
            rows.extend(distances.iter().map(|&back| self.bitmaps.row(value ^ part, parity, back)));
            expected += chance * distances.len();
            if rare && expected > AMPLE * heaps / 2 {
                break;
            }
        }
    }

    /// Whether a move that leaves one heap reaches `value`.
    fn is_taken(&self, batch: &Batch<'_, T>, heap: usize, value: usize) -> bool {
        self.setting.moves.takes.iter().any(|take| batch.value(heap - take) == value)
    }

    /// Whether a split with a rare part does. The bitmaps have tried the nearest, so those come last.
    fn is_tapped(&self, batch: &Batch<'_, T>, heap: usize, value: usize) -> bool {
        self.setting.moves.splits.iter().any(|take| {
            let total = heap - take;
            let parts =
                &self.setting.rare[..self.setting.rare.partition_point(|rare| rare.heap < total)];
            parts.iter().rev().any(|part| {
                2 * part.heap != total && batch.value(total - part.heap) ^ part.value == value
            })
        })
    }

    /// Whether a split with a small part does.
    fn is_split(&self, batch: &Batch<'_, T>, heap: usize, value: usize) -> bool {
        (1..self.setting.small.len().min(heap / 2 + 1)).step_by(STRIDE).any(|least| {
            self.setting.moves.splits.iter().any(|take| {
                let total = heap - take;
                let end = (least + STRIDE).min(self.setting.small.len()).min(total.div_ceil(2));
                least < end && {
                    let larger = batch.slice(total + 1 - end..total + 1 - least);
                    any_crossed_sum(&self.setting.small[least..end], larger, T::narrow(value))
                }
            })
        })
    }
}
