//! Who wins, and by what move.

use std::fmt;

use crate::error::{Error, Result};
use crate::rules::Game;
use crate::watch::Lease;

/// Who wins an impartial position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Outcome {
    /// The next player, who is about to move.
    N,
    /// The previous player.
    P,
}

impl Outcome {
    /// `N` if the player to move `wins`.
    pub(crate) fn of_mover(wins: bool) -> Self {
        if wins { Self::N } else { Self::P }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::N { "N" } else { "P" })
    }
}

/// A move in a sum of heaps. It prints in words: `take 2 from the heap of 3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The heap's place in the sum, from 0. Of equal heaps of one game, the first stands for all.
    pub index: usize,
    /// The size of that heap.
    pub heap: u64,
    /// The heaps that it becomes, ascending. A heap of 0 is left out, unless it has a move.
    pub to: Vec<u64>,
}

impl Move {
    /// The move that turns `heap`, at place `index` of a sum, into the heaps `to`.
    pub fn new(index: usize, heap: u64, to: &[u64]) -> Self {
        let mut to: Vec<u64> = to.iter().copied().filter(|&part| part > 0).collect();
        to.sort_unstable();
        Self { index, heap, to }
    }

    /// A move that takes little from the largest heap that has a move, as suits a player who is
    /// losing. `None` says that no heap has a move.
    pub(crate) fn stalling<'a>(heaps: impl IntoIterator<Item = (&'a Game, u64)>) -> Option<Self> {
        let moves = heaps.into_iter().enumerate().filter_map(|(index, (game, heap))| {
            Some(Self { index, heap, to: least_move(game, heap)? })
        });
        moves.max_by_key(|found| found.heap)
    }

    /// Checks that a heap of `game` has this move. If it does not, the error says why.
    pub fn check(&self, game: &Game) -> Result<()> {
        let Self { heap, to, .. } = self;
        let (taken, parts) = (self.taken(), to.len());
        let digit = game.digit(taken);
        let refusal = if to.iter().map(|&part| u128::from(part)).sum::<u128>() > (*heap).into() {
            format!("that would leave more than the {heap} counters of the heap")
        } else if parts > 3 || to.contains(&0) || !digit.leaves(parts as u32) {
            let heaps = if parts == 1 { "heap" } else { "heaps" };
            format!("no move of {} takes {taken} and leaves {parts} {heaps}", game.brief())
        } else if digit.unequal && parts == 2 && to[0] == to[1] {
            "the two heaps must differ in size".into()
        } else {
            return Ok(());
        };
        Err(Error::input(refusal))
    }

    /// How many counters it takes.
    pub(crate) fn taken(&self) -> u64 {
        self.to.iter().fold(self.heap, |left, &part| left.saturating_sub(part))
    }
}

/// The moves that win a sum.
#[derive(Debug)]
#[non_exhaustive]
pub struct WinningMoves {
    /// Heap by heap. Equal heaps of one game count once.
    pub moves: Vec<Move>,
    /// Whether there are more than these, or may be, since the search was `stopped`.
    pub cut: bool,
    /// What ended the search before it had all the moves that were asked for.
    pub stopped: Option<Error>,
    pub(crate) _lease: Option<Lease>,
}

impl WinningMoves {
    /// The first `most` of `moves`, which are all that there are, or at least one more than that.
    pub(crate) fn first(most: usize, mut moves: Vec<Move>) -> Self {
        let cut = moves.len() > most;
        moves.truncate(most);
        Self { moves, cut, stopped: None, _lease: None }
    }
}

/// What a move that takes as little as possible leaves of `heap`.
fn least_move(game: &Game, heap: u64) -> Option<Vec<u64>> {
    // A later digit repeats an earlier one, which leaves more to split; or else it takes everything.
    let last = game.outline().map_or(heap, |outline| heap.min(outline.head + outline.cycle));
    game.digits(last).chain([(heap, game.digit(heap))]).find_map(|(take, digit)| {
        match heap - take {
            0 if digit.leaves(0) => Some(vec![]),
            rest @ 1.. if digit.leaves(1) => Some(vec![rest]),
            rest if digit.leaves(2) && digit.largest_half(rest) > 0 => Some(vec![1, rest - 1]),
            rest @ 3.. if digit.leaves(3) => Some(vec![1, 1, rest - 2]),
            _ => None,
        }
    })
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (heap, taken) = (self.heap, self.taken());
        // A rule of the caller's own need not take counters away, nor treat heap 0 as empty.
        let left: u128 = self.to.iter().map(|&part| u128::from(part)).sum();
        if left > heap.into() || self.to.contains(&0) {
            let parts: Vec<_> = self.to.iter().map(u64::to_string).collect();
            return write!(f, "turn the heap of {heap} into {}", parts.join(" and "));
        }
        match self.to.as_slice() {
            [] => write!(f, "take the whole heap of {heap}"),
            [left] => write!(f, "take {taken} from the heap of {heap}, leaving {left}"),
            [parts @ .., last] => {
                let parts = parts.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
                match taken {
                    0 => write!(f, "split the heap of {heap}")?,
                    _ => write!(f, "take {taken} from the heap of {heap} and split the rest")?,
                }
                write!(f, " into {parts} and {last}")
            }
        }
    }
}
