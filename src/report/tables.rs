//! A survey's findings as CSV, JSON and Markdown.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::survey::{Findings, Row, SPREADSHEET_PREFIX};
use crate::{Error, Result};

type Writer = fn(&Findings, &mut dyn Write) -> io::Result<()>;

/// The text that a column has in a row.
type Cell<'a> = &'a dyn Fn(&Row) -> String;

/// Writes the CSV, Markdown and JSON files of a survey into `folder`, and gives their paths.
///
/// Each file appears whole or not at all.
pub fn write_survey(findings: &Findings, folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder).map_err(Error::io(format!("cannot make {}", folder.display())))?;
    let writers: [(&str, Writer); 3] = [("csv", csv), ("md", markdown), ("json", json)];
    let write = |(ending, writer): (&str, Writer)| {
        let path = folder.join(format!("{}.{ending}", findings.file_stem()));
        let draft = path.with_extension(format!("{ending}.part"));
        let written = File::create(&draft).and_then(|file| {
            let mut out = BufWriter::new(file);
            writer(findings, &mut out)?;
            out.into_inner()?.sync_all()?;
            fs::rename(&draft, &path)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written.map_err(Error::io(format!("cannot write {}", path.display())))?;
        Ok(path)
    };
    writers.into_iter().map(write).collect()
}

fn json(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    // A row to a line keeps the file small and its changes easy to follow. The pattern cannot occur
    // within a string, where every quotation mark is escaped.
    let text = serde_json::to_string(findings)?;
    writeln!(out, "{}", text.replace("{\"game\":", "\n{\"game\":"))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn mask(row: &Row) -> String {
    cell(row.mask.map(|bits| format!("{bits:#x}")))
}

fn csv(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    // A spreadsheet would run a cell that starts like a formula.
    let inert = |text: &str| {
        if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
    };
    let columns: [(&str, Cell); 17] = [
        ("game", &|row| inert(&row.game)),
        ("status", &|row| row.status.to_string()),
        ("period", &|row| cell(row.period)),
        ("preperiod", &|row| cell(row.preperiod)),
        ("saltus", &|row| cell(row.saltus)),
        ("heaps_computed", &|row| cell(row.heaps_computed)),
        ("max_value", &|row| cell(row.max_value)),
        ("max_heap", &|row| cell(row.max_heap)),
        ("mask", &mask),
        ("mask_uses_parity", &|row| cell(row.mask_uses_parity)),
        ("rare_heaps", &|row| cell(row.rare_heaps)),
        ("last_rare_heap", &|row| cell(row.last_rare_heap)),
        ("standard_form", &|row| cell(row.standard_form.as_ref())),
        ("shift", &|row| cell(row.shift)),
        ("game_as_text", &|row| format!("{SPREADSHEET_PREFIX}{}", row.game)),
        ("note", &|row| cell(row.note.as_deref().map(inert))),
        ("lower_bound", &|row| cell(row.lower_bound)),
    ];
    let mut table = csv::Writer::from_writer(out);
    table.write_record(columns.map(|(name, _)| name))?;
    for row in findings.rows() {
        table.write_record(columns.map(|(_, cell)| cell(row)))?;
    }
    table.flush()
}

fn markdown(findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let period = |row: &Row| match row.saltus {
        Some(saltus @ 1..) => format!("{} (saltus {saltus})", cell(row.period)),
        _ => cell(row.period),
    };
    let parity = |row: &Row| if row.mask_uses_parity == Some(true) { " + parity" } else { "" };
    let cousin = |row: &Row| match (&row.standard_form, row.shift) {
        (Some(standard), Some(shift @ 1..)) => format!("{standard}, shifted by {shift}"),
        (standard, _) => cell(standard.as_ref().filter(|standard| **standard != row.game)),
    };
    let columns: [(&str, &str, Cell); 13] = [
        ("game", "---", &|row| row.game.clone()),
        ("same as", "---", &cousin),
        ("status", "---", &|row| row.status.to_string()),
        ("period", "--:", &period),
        ("preperiod", "--:", &|row| cell(row.preperiod)),
        ("heaps", "--:", &|row| cell(row.heaps_computed)),
        ("largest value", "--:", &|row| cell(row.max_value)),
        ("at heap", "--:", &|row| cell(row.max_heap)),
        ("mask", "---", &|row| mask(row) + parity(row)),
        ("rare heaps", "--:", &|row| cell(row.rare_heaps)),
        ("last rare", "--:", &|row| cell(row.last_rare_heap)),
        ("note", "---", &|row| cell(row.note.as_ref())),
        ("lower bound", "--:", &|row| cell(row.lower_bound)),
    ];
    let reach = cell(findings.limit().map(|limit| format!(" to heap {limit}")));
    let state = if findings.is_complete() { "" } else { " (unfinished)" };
    writeln!(out, "# Survey{reach}{state}\n")?;
    writeln!(out, "Only a `proved` period is known to last; an `apparent` one is a guess.")?;
    writeln!(out, "A game shifted by k has k zeros, and then the values of the game named.\n")?;
    writeln!(out, "| {} |", columns.map(|column| column.0).join(" | "))?;
    writeln!(out, "|{}|", columns.map(|column| column.1).join("|"))?;
    for row in findings.rows() {
        writeln!(out, "| {} |", columns.map(|column| escaped(&column.2(row))).join(" | "))?;
    }
    Ok(())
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
