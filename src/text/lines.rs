//! The lines of a text, each parted from its comment.

use std::fmt::Display;

use super::cells::{marks, starts_with_error};
use super::file::shown;
use crate::error::Error;

/// A line, or several if a quotation runs on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// The text with its comment.
    pub whole: &'a str,
}

impl Line<'_> {
    pub fn comment(&self) -> &str {
        &self.whole[self.text.len()..]
    }

    /// The character after its comment's marks, unless that is a space.
    pub(super) fn after_mark(&self) -> Option<char> {
        let after = self.comment().trim_start_matches(['#', '/', '%']);
        after.chars().next().filter(|c| !c.is_whitespace())
    }

    /// Whether it says nothing: it has only separators, is a code fence, or is Excel's `sep=;`.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
            || self.text.starts_with("```")
            || self.number == 1 && (self.text.starts_with("sep=") || self.text == "---")
    }

    /// Whether it only underlines a header, as `|---|:-:|` does.
    pub(super) fn is_rule(&self) -> bool {
        self.text.contains(['-', '=']) && self.text.bytes().all(|byte| b"-=+|: \t".contains(&byte))
    }

    /// A refusal that shows the line, and goes on with `problem`.
    pub fn refusal(&self, problem: impl Display) -> Error {
        Error::input(format!("line {}: `{}` {problem}", self.number, shown(self.text)))
    }
}

/// Every line of `rest`, whether LF, CRLF or CR ends it. A comment runs from `#` or `//` at the
/// start of a line or after a space, or from `%` at the start.
pub(crate) fn lines(mut rest: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut next = 1;
    std::iter::from_fn(move || {
        // Files that were joined have a byte-order mark in the middle.
        let text = Some(rest.trim_start_matches('\u{feff}')).filter(|text| !text.is_empty())?;
        let ends_text = |&at: &usize| {
            let (before, mark) = text.split_at(at);
            let is_comment = match mark.as_bytes() {
                [b'\n' | b'\r', ..] => return true,
                [b'#', ..] | [b'/', b'/', ..] => !before.ends_with(|c: char| !c.is_whitespace()),
                [b'%', ..] => before.trim_end().is_empty(),
                _ => false,
            };
            is_comment && !starts_with_error(mark)
        };
        // Most lines have neither a comment nor a quotation that might run on.
        let cut = match text
            .bytes()
            .position(|byte| matches!(byte, b'\n' | b'\r' | b'#' | b'/' | b'%' | b'"'))
        {
            Some(end) if matches!(text.as_bytes()[end], b'\n' | b'\r') => end,
            None => text.len(),
            _ => marks(text).find(ends_text).unwrap_or(text.len()),
        };
        let (whole, after) = text.split_at(cut + line_length(&text[cut..]));
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or("");
        let number = next;
        next += 1 + memchr::memchr_iter(b'\n', whole.as_bytes()).count();
        Some(Line { number, text: &text[..cut], whole })
    })
}

/// The bytes of the first line of `text`, without its end.
pub(crate) fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}
