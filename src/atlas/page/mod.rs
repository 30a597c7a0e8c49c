//! A catalogue as one web page, which needs no server and loads nothing.
//!
//! The entries go into the page as JSON, and `script.js` shows them.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::catalogue::{Catalogue, OTHER_GAMES};
use super::entry::Entry;
use crate::error::{Error, Result};
use crate::output::{Target, opening};
use crate::rules::{Game, NAMED, StandardForm};
use crate::survey::ShortCode;
use crate::watch::Watch;

/// It has a comment in the place of each of the style, the data and the script.
const TEMPLATE: &str = include_str!("template.html");

/// How every such page shows that it may be written over.
const MARK: &str = r#"<meta name="generator" content="sprague atlas">"#;

/// Columns that say nothing in a catalogue.
const LEFT_OUT: [&str; 3] = ["standard_form", "shift", "game_as_text"];

/// From so many rows on, the page says how many codes they stand for.
const CENSUS: usize = 1000;

/// The page at `path`, unless some other file is there.
pub(super) fn target(path: &Path) -> Result<Target> {
    let opening = opening(path)?;
    if !opening.is_empty() && !String::from_utf8_lossy(&opening).contains(MARK) {
        let problem = "it is not the page of a catalogue, and would be lost";
        return Err(Error::input(format!("cannot write {}: {problem}", path.display())));
    }
    Target::new(path, [])
}

pub(super) fn write(catalogue: &Catalogue, watch: &Watch, out: &mut dyn Write) -> Result<()> {
    let others = Catalogue::parse(OTHER_GAMES, watch)?;
    let others =
        others.entries().into_iter().filter(|entry| catalogue.get(&entry.row.game).is_none());
    let others: Vec<_> = others.collect();
    let mut fill = || {
        for line in TEMPLATE.lines() {
            match line {
                "/* style */" => copy(include_str!("style.css"), out)?,
                "/* games */" => copy(include_str!("games.js"), out)?,
                "/* plots */" => copy(include_str!("plots.js"), out)?,
                "/* script */" => copy(include_str!("script.js"), out)?,
                "/* data */" => data(catalogue, &others, out)?,
                _ => writeln!(out, "{line}")?,
            }
        }
        Ok(())
    };
    fill().map_err(Error::output)
}

/// The line ends are the same however the source was checked out.
fn copy(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "{line}"))
}

/// An entry to a line, so that a change to a few makes a small difference.
fn data(catalogue: &Catalogue, others: &[&Entry], out: &mut dyn Write) -> io::Result<()> {
    let entries = catalogue.entries();
    let is_kept = |title: &&str| !LEFT_OUT.contains(title);
    let titles: Vec<_> = Entry::titles().filter(is_kept).collect();
    let names = NAMED.iter().filter_map(|&(name, code, spellings)| {
        let form = StandardForm::of(&Game::from_stored(code).ok()?);
        Some((name, code, spellings, form.game.to_string(), form.shift))
    });
    let (titles, names) = (json(&titles)?, json(&Vec::from_iter(names))?);
    let has_row = |code: &ShortCode| catalogue.get(&code.standard().0).is_some();
    let codes = json(&(entries.len() >= CENSUS).then(|| ShortCode::all().filter(has_row).count()))?;
    write!(out, "{{\"codes\":{codes},\n\"columns\":{titles},\n\"names\":{names}")?;
    for (key, entries) in [("others", others), ("rows", &entries)] {
        write!(out, ",\n\"{key}\":[")?;
        for (place, entry) in entries.iter().enumerate() {
            let cells = Entry::titles().zip(entry.cells()).filter(|(title, _)| is_kept(title));
            let mut cells: Vec<_> = cells.map(|(_, cell)| cell).collect();
            while cells.pop_if(|cell| cell.is_none()).is_some() {}
            write!(out, "{}\n{}", if place == 0 { "" } else { "," }, json(&cells)?)?;
        }
        write!(out, "]")?;
    }
    writeln!(out, "}}")
}

/// JSON that cannot end the element that holds it.
fn json(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
