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

use multiversion::multiversion;

use crate::error::Result;
use crate::table::{Decoder, Encoder};
use crate::tuning;
use crate::values::Recent;
use crate::watch::{Lease, Watch};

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

/// The place values of a stride's values, as their low halves and their high halves.
static PLACES: [[u32; STRIDE as usize]; 2] = {
    let (mut places, mut index) = ([[0; STRIDE as usize]; 2], 0);
    while index < STRIDE as usize {
        let place = BASE.0.wrapping_pow(STRIDE as u32 - 1 - index as u32);
        (places[0][index], places[1][index]) = (place as u32, (place >> 32) as u32);
        index += 1;
    }
    places
};

/// The hash of up to a stride of values. In halves, the products are ones that vectors have.
#[multiversion(targets("x86_64+avx2"))]
fn hash_of(values: &[u16]) -> Hash {
    let [lows, highs] = PLACES.each_ref().map(|places| &places[places.len() - values.len()..]);
    let (mut low, mut high) = (0u64, 0u32);
    for (&value, (&low_place, &high_place)) in values.iter().zip(lows.iter().zip(highs)) {
        low = low.wrapping_add(u64::from(value) * u64::from(low_place));
        high = high.wrapping_add(u32::from(value).wrapping_mul(high_place));
    }
    Wrapping(low) + Wrapping(u64::from(high) << 32)
}

/// The hash of a list is the number whose digits in base `BASE` it holds, modulo 2^64. This gives
/// the hash of a list that has `hash`, followed by `values`.
fn extended(hash: Hash, values: &[u16]) -> Hash {
    let strides = values.chunks(STRIDE as usize);
    strides.fold(hash, |hash, values| hash * power(values.len()) + hash_of(values))
}

/// A Bloom filter: it knows every hash that was put in, and takes about one other in 1,500 for known.
struct Sketch(Vec<u64>);

impl Sketch {
    /// A word for each two hashes of the most landmarks.
    const WORDS: usize = (tuning::MOST_LANDMARKS * STRIDE / 2) as usize;

    /// The word of a hash, and its four bits there.
    fn place(hash: u64) -> (usize, u64) {
        let mixed = (hash ^ hash >> 32).wrapping_mul(BASE.0);
        let bits = [16, 22, 28, 34].iter().fold(0, |bits, shift| bits | 1 << (mixed >> shift & 63));
        ((mixed >> 40) as usize % Self::WORDS, bits)
    }

    fn add(&mut self, hashes: &[u64]) {
        self.0.resize(Self::WORDS, 0);
        for (word, bits) in hashes.iter().copied().map(Self::place) {
            self.0[word] |= bits;
        }
    }

    fn may_have(&self, hash: u64) -> bool {
        let (word, bits) = Self::place(hash);
        self.0.get(word).is_some_and(|word| word & bits == bits)
    }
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
    hash: u64,
}

pub(super) struct Index {
    reach: u64,
    /// For each landmark, the hashes of the states before it and before the heaps that follow it.
    /// A packed table leaves them out, and they are regenerated before the next probe.
    landmarks: BTreeMap<u64, Vec<u64>>,
    sketch: Sketch,
    /// Landmarks stand at the multiples of this.
    spacing: u64,
    /// Every probe from after this heap up to `probed` was made. Only a migrated table has no 0 here.
    since: u64,
    probed: u64,
    /// Ascending. Their values have not been compared yet.
    suspects: VecDeque<Suspect>,
    /// A lower bound that was proved before the table was packed, by landmarks that may be gone.
    pub earlier_bound: u64,
    rolling: Option<Rolling>,
    _lease: Lease,
}

impl Index {
    /// An index that has seen no heap, for states of `reach` values.
    pub fn new(reach: u64, watch: &Watch) -> Result<Self> {
        let words = STRIDE * tuning::MOST_LANDMARKS + Sketch::WORDS as u64 + reach / STRIDE;
        Ok(Self {
            reach,
            landmarks: BTreeMap::new(),
            sketch: Sketch(Vec::new()),
            spacing: STRIDE,
            since: 0,
            probed: reach.next_multiple_of(STRIDE),
            suspects: VecDeque::new(),
            earlier_bound: 0,
            rolling: None,
            _lease: watch.lease(8 * words, "the window's search for a period")?,
        })
    }

    /// Forgets everything. The next probe comes after the first `len` heaps.
    pub fn restart(&mut self, len: u64) {
        (self.landmarks, self.suspects, self.sketch.0, self.rolling) = Default::default();
        (self.spacing, self.since) = (STRIDE, len);
        self.probed = (len / STRIDE * STRIDE).max(self.reach.next_multiple_of(STRIDE));
        self.space_for(len);
    }

    /// Writes all but the landmarks.
    pub fn encode(&self, out: &mut Encoder) {
        out.numbers([self.spacing, self.since, self.probed, self.suspects.len() as u64]);
        out.numbers(self.suspects.iter().flat_map(|suspect| [suspect.heap, suspect.hash]));
    }

