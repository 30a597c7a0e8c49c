//! Conway's games and numbers.
//!
//! | For | Use |
//! |---|---|
//! | expressions written as text | [`Calculator`] |
//! | short games in canonical form | [`Games`] |
//! | finite, infinite and infinitesimal numbers | [`Surreal`] |
//! | games with rules of your own | [`Ruleset`] and [`Solver`] |
//! | red, blue and green Hackenbush | [`Picture`] |
//!
//! ```
//! use sprague::partizan::{Calculator, Outcome};
//!
//! let mut calculator = Calculator::new();
//! assert_eq!(calculator.eval("{n | w - n}")?.text(), "w/2");
//! assert_eq!(calculator.eval("{0|*} + *")?.outcome(), Some(Outcome::Next));
//! # Ok::<(), sprague::partizan::Error>(())
//! ```

pub(crate) mod hackenbush;
mod language;
mod memo;
mod meter;
mod player;
mod rational;
mod ruleset;
mod short;
mod stack;
mod surreal;
mod svg;
#[cfg(test)]
mod tests;
mod typography;

pub use hackenbush::{Colour, Edge, Picture, Solution};
pub use language::{Answer, Calculator};
pub(crate) use language::{WinningMoves, statements};
pub use player::{Outcome, Player};
pub use rational::Rational;
pub use ruleset::{Ruleset, Solver, ruleset};
pub use short::{Games, ShortGame, Thermograph};
pub use surreal::Surreal;

#[doc(no_inline)]
pub use crate::error::Error;
