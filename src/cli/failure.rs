//! Errors as the user meets them: a message and an exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use sprague::Error;

/// How a command ends.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command ended early.
#[derive(Debug)]
pub enum Failure {
    /// Bad usage or input: exit code 2.
    Usage(String),
    /// A fault, or a check that found a mismatch: exit code 1.
    Fault(String),
    /// Whoever read the output has stopped, which is no error.
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }

    pub fn fault(message: impl Display) -> Self {
        Self::Fault(message.to_string())
    }

    /// Prints the message, and gives the exit code.
    pub fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::Usage(message) => (2, message),
            Self::Fault(message) => (1, message),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        note(format_args!("error: {message}"));
        ExitCode::from(code)
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// The library names the cause of an error. This is the command that gets past it, if one does.
pub fn advice(error: &Error) -> &'static str {
    match error {
        Error::NeedsWindow(_) => "; `sprague run --window` keeps far less",
        Error::Damaged { .. } => "; `sprague run --repair` recomputes what is lost",
        Error::Refused(message) if message.contains("the budget is") => "; --memory sets it",
        _ => "",
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if let Error::Output(error) = error {
            return error.into();
        }
        let message = format!("{error}{}", advice(&error));
        if error.is_bad_input() { Self::Usage(message) } else { Self::Fault(message) }
    }
}

impl From<sprague::ParseGameError> for Failure {
    fn from(error: sprague::ParseGameError) -> Self {
        Self::usage(error)
    }
}

/// For errors on standard output. Errors on files should name the file instead.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::fault(Error::Output(error)),
        }
    }
}
