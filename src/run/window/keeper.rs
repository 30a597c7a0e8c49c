//! The owner of a window's parts, and every step that changes them.
//!
//! The engine halts at a heap that its kept splits cannot decide. A lap over all splits then gives
//! its value, and one of three things follows:
//!
//! | the heap is | then |
//! |---|---|
//! | common, by a deep witness | the witness is logged, and the engine goes on |
//! | rare, but common under another good mask | the window takes that mask |
//! | rare | the window is [`Outgrown`], and the run keeps every value for a while |
//!
//! Folding, deepening, a new mask and unfolding each write a new table beside the old one, and put
//! it in place in one step. So a crash or an error on the way leaves the run as it was.

use serde::Serialize;

use super::index::{Index, STRIDE};
use super::journal::{self, Contents, Journaled, Parts, Restored};
use super::past::{Cursor, Past};
use super::search::{Search, Stage};
use super::size::{Prospect, Start, WindowSize, prospect};
use super::snapshots::Snapshots;
use crate::engine::{Halt, Sparse, Undecided, Witness};
use crate::error::{Error, Result};
use crate::period::{Period, Verdict};
use crate::run::store::{Fetch, Store};
use crate::stats::Tally;
use crate::table::{Encoder, Entry, Event, EventKind, HEADER_BYTES, Log, Replacement, TableFile};
use crate::tuning;
use crate::values::{Batch, Packed, Values, width_for};
use crate::watch::{Lease, size};

/// What a window run keeps.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct WindowInfo {
    /// The largest smaller part of a split that is at hand as a witness.
    pub depth: u64,
    /// The number of snapshots.
    pub(crate) snapshots: usize,
    /// Heaps from one snapshot to the next.
    pub(crate) spacing: u64,
}

/// The next heap is a new rare heap with this value, so the state is now as long as the run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outgrown(pub u32);

/// A run past its prefix. Every heap past the prefix is common.
pub(crate) struct Window {
    past: Past,
    search: Search,
    /// The counts of all heaps.
    tally: Tally,
    log: Log,
    journaled: Journaled,
    /// Where the last batch was read.
    cursor: Cursor,
    /// That batch, if it had to be made narrower.
    narrowed: Packed,
}

impl Window {
    fn new(past: Past, search: Search, tally: Tally, log: Log) -> Self {
        let (journaled, cursor, narrowed) = Default::default();
        Self { past, search, tally, log, journaled, cursor, narrowed }
    }

    /// Folds the heaps that `tally` has counted into a window. `fetch` gives their values.
    pub fn over(
        store: &mut Store,
        start: Start,
        tally: Tally,
        log: Log,
        fetch: &mut Fetch<'_>,
    ) -> Result<Self> {
        let (heaps, width) = (start.size.prefix(), width_for(tally.largest()));
        let prefix = store.begin_table(heaps, width, Vec::new())?;
        Self::over_into(prefix, store, start, tally, log, fetch)
    }

    /// The same, with the empty table that is to hold the prefix.
    pub fn over_into(
        mut prefix: Replacement,
        store: &mut Store,
        Start { sparsity, size }: Start,
        tally: Tally,
        log: Log,
        fetch: &mut Fetch<'_>,
    ) -> Result<Self> {
        let (len, width) = (tally.heaps(), width_for(tally.largest()));
        let moves = store.game().splitting().expect("only such a game has a mask");
        let sparse = store.rare_heaps(sparsity, fetch)?;
        let mut past =
            Past::new(moves, sparse, size, 0, Snapshots::new(size, width, store.watch()));
        let mut index = Index::new(size.reach, store.watch())?;
        index.space_for(len);
        past.fill(store, len, fetch, |first, values, latest| {
            index.follow(latest.end() as u64, latest);
            let in_prefix = values.len().min(size.prefix().saturating_sub(first) as usize);
            prefix.append(Values::U16(&values[..in_prefix]))
        })?;
        let mut window = Self::new(past, Search::new(index, Stage::Unseen, len), tally, log);
        store.table_mut().replace(prefix, &window.journal())?;
        window.journaled = Journaled::of(window.parts());
        Ok(window)
    }

