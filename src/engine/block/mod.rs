//! The methods for wide values, a block of heaps at a time: mark some splits, then search the rest.
//!
//! A split is *far* if both parts precede the block, and *near* otherwise. Far splits are nearly all
//! of the work, and what is learned about them holds whatever the block's own values turn out to be:
//!
//! ```text
//! in parallel, for each total:   mark a sample of its far splits
//! in parallel, for each heap:    search for the missing values, up to one that has no far split
//! until every heap is settled:
//!     in order, for each heap:   merge the bitsets of its totals with its near splits
//!                                settle it if the first missing value is known to have no far split
//!     in parallel, for the rest: search again
//! ```
//!
//! The three methods differ in how they show that a value has no far split:
//!
//! - *Dense* has no mask, and hunts for it through a lap of all the splits.
//! - *Marks* also marks every split with a rare part, so a missing common value is absent at once.
//! - *Compare* checks the missing common values against those splits, which is quicker for thousands.
//!
//! With a mask, a lap of all the splits is needed only to prove a new rare heap.

mod compare;
mod costs;
mod heap;
mod hunt;
mod keyed;
mod price;
mod sample;
mod spread;
mod totals;
mod wanted;

use self::heap::{Heap, insert};
use self::hunt::Hunt;
use self::keyed::Keyed;
use self::sample::{Purpose, Sample};
use self::totals::Totals;
use super::crew::Crew;
use super::lap::Undecided;
use super::method::{Method, Outlook};
use super::sifter::Sifter;
use super::solver::{Halt, Stop};
use super::state::{Outlet, State, Task};
use super::turns::Turn;
use crate::settings::Engine;

/// The heaps in a block on one thread, and at least and for each thread on several. Near splits are
/// serial and grow with the block, while a short block pays for sharing it out.
const LONE_BLOCK: usize = 32;
const SHARED_BLOCK: usize = 64;
const BLOCK_PER_THREAD: usize = 16;
const LARGEST_BLOCK: usize = 256;

/// A block that is compared has at least a group of heaps for each of up to so many threads.
const MOST_THREADS: usize = 16;

/// The partners of many taps and of their sample outgrow the second-level cache. Such a block is *long*:
/// it gains a group with each so many taps, up to a limit, and each line that is fetched serves all.
const TAPS_PER_GROUP: usize = 1 << 12;
const MOST_GROUPS: usize = 32;

/// A heap that takes fewer marks than this is not worth sharing among threads.
const SHARED_MARKS: usize = 1000;

/// The bytes for each rare heap: as a tap for marks and for comparing, and its share of the sample.
const BYTES_PER_TAP: usize = 64;

/// Why a block ends at a heap that has no value yet.
enum Obstacle {
    /// The heap's value depends on splits that were not kept.
    Shallow,
    /// The heap's value may have this slot, which the sieve has left out.
    Unmarked(usize),
    Wide,
}

/// One of the three methods, and what it carries from one block to the next.
#[derive(Default)]
pub(super) struct Blocks {
    engine: Engine,
    totals: Totals,
    sample: Sample,
    keyed: Keyed,
    heaps: Vec<Heap>,
    /// Their guesses, side by side, with the span for none.
    guesses: Vec<u32>,
    /// The common values of even and of odd heaps.
    common: [Vec<u64>; 2],
    /// The largest slot that the sieve has to mark, or `None` if the sieve is not to be used.
    sifted: Option<usize>,
    /// The heap after the last block, unless what rests on that block must be made afresh.
    next: Option<usize>,
    /// The last heap that was undecided.
    halted: usize,
    rare: usize,
}

impl Method for Blocks {
    fn engine(&self) -> Engine {
        self.engine
    }

    fn price(&self, outlook: &Outlook<'_>) -> Option<f64> {
        price::price(self.engine, outlook)
    }

    fn start(&mut self, outlook: &Outlook<'_>) {
        self.sifted = (self.engine == Engine::Marks).then_some(0);
        self.next = None;
        if !outlook.same_mask {
            self.keyed.taps = Default::default();
        }
    }

    fn stop(&mut self) {
        *self = Self::new(self.engine);
    }

