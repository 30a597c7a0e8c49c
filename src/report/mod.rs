//! Writing results for people and for other programs, and checking them against each other.

mod bfile;
mod compare;
mod derive;
mod finder;
mod lines;
mod listing;
mod npy;
mod outcomes;
#[cfg(feature = "plot")]
mod plot;
mod rows;
mod sequence;
mod spectrum;
mod stream;
mod writer;

#[doc(hidden)]
pub use bfile::{BFile, Checked};
#[doc(hidden)]
pub use compare::Comparison;
pub use listing::Listing;
#[doc(hidden)]
pub use outcomes::outcome_period;
#[cfg(feature = "plot")]
pub use plot::Picture;
#[cfg(feature = "plot")]
pub(crate) use plot::{Kind, View};
pub use sequence::Sequence;
#[doc(hidden)]
pub use spectrum::Spectrum;
pub use writer::Format;
pub(crate) use {compare::Ground, derive::End, listing::Listed, rows::write_rows, spectrum::Peak};
