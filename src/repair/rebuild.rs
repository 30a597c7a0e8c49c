//! Making a mended table beside a damaged one.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::Result;
use crate::rules::Game;
use crate::run::{Remains, Run, Trust};
use crate::settings::Settings;
use crate::shard::Shard;
use crate::table::{Draft, Encoder, Log, Notes, Salvaged, TableFile};
use crate::verify::Fault;
use crate::watch::Progress;

/// A table that is open for repair, and what its checksums say of it.
pub(super) struct Damaged<'a> {
    table: Salvaged,
    settings: &'a Settings,
    /// The heaps of the bad blocks.
    stretches: Vec<Range<u64>>,
    log: Option<Log>,
    /// What is left of the window, if there is one.
    window: Option<Remains>,
}

/// One attempt at a mended table.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub trust: Trust,
    /// The time for the checker.
    pub check: Option<Duration>,
    /// The time for computing a window's heaps again, if its last checkpoint is lost.
    pub regain: Option<Duration>,
}

pub(super) struct Rebuilt {
    pub spare: Draft,
    pub heaps_lost: u64,
}

pub(super) enum Checked {
    Sound { in_full: bool },
    Faulty(Fault),
}

/// The same settings for at most this `time`.
fn within(settings: &Settings, time: Option<Duration>) -> Settings {
    time.map_or_else(|| settings.clone(), |time| settings.watched(settings.watch().within(time)))
}

/// Takes the end of a limit for no error.
fn as_far_as_it_goes<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.cuts_short() => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Runs the checker on the table at `path`. If it has a `time`, it leaves half of all that is left.
pub(super) fn check(path: &Path, settings: &Settings, time: Option<Duration>) -> Result<Checked> {
    let half = settings.watch().time_left().map_or(Duration::MAX, |left| left / 2);
    let settings = within(settings, time.map(|time| time.min(half)));
    let verified = Run::load(path, &settings).and_then(|mut run| run.verify_share(Shard::WHOLE));
    Ok(match as_far_as_it_goes(verified)?.map(|verified| (verified.fault, verified.ok)) {
        Some((Some(fault), _)) => Checked::Faulty(fault),
        other => Checked::Sound { in_full: other.is_some_and(|(_, ok)| ok == Some(true)) },
    })
}

impl<'a> Damaged<'a> {
    pub fn open(path: &Path, game: Option<&Game>, settings: &'a Settings) -> Result<Self> {
        let watch = settings.watch();
        let mut table = Salvaged::open(path, game, watch)?;
        let stretches = table.file.damaged_heaps(watch)?;
        let window = Remains::of(&table.file, watch)?;
        Ok(Self { log: table.file.log_of_events(), table, settings, stretches, window })
    }

    /// The damage that the checksums show, apart from that to one copy of the header.
    pub fn describe(&self) -> Vec<String> {
        let mut found = Vec::new();
        let mut add = |is_so, what: &str| found.extend(bool::then(is_so, || what.to_owned()));
        add(self.table.has_lost_header, "both copies of the header were damaged");
        add(self.table.has_damaged_rules, "the rules were damaged");
        add(self.log.is_none(), "the log of events was damaged, and is lost");
        add(self.window.as_ref().is_some_and(Remains::is_damaged), "the journal was damaged");
        if let [first, more @ ..] = &self.stretches[..] {
            let more: u64 = more.iter().map(|heaps| heaps.end - heaps.start).sum();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            add(true, &format!("heaps {} to {}{more} were damaged", first.start, first.end - 1));
        }
        found
    }

    /// Mends a copy of the header from the other, and says so if that was needed.
    pub fn mend_header(&mut self) -> Result<Option<String>> {
        let was_damaged = !self.table.file.has_sound_copies()?;
        self.table.file.resume()?;
        Ok(was_damaged.then(|| "one copy of the header was damaged".into()))
    }

    /// Whether the table still says for sure how many heaps it had.
    pub fn knows_its_heaps(&self) -> bool {
        !self.table.has_lost_header && self.window.as_ref().is_none_or(Remains::is_sure)
    }

    /// Puts `spare` in the table's place. With `keep`, the old file stays under a name that is given.
    pub fn give_way(self, spare: Draft, keep: bool) -> Result<Option<PathBuf>> {
        self.table.file.give_way(spare, keep)
    }

