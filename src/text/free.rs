//! Lines in free form.
//!
//! Fields are parted by arrows, tabs, semicolons, commas or spaces. One file may use several, and a
//! name may hold one that the file does not use: `New York, Boston` and `1,2 0,2` both have two
//! fields. So the caller says how many fields it expects, and each line is split by the first of
//! these that gives that many: arrows, the separator that suits most of the file, each other
//! separator, all of them together. Nothing splits inside quotes or brackets.
//!
//! A comment runs from `#` or `//`, at the start of a line or after a space, or from `%` at the
//! start of a line. Lines with nothing else but separators are skipped.

use std::borrow::Cow;
use std::ops::Range;

use super::{ANY_WIDTH, OpenQuote, Row, Split};

/// A set of separators.
type Kinds = u8;
const SPACE: Kinds = 1;
const COMMA: Kinds = 2;
const SEMICOLON: Kinds = 4;
const TAB: Kinds = 8;
const ARROW: Kinds = 16;
const ANY: Kinds = 31;
const STRONGEST_FIRST: [Kinds; 5] = [ARROW, TAB, SEMICOLON, COMMA, SPACE];

const ARROWS: [&str; 8] = ["->", "-->", "=>", "==>", "→", "⟶", "⇒", "↦"];

/// How many lines show which separator a file uses.
const SAMPLE: usize = 1000;

/// A run of separators between two fields.
struct Gap {
    span: Range<usize>,
    kinds: Kinds,
    /// Its commas and semicolons. Two of them enclose an empty cell.
    marks: usize,
}

/// Reads a text line by line.
pub(super) struct Lines<'a> {
    rest: &'a str,
    /// The lines read so far.
    count: usize,
    expected: usize,
    usual: Kinds,
    gaps: Vec<Gap>,
}

impl<'a> Lines<'a> {
    /// The lines of `text`, most of which should have `expected` fields.
    pub fn new(text: &'a str, expected: usize) -> Self {
        let mut lines = Self { rest: text, count: 0, expected, usual: ARROW, gaps: vec![] };
        if expected != ANY_WIDTH {
            lines.expect(expected);
        }
        lines
    }

    /// Expects this many fields from here on, as after a header that names more columns.
    pub fn expect(&mut self, fields: usize) {
        let mut votes = STRONGEST_FIRST.map(|kind| (0, kind));
        for line in self.rest.lines().take(SAMPLE) {
            if scan(line, true, &mut self.gaps).is_some() {
                for (count, kind) in &mut votes {
                    *count += usize::from(field_count(&self.gaps, *kind) == fields);
                }
            }
        }
        self.usual = votes.into_iter().max().map_or(ANY, |(_, kind)| kind);
        self.expected = fields;
    }

    /// Fills `row`, unless the text has ended.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool, OpenQuote> {
        while !self.rest.is_empty() {
            let end = memchr::memchr(b'\n', self.rest.as_bytes()).unwrap_or(self.rest.len());
            let whole = &self.rest[..end];
            self.rest = self.rest.get(end + 1..).unwrap_or("");
            self.count += 1;
            let span = scan(whole, true, &mut self.gaps).ok_or(OpenQuote { line: self.count })?;
            if span.is_empty() {
                continue;
            }
            let kinds = self.separator();
            (row.line, row.text) = (self.count, &whole[span.clone()]);
            row.split = match kinds {
                ARROW => Split::Arrows,
                _ if kinds == self.usual || self.gaps.is_empty() => Split::Usual,
                _ => Split::Unusual,
            };
            row.cells.clear();
            // A short row keeps its empty first cells, so that the others stay in their columns.
            if span.start > 0 && self.expected != ANY_WIDTH {
                let missing = self.expected.saturating_sub(field_count(&self.gaps, kinds));
                let marks = whole[..span.start].matches([',', ';']).take(missing);
                row.cells.extend(marks.map(|_| Cow::Borrowed("")));
            }
            let mut start = span.start;
            for gap in self.gaps.iter().filter(|gap| gap.kinds & kinds != 0) {
                row.cells.push(unquoted(&whole[start..gap.span.start]));
                row.cells.extend((1..gap.marks).map(|_| Cow::Borrowed("")));
                start = gap.span.end;
            }
            row.cells.push(unquoted(&whole[start..span.end]));
            return Ok(true);
        }
        Ok(false)
    }

    /// What to split the scanned line at.
    fn separator(&self) -> Kinds {
        let present = self.gaps.iter().fold(0, |kinds, gap| kinds | gap.kinds);
        let order = match present & ARROW {
            0 => &[self.usual, TAB, SEMICOLON, COMMA, SPACE, ANY][..],
            _ => &[ARROW, ARROW | TAB, ARROW | SEMICOLON, ARROW | COMMA, ANY],
        };
        let mut usable = order.iter().copied().filter(|kinds| kinds & present != 0);
        let first = usable.clone().next().unwrap_or(ANY);
        usable.find(|&kinds| field_count(&self.gaps, kinds) == self.expected).unwrap_or(first)
    }
}

