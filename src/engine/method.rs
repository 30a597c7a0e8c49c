//! What the methods for octal games have in common: each prices itself, and extends the history.

use super::crew::Crew;
use super::solver::Stop;
use super::sparse::Sparse;
use super::state::{Outlet, State};
use crate::settings::Engine;

/// A way to find the next values of an octal game. All give the same values.
pub(super) trait Method: Send {
    /// The engine that forces this method.
    fn engine(&self) -> Engine;

    /// About the cycles that a heap would take, or `None` if the method cannot be used here.
    ///
    /// Prices were fitted on one processor. They only rank the methods; `scripts/cliffs.sh` checks them.
    fn price(&self, outlook: &Outlook<'_>) -> Option<f64>;

    /// Gets ready to work under this outlook. It may have been at work until now.
    fn start(&mut self, outlook: &Outlook<'_>);

    /// Frees its memory, since another method takes over.
    fn stop(&mut self);

    /// Adds values to the history, on the way to heap `end` or a little past it.
    ///
    /// If it adds none, another method must take the next heap. Between two calls, the history may
    /// gain a heap that was decided elsewhere.
    fn advance(
        &mut self,
        state: &mut State,
        end: usize,
        crew: Crew,
        outlet: &mut Outlet<'_>,
    ) -> Result<(), Stop>;

    /// Whether the values have drifted from the outlook that it started with.
    fn wants_review(&self) -> bool {
        false
    }

    /// The memory that it holds, beside the history.
    fn bytes(&self) -> u64;
}

/// What a review knows of the heaps to come.
pub(super) struct Outlook<'a> {
    /// Its own `sparse` is taken out during a review.
    pub state: &'a State,
    /// The best mask, and whether it is the one that was in use.
    pub sparse: &'a Sparse,
    pub same_mask: bool,
    pub threads: usize,
}

impl Outlook<'_> {
    /// The share of rare heaps in the last quarter of the run.
    pub fn rare_share(&self) -> f64 {
        let (len, rare) = (self.state.history.len(), &self.sparse.rare);
        let earlier = rare.partition_point(|tap| tap.heap <= len - len / 4);
        (rare.len() - earlier) as f64 / (len / 4).max(1) as f64
    }

    /// The number of a heap's splits.
    pub fn splits(&self) -> f64 {
        self.state.moves.splits.len() as f64 * self.state.history.len() as f64 / 2.0
    }
}
