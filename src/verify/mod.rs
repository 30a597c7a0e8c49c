//! Checking values, snapshots and periods by code that the engines do not use.
//!
//! The checker is given a game and what is claimed of it. It knows no run, engine or kernel.

mod check;
mod claims;
mod crew;
mod scalar;
mod stretch;
#[cfg(test)]
mod tests;

pub use check::{Check, Verified};
pub(crate) use claims::Claims;
pub(crate) use stretch::WindowClaims;
