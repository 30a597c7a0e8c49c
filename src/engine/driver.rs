//! Starting a solver, and running it a slice at a time. Nothing else advances one.

use std::time::Instant;

use super::general;
use super::history::{HUNT_DEPTH, History};
use super::octal::OctalSolver;
use super::reference::Reference;
use super::solver::{Halt, Sink, Solver, Stop};
use super::sparse::Sparse;
use crate::error::Result;
use crate::rules::{Game, Octal};
use crate::settings::{Engine, Settings};
use crate::tuning;
use crate::values::{Recent, Values};
use crate::watch::Lease;

/// A solver, the heap that it does next, and how many heaps it does in a slice of time.
pub(crate) struct Driver {
    solver: Box<dyn Solver>,
    next: u64,
    stride: u64,
    lease: Lease,
}

impl Driver {
    pub(super) fn of(solver: Box<dyn Solver>, next: usize, lease: Lease) -> Result<Self> {
        let mut driver = Self { solver, next: next as u64, stride: tuning::FIRST_SLICE, lease };
        driver.hold_for(next as u64).map(|()| driver)
    }

    /// Leases the memory that the solver takes on its way to heap `end`.
    fn hold_for(&mut self, end: u64) -> Result<()> {
        let last = end.saturating_sub(1);
        self.lease.resize(self.solver.bytes(end), format_args!("going on to heap {last}"))
    }

    /// Goes on after `past`, the values from heap 0, by the best method for the game.
    pub fn after(game: &Game, settings: &Settings, past: Values<'_>) -> Result<Self> {
        match game.splitting().filter(|_| past.least_width() <= 2) {
            Some(moves) if settings.engine != Engine::Reference => {
                let lease = Self::lease_to_start(game, settings, past)?;
                let history = History::whole(past);
                Self::of(
                    Box::new(OctalSolver::new(moves, settings, history, None)),
                    past.len(),
                    lease,
                )
            }
            _ => Self::general(game, settings, past),
        }
    }

    /// The same, by a method that takes values of any width.
    pub fn general(game: &Game, settings: &Settings, past: Values<'_>) -> Result<Self> {
        let lease = Self::lease_to_start(game, settings, past)?;
        let solver = match settings.engine {
            Engine::Reference => Box::new(Reference::new(game, past)),
            _ => general::solver(game, settings, past),
        };
        Self::of(solver, past.len(), lease)
    }

    fn lease_to_start(game: &Game, settings: &Settings, past: Values<'_>) -> Result<Lease> {
        let (bytes, next) = (Self::bytes_to_start(game, past.len() as u64), past.len());
        settings.watch().lease(bytes, format_args!("going on from heap {next}"))
    }

    /// About the most memory of a solver on its way to heap `last`, if the rare heaps soon stop.
    pub fn bytes_once_settled(game: &Game, settings: &Settings, last: u64) -> u64 {
        let Some(moves) = game.splitting() else { return 0 };
        let depth = settings.first_depth();
        let whole = History::whole_bytes(
            last.min(History::first_limited(&moves, depth as usize) as u64),
            0,
        );
        let limited = Self::bytes_within(depth, depth.max(tuning::LEAST_KEPT as u64));
        if last < 2 * depth { whole } else { whole.max(limited) }
    }

    /// About the memory that either takes to start after so many heaps.
    pub fn bytes_to_start(game: &Game, heaps: u64) -> u64 {
        match game.splitting() {
            Some(_) => History::whole_bytes(heaps, 0),
            None => size_of::<u32>() as u64 * heaps,
        }
    }

    /// Goes on after `recent`, and certifies each value by splits whose smaller part is in `small`.
    ///
    /// `small` starts at heap 0. `recent` covers those splits, and the reach of `sparse`, which has
    /// every rare heap so far. At least `keep` values stay at hand from then on; an owner who asks
    /// for any is also promised that no witness lies past the depth.
    pub fn within(
        moves: &Octal,
        settings: &Settings,
        sparse: &Sparse,
        small: Vec<u16>,
        recent: Recent<u16>,
        keep: usize,
    ) -> Result<Self> {
        let (next, history) = (recent.end(), History::limited(small, recent, keep));
        let solver = OctalSolver::new(moves.clone(), settings, history, Some(sparse.clone()));
        Self::of(Box::new(solver), next, settings.watch().empty_lease())
    }

    /// Repeats heaps that are known to be common, from the values before them. It certifies nothing.
    pub fn replay(
        moves: &Octal,
        settings: &Settings,
        sparse: &Sparse,
        state: Recent<u16>,
    ) -> Result<Self> {
        let (next, history) = (state.end(), History::limited(Vec::new(), state, 0));
        let solver = OctalSolver::new(moves.clone(), settings, history, Some(sparse.clone()));
        Self::of(Box::new(solver.replaying()), next, settings.watch().empty_lease())
    }

    /// About the memory of a solver that keeps `kept` values, with splits to this depth.
    pub fn bytes_within(depth: u64, kept: u64) -> u64 {
        History::limited_bytes(depth, depth.min(HUNT_DEPTH as u64), kept, 0)
    }

    /// The next heap.
    pub fn next(&self) -> u64 {
        self.next
    }

    /// The heap at which the next slice towards `end` stops.
    pub fn target(&self, end: u64) -> u64 {
        end.min(self.next.saturating_add(self.stride))
    }

    /// Works towards heap `end` for about a tenth of a second, and says if the solver halted.
    ///
    /// After an error the driver must be dropped, since the sink may have missed values.
    pub fn slice(&mut self, end: u64, sink: &mut Sink<'_>) -> Result<Option<Halt>> {
        let (started, target) = (Instant::now(), self.target(end));
        self.hold_for(target)?;
        let whole = target - self.next == self.stride;
        let outcome = self.solver.advance(target, &mut |values, latest| {
            self.next += values.len() as u64;
            sink(values, latest)
        });
        if started.elapsed() > 2 * tuning::SLICE {
            self.stride = self.stride.div_ceil(2);
        } else if started.elapsed() < tuning::SLICE && whole && outcome.is_ok() {
            self.stride *= 2;
        }
        match outcome {
            Ok(()) => Ok(None),
            Err(Stop::Halt(halt)) => Ok(Some(halt)),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Takes the value of an undecided heap, which the next slice delivers like any other.
    ///
    /// If it says no, the value needs more than this solver has kept, and a new one must go on.
    #[must_use]
    pub fn admit(&mut self, value: u32) -> bool {
        self.solver.admit(value)
    }

    pub fn method(&self) -> &'static str {
        self.solver.method()
    }

    /// The memory that the solver holds.
    pub fn leased(&self) -> u64 {
        self.lease.bytes()
    }

    /// The latest values of an octal game with splits. They may run a little past the next heap.
    pub fn latest(&self) -> Option<&Recent<u16>> {
        self.solver.latest()
    }

    /// The mask in use, and its rare heaps.
    pub fn sparse(&self) -> Option<&Sparse> {
        self.solver.sparse()
    }
}
