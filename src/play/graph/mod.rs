//! Finite impartial games given by their moves.

mod brackets;
mod build;
mod dot;
mod draw;
mod list;
mod reader;

use std::str::FromStr;

pub use self::reader::GraphReader;
use super::{Nimber, Outcome};
use crate::{Error, Result};

/// Named positions, and the moves between them. No play comes back to a position.
///
/// It is parsed from an edge list or from DOT, as `docs/play.md` describes.
///
/// ```
/// use sprague::play::{Convention, Graph, Outcome};
///
/// let graph: Graph = "3 -> 2\n3 -> 1\n2 -> 1\n2 -> 0\n1 -> 0".parse()?;
/// let solution = graph.solve(Convention::Normal);
/// assert_eq!(solution.position("3").map(|three| three.outcome()), Some(Outcome::P));
/// assert!(solution.position("2").is_some_and(|two| two.winning_moves().eq(["0"])));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    names: build::Names,
    /// The moves from position `i` are `targets[starts[i]..starts[i + 1]]`, each listed once.
    starts: Vec<usize>,
    targets: Vec<u32>,
    /// Every position, after all its options.
    order: Vec<u32>,
    notes: Vec<String>,
}

/// What it means to have no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// Whoever cannot move loses.
    #[default]
    Normal,
    /// Whoever cannot move wins.
    Misere,
}

impl Graph {
    /// The graph of these moves, each from one name to another.
    ///
    /// # Errors
    ///
    /// If there is a cycle, which the error shows, or the graph does not fit in memory.
    pub fn from_moves<S: AsRef<str>>(moves: impl IntoIterator<Item = (S, S)>) -> Result<Self> {
        let mut builder = GraphReader::new().builder();
        for (from, to) in moves {
            builder.add_move(from.as_ref(), to.as_ref())?;
        }
        builder.finish()
    }

    /// The number of positions.
    pub fn position_count(&self) -> usize {
        self.names.len()
    }

    /// The number of different moves.
    pub fn move_count(&self) -> usize {
        self.targets.len()
    }

    /// What the parser had to decide, such as that a line is a header. Show these to the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Finds the value of every position.
    pub fn solve(&self, convention: Convention) -> Solution<'_> {
        let mut values = vec![0; self.names.len()];
        // The last position that had an option of each value.
        let mut seen = vec![u32::MAX; self.names.len() + 2];
        for &position in &self.order {
            let options = self.options(position);
            options.iter().for_each(|&option| seen[values[option as usize] as usize] = position);
            values[position as usize] = match options {
                [] => u32::from(convention == Convention::Misere),
                _ => seen.iter().take_while(|&&last| last == position).count() as u32,
            };
        }
        Solution { graph: self, values }
    }

    fn options(&self, position: u32) -> &[u32] {
        &self.targets[self.starts[position as usize]..self.starts[position as usize + 1]]
    }
}

impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        GraphReader::new().read(text)
    }
}

/// The value of every position of a [`Graph`].
#[derive(Clone, Debug)]
pub struct Solution<'a> {
    graph: &'a Graph,
    values: Vec<u32>,
}

impl Solution<'_> {
    /// Every position, in the order in which they were first named.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position<'_>> {
        (0..self.values.len() as u32).map(|index| Position { solution: self, index })
    }

    /// The position with this name.
    pub fn position(&self, name: &str) -> Option<Position<'_>> {
        self.graph.names.find(name).map(|index| Position { solution: self, index })
    }
}

/// One position of a [`Solution`].
#[derive(Clone, Copy)]
pub struct Position<'a> {
    solution: &'a Solution<'a>,
    index: u32,
}

impl<'a> Position<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        self.solution.graph.names.get(self.index)
    }

    /// The mex of its options' values. In misère play a position without moves has value 1, and
    /// values do not add as they do in normal play.
    pub fn value(self) -> Nimber {
        Nimber::new(self.solution.values[self.index as usize].into())
    }

    /// Who wins from here.
    pub fn outcome(self) -> Outcome {
        Outcome::of_mover(self.value() != Nimber::ZERO)
    }

    /// The positions that one move leads to.
    pub fn options(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.solution.graph.options(self.index).iter().map(move |&index| Self { index, ..self })
    }

    /// The names of the options that the opponent loses.
    pub fn winning_moves(self) -> impl Iterator<Item = &'a str> + Clone {
        self.options().filter(|option| option.outcome() == Outcome::P).map(Self::name)
    }
}

impl std::fmt::Debug for Position<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Position")
            .field("name", &self.name())
            .field("value", &self.value())
            .finish()
    }
}
