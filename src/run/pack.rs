//! Writing a run as a small table, from which all the rest can be regenerated.

use std::path::Path;

use super::answers;
use super::computation::Computation;
use super::kept::Kept;
use super::saver::proof_to_store;
use super::store::Store;
use super::window::Window;
use crate::error::{Error, Result};
use crate::period;
use crate::rules::{Game, StandardForm};
use crate::table::{self, Encoder, Entry, Notes, Table, TableFile};
use crate::tuning::{PACKED_BYTES, SMALL_DEPTH};

/// Writes the table of `run` to `output`. The run is used up, and its own file stays as it is.
pub(super) fn pack(mut run: Computation, output: &Path) -> Result<()> {
    let file = run.store.table().file().expect("only a run with a file is packed");
    let (input, notes, is_small) =
        (file.path().to_owned(), file.notes().clone(), file.bytes() <= PACKED_BYTES);
    let Some(last) = run.len().checked_sub(1) else {
        return Err(Error::input(format!("{} has no heaps yet", input.display())));
    };
    if same_file::is_same_file(&input, output).unwrap_or(false) {
        return Err(refusal(output, "it is the table that is being packed"));
    }
    run.store.check(run.store.len())?;
    let verdict = run.search(Some(last))?;
    let (game, settings) = (run.store.game().clone(), run.store.settings().clone());
    let is_proved = run.is_proved();
    let may_replace = |len: u64| {
        let old = TableFile::read(output)?;
        let cousin = old.game()?;
        if StandardForm::of(&cousin).game != StandardForm::of(&game).game {
            return Err(refusal(output, "it is the table of another game"));
        } else if !old.notes().is_packed && old.bytes() > PACKED_BYTES {
            return Err(refusal(output, "it is a table that is not packed"));
        }
        let old = Computation::new(Store::new(&cousin, &settings, Table::File(Box::new(old))))?;
        if standing(&cousin, old.is_proved(), old.len()) > standing(&game, is_proved, len) {
            Err(refusal(output, "it has come further"))
        } else {
            Ok(())
        }
    };
    let notes = Notes { proved: proof_to_store(&verdict), is_packed: false, ..notes };
    let bound = answers::stored_lower_bound(&mut run, last)?;

    let Computation { store, kept, .. } = &mut run;
    // A window stores the values of fewer `heaps` than its `len`.
    let write = |store: &mut Store, heaps, len, log, notes, journal: &[Entry<'_>]| {
        let (width, rules) = (store.table().width(), game.to_string());
        let mut new = table::Successor::begin(
            output,
            &rules,
            width,
            log,
            || may_replace(len),
            store.watch(),
        )?;
        let mut next = 0;
        while next < heaps {
            store.pass("packing", next, heaps)?;
            let values = store.table_mut().page(next..heaps)?;
            next += values.len() as u64;
            new.append(values)?;
        }
        new.publish(notes, journal)
    };
    let mut folded: Window;
    let window = match kept {
        Kept::Window(window) => window,
        Kept::All(full) => {
            let start = if is_small { None } else { full.window_start(store, SMALL_DEPTH)? };
            let Some(start) = start else {
                // A proved period stands for all the heaps after those of its proof.
                let proof = verdict.proved().and_then(|found| period::heaps_needed(&game, found));
                let heaps = match proof {
                    _ if is_small => last + 1,
                    Some(heaps) if heaps <= last => heaps,
                    _ => return Err(needs_every_value(&input)),
                };
                let mut log = Encoder::default();
                if !full.log.0.is_empty() {
                    full.log.encode(&mut log);
                }
                return write(store, heaps, heaps, log.0, notes, &[]);
            };
            folded = full.fold(store, start, true)?;
            &mut folded
        }
    };
    let heaps = window.thin(store, bound)?;
    if verdict.proved().is_some() && window.verdict().proved() != verdict.proved() {
        return Err(needs_every_value(&input));
    }
    let depth = if notes.depth > 0 { notes.depth } else { window.size().depth };
    let notes = Notes { depth, is_packed: true, proved: proof_to_store(window.verdict()), ..notes };
    write(store, heaps, last + 1, Vec::new(), notes, &window.journal())
}

/// How far a run has come in its standard form. A proof counts for more than any number of heaps.
fn standing(game: &Game, is_proved: bool, len: u64) -> (bool, u64) {
    (is_proved, len.saturating_sub(StandardForm::of(game).shift))
}

fn refusal(output: &Path, reason: &str) -> Error {
    Error::input(format!("cannot write {}: {reason}; name another file", output.display()))
}

fn needs_every_value(input: &Path) -> Error {
    Error::input(format!(
        "{} cannot be made smaller: it needs every value, unless its game splits heaps and has had \
         no rare heap in the second half of the run",
        input.display()
    ))
}
