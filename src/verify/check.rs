//! How much to check, and what a check has covered.

use crate::Shard;

/// How much of a run to check. The default is a sample, which takes a few seconds.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub(super) full: bool,
    pub(super) shard: Shard,
}

impl Default for Check {
    fn default() -> Self {
        Self { full: false, shard: Shard::WHOLE }
    }
}

impl Check {
    /// Checks every heap.
    #[must_use]
    pub fn full(self) -> Self {
        Self { full: true, ..self }
    }

    /// Does only this part of the check. Together the parts cover everything.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Whether every heap is checked here.
    pub(crate) fn is_complete(self) -> bool {
        self.full && self.shard == Shard::WHOLE
    }

    /// Says what a mismatch shows. Unless all earlier heaps were checked, the fault may be theirs.
    pub(super) fn describe(self, heap: usize, stored: u32, derived: u32) -> String {
        if self.is_complete() {
            return format!("heap {heap} is stored as {stored}, but its value is {derived}");
        }
        format!(
            "heap {heap} is stored as {stored}, but the values before it give {derived}; \
             the first bad heap is this or an earlier one, and a full check finds it"
        )
    }
}

/// What a check that found nothing wrong has covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The heaps that the run has computed.
    pub heaps: u64,
    /// The blocks whose checksums were checked.
    pub blocks: usize,
    /// The heaps whose values were recomputed, with a witness for every smaller value.
    pub recomputed: u64,
    /// The heaps whose values were derived again, if only from the rare heaps.
    pub derived: u64,
    /// The snapshots of a window that were derived again.
    pub snapshots: u64,
    /// Heaps from before a window began whose witnesses lie deeper than it keeps.
    ///
    /// A full check leaves none, if all values up to the last of them fit in memory.
    pub undecided: u64,
    /// Whether the run has a proved period, whose conditions were checked against the values.
    pub period: bool,
}
