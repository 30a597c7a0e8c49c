//! CSV and TSV: telling whether a file is a table, and reading its cells.
//!
//! Each separator is tried on the whole file. A table may still hold comments, so a row that has a
//! `#` is measured twice, with and without what follows. If every row is full without it, it is a
//! comment. If not, and every row is full with it, it is text, as in `move #1,move #2`.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Form, Header, OpenQuote, Row, Rows, Shape, Split, free};

const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// After this many lines like `a b`, and no row of a table, the rest of a file is not looked at.
const PATIENCE: usize = 1000;

/// The rows of `text`, if it is a table.
pub(super) fn recognise(text: &str, shape: Shape) -> Option<Rows<'_>> {
    let used = |separator: &u8| memchr::memchr(*separator, text.as_bytes()).is_some();
    SEPARATORS.into_iter().filter(used).find_map(|separator| {
        let open = |hash| {
            let start = || Rows::of(Form::Table(Records::new(text, separator, hash)), shape.width);
            let mut rows = start();
            if rows.find_header(shape) && rows.width > 1 { rows } else { start() }
        };
        let as_comments = measure(open(Hash::Comment), separator);
        let mut rows = open(Hash::Comment);
        let Fit { has_hash_name, has_remark, hidden_row, tight_comment } =
            as_comments.clone().unwrap_or_default();
        let is_below_header = |line| rows.header.as_ref().is_some_and(|header| line > header.line);
        let opens_row =
            shape.hash_opens_row && !has_remark && hidden_row.is_some_and(is_below_header);
        if (as_comments.is_none() || has_hash_name || opens_row)
            && text.contains(['#', '/', '%'])
            && measure(open(Hash::Text), separator).is_some()
        {
            rows = open(Hash::Text);
            rows.doubt = hidden_row.filter(|_| !has_hash_name).map(|line| {
                format!("line {line} was read as a row; to make it a comment, start it with `# `")
            });
            return Some(rows);
        }
        let hidden = hidden_row.map(|line| format!("line {line} was skipped as a comment"));
        rows.doubt = tight_comment.or(hidden);
        // An untitled first column, such as one that numbers the rows, is a sure sign of a table.
        let decides = |header: &Header| shape.header_decides || header.titles[0].is_empty();
        (as_comments.is_some() || rows.header.as_ref().is_some_and(decides)).then_some(rows)
    })
}

/// What a `#`, `//` or `%` starts. With a space after it, at the start of a line, it is always a
/// comment.
#[derive(Clone, Copy, PartialEq)]
enum Hash {
    Comment,
    Text,
}

/// What was seen in rows that all fit.
#[derive(Clone, Default)]
struct Fit {
    /// Whether a cell such as `#2` shows that a line starting with `#` may be a row.
    has_hash_name: bool,
    /// Whether a row ends in what is plainly a comment.
    has_remark: bool,
    /// The last line that was skipped as a comment, but looks like a row.
    hidden_row: Option<usize>,
    /// A note on the first comment that may be the end of a name, as in `a,move #2`.
    tight_comment: Option<String>,
}

/// Checks that every row has `rows.width` cells, or is a lone name.
fn measure(mut rows: Rows<'_>, separator: u8) -> Option<Fit> {
    let (width, header) = (rows.width, rows.header.take());
    // Tabs that line columns up leave empty titles, and rows of many lengths.
    let may_end_early = header.as_ref().is_some_and(|h| !h.titles[1..].contains(&String::new()));
    let Form::Table(records) = &mut rows.form else { return None };
    let (mut fit, mut is_table) = (Fit::default(), header.is_some());
    let (mut lone, mut row) = (FxHashSet::default(), Row::default());
    while records.read(&mut row).ok()? {
        let count = row.cells.len();
        let was_cut = records.comment.as_bytes().contains(&separator)
            || !records.comment.is_empty() && row.cells[count - 1].is_empty();
        if count == 1 && !was_cut {
            lone.extend(Some(row.text).filter(|text| free::is_divisible(text)));
            if !is_table && lone.len() > PATIENCE {
                return None;
            }
        } else if count < width && (was_cut || !may_end_early)
            || row.cells.iter().skip(width).any(|cell| !cell.is_empty())
        {
            return None;
        } else {
            is_table = is_table || !free::explains(row.text, separator);
        }
        fit.has_hash_name |= row.cells.iter().any(|cell| cell.starts_with('#'));
        fit.has_remark |= !records.comment.is_empty() && is_remark(records.comment);
        if fit.tight_comment.is_none()
            && records.comment.starts_with('#')
            && !is_remark(records.comment)
        {
            fit.tight_comment = Some(format!(
                "line {}: `{}` was read as a comment; if it is part of a name, put that in quotes",
                row.line, records.comment
            ));
        }
    }
    fit.hidden_row = records.hidden_row;
    fit.has_hash_name |= records.has_hidden_hash_name;
    // A line such as `b c` among `a,b` is a row in free form, unless it is a name used elsewhere.
    if is_table && !lone.is_empty() {
        let mut again = Records::new(records.text, separator, records.hash);
        while again.read(&mut row).ok()? {
            for cell in row.cells.iter().filter(|_| row.cells.len() > 1) {
                lone.remove(&**cell);
            }
        }
    }
    (is_table && lone.is_empty()).then_some(fit)
}

