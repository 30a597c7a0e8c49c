//! Checking values, periods, bounds and statistics by code that found none of them.
//!
//! The checker is given a game and what is claimed of it. It shares the reader of rules with the
//! rest of the crate, and plain data, but no engine, kernel, mask, count or theorem. Values that are
//! not stored come from a supplier, which it does not trust.
//!
//! | files | job |
//! |---|---|
//! | `claims`, `verdict`, `check` | what goes in, what comes out, and the order of the work |
//! | `stored`, `definition`, `formula` | values that are all at hand |
//! | `stretch`, `walk`, `deep`, `records` | the heaps of a window, and what it says of them |
//! | `bulk`, `batch`, `scalar` | octal values: most in bulk, and the rest one by one |
//! | `strike`, `bitmaps`, `sweep`, `loops` | the two bulk tests, and their inner loops |
//! | `theorems`, `needle`, `counts`, `cousin` | periods, lower bounds, statistics, standard forms |

mod batch;
mod bitmaps;
mod bulk;
mod check;
mod claims;
mod counts;
mod cousin;
mod crew;
mod deep;
mod definition;
mod formula;
mod loops;
mod needle;
mod rarity;
mod records;
mod scalar;
mod stored;
mod stretch;
mod strike;
mod sweep;
#[cfg(test)]
mod tests;
mod theorems;
mod verdict;
mod walk;

pub(crate) use check::{Answers, check, check_afresh};
pub(crate) use claims::{Cell, Claims, PeriodClaim, Questions, Supplier, Supply, WindowClaims};
pub(crate) use counts::Counts;
pub(crate) use cousin::is_cousin;
pub(crate) use formula::Formula;
pub(crate) use rarity::Rarity;
pub(crate) use theorems::ordinary_heaps;
pub use verdict::{Claim, Fault, Verified};
