//! `sprague info`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{DecimalBytes, HumanDuration};
use serde::Serialize;

use super::failure::explain;
use super::numbers::grouped;
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use super::{source, stats};
use crate::error::{Error, Result};
use crate::period::Verdict;
use crate::rules::Game;
use crate::run::{Info, Outlook, Run, Summary};

/// How many of the latest events are printed. `--json` gives them all.
const LATEST_EVENTS: usize = 20;

/// Show what a table holds: its game, progress, rate, outlook, period, records and events
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague info --table officers.sprague
  sprague info --table *.sprague")]
pub struct Args {
    /// The table, which a run may be extending; several get a line each
    #[arg(long, value_name = "PATH", num_args = 1.., required_unless_present = "more")]
    table: Vec<PathBuf>,
    /// More tables, or a cousin of the one table's game to answer for
    #[arg(value_name = "PATH")]
    more: Vec<PathBuf>,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    if let ([path], [word]) = (&args.table[..], &args.more[..])
        && !word.exists()
        && let Ok(game) = global.game(&word.to_string_lossy())
    {
        return one(path, Some(&game), global, out);
    }
    match &[&args.table[..], &args.more].concat()[..] {
        [path] => one(path, None, global, out),
        paths => several(paths, global, out),
    }
}

#[derive(Serialize)]
struct Tables {
    tables: Vec<Listed>,
}

/// One of several tables: where it stands, or why it cannot be read.
#[derive(Serialize)]
struct Listed {
    path: String,
    #[serde(flatten)]
    info: Option<Info>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// A line for each table, from its header and journal alone.
fn several(paths: &[PathBuf], global: &Global, out: &mut Out) -> Result<()> {
    let (settings, mut tables) = (global.settings(), Vec::new());
    let width = paths.iter().map(|path| path.display().to_string().chars().count()).max();
    for path in paths {
        settings.watch().check_time()?;
        let mut listed = Listed { path: path.display().to_string(), info: None, error: None };
        match Run::load(path, &settings) {
            Ok(run) if global.json => listed.info = Some(run.info()),
            Ok(run) => writeln!(out, "{:1$}  {2}", listed.path, width.unwrap_or(0), line(&run))?,
            Err(error) if error.cuts_short() => return Err(error.about(listed.path)),
            Err(error) => {
                note(format_args!("error: {}", explain(&error)));
                listed.error = Some(error.to_string());
            }
        }
        tables.push(listed);
    }
    let failed = tables.iter().filter(|listed| listed.error.is_some()).count();
    if global.json {
        output::json(out, &Tables { tables })?;
    }
    match failed {
        0 => Ok(()),
        _ => Err(Error::mismatch(format!("{failed} of {} tables could not be read", paths.len()))),
    }
}

fn line(run: &Run) -> String {
    let info = run.info();
    let mut line = format!("{}, {}", run.game().title(), heaps(&info));
    line += if info.window.is_some() { ", in a window" } else { ", every value kept" };
    if info.running {
        line += &format!(", running at {} heaps/s", grouped(info.heaps_per_second));
    }
    if info.verdict_keys.was_sought() {
        line += &format!(", period {}", period(&info.verdict));
    }
    line
}

fn one(path: &Path, game: Option<&Game>, global: &Global, out: &mut Out) -> Result<()> {
    let mut run = Run::load_for(game, path, &global.settings())?;
    let summary = run.summary()?;
    if global.json {
        return output::json(out, &summary);
    }
    let Summary { info, lower_bound, stats, outlook, score, window_delay, events, .. } = summary;
    let state = if info.running { "a run is writing it" } else { "at rest" };
    let keeps = match info.window {
        Some(window) => format!(
            "a window of depth {}, and {} snapshots {} heaps apart",
            grouped(window.depth),
            window.snapshots,
            grouped(window.spacing)
        ),
        None if info.wants_window => "every value, until a window can begin".into(),
        None => format!("every value, in {} bits", 8 * info.bytes_per_value),
    };
    writeln!(out, "game           {}", run.game().title())?;
    writeln!(out, "progress       {}", heaps(&info))?;
    writeln!(out, "state          {state}")?;
    writeln!(out, "keeps          {keeps} ({})", DecimalBytes(info.bytes))?;
    if let Some(delay) = window_delay {
        writeln!(out, "no window yet  {delay}")?;
    }
    let rate = grouped(info.heaps_per_second);
    let time = HumanDuration(Duration::from_secs_f64(info.seconds));
    writeln!(out, "rate           {rate} heaps/s lately; {time} of work in all")?;
    if let Some(Outlook { day, month, slows }) = outlook {
        let pace = if slows { "if a heap costs in proportion to its size" } else { "at this rate" };
        let room = if info.window.is_none() && (slows || !info.wants_window) {
            ", given room for every value"
        } else {
            ""
        };
        let (day, month) = (day as f64, month as f64);
        writeln!(
            out,
            "outlook        heap {day:.1e} in a day and {month:.1e} in a month, {pace}{room}"
        )?;
    }
    writeln!(out, "period         {}", period(&info.verdict))?;
    if let Some(bound) = lower_bound {
        writeln!(out, "lower bound    preperiod + period >= {}", grouped(bound))?;
    }
    if let Some(score) = score {
        writeln!(
            out,
            "score          {score} (a heuristic: the lower, the sooner a period is likely)"
        )?;
    }
    if let Some(stats) = &stats {
        stats::describe(stats, out)?;
    }
    let (earlier, latest) = events.split_at(events.len().saturating_sub(LATEST_EVENTS));
    let earlier =
        (!earlier.is_empty()).then(|| format!("{} earlier ones; --json has all", earlier.len()));
    let lines = earlier.into_iter().chain(latest.iter().copied().map(source::describe_event));
    for (index, line) in lines.enumerate() {
        writeln!(out, "{:15}{line}", if index == 0 { "events" } else { "" })?;
    }
    Ok(())
}

/// `heaps 0 to 1,000`
pub fn heaps(info: &Info) -> String {
    info.last_heap.map_or("no heaps yet".into(), |last| format!("heaps 0 to {}", grouped(last)))
}

/// `proved, 12 from heap 71`
pub fn period(verdict: &Verdict) -> String {
    let Some(found) = verdict.proved_or_apparent() else {
        return "none found".into();
    };
    let saltus =
        if found.saltus > 0 { format!(" with saltus {}", found.saltus) } else { String::new() };
    format!(
        "{}, {}{saltus} from heap {}",
        verdict.status(),
        grouped(found.period),
        grouped(found.preperiod)
    )
}
