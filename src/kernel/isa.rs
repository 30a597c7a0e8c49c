//! The instruction sets, and finding those that the processor has.

use std::fmt;
use std::str::FromStr;

#[cfg(target_arch = "x86_64")]
use super::avx;
#[cfg(target_arch = "aarch64")]
use super::neon;
use super::portable;
use crate::error::Error;

/// The closure itself. Only as an argument can a closure be marked `#[inline(always)]`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn inlined<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    work
}

/// An instruction set that this processor supports. All kernels give the same results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kernel(pub(super) Isa);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Isa {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Kernel {
    /// Plain Rust, which runs everywhere.
    pub(crate) fn portable() -> Self {
        Self(Isa::Portable(portable::Portable))
    }

    /// The fastest kernel that this processor supports.
    pub(crate) fn best() -> Self {
        Self::available()[0]
    }

    /// Every kernel that this processor supports, the fastest first.
    pub fn available() -> Vec<Self> {
        let found = [
            #[cfg(target_arch = "x86_64")]
            avx::Avx512::detect().map(|simd| Self(Isa::Avx512(simd))),
            #[cfg(target_arch = "x86_64")]
            avx::Avx2::detect().map(|simd| Self(Isa::Avx2(simd))),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(|simd| Self(Isa::Neon(simd))),
            Some(Self::portable()),
        ];
        found.into_iter().flatten().collect()
    }

    /// Whether one instruction looks up a vector of bytes in a table.
    pub(crate) fn has_lookups(self) -> bool {
        self != Self::portable()
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            Isa::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => "avx512",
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
            Error::input(format!("this processor has no kernel `{name}`; it has auto, {names}"))
        })
    }
}
