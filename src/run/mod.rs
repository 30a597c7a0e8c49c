//! A computation from start to checkpoint: an engine, a table and the search for a period.
//!
//! A run keeps every value until it *folds* into a window, which keeps the first and the latest
//! values and regenerates the others from snapshots. `docs/long-runs.md` gives the whole picture.

mod drive;
mod fold;
mod info;
mod passing;
mod plan;
mod read;
mod recurrence;
mod search;
mod shard;
mod stats;
mod store;
mod tally;
mod verify;
mod window;

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

pub use info::{Info, WindowInfo};
pub use shard::Shard;
pub use stats::{HeapSet, Stats};
pub use verify::{Check, Verified};

use self::drive::Pace;
use self::read::Cursor;
use self::tally::Tally;
use self::window::Window;
use crate::engine::{Halt, Solver};
use crate::period::{self, Verdict};
use crate::table::Table;
use crate::{Error, Game, Result, Settings};

/// How far a computation has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The number of heaps done, from heap 0.
    pub heaps: u64,
    /// The method in use, in a word.
    pub method: &'static str,
}

/// When to give up looking for a period. The default is never.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit {
    last_heap: Option<u64>,
    time: Option<Duration>,
}

impl Limit {
    /// Looks at no heap past this one.
    #[must_use]
    pub fn last_heap(self, heap: u64) -> Self {
        Self { last_heap: Some(heap), ..self }
    }

    /// Stops after about this long.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }
}

/// Whoever is told of progress.
#[derive(Default)]
struct Observer(Option<Box<dyn FnMut(Progress) -> ControlFlow<()> + Send>>);

impl Observer {
    fn report(&mut self, heaps: u64, method: &'static str) -> Result<()> {
        match self.0.as_mut().map(|observer| observer(Progress { heaps, method })) {
            Some(ControlFlow::Break(())) => Err(Error::Stopped),
            _ => Ok(()),
        }
    }
}

/// The nim-values of one game, computed as far as they are asked for.
///
/// Once a period is proved, any heap is answered at once.
///
/// ```
/// use sprague::{Limit, Run, Settings};
///
/// let mut kayles = Run::new(&"kayles".parse()?, &Settings::default())?;
/// assert_eq!(kayles.values(0..=5)?, [0, 1, 2, 3, 1, 4]);
/// let period = kayles.period(Limit::default())?.proved().expect("Kayles is periodic");
/// assert_eq!((period.period, period.preperiod), (12, 71));
/// assert_eq!(kayles.value(u64::MAX)?, 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Run {
    game: Game,
    settings: Settings,
    /// Every value so far, or the first ones if there is a window.
    table: Table,
    window: Option<Window>,
    /// The number of heaps at which to try folding into a window.
    fold_at: Option<u64>,
    /// The least depth of that window.
    depth: u64,
    /// The counts of the first heaps: of all, if there is a window.
    tally: Tally,
    /// Whether the tally follows the heaps as they are computed.
    counting: bool,
    /// The solver, and the heap that it does next.
    solver: Option<(Box<dyn Solver>, u64)>,
    /// What stopped the last solver, for the next one to get past.
    halt: Option<Halt>,
    verdict: Verdict,
    /// How many heaps were last searched for a period.
    examined: u64,
    /// The preperiod and one period of a game that a formula solves.
    closed_form: Vec<u32>,
    cursor: Cursor,
    pace: Pace,
    observer: Observer,
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("game", &format_args!("{}", self.game))
            .field("table", &self.table())
            .field("heaps_computed", &self.heaps_computed())
            .field("verdict", &self.verdict)
            .finish_non_exhaustive()
    }
}

impl Run {
    /// A computation that keeps its values in memory.
    pub fn new(game: &Game, settings: &Settings) -> Result<Self> {
        Ok(Self::on(Table::in_memory()?, game, settings))
    }

    fn on(table: Table, game: &Game, settings: &Settings) -> Self {
        let (verdict, closed_form) =
            period::closed_form(game).unwrap_or((Verdict::None, Vec::new()));
        Self {
            game: game.clone(),
            settings: settings.clone(),
            table,
            window: None,
            fold_at: None,
            depth: fold::DEPTH,
            tally: Tally::default(),
            counting: false,
            solver: None,
            halt: None,
            verdict,
            examined: 0,
            closed_form,
            cursor: Cursor::default(),
            pace: Pace::default(),
            observer: Observer::default(),
        }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The path of the run's table, if it has one.
    pub fn table(&self) -> Option<&Path> {
        match &self.table {
            Table::Memory(_) => None,
            Table::File(file) => Some(file.path()),
        }
    }

    /// The number of heaps computed so far, from heap 0.
    pub fn heaps_computed(&self) -> u64 {
        self.len().max(self.closed_form.len() as u64)
    }

    /// Calls `observer` several times a second during long work.
    ///
    /// If it breaks, the call in progress saves its work and returns [`Error::Stopped`].
    pub fn on_progress(
        &mut self,
        observer: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static,
    ) {
        self.observer = Observer(Some(Box::new(observer)));
    }

    /// The number of heaps that are stored, or that the window has passed.
    fn len(&self) -> u64 {
        self.window.as_ref().map_or_else(|| self.table.len(), |window| window.len)
    }

    /// Whether the value of `heap` can be had with no new computing.
    fn has(&self, heap: u64) -> bool {
        heap < self.len() || self.verdict.proved().is_some()
    }
}
