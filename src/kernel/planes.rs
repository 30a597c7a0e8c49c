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
//!     target |= sum with bit i moved to bit i ^ (x mod 8)       two nibble look-ups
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

/// `MOVED[x][half][nibble]` is that nibble of a byte, with bit `i` moved to bit `i ^ x`.
static MOVED: [[[u8; LANES]; 2]; 8] = {
    let mut tables = [[[0; LANES]; 2]; 8];
    let mut entry = 0;
    while entry < 8 * LANES * 8 {
        let (x, lane, bit) = (entry / (8 * LANES), entry / 8 % LANES, entry % 8);
        tables[x][bit / 4][lane] |= (lane as u8 >> (bit % 4) & 1) << (bit ^ x);
        entry += 1;
    }
    tables
};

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

    /// Whether `planes` holds `bytes` after each source. A source has 32 bits, so no sum wraps.
    #[inline(always)]
    fn fits(&self, planes: &[u8], bytes: usize) -> bool {
        self.largest_source as usize + bytes <= planes.len()
    }

    /// The jobs of share `index` out of `shares` that have about the same number of loads.
    fn share(&self, index: usize, shares: usize) -> &[Job] {
        let edge = |index: usize| {
            let loads = self.sources.len() * index / shares;
            self.jobs.partition_point(|job| (job.sources.start as usize) < loads)
        };
        &self.jobs[edge(index)..edge(index + 1)]
    }

    /// What `job` adds to its target plane for `VECTORS` vectors of heaps.
    ///
    /// # Safety
    /// `job` must be one of this plan's, and `planes` must hold `VECTORS` vectors after each source.
    #[inline(always)]
    unsafe fn reached<S: Simd, const VECTORS: usize>(
        &self,
        simd: S,
        job: &Job,
        planes: &[u8],
    ) -> [S::Vector; VECTORS] {
        let sources = job.sources.start as usize..job.sources.end as usize;
        // SAFETY: `add` makes each job's range from the length of `sources`, which only grows, and
        // the caller answers for the loads.
        let mut sums =
            unsafe { union::<S, VECTORS>(simd, planes, self.sources.get_unchecked(sources)) };
        let [low, high] = MOVED[usize::from(job.flip % 8)];
        for sum in &mut sums {
            *sum = simd.or(
                simd.lookup(simd.vector(low), simd.low_nibbles(*sum)),
                simd.lookup(simd.vector(high), simd.high_nibbles(*sum)),
            );
        }
        sums
    }

    /// Applies all taps to the 32 heaps from `lane` on.
    ///
    /// `planes` begins at the place from which the first of these heaps counts its sources.
    #[inline(always)]
    pub(super) fn apply_to_vector<S: Simd>(
        &self,
        simd: S,
        planes: &[u8],
        strip: &mut [StripPlane],
        lane: usize,
    ) {
        assert!(self.fits(planes, LANES));
        let mut jobs = self.jobs.iter();
        let mut next = jobs.next();
        while let Some(&Job { target, .. }) = next {
            let place = &mut strip[usize::from(target)].0[lane..];
            let mut sum = simd.load(place);
            while let Some(job) = next.filter(|job| job.target == target) {
                // SAFETY: no source exceeds `largest_source`, which was checked above.
                sum = simd.or(sum, unsafe { self.reached::<S, 1>(simd, job, planes) }[0]);
                next = jobs.next();
            }
            simd.store(place, sum);
        }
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

/// Calls `put` with each plane below `planes`, and that plane's bits for these 32 slots.
#[inline(always)]
pub(super) fn one_hot<S: Simd>(
    simd: S,
    slots: S::Vector,
    planes: usize,
    mut put: impl FnMut(usize, S::Vector),
) {
    let bits = simd.table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
    let bit = simd.lookup(bits, simd.low_nibbles(slots));
    let first_of_plane = simd.and(slots, simd.splat(!7));
    for plane in 0..planes {
        put(
            plane,
            simd.and(bit, simd.equal(first_of_plane, simd.vector(FIRST_SLOTS[plane % LANES]))),
        );
    }
}

/// The slots of a stretch of heaps, and the planes made from them.
pub(crate) struct PlanesMut<'a> {
    /// A byte for each heap. One that lies past the planes sets no bit.
    pub slots: &'a mut [u8],
    /// `count` planes, each as long as `slots`.
    pub planes: &'a mut [u8],
    pub count: usize,
    /// A heap's row has its own slot, and the slots of the heaps that lie these distances back.
    pub offsets: &'a [usize],
}

