//! Giving the families their turns, on as many threads as there are slots.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::family::{share_among_cousins, table_in};
use super::job::{Job, Task};
use super::journal::Entry;
use super::row::{Row, Status};
use super::tracker::{Tracker, on_threads};
use super::turn::Turn;
use crate::error::{Error, ErrorKind, Result};
use crate::run::score;
use crate::settings::Settings;

/// Under a total time, a turn doubles its game's time. It takes at least this, or a sixty-fourth of
/// the total if that is less, since each turn has to open a table.
const SHORTEST_TURN: Duration = Duration::from_secs(1);

/// Past a second, it takes at most one part in this many of the total, so that the shares come out
/// about right.
const FEWEST_TURNS: u32 = 16;

/// Fewer games run at once if each would get less memory than this.
const BYTES_PER_SLOT: u64 = 16 << 20;

/// The memory for one cousin during a turn: its old and new rows, and their line of the journal.
const BYTES_PER_COUSIN: u64 = 2000;

pub(super) struct Schedule<'a> {
    budget: &'a Budget,
    settings: &'a Settings,
    /// The number of equal shares of the threads and the memory. A running game holds one or more.
    slots: usize,
    slot_bytes: u64,
    /// The folder of the tables.
    work: &'a Path,
    tracker: &'a Arc<Tracker>,
}

/// The jobs that wait for a turn, by rank and then by number, and the slots that none holds.
struct Queue<'j> {
    waiting: BTreeMap<([u64; 3], usize), &'j mut Job>,
    free: usize,
}

impl<'a> Schedule<'a> {
    /// Shares out the memory that the budget has left.
    pub fn new(
        budget: &'a Budget,
        settings: &'a Settings,
        work: &'a Path,
        tracker: &'a Arc<Tracker>,
    ) -> Self {
        let room = settings.watch().room();
        let slots = ((room / BYTES_PER_SLOT) as usize).clamp(1, settings.thread_count());
        Self { budget, settings, slots, slot_bytes: room / slots as u64, work, tracker }
    }

    /// Works until every job is done or the observer asks to stop.
    pub fn work_on(&self, jobs: &mut [Job]) {
        self.tracker.count(jobs.iter().filter(|job| job.task(self.budget).is_none()).count());
        if self.budget.time.is_some() {
            let owed = jobs.iter().map(|job| job.time_owed(self.budget));
            self.tracker.owe(owed.fold(Duration::ZERO, Duration::saturating_add), self.slots);
        }
        // The order of the long work is known only once every family has rows.
        self.in_parallel(jobs, |task| task != Task::Extend);
        self.in_parallel(jobs, |_| true);
        let mut rows = self.tracker.rows();
        for job in jobs {
            job.annotate(&mut rows, self.budget, self.task(job).is_none());
        }
    }

    /// What `job` still has to do, and may.
    fn task(&self, job: &Job) -> Option<Task> {
        job.task(self.budget).filter(|&task| task == Task::Recall || !self.tracker.is_late())
    }

    /// The longest that this turn may take.
    fn time_for(&self, job: &Job, task: Task) -> Option<Duration> {
        let own = job.time_for(task, self.budget);
        let Some(total) = self.budget.total_time.filter(|_| task == Task::Extend) else {
            return own;
        };
        let shortest = SHORTEST_TURN.min(total / (4 * FEWEST_TURNS));
        let turn = job.effort.time().clamp(shortest, SHORTEST_TURN.max(total / FEWEST_TURNS));
        [own, Some(turn), self.tracker.time_left()].into_iter().flatten().min()
    }

