//! The certifier: it shows that each rare value below a generated value has a witness.
//!
//! The rare slots are cut into bands, which work through a chunk of heaps side by side. Each stops at
//! its first *doubt*: a value that its parts and a shallow search do not reach. The earliest doubt
//! gets a search of all kept splits. If that fails too, the heap is not certified.

use super::band::{Band, Doubt, Job, SHALLOW};
use super::bitmaps::Bitmaps;
use super::learn::{Covers, Learned, Stretch};
use super::setup::Setup;
use crate::engine::bytes::Bytes;
use crate::engine::crew::Crew;
use crate::engine::history::History;
use crate::engine::state::State;
use crate::engine::turns::{Turn, Turns};
use crate::kernel::{BAND, BLANK, STRIP, Sheets, THICK};
use crate::tuning::BATCH;
use crate::values::Recent;

/// The smaller parts that a thread takes at a time in a deep search.
const DEEP_SHARE: usize = 1 << 17;

/// How deep the bands' parts may lie once the engine has begun to forget. The sheets take two bytes for
/// each such heap and each 128 slots.
const DEEPEST_PART: usize = 1 << 23;

#[derive(Default)]
pub(super) struct Certifier {
    /// The deepest smaller part that the sheets serve.
    depth: usize,
    /// Thick sheets of the latest heaps, and of those up to the depth unless the history is whole.
    latest: Vec<Recent<u8>>,
    first: Vec<Vec<u8>>,
    bands: Vec<Band>,
    learned: Learned,
    bitmaps: Bitmaps,
    /// The history again, if its values fit a byte and it has been searched in full.
    bytes: Bytes,
}

impl Certifier {
    /// A certifier that goes on where the history ends.
    pub fn new(setup: &Setup, state: &State) -> Self {
        let history = &state.history;
        let (depth, len) = (Self::depth(history), history.len());
        let start = len.saturating_sub(Self::kept(setup, depth));
        let mut certifier =
            Self { depth, latest: vec![Recent::starting_at(start)], ..Self::default() };
        if !history.is_whole() {
            let (mut first, mut slots) = (vec![Recent::default()], Vec::new());
            for start in (0..=depth).step_by(BATCH as usize) {
                let values =
                    history.prefix.descending(start..(depth + 1).min(start + BATCH as usize));
                slots.clear();
                setup.slots.push(start, &Vec::from_iter(values.iter().rev().copied()), &mut slots);
                append(setup, &mut first, history.span, &slots);
            }
            certifier.first = first.into_iter().map(|sheet| sheet.cells).collect();
        }
        certifier
    }

    /// Whether it can go on with this history, which may have begun to forget.
    pub fn suits(&self, state: &State) -> bool {
        self.depth == Self::depth(&state.history)
    }

    fn depth(history: &History) -> usize {
        if history.is_whole() { history.depth } else { history.depth.min(DEEPEST_PART) }
    }

    /// How many heaps before a chunk the sheets must have.
    fn kept(setup: &Setup, depth: usize) -> usize {
        depth.saturating_add(setup.longest + 2 * STRIP)
    }

    /// Takes over the learned witnesses of one that no longer suits, if they are within the depth.
    pub fn inherit(&mut self, old: Self) {
        self.learned = old.learned;
        self.learned.lesson.take_if(|lesson| lesson.layout.margin > self.depth);
    }

    pub fn bytes(&self) -> usize {
        let latest = self.latest.iter().map(|sheet| sheet.cells.len());
        let others = self.first.iter().map(Vec::len).chain(self.bands.iter().map(Band::bytes));
        let covers = self.learned.covers.iter().map(Covers::bytes);
        latest.chain(others).chain(covers).sum::<usize>() + self.bytes.len() + self.bitmaps.bytes()
    }

