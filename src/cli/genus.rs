//! `sprague genus`

use std::io::Write;

use super::failure::advice;
use super::interrupt;
use super::limits::SEARCH_TIME;
use super::numbers::{self, grouped};
use super::options::Global;
use super::output::{self, Out};
use super::progress::note;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::misere::{self, Genus, Search};
use crate::rules::Game;

/// List misère nim-values and genus symbols, and say which heaps are tame
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague genus kayles -n 20
  sprague genus grundy -n 50 --json")]
pub struct Args {
    /// A code such as 0.77, or a name such as kayles
    game: String,
    /// The last heap
    #[arg(short = 'n', long, value_name = "N", value_parser = numbers::count)]
    last: u64,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let game = global.game(&args.game)?;
    interrupt::catch();
    let genera = Search::new(&global.settings_within(SEARCH_TIME)).genera(&game, args.last);
    if global.json {
        output::json(out, &genera)?;
    } else {
        write_table(out, &game, &genera.heaps)?;
    }
    let Some(stopped) = &genera.stopped else { return Ok(()) };
    report_stop(out, genera.heaps.len() as u64, stopped, "")
}

/// Says why a misère search ended at `heap`, what is `known` all the same, and how to go on.
///
/// The time, the order and Ctrl-C are bounds of a search, as in `period`. Any other limit is an error.
pub fn report_stop(out: &mut Out, heap: u64, stopped: &Error, known: &str) -> Result<()> {
    let is_bound = matches!(stopped.kind(), ErrorKind::Time | ErrorKind::Stopped)
        || stopped.remedy() == Some(&Remedy::HigherOrder);
    if !is_bound {
        return Err(stopped.clone().about(format_args!("stopped at heap {}", grouped(heap))));
    }
    out.flush()?;
    let way = stopped.remedy().map(|remedy| format!(" To go on, {}.", advice(remedy)));
    let (heap, reason) = (grouped(heap), misere::reason(stopped));
    note(format_args!("Stopped at heap {heap}: {reason}.{known}{}", way.unwrap_or_default()));
    Ok(())
}

fn write_table(out: &mut Out, game: &Game, heaps: &[Genus]) -> Result<()> {
    let margin = heaps.len().to_string().len().max(4);
    let width = heaps.iter().map(|genus| genus.to_string().len()).fold(5, usize::max);
    writeln!(out, "{} in misère play", game.title())?;
    writeln!(out, "{:>margin$}  misère value  {:width$}  kind", "heap", "genus")?;
    for (heap, genus) in heaps.iter().enumerate() {
        let kind = if genus.is_tame() { "tame" } else { "wild" };
        writeln!(out, "{heap:>margin$}  {:>12}  {genus:width$}  {kind}", genus.misere_value())?;
    }
    Ok(())
}
