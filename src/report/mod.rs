//! Writing results for people and for other programs, and checking them against each other.

mod bfile;
mod compare;
mod lines;
mod listing;
#[cfg(feature = "plot")]
mod plot;
mod rows;
mod sequence;
mod stream;
mod tables;
mod writer;

use std::ops::RangeInclusive;

pub use bfile::{BFile, BFileError, Fit, WrongEntry, WrongTerm};
pub use compare::{Comparison, Difference, Ground, Shift};
pub use listing::{Format, Listing};
#[cfg(feature = "plot")]
pub use plot::Picture;
pub use rows::write_rows;
pub use sequence::Sequence;
pub use tables::{SurveyTable, write_survey};
pub(crate) use writer::Writer;

use crate::{Error, Limit, Result, Run, Verdict};

/// A period is looked for in at least this many heaps, even if fewer are shown.
const LEAST_SEARCH: u64 = 1 << 11;

/// The verdict on a period, for a display that ends at heap `last`.
fn verdict_for(run: &mut Run, last: u64) -> Result<Verdict> {
    run.period(Limit::default().last_heap(last.max(LEAST_SEARCH)))
}

fn largest_value(run: &mut Run, heaps: RangeInclusive<u64>) -> Result<u128> {
    let mut largest = 0;
    run.for_each_batch(heaps, |batch| {
        largest = batch.iter().fold(largest, u128::max);
        Ok::<(), Error>(())
    })?;
    Ok(largest)
}
