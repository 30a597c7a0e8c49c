//! Confirming many given values at once.
//!
//! To compute a value one needs those before it. To check given values there is no such chain: each
//! only has to be the mex of its options, and so a whole batch of heaps can try the same move
//! together. A common value is right if
//!
//! 1. no *tap* reaches it. A tap is a move that leaves one heap, or splits off a rare heap, and no
//!    other move can reach a common value;
//! 2. each smaller value has a witness: a tap if it is common, and any move if it is rare.
//!
//! There are two tests of this, [`Strike`] and [`Sweep`]. They only ever vouch for a heap. The scalar
//! code settles any other, a *doubt*.

use std::ops::Range;

use super::batch::{BATCH, Batch, Setting, Witnesses, batches};
use super::loops::{LANES, Value};
use super::strike::{self, Strike};
use super::sweep::{self, Sweep};

/// From so many taps on, or with values from so large on, a sweep is the quicker test.
const MANY_TAPS: usize = 2500;
const LARGE_VALUES: usize = 1024;

/// The splits with a rare part in a batch, at most. An engine proposes it in a fraction of a second.
const BATCH_TAPS: usize = 1 << 30;

/// Which test suits some heaps, and what it takes.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub sweeps: bool,
    pub bytes: u64,
    /// The most heaps in a batch.
    pub batch: usize,
}

impl Plan {
    /// For values below `bound`, with `room` bytes to spare.
    pub fn new<T>(setting: Setting<'_, T>, bound: usize, room: u64) -> Self {
        let (taps, swept) = (setting.taps(), sweep::bytes(bound));
        let sweeps = (taps >= MANY_TAPS || bound >= LARGE_VALUES) && swept <= room / 2;
        let reach = setting.rare.last().map_or(0, |last| last.heap) + setting.moves.longest;
        let bytes = if sweeps { swept } else { strike::bytes(bound, reach, room) };
        Self {
            sweeps,
            bytes,
            batch: (BATCH_TAPS / (1 + taps)).clamp(1, BATCH).next_multiple_of(LANES),
        }
    }

    /// Cuts `heaps` into those that are tested at once. Wrong values can make a sweep slow, so the doubts
    /// of each of its tiles are settled before the next.
    pub fn steps(self, heaps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        batches(heaps, if self.sweeps { LANES } else { self.batch })
    }
}

pub(super) enum Bulk<'a, T> {
    Strike(Box<Strike<'a, T>>),
    Sweep(Box<Sweep<'a, T>>),
}

impl<'a, T: Value + Into<u16>> Bulk<'a, T> {
    pub fn new(setting: Setting<'a, T>, plan: Plan) -> Self {
        match plan.sweeps {
            true => Self::Sweep(Box::new(Sweep::new(setting))),
            false => Self::Strike(Box::new(Strike::new(setting, plan.bytes))),
        }
    }

    /// Those of `heaps`, in order, that are not shown to be common and the mex of their options.
    ///
    /// They are one of the plan's steps, and `values` ends with theirs.
    pub fn doubts(&mut self, heaps: Range<usize>, values: &[T], wanted: Witnesses) -> Vec<usize> {
        match self {
            Self::Strike(test) => test.doubts(&Batch { heaps, values }, wanted),
            Self::Sweep(test) => test.doubts(&Batch { heaps, values }, wanted),
        }
    }
}