    /// Reads that for a run of `len` heaps. An index that is still `probing` must have kept up.
    pub fn decode(&mut self, input: &mut Decoder<'_>, len: u64, probing: bool) -> Option<()> {
        let spacing = input.below(1 << 60)?;
        self.restart(input.below(len + 1)?);
        let (first, probed) = (self.probed, input.below(len + STRIDE)?);
        for _ in 0..input.number()? {
            let heap = input.below(probed + 1).filter(|&heap| heap > first)?;
            self.suspects.push_back(Suspect { heap, hash: input.number()? });
        }
        (self.spacing, self.probed) = (spacing, probed);
        let in_step =
            probed >= first && probed.is_multiple_of(STRIDE) && (!probing || probed + STRIDE > len);
        (in_step && spacing >= STRIDE && spacing.is_power_of_two()).then_some(())
    }

    /// Takes those of a journal's landmarks that are still wanted.
    pub fn restore(&mut self, landmarks: BTreeMap<u64, Vec<u64>>) {
        for (heap, hashes) in landmarks {
            if self.wants(heap) && heap < self.probed {
                self.insert(heap, hashes);
            }
        }
    }

    /// Each landmark's heap and hashes, ascending.
    pub fn landmarks(&self) -> impl Iterator<Item = (u64, &[u64])> {
        self.landmarks.iter().map(|(&heap, hashes)| (heap, &hashes[..]))
    }

    /// The heap after which every probe was made.
    pub fn since(&self) -> u64 {
        self.since
    }

    /// Whether a landmark belongs at `heap`, and is not there.
    pub fn lacks(&self, heap: u64) -> bool {
        self.wants(heap) && !self.landmarks.contains_key(&heap)
    }

    /// The landmarks that the probes so far must have made, and that are not there.
    pub fn missing(&self) -> impl Iterator<Item = u64> {
        let first = self.since.next_multiple_of(self.spacing);
        (first..self.probed).step_by(self.spacing as usize).filter(|&heap| self.lacks(heap))
    }

    pub fn first_suspect(&self) -> Option<Suspect> {
        self.suspects.front().copied()
    }

    /// Its state is a new one after all.
    pub fn dismiss_first_suspect(&mut self) {
        self.suspects.pop_front();
    }

    /// Its state has come before. It stays, to mark how far nothing had come again.
    pub fn confirm_first_suspect(&mut self) {
        self.suspects.truncate(1);
    }

    /// Doubles the spacing until a run of `len` heaps has few enough landmarks.
    pub fn space_for(&mut self, len: u64) {
        if len > self.spacing.saturating_mul(tuning::MOST_LANDMARKS) {
            self.set_spacing(len.div_ceil(tuning::MOST_LANDMARKS).next_power_of_two());
        }
    }

    fn set_spacing(&mut self, spacing: u64) {
        self.spacing = spacing;
        self.landmarks.retain(|heap, _| heap.is_multiple_of(spacing));
        self.sketch.0.clear();
        for hashes in self.landmarks.values() {
            self.sketch.add(hashes);
        }
    }

    pub fn spacing(&self) -> u64 {
        self.spacing
    }

    /// Keeps only the places of the landmarks at multiples of `spacing`, which is no less than before.
    pub fn thin(&mut self, spacing: u64) {
        self.landmarks.values_mut().for_each(Vec::clear);
        self.set_spacing(spacing);
    }

    /// A landmark whose hashes are still to be regenerated.
    pub fn first_blank(&self) -> Option<u64> {
        self.landmarks().find(|(_, hashes)| hashes.is_empty()).map(|(heap, _)| heap)
    }

    /// Whether a landmark belongs at `heap`. Its state must hold no rare heap.
    fn wants(&self, heap: u64) -> bool {
        heap.is_multiple_of(self.spacing) && heap > 2 * self.reach
    }

    fn insert(&mut self, landmark: u64, hashes: Vec<u64>) {
        self.sketch.add(&hashes);
        self.landmarks.insert(landmark, hashes);
    }

    /// Adds a landmark. `values` are the state before it, and the `STRIDE` from it on.
    pub fn add(&mut self, landmark: u64, values: &[u16]) {
        let first = extended(Wrapping(0), &values[..self.reach as usize]);
        self.add_from(landmark, first, values);
    }

    fn add_from(&mut self, landmark: u64, mut hash: Hash, values: &[u16]) {
        let (oldest, mut hashes) =
            (power(self.reach as usize), Vec::with_capacity(STRIDE as usize));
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
            let is_known = || self.landmarks.values().any(|hashes| hashes.contains(&hash));
            if self.sketch.may_have(hash) && is_known() {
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
        cleared.saturating_sub((self.reach + gap).max(self.since + STRIDE)).max(self.earlier_bound)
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
            let (values, mut index, mut len) =
                (Recent { base: 0, cells }, Index::new(reach, &Watch::default()).unwrap(), 0);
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