    /// Makes a table of all that is sound and trusted, computes the rest again, and checks it.
    pub fn rebuild(&mut self, attempt: Attempt) -> Result<(Rebuilt, Checked)> {
        let (settings, trust) = (self.settings, attempt.trust);
        let (stored, old) = (self.table.file.len(), self.table.file.notes().clone());
        let had = self.window.as_ref().map_or(stored, Remains::heaps);
        let spare = self.start_spare(trust)?;
        let path = spare.path().to_owned();

        // Until its values are there, the spare keeps them all. A period makes that quicker.
        let proved = old.proved.clone().filter(|_| trust.claims && self.window.is_none());
        self.edit(&path, |file| *file.notes_mut() = Notes { proved, ..Notes::default() })?;
        self.copy_values(&path, trust.heaps.min(stored))?;
        let mut has_window = false;
        if let Some(window) = self.window.as_ref().filter(|_| trust.heaps >= stored) {
            self.compute(&path, stored, settings)?;
            // The journal makes no sense on wrong first values.
            if let faulty @ Checked::Faulty(_) = check(&path, settings, attempt.check)? {
                return Ok((Rebuilt { spare, heaps_lost: had }, faulty));
            }
            let mut spare = self.writer(&path)?;
            spare.notes_mut().is_packed = old.is_packed;
            has_window = window.mend(&self.table.file, spare, &self.table.game, settings, trust)?;
        }
        let usual_depth = if self.window.is_some() { settings.thresholds.depth } else { 0 };
        let depth = if old.depth > 0 { old.depth } else { usual_depth };
        if self.window.is_some() {
            self.edit(&path, |file| file.notes_mut().depth = depth)?;
        }

        // What followed from a wrong value is computed again. So is what a lost checkpoint held,
        // but that may be months of work, which is for a run with checkpoints to do.
        let is_sure = self.window.as_ref().is_none_or(|window| has_window && window.is_sure());
        let time = attempt.regain.filter(|_| !is_sure && trust.heaps == u64::MAX);
        as_far_as_it_goes(self.compute(&path, had, &within(settings, time)))?;

        // What is left to do is brief, and keeps the work so far.
        let unhurried =
            settings.watch().with_time(None).with_observer(|_| ControlFlow::Continue(()));
        let mut run = Run::load(&path, &settings.watched(unhurried))?;
        if old.proved.is_some() && !settings.watch().is_late() {
            // The stored period may have been false, and there may be a true one.
            run.set_limits(settings);
            as_far_as_it_goes(run.verdict(None))?;
        }
        let is_proved = run.info().verdict.proved().is_some();
        let heaps = run.info().last_heap.map_or(0, |last| last + 1);
        let heaps_lost =
            if is_proved && self.window.is_some() { 0 } else { had.saturating_sub(heaps) };
        drop(run);
        self.edit(&path, |file| {
            let proved = file.notes_mut().proved.take().filter(|_| is_proved);
            *file.notes_mut() = Notes { depth, proved, ..old };
        })?;
        Ok((Rebuilt { spare, heaps_lost }, check(&path, settings, attempt.check)?))
    }

    fn start_spare(&self, trust: Trust) -> Result<Draft> {
        let (file, mut log, mut bytes) =
            (&self.table.file, self.log.clone().unwrap_or_default(), Encoder::default());
        log.0.retain(|event| event.heap < trust.heaps);
        if !log.0.is_empty() {
            log.encode(&mut bytes);
        }
        // A wrong value may be all that made the table wide.
        let width = if trust.heaps < file.len() { 1 } else { file.width() };
        file.start_spare(width, bytes.0, self.settings.watch())
    }

    fn writer(&self, path: &Path) -> Result<TableFile> {
        TableFile::write(path, self.settings.watch())
    }

    /// Changes the spare at `path`, and makes a checkpoint.
    fn edit(&self, path: &Path, change: impl FnOnce(&mut TableFile)) -> Result<()> {
        let mut file = self.writer(path)?;
        change(&mut file);
        file.checkpoint().and_then(|()| file.wait())
    }

    /// Copies the sound values below `end` to the spare at `path`. A bad block that comes before a
    /// sound one is computed from the values before it.
    fn copy_values(&mut self, path: &Path, end: u64) -> Result<()> {
        let mut next = 0;
        for bad in self.stretches.clone().into_iter().chain(std::iter::once(end..end)) {
            let stop = bad.start.min(end);
            if next < stop {
                self.compute(path, next, self.settings)?;
                let mut spare = self.writer(path)?;
                while next < stop {
                    self.settings.watch().look(Progress::heaps(next, "copying").of(end))?;
                    let values = self.table.file.page(next..stop)?;
                    next += values.len() as u64;
                    spare.append(values)?;
                }
                spare.checkpoint().and_then(|()| spare.wait())?;
            }
            next = bad.end;
        }
        Ok(())
    }

    /// Takes the spare at `path` to so many heaps, and stores a period that it proves.
    fn compute(&self, path: &Path, heaps: u64, settings: &Settings) -> Result<()> {
        let Some(last) = heaps.checked_sub(1) else { return Ok(()) };
        let mut run = Run::load(path, settings)?;
        // Far into a periodic game, only the period makes further heaps quick.
        if run.info().last_heap.is_some_and(|stored| stored < last) {
            as_far_as_it_goes(run.verdict(None))?;
        }
        run.extend(last)
    }
}
