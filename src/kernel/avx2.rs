//! The vector operations with AVX2.

use std::arch::x86_64::*;

use super::simd::{LANES, Simd};

/// Proof that the processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// Defines methods whose bodies are AVX2 intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: __m256i),*) -> $result {
            // SAFETY: `self` exists only if `detect` found AVX2, and no memory is touched.
            unsafe { $body }
        }
    )*};
}

impl Simd for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn vector(self, bytes: [u8; LANES]) -> __m256i {
        bytemuck::cast(bytes)
    }

    #[inline(always)]
    fn bytes(self, vector: __m256i) -> [u8; LANES] {
        bytemuck::cast(vector)
    }

    #[inline(always)]
    fn wordmask(self, words: &[u32; LANES]) -> u32 {
        let [a, b, c, d]: [__m256i; 4] = bytemuck::cast(*words);
        // SAFETY: `self` exists only if `detect` found AVX2, and no memory is touched.
        self.bitmask(unsafe {
            // Packing works within halves, which leaves groups of four bytes out of order.
            let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
            _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
        })
    }

    #[inline(always)]
    fn scalar(self, mut number: usize) -> usize {
        // SAFETY: the block is empty.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) number, options(pure, nomem, nostack, preserves_flags));
        }
        number
    }

    intrinsics! {
        fn and(a, b) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a, b) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a, b) -> __m256i { _mm256_xor_si256(a, b) }
        fn high_nibbles(vector) -> __m256i {
            _mm256_and_si256(_mm256_srli_epi16(vector, 4), _mm256_set1_epi8(15))
        }
        fn lookup(table, indices) -> __m256i { _mm256_shuffle_epi8(table, indices) }
        fn equal(a, b) -> __m256i { _mm256_cmpeq_epi8(a, b) }
        fn bitmask(vector) -> u32 { _mm256_movemask_epi8(vector) as u32 }
        fn is_zero(vector) -> bool { _mm256_testz_si256(vector, vector) == 1 }
        fn zip_bytes(a, b) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
        fn zip_halves(a, b) -> [__m256i; 2] {
            [_mm256_permute2x128_si256(a, b, 0x20), _mm256_permute2x128_si256(a, b, 0x31)]
        }
    }
}
