//! Noticing that the state has come before, at the cost of one multiplication a heap.
//!
//! Hashing the state at every heap and looking it up would cost more than the heap itself. So the
//! work is split like baby steps and giant steps. At a few *landmarks*, the index stores the hashes
//! of `STRIDE` consecutive states. The run is *probed* only once in `STRIDE` heaps. Whatever the
//! period, when a landmark's stretch comes again one probe falls inside it.
//!
//! A hash only suggests a recurrence, and the values are then compared. But a recurrence always
//! shows in the hashes, so where none shows, that proves something: see [`Index::lower_bound`].

use std::collections::{BTreeMap, VecDeque};
use std::num::Wrapping;

use rustc_hash::FxHashSet;

use crate::tuning;
use crate::values::Recent;

/// Heaps from one probe to the next. Stored landmarks depend on it.
pub(super) const STRIDE: u64 = 1 << 10;

type Hash = Wrapping<u64>;

const BASE: Hash = Wrapping(0x9e37_79b9_7f4a_7c15);

fn power(exponent: usize) -> Hash {
    Wrapping(BASE.0.wrapping_pow(exponent as u32))
}

fn term(value: u16) -> Hash {
    Wrapping(value.into())
}

/// The hash of a list is the number whose digits in base `BASE` it holds, modulo 2^64. This gives
/// the hash of a list that has `hash`, followed by `values`.
fn extended(hash: Hash, values: &[u16]) -> Hash {
    // Four interleaved sums keep the multiplier busy.
    let (head, groups) = values.as_rchunks::<4>();
    let mut sums = [Wrapping(0); 4];
    sums[3] = head.iter().fold(hash, |sum, &value| sum * BASE + term(value));
    let step = power(4);
    for group in groups {
        for (sum, &value) in sums.iter_mut().zip(group) {
            *sum = *sum * step + term(value);
        }
    }
    sums.into_iter().fold(Wrapping(0), |total, sum| total * BASE + sum)
}

/// The hash of the state at each probe in turn.
///
/// It is the hash of all values up to the probe, less that of all values up to the state's start.
struct Rolling {
    all: Hash,
    /// The hash of all values up to the start of this probe's state, and of later probes' states.
    starts: VecDeque<Hash>,
    /// The place value of the last value before a state.
    shift: Hash,
    /// How far into a stride the next state starts.
    cut: usize,
}

impl Rolling {
    fn new(state: &[u16]) -> Self {
        let (strides, rest) = state.as_chunks::<{ STRIDE as usize }>();
        let (mut all, mut starts) = (Wrapping(0), VecDeque::from([Wrapping(0)]));
        for stride in strides {
            all = extended(all, stride);
            starts.push_back(all);
        }
        let cut = STRIDE as usize - rest.len();
        Self { all: extended(all, rest), starts, shift: power(state.len()), cut }
    }

    fn hash(&self) -> Hash {
        self.all - self.starts[0] * self.shift
    }

    fn advance(&mut self, stride: &[u16]) {
        let start = extended(self.all, &stride[..self.cut]);
        self.starts.push_back(start);
        self.starts.pop_front();
        self.all = extended(start, &stride[self.cut..]);
    }
}

/// A probe whose hash is in the index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    pub heap: u64,
    pub hash: u64,
}

pub(super) struct Index {
    reach: u64,
    /// For each landmark, the hashes of the states before it and before the heaps that follow it.
    pub landmarks: BTreeMap<u64, Vec<u64>>,
    hashes: FxHashSet<u64>,
    /// Landmarks stand at the multiples of this.
    pub spacing: u64,
    /// Every probe from after this heap up to `probed` was made. Only a migrated table has no 0 here.
    pub since: u64,
    pub probed: u64,
    /// Ascending. Their values have not been compared yet.
    pub suspects: VecDeque<Suspect>,
    rolling: Option<Rolling>,
}

impl Index {
    /// An index with no landmark, whose first probe comes after heap `since`.
    pub fn new(reach: u64, since: u64) -> Self {
        let probed = (since / STRIDE * STRIDE).max(reach.next_multiple_of(STRIDE));
        let (landmarks, hashes, suspects) = Default::default();
        Self { reach, landmarks, hashes, spacing: STRIDE, since, probed, suspects, rolling: None }
    }

    pub fn bytes(&self) -> u64 {
        // A hash is in its landmark's list, and in a set that may be half empty.
        3 * 8 * STRIDE * self.landmarks.len() as u64
    }