/// The two sides of `a: b c d`.
pub(crate) fn adjacency(line: &str) -> Option<(&str, &str)> {
    let (from, options) = line.split_at(memchr::memchr(b':', line.as_bytes())?);
    let options = &options[1..];
    let quoted = quoted_length(from) == Some(from.len());
    let plain = !from.is_empty() && !from.contains([' ', '\t', ';', '"', '\'', '“']);
    let spaced = options.is_empty() || options.starts_with([' ', '\t']);
    ((plain || quoted) && spaced && !options.contains(": ")).then_some((from, options))
}

/// The comment that ends `line`, which may be empty.
pub(super) fn comment(line: &str) -> &str {
    if memchr::memchr3(b'#', b'/', b'%', line.as_bytes()).is_none() {
        return "";
    }
    let Some(span) = scan(line, false, &mut Vec::new()) else { return "" };
    let rest = &line[span.end..];
    rest.find(['#', '/', '%']).map_or("", |start| &rest[start..])
}

/// Whether `line` has more than one field.
pub(super) fn is_divisible(line: &str) -> bool {
    let mut gaps = Vec::new();
    scan(line, true, &mut gaps).is_none() || !gaps.is_empty()
}

/// Whether free form gives the `separator` in `line` another job than parting two cells: it stands
/// in brackets, quotes or a remark, or in a list such as `a -> b, c` or `a: b, c`.
pub(super) fn explains(line: &str, separator: u8) -> bool {
    let mut gaps = Vec::new();
    let Some(span) = scan(line, true, &mut gaps) else { return false };
    let parts = |gap: &Gap| line[gap.span.clone()].contains(char::from(separator));
    let is_hidden = !gaps.iter().any(parts);
    let is_more_than_a_word = !gaps.is_empty() || line.ends_with([')', ']', '}']);
    let tail = line[span.end..].trim_start();
    gaps.iter().any(|gap| gap.kinds & ARROW != 0)
        || adjacency(line).is_some()
        || is_hidden && is_more_than_a_word && (!tail.starts_with('#') || tail.starts_with("# "))
}

fn field_count(gaps: &[Gap], kinds: Kinds) -> usize {
    1 + gaps.iter().filter(|gap| gap.kinds & kinds != 0).map(|gap| gap.marks.max(1)).sum::<usize>()
}

/// The kind and the length of the separator that starts `text`.
fn separator_at(text: &str, first: char) -> Option<(Kinds, usize)> {
    let kind = match first {
        ',' => COMMA,
        ';' => SEMICOLON,
        '\t' => TAB | SPACE,
        _ if first.is_whitespace() => SPACE,
        _ => {
            return ARROWS.iter().find(|arrow| text.starts_with(**arrow)).map(|a| (ARROW, a.len()));
        }
    };
    Some((kind, first.len_utf8()))
}

/// Finds the gaps of `line`, and the span from its first field to its last. `None` is an open quote.
fn scan(line: &str, brackets: bool, gaps: &mut Vec<Gap>) -> Option<Range<usize>> {
    gaps.clear();
    let (mut at, mut depth) = (0, 0usize);
    let mut span = 0..0;
    let (mut kinds, mut marks) = (0, 0);
    while let Some(first) = line[at..].chars().next() {
        let rest = &line[at..];
        let plain = rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
        let starts_field = span.is_empty() || kinds != 0;
        let mut length = plain;
        if plain == 0 {
            if let Some((kind, length)) = separator_at(rest, first).filter(|_| depth == 0) {
                kinds |= kind;
                marks += usize::from(kind & (COMMA | SEMICOLON) != 0);
                at += length;
                continue;
            }
            let spaced = span.is_empty() || line[..at].ends_with(char::is_whitespace);
            if spaced && (first == '#' || rest.starts_with("//")) || first == '%' && span.is_empty()
            {
                break;
            }
            length = first.len_utf8();
            match first {
                '"' | '“' if starts_field => length = quoted_length(rest)?,
                '\'' if starts_field => length = quoted_length(rest).unwrap_or(1),
                '(' | '[' | '{' if brackets => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        if span.is_empty() {
            span.start = at;
        } else if kinds != 0 {
            gaps.push(Gap { span: span.end..at, kinds, marks });
        }
        at += length;
        (span.end, kinds, marks) = (at, 0, 0);
    }
    if depth > 0 { scan(line, false, gaps) } else { Some(span) }
}

/// The length of the quotation that starts `text`. Inside it, `""` and `\"` stand for the mark.
fn quoted_length(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().peekable();
    let close = match chars.next()?.1 {
        '“' => '”',
        mark @ ('"' | '\'') => mark,
        _ => return None,
    };
    while let Some((at, c)) = chars.next() {
        let escaped = (c == close || c == '\\') && chars.next_if(|next| next.1 == close).is_some();
        if c == close && !escaped {
            return Some(at + c.len_utf8());
        }
    }
    None
}

/// `field`, without its quotation marks if they enclose all of it.
pub(crate) fn unquoted(field: &str) -> Cow<'_, str> {
    if quoted_length(field) != Some(field.len()) {
        return Cow::Borrowed(field);
    }
    let mut chars = field.chars();
    let close = chars.next_back().unwrap_or('"');
    chars.next();
    let inner = chars.as_str();
    if !inner.contains(close) {
        return Cow::Borrowed(inner);
    }
    let mark = close.to_string();
    Cow::Owned(inner.replace(&mark.repeat(2), &mark).replace(&format!("\\{mark}"), &mark))
}
