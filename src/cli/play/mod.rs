//! `sprague play`

mod interactive;
mod position;
mod print;

use std::path::PathBuf;
use std::time::Duration;

use self::interactive::Board;
use super::limits::SEARCH_TIME;
use super::options::Global;
use super::output::{self, Out};
use super::{interrupt, numbers, source};
use crate::error::{Error, ErrorKind, Result};
use crate::misere::Search;
use crate::play::{LARGEST_WITHOUT_PERIOD, Nimber, Sum};
use crate::rules::Game;
use crate::run::Run;
use crate::settings::Settings;

/// The usual time for a heap that only a period can answer. Nearly every known one is proved sooner.
const PERIOD_TIME: Duration = Duration::from_secs(10);

/// Say who wins a sum of heaps, and by which moves
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague play nim 3 4 5
  sprague play kayles:7 nim:5 sub:1,3,4:20
  sprague play dawson 2^64-1
  sprague play nim 1 1 2 --misere
  sprague play kayles 10 --interactive
  sprague play kayles 5 7 9 --misere --interactive")]
pub struct Args {
    /// A game and its heaps, as in `nim 3 4 5`, or several, as in `kayles:7 nim:5`; with --table,
    /// the heaps are enough
    #[arg(required = true, value_name = "GAME HEAP", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Whoever moves last loses
    #[arg(long, conflicts_with = "table")]
    misere: bool,
    /// Play against the program, which makes no mistake
    #[arg(long, short)]
    interactive: bool,
    /// Let the program move first
    #[arg(long, requires = "interactive")]
    second: bool,
    /// Cut the list of winning moves at this length
    #[arg(long, value_name = "N", default_value = "1000", value_parser = max_moves)]
    max_moves: usize,
    /// Keep the game's values in this file, and reuse those already there
    #[arg(long, value_name = "PATH")]
    table: Option<PathBuf>,
}

fn max_moves(text: &str) -> Result<usize, String> {
    match numbers::count(text)? {
        count @ 1..=10_000_000 => Ok(count as usize),
        _ => Err("from 1 to 10,000,000 moves can be listed".into()),
    }
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let heaps = position::read(&words(args, global)?, global)?;
    if args.interactive && global.json {
        return Err(Error::input("--interactive has no JSON form; leave out --json"));
    }
    let needs_period = heaps.iter().any(|heap| heap.1 > LARGEST_WITHOUT_PERIOD);
    let is_quick = needs_period && !args.misere && args.table.is_none();
    let settings = || global.settings_within(if is_quick { PERIOD_TIME } else { SEARCH_TIME });
    let sum = (!args.misere).then(|| solve(&heaps, args, &settings())).transpose()?;
    if args.interactive {
        return interactive::run(Board::new(heaps, sum, &settings), args.second, out);
    }
    let analysis = match sum {
        Some(sum) => sum.analysis(Nimber::ZERO, args.max_moves),
        None => {
            interrupt::catch();
            Search::new(&settings()).analyse(&heaps, args.max_moves)?
        }
    };
    if global.json {
        output::json(out, &analysis)?;
    } else {
        print::write(out, &analysis)?;
    }
    match analysis.winning.stopped {
        // No option lifts a stated limit, so the answer is as whole as it can be.
        Some(error) if error.kind() != ErrorKind::Limit => Err(error),
        _ => Ok(()),
    }
}

/// The position as it was typed, after the table's game if it names none.
fn words(args: &Args, global: &Global) -> Result<Vec<String>> {
    let names_game = position::starts_with_game(&args.position);
    let table = args.table.as_ref().filter(|_| !names_game);
    let run = table.map(|path| source::open_table(None, path, &global.settings())).transpose()?;
    Ok(run.iter().map(|run| run.game().to_string()).chain(args.position.clone()).collect())
}

fn solve(heaps: &[(Game, u64)], args: &Args, settings: &Settings) -> Result<Sum> {
    if args.table.is_some() && heaps.iter().any(|heap| heap.0 != heaps[0].0) {
        return Err(Error::input("a table holds one game, so --table needs heaps of one game"));
    }
    Sum::with_runs(heaps, settings, |game| match &args.table {
        Some(path) => Run::open(game, path, settings),
        None => Run::new(game, settings),
    })
}
