//! The computation behind a built-in game.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use sprague::report::{Comparison, Spectrum, outcome_period};
use sprague::{Game, Settings};

use crate::answer::Answer;
use crate::array::Array;
use crate::error::{Result, claim};
use crate::limits::Limits;
use crate::listing::{Input, Request};

/// A game's plain code, and its usual name.
#[pyfunction]
pub fn describe(text: &str) -> Result<(String, Option<&'static str>)> {
    let game: Game = text.parse()?;
    Ok((game.to_string(), game.name()))
}

/// The code of the game in a table.
#[pyfunction]
pub fn table_game(py: Python<'_>, path: PathBuf) -> Result<String> {
    py.detach(|| Ok(sprague::Run::load(path, &Settings::default())?.game().to_string()))
}

/// Writes a table as a small one.
#[pyfunction]
pub fn pack(py: Python<'_>, table: PathBuf, output: PathBuf, limits: Limits) -> Result<()> {
    limits.aside(py, || Ok(sprague::Run::pack(table, output, &limits.settings())?))
}

/// The code of the subtraction game that has these `moves`.
#[pyfunction]
pub fn subtraction_game(moves: &Bound<'_, PyAny>) -> Result<String> {
    let mut failure = Ok(());
    let moves = moves.try_iter()?.map(|take| take?.extract());
    let game = Game::subtraction(moves.map_while(|take| take.map_err(|e| failure = Err(e)).ok()));
    failure?;
    Ok(game?.to_string())
}

/// A game, and where and how to compute it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Source {
    pub game: String,
    table: Option<PathBuf>,
    threads: Option<usize>,
    memory: Option<u64>,
}

impl Source {
    /// Opens a run under the limits of `settings`.
    pub fn open(&self, game: &Game, settings: &Settings) -> sprague::Result<sprague::Run> {
        let settings = settings.clone().threads(self.threads.unwrap_or(0));
        match &self.table {
            Some(path) => sprague::Run::open(game, path, &settings),
            None => sprague::Run::new(game, &settings),
        }
    }
}

#[pyclass(frozen, module = "sprague._native")]
pub struct Run {
    run: Mutex<sprague::Run>,
    /// The game's own budget, with no deadline and no observer.
    settings: Settings,
}

impl Run {
    fn within<T>(
        &self,
        limits: &Limits,
        work: impl FnOnce(&mut sprague::Run, &Settings) -> Result<T>,
    ) -> Result<T> {
        let (mut run, settings) = (claim(&self.run)?, limits.on(&self.settings));
        run.set_limits(&settings);
        let outcome = work(&mut run, &settings);
        // The callback may refer to the game, and Python cannot see a cycle that goes through here.
        run.set_limits(&self.settings);
        outcome
    }

    /// For work that may be over in a microsecond, and that reports from the calling thread.
    fn quick<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        work: impl FnOnce(&mut sprague::Run, &Settings) -> Result<T> + Send,
    ) -> Result<T> {
        limits.here(py, || self.within(limits, work))
    }

    /// For any other work.
    fn call<T: Send>(
        &self,
        py: Python<'_>,
        limits: &Limits,
        work: impl FnOnce(&mut sprague::Run, &Settings) -> Result<T> + Send,
    ) -> Result<T> {
        limits.aside(py, || self.within(limits, work))
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python<'_>, source: Source, window: bool, depth: Option<u64>) -> Result<Self> {
        py.detach(|| {
            let settings = source.memory.into_iter().fold(Settings::default(), Settings::memory);
            let mut run = source.open(&source.game.parse()?, &settings)?;
            if window {
                run.keep_window(depth)?;
            }
            Ok(Self { run: Mutex::new(run), settings })
        })
    }

    fn heaps_computed(&self) -> Result<u64> {
        Ok(claim(&self.run)?.heaps_computed())
    }

    fn window_depth(&self) -> Result<Option<u64>> {
        Ok(claim(&self.run)?.info().window.map(|window| window.depth))
    }

    /// Lets go of the table and the values now, since a traceback may keep this object for long.
    fn close(&self, py: Python<'_>) -> Result<()> {
        py.detach(|| {
            let mut run = claim(&self.run)?;
            let saved = run.save();
            *run = sprague::Run::new(run.game(), &Settings::default())?;
            Ok(saved?)
        })
    }

    fn extend(&self, py: Python<'_>, last: u64, limits: Limits) -> Result<()> {
        self.quick(py, &limits, |run, _| Ok(run.extend(last)?))
    }

    fn value(&self, py: Python<'_>, heap: u64, limits: Limits) -> Result<u128> {
        self.quick(py, &limits, |run, _| Ok(run.value(heap)?))
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        first: u64,
        last: u64,
        limits: Limits,
    ) -> Result<Bound<'py, PyAny>> {
        let array = self.quick(py, &limits, |run, settings| {
            let mut array = Array::new(first, last, settings)?;
            run.for_each_batch(first..=last, |batch| array.push(batch.values, batch.gain))?;
            Ok(array)
        })?;
        Ok(array.into_python(py))
    }

    fn period(
        &self,
        py: Python<'_>,
        last: Option<u64>,
        outcomes: bool,
        limits: Limits,
    ) -> Result<Answer> {
        self.quick(py, &limits, |run, settings| {
            Answer::of(
                &if outcomes { outcome_period(run, last) } else { run.period_report(last) }?,
                settings,
            )
        })
    }

    fn stats(&self, py: Python<'_>, last: u64, limits: Limits) -> Result<Answer> {
        self.quick(py, &limits, |run, settings| Answer::of(&run.stats(last)?, settings))
    }

    fn info(&self, py: Python<'_>, limits: Limits) -> Result<Answer> {
        self.call(py, &limits, |run, settings| Answer::of(&run.summary()?, settings))
    }

    fn compare(&self, py: Python<'_>, other: Source, last: u64, limits: Limits) -> Result<Answer> {
        self.call(py, &limits, |run, settings| {
            let mut other = other.open(&other.game.parse()?, settings)?;
            Answer::of(&Comparison::of(run, &mut other, last)?, settings)
        })
    }

    fn spectrum(&self, py: Python<'_>, last: u64, limits: Limits) -> Result<Answer> {
        self.call(py, &limits, |run, settings| {
            Answer::of(&Spectrum::of(run, Spectrum::latest(last))?, settings)
        })
    }

    fn verify(&self, py: Python<'_>, limits: Limits) -> Result<u64> {
        self.call(py, &limits, |run, _| Ok(run.verify()?.heaps_recomputed))
    }

    fn write_bfile(&self, py: Python<'_>, request: Request, limits: Limits) -> Result<u64> {
        let (listing, heaps) = (request.listing(), request.first..=request.last);
        let target = request.target()?;
        self.call(py, &limits, |run, _| {
            Ok(target.write_with(|file| listing.write(file, run, heaps))?)
        })
    }

    fn check_bfile(&self, py: Python<'_>, input: Input, limits: Limits) -> Result<Answer> {
        self.call(py, &limits, |run, settings| {
            Answer::of(&input.read(settings)?.check(run, None, input.first)?, settings)
        })
    }
}
