//! `sprague verify`

mod bfile;
mod survey;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::limits::SEARCH_TIME;
use super::numbers::{self, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::source::Source;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::rules::Game;
use crate::run::Run;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::tuning::REPAIR_CHECK;
use crate::verify::Verified;

/// Check all that a table or a survey claims, or check a b-file
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague verify --table officers.sprague
  sprague verify --table officers.sprague --full --shard 2/8
  sprague verify --survey two-digits --full
  sprague verify kayles --bfile b002186.txt
  sprague verify grundy --bfile b036685.txt --heaps-with 0")]
pub struct Args {
    /// A code such as 0.77, or a name such as kayles
    game: Option<String>,
    /// The table to check; with --bfile, where to keep the values
    #[arg(long, value_name = "PATH")]
    table: Option<PathBuf>,
    /// Check every figure of the survey in this folder, or in this CSV or JSON file
    #[arg(long, value_name = "DIR", conflicts_with_all = ["game", "table", "bfile"])]
    survey: Option<PathBuf>,
    /// Go on until everything is checked, and not only for a minute
    #[arg(long, conflicts_with = "bfile")]
    full: bool,
    /// Do only the I-th of N shares of the work, counted from 1
    #[arg(long, value_name = "I/N", conflicts_with = "bfile")]
    shard: Option<Shard>,
    /// Join the shards of a survey's check into one verdict
    #[arg(long, requires = "survey", conflicts_with_all = ["game", "table", "bfile", "shard"])]
    merge: bool,
    /// Check this OEIS b-file, or pasted DATA line, against the game's values
    #[arg(long, value_name = "FILE")]
    bfile: Option<PathBuf>,
    /// The heap of the b-file's first term [default: its index, or what sprague's header says]
    #[arg(long, value_name = "A", requires = "bfile", value_parser = numbers::count)]
    from: Option<u64>,
    #[command(flatten)]
    listed: bfile::Options,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    if let Some(source) = &args.survey {
        return check_survey(args, source, global, out);
    }
    match (&args.game, &args.bfile, &args.table) {
        (game, Some(file), table) => {
            let source = Source { game: game.clone(), table: table.clone() };
            bfile::run(source, file, args.from, &args.listed, global, out)
        }
        (_, _, Some(table)) => check_table(args, table, global, out),
        _ => Err(Error::input(
            "say what to check: --table PATH, --survey DIR, or a game and --bfile FILE",
        )),
    }
}

impl Args {
    fn settings(&self, global: &Global) -> Settings {
        if self.full { global.settings() } else { global.settings_within(SEARCH_TIME) }
    }

    /// Fails if a limit has `stopped` the check, and says how to get past it.
    fn end(&self, stopped: Option<Error>) -> Result<()> {
        let Some(limit) = stopped else { return Ok(()) };
        let limit = limit.about("not everything was checked");
        let is_late = limit.kind() == ErrorKind::Time;
        Err(if is_late { limit.with_remedy(Remedy::FullCheck) } else { limit })
    }
}

fn check_survey(args: &Args, source: &Path, global: &Global, out: &mut Out) -> Result<()> {
    let (settings, encoding) = (args.settings(global), global.encoding);
    let checked = match args.merge {
        true => crate::survey::merge_checks(source, encoding, &settings)?,
        false => crate::survey::check(source, args.shard, encoding, &settings)?,
    };
    survey::print(&checked, source, global.json, out)?;
    args.end(checked.stopped)
}

fn check_table(args: &Args, path: &Path, global: &Global, out: &mut Out) -> Result<()> {
    let (settings, shard) = (args.settings(global), args.shard.unwrap_or(Shard::WHOLE));
    let started = Instant::now();
    let game = args.game.as_ref().map(|text| global.game(text)).transpose()?;
    let verified = match Run::load_for(game.as_ref(), path, &settings) {
        Ok(mut run) => run.verify_share(shard)?,
        Err(limit) if limit.cuts_short() => Verified::cut_off(String::new(), shard, limit),
        Err(error) => return Err(error),
    };
    if global.json {
        output::json(out, &verified)?;
    } else if verified.fault.is_none() && !verified.game.is_empty() {
        print(&verified, path, out)?;
    }
    let Some(fault) = verified.fault else { return args.end(verified.stopped) };
    // A repair must be given the time to find what this check has found.
    let took_long = args.shard.is_some() || started.elapsed() > REPAIR_CHECK / 4;
    let error = Error::damaged(path, fault.problem);
    Err(if took_long { error.with_remedy(Remedy::RepairInFull(path.into())) } else { error })
}

/// Says what was covered.
fn print(verified: &Verified, path: &Path, out: &mut Out) -> Result<()> {
    let &Verified { heaps, blocks, snapshots, shard: [index, count], .. } = verified;
    let (title, path) = (Game::from_stored(&verified.game)?.title(), path.display());
    let share = if count > 1 { format!(" in shard {index}/{count}") } else { String::new() };
    match verified.ok {
        Some(_) => writeln!(out, "{title}: nothing wrong{share} with {path}")?,
        None => writeln!(out, "{title}: only a part of {path} was checked{share}")?,
    }
    if blocks > 0 {
        writeln!(out, "checksums   all good (blocks: {blocks})")?;
    }
    let recomputed = grouped(verified.heaps_recomputed);
    writeln!(out, "recomputed  {recomputed} of {} heaps", grouped(heaps))?;
    if snapshots > 0 {
        writeln!(out, "snapshots   {} agree with the values", grouped(snapshots))?;
    }
    if verified.statistics_checked {
        writeln!(out, "statistics  agree with the values")?;
    }
    if verified.period_checked {
        writeln!(out, "period      agrees with the values, holds for ever, and is the least")?;
    }
    if let Some(bound) = verified.lower_bound {
        writeln!(out, "bound       preperiod + period is at least {}", grouped(bound))?;
    }
    if count > 1 {
        writeln!(out, "The table is right only if all {count} shards find nothing wrong.")?;
    }
    Ok(())
}
