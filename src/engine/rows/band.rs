//! Certifying one band of rare slots, by a list of parts that orders itself.
//!
//! The parts are applied to a window of heaps until every slot that those need has a witness. If the
//! list runs out first, a search finds one, and *both* its parts go to the front: a value that is hard
//! to reach usually needs an unusual heap, which may be either part, and which serves later heaps too.
//! The part that finishes a window also goes to the front. Those at the back drop out when
//! keeping them has cost more than finding them again would.

use std::ops::Range;

use super::setup::Setup;
use crate::engine::state::State;
use crate::kernel::{BAND, Holes, Part, Sheets, THICK, WINDOW};

/// A band searches the smaller parts below this by itself. Deeper searches are made in the order of
/// the heaps, since those after a new rare heap are wrong.
pub(super) const SHALLOW: usize = 1 << 14;

/// It then searches so many more, from its last deep witness on. A large value needs a large part, and
/// the first million heaps may have none.
const FURTHER: usize = 1 << 17;

/// A part is kept for so many heaps for each split that its search took, and as many as for
/// `SEARCH_SPLITS` more. Longer saves searches, but each of those first applies the whole list.
const RENT: usize = 16;
const SEARCH_SPLITS: usize = 2048;

/// Deeper searches than this earn no longer stay, since hardly any part is of use for so long.
const DEAREST_SEARCH: usize = 1 << 20;

/// What the bands of a chunk share.
pub(super) struct Job<'a> {
    pub setup: &'a Setup,
    /// Its history has the chunk's heaps.
    pub state: &'a State,
    /// For each range of slots, the sheet of the latest heaps and that of the first.
    pub sheets: Sheets<'a>,
    /// The deepest smaller part that the sheets serve.
    pub depth: usize,
    pub heaps: Range<usize>,
}

/// A rare value for which no witness has been found yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Doubt {
    pub heap: usize,
    pub value: u16,
}

#[derive(Default)]
pub(super) struct Band {
    index: usize,
    parts: Vec<Part>,
    /// The heaps for which a part has lately been kept.
    rent: usize,
    /// The smaller part of the last witness that was not shallow, or 0.
    deep: usize,
    /// Whether a search from there on has found one.
    pub has_gone_on: bool,
    /// The holes that learned witnesses have left, as heap times 16 plus place, descending. Without
    /// those, every slot that a heap needs is a hole, and `next` is the first heap still to be done.
    listed: Option<Vec<usize>>,
    next: usize,
    /// The first heap of the window, and the holes that it has left if it has been begun.
    window: usize,
    holes: Holes,
    is_begun: bool,
    /// What it waits for a deep search to settle.
    pub doubt: Option<Doubt>,
}

/// The time at a heap, in the unit of [`Part::until`]. It wraps round.
fn time(heap: usize) -> u32 {
    (heap / WINDOW) as u32
}

impl Band {
    pub fn new(index: usize) -> Self {
        Self { index, rent: RENT * SEARCH_SPLITS, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.parts[..])
    }

    /// Starts on a chunk, in which only the `listed` holes are left if there is such a list.
    pub fn begin(&mut self, job: &Job<'_>, listed: Option<Vec<usize>>) {
        (self.next, self.is_begun, self.doubt, self.listed) =
            (job.heaps.start, false, None, listed);
    }

    /// Goes on to the end of the chunk, or to its next doubt.
    pub fn run(&mut self, job: &Job<'_>) {
        while self.doubt.is_none() {
            if let Some((lane, place)) = self.is_begun.then(|| self.holes.first()).flatten() {
                self.search(job, lane, place);
            } else if self.open_window(job) {
                self.is_begun = !self.apply(job);
            } else {
                break;
            }
        }
    }

