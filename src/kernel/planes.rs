//! Sets of slots for many heaps at once, and applying taps to them.
//!
//! A set of slots is a row of bits. The rows of consecutive heaps are stored by columns: *plane* `j`
//! holds one byte for each heap, with the bits of slots `8j` to `8j + 7`. A tap looks back a fixed
//! number of heaps and moves bit `i` to bit `i ^ x`. Above the low three bits of `x` that only picks
//! another plane, so a tap costs one unaligned load and one OR for 32 heaps and eight slots:
//!
//! ```text
//! for each job:                     the taps with one target plane and one x mod 8
//!     sum = OR over its taps of the source plane, so many heaps back
//!     target |= sum with bit i moved to bit i ^ (x mod 8)
//! ```

use std::ops::Range;

use super::isa::Kernel;
use super::simd::{LANES, Simd};

/// The heaps that far taps serve at once: as many as eight registers hold.
pub(crate) const STRIP: usize = 8 * LANES;

/// One plane of a strip.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct StripPlane(pub [u8; STRIP]);

impl StripPlane {
    pub const EMPTY: Self = Self([0; STRIP]);
}

/// The first slot of each plane, in every lane.
static FIRST_SLOTS: [[u8; LANES]; LANES] = {
    let mut vectors = [[0; LANES]; LANES];
    let mut plane = 0;
    while plane < LANES {
        vectors[plane] = [8 * plane as u8; LANES];
        plane += 1;
    }
    vectors
};

#[derive(Clone, Debug)]
struct Job {
    target: u8,
    flip: u8,
    sources: Range<u32>,
}

/// Taps, spelt out as places to load from.
#[derive(Clone, Debug, Default)]
pub(crate) struct TapPlan {
    jobs: Vec<Job>,
    /// Indices into the planes, for a heap at index 0.
    sources: Vec<u32>,
    largest_source: u32,
}

impl TapPlan {
    /// Adds loads from `sources` that go to plane `target`, with bit `i` moved to bit `i ^ flip`.
    pub fn add(&mut self, target: usize, flip: usize, sources: impl Iterator<Item = usize>) {
        let start = self.jobs.last().map_or(0, |job| job.sources.end);
        self.sources.extend(sources.map(|source| {
            let source = u32::try_from(source).expect("planes are shorter than 4 GB");
            self.largest_source = self.largest_source.max(source);
            source
        }));
        let (target, flip) = (target as u8, flip as u8 % 8);
        let end = u32::try_from(self.sources.len()).expect("the planes' size limits the taps");
        match self.jobs.last_mut() {
            Some(job) if (job.target, job.flip) == (target, flip) => job.sources.end = end,
            _ if start < end => self.jobs.push(Job { target, flip, sources: start..end }),
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The jobs of share `index` out of `shares` that have about the same number of loads.
    fn share(&self, index: usize, shares: usize) -> &[Job] {
        if shares == 1 {
            return &self.jobs;
        }
        let edge = |index: usize| {
            let loads = self.sources.len() * index / shares;
            self.jobs.partition_point(|job| (job.sources.start as usize) < loads)
        };
        &self.jobs[edge(index)..edge(index + 1)]
    }
}

/// The OR, over all `sources`, of the `VECTORS` vectors from there on.
///
/// # Safety
/// For each source, `source + 32 * VECTORS` must not exceed the length of `bytes`.
#[inline(always)]
pub(super) unsafe fn union<S: Simd, const VECTORS: usize>(
    simd: S,
    bytes: &[u8],
    sources: &[u32],
) -> [S::Vector; VECTORS] {
    let mut sums = [simd.splat(0); VECTORS];
    for &source in sources {
        for (index, sum) in sums.iter_mut().enumerate() {
            // SAFETY: the caller keeps the vectors inside `bytes`.
            let loaded = unsafe { simd.load_unchecked(bytes, source as usize + index * LANES) };
            *sum = simd.or(*sum, loaded);
        }
    }
    sums
}

/// The slots of a stretch of heaps, and the planes made from them.
pub(crate) struct PlanesMut<'a> {
    /// A byte for each heap. One that lies past the planes sets no bit.
    pub slots: &'a [u8],
    /// `count` planes, each as long as `slots`.
    pub planes: &'a mut [u8],
    pub count: usize,
    /// A heap's row has its own slot, and the slots of the heaps that lie these distances back.
    pub offsets: &'a [usize],
}

impl PlanesMut<'_> {
    /// Puts the slots that lie `back` heaps back into the rows of the strip from index `at`: beside
    /// what the rows have if `KEEP`, else in its place.
    #[inline(always)]
    fn put<S: Simd, const KEEP: bool>(&mut self, simd: S, at: usize, back: usize) {
        let table = simd.table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let [mut bits, mut firsts] = [[simd.splat(0); STRIP / LANES]; 2];
        let slots = self.slots[at - back..][..STRIP].as_chunks().0;
        for (index, &slots) in slots.iter().enumerate() {
            bits[index] = simd.lookup_low(table, simd.vector(slots));
            firsts[index] = simd.and(simd.vector(slots), simd.splat(!7));
        }
        for (plane, &first) in FIRST_SLOTS[..self.count].iter().enumerate() {
            let places = self.planes[plane * self.slots.len() + at..][..STRIP].as_chunks_mut().0;
            for (index, place) in places.iter_mut().enumerate() {
                let new = simd.and(bits[index], simd.equal(firsts[index], simd.vector(first)));
                *place = simd.bytes(if KEEP { simd.or(simd.vector(*place), new) } else { new });
            }
        }
    }
}

impl Kernel {
    /// Sets the rows of the strip from index `at`, from the slots.
    pub(crate) fn fill_planes(self, mut planes: PlanesMut<'_>, at: usize) {
        dispatch!(self, simd => {
            planes.put::<_, false>(simd, at, 0);
            for &offset in planes.offsets {
                planes.put::<_, true>(simd, at, offset);
            }
        });
    }

    /// Applies one share of the taps to a strip. `share` is its index and the number of shares.
    ///
    /// `planes` begins at the place from which the strip's first heap counts its sources.
    pub(crate) fn apply_taps(
        self,
        plan: &TapPlan,
        share: (usize, usize),
        planes: &[u8],
        strip: &mut [StripPlane],
    ) {
        // A source has 32 bits, so this sum cannot wrap.
        assert!(plan.largest_source as usize + STRIP <= planes.len());
        dispatch!(self, simd => for job in plan.share(share.0, share.1) {
            let sources = &plan.sources[job.sources.start as usize..job.sources.end as usize];
            // SAFETY: no source exceeds `largest_source`, which was checked above.
            let sums = unsafe { union::<_, 8>(simd, planes, sources) };
            for (place, sum) in strip[usize::from(job.target)].0.chunks_exact_mut(LANES).zip(sums) {
                simd.store(place, simd.or(simd.load(place), simd.flip(sum, job.flip.into())));
            }
        });
    }
}
