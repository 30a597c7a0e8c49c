//! What the block methods cost, in cycles for each heap, and how large a sample suits them.

use crate::engine::method::Outlook;
use crate::engine::sifter::Sifter;
use crate::engine::state::{State, Task};
use crate::kernel::{COMPARED, ComparedTaps, Filter};
use crate::rules::Octal;
use crate::settings::Engine;

/// The bookkeeping, and its share for each possible value.
const BLOCK: f64 = 700.0;
const BLOCK_PER_VALUE: f64 = 0.6;
/// Hunting through one split once, with narrow and with wide values.
pub(super) const HUNTED: [f64; 2] = [0.075, 0.1];
/// The laps that a heap takes without a mask. A lap for a rare heap counts for more, since few heaps
/// share its tiles.
const DENSE_LAPS: f64 = 1.3;
const RARE_LAPS: f64 = 2.0;
/// Marking a rare heap, and a part of the sample, which also has to be scored, and leaves values to find.
const MARK: f64 = 1.4;
const SAMPLED: f64 = 2.0;
/// Marking either by the sieve, and its share for each possible value.
const SIEVE: f64 = 0.35;
const SIEVE_PER_VALUE: f64 = 0.000_07;
/// Comparing one tap once: its transposition, and a digit's filters for narrow and for wide values.
const TRANSPOSED: f64 = 0.22;
const FILTERED: [f64; 2] = [0.065, 0.16];
/// The laps of the taps that a group takes, and what a heap's search costs beside them.
const COMPARED_LAPS: f64 = 1.2;
const COMPARING: f64 = 1000.0;
/// How many times as long filters take without vector instructions.
const WITHOUT_LOOKUPS: f64 = 12.0;

/// The parts that a sample starts with, for each value that is in use. The second number is for each
/// split without a mask, and for the root of the number of splits with a rare part with one.
const DENSE_SAMPLE: [f64; 2] = [4.0, 1.0 / 32.0];
const COMPARE_SAMPLE: [f64; 2] = [3.5, 21.0];
const MARKS_SAMPLE: [f64; 2] = [1.2, 8.0];

/// The parts in the sieve's sample, for each possible value and for each rare heap. Its marks are
/// cheap, and a game with many rare heaps also has many values with few witnesses.
const SIFTED_SAMPLE: [f64; 2] = [1.75, 0.3];

/// How many of the latest heaps show which values are in use.
pub(super) const LATEST: usize = 256;

pub(super) fn price(engine: Engine, outlook: &Outlook<'_>) -> Option<f64> {
    let Outlook { state, sparse, .. } = *outlook;
    let (len, span) = (state.history.len(), state.history.span.max(64) as f64);
    let are_wide = state.history.span > Filter::NARROW;
    let slowness = if state.kernel.has_lookups() { 1.0 } else { WITHOUT_LOOKUPS };
    let lap = slowness * HUNTED[usize::from(are_wide)] * outlook.splits();
    let (overhead, taps) = (BLOCK + BLOCK_PER_VALUE * span, sparse.rare.len() as f64);
    let sifts =
        engine == Engine::Marks && state.kernel.sieve().is_some() && Sifter::suits(state, sparse);
    let sample = sample(engine, state, sparse.rare.len(), sifts) as f64;
    let work = match engine {
        Engine::Dense => return Some(overhead + SAMPLED * sample + DENSE_LAPS * lap),
        Engine::Marks if sifts => (SIEVE + SIEVE_PER_VALUE * span) * (taps + sample),
        Engine::Marks => MARK * taps + SAMPLED * sample,
        _ => {
            // A whole history may gain rare heaps until the next review, which comes before it has doubled.
            let last_tap = if state.history.is_whole() { 2 * len } else { sparse.last_rare() };
            let group = group(&state.moves);
            if last_tap >= ComparedTaps::HEAPS || group < COMPARED / 2 {
                return None;
            }
            let lap = compared(state, are_wide) * taps * COMPARED as f64 / group as f64;
            COMPARING + SAMPLED * sample + slowness * COMPARED_LAPS * lap
        }
    };
    Some(overhead + work + outlook.rare_share() * RARE_LAPS * lap)
}

/// The heaps in a group that is compared. Their totals have to be among those that are compared at once.
pub(super) fn group(moves: &Octal) -> usize {
    COMPARED.saturating_sub(moves.splits[moves.splits.len() - 1] - moves.splits[0])
}

/// Comparing one tap once, for all the digits.
pub(super) fn compared(state: &State, are_wide: bool) -> f64 {
    TRANSPOSED + FILTERED[usize::from(are_wide)] * state.moves.splits.len() as f64
}

/// How many parts the sample should start with, beside so many `rare` heaps.
pub(super) fn sample(engine: Engine, state: &State, rare: usize, sifted: bool) -> usize {
    let (cells, splits) = (&state.history.recent.cells, state.smaller_parts().len());
    let values =
        cells[cells.len().saturating_sub(LATEST)..].iter().max().map_or(0.0, |&top| top.into());
    let size =
        |[each, share]: [f64; 2], values: f64, parts: f64| (each * values + share * parts) as usize;
    let (root, span) =
        (((rare * state.moves.splits.len()) as f64).sqrt(), state.history.span.max(64) as f64);
    match (engine, state.task) {
        (Engine::Compare, Task::Replay) => size(COMPARE_SAMPLE, values / 2.0, root).min(rare),
        (_, Task::Replay) => 0,
        _ if sifted => size(SIFTED_SAMPLE, span, rare as f64).min(splits),
        _ if splits <= full_splits(state, engine != Engine::Dense) => 0,
        (Engine::Dense, _) => size(DENSE_SAMPLE, values, splits as f64).min(splits),
        (Engine::Marks, _) => size(MARKS_SAMPLE, values, root).min(splits),
        _ => size(COMPARE_SAMPLE, values, root).min(splits + rare),
    }
}

/// Whether a total with so many `splits` has them all marked, so that it needs no hunt.
///
/// The hunt asks later, when the total may have gained splits. A yes then was a yes before.
pub(super) fn is_marked_in_full(state: &State, splits: usize) -> bool {
    state.task == Task::Certify && splits <= full_splits(state, state.sparse.is_some())
}

/// Up to so many splits, marking them all is as quick as a sample.
fn full_splits(state: &State, has_mask: bool) -> usize {
    state.history.span.max(64) * if has_mask { 1 } else { 3 }
}
