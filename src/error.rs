//! What can go wrong while computing or storing nim-values.

use std::io;
use std::path::PathBuf;

/// The result of computing or storing nim-values.
pub type Result<T, E = Error> = std::result::Result<T, E>;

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
    /// A window run met a heap that the values it keeps cannot decide. The heaps before it are kept,
    /// and a [deeper window](crate::Run::keep_window) goes on from there.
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
    /// Whether the request was at fault, and not the machine or a stored file.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::NeedsWindow(_))
    }

    /// An adapter for `map_err` that says what was being done.
    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}
