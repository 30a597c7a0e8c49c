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
mod csv_rows;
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
mod stored;
mod subsets;
mod tables;
mod tracker;
mod turn;
mod view;

pub use budget::Budget;
pub(crate) use check::{Checked, check, merge_checks};
pub use columns::Record;
pub(crate) use columns::{Cell, CsvWriter, columns};
pub(crate) use cousin::{ShortCode, shortest_cousin};
pub(crate) use csv_rows::{CsvRows, key_of, mended};
pub(crate) use family::shifted_preperiod;
pub use findings::Findings;
pub use list::GameList;
pub(crate) use merge::merge;
pub(crate) use other_tables::games_of_tables;
pub use request::Survey;
pub(crate) use row::BOUND_SLACK;
pub use row::{Row, Status};
pub(crate) use stored::{Stored, read_journal, read_json, row_of_table};
pub(crate) use subsets::Longest;
pub(crate) use tables::Table;
pub(crate) use view::{Condition, View};
