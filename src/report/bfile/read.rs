//! Telling a b-file or a table that holds one from a DATA line, and reading its rows.

use super::number::{as_term, whole};
use super::{BFile, BFileError, data};
use crate::report::listing::{Contents, read_heading};
use crate::text::{ANY_WIDTH, OpenQuote, Opening, Row, Rows, Shape, Split, broken_lines, titles};

/// Titles of the column of n, and of the column of a(n). The most trusted come first.
const INDEX: &[&str] = &["n", "heap", "heapsize", "size", "index", "i", "k"];
const TERM: &[&str] = &["an", "value", "nimvalue", "gn", "grundy", "nimber", "g", "term", "heap"];

pub(super) fn read(text: &str) -> Result<BFile, BFileError> {
    let text = text.trim_start_matches('\u{feff}');
    let mut file = BFile::empty();
    let opening = text.lines().take_while(|line| !line.starts_with(|c: char| c.is_ascii_digit()));
    for line in opening {
        match read_heading(line) {
            Some(Contents::Values(lead)) => file.lead = lead,
            Some(Contents::Derived(name)) => {
                let from =
                    line.split_once(", from heap ").and_then(|(_, rest)| rest.split(' ').next());
                file.derived = Some((name.into(), from.and_then(|n| n.parse().ok()).unwrap_or(0)));
            }
            None => {}
        }
    }
    let (width, is_numbered) = first_rows(text);
    let shape =
        if opens_with_index(text) { Shape::new(width, |_| Opening::Header) } else { shape(width) };
    match Rows::new(text, shape) {
        rows if rows.header.is_some() || is_numbered && !data::is_marked(text) => {
            file.read_rows(rows, text)?;
        }
        _ => file.read_data(text, |line| malformed(text, line))?,
    }
    let mut lines = broken_lines(text);
    if let Some((line, _)) = lines.next() {
        let more = lines.count();
        let more = if more > 0 { format!(", and so were {more} more") } else { String::new() };
        file.notes.push(format!("line {line}, `{}`, was skipped{more}", excerpt(text, line)));
    }
    if file.terms.is_empty() { Err(BFileError::Empty) } else { Ok(file) }
}

/// Whether the first line is a header as pandas writes it, with no title over the column of
/// numbers that follows. Its other titles may be numbers, as in `,0`.
fn opens_with_index(text: &str) -> bool {
    let mut lines = text.lines();
    let (Some(header), Some(row)) = (lines.next(), lines.next()) else { return false };
    let Some(mark) = header.chars().next().filter(|c| [',', ';', '\t'].contains(c)) else {
        return false;
    };
    let mut cells = row.split(mark);
    let width = header.split(mark).count();
    (2..=3).contains(&width)
        && !header.ends_with(mark)
        && cells.next().and_then(whole).is_some()
        && cells.count() + 1 == width
}

/// How many cells the first row of terms has, and whether the rows are numbered.
///
/// A DATA line that was wrapped looks like a table of numbers, but its rows do not count upwards.
/// One with a word in it looks like a row with a remark, but has more numbers or no row below it.
fn first_rows(text: &str) -> (usize, bool) {
    const TRIED: usize = 4;
    let (mut rows, mut seen) = (Rows::free(text, ANY_WIDTH), Vec::new());
    let mut has_remark = false;
    while seen.len() < TRIED {
        match rows.next_row() {
            Ok(Some(row)) if seen.is_empty() && is_heading(row) => {}
            Ok(Some(row)) if seen.is_empty() && row.text.starts_with(['[', '{', '(']) => break,
            Ok(Some(row)) => {
                let number = row.cell(0).and_then(whole);
                let is_word = |cell: &str| whole(cell).is_none() && !data::is_ellipsis(cell);
                if seen.is_empty() {
                    let has_word = row.cells.iter().any(|cell| is_word(cell));
                    if row.cells.len() == 2 || row.cells.len() == 1 && has_word {
                        return (2, true);
                    }
                    let numbers = row.cells.iter().filter_map(|cell| whole(cell));
                    has_remark = has_word && numbers.count() <= 2;
                }
                seen.push((row.cells.len(), number));
            }
            Ok(None) => break,
            Err(_) => {}
        }
    }
    let follows = |pair: &[(usize, Option<i128>)]| {
        (pair[0].0, pair[0].1.and_then(|n| n.checked_add(1))) == pair[1]
    };
    match seen[..] {
        [(width @ 3.., _), _, ..] => (width, has_remark || seen.windows(2).all(follows)),
        _ => (2, false),
    }
}

