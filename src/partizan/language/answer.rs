//! What the calculator gives back.

use std::sync::Arc;

use serde::Serialize;

use super::evaluate::Stored;
use super::moves::WinningMoves;
use crate::partizan::meter::Charge;
use crate::partizan::player::Outcome;
use crate::partizan::surreal::Surreal;

/// The value of an expression. It serialises as `sprague eval --json` prints.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Answer {
    #[serde(rename = "value")]
    pub(super) text: String,
    pub(super) outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) hints: Vec<&'static str>,
    /// Only for `moves(..)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) moves: Option<WinningMoves>,
    #[serde(skip)]
    pub(super) stored: Option<Arc<Stored>>,
    /// Whether the last statement gave its value to a variable.
    #[serde(skip)]
    pub(crate) is_assignment: bool,
    /// That of the texts.
    #[serde(skip)]
    pub(super) _memory: Arc<Charge>,
}

impl Answer {
    /// The value in canonical form, which [`Calculator::eval`](crate::partizan::Calculator::eval)
    /// reads back. It is empty if the source held no statement.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Who wins, if the value is a game or a number.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The value, if it is a number.
    pub fn number(&self) -> Option<Surreal> {
        self.stored.as_ref()?.value.as_game()?.as_number().cloned()
    }

    /// Each player's winning moves, if the expression was `moves(..)`.
    #[doc(hidden)]
    pub fn moves(&self) -> Option<&impl Serialize> {
        self.moves.as_ref()
    }

    /// Remarks on spellings that often mean something else, such as `2*3`.
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        self.hints.iter().copied()
    }
}
