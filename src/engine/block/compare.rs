//! Deciding the common values that the sample missed, without marking every rare heap.
//!
//! With thousands of rare heaps, nearly all their marks repeat what a good sample has shown. So each
//! heap [wants](super::wanted) only its first few missing common values, and a *group* of heaps goes
//! round the taps together. A value that outlasts a lap of the taps has no far split.

use super::heap::{Heap, Witness};
use super::keyed::Keyed;
use super::price;
use super::spread::Spread;
use super::wanted::{Round, Wanted};
use crate::engine::state::State;
use crate::kernel::{BATCH, COMPARED, ComparedTaps, WAYS};

/// A lap has at least about this many tiles, so that values can enter early in it.
const FEWEST_TILES: usize = 32;

/// The values that a heap wants at once during the first `EARLY` of a lap, and later. That is for
/// `USUAL_TAPS`. The longer the lap, the more it costs to wait for a latecomer, so they grow with the taps
/// to the power `WIDENING`.
const WIDTHS: [f64; 2] = [12.0, 6.0];
const EARLY: f64 = 0.05;
const USUAL_TAPS: f64 = 22_000.0;
const WIDENING: f64 = 0.4;

/// Goes on until each of a group of `heaps`, from size `first` on, has a common value that it has not
/// seen and that is absent, or has none below its limit.
///
/// `common` has the common values of an even and of an odd heap.
pub(super) fn compare(
    state: &State,
    keyed: &Keyed,
    common: &[Vec<u64>; 2],
    first: usize,
    heaps: &mut [Heap],
) {
    let State { moves, history, kernel, .. } = state;
    let (longest, batches) = (moves.splits[moves.splits.len() - 1], keyed.taps.batches());
    let tile = (batches / FEWEST_TILES).clamp(1, ComparedTaps::TILE);
    let tiles = batches.div_ceil(tile).max(1);
    let scale = ((BATCH * batches) as f64 / USUAL_TAPS).powf(WIDENING).max(0.5);
    let widths = WIDTHS.map(|width| (scale * width) as usize);
    let width = |turn: u32| widths[usize::from(f64::from(turn) >= EARLY * tiles as f64)];

    let mut round = Round { keyed, turn: 0, tiles: tiles as u32, width: width(0) };
    let heaps = (first..).zip(heaps).map(|(size, heap)| (heap, Some(&common[size % 2][..])));
    let mut all = Wanted::<WAYS>::start(round, heaps);
    // Each digit has the filters of the heaps, in the rows of the totals that it leaves of them.
    let mut filters = vec![[[keyed.blank_filter(); WAYS]; BATCH]; moves.splits.len()];
    let partners = (keyed.partners(), keyed.place(first, longest));
    let (mut order, mut passed, mut passes) = (Spread::starting_with(0, tiles), Vec::new(), 0);
    let mut changed = u32::MAX >> (COMPARED - all.len());
    while all.iter().any(Wanted::is_open) {
        while changed != 0 {
            let index = changed.trailing_zeros() as usize;
            for (take, rows) in moves.splits.iter().zip(&mut filters) {
                let total = index + longest - take;
                for (filter, own) in rows[total % BATCH].iter_mut().zip(&all[index].filters) {
                    filter.set_half(total / BATCH, own);
                }
            }
            changed &= changed - 1;
        }
        let from = order.next() * tile;
        kernel.compare(
            (&keyed.taps, from..batches.min(from + tile)),
            partners,
            &filters,
            &mut passed,
        );
        passes += passed.len();
        (round.turn, round.width) = (round.turn + 1, width(round.turn + 1));
        for split in passed.drain(..) {
            let total = (first + split.total).saturating_sub(longest);
            let parts = [split.part, total.saturating_sub(split.part)];
            if !(1..history.len()).contains(&parts[1]) || parts[0] == parts[1] {
                continue;
            }
            for index in moves.splits.iter().map(|take| (total + take).wrapping_sub(first)) {
                if let Some(wanted) = all.get_mut(index) {
                    wanted.take(round, Witness { parts, value: split.value });
                    changed |= 1 << index;
                }
            }
        }
        if round.turn >= round.tiles {
            // Heaps that are done go on too. A near split may have the first of their absent values.
            for wanted in &mut all {
                wanted.expire(round);
            }
        }
    }
    let cycles = price::compared(state, keyed.are_wide) / moves.splits.len() as f64;
    let splits = |turns: usize| turns * tile * BATCH * all.len() * moves.splits.len();
    keyed.costs.add([splits(round.turn as usize), splits(tiles), passes], cycles);
}
