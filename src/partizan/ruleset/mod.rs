//! Games that are given by their rules.

mod domineering;
mod solver;
mod toads;

pub use self::solver::{Ruleset, Solver, ruleset};
