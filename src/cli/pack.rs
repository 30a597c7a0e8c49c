//! `sprague pack`

use std::io::Write;
use std::path::PathBuf;

use indicatif::DecimalBytes;
use serde::Serialize;

use super::numbers::grouped;
use super::options::Global;
use super::output::{self, Out};
use super::{info, interrupt};
use crate::error::Result;
use crate::run::{Info, Run};

/// Write a table as a small one, which can still be read, checked and taken further
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague pack --table 0.167.sprague -o to-send.sprague
  sprague run --table to-send.sprague --time 8h

The table is only read, and a run may be extending it. An existing output is replaced only if it is a \
table of the same game or a cousin that has come no further, and is packed or under 300 kB.")]
pub struct Args {
    /// A code such as 0.77, or a name such as kayles [default: the table's game]
    game: Option<String>,
    /// The table to pack
    #[arg(long, value_name = "PATH")]
    table: PathBuf,
    /// The small table to write
    #[arg(long, short, value_name = "PATH", visible_alias = "out")]
    output: PathBuf,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    info: Info,
    lower_bound: Option<u64>,
    bytes_before: u64,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let game = args.game.as_ref().map(|text| global.game(text)).transpose()?;
    let settings = global.settings();
    interrupt::catch();
    let bytes_before = Run::load_for(game.as_ref(), &args.table, &settings)?.info().bytes;
    Run::pack(&args.table, &args.output, &settings)?;

    // The answer is what the new file says of itself.
    let unhurried = settings.watched(settings.watch().with_time(None));
    let mut packed = Run::load_for(game.as_ref(), &args.output, &unhurried)?;
    let (lower_bound, info) = (packed.lower_bound(u64::MAX)?, packed.info());
    if global.json {
        return output::json(out, &Answer { info, lower_bound, bytes_before });
    }
    let (title, path) = (packed.game().title(), args.output.display());
    writeln!(out, "{title}: {path} has {}, in {}", info::heaps(&info), DecimalBytes(info.bytes))?;
    match lower_bound {
        Some(bound) => writeln!(out, "Any period has preperiod + period >= {}.", grouped(bound))?,
        None => writeln!(out, "Period: {}.", info::period(&info.verdict))?,
    }
    Ok(())
}
