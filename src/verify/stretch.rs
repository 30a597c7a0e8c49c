//! Deriving a window run's heaps again, from one snapshot to a later one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::crew::{Crew, Mismatch};
use super::scalar::Scalar;
use crate::rules::Octal;
use crate::values::{Recent, Values};
use crate::{Event, EventKind, Mask};

/// A sample looks for the witnesses of one heap in this many. It is odd, to take both parities.
const SAMPLED: u64 = 61;

/// Heaps between two looks at whether to go on.
const BATCH: u64 = 1 << 12;

/// What a window run says of the heaps past its prefix: they are all common.
pub(crate) struct WindowClaims<'a> {
    pub mask: Mask,
    /// The number of heaps.
    pub len: u64,
    /// From this heap on, each witness has a smaller part of at most `depth`, or is in `events`.
    pub began: u64,
    pub depth: u64,
    pub events: &'a [Event],
    /// The last values before certain heaps.
    pub snapshots: BTreeMap<u64, Values<'a>>,
    /// How many heaps have each value.
    pub histogram: Vec<u128>,
}

/// The heaps past a window's prefix, cut at snapshots into stretches that can be checked apart.
pub(super) struct Stretches<'a> {
    window: &'a WindowClaims<'a>,
    prefix: &'a [u16],
    /// How many values before a heap hold its witnesses, and how many hold those and its taps.
    lookback: u64,
    kept: usize,
    /// The heaps at which the stretches start, and then the end of the run.
    cuts: Vec<u64>,
    /// Each heap with a deep witness, and the value that the witness is for.
    granted: BTreeSet<(u64, u64)>,
    /// The parts of those witnesses, each with the value that it must turn out to have.
    parts: BTreeSet<(u64, u64)>,
    /// How many heaps of the stretches done so far have each value.
    pub histogram: Mutex<Vec<u128>>,
}

fn wrong_part(heap: u64) -> String {
    format!("heap {heap} does not have the value that a logged deep witness needs of it")
}

impl<'a> Stretches<'a> {
    pub fn new(
        window: &'a WindowClaims<'a>,
        moves: &Octal,
        prefix: &'a [u16],
        last_rare: usize,
    ) -> Result<Self, String> {
        let lookback = window.depth + moves.longest as u64 + 1;
        let kept = (lookback as usize).max(last_rare + moves.longest);
        // Witnesses can be sought only once `lookback` heaps are derived, so each stretch runs that
        // far into the next. Long stretches keep the overlap small.
        let mut cuts = vec![prefix.len() as u64];
        for &end in window.snapshots.keys() {
            if end >= cuts[cuts.len() - 1] + 4 * lookback {
                cuts.push(end);
            }
        }
        cuts.push(window.len);

        let (mut granted, mut parts) = (BTreeSet::new(), BTreeSet::new());
        for &Event { heap, kind } in window.events.iter().filter(|event| event.heap < window.len) {
            let EventKind::DeepWitness { value, take, smaller, smaller_value } = kind else {
                continue;
            };
            if !moves.splits.contains(&(take as usize))
                || smaller == 0
                || 2 * smaller + take >= heap
            {
                return Err(format!("the logged deep witness of heap {heap} is no move"));
            }
            granted.insert((heap, value));
            parts
                .extend([(smaller, smaller_value), (heap - take - smaller, value ^ smaller_value)]);
        }
        for &(heap, value) in parts.range(..(prefix.len() as u64, 0)) {
            if u64::from(prefix[heap as usize]) != value {
                return Err(wrong_part(heap));
            }
        }
        Ok(Self {
            window,
            prefix,
            lookback,
            kept,
            cuts,
            granted,
            parts,
            histogram: Mutex::default(),
        })
    }

    pub fn count(&self) -> usize {
        self.cuts.len() - 1
    }

    pub fn check(
        &self,
        index: usize,
        mut scalar: Scalar<'_, u16>,
        crew: &Crew,
    ) -> Result<(), Mismatch> {
        let (len, began, lookback) = (self.window.len, self.window.began, self.lookback);
        let (start, cut) = (self.cuts[index], self.cuts[index + 1]);
        let (end, certify_from) =
            (len.min(cut + lookback), if index == 0 { start } else { start + lookback });
        let state =
            if index == 0 { Values::U16(self.prefix) } else { self.window.snapshots[&start] };
        let mut latest = Recent::starting_at(start as usize - state.len());
        state.push_onto(&mut latest.cells);
        let (mut bits, mut histogram) = (state.bits(), Vec::new());
        scalar.admit(bits);
        let mut snapshots = self.window.snapshots.range(start + 1..).peekable();
        let mut granted = self.granted.range((start, 0)..).peekable();
        let mut parts = self.parts.range((start, 0)..).peekable();
        for first in (start..end).step_by(BATCH as usize) {
            if crew.is_done_with(first) {
                return Ok(());
            }
            latest.slide(self.kept);
            let before = &mut latest.cells;
            let (stop, mut certified) = (end.min(first + BATCH), 0);
            for heap in first..stop {
                let wrong = |problem: String| Err(Mismatch { heap, problem });
                let value = scalar.least_common(heap as usize, before);
                while let Some(&(_, option)) = granted.next_if(|grant| grant.0 == heap) {
                    scalar.grant(option as usize);
                }
                while let Some(&(_, needed)) = parts.next_if(|part| part.0 == heap) {
                    if needed != value as u64 {
                        return wrong(wrong_part(heap));
                    }
                }
                if heap >= certify_from && (crew.check.full || heap % SAMPLED == 0) {
                    match scalar.least_missing(heap as usize, before, value) {
                        least if least == value => certified += 1,
                        _ if heap < began => _ = crew.undecided.fetch_add(1, Relaxed),
                        least => {
                            return wrong(format!(
                                "heap {heap} has no witness of value {least} within the window's depth"
                            ));
                        }
                    }
                }
                let Ok(narrow) = u16::try_from(value) else {
                    return wrong(format!("heap {heap} has a value that no window can hold"));
                };
                before.push(narrow);
                if u32::from(narrow) & !bits != 0 {
                    bits |= u32::from(narrow);
                    scalar.admit(bits);
                }
                if heap < cut {
                    histogram.resize(histogram.len().max(value + 1), 0u64);
                    histogram[value] += 1;
                }
                if let Some((end, state)) = snapshots.next_if(|&(&end, _)| end == heap + 1) {
                    let derived = before[before.len() - state.len()..].iter().enumerate();
                    if { derived }.any(|(index, &value)| state.get(index) != u32::from(value)) {
                        return wrong(format!(
                            "the snapshot at heap {end} does not follow from the values before heap {start}"
                        ));
                    }
                    crew.snapshots.fetch_add((heap < cut).into(), Relaxed);
                }
            }
            crew.derived.fetch_add(stop.min(cut).saturating_sub(first), Relaxed);
            crew.certified.fetch_add(certified, Relaxed);
        }
        let mut total = self.histogram.lock().expect("no thread panics while it adds");
        let values = total.len().max(histogram.len());
        total.resize(values, 0);
        for (total, count) in total.iter_mut().zip(histogram) {
            *total += u128::from(count);
        }
        Ok(())
    }
}
