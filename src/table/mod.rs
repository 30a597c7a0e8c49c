//! The store of nim-values, as narrow as they allow: in memory, or in a crash-safe file.

mod codec;
mod commit;
mod disk;
mod events;
mod file;
mod format;
mod lock;
mod map;
mod memory;
mod owner;
mod pages;
mod salvage;
mod scan;
mod store;
mod sums;
mod write;
mod writer;

pub(crate) use codec::{Decoder, Encoder};
pub(crate) use events::Log;
pub use events::{Event, EventKind};
pub(crate) use file::TableFile;
pub(crate) use format::{Entry, HEADER_BYTES, Notes, Proved, is_marked};
pub(crate) use lock::{Draft, Lock, behind_links};
pub(crate) use map::is_ignored;
pub(crate) use salvage::Salvaged;
pub(crate) use scan::Piece;
pub(crate) use store::{Replacement, Table};
pub(crate) use write::Successor;
