//! A survey's rows as CSV, Markdown and LaTeX.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Serialize, Serializer};

use super::columns::{COLUMNS, Cell, CsvWriter, columns};
use super::findings::{Counts, Findings};
use super::row::Row;
use super::subsets::Longest;
use crate::error::{Error, Result};
use crate::watch::LeasedVec;

/// How a survey's Markdown file begins.
const PAGE_OPENING: &str = "# Survey";

/// The lines that follow that heading.
const PREAMBLE: &str = "Only a `proved` period is known to last; an `apparent` one is a guess.
A game shifted by k has k zeros, and then the values of the game named.";

const SETS_ARE_ELSEWHERE: &str = "The rows of the subtraction sets are in the CSV and JSON files.";

/// The page of a survey with ranges of sets lists no set if it has more rows than this.
const MOST_SETS_ON_A_PAGE: usize = 1 << 12;

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A column for people: the title, `l` or `r` for the side, whether a printed page has room for
/// it, and the text.
type Shown = (&'static str, char, bool, fn(&Row) -> String);

const SHOWN_COLUMNS: [Shown; 14] = [
    ("game", 'l', true, |row| row.game.clone()),
    ("same as", 'l', false, |row| match (&row.standard_form, row.shift) {
        (Some(standard), Some(shift @ 1..)) => format!("{standard}, shifted by {shift}"),
        (standard, _) => cell(standard.as_ref().filter(|standard| **standard != row.game)),
    }),
    ("status", 'l', true, |row| row.status.name().into()),
    ("period", 'r', true, |row| match row.saltus {
        Some(saltus @ 1..) => format!("{} (saltus {saltus})", cell(row.period)),
        _ => cell(row.period),
    }),
    ("preperiod", 'r', true, |row| cell(row.preperiod)),
    ("heaps", 'r', true, |row| cell(row.heaps_computed)),
    ("largest value", 'r', true, |row| cell(row.max_value)),
    ("at heap", 'r', false, |row| cell(row.max_heap)),
    ("mask", 'l', false, |row| {
        let parity = if row.mask_uses_parity == Some(true) { " + parity" } else { "" };
        cell(row.mask.map(|bits| format!("{bits:#x}{parity}")))
    }),
    ("rare heaps", 'r', true, |row| cell(row.rare_heaps)),
    ("last rare", 'r', false, |row| cell(row.last_rare_heap)),
    ("note", 'l', false, |row| cell(row.note.as_ref())),
    ("lower bound", 'r', true, |row| cell(row.lower_bound)),
    ("shortest cousin", 'l', false, |row| cell(row.shortest_cousin.as_ref())),
];

/// One of a survey's columns, or one of the others of a CSV file, by its place among them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Own(usize),
    Other(usize),
}

impl Field {
    pub fn all(findings: &Findings) -> Vec<Self> {
        let others = findings.others.as_ref().map_or(0, |others| others.titles.len());
        let own = (0..columns(findings.head.outcomes).len()).map(Self::Own);
        own.chain((0..others).map(Self::Other)).collect()
    }

    pub fn title(self, findings: &Findings) -> &str {
        match self {
            Self::Own(column) => COLUMNS[column].title,
            Self::Other(column) => findings.others.as_ref().map_or("", |all| &all.titles[column]),
        }
    }

    /// Its cell in `row`, which is the one at `place`.
    pub fn cell<'a>(self, findings: &'a Findings, place: usize, row: &'a Row) -> Option<Cell<'a>> {
        let text = match self {
            Self::Own(column) => return (COLUMNS[column].cell)(row),
            Self::Other(column) => &findings.others.as_ref()?.cells[place][column],
        };
        let number = text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']));
        (!text.is_empty()).then(|| number.map_or(Cell::Text(text.into()), Cell::Number))
    }
}

/// Some rows of a survey, in some order. It serializes as their list.
pub(crate) struct Table<'a> {
    pub(super) findings: &'a Findings,
    /// The places of the rows, unless they are all in their own order.
    pub(super) places: Option<LeasedVec<usize>>,
    /// The columns, if they were chosen.
    pub(super) chosen: Option<Vec<Field>>,
}

