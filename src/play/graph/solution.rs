//! A solved graph, and what it says of each position.

use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::moves::Graph;
use super::solve::{INFINITE, Labels};
use crate::error::{Error, Result};
use crate::play::moves::Outcome;
use crate::play::nimber::Nimber;
use crate::text::file::shown;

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
    /// Finds who wins from every position, how soon, and its value.
    ///
    /// # Errors
    /// If the work passes the limits under which the graph was [read](crate::play::GraphReader).
    pub fn solve(&self, convention: Convention) -> Result<Solution<'_>> {
        let is_misere = convention == Convention::Misere;
        Ok(Solution { graph: self, is_misere, labels: Labels::of(self, is_misere)?, chosen: None })
    }
}

/// Every position of a [`Graph`], solved. It serialises as the answer of `sprague graph --json`.
#[derive(Debug)]
pub struct Solution<'a> {
    graph: &'a Graph,
    is_misere: bool,
    labels: Labels,
    /// The positions that the answer lists, unless it lists all.
    chosen: Option<Vec<u32>>,
}

impl Solution<'_> {
    /// Every position, in the order in which they were first named.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position<'_>> + Clone {
        (0..self.graph.names.count()).map(|index| Position { solution: self, index })
    }

    /// The position with this name.
    pub fn position(&self, name: &str) -> Option<Position<'_>> {
        let names = &self.graph.names;
        let index =
            names.find(name).or_else(|| names.find(&crate::text::names::name(name).ok()?))?;
        Some(Position { solution: self, index })
    }

    /// Makes the answer list only the positions with these `names`, unless there is none.
    pub(crate) fn choose(&mut self, names: &[String]) -> Result<()> {
        let mut chosen = Vec::new();
        for name in names {
            let missing = || Error::input(format!("no position is called `{}`", shown(name)));
            let Position { index, .. } = self.position(name).ok_or_else(missing)?;
            if !chosen.contains(&index) {
                chosen.push(index);
            }
        }
        self.chosen = Some(chosen).filter(|chosen| !chosen.is_empty());
        Ok(())
    }

    /// The positions that the answer lists.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Position<'_>> + Clone {
        let all = self.positions().take_while(|_| self.chosen.is_none());
        all.chain(self.chosen.iter().flatten().map(|&index| Position { solution: self, index }))
    }
}

/// One position of a [`Solution`].
#[derive(Clone, Copy)]
pub struct Position<'a> {
    solution: &'a Solution<'a>,
    pub(super) index: u32,
}

impl<'a> Position<'a> {
    /// Its name.
    pub fn name(self) -> &'a str {
        self.solution.graph.names.get(self.index)
    }

    /// The Nim heap beside which it is lost. Without cycles, that is the mex of its options' values.
    ///
    /// With cycles there may be none. In misère play a position without moves has value 1, and
    /// values do not add as they do in normal play.
    pub fn value(self) -> Option<Nimber> {
        let value = self.solution.labels.values[self.index as usize];
        (value != INFINITE).then(|| Nimber::new(value.into()))
    }

    /// Who wins from here, unless best play goes on for ever, which is a draw.
    pub fn outcome(self) -> Option<Outcome> {
        let moves_last = self.remoteness()? % 2 == 1;
        Some(Outcome::of_mover(moves_last != self.solution.is_misere))
    }

    /// The number of moves if the winner is as quick as can be and the loser as slow. A draw has none.
    pub fn remoteness(self) -> Option<u32> {
        Some(self.solution.labels.remoteness[self.index as usize]).filter(|&r| r != INFINITE)
    }

    /// The positions that one move leads to.
    pub(crate) fn options(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        self.solution.graph.options.at(self.index).iter().map(move |&index| Self { index, ..self })
    }

    /// The names of the options that the opponent loses.
    ///
    /// Where play can reach a cycle, these are only the quickest, since the others may never end it.
    pub fn winning_moves(self) -> impl Iterator<Item = &'a str> + Clone {
        self.options().filter(move |&option| self.wins_by(option)).map(Self::name)
    }

    /// A move of best play: the quickest win, the slowest loss, or one that keeps the draw.
    pub fn best_move(self) -> Option<Self> {
        self.options().find(|&option| self.is_best(option))
    }

    fn is_best(self, option: Self) -> bool {
        option.remoteness().map(|length| length + 1) == self.remoteness()
    }

    pub(super) fn wins_by(self, option: Self) -> bool {
        option.outcome() == Some(Outcome::P)
            && (self.solution.labels.must_end[self.index as usize] || self.is_best(option))
    }

    /// `P`, `N`, or `D` for a draw.
    pub(crate) fn letter(self) -> char {
        match self.outcome() {
            Some(Outcome::P) => 'P',
            Some(Outcome::N) => 'N',
            None => 'D',
        }
    }

    /// The value as it is printed.
    pub(crate) fn value_text(self) -> String {
        self.value().map_or_else(|| "∞".into(), |value| value.get().to_string())
    }
}

impl fmt::Debug for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// A sequence or a map that is written as it is gone through, since it may be very long.
struct Each<I>(I);
struct ByName<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl<'a, I: Iterator<Item = Position<'a>> + Clone> Serialize for ByName<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone().map(|position| (position.name(), position)))
    }
}

impl Serialize for Position<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_struct("Position", 5)?;
        keys.serialize_field("value", &self.value().map(|value| value.get() as u32))?;
        keys.serialize_field("outcome", &self.letter())?;
        keys.serialize_field("moves", &Each(self.winning_moves()))?;
        keys.serialize_field("remoteness", &self.remoteness())?;
        keys.serialize_field("best_move", &self.best_move().map(Self::name))?;
        keys.end()
    }
}

impl Serialize for Solution<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_struct("Solution", 4)?;
        keys.serialize_field("misere", &self.is_misere)?;
        keys.serialize_field("position_count", &self.graph.position_count())?;
        keys.serialize_field("move_count", &self.graph.move_count())?;
        keys.serialize_field("positions", &ByName(self.listed()))?;
        keys.end()
    }
}
