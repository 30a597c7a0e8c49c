//! Many games at once: in parallel, cousins only once, and going on from all that a folder holds.
//!
//! `request` deals out the games and `folder` brings in the earlier work. Then `sets` solves the
//! small subtraction sets, and `schedule` gives each other family its turns. Every result passes
//! through `rows`, which keeps the better of two rows, and `folder` writes them out.

mod budget;
mod check;
mod columns;
mod cousin;
mod csv_file;
mod family;
mod findings;
mod folder;
mod head;
mod job;
mod journal;
mod json;
mod list;
mod merge;
mod other_tables;
mod request;
mod row;
mod rows;
mod schedule;
mod sets;
mod standard;
mod subsets;
mod tables;
mod tracker;
mod turn;

pub use budget::Budget;
pub(crate) use check::{Checked, check, merge_checks};
pub(crate) use columns::COLUMNS;
pub use columns::Record;
pub use findings::Findings;
pub use list::GameList;
pub(crate) use merge::merge;
pub use request::Survey;
pub use row::{Row, Status};
pub(crate) use standard::StandardForm;
pub(crate) use subsets::Longest;
pub(crate) use tables::Table;
