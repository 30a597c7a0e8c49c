//! Reading an OEIS b-file, and checking it against a game.

use std::ops::RangeInclusive;

use super::listing::{Contents, read_heading};
use crate::text::{Lines, OpenQuote};
use crate::{Error, Result, Run};

/// How many heaps to either side a b-file that does not match is tried.
const SEARCHED: u64 = 1000;

/// The terms that decide where a b-file fits best.
const COMPARED: usize = 10_000;

/// A place may have one wrong term among this many. With more, a match is put down to chance.
const CONVINCING: usize = 20;

/// The terms of a b-file.
#[derive(Clone, Debug)]
pub struct BFile {
    offset: i128,
    terms: Vec<u128>,
    /// `(term, line)` wherever a term is not on the line after the last.
    line_marks: Vec<(usize, usize)>,
    headings: usize,
    /// The heap of a(n), less n.
    lead: i128,
}

/// Why a text is not a b-file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BFileError {
    /// It has no terms.
    #[error("it has no lines of the form `n a(n)`")]
    Empty,
    /// A line is neither a term nor a comment.
    #[error("line {line} is not `n a(n)`, with a(n) a nim-value: `{text}`")]
    #[non_exhaustive]
    Line {
        /// Its number, from 1.
        line: usize,
        /// Its beginning.
        text: String,
    },
    /// Its heading says that it holds a derived [`Sequence`](super::Sequence).
    #[error("it lists {sequence}, and only a list of nim-values can be checked")]
    #[non_exhaustive]
    Derived {
        /// The sequence, in the heading's words.
        sequence: String,
    },
    /// The terms are not numbered in steps of one.
    #[error("line {line} has term {found} where term {expected} should follow")]
    #[non_exhaustive]
    Numbering {
        /// The line, from 1.
        line: usize,
        /// The number that it has.
        found: i128,
        /// The number that it should have.
        expected: i128,
    },
}

/// The first wrong term of a b-file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongTerm {
    /// Its line, from 1.
    pub line: usize,
    /// Its number n.
    pub index: i128,
    /// The heap that it stands for.
    pub heap: u64,
    /// What the file says.
    pub found: u128,
    /// The heap's nim-value.
    pub expected: u128,
}

/// A place in a game's values where a b-file fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// The heap of the first term.
    pub first_heap: u64,
    /// How many terms agree.
    pub terms: usize,
}

impl BFile {
    /// Reads lines of `n a(n)`.
    ///
    /// Blank lines and comments after `#` are passed over, and so are headings: lines before the
    /// first term that start with a letter. Tabs, commas or semicolons may stand for the space.
    pub fn parse(text: &str) -> Result<Self, BFileError> {
        let opening = text.trim_start_matches('\u{feff}').lines();
        let mut opening =
            opening.take_while(|line| !line.starts_with(|c: char| c.is_ascii_digit()));
        let lead = match opening.find_map(read_heading) {
            Some(Contents::Derived(name)) => {
                return Err(BFileError::Derived { sequence: name.into() });
            }
            Some(Contents::Values(lead)) => lead,
            None => 0,
        };
        let mut file =
            Self { offset: 0, terms: Vec::new(), line_marks: Vec::new(), headings: 0, lead };
        let mut last_line = None;
        let malformed = |line: usize| {
            let text = text.lines().nth(line - 1).unwrap_or_default().trim().chars();
            let text = text.map(|c| if c.is_control() { ' ' } else { c }).take(60).collect();
            BFileError::Line { line, text }
        };
        let mut lines = Lines::new(text, 2);
        while let Some(row) = lines.next_line().map_err(|OpenQuote { line }| malformed(line))? {
            let line = row.number;
            let like_a_term = matches!(&row.fields[..], [_, term] if term.parse::<u128>().is_ok());
            if file.terms.is_empty()
                && !like_a_term
                && row.fields[0].starts_with(char::is_alphabetic)
            {
                file.headings += 1;
                continue;
            }
            let [index, term] = &row.fields[..] else { return Err(malformed(line)) };
            let index = index.parse::<i128>().ok().filter(|n| n.unsigned_abs() <= u64::MAX.into());
            let (Some(found), Ok(term)) = (index, term.parse()) else {
                return Err(malformed(line));
            };
            if file.terms.is_empty() {
                file.offset = found;
            }
            let expected = file.offset + file.terms.len() as i128;
            if found != expected {
                return Err(BFileError::Numbering { line, found, expected });
            }
            if last_line.replace(line) != Some(line - 1) {
                file.line_marks.push((file.terms.len(), line));
            }
            file.terms.push(term);
        }
        if file.terms.is_empty() { Err(BFileError::Empty) } else { Ok(file) }
    }

    /// The number of the first term.
    pub fn offset(&self) -> i128 {
        self.offset
    }

    /// The heap of the first term, if there is such a heap.
    ///
    /// That is its number, unless the heading that a [`Listing`](super::Listing) writes says otherwise.
    pub fn first_heap(&self) -> Option<u64> {
        self.offset.checked_add(self.lead)?.try_into().ok()
    }

