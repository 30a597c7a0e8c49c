//! The options of one heap of an octal game, by plain loops.

use super::loops::{Part, Value, any_crossed_sum};
use super::rarity::Rarity;
use crate::rules::Octal;

/// With no more values than this to find, a vector search for each beats marking every split.
const FEW: usize = 8;

/// The rare heaps above 0 among `values`, which are those from heap `first` on.
pub(super) fn rare_heaps<T: Value>(
    rarity: Rarity,
    first: usize,
    values: &[T],
) -> impl Iterator<Item = Part> {
    let heaps = (first..).zip(values).map(|(heap, value)| Part { heap, value: value.index() });
    heaps.filter(move |rare| rare.heap > 0 && rarity.is_rare(rare.heap, rare.value))
}

/// The options of a heap, from the rare heaps and a search for witnesses.
///
/// Any mask gives the right values. A good one only saves time. Each method takes the values
/// `before` the heap, which end at the heap before it.
pub(super) struct Scalar<'a, T> {
    moves: &'a Octal,
    rarity: Rarity,
    /// The values from heap 0: the smaller parts of the splits that are tried.
    small: &'a [T],
    rare: &'a [Part],
    /// Which values the options found so far have.
    seen: Vec<bool>,
}

impl<'a, T: Value> Scalar<'a, T> {
    pub fn new(moves: &'a Octal, rarity: Rarity, small: &'a [T], rare: &'a [Part]) -> Self {
        Self { moves, rarity, small, rare, seen: Vec::new() }
    }

    /// Makes room for sums of values up to `largest`, and for a common value above them.
    pub fn admit(&mut self, largest: usize) {
        let room = 2 * ((largest | self.rarity.bits()) + 1).next_power_of_two();
        self.seen.resize(room.max(self.seen.len()), false);
    }

    /// Starts on a heap, with the moves that need no search.
    fn start(&mut self, heap: usize, before: &[T]) {
        self.seen.fill(false);
        self.seen[0] = self.moves.always_reaches_zero(heap);
        for &take in self.moves.takes.iter().filter(|&&take| take < heap) {
            self.seen[before[before.len() - take].index()] = true;
        }
    }

    /// Starts on a heap, and gives the least common value that none of its options has.
    ///
    /// Only a split with a rare part can have a common value, so no other is tried.
    pub fn least_common(&mut self, heap: usize, before: &[T]) -> usize {
        self.start(heap, before);
        let seen = &mut self.seen[..];
        for &take in &self.moves.splits {
            for part in self.rare.iter().take_while(|part| take + part.heap < heap) {
                if 2 * part.heap + take != heap {
                    seen[part.value ^ before[before.len() - take - part.heap].index()] = true;
                }
            }
        }
        let missing = (0..seen.len()).find(|&at| !seen[at] && !self.rarity.is_rare(heap, at));
        missing.expect("there is room for a common value above every option")
    }

    /// Takes it as shown, for the heap that was started last, that `value` is an option.
    pub fn grant(&mut self, value: usize) {
        if let Some(seen) = self.seen.get_mut(value) {
            *seen = true;
        }
    }

    /// Goes on with the heap that was started last, to the values below `bound` with no witness.
    ///
    /// They are the values of no option only if the small values reach half of the heap.
    pub fn missing_below(&mut self, heap: usize, before: &[T], bound: usize) -> Vec<usize> {
        let seen = &mut self.seen[..];
        let mut missing: Vec<usize> = (0..bound).filter(|&value| !seen[value]).collect();
        let (mut least, end) = (1, self.small.len().min(heap.div_ceil(2)));
        while least < end && !missing.is_empty() {
            let next = end.min(least + least.clamp(64, 2048));
            for &take in self.moves.splits.iter().take_while(|&&take| 2 * least + take < heap) {
                let smaller = &self.small[least..next.min((heap - take).div_ceil(2))];
                let larger = &before[..=before.len() - take - least];
                let larger = &larger[larger.len() - smaller.len()..];
                if missing.len() <= FEW {
                    let is_sum = |value| any_crossed_sum(smaller, larger, T::narrow(value));
                    missing.retain(|&value| value > T::MAX.index() || !is_sum(value));
                    continue;
                }
                for (&one, &other) in smaller.iter().zip(larger.iter().rev()) {
                    seen[(one ^ other).index()] = true;
                }
                missing.retain(|&value| !seen[value]);
            }
            least = next;
        }
        missing
    }

    /// The value of a heap, if the small values reach half of it. A right `guess` saves time.
    pub fn value(&mut self, heap: usize, before: &[T], guess: usize) -> usize {
        // Every split must be tried to confirm a rare value, so the rare heaps are of no help.
        if self.rarity.is_rare(heap, guess) {
            self.start(heap, before);
            if let Some(&least) = self.missing_below(heap, before, guess + 1).first() {
                return least;
            }
        }
        let common = self.least_common(heap, before);
        self.missing_below(heap, before, common).first().copied().unwrap_or(common)
    }
}
