//! A run and its table file: opening, checkpoints and repair.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Run;
use super::window::Window;
use crate::period::{Proof, Verdict};
use crate::table::{Access, Proved, Table, TableFile};
use crate::values::Values;
use crate::{Error, Game, Period, Result, Settings};

/// The time between checkpoints: a quarter of the run so far, within these bounds.
const SOONEST: Duration = Duration::from_millis(100);
const LATEST: Duration = Duration::from_secs(4);

/// This many new bytes also start a checkpoint, so that the disk keeps up with the engine.
const BACKLOG: u64 = 1 << 23;

/// A journal is written afresh when it has grown by this much.
const JOURNAL_SLACK: u64 = 1 << 24;

/// Opens the table at `path`, which must be one of `game`.
fn open_file(game: &Game, path: &Path, access: Access<'_>) -> Result<TableFile> {
    let file = TableFile::open(path, access)?;
    if file.rules() != game.to_string() {
        return Err(
            file.unusable(format!("this table holds the game {}, not {game}", file.rules()))
        );
    }
    Ok(file)
}

impl Run {
    /// A computation that keeps its values in the file at `path`, and reuses those already there.
    ///
    /// The file is created if need be. It is locked only when new heaps must be computed, so the
    /// stored ones can be read from a read-only file, or while another run adds more.
    pub fn open(game: &Game, path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        TableFile::create_if_absent(path.as_ref(), &game.to_string())?;
        Self::from_file(open_file(game, path.as_ref(), Access::Read)?, game, settings)
    }

    /// The computation in the table at `path`, of whatever game it holds.
    pub fn load(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let file = TableFile::open(path.as_ref(), Access::Read)?;
        let game = file.rules().parse();
        let game =
            game.map_err(|error| file.unusable(format!("its game cannot be read: {error}")))?;
        Self::from_file(file, &game, settings)
    }

    /// Like [`Run::open`], but first drops what is damaged in the table, so that it is computed again.
    ///
    /// A full table is cut back to its last good block. A window run goes back to its last good
    /// checkpoint.
    pub fn repair(game: &Game, path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        let (path, rules) = (path.as_ref(), game.to_string());
        TableFile::create_if_absent(path, &rules)?;
        let mut file = open_file(game, path, Access::Repair(&rules))?;
        let (stored, had_journal) = (file.len(), file.journal_bytes() > 0);
        let entries: Vec<Vec<u8>> = file.journal().0.into_iter().map(Vec::from).collect();
        file.drop_damaged_blocks();
        if file.len() < stored || had_journal {
            (file.notes_mut().proved, file.notes_mut().covered) = (None, 0);
        }
        let mut restored = None;
        if !entries.is_empty() {
            let mut prefix = Self::new(game, settings)?;
            prefix.table.append(file.read(0..file.len())?)?;
            prefix.extend(stored.saturating_sub(1))?;
            let prefix = prefix.table.all()?;
            let entries: Vec<&[u8]> = entries.iter().map(Vec::as_slice).collect();
            restored = Window::restore(&entries, game, prefix);
            if let Some((window, tally)) = &restored {
                file.rewrite(0, prefix, &window.journal(tally))?;
            }
        }
        if had_journal && restored.is_none() {
            file.rewrite(file.len(), Values::U8(&[]), &[])?;
        }
        file.resume()?;
        file.checkpoint()?;
        file.wait()?;
        Self::from_file(file, game, settings)
    }

    fn from_file(mut file: TableFile, game: &Game, settings: &Settings) -> Result<Self> {
        let mut restored = None;
        if file.journal_bytes() > 0 {
            let prefix = file.read(0..file.len())?.to_vec();
            let (entries, whole) = file.journal();
            restored = Window::restore(&entries, game, Values::U32(&prefix)).filter(|_| whole);
            if restored.is_none() {
                return Err(file.damaged("the journal of the window is damaged or cut off"));
            }
        }
        let notes = file.notes().clone();
        let mut run = Self::on(Table::File(Box::new(file)), game, settings);
        if notes.depth > 0 || restored.is_some() {
            (run.fold_at, run.depth) = (Some(0), notes.depth.max(1));
        }
        if let Some((window, tally)) = restored {
            (run.window, run.tally) = (Some(window), tally);
            run.judge_window();
        } else if let Some(Proved { period, preperiod, saltus, proof }) = notes.proved {
            run.adopt(Verdict::Proved(Period { period, preperiod, saltus }, Proof::new(proof)));
        }
        Ok(run)
    }