fn shape(width: usize) -> Shape {
    let opening = |row: &Row<'_>| match is_heading(row) {
        false => Opening::Data,
        // Spaces do not tell where a title such as `nim value` ends.
        true if row.split != Split::Table && row.cells.len() != 2 => Opening::Title,
        true if columns(&row.cells).is_some() => Opening::Header,
        true => Opening::Title,
    };
    Shape::new(width, opening)
}

/// The columns of n and of a(n), if these cells are a header.
fn columns(cells: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let term = titles::column(cells, TERM)?;
    // pandas leaves its index without a title.
    let untitled = cells[0].as_ref().is_empty().then_some(0);
    let index = titles::column(cells, INDEX).filter(|&index| index != term).or(untitled)?;
    Some([index, term])
}

/// Whether a row above the terms is words, and not a term whose number is misspelt.
fn is_heading(row: &Row<'_>) -> bool {
    let like_a_term = matches!(&row.cells[..], [_, term] if whole(term).is_some());
    let first = row.cells.iter().find(|cell| !cell.is_empty());
    !like_a_term && first.is_some_and(|cell| cell.starts_with(char::is_alphabetic))
}

fn excerpt(text: &str, line: usize) -> String {
    let line = text.lines().nth(line - 1).unwrap_or_default().trim();
    line.chars().map(|c| if c.is_control() { ' ' } else { c }).take(60).collect()
}

fn malformed(text: &str, line: usize) -> BFileError {
    BFileError::Line { line, text: excerpt(text, line) }
}

impl BFile {
    /// Reads a row for each term.
    fn read_rows(&mut self, mut rows: Rows<'_>, text: &str) -> Result<(), BFileError> {
        let named = rows.header.as_ref().and_then(|header| {
            // Under titles that say nothing, the last two columns of a pandas frame are its own.
            let count = header.titles.len();
            let is_frame = header.titles[0].is_empty() && count > 1;
            columns(&header.titles).or(is_frame.then(|| [count - 2, count - 1]))
        });
        let ([index, term], width) = (named.unwrap_or([0, 1]), rows.width);
        self.headings = rows.header.as_ref().map_or(0, |header| header.skipped + 1);
        if named.is_none() && width > 2 {
            self.notes.push("the first two columns were read as n and a(n)".into());
        }
        while let Some(row) = rows.next_row().map_err(|OpenQuote { line }| malformed(text, line))? {
            if row.text.starts_with('#') {
                continue;
            }
            if named.is_none() && self.terms.is_empty() && is_heading(row) {
                self.headings += 1;
                continue;
            }
            let number = |column| row.cell(column).and_then(whole);
            let found = number(index).filter(|n| n.unsigned_abs() <= u64::MAX.into());
            let value = number(term).and_then(as_term);
            let fits = (width..row.cells.len()).all(|column| row.cell(column).is_none());
            let (Some(found), Some(value), true) = (found, value, fits) else {
                return Err(malformed(text, row.line));
            };
            if self.terms.is_empty() {
                self.offset = found;
            }
            let expected = self.offset + self.terms.len() as i128;
            if found != expected {
                return Err(BFileError::Numbering { line: row.line, found, expected });
            }
            self.push(row.line, value);
        }
        Ok(())
    }
}
