//! A computation from start to checkpoint: an engine, a table and the search for a period.
//!
//! This file is the public face. `computation` holds the state and every step that changes it, and
//! `plan` decides between the two ways to keep values: `full` and `window`. `view` restates the
//! answers for a cousin of the table's game.

mod answers;
mod beyond;
mod check;
mod computation;
mod full;
mod info;
mod kept;
mod listener;
mod load;
mod pack;
mod plan;
mod saver;
mod score;
mod store;
#[cfg(test)]
mod tests;
mod view;
mod window;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Instant;

pub(crate) use info::Outlook;
pub use info::{Info, Summary};
pub(crate) use score::score;
pub use window::WindowInfo;
pub(crate) use window::{Remains, Trust};

use self::computation::Computation;
use self::plan::{Need, Request};
use self::store::Store;
use crate::error::{Error, ErrorKind, Result};
use crate::period::score::MOST_RARE_HEAPS;
use crate::period::{PeriodReport, Verdict};
use crate::rules::Game;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::stats::{Source, Stats};
use crate::table::{Event, Table, TableFile};
use crate::tuning;
use crate::values::Batch;
use crate::verify::{Answers, Questions, Verified};
use crate::watch::Watch;

/// The nim-values of one game, computed as far as they are asked for.
///
/// Once a period is proved, any heap is answered at once. A run obeys the time, the memory and the
/// observer of its [`Settings`].
///
/// ```
/// use sprague::{Run, Settings};
///
/// let mut kayles = Run::new(&"kayles".parse()?, &Settings::default())?;
/// assert_eq!(kayles.values(0..=5)?, [0, 1, 2, 3, 1, 4]);
/// let period = kayles.period(None)?.proved().expect("Kayles is periodic");
/// assert_eq!((period.period, period.preperiod), (12, 71));
/// assert_eq!(kayles.value(u64::MAX)?, 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Every call that computes heaps can fail in these ways, by [`Error::kind`]. What it had computed
/// by then is kept.
///
/// | kind | when |
/// |---|---|
/// | `Memory` | the work does not fit in the [budget](Settings::memory), or on the disk |
/// | `Limit` | a value is too large for its method, or for a table |
/// | `Time` | the [time](Settings::time) ran out |
/// | `Stopped` | the [observer](Settings::on_progress) broke |
/// | `Table` | another run is writing the table |
/// | `Damaged` | a stored value that is needed fails its checksum |
/// | `Io` | the table cannot be read or written |
pub struct Run(Computation);

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("game", &format_args!("{}", self.game()))
            .field("table", &self.table())
            .field("heaps_computed", &self.heaps_computed())
            .field("verdict", self.0.verdict())
            .finish_non_exhaustive()
    }
}

impl Run {
    /// A computation that keeps its values in memory.
    ///
    /// # Errors
    /// If the system has no memory at all to give.
    pub fn new(game: &Game, settings: &Settings) -> Result<Self> {
        Computation::new(Store::new(game, settings, Table::in_memory(settings.watch())?)).map(Self)
    }

    /// A computation that keeps its values in the file at `path`, and reuses those already there.
    ///
    /// The file is created if need be. It is locked only when new heaps must be computed, so the
    /// stored ones can be read from a read-only file, or while another run adds more. It may be the
    /// table of a cousin: a game with the same standard form, whose values are these but for a shift.
    ///
    /// Only [`Run::keep_window`] makes a window of it. A call other than [`Run::extend`] adds at most
    /// half of the disk's free space to it, and then goes on in memory.
    ///
    /// # Errors
    /// If the file cannot be made or read, is no table, is another game's, or is damaged.
    pub fn open(game: &Game, path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        TableFile::create_if_absent(path.as_ref(), &game.to_string(), settings.watch())?;
        Self::load_for(Some(game), path.as_ref(), settings)
    }

