//! Applying a tap to 32 heaps and sixteen slots by one load and two byte look-ups.
//!
//! Slots come in *bands* of sixteen. A *sheet* has a byte for each heap: the place of its slot among
//! the sheet's slots, or a blank if it has none of them. Xor with a tap's slot maps each band onto one
//! band, so what a tap reaches in one band comes from one sheet. Such a pair of tap and band is an
//! *entry*. Its result is two *planes*: a byte for each heap, with a bit for each of eight slots.
//!
//! ```text
//! for each entry of a band:
//!     places  = the entry's sheet, so many heaps back
//!     planes |= look-ups of the bit for (place xor the tap's slot); a blank gives no bit
//! ```
//!
//! A *thin* sheet has one band. A *thick* one has eight, so it takes an eighth of the memory, and two
//! more steps to blank the other seven.

use std::ops::Range;

use super::isa::Kernel;
use super::simd::{LANES, Simd};

/// The slots in a band, which are also those of a thin sheet, and the slots of a thick sheet.
pub(crate) const BAND: usize = 16;
pub(crate) const THICK: usize = 128;

/// In a sheet, the byte of a heap that has none of its slots.
pub(crate) const BLANK: u8 = 128;

/// The heaps of a *group* are one vector, and those of a *strip* are served by far taps at once.
pub(crate) const GROUP: usize = LANES;
pub(crate) const STRIP: usize = 8 * GROUP;

/// The vectors of heaps whose two planes stay in registers while entries go by.
pub(super) const HELD: usize = 4;

/// With thick sheets, the bands take turns after so many entries, while those taps' partners are still
/// in the first-level cache. Fewer would spend more on loading and storing the planes.
const TILE: usize = 48;

/// One plane: for the group before a strip, and then for the strip.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Plane(pub [[u8; GROUP]; 1 + STRIP / GROUP]);

impl Plane {
    pub const EMPTY: Self = Self([[0; GROUP]; 1 + STRIP / GROUP]);
}

/// How sheets lie in one buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SheetLayout {
    /// The slots of each sheet: [`BAND`] or [`THICK`].
    pub width: usize,
    /// No heap has a slot past so many bands.
    pub bands: usize,
    /// The bytes from one sheet to the next.
    pub stride: usize,
    /// The kernels get the buffer from this many heaps before the first that they serve.
    pub reach: usize,
}

/// A rare heap as a tap: it xors its slot with that of the heap so far back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SlotTap {
    pub back: usize,
    pub slot: usize,
}

/// Where to load from, in the high bits. Below them is what to xor the places with, times 64.
#[derive(Clone, Copy, Debug)]
struct Entry(usize);

impl Entry {
    #[inline(always)]
    fn source(self) -> usize {
        self.0 >> 16
    }

    #[inline(always)]
    fn xor(self) -> usize {
        (self.0 >> 6) % THICK
    }
}

/// Each byte below [`THICK`], four times over.
static REPEATED: [u32; THICK] = {
    let (mut words, mut byte) = ([0; THICK], 0);
    while byte < THICK {
        words[byte] = 0x0101_0101 * byte as u32;
        byte += 1;
    }
    words
};

/// Taps, spelt out as the entries of each band that they can reach.
#[derive(Clone, Debug)]
pub(crate) struct TapPlan {
    layout: SheetLayout,
    /// With thin sheets, those of a band are in the order of their xor, so that they can share tables.
    entries: Vec<Vec<Entry>>,
    /// For each band, the lengths of those runs.
    runs: Vec<Vec<usize>>,
    largest_source: usize,
}

impl TapPlan {
    pub fn new(layout: SheetLayout, taps: &[SlotTap]) -> Self {
        let mut plan = Self { layout, entries: Vec::new(), runs: Vec::new(), largest_source: 0 };
        for &tap in taps {
            plan.push(tap);
        }
        if layout.width == BAND {
            for entries in &mut plan.entries {
                entries.sort_by_key(|entry| entry.xor());
                plan.runs
                    .push(entries.chunk_by(|a, b| a.xor() == b.xor()).map(<[_]>::len).collect());
            }
        }
        plan
    }

    /// Adds a tap to a plan for thick sheets.
    pub fn add(&mut self, tap: SlotTap) {
        assert!(self.layout.width == THICK);
        self.push(tap);
    }

    fn push(&mut self, tap: SlotTap) {
        let SheetLayout { width, bands, stride, reach } = self.layout;
        let reached = bands.max(tap.slot / BAND + 1).next_power_of_two();
        self.entries.resize(self.entries.len().max(reached), Vec::new());
        for first in (0..BAND * bands).step_by(BAND) {
            let source = first / width * stride + (reach - tap.back);
            let xor = (first + tap.slot % BAND) % width;
            self.largest_source = self.largest_source.max(source);
            self.entries[(first ^ tap.slot) / BAND].push(Entry(source << 16 | xor << 6));
        }
    }

    /// The bands of the sheets that it looks at.
    pub fn bands(&self) -> usize {
        self.layout.bands
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.entries.iter().map(|entries| size_of_val(&entries[..])).sum()
    }

    #[inline(always)]
    fn band(&self, band: usize) -> &[Entry] {
        self.entries.get(band).map_or(&[], Vec::as_slice)
    }
}

