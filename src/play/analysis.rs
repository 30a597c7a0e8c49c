//! The answer to "who wins, and how", as the command line prints it and Python converts it.

use serde::{Serialize, Serializer};

use super::moves::{Move, Outcome, WinningMoves};
use crate::rules::Game;

/// Who wins a sum of heaps, in normal or in misère play, and by which moves.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) heaps: Vec<Heap>,
    /// Who wins.
    pub outcome: Outcome,
    pub(crate) basis: Basis,
    /// The winning moves.
    pub winning: WinningMoves,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Heap {
    #[serde(serialize_with = "as_text")]
    pub game: Game,
    pub heap: u64,
    /// It has none in misère play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u128>,
}

/// What decides the outcome.
#[derive(Clone, Debug)]
pub(crate) enum Basis {
    NimSum(u128),
    /// Misère play, by a method that has this key and this description.
    Misere {
        method: &'static str,
        description: String,
    },
}

impl Basis {
    pub fn misere(method: &'static str, description: &str) -> Self {
        Self::Misere { method, description: description.into() }
    }
}

impl Analysis {
    /// The answer in misère play.
    pub(crate) fn misere(
        heaps: &[(Game, u64)],
        outcome: Outcome,
        basis: Basis,
        winning: WinningMoves,
    ) -> Self {
        let heap =
            |(game, heap): &(Game, u64)| Heap { game: game.clone(), heap: *heap, value: None };
        Self { heaps: heaps.iter().map(heap).collect(), outcome, basis, winning }
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            outcome: Outcome,
            value: Option<u128>,
            misere: bool,
            method: Option<&'static str>,
            heaps: &'a [Heap],
            #[serde(serialize_with = "moves")]
            moves: &'a Analysis,
            moves_cut: bool,
            stopped: Option<String>,
        }
        let (value, method) = match self.basis {
            Basis::NimSum(value) => (Some(value), None),
            Basis::Misere { method, .. } => (None, Some(method)),
        };
        let keys = Keys {
            outcome: self.outcome,
            value,
            misere: method.is_some(),
            method,
            heaps: &self.heaps,
            moves: self,
            moves_cut: self.winning.cut,
            stopped: self.winning.stopped.as_ref().map(ToString::to_string),
        };
        keys.serialize(serializer)
    }
}

/// There may be millions of moves, so their words are made one at a time.
fn moves<S: Serializer>(analysis: &Analysis, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Keys<'a> {
        heap: u64,
        to: &'a [u64],
        #[serde(serialize_with = "as_text")]
        game: &'a Game,
        index: usize,
        #[serde(serialize_with = "as_text")]
        words: &'a Move,
    }
    serializer.collect_seq(analysis.winning.moves.iter().map(|words| {
        let Move { index, heap, ref to } = *words;
        Keys { heap, to, game: &analysis.heaps[index].game, index, words }
    }))
}

fn as_text<S: Serializer>(item: impl std::fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&item)
}