    /// Doubles the spacing until a run of `len` heaps has few enough landmarks.
    pub fn space_for(&mut self, len: u64) {
        if len > self.spacing.saturating_mul(tuning::MOST_LANDMARKS) {
            self.spacing = len.div_ceil(tuning::MOST_LANDMARKS).next_power_of_two();
            self.landmarks.retain(|heap, _| heap.is_multiple_of(self.spacing));
            self.hashes.clear();
            self.hashes.extend(self.landmarks.values().flatten());
        }
    }

    /// Whether a landmark belongs at `heap`. Its state must hold no rare heap.
    pub fn wants(&self, heap: u64) -> bool {
        heap.is_multiple_of(self.spacing) && heap > 2 * self.reach
    }

    pub fn insert(&mut self, landmark: u64, hashes: Vec<u64>) {
        self.hashes.extend(&hashes);
        self.landmarks.insert(landmark, hashes);
    }

    /// Adds a landmark. `values` are the state before it, and the `STRIDE` from it on.
    pub fn add(&mut self, landmark: u64, values: &[u16]) {
        let first = extended(Wrapping(0), &values[..self.reach as usize]);
        self.add_from(landmark, first, values);
    }

    fn add_from(&mut self, landmark: u64, mut hash: Hash, values: &[u16]) {
        let (oldest, mut hashes) = (power(self.reach as usize), Vec::new());
        for (&old, &new) in values.iter().zip(&values[self.reach as usize..]) {
            hashes.push(hash.0);
            hash = hash * BASE + term(new) - term(old) * oldest;
        }
        self.insert(landmark, hashes);
    }

    /// Adds the landmarks and makes the probes that are due in a run of `len` heaps.
    pub fn follow(&mut self, len: u64, latest: &Recent<u16>) {
        self.space_for(len);
        while self.probed + STRIDE <= len {
            let (last, reach) = (self.probed, self.reach as usize);
            let values = latest.slice(last as usize - reach..(last + STRIDE) as usize);
            let rolling = self.rolling.get_or_insert_with(|| Rolling::new(&values[..reach]));
            let before = rolling.hash();
            rolling.advance(&values[reach..]);
            let hash = rolling.hash().0;
            if self.wants(last) {
                self.add_from(last, before, values);
            }
            self.probed += STRIDE;
            if self.hashes.contains(&hash) {
                self.suspects.push_back(Suspect { heap: self.probed, hash });
            }
        }
    }

    /// The earlier heaps whose states have the hash of this suspect.
    pub fn matches(&self, suspect: Suspect) -> Vec<u64> {
        let landmarks = self.landmarks.range(..suspect.heap);
        let states = landmarks.flat_map(|(&landmark, hashes)| (landmark..).zip(hashes));
        states.filter(|&(_, &hash)| hash == suspect.hash).map(|(end, _)| end).collect()
    }

    /// A number that preperiod + period cannot be below. `docs/periods.md` gives the argument.
    ///
    /// Take the first landmark whose state lies past the preperiod. One period later that state
    /// comes again, and the next probe would have found it. So that probe has not been made yet.
    pub fn lower_bound(&self) -> u64 {
        let cleared = self.suspects.front().map_or(self.probed, |first| first.heap - STRIDE);
        let landmarks = self.landmarks.range(..cleared).map(|(&landmark, _)| landmark);
        let (mut before, mut gap) = (self.reach.min(cleared), 0);
        for heap in landmarks.chain([cleared]) {
            (before, gap) = (heap, gap.max(heap - before));
        }
        cleared.saturating_sub((self.reach + gap).max(self.since + STRIDE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recurrence_is_found_within_a_gap_and_the_bound_stays_below_it() {
        let mut random = fastrand::Rng::with_seed(7);
        for reach in [1, 40, 1023, 1024, 1025, 2048, 9001] {
            let (preperiod, period) = (random.u64(..200_000), random.u64(9000..40_000));
            let cycle: Vec<u16> = (0..period as u16).collect();
            let mut cells: Vec<u16> = (0..preperiod).map(|_| random.u16(50_000..)).collect();
            cells.extend(cycle.repeat(5));
            let (values, mut index, mut len) = (Recent { base: 0, cells }, Index::new(reach, 0), 0);
            let found = loop {
                len += random.u64(..3000);
                index.follow(len, &values);
                assert!(index.lower_bound() <= preperiod + period);
                // A state of one value also comes again by chance, within the preperiod.
                index.suspects.retain(|suspect| suspect.heap > preperiod);
                if let Some(&suspect) = index.suspects.front() {
                    break suspect;
                }
            };
            assert_eq!(index.matches(found), [found.heap - period], "{reach}");
            assert!(index.lower_bound() + 4 * reach + 8192 > preperiod + period, "{reach}");
        }
    }
}
