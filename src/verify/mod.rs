//! Checking values, snapshots and periods by code that the engines do not use.
//!
//! The checker is given a game and what is claimed of it. It knows no run, engine or kernel.
//! Values that are not stored come from a supplier, which it does not trust. The sieve confirms most
//! of them in bulk, and the scalar code decides the rest one by one.

mod bitmaps;
mod check;
mod claims;
mod crew;
mod loops;
mod scalar;
mod sieve;
mod stored;
mod stretch;
#[cfg(test)]
mod tests;

pub use check::{Check, Verified};
pub(crate) use claims::Claims;
pub(crate) use stretch::{Supplier, Supply, WindowClaims};
