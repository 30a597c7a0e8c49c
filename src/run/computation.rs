//! The state of a run, and every step that changes it: computing, folding, unfolding and saving.
//!
//! Which step comes next is for [`plan`] to say.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::kept::Kept;
use super::listener::Listener;
use super::load::load;
use super::plan::{self, Keep, Need, Place, Plan, RareHeaps, Request, Shortage, Standing, plan};
use super::saver::Saver;
use super::store::Store;
use super::view::{self, Cousin, Shift, View};
use super::window::Outgrown;
use crate::engine::Driver;
use crate::error::{Error, ErrorKind, Result};
use crate::period::Verdict;
use crate::rules::Game;
use crate::stats::Tally;
use crate::table::{Event, Log, Replacement, Table, TableFile};
use crate::tuning;

/// Whoever is told, in words, of what a user may not expect.
type Notify = Box<dyn FnMut(&str) + Send>;

pub(super) struct Computation {
    pub store: Store,
    pub kept: Kept,
    /// The game that was asked about, if it is not the table's own.
    pub cousin: Option<Cousin>,
    keep: Keep,
    /// Whether the caller has allowed the file to be folded, and to take all of the disk.
    owns_file: bool,
    /// The free bytes of the disk that queries leave. It is fixed when they first need room.
    disk_to_leave: Option<u64>,
    /// The file that a query has outgrown, while the run goes on in memory.
    left_file: Option<PathBuf>,
    saver: Saver,
    listener: Option<Listener>,
    notify: Option<Notify>,
}

impl Computation {
    /// Goes on from whatever the table of `store` holds.
    pub fn new(mut store: Store) -> Result<Self> {
        let (keep, kept) = match store.table().file() {
            None => (Keep::All, Kept::all(&store, Tally::new(store.watch()), Log::default())),
            Some(_) => load(&mut store)?,
        };
        Ok(Self {
            store,
            kept,
            cousin: None,
            keep,
            owns_file: false,
            disk_to_leave: None,
            left_file: None,
            saver: Saver::default(),
            listener: None,
            notify: None,
        })
    }

    /// From now on answers for `game`, which is the table's own or its cousin.
    pub fn serve(&mut self, game: &Game) -> Result<()> {
        let stored = self.store.game();
        self.cousin = (game != stored).then(|| Cousin::new(game, stored));
        self.restate()
    }

    /// Brings a cousin's verdict up to date.
    pub fn restate(&mut self) -> Result<()> {
        let Self { cousin, kept, store, .. } = self;
        cousin.as_mut().map_or(Ok(()), |cousin| cousin.restate(kept, store))
    }

    /// The game that was asked about.
    pub fn game(&self) -> &Game {
        self.cousin.as_ref().map_or(self.store.game(), |cousin| &cousin.game)
    }

    /// The verdict for that game.
    pub fn verdict(&self) -> &Verdict {
        self.cousin.as_ref().map_or(self.kept.verdict(), |cousin| &cousin.verdict)
    }

    pub fn shift(&self) -> Shift {
        self.cousin.as_ref().map(|cousin| cousin.shift).unwrap_or_default()
    }

