//! Options that many commands share.

use std::path::PathBuf;

use sprague::kernel::Kernel;
use sprague::{Engine, Game, Run, Settings};

use super::Outcome;
use super::failure::note;

/// The options of every command.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "General options")]
pub struct Global {
    /// Print the answer as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Use at most this many threads [default: all cores]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u32).range(1..))]
    pub threads: Option<u32>,
    /// Force an engine: auto, reference, dense or sparse
    #[arg(long, global = true, default_value = "auto")]
    pub engine: Engine,
    /// Force an instruction set: auto, portable, avx2 or neon
    #[arg(long, global = true, default_value = "auto")]
    pub kernel: Kernel,
}

impl Global {
    pub fn settings(&self) -> Settings {
        let threads = self.threads.unwrap_or(0) as usize;
        Settings::default().engine(self.engine).kernel(self.kernel).threads(threads)
    }
}

/// A game, and where to keep its values.
#[derive(clap::Args, Debug)]
pub struct Source {
    /// A code such as 0.77, or a name such as kayles
    pub game: Game,
    /// Keep the values in this file, and reuse those already there
    #[arg(long, value_name = "PATH")]
    pub table: Option<PathBuf>,
}

impl Source {
    pub fn open(&self, global: &Global) -> Outcome<Run> {
        Ok(match &self.table {
            Some(path) => {
                let is_new = !path.exists();
                let run = Run::open(&self.game, path, &global.settings())?;
                if is_new {
                    note(format_args!("note: {} is a new table", path.display()));
                }
                run
            }
            None => Run::new(&self.game, &global.settings())?,
        })
    }
}
