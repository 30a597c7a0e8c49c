//! Checking a window run's heaps, from one snapshot to a later one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::crew::{Crew, Mismatch};
use super::scalar::{Scalar, rare_heaps};
use super::sieve::{self, FAR, Sieve, Witnesses, batches};
use crate::rules::Octal;
use crate::tuning::SLACK;
use crate::values::{Recent, Values};
use crate::{Event, EventKind, Mask};

/// Gives what it takes to be the values of the next so many heaps, if it can.
pub(crate) type Supply<'a> = Box<dyn FnMut(usize) -> Option<Vec<u16>> + 'a>;

/// A source of the values that a window has not kept. Nothing that it gives is trusted.
pub(crate) trait Supplier: Sync {
    /// Starts at heap `first`, given values that end just before it.
    fn start(&self, first: usize, before: &[u16]) -> Supply<'_>;

    /// About the memory that one supply takes.
    fn bytes(&self) -> u64;
}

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
    pub supplier: Box<dyn Supplier + 'a>,
    /// The memory that the check may take.
    pub room: u64,
}

/// The heaps past a window's prefix, cut at snapshots into stretches that can be checked apart.
pub(super) struct Stretches<'a> {
    window: &'a WindowClaims<'a>,
    moves: &'a Octal,
    prefix: Values<'a>,
    prefix_bits: u32,
    /// The values of the heaps up to the depth, and the rare heaps with theirs.
    small: Vec<u16>,
    rare: Vec<(usize, usize)>,
    /// How many values before a heap hold its witnesses, and how many hold those and its taps.
    lookback: usize,
    kept: usize,
    /// The heaps at which the stretches start, and then the end of the run.
    cuts: Vec<usize>,
    /// Each heap with a deep witness, and the value that the witness is for.
    granted: BTreeSet<(u64, u64)>,
    /// The parts of those witnesses, each with the value that it must turn out to have.
    parts: BTreeSet<(u64, u64)>,
    /// How many heaps of the stretches done so far have each value.
    histogram: Mutex<Vec<u128>>,
}

fn wrong_part(heap: u64) -> String {
    format!("heap {heap} does not have the value that a logged deep witness needs of it")
}

/// The values of a stretch so far, and the two ways to check them.
struct Walk<'a> {
    latest: Recent<u16>,
    sieve: Sieve<'a, u16>,
    scalar: Scalar<'a, u16>,
}