    pub fn view(&mut self) -> View<'_> {
        View { shift: self.shift(), kept: &mut self.kept, store: &mut self.store }
    }

    /// The number of heaps that are stored, or that the window has passed.
    pub fn len(&self) -> u64 {
        self.kept.len(&self.store)
    }

    /// The same, but a formula counts as one period of heaps.
    pub fn heaps_computed(&self) -> u64 {
        let formula = if let Kept::All(full) = &self.kept { full.formula } else { None };
        let period = formula.map(|formula| formula.period());
        self.len().max(period.map_or(0, |found| found.preperiod + found.period))
    }

    pub fn is_proved(&self) -> bool {
        self.kept.verdict().proved().is_some()
    }

    /// Whether the value of `heap` can be had with no new computing.
    pub fn has(&self, heap: u64) -> bool {
        heap < self.len() || self.is_proved()
    }

    pub fn path(&self) -> Option<&Path> {
        self.store.table().file().map(TableFile::path).or(self.left_file.as_deref())
    }

    /// The least depth of the window, if the run is to keep one.
    pub fn wanted_depth(&self) -> Option<u64> {
        let Keep::Window { depth } = self.keep else { return None };
        Some(depth.unwrap_or_else(|| self.store.settings().depth()))
    }

    pub fn on_event(&mut self, mut tell: impl FnMut(Event) + Send + 'static) {
        let shift = self.cousin.as_ref().map(|cousin| cousin.shift);
        let tell = Box::new(move |event| view::restated(event, shift).map_or((), &mut tell));
        self.listener = Some(Listener::new(tell, &self.kept, &self.store));
    }

    pub fn on_note(&mut self, notify: Notify) {
        self.notify = Some(notify);
    }

    /// Does one call of the API, which ends at heap `goal`, and saves what it computed, even if it failed.
    pub fn call<T, E: From<Error>>(
        &mut self,
        goal: Option<u64>,
        work: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = self.len();
        self.store.begin(before, goal);
        let outcome = work(self);
        let added = self.len().saturating_sub(before);
        let saved = match outcome {
            Ok(_) if self.saver.may_wait(added) => Ok(()),
            // Finished work leaves a tidy journal. Whoever stops a run should not have to wait for that.
            Ok(_) if added > tuning::SMALL_CALL_HEAPS && !self.store.watch().is_late() => {
                self.save(0)
            }
            Ok(_) if added > 0 => self.save(tuning::JOURNAL_SLACK),
            _ => self.save(u64::MAX),
        };
        let restated = self.restate();
        let answer = outcome?;
        saved.and(restated)?;
        Ok(answer)
    }

    /// Makes a checkpoint and waits for it. `slack` is how much of a journal may be out of date.
    pub fn save(&mut self, slack: u64) -> Result<()> {
        let Some(file) = self.store.table_mut().file_mut().filter(|file| file.is_writer()) else {
            return Ok(());
        };
        let started = self.saver.start(file, &mut self.kept, slack);
        let finished = file.wait();
        self.saver.finished();
        started.and(finished)
    }

    pub fn save_if_due(&mut self) -> Result<()> {
        match self.store.table_mut().file_mut() {
            Some(file) if file.is_writer() && self.saver.is_due(file, &self.kept) => {
                self.saver.start(file, &mut self.kept, tuning::JOURNAL_SLACK)
            }
            _ => Ok(()),
        }
    }

    /// Becomes the table's writer, and tells whether the run was read from the table again for that.
    ///
    /// Another run may have changed the table in any way since it was opened.
    pub fn claim(&mut self) -> Result<bool> {
        let Some(file) = self.store.table().file().filter(|file| !file.is_writer()) else {
            return Ok(false);
        };
        let file = TableFile::write(file.path(), self.store.watch())?.of_game(self.store.game())?;
        self.read_again(file).map(|()| true)
    }

    /// Goes back to the file that a query has left, if there is one.
    pub fn return_to_file(&mut self) -> Result<()> {
        let Some(path) = &self.left_file else { return Ok(()) };
        self.read_again(TableFile::read(path)?.of_game(self.store.game())?)?;
        self.left_file = None;
        Ok(())
    }

    /// Takes the run from `file` in place of the present one, which stays if that fails.
    fn read_again(&mut self, file: TableFile) -> Result<()> {
        let (is_writer, store) = (file.is_writer(), &mut self.store);
        let old = std::mem::replace(store.table_mut(), Table::File(Box::new(file)));
        let mut read = || {
            if is_writer {
                store.check(store.len())?;
                store.table_mut().file_mut().map_or(Ok(()), TableFile::resume)?;
            }
            load(store)
        };
        let (keep, mut kept) = read().inspect_err(|_| *self.store.table_mut() = old)?;
        if let (Kept::All(full), Kept::All(before)) = (&mut kept, &self.kept)
            && let Some(found) = before.verdict.proved()
            && found.preperiod + found.period <= self.store.len()
        {
            full.verdict = before.verdict.clone();
        }
        (self.keep, self.kept) = (keep, kept);
        self.listener = self.listener.take().map(|old| old.renewed(&self.kept, &self.store));
        Ok(())
    }

    /// From now on folds the file when it would fold a run in memory.
    pub fn allow_folding(&mut self) {
        self.owns_file = true;
    }

    /// From now on keeps only a window, of at least this depth.
    pub fn keep_window(&mut self, depth: Option<u64>) -> Result<()> {
        if let Some(depth) = depth {
            let bytes = depth.saturating_mul(tuning::BYTES_PER_DEPTH / 2);
            let alone = self.store.watch().with_budget(self.store.watch().budget());
            alone.lease(bytes, format_args!("a window of depth {depth}"))?;
        }
        self.return_to_file()?;
        self.claim()?;
        self.allow_folding();
        let before = if let Keep::Window { depth } = self.keep { depth } else { None };
        self.choose_window(depth.map(|depth| depth.max(1)).or(before));
        let is_proved = self.is_proved();
        match (&mut self.kept, depth) {
            (Kept::All(full), _) => full.next_fold = 0,
            (Kept::Window(window), Some(depth)) if depth > window.size().depth && !is_proved => {
                match window.can_deepen(depth) {
                    true => window.deepen(&mut self.store, depth)?,
                    false => self.unfold(None)?,
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn choose_window(&mut self, depth: Option<u64>) {
        self.keep = Keep::Window { depth };
        let usual = self.store.settings().thresholds.depth;
        if let Some(file) = self.store.table_mut().file_mut() {
            file.notes_mut().depth = depth.unwrap_or(usual);
        }
    }

    /// The bytes that the run may still write to the disk.
    fn disk_room(&mut self) -> u64 {
        let free = self.store.table().file().map_or(0, TableFile::available_space);
        if self.owns_file {
            return free;
        }
        free.saturating_sub(*self.disk_to_leave.get_or_insert(free - plan::share_of_disk(free)))
    }

    /// Lets queries add nothing to the disk.
    #[cfg(test)]
    pub fn leave_whole_disk(&mut self) {
        self.disk_to_leave = Some(u64::MAX);
    }

    /// What to do next for a request. A window only ever goes on.
    fn plan(&mut self, request: Request) -> Plan {
        let (heaps, width) = (self.store.len(), self.store.table().width() as u64);
        let Kept::All(full) = &self.kept else { return Plan::Store };
        let (rare_heaps, engine) = (full.rare_heaps(self.store.game()), full.engine_bytes());
        let place = if self.store.table().file().is_some() {
            // A few more heaps are not worth asking the system about.
            let is_near = request.last < heaps + tuning::BATCH;
            let room =
                if is_near { u64::MAX } else { self.disk_room().saturating_add(heaps * width) };
            if self.owns_file { Place::OwnFile { room } } else { Place::BorrowedFile { room } }
        } else {
            Place::Memory
        };
        let (game, settings) = (self.store.game(), self.store.settings());
        let standing = Standing {
            heaps,
            width,
            keep: self.keep,
            rare_heaps,
            place,
            memory: settings.watch().room().saturating_add(engine + self.store.table().leased()),
            engine_per_heap: Driver::bytes_to_start(game, 1),
            engine_most: Driver::bytes_once_settled(game, settings, request.last),
            fold_at: settings.thresholds.fold_at,
        };
        plan(request, standing)
    }

    /// Refuses a request that cannot be met, before any of it is answered.
    pub fn admit(&mut self, request: Request) -> Result<()> {
        while !self.has(request.last) {
            match self.plan(request) {
                Plan::Store | Plan::FoldAt(_) => break,
                _ => self.approach(request, request.last.saturating_add(1))?,
            }
        }
        Ok(())
    }

    /// Computes until the heaps of `request` are at hand.
    pub fn provide(&mut self, request: Request) -> Result<()> {
        while !self.has(request.last) {
            self.approach(request, request.last.saturating_add(1))?;
        }
        Ok(())
    }

    /// Computes the heaps up to `last`, and stores them if every value is kept.
    pub fn extend(&mut self, last: u64) -> Result<()> {
        self.return_to_file()?;
        self.claim()?;
        let owned_file = std::mem::replace(&mut self.owns_file, true);
        let mut outcome = Ok(());
        if self.keep != Keep::All || self.kept.window().is_some() {
            outcome = self.provide(Request { last, need: Need::Counts });
        } else {
            while outcome.is_ok() && self.len() <= last {
                outcome =
                    self.approach(Request { last, need: Need::Stored }, last.saturating_add(1));
            }
        }
        self.owns_file = owned_file;
        outcome
    }

    /// Computes heaps until a period is proved or heap `last` is reached.
    pub fn search(&mut self, last: Option<u64>) -> Result<Verdict> {
        let end = match last {
            Some(last) => last.saturating_add(1),
            // With no heap to reach, a table that another run extends is taken as it is.
            None if self.store.table().file().is_some_and(TableFile::is_busy) => self.len(),
            None => u64::MAX,
        };
        let request = Request { last: end.saturating_sub(1), need: Need::Period };
        let mut next_look = 0;
        while !self.is_proved() {
            let reached = self.len().min(end);
            if let Kept::All(full) = &mut self.kept
                && reached >= next_look.min(end)
            {
                // The last verdict is an answer, so it must rest on sound values.
                next_look = full.examine(&mut self.store, reached, reached == end)?;
            }
            if reached == end || self.is_proved() {
                break;
            }
            let target = if self.kept.window().is_some() { end } else { next_look.min(end) };
            self.approach(request, target)?;
        }
        Ok(self.kept.verdict().clone())
    }

    /// Takes the next step that the plan calls for, towards heap `end`. It may prove a period instead.
    pub fn approach(&mut self, request: Request, mut end: u64) -> Result<()> {
        if let Kept::All(full) = &mut self.kept
            && request.need != Need::Period
        {
            full.try_proof(&mut self.store, Some(request.last))?;
            if self.is_proved() && request.need != Need::Stored {
                return Ok(());
            }
        }
        let fold_at = match self.plan(request) {
            Plan::Store => None,
            Plan::FoldAt(heaps) => Some(heaps),
            Plan::LeaveFile => return self.leave_file(),
            Plan::TryPeriodThenRefuse(shortage) => {
                // No time is foretold for a heap that may yet be refused.
                self.store.set_goal(None);
                self.try_period(request, shortage)?;
                self.store.set_goal(Some(request.last));
                return Ok(());
            }
            Plan::Refuse(shortage) => return Err(shortage.refusal(None, true)),
        };
        if self.claim()? {
            return Ok(()); // Another run may have done the work since the table was opened.
        }
        if self.kept.window().is_none() && request.need != Need::Period {
            let heaps = request.last.saturating_add(1);
            self.store.table_mut().expect(fold_at.map_or(heaps, |at| at.min(heaps)))?;
        }
        match fold_at {
            Some(heaps) if self.len() < heaps => end = end.min(heaps),
            Some(_) => end = end.min(self.fold()?),
            None => {}
        }
        self.compute(end, request.need == Need::Counts || fold_at.is_some())
    }

    /// Works for a few seconds on a request that does not fit, and refuses it if it still does not.
    fn try_period(&mut self, request: Request, shortage: Shortage) -> Result<()> {
        let is_in_doubt = |run: &mut Self| {
            !run.has(request.last) && matches!(run.plan(request), Plan::TryPeriodThenRefuse(_))
        };
        // A period is not worth filling a table for.
        let (started, longest) = (Instant::now(), 2 * self.store.settings().thresholds.fold_at);
        while started.elapsed() < tuning::TRIAL && self.len() <= longest {
            if !self.claim()? {
                match self.compute(request.last.saturating_add(1), false) {
                    Err(error) if error.kind() == ErrorKind::Memory => break,
                    outcome => outcome?,
                }
            }
            if let Kept::All(full) = &mut self.kept {
                full.try_proof(&mut self.store, Some(request.last))?;
            }
            if !is_in_doubt(self) {
                return Ok(());
            }
        }
        let Kept::All(full) = &mut self.kept else { return Ok(()) };
        full.try_proof(&mut self.store, None)?;
        full.find_sparse(&mut self.store)?;
        let window_would_do = full.rare_heaps(self.store.game()) == RareHeaps::Few;
        match is_in_doubt(self) {
            true => Err(shortage.refusal(Some(self.len()), window_would_do)),
            false => Ok(()),
        }
    }

    /// Does a slice of the heaps below `end`. With `counting`, they are counted as they go by.
    fn compute(&mut self, mut end: u64, counting: bool) -> Result<()> {
        let (started, before) = (Instant::now(), self.len());
        // Events are read off the counts.
        let has_events = self.listener.is_some() && self.store.game().splitting().is_some();
        let outcome = match &mut self.kept {
            Kept::All(full) => {
                if self.store.table().file().is_some() && !self.owns_file {
                    end = end.min(plan::stretch_end(before));
                }
                full.step(&mut self.store, end, counting || has_events).map(|method| (method, None))
            }
            Kept::Window(window) => window.step(&mut self.store, end).map(|rare| ("window", rare)),
        };
        self.saver.add(self.len().saturating_sub(before), started.elapsed());
        self.announce();
        let (method, outgrown) = outcome?;
        if let Some(Outgrown(value)) = outgrown {
            self.unfold(Some(value))?;
        }
        self.save_if_due()?;
        self.store.report(self.len(), method)
    }

    /// Folds into a window if the game allows one now, or says at which heap to try again.
    fn fold(&mut self) -> Result<u64> {
        let depth = self.wanted_depth().unwrap_or(self.store.settings().depth());
        let Kept::All(full) = &mut self.kept else { return Ok(u64::MAX) };
        let Some(start) = full.window_start(&mut self.store, depth)? else {
            return Ok(if full.next_fold > self.store.len() { full.next_fold } else { u64::MAX });
        };
        let borrowed = self.store.table().file().filter(|_| !self.owns_file);
        let (borrowed, heaps) = (borrowed.map(|file| file.path().to_owned()), self.len());
        if borrowed.is_some() {
            self.save(u64::MAX)?;
        }
        if let Kept::All(full) = &mut self.kept {
            self.kept =
                Kept::Window(Box::new(full.fold(&mut self.store, start, borrowed.is_some())?));
        }
        match borrowed {
            Some(path) => self.note_leaving(path, heaps),
            // The file is a window now, for whoever opens it next.
            None if self.keep == Keep::All && self.path().is_some() => self.choose_window(None),
            None => {}
        }
        Ok(u64::MAX)
    }

    /// Keeps every value again, and the `next` if it is known.
    fn unfold(&mut self, next: Option<u32>) -> Result<()> {
        let disk_room = self.disk_room();
        if let Kept::Window(window) = &mut self.kept {
            let (tally, log) = window.unfold(&mut self.store, next, disk_room)?;
            self.kept = Kept::all(&self.store, tally, log);
            self.announce();
        }
        Ok(())
    }

    /// Goes on in memory: in a window if the game allows one, and else with a copy of the values.
    fn leave_file(&mut self) -> Result<()> {
        self.fold()?;
        let Some(file) = self.store.table().file() else { return Ok(()) };
        let (path, heaps, width) = (file.path().to_owned(), file.len(), file.width());
        self.save(u64::MAX)?;
        let what = format!("{} may take no more of its disk, so going on", path.display());
        drop(self.store.watch().lease(heaps * width as u64, what)?);
        let (mut copy, mut next) = (Replacement::in_memory(heaps, width, self.store.watch())?, 0);
        while next < heaps {
            let values = self.store.table_mut().page(next..heaps)?;
            next += values.len() as u64;
            copy.append(values)?;
            self.store.pass("reading", next, heaps)?;
        }
        self.store.table_mut().replace(copy, &[])?;
        self.note_leaving(path, heaps);
        Ok(())
    }

    fn note_leaving(&mut self, path: PathBuf, heaps: u64) {
        if let Some(notify) = &mut self.notify {
            notify(&format!(
                "{} keeps its {heaps} heaps; the rest would take too much of the disk, and are \
                 computed in memory",
                path.display()
            ));
        }
        self.left_file = Some(path);
    }

    fn announce(&mut self) {
        if let Some(listener) = &mut self.listener {
            listener.catch_up(&self.kept, &self.store);
        }
    }
}

impl Drop for Computation {
    /// Saves the heaps that quick calls have left to a later checkpoint.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = self.save(u64::MAX);
        }
    }
}
