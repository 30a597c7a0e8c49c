//! The state of a run.

use std::time::Duration;

use super::{Run, Stats};
use crate::Result;
use crate::period::{self, Verdict};
use crate::table::Table;

/// Where a run stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// The last heap that is safely stored, or that a window run has settled by proving a period.
    pub last_heap: Option<u64>,
    /// Whether the run keeps only a window, or will once the game's rare heaps have settled.
    pub wants_window: bool,
    /// The window, once it has begun.
    pub window: Option<WindowInfo>,
    /// Bytes for each stored value.
    pub width: usize,
    /// The size of the table's file, or 0 in memory.
    pub bytes: u64,
    /// Whether another run is writing the table now.
    pub running: bool,
    /// The time spent computing the table, over all runs.
    pub time: Duration,
    /// Heaps a second, when the table last grew.
    pub rate: u64,
    /// What is known of a period so far.
    pub verdict: Verdict,
}

/// What a window run keeps.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WindowInfo {
    /// The largest smaller part of a split that can serve as a witness.
    pub depth: u64,
    /// The number of snapshots.
    pub snapshots: usize,
    /// Heaps from one snapshot to the next.
    pub spacing: u64,
}

impl Run {
    /// Where the run stands. This reads no values.
    pub fn info(&self) -> Info {
        let mut info = Info {
            last_heap: self.len().checked_sub(1),
            wants_window: self.fold_at.is_some(),
            window: self.window.as_ref().map(|window| WindowInfo {
                depth: self.table.len() - 1,
                snapshots: window.snapshots.len(),
                spacing: window.spacing,
            }),
            width: self.table.width(),
            bytes: 0,
            running: false,
            time: Duration::ZERO,
            rate: 0,
            verdict: self.verdict.clone(),
        };
        if let Table::File(file) = &self.table {
            (info.bytes, info.running) = (file.bytes(), file.is_busy());
            let notes = file.notes();
            (info.time, info.rate) = (Duration::from_millis(notes.milliseconds), notes.rate);
            if notes.covered > 0 && self.verdict.proved().is_some() {
                info.last_heap = info.last_heap.max(Some(notes.covered));
            }
        }
        info
    }

    /// What the heaps computed so far say: their figures, and the verdict on a period.
    ///
    /// There are no figures if there is no heap, or if the values are too large for a histogram.
    /// This computes no new heap and writes nothing.
    pub fn summary(&mut self) -> Result<(Option<Stats>, Verdict)> {
        let stats = match self.count_all() {
            Ok(()) => (self.len() > 0).then(|| self.tally.stats(&self.game)),
            Err(error) if error.is_bad_input() => None,
            Err(error) => return Err(error),
        };
        if self.window.is_none() && self.verdict.proved().is_none() {
            self.verdict = period::examine(&self.game, self.table.all()?);
        }
        Ok((stats, self.verdict.clone()))
    }
}
