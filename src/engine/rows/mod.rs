//! The method for narrow values: generate, then certify.
//!
//! The generator assumes that no new rare heap occurs, and the certifier checks that heap by heap.
//! The first heap that fails is a new rare heap. Everything after it is dropped, and the generator
//! goes on with one more tap. Only certified values leave.
//!
//! # A worked example
//!
//! Take a game whose one splitting move takes a counter, and whose heap 4 is rare with slot 3. Each
//! heap n can split into 4 and n - 5, so this *tap* reaches the slot of heap n - 5, xor 3. A *plane*
//! has a byte for each heap, drawn here as a column, with a bit for each of eight slots:
//!
//! ```text
//!             5 heaps back                    what the tap reaches
//!    heap     20 21 22 23                     25 26 27 28
//!    slot      2  0  5  3            bit 0     .  .  .  #
//!                                    bit 1     #  .  .  .
//!                                    bit 2     .  .  .  .
//!             one load, then a       bit 3     .  #  .  .
//!             look-up of the bit     bit 4     .  .  .  .
//!             for (slot xor 3)       bit 5     .  .  .  .
//!                                    bit 6     .  .  #  .
//!                                    bit 7     .  .  .  .
//! ```
//!
//! One load covers 32 such columns. The columns of all taps are ORed into a *row* of bits for each
//! heap, which takes its lowest clear bit: with this tap alone, heaps 25 to 27 would get slot 0, and
//! heap 28 slot 1. That is the least common value that no move reaches. The certifier then finds, for
//! each smaller rare value, a split into two common heaps that has it.

mod band;
mod bitmaps;
mod certify;
mod far;
mod generate;
mod layer;
mod learn;
mod price;
mod setup;

use std::ops::Range;

use self::band::Doubt;
use self::certify::Certifier;
use self::generate::Generator;
use self::setup::Setup;
use super::crew::Crew;
use super::lap::Undecided;
use super::method::{Method, Outlook};
use super::solver::{Halt, Stop};
use super::state::{Outlet, State, Task};
use super::turns::{Turn, Turns};
use crate::error::Result;
use crate::kernel::{GROUP, STRIP};
use crate::settings::Engine;

/// A rollback wastes the chunks under way, so a chunk is at most this share of the heaps since the
/// last rare one.
const CALM_SHARE: usize = 4;

/// A shorter chunk than this is likely to fail, so the next is not generated meanwhile.
const OVERLAPPED_CHUNK: usize = 2 * STRIP;

/// If groups need this many further bands on average, the bands are too few.
const MANY_EXTRA_BANDS: f64 = 0.5;

pub(super) struct Rows {
    /// The most bytes of the generator's thin sheets.
    sheet_bytes: usize,
    setup: Option<Setup>,
    generator: Option<Generator>,
    /// The heap below which the generator's slots were certified.
    agreed: usize,
    certifier: Option<Certifier>,
    /// The chunk that is being certified, and the one that is being generated.
    chunks: [Chunk; 2],
    /// The values of the first of those.
    values: Vec<u16>,
    /// What has happened since the last review.
    turns: Turns,
}

/// Some strips of generated heaps.
#[derive(Default)]
struct Chunk {
    /// Their first heap, and those of their heaps that are new.
    start: usize,
    heaps: Range<usize>,
    slots: Vec<u16>,
}

impl Method for Rows {
    fn engine(&self) -> Engine {
        Engine::Rows
    }

    fn price(&self, outlook: &Outlook<'_>) -> Option<f64> {
        price::best(outlook).map(|(price, _)| price)
    }

    fn start(&mut self, outlook: &Outlook<'_>) {
        let (_, bands) = price::best(outlook).expect("it was chosen by its price");
        if !outlook.same_mask {
            self.stop();
        }
        let same_bands = self.setup.as_ref().is_some_and(|setup| setup.bands == bands);
        self.generator.take_if(|generator| !same_bands || generator.is_outgrown());
        (self.setup, self.turns) = (Some(Setup::new(outlook, bands)), Turns::default());
    }

    fn stop(&mut self) {
        *self = Self::new(self.sheet_bytes);
    }

