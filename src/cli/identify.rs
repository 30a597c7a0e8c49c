//! `sprague identify`

use std::io::Write;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::about::verdict;
use super::limits::SEARCH_TIME;
use super::numbers::{counted, grouped};
use super::options::Global;
use super::output::{self, Out};
use crate::atlas::{Identified, LAST_START, Match, Terms, identify, recorded};
use crate::error::Result;
use crate::rules::Game;
use crate::settings::Settings;

/// How many standard forms are shown, and how many cousins of each.
const FORMS: usize = 10;
const COUSINS: usize = 4;

/// Find the games whose nim-values match some terms
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  sprague identify 0,1,2,3,1,4,3,2,1,4,2,6
  sprague identify 'A002187: 0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2'
  sprague identify --file b046695.txt

It tries every octal code of up to five digits, the subtraction sets within 1..16, those of up to \
three members within 1..32, and the games that have names. The terms may start at heaps 0 to 10.")]
pub struct Args {
    /// Consecutive nim-values, parted by commas or spaces
    #[arg(
        required_unless_present = "file",
        conflicts_with = "file",
        allow_negative_numbers = true
    )]
    terms: Vec<String>,
    /// Read the terms from this b-file or pasted OEIS entry, or from standard input for -
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// List every match, and not only the simplest
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, global: &Global, out: &mut Out) -> Result<()> {
    let (settings, text) = (global.settings_within(SEARCH_TIME), args.terms.join(" "));
    let is_file = text == "-" || text.contains(char::is_alphabetic) && Path::new(&text).is_file();
    let terms = match args.file.as_deref().or(is_file.then_some(Path::new(&text))) {
        Some(path) => Terms::read(path, global.encoding, &settings)?,
        None => Terms::parse(&text, &settings)?,
    };
    let found = identify(&terms, &settings)?;
    if global.json {
        output::json(out, &found)
    } else if found.matches.is_empty() {
        describe_none(&found, out)
    } else if args.all {
        let line = |found: &Match| writeln!(out, "{} from heap {}", found.game, found.first_heap);
        Ok(found.matches.iter().try_for_each(line)?)
    } else {
        describe(&found, &settings, out)
    }
}

fn describe(found: &Identified, settings: &Settings, out: &mut Out) -> Result<()> {
    let mut forms: IndexMap<&str, Vec<&Match>> = IndexMap::new();
    for game in &found.matches {
        forms.entry(&game.standard_form).or_default().push(game);
    }
    let (games, terms) = (counted(found.matches.len(), "game"), counted(found.terms, "term"));
    writeln!(
        out,
        "{games} in {} with the {terms}, the simplest first:",
        counted(forms.len(), "standard form")
    )?;
    for cousins in forms.values().take(FORMS) {
        let (game, first) = (Game::from_stored(&cousins[0].game)?, cousins[0].first_heap);
        let about = recorded(&game, settings)?;
        write!(out, "{} from heap {first}", game.title())?;
        if about.recorded {
            write!(out, ": {}", verdict(&about))?;
        }
        if !about.oeis.is_empty() {
            write!(out, " (OEIS {})", about.oeis.join(", "))?;
        }
        let named = cousins[1..].iter().take(COUSINS);
        let named: Vec<_> = named
            .map(|cousin| format!("{} from heap {}", cousin.game, cousin.first_heap))
            .collect();
        if !named.is_empty() {
            write!(out, "\n    cousins: {}", named.join(", "))?;
        }
        match cousins.len() - 1 - named.len() {
            0 => writeln!(out)?,
            more => writeln!(out, ", and {} more", grouped(more as u64))?,
        }
    }
    if let Some(more @ 1..) = forms.len().checked_sub(FORMS) {
        let more = counted(more, "more standard form");
        writeln!(
            out,
            "... and {more}. More terms may tell them apart, and --all lists every game."
        )?;
    }
    Ok(())
}

fn describe_none(found: &Identified, out: &mut Out) -> Result<()> {
    let terms = counted(found.terms, "term");
    writeln!(
        out,
        "No code of up to five digits and no small subtraction set has the {terms}, from any heap up to {LAST_START}."
    )?;
    if let Some(closest) = &found.closest {
        let (title, first) = (Game::from_stored(&closest.game)?.title(), closest.first_heap);
        let (matched, heap) =
            (grouped(closest.terms_matched as u64), grouped(first + closest.terms_matched as u64));
        writeln!(out, "The closest is {title} from heap {first}, which has the first {matched}.")?;
        writeln!(
            out,
            "Then its heap {heap} has the value {}, where the term is {}.",
            closest.value, closest.term as i128
        )?;
    }
    Ok(())
}
