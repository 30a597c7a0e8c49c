//! Telling a b-file or a table that holds one from a DATA line, and reading its rows.

use super::data::{self, content, words};
use super::objections::objections;
use super::terms::{BFile, term};
use crate::error::{Error, Result};
use crate::report::listing::{Contents, read_heading};
use crate::settings::Settings;
use crate::text::cells::{Separator, starts_with_error};
use crate::text::file::refuse_undecoded;
use crate::text::header::Format;
use crate::text::lines::{Line, lines};
use crate::text::number::whole;
use crate::text::rows::Layout;
use crate::watch::Watch;

/// The titles of the column of n, and of the column of a(n).
const FORMAT: Format = Format {
    columns: &[
        &["n", "heap", "heapsize", "size", "index", "i", "k"],
        &["an", "value", "nimvalue", "gn", "grundy", "grundyvalue", "nimber", "g", "term"],
    ],
    has_key_title: true,
    has_names: false,
};

impl BFile {
    /// Reads lines of `n a(n)`, a table with such columns, or a DATA line. That is numbered from
    /// its entry's offset if the text has one, and otherwise from 0.
    ///
    /// # Errors
    /// If there is no term, a line is no term, a number n is skipped or repeated, or the work passes
    /// a limit of the `settings`.
    pub fn parse(whole_text: &str, settings: &Settings) -> Result<Self> {
        let (text, watch) = (whole_text.trim_start_matches('\u{feff}'), settings.watch());
        let mut file = Self::empty(watch);
        for line in lines(text).take_while(|line| !line.text.starts_with(char::is_numeric)) {
            match read_heading(line.whole) {
                Some(Contents::Values(lead)) => file.lead = lead,
                Some(Contents::Derived(name)) => {
                    let from = line.whole.split_once(", from heap ");
                    let from = from.and_then(|(_, rest)| words(rest).next()?.parse().ok());
                    file.derived = Some((name.into(), from.unwrap_or(0)));
                }
                None => {}
            }
        }
        watch.check_time()?;
        let layout = Layout::of(text, FORMAT)?;
        if layout.header.is_some() || !data::is_marked(text) && is_numbered(&layout.opening)? {
            file.read_rows(&layout, watch)?;
            file.objections = objections(whole_text);
        } else {
            file.read_data(text, watch)?;
        }
        if file.terms.is_empty() {
            return Err(Error::input("it has no lines of the form `n a(n)`"));
        }
        Ok(file)
    }

    /// Reads a row for each term.
    fn read_rows(&mut self, layout: &Layout<'_>, watch: &Watch) -> Result<()> {
        let mut above = layout.header.iter().flat_map(|header| &header.above);
        if let Some(line) = above.find(|line| words(line.text).all(|word| whole(word).is_some())) {
            let problem = "may be a term or a title; put the header above it, or `# ` before it";
            return Err(line.refusal(problem));
        }
        for row in layout.rows(watch) {
            let row = row?;
            if layout.header.is_none() && self.terms.is_empty() && is_heading(row.line.text) {
                continue;
            }
            let cell = |column: usize| Some(&*row.cells[column].as_ref()?.text);
            let by_column = || Some((whole(cell(0)?)?, term(cell(1)?)?));
            let pair = match by_column().filter(|_| row.filled <= layout.width) {
                None if layout.header.is_none() => first_two(row.line)?,
                pair => pair,
            };
            let Some((n, term)) = pair.filter(|(n, _)| n.unsigned_abs() <= u64::MAX.into()) else {
                return Err(malformed(row.line));
            };
            if self.terms.is_empty() {
                self.offset = n;
            }
            let (line, expected) = (row.line.number, self.index_of(self.terms.len()));
            if n != expected {
                let problem =
                    format!("line {line} has term {n} where term {expected} should follow");
                return Err(Error::mismatch(problem));
            }
            self.push(line, term)?;
        }
        Ok(())
    }
}

/// Whether a line above the terms is words, and not a term whose number is misspelt.
fn is_heading(line: &str) -> bool {
    let opening: Vec<_> = words(line).take(3).collect();
    let is_like_a_term = matches!(opening[..], [_, term] if whole(term).is_some());
    !is_like_a_term && opening.first().is_some_and(|word| word.starts_with(char::is_alphabetic))
}

/// Whether each line is a term with its number.
///
/// A DATA line that was wrapped looks like a table of numbers, but its rows do not count upwards.
fn is_numbered(opening: &[Line<'_>]) -> Result<bool> {
    let rows = opening.iter().filter(|line| {
        let content = content(line.text);
        words(content).next().is_some() && !is_heading(content)
    });
    let rows: Vec<_> = rows.take(4).collect();
    let count = |at: usize| rows.get(at).map_or(0, |row| words(content(row.text)).take(3).count());
    let Some(first) = rows.first().map(|row| content(row.text)) else { return Ok(false) };
    if count(0) == 1 && count(1) > 1 && whole(first).is_some() {
        return Err(Error::input(format!(
            "line {}: `{first}` may be a count of the terms that follow, or the first term; take a \
             count out, or put a comma after a term",
            rows[0].number
        )));
    }
    let number = |text| words(text).next().and_then(whole);
    let numbers: Vec<_> = rows.iter().map(|row| number(row.text)).collect();
    let counts_up =
        numbers.windows(2).all(|pair| pair[0].and_then(|n| n.checked_add(1)) == pair[1]);
    let is_wrapped = first.ends_with(',') && first.contains(", ");
    let has_remark = words(first).nth(2).is_some_and(|word| word.starts_with(char::is_alphabetic))
        && !first.ends_with(',');
    Ok(!first.starts_with(['[', '{', '('])
        && (count(0) == 2
            || count(0) > 2 && rows.len() > 1 && !is_wrapped && (counts_up || has_remark)))
}

/// The n and a(n) that start a row with no header above it. A remark may follow them.
fn first_two(line: Line<'_>) -> Result<Option<(i128, u128)>> {
    use Separator::{Any, Space, Table};
    for separator in [Table('\t'), Table(';'), Table('|'), Space, Table(','), Any] {
        let mut cells = separator.split(content(line.text)).filter(|cell| !cell.text.is_empty());
        let Some(n) = cells.next().and_then(|cell| whole(&cell.text)) else { continue };
        let Some(term) = cells.next().and_then(|cell| term(&cell.text)) else { continue };
        if cells.next().is_some_and(|cell| whole(&cell.text).is_some()) {
            return Err(line.refusal(
                "may have n and a(n) first, or elsewhere; title their columns `n` and `a(n)`",
            ));
        }
        return Ok(Some((n, term)));
    }
    Ok(None)
}

fn malformed(line: Line<'_>) -> Error {
    match refuse_undecoded(line.text) {
        Err(error) => error.about(format_args!("line {}", line.number)),
        _ if words(line.text).any(starts_with_error) => line.refusal("has a spreadsheet's error"),
        _ => line.refusal("is not `n a(n)`, with a(n) a whole number from 0 up"),
    }
}