    /// The terms. There is at least one.
    pub fn terms(&self) -> &[u128] {
        &self.terms
    }

    /// How many heading lines were passed over. The OEIS allows none.
    pub fn headings(&self) -> usize {
        self.headings
    }

    /// The first term that is not the game's, if the file starts at heap `first_heap`.
    pub fn first_wrong(&self, run: &mut Run, first_heap: u64) -> Result<Option<WrongTerm>> {
        let last = first_heap.checked_add(self.terms.len() as u64 - 1);
        let last = last.ok_or_else(|| Error::Refused("the terms pass heap 2^64 - 1".into()))?;
        find_map(run, first_heap..=last, |heap, expected| {
            let term = (heap - first_heap) as usize;
            let (index, found) = (self.offset + term as i128, self.terms[term]);
            (found != expected).then(|| WrongTerm {
                line: self.line_of(term),
                index,
                heap,
                found,
                expected,
            })
        })
    }

    fn line_of(&self, term: usize) -> usize {
        let marks = &self.line_marks;
        let (marked, line) = marks[marks.partition_point(|mark| mark.0 <= term) - 1];
        line + (term - marked)
    }

    /// Where, within 1000 heaps of `near`, the most of the first 10,000 terms agree.
    ///
    /// Among equals it is the nearest. There is none if over one in 20 of them are wrong everywhere.
    pub fn best_fit(&self, run: &mut Run, near: u64) -> Result<Option<Fit>> {
        let opening = &self.terms[..self.terms.len().min(COMPARED)];
        let earliest = near.saturating_sub(SEARCHED);
        let values =
            run.values(earliest..=near.saturating_add(SEARCHED + opening.len() as u64 - 1))?;
        let wrong = |values: &[u128]| values.iter().zip(opening).filter(|(a, b)| a != b).count();
        let places = values.windows(opening.len()).map(wrong).zip(earliest..=u64::MAX);
        let best = places.min_by_key(|&(wrong, heap)| (wrong, heap.abs_diff(near)));
        let best = best.filter(|&(wrong, _)| wrong <= opening.len() / CONVINCING);
        let Some((_, first_heap)) = best else { return Ok(None) };
        let mut fit = Fit { first_heap, terms: 0 };
        let last = first_heap.saturating_add(self.terms.len() as u64 - 1);
        run.for_each(first_heap..=last, |heap, values| {
            let terms = &self.terms[(heap - first_heap) as usize..];
            fit.terms += values.iter().zip(terms).filter(|(a, b)| a == b).count();
            Ok::<(), Error>(())
        })?;
        Ok(Some(fit))
    }
}

/// The first thing that `test` finds in a heap and its value. Later heaps are not computed.
fn find_map<T>(
    run: &mut Run,
    heaps: RangeInclusive<u64>,
    mut test: impl FnMut(u64, u128) -> Option<T>,
) -> Result<Option<T>> {
    let mut found = None;
    let ended = run.for_each(heaps, |first, values| {
        found = (first..=u64::MAX).zip(values).find_map(|(heap, &value)| test(heap, value));
        if found.is_some() { Err(Error::Stopped) } else { Ok(()) }
    });
    if found.is_some() { Ok(found) } else { ended.map(|()| None) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::report::{Format, Listing, Sequence};

    #[test]
    fn a_wrong_term_anywhere_hides_no_offset() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut run = Run::new(&"0.6".parse().unwrap(), &Settings::default()).unwrap();
        let values = run.values(0..=3000).unwrap();
        for _ in 0..50 {
            let (first_heap, count) = (random.u64(..1000), random.usize(CONVINCING..200));
            let mut terms = values[first_heap as usize..][..count].to_vec();
            let mut fit = |terms: &[u128]| {
                let text: String = (0..).zip(terms).map(|(n, a)| format!("{n} {a}\n")).collect();
                BFile::parse(&text).unwrap().best_fit(&mut run, 500).unwrap()
            };
            assert_eq!(fit(&terms), Some(Fit { first_heap, terms: count }));
            terms[random.usize(..count)] ^= 1;
            assert_eq!(fit(&terms), Some(Fit { first_heap, terms: count - 1 }));
            terms[..count / 2].fill(999);
            assert_eq!(fit(&terms), None);
        }
    }

    #[test]
    fn a_listing_is_read_back_with_its_first_heap() {
        let mut run = Run::new(&"sub:1,3".parse().unwrap(), &Settings::default()).unwrap();
        let mut read_back = |listing: Listing| {
            let mut text = Vec::new();
            listing.write(&mut text, &mut run, 3..=40).unwrap();
            BFile::parse(&String::from_utf8(text).unwrap()).map(|file| file.first_heap())
        };
        for offset in [-2, 1, 3, 9] {
            assert_eq!(read_back(Listing::new(Format::Bfile).offset(offset)).unwrap(), Some(3));
        }
        let zeros = read_back(Listing::new(Format::Bfile).sequence(Sequence::HeapsWith(0)));
        assert!(zeros.unwrap_err().to_string().starts_with("it lists heaps with nim-value 0,"));
    }
}
