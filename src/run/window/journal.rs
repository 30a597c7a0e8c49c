//! A window as the entries of a table's journal. `docs/table-format.md` describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::index::{Index, STRIDE};
use super::past::Past;
use super::search::{Search, Stage, pins};
use super::size::WindowSize;
use super::snapshots::{Places, Snapshots};
use crate::engine::Sparse;
use crate::error::Result;
use crate::period::Period;
use crate::rules::{Mask, Octal};
use crate::run::store::Store;
use crate::stats::Tally;
use crate::table::{Decoder, Encoder, Entry, Log, TableFile};
use crate::tuning;
use crate::values::{Packed, Values};
use crate::watch::{Lease, Watch};

/// The kinds of entry. The first two are those of format 1, which is only read.
const OLD_STATE: u64 = 1;
const OLD_SNAPSHOT: u64 = 2;
const STATE: u64 = 3;
const SNAPSHOT: u64 = 4;
const LANDMARK: u64 = 5;

/// No run gets this far, and sums of a few heaps below it do not overflow.
const MOST_HEAPS: u64 = 1 << 60;

fn entry(numbers: impl IntoIterator<Item = u64>, body: &[u8]) -> Entry<'_> {
    let mut head = Encoder::default();
    head.numbers(numbers);
    Entry { head: head.0, body }
}

/// The sound entries of a journal. Only the last state counts.
pub(crate) struct Contents {
    state: Vec<u8>,
    snapshots: BTreeMap<u64, Packed>,
    landmarks: BTreeMap<u64, Vec<u64>>,
    lease: Lease,
}

impl Contents {
    pub(super) fn new(watch: &Watch) -> Self {
        let (state, snapshots, landmarks) = Default::default();
        Self { state, snapshots, landmarks, lease: watch.empty_lease() }
    }

    /// The entries of a table's journal, if all of them are sound.
    pub fn read(store: &Store) -> Result<Option<Self>> {
        let file = store.table().file().expect("only a file has a journal");
        let mut contents = Self::new(store.watch());
        let (mut are_known, mut read, width) = (true, 0, file.width() as u64);
        let is_whole = file.read_journal(store.watch(), |entry| {
            are_known &= contents.take(entry)?;
            // Nearly all of a long journal is the values of its snapshots.
            read += entry.len() as u64;
            store.pass("reading", read / width, file.journal_bytes() / width)
        })?;
        Ok((is_whole && are_known).then_some(contents))
    }

    /// Takes in one entry, and says whether it is one that a writer makes.
    pub(super) fn take(&mut self, entry: &[u8]) -> Result<bool> {
        if heaps_of_state(entry).is_none() {
            self.lease.grow(entry.len() as u64, "reading the window")?;
        }
        Ok(self.add(entry).is_some())
    }

    /// The heaps that the state counts.
    pub(super) fn heaps(&self) -> u64 {
        heaps_of_state(&self.state).unwrap_or(0)
    }

    /// The heaps that the snapshots and the landmarks show to have been computed.
    pub(super) fn heaps_seen(&self) -> u64 {
        let landmarks = self.landmarks.keys().map(|heap| heap.saturating_add(STRIDE));
        self.snapshots.keys().copied().chain(landmarks).max().unwrap_or(0)
    }

    /// Forgets the snapshots that end at heap `end` or later.
    pub(super) fn drop_snapshots_from(&mut self, end: u64) {
        self.snapshots.split_off(&end);
    }

    fn add(&mut self, entry: &[u8]) -> Option<()> {
        let mut input = Decoder(entry);
        match input.number()? {
            OLD_STATE | STATE => self.state = entry.into(),
            OLD_SNAPSHOT => _ = self.snapshots.insert(input.number()?, old_values(&mut input)?),
            SNAPSHOT => {
                let (end, width) = (input.number()?, input.below(3)?.max(1) as usize);
                let mut state = Packed::default();
                state.clear(width);
                let bytes = state.grow(input.0.len() / width);
                bytes.copy_from_slice(&input.0[..bytes.len()]);
                self.snapshots.insert(end, state);
            }
            LANDMARK => {
                let heap = input.number()?;
                let hashes =
                    [0, 8 * STRIDE].contains(&(input.0.len() as u64)).then_some(input.0)?;
                self.landmarks.insert(heap, bytemuck::pod_collect_to_vec(hashes));
            }
            _ => return None,
        }
        Some(())
    }
}

