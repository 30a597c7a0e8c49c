//! Searching splits for values that have not been seen yet.
//!
//! The wanted values are grouped in *rows* of sixteen that share all but their lowest nibble, and
//! eight rows are hunted at once, one in each bit of a byte:
//!
//! ```text
//! for 32 splits at a time:
//!     value = small xor large                      one vector of low bytes, one of high bytes
//!     hits  = AND over k of tables[k][nibble k of value]
//!     record the value of every lane whose hits are not zero
//! ```
//!
//! `tables[0]` has a row's bit for each wanted low nibble, and the others for the row's own nibble,
//! so there are no false hits. Hits are infrequent, and so a branch on them is mispredicted. A sweep
//! therefore only notes which steps of 128 splits had one, and looks at those again afterwards.
//!
//! With AVX-512 the digits have six bits instead, and a row has 64 values.

mod filter;
#[cfg(target_arch = "x86_64")]
mod vbmi;

pub(crate) use self::filter::Filter;
#[cfg(target_arch = "x86_64")]
use super::isa::Isa;
use super::isa::Kernel;
use super::simd::{LANES, Simd};

/// The splits in one step of a sweep, and the most in a sweep: one step for each bit of a word.
const STEP: usize = 4 * LANES;
const SWEEP: usize = 64 * STEP;

impl Kernel {
    /// Whether a filter's digits have six bits, and not four.
    pub(crate) fn has_wide_rows(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => true,
            _ => false,
        }
    }

    /// Moves each `small[i] ^ large[i]` that the filter wants to `seen`, and gives one such `i`.
    ///
    /// Each part comes as its values' low bytes and high bytes. Other values of these splits may
    /// be added too.
    #[inline]
    pub(crate) fn hunt(
        self,
        filter: &mut Filter,
        small: [&[u8]; 2],
        large: [&[u8]; 2],
        seen: &mut [u64],
    ) -> Option<usize> {
        assert!((filter.width() == 64) == self.has_wide_rows());
        match (self.0, filter.digits) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the token shows that the features are there.
            (Isa::Avx512(_), digits) => unsafe {
                match digits {
                    ..=2 => vbmi::hunt::<2>(filter, small, large, seen),
                    _ => vbmi::hunt::<3>(filter, small, large, seen),
                }
            },
            (_, ..=2) => dispatch!(self, simd => hunt::<_, 2>(simd, filter, small, large, seen)),
            (_, 3) => dispatch!(self, simd => hunt::<_, 3>(simd, filter, small, large, seen)),
            _ => dispatch!(self, simd => hunt::<_, 4>(simd, filter, small, large, seen)),
        }
    }
}

#[inline(always)]
fn hunt<S: Simd, const NIBBLES: usize>(
    simd: S,
    filter: &mut Filter,
    small: [&[u8]; 2],
    large: [&[u8]; 2],
    seen: &mut [u64],
) -> Option<usize> {
    let len = small[0].len();
    assert!(small[1].len() == len && large[0].len() == len && large[1].len() == len);
    let tables = [0, 1, 2, 3].map(|digit| filter.table(digit));
    let mut record = |at: usize| {
        let value = [small[0][at] ^ large[0][at], small[1][at] ^ large[1][at]];
        let value = usize::from(u16::from_le_bytes(value));
        seen[value / 64] |= 1 << (value % 64);
        filter.remove::<NIBBLES>(value)
    };
    if len < STEP {
        return (0..len).fold(None, |found, at| if record(at) { Some(at) } else { found });
    }
    let [t0, t1, t2, t3] = tables;
    let tables = [simd.table(t0), simd.table(t1), simd.table(t2), simd.table(t3)];
    let mut found = None;
    for first in (0..len).step_by(SWEEP) {
        let steps = (len - first).min(SWEEP).div_ceil(STEP);
        // The last step may overlap the one before it.
        let start_of = |step: usize| (first + step * STEP).min(len - STEP);
        let mut noted = 0u64;
        for step in 0..steps {
            // SAFETY: a step starts at most `STEP` before `len`, the length of all four slices.
            let [a, b, c, d] =
                unsafe { hits::<S, NIBBLES>(simd, &tables, small, large, start_of(step)) };
            noted = 2 * noted + u64::from(!simd.is_zero(simd.or(simd.or(a, b), simd.or(c, d))));
        }
        while noted != 0 {
            let start = start_of(steps - 1 - noted.trailing_zeros() as usize);
            noted &= noted - 1;
            // SAFETY: as above.
            let hits = unsafe { hits::<S, NIBBLES>(simd, &tables, small, large, start) };
            let mut missed = 0;
            for (index, &hit) in hits.iter().enumerate() {
                missed |=
                    u128::from(simd.bitmask(simd.equal(hit, simd.splat(0)))) << (index * LANES);
            }
            let mut lanes = !missed;
            found = Some(start + lanes.trailing_zeros() as usize);
            loop {
                record(start + lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
                if lanes == 0 {
                    break;
                }
            }
        }
    }
    found
}

/// For each of the 128 splits from `start` on, a byte that is zero unless the filter wants its value.
///
/// # Safety
/// `start + 128` must not exceed the length of any of the four slices.
#[inline(always)]
unsafe fn hits<S: Simd, const NIBBLES: usize>(
    simd: S,
    tables: &[S::Vector; 4],
    small: [&[u8]; 2],
    large: [&[u8]; 2],
    start: usize,
) -> [S::Vector; 4] {
    let mut hits = [simd.splat(0); 4];
    for (index, hit) in hits.iter_mut().enumerate() {
        let at = start + index * LANES;
        // SAFETY: the caller keeps these four vectors inside the slices.
        let (low, high) = unsafe {
            (
                simd.xor(simd.load_unchecked(small[0], at), simd.load_unchecked(large[0], at)),
                simd.xor(simd.load_unchecked(small[1], at), simd.load_unchecked(large[1], at)),
            )
        };
        *hit = simd.and(simd.lookup_low(tables[0], low), simd.lookup_high(tables[1], low));
        if NIBBLES == 3 {
            *hit = simd.and(*hit, simd.lookup(tables[2], high));
        } else if NIBBLES == 4 {
            *hit = simd.and(*hit, simd.lookup_low(tables[2], high));
            *hit = simd.and(*hit, simd.lookup_high(tables[3], high));
        }
    }
    hits
}
