//! What is said of a run beside its values, as tests that each need only a few of them.
//!
//! A window's values are never all at hand. So what a period or a bound must be compared with is
//! read first, and each test is then made by whichever stretch passes its place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::claims::{Claims, PeriodClaim};
use super::crew::{Crew, Step};
use super::needle::Needle;
use super::theorems::greatest_divisors;
use super::verdict::{Claim, Fault};
use super::walk::{Ground, Reader};
use crate::period::Period;
use crate::table::{Event, EventKind};
use crate::values::Values;
use crate::watch::Lease;

/// The base of a landmark's hashes, as `docs/table-format.md` gives it.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// What the log of events says of the heaps.
#[derive(Default)]
pub(super) struct Logged {
    /// For some heaps, each value that they must have, and the heap of the event that says so.
    values: BTreeMap<usize, Vec<(u64, usize)>>,
    /// Each heap with a deep witness, and the value that the witness is for.
    pub witnesses: BTreeSet<(usize, usize)>,
    /// The largest smaller part of those witnesses.
    pub deepest: u64,
}

impl Logged {
    /// The events among the first `heaps` heaps.
    pub fn new(claims: &Claims<'_>, heaps: u64) -> Result<Self, Fault> {
        let mut logged = Self::default();
        for &Event { heap, kind } in claims.events.iter().filter(|event| event.heap < heaps) {
            let mut claim = |part: u64, value| {
                logged.values.entry(part as usize).or_default().push((value, heap as usize));
            };
            match kind {
                EventKind::Record { value } | EventKind::RareHeap { value } => claim(heap, value),
                EventKind::DeepWitness { value, take, smaller, smaller_value } => {
                    let larger = heap.saturating_sub(take).saturating_sub(smaller);
                    if !(1..larger).contains(&smaller) || !claims.game.digit(take).leaves(2) {
                        let problem = format!("the logged deep witness of heap {heap} is no move");
                        return Err(Claim::Log.fails_at(heap as usize, problem));
                    }
                    claim(smaller, smaller_value);
                    claim(larger, value ^ smaller_value);
                    logged.witnesses.insert((heap as usize, value as usize));
                    logged.deepest = logged.deepest.max(smaller);
                }
                _ => {}
            }
        }
        Ok(logged)
    }

    /// Compares `heaps` with the log. `values` are those from heap `base` on.
    pub fn check(&self, base: usize, values: Values<'_>, heaps: Range<usize>) -> Result<(), Fault> {
        for (&heap, claims) in self.values.range(heaps) {
            let value = u64::from(values.get(heap - base));
            if let Some(&(logged, event)) = claims.iter().find(|claim| claim.0 != value) {
                let problem = format!(
                    "the event at heap {event} gives heap {heap} the value {logged}, and not {value}"
                );
                return Err(Claim::Log.fails_at(event, problem).showing_at(heap));
            }
        }
        Ok(())
    }
}

/// Some values that must, or must not, come again.
struct Comparison {
    /// Which of the excerpts, and how much of it.
    excerpt: usize,
    len: usize,
    /// The heap from which it is to stand again.
    first: usize,
    recurs: bool,
    fault: Fault,
}

/// A lower bound, and which values may be its needle.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    /// Only those from the heap before it, which may take long to regenerate.
    Exact(u64),
    /// Those of a later snapshot too. If they do stand earlier, that shows nothing about the bound.
    OrLater(u64),
}

/// The values that a window's periods and bound are tested with.
///
/// Each excerpt is two values longer than the state. So wherever it comes again, the state does with
/// the same parity, and all values repeat from there on.
pub(super) struct Excerpts {
    values: Vec<Vec<u16>>,
    comparisons: Vec<Comparison>,
    /// The heap and the excerpt of the bound's needle.
    needle: Option<(usize, usize)>,
    /// Whether that is a snapshot, which lies later than it needs to.
    is_needle_late: bool,
    lease: Lease,
}

impl Excerpts {
    /// Reads them, for the heaps below `end`.
    pub fn read(
        ground: &Ground<'_>,
        periods: &[PeriodClaim],
        bound: Option<Bound>,
        end: usize,
        crew: &Crew<'_>,
    ) -> Step<Self> {
        let (span, lease) = (ground.reach + 2, crew.watch.empty_lease());
        let (values, comparisons) = Default::default();
        let mut all = Self { values, comparisons, needle: None, is_needle_late: false, lease };
        let mut reader = Reader::new(ground, span, crew)?;
        for &claim in periods {
            let until = claim.heaps(end)?;
            let Period { period, preperiod, saltus } = claim.period;
            if saltus > 0 {
                return Err(claim.fails("cannot hold in an octal game").into());
            }
            let (start, shift) = (preperiod as usize, period as usize);
            if start > 0 {
                all.add(reader.read(start - 1..start, crew)?)?;
                all.compare(start - 1 + shift, until, false, claim.starts_earlier());
            }
            all.add(reader.read(start..until.min(start + span), crew)?)?;
            all.compare(start + shift, until, true, claim.fails("does not agree with the values"));
            for divisor in greatest_divisors(period) {
                all.compare(start + divisor as usize, until, false, claim.is_not_least(divisor));
            }
        }
        let Some(kind @ (Bound::Exact(bound) | Bound::OrLater(bound))) = bound else {
            return Ok(all);
        };
        let heaps = Needle::heaps(bound, span, end)?;
        let snapshots = ground.window.snapshots.range(..=ground.window.len);
        let mut states = snapshots.map(|(&end, state)| (end as usize - state.len(), state));
        match (kind, states.find(|&(first, _)| first >= heaps.start)) {
            (Bound::OrLater(_), Some((first, state))) => {
                (all.needle, all.is_needle_late) = (Some((first, all.values.len())), true);
                let mut values = Vec::new();
                state.push_onto(&mut values);
                all.add(&values)?;
            }
            _ => {
                all.needle = Some((heaps.start, all.values.len()));
                all.add(reader.read(heaps, crew)?)?;
            }
        }
        Ok(all)
    }

