//! The taps that look back less than a strip, in the forms that the serial step applies.

use super::simd::LANES;
use super::slot_taps::SlotTap;

/// What the taps that look back less than a strip do.
#[derive(Clone, Debug, Default)]
pub(crate) struct NearTaps {
    /// The furthest first, since those need not wait for the latest slots.
    pub(super) taps: Vec<SlotTap>,
    /// Taps of the first splitting digit that stand for those of the other digits too, the furthest
    /// first. A digit that takes d more reaches the same slots d heaps later.
    pub(super) shared: Vec<SlotTap>,
    /// That d for each digit, which is at most 32.
    pub(super) delays: Vec<usize>,
    /// For each slot, the rows that it adds to the 31 heaps after it, behind a vector of zeros.
    pub(super) pushes: Vec<u8>,
    /// For the next three heaps and each slot, the slots below 64 that it leaves free there.
    pub(super) leaves: Vec<[u64; SLOTS_IN_WORD]>,
    /// Bytes in a row: a power of two.
    pub(super) width: usize,
    /// How many consecutive heaps never depend on each other, except through `differs`.
    pub(super) together: usize,
    /// A bit for each slot if a heap reaches the very slot of the heap before it, else zero.
    pub(super) differs: u64,
}

/// The heaps whose pushes from one heap go through general registers.
pub(super) const SCALAR_PUSHES: usize = 3;

/// Fewer taps than this save less by being shared than it costs to delay what they reach.
const FEWEST_SHARED: usize = 4;

/// What the first zero of a word can be: any of its bits, or none.
const SLOTS_IN_WORD: usize = 65;

/// The bytes of one slot's entry in the pushes.
pub(super) const fn push_bytes(width: usize) -> usize {
    LANES * width + LANES
}

impl NearTaps {
    /// The taps of each rare `(heap, slot)` under the digits that split after taking each of
    /// `splits`, which ascend. A move that takes one of `takes` and leaves one heap is a tap of slot 0.
    pub fn new(planes: usize, rare: &[(usize, usize)], splits: &[usize], takes: &[usize]) -> Self {
        let width = planes.next_power_of_two().max(2);
        // A tap whose slot lies past the rows meets only outliers within them.
        let rare = rare.iter().rev().filter(|tap| tap.1 < 8 * width);
        let rare: Vec<_> = rare.map(|&(heap, slot)| (heap, slot as u8)).collect();
        let delays: Vec<_> = splits.iter().map(|take| take - splits[0]).collect();
        // What a shared tap reaches must be known for all 32 heaps before any has its slot.
        let known = rare.partition_point(|tap| tap.0 + splits[0] >= LANES);
        let shares = known >= FEWEST_SHARED && matches!(delays.last(), Some(1..=LANES));
        let (shared, single) = rare.split_at(if shares { known } else { 0 });
        let shared = shared.iter().map(|&(heap, x)| SlotTap::new(heap + splits[0], x)).collect();
        let taps =
            single.iter().flat_map(|&(heap, x)| splits.iter().map(move |take| (heap + take, x)));
        let mut taps: Vec<_> = taps.chain(takes.iter().map(|&take| (take, 0))).collect();
        taps.sort_unstable_by(|a, b| b.cmp(a));

        let mut pushes = vec![0; (8 * width + 1) * push_bytes(width)];
        let (mut together, mut leaves) = (LANES, vec![[u64::MAX; SLOTS_IN_WORD]; SCALAR_PUSHES]);
        let mut differs = 0;
        for (back, x) in
            taps.iter().filter(|tap| tap.0 < LANES).map(|&(back, x)| (back, usize::from(x)))
        {
            if (back, x) == (1, 0) {
                (together, differs) = (together.min(2), u64::MAX >> (64 - 8 * planes.min(8)));
            } else {
                together = together.min(back);
            }
            for slot in (0..8 * planes).filter(|slot| slot ^ x < 8 * planes) {
                let row = slot * push_bytes(width) + LANES + (back - 1) * width;
                pushes[row + (slot ^ x) / 8] |= 1 << ((slot ^ x) % 8);
                if back <= SCALAR_PUSHES && width <= 8 {
                    leaves[back - 1][slot] &= !(1 << (slot ^ x));
                }
            }
        }
        let taps = taps.into_iter().map(|(back, x)| SlotTap::new(back, x)).collect();
        Self { taps, shared, delays, pushes, leaves, width, together, differs }
    }
}
