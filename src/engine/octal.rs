//! The solver for octal games with splits: it keeps the history, and switches among the methods.

use super::block::Blocks;
use super::choice::{self, Method};
use super::crew::{Crew, Pool};
use super::history::History;
use super::rows::Rows;
use super::{Engine, Halt, Settings, Sink, Solver, Sparse};
use crate::kernel::Kernel;
use crate::rules::Octal;
use crate::values::{Values, at_width, wide};

/// What every method works on.
pub(super) struct State {
    pub moves: Octal,
    pub kernel: Kernel,
    pub history: History,
    /// `None` while the dense engine runs.
    pub sparse: Option<Sparse>,
    /// Whether every further heap is known to be common, so that nothing needs certifying.
    pub trusting: bool,
}

impl State {
    /// Whether there is a mask, and this value would be rare at this heap.
    pub fn is_rare(&self, heap: usize, value: usize) -> bool {
        self.sparse.as_ref().is_some_and(|sparse| sparse.mask.is_rare(heap as u64, value as u64))
    }

    /// Adds final values, some of which may be rare, to the history.
    pub fn accept(&mut self, values: &[u16]) {
        if let Some(sparse) = &mut self.sparse {
            sparse.add(self.history.len(), Values::U16(values));
        }
        self.history.extend(values);
    }
}

/// Passes the history's new values on, up to the heap that was asked for.
pub(super) struct Outlet<'a, 'b> {
    sink: &'a mut Sink<'b>,
    delivered: usize,
    end: usize,
}

impl Outlet<'_, '_> {
    /// Delivers what is due, and lets the history forget what it no longer needs.
    pub fn flush(&mut self, state: &mut State) -> Result<(), Halt> {
        let due = self.delivered..state.history.len().min(self.end);
        if !due.is_empty() {
            self.delivered = due.end;
            (self.sink)(Values::U16(state.history.ascending(due)))?;
        }
        let looked_at = state.history.depth.max(state.sparse.as_ref().map_or(0, Sparse::last_rare));
        let keep = looked_at.max(choice::LESSON_HEAPS).saturating_add(state.moves.longest + 1);
        state.history.slide(keep.max(state.history.len() - self.delivered));
        Ok(())
    }
}

/// How often the solver changed course. Tests make sure that they got this far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Events {
    pub masks: usize,
    pub rollbacks: usize,
    pub heaps_in_rows: usize,
}

struct Methods {
    state: State,
    engine: Engine,
    /// Picks from the methods, which come cheapest first. Tests pick dearer ones.
    pick: fn(&[Method]) -> Method,
    /// The depth to keep once the rare heaps have settled.
    depth: usize,
    blocks: Blocks,
    rows: Option<Rows>,
    /// The length at which to choose the mask and the method again, and the rare heaps until then.
    review_at: (usize, usize),
    events: Events,
}

pub(super) struct OctalSolver {
    methods: Methods,
    pool: Pool,
    delivered: usize,
}

fn narrow(values: Values<'_>) -> Vec<u16> {
    at_width!(values, values => values.iter().map(|&value| wide(value) as u16).collect())
}

impl OctalSolver {
    /// Goes on after `past`, the values from heap 0. Once it is safe, only `depth` is kept.
    pub fn new(moves: Octal, settings: &Settings, past: Values<'_>, depth: usize) -> Self {
        let may_slide = settings.engine != Engine::Dense && past.len() / 2 > depth;
        let sparse = may_slide.then(|| Sparse::best(&moves, past));
        let mut sparse =
            sparse.filter(|sparse| choice::is_settled(&moves, sparse, past.len(), depth));
        if let Some(sparse) = &mut sparse {
            // The solver before this one may have halted at the first value with a new bit.
            sparse.admit_new_bit(past.len() as u64, past.bits());
        }
        let history = match &sparse {
            Some(sparse) => {
                let base = past.len() - depth.max(sparse.last_rare()) - moves.longest - 1;
                History::new(&narrow(past.slice(..=depth)), base, narrow(past.slice(base..)), depth)
            }
            None => History::new(&narrow(past), 0, narrow(past), usize::MAX),
        };
        Self::on(
            State { moves, kernel: settings.kernel, history, sparse, trusting: false },
            settings,
            depth,
        )
    }

    /// Goes on from heap `len` with only a window. Without a prefix, nothing is certified.
    pub fn in_window(
        moves: Octal,
        settings: &Settings,
        sparse: &Sparse,
        prefix: Option<Values<'_>>,
        recent: Values<'_>,
        len: usize,
    ) -> Self {
        let small = prefix.map(narrow).unwrap_or_default();
        let depth = small.len().saturating_sub(1);
        let history = History::new(&small, len - recent.len(), narrow(recent), depth);
        let (sparse, trusting) = (Some(sparse.clone()), prefix.is_none());
        Self::on(
            State { moves, kernel: settings.kernel, history, sparse, trusting },
            settings,
            depth,
        )
    }

