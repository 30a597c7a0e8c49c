//! `sprague score`

use std::collections::HashMap;

use serde::Serialize;

use super::game_list;
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use crate::error::{Error, Result};
use crate::rules::StandardForm;
use crate::run::score;

const NEEDS: &str = "needs an octal game whose first 2^22 heaps have no period, no value above 255, \
and at most 128 rare heaps, all below about 2^19";

/// Guess which open games will reach a period soonest; this is a heuristic, and lower is sooner
#[derive(clap::Args, Debug)]
#[command(after_help = format!("Examples:
  sprague score 0.104 0.106 0.1156
  sprague score '0.1??' > scores.csv

The output is CSV, and a score {NEEDS}."))]
pub struct Args {
    /// Games, patterns in which ? is any octal digit, files that list games, or folders of tables; - is standard input
    #[arg(value_name = "PATTERN", required = true)]
    patterns: Vec<String>,
}

#[derive(Serialize)]
struct Scores {
    scores: Vec<Scored>,
}

#[derive(Serialize)]
struct Scored {
    game: String,
    score: Option<u32>,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let settings = global.settings();
    let list = game_list::of(&args.patterns, global, &settings)?;
    if let Some((text, reason)) = list.unreadable().next() {
        return Err(Error::input(format!("cannot score `{text}`: {reason}")));
    }
    let (mut by_form, mut scores) = (HashMap::new(), Vec::new());
    for game in list.games() {
        let form = StandardForm::of(game).game;
        let score =
            by_form.get(&form).map_or_else(|| score(&form, &settings), |&known| Ok(known))?;
        by_form.insert(form, score);
        scores.push(Scored { game: game.to_string(), score });
    }
    if scores.iter().any(|row| row.score.is_none()) {
        note(format_args!("note: not every game has a score, which {NEEDS}"));
    }
    if global.json {
        return output::json(out, &Scores { scores });
    }
    let mut table = csv::Writer::from_writer(out);
    for row in scores {
        table.serialize(row).map_err(|error| Error::output(error.into()))?;
    }
    Ok(table.flush()?)
}
