//! Who wins a position, and by which moves.
//!
//! | The game is | Use |
//! |---|---|
//! | heaps of one or more [`Game`](crate::Game)s | [`Sum`] |
//! | a list of moves between named positions | [`Graph`] |
//! | heaps with a rule of your own | [`HeapGame`], with a [`HeapSolver`] |
//! | any other rule of your own | [`Impartial`], with a [`Solver`] |

mod carries;
mod graph;
mod heap_solver;
mod impartial;
mod known;
mod moves;
mod nimber;
mod search;
mod sum;

pub use graph::{Convention, Graph, GraphReader, Position, Solution};
pub use heap_solver::HeapSolver;
pub use impartial::{HeapGame, Impartial, Solver};
pub use moves::{Move, Outcome};
pub use nimber::Nimber;
pub use sum::{Sum, WinningMoves};
