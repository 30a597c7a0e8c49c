//! Learned witnesses: for each rare slot, a *cover* of small parts that serve nearly every heap.
//!
//! A part serves a heap if its partner has the slot that makes up the sum. So the best parts are those
//! that ask for a frequent slot. But these sequences are nearly periodic, so like parts miss the same
//! heaps, and only trial shows which complement each other. A cover therefore grows by contests on
//! the heaps that it misses, until searching those costs little beside the cover itself.

use super::bitmaps::{Bitmaps, Layout};
use super::setup::Setup;
use crate::engine::history::{History, REVIEW_SAMPLE};
use crate::engine::state::State;
use crate::kernel::{BAND, Cover, Missed, STRIP};

/// Each lesson starts the covers afresh. Larger contests give shorter covers, which pays in a longer run.
const LESSONS: [Contest; 4] = [
    Contest { age: 1 << 15, entrants: 8, heaps: 32 },
    Contest { age: 1 << 22, entrants: 32, heaps: 64 },
    Contest { age: 1 << 26, entrants: 256, heaps: 128 },
    Contest { age: 1 << 30, entrants: 2048, heaps: 512 },
];

/// The last lesson is repeated after so many heaps, since the values drift.
const LATEST_LESSON: usize = 1 << 32;

/// The largest small part, for each band and in all. More gives a better choice, and longer bitmaps.
const PARTS_PER_BAND: usize = 4096;
const MOST_PARTS: usize = 1 << 14;

/// With up to so many bands, a cover has only a few dozen parts.
const FEW_BANDS: usize = 4;

/// The parts that take turns in the contests of one slot.
const RESERVE: usize = 768;

/// A cover may miss one heap in this many for each of its parts, and saves up so many misses. The
/// searches then cost about a quarter of what the cover does.
const HEAPS_PER_MISS: f32 = 160_000.0;
const SAVED_MISSES: f32 = 64.0;

/// A band's covers fail a chunk if no small part is a witness for one heap in this many.
const HEAPS_PER_FAILURE: usize = 200;

/// They are given up once they have failed so many more chunks than they have served.
const FULL_TRUST: usize = 6;

/// From some `age` in certified heaps on, a contest tries so many `entrants` on so many `heaps`.
#[derive(Clone, Copy)]
struct Contest {
    age: usize,
    entrants: usize,
    heaps: usize,
}

/// The present lesson, and the covers of each of its bands.
#[derive(Default)]
pub(super) struct Learned {
    pub lesson: Option<Lesson>,
    pub covers: Vec<Covers>,
    /// The heaps that have been certified, and how many they will be at the next lesson.
    age: usize,
    due: usize,
}

/// What holds for all covers until the next lesson.
pub(super) struct Lesson {
    pub layout: Layout,
    contest: Contest,
    /// The largest small part, and for each slot the small parts that have it.
    largest: usize,
    parts: Vec<Vec<usize>>,
    /// The slots that have bitmaps, the most frequent first.
    partners: Vec<usize>,
}

/// The covers of one band.
pub(super) struct Covers {
    first_slot: usize,
    learners: [Learner; BAND],
    /// How many more chunks they may fail.
    trust: usize,
    missed: Missed,
}

/// The cover of one slot.
#[derive(Default)]
struct Learner {
    cover: Cover,
    /// How many more heaps it may miss without growing.
    allowance: f32,
    /// The entrants, as bits of the bitmaps, and whose turn is next.
    reserve: Vec<u32>,
    turn: usize,
}

/// A chunk that is to be covered.
pub(super) struct Stretch<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    pub lesson: &'a Lesson,
    pub bitmaps: &'a Bitmaps,
}

