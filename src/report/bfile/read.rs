//! The terms of a b-file, of a table that holds one, or of a pasted DATA line.

use super::{BFile, BFileError};
use crate::report::listing::{Contents, read_heading};
use crate::text::{ANY_WIDTH, OpenQuote, Opening, Row, Rows, Shape, titles};

/// Titles of the column of n, and of the column of a(n). The most trusted come first.
const INDEX: &[&str] = &["n", "heap", "heapsize", "size", "index", "i", "k"];
const TERM: &[&str] = &["an", "value", "nimvalue", "gn", "grundy", "nimber", "g", "term", "heap"];

/// What a spreadsheet writes for a broken formula. A row that starts so passes for a comment.
const BROKEN: [&str; 7] = ["#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// What stands before the terms in a copy of an OEIS entry.
const LABELS: [&str; 4] = ["DATA", "%S", "%T", "%U"];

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
    let mut first_rows = Rows::free(text, ANY_WIDTH);
    let mut first = Vec::new();
    while first.len() < 2 {
        match first_rows.next_row() {
            Ok(Some(row)) if first.is_empty() && is_heading(row) => {}
            Ok(Some(row)) => first.push((row.cells.len(), row.cell(0).and_then(whole))),
            Ok(None) => break,
            Err(_) => {}
        }
    }
    let is_numbered = match first[..] {
        [(2, _), ..] | [(_, None), ..] => true,
        [(3.., Some(n)), (_, Some(next))] => n.checked_add(1) == Some(next),
        _ => false,
    };
    let labelled = |line: &str| LABELS[1..].iter().any(|label| line.starts_with(label));
    match Rows::new(text, shape(first.first().map_or(2, |&(width, _)| width.max(2)))) {
        rows if rows.header.is_some() => file.read_rows(rows, text)?,
        _ if text.starts_with("DATA") || text.lines().any(labelled) => file.read_data(text)?,
        rows if is_numbered => file.read_rows(rows, text)?,
        _ => file.read_data(text)?,
    }
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| is_broken(line));
    if let Some((line, _)) = lines.next() {
        let more = lines.count();
        let more = if more > 0 { format!(", and so were {more} more") } else { String::new() };
        file.notes.push(format!("line {line}, `{}`, was skipped{more}", excerpt(text, line)));
    }
    if file.terms.is_empty() { Err(BFileError::Empty) } else { Ok(file) }
}

fn shape(width: usize) -> Shape {
    let opening = |row: &Row<'_>| match is_heading(row) {
        false => Opening::Data,
        true if columns(&row.cells).is_some() => Opening::Header,
        true => Opening::Title,
    };
    Shape { width, opening, header_decides: false }
}

/// The columns of n and of a(n), if these cells are a header.
fn columns(cells: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let term = titles::column(cells, TERM)?;
    // pandas leaves its index without a title.
    let untitled = cells[0].as_ref().is_empty().then_some(0);
    let index = titles::column(cells, INDEX).filter(|&index| index != term).or(untitled)?;
    // A sentence such as `Table of n, a(n) for n = 0..99` is no header.
    let is_prose = |cell: &str| cell.contains("..") || ["=", "of", "for", "the"].contains(&cell);
    (!cells.iter().any(|cell| is_prose(cell.as_ref()))).then_some([index, term])
}

/// Whether a row above the terms is words, and not a term whose number is misspelt.
fn is_heading(row: &Row<'_>) -> bool {
    let like_a_term = matches!(&row.cells[..], [_, term] if whole(term).is_some());
    let first = row.cells.iter().find(|cell| !cell.is_empty());
    !like_a_term && first.is_some_and(|cell| cell.starts_with(char::is_alphabetic))
}

fn is_broken(line: &str) -> bool {
    let line = line.trim_start_matches(['"', ' ']);
    line.starts_with('#') && BROKEN.iter().any(|word| line.starts_with(word))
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
    let (head, tail) = text.split_once(['.', ','])?;
    let groups = || text.split([',', ' ', '\u{a0}', '\u{202f}']);
    let may_be_grouped = shift.is_none() && head != "0" && head.len() <= 3;
    if may_be_grouped && groups().count() > 1 && groups().skip(1).all(|group| group.len() == 3) {
        return groups().collect::<String>().parse().ok();
    }
    let (digits, zeros) = tail.split_at_checked(shift.unwrap_or(0))?;
    let is_exact = zeros.bytes().all(|byte| byte == b'0') && !(may_be_grouped && tail.len() == 3);
    format!("{head}{digits}").parse().ok().filter(|_| is_exact)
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
            if is_broken(row.text) || row.text.starts_with('#') {
                continue;
            }
            if self.terms.is_empty() && is_heading(row) {
                self.headings += 1;
                continue;
            }
            let number = |column| row.cell(column).and_then(whole);
            let found = number(index).filter(|n| n.unsigned_abs() <= u64::MAX.into());
            let value = row.cell(term).and_then(|cell| cell.parse().ok());
            let value = value.or_else(|| number(term)?.try_into().ok());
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
                let is_decoration = ["...", "…"].contains(&word) || is_entry && place == 0;
                if !is_decoration {
                    let term = whole(word).and_then(|term| term.try_into().ok());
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
        for text in ["1995", "1995.0", "1995,00", "1995.000", "1,995", "1.995000e+03"] {
            assert_eq!(whole(text), Some(1995), "{text}");
        }
        for text in ["1.995", "1.000", "1995.5", "1.9e+03", "1,99", "x.0", ""] {
            assert_eq!(whole(text), None, "{text}");
        }
    }
}
