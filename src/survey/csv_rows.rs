//! Reading a survey's CSV file, also as a spreadsheet, pandas or R saves it.

use std::fmt::Display;
use std::io::{BufRead, Read};

use csv::{ReaderBuilder, StringRecord, Trim};

use super::columns::COLUMNS;
use super::row::{Row, SPREADSHEET_PREFIX, Status};
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::text::cells::starts_with_error;
use crate::text::file::{refuse_undecoded, shown};
use crate::text::number::whole;

/// The header is among so many lines, and no longer than so many bytes.
const OPENING_LINES: u64 = 40;
const LONGEST_HEADER: u64 = 1 << 16;

/// How programs write that a cell is empty.
const GAPS: [&str; 5] = ["", "NA", "NaN", "<NA>", "#N/A"];

/// A spreadsheet writes these in its user's language.
const FALSE_AND_TRUE: [&[&str]; 2] = [
    &["false", "falsch", "faux", "falso", "onwaar", "0"],
    &["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "1"],
];

/// The rows of a file, which may lack some of a survey's columns and have others.
pub(crate) struct CsvRows<R> {
    reader: csv::Reader<R>,
    /// As they are written, and in lower case with underscores.
    titles: StringRecord,
    keys: Vec<String>,
    header_line: u64,
    /// The row that was read last.
    line: StringRecord,
    /// The first line so far that is a title or a comment.
    pub(super) first_remark: Option<u64>,
}

/// A column's title, however it was spelt.
pub(crate) fn key_of(title: &str) -> String {
    title.trim().to_lowercase().replace([' ', '-'], "_")
}

fn is_a_column(key: &str) -> bool {
    COLUMNS.iter().any(|column| column.title == key)
}

fn reader<R: Read>(source: R, separator: u8) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(source)
}