/// Sets the bit of each of the `places`, which [`Simd::bits`] must be able to take.
#[inline(always)]
fn set_bits<S: Simd, const VECTORS: usize>(
    simd: S,
    tables: [S::Vector; 2],
    places: [S::Vector; VECTORS],
    planes: &mut [[S::Vector; 2]; VECTORS],
) {
    for (places, [low, high]) in places.into_iter().zip(planes) {
        let bits = simd.bits(tables, places);
        (*low, *high) = (simd.or(*low, bits[0]), simd.or(*high, bits[1]));
    }
}

/// Sets the bit of each of the `bytes` of a thick sheet xor a number below [`THICK`], if that is below 16.
#[inline(always)]
pub(super) fn spread<S: Simd, const VECTORS: usize>(
    simd: S,
    mut bytes: [S::Vector; VECTORS],
    xor: usize,
    planes: &mut [[S::Vector; 2]; VECTORS],
) {
    let xor = simd.vector(bytemuck::cast([REPEATED[xor]; LANES / 4]));
    for bytes in &mut bytes {
        *bytes = simd.blank_from_16(simd.xor(*bytes, xor));
    }
    set_bits(simd, simd.bit_tables(0), bytes, planes);
}

/// Adds what `plan` reaches in the bands from `first` on to `groups` of their `planes`, so many
/// `VECTORS` at a time.
#[inline(always)]
fn apply<S: Simd, const VECTORS: usize, const IS_THICK: bool>(
    simd: S,
    plan: &TapPlan,
    sheets: &[u8],
    (first, groups): (usize, Range<usize>),
    planes: &mut [[Plane; 2]],
) {
    assert!(groups.len().is_multiple_of(VECTORS));
    assert!(plan.largest_source + groups.len() * GROUP <= sheets.len());
    let longest = (first..first + planes.len()).map(|band| plan.band(band).len()).max();
    let tiles = if IS_THICK { longest.unwrap_or(0).div_ceil(TILE) } else { 1 };
    for tile in 0..tiles {
        for (band, planes) in (first..plan.entries.len()).zip(&mut *planes) {
            let entries = plan.band(band);
            let entries =
                &entries[entries.len() * tile / tiles..entries.len() * (tile + 1) / tiles];
            for group in groups.clone().step_by(VECTORS) {
                let mut held = [[simd.splat(0); 2]; VECTORS];
                let sheets = &sheets[(group - groups.start) * GROUP..];
                let load = |entry: &Entry| {
                    let mut bytes = [simd.splat(0); VECTORS];
                    for (index, bytes) in bytes.iter_mut().enumerate() {
                        // SAFETY: by the assertions, each source has room for these vectors.
                        *bytes =
                            unsafe { simd.load_unchecked(sheets, entry.source() + index * LANES) };
                    }
                    bytes
                };
                if IS_THICK {
                    for entry in entries {
                        spread(simd, load(entry), entry.xor(), &mut held);
                    }
                } else {
                    let mut rest = entries;
                    for &len in &plan.runs[band] {
                        let run = rest.split_off(..len).expect("the runs add up");
                        let tables = simd.bit_tables(run[0].xor() % BAND);
                        for entry in run {
                            set_bits(simd, tables, load(entry), &mut held);
                        }
                    }
                }
                for (side, plane) in planes.iter_mut().enumerate() {
                    for (place, held) in plane.0[group..][..VECTORS].iter_mut().zip(held) {
                        *place = simd.bytes(simd.or(simd.vector(*place), held[side]));
                    }
                }
            }
        }
    }
}

impl Kernel {
    /// Adds to `planes` what the taps reach in a strip, in the bands from the `first` on.
    pub(crate) fn apply_taps(
        self,
        plan: &TapPlan,
        sheets: &[u8],
        first: usize,
        planes: &mut [[Plane; 2]],
    ) {
        self.apply::<HELD>(plan, sheets, (first, 1..1 + STRIP / GROUP), planes);
    }

    /// The same for just two groups, which go to the planes' places `group` and `group + 1`.
    pub(crate) fn apply_taps_to_pair(
        self,
        plan: &TapPlan,
        sheets: &[u8],
        (first, group): (usize, usize),
        planes: &mut [[Plane; 2]],
    ) {
        self.apply::<2>(plan, sheets, (first, group..group + 2), planes);
    }

    fn apply<const VECTORS: usize>(
        self,
        plan: &TapPlan,
        sheets: &[u8],
        part: (usize, Range<usize>),
        planes: &mut [[Plane; 2]],
    ) {
        if plan.layout.width == THICK {
            dispatch!(self, simd => apply::<_, VECTORS, true>(simd, plan, sheets, part, planes));
        } else {
            dispatch!(self, simd => apply::<_, VECTORS, false>(simd, plan, sheets, part, planes));
        }
    }

    /// Writes the bytes of heaps with these `slots` to a sheet that has the slots in `range`.
    pub(crate) fn fill_sheet(self, slots: &[u16], range: Range<usize>, sheet: &mut [u8]) {
        let (first, width) = (range.start as u16, range.len() as u8);
        dispatch!(self, _simd => {
            let (first, width) = (first, width);
            for (byte, slot) in sheet.iter_mut().zip(slots) {
                let place = slot.wrapping_sub(first).min(BLANK.into()) as u8;
                *byte = if place < width { place } else { BLANK };
            }
        });
    }
}