    /// Certifies the last heaps of the history, which have these `slots`, or gives the first that fails.
    pub fn certify(
        &mut self,
        setup: &Setup,
        state: &State,
        slots: &[u16],
        crew: Crew,
        turns: &mut Turns,
    ) -> Option<Doubt> {
        let (history, end) = (&state.history, state.history.len());
        let start = end - slots.len();
        self.follow(setup, state, start);
        append(setup, &mut self.latest, history.span, slots);
        // The last window and the last strip run past the end.
        for sheet in &mut self.latest {
            sheet.cells.extend([BLANK; STRIP]);
        }
        let values = history.ascending(start..end);
        let largest = setup.kernel.vectorise(
            #[inline(always)]
            || values.iter().fold(0, |largest, &value| value.max(largest)),
        );
        let needed = usize::from(setup.slots.rare_below(largest));
        let count = needed.div_ceil(BAND);
        self.bands.extend((self.bands.len()..count).map(Band::new));
        let bands = &mut self.bands[..count];

        self.learned.follow(setup, history, start);
        let Learned { lesson, covers, .. } = &mut self.learned;
        // Bitmaps pay if the chunk is not much shorter than the margin that they need before it.
        let lesson = lesson.as_ref().filter(|lesson| {
            covers.iter().take(count).any(Covers::is_trusted)
                && 4 * slots.len() >= lesson.layout.margin
        });
        if let Some(lesson) = lesson {
            self.bitmaps.build(setup, lesson.layout, (start..end, needed), &self.latest);
        }
        let stretch = lesson.map(|lesson| Stretch { setup, state, lesson, bitmaps: &self.bitmaps });

        let mut sheets = Vec::new();
        for (index, latest) in self.latest.iter().enumerate() {
            let first = self.first.get(index).map_or(&[][..], Vec::as_slice);
            sheets.extend([(&latest.cells[..], latest.base), (first, 0)]);
        }
        let sheets = Sheets(&sheets);
        let job = Job { setup, state, sheets, depth: self.depth, heaps: start..end };
        let mut covers = covers.iter_mut();
        let mut tasks = Vec::from_iter(bands.iter_mut().map(|band| (band, covers.next())));
        let for_bands = if count > 1 { crew } else { Crew::ALONE };
        for_bands.each(&mut tasks, |_, (band, covers)| {
            let covers = covers.as_mut().filter(|covers| covers.is_trusted()).zip(stretch.as_ref());
            band.begin(&job, covers.and_then(|(covers, stretch)| covers.holes(stretch)));
            band.run(&job);
        });
        turns[Turn::LearnedCover] += bands.iter().filter(|band| band.is_listed()).count();
        let failed = loop {
            let waiting = bands.iter_mut().filter_map(|band| Some((band.doubt?, band)));
            let Some((doubt, band)) = waiting.min_by_key(|waiting| waiting.0) else { break None };
            turns[Turn::DeepSearch] += 1;
            let Some(parts) = search(state, &mut self.bytes, doubt, crew) else {
                break Some(doubt);
            };
            band.lift_doubt(&job, parts, 0);
            band.run(&job);
        };
        turns[Turn::FurtherSearch] += bands.iter().filter(|band| band.has_gone_on).count();
        turns[Turn::EarlyPartner] += bands.iter().filter(|band| band.looks_early()).count();
        if let Some(doubt) = failed {
            bands.iter_mut().for_each(|band| band.forget(&job, doubt.heap));
        }
        for sheet in &mut self.latest {
            sheet.truncate(failed.map_or(end, |doubt| doubt.heap));
            sheet.slide(Self::kept(setup, self.depth));
        }
        failed
    }

    /// Catches up with the heaps below `end`.
    fn follow(&mut self, setup: &Setup, state: &State, end: usize) {
        let mut slots = Vec::new();
        for start in (self.latest[0].end()..end).step_by(BATCH as usize) {
            let stop = end.min(start + BATCH as usize);
            slots.clear();
            setup.push_slots(&state.history, stop - start, stop, &mut slots);
            append(setup, &mut self.latest, state.history.span, &slots);
        }
    }
}

/// Adds heaps with these `slots` to `sheets`, and gives those room for a `span` of values.
fn append(setup: &Setup, sheets: &mut Vec<Recent<u8>>, span: usize, slots: &[u16]) {
    let (base, len) = (sheets[0].base, sheets[0].cells.len());
    let count = (span / 2).max(setup.slots.group()).div_ceil(THICK);
    sheets.resize_with(count.max(sheets.len()), || Recent { base, cells: vec![BLANK; len] });
    for (first, sheet) in (0..).step_by(THICK).zip(sheets) {
        sheet.cells.resize(len + slots.len(), 0);
        setup.kernel.fill_sheet(slots, first..first + THICK, &mut sheet.cells[len..]);
    }
}

/// The parts of a kept split that lifts a doubt. The shallow ones have been searched.
fn search(
    state: &State,
    bytes: &mut Bytes,
    Doubt { heap, value }: Doubt,
    crew: Crew,
) -> Option<[usize; 2]> {
    let State { history, moves, kernel, .. } = state;
    if history.is_tall(value) {
        return history.find_split(*kernel, heap, &moves.splits, value);
    }
    // A whole history is searched in full for each rare heap, at the pace at which it can be loaded.
    let narrow = u8::try_from(value).ok().filter(|_| history.is_whole() && history.span <= 256);
    if narrow.is_some() {
        bytes.follow(state, 0, heap);
    }
    let find = |total, smaller| match narrow {
        Some(value) => {
            let (small, large) = bytes.splits(total, smaller);
            kernel.find_sum(small, large, value)
        }
        None => {
            let (small, large) = history.splits(total, smaller);
            kernel.find_sum(small, large, value)
        }
    };
    let mut found = vec![None; crew.threads];
    for first in (SHALLOW..=history.depth.min(heap / 2)).step_by(crew.threads * DEEP_SHARE) {
        crew.each(&mut found, |share, found| {
            let first = first + share * DEEP_SHARE;
            *found = history.search(heap, &moves.splits, first..first + DEEP_SHARE, find);
        });
        if let Some(&parts) = found.iter().flatten().next() {
            return Some(parts);
        }
    }
    None
}
