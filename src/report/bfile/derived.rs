//! Checking a b-file of a derived sequence, and guessing which sequence a file lists.

use super::BFile;
use crate::report::{Format, Listing, Sequence};
use crate::{Error, Limit, Result, Run};

/// The heaps that are searched at first. The search doubles from there.
const FIRST_SEARCH: u64 = 1 << 10;

/// A guess rests on at most this many terms, from heaps up to [`GUESS_HEAPS`].
const GUESS_TERMS: usize = 30;
const GUESS_HEAPS: u64 = 1 << 14;

/// With fewer terms than this, a match is put down to chance.
const CONVINCING: usize = 4;

/// The first wrong term in a b-file of a derived sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrongEntry {
    /// Its line, from 1.
    pub line: usize,
    /// Its number n.
    pub index: i128,
    /// What the file says.
    pub found: u128,
    /// The right term. Without one, the sequence has ended, or goes on only past the one found.
    pub expected: Option<u128>,
}

impl BFile {
    /// The derived sequence that the file's heading names, and the heap from which it starts.
    pub fn sequence(&self) -> Option<(Sequence, u64)> {
        let (name, from) = self.derived.as_ref()?;
        let value = name.rsplit(' ').next().and_then(|value| value.parse().ok());
        let sequence = candidates(value).find(|sequence| sequence.to_string() == *name)?;
        Some((sequence, *from))
    }

    /// The first term that is not that of `sequence`, which is taken from heap `from` on.
    ///
    /// A record value may come at any heap, so unless a period is proved the search for one ends
    /// only when the run's [observer](Run::on_progress) stops it.
    ///
    /// # Errors
    ///
    /// Those of computing the values.
    pub fn first_wrong_in(
        &self,
        run: &mut Run,
        sequence: Sequence,
        from: u64,
    ) -> Result<Option<WrongEntry>> {
        let lists_heaps = !matches!(sequence, Sequence::Values | Sequence::RecordValues);
        let largest = self.terms.iter().max().and_then(|&heap| u64::try_from(heap).ok());
        let end = largest.filter(|_| lists_heaps).unwrap_or(u64::MAX).max(from);
        let mut reach = FIRST_SEARCH;
        loop {
            let last = from.saturating_add(reach).min(end);
            let right = terms(run, sequence, from, last, self.terms.len())?;
            let place = right.iter().zip(&self.terms).take_while(|(a, b)| a == b).count();
            let Some(&found) = self.terms.get(place) else { return Ok(None) };
            let expected = right.get(place).copied();
            let is_settled = expected.is_some()
                || last == end
                || lists_heaps && found <= last.into()
                || has_ended(run, sequence, from, last)?;
            if is_settled {
                let index = self.offset + place as i128;
                return Ok(Some(WrongEntry { line: self.line_of(place), index, found, expected }));
            }
            reach = reach.saturating_mul(2);
        }
    }

    /// A derived sequence that begins as the file does, and the heap from which it is taken.
    ///
    /// This is a guess from the first terms, for a file that has failed a check.
    ///
    /// # Errors
    ///
    /// Those of computing the values.
    pub fn resembles(&self, run: &mut Run) -> Result<Option<(Sequence, u64)>> {
        let is_near = |term: &&u128| **term <= GUESS_HEAPS.into();
        let count = self.terms.iter().take(GUESS_TERMS).take_while(is_near).count();
        let opening = &self.terms[..count];
        if count < CONVINCING || !opening.is_sorted_by(|a, b| a < b) {
            return Ok(None);
        }
        for sequence in candidates(Some(run.value(opening[0] as u64)?)) {
            // Many entries of the OEIS leave out heap 0.
            for from in [0, 1] {
                let last = match sequence {
                    Sequence::RecordValues => GUESS_HEAPS,
                    _ => opening[count - 1] as u64,
                };
                if terms(run, sequence, from, last, count)? == opening {
                    return Ok(Some((sequence, from)));
                }
            }
        }
        Ok(None)
    }
}

/// The sequences that can be checked, with the heaps of this `value` among them.
fn candidates(value: Option<u128>) -> impl Iterator<Item = Sequence> {
    let records = [Sequence::RecordHeaps, Sequence::RecordValues];
    value.map(Sequence::HeapsWith).into_iter().chain(records)
}

/// Up to `count` terms from the heaps `from..=last`, just as a listing gives them.
fn terms(
    run: &mut Run,
    sequence: Sequence,
    from: u64,
    last: u64,
    count: usize,
) -> Result<Vec<u128>> {
    let listing = Listing::new(Format::Bfile).without_heading();
    let mut text = Vec::new();
    listing.sequence(sequence).max_terms(count as u64).write(&mut text, run, from..=last)?;
    let term = |line: &str| line.rsplit(' ').next()?.parse().ok();
    let terms: Option<_> = String::from_utf8_lossy(&text).lines().map(term).collect();
    terms.ok_or_else(|| Error::internal("a listing does not read back"))
}

/// Whether a proved period shows that `sequence` has no term past heap `last`.
///
/// Once a whole period without a saltus has passed, no new value appears. So there is no more
/// record, and no heap with a value that this period lacks.
fn has_ended(run: &mut Run, sequence: Sequence, from: u64, last: u64) -> Result<bool> {
    let Some(found) = run.period(Limit::default().last_heap(last))?.proved() else {
        return Ok(false);
    };
    let start = found.preperiod.max(from);
    if found.saltus != 0 || last.saturating_sub(start) < found.period {
        return Ok(false);
    }
    Ok(match sequence {
        Sequence::RecordValues | Sequence::RecordHeaps => true,
        Sequence::HeapsWith(_) => terms(run, sequence, start, last, 1)?.is_empty(),
        _ => false,
    })
}
