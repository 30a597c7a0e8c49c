//! One turn of work on a family: opening its table, computing, and deriving its rows.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::budget::Budget;
use super::family::{heaps_of_proof, rows_of_cousins};
use super::folder::set_aside;
use super::job::{Job, QUICK_LOOK_HEAP, Task};
use super::journal::{Effort, Entry};
use super::row::Row;
use super::tracker::{Stopwatch, Tracker};
use crate::error::{ErrorKind, Remedy, Result};
use crate::period::Verdict;
use crate::run::Run;
use crate::settings::Settings;
use crate::table::EventKind;
use crate::tuning::SMALL_DEPTH;
use crate::watch::Progress;

pub(super) struct Turn<'a> {
    pub job: &'a Job,
    /// The family's rows as they stand.
    pub cousins: &'a [Row],
    pub task: Task,
    pub time: Option<Duration>,
    /// The family's table, which may not exist yet.
    pub table: PathBuf,
    /// The turn's share of the threads and the memory.
    pub settings: Settings,
    pub budget: &'a Budget,
    pub tracker: &'a Arc<Tracker>,
    /// The heaps that the turn has reached and their rows, if those may say anything new.
    pub reached: Option<(u64, Vec<Row>)>,
}

impl Turn<'_> {
    /// Does the task. A table is mended only if that loses nothing.
    pub fn take(&mut self) -> Result<()> {
        self.settings = self.settings.clone().on_progress(self.observer());
        let Err(error) = self.compute() else { return Ok(()) };
        let mended = if error.remedy() == Some(&Remedy::AnotherFile) {
            format!(
                "it is moved to {}, and its game starts again",
                set_aside(&self.table)?.display()
            )
        } else if error.kind() == ErrorKind::Damaged {
            self.repair()?
        } else {
            return Err(error);
        };
        (self.tracker.note)(&format!("warning: {error}; {mended}"));
        self.compute()
    }

    fn repair(&self) -> Result<String> {
        let (game, lossless) =
            (Some(&self.job.standard), crate::repair::Repair::default().lossless());
        Ok(Run::repair(&self.table, game, lossless, &self.settings)?.to_string())
    }

    fn compute(&mut self) -> Result<()> {
        let reach = self.job.effort.heaps;
        let (last, has_table) = match self.task {
            Task::Recall => {
                (reach.saturating_sub(1), reach > QUICK_LOOK_HEAP + 1 || self.table.exists())
            }
            Task::QuickLook => (self.budget.last().min(QUICK_LOOK_HEAP), false),
            Task::Extend => (self.budget.last(), true),
        };
        let mut run =
            if has_table { self.open()? } else { Run::new(&self.job.standard, &self.settings)? };
        let held = if has_table { run.heaps_computed() } else { 0 };
        let is_proved = run.info().verdict.proved().is_some();
        if self.task == Task::Recall && held.max(reach) <= self.job.standing.extent && !is_proved {
            return Ok(());
        }
        if has_table
            && self.budget.window
            && held <= last
            && !is_proved
            && run.game().splitting().is_some()
            && !run.info().wants_window
        {
            run.keep_window(Some(SMALL_DEPTH))?;
        }
        let last = last.max(held.saturating_sub(1));
        let searched =
            run.under(run.watch().with_time(self.time), |run| run.period_in_time(Some(last)));
        if self.task != Task::Recall {
            // This is brief, and a survey that is stopped shows what it has reached.
            run.set_watch(run.watch().with_observer(|_| ControlFlow::Continue(())));
        }
        match searched {
            Ok(verdict) => {
                let verdict = Some(verdict).filter(|_| run.heaps_computed() > 0);
                self.describe(&mut run, last, verdict)
            }
            Err(error) if error.cuts_short() && run.heaps_computed() > 0 => {
                // If this fails too, the first error is the one to tell.
                let _ = self.describe(&mut run, last, None);
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// The run in the family's table, which a long search may fold.
    fn open(&self) -> Result<Run> {
        let mut run = Run::open(&self.job.standard, &self.table, &self.settings)?;
        run.allow_folding();
        let (note, table) = (self.tracker.note.clone(), self.table.clone());
        run.on_event(move |event| {
            if let EventKind::Folded { .. } = event.kind {
                let (table, heap) = (table.display(), event.heap);
                note(&format!(
                    "note: {table} is folded at heap {heap}, and now keeps only a window"
                ));
            }
        });
        Ok(run)
    }

    /// Passes on the run's progress, and now and then records it without rows.
    fn observer(&self) -> impl FnMut(Progress<'_>) -> ControlFlow<()> + Send + use<> {
        let (tracker, task, mut stopwatch) = (self.tracker.clone(), self.task, Stopwatch::start());
        let (code, before) = (self.job.standard.to_string(), self.job.effort);
        let name = self.job.standard.brief();
        move |progress| {
            if task != Task::QuickLook && progress.unit == "heaps" {
                tracker.show(&name, Some(progress.done));
                if task == Task::Extend && stopwatch.is_due() {
                    let seconds = before.seconds + stopwatch.elapsed().as_secs_f64();
                    let effort =
                        Effort { heaps: before.heaps.max(progress.done), seconds, ..before };
                    tracker.record(&Entry::new(code.clone(), effort, Vec::new()));
                }
            }
            tracker.count(0);
            if tracker.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }

    /// Derives the rows of the heaps that `run` has, up to `last`, and at least of heap 0.
    fn describe(&mut self, run: &mut Run, last: u64, verdict: Option<Verdict>) -> Result<()> {
        let last = last.min(run.heaps_computed().saturating_sub(1));
        let verdict = verdict.map_or_else(|| run.period(Some(last)), Ok)?;
        // A new table starts from heap 0, so a short turn may not catch up with the rows.
        if last < self.job.standing.extent && verdict.proved().is_none() {
            return Ok(());
        }
        let heaps = match verdict.proved() {
            // A saltus may be noticed only some heaps after those that prove it.
            Some(found) if found.saltus == 0 => heaps_of_proof(run.game(), &verdict),
            _ => None,
        };
        let heaps = heaps.map_or(last + 1, |heaps| heaps.min(last + 1));
        self.reached = Some((heaps, rows_of_cousins(self.cousins, run, &verdict, last + 1)?));
        Ok(())
    }
}
