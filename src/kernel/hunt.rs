//! Passing runs of consecutive splits through [filters](super::filter), for several totals at once.
//!
//! ```text
//! for 32 smaller parts at a time:
//!     for each of four totals:
//!         passed |= passes(its filter, the parts' keys xor their partners')
//! ```
//!
//! The loop is bound by loads, which is why the totals share the smaller parts. Few splits pass, so a
//! branch on them would be mispredicted. The loop only notes which *steps* had one, and looks at those
//! again afterwards.

use super::filter::{Filter, Key, Partners, each_bit, passes};
use super::isa::Kernel;
use super::simd::{LANES, Simd};

/// The vectors in a step.
const VECTORS: usize = 8;

/// The keys of consecutive smaller parts: the heads and the tags of each 32, last part first, so that
/// they line up with their partners.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Step([[[u8; LANES]; 2]; VECTORS]);

impl Step {
    pub const PARTS: usize = VECTORS * LANES;

    /// Sets the key of the step's part with this `index`.
    #[inline]
    pub fn put(&mut self, index: usize, key: Key) {
        let ([heads, tags], lane) = (&mut self.0[index / LANES], LANES - 1 - index % LANES);
        [heads[lane], tags[lane]] = key;
    }
}

/// A total to be split, as the place among the partners that part 0 would have, and its filter's index.
#[derive(Clone, Copy)]
pub(crate) struct Quarry<'a> {
    pub total: usize,
    pub filter: &'a Filter,
}

/// A split that passed: the index of its total among those asked about, and one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Passed {
    pub total: usize,
    pub part: usize,
    pub value: u16,
}

impl Kernel {
    /// Adds to `passed` each split of the `quarries` that passes, among those whose smaller parts are in
    /// up to 32 `steps` from part `first` on.
    pub(crate) fn hunt<'a>(
        self,
        (steps, first): (&[Step], usize),
        partners: Partners<'_>,
        (count, quarry): (usize, impl Fn(usize) -> Quarry<'a> + Copy),
        passed: &mut Vec<Passed>,
    ) {
        assert!(steps.len() <= 32);
        let hunt = Hunt { steps, first, partners, count, quarry };
        if partners.are_wide {
            dispatch!(self, simd => hunt.all::<_, true>(simd, passed));
        } else {
            dispatch!(self, simd => hunt.all::<_, false>(simd, passed));
        }
    }
}

#[derive(Clone, Copy)]
struct Hunt<'a, F> {
    steps: &'a [Step],
    first: usize,
    partners: Partners<'a>,
    count: usize,
    quarry: F,
}

impl<'a, F: Fn(usize) -> Quarry<'a> + Copy> Hunt<'_, F> {
    #[inline(always)]
    fn all<S: Simd, const WIDE: bool>(self, simd: S, passed: &mut Vec<Passed>) {
        let mut done = 0;
        while done < self.count {
            done += match self.count - done {
                1 => self.some::<S, WIDE, 1>(simd, done, passed),
                2 | 3 => self.some::<S, WIDE, 2>(simd, done, passed),
                _ => self.some::<S, WIDE, 4>(simd, done, passed),
            };
        }
    }

    /// Hunts the `N` quarries from index `from` on, and gives `N`.
    #[inline(always)]
    fn some<S: Simd, const WIDE: bool, const N: usize>(
        self,
        simd: S,
        from: usize,
        passed: &mut Vec<Passed>,
    ) -> usize {
        let (mut filters, mut ends) = ([[simd.splat(0); 2]; N], [0; N]);
        for index in 0..N {
            let quarry = (self.quarry)(from + index);
            let end = quarry.total + 1 - self.first;
            assert!(Step::PARTS * self.steps.len() <= end && end <= self.partners.len());
            (filters[index], ends[index]) = (quarry.filter.load(simd), end);
        }
        let mut noted = [0usize; N];
        for (place, step) in self.steps.iter().enumerate() {
            let mut any = [simd.splat(0); N];
            for (vector, parts) in step.0.iter().enumerate() {
                for index in 0..N {
                    let at = ends[index] - place * Step::PARTS - (vector + 1) * LANES;
                    // SAFETY: all the steps' partners lie before this end, as was checked above.
                    let sums = unsafe { self.sums(simd, parts, at) };
                    let passed = passes::<S, WIDE>(simd, filters[index], sums);
                    any[index] = simd.opaque(simd.or(any[index], passed));
                }
            }
            for (noted, any) in noted.iter_mut().zip(any) {
                *noted = simd.scalar(2 * *noted + usize::from(simd.bitmask(any) != 0));
            }
        }
        for index in 0..N {
            while noted[index] != 0 {
                let place = self.steps.len() - 1 - noted[index].trailing_zeros() as usize;
                noted[index] &= noted[index] - 1;
                let (mut lanes, mut vectors) = ([0; VECTORS], 0);
                for (vector, parts) in self.steps[place].0.iter().enumerate() {
                    let at = ends[index] - place * Step::PARTS - (vector + 1) * LANES;
                    // SAFETY: as above.
                    let sums = unsafe { self.sums(simd, parts, at) };
                    lanes[vector] = simd.bitmask(passes::<S, WIDE>(simd, filters[index], sums));
                    vectors = simd.scalar(vectors | usize::from(lanes[vector] != 0) << vector);
                }
                each_bit(vectors, &lanes, |vector, lane| {
                    let part = place * Step::PARTS + vector * LANES + LANES - 1 - lane;
                    let key =
                        self.steps[place].0[vector].each_ref().map(|bytes| bytes[lane % LANES]);
                    let value = self.partners.sum(ends[index] - 1 - part, key);
                    passed.push(Passed { total: from + index, part: self.first + part, value });
                });
            }
        }
        N
    }

    /// The keys of the sums of 32 `parts` and the partners from `at` on.
    ///
    /// # Safety
    /// `at + 32` must not exceed the length of the partners.
    #[inline(always)]
    unsafe fn sums<S: Simd>(self, simd: S, parts: &[[u8; LANES]; 2], at: usize) -> [S::Vector; 2] {
        let [heads, tags] = self.partners.planes;
        // SAFETY: the caller keeps the vector within both planes.
        let partners = unsafe { [simd.load_unchecked(heads, at), simd.load_unchecked(tags, at)] };
        [simd.xor(partners[0], simd.vector(parts[0])), simd.xor(partners[1], simd.vector(parts[1]))]
    }
}
