//! `sprague run`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use sprague::{Error, Game, Limit, Run};

use super::failure::note;
use super::numbers::{self, grouped};
use super::{Global, Out, Outcome, info, interrupt, output, progress};

/// Compute a table of nim-values, or go on with one; it survives any crash
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague run officers -n 1e8 --table officers.sprague
  sprague run 0.106 -n 1e12 --table 0.106.sprague --window --time 8h

Ctrl-C, SIGTERM and --time stop at a checkpoint. The same command goes on from there.")]
pub struct Args {
    /// A code such as 0.77, or a name such as kayles
    game: Game,
    /// The last heap, included
    #[arg(short = 'n', value_name = "N", value_parser = numbers::count)]
    last: u64,
    /// The table to create or extend
    #[arg(long, value_name = "PATH")]
    table: PathBuf,
    /// Keep only what is needed to go on, and stop if a period is proved
    #[arg(long)]
    window: bool,
    /// The number of first and of latest values that the window keeps [default: 2^22]
    #[arg(long, value_name = "D", requires = "window", value_parser = numbers::count)]
    depth: Option<u64>,
    /// Stop after this long, such as 90s or 8h
    #[arg(long, value_parser = numbers::duration)]
    time: Option<Duration>,
    /// Drop whatever is damaged in the table, and compute it again
    #[arg(long)]
    repair: bool,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    interrupt::catch();
    let is_new = !args.table.exists();
    let mut run = match args.repair {
        true => Run::repair(&args.game, &args.table, &global.settings())?,
        false => Run::open(&args.game, &args.table, &global.settings())?,
    };
    let before = run.info();
    if let Some(last) = before.last_heap.filter(|&last| last < args.last && !before.running) {
        note(format_args!("Going on after heap {}.", grouped(last)));
    }

    let watch = progress::watch_for(&mut run, Some(args.last), args.time);
    let outcome = if args.window { run.keep_window(args.depth) } else { Ok(()) };
    let outcome = outcome.and_then(|()| run.extend(args.last));
    let outcome = outcome.and_then(|()| {
        let computed = Limit::default().last_heap(run.heaps_computed().saturating_sub(1));
        run.period(computed).map(drop)
    });
    drop(watch);
    let after = run.info();
    match outcome {
        Ok(()) | Err(Error::Stopped) => {}
        Err(error) => {
            if error.is_bad_input() && is_new && after.last_heap.is_none() {
                // A refused request leaves no empty table behind.
                let _ = std::fs::remove_file(&args.table);
            }
            return Err(error.into());
        }
    }

    let complete = after.last_heap >= Some(args.last);
    if global.json {
        let mut answer = info::to_json(&run, &after);
        answer["complete"] = complete.into();
        if !complete && after.window.is_none() && after.verdict.proved().is_none() {
            // A stopped run leaves at once, without looking for a period in its latest heaps.
            answer["status"] = serde_json::Value::Null;
        }
        return output::json(out, &answer);
    }
    let (title, path) = (args.game.title(), args.table.display());
    writeln!(out, "{title}: {path} has {}", info::heaps(&after))?;
    if after.verdict.proved().is_some() {
        writeln!(out, "Period: {}.", info::period(&after.verdict))?;
    }
    if !complete {
        writeln!(
            out,
            "Stopped before heap {}. The same command goes on from here.",
            grouped(args.last)
        )?;
    }
    Ok(())
}
