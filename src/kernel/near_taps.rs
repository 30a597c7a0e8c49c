//! The taps that look back less than a strip, in the forms that the serial step applies.

use super::simd::{LANES, Simd};
use super::taps::{BAND, BLANK, GROUP, SheetLayout, SlotTap};

/// The most bands of the narrow serial step. The first slot past them still fits a byte.
pub(crate) const NARROW_BANDS: usize = 15;

/// The most heaps by which a shared tap serves again: half a vector.
pub(crate) const LONGEST_DELAY: usize = LANES / 2;

/// The heaps whose pushes from one heap go through general registers.
pub(super) const SCALAR_PUSHES: usize = 5;

/// What the first zero of a word can be: any of its bits, or none.
pub(super) const SLOTS_IN_WORD: usize = 65;

/// The bytes of one slot's entry in the pushes.
pub(super) const fn push_bytes(width: usize) -> usize {
    LANES * width + LANES
}

/// What the taps that look back less than a strip do.
#[derive(Clone, Debug)]
pub(crate) struct NearTaps {
    /// Taps of the first splitting digit that stand for those of the other digits too. A digit that
    /// takes d more reaches the same slots d heaps later.
    pub(super) shared: Pulls,
    /// For each such d, the look-ups that move bytes so far: within half a vector, and into the next half.
    pub(super) shifts: Vec<[[u8; LONGEST_DELAY]; 2]>,
    /// Taps that stand for one move each.
    pub(super) single: Pulls,
    /// Those of them that can look at a heap of their own group, the nearest first.
    pub(super) close: Vec<SlotTap>,
    /// The close taps again, as tables, if the bands are few enough.
    pub(super) pushes: Pushes,
}

/// Taps, spelt out for each pair of bands that they can reach.
#[derive(Clone, Debug)]
pub(super) struct Pulls {
    pairs: Vec<Vec<Pull>>,
    largest_source: usize,
}

/// Where to load from for each band of a pair, and what to xor the places with.
#[derive(Clone, Copy, Debug)]
struct Pull {
    sources: [u32; 2],
    xor: u32,
}

/// What each slot does to the heaps just after its own.
#[derive(Clone, Debug, Default)]
pub(super) struct Pushes {
    /// For each slot, the rows that it adds to the 31 heaps after it, behind a vector of zeros.
    pub rows: Vec<u8>,
    /// For each of the next few heaps and each slot, the slots below 64 that it leaves free there.
    pub leaves: Vec<[u64; SLOTS_IN_WORD]>,
    /// Bytes in a row: a power of two, or 0 if there are no tables.
    pub width: usize,
    /// How many consecutive heaps never depend on each other, except through `differs`.
    pub together: usize,
    /// Whether a heap reaches the very slot of the heap before it.
    pub differs: bool,
}

impl NearTaps {
    /// Taps on an even number of thin sheets, for heaps that usually lie within so many `bands`.
    ///
    /// The `shared` ones look back a group or more, and serve again after each of the `delays`.
    pub fn new(
        layout: SheetLayout,
        bands: usize,
        (shared, delays): (&[SlotTap], &[usize]),
        single: &[SlotTap],
    ) -> Self {
        let mut close: Vec<_> = single.iter().copied().filter(|tap| tap.back < GROUP).collect();
        close.sort_unstable();
        close.dedup();
        let (mut shared, mut single) = (shared.to_vec(), single.to_vec());
        if delays == [0] {
            single.append(&mut shared);
        }
        // The furthest go first, since those need not wait for the latest slots.
        single.sort_unstable_by(|a, b| b.cmp(a));
        single.dedup();
        let shift = |delay: usize, gap: usize| {
            let from =
                |lane: usize| (lane + gap).checked_sub(delay).filter(|&from| from < LONGEST_DELAY);
            std::array::from_fn(|lane| from(lane).map_or(BLANK, |from| from as u8))
        };
        Self {
            shared: Pulls::new(layout, &shared),
            shifts: delays[1..]
                .iter()
                .map(|&delay| [shift(delay, 0), shift(delay, LONGEST_DELAY)])
                .collect(),
            single: Pulls::new(layout, &single),
            pushes: if bands <= NARROW_BANDS {
                Pushes::new(bands, &close)
            } else {
                Pushes::default()
            },
            close,
        }
    }
}

impl Pulls {
    fn new(SheetLayout { bands, stride, reach, .. }: SheetLayout, taps: &[SlotTap]) -> Self {
        let (mut pairs, mut largest_source) = (Vec::new(), 0);
        for (tap, sheet) in
            taps.iter().flat_map(|tap| (0..bands).step_by(2).map(move |sheet| (tap, sheet)))
        {
            let band = sheet ^ (tap.slot / BAND);
            let source = |side: usize| (sheet + (band + side) % 2) * stride + reach - tap.back;
            largest_source = largest_source.max(source(0)).max(source(1));
            pairs.resize(pairs.len().max(band / 2 + 1), Vec::new());
            let sources = [0, 1].map(|side| source(side) as u32);
            pairs[band / 2].push(Pull { sources, xor: (tap.slot % BAND) as u32 });
        }
        Self { pairs, largest_source }
    }

    /// Adds to `planes` what the taps reach for a group of heaps, in the bands from an even one on.
    #[inline(always)]
    pub fn reach<S: Simd, const BANDS: usize>(
        &self,
        simd: S,
        band: usize,
        sheets: &[u8],
        mut planes: [[S::Vector; 2]; BANDS],
    ) -> [[S::Vector; 2]; BANDS] {
        assert!(self.largest_source + GROUP <= sheets.len());
        for pull in self.pairs.get(band / 2).into_iter().flatten() {
            let tables = simd.bit_tables(pull.xor as usize % BAND);
            for (source, [low, high]) in pull.sources.into_iter().zip(&mut planes) {
                // SAFETY: no source exceeds `largest_source`, which was checked above.
                let bits =
                    simd.bits(tables, unsafe { simd.load_unchecked(sheets, source as usize) });
                (*low, *high) = (simd.or(*low, bits[0]), simd.or(*high, bits[1]));
            }
        }
        planes
    }
}

impl Pushes {
    fn new(bands: usize, close: &[SlotTap]) -> Self {
        let (slots, width) = (BAND * bands, 2 * bands.next_power_of_two());
        let mut rows = vec![0; (8 * width + 1).max(SLOTS_IN_WORD) * push_bytes(width)];
        let mut leaves = vec![[u64::MAX; SLOTS_IN_WORD]; SCALAR_PUSHES];
        let (mut together, mut differs) = (GROUP, false);
        for &SlotTap { back, slot: xor } in close {
            if (back, xor) == (1, 0) {
                differs = true;
            } else {
                together = together.min(back);
            }
            for slot in (0..slots).filter(|slot| slot ^ xor < slots) {
                let (row, sum) =
                    (slot * push_bytes(width) + LANES + (back - 1) * width, slot ^ xor);
                rows[row + sum / 8] |= 1 << (sum % 8);
                if back <= SCALAR_PUSHES && width <= 8 {
                    leaves[back - 1][slot] &= !(1 << sum);
                }
            }
        }
        Self { rows, leaves, width, together, differs }
    }
}
