//! The winning moves in a sum, named as moves in its components.

use std::sync::Arc;

use serde::Serialize;

use super::quantity::Quantity;
use super::value::short;
use crate::error::{Error, Result};
use crate::partizan::hackenbush::{self, Colour};
use crate::partizan::meter::Charge;
use crate::partizan::player::Player;
use crate::partizan::ruleset::{Board, NamedMove, Strip};
use crate::partizan::short::{Games, ShortGame};

/// The longest stalk whose cuts are named. Each is valued afresh.
pub const MAX_STALK: usize = 1000;

/// A term of a sum, as it was written.
#[derive(Clone, Debug)]
pub struct Component {
    pub term: Arc<Term>,
    pub is_negated: bool,
}

#[derive(Debug)]
pub struct Term {
    pub text: String,
    pub value: Quantity,
    pub position: Position,
    pub _memory: Charge,
}

/// What says which moves a term has.
#[derive(Debug)]
pub enum Position {
    Board(Board),
    Strip(Strip),
    /// The edges from the ground up.
    Stalk(Vec<Colour>),
    /// Left's and Right's options, as they were written.
    Options([Vec<Quantity>; 2]),
    /// The moves are those of the value's canonical form.
    Canonical,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct WinningMoves {
    pub left: Vec<WinningMove>,
    pub right: Vec<WinningMove>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct WinningMove {
    /// The component's place in the sum, from 0.
    pub index: usize,
    pub component: String,
    pub words: String,
    /// What the component becomes, as an expression.
    pub to: String,
    /// The value of that.
    pub value: String,
}

impl Position {
    /// About the bytes that it points to.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Board(board) => board.bytes(),
            Self::Strip(strip) => strip.bytes(),
            Self::Stalk(edges) => edges.len(),
            Self::Options(sides) => {
                let bytes = |option: &Quantity| size_of::<Quantity>() + option.number.bytes();
                sides.iter().flatten().map(bytes).sum()
            }
            Self::Canonical => 0,
        }
    }
}

impl Term {
    /// Each player's moves. Those that have no words are moves to a plain value.
    fn moves(&self, games: &mut Games) -> Result<[Vec<NamedMove>; 2]> {
        let mut moves = [Vec::new(), Vec::new()];
        for player in Player::BOTH {
            let options = match &self.position {
                Position::Board(board) => return board.moves(games),
                Position::Strip(strip) => return strip.moves(games),
                Position::Stalk(edges) => return cuts(edges, games),
                Position::Options(sides) => {
                    sides[player as usize].iter().map(|option| short(option, games)).collect()
                }
                Position::Canonical => {
                    short(&self.value, games).and_then(|game| games.options(game, player))
                }
            };
            for value in options? {
                moves[player as usize].push(NamedMove::new(
                    String::new(),
                    String::new(),
                    value,
                    games,
                )?);
            }
        }
        Ok(moves)
    }
}

fn cuts(edges: &[Colour], games: &mut Games) -> Result<[Vec<NamedMove>; 2]> {
    let (mut moves, mut letters) = ([Vec::new(), Vec::new()], String::new());
    for (below, colour) in edges.iter().enumerate() {
        let value = hackenbush::stalk(&edges[..below], games.begin())?;
        for player in Player::BOTH.into_iter().filter(|&p| colour.owner() != Some(p.opponent())) {
            let words = format!("cut edge {} from the ground", below + 1);
            moves[player as usize].push(NamedMove::new(
                words,
                format!("stalk({letters})"),
                value,
                games,
            )?);
        }
        letters.push(match colour {
            Colour::Blue => 'B',
            Colour::Red => 'R',
            Colour::Green => 'G',
        });
    }
    Ok(moves)
}

impl Component {
    fn signed(&self, game: ShortGame, games: &mut Games) -> Result<ShortGame> {
        if self.is_negated { games.negate(game) } else { Ok(game) }
    }

    /// The text of the term, or of a position of it, with the component's sign.
    fn spell(&self, text: &str) -> String {
        let is_call = matches!(
            self.term.position,
            Position::Board(_) | Position::Strip(_) | Position::Stalk(_)
        );
        let is_whole = is_call || text.chars().all(char::is_alphanumeric);
        match (self.is_negated, is_whole) {
            (false, _) => text.to_owned(),
            (true, true) => format!("-{text}"),
            (true, false) => format!("-({text})"),
        }
    }
}

/// The moves after which the mover wins the sum, with the opponent to play. `memory` gets theirs.
pub fn winning_moves(
    sum: &[Component],
    games: &mut Games,
    names: bool,
    memory: &mut Charge,
) -> Result<WinningMoves> {
    let mut values = Vec::new();
    for component in sum {
        let value = component.term.value.as_short(games)?.ok_or_else(|| {
            Error::input("winning moves are found only in a sum of short games, unlike 1/3 or w")
        })?;
        values.push(component.signed(value, games)?);
    }
    let mut winning = [Vec::new(), Vec::new()];
    for (index, (component, others)) in
        sum.iter().zip(games.sums_without_each(&values)?).enumerate()
    {
        let needed = games.negate(others)?;
        let mut moves = component.term.moves(games)?;
        moves.rotate_left(usize::from(component.is_negated));
        for (player, moves) in Player::BOTH.into_iter().zip(moves) {
            for found in moves {
                let value = component.signed(found.value, games)?;
                if !games.begin().as_good(player, value, needed)? {
                    continue;
                }
                let value = games.spelled(value, names)?;
                let (words, to) = match found.words.is_empty() {
                    true => (format!("move to {value}"), value.clone()),
                    false => (found.words, component.spell(&found.to)),
                };
                let component = component.spell(&component.term.text);
                let texts = component.len() + words.len() + to.len() + value.len();
                memory.add(3 * size_of::<WinningMove>() + texts, &games.meter)?;
                winning[player as usize].push(WinningMove { index, component, words, to, value });
            }
        }
    }
    let [left, right] = winning;
    Ok(WinningMoves { left, right })
}
