//! `sprague stats`

use std::io::Write;

use serde::Serialize;
use sprague::{Game, HeapSet, Stats};

use super::numbers::{self, grouped};
use super::patience::{self, Patience};
use super::{Global, Out, Outcome, Source, output};

/// Summarise the nim-values up to a heap: largest value, zeros, rare heaps, histogram
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague stats officers -n 1e6
  sprague stats 0.167 -n 2^24 --json")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The last heap, included [default: the table's last]
    #[arg(short = 'n', value_name = "N", value_parser = numbers::count)]
    #[arg(required_unless_present = "table")]
    last: Option<u64>,
    #[command(flatten)]
    patience: Patience,
}

/// The figures as JSON.
#[derive(Serialize)]
pub struct Answer<'a> {
    game: String,
    last_heap: u64,
    last_value: u64,
    max_value: u64,
    max_heap: u64,
    histogram: &'a [u128],
    mask: Option<u64>,
    mask_uses_parity: Option<bool>,
    rare_heaps: Option<Heaps<'a>>,
    records: Vec<Record>,
    zeros: Heaps<'a>,
}

#[derive(Serialize)]
struct Heaps<'a> {
    count: u128,
    last: Option<u64>,
    first: &'a [u64],
}

#[derive(Serialize)]
struct Record {
    heap: u64,
    value: u64,
}

impl<'a> Answer<'a> {
    pub fn new(game: &Game, stats: &'a Stats) -> Self {
        let (max_heap, max_value) = stats.largest();
        Self {
            game: game.to_string(),
            last_heap: stats.last_heap,
            last_value: stats.last_value,
            max_value,
            max_heap,
            histogram: &stats.histogram,
            mask: stats.mask.map(|mask| mask.bits()),
            mask_uses_parity: stats.mask.map(|mask| mask.uses_parity()),
            rare_heaps: stats.rare.as_ref().map(Heaps::from),
            records: stats.records.iter().map(|&(heap, value)| Record { heap, value }).collect(),
            zeros: Heaps::from(&stats.zeros),
        }
    }
}

impl<'a> From<&'a HeapSet> for Heaps<'a> {
    fn from(set: &'a HeapSet) -> Self {
        Self { count: set.count, last: set.last, first: &set.first }
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Outcome {
    let (mut run, last) = args.source.open_to(args.last, global)?;
    let watch = args.patience.watch(&mut run, Some(last));
    let stats = run.stats(last).map_err(patience::explain)?;
    drop(watch);

    let game = run.game();
    if !global.json {
        writeln!(out, "{}, heaps 0 to {}", game.title(), grouped(stats.last_heap))?;
        return describe(&stats, out);
    }
    output::json(out, &Answer::new(game, &stats))
}

/// Prints the figures, one a line.
pub fn describe(stats: &Stats, out: &mut Out) -> Outcome {
    let heaps = |set: &HeapSet| match set.last {
        Some(last) => format!("{}, the last at heap {}", grouped(set.count), grouped(last)),
        None => "none".into(),
    };
    let (max_heap, max_value) = stats.largest();
    writeln!(out, "last value     {}", stats.last_value)?;
    writeln!(out, "largest value  {max_value}, first at heap {}", grouped(max_heap))?;
    let records = stats.records.iter().rev().skip(1).take(3);
    let records: Vec<_> =
        records.map(|&(heap, value)| format!("{value} at {}", grouped(heap))).collect();
    if !records.is_empty() {
        writeln!(out, "records before {}", records.join("; "))?;
    }
    writeln!(out, "zeros          {}", heaps(&stats.zeros))?;
    if let (Some(mask), Some(rare)) = (stats.mask, &stats.rare) {
        let parity = if mask.uses_parity() { ", with the heap's parity" } else { "" };
        writeln!(out, "mask           {:#x}{parity}", mask.bits())?;
        writeln!(out, "rare heaps     {}", heaps(rare))?;
    }
    let mut counts: Vec<_> =
        stats.histogram.iter().enumerate().filter(|(_, count)| **count > 0).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let share = |count: u128| 100.0 * count as f64 / (stats.last_heap as f64 + 1.0);
    let top: Vec<_> = counts
        .iter()
        .take(5)
        .map(|&(value, &count)| format!("{value} ({:.1}%)", share(count)))
        .collect();
    Ok(writeln!(out, "most frequent  {}", top.join(", "))?)
}
