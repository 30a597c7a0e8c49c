//! One byte of each value of the history, so that a vector holds 32 splits.

use std::ops::Range;

use super::history::Mirror;
use super::state::State;
use crate::values::Recent;

#[derive(Default)]
pub(super) struct Bytes {
    prefix: Mirror<u8>,
    recent: Recent<u8>,
}

impl Bytes {
    /// Catches up with one `byte` of the heaps below `end`, as far back as a hunt goes.
    pub fn follow(&mut self, state: &State, byte: usize, end: usize) {
        let (Self { prefix, recent }, history) = (self, &state.history);
        let keep = history.hunt_depth().saturating_add(state.moves.longest + 1);
        let small = history.prefix.len().min(history.hunt_depth().saturating_add(1)).min(end);
        let first = end.saturating_sub(keep).max(history.recent.base);
        if prefix.len() > small {
            *prefix = Mirror::default();
        }
        let new = history.prefix.descending(prefix.len()..small);
        prefix.extend(new.iter().rev().map(|value| (value >> (8 * byte)) as u8));
        if recent.end() < first {
            *recent = Recent::starting_at(first);
        }
        let new = history.ascending(recent.end()..end);
        recent.cells.extend(new.iter().map(|value| (value >> (8 * byte)) as u8));
        recent.slide(keep);
    }

    /// The memory that they take.
    pub fn len(&self) -> usize {
        self.prefix.len() + self.recent.cells.len()
    }

    /// The two parts of the splits of `total` whose smaller part is in `smaller`, lined up.
    #[inline(always)]
    pub fn splits(&self, total: usize, smaller: Range<usize>) -> (&[u8], &[u8]) {
        let larger = total + 1 - smaller.end..total + 1 - smaller.start;
        (self.prefix.descending(smaller), self.recent.slice(larger))
    }
}