    fn add(&mut self, values: &[u16]) -> Step {
        self.lease.grow(size_of_val(values) as u64, "checking the window")?;
        self.values.push(values.to_vec());
        Ok(())
    }

    /// Plans to compare the latest excerpt with the values from heap `first` to below `until`.
    fn compare(&mut self, first: usize, until: usize, recurs: bool, fault: Fault) {
        let excerpt = self.values.len() - 1;
        let len = self.values[excerpt].len().min(until - first);
        let fault = fault.showing_at(first + len - 1);
        self.comparisons.push(Comparison { excerpt, len, first, recurs, fault });
    }
}

/// All tests on a window's values.
pub(super) struct Records<'a> {
    ground: &'a Ground<'a>,
    pub logged: &'a Logged,
    excerpts: &'a Excerpts,
    needle: Option<Needle<'a>>,
    /// Whether a late needle has been found earlier.
    pub is_bound_open: AtomicBool,
}

impl<'a> Records<'a> {
    pub fn new(ground: &'a Ground<'a>, logged: &'a Logged, excerpts: &'a Excerpts) -> Self {
        let needle =
            |(first, at): (_, usize)| Needle::new(first, Values::U16(&excerpts.values[at]));
        Self {
            ground,
            logged,
            excerpts,
            needle: excerpts.needle.map(needle),
            is_bound_open: false.into(),
        }
    }

    /// Makes the tests whose last value is that of one of `heaps`.
    ///
    /// `values` are those from heap `base` on, and go back as far as any test looks.
    pub fn check(&self, base: usize, values: &[u16], heaps: Range<usize>, crew: &Crew<'_>) -> Step {
        let ends = heaps.start as u64 + 1..heaps.end as u64 + 1;
        for (&end, &state) in self.ground.window.snapshots.range(ends) {
            let derived = &values[end as usize - state.len() - base..end as usize - base];
            if (0..state.len()).any(|index| state.get(index) != u32::from(derived[index])) {
                let problem =
                    format!("the snapshot at heap {end} does not follow from the values before it");
                let fault = Claim::Snapshot.fails_at(end as usize, problem);
                return Err(fault.showing_at(end as usize - 1).into());
            }
            crew.snapshots.fetch_add(1, Relaxed);
        }
        self.logged.check(base, Values::U16(values), heaps.clone())?;
        self.check_landmarks(base, values, heaps.clone())?;
        for Comparison { excerpt, len, first, recurs, fault } in &self.excerpts.comparisons {
            let earlier = &self.excerpts.values[*excerpt][..*len];
            if heaps.contains(&fault.place)
                && values[first - base..].starts_with(earlier) != *recurs
            {
                return Err(fault.clone().into());
            }
        }
        match self.needle.as_ref().map(|needle| needle.check(base, Values::U16(values), heaps)) {
            Some(Err(_)) if self.excerpts.is_needle_late => self.is_bound_open.store(true, Relaxed),
            Some(Err(fault)) => return Err(fault.into()),
            _ => {}
        }
        Ok(())
    }

    /// A hash reads the values of a state as digits, modulo 2^64.
    fn check_landmarks(&self, base: usize, values: &[u16], heaps: Range<usize>) -> Step {
        let reach = self.ground.reach;
        let extended = |hash: u64, value: u16| hash.wrapping_mul(BASE).wrapping_add(value.into());
        for (&landmark, hashes) in self.ground.window.landmarks.range(..=heaps.end as u64) {
            let landmark = landmark as usize;
            let first = landmark.max(heaps.start + 1).max(reach);
            let ends = first..(landmark + hashes.len()).min(heaps.end + 1);
            if ends.is_empty() {
                continue;
            }
            let oldest = BASE.wrapping_pow(reach as u32 - 1);
            let state = &values[first - reach - base..first - 1 - base];
            let mut hash = state.iter().copied().fold(0, extended);
            for end in ends {
                hash = extended(hash, values[end - 1 - base]);
                if hash != hashes[end - landmark] {
                    let problem = format!(
                        "the landmark at heap {landmark} does not agree with the values, so the \
                         lower bound is not proved"
                    );
                    let fault = Claim::Landmark.fails_at(landmark, problem);
                    return Err(fault.showing_at(end - 1).into());
                }
                hash = hash.wrapping_sub(oldest.wrapping_mul(values[end - reach - base].into()));
            }
        }
        Ok(())
    }
}
