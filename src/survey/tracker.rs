//! What the threads of a survey share: its rows, its journal, its progress and its clock.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::journal::{Journal, Spent};
use super::row::{GOT_NO_FURTHER, Row, Status};
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::watch::{Progress, Watch};

/// Whoever hears of proofs, of files that were folded and of damage that was mended.
pub(super) type Listener = dyn Fn(&str) + Send + Sync;

pub(super) struct Tracker {
    pub watch: Watch,
    pub note: Arc<Listener>,
    journal: Arc<Journal>,
    rows: Mutex<Rows>,
    /// The standard forms that are solved or have used their budget, and all of them.
    done: AtomicUsize,
    total: usize,
    /// The games that have outlasted the quick look and are running now, with their heaps.
    running: Mutex<BTreeMap<String, u64>>,
    stopped: AtomicBool,
    /// Why the journal cannot be written. That ends the survey, since its work would be lost.
    fault: Mutex<Option<Error>>,
    /// What befell the first game that failed.
    failure: Mutex<Option<Error>>,
    clock: Option<Clock>,
    debt: Mutex<Option<Debt>>,
}

/// The time that the games may still take, if each has a time of its own.
struct Debt {
    owed: Duration,
    /// When a turn last ended, and how many games run at once.
    since: Instant,
    slots: usize,
}

/// The account of a total time.
pub(super) struct Clock {
    total: Duration,
    before: Spent,
    since: Mutex<Stopwatch>,
}

impl Clock {
    /// Counts from now on, after what was spent `before`.
    pub fn start(total: Duration, before: Spent) -> Self {
        Self { total, before, since: Stopwatch::start().into() }
    }

    fn spent(&self) -> Spent {
        let since = locked(&self.since).elapsed().as_secs_f64();
        Spent { total_seconds: self.before.total_seconds + since, ..self.before }
    }
}

/// What a survey has when its threads have ended.
pub(super) struct Ending {
    pub rows: Rows,
    pub failure: Option<Error>,
    pub stopped: bool,
}

/// A turn that panics leaves nothing here half done.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tracker {
    /// The tracker of so many standard `forms`.
    pub fn new(
        watch: Watch,
        note: Arc<Listener>,
        journal: Arc<Journal>,
        rows: Rows,
        forms: usize,
        clock: Option<Clock>,
    ) -> Self {
        Self {
            watch,
            note,
            journal,
            rows: rows.into(),
            done: 0.into(),
            total: forms,
            running: Mutex::default(),
            stopped: false.into(),
            fault: None.into(),
            failure: None.into(),
            clock,
            debt: None.into(),
        }
    }

    pub fn rows(&self) -> MutexGuard<'_, Rows> {
        locked(&self.rows)
    }

    /// What is left of the total time, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        let clock = self.clock.as_ref()?;
        let spent = Duration::try_from_secs_f64(clock.spent().total_seconds);
        Some(clock.total.saturating_sub(spent.unwrap_or_default()))
    }

    /// Notes that the games may take this long in all, with so many running at once.
    pub fn owe(&self, owed: Duration, slots: usize) {
        *locked(&self.debt) = Some(Debt { owed, since: Instant::now(), slots });
    }

    /// Notes that a turn has used this much of that, or made it needless.
    pub fn repay(&self, time: Duration) {
        if let Some(debt) = &mut *locked(&self.debt) {
            (debt.owed, debt.since) = (debt.owed.saturating_sub(time), Instant::now());
        }
    }

    /// About the longest that a timed survey may still take, with so many standard forms `done`.
    fn time_to_end(&self, done: usize) -> Option<Duration> {
        let by_games = locked(&self.debt).as_ref().map(|debt| {
            // A game's time cannot be shared among threads, so the last round may be nearly empty.
            let games = self.total.saturating_sub(done).max(1);
            let rounds = games.div_ceil(debt.slots);
            (debt.owed / games as u32 * rounds as u32).saturating_sub(debt.since.elapsed())
        });
        by_games.into_iter().chain(self.time_left()).min()
    }

    pub fn is_late(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Shows how many heaps a running game has, or with `None` that its turn is over.
    pub fn show(&self, game: &str, heaps: Option<u64>) {
        match heaps {
            Some(heaps) => locked(&self.running).insert(game.into(), heaps),
            None => locked(&self.running).remove(game),
        };
    }

    /// Tells the observer how far the survey is, now that so many `more` standard forms are done.
    pub fn count(&self, more: usize) {
        if let Some(clock) = self.clock.as_ref().filter(|clock| locked(&clock.since).is_due()) {
            self.record(&clock.spent());
        }
        // With this lock held, the observer never sees the count go back.
        let running = locked(&self.running);
        let games: Vec<_> =
            running.iter().map(|(game, heaps)| format!("{game} at heap {heaps}")).collect();
        let (done, activity) = (self.done.fetch_add(more, Relaxed) + more, games.join(", "));
        let progress = Progress::new(done as u64, "standard forms", &activity);
        let progress = Progress { time_left: self.time_to_end(done), ..progress };
        if self.watch.look(progress.of(self.total as u64)).is_err() {
            self.stopped.store(true, Relaxed);
        }
    }

    pub fn record(&self, line: &impl serde::Serialize) {
        if let Err(error) = self.journal.record(line) {
            self.stopped.store(true, Relaxed);
            locked(&self.fault).get_or_insert(error);
        }
    }

    /// Puts an error into the rows at `places`. If the folder `had_rows` there, their verdicts stay.
    pub fn fail(&self, places: &[usize], had_rows: bool, error: Error) {
        let mut rows = self.rows();
        for &place in places {
            let row = rows.get(place);
            locked(&self.failure).get_or_insert_with(|| error.clone().about(&row.game));
            let row = match row.status {
                Status::Proved => row,
                _ if had_rows => Row { note: Some(format!("{GOT_NO_FURTHER}{error}")), ..row },
                _ => {
                    let (status, note) = (Status::Error, Some(error.to_string()));
                    Row { status, note, period: None, preperiod: None, saltus: None, ..row }
                }
            };
            rows.replace(place, row);
        }
    }

    /// Fails if any work could not be recorded.
    pub fn finish(&self) -> Result<Ending> {
        if let Some(clock) = &self.clock {
            self.record(&clock.spent());
        }
        locked(&self.fault).take().map_or(Ok(()), Err)?;
        let rows = std::mem::replace(&mut *self.rows(), Rows::new(&self.watch));
        Ok(Ending { rows, failure: locked(&self.failure).take(), stopped: self.is_stopped() })
    }
}

/// Does `work` on this thread and on others, up to so many in all. Any may fail to start.
pub(super) fn on_threads(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Says when to record the time of work in progress, so that a kill loses little of the count.
pub(super) struct Stopwatch {
    started: Instant,
    next: Duration,
}

impl Stopwatch {
    /// The gaps between two records grow with the time so far, within these bounds.
    const GAPS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(60)];

    pub fn start() -> Self {
        Self { started: Instant::now(), next: Self::GAPS[0] }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether a record is due. If so, it counts as made.
    pub fn is_due(&mut self) -> bool {
        let elapsed = self.elapsed();
        let is_due = elapsed >= self.next;
        if is_due {
            self.next = elapsed + (elapsed / 16).clamp(Self::GAPS[0], Self::GAPS[1]);
        }
        is_due
    }
}
