//! What is known of each game: a catalogue of results, and the ways to look a game up.
//!
//! A `catalogue` has an `entry` for each standard form, and `merge` brings surveys and tables into
//! it. `about` answers from the copy that is built in, and `page` makes a web page of any.
//! `identify` goes the other way, from values to games. No proof ever rests on a catalogue.

mod about;
mod catalogue;
mod check;
mod entry;
mod identify;
mod merge;
mod page;
mod shift;

pub use about::{About, about};
pub(crate) use about::{about_in, recorded};
pub(crate) use entry::{OURS, Published};
pub use identify::{Identified, Terms, identify};
pub(crate) use identify::{LAST_START, Match};
pub(crate) use merge::{Merge, Merged};
