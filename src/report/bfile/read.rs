//! The terms of a b-file, of a table that holds one, or of a pasted DATA line.

use super::{BFile, BFileError};
use crate::report::Sequence;
use crate::report::listing::{Contents, read_heading};
use crate::text::{ANY_WIDTH, OpenQuote, Opening, Row, Rows, Shape, Split, broken_lines, titles};

/// Titles of the column of n, and of the column of a(n). The most trusted come first.
const INDEX: &[&str] = &["n", "heap", "heapsize", "size", "index", "i", "k"];
const TERM: &[&str] = &["an", "value", "nimvalue", "gn", "grundy", "nimber", "g", "term", "heap"];

/// What stands before the terms in a copy of an OEIS entry.
const LABELS: [&str; 4] = ["DATA", "%S", "%T", "%U"];

const ELLIPSES: [&str; 2] = ["...", "…"];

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
    let labelled = |line: &str| LABELS[1..].iter().any(|label| line.starts_with(label));
    match Rows::new(text, shape(width)) {
        rows if rows.header.is_some() => file.read_rows(rows, text)?,
        _ if text.starts_with("DATA") || text.lines().any(labelled) => file.read_data(text)?,
        rows if is_numbered => file.read_rows(rows, text)?,
        _ => file.read_data(text)?,
    }
    let mut lines = broken_lines(text);
    if let Some((line, _)) = lines.next() {
        let more = lines.count();
        let more = if more > 0 { format!(", and so were {more} more") } else { String::new() };
        file.notes.push(format!("line {line}, `{}`, was skipped{more}", excerpt(text, line)));
    }
    if file.terms.is_empty() { Err(BFileError::Empty) } else { Ok(file) }
}

/// How many cells the first row of terms has, and whether the rows are numbered.
///
/// A DATA line that was wrapped looks like a table of numbers, but its rows do not count upwards.
fn first_rows(text: &str) -> (usize, bool) {
    const TRIED: usize = 4;
    let (mut rows, mut seen) = (Rows::free(text, ANY_WIDTH), Vec::new());
    while seen.len() < TRIED {
        match rows.next_row() {
            Ok(Some(row)) if seen.is_empty() && is_heading(row) => {}
            Ok(Some(row)) if seen.is_empty() && row.text.starts_with(['[', '{', '(']) => break,
            Ok(Some(row)) => {
                let number = row.cell(0).and_then(whole);
                let is_word = |cell: &str| whole(cell).is_none() && !ELLIPSES.contains(&cell);
                if seen.is_empty()
                    && (row.cells.len() == 2 || row.cells.iter().any(|cell| is_word(cell)))
                {
                    return (row.cells.len().max(2), true);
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
        [(width @ 3.., _), _, ..] => (width, seen.windows(2).all(follows)),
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

/// A whole number as programs write it: `995`, `995.0`, `995,00`, `12,995` or `9.95e+02`.
///
/// There is none for `1.000`, which may be one or a thousand, or for `1.2e+11`, which is rounded.
fn whole(text: &str) -> Option<i128> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let (text, shift) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<usize>().ok()?)),
        None => (text, None),
    };
    let (head, tail) = text.split_once(['.', ',', ' ', '\u{a0}', '\u{202f}'])?;
    let groups = || text.split([',', ' ', '\u{a0}', '\u{202f}']);
    let may_be_grouped = shift.is_none() && head != "0" && head.len() <= 3;
    if may_be_grouped && groups().count() > 1 && groups().skip(1).all(|group| group.len() == 3) {
        return groups().collect::<String>().parse().ok();
    }
    let (digits, zeros) = tail.split_at_checked(shift.unwrap_or(0))?;
    let is_exact = zeros.bytes().all(|byte| byte == b'0') && !(may_be_grouped && tail.len() == 3);
    let has_point = text[head.len()..].starts_with(['.', ',']);
    format!("{head}{digits}").parse().ok().filter(|_| is_exact && has_point)
}

/// The only negative term is the -1 that the OEIS writes where there is no such heap.
fn as_term(number: i128) -> Option<u128> {
    if number == -1 { Some(Sequence::NO_HEAP) } else { number.try_into().ok() }
}

impl BFile {
    fn push(&mut self, line: usize, term: u128) {
        let step = usize::from(self.is_numbered);
        let count = self.terms.len();
        if self.line_marks.last().is_none_or(|&(at, first)| first + step * (count - at) != line) {
            self.line_marks.push((count, line));
        }
        self.terms.push(term);
    }

    /// Reads a row for each term.
    fn read_rows(&mut self, mut rows: Rows<'_>, text: &str) -> Result<(), BFileError> {
        let named = rows.header.as_ref().and_then(|header| columns(&header.titles));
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

    /// Reads terms without numbers, any number to a line.
    fn read_data(&mut self, text: &str) -> Result<(), BFileError> {
        self.is_numbered = false;
        let is_entry = text.lines().any(|line| line.starts_with("%S"));
        for (line, words) in (1..).zip(text.lines()) {
            let words = words.split('#').next().unwrap_or_default().trim();
            let words = match LABELS.iter().find_map(|label| words.strip_prefix(label)) {
                Some(rest) => rest.trim_start_matches([':', ' ', '\t']),
                None if is_entry => continue,
                None if self.terms.is_empty() && words.starts_with(char::is_alphabetic) => continue,
                None => words,
            };
            let parts = |c: char| c.is_whitespace() || ",;[](){}\"".contains(c);
            for (place, word) in words.split(parts).filter(|word| !word.is_empty()).enumerate() {
                let is_decoration = ELLIPSES.contains(&word) || is_entry && place == 0;
                if !is_decoration {
                    let term = whole(word).and_then(as_term);
                    self.push(line, term.ok_or_else(|| malformed(text, line))?);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::whole;

    #[test]
    fn numbers_are_read_only_if_they_are_exact_and_plain() {
        for text in ["1995", "1995.0", "1995,00", "1995.000", "1,995", "1\u{a0}995", "1.995000e+03"]
        {
            assert_eq!(whole(text), Some(1995), "{text}");
        }
        for text in ["1.995", "1.000", "1995.5", "1.9e+03", "1,99", "x.0", "1 0", ""] {
            assert_eq!(whole(text), None, "{text}");
        }
    }
}