    fn advance(
        &mut self,
        state: &mut State,
        end: usize,
        crew: Crew,
        _: &mut Outlet<'_>,
    ) -> Result<(), Stop> {
        let start = state.history.len();
        while state.history.len() == start {
            match self.block(state, end, crew) {
                Ok(()) => {}
                Err(Obstacle::Unmarked(slot)) => {
                    (self.sifted, self.next) = (Some(slot), None);
                    state.turns[Turn::WiderSieve] += 1;
                }
                Err(Obstacle::Shallow) => {
                    let heap = Undecided::of(state);
                    let is_deeper = heap.needs_no_lap() && state.history.hunt_deeper();
                    state.turns[Turn::DeeperHunt] += usize::from(is_deeper);
                    self.halted = state.history.len();
                    return Err(Stop::Halt(Halt::Undecided(heap)));
                }
                Err(Obstacle::Wide) => return Err(Stop::Halt(Halt::Wide)),
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        (self.keyed.bytes() + self.totals.bytes() + BYTES_PER_TAP * self.rare) as u64
    }
}

impl Blocks {
    /// The method that `engine` forces: dense, marks or compare.
    pub fn new(engine: Engine) -> Self {
        Self { engine, ..Self::default() }
    }

    /// Adds the next block, which ends at or before `end`, to the history.
    fn block(&mut self, state: &mut State, end: usize, crew: Crew) -> Result<(), Obstacle> {
        let (start, words) = (state.history.len(), state.history.span.div_ceil(64));
        self.rare = state.sparse.as_ref().map_or(0, |sparse| sparse.rare.len());
        let (size, crew) = self.plan(state, crew);
        // Near splits are marked only to the depth, and a tap must not be past that.
        let depth = if state.task == Task::Certify { state.history.depth } else { usize::MAX };
        let size = size.min(start / 4).min(depth).clamp(1, end - start);
        if self.next != Some(start) || self.common[0].len() != words {
            self.restart(state, words);
        }
        let (due, mut renewed) = (self.sample.is_due(state).then(|| self.purpose(state)), None);
        self.totals.mark_far(state, &self.common, size, crew, || {
            renewed = due.and_then(|purpose| self.sample.tend(state, purpose, &self.keyed.costs));
        });
        if let Some(parts) = renewed {
            self.totals.set_sample(state, &parts);
        }
        self.keyed.follow(state, size, self.engine == Engine::Compare);
        self.heaps.resize_with(size, Heap::default);
        self.guesses.resize(size, 0);
        self.begin(state, crew);

        let (mut values, mut is_fresh) = (Vec::with_capacity(size), true);
        let outcome = loop {
            let first = values.len();
            state.kernel.vectorise(
                #[inline(always)]
                || self.guess(state, first, is_fresh),
            );
            if let Some(outcome) = self.settle(state, &mut values) {
                break outcome;
            }
            self.search(state, crew);
            is_fresh = false;
        };
        for (heap, &value) in self.heaps.iter().zip(&values) {
            self.sample.learn(state, &heap.witnesses, value);
            state.turns[Turn::LearnedPart] += heap.witnesses.len();
        }
        state.turns[Turn::CheckedHeads] += usize::from(self.keyed.are_wide && words <= 64);
        state.turns[Turn::LongBlock] += usize::from(self.totals.pieces(self.sample.len()) > 1);
        state.turns[Turn::SiftedBlock] += usize::from(self.totals.sifter.is_some());
        state.accept(&values);
        self.next = outcome.is_ok().then_some(state.history.len());
        outcome
    }

    /// How many heaps a block has, and who works on it.
    fn plan(&self, state: &State, crew: Crew) -> (usize, Crew) {
        let far = if state.sparse.is_some() { self.rare } else { state.history.len() / 8 };
        let is_shared = far + 4 * state.history.span >= SHARED_MARKS;
        let crew = if is_shared { crew } else { Crew::ALONE };
        let size = match self.engine {
            Engine::Compare => self.compared_together(state, crew) * crew.threads.min(MOST_THREADS),
            _ if crew.threads == 1 => LONE_BLOCK,
            _ => (BLOCK_PER_THREAD * crew.threads).clamp(SHARED_BLOCK, LARGEST_BLOCK),
        };
        (size, crew)
    }

    /// How many heaps of a block one thread compares.
    fn compared_together(&self, state: &State, crew: Crew) -> usize {
        // An undecided heap wastes the rest of its block, and such heaps come in crowds.
        let calm = (state.history.len() - self.halted) / LONE_BLOCK / 4;
        let groups = (self.rare / TAPS_PER_GROUP).min(MOST_GROUPS).min(calm) / crew.threads;
        price::group(&state.moves) * groups.max(1)
    }

    fn purpose(&self, state: &State) -> Purpose {
        let (engine, sifted) = (self.engine, self.totals.sifter.is_some());
        Purpose { engine, parts: price::sample(engine, state, self.rare, sifted), sifted }
    }

    /// Starts afresh with sets of `words` words.
    fn restart(&mut self, state: &mut State, words: usize) {
        let sifter = self.sifted.and_then(|slot| Sifter::new(state, slot));
        self.totals = Totals::new(sifter, self.engine == Engine::Compare);
        for (parity, set) in self.common.iter_mut().enumerate() {
            *set = vec![0; words];
            let common = |&value: &usize| state.sparse.is_some() && !state.is_rare(parity, value);
            for value in (0..64 * words).filter(common) {
                insert(set, value);
            }
        }
        let parts = self.sample.renew(state, self.purpose(state));
        self.totals.set_sample(state, &parts);
    }

    /// Finds out what it can about each heap without the others.
    fn begin(&mut self, state: &State, crew: Crew) {
        let (start, words) = (state.history.len(), self.common[0].len());
        let compared = self.compared_together(state, crew);
        let Self { engine, totals, sample, keyed, heaps, common, .. } = self;
        let hunt = Hunt { state, keyed, sifted: false, sampled: sample.len() };
        if *engine == Engine::Marks {
            // Near splits often reach the first absent value, so the hunts wait for the guesses.
            for (size, heap) in (start..).zip(heaps) {
                heap.reset(words, Some(&common[size % 2]));
            }
            return;
        }
        let mut share = heaps.len().div_ceil(crew.threads);
        if *engine == Engine::Compare {
            share = share.next_multiple_of(price::group(&state.moves)).min(compared);
        }
        let mut shares = Vec::from_iter((start..).step_by(share).zip(heaps.chunks_mut(share)));
        let work = |_, (first, heaps): &mut (usize, &mut [Heap])| {
            for (size, heap) in (*first..).zip(&mut **heaps) {
                heap.reset(words, None);
                totals.merge_into(state, size, &mut heap.seen);
                add_unsplit(state, size, &mut heap.seen, |part| {
                    (part < start).then(|| state.history.get(part).into())
                });
            }
            if *engine == Engine::Compare {
                compare::compare(state, keyed, common, *first, heaps);
            }
            if state.task == Task::Certify {
                hunt.run(&mut Vec::from_iter((*first..).zip(&mut **heaps)));
            }
        };
        crew.each(&mut shares, work);
    }

    /// Searches the far splits for what the open heaps still miss.
    fn search(&mut self, state: &mut State, crew: Crew) {
        let (start, sifted) = (state.history.len(), self.totals.sifter.is_some());
        let is_open = |heap: &Heap| heap.open && !heap.shallow;
        if self.engine == Engine::Compare {
            // A heap whose absent values were all near must compare further ones. That may change the
            // guesses, and so what the others need.
            let is_undecided = |(size, heap): (usize, &Heap)| {
                is_open(heap) && first_missing(&self.common[size % 2], &heap.seen) < heap.limit
            };
            let group = price::group(&state.moves);
            let mut groups =
                Vec::from_iter((start..).step_by(group).zip(self.heaps.chunks_mut(group)));
            groups.retain(|(first, heaps)| (*first..).zip(&**heaps).any(is_undecided));
            if !groups.is_empty() {
                state.turns[Turn::ComparedAgain] += groups.len();
                return crew.each(&mut groups, |_, (first, heaps)| {
                    compare::compare(state, &self.keyed, &self.common, *first, heaps);
                });
            }
        }
        let hunt = Hunt { state, keyed: &self.keyed, sifted, sampled: self.sample.len() };
        let mut open =
            Vec::from_iter((start..).zip(&mut self.heaps).filter(|heap| is_open(heap.1)));
        let share = open.len().div_ceil(crew.threads).clamp(1, SHARED_BLOCK);
        crew.each(&mut Vec::from_iter(open.chunks_mut(share)), |_, heaps| hunt.run(heaps));
    }

    /// Guesses the heaps from `first` on, each from the guesses before it.
    ///
    /// A guess is the least value that is known to have no far split and that no other move reaches.
    /// It is the heap's value if the guesses before it are right and every smaller value was seen.
    /// Unless the block `is_fresh`, the near splits stand until some guess has changed, and so does
    /// each heap that is not open.
    #[inline(always)]
    fn guess(&mut self, state: &State, first: usize, is_fresh: bool) {
        let history = &state.history;
        let (start, span, mut changed) = (history.len(), 64 * self.common[0].len(), is_fresh);
        for index in first..self.heaps.len() {
            let (earlier, heap, size) =
                (&self.guesses[..index], &mut self.heaps[index], start + index);
            let value_of = |part: usize| match part.checked_sub(start) {
                Some(index) => Some(earlier[index] as usize).filter(|&guess| guess < span),
                None => Some(history.get(part).into()),
            };
            if changed {
                self.totals.mark_near(state, earlier);
            } else if !heap.open {
                continue;
            }
            heap.seen.clone_from(&heap.found);
            self.totals.merge_into(state, size, &mut heap.seen);
            add_unsplit(state, size, &mut heap.seen, value_of);

            // No split has a value past the span, so those are absent too.
            let (absent, common) =
                (first_missing(&heap.absent, &heap.seen), &self.common[size % 2]);
            let needed = match state.task {
                Task::Certify => state.kernel.mex(&heap.seen),
                Task::Replay => first_missing(common, &heap.seen),
            };
            (heap.limit, heap.open) = (absent, needed < absent);
            // Once the taps have been compared for a while, a missing common value is a fair guess.
            let guess = match self.engine {
                Engine::Compare => absent.min(first_missing(common, &heap.seen)),
                _ => absent,
            };
            changed |= self.guesses[index] != guess as u32;
            self.guesses[index] = guess as u32;
        }
    }

    /// Moves the guesses that are now certain to `values`, and tells whether that ends the block.
    fn settle(&self, state: &State, values: &mut Vec<u16>) -> Option<Result<(), Obstacle>> {
        let State { history, .. } = state;
        let shallow = || Some(Err(Obstacle::Shallow));
        for heap in &self.heaps[values.len()..] {
            if heap.open {
                return if heap.shallow { shallow() } else { None };
            }
            let (size, mut value) = (history.len() + values.len(), heap.limit);
            while state.task == Task::Replay && state.is_rare(size, value) {
                value += 1;
            }
            let is_rare = state.is_rare(size, value);
            if !history.is_whole() && is_rare {
                return shallow(); // A split of forgotten heaps may have this value.
            }
            let Ok(narrow) = u16::try_from(value) else { return Some(Err(Obstacle::Wide)) };
            let sifter = self.totals.sifter.as_ref().filter(|_| !is_rare);
            if let Some(slot) = sifter.and_then(|sifter| sifter.unmarked_slot(narrow)) {
                return Some(Err(Obstacle::Unmarked(slot)));
            }
            values.push(narrow);
            if value >= 64 * heap.seen.len() {
                break; // The later heaps need wider sets.
            }
        }
        Some(Ok(()))
    }
}

/// Adds to `seen` the options of a heap that leave one heap, if its value is known, or none or two equal ones.
#[inline(always)]
fn add_unsplit(
    state: &State,
    size: usize,
    seen: &mut [u64],
    value_of: impl Fn(usize) -> Option<usize>,
) {
    let rests = state.moves.takes.iter().take_while(|&&take| take < size).map(|take| size - take);
    for value in rests.filter_map(value_of) {
        insert(seen, value);
    }
    if state.moves.always_reaches_zero(size) {
        insert(seen, 0);
    }
}

/// The first of the `values` that is not `seen`, or else the first value past both sets.
#[inline(always)]
fn first_missing(values: &[u64], seen: &[u64]) -> usize {
    let mut words = values.iter().zip(seen).map(|(values, seen)| values & !seen).enumerate();
    let word = words.find(|&(_, missing)| missing != 0);
    word.map_or(64 * seen.len(), |(word, missing)| 64 * word + missing.trailing_zeros() as usize)
}
