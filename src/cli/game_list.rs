//! The arguments that name games: patterns, files that list them, and tables.

use std::path::{Path, is_separator};

use super::options::Global;
use super::progress::note;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::settings::Settings;
use crate::survey::{GameList, games_of_tables};
use crate::text::file::Text;

/// Whether an argument names a table, or a folder of them.
pub(super) fn has_tables(text: &str) -> bool {
    (Path::new(text).is_dir() || text.ends_with(".sprague")) && text.parse::<Game>().is_err()
}

/// Whether it names a file that lists games, or standard input.
pub(super) fn is_a_list(text: &str) -> bool {
    text == "-" || Path::new(text).is_file() && text.parse::<Game>().is_err() && !has_tables(text)
}

/// The games that some arguments name.
pub(super) fn of(arguments: &[String], global: &Global, settings: &Settings) -> Result<GameList> {
    let mut list = GameList::new(settings);
    for text in arguments {
        if is_a_list(text) {
            list.add_file(&Text::read(Path::new(text), global.encoding, settings)?)?;
        } else if has_tables(text) {
            add_tables(&mut list, Path::new(text))?;
        } else if text.contains(is_separator) && text.parse::<Game>().is_err() {
            return Err(Error::input(format!("there is no file or folder `{text}`")));
        } else {
            list.add(text)?;
        }
    }
    Ok(list)
}

/// Adds the game of a table, or those of a folder of tables.
pub(super) fn add_tables(list: &mut GameList, path: &Path) -> Result<()> {
    let games = games_of_tables(path, &|text| note(text))?;
    games.iter().try_for_each(|game| list.add(&game.to_string()))
}
