//! What a listing of a sequence holds, and its heading.

use std::io::Write;
use std::ops::RangeInclusive;

use super::derive::{self, Derivation, End, PIECE, Stop, Take};
use super::finder::Finder;
use super::sequence::Sequence;
use super::writer::{Format, Writer};
use super::{npy, stream};
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::run::Run;
use crate::values::{Batch, Values};
use crate::watch::Watch;

/// How a heading says which heap each term stands for.
const OF_HEAP: &str = "a(n) is the nim-value of heap n";

/// What a listing came to.
#[derive(Debug)]
pub(crate) struct Listed {
    /// The number of terms written.
    pub terms: u64,
    /// Why there are no more.
    pub end: End,
}

/// How to write a game's nim-values, or a sequence derived from them.
///
/// ```
/// use sprague::report::{Format, Listing};
/// use sprague::{Run, Settings};
///
/// let mut kayles = Run::new(&"kayles".parse()?, &Settings::default())?;
/// let mut text = Vec::new();
/// Listing::new(Format::Csv).write(&mut text, &mut kayles, 4..=5)?;
/// assert_eq!(text, b"heap,value\n4,1\n5,4\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Listing {
    format: Format,
    sequence: Sequence,
    max_terms: u64,
    offset: Option<i128>,
    has_heading: bool,
    comments: Vec<String>,
}

impl Listing {
    /// Every nim-value, under a heading.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            sequence: Sequence::Values,
            max_terms: u64::MAX,
            offset: None,
            has_heading: true,
            comments: Vec::new(),
        }
    }

    /// Lists this sequence.
    #[must_use]
    pub fn sequence(self, sequence: Sequence) -> Self {
        Self { sequence, ..self }
    }

    /// Gives the first term this number. The default is the heap or the value that it stands for,
    /// and otherwise 1.
    #[must_use]
    pub fn offset(self, offset: i128) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Writes no more than this many terms.
    #[must_use]
    pub(crate) fn max_terms(self, max_terms: u64) -> Self {
        Self { max_terms, ..self }
    }

    /// Leaves out the heading of a text, b-file or CSV listing.
    #[must_use]
    pub(crate) fn without_heading(self) -> Self {
        Self { has_heading: false, ..self }
    }

    /// Adds comment lines to a text or b-file listing. The other formats have none.
    #[must_use]
    pub fn comment(mut self, text: &str) -> Self {
        let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
        self.comments.extend(lines.map(|line| format!("# {line}\n")));
        self
    }

    /// Writes the terms that `heaps` give, as they are computed, and says how many there were.
    ///
    /// If the run has a second thread, the engine works on it while this one writes. A game with
    /// few rare heaps is listed in constant memory, even if it has no period.
    ///
    /// A derived sequence is sought only as far as its terms need, and comes from the period once
    /// that is proved. To search without a bound, let `heaps` end at `u64::MAX`.
    ///
    /// # Errors
    /// Those of computing the values, and of `out`. A listing that a limit or the observer cuts
    /// short is an error too. It has the terms so far, and ends with a mark if its format has one.
    pub fn write(&self, out: impl Write, run: &mut Run, heaps: RangeInclusive<u64>) -> Result<u64> {
        self.list(out, run, heaps).map(|listed| listed.terms)
    }

    /// The same, which also says why the terms ended.
    pub(crate) fn list(
        &self,
        out: impl Write,
        run: &mut Run,
        heaps: RangeInclusive<u64>,
    ) -> Result<Listed> {
        let mut writer = self.writer(out, run.game(), *heaps.start())?;
        let mut reached = None;
        let end = match self.sequence {
            Sequence::Values => self.list_values(&mut writer, run, heaps),
            sequence => {
                let is_whole = self.max_terms == u64::MAX && self.format != Format::Data;
                if is_whole && *heaps.end() < u64::MAX && !sequence.is_by_heap() {
                    derive::admit(run, sequence, heaps.clone())?;
                }
                self.list_terms(&mut writer, &run.watch().clone(), |take| {
                    Derivation::run(run, sequence, heaps, &mut |terms, next| {
                        reached = Some(next).filter(|_| sequence != Sequence::FirstHeaps);
                        take(terms, next)
                    })
                })
            }
        };
        match end {
            Ok(end) => Ok(Listed { terms: writer.finish().map_err(Error::output)?, end }),
            Err(cause) if cause.cuts_short() && writer.written() > 0 => {
                let place = reached.map_or(String::new(), |heap| format!(", at heap {heap}"));
                let subject = format!("cut short after {} terms{place}", writer.written());
                writer.break_off(&cause).map_err(Error::output)?;
                Err(cause.about(subject))
            }
            Err(cause) => Err(cause),
        }
    }

    fn list_values(
        &self,
        writer: &mut Writer<impl Write>,
        run: &mut Run,
        heaps: RangeInclusive<u64>,
    ) -> Result<End> {
        if self.format == Format::Npy {
            let (first, last) = (u128::from(*heaps.start()), u128::from(*heaps.end()));
            let terms = (last + 1).saturating_sub(first).min(self.max_terms.into());
            let largest = match terms {
                0 => 0,
                _ => run.largest_value(first as u64..=(first + terms - 1) as u64)?,
            };
            writer.announce(terms, largest)?;
        }
        stream::feed(writer, run, heaps)?;
        Ok(if writer.is_full() { End::Enough } else { End::LastHeap })
    }

    /// Writes the terms that `source` gives. An array begins with their number, so it gathers them.
    fn list_terms(
        &self,
        writer: &mut Writer<impl Write>,
        watch: &Watch,
        source: impl FnOnce(&mut Take<'_>) -> Result<End>,
    ) -> Result<End> {
        if self.format != Format::Npy {
            return source(&mut |terms, _| {
                writer.write_derived(terms).map_err(Error::output)?;
                if writer.is_full() { Err(Stop::Enough) } else { Ok(()) }
            });
        }
        let (mut all, mut largest) = (watch.list("the array"), 0);
        let end = source(&mut |terms, _| {
            let terms = &terms[..terms.len().min(self.max_terms as usize - all.len())];
            largest = terms.iter().copied().fold(largest, u128::max);
            npy::width(largest)?;
            all.extend(terms.iter().map(|&term| term as u64))?;
            if all.len() as u64 == self.max_terms { Err(Stop::Enough) } else { Ok(()) }
        })?;
        writer.announce(all.len() as u128, largest)?;
        writer.write_derived(&all).map_err(Error::output).map(|()| end)
    }

    /// Writes the terms that `values` give, and says how many there were. They are the nim-values
    /// from heap `first` on of a game called `name`, such as a
    /// [`HeapSolver`](crate::play::HeapSolver)'s.
    ///
    /// # Errors
    /// If the name is not one line, the offset or the last heap is out of range, the sequence does
    /// not follow from nim-values, or `out` fails.
    pub fn write_values(
        &self,
        out: impl Write,
        name: &str,
        first: u64,
        values: &[u32],
    ) -> Result<u64> {
        if name.contains(char::is_control) {
            return Err(Error::input("the name of a game must be one line of text"));
        }
        if first.checked_add(values.len().saturating_sub(1) as u64).is_none() {
            return Err(Error::input("heaps end at 2^64 - 1"));
        }
        if self.sequence.is_by_heap() && self.sequence != Sequence::Values {
            return Err(Error::input(format!("{} do not follow from nim-values", self.sequence)));
        }
        let subject = Subject { code: name.into(), brief: name.into(), title: name.into() };
        let (mut writer, watch) = (self.writer(out, subject, first)?, Watch::default());
        let mut finder = Finder::new(self.sequence, &watch);
        self.list_terms(&mut writer, &watch, |take| {
            for (done, values) in (0..).step_by(PIECE).zip(values.chunks(PIECE)) {
                let batch = Batch { first: first + done, values: Values::U32(values), gain: 0 };
                match take(&finder.terms(batch)?, 0) {
                    Ok(()) => {}
                    Err(Stop::Enough) => return Ok(End::Enough),
                    Err(Stop::Failed(error)) => return Err(error),
                }
            }
            Ok(End::LastHeap)
        })?;
        writer.finish().map_err(Error::output)
    }

    /// Starts the listing at heap `first` of `game`.
    pub(crate) fn writer<W: Write>(
        &self,
        out: W,
        game: impl Into<Subject>,
        first: u64,
    ) -> Result<Writer<W>> {
        let offset = self.offset.unwrap_or(self.sequence.offset(first));
        if offset.unsigned_abs() > u64::MAX.into() {
            return Err(Error::input("an offset must lie between -2^64 and 2^64"));
        }
        let mut opening = String::new();
        if self.has_heading || self.format == Format::Json {
            opening = heading(self.sequence, self.format, &game.into(), first, offset);
        }
        if matches!(self.format, Format::Text | Format::Bfile) {
            opening += &self.comments.concat();
        }
        Ok(Writer::new(out, self.format, offset, self.max_terms, opening))
    }
}

