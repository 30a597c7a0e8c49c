//! Sharing a check among threads and machines, and ending it early.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use super::verdict::Fault;
use crate::error::Error;
use crate::shard::Shard;
use crate::watch::{Progress, Watch};

/// The milliseconds from one look at the watch to the next.
const LOOK_EVERY: u64 = 10;

/// Why a part of the check did not get to its end.
#[derive(Debug)]
pub(super) enum Halt {
    Wrong(Fault),
    /// A limit was reached, or the observer broke.
    Cut(Error),
    /// Another thread has halted, so that this part is not wanted.
    Moot,
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Wrong(fault)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Cut(error)
    }
}

pub(super) type Step<T = ()> = Result<T, Halt>;

/// What the threads of one check share.
pub(super) struct Crew<'a> {
    pub watch: &'a Watch,
    pub shard: Shard,
    threads: usize,
    /// The heaps in the whole check.
    heaps: u64,
    pub recomputed: AtomicU64,
    /// The heaps of other shares, which the last one goes through to count their values.
    pub skimmed: AtomicU64,
    pub undecided: AtomicU64,
    pub snapshots: AtomicU64,
    first_fault: AtomicUsize,
    is_cut: AtomicBool,
    started: Instant,
    next_look: AtomicU64,
}

impl<'a> Crew<'a> {
    pub fn new(watch: &'a Watch, shard: Shard, threads: usize, heaps: u64) -> Self {
        Self {
            watch,
            shard,
            threads,
            heaps,
            recomputed: 0.into(),
            skimmed: 0.into(),
            undecided: 0.into(),
            snapshots: 0.into(),
            first_fault: usize::MAX.into(),
            is_cut: false.into(),
            started: Instant::now(),
            next_look: 0.into(),
        }
    }

    /// A crew for a second pass through all heaps, which keeps its own counts.
    pub fn for_all_shares(&self) -> Self {
        Self::new(self.watch, Shard::WHOLE, self.threads, self.heaps)
    }

    /// Whether this share has the work that cannot be divided, which falls to the last one.
    pub fn has_the_rest(&self) -> bool {
        self.shard.index() == self.shard.count()
    }

    /// Whether some thread was stopped by a limit, so that it may have missed an earlier fault.
    pub fn is_cut(&self) -> bool {
        self.is_cut.load(Relaxed)
    }

    /// Halts unless work at `heap` is still wanted. It may be called every microsecond.
    pub fn go_on(&self, heap: usize) -> Step {
        if self.is_cut() || heap > self.first_fault.load(Relaxed) {
            return Err(Halt::Moot);
        }
        let now = self.started.elapsed().as_millis() as u64;
        if now >= self.next_look.load(Relaxed) {
            self.next_look.store(now + LOOK_EVERY, Relaxed);
            self.watch.look(self.progress()).inspect_err(|_| self.is_cut.store(true, Relaxed))?;
        }
        Ok(())
    }

    fn progress(&self) -> Progress<'static> {
        let share = self.heaps.div_ceil(self.shard.count().into());
        let done = self.recomputed.load(Relaxed).min(share);
        let progress = Progress::heaps(done, "checking").of(share);
        match self.skimmed.load(Relaxed) {
            0 => progress,
            // Skimming may take most of the time, so the rate of checking foretells nothing.
            skimmed => progress.in_pass((done + skimmed).min(self.heaps), self.heaps),
        }
    }

    pub fn count(&self, heaps: usize) {
        self.recomputed.fetch_add(heaps as u64, Relaxed);
    }

    /// Does the `pieces` in order, on as many threads as can have `bytes` of memory each.
    pub fn share<P: Sync>(
        &self,
        pieces: &[P],
        bytes: u64,
        work: impl Fn(&P) -> Step + Sync,
    ) -> Step {
        if pieces.is_empty() {
            return Ok(());
        }
        let _lease = self.watch.lease(bytes, "the check")?;
        // The other half of the room is left for the lists that the threads add to.
        let helpers = (self.watch.room() / 2 / bytes.max(1)) as usize;
        let helpers = helpers.min(self.threads.min(pieces.len()) - 1);
        let lease = self.watch.lease(bytes * helpers as u64, "the check");
        let (next, halts) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let worker = || {
            while let Some(piece) = pieces.get(next.fetch_add(1, Relaxed)) {
                let Err(halt) = work(piece) else { continue };
                match &halt {
                    Halt::Wrong(fault) => _ = self.first_fault.fetch_min(fault.place, Relaxed),
                    Halt::Cut(_) => self.is_cut.store(true, Relaxed),
                    Halt::Moot => {}
                }
                return halts.lock().unwrap_or_else(PoisonError::into_inner).push(halt);
            }
        };
        thread::scope(|scope| {
            for _ in (0..helpers).filter(|_| lease.is_ok()) {
                // If the system has no thread to give, the others do its work.
                let _ = thread::Builder::new().spawn_scoped(scope, worker);
            }
            worker();
        });
        let halts = halts.into_inner().unwrap_or_else(PoisonError::into_inner);
        let first = halts.into_iter().min_by_key(|halt| match halt {
            Halt::Wrong(fault) => (0, fault.place),
            Halt::Cut(_) => (1, 0),
            Halt::Moot => (2, 0),
        });
        first.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_skims_shows_its_way_through_all_heaps() {
        let watch = Watch::default();
        let crew = Crew::new(&watch, Shard::new(4, 4).unwrap(), 1, 1000);
        let pass = || crew.progress().pass.map(|pass| (pass.done, pass.total));
        crew.count(100);
        assert_eq!(pass(), None);
        crew.skimmed.store(500, Relaxed);
        assert_eq!((crew.progress().done, pass()), (100, Some((600, 1000))));
    }
}
