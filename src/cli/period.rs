//! `sprague period`

use std::io::Write;

use super::limits::SEARCH_TIME;
use super::numbers::{self, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use super::source::Source;
use crate::atlas::recorded;
use crate::error::{ErrorKind, Result};
use crate::period::PeriodReport;
use crate::report::outcome_period;
use crate::rules::Game;
use crate::settings::Settings;

/// Find a game's period, and prove it
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague period kayles
  sprague period 0.354
  sprague period sub:2,5,7
  sprague period sub:2,3,6,7,9,10 --outcomes
  sprague period 0.9C
  sprague period 0.6 --limit 1e7 --table officers.sprague")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The last heap to look at [default: a minute's work]
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::count)]
    limit: Option<u64>,
    /// The period of the wins and losses alone
    #[arg(long)]
    outcomes: bool,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let settings = match args.limit {
        Some(_) => global.settings(),
        None => global.settings_within(SEARCH_TIME),
    };
    let mut run = args.source.open(global, &settings)?;
    let title = run.game().title();
    let (title, report) = match args.outcomes {
        true => (format!("{title}, wins and losses"), outcome_period(&mut run, args.limit)?),
        false => (title, run.period_report(args.limit)?),
    };
    let advice = match args.source.table {
        Some(_) if run.info().running => "Another run is extending the table.",
        Some(_) => "To go on, give a larger --limit or --time.",
        None => {
            "To go on, give a larger --limit or --time; --table PATH keeps the work for next time."
        }
    };
    let pointer = if args.outcomes { None } else { pointer(run.game(), &report) };
    let printed = print(&title, report, advice, global, out);
    match pointer {
        Some(pointer) if global.json => note(format_args!("note: {pointer}")),
        Some(pointer) => writeln!(out, "{pointer}")?,
        None => {}
    }
    printed
}

/// Where to read more, if the atlas knows more than a search that has proved nothing.
fn pointer(game: &Game, report: &PeriodReport) -> Option<String> {
    // The search may have used up the time and the memory.
    let about =
        report.verdict.proved().is_none().then(|| recorded(game, &Settings::default()))?.ok()?;
    let published = about.published.and_then(|published| published.heaps);
    let knowledge = match about.status {
        "proved" => "records this game as solved",
        _ if about.heaps_computed.max(published) > Some(report.heaps_computed) => {
            "records a longer search"
        }
        _ => return None,
    };
    Some(format!(
        "The atlas {knowledge}: see `sprague about {}`.",
        shell_escape::escape(about.game.into())
    ))
}

/// Prints the report on the sequence called `title`, with `advice` on how to look further.
///
/// The time is one of the bounds of a search, like its last heap. Any other limit is an error, after
/// what the search had found by then.
fn print(
    title: &str,
    report: PeriodReport,
    advice: &str,
    global: &Global,
    out: &mut Out,
) -> Result<()> {
    let limit = report.stopped.clone().filter(|cause| cause.kind() != ErrorKind::Time);
    if global.json {
        output::json(out, &report)?;
    } else {
        describe(title, &report, if limit.is_some() { "" } else { advice }, out)?;
    }
    limit.map_or(Ok(()), Err)
}

fn describe(title: &str, report: &PeriodReport, advice: &str, out: &mut Out) -> Result<()> {
    let verdict = &report.verdict;
    match verdict.proved_or_apparent() {
        Some(found) => {
            let (status, period, preperiod) = (verdict.status(), found.period, found.preperiod);
            write!(out, "{title}: {status} period {period}, preperiod {preperiod}")?;
            match found.last_exception() {
                Some(heap) => write!(out, " (last exception at heap {heap})")?,
                None => write!(out, " (no exception)")?,
            }
            match found.saltus {
                0 => writeln!(out)?,
                saltus => writeln!(out, ", saltus {saltus}")?,
            }
        }
        None => writeln!(out, "{title}: no period found")?,
    }
    if let Some(proof) = verdict.proof() {
        return Ok(writeln!(out, "Proof: {proof}.")?);
    }
    let last = grouped(report.heaps_computed.saturating_sub(1));
    writeln!(out, "{}", format!("Nothing is proved by heap {last}. {advice}").trim_end())?;
    if let Some(bound) = report.lower_bound {
        writeln!(out, "Any period has preperiod + period >= {}.", grouped(bound))?;
    }
    Ok(())
}
