//! When a run makes a checkpoint, and what goes into it.

use std::time::{Duration, Instant};

use super::kept::Kept;
use crate::error::Result;
use crate::period::{Period, Verdict};
use crate::table::{Proved, TableFile};
use crate::tuning;

/// What a table's header says of a verdict.
pub(super) fn proof_to_store(verdict: &Verdict) -> Option<Proved> {
    let Period { period, preperiod, saltus } = verdict.proved()?;
    Some(Proved { period, preperiod, saltus, proof: verdict.proof()?.to_string() })
}

/// The work since the last checkpoint.
pub(super) struct Saver {
    heaps: u64,
    time: Duration,
    started: Instant,
    saved: Instant,
    /// How many calls in a row have each added a few heaps, straight after a checkpoint.
    small_calls: u32,
}

impl Default for Saver {
    fn default() -> Self {
        let now = Instant::now();
        Self { heaps: 0, time: Duration::ZERO, started: now, saved: now, small_calls: 0 }
    }
}

impl Saver {
    /// Notes that so many heaps took so long.
    pub fn add(&mut self, heaps: u64, time: Duration) {
        self.heaps += heaps;
        self.time += time;
    }

    /// Whether a checkpoint should start in the middle of a call.
    pub fn is_due(&self, file: &TableFile, kept: &Kept) -> bool {
        let state = kept.window().map_or(0, |window| window.size().reach);
        let interval = (self.started.elapsed() / 4)
            .clamp(tuning::SOONEST_CHECKPOINT, tuning::LATEST_CHECKPOINT)
            .max(Duration::from_secs(state / tuning::STATE_PER_SECOND));
        file.backlog().is_some_and(|new| new >= tuning::BACKLOG || self.saved.elapsed() >= interval)
    }

    /// Whether a call that added so many heaps may leave them to a later call's checkpoint.
    pub fn may_wait(&mut self, heaps: u64) -> bool {
        let is_small =
            heaps <= tuning::SMALL_CALL_HEAPS && self.saved.elapsed() < tuning::SOONEST_CHECKPOINT;
        self.small_calls =
            if is_small { self.small_calls.saturating_add(heaps.min(1) as u32) } else { 0 };
        self.small_calls > tuning::SMALL_CALLS
    }

    /// Starts a checkpoint, if there is anything new. `slack` is the journal's, in bytes.
    pub fn start(&mut self, file: &mut TableFile, kept: &mut Kept, slack: u64) -> Result<()> {
        let (heaps, time) = (std::mem::take(&mut self.heaps), std::mem::take(&mut self.time));
        let notes = file.notes_mut();
        notes.milliseconds = notes.milliseconds.saturating_add(time.as_millis() as u64);
        if heaps > 0 && (time >= tuning::SOONEST_CHECKPOINT || notes.milliseconds < 1000) {
            notes.rate = (heaps as f64 / time.as_secs_f64()) as u64;
        }
        notes.proved = proof_to_store(kept.verdict()).or(notes.proved.take());
        if let Kept::Window(window) = kept {
            window.save(file, slack)?;
        }
        self.saved = Instant::now();
        file.checkpoint()
    }

    /// Notes that the checkpoint is on the disk.
    pub fn finished(&mut self) {
        self.saved = Instant::now();
    }
}
