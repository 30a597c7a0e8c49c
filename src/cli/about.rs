//! `sprague about`

use std::io::Write;
use std::path::PathBuf;

use super::numbers::grouped;
use super::options::Global;
use super::output::{self, Out};
use crate::atlas::{About, OURS, Published, about, about_in};
use crate::error::Result;

/// How many cousins are named. The JSON has them all.
const NAMED: usize = 8;

/// Look a game up in the atlas: its period or bound, its cousins, and who found it
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague about 0.106
  sprague about officers

The atlas has every octal game of up to five digits. Its figures are recorded, and not computed now.")]
pub struct Args {
    /// A code such as 0.77, or a name such as kayles
    game: String,
    /// Look in this catalogue, and not in the one that is built in
    #[arg(long, value_name = "FILE")]
    atlas: Option<PathBuf>,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let (game, settings) = (global.game(&args.game)?, global.settings());
    let about = match &args.atlas {
        Some(path) => about_in(path, &game, global.encoding, &settings)?,
        None => about(&game, &settings)?,
    };
    if global.json {
        return output::json(out, &about);
    }
    writeln!(out, "{}: {}", game.title(), verdict(&about))?;
    if about.recorded {
        writeln!(out, "This is what the atlas records. Nothing was computed or proved just now.")?;
    } else if args.atlas.is_none() {
        writeln!(out, "The atlas has the octal games of up to five digits, and their cousins.")?;
    }
    for (label, text) in facts(&about, args.atlas.is_none()) {
        if let Some(text) = text {
            writeln!(out, "{label:15}{}", text.replace('\n', &format!("\n{:15}", "")))?;
        }
    }
    Ok(())
}

/// The recorded result, in a few words.
pub(super) fn verdict(about: &About) -> String {
    let Some((period, preperiod)) = about.period.zip(about.preperiod) else {
        return if about.recorded { "recorded as open" } else { "not in the atlas" }.into();
    };
    let saltus =
        about.saltus.filter(|&saltus| saltus > 0).map(|saltus| format!(", saltus {saltus}"));
    let kind = if about.status == "proved" { "solved, with" } else { "open, with the apparent" };
    format!(
        "recorded as {kind} period {period}, preperiod {preperiod}{}",
        saltus.unwrap_or_default()
    )
}

/// Published figures were sought only for a catalogue that `is_built_in`.
fn facts(about: &About, is_built_in: bool) -> [(&'static str, Option<String>); 13] {
    let form = match about.shift {
        0 => Some(about.standard_form.clone()).filter(|form| *form != about.game),
        shift => Some(format!("{}, shifted by {shift}", about.standard_form)),
    };
    let source = about.source.as_deref().map(|source| match &about.published {
        None if source == OURS && is_built_in => format!("{source}; no published figure was found"),
        Some(published) if published.by == source && about.status == "proved" => {
            format!("{source}; proved again by {OURS}")
        }
        _ => source.into(),
    });
    let heaps = grouped(about.checked_heaps);
    let claim = if about.status == "proved" { "period" } else { "bound" };
    let checked = match about.checked.as_deref() {
        None => "not yet by the independent checker".into(),
        Some("all") => format!("the {claim} in full, by the independent checker"),
        Some("part") => format!("{heaps} of the heaps, by the independent checker"),
        Some(shares) => format!("{heaps} of the heaps, by the independent checker: {shares}"),
    };
    let scope = if about.status == "proved" { ", on which the proof rests" } else { "" };
    let score = about.score.filter(|_| about.status != "proved");
    [
        (
            "lower bound",
            about
                .lower_bound
                .map(|bound| format!("any period has preperiod + period >= {}", grouped(bound))),
        ),
        ("heaps", about.heaps_computed.map(|heaps| grouped(heaps) + scope)),
        (
            "largest value",
            largest(about.max_value.filter(|_| about.saltus <= Some(0)), about.max_heap),
        ),
        ("rare heaps", rare(about.rare_heaps, about.last_rare_heap)),
        (
            "score",
            score.map(|score| format!("{score} (a heuristic: the lower, the sooner a period)")),
        ),
        ("source", source),
        ("note", about.note.clone()),
        ("checked", about.recorded.then_some(checked)),
        ("standard form", form),
        ("cousins", cousins(&about.cousins)),
        ("published", about.published.as_ref().map(published)),
        ("OEIS", (!about.oeis.is_empty()).then(|| about.oeis.join(", "))),
        (
            if about.recorded { "to check it" } else { "to compute it" },
            Some(about.to_check.join("\n")),
        ),
    ]
}

fn largest(value: Option<u64>, heap: Option<u64>) -> Option<String> {
    let heap = heap.map(|heap| format!(", first at heap {}", grouped(heap)));
    Some(format!("{}{}", grouped(value?), heap.unwrap_or_default()))
}

fn rare(count: Option<u64>, last: Option<u64>) -> Option<String> {
    let last = last.map(|heap| format!(", the last at heap {}", grouped(heap)));
    Some(format!("{}{}", grouped(count?), last.unwrap_or_default()))
}

fn cousins(codes: &[String]) -> Option<String> {
    let named = codes[..codes.len().min(NAMED)].join(", ");
    match codes.len().checked_sub(NAMED) {
        Some(more @ 1..) => Some(format!("{named} and {} more", grouped(more as u64))),
        _ => (!codes.is_empty()).then_some(named),
    }
}

fn published(published: &Published) -> String {
    let Published { by, game, period, preperiod, heaps, .. } = published;
    let Some(game) = game else { return by.clone() };
    let last_rare = published.last_rare_heap.filter(|_| published.rare_heaps.is_none());
    let figures = [
        period.map(|period| format!("period {period}")),
        preperiod.map(|preperiod| format!("preperiod {preperiod}")),
        heaps.map(|heaps| match heaps.is_power_of_two() {
            true => format!("2^{} heaps", heaps.ilog2()),
            false => format!("{} heaps", grouped(heaps)),
        }),
        largest(published.max_value, published.max_heap)
            .map(|text| format!("largest value {text}")),
        rare(published.rare_heaps, published.last_rare_heap)
            .map(|text| format!("rare heaps {text}")),
        last_rare.map(|heap| format!("last rare heap {}", grouped(heap))),
    ];
    let figures: Vec<_> = figures.into_iter().flatten().collect();
    format!("for {game}: {}\n({by})", figures.join("; "))
}