impl Learned {
    /// Gets ready for the chunk from heap `start` to the end of the history.
    pub fn follow(&mut self, setup: &Setup, history: &History, start: usize) {
        let fits = |lesson: &Lesson| lesson.layout.holds(setup.chunk + STRIP);
        if self.age >= self.due || !self.lesson.as_ref().is_some_and(fits) {
            let (past, later) =
                LESSONS.split_at(LESSONS.partition_point(|next| next.age <= self.age));
            self.due = later.first().map_or(self.age + LATEST_LESSON, |next| next.age);
            self.lesson =
                past.last().and_then(|&contest| Lesson::new(setup, history, start, contest));
            self.covers.clear();
        }
        if let Some(Lesson { layout, .. }) = &mut self.lesson {
            layout.slots = layout.slots.max(setup.covered_slots());
            self.covers.extend((self.covers.len()..layout.slots / BAND).map(Covers::new));
        }
        self.age += history.len() - start;
    }
}

impl Lesson {
    /// The lesson for the heaps from `start` on, unless the history is too short for one.
    fn new(setup: &Setup, history: &History, start: usize, contest: Contest) -> Option<Self> {
        // A small part must stay the smaller one, and inside what a proof may rest on.
        let usable = (start.saturating_sub(setup.longest + 2 * STRIP) / 2).min(history.depth);
        let largest = (PARTS_PER_BAND * setup.bands).min(MOST_PARTS).min(usable);
        if largest < STRIP {
            return None;
        }
        let (slots, margin) =
            (setup.covered_slots(), (largest + setup.longest).next_multiple_of(STRIP));
        let span = history.span.max(slots.next_power_of_two());
        let (mut parts, mut counts) = (vec![Vec::new(); span], vec![0u32; span]);
        for part in 1..=largest {
            if let Some(slot) = setup.slots.of_common(part, history.prefix.get(part)) {
                parts[slot].push(part);
            }
        }
        for &value in
            history.ascending(start.saturating_sub(REVIEW_SAMPLE).max(history.recent.base)..start)
        {
            counts[setup.slots.of(value)] += 1;
        }
        let mut partners = Vec::from_iter(0..slots);
        partners.sort_by_key(|&slot| std::cmp::Reverse(counts[slot]));
        Some(Self {
            layout: Layout::new(slots, margin, setup.chunk + STRIP),
            contest,
            largest,
            parts,
            partners,
        })
    }
}

impl Covers {
    fn new(band: usize) -> Self {
        let (learners, missed) = Default::default();
        Self { first_slot: BAND * band, learners, trust: FULL_TRUST, missed }
    }

    pub fn is_trusted(&self) -> bool {
        self.trust > 0
    }

    pub fn bytes(&self) -> usize {
        let parts = self.learners.iter().map(|learner| learner.reserve.len() + learner.cover.len());
        size_of::<Self>() + 4 * parts.sum::<usize>()
    }

    /// The holes that no small part closes, as heap times 16 plus place, descending, if they are few.
    pub fn holes(&mut self, stretch: &Stretch<'_>) -> Option<Vec<usize>> {
        let (mut holes, mut failed) = (Vec::new(), Vec::new());
        let most = stretch.bitmaps.heaps.len() / HEAPS_PER_FAILURE;
        for (slot, learner) in (self.first_slot..stretch.bitmaps.needed).zip(&mut self.learners) {
            if !learner.serve(stretch, slot, &mut self.missed, (&mut failed, most - holes.len())) {
                self.trust -= 1;
                return None;
            }
            holes.extend(failed.drain(..).map(|heap| heap * BAND + slot % BAND));
        }
        self.trust = FULL_TRUST.min(self.trust + 1);
        holes.sort_unstable_by(|a, b| b.cmp(a));
        Some(holes)
    }
}

