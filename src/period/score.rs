//! A guess at how far off the period of a sparse game is. Nothing is ever concluded from it.
//!
//! While no heap is rare, a value follows from its *taps*: the few moves that can reach a common
//! value, each of which looks a fixed way back. So a period begins when two stretches of values agree
//! for as long as the furthest tap looks. The score is -log10 of the chance that two places start
//! such stretches, which is estimated in two parts:
//!
//! 1. The chance that they agree for a few heaps is counted in the values.
//! 2. Each later heap agrees with the chance that its value stays the same, when the taps that look
//!    back past the start of the agreement read the other place's values.
//!
//! Real stretches find easier ways to merge, so the score is far too high as a probability. It serves
//! only to rank games.

use std::ops::Range;

use crate::error::Result;
use crate::rules::{Mask, Octal};
use crate::watch::{Progress, Watch};

/// A score is taken from so many first heaps.
pub(crate) const HEAPS: u64 = 1 << PLACE_BITS;
const PLACE_BITS: u32 = 22;

/// A game with more rare heaps has no score: it would be slow to find, and hopelessly high.
pub(crate) const MOST_RARE_HEAPS: u64 = 128;

/// The values, their slots and their keys.
pub(crate) const BYTES: u64 = 12 * HEAPS;

/// The first part is counted for the shortest agreement that about so many pairs of places have.
const PAIRS: u64 = 3_000_000;

/// So many of those pairs are looked at.
const SAMPLED_PAIRS: u64 = 200_000;

/// About how many values the second part reads.
const READS: usize = 200_000_000;

/// A move that reaches a common value: `slot` XOR the slot of the heap that is `back` smaller.
#[derive(Clone, Copy)]
struct Tap {
    back: usize,
    slot: u8,
}

/// The score of a game whose first [`HEAPS`] `values` have these `rare` heaps under `mask`.
///
/// It is `None` if the rare heaps end too late, or the values are too large, to tell.
pub(crate) fn score(
    moves: &Octal,
    mask: Mask,
    rare: &[u64],
    values: &[u16],
    watch: &Watch,
) -> Result<Option<u32>> {
    // The mask's lowest bit follows from the others. Without it, common values count up from 0.
    let below = (1 << mask.bits().trailing_zeros()) - 1;
    let slot = |&value: &u16| (value & below | value >> 1 & !below).min(255) as u8;
    let slots: Vec<u8> = values.iter().map(slot).collect();

    let mut taps = Vec::new();
    for &back in moves.takes.iter().filter(|&take| !mask.uses_parity() || take % 2 == 0) {
        taps.push(Tap { back, slot: 0 });
    }
    for heap in rare.iter().map(|&heap| heap as usize).filter(|&heap| heap > 0) {
        taps.extend(moves.splits.iter().map(|take| Tap { back: heap + take, slot: slots[heap] }));
    }
    taps.sort_by_key(|tap| tap.back);
    let reach = taps.last().map_or(0, |tap| tap.back);
    if reach == 0 || reach > slots.len() / 8 || slots.iter().any(|&slot| slot >= 128) {
        return Ok(None);
    }

    let places = 2 * reach + slots.len() / 32..slots.len() - reach;
    let sample = Sample { slots: &slots, places, reach, uses_parity: mask.uses_parity(), watch };
    let length = sample.length_to_count()?;
    let (chance, pairs) = sample.agreements(length)?;
    if pairs.is_empty() {
        return Ok(None);
    }
    let mut score = -chance.log10();
    for near in 0..taps.len() {
        let steps = taps[..near].last().map_or(0, |tap| tap.back).max(length)..taps[near].back;
        if !steps.is_empty() {
            sample.look(near, taps.len())?;
            let trials =
                READS / taps.len() / 2 * steps.len() / reach + READS / taps.len().pow(2) / 2;
            let kept = share_kept(&slots, taps.split_at(near), &pairs, steps.clone(), trials);
            score -= steps.len() as f64 * kept.log10();
        }
    }
    Ok(Some(score.round() as u32))
}

/// The slots, and the `places` among them at which agreements may start.
struct Sample<'a> {
    slots: &'a [u8],
    places: Range<usize>,
    reach: usize,
    uses_parity: bool,
    watch: &'a Watch,
}

