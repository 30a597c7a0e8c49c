//! `sprague atlas`

use std::io::Write;
use std::path::PathBuf;

use super::numbers::{counted, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use crate::atlas::{Merge, Merged, OURS};
use crate::error::Result;
use crate::shard::Shard;

/// How many of the games that are newly proved are named.
const NAMED: usize = 20;

/// Merge surveys and tables into a catalogue of results, and make its web page
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague atlas hunt officers.sprague --into results/atlas.csv
  sprague atlas 0.3154.sprague --check --shard 1/8 --into results/atlas.csv
  sprague atlas --built-in --into atlas.csv

A row only gets better. If a source contradicts one, nothing is written.")]
pub struct Args {
    /// Folders, CSV or JSON files of surveys, tables, or other catalogues
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The catalogue, which is made if it does not exist; its page goes beside it, as .html
    #[arg(long, value_name = "FILE")]
    into: PathBuf,
    /// Take in the catalogue that is built into the program
    #[arg(long)]
    built_in: bool,
    /// First check the sources in full with the independent checker, and record that
    #[arg(long, requires = "sources")]
    check: bool,
    /// Check only the I-th of N shares of each table, counted from 1
    #[arg(long, value_name = "I/N", requires = "check")]
    shard: Option<Shard>,
    /// Whom to credit with the results that go further
    #[arg(long, value_name = "NAME", default_value = OURS)]
    credit: String,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let credit = args.credit.replace(char::is_control, " ");
    let merge = Merge {
        sources: &args.sources,
        built_in: args.built_in,
        check: args.check.then(|| args.shard.unwrap_or(Shard::WHOLE)),
        credit: Some(credit.trim()).filter(|name| !name.is_empty()).unwrap_or(OURS),
        encoding: global.encoding,
        settings: &global.settings(),
        note: &|text| note(text),
    };
    let merged = merge.run(&args.into)?;
    if global.json {
        return output::json(out, &merged);
    }
    let Merged { standard_forms, proved, added, improved, newly_proved, catalogue, page } = merged;
    let (forms, proved) = (counted(standard_forms, "standard form"), grouped(proved as u64));
    let (added, improved) = (counted(added, "row"), grouped(improved as u64));
    writeln!(out, "{forms}; {proved} proved periodic. Added {added}, and improved {improved}.")?;
    if !newly_proved.is_empty() {
        let more = if newly_proved.len() > NAMED { ", ..." } else { "" };
        let named = newly_proved[..newly_proved.len().min(NAMED)].join(", ");
        writeln!(out, "Newly proved: {named}{more}")?;
    }
    Ok(writeln!(out, "Wrote {catalogue}, {page}.")?)
}
