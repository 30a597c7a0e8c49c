//! Misère play, in which whoever moves last loses: outcomes, genus and quotients.
//!
//! Every question goes through a [`Search`], which holds the limits.
//!
//! ```
//! use sprague::misere::{Limits, Search};
//!
//! let quotient = Search::new(Limits::default()).quotient(&"kayles".parse()?);
//! assert_eq!(quotient.monoid().order(), 40);
//! assert_eq!(quotient.period().map(|found| found.period), Some(12));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/misere.md` has the definitions and the proofs.

mod bouton;
mod forms;
mod genus;
mod limits;
mod outcome;
mod parts;
mod quotient;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::ControlFlow;

pub use genus::{Genera, Genus};
pub use limits::{Limits, Progress, Stop};
pub use outcome::{Analysis, Method};
pub use quotient::{Monoid, Quotient};

use self::limits::Meter;
use crate::Game;

/// Answers questions about misère play, each within the same limits.
pub struct Search<'a> {
    limits: Limits,
    observer: Box<dyn FnMut(Progress) -> ControlFlow<()> + 'a>,
}

impl<'a> Search<'a> {
    /// A search that gives up at `limits`.
    pub fn new(limits: Limits) -> Self {
        Self { limits, observer: Box::new(|_| ControlFlow::Continue(())) }
    }

    /// Calls `observer` many times a second. If it breaks, the search ends with what is known.
    #[must_use]
    pub fn on_progress(self, observer: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// The quotient of the whole game, or else the last partial quotient within the limits.
    ///
    /// A game with moves of every length has no periodicity theorem, so only a limit ends this.
    /// A limit is no error: [`Quotient::stop`] says which one was reached.
    pub fn quotient(&mut self, game: &Game) -> Quotient {
        self.partial_quotient(game, u64::MAX)
    }

    /// The quotient of all sums of heaps up to `last_heap`, or else the last one within the limits.
    pub fn partial_quotient(&mut self, game: &Game, last_heap: u64) -> Quotient {
        quotient::compute(game, last_heap, &mut self.meter())
    }

    /// The genus of each heap up to `last_heap`, or as far as the limits allow.
    ///
    /// A limit is no error: [`Genera::stop`] says which one was reached.
    pub fn genera(&mut self, game: &Game, last_heap: u64) -> Genera {
        genus::compute(game, last_heap, &mut self.meter())
    }

    /// Who wins a sum of heaps, and the first `most_moves` of the winning moves.
    ///
    /// # Errors
    ///
    /// If neither a quotient nor the game tree gives the answer within the limits, or the observer
    /// breaks first. The [`Stop`] says which.
    pub fn analyse(&mut self, heaps: &[(Game, u64)], most_moves: usize) -> Result<Analysis, Stop> {
        outcome::analyse(heaps, most_moves, &mut self.meter())
    }

    fn meter(&mut self) -> Meter<'_> {
        Meter::new(self.limits, &mut *self.observer)
    }
}
