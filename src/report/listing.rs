//! What a listing of a sequence holds, and its heading.

use std::io::Write;
use std::ops::RangeInclusive;

use super::writer::PIECE;
use super::{Sequence, Writer, stream};
use crate::{Batch, Error, Game, Run, Values};

/// How a heading says which heap each term stands for.
const OF_HEAP: &str = "a(n) is the nim-value of heap n";

/// A way to write a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A heading, then a number and a term on each line.
    Text,
    /// An OEIS b-file: comments, then `n a(n)` on each line.
    Bfile,
    /// Two columns under a header: `heap` and `value`, or `n` and the term.
    Csv,
    /// One object, with the array `values`.
    Json,
    /// The DATA line of an OEIS entry: as many terms as fit in 260 characters.
    Data,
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
    pub(super) format: Format,
    pub(super) sequence: Sequence,
    pub(super) max_terms: u64,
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

    /// Gives the first term this number. The default is its heap, or 1 in a derived sequence.
    #[must_use]
    pub fn offset(self, offset: i128) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Writes no more than this many terms.
    #[must_use]
    pub fn max_terms(self, max_terms: u64) -> Self {
        Self { max_terms, ..self }
    }

    /// Leaves out the heading of a text, b-file or CSV listing.
    #[must_use]
    pub fn without_heading(self) -> Self {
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
    pub fn write(
        &self,
        out: impl Write,
        run: &mut Run,
        heaps: RangeInclusive<u64>,
    ) -> Result<u64, Error> {
        self.check_offset()?;
        let mut writer = Writer::new(self, out, run.game(), *heaps.start());
        stream::feed(&mut writer, run, heaps)?;
        writer.finish().map_err(Error::Output)
    }

    /// Writes the terms that `values` give, and says how many there were. They are the nim-values
    /// from heap `first` on of a game called `name`, such as a
    /// [`HeapSolver`](crate::play::HeapSolver)'s.
    ///
    /// # Errors
    /// If the name is not one line, the offset or the last heap is out of range, or `out` fails.
    pub fn write_values(
        &self,
        out: impl Write,
        name: &str,
        first: u64,
        values: &[u32],
    ) -> Result<u64, Error> {
        self.check_offset()?;
        if name.contains(char::is_control) {
            return Err(Error::Refused("the name of a game must be one line of text".into()));
        }
        if first.checked_add(values.len().saturating_sub(1) as u64).is_none() {
            return Err(Error::Refused("heaps end at 2^64 - 1".into()));
        }
        let subject = Subject { code: name.into(), title: name.into() };
        let mut writer = Writer::new(self, out, subject, first);
        let mut record = None;
        for (index, piece) in values.chunks(PIECE).enumerate() {
            let first = first + (index * PIECE) as u64;
            let batch = Batch { first, values: Values::U32(piece), gain: 0 };
            writer.write_terms(&self.sequence.terms(batch, &mut record)).map_err(Error::Output)?;
        }
        writer.finish().map_err(Error::Output)
    }

    fn check_offset(&self) -> Result<(), Error> {
        if self.offset.is_some_and(|offset| offset.unsigned_abs() > u64::MAX.into()) {
            return Err(Error::Refused("an offset must lie between -2^64 and 2^64".into()));
        }
        Ok(())
    }

    /// The number of the first term, in a listing from heap `first`.
    pub(super) fn offset_at(&self, first: u64) -> i128 {
        self.offset.unwrap_or(if self.sequence == Sequence::Values { first.into() } else { 1 })
    }

    /// All that comes before the first term.
    pub(super) fn opening(&self, game: &Subject, first: u64) -> String {
        let mut text = String::new();
        if self.has_heading || self.format == Format::Json {
            text = heading(self.sequence, self.format, game, first, self.offset_at(first));
        }
        if matches!(self.format, Format::Text | Format::Bfile) {
            text += &self.comments.concat();
        }
        text
    }
}

/// What a heading calls the game.
pub(crate) struct Subject {
    code: String,
    title: String,
}

impl From<&Game> for Subject {
    fn from(game: &Game) -> Self {
        Self { code: game.to_string(), title: game.title() }
    }
}

fn heading(sequence: Sequence, format: Format, game: &Subject, first: u64, offset: i128) -> String {
    let Subject { code: game, title } = game;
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
        Format::Csv => format!("{},{}\n", if by_heap { "heap" } else { "n" }, sequence.term_name()),
        Format::Json => {
            let [game, sequence] =
                [game.to_string(), sequence.to_string()].map(serde_json::Value::from);
            format!(
                r#"{{"game":{game},"sequence":{sequence},"first_heap":{first},"offset":{offset},"values":["#
            )
        }
        Format::Data => String::new(),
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
