//! What can go wrong while computing or storing nim-values.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

/// The result of computing or storing nim-values.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`], for a caller that only needs to know what to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request cannot be read, or makes no sense.
    Input,
    /// The request lies past a stated limit on size or time.
    Limit,
    /// The work does not fit in the memory budget, or on the disk.
    Memory,
    /// The observer asked to stop.
    Stopped,
    /// A table file is not usable here: it is of another game or version, or has a writer.
    Table,
    /// Stored work fails a check.
    Damaged,
    /// The operating system refused something.
    Io,
    /// The library contradicted itself, which is a bug.
    Internal,
}

/// [`Error::Refused`] holds only a message, so a refusal's opening words carry its kind.
const OPENINGS: [(ErrorKind, &str); 3] = [
    (ErrorKind::Limit, "past a limit: "),
    (ErrorKind::Memory, "not enough room: "),
    (ErrorKind::Internal, "internal fault: "),
];

/// Why a computation of nim-values gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request makes no sense or lies past a stated limit.
    #[error("{0}")]
    Refused(String),
    /// The values asked for are too many to keep. A [window](crate::Run::keep_window) may do.
    #[error("{0}")]
    NeedsWindow(String),
    /// The progress observer asked to stop. Everything computed so far is kept.
    #[error("stopped before the answer was complete")]
    Stopped,
    /// A table file cannot be used.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Table {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A table file fails a checksum or is cut off. [`Run::repair`](crate::Run::repair) mends it.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Which part is damaged.
        problem: String,
    },
    /// Never returned: a window run decides every heap by itself. It stays for code that matches it.
    #[error("heap {heap} is a new rare heap, or needs a split whose smaller part exceeds {depth}")]
    #[non_exhaustive]
    TooDeep {
        /// The heap.
        heap: u64,
        /// The depth that was not enough.
        depth: u64,
    },
    /// The writer that was given for a report failed.
    #[error("cannot write the output: {0}")]
    Output(#[source] io::Error),
    /// The operating system refused something.
    #[error("{action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being done.
        action: String,
        /// The system's answer.
        source: io::Error,
    },
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Refused(message) => {
                let opening = OPENINGS.iter().find(|(_, words)| message.starts_with(words));
                opening.map_or(ErrorKind::Input, |&(kind, _)| kind)
            }
            Self::NeedsWindow(_) => ErrorKind::Memory,
            Self::Stopped => ErrorKind::Stopped,
            Self::Table { .. } => ErrorKind::Table,
            Self::Damaged { .. } => ErrorKind::Damaged,
            Self::TooDeep { .. } => ErrorKind::Limit,
            Self::Output(_) | Self::Io { .. } => ErrorKind::Io,
        }
    }

    /// Whether the request was at fault, and not the machine or a stored file.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::NeedsWindow(_))
            && self.kind() != ErrorKind::Internal
    }

    fn refusal(kind: ErrorKind, message: impl Display) -> Self {
        let opening = OPENINGS.iter().find(|opening| opening.0 == kind);
        Self::Refused(format!("{}{message}", opening.map_or("", |opening| opening.1)))
    }

    /// A refusal of kind [`ErrorKind::Limit`].
    pub(crate) fn limit(message: impl Display) -> Self {
        Self::refusal(ErrorKind::Limit, message)
    }

    /// A refusal of kind [`ErrorKind::Memory`].
    pub(crate) fn memory(message: impl Display) -> Self {
        Self::refusal(ErrorKind::Memory, message)
    }

    /// A refusal of kind [`ErrorKind::Internal`].
    pub(crate) fn internal(message: impl Display) -> Self {
        Self::refusal(ErrorKind::Internal, message)
    }

    /// An adapter for `map_err` that says what was being done.
    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}