/// Whether a comment opens as prose does, like `# this` and unlike `#2`.
fn is_remark(comment: &str) -> bool {
    comment.trim_start_matches(['#', '/', '%']).chars().next().is_none_or(char::is_whitespace)
}

/// The records of a table.
pub(super) struct Records<'a> {
    text: &'a str,
    separator: u8,
    hash: Hash,
    reader: csv::Reader<&'a [u8]>,
    record: csv::ByteRecord,
    /// The comment after the latest row.
    comment: &'a str,
    /// The latest line that was skipped as a comment, but looks like a row.
    hidden_row: Option<usize>,
    /// Whether a later cell of such a line starts with `#` too.
    has_hidden_hash_name: bool,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8, hash: Hash) -> Box<Self> {
        let mut format = csv::ReaderBuilder::new();
        format.has_headers(false).flexible(true).delimiter(separator);
        let (reader, record) = (format.from_reader(text.as_bytes()), csv::ByteRecord::new());
        Box::new(Self {
            text,
            separator,
            hash,
            reader,
            record,
            comment: "",
            hidden_row: None,
            has_hidden_hash_name: false,
        })
    }

    /// Fills `row`, unless the text has ended.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool, OpenQuote> {
        loop {
            let start = self.reader.position().clone();
            // Text in memory, with rows of any length, gives no errors.
            if !self.reader.read_byte_record(&mut self.record).unwrap_or(false) {
                return Ok(false);
            }
            let span = &self.text[start.byte() as usize..self.reader.position().byte() as usize];
            let raw = span.trim_start_matches(['\n', '\r']);
            row.line = start.line() as usize + span[..span.len() - raw.len()].matches('\n').count();
            let raw = raw.trim_end_matches(['\n', '\r']);
            let has_quotes = raw.contains('"');
            if has_quotes
                && raw.matches('"').count() % 2 == 1
                && !self.record.as_slice().contains(&b'"')
            {
                return Err(OpenQuote { line: row.line });
            }
            self.comment = free::comment(raw);
            let text = &raw[..raw.len() - self.comment.len()];
            if text.trim().is_empty() {
                let like_a_row = self.record.len() > 1 && !is_remark(self.comment);
                if !like_a_row || self.hash == Hash::Comment {
                    self.hidden_row = like_a_row.then_some(row.line).or(self.hidden_row);
                    let mut later = self.record.iter().skip(1);
                    self.has_hidden_hash_name |=
                        like_a_row && later.any(|cell| cell.starts_with(b"#"));
                    continue;
                }
            }
            if self.hash == Hash::Text {
                self.comment = "";
            }
            row.text = raw[..raw.len() - self.comment.len()].trim();
            row.split = Split::Table;
            row.cells.clear();
            if has_quotes {
                self.quoted_cells(row);
            } else {
                // Without quotes the record's cells lie end to end in the text, so none is copied.
                let mut rest = &raw[..raw.len() - self.comment.len()];
                for cell in &self.record {
                    let (cell, after) = rest.split_at(cell.len().min(rest.len()));
                    row.cells.push(free::unquoted(cell.trim()));
                    let Some(after) = after.get(1..) else { break };
                    rest = after;
                }
            }
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
    }

    fn quoted_cells(&self, row: &mut Row<'a>) {
        let mut pieces = self.comment.split(char::from(self.separator));
        let tail = pieces.next().unwrap_or_default();
        let count = self.record.len().saturating_sub(pieces.count());
        for (place, cell) in self.record.iter().take(count).enumerate() {
            let cell = String::from_utf8_lossy(cell);
            let cell = cell.strip_suffix(tail).filter(|_| place + 1 == count).unwrap_or(&cell);
            // CSV takes a quotation mark for text after a space, as in `a, "b"`. People do not.
            let cell = match cell.starts_with(' ') && !row.text.contains("\"\"") {
                true => free::unquoted(cell.trim()),
                false => cell.trim().into(),
            };
            row.cells.push(Cow::Owned(cell.into_owned()));
        }
    }
}