    /// Gives turns to the jobs until none has a task that is `wanted`.
    fn in_parallel(&self, jobs: &mut [Job], wanted: fn(Task) -> bool) {
        let task_of = |job: &Job| self.task(job).filter(|&task| wanted(task));
        let open = jobs.iter_mut().enumerate().filter(|(_, job)| task_of(job).is_some());
        let waiting: BTreeMap<_, _> =
            open.map(|(number, job)| ((job.rank(self.budget), number), job)).collect();
        let workers = self.slots.min(waiting.len());
        let (queue, changed) = (Mutex::new(Queue { waiting, free: self.slots }), Condvar::new());
        let lock = || queue.lock().expect("no thread panics with this lock");
        let must_wait = |queue: &mut Queue<'_>| match queue.waiting.first_key_value() {
            _ if self.tracker.is_stopped() => false,
            Some((_, job)) => job.slots > queue.free,
            // A job that is running may come back for another turn.
            None => queue.free < self.slots,
        };
        on_threads(workers, || {
            loop {
                let mut queue: MutexGuard<'_, _> =
                    changed.wait_while(lock(), must_wait).expect("no thread panics with this lock");
                let next = queue.waiting.pop_first().filter(|_| !self.tracker.is_stopped());
                let Some(((_, number), job)) = next else { return };
                let held = job.slots.max(queue.free / (queue.waiting.len() + 1));
                queue.free -= held;
                drop(queue);

                if let Some(task) = task_of(job) {
                    self.give_turn(job, task, held);
                }

                let mut queue = lock();
                queue.free += held;
                if task_of(job).is_some() {
                    queue.waiting.insert((job.rank(self.budget), number), job);
                }
                changed.notify_all();
            }
        });
    }

    /// Lets `job` work in `held` slots, and decides what follows from the outcome.
    fn give_turn(&self, job: &mut Job, task: Task, held: usize) {
        let owed = job.time_owed(self.budget);
        // Nothing that befalls one family reaches the others.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.take_turn(job, task, held)));
        match outcome.unwrap_or_else(|_| Err(Error::internal("the computation panicked"))) {
            Ok(()) if task == Task::Recall => {
                job.must_recall = false;
                share_among_cousins(&mut self.tracker.rows(), &job.places);
            }
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::Stopped => {}
            Err(error) if error.kind() == ErrorKind::Memory && held < self.slots => {
                job.slots = self.slots.min(2 * held);
            }
            Err(error) => {
                job.has_failed = true;
                self.tracker.fail(&job.places, job.had_rows, error);
            }
        }
        job.read_standing(&self.tracker.rows());
        if task == Task::Extend && job.wants_score(self.budget) && self.task(job).is_some() {
            self.score(job, held);
        }
        self.tracker.repay(owed.saturating_sub(job.time_owed(self.budget)));
        self.tracker.show(&job.standard.brief(), None);
        self.tracker.count(job.task(self.budget).is_none().into());
    }

    /// Finds the score of `job`. If a limit prevents that, its share goes by its rare heaps.
    fn score(&self, job: &mut Job, held: usize) {
        let (tracker, time) = (self.tracker.clone(), self.tracker.time_left());
        let watch = self.settings.watch().share(self.slot_bytes * held as u64).with_time(time);
        let settings = self.settings.watched(watch).threads(1).on_progress(move |_| {
            tracker.count(0);
            if tracker.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (job.effort.score, job.is_scored) = (score(&job.standard, &settings).unwrap_or(None), true);
        self.tracker.record(&Entry::new(job.standard.to_string(), job.effort, Vec::new()));
    }

    /// Computes, and records what was reached even if the turn then failed.
    fn take_turn(&self, job: &mut Job, task: Task, held: usize) -> Result<()> {
        let (started, code) = (Instant::now(), job.standard.to_string());
        let watch = self.settings.watch().share(self.slot_bytes * held as u64);
        let _lease =
            watch.lease(job.places.len() as u64 * BYTES_PER_COUSIN, "a family of cousins")?;
        let cousins: Vec<_> =
            job.places.iter().map(|&place| self.tracker.rows().get(place)).collect();
        let mut turn = Turn {
            job,
            cousins: &cousins,
            task,
            time: self.time_for(job, task),
            table: table_in(&job.standard, self.work),
            settings: self
                .settings
                .watched(watch)
                .threads(self.settings.thread_count() * held / self.slots),
            budget: self.budget,
            tracker: self.tracker,
            reached: None,
        };
        let outcome = turn.take();
        let (heaps, found) = turn.reached.unwrap_or_default();
        job.effort.heaps = job.effort.heaps.max(heaps);
        if task != Task::Recall {
            job.effort.seconds += started.elapsed().as_secs_f64();
        } else if found.is_empty() {
            return outcome;
        }
        if let Some(row) =
            found.first().filter(|row| task == Task::Extend && row.status == Status::Proved)
        {
            (self.tracker.note)(&announcement(row));
        }
        let entry = Entry::new(code, job.effort, found);
        self.tracker.record(&entry);
        let mut rows = self.tracker.rows();
        for (&place, row) in job.places.iter().zip(entry.rows) {
            rows.improve(place, row);
        }
        outcome
    }
}

/// `0.16: proved period 149459, preperiod 105351`
fn announcement(row: &Row) -> String {
    let [period, preperiod, saltus] =
        [row.period, row.preperiod, row.saltus].map(Option::unwrap_or_default);
    let saltus = if saltus > 0 { format!(", saltus {saltus}") } else { String::new() };
    format!("{}: proved period {period}, preperiod {preperiod}{saltus}", row.game)
}
