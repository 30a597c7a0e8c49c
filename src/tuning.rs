//! The tuning constants of runs, with what each trades against what. The engines keep their own.
//!
//! None of them changes a value or a proof. `docs/glossary.md` defines the terms.

use std::time::Duration;

/// The sizes at which a run changes its ways. Tests lower them, to get there quickly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    /// The depth unless another is asked for. More costs memory traffic, and less means more heaps
    /// that need a deep witness.
    pub depth: u64,
    /// A window deepens by itself up to here, which keeps it in a few hundred megabytes.
    pub deepest: u64,
    /// A run that folds unasked does so at this heap, for a request of over twice as many. The values
    /// before it prove most known periods.
    pub fold_at: u64,
    /// Records and rare heaps below this are too many, and too ordinary, to be events.
    pub first_notable: u64,
    /// The most bytes of thin sheets. More serves further taps in fewer steps, but from a slower cache.
    pub sheet_bytes: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            depth: 1 << 20,
            deepest: 1 << 26,
            fold_at: 1 << 25,
            first_notable: 10_000,
            sheet_bytes: 1 << 19,
        }
    }
}

// Runs.

/// About how long the engine works between two reports. Longer delays Ctrl-C, and shorter empties
/// the pipeline between the threads more often.
pub(crate) const SLICE: Duration = Duration::from_millis(100);

/// The heaps in the first slice, which has to be quick for the slowest game. Later ones double.
pub(crate) const FIRST_SLICE: u64 = 64;

/// The most heaps in a batch that has to be copied or computed. It should fit the second-level cache.
pub(crate) const BATCH: u64 = 1 << 16;

/// How long to look for a period before a request is refused as too large.
pub(crate) const TRIAL: Duration = Duration::from_secs(3);

/// A search that is out of time gets as long again to sum up what it has found, and at least this.
pub(crate) const LEAST_GRACE: Duration = Duration::from_secs(1);

/// The time between checkpoints is a quarter of the run so far, within these bounds. Shorter loses
/// less in a crash, and longer syncs less.
pub(crate) const SOONEST_CHECKPOINT: Duration = Duration::from_millis(100);
pub(crate) const LATEST_CHECKPOINT: Duration = Duration::from_secs(4);

/// Each checkpoint of a window writes its whole state. So checkpoints come seldom enough to write
/// no more than this many values a second.
pub(crate) const STATE_PER_SECOND: u64 = 1 << 20;

/// This many new bytes also start a checkpoint, so that the disk keeps up with the engine.
pub(crate) const BACKLOG: u64 = 1 << 23;

/// A call that adds at most this many heaps is small. After `SMALL_CALLS` of them in quick
/// succession, they share their checkpoints. That saves syncs, but readers see the heaps a moment later.
pub(crate) const SMALL_CALL_HEAPS: u64 = 256;
pub(crate) const SMALL_CALLS: u32 = 4;

/// A run does not fold unasked to reach a single value past this heap, since nothing would be
/// printed for hours, and nothing kept.
pub(crate) const FARTHEST_VALUE: u64 = 1 << 34;

/// A query takes at most half of a disk's free space. Of its last `SPARED_DISK` bytes it takes at
/// most `SHARE_OF_FULL_DISK`, which still lets small tables grow.
pub(crate) const SPARED_DISK: u64 = 1 << 30;
pub(crate) const SHARE_OF_FULL_DISK: u64 = 1 << 24;

/// A query asks for the free space again after this many heaps at most.
pub(crate) const LONGEST_STRETCH: u64 = 1 << 24;

/// Each further thread of an engine takes up to 7 MB that no lease covers, most of it freed memory
/// that the allocator keeps for that thread. So it is started only for so many bytes of the budget.
pub(crate) const BUDGET_PER_THREAD: u64 = 36_000_000;

/// A journal is written afresh when this much of it is out of date. Less saves disk, more saves writes.
pub(crate) const JOURNAL_SLACK: u64 = 1 << 24;

/// A stored proof that rests on up to this many heaps is checked in full when its table is opened.
/// Of a longer one, so many stretches are compared. More of either makes opening slower.
pub(crate) const PROOF_CHECK: u64 = 1 << 25;
pub(crate) const PROOF_STRETCHES: u64 = 4;

