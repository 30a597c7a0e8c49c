//! `sprague play --misere`

use std::io::Write;
use std::time::Duration;

use serde_json::json;
use sprague::misere::{Limits, Method};
use sprague::{Game, play};

use super::print;
use crate::cli::misere::watched;
use crate::cli::{Failure, Global, Out, Outcome, output};

/// Prints the misère outcome and winning moves of a sum of heaps.
pub fn run(
    heaps: &[(Game, u64)],
    time: Duration,
    max_moves: usize,
    global: &Global,
    out: &mut Out,
) -> Outcome {
    let limits = Limits::default().time(time);
    let found = watched(limits, |search| search.analyse(heaps, max_moves));
    let found = found.map_err(|stop| {
        Failure::fault(format!(
            "no answer, because {stop}. No verified misère quotient covers these heaps, and the \
             search of their game tree did not finish; `sprague quotient GAME` shows how far a \
             game's quotient reaches"
        ))
    })?;
    let (method, reason) = match found.method {
        Method::Bouton => ("bouton", "Bouton's rule".into()),
        Method::Quotient { order, .. } => {
            ("quotient", format!("a verified quotient of order {order}"))
        }
        _ => ("search", "a search of the game tree".into()),
    };
    if global.json {
        let heap = |(game, heap): &(Game, u64)| json!({ "game": game.to_string(), "heap": heap });
        return output::json(
            out,
            &json!({
                "misere": true,
                "heaps": heaps.iter().map(heap).collect::<Vec<_>>(),
                "outcome": found.outcome,
                "moves": print::moves_json(heaps, &found.moves),
                "moves_cut": found.cut,
                "method": method,
            }),
        );
    }
    for run in heaps.chunk_by(|a, b| a.0 == b.0) {
        let sizes: Vec<String> = run.iter().map(|heap| heap.1.to_string()).collect();
        writeln!(out, "{}: {}", run[0].0.title(), sizes.join(" + "))?;
    }
    writeln!(out, "Misère play, decided by {reason}.")?;
    print::write_moves(out, heaps, found.outcome, &found.moves, found.cut)?;
    if found.outcome == play::Outcome::N && found.moves.is_empty() && !found.cut {
        writeln!(out, "No move is left: the other player has moved last, and lost.")?;
    }
    Ok(())
}
