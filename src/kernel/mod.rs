//! Vector code, and the choice of instruction set at run time.
//!
//! Each algorithm is written once over the private `Simd` trait. A [`Kernel`] can only be had for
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

/// Evaluates `$body` compiled for the kernel's instruction set, with `$simd` as its token.
macro_rules! dispatch {
    ($kernel:expr, $simd:ident => $body:expr) => {
        match $kernel.0 {
            $crate::kernel::Isa::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Isa::Avx2($simd) => {
                // Declared here, it bears the name of the function around it in a profile.
                #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
                fn avx2<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                let work = $crate::kernel::inlined(
                    #[inline(always)]
                    || $body,
                );
                // SAFETY: an `Avx2` exists only if `detect` found these features.
                unsafe { avx2(work) }
            }
            #[cfg(target_arch = "aarch64")]
            $crate::kernel::Isa::Neon($simd) => $body,
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cover;
mod hunt;
mod marks;
#[cfg(target_arch = "aarch64")]
mod neon;
mod planes;
mod portable;
mod serial;
mod simd;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

pub(crate) use cover::Cover;
pub(crate) use hunt::Filter;
pub use marks::Marks;
pub(crate) use marks::{TOTALS, Tap, Taps};
pub(crate) use planes::{PlanesMut, STRIP, SlotTap, StripPlane, TapPlan};
pub(crate) use serial::{Generation, MAX_PLANES, NearTaps};

use crate::Error;

/// The closure itself. Only as an argument can a closure be marked `#[inline(always)]`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn inlined<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    work
}

/// An instruction set that this processor supports. All kernels give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kernel(Isa);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Isa {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Kernel {
    /// Plain Rust, which runs everywhere.
    pub fn portable() -> Self {
        Self(Isa::Portable(portable::Portable))
    }

    /// The fastest kernel that this processor supports.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// Every kernel that this processor supports, the fastest first.
    pub fn available() -> Vec<Self> {
        let found = [
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(|simd| Self(Isa::Avx2(simd))),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(|simd| Self(Isa::Neon(simd))),
            Some(Self::portable()),
        ];
        found.into_iter().flatten().collect()
    }

    /// `portable`, `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Isa::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(_) => "neon",
        }
    }
}

impl Default for Kernel {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({self})")
    }
}

impl FromStr for Kernel {
    type Err = Error;

    /// Reads a kernel's name, or `auto` for the best one.
    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim().to_lowercase();
        let available = Self::available();
        let named = available.iter().find(|kernel| name == "auto" || name == kernel.name());
        named.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            let names = names.join(", ");
            Error::Refused(format!("this processor has no kernel `{name}`; it has auto, {names}"))
        })
    }
}