    /// Moves on to the next window that has holes, if there is one.
    ///
    /// A window's first heaps have none. They are there for the later digits of those after them.
    fn open_window(&mut self, job: &Job<'_>) -> bool {
        let overlap = job.setup.overlap();
        if let Some(listed) = &mut self.listed {
            let Some(first) = listed.last() else { return false };
            (self.window, self.holes) = (first / BAND - overlap, Holes::NONE);
            while let Some(hole) = listed.pop_if(|hole| *hole / BAND < self.window + WINDOW) {
                self.holes.open(hole / BAND - self.window, hole % BAND);
            }
            return true;
        }
        while self.next < job.heaps.end {
            (self.window, self.next) = (self.next - overlap, self.next + WINDOW - overlap);
            let values = job.state.history.ascending(self.window..job.heaps.end.min(self.next));
            let (slots, mut below) = (job.setup.slots, [0; WINDOW]);
            job.setup.kernel.vectorise(
                #[inline(always)]
                || {
                    for (below, &value) in below.iter_mut().zip(values) {
                        *below = slots.rare_below(value);
                    }
                },
            );
            if job.setup.kernel.holes(&below, self.index, &mut self.holes) {
                if overlap > 0 {
                    self.holes.0.iter_mut().for_each(|plane| plane[..overlap].fill(0));
                }
                return true;
            }
        }
        false
    }

    /// Applies the moves that do not split, and the list, and tells whether that closed every hole.
    fn apply(&mut self, job: &Job<'_>) -> bool {
        let (setup, kernel) = (job.setup, job.setup.kernel);
        if self.index == 0 && setup.zeros != [255; 2] {
            let zeros = [self.window, self.window + 1].map(|heap| setup.zeros[heap % 2]);
            for pair in self.holes.0[0].as_chunks_mut::<2>().0 {
                *pair = [pair[0] & zeros[0], pair[1] & zeros[1]];
            }
        }
        for &back in &setup.takes[1] {
            let take = [self.part(back, 0, false)];
            if kernel.close_holes((&take, &[]), job.sheets, self.window, &mut self.holes).is_some()
            {
                return true;
            }
        }
        let parts = (&self.parts[..], &setup.delays[1..]);
        let Some(last) = kernel.close_holes(parts, job.sheets, self.window, &mut self.holes) else {
            return false;
        };
        if last.start > 0 {
            self.promote(job, last);
        }
        true
    }

    /// Moves to the front one of the `last` parts that closes the first hole.
    fn promote(&mut self, job: &Job<'_>, last: Range<usize>) {
        let Some((lane, place)) = self.holes.first() else { return };
        let closes = |part: &Part| {
            job.sheets.partners(part, self.window).is_some_and(|partners| {
                job.setup
                    .delays
                    .iter()
                    .any(|delay| partners[lane - delay] ^ part.xor == place as u8)
            })
        };
        if let Some(index) = self.parts[last.clone()].iter().position(closes) {
            let mut part = self.parts[last.start + index];
            part.until = time(self.window + self.rent);
            self.parts.copy_within(..last.start + index, 1);
            self.parts[0] = part;
        }
    }

    /// Looks for a witness for one hole among the other moves and the shallow splits.
    fn search(&mut self, job: &Job<'_>, lane: usize, place: usize) {
        let State { moves, history, .. } = job.state;
        let doubt @ Doubt { heap, value } = self.wanted(job, self.window + lane, place);
        if value == 0 && moves.always_reaches_zero(heap)
            || moves.takes.iter().any(|take| history.get(heap - take) == value)
        {
            return self.holes.close(lane, place);
        }
        self.doubt = Some(doubt);
        if let Some(parts) = find(job, doubt, 0..SHALLOW) {
            self.lift_doubt(job, parts, 0);
        } else if self.deep > 0
            && !history.is_tall(value)
            && let Some(parts) = find(job, doubt, self.deep..self.deep + FURTHER)
        {
            self.has_gone_on = true;
            self.lift_doubt(job, parts, self.deep - SHALLOW);
        }
    }

