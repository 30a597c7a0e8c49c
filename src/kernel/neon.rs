//! The vector operations with NEON, on pairs of registers.

use std::arch::aarch64::*;

use super::simd::{LANES, Simd};

type Pair = [uint8x16_t; 2];

/// Proof that the processor has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

/// Defines methods whose bodies are NEON intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: Pair),*) -> $result {
            // SAFETY: `self` exists only if `detect` found NEON, and no memory is touched.
            unsafe { $body }
        }
    )*};
}

impl Simd for Neon {
    type Vector = Pair;

    #[inline(always)]
    fn vector(self, bytes: [u8; LANES]) -> Pair {
        // SAFETY: both types are 32 plain bytes.
        unsafe { std::mem::transmute::<[u8; LANES], Pair>(bytes) }
    }

    #[inline(always)]
    fn bytes(self, vector: Pair) -> [u8; LANES] {
        // SAFETY: both types are 32 plain bytes.
        unsafe { std::mem::transmute::<Pair, [u8; LANES]>(vector) }
    }

    #[inline(always)]
    fn zip_halves(self, a: Pair, b: Pair) -> [Pair; 2] {
        [[a[0], b[0]], [a[1], b[1]]]
    }

    intrinsics! {
        fn and(a, b) -> Pair { [vandq_u8(a[0], b[0]), vandq_u8(a[1], b[1])] }
        fn or(a, b) -> Pair { [vorrq_u8(a[0], b[0]), vorrq_u8(a[1], b[1])] }
        fn xor(a, b) -> Pair { [veorq_u8(a[0], b[0]), veorq_u8(a[1], b[1])] }
        fn lookup(a, b) -> Pair { [vqtbl1q_u8(a[0], b[0]), vqtbl1q_u8(a[1], b[1])] }
        fn equal(a, b) -> Pair { [vceqq_u8(a[0], b[0]), vceqq_u8(a[1], b[1])] }
        fn equal_pairs(a, b) -> Pair {
            let words = |bytes| vreinterpretq_u16_u8(bytes);
            let equal = |a, b| vreinterpretq_u8_u16(vceqq_u16(words(a), words(b)));
            [equal(a[0], b[0]), equal(a[1], b[1])]
        }
        fn bitmask(a) -> u32 {
            // Give each byte its own bit, then add neighbours until eight have become one.
            let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let sums = vpaddq_u8(vandq_u8(a[0], bits), vandq_u8(a[1], bits));
            let sums = vpaddq_u8(sums, sums);
            vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0)
        }
        fn is_zero(a) -> bool { vmaxvq_u32(vreinterpretq_u32_u8(vorrq_u8(a[0], a[1]))) == 0 }
        fn zip_bytes(a, b) -> [Pair; 2] {
            [
                [vzip1q_u8(a[0], b[0]), vzip1q_u8(a[1], b[1])],
                [vzip2q_u8(a[0], b[0]), vzip2q_u8(a[1], b[1])],
            ]
        }
    }
}
