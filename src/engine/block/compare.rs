//! Deciding the common values that the sample missed, without marking every rare heap.
//!
//! With thousands of rare heaps, nearly all their marks repeat what a good sample has shown. So each
//! heap [wants](super::wanted) only its first few missing common values, and a *group* of heaps goes
//! round the taps together. A value that outlasts a lap of the taps has no far split.
//!
//! Neighbouring groups take each tile of taps in turn, so only the first has to fetch its partners.

use std::ops::Range;

use super::heap::{Heap, Witness};
use super::keyed::Keyed;
use super::price;
use super::spread::Spread;
use super::wanted::{Round, Wanted};
use crate::engine::state::State;
use crate::kernel::{BATCH, COMPARED, ComparedTaps, Filter, Passed, WAYS};

/// A lap has at least about this many tiles, so that values can enter early in it.
const FEWEST_TILES: usize = 32;

/// The values that a heap wants at once during the first `EARLY` of a lap, and later. That is for
/// `USUAL_TAPS`. The longer the lap, the more it costs to wait for a latecomer, so they grow with the taps
/// to the power `WIDENING`.
const WIDTHS: [f64; 2] = [12.0, 6.0];
const EARLY: f64 = 0.05;
const USUAL_TAPS: f64 = 22_000.0;
const WIDENING: f64 = 0.4;

/// Goes on until each of the `heaps`, from size `first` on, has a common value that it has not seen and
/// that is absent, or has none below its limit.
///
/// `common` has the common values of an even and of an odd heap.
pub(super) fn compare(
    state: &State,
    keyed: &Keyed,
    common: &[Vec<u64>; 2],
    first: usize,
    heaps: &mut [Heap],
) {
    let (digits, batches) = (state.moves.splits.len(), keyed.taps.batches());
    let tile = (batches / FEWEST_TILES).clamp(1, ComparedTaps::TILE);
    let tiles = batches.div_ceil(tile).max(1);
    let scale = ((BATCH * batches) as f64 / USUAL_TAPS).powf(WIDENING).max(0.5);
    let widths = WIDTHS.map(|width| (scale * width) as usize);
    let width = |turn: u32| widths[usize::from(f64::from(turn) >= EARLY * tiles as f64)];

    let mut round = Round { keyed, turn: 0, tiles: tiles as u32, width: width(0) };
    let (size, needed) = (price::group(&state.moves), tiles * heaps.len());
    let groups = (first..).step_by(size).zip(heaps.chunks_mut(size));
    let mut groups = Vec::from_iter(
        groups.map(|(first, heaps)| Group::new(digits, round, common, first, heaps)),
    );
    let (mut order, mut passed) = (Spread::starting_with(0, tiles), Vec::new());
    let (mut turns, mut passes) = (0, 0);
    groups.retain(Group::is_open);
    while !groups.is_empty() {
        let from = order.next() * tile;
        (round.turn, round.width) = (round.turn + 1, width(round.turn + 1));
        for group in &mut groups {
            group.compare(state, keyed, from..batches.min(from + tile), &mut passed);
            (turns, passes) = (turns + group.heaps.len(), passes + passed.len());
            group.take(state, round, &mut passed);
        }
        groups.retain(Group::is_open);
    }
    let cycles = price::compared(state, keyed.are_wide) / digits as f64;
    let splits = |turns: usize| turns * tile * BATCH * digits;
    keyed.costs.add([splits(turns), splits(needed), passes], cycles);
}

/// The heaps whose totals are compared at once, from size `first` on.
struct Group<'a> {
    first: usize,
    heaps: Vec<Wanted<'a, WAYS>>,
    /// Each digit has the filters of the heaps, in the rows of the totals that it leaves of them.
    filters: Vec<[[Filter; WAYS]; BATCH]>,
    /// A bit for each heap whose filters there are out of date.
    changed: u32,
}

impl<'a> Group<'a> {
    fn new(
        digits: usize,
        round: Round<'_>,
        common: &'a [Vec<u64>; 2],
        first: usize,
        heaps: &'a mut [Heap],
    ) -> Self {
        let changed = u32::MAX >> (COMPARED - heaps.len());
        let heaps = (first..).zip(heaps).map(|(size, heap)| (heap, Some(&common[size % 2][..])));
        let filters = vec![[[round.keyed.blank_filter(); WAYS]; BATCH]; digits];
        Self { first, heaps: Wanted::start(round, heaps), filters, changed }
    }

    fn is_open(&self) -> bool {
        self.heaps.iter().any(Wanted::is_open)
    }

    /// Lists the splits that pass a filter, among those of some `batches` of taps.
    fn compare(
        &mut self,
        state: &State,
        keyed: &Keyed,
        batches: Range<usize>,
        passed: &mut Vec<Passed>,
    ) {
        let takes = &state.moves.splits;
        let longest = takes[takes.len() - 1];
        while self.changed != 0 {
            let index = self.changed.trailing_zeros() as usize;
            for (take, rows) in takes.iter().zip(&mut self.filters) {
                let total = index + longest - take;
                for (filter, own) in rows[total % BATCH].iter_mut().zip(&self.heaps[index].filters)
                {
                    filter.set_half(total / BATCH, own);
                }
            }
            self.changed &= self.changed - 1;
        }
        let partners = (keyed.partners(), keyed.place(self.first, longest));
        state.kernel.compare((&keyed.taps, batches), partners, &self.filters, passed);
    }

    /// Ends a turn, in which these splits have `passed`.
    fn take(&mut self, state: &State, round: Round<'_>, passed: &mut Vec<Passed>) {
        let takes = &state.moves.splits;
        for split in passed.drain(..) {
            let total = (self.first + split.total).saturating_sub(takes[takes.len() - 1]);
            let parts = [split.part, total.saturating_sub(split.part)];
            if !(1..state.history.len()).contains(&parts[1]) || parts[0] == parts[1] {
                continue;
            }
            for index in takes.iter().map(|take| (total + take).wrapping_sub(self.first)) {
                if let Some(wanted) = self.heaps.get_mut(index) {
                    wanted.take(round, Witness { parts, value: split.value });
                    self.changed |= 1 << index;
                }
            }
        }
        if round.turn >= round.tiles {
            // Heaps that are done go on too. A near split may have the first of their absent values.
            for wanted in &mut self.heaps {
                wanted.expire(round);
            }
        }
    }
}
