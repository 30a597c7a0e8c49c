//! The terms of a b-file, and where each stands.

use super::objections::Objection;
use crate::error::Result;
use crate::report::sequence::Sequence;
use crate::text::number::whole;
use crate::watch::{LeasedVec, Watch};

/// The terms of a b-file. There is at least one.
#[derive(Debug)]
pub struct BFile {
    /// The number of the first term.
    pub(super) offset: i128,
    pub(super) terms: LeasedVec<u128>,
    /// Whether each term has a line and a number. In a DATA line they have neither.
    pub(super) is_numbered: bool,
    /// `(term, line)` wherever a term is not on the line that the one before it suggests.
    line_marks: LeasedVec<(usize, usize)>,
    /// The heap of a(n), less n.
    pub(super) lead: i128,
    /// The derived sequence that the heading names, in its words, and the heap from which it starts.
    pub(super) derived: Option<(String, u64)>,
    pub(super) objections: Vec<Objection>,
}

impl BFile {
    pub(super) fn empty(watch: &Watch) -> Self {
        Self {
            offset: 0,
            terms: watch.list("the list of terms"),
            is_numbered: true,
            line_marks: watch.list("the list of terms"),
            lead: 0,
            derived: None,
            objections: Vec::new(),
        }
    }

    pub(crate) fn terms(&self) -> &[u128] {
        &self.terms
    }

    /// The heap of the first term, by its number and the file's heading.
    pub(crate) fn stated_heap(&self) -> i128 {
        self.offset + self.lead
    }

    pub(super) fn push(&mut self, line: usize, term: u128) -> Result<()> {
        if self.terms.is_empty() || self.line_of(self.terms.len()) != line {
            self.line_marks.push((self.terms.len(), line))?;
        }
        self.terms.push(term)
    }

    pub(super) fn line_of(&self, term: usize) -> usize {
        let (marked, line) = self.line_marks.iter().rfind(|mark| mark.0 <= term).unwrap_or(&(0, 0));
        line + usize::from(self.is_numbered) * (term - marked)
    }

    /// The number n of a term.
    pub(super) fn index_of(&self, term: usize) -> i128 {
        self.offset + term as i128
    }
}

/// The only negative term is the -1 that the OEIS writes where there is no such heap.
pub(super) fn term(text: &str) -> Option<u128> {
    match whole(text)? {
        -1 => Some(Sequence::NO_HEAP),
        number => number.try_into().ok(),
    }
}
