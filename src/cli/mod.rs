//! Arguments, progress and printing: a file for each command, and no mathematics.

mod derived;
mod failure;
mod input;
mod interrupt;
mod misere;
mod numbers;
mod options;
mod output;
mod partizan;
mod patience;
mod progress;

mod bench;
mod compare;
mod completions;
mod eval;
mod genus;
mod graph;
mod hackenbush;
mod info;
mod man;
mod period;
mod play;
mod plot;
mod quotient;
mod run;
mod spectrum;
mod stats;
mod survey;
mod values;
mod verify;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use self::failure::{Failure, Outcome};
use self::options::{Budget, Global, Source};
use self::output::Out;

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
        }

        impl Command {
            fn run(&self, global: &Global, out: &mut Out) -> Outcome {
                match self {
                    $(Self::$name(args) => $module::run(args, global, out),)*
                }
            }
        }
    };
}

commands! {
    Values => values,
    Period => period,
    Stats => stats,
    Run => run,
    Info => info,
    Verify => verify,
    Play => play,
    Graph => graph,
    Survey => survey,
    Compare => compare,
    Plot => plot,
    Spectrum => spectrum,
    Genus => genus,
    Quotient => quotient,
    Eval => eval,
    Hackenbush => hackenbush,
    Bench => bench,
    Completions => completions,
    Man => man,
}

pub fn main() -> ExitCode {
    interrupt::turn_faults_into_errors();
    let Cli { command, global } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => error.exit(),
        // The help or the version. Left to itself, clap would ignore a failure to print it.
        Err(text) => {
            let printed = text.print().and_then(|()| io::stdout().flush()).map_err(Failure::from);
            return printed.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = command.run(&global, &mut out);
    let flushed = out.flush().map_err(Failure::from);
    outcome.and(flushed).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
