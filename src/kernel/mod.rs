//! Vector code, and the choice of instruction set at run time.
//!
//! The algorithms are written over the private `Simd` trait. A [`Kernel`] can only be had for
//! an instruction set that the processor supports, so using one is safe.
//!
//! ```
//! use sprague::kernel::{Kernel, Marks};
//!
//! let mut marks = Marks::new();
//! for kernel in Kernel::available() {
//!     // The sums are 0, 1 and 3.
//!     assert_eq!(kernel.mex_of_xors(&[1, 2, 3], &[1, 3, 0], &mut marks), 2);
//!     assert_eq!(kernel.mex(&[0b1011]), 2);
//! }
//! ```
//!
//! [`Settings::kernel`](crate::Settings::kernel) forces a kernel on a whole computation.
//! `examples/own_kernel.rs` checks and times a kernel of your own in both ways.

#![allow(unsafe_code)]

/// Evaluates `$body` compiled with `$features`. Use it only where a token proves that they are there.
#[cfg(target_arch = "x86_64")]
macro_rules! enabled {
    ($name:ident, $features:literal, $body:expr) => {{
        // Declared here, it bears the name of the function around it in a profile.
        #[target_feature(enable = $features)]
        fn $name<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        let work = $crate::kernel::isa::inlined(
            #[inline(always)]
            || $body,
        );
        // SAFETY: a token exists only if `detect` found its features.
        unsafe { $name(work) }
    }};
}

/// Evaluates `$body` compiled for the kernel's instruction set, with `$simd` as its token.
macro_rules! dispatch {
    ($kernel:expr, $simd:ident => $body:expr) => {
        match $kernel.0 {
            $crate::kernel::isa::Isa::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::isa::Isa::Avx2($simd) => enabled!(avx2, "avx2,bmi1,bmi2,popcnt", $body),
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::isa::Isa::Avx512($simd) => {
                enabled!(avx512, "avx512bw,avx512vl,avx512vbmi,gfni,bmi1,bmi2,popcnt", $body)
            }
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::isa::Isa::Neon($simd) => $body,
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx;
#[cfg(test)]
mod block_tests;
mod compare;
mod cover;
mod filter;
mod holes;
mod hunt;
mod isa;
mod marks;
mod near_taps;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod search;
mod serial;
mod sieve;
mod simd;
mod taps;
#[cfg(test)]
mod tests;

pub(crate) use compare::{BATCH, COMPARED, ComparedTaps, WAYS};
pub(crate) use cover::{Cover, Missed};
pub(crate) use filter::{BUCKETS, Filter, Key, Partners, key};
pub(crate) use holes::{Holes, Part, Sheets, WINDOW};
pub(crate) use hunt::{Passed, Quarry, Step};
pub use isa::Kernel;
pub use marks::Marks;
pub(crate) use marks::{TOTALS, Tap, Taps};
pub(crate) use near_taps::{LONGEST_DELAY, NARROW_BANDS, NearTaps};
pub(crate) use serial::{Generation, WideRows};
pub(crate) use sieve::{SIEVED, Sieve, SieveTaps};
pub(crate) use taps::{BAND, BLANK, GROUP, Plane, STRIP, SheetLayout, SlotTap, THICK, TapPlan};