impl<R: BufRead> CsvRows<R> {
    /// Reads up to the header, which is the first line with the title `game`.
    pub fn new(mut source: R) -> Result<Self> {
        let mut first_remark = None;
        for header_line in 1..=OPENING_LINES {
            let mut bytes = Vec::new();
            let read = source.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut bytes);
            read.map_err(Error::io("cannot read it"))?;
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}');
            for separator in *b",;\t|" {
                let mut builder = ReaderBuilder::new();
                let mut header =
                    builder.delimiter(separator).trim(Trim::All).from_reader(text.as_bytes());
                let mut titles = header.headers().cloned().unwrap_or_default();
                titles.truncate(
                    titles.len() - titles.iter().rev().take_while(|title| title.is_empty()).count(),
                );
                let keys: Vec<_> = titles.iter().map(key_of).collect();
                if !keys.iter().any(|key| key == "game" || key == "game_as_text") {
                    continue;
                }
                let is_repeated =
                    |&at: &usize| !keys[at].is_empty() && keys[..at].contains(&keys[at]);
                if let Some(at) = (0..keys.len()).find(is_repeated) {
                    return Err(Error::input(format!("it has two columns `{}`", shown(&keys[at]))));
                }
                let (reader, line) = (reader(source, separator), StringRecord::new());
                return Ok(Self { reader, titles, keys, header_line, line, first_remark });
            }
            if text.contains(char::is_alphanumeric) && !text.starts_with("sep=") {
                first_remark.get_or_insert(header_line);
            }
        }
        Err(Error::input("it has no header with the column `game`"))
    }

    /// The titles of the columns that no survey writes.
    pub fn other_columns(&self) -> impl Iterator<Item = &str> {
        self.others(&self.titles)
    }

    /// Their cells in the last row.
    pub(super) fn other_cells(&self) -> impl Iterator<Item = &str> {
        self.others(&self.line)
    }

    fn others<'a>(&'a self, line: &'a StringRecord) -> impl Iterator<Item = &'a str> {
        let places = (0..self.keys.len()).filter(|&place| !is_a_column(&self.keys[place]));
        places.map(|place| line.get(place).unwrap_or("").trim())
    }

    pub fn has_column(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    /// Whether a line so far was a title or a comment.
    pub fn has_remarks(&self) -> bool {
        self.first_remark.is_some()
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        loop {
            match self.reader.read_record(&mut self.line) {
                Ok(false) => return Ok(None),
                Ok(true) => {}
                Err(error) if error.is_io_error() => {
                    return Err(Error::io("cannot read it")(error.into()));
                }
                Err(_) => return Err(self.refusal("it is not UTF-8")),
            }
            let cells = || self.line.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim());
            let filled = self.line.len() - cells().rev().take_while(|cell| cell.is_empty()).count();
            if filled == 0 || cells().take(filled).eq(&self.titles) {
                continue;
            }
            let is_marked = self.line[0].starts_with('#') && !starts_with_error(&self.line[0]);
            if is_marked && filled < self.keys.len().max(2) {
                self.first_remark = self.first_remark.or(Some(self.line_number()));
                continue;
            }
            // A row that is cut off may end within a number.
            let is_cut = self.keys.iter().skip(self.line.len()).any(|key| is_a_column(key));
            if is_cut || filled > self.keys.len() {
                let (cells, titles) = (self.line.len(), self.keys.len());
                return Err(self.refusal(format!("it has {cells} cells, and the header {titles}")));
            }
            return self.row().map(Some);
        }
    }

    fn row(&self) -> Result<Row> {
        let game = self.game()?;
        // What a spreadsheet has made of a code may be another code, and these follow from the game.
        let is_intact = self.text("game").is_none_or(|cell| cell == game);
        let code = |key| match self.text(key).filter(|_| is_intact)? {
            cell if cell == game => Some(game.clone()),
            cell => Game::from_stored(&mended(cell)).ok().map(|game| game.to_string()),
        };
        let status =
            |cell: &str| Status::ALL.into_iter().find(|own| cell.eq_ignore_ascii_case(own.name()));
        let flag = |cell: &str| {
            let is_spelt =
                |words: &&[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
            FALSE_AND_TRUE.iter().position(is_spelt).map(|place| place == 1)
        };
        let mask = |cell: &str| match cell.to_lowercase().strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => whole(cell)?.try_into().ok(),
        };
        Ok(Row {
            status: self.read("status", "a status", status)?.unwrap_or_default(),
            period: self.number("period")?,
            preperiod: self.number("preperiod")?,
            saltus: self.number("saltus")?,
            heaps_computed: self.number("heaps_computed")?,
            max_value: self.number("max_value")?,
            max_heap: self.number("max_heap")?,
            mask: self.read("mask", "a mask", mask)?,
            mask_uses_parity: self.read("mask_uses_parity", "true or false", flag)?,
            rare_heaps: self.number("rare_heaps")?,
            last_rare_heap: self.number("last_rare_heap")?,
            standard_form: code("standard_form"),
            shift: self.number("shift")?,
            note: self.words("note")?,
            lower_bound: self.number("lower_bound")?,
            shortest_cousin: code("shortest_cousin"),
            outcomes: self.read("outcomes", "true or false", flag)?.unwrap_or(false),
            game,
        })
    }

    /// The last row's game, from the column that no spreadsheet changes if the file has that.
    fn game(&self) -> Result<String> {
        let as_text = self.text("game_as_text").and_then(|cell| {
            let (prefix, code) = cell.split_at_checked(SPREADSHEET_PREFIX.len())?;
            prefix.eq_ignore_ascii_case(SPREADSHEET_PREFIX).then_some(code)
        });
        match (self.text("game"), as_text) {
            (Some(cell), Some(code)) if cell != code && is_another_game(&mended(cell), code) => {
                let (cell, code) = (shown(cell), shown(code));
                Err(self.refusal(format!("its game is {cell}, but its game_as_text {code}")))
            }
            (_, Some(code)) => Ok(code.into()),
            (Some(cell), None) => Ok(mended(cell)),
            (None, None) => Err(self.refusal("it has no game")),
        }
    }

    /// A cell of the last row, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        let cell = self.line.get(self.keys.iter().position(|own| own == key)?)?.trim();
        (!GAPS.contains(&cell)).then_some(cell)
    }

    /// The same, for a cell of prose, on one line.
    pub fn words(&self, key: &str) -> Result<Option<String>> {
        let Some(cell) = self.text(key) else { return Ok(None) };
        refuse_undecoded(cell)
            .map_err(|error| error.about(format!("line {}", self.line_number())))?;
        let guarded = cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        Ok(Some(guarded.unwrap_or(cell).replace(char::is_control, " ")))
    }

    pub fn number(&self, key: &str) -> Result<Option<u64>> {
        let number = self.read(key, "a whole number", |cell| u64::try_from(whole(cell)?).ok())?;
        // Excel writes 328226140474 as 3.28226E+11. Programs that lose no digit write a small e.
        let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
        match number.zip(self.text(key).and_then(|cell| cell.split_once('E'))) {
            Some((number @ 1.., (kept, _))) if digits(kept) <= number.ilog10() as usize => {
                Err(self.refusal(format!("a spreadsheet has rounded its {key} to {number}; format that column as a number or as text")))
            }
            _ => Ok(number),
        }
    }

    /// A cell of the last row, which must be empty or `what` the function reads.
    pub fn read<T>(
        &self,
        key: &str,
        what: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refusal = |cell| self.refusal(format!("its {key} `{}` is not {what}", shown(cell)));
        self.text(key).map(|cell| read(cell).ok_or_else(|| refusal(cell))).transpose()
    }

    fn line_number(&self) -> u64 {
        self.header_line + self.line.position().map_or(0, csv::Position::line)
    }

    pub fn refusal(&self, problem: impl Display) -> Error {
        Error::input(format!("line {}: {problem}", self.line_number()))
    }
}

/// A code that a spreadsheet took for a number: 0.77 for `0,77`, and 4.0 for `4`.
pub(crate) fn mended(cell: &str) -> String {
    let is_number = cell.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    match cell.replace(',', ".") {
        code if code == "0" || code == "4" => code + ".0",
        code if is_number => code,
        _ => cell.into(),
    }
}

/// Whether `cell` is a game, and is neither `code` nor what a spreadsheet may round that to.
fn is_another_game(cell: &str, code: &str) -> bool {
    let is_rounded = || {
        let decimals = cell.split_once('.')?.1.len().min(14);
        let gap = cell.parse::<f64>().ok()? - code.parse::<f64>().ok()?;
        Some(gap.abs() < 0.6 * 0.1_f64.powi(decimals as i32))
    };
    Game::from_stored(cell).is_ok_and(|game| game.to_string() != code) && is_rounded() != Some(true)
}