impl<'a> Stretches<'a> {
    pub fn new(
        window: &'a WindowClaims<'a>,
        moves: &'a Octal,
        prefix: Values<'a>,
    ) -> Result<Self, String> {
        let (mut small, rare) = (Vec::new(), rare_heaps(window.mask, prefix));
        prefix.slice(..=window.depth as usize).push_onto(&mut small);
        let lookback = small.len() + moves.longest;
        let reach = rare.last().map_or(0, |&(heap, _)| heap) + moves.longest;
        let mut kept = lookback.max(reach).max(FAR);
        // A snapshot may be too short to hold the witnesses of the heaps just after it. The stretch
        // before then runs on past those. Long stretches keep that overlap small.
        let mut cuts = vec![prefix.len()];
        for (&end, state) in window.snapshots.range(..=window.len) {
            if state.len() < reach {
                return Err(format!(
                    "the snapshot at heap {end} does not reach back to the last rare heap"
                ));
            }
            kept = kept.max(state.len());
            if end as usize >= cuts[cuts.len() - 1] + 4 * lookback {
                cuts.push(end as usize);
            }
        }
        cuts.push(window.len as usize);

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
            if u64::from(prefix.get(heap as usize)) != value {
                return Err(wrong_part(heap));
            }
        }
        Ok(Self {
            window,
            moves,
            prefix,
            prefix_bits: prefix.bits(),
            small,
            rare,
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

    /// About the memory that the check of one stretch takes.
    pub fn thread_bytes(&self) -> u64 {
        let values = self.prefix.len().max(self.kept) + self.kept.min(SLACK.max(self.kept / 4));
        (2 * values + sieve::bytes(self.window.histogram.len())) as u64
            + self.window.supplier.bytes()
    }

    /// How many heaps of the prefix and of the stretches that were checked have each value.
    pub fn into_histogram(self) -> Vec<u128> {
        for values in self.prefix.chunks(sieve::BATCH) {
            let mut narrow = Vec::new();
            values.push_onto(&mut narrow);
            self.add_to_histogram(&narrow);
        }
        self.histogram.into_inner().expect("no thread panics while it adds")
    }

    fn add_to_histogram(&self, values: &[u16]) {
        let mut counts =
            vec![0u32; values.iter().copied().max().map_or(0, |most| usize::from(most) + 1)];
        for &value in values {
            counts[usize::from(value)] += 1;
        }
        let mut total = self.histogram.lock().expect("no thread panics while it adds");
        let bound = total.len().max(counts.len());
        total.resize(bound, 0);
        for (total, count) in total.iter_mut().zip(counts) {
            *total += u128::from(count);
        }
    }

    /// The values before the first heap of a stretch.
    fn state(&self, index: usize) -> Values<'_> {
        // Heap 0 is no part of any option.
        if index == 0 {
            self.prefix.slice(1..)
        } else {
            self.window.snapshots[&(self.cuts[index] as u64)]
        }
    }

    /// The first heap whose witnesses a stretch has at hand. The stretch before ends there.
    fn first_witnessed(&self, index: usize) -> usize {
        let lacking = match index {
            _ if index == 0 || index == self.count() => 0,
            _ => self.lookback.saturating_sub(self.state(index).len()),
        };
        (self.cuts[index] + lacking).min(self.window.len as usize)
    }

    pub fn check(&self, index: usize, crew: &Crew) -> Result<(), Mismatch> {
        let (start, cut, mask) = (self.cuts[index], self.cuts[index + 1], self.window.mask);
        if crew.is_done_with(start as u64) {
            return Ok(());
        }
        let state = self.state(index);
        let mut walk = Walk {
            latest: Recent::starting_at(start - state.len()),
            sieve: Sieve::new(self.moves, mask, &self.small, &self.rare),
            scalar: Scalar::new(self.moves, mask, &self.small, &self.rare),
        };
        state.push_onto(&mut walk.latest.cells);
        walk.scalar.admit(self.prefix_bits | state.bits());
        let mut supply = self.window.supplier.start(start, &walk.latest.cells);

        let [witnessed, end] = [index, index + 1].map(|index| self.first_witnessed(index));
        let early = batches(start..witnessed).map(|heaps| (heaps, Witnesses::Common));
        for (heaps, wanted) in
            early.chain(batches(witnessed..end).map(|heaps| (heaps, Witnesses::All)))
        {
            let first = heaps.start;
            if crew.is_done_with(first as u64) {
                return Ok(());
            }
            let Some(values) = supply(heaps.len()).filter(|values| values.len() == heaps.len())
            else {
                let problem = format!("the heaps from {first} cannot be regenerated");
                return Err(Mismatch { heap: first as u64, problem });
            };
            walk.latest.slide(self.kept);
            walk.latest.cells.extend_from_slice(&values);
            walk.scalar.admit(Values::U16(&values).bits());
            if !self.check_values(&mut walk, heaps.clone(), wanted, crew)? {
                return Ok(());
            }
            self.check_records(&walk.latest, heaps.clone(), start)?;

            let own = heaps.end.min(cut).max(first);
            self.add_to_histogram(&values[..own - first]);
            crew.derived.fetch_add((own - first) as u64, Relaxed);
            let snapshots = self.window.snapshots.range(first as u64 + 1..own as u64 + 1);
            crew.snapshots.fetch_add(snapshots.count() as u64, Relaxed);
        }
        Ok(())
    }

    /// Checks the latest `heaps`, and says whether it got to their end.
    fn check_values(
        &self,
        Walk { latest, sieve, scalar }: &mut Walk<'_>,
        heaps: Range<usize>,
        wanted: Witnesses,
        crew: &Crew,
    ) -> Result<bool, Mismatch> {
        let mut certified = if wanted == Witnesses::All { heaps.len() as u64 } else { 0 };
        for doubt in sieve.doubts(heaps, &latest.cells, wanted) {
            let (heap, before, supplied) =
                (doubt as u64, latest.slice(latest.base..doubt), latest[doubt]);
            if crew.is_done_with(heap) {
                return Ok(false);
            }
            let wrong = |problem: String| Err(Mismatch { heap, problem });
            let value = scalar.least_common(doubt, before);
            if value != usize::from(supplied) {
                return wrong(format!(
                    "heap {heap} is regenerated as {supplied}, but the values before it give {value}"
                ));
            }
            if wanted == Witnesses::Common {
                continue;
            }
            for &(_, option) in self.granted.range((heap, 0)..(heap + 1, 0)) {
                scalar.grant(option as usize);
            }
            match scalar.least_missing(doubt, before, value) {
                least if least == value => {}
                _ if heap < self.window.began => {
                    certified -= 1;
                    crew.undecided.fetch_add(1, Relaxed);
                    crew.last_undecided.fetch_max(heap, Relaxed);
                }
                least => {
                    return wrong(format!(
                        "heap {heap} has no witness of value {least} within the window's depth"
                    ));
                }
            }
        }
        crew.certified.fetch_add(certified, Relaxed);
        Ok(true)
    }

    /// Compares the latest `heaps` with what the log and the snapshots say of them.
    fn check_records(
        &self,
        latest: &Recent<u16>,
        heaps: Range<usize>,
        start: usize,
    ) -> Result<(), Mismatch> {
        let (first, end) = (heaps.start as u64, heaps.end as u64);
        for &(heap, needed) in self.parts.range((first, 0)..(end, 0)) {
            if needed != u64::from(latest[heap as usize]) {
                return Err(Mismatch { heap, problem: wrong_part(heap) });
            }
        }
        for (&end, state) in self.window.snapshots.range(first + 1..=end) {
            let derived = latest.slice(end as usize - state.len()..end as usize);
            if derived
                .iter()
                .enumerate()
                .any(|(index, &value)| state.get(index) != u32::from(value))
            {
                let problem = format!(
                    "the snapshot at heap {end} does not follow from the values before heap {start}"
                );
                return Err(Mismatch { heap: end - 1, problem });
            }
        }
        Ok(())
    }
}
