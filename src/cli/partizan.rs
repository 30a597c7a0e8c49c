//! The limit, messages and drawings that the partizan commands share.

use std::path::Path;

use sprague::partizan::{Error, ErrorKind, Games};

use super::{Failure, Outcome, numbers};

/// The limit on work.
#[derive(clap::Args, Debug)]
pub struct Limit {
    /// Give up on an operation on games after this many steps
    #[arg(long, value_name = "STEPS", value_parser = numbers::count)]
    #[arg(default_value_t = Games::DEFAULT_LIMIT)]
    limit: u64,
}

impl Limit {
    pub fn games(&self) -> Games {
        Games::with_limit(self.limit)
    }
}

/// An error's message, with the way round it if there is one.
pub fn explain(error: &Error) -> String {
    match error.kind() {
        ErrorKind::TooSlow => format!("{error}; --limit raises it"),
        _ => error.to_string(),
    }
}

/// Refuses a name that promises another format, before any work is done.
pub fn check_svg_name(path: Option<&Path>) -> Outcome {
    match path {
        Some(path) if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")) => {
            Err(Failure::usage(format!(
                "{}: the drawing is SVG, so end its name in .svg",
                path.display()
            )))
        }
        _ => Ok(()),
    }
}