/// A column in print: its title, `l` or `r` for the side, and the text of the row at a place.
struct Printed<'a>(String, char, TextOfRow<'a>);

type TextOfRow<'a> = Box<dyn Fn(usize, &Row) -> String + 'a>;

impl<'a> Table<'a> {
    pub fn of(findings: &'a Findings) -> Self {
        Self { findings, places: None, chosen: None }
    }

    /// The rows, each with its place.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, Row)> {
        let rows = &self.findings.rows;
        let count = self.places.as_ref().map_or(rows.len(), |places| places.len());
        let place = |number: usize| self.places.as_ref().map_or(number, |places| places[number]);
        (0..count).map(place).map(|place| (place, rows.get(place)))
    }

    pub fn is_empty(&self) -> bool {
        self.rows().next().is_none()
    }

    pub fn counts(&self) -> Counts {
        self.findings.counts(self.rows())
    }

    fn fields(&self) -> Vec<Field> {
        self.chosen.clone().unwrap_or_else(|| Field::all(self.findings))
    }

    /// Writes CSV.
    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut table, fields) = (CsvWriter::new(out), self.fields());
        table.header(fields.iter().map(|field| field.title(self.findings)))?;
        for (place, row) in self.rows() {
            table.row(fields.iter().map(|field| field.cell(self.findings, place, &row)))?;
        }
        table.finish()
    }

    /// The chosen columns, or else those for people. Paper has room only for some of them.
    fn printed(&self, is_on_paper: bool) -> Vec<Printed<'a>> {
        let findings = self.findings;
        let titled = |title: &str| match title {
            "period" if findings.head.outcomes => "period of outcomes".into(),
            _ => title.replace('_', " "),
        };
        let Some(fields) = &self.chosen else {
            let shown = SHOWN_COLUMNS.into_iter().filter(|column| column.2 || !is_on_paper);
            let printed = |(title, side, _, text): Shown| {
                Printed(titled(title), side, Box::new(move |_, row| text(row)))
            };
            return shown.map(printed).collect();
        };
        let printed = |&field: &Field| {
            let has_number = |(place, row): (usize, Row)| {
                matches!(field.cell(findings, place, &row), Some(Cell::Number(_)))
            };
            let side = if self.rows().any(has_number) { 'r' } else { 'l' };
            let text = move |place, row: &Row| cell(field.cell(findings, place, row));
            Printed(titled(field.title(findings)), side, Box::new(text))
        };
        fields.iter().map(printed).collect()
    }

    /// Writes Markdown: a page, or only the table if its columns were chosen.
    pub fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.chosen {
            Some(_) => self.markdown_rows(self.rows(), out),
            None => self.write_markdown(true, out),
        }
    }

    /// The same for a folder's Markdown file, which nobody would read with a million sets in it.
    pub(super) fn page(&self, out: &mut dyn Write) -> io::Result<()> {
        let Findings { head, rows, .. } = self.findings;
        self.write_markdown(head.subsets.is_empty() || rows.len() <= MOST_SETS_ON_A_PAGE, out)
    }

    fn write_markdown(&self, with_sets: bool, out: &mut dyn Write) -> io::Result<()> {
        let head = &self.findings.head;
        let limit = head.scope.limit.filter(|_| head.subsets.is_empty());
        let subject = match limit {
            _ if head.outcomes => " of outcomes".into(),
            limit => cell(limit.map(|limit| format!(" to heap {limit}"))),
        };
        let state = if head.complete { "" } else { " (unfinished)" };
        writeln!(out, "{PAGE_OPENING}{subject}{state}\n\n{PREAMBLE}\n")?;
        if !head.longest.is_empty() {
            writeln!(out, "| sets | largest move | longest period | first set with it |")?;
            writeln!(out, "|---|--:|--:|---|")?;
            for Longest { within, largest_move, period, game } in &head.longest {
                writeln!(out, "| {within} | {largest_move} | {period} | {} |", escaped(game))?;
            }
            writeln!(out)?;
        }
        if !with_sets {
            writeln!(out, "{SETS_ARE_ELSEWHERE}\n")?;
        }
        let mut rows = self.rows().filter(|(_, row)| with_sets || !row.is_of_a_set()).peekable();
        if with_sets || rows.peek().is_some() { self.markdown_rows(rows, out) } else { Ok(()) }
    }

    fn markdown_rows(
        &self,
        rows: impl Iterator<Item = (usize, Row)>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let columns = self.printed(false);
        writeln!(out, "| {} |", joined(&columns, " | ", |column| escaped(&column.0)))?;
        let rule = |column: &Printed<'_>| if column.1 == 'l' { "---" } else { "--:" }.into();
        writeln!(out, "|{}|", joined(&columns, "|", rule))?;
        for (place, row) in rows {
            writeln!(
                out,
                "| {} |",
                joined(&columns, " | ", |column| escaped(&column.2(place, &row)))
            )?;
        }
        Ok(())
    }

    /// Writes a LaTeX `longtable`.
    pub fn latex(&self, out: &mut dyn Write) -> io::Result<()> {
        let columns = self.printed(true);
        let sides: String = columns.iter().map(|column| column.1).collect();
        let titles = joined(&columns, " & ", |column| latex_text(&column.0));
        writeln!(out, r"% Needs \usepackage{{longtable}}. An apparent period is only a guess.")?;
        writeln!(out, r"\begin{{longtable}}{{{sides}}}")?;
        writeln!(out, r"{titles} \\ \hline \endhead")?;
        for (place, row) in self.rows() {
            writeln!(
                out,
                r"{} \\",
                joined(&columns, " & ", |column| latex_text(&column.2(place, &row)))
            )?;
        }
        writeln!(out, r"\end{{longtable}}")
    }
}