    /// It stops after the next rare heap, if that comes before `end`.
    fn advance(
        &mut self,
        state: &mut State,
        end: usize,
        crew: Crew,
        outlet: &mut Outlet<'_>,
    ) -> Result<(), Stop> {
        let (start, mut turns) = (state.history.len(), Turns::default());
        let failed = self.run(state, end, (crew, &mut turns), outlet)?;
        self.agreed = state.history.len();
        turns[Turn::HeapInRows] = self.agreed - start;
        turns[Turn::Rollback] = usize::from(failed.is_some());
        state.turns.add(turns);
        self.turns.add(turns);
        match failed.filter(|doubt| doubt.heap < end) {
            // Every smaller value has its witness, and no move at all has this one.
            Some(doubt) if state.history.is_whole() => state.accept(&[doubt.value]),
            Some(_) => return Err(Stop::Halt(Halt::Undecided(Undecided::of(state)))),
            None => {}
        }
        Ok(())
    }

    fn wants_review(&self) -> bool {
        let groups = (self.turns[Turn::HeapInRows] / GROUP) as f64;
        self.turns[Turn::ExtraBand] as f64 > MANY_EXTRA_BANDS * groups
    }

    fn bytes(&self) -> u64 {
        let generator = self.generator.as_ref().map_or(0, Generator::bytes);
        (generator + self.certifier.as_ref().map_or(0, Certifier::bytes)) as u64
    }
}

impl Rows {
    pub fn new(sheet_bytes: usize) -> Self {
        let (chunks, values, turns) = Default::default();
        Self {
            sheet_bytes,
            setup: None,
            generator: None,
            agreed: 0,
            certifier: None,
            chunks,
            values,
            turns,
        }
    }

    /// Extends the history to at least `end`, or up to a doubt that no kept split lifts, which it gives.
    ///
    /// With threads, each chunk is certified and delivered while the next is generated.
    fn run(
        &mut self,
        state: &mut State,
        end: usize,
        (crew, turns): (Crew, &mut Turns),
        outlet: &mut Outlet<'_>,
    ) -> Result<Option<Doubt>> {
        let Self {
            setup: Some(setup), generator, certifier, chunks: [ready, next], values, ..
        } = self
        else {
            unreachable!("the method was started")
        };
        let (history, len) = (&state.history, state.history.len());
        let sparse = state.sparse.as_ref().expect("the method has a mask");
        generator.take_if(|generator| !generator.can_take(&sparse.rare));
        let agreed = if generator.is_some() { self.agreed } else { len };
        let thin_reach = self.sheet_bytes / (setup.bands + 1);
        let generator =
            generator.get_or_insert_with(|| Generator::new(setup, &sparse.rare, thin_reach));
        generator.follow(setup, history, &sparse.rare, agreed);
        if state.task == Task::Certify {
            let old = certifier.take_if(|certifier| !certifier.suits(state));
            let certifier = certifier.get_or_insert_with(|| Certifier::new(setup, state));
            old.into_iter().for_each(|old| certifier.inherit(old));
        }

        let last_rare = sparse.last_rare();
        let mut generate = |chunk: &mut Chunk| {
            let (start, first) = (generator.end(), generator.end().max(len));
            chunk.heaps = first..first;
            if first < end && generator.stuck().is_none() {
                let size = ((first - last_rare) / CALM_SHARE).clamp(1, setup.chunk);
                let stop = end.min(first + size).next_multiple_of(STRIP);
                chunk.slots.resize(stop - start, 0);
                generator.generate(setup, crew, &mut chunk.slots);
                (chunk.start, chunk.heaps) = (start, first..generator.stuck().unwrap_or(stop));
            }
        };
        let mut deliver = |Chunk { start, heaps, slots }: &Chunk| {
            values.resize(slots.len(), 0);
            setup.kernel.vectorise(
                #[inline(always)]
                || setup.slots.expand(slots, values),
            );
            let new = heaps.start - start..heaps.end - start;
            state.history.extend(&values[new.clone()]);
            let failed = certifier
                .as_mut()
                .and_then(|certifier| certifier.certify(setup, state, &slots[new], crew, turns));
            if let Some(doubt) = failed {
                state.history.truncate(doubt.heap);
            }
            outlet.flush(state).map(|()| failed)
        };
        let mut outcome = Ok(None);
        generate(ready);
        while !ready.heaps.is_empty() && matches!(outcome, Ok(None)) {
            if crew.threads > 1 && ready.heaps.len() >= OVERLAPPED_CHUNK {
                crew.beside(|| outcome = deliver(ready), || generate(next));
                std::mem::swap(ready, next);
            } else {
                outcome = deliver(ready);
                if matches!(outcome, Ok(None)) {
                    generate(ready);
                }
            }
        }
        turns.add(generator.take_turns());
        outcome
    }
}