    /// The rare value at a place of this band, for one heap.
    fn wanted(&self, job: &Job<'_>, heap: usize, place: usize) -> Doubt {
        Doubt { heap, value: job.setup.slots.rare_value(heap, BAND * self.index + place) as u16 }
    }

    /// Goes back to `heap`. The parts from there on had wrong values.
    pub fn forget(&mut self, job: &Job<'_>, heap: usize) {
        let mut parts = std::mem::take(&mut self.parts);
        parts.retain(|part| part.back < heap && !self.may_halve(job, part.back, heap));
        self.parts = parts;
    }

    /// Whether a `part` could meet itself in a window near `heap` or later, and so wrongly give slot 0.
    fn may_halve(&self, job: &Job<'_>, part: usize, heap: usize) -> bool {
        let moves = &job.state.moves;
        let is_forbidden = moves.halvings.len() < moves.splits.len();
        is_forbidden && self.index == 0 && 2 * (part + moves.longest) + WINDOW > heap
    }

    /// Whether learned witnesses did most of its work on the chunk.
    pub fn is_listed(&self) -> bool {
        self.listed.is_some()
    }

    /// Whether its first part looks at the first heaps, and not at the latest.
    pub fn looks_early(&self) -> bool {
        self.parts.first().is_some_and(|part| part.sheet % 2 == 1)
    }

    /// Takes the two parts of a witness for its doubt. The search `skipped` so many smaller parts.
    pub fn lift_doubt(&mut self, job: &Job<'_>, parts: [usize; 2], skipped: usize) {
        let Doubt { heap, value } = self.doubt.take().expect("a doubt to lift");
        let (setup, history) = (job.setup, &job.state.history);
        self.holes.close(heap - self.window, setup.slots.of(value) % BAND);
        let (now, smaller) = (time(heap), parts[0].min(parts[1]));
        if smaller >= job.depth {
            return;
        } else if smaller >= SHALLOW && !history.is_tall(value) {
            self.deep = smaller;
        }
        while self.parts.pop_if(|part| (part.until.wrapping_sub(now) as i32) < 0).is_some() {}
        let rent = RENT * ((smaller - skipped).min(DEAREST_SEARCH) + SEARCH_SPLITS);
        self.rent = (7 * self.rent + rent) / 8;

        // With one tap for all digits, a part is counted from the first of them.
        let take =
            if setup.delays.len() > 1 { setup.splits[0] } else { heap - parts[0] - parts[1] };
        let known = self.parts.len();
        for part in parts {
            if self.may_halve(job, part, heap) {
                continue;
            }
            let slot = history.kept(part).and_then(|value| setup.slots.of_common(part, value));
            let Some(slot) = slot else { continue };
            let part = self.part(part + take, slot, part > job.depth);
            self.parts.insert(0, Part { until: time(heap + rent), ..part });
        }
        let new = (&self.parts[..self.parts.len() - known], &setup.delays[1..]);
        if setup.kernel.close_holes(new, job.sheets, self.window, &mut self.holes).is_some() {
            self.holes = Holes::NONE;
        }
    }

    /// The part with this slot whose partner lies so far `back`: among the first heaps if `is_early`.
    fn part(&self, back: usize, slot: usize, is_early: bool) -> Part {
        let partner = slot ^ (BAND * self.index);
        let sheet = 2 * (partner / THICK) + usize::from(is_early);
        Part { back, sheet: sheet as u16, xor: (partner % THICK) as u8, until: 0 }
    }
}

/// The parts of a split that lifts a doubt, and whose smaller part is among these `parts`.
fn find(job: &Job<'_>, Doubt { heap, value }: Doubt, parts: Range<usize>) -> Option<[usize; 2]> {
    let State { moves, history, kernel, .. } = job.state;
    history.search(heap, &moves.splits, parts, |total, smaller| {
        let (small, large) = history.splits(total, smaller);
        kernel.find_sum(small, large, value)
    })
}