/// What a heading calls the game.
pub(crate) struct Subject {
    code: String,
    brief: String,
    title: String,
}

impl From<&Game> for Subject {
    fn from(game: &Game) -> Self {
        Self { code: game.to_string(), brief: game.brief(), title: game.title() }
    }
}

fn heading(sequence: Sequence, format: Format, game: &Subject, first: u64, offset: i128) -> String {
    let Subject { code, brief: game, title } = game;
    let lead = i128::from(first) - offset;
    let by_heap = sequence == Sequence::Values && lead == 0;
    let meaning = match (sequence, lead) {
        (Sequence::Values, 0) => OF_HEAP.into(),
        (Sequence::Values, 1..) => format!("{OF_HEAP} + {lead}"),
        (Sequence::Values, _) => format!("{OF_HEAP} - {}", -lead),
        _ => format!("{sequence}, from heap {first} on"),
    };
    match format {
        Format::Text if by_heap => format!("# {game}: heap, nim-value\n"),
        Format::Text => format!("# {game}: {meaning}\n"),
        Format::Bfile => format!(
            "# Game {title}: {meaning}.\n# Computed by sprague {}.\n",
            env!("CARGO_PKG_VERSION")
        ),
        Format::Csv => {
            let is_heap = by_heap || sequence == Sequence::Remoteness && lead == 0;
            format!("{},{}\n", if is_heap { "heap" } else { "n" }, sequence.term_name())
        }
        Format::Json => {
            let [game, sequence] =
                [code.clone(), sequence.to_string()].map(serde_json::Value::from);
            format!(
                r#"{{"game":{game},"sequence":{sequence},"first_heap":{first},"offset":{offset},"values":["#
            )
        }
        Format::Data | Format::Npy => String::new(),
    }
}

/// What the heading of a b-file says that it lists.
pub(super) enum Contents<'a> {
    /// The nim-values, with a(n) for heap n plus this.
    Values(i128),
    Derived(&'a str),
}

/// Reads back the first line of a b-file's heading.
pub(super) fn read_heading(line: &str) -> Option<Contents<'_>> {
    let (_, meaning) = line.trim().strip_prefix("# Game ")?.strip_suffix('.')?.rsplit_once(": ")?;
    match meaning.strip_prefix(OF_HEAP) {
        Some("") => Some(Contents::Values(0)),
        Some(lead) => lead.replace(' ', "").parse().ok().map(Contents::Values),
        None => meaning.split_once(", from heap ").map(|(name, _)| Contents::Derived(name)),
    }
}