    /// The computation in the table at `path`, of whatever game it holds.
    ///
    /// # Errors
    /// If the file cannot be read, is no table, or is damaged.
    pub fn load(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        Self::load_for(None, path.as_ref(), settings)
    }

    /// The same, which answers for `game` if that is given.
    pub(crate) fn load_for(game: Option<&Game>, path: &Path, settings: &Settings) -> Result<Self> {
        let file = TableFile::read(path)?;
        let file = match game {
            Some(game) => file.serving(game)?,
            None => file,
        };
        let stored = file.game()?;
        let mut run = Computation::new(Store::new(&stored, settings, Table::File(Box::new(file))))?;
        run.serve(game.unwrap_or(&stored)).map(|()| Self(run))
    }

    /// Writes the table at `table` to `output` as a small one, to keep or to send.
    ///
    /// It has the same statistics and the same proof or lower bound, and can be checked and taken
    /// further. It takes under 300 kB if the last rare heap is below 2,000. `table` is only read.
    ///
    /// # Errors
    /// If `table` cannot be read or needs every value, or if a file is at `output` that is not a
    /// small or packed table, of the same game or a cousin, which has come no further.
    pub fn pack(
        table: impl AsRef<Path>,
        output: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<()> {
        pack::pack(Self::load(table, settings)?.0, output.as_ref())
    }

    /// The game.
    pub fn game(&self) -> &Game {
        self.0.game()
    }

    /// The settings in force.
    pub(crate) fn settings(&self) -> &Settings {
        self.0.store.settings()
    }

    /// The path of the run's table, if it has one.
    pub(crate) fn table(&self) -> Option<&Path> {
        self.0.path()
    }

    /// The number of heaps computed so far, from heap 0. A formula counts as one period of them.
    pub fn heaps_computed(&self) -> u64 {
        self.0.shift().count(self.0.heaps_computed())
    }

    /// Holds the calls that follow to the deadline and the observer of `settings`.
    ///
    /// What they allocate counts against the budget of `settings`. The other choices stay.
    #[doc(hidden)]
    pub fn set_limits(&mut self, settings: &Settings) {
        self.set_watch(settings.watch().clone());
    }

    pub(crate) fn watch(&self) -> &Watch {
        self.0.store.watch()
    }

    pub(crate) fn set_watch(&mut self, watch: Watch) {
        self.0.store.set_watch(watch);
    }

    /// Does `work` under another watch.
    pub(crate) fn under<T>(&mut self, watch: Watch, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.watch().clone();
        self.set_watch(watch);
        let outcome = work(self);
        self.set_watch(own);
        outcome
    }

    /// Calls `listener` with each of the [events](Summary::events) that happen from now on.
    pub(crate) fn on_event(&mut self, listener: impl FnMut(Event) + Send + 'static) {
        self.0.on_event(listener);
    }

    /// Calls `listener` with what a user should know: that a query has outgrown the table.
    pub(crate) fn on_note(&mut self, listener: impl FnMut(&str) + Send + 'static) {
        self.0.on_note(Box::new(listener));
    }

    /// From now on folds the table when a run in memory would fold.
    pub(crate) fn allow_folding(&mut self) {
        self.0.allow_folding();
    }

    /// From now on keeps only what is needed to go on, once the game's rare heaps have settled.
    ///
    /// That is the first and the latest `depth` values (2^20 by default), the statistics, and
    /// snapshots from which any other value is regenerated. The depth is raised if the game needs
    /// it, and is never lowered once the window has begun. A table remembers this choice.
    ///
    /// # Errors
    /// If that depth does not fit in the budget, or the table cannot be written.
    pub fn keep_window(&mut self, depth: Option<u64>) -> Result<()> {
        self.0.call(None, |run| run.keep_window(depth))
    }

    /// Computes the heaps up to `last`, and stores them if the run has a table.
    ///
    /// After [`Run::keep_window`], it ends as soon as a period is proved, since that gives them all.
    ///
    /// # Errors
    /// The kind `Memory` at once if the values cannot fit, and [those of any call](Run#errors).
    pub fn extend(&mut self, last: u64) -> Result<()> {
        let last = self.0.shift().stored(last);
        self.0.call(Some(last), |run| run.extend(last))
    }

    /// Makes sure that every heap computed so far is on the disk.
    ///
    /// Each call does that by itself, except in a quick series of calls that each add only a few
    /// heaps. Those share a checkpoint ten times a second, and make one when the run is dropped.
    ///
    /// # Errors
    /// If the table cannot be written.
    pub fn save(&mut self) -> Result<()> {
        self.0.save(tuning::JOURNAL_SLACK)
    }

    /// Computes heaps until a period is proved, or up to heap `last`.
    ///
    /// # Errors
    /// [Those of any call](Run#errors).
    pub fn period(&mut self, last: Option<u64>) -> Result<Verdict> {
        let last = last.map(|last| self.0.shift().stored(last));
        let verdict = self.0.call(last, |run| run.search(last))?;
        let stored = self.0.store.table().file().map(load::claimed_period);
        if verdict.proved().is_some() && stored.is_some_and(|stored| stored != verdict.proved()) {
            // The answer stands even if the table cannot be written now.
            let untimed = self.watch().with_time(None);
            let _ = self.under(untimed, |run| run.0.claim().and_then(|_| run.save()));
        }
        Ok(self.0.verdict().clone())
    }

    /// What the heaps computed so far, up to `last`, say of a period.
    ///
    /// This computes no new heap, and is not held to the deadline.
    ///
    /// # Errors
    /// If the table cannot be read or is damaged, or the observer breaks.
    pub(crate) fn verdict(&mut self, last: Option<u64>) -> Result<Verdict> {
        self.under(self.watch().with_time(None), |run| run.search_computed(last))
    }

    fn search_computed(&mut self, last: Option<u64>) -> Result<Verdict> {
        match self.0.shift().count(self.0.len()).checked_sub(1) {
            Some(latest) => self.period(Some(last.map_or(latest, |last| last.min(latest)))),
            None => Ok(self.0.verdict().clone()),
        }
    }

    /// Like [`Run::period`], but the deadline only ends the search.
    pub(crate) fn period_in_time(&mut self, last: Option<u64>) -> Result<Verdict> {
        match self.period(last) {
            Err(error) if error.kind() == ErrorKind::Time => self.verdict(last),
            verdict => verdict,
        }
    }

    /// Like [`Run::period`], with a lower bound if nothing is proved.
    ///
    /// If the time, the memory or the size of the values ends the search, the report says so, and
    /// gives what was found by then. Finding that out may take as long again as the search.
    ///
    /// # Errors
    /// The others [of any call](Run#errors).
    #[doc(hidden)]
    pub fn period_report(&mut self, last: Option<u64>) -> Result<PeriodReport> {
        let is_limit = |error: &Error| error.cuts_short() && error.kind() != ErrorKind::Stopped;
        let started = Instant::now();
        let stopped = match self.period(last) {
            Ok(_) => None,
            Err(error) if is_limit(&error) => Some(error),
            Err(error) => return Err(error),
        };
        let grace = started.elapsed().max(tuning::LEAST_GRACE);
        let grace = self.watch().with_time(self.watch().time_left().map(|left| left.max(grace)));
        self.under(grace, |run| {
            // If the latest heaps cannot be searched either, the last search stands.
            if stopped.is_some()
                && let Err(error) = run.search_computed(last)
                && !is_limit(&error)
            {
                return Err(error);
            }
            let verdict = run.0.verdict().clone();
            let searched = run.0.kept.searched().map(|heaps| run.0.shift().count(heaps));
            let (heaps, stopped) = match (searched, stopped) {
                _ if verdict.proved().is_some() => (run.heaps_computed(), None),
                (None | Some(0), Some(error)) => return Err(error),
                (heaps, stopped) => (heaps.unwrap_or(0), stopped),
            };
            let (bound, stopped) = match run.lower_bound(heaps.saturating_sub(1)) {
                Err(error) if is_limit(&error) => (None, stopped.or(Some(error))),
                bound => (bound?, stopped),
            };
            let mut report = PeriodReport::new(Some(run.game()), verdict, heaps, bound);
            report.stopped = stopped;
            Ok(report)
        })
    }

    /// A proved lower bound on preperiod + period, from the heaps computed so far up to `last`.
    ///
    /// It holds for every period, with a saltus too. It is `None` once a period is proved.
    pub(crate) fn lower_bound(&mut self, last: u64) -> Result<Option<u64>> {
        self.0.call(None, |run| answers::lower_bound(run, last))
    }

    /// The nim-value of one heap.
    ///
    /// # Errors
    /// As for [`Run::for_each_batch`].
    pub fn value(&mut self, heap: u64) -> Result<u128> {
        Ok(self.values(heap..=heap)?[0])
    }

    /// The nim-values of `heaps`, at 16 bytes each. For many, see [`Run::for_each_batch`].
    ///
    /// # Errors
    /// As for [`Run::for_each_batch`], and if the list does not fit in the budget.
    pub fn values(&mut self, heaps: RangeInclusive<u64>) -> Result<Vec<u128>> {
        let (first, last) = (*heaps.start(), *heaps.end());
        let bytes = last.saturating_sub(first).saturating_mul(size_of::<u128>() as u64);
        let _lease =
            self.watch().lease(bytes, format_args!("a list of heaps {first} to {last}"))?;
        let mut all = Vec::new();
        all.try_reserve_exact(bytes as usize / size_of::<u128>() + 1).map_err(|_| {
            Error::memory(format!("the system has no room for a list of heaps {first} to {last}"))
        })?;
        self.for_each_batch(heaps, |batch| {
            all.extend(batch.iter());
            Ok::<(), Error>(())
        })?;
        Ok(all)
    }

    /// Streams the nim-values of `heaps` in order, in borrowed batches at their stored width.
    ///
    /// ```
    /// use sprague::{Error, Run, Settings, Values};
    ///
    /// let mut bytes = Vec::new();
    /// Run::new(&"0.106".parse()?, &Settings::default())?.for_each_batch(0..=99_999, |batch| {
    ///     let Values::U8(values) = batch.values else { panic!("these values are below 256") };
    ///     bytes.extend_from_slice(values);
    ///     Ok::<(), Error>(())
    /// })?;
    /// assert_eq!(bytes.len(), 100_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `visit`, and [those of any call](Run#errors). Heaps that are out of reach
    /// are refused before any is given, unless a few seconds' search proves a period.
    pub fn for_each_batch<E: From<Error>>(
        &mut self,
        heaps: RangeInclusive<u64>,
        visit: impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stream(heaps, Need::Values, visit)
    }

    /// The same for values that are wanted only once, so that a run in memory need not keep them.
    ///
    /// A game with few rare heaps goes over to a window early, and so streams in constant memory.
    /// Its old values are slower to get afterwards.
    pub(crate) fn pass_over<E: From<Error>>(
        &mut self,
        heaps: RangeInclusive<u64>,
        visit: impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let early = *heaps.start() < self.settings().thresholds.fold_at;
        self.stream(heaps, if early { Need::Stream } else { Need::Values }, visit)
    }

    fn stream<E: From<Error>>(
        &mut self,
        heaps: RangeInclusive<u64>,
        need: Need,
        mut visit: impl FnMut(Batch<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut next, last) = (*heaps.start(), *heaps.end());
        if heaps.is_empty() {
            return Ok(());
        }
        self.0.call(Some(last), |run| {
            let shift = run.shift();
            let request = Request { last: shift.stored(last), need };
            run.admit(request)?;
            run.store.begin(run.len().min(next), Some(last));
            loop {
                while !run.has(shift.stored(next)) {
                    // A window is taken no further than it keeps its latest values.
                    let kept = run.kept.window().map_or(u64::MAX, |window| window.size().depth);
                    let end = shift.stored(next).saturating_add(kept.max(4 * tuning::BATCH));
                    run.approach(request, end.min(request.last.saturating_add(1)))?;
                }
                let mut view = run.view();
                let batch = view.batch(next, (last - next).saturating_add(1))?;
                let count = batch.values.len() as u64;
                visit(batch)?;
                if count > last - next {
                    return Ok(());
                }
                next += count;
                run.save_if_due()?;
                run.store.report_if_due(next, "reading")?;
            }
        })
    }

    /// Figures about the heaps from 0 to `last`.
    ///
    /// # Errors
    /// [Those of any call](Run#errors).
    pub fn stats(&mut self, last: u64) -> Result<Stats> {
        self.0.call(Some(last), |run| {
            let stored = run.shift().stored(last);
            match run.provide(Request { last: stored, need: Need::Counts }) {
                // Values that are too many to count still have the other figures.
                Err(error) if error.kind() == ErrorKind::Limit => {
                    run.provide(Request { last: stored, need: Need::Values })?;
                }
                outcome => outcome?,
            }
            answers::stats(run, last)
        })
    }

    /// The largest value in `heaps`, which are not empty.
    pub(crate) fn largest_value(&mut self, heaps: RangeInclusive<u64>) -> Result<u128> {
        let last = *heaps.end();
        self.0.call(Some(last), |run| {
            run.provide(Request { last: run.shift().stored(last), need: Need::Values })?;
            answers::largest_value(run, heaps)
        })
    }

    /// Where the run stands. This reads no values.
    #[doc(hidden)]
    pub fn info(&self) -> Info {
        answers::info(&self.0)
    }

    /// All that the heaps computed so far say. This reads them all, and adds none.
    #[doc(hidden)]
    pub fn summary(&mut self) -> Result<Summary> {
        let mut summary = self.0.call(None, answers::summary)?;
        let rare = summary.stats.as_ref().and_then(|stats| stats.rare_heaps.as_ref());
        let is_sparse = rare.is_some_and(|rare| rare.count <= MOST_RARE_HEAPS.into());
        if is_sparse && !self.0.is_proved() && self.0.len() >= tuning::SCORED_FROM {
            // A guess is not worth an error.
            summary.score = match score(self.game(), self.settings()) {
                Err(error) if error.cuts_short() && error.kind() != ErrorKind::Stopped => None,
                score => score?,
            };
        }
        Ok(summary)
    }

    /// Checks all that the run claims, by code that found none of it: checksums, values, the period
    /// and that it is the least, the lower bound, and a window's snapshots and statistics.
    ///
    /// # Errors
    /// `Damaged` for the first thing in a table that is wrong, or the limit that ended the check.
    pub fn verify(&mut self) -> Result<Verified> {
        let verified = self.verify_share(Shard::WHOLE)?;
        check::error(&self.0, &verified).map_or(Ok(verified), Err)
    }

    /// One share of that check, with a false claim or a limit as part of the verdict.
    ///
    /// # Errors
    /// If the table cannot be read, or fails a checksum.
    pub(crate) fn verify_share(&mut self, shard: Shard) -> Result<Verified> {
        Ok(self.answer(shard, None)?.verified)
    }

    /// A number that two runs have in common if their shares are cut alike, and so add up.
    pub(crate) fn name_of_shares(&self) -> Result<Option<u32>> {
        let (file, watch) = (self.0.store.table().file(), self.0.store.watch());
        file.map(|file| file.checksum(env!("CARGO_PKG_VERSION"), watch)).transpose()
    }

    /// One share of the check, which also answers questions about the values.
    pub(crate) fn answer(&mut self, shard: Shard, asked: Option<Questions>) -> Result<Answers> {
        self.0.call(None, |run| check::check(run, shard, asked))
    }
}