    fn on(mut state: State, settings: &Settings, depth: usize) -> Self {
        let rare = state.sparse.iter().flat_map(|sparse| &sparse.rare);
        rare.for_each(|tap| state.history.make_room_for(tap.value));
        let (delivered, engine) = (state.history.len(), settings.engine);
        let (blocks, events) = Default::default();
        let review_at = (choice::FIRST_REVIEW, usize::MAX);
        let methods = Methods {
            state,
            engine,
            pick: |methods| methods[0],
            depth,
            blocks,
            rows: None,
            review_at,
            events,
        };
        Self { methods, pool: Pool::new(settings.thread_count()), delivered }
    }

    #[cfg(test)]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { pool: Pool::new(threads), ..self }
    }

    #[cfg(test)]
    pub fn picking(mut self, pick: fn(&[Method]) -> Method) -> Self {
        self.methods.pick = pick;
        self
    }

    #[cfg(test)]
    pub fn events(&self) -> Events {
        self.methods.events
    }
}

impl Methods {
    /// Chooses the mask and the method by their cost, and starts to forget if that is safe.
    fn review(&mut self, crew: Crew) {
        let state = &mut self.state;
        let (len, whole) = (state.history.len(), state.history.is_whole());
        let old_mask = state.sparse.as_ref().map(|sparse| sparse.mask);
        let sparse = match state.sparse.take() {
            Some(sparse) if !whole => sparse,
            _ => Sparse::best(&state.moves, Values::U16(&state.history.recent)),
        };
        let engine = if whole { self.engine } else { Engine::Sparse };
        let method = (self.pick)(&choice::methods(engine, state, &sparse, crew.threads));
        let same_mask = old_mask == Some(sparse.mask);
        self.rows = match (method, self.rows.take()) {
            (Method::Rows { planes }, Some(rows)) if same_mask && rows.planes() == planes => {
                Some(rows)
            }
            (Method::Rows { planes }, _) => Some(Rows::new(state, &sparse, planes, crew.threads)),
            _ => None,
        };
        self.review_at = choice::next_review(state, &sparse);
        if method != Method::Dense {
            if whole && choice::is_settled(&state.moves, &sparse, len, self.depth) {
                state.history.limit(self.depth);
            }
            self.events.masks += usize::from(!same_mask);
            state.sparse = Some(sparse);
        }
        self.blocks.restart();
    }

    fn work(&mut self, outlet: &mut Outlet<'_, '_>, crew: Crew) -> Result<(), Halt> {
        // After a rollback, the block method decides the heap that the certifier could not.
        let mut rows_from = 0;
        while self.state.history.len() < outlet.end {
            let len = self.state.history.len();
            let rare = self.state.sparse.as_ref().map_or(0, |sparse| sparse.rare.len());
            if len >= self.review_at.0 || rare > self.review_at.1 {
                self.review(crew);
            }
            let mut end = outlet.end.min(self.review_at.0);
            if let (Some(rows), Some(sparse)) = (&mut self.rows, &self.state.sparse) {
                let start = Rows::next_start(&self.state, sparse, len.max(rows_from));
                if start == len {
                    rows.run(&mut self.state, end, crew, outlet)?;
                    self.review_at.0 =
                        self.review_at.0.min(choice::early_review(len, rows.outliers));
                    self.blocks.restart();
                    self.events.heaps_in_rows += self.state.history.len() - len;
                    if self.state.history.len() < end {
                        rows_from = self.state.history.len() + 1;
                        self.events.rollbacks += 1;
                    }
                    continue;
                }
                end = end.min(start);
            }
            self.blocks.step(&mut self.state, end, crew)?;
            if self.state.history.len() >= outlet.delivered + choice::DELIVERY {
                outlet.flush(&mut self.state)?;
            }
        }
        Ok(())
    }
}

impl Solver for OctalSolver {
    fn advance(&mut self, end: u64, sink: &mut Sink<'_>) -> Result<(), Halt> {
        let mut outlet = Outlet { sink, delivered: self.delivered, end: end as usize };
        let large = outlet.end > choice::THREADS_FROM;
        let outcome = self.pool.run(large, |crew| self.methods.work(&mut outlet, crew));
        if !matches!(outcome, Err(Halt::Failed(_))) {
            outlet.flush(&mut self.methods.state)?;
        }
        self.delivered = outlet.delivered;
        outcome
    }

    fn method(&self) -> &'static str {
        if self.methods.state.sparse.is_some() { "sparse" } else { "dense" }
    }
}
