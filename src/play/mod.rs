//! Who wins a position, and by which moves.
//!
//! | The game is | Use |
//! |---|---|
//! | heaps of one or more [`Game`](crate::Game)s | [`Sum`] |
//! | a list of moves between named positions | [`Graph`] |
//! | a rule of your own | [`Impartial`] or [`HeapGame`], with a [`Solver`] |

mod carries;
mod graph;
mod impartial;
mod known;
mod moves;
mod nimber;
mod search;
mod sum;

pub use graph::{Convention, Graph, GraphReader, Position, Solution};
pub use impartial::{HeapGame, Impartial, Solver};
pub use moves::{Move, Outcome};
pub use nimber::Nimber;
pub use sum::{Sum, WinningMoves};
