//! Sharing a check among threads and machines, and cutting a sample short.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::check::Check;
use crate::Result;

/// Is told how many heaps are done. An error stops the check.
pub(super) type Report<'a> = dyn FnMut(u64) -> Result<()> + 'a;

/// How long each part of a sample takes at most.
const SAMPLE_TIME: Duration = Duration::from_secs(3);

/// Something wrong at a heap.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mismatch {
    pub heap: u64,
    pub problem: String,
}

/// What the threads of one check share.
pub(super) struct Crew {
    pub check: Check,
    pub threads: usize,
    /// Heaps whose values were derived again, and those of them with every witness found.
    pub derived: AtomicU64,
    pub certified: AtomicU64,
    pub undecided: AtomicU64,
    pub last_undecided: AtomicU64,
    pub snapshots: AtomicU64,
    halted: AtomicBool,
    first_bad: AtomicU64,
}

impl Crew {
    pub fn new(check: Check, threads: usize) -> Self {
        let [derived, certified, undecided, last_undecided, snapshots] = Default::default();
        let (halted, first_bad) = (false.into(), u64::MAX.into());
        Self {
            check,
            threads,
            derived,
            certified,
            undecided,
            last_undecided,
            snapshots,
            halted,
            first_bad,
        }
    }

    /// Whether work at `heap` is no longer wanted.
    pub fn is_done_with(&self, heap: u64) -> bool {
        self.halted.load(Relaxed) || heap > self.first_bad.load(Relaxed)
    }

    /// Does this shard's share of `count` pieces of work, and gives the first mismatch in them.
    pub fn share(
        &self,
        count: usize,
        report: &mut Report<'_>,
        work: impl Fn(usize) -> Result<(), Mismatch> + Sync,
    ) -> Result<Option<Mismatch>> {
        let mut pieces: Vec<usize> =
            (0..count).filter(|&piece| self.check.shard.holds(piece)).collect();
        if !self.check.full {
            // The last piece first, then ever closer ones, spread over the whole run.
            pieces.sort_by_key(|piece| (count - 1 - piece).reverse_bits());
        }
        let (next, started) = (AtomicUsize::new(0), Instant::now());
        self.halted.store(false, Relaxed);
        std::thread::scope(|scope| {
            let (sender, found) = mpsc::channel();
            for _ in 0..self.threads.min(pieces.len()) {
                let (sender, work, next, pieces) = (sender.clone(), &work, &next, &pieces);
                scope.spawn(move || {
                    while let Some(&piece) = pieces.get(next.fetch_add(1, Relaxed)) {
                        if let Err(mismatch) = work(piece) {
                            self.first_bad.fetch_min(mismatch.heap, Relaxed);
                            let _ = sender.send(mismatch);
                        }
                    }
                });
            }
            drop(sender);
            let (mut mismatches, mut outcome) = (Vec::new(), Ok(()));
            loop {
                match found.recv_timeout(Duration::from_millis(100)) {
                    Ok(mismatch) => mismatches.push(mismatch),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {}
                }
                let done =
                    self.derived.load(Relaxed).saturating_mul(self.check.shard.count().into());
                outcome = outcome.and_then(|()| report(done));
                let timed_out = !self.check.full && started.elapsed() > SAMPLE_TIME;
                self.halted.store(timed_out || outcome.is_err(), Relaxed);
            }
            outcome.map(|()| mismatches.into_iter().min())
        })
    }
}