impl Learner {
    /// Lists the heaps that have `failed` to find a witness of `slot`, or says that they are over the `most`.
    fn serve(
        &mut self,
        stretch: &Stretch<'_>,
        slot: usize,
        missed: &mut Missed,
        (failed, most): (&mut Vec<usize>, usize),
    ) -> bool {
        let Stretch { setup, lesson, bitmaps, .. } = stretch;
        let earned = (self.cover.len() * bitmaps.heaps.len()) as f32 / HEAPS_PER_MISS;
        self.allowance = self.allowance.clamp(0.0, SAVED_MISSES) + earned;
        missed.heaps.clear();
        // A new cover misses nearly every heap, so it starts on a few and goes on to twice as many.
        let needing = bitmaps.needing(slot);
        let mut words = 0..if self.cover.len() == 0 { STRIP / 64 } else { needing.len() };
        while !words.is_empty() {
            setup.kernel.cover(&self.cover, (&bitmaps.having, needing), words.clone(), missed);
            words = words.end..needing.len().min(2 * words.end);
            let saved = if words.is_empty() { 0 } else { lesson.contest.heaps };
            while missed.heaps.len() > saved {
                let is_allowed = saved == 0 && missed.heaps.len() as f32 <= self.allowance;
                let heap = bitmaps.first() + missed.heaps.pop().expect("a missed heap") as usize;
                match stretch.search(heap, slot) {
                    Some(_) if is_allowed => self.allowance -= 1.0,
                    Some(part) => self.grow(stretch, slot, part, &mut missed.heaps),
                    None if failed.len() < most => failed.push(heap),
                    None => return false,
                }
            }
        }
        true
    }

    /// Adds the winner of a contest, and drops the `missed` heaps that it serves.
    ///
    /// The entrants are the next ones of the reserve, and a `part` that was found for another heap.
    fn grow(&mut self, stretch: &Stretch<'_>, slot: usize, part: usize, missed: &mut Vec<u32>) {
        let Stretch { setup, state, lesson, bitmaps } = stretch;
        let bit =
            |partner: usize, part: usize| lesson.layout.bit(partner, part + setup.splits[0]) as u32;
        if self.reserve.is_empty() {
            let parts = |&partner: &usize| {
                lesson
                    .parts
                    .get(partner ^ slot)
                    .into_iter()
                    .flatten()
                    .map(move |&part| bit(partner, part))
            };
            self.reserve.extend(lesson.partners.iter().flat_map(parts).take(RESERVE));
        }
        let having = &bitmaps.having[..];
        let serves = |bit: u32, heap: u32| {
            (having[(bit + heap) as usize / 64] >> ((bit + heap) % 64)) as usize & 1
        };
        let trial = &missed[..missed.len().min(lesson.contest.heaps)];
        let hits = |bit: u32| trial.iter().map(|&heap| serves(bit, heap)).sum::<usize>();

        // In a short cover a further shift costs as much as several parts, so it has to be worth more.
        let is_long = setup.bands > FEW_BANDS;
        let is_cheap = |bit: u32| is_long || self.cover.has_shift_of(bit as usize);
        let (mut winner, mut most, mut entrants) = (None, 0, 0);
        for _ in 0..self.reserve.len() {
            let entrant = self.reserve[self.turn];
            self.turn = if self.turn + 1 < self.reserve.len() { self.turn + 1 } else { 0 };
            if is_cheap(entrant) {
                let hits = hits(entrant);
                (winner, most) = if hits > most { (Some(entrant), hits) } else { (winner, most) };
                entrants += 1;
                if entrants == lesson.contest.entrants {
                    break;
                }
            }
        }
        let partner =
            setup.slots.of_common(part, state.history.prefix.get(part)).map(|own| own ^ slot);
        if let Some(found) = partner
            .filter(|&partner| partner < lesson.layout.slots)
            .map(|partner| bit(partner, part))
        {
            // It also serves the heap that it was found for, but that tells nothing about it.
            let wins = match is_cheap(found) {
                true => hits(found) > most || most == 0,
                false => 2 * hits(found) > 3 * most + 1,
            };
            winner = if wins { Some(found) } else { winner };
        }
        if let Some(bit) = winner {
            self.cover.add(bit as usize);
            missed.retain(|&heap| serves(bit, heap) == 0);
        }
    }
}

impl Stretch<'_> {
    /// A small part that is a witness of `slot` for this heap.
    fn search(&self, heap: usize, slot: usize) -> Option<usize> {
        let (State { moves, history, kernel, .. }, value) =
            (self.state, self.setup.slots.rare_value(heap, slot));
        let found =
            history.search(heap, &moves.splits, 0..self.lesson.largest + 1, |total, smaller| {
                let (small, large) = history.splits(total, smaller);
                kernel.find_sum(small, large, value as u16)
            });
        found.map(|[part, _]| part)
    }
}
