//! Reading a run from its table, and repairing a table. Nothing stored is believed unchecked.

use std::path::Path;

use super::full::Full;
use super::kept::Kept;
use super::plan::Keep;
use crate::codec::Decoder;
use crate::event::Log;
use crate::period::{self, Period, Verdict};
use crate::stats::Tally;
use crate::table::{Access, Proved, TableFile};
use crate::window::Window;
use crate::work::Work;
use crate::{ErrorKind, Game, Result, tuning};

/// Opens the table at `path`, which must be one of `game`.
pub(super) fn open_file(game: &Game, path: &Path, access: Access<'_>) -> Result<TableFile> {
    let file = TableFile::open(path, access)?;
    if file.rules() != game.to_string() {
        return Err(
            file.unusable(format!("this table holds the game {}, not {game}", file.rules()))
        );
    }
    Ok(file)
}

fn file(work: &Work) -> &TableFile {
    work.table.file().expect("only a run with a file is loaded")
}

/// What the table of `work` is to keep, and what it has kept.
pub(super) fn load(work: &mut Work) -> Result<(Keep, Kept)> {
    let stored = file(work).notes().depth;
    let depth = Some(stored).filter(|&depth| depth > 0 && depth != work.settings.thresholds.depth);
    if file(work).journal_bytes() == 0 {
        let keep = if stored > 0 { Keep::Window { depth } } else { Keep::All };
        return Ok((keep, Kept::All(Box::new(load_full(work)?))));
    }
    let (contents, whole) = Window::read_journal(work)?;
    let window = if whole { Window::restore(work, contents)? } else { None };
    let Some(window) = window else {
        return Err(file(work).damaged("the journal of the window is damaged or cut off"));
    };
    if !window.period_is_pinned(work)? {
        return Err(file(work).damaged("the stored period does not agree with the values"));
    }
    Ok((Keep::Window { depth }, Kept::Window(Box::new(window))))
}

fn stored_log(file: &TableFile) -> Option<Log> {
    match file.stored_log()? {
        [] => Some(Log::default()),
        bytes => Log::decode(&mut Decoder(bytes), u64::MAX),
    }
}

fn load_full(work: &mut Work) -> Result<Full> {
    let log =
        stored_log(file(work)).ok_or_else(|| file(work).damaged("the log of events is damaged"))?;
    let mut full = Full::new(&work.game, Tally::default(), log);
    if let Some(claim) = claimed_period(file(work)).filter(|_| full.formula.is_none()) {
        // Without its proof, a table with a damaged block still serves the other blocks.
        match confirm(work, claim) {
            Ok(verdict) => full.verdict = verdict.unwrap_or(Verdict::None),
            Err(error) if error.kind() == ErrorKind::Damaged => {}
            Err(error) => return Err(error),
        }
    }
    Ok(full)
}

/// The period that a table's header says is proved.
pub(super) fn claimed_period(file: &TableFile) -> Option<Period> {
    let &Proved { period, preperiod, saltus, .. } = file.notes().proved.as_ref()?;
    Some(Period { period, preperiod, saltus })
}

/// The verdict for a stored period, if the values bear it out as far as that is cheap to check.
///
/// A short proof is made again. Of a long one, the last exception and stretches spread over all that
/// the theorem rests on are compared.
fn confirm(work: &mut Work, claim: Period) -> Result<Option<Verdict>> {
    let (len, Period { period, preperiod, .. }) = (work.table.len(), claim);
    if preperiod.saturating_add(period) > len {
        return Ok(None);
    }
    let needed = period::heaps_needed(&work.game, claim);
    if needed.is_some_and(|needed| needed > len) {
        return Ok(None);
    }
    let Some(needed) = needed.filter(|&needed| needed > tuning::PROOF_CHECK) else {
        // A proof with a saltus never takes many heaps, but does not say how many.
        let heaps = needed.unwrap_or(len).min(tuning::PROOF_CHECK);
        let game = work.game.clone();
        let verdict = work.inspect(heaps, |values| period::prove(&game, values))?;
        return Ok(verdict.filter(|verdict| verdict.proved() == Some(claim)));
    };
    let mut agree = |first: u64, count: u64| -> Result<bool> {
        let early = work.table.page(first..first + count)?.to_vec();
        let late = work.table.page(first + period..first + period + early.len() as u64)?.to_vec();
        Ok(early.starts_with(&late))
    };
    if preperiod > 0 && agree(preperiod - 1, 1)? {
        return Ok(None);
    }
    let checked = (needed - period - preperiod).max(1);
    for stretch in 0..tuning::PROOF_STRETCHES {
        let first = preperiod + (checked - 1) / (tuning::PROOF_STRETCHES - 1) * stretch;
        if !agree(first, tuning::BATCH.min(needed - period - first))? {
            return Ok(None);
        }
    }
    Ok(period::restate(&work.game, claim))
}

/// Drops what is damaged in the table of `work`, which is open for repair.
///
/// `recompute` gives a table of the first so many heaps, in memory.
pub(super) fn repair(work: &mut Work, recompute: impl FnOnce(u64) -> Result<Work>) -> Result<()> {
    let (stored, had_journal) = (work.table.len(), file(work).journal_bytes() > 0);
    let (contents, _) = Window::read_journal(work)?;
    let log = stored_log(file(work)).and(file(work).stored_log().map(Vec::from));
    let table = work.table.file_mut().expect("only a file is repaired");
    table.drop_damaged_blocks();
    if table.len() < stored || had_journal {
        (table.notes_mut().proved, table.notes_mut().covered) = (None, 0);
    }
    if had_journal || log.is_none() {
        // A window needs its whole prefix, so the lost part is computed before the journal is read.
        let mut sound =
            (had_journal && table.len() < stored).then(|| recompute(stored)).transpose()?;
        let source = sound.as_mut().unwrap_or(&mut *work);
        let mut window = if had_journal { Window::restore(source, contents)? } else { None };
        if let Some(window) = &mut window
            && !window.period_is_pinned(source)?
        {
            window.forget_period(source);
        }
        let (heaps, width) = (source.table.len(), source.table.width());
        let mut table = work.table.begin(heaps, width, log.unwrap_or_default())?;
        let (source, mut next) = (sound.as_mut().unwrap_or(&mut *work), 0);
        while next < heaps {
            let values = source.table.page(next..heaps)?;
            next += values.len() as u64;
            table.append(values)?;
        }
        work.table
            .replace(table, &window.as_ref().map_or_else(Vec::new, |window| window.journal(0)))?;
    }
    if let Some(claim) = claimed_period(file(work))
        && period::ClosedForm::of(&work.game).is_none()
        && confirm(work, claim)?.is_none()
    {
        work.table.file_mut().expect("only a file is repaired").notes_mut().proved = None;
    }
    let table = work.table.file_mut().expect("only a file is repaired");
    table.resume()?;
    table.checkpoint()?;
    table.wait()
}
