//! The columns of a survey's table.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::row::{Row, SPREADSHEET_PREFIX};

/// What a column holds in one row.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Cell<'a> {
    Number(u64),
    Mask(u64),
    Flag(bool),
    Text(Cow<'a, str>),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Mask(bits) => write!(f, "{bits:#x}"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Writes cells as CSV.
pub(crate) struct CsvWriter<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> CsvWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    pub fn header<'t>(&mut self, titles: impl Iterator<Item = &'t str>) -> io::Result<()> {
        self.row(titles.map(|title| Some(text(title))))
    }

    pub fn row<'c>(&mut self, mut cells: impl Iterator<Item = Option<Cell<'c>>>) -> io::Result<()> {
        let written = cells.try_for_each(|cell| match cell {
            None => self.0.write_field(""),
            Some(Cell::Number(number)) => self.0.write_field(itoa::Buffer::new().format(number)),
            // A spreadsheet would run a cell that starts like a formula.
            Some(Cell::Text(text)) if text.starts_with(['=', '+', '-', '@']) => {
                self.0.write_field(format!("'{text}"))
            }
            Some(Cell::Text(text)) => self.0.write_field(&*text),
            Some(other) => self.0.write_field(other.to_string()),
        });
        // The crate's own conversion would hide the kind of an error, and with it a closed pipe.
        written.and_then(|()| self.0.write_record(None::<&[u8]>)).map_err(|error| {
            match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            }
        })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) struct Column {
    pub title: &'static str,
    pub cell: fn(&Row) -> Option<Cell<'_>>,
}

const fn column(title: &'static str, cell: fn(&Row) -> Option<Cell<'_>>) -> Column {
    Column { title, cell }
}

fn text(text: &str) -> Cell<'_> {
    Cell::Text(text.into())
}

/// The columns of the CSV file. Only a survey of outcomes has the last.
pub(crate) const COLUMNS: [Column; 19] = [
    column("game", |row| Some(text(&row.game))),
    column("status", |row| Some(text(row.status.name()))),
    column("period", |row| row.period.map(Cell::Number)),
    column("preperiod", |row| row.preperiod.map(Cell::Number)),
    column("saltus", |row| row.saltus.map(Cell::Number)),
    column("heaps_computed", |row| row.heaps_computed.map(Cell::Number)),
    column("max_value", |row| row.max_value.map(Cell::Number)),
    column("max_heap", |row| row.max_heap.map(Cell::Number)),
    column("mask", |row| row.mask.map(Cell::Mask)),
    column("mask_uses_parity", |row| row.mask_uses_parity.map(Cell::Flag)),
    column("rare_heaps", |row| row.rare_heaps.map(Cell::Number)),
    column("last_rare_heap", |row| row.last_rare_heap.map(Cell::Number)),
    column("standard_form", |row| row.standard_form.as_deref().map(text)),
    column("shift", |row| row.shift.map(Cell::Number)),
    column("game_as_text", |row| Some(Cell::Text([SPREADSHEET_PREFIX, &row.game].concat().into()))),
    column("note", |row| row.note.as_deref().map(text)),
    column("lower_bound", |row| row.lower_bound.map(Cell::Number)),
    column("shortest_cousin", |row| row.shortest_cousin.as_deref().map(text)),
    column("outcomes", |row| Some(Cell::Flag(row.outcomes))),
];

pub(crate) fn columns(outcomes: bool) -> &'static [Column] {
    &COLUMNS[..COLUMNS.len() - usize::from(!outcomes)]
}

/// A row that serializes with the columns of `survey.csv` as its keys, and numbers as numbers.
#[derive(Clone, Debug)]
pub struct Record(pub Row);

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = columns(self.0.outcomes).iter();
        serializer.collect_map(cells.map(|column| (column.title, (column.cell)(&self.0))))
    }
}

/// The row of a solved subtraction set in format 3, without the keys that say nothing.
pub(super) struct SetRow<'a>(pub &'a Row);

impl Serialize for SetRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const IMPLIED: [&str; 4] = ["standard_form", "shift", "game_as_text", "shortest_cousin"];
        let columns =
            columns(self.0.outcomes).iter().filter(|column| !IMPLIED.contains(&column.title));
        serializer
            .collect_map(columns.filter_map(|column| Some((column.title, (column.cell)(self.0)?))))
    }
}