fn joined(columns: &[Printed<'_>], gap: &str, text: impl Fn(&Printed<'_>) -> String) -> String {
    columns.iter().map(text).collect::<Vec<_>>().join(gap)
}

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        /// The cells of the row at a place.
        struct Cells<'a>(&'a Findings, &'a [Field], (usize, Row));

        impl Serialize for Cells<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self(findings, fields, (place, row)) = self;
                let entry =
                    |field: &Field| (field.title(findings), field.cell(findings, *place, row));
                serializer.collect_map(fields.iter().map(entry))
            }
        }

        if self.chosen.is_none() && self.findings.others.is_none() {
            return serializer.collect_seq(self.rows().map(|(_, row)| row));
        }
        let fields = self.fields();
        serializer.collect_seq(self.rows().map(|row| Cells(self.findings, &fields, row)))
    }
}

/// The first line of the Markdown file at `path` that is no part of a survey's page, in words.
pub(super) fn first_loss_of_page(path: &Path) -> Result<Option<String>> {
    let failed = || Error::io(format!("cannot read {}", path.display()));
    let lines = BufReader::new(File::open(path).map_err(failed())?).split(b'\n');
    for (number, line) in (1..).zip(lines) {
        let line = line.map_err(failed())?;
        let line = String::from_utf8_lossy(line.trim_ascii());
        let is_ours = match number {
            1 => line.trim_start_matches('\u{feff}').starts_with(PAGE_OPENING),
            _ if line.starts_with('|') => line.ends_with('|'),
            _ => PREAMBLE.lines().chain([SETS_ARE_ELSEWHERE, ""]).any(|own| own == line),
        };
        if !is_ours {
            return Ok(Some(format!("no survey wrote its line {number}")));
        }
    }
    Ok(None)
}

/// Text that LaTeX sets as it is. A character outside ASCII, which it may lack, becomes `?`.
fn latex_text(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        match c {
            '\\' => safe += r"\textbackslash{}",
            '~' => safe += r"\textasciitilde{}",
            '^' => safe += r"\textasciicircum{}",
            '<' | '>' | '|' => safe.extend(['$', c, '$']),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => safe.extend(['\\', c]),
            // At the start of a row, these would be read as part of the line break before.
            '[' | '*' => safe.extend(['{', c, '}']),
            ' '..='~' => safe.push(c),
            _ => safe.push('?'),
        }
    }
    safe
}

/// Text that Markdown shows as it is, within one cell.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        safe.extend("\\`*_[]<>|&~$".contains(c).then_some('\\'));
        safe.push(if c.is_control() { ' ' } else { c });
    }
    safe
}
