//! The vector operations with AVX2, and the few that AVX-512 does in fewer steps.
//!
//! Vectors have 32 bytes with both. Most loads here are unaligned, and those are no quicker in 64.

use std::arch::x86_64::*;

use super::simd::{LANES, Simd};

/// Proof that the processor has AVX2, BMI1, BMI2 and POPCNT. If `WIDE`, it also has GFNI, and the
/// parts F, BW, VL and VBMI of AVX-512.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx<const WIDE: bool>(());

pub(super) type Avx2 = Avx<false>;
pub(super) type Avx512 = Avx<true>;

impl<const WIDE: bool> Avx<WIDE> {
    pub fn detect() -> Option<Self> {
        let narrow = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        let wide = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("gfni");
        (narrow && (wide || !WIDE)).then_some(Self(()))
    }
}

/// Defines methods whose bodies are intrinsics on registers.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: __m256i),*) -> $result {
            // SAFETY: `self` exists only if `detect` found these features, and no memory is touched.
            unsafe { $body }
        }
    )*};
}

impl<const WIDE: bool> Simd for Avx<WIDE> {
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

    #[inline(always)]
    fn shift_words(self, vector: __m256i, below: __m256i, count: usize) -> __m256i {
        // SAFETY: `self` exists only if `detect` found AVX2, and no memory is touched.
        unsafe {
            let (up, down) =
                (_mm256_set1_epi64x(count as i64), _mm256_set1_epi64x(64 - count as i64));
            self.or(_mm256_sllv_epi64(vector, up), _mm256_srlv_epi64(below, down))
        }
    }

    #[inline(always)]
    fn opaque(self, vector: __m256i) -> __m256i {
        #[inline]
        #[target_feature(enable = "avx")]
        fn opaque(mut vector: __m256i) -> __m256i {
            // SAFETY: the block is empty.
            unsafe {
                std::arch::asm!("/* {0} */", inout(ymm_reg) vector, options(pure, nomem, nostack, preserves_flags));
            }
            vector
        }
        // SAFETY: `self` exists only if `detect` found AVX2.
        unsafe { opaque(vector) }
    }

    intrinsics! {
        fn and(a, b) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a, b) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a, b) -> __m256i { _mm256_xor_si256(a, b) }
        fn lookup(table, indices) -> __m256i { _mm256_shuffle_epi8(table, indices) }
        // A shuffle reads the low four bits of an index, and gives 0 if the top bit is set.
        fn blank_from_16(bytes) -> __m256i { _mm256_adds_epu8(bytes, _mm256_set1_epi8(0x70)) }
        fn equal_pairs(a, b) -> __m256i { _mm256_cmpeq_epi16(a, b) }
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
