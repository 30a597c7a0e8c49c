//! `sprague play --interactive`

use std::io::{self, BufRead, Read, Write};

use super::{position, print};
use crate::cli::numbers;
use crate::cli::output::Out;
use crate::error::{Error, ErrorKind, Result};
use crate::misere::Search;
use crate::play::{Move, Sum};
use crate::rules::Game;
use crate::settings::Settings;

const HELP: &str = "Type a heap and what it becomes: `7 -> 4`, `7 -> 2 3` or `7 -> 0`; or \
                    `take 3 from 7`.\nAlso `hint`, `help` and `quit`.";

/// Input past this many bytes counts as the next line.
const MAX_LINE: u64 = 1 << 16;

/// A position that changes as the game goes on, and that knows how to win.
pub struct Board<'a> {
    heaps: Vec<(Game, u64)>,
    /// Their values in normal play. In misère play each winning move is sought afresh.
    sum: Option<Sum>,
    /// The winning move or its absence, once that has been sought in this position.
    winning: Option<Option<Move>>,
    /// Makes the settings for one move, whose time starts then.
    turn: &'a dyn Fn() -> Settings,
}

impl<'a> Board<'a> {
    pub fn new(heaps: Vec<(Game, u64)>, sum: Option<Sum>, turn: &'a dyn Fn() -> Settings) -> Self {
        Self { heaps, sum, winning: None, turn }
    }

    fn winning_move(&mut self) -> Result<Option<Move>> {
        if let Some(known) = &self.winning {
            return Ok(known.clone());
        }
        let mut winning = match &mut self.sum {
            Some(sum) => sum.renew(&(self.turn)()).winning_moves(1),
            None => Search::new(&(self.turn)()).analyse(&self.heaps, 1)?.winning,
        };
        match (winning.moves.pop(), winning.stopped) {
            (None, Some(cause)) => Err(cause),
            (found, _) => Ok(self.winning.insert(found).clone()),
        }
    }

    /// Makes a move in one of the heaps, or says why it is not legal.
    fn play(&mut self, step: &Move) -> Result<()> {
        let game = self.heaps[step.index].0.clone();
        match &mut self.sum {
            Some(sum) => sum.renew(&(self.turn)()).play(step)?,
            None => step.check(&game)?,
        }
        let left = step.to.iter().map(|&heap| (game.clone(), heap));
        self.heaps.splice(step.index..=step.index, left);
        self.winning = None;
        Ok(())
    }
}

pub fn run(mut board: Board<'_>, second: bool, out: &mut Out) -> Result<()> {
    // No game begins whose first position is out of reach.
    board.winning_move()?;
    let is_misere = board.sum.is_none();
    let rule = if is_misere { "Whoever moves last loses." } else { "Whoever cannot move loses." };
    let help = format!("{HELP} {rule}");
    writeln!(out, "{help}")?;
    let mut users_turn = !second;
    loop {
        let heaps = board.heaps.clone();
        write_position(&heaps, out)?;
        let Some(stalling) = Move::stalling(heaps.iter().map(|(game, heap)| (game, *heap))) else {
            let stuck = if users_turn { "You" } else { "I" };
            let winner = if users_turn == is_misere { "You" } else { "I" };
            return Ok(writeln!(out, "{stuck} cannot move. {winner} win.")?);
        };
        if !users_turn {
            out.flush()?;
            let best = board.winning_move()?.unwrap_or(stalling);
            writeln!(out, "My move: {}.", words(&heaps, &best))?;
            board.play(&best)?;
        } else if !users_move(&mut board, &stalling, &help, out)? {
            return Ok(writeln!(out, "The game is left unfinished.")?);
        }
        users_turn = !users_turn;
    }
}

fn words(heaps: &[(Game, u64)], found: &Move) -> String {
    print::words(&heaps[found.index].0, print::are_several(heaps.iter().map(|heap| &heap.0)), found)
}

fn write_position(heaps: &[(Game, u64)], out: &mut Out) -> Result<()> {
    for same in heaps.chunk_by(|a, b| a.0 == b.0) {
        let sizes: Vec<String> = same.iter().map(|heap| heap.1.to_string()).collect();
        writeln!(out, "  {}: {}", same[0].0.title(), sizes.join(" "))?;
    }
    Ok(())
}

/// Asks until the user has moved. `false` says that the user has left.
fn users_move(board: &mut Board<'_>, stalling: &Move, help: &str, out: &mut Out) -> Result<bool> {
    let heaps = board.heaps.clone();
    loop {
        write!(out, "Your move: ")?;
        out.flush()?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut bytes);
        if read.map_err(Error::io("cannot read the move"))? == 0 {
            writeln!(out)?;
            return Ok(false);
        }
        match String::from_utf8_lossy(&bytes).trim().to_lowercase().as_str() {
            "" => {}
            "q" | "quit" | "exit" | "resign" => return Ok(false),
            "?" | "help" => writeln!(out, "{help}")?,
            "hint" => match board.winning_move()? {
                Some(best) => writeln!(out, "To win: {}.", words(&heaps, &best))?,
                None => {
                    writeln!(out, "Every move loses. One is: {}.", words(&heaps, stalling))?;
                }
            },
            text => match read_move(&heaps, text)
                .map_err(Error::input)
                .and_then(|step| board.play(&step))
            {
                Err(problem) if problem.kind() == ErrorKind::Input => {
                    writeln!(out, "Not played: {problem}.")?;
                }
                played => return played.map(|()| true),
            },
        }
    }
}

/// Reads `7 -> 2 3`, `7 2 3`, `take 3 from 7`, or `kayles:7 -> 4` where two games have such a heap.
fn read_move(heaps: &[(Game, u64)], text: &str) -> Result<Move, String> {
    let taking = text.strip_prefix("take").and_then(|rest| rest.split_once("from"));
    let (source, left) = match taking {
        Some((_, source)) => {
            (source.trim().trim_start_matches("the ").trim_start_matches("heap of "), "")
        }
        None => ["->", "→", "=>", " to ", " "]
            .iter()
            .find_map(|mark| text.split_once(mark))
            .ok_or("say what the heap becomes, as in `7 -> 4`")?,
    };
    let (game, heap) = match source.rsplit_once(':') {
        Some((game, heap)) => {
            (Some(game.parse::<Game>().map_err(|error| error.to_string())?), heap)
        }
        None => (None, source),
    };
    let heap = numbers::count(heap)?;
    let to = match taking {
        Some((taken, _)) => vec![
            heap.checked_sub(numbers::count(taken)?).ok_or("the heap does not have that many")?,
        ],
        None if left.trim().is_empty() => Vec::new(),
        None => position::sizes(left.trim())?,
    };
    let mut places = heaps
        .iter()
        .enumerate()
        .filter(|(_, held)| held.1 == heap && game.as_ref().is_none_or(|game| *game == held.0));
    let (index, (first, ..)) =
        places.next().ok_or_else(|| format!("there is no heap of {heap}"))?;
    if places.any(|(_, held)| held.0 != *first) {
        return Err(format!(
            "several games have a heap of {heap}; name one, as in `{first}:{heap}`"
        ));
    }
    Ok(Move::new(index, heap, &to))
}
