//! Computing further heaps, a slice at a time.

use std::time::{Duration, Instant};

use super::Run;
use super::plan::Need;
use super::read::raised;
use crate::engine::{self, Halt, Sink, Solver};
use crate::values::Values;
use crate::{Error, Result};

/// About how long the engine works between two reports of progress.
const SLICE: Duration = Duration::from_millis(100);

/// The most heaps in a slice. A window holds them all until the slice ends.
const LONGEST_SLICE: u64 = 1 << 23;

/// How fast the work goes.
pub(super) struct Pace {
    /// Heaps in the next slice.
    stride: u64,
    /// The heaps computed since the last checkpoint, and the time that they took.
    pub heaps: u64,
    pub time: Duration,
    pub started: Instant,
    pub saved: Instant,
}

impl Default for Pace {
    fn default() -> Self {
        let now = Instant::now();
        Self { stride: 64, heaps: 0, time: Duration::ZERO, started: now, saved: now }
    }
}

impl Pace {
    /// Lets `solver` go from heap `start` towards `end` for about one slice.
    fn advance(
        &mut self,
        solver: &mut dyn Solver,
        start: u64,
        end: u64,
        sink: &mut Sink<'_>,
    ) -> Result<(), Halt> {
        let (started, target) = (Instant::now(), start + self.stride);
        let outcome = solver.advance(target.min(end), sink);
        if started.elapsed() > 2 * SLICE {
            self.stride = self.stride.div_ceil(2);
        } else if started.elapsed() < SLICE && target <= end {
            self.stride = LONGEST_SLICE.min(2 * self.stride);
        }
        outcome
    }
}

impl Run {
    /// Computes the heaps up to `last`, and stores them if the run has a table.
    ///
    /// After [`Run::keep_window`], it ends as soon as a period is proved, since that gives them all.
    pub fn extend(&mut self, last: u64) -> Result<()> {
        self.saving(|run| {
            run.claim()?;
            if run.fold_at.is_some() {
                run.provide(last, Need::Summary)?;
                if let Some(file) = run.table.file().filter(|_| run.verdict.proved().is_some()) {
                    file.notes_mut().covered = last.max(file.notes().covered);
                }
                return Ok(());
            }
            if let Some(shortage) = run.table.shortage(last) {
                return Err(Error::NeedsWindow(shortage));
            }
            run.table.expect(last.saturating_add(1))?;
            while run.len() <= last {
                run.glance_for_period(last)?;
                run.step(last.saturating_add(1))?;
            }
            Ok(())
        })?;
        self.tidy()
    }

    /// Does a slice of the work on the heaps below `end`.
    pub(super) fn step(&mut self, end: u64) -> Result<()> {
        if self.claim()? {
            return Ok(()); // Another run may have done the work since the table was opened.
        }
        let (started, start) = (Instant::now(), self.len());
        if self.window.is_none() && self.fold_at.is_some_and(|at| at <= start) {
            self.try_to_fold()?;
        }
        let method = match self.window {
            Some(_) => self.step_in_window(end)?,
            None if self.verdict.proved().is_some() => self.step_by_period(end)?,
            None => self.step_in_full(end.min(self.fold_at.unwrap_or(end)))?,
        };
        self.pace.heaps += self.len() - start;
        self.pace.time += started.elapsed();
        self.checkpoint_if_due()?;
        self.observer.report(self.len(), method)
    }

    /// The solver, if it stands at the run's last heap. A failed write leaves it further on.
    fn take_solver(&mut self) -> Option<Box<dyn Solver>> {
        self.solver.take().filter(|&(_, next)| next == self.len()).map(|(solver, _)| solver)
    }

    fn step_in_full(&mut self, end: u64) -> Result<&'static str> {
        if self.counting {
            self.count_all()?;
        }
        let mut solver = match self.take_solver() {
            Some(solver) => solver,
            None => {
                engine::solver(&self.game, &self.settings, self.table.all()?, self.halt.as_ref())?
            }
        };
        let outcome = self.pace.advance(&mut *solver, self.table.len(), end, &mut |values| {
            self.table.append(values)?;
            if self.counting { self.tally.add(values) } else { Ok(()) }
        });
        let method = solver.method();
        match outcome {
            Ok(()) => self.solver = Some((solver, self.len())),
            Err(Halt::Failed(error)) => return Err(error),
            Err(halt) => self.halt = Some(halt),
        }
        Ok(method)
    }

    /// Stores further heaps of a game whose period is proved.
    fn step_by_period(&mut self, end: u64) -> Result<&'static str> {
        let mut more = Vec::new();
        let (start, count) = (self.len(), (end - self.len()).min(1 << 18));
        while (more.len() as u64) < count {
            let (values, gain) =
                self.piece(start + more.len() as u64, count - more.len() as u64)?;
            more.extend(raised(values, gain)?);
        }
        self.table.append(Values::U32(&more))?;
        Ok("period")
    }

    fn step_in_window(&mut self, end: u64) -> Result<&'static str> {
        self.warm_window()?;
        let (solver, end) =
            (self.take_solver(), self.end_of_proof().map_or(end, |proof| end.min(proof)));
        let Some(window) = &mut self.window else { return Ok("window") };
        window.slide();
        let mut solver = match solver {
            Some(solver) => solver,
            None => {
                let (prefix, recent) = (self.table.all()?, Values::U16(&window.recent));
                engine::windowed(
                    &self.game,
                    &self.settings,
                    &window.sparse,
                    prefix,
                    recent,
                    window.len,
                )
            }
        };
        let outcome =
            self.pace.advance(&mut *solver, window.len, end.max(window.len), &mut |values| {
                self.tally.add(values)?;
                window.push(values);
                Ok(())
            });
        window.take_snapshots();
        match outcome {
            Ok(()) => {
                self.solver = Some((solver, self.len()));
                self.follow_recurrence()?;
            }
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Shallow { .. }) => {
                drop(solver);
                if !self.admit_new_bit() {
                    self.deepen_further()?;
                }
            }
            Err(Halt::Wide) => {
                return Err(Error::Refused("a window holds only values below 65,536".into()));
            }
        }
        Ok("window")
    }
}
