//! The smaller parts whose splits are marked before the hunt.
//!
//! Parts are not alike. Some have a value that is unusual for their place, and those make the sums
//! that other splits hardly ever have. A hunt finds them for free: its last witnesses are those of
//! the hardest values. So they join the sample, and its oldest parts leave. Whatever the sample
//! then lacks is hunted again, and so comes back.

use std::collections::VecDeque;

use super::heap::Witness;
use super::spread::Spread;
use crate::engine::state::State;
use crate::kernel::Tap;
use crate::tuning::{LEARNED_PER_HUNT, SAMPLE_RENEWAL};

#[derive(Default)]
pub(super) struct Sample {
    /// The oldest first.
    parts: VecDeque<usize>,
    /// How many of them have come since the last renewal.
    fresh: usize,
    /// Whether the last renewal brought in some.
    pub has_learned: bool,
}

impl Sample {
    /// Takes the last `witnesses` of a heap's hunt that its `value` needed.
    pub fn learn(&mut self, witnesses: &[Witness], value: u16) {
        let needed = witnesses.iter().rev().filter(|witness| witness.value < value);
        for witness in needed.take(LEARNED_PER_HUNT) {
            self.parts.push_back(witness.part);
            self.fresh += 1;
        }
    }

    /// Whether a renewal to `wanted` parts would change enough to pay.
    pub fn is_stale(&self, wanted: usize) -> bool {
        let missing = wanted.saturating_sub(self.parts.len());
        SAMPLE_RENEWAL * (self.fresh + missing) > wanted
    }

    /// At most `wanted` parts, in ascending order. Until enough have been learned, others fill in.
    pub fn renew(&mut self, state: &State, wanted: usize) -> Vec<Tap> {
        let smaller = state.smaller_parts();
        self.parts.retain(|part| smaller.contains(part));
        self.parts.drain(..self.parts.len().saturating_sub(wanted));
        let mut order = Spread::new(smaller.len());
        for _ in self.parts.len()..wanted.min(smaller.len()) {
            self.parts.push_front(smaller.start + order.next());
        }
        self.has_learned = std::mem::take(&mut self.fresh) > 0 && !self.parts.is_empty();
        let mut heaps = Vec::from(self.parts.clone());
        heaps.sort_unstable();
        heaps.dedup();
        heaps.into_iter().map(|heap| Tap { heap, value: state.history.prefix.get(heap) }).collect()
    }
}