/// How long a repair seeks wrong values. It is as long as `verify` does, so it finds what that found.
pub(crate) const REPAIR_CHECK: Duration = Duration::from_secs(60);

/// How long a repair computes the heaps of a window's lost checkpoint, which held a few seconds' work.
pub(crate) const REPAIR_REGAIN: Duration = Duration::from_secs(10);

/// The usual depth is at most the budget divided by this. Before the engine starts to forget, it
/// holds twice the depth in heaps at 12 bytes each, and that should take only half of the budget.
pub(crate) const BYTES_PER_DEPTH: u64 = 48;

/// With every value kept, a deep witness is cheap to find, so the engine starts with the usual depth
/// divided by this. It then begins to forget sooner, and its values stay in a nearer cache.
pub(crate) const SHALLOWER_START: u64 = 4;

/// However small the budget, the depth is at least this.
pub(crate) const LEAST_DEPTH: u64 = 1 << 12;

/// A sliding buffer drops its old cells in one move, once they are `SLACK_FACTOR` times as many as it
/// keeps, or `SLACK` in a long one. More wastes memory, and less moves the kept cells more often.
pub(crate) const SLACK_FACTOR: usize = 3;
pub(crate) const SLACK: usize = 1 << 22;

// Windows.

/// The most snapshots, and the most values in all of them. More makes old heaps quicker to reach,
/// and the table larger.
pub(crate) const MOST_SNAPSHOTS: usize = 1024;
pub(crate) const SNAPSHOT_VALUES: usize = 1 << 23;

/// Those bounds would leave a long state hardly a snapshot, and one deep witness would then cost a
/// replay of half the run. So it gets `LONG_SNAPSHOTS` if they hold at most `LONG_SNAPSHOT_VALUES`,
/// and two in any case.
pub(crate) const LONG_SNAPSHOTS: usize = 8;
pub(crate) const LONG_SNAPSHOT_VALUES: usize = 150_000_000;

/// Snapshots start out one depth apart, within these bounds. Closer ones would save no time.
pub(crate) const CLOSEST_SNAPSHOTS: u64 = 1 << 13;
pub(crate) const FIRST_SPACING: u64 = 1 << 18;

/// The depth of a survey's windows, and of one that is made to be packed. A game that needs more
/// deepens its own.
pub(crate) const SMALL_DEPTH: u64 = 1 << 16;

/// A packed table drops every other snapshot until it has this size, or this many of them. Fewer
/// make old heaps slower to reach, and a period later to be noticed.
pub(crate) const PACKED_BYTES: u64 = 295_000;
pub(crate) const PACKED_SNAPSHOTS: u64 = 16;

/// The summary of a shorter run leaves out the score, which would take far longer than the run did.
pub(crate) const SCORED_FROM: u64 = 1_000_000;

/// The most landmarks. A recurrence is noticed, and a lower bound falls short, by up to one gap
/// between them. Each takes about 12 kB.
pub(crate) const MOST_LANDMARKS: u64 = 128;

/// Two deep witnesses within this many snapshots' spacing make the window deeper. Each costs a
/// replay of about one spacing, while depth costs memory.
pub(crate) const DEEPEN_WITHIN: u64 = 8;

/// The least first piece of a lap, which then doubles. Most deep witnesses lie just past the depth.
pub(crate) const FIRST_PIECE: u64 = 1 << 16;

/// The largest piece of a window's lap. Each piece may need a replay, and takes memory.
pub(crate) const LARGEST_PIECE: u64 = 1 << 24;

// Masks.

/// A game is sparse if at most one heap in this many is rare.
pub(crate) const HEAPS_PER_RARE_HEAP: u64 = 16;

/// How many of the masks with the fewest rare heaps are compared by their last rare heap.
pub(crate) const RIVAL_MASKS: usize = 8;

/// With at most this many rare heaps in the last half of a run, they have settled: each further one
/// is an event, and gets a lap of its own. More would make those laps a cost.
pub(crate) const SETTLED: usize = 24;

/// In a shorter run than this, few rare heaps are no sign that they have settled.
pub(crate) const SETTLES_FROM: u64 = 1 << 14;

/// Before this heap a mask says nothing.
pub(crate) const FIRST_REVIEW: usize = 64;

/// The latest values that the engine always keeps: enough to review, and to read a batch back.
pub(crate) const LEAST_KEPT: usize = (1 << 18) + (1 << 15);
