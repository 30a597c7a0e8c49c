//! The values of a window: computing the next ones, and giving back any that it has passed.

use std::ops::Range;

use super::size::WindowSize;
use super::snapshots::Snapshots;
use crate::engine::{Driver, Halt, Part, Sparse, Undecided, Witness};
use crate::error::{Error, Result};
use crate::rules::Octal;
use crate::run::store::{Fetch, Store};
use crate::tuning;
use crate::values::{Recent, Values};

/// Every value so far. The first ones are in the table, and the latest in the engine. Those between
/// are regenerated from a snapshot.
pub(super) struct Past {
    moves: Octal,
    sparse: Sparse,
    size: WindowSize,
    /// The number of heaps so far.
    len: u64,
    snapshots: Snapshots,
    /// It starts when the first new heap is wanted, and is right only for one mask and depth.
    engine: Option<Driver>,
}

impl Past {
    /// The first `len` heaps, of which the table has the prefix.
    pub fn new(
        moves: Octal,
        sparse: Sparse,
        size: WindowSize,
        len: u64,
        snapshots: Snapshots,
    ) -> Self {
        Self { moves, sparse, size, len, snapshots, engine: None }
    }

    /// Takes in the first `len` heaps, when there are none yet. `fetch` gives their values.
    ///
    /// `visit` gets the first heap and the values of each piece, and the latest values up to its end.
    pub fn fill(
        &mut self,
        store: &mut Store,
        len: u64,
        fetch: &mut Fetch<'_>,
        mut visit: impl FnMut(u64, &[u16], &Recent<u16>) -> Result<()>,
    ) -> Result<()> {
        self.snapshots.space_for(len);
        self.snapshots.reserve(len)?;
        let (size, lease) = (self.size, self.size.lease_engine(store.watch())?);
        let (mut small, mut latest) = (Vec::new(), Recent::default());
        store.scan(len, "folding", fetch, |first, values| {
            small.extend(values.iter().take((size.depth + 1).saturating_sub(first) as usize));
            latest.slide(size.kept().max(tuning::LEAST_KEPT as u64) as usize);
            latest.cells.extend_from_slice(values);
            self.snapshots.take_due(first, latest.end() as u64, &latest);
            visit(first, values, &latest)
        })?;
        drop(lease);
        (self.len, self.engine) = (len, Some(self.engine_after(store, small, latest)?));
        self.take_anchor();
        Ok(())
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn moves(&self) -> &Octal {
        &self.moves
    }

    pub fn sparse(&self) -> &Sparse {
        &self.sparse
    }

    pub fn size(&self) -> WindowSize {
        self.size
    }

    pub fn snapshots(&self) -> &Snapshots {
        &self.snapshots
    }

    /// The latest values, if the engine is running and `heap` is among them.
    fn latest_with(&self, heap: u64) -> Option<&Recent<u16>> {
        let latest = self.engine.as_ref()?.latest()?;
        (latest.base..latest.end()).contains(&(heap as usize)).then_some(latest)
    }

    /// The values of `heaps`, which the run has passed.
    pub fn recall(&self, store: &mut Store, heaps: Range<u64>) -> Result<Recent<u16>> {
        let mut values = Recent::starting_at(heaps.start as usize);
        Cursor::default().fetch(self, store, heaps, &mut values.cells)?;
        Ok(values)
    }

    /// Whether the states before two heaps are the same.
    pub fn states_agree(&self, store: &mut Store, one: u64, other: u64) -> Result<bool> {
        let _lease = store.watch().lease(4 * self.size.reach, "comparing two states")?;
        let mut cursor = Cursor::default();
        let first = cursor.state(self, store, one)?;
        Ok(first.cells == cursor.state(self, store, other)?.cells)
    }

    /// Gives `visit` the values of all heaps below `end`, in order.
    pub fn copy_out(
        &self,
        store: &mut Store,
        end: u64,
        activity: &str,
        mut visit: impl FnMut(Values<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = Cursor::default();
        let fetch =
            &mut |store: &mut Store, heaps, list: &mut _| cursor.fetch(self, store, heaps, list);
        store.scan(end, activity, fetch, |_, values| visit(Values::U16(values)))
    }

    /// Does a slice of the work on the heaps below `end`, and says if the engine halted.
    ///
    /// `visit` gets the new values, and the latest ones, which include them. If it fails, the new
    /// values are not kept.
    pub fn advance(
        &mut self,
        store: &mut Store,
        end: u64,
        mut visit: impl FnMut(Values<'_>, &Recent<u16>) -> Result<()> + Send,
    ) -> Result<Option<Halt>> {
        let mut engine = match self.engine.take() {
            Some(engine) => engine,
            None => self.start_engine(store)?,
        };
        self.snapshots.reserve(engine.target(end))?;
        let halt = engine.slice(end, &mut |values, latest| {
            let latest = latest.expect("an octal solver lends its values");
            visit(values, latest)?;
            let len = self.len + values.len() as u64;
            self.snapshots.take_due(self.len, len, latest);
            self.len = len;
            Ok(())
        })?;
        self.engine = Some(engine);
        Ok(halt)
    }

    /// An engine at the last heap. A checkpoint has only the anchor, so the rest is regenerated.
    fn start_engine(&self, store: &mut Store) -> Result<Driver> {
        drop(self.size.lease_engine(store.watch())?);
        let latest = self.recall(store, self.len.saturating_sub(self.size.kept())..self.len)?;
        let small = self.recall(store, 0..self.size.depth + 1)?;
        self.engine_after(store, small.cells, latest)
    }

    fn engine_after(&self, store: &Store, small: Vec<u16>, latest: Recent<u16>) -> Result<Driver> {
        let keep = self.size.kept() as usize;
        Driver::within(&self.moves, store.settings(), &self.sparse, small, latest, keep)
    }

    /// Gives the engine the value of the heap at which it halted, and says if it can go on.
    pub fn admit(&mut self, value: u32) -> bool {
        self.engine.as_mut().is_some_and(|engine| engine.admit(value))
    }

    /// Moves the anchor up to the last heap, so that a resumed run has little to regenerate.
    pub fn take_anchor(&mut self) {
        if let Some(latest) = self.engine.as_ref().and_then(Driver::latest) {
            self.snapshots.set_anchor(self.len.saturating_sub(self.size.lag()), latest);
        }
    }

    pub fn stop_engine(&mut self) {
        self.take_anchor();
        self.engine = None;
    }

    /// Takes another mask, under which the same heaps are rare.
    pub fn set_sparse(&mut self, sparse: Sparse) {
        self.stop_engine();
        self.sparse = sparse;
    }

    /// Takes a greater depth, now that the table has the first `prefix` values.
    pub fn deepen(&mut self, depth: u64, prefix: u64) {
        self.stop_engine();
        self.size = self.size.with_depth(depth);
        self.snapshots.set_prefix(prefix);
    }

    /// Keeps only the snapshots that a table of `prefix` values needs at this `spacing`.
    pub fn thin(&mut self, store: &mut Store, prefix: u64, spacing: u64) -> Result<()> {
        self.stop_engine();
        self.snapshots.set_prefix(prefix);
        let (places, mut cursor) = (self.snapshots.places().clone(), Cursor::default());
        let spaced = (1..=self.len / spacing).map(|count| count * spacing);
        for end in spaced.chain([places.anchor]).chain(places.pins) {
            self.regenerate(store, &mut cursor, end)?;
        }
        self.snapshots.set_spacing(spacing);
        Ok(())
    }

    /// Keeps snapshots at these heaps for good, in place of any that were pinned before.
    pub fn pin(&mut self, store: &mut Store, ends: &[u64]) -> Result<()> {
        self.snapshots.set_pins(ends.into());
        let mut cursor = Cursor::default();
        ends.iter().try_for_each(|&end| self.regenerate(store, &mut cursor, end))
    }

    /// Takes the snapshot at heap `end` by a replay, unless it is there.
    pub fn regenerate(&mut self, store: &mut Store, cursor: &mut Cursor, end: u64) -> Result<()> {
        if !self.snapshots.has(end) {
            self.snapshots.reserve_another()?;
            let state = cursor.state(self, store, end)?;
            self.snapshots.take(end, &state);
        }
        Ok(())
    }

    /// Decides a heap by all its splits. Both parts are regenerated a piece at a time.
    ///
    /// No value so far is above `ceiling`.
    pub fn lap(
        &mut self,
        store: &mut Store,
        undecided: &Undecided,
        ceiling: u32,
    ) -> Result<(u32, Vec<Witness>)> {
        let piece = (store.watch().room() / 32).clamp(tuning::FIRST_PIECE, tuning::LARGEST_PIECE);
        let _lease = store.watch().lease(8 * piece, "a lap over the splits of a heap")?;
        let (moves, kernel) = (self.moves.clone(), store.settings().kernel);
        let [mut smaller, mut larger] = <[Cursor; 2]>::default();
        let decided =
            undecided.decide(&moves, kernel, ceiling, piece, |part, heaps, list| match part {
                Part::Smaller => {
                    store.pass("lap", heaps.start, undecided.heap / 2)?;
                    smaller.fetch(self, store, heaps, list)
                }
                Part::Larger => {
                    self.take_snapshots_towards(store, &mut larger, &heaps)?;
                    larger.fetch(self, store, heaps, list)
                }
            });
        self.snapshots.sweep(0);
        decided
    }

    /// Takes snapshots on the way to `heaps`, for the pieces before them that a lap asks for next.
    ///
    /// A replay only runs forwards, so without these each piece would cost a whole spacing. They
    /// stand at half the way, three quarters, and so on, so that few are needed at any time.
    fn take_snapshots_towards(
        &mut self,
        store: &mut Store,
        cursor: &mut Cursor,
        heaps: &Range<u64>,
    ) -> Result<()> {
        self.snapshots.sweep(heaps.end);
        // A snapshot is worth its memory only if it saves a replay many times as long.
        let near = (2 * (heaps.end - heaps.start)).max(16 * self.size.reach);
        let two_replays = 2 * Driver::bytes_within(0, self.size.reach);
        loop {
            let start = self.snapshots.start_before(heaps.start);
            let is_near = heaps.start <= start + near || self.latest_with(heaps.start).is_some();
            if is_near || store.watch().room() < two_replays {
                return Ok(());
            }
            self.regenerate(store, cursor, start.midpoint(heaps.start))?;
        }
    }
}

/// A place in the past, from which reading on is cheap.
#[derive(Default)]
pub(super) struct Cursor {
    replay: Option<Driver>,
}

impl Cursor {
    /// The values of some of `heaps`, from the first on.
    pub fn read<'a>(
        &'a mut self,
        past: &'a Past,
        store: &'a mut Store,
        heaps: Range<u64>,
    ) -> Result<Values<'a>> {
        // A replay keeps at least this many values, so all of them are still there when it stops.
        let (first, end) = (heaps.start, heaps.end.min(heaps.start + 4 * tuning::BATCH));
        if first < store.len() {
            let end = end.min(store.len());
            return store.table_mut().page(first..end);
        }
        let latest = match (past.latest_with(first), past.snapshots.holding(first)) {
            (Some(latest), _) => latest,
            (_, Some(values)) => {
                return Ok(values.slice(..values.len().min((end - first) as usize)));
            }
            _ => self.replay(past, store, first..end)?,
        };
        Ok(Values::U16(latest.slice(first as usize..latest.end().min(end as usize))))
    }

    /// Appends the values of all `heaps` to `list`.
    pub fn fetch(
        &mut self,
        past: &Past,
        store: &mut Store,
        heaps: Range<u64>,
        list: &mut Vec<u16>,
    ) -> Result<()> {
        list.reserve((heaps.end - heaps.start) as usize);
        let mut next = heaps.start;
        while next < heaps.end {
            let values = self.read(past, store, next..heaps.end)?;
            values.push_onto(list);
            next += values.len() as u64;
            store.pass("replay", next - heaps.start, heaps.end - heaps.start)?;
        }
        Ok(())
    }

    /// The state before heap `end`.
    pub fn state(&mut self, past: &Past, store: &mut Store, end: u64) -> Result<Recent<u16>> {
        let mut state = Recent::starting_at((end - past.size.reach) as usize);
        self.fetch(past, store, end - past.size.reach..end, &mut state.cells)?;
        Ok(state)
    }

    /// Regenerates `heaps`, going on from where the cursor is unless a snapshot is nearer.
    fn replay(
        &mut self,
        past: &Past,
        store: &mut Store,
        heaps: Range<u64>,
    ) -> Result<&Recent<u16>> {
        let start = past.snapshots.start_before(heaps.start);
        let serves = |driver: &Driver| {
            let holds = |latest: &Recent<u16>| latest.base as u64 <= heaps.start;
            driver.next() >= start && driver.latest().is_some_and(holds)
        };
        let mut driver = match self.replay.take().filter(serves) {
            Some(driver) => driver,
            None => {
                drop(store.watch().lease(Driver::bytes_within(0, past.size.reach), "a replay")?);
                let state = self.state(past, store, start)?;
                Driver::replay(&past.moves, store.settings(), &past.sparse, state)?
            }
        };
        while driver.next() < heaps.end {
            if driver.slice(heaps.end, &mut |_, _| Ok(()))?.is_some() {
                let heap = driver.next();
                return Err(Error::internal(format!("heap {heap} cannot be regenerated")));
            }
            if driver.next() < heaps.start {
                store.pass("replay", driver.next() - start, heaps.end - start)?;
            }
        }
        Ok(self.replay.insert(driver).latest().expect("a replay keeps its latest values"))
    }
}