/// The heaps that `entry` counts, if it starts as a state does.
pub(super) fn heaps_of_state(entry: &[u8]) -> Option<u64> {
    let mut input = Decoder(entry);
    input.number().filter(|kind| [OLD_STATE, STATE].contains(kind))?;
    input.below(MOST_HEAPS)
}

/// A list of values in format 1: how many there are, then each.
fn old_values(input: &mut Decoder<'_>) -> Option<Packed> {
    let values = (0..input.number()?).map(|_| u16::try_from(input.number()?).ok());
    Some(Packed::of(Values::U16(&values.collect::<Option<Vec<_>>>()?)))
}

/// All that a journal holds of a window.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub past: &'a Past,
    /// That of the past, unless the journal is for a window about to be deepened.
    pub depth: u64,
    pub search: &'a Search,
    pub tally: &'a Tally,
    pub log: &'a Log,
}

impl<'a> Parts<'a> {
    /// A whole journal. It has the state twice, because that alone cannot be regenerated.
    pub fn whole(self) -> Vec<Entry<'a>> {
        self.whole_with(&self.state())
    }

    fn whole_with(self, state: &[u8]) -> Vec<Entry<'a>> {
        let mut entries = self.entries_beyond(&Journaled::default(), state);
        entries.insert(0, Entry { head: state.into(), body: &[] });
        entries
    }

    /// The snapshots and landmarks that a journal lacks, and then the `state`.
    fn entries_beyond(self, journaled: &Journaled, state: &[u8]) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for (end, values) in self.past.snapshots().all() {
            if !journaled.snapshots.contains(&end) {
                entries.push(entry([SNAPSHOT, end, values.width() as u64], values.bytes()));
            }
        }
        for (heap, hashes) in self.search.index().landmarks() {
            if !journaled.landmarks.contains(&heap) {
                entries.push(entry([LANDMARK, heap], bytemuck::cast_slice(hashes)));
            }
        }
        entries.push(Entry { head: state.into(), body: &[] });
        entries
    }

    pub fn state(self) -> Vec<u8> {
        let Self { past, depth, search, tally, log } = self;
        let (mut out, mask, places) =
            (Encoder::default(), past.sparse().mask, past.snapshots().places());
        out.numbers([STATE, past.len(), mask.bits(), mask.uses_parity().into()]);
        out.numbers([search.began(), places.spacing]);
        out.numbers(match search.stage() {
            Stage::Unseen => [0, 0, 0],
            Stage::Seen { end, shift } => [1, end, shift],
            Stage::Located(period) => [2, period.preperiod, period.period],
        });
        out.numbers([depth, places.anchor]);
        search.index().encode(&mut out);
        log.encode(&mut out);
        tally.encode(&mut out);
        out.numbers(Some(search.index().earlier_bound).filter(|&bound| bound > 0));
        out.0
    }
}

/// What a table's journal has of a window. Whatever differs from this is still to be written.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Journaled {
    state_hash: u64,
    snapshots: BTreeSet<u64>,
    landmarks: BTreeSet<u64>,
}

impl Journaled {
    /// That of a journal which has all of `parts`.
    pub fn of(parts: Parts<'_>) -> Self {
        Self::with_state(parts, &parts.state())
    }

    fn with_state(parts: Parts<'_>, state: &[u8]) -> Self {
        Self {
            state_hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(state),
            snapshots: parts.past.snapshots().all().map(|(end, _)| end).collect(),
            landmarks: parts.search.index().landmarks().map(|(heap, _)| heap).collect(),
        }
    }

    /// Writes what the journal of `file` lacks, and says what it then has.
    ///
    /// It is written afresh if more than `slack` bytes of it are out of date, or its format is old.
    pub fn update(&self, parts: Parts<'_>, file: &mut TableFile, slack: u64) -> Result<Self> {
        let state = parts.state();
        let (now, whole) = (Self::with_state(parts, &state), parts.whole_with(&state));
        let live: u64 = whole.iter().map(Entry::bytes).sum();
        let (has_changed, is_untidy) =
            (now != *self, file.journal_bytes() > live.saturating_add(slack));
        if is_untidy || has_changed && !file.is_current() {
            file.rewrite(file.width(), &whole)?;
        } else if has_changed {
            file.log(&parts.entries_beyond(self, &state))?;
        }
        Ok(now)
    }
}