impl Sample<'_> {
    fn look(&self, done: usize, total: usize) -> Result<()> {
        self.watch.look(Progress::heaps(HEAPS, "scoring").in_pass(done as u64, total as u64))
    }

    /// For each of the first `count` places, a hash of the `length` slots from it on, and below that
    /// the place itself. They are sorted, so that places which agree stand together.
    fn keys(&self, count: usize, length: usize) -> Vec<u64> {
        const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
        let push = |hash: u64, slot: u8| hash.wrapping_add(slot.into()).wrapping_mul(BASE);
        let (first, oldest) = (self.places.start, BASE.wrapping_pow(length as u32));
        let mut hash = self.slots[first..first + length].iter().copied().fold(0, push);
        let mut keys = Vec::with_capacity(count);
        for place in first..first + count {
            let parity = u64::from(self.uses_parity && place % 2 == 1);
            keys.push((hash >> PLACE_BITS ^ parity) << PLACE_BITS | place as u64);
            let rest = hash.wrapping_sub(oldest.wrapping_mul(self.slots[place].into()));
            hash = push(rest, self.slots[place + length]);
        }
        keys.sort_unstable();
        keys
    }

    /// The shortest agreement that few enough pairs have, as a sixteenth of the places shows.
    fn length_to_count(&self) -> Result<usize> {
        let mut length = self.reach.min(8);
        while length < self.reach
            && groups(&self.keys(self.places.len() / 16, length)).map(pairs_in).sum::<u64>()
                > PAIRS / (16 * 16)
        {
            self.look(length, self.reach)?;
            length = self.reach.min(length + length / 4);
        }
        Ok(length)
    }

    /// The chance that two places start an agreement of this `length`, and some pairs that do.
    fn agreements(&self, length: usize) -> Result<(f64, Vec<[usize; 2]>)> {
        self.look(0, 1)?;
        let keys = self.keys(self.places.len(), length);
        let pairs_per_draw = groups(&keys).map(pairs_in).sum::<u64>() / SAMPLED_PAIRS + 1;
        let (mut random, mut undrawn, mut pairs) = (fastrand::Rng::with_seed(0), 0, Vec::new());
        for group in groups(&keys) {
            undrawn += pairs_in(group);
            while undrawn >= pairs_per_draw {
                undrawn -= pairs_per_draw;
                let one = random.usize(..group.len());
                let other = (one + random.usize(1..group.len())) % group.len();
                let [x, y] = [one, other].map(|member| (group[member] % HEAPS) as usize);
                let agree = self.slots[x..x + length] == self.slots[y..y + length];
                // Places that are close together have a past in common.
                if agree && self.slots[x - 1] != self.slots[y - 1] && x.abs_diff(y) > self.reach {
                    pairs.push([x, y]);
                }
            }
        }
        random.shuffle(&mut pairs);
        Ok(((pairs.len() as u64 * pairs_per_draw) as f64 / pairs_in(&keys) as f64, pairs))
    }
}

/// The runs of sorted keys that have one hash.
fn groups(keys: &[u64]) -> impl Iterator<Item = &[u64]> {
    keys.chunk_by(|one, other| one >> PLACE_BITS == other >> PLACE_BITS)
}

fn pairs_in(group: &[u64]) -> u64 {
    (group.len() * (group.len() - 1) / 2) as u64
}

/// The share of the heaps, so many `steps` after the first place of a pair, that keep their slots if
/// the `far` taps read after the second place. It is taken from about so many `trials`, and is not 0.
fn share_kept(
    slots: &[u8],
    (near, far): (&[Tap], &[Tap]),
    pairs: &[[usize; 2]],
    steps: Range<usize>,
    trials: usize,
) -> f64 {
    let pairs = &pairs[..trials.div_ceil(steps.len()).min(pairs.len())];
    let mut kept = 0;
    for &[x, y] in pairs {
        for step in steps.clone() {
            let reached = |taps: &[Tap], heap: usize| {
                let options = taps.iter().map(|tap| slots[heap - tap.back] ^ tap.slot);
                options.fold(0u128, |reached, option| reached | 1 << option)
            };
            let slot = (reached(near, x + step) | reached(far, y + step)).trailing_ones();
            kept += usize::from(slot == u32::from(slots[x + step]));
        }
    }
    kept.max(1) as f64 / (pairs.len() * steps.len()) as f64
}
