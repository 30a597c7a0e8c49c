//! Conway's games and numbers, Hackenbush, and partizan games whose rules are Python functions.
//!
//! A value crosses to Python as its canonical text, which the calculator reads back. So no store of
//! games outlives a call, and values can be pickled and shared between threads.

use std::sync::Mutex;

use pyo3::prelude::*;
use sprague::Settings;
use sprague::partizan::{self, Answer, Calculator, Games, Player, Solver};

use crate::error::{Raise, Result, claim};
use crate::limits::Limits;

/// Time and Ctrl-C bound the work on a store, so its steps are not counted.
fn store(settings: &Settings) -> Games {
    let mut games = Games::with_settings(settings);
    games.limit_steps(u64::MAX);
    games
}

impl Limits {
    /// Does `work` in a new store.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Games) -> Result<T> + Send,
    ) -> Result<T> {
        self.here(py, || work(store(&self.settings())))
    }
}

/// The value of an expression.
#[derive(IntoPyObject)]
pub enum Evaluated {
    /// A game's text, its outcome, and whether it is a number.
    Game(String, String, bool),
    /// A truth value, an outcome or a sign expansion.
    Text(String),
    /// The winning moves of a sum.
    Moves(crate::answer::Answer),
    List(Vec<Evaluated>),
}

impl Evaluated {
    fn of(answer: &Answer, calculator: &mut Calculator, settings: &Settings) -> Result<Self> {
        if let Some(moves) = answer.moves() {
            return crate::answer::Answer::of(moves, settings).map(Self::Moves);
        }
        if let Some(items) = calculator.items(answer)? {
            let items = items.iter().map(|item| Self::of(item, calculator, settings));
            return items.collect::<Result<_>>().map(Self::List);
        }
        let (text, number) = (answer.text().to_owned(), answer.number());
        let is_signs = number.as_ref().is_some_and(|number| number.to_string() != text);
        Ok(match answer.outcome() {
            Some(outcome) if !is_signs => Self::Game(text, outcome.to_string(), number.is_some()),
            _ => Self::Text(text),
        })
    }
}

/// Evaluates `source` after the `assignments`, and gives the value and any hints on its spelling.
#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    assignments: Vec<String>,
    source: &str,
    names: bool,
    limits: Limits,
) -> Result<(Evaluated, Vec<String>)> {
    limits.run(py, |games| {
        let mut calculator = Calculator::with_games(games);
        for assignment in &assignments {
            calculator.eval(assignment)?;
        }
        calculator.use_names(names);
        let answer = calculator.eval(source)?;
        Ok((
            Evaluated::of(&answer, &mut calculator, &limits.settings())?,
            answer.hints().map(String::from).collect(),
        ))
    })
}

/// The pairs of tax and stop at the corners of a wall.
type Wall = Vec<(String, String)>;

/// A game's mean, temperature, walls and drawing.
#[pyfunction]
pub fn thermograph(
    py: Python<'_>,
    text: &str,
    limits: Limits,
) -> Result<(String, String, [Wall; 2], String)> {
    limits.run(py, |games| {
        let mut calculator = Calculator::with_games(games);
        let answer = calculator.eval(text)?;
        let game = calculator.short_game(&answer)?;
        let graph = calculator.games().thermograph(game)?;
        let walls = [Player::Left, Player::Right].map(|player| {
            graph
                .wall(player)
                .iter()
                .map(|(tax, stop)| (tax.to_string(), stop.to_string()))
                .collect()
        });
        Ok((graph.mean().to_string(), graph.temperature().to_string(), walls, graph.to_svg(text)))
    })
}

#[pyclass(frozen, module = "sprague._native")]
pub struct Picture(partizan::Picture);

#[pymethods]
impl Picture {
    #[new]
    fn new(edges: Vec<(String, String, String)>, grounds: Vec<String>) -> Result<Self> {
        let mut picture = partizan::Picture::with_grounds(&grounds);
        for (from, to, colour) in edges {
            picture.add_edge(&from, &to, colour.parse()?)?;
        }
        picture.refuse_doubts()?;
        Ok(Self(picture))
    }

    #[staticmethod]
    fn read(py: Python<'_>, text: &str, grounds: Vec<String>) -> Result<Self> {
        let empty = partizan::Picture::with_grounds(&grounds);
        py.detach(|| Ok(Self(empty.read(text, &Settings::default())?)))
    }

    fn edges(&self) -> Vec<(&str, &str, String)> {
        let edges = (0..self.0.edge_count()).filter_map(|number| self.0.edge(number));
        edges.map(|edge| (edge.from, edge.to, edge.colour.to_string())).collect()
    }

    fn floating(&self) -> Vec<usize> {
        self.0.floating_edges()
    }

    fn svg(&self, py: Python<'_>, marked: Vec<usize>) -> String {
        py.detach(|| self.0.to_svg(&[], &marked))
    }

    fn value(&self, py: Python<'_>, limits: Limits) -> Result<String> {
        limits.run(py, |mut games| {
            let value = self.0.solve(&mut games)?.value();
            Ok(games.text(value)?)
        })
    }

    fn winning_cuts(&self, py: Python<'_>, left: bool, limits: Limits) -> Result<Vec<usize>> {
        let player = if left { Player::Left } else { Player::Right };
        limits.run(py, |mut games| Ok(self.0.solve(&mut games)?.winning_cuts(player)?))
    }
}

/// A Python object that numbers the positions, and lists their options and parts by number.
struct Numbered(Py<PyAny>);

impl partizan::Ruleset for Numbered {
    type Position = usize;
    type Error = Raise;

    fn options(&self, &position: &usize, player: Player) -> Result<Vec<usize>> {
        let arguments = (position, player == Player::Left);
        Ok(Python::attach(|py| self.0.bind(py).call_method1("options", arguments)?.extract())?)
    }

    fn parts(&self, position: usize) -> Result<Vec<usize>> {
        Ok(Python::attach(|py| self.0.bind(py).call_method1("parts", (position,))?.extract())?)
    }

    /// About what Python takes for a small tuple, and for its number.
    fn heap_bytes(&self, _: &usize) -> usize {
        256
    }
}

#[pyclass(frozen, module = "sprague._native")]
pub struct Ruleset(Mutex<(Solver<Numbered>, Games)>);

#[pymethods]
impl Ruleset {
    #[new]
    fn new(positions: Py<PyAny>) -> Self {
        Self(Mutex::new((Solver::new(Numbered(positions)), store(&Settings::default()))))
    }

    /// It keeps the GIL, since most of its time is the rules', and there Python takes turns.
    fn value(&self, position: usize, limits: Limits) -> Result<String> {
        let (solver, games) = &mut *claim(&self.0)?;
        games.set_limits(&limits.settings());
        let text = solver.value(position, games).and_then(|value| Ok(games.text(value)?));
        games.set_limits(&Settings::default());
        limits.conclude(text)
    }
}
