//! `sprague play --interactive`

use std::io::{self, BufRead, Read, Write};

use sprague::Game;
use sprague::play::{self, Move, Sum};

use super::{position, print};
use crate::cli::{Failure, Out, Outcome, numbers};

const HELP: &str = "Type a heap and what it becomes: `7 -> 4`, `7 -> 2 3` or `7 -> 0`; or \
                    `take 3 from 7`.\nAlso `hint`, `help` and `quit`. Whoever cannot move loses.";

/// Input past this many bytes counts as the next line.
const MAX_LINE: u64 = 1 << 16;

pub fn run(mut sum: Sum, second: bool, out: &mut Out) -> Outcome {
    writeln!(out, "{HELP}")?;
    let mut users_turn = !second;
    loop {
        write_position(&sum, out)?;
        let Some(best) = sum.best_move() else {
            let result =
                if users_turn { "You cannot move. I win." } else { "I cannot move. You win." };
            return Ok(writeln!(out, "{result}")?);
        };
        if !users_turn {
            writeln!(out, "My move: {}.", print::words(&heaps(&sum), &best))?;
            sum.play(&best)?;
        } else if !users_move(&mut sum, &best, out)? {
            return Ok(writeln!(out, "The game is left unfinished.")?);
        }
        users_turn = !users_turn;
    }
}

fn heaps(sum: &Sum) -> Vec<(Game, u64)> {
    sum.heaps().map(|(game, heap, _)| (game.clone(), heap)).collect()
}

fn write_position(sum: &Sum, out: &mut Out) -> Outcome {
    for same in heaps(sum).chunk_by(|a, b| a.0 == b.0) {
        let sizes: Vec<String> = same.iter().map(|heap| heap.1.to_string()).collect();
        writeln!(out, "  {}: {}", same[0].0.title(), sizes.join(" "))?;
    }
    Ok(())
}

/// Asks until the user has moved. `false` says that the user has left.
fn users_move(sum: &mut Sum, best: &Move, out: &mut Out) -> Outcome<bool> {
    loop {
        write!(out, "Your move: ")?;
        out.flush()?;
        let mut bytes = Vec::new();
        let read = io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut bytes);
        if read.map_err(|error| Failure::fault(format!("cannot read the move: {error}")))? == 0 {
            writeln!(out)?;
            return Ok(false);
        }
        match String::from_utf8_lossy(&bytes).trim().to_lowercase().as_str() {
            "" => {}
            "q" | "quit" | "exit" | "resign" => return Ok(false),
            "?" | "help" => writeln!(out, "{HELP}")?,
            "hint" => {
                let kind = if sum.outcome() == play::Outcome::N {
                    "To win"
                } else {
                    "Every move loses. One is"
                };
                writeln!(out, "{kind}: {}.", print::words(&heaps(sum), best))?;
            }
            text => match read_move(sum, text)
                .and_then(|step| sum.play(&step).map_err(|error| error.to_string()))
            {
                Ok(()) => return Ok(true),
                Err(problem) => writeln!(out, "Not played: {problem}.")?,
            },
        }
    }
}

/// Reads `7 -> 2 3`, `7 2 3`, `take 3 from 7`, or `kayles:7 -> 4` where two games have such a heap.
fn read_move(sum: &Sum, text: &str) -> Result<Move, String> {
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
    let mut places = sum
        .heaps()
        .enumerate()
        .filter(|(_, held)| held.1 == heap && game.as_ref().is_none_or(|game| game == held.0));
    let (index, (first, ..)) =
        places.next().ok_or_else(|| format!("there is no heap of {heap}"))?;
    if places.any(|(_, held)| held.0 != first) {
        return Err(format!(
            "several games have a heap of {heap}; name one, as in `{first}:{heap}`"
        ));
    }
    Ok(Move::new(index, heap, &to))
}
