//! `sprague bench`

use std::io::Write;
use std::time::{Duration, Instant};

use serde::Serialize;
use sprague::bench::Workload;
use sprague::{Run, Stats};

use super::numbers::{self, grouped};
use super::{Failure, Global, Out, Outcome, output};

/// Each regime, a game of it, and a last heap that takes a second or two.
const REGIMES: [(&str, &str, u64); 6] = [
    ("few rare heaps", "0.106", 1 << 26),
    ("few rare heaps", "0.167", 1 << 25),
    ("many rare heaps", "0.6", 1 << 20),
    ("many rare heaps, wide values", "0.564", 1 << 18),
    ("rare heaps keep coming", "0.005", 1 << 17),
    ("dense", "0.06", 1 << 17),
];

/// Time this machine's kernels and regimes, in about half a minute
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague bench
  sprague bench --json --threads 8

The first table times every instruction set, and --kernel picks the one for the second.
docs/performance.md describes the tasks.")]
pub struct Args {
    /// Do this many times less work, for a rough answer
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = numbers::count)]
    shorten: u64,
}

#[derive(Serialize)]
struct KernelRow {
    task: &'static str,
    way: &'static str,
    unit: &'static str,
    per_second: f64,
    times_scalar: f64,
}

#[derive(Serialize)]
struct RegimeRow {
    regime: &'static str,
    game: &'static str,
    last_heap: u64,
    threads: usize,
    seconds: f64,
    heaps_per_second: f64,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    let shorten = args.shorten.max(1);
    let mut show = |line: String| -> Outcome {
        if !global.json {
            writeln!(out, "{line}")?;
            out.flush()?;
        }
        Ok(())
    };

    show(format!(
        "{:<17}{:<10}{:>26}{:>14}",
        "task", "kernel", "millions a second", "times scalar"
    ))?;
    let (mut kernels, mut scalar) = (Vec::new(), 0.0);
    for mut workload in Workload::all() {
        let per_second = rate(&mut workload, Duration::from_millis(300).div_f64(shorten as f64))?;
        let (task, way, unit) = (workload.task(), workload.way(), workload.unit());
        if way == "scalar" {
            scalar = per_second;
        }
        let (millions, times_scalar) = (per_second / 1e6, per_second / scalar);
        show(format!("{task:<17}{way:<10}{millions:>19.1} {unit:<6}{times_scalar:>14.1}"))?;
        kernels.push(KernelRow { task, way, unit, per_second, times_scalar });
    }

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut thread_counts =
        vec![1, global.threads.map_or(cores, |threads| cores.min(threads as usize))];
    thread_counts.dedup();
    let heading = format!("regime ({})", global.kernel);
    show(format!(
        "\n{heading:<30}{:<7}{:>11}{:>9}{:>9}{:>16}",
        "game", "last heap", "threads", "seconds", "heaps a second"
    ))?;
    let mut regimes = Vec::new();
    for (regime, game, last_heap) in REGIMES {
        let (last_heap, mut first) = (last_heap / shorten, None::<Stats>);
        for &threads in &thread_counts {
            let started = Instant::now();
            let stats =
                Run::new(&game.parse()?, &global.settings().threads(threads))?.stats(last_heap)?;
            let seconds = started.elapsed().as_secs_f64();
            if *first.get_or_insert_with(|| stats.clone()) != stats {
                return Err(Failure::fault(format!(
                    "{game} gave other values on {threads} threads"
                )));
            }
            let heaps_per_second = (last_heap + 1) as f64 / seconds;
            let (last, rate) = (grouped(last_heap), grouped(heaps_per_second as u64));
            show(format!("{regime:<30}{game:<7}{last:>11}{threads:>9}{seconds:>9.2}{rate:>16}"))?;
            regimes.push(RegimeRow { regime, game, last_heap, threads, seconds, heaps_per_second });
        }
    }
    if global.json {
        let kernel = global.kernel.name();
        output::json(
            out,
            &serde_json::json!({"kernel": kernel, "kernels": kernels, "regimes": regimes}),
        )?;
    }
    Ok(())
}

/// Items a second, over about `time`.
fn rate(workload: &mut Workload, time: Duration) -> Outcome<f64> {
    let (started, mut runs) = (Instant::now(), 0);
    while runs == 0 || started.elapsed() < time {
        let more = runs / 8 + 1;
        if !(0..more).all(|_| workload.run()) {
            let (task, way) = (workload.task(), workload.way());
            return Err(Failure::fault(format!("{task} gave a wrong answer with {way}")));
        }
        runs += more;
    }
    Ok((runs * workload.items()) as f64 / started.elapsed().as_secs_f64())
}
