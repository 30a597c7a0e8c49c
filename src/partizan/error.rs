//! Refusals, and the count of work that turns a runaway computation into one.

use std::fmt;
use std::ops::Range;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question about partizan games has no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Range<usize>>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text cannot be read.
    Syntax,
    /// There is no such value, as with division by zero.
    Undefined,
    /// There is such a value, but it is outside the classes that this library represents.
    Unsupported,
    /// The input or the answer is past a fixed limit on size.
    TooLarge,
    /// The computation took more steps than it was allowed.
    TooSlow,
    /// The time that [`Games::limit_time`](super::Games::limit_time) allowed has run out.
    OutOfTime,
    /// The work does not fit in the [limit on memory](super::Games::limit_memory).
    OutOfMemory,
    /// The [observer](super::Games::on_progress) asked to stop.
    Interrupted,
}

impl Error {
    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The bytes of the expression that are at fault, if the error comes from one.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    #[cold]
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), span: None }))
    }

    pub(super) fn syntax(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }

    pub(super) fn undefined(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Undefined, message)
    }

    pub(super) fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(super) fn too_large(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    /// Points the error at `span`, unless it already points at something narrower.
    pub(super) fn at(mut self, span: &Range<usize>) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The steps that a computation may still take.
#[derive(Debug)]
pub struct Work {
    left: u64,
    limit: u64,
    kind: ErrorKind,
}

impl Work {
    /// An allowance that the user can raise.
    pub fn adjustable(limit: u64) -> Self {
        Self { left: limit, limit, kind: ErrorKind::TooSlow }
    }

    pub fn fixed(limit: u64) -> Self {
        Self { left: limit, limit, kind: ErrorKind::TooLarge }
    }

    pub fn renew(&mut self) {
        self.left = self.limit;
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.left = self.left.checked_sub(steps).ok_or_else(|| self.exhausted())?;
        Ok(())
    }

    /// Refuses at once if work that is sure to take this many steps cannot finish.
    pub fn foresee(&self, steps: u64) -> Result<()> {
        if steps > self.left { Err(self.exhausted()) } else { Ok(()) }
    }

    #[cold]
    fn exhausted(&self) -> Error {
        Error::new(self.kind, format!("this takes more than the limit of {} steps", self.limit))
    }
}
