//! Checking values that are all at hand, each against those before it.
//!
//! The heaps are taken in legs, one after the other. All that makes a leg fast, such as its mask, is
//! chosen from the legs before it. So a wrong value cannot slow the way to itself, whatever follows.

use std::ops::Range;

use super::batch::{BATCH, Setting, Witnesses};
use super::bulk::{Bulk, Plan};
use super::counts::Counts;
use super::crew::{Crew, Step};
use super::definition::{Mex, Moves};
use super::loops::Value;
use super::scalar::{Scalar, rare_heaps};
use super::verdict::Fault;
use crate::rules::{Game, Octal};
use crate::values::Values;

/// The values are cut into at most this many pieces, which are dealt out to threads and shares.
const MOST_PIECES: usize = 1 << 12;

/// The bulk test likes long pieces, but threads and shares need at least this many.
const FEWEST_PIECES: usize = 1 << 4;

/// The heaps in the first leg. Each later one at most doubles the heaps.
const FIRST_LEG: usize = 1 << 10;

/// The heaps that are added to a leg at a time.
const STEP: usize = 1 << 14;

/// Checks this share of `values`, which start at heap 0.
pub(super) fn check_stored(game: &Game, values: Values<'_>, crew: &Crew<'_>) -> Step {
    match (game.splitting(), values) {
        (Some(moves), Values::U8(values)) => by_masks(&moves, values, crew),
        (Some(moves), Values::U16(values)) => by_masks(&moves, values, crew),
        (None, Values::U8(values)) => by_definition(game, values, crew),
        (None, Values::U16(values)) => by_definition(game, values, crew),
        (_, Values::U32(values)) => by_definition(game, values, crew),
    }
}

/// This share's pieces of a `leg`, among `heaps` in all. No heap's share depends on the legs.
fn pieces(leg: Range<usize>, heaps: usize, crew: &Crew<'_>) -> Vec<Range<usize>> {
    let size = (heaps / FEWEST_PIECES).clamp(1, BATCH).max(heaps.div_ceil(MOST_PIECES));
    let held = (leg.start / size..leg.end.div_ceil(size)).filter(|&piece| crew.shard.holds(piece));
    held.map(|piece| leg.start.max(piece * size)..leg.end.min((piece + 1) * size)).collect()
}

fn confirm<T: Value>(stored: &[T], heap: usize, value: usize) -> Step {
    match stored[heap].index() {
        stored if stored == value => Ok(()),
        stored => Err(Fault::wrong_value(heap, stored, value).into()),
    }
}

/// For an octal game that splits. A leg ends early if its mask's rare heaps double.
fn by_masks<T: Value + Into<u16>>(moves: &Octal, stored: &[T], crew: &Crew<'_>) -> Step {
    let mut counts = Counts::new(1, crew.watch);
    let mut rare = crew.watch.list("the list of rare heaps");
    let mut end = 0;
    while end < stored.len() {
        let (start, rarity) = (end, counts.best_rarity(moves));
        let (limit, mut listed) = (stored.len().min(FIRST_LEG.max(2 * start)), 0);
        let most = 2 * counts.rare_heaps(rarity) + FIRST_LEG as u64;
        while end < limit && counts.rare_heaps(rarity) <= most {
            crew.go_on(start)?;
            let next = limit.min(end + STEP);
            counts.add(end, &stored[end..next])?;
            end = next;
        }
        rare.truncate(0);
        let last_rare = counts.last_rare_heap(rarity).unwrap_or(0) as usize;
        for values in stored[..=last_rare].chunks(BATCH) {
            crew.go_on(start)?;
            for heap in rare_heaps(rarity, listed, values) {
                rare.push(heap)?;
            }
            listed += values.len();
        }

        let largest = counts.max_value() as usize;
        let setting = Setting { moves, rarity, small: stored, rare: &rare };
        let plan = Plan::new(setting, largest + 1, crew.watch.room());
        crew.share(&pieces(start..end, stored.len(), crew), plan.bytes, |piece| {
            let mut bulk = Bulk::new(setting, plan);
            let mut scalar = Scalar::new(moves, rarity, stored, &rare);
            scalar.admit(largest);
            for batch in plan.steps(piece.clone()) {
                crew.go_on(batch.start)?;
                for heap in bulk.doubts(batch.clone(), &stored[..batch.end], Witnesses::All) {
                    crew.go_on(heap)?;
                    let value = scalar.value(heap, &stored[..heap], stored[heap].index());
                    confirm(stored, heap, value)?;
                }
                crew.count(batch.len());
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// For any game. A leg ends at a value far above all before it, which needs room only if it is right.
fn by_definition<T: Value>(game: &Game, stored: &[T], crew: &Crew<'_>) -> Step {
    let mut moves = Moves::new(game, stored.len(), crew)?;
    let (mut end, mut largest) = (0, 0);
    while end < stored.len() {
        let start = end;
        let limit = stored.len().min(start + start.clamp(FIRST_LEG, 1 << 26));
        let leap = stored[start..limit].iter().position(|v| v.index() > 4 * largest + FIRST_LEG);
        end = leap.map_or(limit, |leap| start + leap + 1);
        let parts = stored[start.saturating_sub(1)..end - 1].iter();
        largest = parts.fold(largest, |largest, value| largest.max(value.index()));
        moves.add_splits(&stored[..end - 1], largest, crew)?;
        crew.share(&pieces(start..end, stored.len(), crew), Mex::bytes(largest), |piece| {
            let mut mex = Mex::default();
            mex.admit(largest);
            for heap in piece.clone() {
                if heap == piece.start || moves.is_time_to_look(heap) {
                    crew.go_on(heap)?;
                }
                confirm(stored, heap, mex.value(&moves, &stored[..heap]))?;
            }
            crew.count(piece.len());
            Ok(())
        })?;
    }
    Ok(())
}
