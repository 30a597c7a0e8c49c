//! Arguments, progress and printing: a file for each command, and no mathematics.

mod derived;
mod failure;
mod game_list;
mod interrupt;
mod limits;
mod numbers;
mod options;
mod output;
mod partizan;
mod progress;
mod source;

mod about;
mod atlas;
mod bench;
mod compare;
mod completions;
mod eval;
mod genus;
mod graph;
mod hackenbush;
mod identify;
mod info;
mod man;
mod pack;
mod period;
mod play;
mod plot;
mod quotient;
mod run;
mod score;
mod spectrum;
mod stats;
mod survey;
mod values;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

use self::options::Global;
use self::output::Out;
use crate::error::{Error, Result};

/// Nim-values, proved periods and winning moves of combinatorial games
#[derive(Parser, Debug)]
#[command(name = "sprague", version, max_term_width = 100)]
#[command(after_help = "Examples:
  sprague period kayles
  sprague values 0.6 -n 100
  sprague stats 0.167 -n 1e7")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

/// Declares the commands. Each module has its `Args` and its `run`.
macro_rules! commands {
    ($($name:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand, Debug)]
        enum Command {
            $($name($module::Args),)*
            Completions(completions::Args),
            Man(man::Args),
        }

        impl Command {
            fn run(&self, global: &Global, out: &mut Out) -> Result<()> {
                match self {
                    $(Self::$name(args) => $module::run(args, global, out),)*
                    Self::Completions(args) => completions::run(args, Cli::command(), out),
                    Self::Man(args) => man::run(args, Cli::command(), out),
                }
            }
        }
    };
}

commands! {
    Values => values,
    Period => period,
    About => about,
    Identify => identify,
    Stats => stats,
    Run => run,
    Info => info,
    Pack => pack,
    Verify => verify,
    Play => play,
    Graph => graph,
    Survey => survey,
    Score => score,
    Atlas => atlas,
    Compare => compare,
    Plot => plot,
    Spectrum => spectrum,
    Genus => genus,
    Quotient => quotient,
    Eval => eval,
    Hackenbush => hackenbush,
    Bench => bench,
}

/// Runs the program on `arguments`, the first of which is its name, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    interrupt::turn_faults_into_errors();
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(Cli { command, global }) => {
            let mut out = output::stdout();
            let outcome = command.run(&global, &mut out);
            progress::make_way(false);
            outcome.and(out.flush().map_err(Error::output))
        }
        Err(error) if error.use_stderr() => error.exit(),
        // The help or the version. Left to itself, clap would ignore a failure to print it.
        Err(text) => text.print().and_then(|()| io::stdout().flush()).map_err(Error::output),
    };
    outcome.map_or_else(|error| failure::report(&error), |()| 0)
}
