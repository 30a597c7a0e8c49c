//! The rules of heap games: codes, subtraction sets, names and moves.

mod code;
mod game;
mod mask;
mod names;
mod parse;
mod parse_set;
mod sequence;
mod set;
mod set_file;
mod standard;

pub(crate) use code::{Digit, Octal};
pub use game::Game;
pub(crate) use game::Outline;
pub use mask::Mask;
pub(crate) use names::{NAMED, is_like_a_name};
pub(crate) use set::{Set, Span, holds};
pub(crate) use standard::StandardForm;