    /// The window of a journal, whose prefix is in the table. It is `None` if they make no sense.
    pub fn restore(store: &mut Store, contents: Contents) -> Result<Option<Self>> {
        let Some(Restored { past, mut search, tally, log }) = journal::restore(store, contents)?
        else {
            return Ok(None);
        };
        search.judge(store.game(), &past, &log);
        let mut window = Self::new(past, search, tally, log);
        window.journaled = Journaled::of(window.parts());
        Ok(Some(window))
    }

    /// The number of heaps computed.
    pub fn len(&self) -> u64 {
        self.past.len()
    }

    pub fn verdict(&self) -> &Verdict {
        self.search.verdict()
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn events(&self) -> &[Event] {
        &self.log.0
    }

    pub fn sparse(&self) -> &Sparse {
        self.past.sparse()
    }

    pub fn size(&self) -> WindowSize {
        self.past.size()
    }

    pub(super) fn past(&self) -> &Past {
        &self.past
    }

    pub(super) fn search(&self) -> &Search {
        &self.search
    }

    pub fn info(&self) -> WindowInfo {
        let snapshots = self.past.snapshots();
        let (depth, spacing) = (self.size().depth, snapshots.places().spacing);
        WindowInfo { depth, snapshots: snapshots.all().len(), spacing }
    }

    /// A number that preperiod + period cannot be below.
    pub fn lower_bound(&self) -> u64 {
        self.search.index().lower_bound()
    }

    /// The values of the whole prefix, if the table is packed and has only the first of them.
    pub fn regenerated_prefix(&self, store: &mut Store) -> Result<Option<(Vec<u16>, Lease)>> {
        let heaps = self.size().prefix();
        if heaps <= store.len() {
            return Ok(None);
        }
        let lease = store.watch().lease(2 * heaps, "the first values of a packed table")?;
        Ok(Some((self.past.recall(store, 0..heaps)?.cells, lease)))
    }

    /// Whether the snapshots bear out the located period, if there is one.
    pub fn period_is_pinned(&self, store: &mut Store) -> Result<bool> {
        self.search.period_is_pinned(store, &self.past)
    }

    /// Seeks the period in a window that was made again from one that `began` at this heap.
    pub(super) fn search_again(&mut self, store: &mut Store, began: u64) -> Result<()> {
        self.search.set_began(began);
        self.search.go_on(store, &mut self.past, &self.log)
    }

    /// From one to `most` values from heap `first` on, which is passed or follows from the period.
    pub fn batch<'a>(
        &'a mut self,
        store: &'a mut Store,
        first: u64,
        most: u64,
    ) -> Result<Batch<'a>> {
        let heaps = match self.verdict().proved() {
            Some(Period { period, preperiod, .. }) if first >= self.len() => {
                // A snapshot ends at `start`, and the proof covers all that is regenerated from it.
                let start = preperiod + self.size().reach;
                let from = start + (first - start) % period;
                from..from.saturating_add(most)
            }
            _ => first..first + most.min(self.len() - first),
        };
        let width = store.table().width();
        let mut values = self.cursor.read(&self.past, store, heaps)?;
        if values.width() > width {
            self.narrowed.set(values);
            values = self.narrowed.values();
        }
        Ok(Batch { first, values, gain: 0 })
    }

    /// Does a slice of the work on the heaps below `end`.
    pub fn step(&mut self, store: &mut Store, end: u64) -> Result<Option<Outgrown>> {
        // A replay that was left waiting would only take memory.
        self.cursor = Cursor::default();
        self.search.go_on(store, &mut self.past, &self.log)?;
        let needed = self.search.heaps_for_proof(store.game(), &self.past, &self.log);
        let end = needed.map_or(end, |needed| end.min(needed));
        if end <= self.len() {
            return Ok(None);
        }
        let halt = self.past.advance(store, end, |values, latest| {
            self.tally.add(values)?;
            self.search.follow(self.tally.heaps(), latest);
            Ok(())
        })?;
        match halt {
            None => self.search.go_on(store, &mut self.past, &self.log).map(|()| None),
            Some(Halt::Undecided(heap)) => self.resolve(store, &heap),
            Some(Halt::Wide) => Err(Error::limit("a window holds only values below 65,536")),
        }
    }

    fn resolve(&mut self, store: &mut Store, undecided: &Undecided) -> Result<Option<Outgrown>> {
        let (value, witnesses) = self.past.lap(store, undecided, self.tally.largest())?;
        if value == undecided.common && self.past.admit(value) {
            return self.log_deep(store, &witnesses).map(|()| None);
        }
        let mut tally = self.tally.try_clone(store.watch())?;
        tally.add(Values::U32(&[value]))?;
        match prospect(store.game(), store.settings(), &tally, self.size().depth) {
            Prospect::Now(start) if start.size.first_heap() <= undecided.heap => {
                self.change_mask(store, start).map(|()| None)
            }
            _ => {
                self.log.add(undecided.heap, EventKind::RareHeap { value: value.into() });
                Ok(Some(Outgrown(value)))
            }
        }
    }

    /// Logs the next heap's deep witnesses, and deepens the window if such heaps come often.
    fn log_deep(&mut self, store: &mut Store, witnesses: &[Witness]) -> Result<()> {
        let (heap, size) = (self.len(), self.size());
        let near = tuning::DEEPEN_WITHIN * self.past.snapshots().places().spacing.min(heap);
        let lately = self.log.0.iter().rev().take_while(|event| event.heap + near > heap);
        let again = lately.filter(|event| event.heap < heap).any(|event| match event.kind {
            EventKind::DeepWitness { smaller, .. } => smaller > size.depth,
            _ => false,
        });
        for &Witness { value, take, smaller, smaller_value } in witnesses {
            let (value, smaller_value) = (value.into(), smaller_value.into());
            self.log.add(heap, EventKind::DeepWitness { value, take, smaller, smaller_value });
        }
        let needed = witnesses.iter().map(|witness| witness.smaller).max().unwrap_or(0);
        // Half of the room stays free, for the longer prefix and for replays.
        let room = size.engine_bytes() + store.watch().room() / 2;
        let is_allowed = |depth| {
            depth <= store.settings().thresholds.deepest
                && self.can_deepen(depth)
                && size.with_depth(depth).engine_bytes() <= room
        };
        let mut depth = size.depth;
        while again && depth < needed && is_allowed(2 * depth) {
            depth *= 2;
        }
        if depth > size.depth { self.deepen(store, depth) } else { Ok(()) }
    }

    /// Goes on under a mask that makes the next heap common, and every heap past the new prefix.
    fn change_mask(&mut self, store: &mut Store, start: Start) -> Result<()> {
        let (mask, mut log) = (start.sparsity.mask, self.log.clone());
        let (bits, uses_parity) = (mask.bits(), mask.uses_parity());
        log.add(self.len(), EventKind::MaskChanged { bits, uses_parity });
        self.past.stop_engine();
        // The first value with a new bit leaves the mask free to count that bit or not. The rare
        // heaps then stay the same, and so does everything else.
        if start.size.reach == self.size().reach && self.search.stage() == Stage::Unseen {
            let sparse = store.rare_heaps(start.sparsity, &mut Store::fetch)?;
            if sparse.rare == self.sparse().rare {
                self.past.set_sparse(sparse);
                self.log = log;
                return Ok(());
            }
        }
        let (tally, mut cursor) = (self.tally.try_clone(store.watch())?, Cursor::default());
        let fetch = &mut |store: &mut Store, heaps, list: &mut _| {
            cursor.fetch(&self.past, store, heaps, list)
        };
        *self = Self::over(store, start, tally, log, fetch)?;
        Ok(())
    }

    /// Whether the run is long enough for a window of this depth.
    pub fn can_deepen(&self, depth: u64) -> bool {
        self.size().with_depth(depth).first_heap() <= self.len()
    }

    /// Takes a greater depth, for which the run is long enough.
    pub fn deepen(&mut self, store: &mut Store, depth: u64) -> Result<()> {
        let size = self.size().with_depth(depth);
        self.past.stop_engine();
        drop(size.lease_engine(store.watch())?);
        let end = size.prefix().max(store.len());
        let mut prefix = store.begin_table(end, width_for(self.tally.largest()), Vec::new())?;
        self.past.copy_out(store, end, "deepening", |values| prefix.append(values))?;
        let mut log = self.log.clone();
        log.add(self.len(), EventKind::Deepened { depth });
        store.table_mut().replace(prefix, &Parts { depth, log: &log, ..self.parts() }.whole())?;
        self.past.deepen(depth, end);
        self.log = log;
        self.search.judge(store.game(), &self.past, &self.log);
        self.journaled = Journaled::of(self.parts());
        Ok(())
    }

    /// Puts every value in the table, and the `next` if it is known. Gives their tally and the log.
    ///
    /// A new file may take `disk_room` bytes.
    pub fn unfold(
        &mut self,
        store: &mut Store,
        next: Option<u32>,
        disk_room: u64,
    ) -> Result<(Tally, Log)> {
        let (len, mut log) = (self.len(), self.log.clone());
        self.past.stop_engine();
        let mut tally = self.tally.try_clone(store.watch())?;
        tally.add(Values::U32(next.as_slice()))?;
        log.add(len, EventKind::Unfolded);

        let what = match next {
            Some(value) => format!("heap {len} is a new rare heap, of value {value}, so going on"),
            None => format!("keeping all {len} values"),
        };
        let (heaps, width) = (tally.heaps(), width_for(tally.largest()));
        let (bytes, on_disk) = (heaps * width as u64, store.table().file().is_some());
        if on_disk && bytes > disk_room {
            let (needed, room) = (size(bytes), size(disk_room));
            let problem = format!("{what} needs {needed} of disk, and {room} can be spared");
            return Err(Error::memory(problem));
        }
        // The window is not given up for a table from which no engine could go on.
        let engine = self.size().with_last_rare(len).engine_bytes();
        drop(store.watch().lease(if on_disk { engine } else { engine + bytes }, what)?);

        let mut stored = Encoder::default();
        log.encode(&mut stored);
        let mut table = store.begin_table(heaps, width, stored.0)?;
        self.past.copy_out(store, len, "unfolding", |values| table.append(values))?;
        table.append(Values::U32(next.as_slice()))?;
        store.table_mut().replace(table, &[])?;
        Ok((tally, log))
    }

    fn parts(&self) -> Parts<'_> {
        let Self { past, search, tally, log, .. } = self;
        Parts { past, depth: past.size().depth, search, tally, log }
    }

    /// The entries of a whole journal.
    pub fn journal(&self) -> Vec<Entry<'_>> {
        self.parts().whole()
    }

    /// Drops all that a packed table leaves out, but keeps the lower `bound` that it has proved. Gives
    /// the number of first values that such a table holds.
    pub fn thin(&mut self, store: &mut Store, bound: Option<u64>) -> Result<u64> {
        // A window that has just been folded has not yet looked at the states that came again.
        if self.search.index().first_suspect().is_some() {
            self.search.go_on(store, &mut self.past, &self.log)?;
        }
        self.search.index_mut().earlier_bound = bound.unwrap_or(0);
        let (len, reach) = (self.len(), self.size().reach);
        let (prefix, width) =
            (store.len().min(2 * reach + STRIDE), width_for(self.tally.largest()) as u64);
        self.tally.shorten(self.sparse().rare.len() as u64 + 1);
        let states = 2 * self.parts().state().len() as u64;
        // Each snapshot comes with its frame and a landmark's. Five more are the anchor and the pins.
        let bytes = |snapshots| {
            HEADER_BYTES + prefix * width + states + (snapshots + 5) * (reach * width + 64)
        };

        // A long state has few snapshots, and beside them the landmarks are small.
        let thins_landmarks = reach <= tuning::SNAPSHOT_VALUES as u64 / tuning::MOST_LANDMARKS;
        let mut spacing = self.past.snapshots().places().spacing;
        if thins_landmarks {
            spacing = spacing.max(self.search.index().spacing());
        }
        while len / spacing > tuning::PACKED_SNAPSHOTS
            && bytes(len / spacing) > tuning::PACKED_BYTES
        {
            spacing *= 2;
        }
        self.past.thin(store, prefix, spacing)?;
        if thins_landmarks {
            self.search.index_mut().thin(spacing);
        }
        Ok(prefix)
    }

    /// Brings the table's journal up to date. It is written afresh if more than `slack` bytes of it
    /// are out of date.
    pub fn save(&mut self, file: &mut TableFile, slack: u64) -> Result<()> {
        self.past.take_anchor();
        self.journaled = self.journaled.update(self.parts(), file, slack)?;
        Ok(())
    }
}