/// The parts of a window, as they were read from a journal.
pub(super) struct Restored {
    pub past: Past,
    pub search: Search,
    pub tally: Tally,
    pub log: Log,
}

/// Reads the window whose prefix is in the table. It is `None` if the two make no sense.
pub(super) fn restore(store: &mut Store, contents: Contents) -> Result<Option<Restored>> {
    let Contents { state, mut snapshots, landmarks, lease } = contents;
    let (input, prefix) = (&mut Decoder(&state), store.len());
    let moves = store.game().splitting().filter(|_| store.table().width() <= 2);
    let Some(moves) = moves else { return Ok(None) };
    let Some(head) = Head::read(input, &moves, prefix) else { return Ok(None) };
    let Head { len, stage, .. } = head;

    let mut sparse = Sparse::new(head.mask);
    store.scan(prefix, "reading", &mut Store::fetch, |first, values| {
        sparse.add(first as usize, Values::U16(values));
        Ok(())
    })?;
    let size = WindowSize::new(&moves, head.depth, sparse.last_rare() as u64);
    if !head.suits(size, prefix) {
        return Ok(None);
    }
    let mut index = Index::new(size.reach, store.watch())?;
    let mut read_middle = || {
        if head.is_current {
            let anchor = input.below(len)?;
            index.decode(input, len, stage == Stage::Unseen)?;
            return Some((anchor, Log::decode(input, MOST_HEAPS)?));
        }
        // In format 1, the state holds the anchor's values. There is no index and no log.
        let anchor = len - size.lookback();
        snapshots.insert(anchor, old_values(input).filter(|old| old.len() as u64 == size.reach)?);
        index.restart(len);
        Some((anchor, Log::default()))
    };
    let Some((anchor, log)) = read_middle() else { return Ok(None) };
    let Some(tally) = Tally::decode(input, len, store.watch())? else { return Ok(None) };

    index.restore(landmarks);
    index.earlier_bound = input.below(len + 1).unwrap_or(0);
    snapshots.retain(|&end, _| end <= len);
    let pins =
        if let Stage::Located(found) = stage { pins(found, size.reach).into() } else { Vec::new() };
    let places = Places { spacing: head.spacing, anchor, pins };
    let snapshots = Snapshots::restore(snapshots, places, size.reach, prefix, lease)?;
    let past = Past::new(moves, sparse, size, len, snapshots);
    Ok(Some(Restored { past, search: Search::new(index, stage, head.began), tally, log }))
}

/// The numbers with which a state begins.
#[derive(Clone, Copy)]
struct Head {
    /// Whether it is of the present format.
    is_current: bool,
    len: u64,
    mask: Mask,
    began: u64,
    spacing: u64,
    stage: Stage,
    depth: u64,
}

impl Head {
    fn read(input: &mut Decoder<'_>, moves: &Octal, prefix: u64) -> Option<Self> {
        let (is_current, len) = (input.number()? == STATE, input.below(MOST_HEAPS)?);
        let mask = Mask::new(moves, input.below(1 << 16)? as u32, input.below(2)? == 1)?;
        let (began, spacing) = (input.below(len + 1)?, input.below(MOST_HEAPS)?);
        let stage = match (input.number()?, input.below(len)?, input.below(len)?) {
            (0, ..) => Stage::Unseen,
            (1, end, shift @ 1..) => Stage::Seen { end, shift },
            (2, preperiod, period @ 1..) => Stage::Located(Period { period, preperiod, saltus: 0 }),
            _ => return None,
        };
        let depth = if is_current { input.below(len)? } else { prefix.checked_sub(1)? };
        Some(Self { is_current, len, mask, began, spacing, stage, depth })
    }

    /// Whether a window of this size, with so many values in its table, could have written it. A packed
    /// table may have fewer than the depth.
    fn suits(&self, size: WindowSize, prefix: u64) -> bool {
        let Self { len, spacing, .. } = *self;
        let stage_fits = match self.stage {
            Stage::Unseen => true,
            Stage::Seen { end, shift } => end >= size.reach && end + shift <= len,
            Stage::Located(found) => found.preperiod + found.period + size.reach <= len,
        };
        let is_spaced = spacing >= tuning::CLOSEST_SNAPSHOTS && spacing.is_power_of_two();
        let is_long = len > 2 * size.lookback().max(size.reach);
        stage_fits
            && is_spaced
            && is_long
            && size.depth > 0
            && (size.reach + 1..=len).contains(&prefix)
    }
}