    /// Takes over a proved verdict, if the table holds the values that it reduces every heap to.
    fn adopt(&mut self, verdict: Verdict) {
        let held = |found: Period| found.preperiod.saturating_add(found.period) <= self.table.len();
        if self.window.is_none()
            && self.verdict.proved().is_none()
            && verdict.proved().is_some_and(held)
        {
            self.verdict = verdict;
        }
    }

    /// Becomes the table's writer. Tells whether the run had to be read from the table again.
    pub(super) fn claim(&mut self) -> Result<bool> {
        let Some(file) = self.table.file().filter(|file| !file.is_writer()) else {
            return Ok(false);
        };
        let mut file = open_file(&self.game, file.path(), Access::Write)?;
        file.resume()?;
        let fresh = Self::from_file(file, &self.game, &self.settings)?;
        let old = std::mem::replace(self, fresh);
        (self.observer, self.counting) = (old.observer, old.counting);
        self.fold_at = self.fold_at.or(old.fold_at);
        self.adopt(old.verdict);
        Ok(true)
    }

    /// Does `work`, and then makes what was computed last, whether or not the work failed.
    pub(super) fn saving<T, E: From<Error>>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let outcome = work(self);
        let started = self.checkpoint();
        let finished = self.table.file().map_or(Ok(()), TableFile::wait);
        let answer = outcome?;
        started.and(finished)?;
        Ok(answer)
    }

    pub(super) fn checkpoint_if_due(&mut self) -> Result<()> {
        let Some(backlog) = self.table.file().and_then(|file| file.backlog()) else {
            return Ok(());
        };
        let interval = (self.pace.started.elapsed() / 4).clamp(SOONEST, LATEST);
        if backlog >= BACKLOG || self.pace.saved.elapsed() >= interval {
            self.checkpoint()?;
        }
        Ok(())
    }

    /// Starts a checkpoint, if there is anything new.
    fn checkpoint(&mut self) -> Result<()> {
        let Some(file) = self.table.file().filter(|file| file.is_writer()) else { return Ok(()) };
        self.pace.saved = Instant::now();
        let (heaps, time) =
            (std::mem::take(&mut self.pace.heaps), std::mem::take(&mut self.pace.time));
        let notes = file.notes_mut();
        notes.milliseconds = notes.milliseconds.saturating_add(time.as_millis() as u64);
        if heaps > 0 && (time >= SOONEST || notes.milliseconds < 1000) {
            notes.rate = (heaps as f64 / time.as_secs_f64()) as u64;
        }
        if let Verdict::Proved(Period { period, preperiod, saltus }, ref proof) = self.verdict {
            notes.proved = Some(Proved { period, preperiod, saltus, proof: proof.to_string() });
        }
        if let Some(window) = self.window.as_mut().filter(|window| window.logged != window.len) {
            let live = 2 * (window.snapshots.len() * window.reach) as u64;
            if window.logged == 0 || file.journal_bytes() > live + JOURNAL_SLACK {
                file.rewrite(file.len(), Values::U8(&[]), &window.journal(&self.tally))?;
            } else {
                file.log(&window.entries_after(window.logged, &self.tally))?;
            }
            window.logged = window.len;
        }
        file.checkpoint()
    }

    /// Leaves a window's journal without the entries that later ones have replaced.
    pub(super) fn tidy(&mut self) -> Result<()> {
        let (Some(window), Some(file)) = (&self.window, self.table.file()) else { return Ok(()) };
        let journal = window.journal(&self.tally);
        if file.journal_bytes() == journal.iter().map(|entry| 8 + entry.len() as u64).sum::<u64>() {
            return Ok(());
        }
        file.rewrite(file.len(), Values::U8(&[]), &journal)
    }
}
