//! Combinatorial games: nim-values of heap games with proved periods, winning moves, misère play,
//! and Conway's games and numbers.
//!
//! Start with a [`Game`] and a [`Run`]:
//!
//! ```
//! use sprague::{Run, Settings};
//!
//! let mut run = Run::new(&"0.137".parse()?, &Settings::default())?;
//! assert_eq!(run.value(1_000_000_000_000)?, 5);
//! assert_eq!(run.period(None)?.proved().map(|found| found.period), Some(34));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The `cli` feature, on by default, builds the `sprague` program. Leave it out with
//! `default-features = false`.

// The program is the only user of some of the crate. The default build still finds what none uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(not(all(target_endian = "little", target_pointer_width = "64")))]
compile_error!("sprague needs a 64-bit little-endian target: it maps its tables into memory");

// Only for the program and the Python package.
#[doc(hidden)]
pub mod atlas;
// Only for `sprague bench` and `benches/`, and no part of the API.
#[doc(hidden)]
pub mod bench;
// Only for the program and the Python package, and no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod kernel;
pub mod misere;
pub mod partizan;
pub mod play;
pub mod report;
// Only for the program and the Python package.
#[doc(hidden)]
pub mod survey;

mod engine;
mod error;
mod output;
mod period;
mod repair;
mod rules;
mod run;
mod settings;
mod shard;
mod stats;
mod table;
mod text;
mod tuning;
mod values;
mod verify;
mod watch;

pub use error::{Error, ErrorKind, Remedy, Result};
#[doc(hidden)]
pub use output::Target;
#[doc(hidden)]
pub use period::PeriodReport;
pub use period::{Period, Proof, Verdict};
pub use repair::{Repair, Repaired};
pub use rules::{Game, Mask};
pub use run::Run;
#[doc(hidden)]
pub use run::{Info, Summary, WindowInfo};
pub use settings::Settings;
#[doc(hidden)]
pub use shard::Shard;
pub use stats::Stats;
#[doc(hidden)]
pub use text::file::{Encoding, Text};
pub use values::{Batch, Values};
pub use verify::Verified;
#[doc(hidden)]
pub use watch::Lease;
pub use watch::Progress;

/// Compiles and runs the Rust blocks of the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/partizan.md")]
#[doc = include_str!("../docs/play.md")]
struct Manual;
