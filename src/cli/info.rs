//! `sprague info`

use std::io::Write;
use std::path::PathBuf;

use indicatif::{DecimalBytes, HumanDuration};
use serde_json::{Value, json};
use sprague::{Info, Run, Verdict};

use super::numbers::grouped;
use super::{Global, Out, Outcome, output, progress, stats};

/// Show what a table holds: its game, progress, rate, mask, records and period
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  sprague info --table officers.sprague")]
pub struct Args {
    /// The table, which a run may be extending
    #[arg(long, value_name = "PATH")]
    table: PathBuf,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    let mut run = Run::load(&args.table, &global.settings())?;
    let mut info = run.info();
    let watch = progress::watch(&mut run, info.last_heap);
    let stats;
    (stats, info.verdict) = run.summary()?;
    drop(watch);

    if global.json {
        let mut answer = to_json(&run, &info);
        answer["stats"] = json!(stats.as_ref().map(|stats| stats::Answer::new(run.game(), stats)));
        for key in ["mask", "max_value", "max_heap", "records"] {
            answer[key] = answer["stats"][key].clone();
        }
        return output::json(out, &answer);
    }
    writeln!(out, "game           {}", run.game().title())?;
    writeln!(out, "progress       {}", heaps(&info))?;
    writeln!(
        out,
        "state          {}",
        if info.running { "a run is writing it" } else { "at rest" }
    )?;
    write!(out, "keeps          ")?;
    match info.window {
        Some(window) => write!(
            out,
            "a window of depth {}, and {} snapshots {} heaps apart",
            grouped(window.depth),
            window.snapshots,
            grouped(window.spacing)
        )?,
        None if info.wants_window => write!(out, "every value, until a window can begin")?,
        None => write!(out, "every value, in {} bits", 8 * info.width)?,
    }
    writeln!(out, " ({})", DecimalBytes(info.bytes))?;
    let (rate, time) = (grouped(info.rate), HumanDuration(info.time));
    writeln!(out, "rate           {rate} heaps/s lately; {time} of work in all")?;
    writeln!(out, "period         {}", period(&info.verdict))?;
    let Some(stats) = stats else { return Ok(()) };
    if Some(stats.last_heap) != info.last_heap {
        writeln!(out, "figures for    heaps 0 to {}", grouped(stats.last_heap))?;
    }
    stats::describe(&stats, out)
}

/// The state of a run, as `info` and `run` both give it.
pub fn to_json(run: &Run, info: &Info) -> Value {
    let state = json!({
        "game": run.game().to_string(),
        "last_heap": info.last_heap,
        "heaps_computed": run.heaps_computed(),
        "running": info.running,
        "kind": if info.wants_window { "window" } else { "full" },
        "window": info.window.map(|window| {
            json!({"depth": window.depth, "snapshots": window.snapshots, "spacing": window.spacing})
        }),
        "bytes_per_value": info.width,
        "bytes": info.bytes,
        "seconds": info.time.as_secs_f64(),
        "heaps_per_second": info.rate,
    });
    output::joined([state, super::period::to_json(&info.verdict)])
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
