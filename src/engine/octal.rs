//! The solver for octal games with splits: it keeps the history, and lets the cheapest method work.

use super::block::Blocks;
use super::crew::{Crew, Pool};
use super::history::History;
use super::method::{Method, Outlook};
use super::rows::Rows;
use super::solver::{Sink, Solver, Stop};
use super::sparse::{Census, Sparse};
use super::state::{Outlet, State, Task};
use super::turns::{Turn, Turns};
use crate::rules::Octal;
use crate::settings::{Engine, Settings};
use crate::tuning::{self, FIRST_REVIEW};
use crate::values::{Recent, Values};

/// The bytes that are set aside for a method to grow by in one slice of work.
const MOST_GROWTH_IN_A_SLICE: u64 = 1 << 26;

/// The method is chosen again at least once in this many heaps, and in this many times the heaps at
/// hand. Choosing costs a pass over a sample, and a stale choice costs time for each heap.
const LATEST_REVIEW: usize = 1 << 32;
const REVIEW_GROWTH: usize = 64;

/// A method that asks for a review gets one within so many heaps, or an eighth of the run.
const EARLY_REVIEW: usize = 1 << 22;

/// The method at work has learned its witnesses, so its price counts for only this much.
const INCUMBENT: f64 = 0.9;

/// Shorter runs end before threads would have started.
const THREADS_FROM: usize = 1 << 12;

/// Values are passed on in batches of at least this many, since each batch has a fixed cost.
const DELIVERY: usize = 1 << 12;

/// When to choose the mask and the method again.
struct Review {
    /// At this many heaps, or sooner if the rare heaps become more than this.
    heaps: usize,
    rare_heaps: usize,
}

struct Methods {
    state: State,
    engine: Engine,
    /// The depth to keep once the rare heaps have settled.
    depth: usize,
    /// The first of them is at work.
    all: Vec<Box<dyn Method>>,
    review: Review,
    census: Census,
}

pub(super) struct OctalSolver {
    methods: Methods,
    pool: Pool,
    delivered: usize,
}

impl OctalSolver {
    /// Goes on after `history`. Unless that is whole, `sparse` has its mask and all its rare heaps.
    pub fn new(
        moves: Octal,
        settings: &Settings,
        history: History,
        sparse: Option<Sparse>,
    ) -> Self {
        let (kernel, turns) = (settings.kernel, Turns::default());
        let mut state = State { moves, kernel, history, sparse, task: Task::Certify, turns };
        for tap in state.sparse.iter().flat_map(|sparse| &sparse.rare) {
            state.history.make_room_for(tap.value);
        }
        state.history.deepest_hunt = (settings.budget() / tuning::BYTES_PER_DEPTH) as usize;
        let delivered = state.history.len();
        let first = if state.sparse.is_some() { Engine::Marks } else { Engine::Dense };
        let mut all: Vec<Box<dyn Method>> = vec![
            Box::new(Blocks::new(Engine::Dense)),
            Box::new(Blocks::new(Engine::Marks)),
            Box::new(Blocks::new(Engine::Compare)),
            Box::new(Rows::new(settings.thresholds.sheet_bytes)),
        ];
        all.sort_by_key(|method| method.engine() != first);
        let methods = Methods {
            state,
            engine: settings.engine,
            depth: settings.first_depth() as usize,
            all,
            review: Review { heaps: FIRST_REVIEW, rare_heaps: usize::MAX },
            census: Census::default(),
        };
        let affordable = 1 + settings.budget() / tuning::BUDGET_PER_THREAD;
        let threads = (settings.thread_count() as u64).min(affordable) as usize;
        Self { methods, pool: Pool::new(threads), delivered }
    }

    pub fn replaying(mut self) -> Self {
        self.methods.state.task = Task::Replay;
        self
    }

    #[cfg(test)]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { pool: Pool::new(threads), ..self }
    }

    #[cfg(test)]
    pub fn turns(&self) -> Turns {
        self.methods.state.turns
    }
}

impl Methods {
    /// Chooses the mask and the method, and starts to forget if the rare heaps have settled.
    ///
    /// A method that `is_stuck` must give way.
    fn review(&mut self, crew: Crew, is_stuck: bool) {
        let state = &mut self.state;
        let (len, whole) = (state.history.len(), state.history.is_whole());
        if state.task == Task::Certify {
            state.history.review_tall();
        }
        let old_mask = state.sparse.as_ref().map(|sparse| sparse.mask);
        let sparse = match state.sparse.take() {
            Some(sparse) if !whole => sparse,
            old => self.census.best(&state.moves, Values::U16(&state.history.recent.cells), old),
        };
        let same_mask = old_mask == Some(sparse.mask);
        let outlook = Outlook { state, sparse: &sparse, same_mask, threads: crew.threads };
        let chosen = choose(&self.all, usize::from(is_stuck), self.engine, &outlook);
        if chosen > 0 {
            self.all[0].stop();
            self.all.swap(0, chosen);
        }
        self.all[0].start(&outlook);

        // A run that starts from a short state looks again once it has seen more.
        let growth = len.min(LATEST_REVIEW).min(REVIEW_GROWTH * state.history.recent.cells.len());
        let growth = if sparse.last_rare() > len / 2 { growth / 2 } else { growth };
        self.review = Review {
            heaps: len + growth.max(FIRST_REVIEW),
            rare_heaps: 2 * sparse.rare.len() + FIRST_REVIEW,
        };
        if self.all[0].engine() != Engine::Dense {
            let forgets = whole && sparse.has_settled(len);
            let from = History::first_limited(&state.moves, self.depth);
            if forgets && len >= from {
                state.history.limit(self.depth);
            } else if forgets {
                self.review.heaps = self.review.heaps.min(from);
            }
            state.turns[Turn::NewMask] += usize::from(!same_mask);
            state.sparse = Some(sparse);
        }
    }

