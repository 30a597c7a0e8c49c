//! Deciding, for each value that a heap still misses, whether some far split has it.
//!
//! Neighbouring heaps split into nearly the same parts, so they walk the tiles of smaller parts
//! together: the first heap brings a tile into the cache, and the others find it there. That keeps the
//! time for a split the same however long the run has become.

use std::ops::Range;

use super::heap::{Heap, Witness};
use super::keyed::Keyed;
use super::price;
use super::spread::Spread;
use super::wanted::{Round, Wanted};
use crate::engine::state::State;
use crate::kernel::{Quarry, Step};

/// The most steps in a tile, without a mask and with one. A hunt looks at what it still wants after each
/// tile, so short ones drop found values sooner, at more bookkeeping.
const TILE: [usize; 2] = [16, 8];

/// A lap has at least about this many tiles, so that values can enter during it.
const FEWEST_TILES: usize = 8;

/// Without a mask, a heap does not know how far its values matter. It hunts so many at once during the
/// first `EARLY` of a lap, when most are found, and so many later.
const WIDTHS: [usize; 2] = [12, 4];
const EARLY: f64 = 0.15;

/// A lap begins with this many of the first smaller parts for each part of the sample. Most witnesses
/// are then among them, and so the partners of the sample share their cache lines.
const FIRST_PARTS: usize = 16;

/// What the hunts of a block have in common.
#[derive(Clone, Copy)]
pub(super) struct Hunt<'a> {
    pub state: &'a State,
    pub keyed: &'a Keyed,
    /// Whether the sieve made the marks. No total is then marked in full.
    pub sifted: bool,
    /// The parts in the sample.
    pub sampled: usize,
}

/// A total that one of the heaps can split.
struct Total {
    /// That heap's index.
    heap: usize,
    size: usize,
    smaller: Range<usize>,
}

impl Hunt<'_> {
    /// For each of `heaps`, with its size: hunts the values below its limit that it has not seen, from the
    /// smallest, until one is known to be absent.
    pub fn run(self, heaps: &mut [(usize, &mut Heap)]) {
        let Self { state: State { history, kernel, sparse, .. }, keyed, .. } = self;
        let mut totals = self.totals(heaps);
        let end = totals.iter().map(|total| total.smaller.end).max().unwrap_or(0);
        let steps = &keyed.steps[..end.div_ceil(Step::PARTS)];
        let tile = (steps.len() / FEWEST_TILES).clamp(1, TILE[usize::from(sparse.is_some())]);
        let tiles = steps.len().div_ceil(tile).max(1);
        let mut order =
            Spread::starting_with(FIRST_PARTS * self.sampled / (tile * Step::PARTS), tiles);
        let width = |turn: u32| match sparse {
            Some(_) => usize::MAX,
            None => WIDTHS[usize::from(f64::from(turn) >= EARLY * tiles as f64)],
        };

        let mut round = Round { keyed, turn: 0, tiles: tiles as u32, width: width(0) };
        let mut all =
            Wanted::<1>::start(round, heaps.iter_mut().map(|(_, heap)| (&mut **heap, None)));
        let (mut passed, mut has_ended) = (Vec::new(), true);
        let [mut splits, mut needed, mut passes] = [0; 3];
        loop {
            if std::mem::take(&mut has_ended) {
                totals.retain(|total| all[total.heap].is_open());
                if !all.iter().any(Wanted::is_open) {
                    return keyed
                        .costs
                        .add([splits, needed, passes], price::HUNTED[usize::from(keyed.are_wide)]);
                }
            }
            let first = order.next() * tile;
            let parts = &steps[first..steps.len().min(first + tile)];
            let quarry = |index: usize| {
                let Total { heap, size, .. } = totals[index];
                Quarry { total: keyed.place(size, 0), filter: &all[heap].filters[0] }
            };
            kernel.hunt(
                (parts, first * Step::PARTS),
                keyed.partners(),
                (totals.len(), quarry),
                &mut passed,
            );
            (splits, passes) =
                (splits + totals.len() * parts.len() * Step::PARTS, passes + passed.len());
            (round.turn, round.width) = (round.turn + 1, width(round.turn + 1));
            for split in passed.drain(..) {
                let Total { heap, size, ref smaller } = totals[split.total];
                if smaller.contains(&split.part) {
                    let parts = [split.part, size - split.part];
                    all[heap].take(round, Witness { parts, value: split.value });
                    has_ended |= !all[heap].is_open();
                }
            }
            if round.turn < round.tiles {
                continue;
            }
            for wanted in all.iter_mut().filter(|wanted| wanted.is_open()) {
                let is_absent = wanted.expire(round);
                if is_absent && !history.is_whole() {
                    // The lap has left out the forgotten splits, so it shows nothing.
                    wanted.give_up();
                }
                if !wanted.is_open() {
                    needed += usize::from(is_absent) * end * self.state.moves.splits.len();
                    has_ended = true;
                }
            }
        }
    }

    /// The totals of `heaps` that have far splits which were not marked.
    fn totals(self, heaps: &[(usize, &mut Heap)]) -> Vec<Total> {
        let State { moves, history, .. } = self.state;
        let mut totals = Vec::with_capacity(heaps.len() * moves.splits.len());
        for (heap, &(size, _)) in heaps.iter().enumerate() {
            for size in moves.splits.iter().map_while(|&take| size.checked_sub(take)) {
                // Totals that were marked before this block may have had fewer far splits, never more.
                let smaller = history.smaller_parts(size);
                let is_marked = !self.sifted && price::is_marked_in_full(self.state, smaller.len());
                if !smaller.is_empty() && !is_marked {
                    totals.push(Total { heap, size, smaller });
                }
            }
        }
        totals
    }
}
