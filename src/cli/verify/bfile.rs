//! `sprague verify --bfile`

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use sprague::report::{BFile, BFileError, Fit, WrongTerm};

use crate::cli::failure::note;
use crate::cli::numbers::grouped;
use crate::cli::{Failure, Global, Out, Outcome, Source, input, output, progress};

#[derive(Serialize)]
struct Answer {
    game: String,
    ok: bool,
    terms: usize,
    offset: i128,
    first_heap: Option<u64>,
    first_wrong: Option<Wrong>,
    /// The heap of the first term, if all terms match from there.
    matches_from: Option<u64>,
}

#[derive(Serialize)]
struct Wrong {
    line: usize,
    n: i128,
    heap: u64,
    found: u128,
    expected: u128,
}

/// Checks a b-file. `from` is the heap of its first term, if that is not the term's index.
pub fn run(
    source: &Source,
    file: &Path,
    from: Option<u64>,
    global: &Global,
    out: &mut Out,
) -> Outcome {
    let name = input::name(file);
    let bfile = BFile::parse(&input::read_text(file)?).map_err(|error| match error {
        BFileError::Numbering { .. } => Failure::fault(format!("{name}: {error}")),
        _ => Failure::usage(format!("{name}: {error}")),
    })?;
    if bfile.headings() > 0 {
        note(format!("note: {name} has text before its terms; the OEIS needs a # before that"));
    }
    let (terms, offset) = (bfile.terms().len(), bfile.offset());
    let first_heap = from.or(bfile.first_heap());
    let mut run = source.open(global)?;
    let watch = progress::watch(&mut run, first_heap.map(|heap| heap.saturating_add(terms as u64)));
    let wrong = first_heap.map(|heap| bfile.first_wrong(&mut run, heap)).transpose()?.flatten();
    let right_from = first_heap.filter(|_| wrong.is_none());
    let fit = match right_from {
        Some(_) => None,
        None => bfile.best_fit(&mut run, first_heap.unwrap_or(0))?,
    };
    drop(watch);

    let game = source.game.title();
    if global.json {
        let first_wrong =
            wrong.clone().map(|WrongTerm { line, index, heap, found, expected, .. }| Wrong {
                line,
                n: index,
                heap,
                found,
                expected,
            });
        let whole_fit = fit.filter(|fit| fit.terms == terms).map(|fit| fit.first_heap);
        let answer = Answer {
            game: source.game.to_string(),
            ok: right_from.is_some(),
            terms,
            offset,
            first_heap,
            first_wrong,
            matches_from: right_from.or(whole_fit),
        };
        output::json(out, &answer)?;
    } else if let Some(first) = right_from {
        let (count, last) = (grouped(terms as u64), first + (terms as u64 - 1));
        match terms {
            1 => writeln!(out, "{name}: its one term matches {game}, heap {first}.")?,
            _ => writeln!(out, "{name}: all {count} terms match {game}, heaps {first} to {last}.")?,
        }
    }
    if right_from.is_some() {
        return Ok(());
    }
    let mismatch = match wrong {
        Some(WrongTerm { line, index, heap, found, expected, .. }) => {
            format!(
                "line {line}: a({index}) is {found}, but heap {heap} of {game} has value {expected}"
            )
        }
        None => format!("its first term is a({offset}), and there is no heap {offset}"),
    };
    let other = fit.filter(|fit| Some(fit.first_heap) != first_heap);
    let hint = other.map(|fit| hint(fit, &bfile)).unwrap_or_default();
    Err(Failure::fault(format!("{name}: {mismatch}{hint}")))
}

fn hint(Fit { first_heap, terms, .. }: Fit, bfile: &BFile) -> String {
    let all = bfile.terms().len();
    let which = if terms == all { "All".into() } else { format!("{} of", grouped(terms as u64)) };
    format!(
        "\n{which} {} terms match at another offset, with a({}) as heap {first_heap}; \
         check that with --from {first_heap}.",
        grouped(all as u64),
        bfile.offset()
    )
}
