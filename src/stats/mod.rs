//! Statistics of a game's values: counted as they go by, or from a proved period.

mod count;
mod figures;
pub(crate) mod staircase;
mod tally;

pub(crate) use count::{Source, count, rising_size, tally_to};
pub use figures::{HeapSet, Stats};
pub(crate) use tally::{Sparsity, Tally};