    fn work(&mut self, outlet: &mut Outlet<'_>, crew: Crew) -> Result<(), Stop> {
        let mut is_stuck = false;
        while self.state.history.len() < outlet.end {
            let len = self.state.history.len();
            let rare = self.state.sparse.as_ref().map_or(0, |sparse| sparse.rare.len());
            if is_stuck || len >= self.review.heaps || rare > self.review.rare_heaps {
                self.review(crew, is_stuck);
            }
            let method = &mut self.all[0];
            method.advance(&mut self.state, outlet.end.min(self.review.heaps), crew, outlet)?;
            if method.wants_review() {
                self.review.heaps = self.review.heaps.min(len + (len / 8).min(EARLY_REVIEW));
            }
            is_stuck = self.state.history.len() == len;
            self.state.turns[Turn::Stuck] += usize::from(is_stuck);
            if self.state.history.len() >= outlet.delivered + DELIVERY {
                outlet.flush(&mut self.state)?;
            }
        }
        Ok(())
    }
}

/// The index of the cheapest of the `methods` from the `first` on, among those that `engine` asks for.
///
/// Where none of those can be used, it is the cheapest one with a mask.
fn choose(
    methods: &[Box<dyn Method>],
    first: usize,
    engine: Engine,
    outlook: &Outlook<'_>,
) -> usize {
    // Without a mask, every split is needed.
    let allows_dense =
        outlook.state.history.is_whole() && matches!(engine, Engine::Auto | Engine::Dense);
    let offers = methods.iter().enumerate().skip(first).filter_map(|(index, method)| {
        let price = method.price(outlook)? * if index == 0 { INCUMBENT } else { 1.0 };
        let is_allowed = allows_dense || method.engine() != Engine::Dense;
        is_allowed.then_some((index, if method.engine() == engine { 0.0 } else { price }))
    });
    offers.min_by(|a, b| a.1.total_cmp(&b.1)).expect("marks can always be used").0
}

impl Solver for OctalSolver {
    fn advance(&mut self, end: u64, sink: &mut Sink<'_>) -> Result<(), Stop> {
        let sink = &mut |values: Values<'_>, latest: &Recent<u16>| sink(values, Some(latest));
        let mut outlet = Outlet { sink, delivered: self.delivered, end: end as usize };
        let large = outlet.end > THREADS_FROM;
        let outcome = self.pool.run(large, |crew| self.methods.work(&mut outlet, crew));
        if !matches!(outcome, Err(Stop::Failed(_))) {
            outlet.flush(&mut self.methods.state)?;
        }
        self.delivered = outlet.delivered;
        outcome
    }

    fn method(&self) -> &'static str {
        if self.methods.state.sparse.is_some() { "sparse" } else { "dense" }
    }

    fn bytes(&self, end: u64) -> u64 {
        let (state, method) = (&self.methods.state, self.methods.all[0].bytes());
        if state.history.is_whole() {
            // The method is measured between slices, and may double within the next one.
            return History::whole_bytes(end, method + method.min(MOST_GROWTH_IN_A_SLICE));
        }
        let kept = (state.lookback() as u64).min(end);
        // A hunt that has just been deepened grows within the next slice.
        let hunted = state.history.hunt_depth() as u64;
        History::limited_bytes(state.history.depth as u64, hunted, kept, method)
    }

    fn admit(&mut self, value: u32) -> bool {
        let state = &mut self.methods.state;
        let (len, history) = (state.history.len(), &state.history);
        let Ok(narrow) = u16::try_from(value) else { return false };
        // A new tap looks back to heap 1. A new bit, or rare heaps that come thick and fast again,
        // call for another mask or for every split.
        let carries_on = history.recent.base == 0
            && usize::from(narrow) < history.span
            && state.sparse.as_ref().is_some_and(|sparse| sparse.has_settled(len));
        if state.is_rare(len, narrow.into()) && !carries_on {
            return false;
        }
        state.accept(&[narrow]);
        true
    }

    fn latest(&self) -> Option<&Recent<u16>> {
        Some(&self.methods.state.history.recent)
    }

    fn sparse(&self) -> Option<&Sparse> {
        self.methods.state.sparse.as_ref()
    }
}
