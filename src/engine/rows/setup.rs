//! The game and the mask, as the rows method needs them.

use crate::engine::history::History;
use crate::engine::method::Outlook;
use crate::engine::slots::{NO_SLOT, Slots};
use crate::kernel::{BAND, Kernel, LONGEST_DELAY, SlotTap, Tap};
use crate::rules::Octal;

/// The method gives up at a heap past so many bands. Marks are quicker long before that.
pub(super) const MOST_BANDS: usize = 64;

/// The heaps in a chunk: enough to pay for handing it over, few enough to stay in the cache. They
/// are for games with under `LIGHT_ENTRIES` entries, with under `MANY_BANDS`, and the rest.
const CHUNKS: [usize; 3] = [1 << 15, 1 << 14, 1 << 13];
const LIGHT_ENTRIES: usize = 500;
const MANY_BANDS: usize = 6;

/// What stays fixed between two reviews.
pub(super) struct Setup {
    pub kernel: Kernel,
    pub slots: Slots,
    /// How many bands are worked out for every heap. Further ones are done where they are needed.
    pub bands: usize,
    /// The most heaps in a chunk.
    pub chunk: usize,
    pub splits: Vec<usize>,
    /// How much more than the first splitting digit each one takes, if that is at most half a group for
    /// all of them. One tap then serves all digits. Otherwise this is just 0.
    pub delays: Vec<usize>,
    /// The moves that leave one heap: those after which its value is common or rare as before, and
    /// those after which it is the opposite. Only a parity mask has the second kind.
    pub takes: [Vec<usize>; 2],
    pub longest: usize,
    /// For an even and an odd heap, 1 if taking it whole reaches the common value of slot 0.
    pub wholes: [u8; 2],
    /// For an even and an odd heap, 254 if it always reaches the rare value of slot 0, else 255.
    pub zeros: [u8; 2],
}

/// The first heap from which every heap has the same moves.
pub(super) fn past_wholes(moves: &Octal) -> usize {
    moves.longest.max(moves.wholes.last().copied().unwrap_or(0)) + 1
}

impl Setup {
    pub fn new(outlook: &Outlook<'_>, bands: usize) -> Self {
        let (moves, mask) = (&outlook.state.moves, outlook.sparse.mask);
        let keeps_kind = |take: &usize| !mask.uses_parity() || take.is_multiple_of(2);
        let delays: Vec<_> = moves.splits.iter().map(|take| take - moves.splits[0]).collect();
        Self {
            kernel: outlook.state.kernel,
            slots: Slots::new(mask),
            bands,
            chunk: match bands {
                _ if bands * outlook.sparse.rare.len() < LIGHT_ENTRIES => CHUNKS[0],
                ..MANY_BANDS => CHUNKS[1],
                _ => CHUNKS[2],
            },
            splits: moves.splits.clone(),
            delays: if delays.last() <= Some(&LONGEST_DELAY) { delays } else { vec![0] },
            takes: <(Vec<_>, Vec<_>)>::into(moves.takes.iter().copied().partition(keeps_kind)),
            longest: moves.longest,
            wholes: [0, 1].map(|heap| u8::from(moves.endless && !mask.is_rare(heap, 0))),
            zeros: [0, 1].map(|parity| {
                let heap = 2 * past_wholes(moves) + parity;
                !u8::from(moves.always_reaches_zero(heap) && mask.is_rare(heap as u64, 0))
            }),
        }
    }

    /// The slots that get learned witnesses: those of the bands, in whole groups.
    pub fn covered_slots(&self) -> usize {
        (BAND * self.bands).next_multiple_of(self.slots.group())
    }

    /// The most that a later digit is delayed.
    pub fn overlap(&self) -> usize {
        self.delays[self.delays.len() - 1]
    }

    /// The taps of a rare heap: one for all splitting digits, or one for each.
    pub fn taps(&self, rare: Tap) -> impl Iterator<Item = SlotTap> {
        let takes = &self.splits[..self.splits.len() / self.delays.len()];
        let slot = self.slots.of(rare.value);
        takes.iter().map(move |take| SlotTap { back: rare.heap + take, slot })
    }

    /// Appends the slots of the last `count` heaps below `end`. Those that are not kept get none.
    pub fn push_slots(&self, history: &History, count: usize, end: usize, slots: &mut Vec<u16>) {
        let kept = end.saturating_sub(count).max(history.recent.base).min(end)..end;
        slots.resize(slots.len() + count - kept.len(), NO_SLOT);
        if !kept.is_empty() {
            self.kernel.vectorise(
                #[inline(always)]
                || self.slots.push(kept.start, history.ascending(kept), slots),
            );
        }
    }
}
