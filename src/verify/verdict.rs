//! What a check found, and what it covered.

use std::fmt::Display;

use serde::Serialize;

use super::claims::PeriodClaim;
use crate::error::Error;
use crate::shard::Shard;

/// The verdict of a check. It serializes as the output of `verify --table --json`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The game's code.
    pub(crate) game: String,
    /// True if the whole share was checked and is right, false if there is a `fault`, and `None`
    /// if the check was `stopped` before either was known.
    pub(crate) ok: Option<bool>,
    /// Which share of the check this is, of how many.
    pub(crate) shard: [u32; 2],
    /// The heaps that the run has computed.
    pub(crate) heaps: u64,
    /// The blocks whose checksums were checked.
    pub(crate) blocks: usize,
    /// The heaps whose values were shown to follow from those before them.
    pub heaps_recomputed: u64,
    /// Those, and the undecided ones.
    pub(crate) heaps_derived: u64,
    /// The heaps for which a witness was still being sought when the check ended.
    pub(crate) heaps_undecided: u64,
    /// The snapshots of a window that agree with the values.
    pub(crate) snapshots: u64,
    /// Whether a period was shown to hold for ever, and it and its preperiod to be the least.
    pub(crate) period_checked: bool,
    /// The lower bound on preperiod + period that was shown to hold.
    pub(crate) lower_bound: Option<u64>,
    /// Whether the statistics that a window stores were counted again, and agree.
    pub(crate) statistics_checked: bool,
    /// What is wrong.
    pub(crate) fault: Option<Fault>,
    /// What ended the check early.
    #[serde(serialize_with = "Error::name_limit")]
    pub(crate) stopped: Option<Error>,
}

impl Verified {
    /// The verdict of a check that a limit ended before it had covered anything.
    pub(crate) fn cut_off(game: String, shard: Shard, limit: Error) -> Self {
        let shard = [shard.index(), shard.count()];
        Self { game, shard, stopped: Some(limit), ..Self::default() }
    }
}

/// A claim that is false.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of claim.
    pub claim: Claim,
    /// The heap of the value, snapshot, landmark or event.
    ///
    /// A wrong value is the first one, unless the check was a share or was stopped.
    pub heap: Option<u64>,
    /// What is wrong, in words.
    pub problem: String,
    /// The heap at which it showed. Of several faults, the one that shows first is reported.
    #[serde(skip)]
    pub(super) place: usize,
    /// Which period is false, if one is.
    #[serde(skip)]
    pub(crate) period: Option<PeriodClaim>,
}

/// The kinds of claim that a run makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Claim {
    /// The nim-value of a heap.
    Value,
    /// A window's copy of the values before a heap.
    Snapshot,
    /// The hashes by which a window notices a period.
    Landmark,
    /// A logged event.
    Log,
    /// A window's counts of the values.
    Statistics,
    /// A period, with its preperiod and saltus.
    Period,
    /// A lower bound on preperiod + period.
    LowerBound,
}

impl Claim {
    /// A fault in this claim, which concerns no one heap.
    pub(super) fn fails(self, problem: impl Display) -> Fault {
        let problem = problem.to_string();
        Fault { claim: self, heap: None, problem, place: usize::MAX, period: None }
    }

    pub(super) fn fails_at(self, heap: usize, problem: impl Display) -> Fault {
        Fault { heap: Some(heap as u64), ..self.fails(problem).showing_at(heap) }
    }
}

impl Fault {
    pub(super) fn showing_at(self, place: usize) -> Self {
        Self { place, ..self }
    }

    pub(super) fn wrong_value(heap: usize, stored: usize, value: impl Display) -> Self {
        let problem =
            format!("heap {heap} is stored as {stored}, but the values before it give {value}");
        Claim::Value.fails_at(heap, problem)
    }
}
