//! Reading an edge list: one move a line.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::build::{Builder, Names};
use crate::text::{self, ANY_WIDTH, OpenQuote, Opening, Row, Rows, Shape, Split, titles};
use crate::{Error, Result};

/// The most positions that a person is likely to have typed.
const TYPED: usize = 10_000;

impl From<OpenQuote> for Error {
    fn from(fault: OpenQuote) -> Self {
        Self::Refused(fault.to_string())
    }
}

/// The columns of a move's two ends, if these cells are a header.
fn columns(cells: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    Some([titles::column(cells, titles::FROM)?, titles::column(cells, titles::TO)?])
}

pub(super) fn read(text: &str, builder: &mut Builder<'_>) -> Result<()> {
    let opening = |row: &Row<'_>| columns(&row.cells).map_or(Opening::Title, |_| Opening::Header);
    let mut shape = Shape { hash_opens_row: true, ..Shape::new(2, opening) };
    let mut known = Names::default();
    // Only the names tell whether a line was read rightly, so the file may be read again.
    loop {
        let rows = Rows::new(text, shape);
        let header = rows.header.clone();
        let ends = header.as_ref().and_then(|header| columns(&header.titles)).unwrap_or([0, 1]);
        let mut list = List { text, builder, known: &known, ends, doubts: Doubts::default() };
        list.read(rows)?;
        let doubts = list.doubts;
        let is_used = |title: &String| builder.names.find(title).is_some();
        let is_one_name = |line: &&str| builder.names.find(line).is_some();
        if header.as_ref().is_some_and(|header| ends.iter().any(|&at| is_used(&header.titles[at])))
        {
            // `source sink` is a move after all, since other lines name those positions.
            shape.opening = |_| Opening::Data;
            builder.restart();
        } else if known.len() == 0 && doubts.divided.iter().any(is_one_name) {
            known = builder.restart();
        } else {
            builder.notes.extend(header.map(|header| {
                let above = [", and the lines above it were skipped", ""];
                let above = above[usize::from(header.skipped == 0)];
                format!("line {} was read as a header{above}", header.line)
            }));
            let broken = text::broken_lines(text).next();
            builder.notes.extend(
                broken.map(|(line, _)| format!("line {line} starts with a spreadsheet's error")),
            );
            return doubts.settle(builder);
        }
    }
}

/// One reading of a file.
struct List<'a, 'b, 'w> {
    text: &'a str,
    builder: &'b mut Builder<'w>,
    /// The names that an earlier reading found. A line that is one of them is not split.
    known: &'b Names,
    ends: [usize; 2],
    doubts: Doubts<'a>,
}

impl<'a> List<'a, '_, '_> {
    fn read(&mut self, mut rows: Rows<'a>) -> Result<()> {
        let width = rows.width;
        self.builder.notes.extend(rows.doubt.take());
        // YAML's `a: [b, c]` is a list, unless the file has positions with names like `[b, c]`.
        let mut brackets_list = None;
        let mut list_is_open = false;
        while let Some(row) = rows.next_row()? {
            let is_free = row.split != Split::Table;
            let bullet =
                row.text.starts_with("- ") && row.split == Split::Arrows && row.cells[0] != "-";
            if is_free && (bullet || list_is_open && row.text.starts_with("- ")) {
                return Err(Error::Refused(format!(
                    "line {}: a list with dashes, as in YAML or Markdown, cannot be read; write \
                     `a: b c`, or one move a line",
                    row.line
                )));
            }
            let sides = text::adjacency(row.text).filter(|_| is_free && row.split != Split::Arrows);
            list_is_open = sides.is_some_and(|(_, options)| options.is_empty());
            if is_free && self.known.len() > 0 && self.known.find(row.text).is_some() {
                self.builder.number(row.text)?;
            } else if let Some((from, options)) = sides {
                let options = options.trim();
                let inner =
                    options.strip_prefix(['[', '{']).and_then(|o| o.strip_suffix([']', '}']));
                let inner = inner.filter(|inner| {
                    !inner.contains(['[', '{'])
                        && *brackets_list.get_or_insert_with(|| {
                            !self.text.lines().any(|line| line.trim_start().starts_with(['[', '{']))
                        })
                });
                self.add_options(row.line, from, inner.unwrap_or(options))?;
            } else if row.text != "---" || row.line > 1 {
                self.add_row(row, width)?;
            }
        }
        Ok(())
    }

    fn add_options(&mut self, line: usize, from: &str, options: &str) -> Result<()> {
        let from = self.builder.number(&text::unquoted(from))?;
        let mut options = Rows::free(options, ANY_WIDTH);
        if let Some(row) = options.next_row().map_err(|_| OpenQuote { line })? {
            for to in &row.cells {
                let to = self.builder.number(to)?;
                self.builder.add_moves(&[from], &[to])?;
            }
        }
        Ok(())
    }

