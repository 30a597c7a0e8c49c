//! Statistics of a game's values: counted as they go by, or worked out from a proved period.

mod count;
mod figures;
mod source;
mod staircase;
mod tally;
mod uncounted;

pub(crate) use count::{count, largest_value, stats};
pub use figures::Stats;
pub(crate) use figures::{HeapSet, Record};
pub(crate) use source::Source;
pub(crate) use tally::{Sparsity, Tally};