impl PlanesMut<'_> {
    /// Sets the rows of the 32 heaps from index `at`.
    #[inline(always)]
    pub(super) fn fill_vector<S: Simd>(&mut self, simd: S, at: usize) {
        let stride = self.slots.len();
        one_hot(
            simd,
            simd.load(&self.slots[at..]),
            self.count,
            #[inline(always)]
            |plane, bits| simd.store(&mut self.planes[plane * stride + at..], bits),
        );
        for offset in self.offsets {
            one_hot(
                simd,
                simd.load(&self.slots[at - offset..]),
                self.count,
                #[inline(always)]
                |plane, bits| {
                    let place = &mut self.planes[plane * stride + at..];
                    simd.store(place, simd.or(simd.load(place), bits));
                },
            );
        }
    }
}

/// A tap that reads slots and not planes: it xors the slot `back` heaps before with its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotTap {
    pub back: usize,
    pub slot: u8,
}

impl Kernel {
    /// Applies `taps` to the strip that follows `slots`, in which 255 stands for no slot.
    ///
    /// Each tap looks back at least a strip.
    pub(crate) fn apply_slot_taps(self, taps: &[SlotTap], slots: &[u8], strip: &mut [StripPlane]) {
        /// Taps that are spread together, so that a plane is loaded and stored once for them all.
        const GROUP: usize = 4;
        dispatch!(self, simd => for taps in taps.chunks(GROUP) {
            // A short group repeats its last tap, which changes nothing.
            let taps: [_; GROUP] = std::array::from_fn(|index| taps[index.min(taps.len() - 1)]);
            let sources: [&[u8; STRIP]; GROUP] = taps
                .map(|tap| slots[slots.len() - tap.back..].first_chunk().expect("a whole strip"));
            let powers = simd.table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
            for lane in (0..STRIP).step_by(LANES) {
                let (mut bits, mut firsts) = ([powers; GROUP], [powers; GROUP]);
                for index in 0..GROUP {
                    let partners = simd.load(&sources[index][lane..]);
                    // No slot stays 255, which lies past the last plane.
                    let none = simd.equal(partners, simd.splat(255));
                    let sums = simd.or(simd.xor(partners, simd.splat(taps[index].slot)), none);
                    bits[index] = simd.lookup(powers, simd.low_nibbles(sums));
                    firsts[index] = simd.and(sums, simd.splat(!7));
                }
                for (plane, &first) in strip.iter_mut().zip(&FIRST_SLOTS) {
                    let mut sum = simd.load(&plane.0[lane..]);
                    for index in 0..GROUP {
                        let here = simd.equal(firsts[index], simd.vector(first));
                        sum = simd.or(sum, simd.and(bits[index], here));
                    }
                    simd.store(&mut plane.0[lane..], sum);
                }
            }
        });
    }

    /// Sets the rows of the heaps at `indices`, a whole number of vectors, from their slots.
    pub(crate) fn fill_planes(self, mut planes: PlanesMut<'_>, indices: Range<usize>) {
        dispatch!(self, simd => for at in indices.step_by(LANES) {
            planes.fill_vector(simd, at);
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
        assert!(plan.fits(planes, STRIP));
        dispatch!(self, simd => for job in plan.share(share.0, share.1) {
            // SAFETY: no source exceeds `largest_source`, which was checked above.
            let sums = unsafe { plan.reached::<_, 8>(simd, job, planes) };
            for (place, sum) in strip[usize::from(job.target)].0.chunks_exact_mut(LANES).zip(sums) {
                simd.store(place, simd.or(simd.load(place), sum));
            }
        });
    }
}