    fn add_row(&mut self, row: &Row<'a>, width: usize) -> Result<()> {
        let Self { builder, doubts, .. } = self;
        let is_long = (width..row.cells.len()).any(|column| row.cell(column).is_some());
        if row.split == Split::Unusual || row.split == Split::Usual && doubts.divided.len() < TYPED
        {
            doubts.divided.push(row.text);
        }
        match self.ends.map(|column| row.cell(column)) {
            _ if is_long && row.split == Split::Arrows => {
                row.cells.windows(2).try_for_each(|step| builder.add_move(&step[0], &step[1]))?;
            }
            _ if is_long => {
                doubts.refusal.get_or_insert_with(|| {
                    format!(
                        "line {}: found {} fields, not {width}; write one move a line, as `from \
                         to`. Put quotes round a name with spaces, and name other columns in a \
                         header such as `from,to,label`",
                        row.line,
                        row.cells.len()
                    )
                });
            }
            _ if row.cells.len() == 1 => {
                doubts.divided.pop_if(|text| *text == row.text);
                builder.number(&row.cells[0])?;
            }
            [Some(from), Some(to)] => {
                builder.add_move(from, to)?;
                doubts.weigh(row, from, to);
            }
            [Some(name), None] | [None, Some(name)] => {
                builder.number(name)?;
                doubts.half.get_or_insert(row.line);
            }
            [None, None] => {
                doubts.refusal.get_or_insert(format!("line {}: no position is named", row.line));
            }
        }
        Ok(())
    }
}

/// Signs that a line was meant otherwise than it was read.
#[derive(Default)]
struct Doubts<'a> {
    moves: usize,
    /// Lines in free form that were split, but may be one name each.
    divided: Vec<&'a str>,
    /// What is wrong with the first bad line, unless that turns out to be a name.
    refusal: Option<String>,
    /// The first move that was split at spaces in a file that has another separator.
    spaced: Option<(usize, &'a str)>,
    /// The first row that has several cells, but only one end of a move.
    half: Option<usize>,
    /// The first move's line and names, until another move shares one.
    lonely: Option<(usize, [String; 2])>,
    /// For a comma and a space: the first `to` that holds one outside quotes and brackets, and
    /// whether any `from` holds one. If none does, that `to` may be a list.
    lists: [(Option<(usize, String)>, bool); 2],
}

impl<'a> Doubts<'a> {
    fn weigh(&mut self, row: &Row<'a>, from: &str, to: &str) {
        self.moves += 1;
        if self.moves == 1 {
            self.lonely = Some((row.line, [from.into(), to.into()]));
        } else {
            self.lonely.take_if(|(_, names)| names.iter().any(|name| name == from || name == to));
        }
        if row.split == Split::Unusual && !row.text.contains([',', ';', '\t', '>', '"']) {
            self.spaced.get_or_insert((row.line, row.text));
        }
        if row.split != Split::Arrows {
            return;
        }
        for ((first, usual), mark) in self.lists.iter_mut().zip([',', ' ']) {
            *usual = *usual || from.contains(mark);
            if !*usual
                && first.is_none()
                && to.contains(mark)
                && row.text.ends_with(to)
                && !to.starts_with('(')
            {
                *first = Some((row.line, to.into()));
            }
        }
    }

    fn settle(self, builder: &mut Builder<'_>) -> Result<()> {
        if let Some(refusal) = self.refusal {
            return Err(Error::Refused(refusal));
        }
        let [commas, spaces] = self.lists.map(|(first, usual)| first.filter(|_| !usual));
        if let Some((line, name)) = commas {
            return Err(Error::Refused(format!(
                "line {line}: `{name}` may be one position or several; put it in quotes, or write \
                 one move a line"
            )));
        }
        builder.notes.extend(
            spaces.map(|(line, name)| format!("line {line}: `{name}` was read as one position")),
        );
        builder.notes.extend(
            self.half
                .map(|line| format!("line {line} names only one position, so it gives no move")),
        );
        builder.notes.extend(self.spaced.map(|(line, text)| {
            format!("line {line}: `{text}` was read as a move; if it is one name, put it in quotes")
        }));
        builder.notes.extend(twins(&builder.names));
        if let Some((line, [from, to])) = self.lonely.filter(|_| self.moves > 1) {
            builder.notes.push(format!(
                "line {line} was read as a move from `{from}` to `{to}`, which no other move \
                 touches; if it is a header, put # before it"
            ));
        }
        Ok(())
    }
}

/// A note on two names that may be meant as one: `End` and `end.`, `2` and `2.0`, or two ways to
/// encode an accent.
fn twins(names: &Names) -> Option<String> {
    let mut seen = FxHashMap::default();
    (0..names.len().min(TYPED) as u32).map(|index| names.get(index)).find_map(|name| {
        let plain: String = name.nfkc().flat_map(char::to_lowercase).collect();
        // Stops are often part of a board, as in `x..` and `x.`, so only a word loses one.
        let word = plain
            .strip_suffix('.')
            .filter(|word| word.len() > 2 && word.chars().all(char::is_alphanumeric));
        let number =
            plain.parse::<f64>().ok().filter(|_| plain.contains(".0") || plain.contains("e+"));
        let key = number.map_or_else(|| word.unwrap_or(&plain).into(), |number| number.to_string());
        let twin = seen.insert(key, name)?;
        Some(format!("`{twin}` and `{name}` were read as different positions"))
    })
}
