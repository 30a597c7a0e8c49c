//! What the rows method costs, in cycles for each heap, and how many bands suit it best.

use super::setup::{MOST_BANDS, past_wholes};
use crate::engine::history::REVIEW_SAMPLE;
use crate::engine::method::Outlook;
use crate::engine::slots::Slots;
use crate::engine::state::Task;
use crate::kernel::{BAND, GROUP, LONGEST_DELAY, NARROW_BANDS, STRIP};

/// With nothing to do.
const LEAST: f64 = 8.0;
/// One entry, with byte look-ups and without.
const ENTRY: [f64; 2] = [0.047, 0.4];
/// The narrow serial step, for each band of a row's width.
const NARROW: f64 = 4.0;
/// The wide serial step: in itself, for each band, and for each push.
const WIDE: [f64; 3] = [25.0, 2.0, 1.5];
/// A further band for one group, as a multiple of what a band costs each heap of the group.
const EXTRA_BAND: f64 = 3.0;
/// Certifying a band that a group needs: for each such band, and for each rare heap. A game with many rare
/// heaps also has many values with few witnesses.
const CERTIFY: [f64; 2] = [4.0, 0.055];
/// Searching one split, if a byte holds each value and if not.
const SEARCH: [f64; 2] = [0.05, 0.1];
/// A rollback: in itself, and the heaps that are done again.
const ROLLBACK: f64 = 30_000.0;
const ROLLBACK_HEAPS: f64 = 150.0;

/// The least cost, and the number of bands that gives it.
///
/// Each further band costs entries for every heap, and saves working it out for single groups.
pub(super) fn best(outlook: &Outlook<'_>) -> Option<(f64, usize)> {
    let Outlook { state, sparse, threads, .. } = *outlook;
    let (slots, history, moves) = (Slots::new(sparse.mask), &state.history, &state.moves);
    // The generator starts a little way back.
    if history.len() < past_wholes(moves).max(4 * STRIP) || history.span > 2 * BAND * MOST_BANDS {
        return None;
    }
    // For each band: how many of the latest groups need it, and how many taps are in it.
    let (mut groups, mut taps) = ([0.0; MOST_BANDS], [0.0; MOST_BANDS]);
    let sampled = history.recent.cells.len().div_ceil(2).min(REVIEW_SAMPLE);
    let mut top = 1;
    for group in history.ascending(history.len() - sampled..history.len()).chunks(GROUP) {
        let bands = slots.of(group.iter().copied().max().unwrap_or(0)) / BAND + 1;
        groups[..bands].iter_mut().for_each(|share| *share += group.len() as f64 / sampled as f64);
        top = top.max(bands);
    }
    let (digits, spread) =
        (moves.splits.len(), moves.splits[moves.splits.len() - 1] - moves.splits[0]);
    for tap in &sparse.rare {
        taps[slots.of(tap.value) / BAND] +=
            if spread <= LONGEST_DELAY { 1.0 } else { digits as f64 };
    }
    taps[0] += moves.takes.len() as f64;
    let entry = ENTRY[usize::from(!state.kernel.has_lookups())];
    let entries: Vec<f64> =
        (0..top).map(|band| (0..top).map(|source| entry * taps[source ^ band]).sum()).collect();
    let close = sparse.rare.partition_point(|tap| tap.heap < GROUP);
    let pushes = (close * digits + moves.takes.len().min(GROUP)) as f64;

    let search = SEARCH[usize::from(history.span > 1 << u8::BITS)];
    let needed: f64 = groups.iter().sum();
    let cost = |bands: usize| {
        let (count, rare_share) = (bands as f64, outlook.rare_share());
        let wide = WIDE[0] + WIDE[1] * count + WIDE[2] * pushes;
        let serial =
            if bands <= NARROW_BANDS { NARROW * bands.next_power_of_two() as f64 } else { wide };
        let extra =
            (bands..top).map(|band| groups[band] * (serial + wide + EXTRA_BAND * entries[band]));
        let certify = match state.task {
            Task::Certify => needed * (CERTIFY[0] * needed + CERTIFY[1] * sparse.rare.len() as f64),
            Task::Replay => 0.0,
        };
        // Threads share all but the serial steps, which so weigh more.
        let serial = (serial + extra.sum::<f64>()) * (threads as f64).sqrt();
        let heap = LEAST + serial + entries[..bands].iter().sum::<f64>() + certify;
        heap + rare_share * (search * outlook.splits() + ROLLBACK + ROLLBACK_HEAPS * heap)
    };
    let cost = |bands| (cost(bands), bands);
    (1..=top).map(cost).min_by(|a, b| a.0.total_cmp(&b.0))
}
