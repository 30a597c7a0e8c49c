//! The vector operations in plain Rust.

use super::simd::{LANES, Simd};

type Words = [u64; 4];

/// The lowest bit of every byte of a word.
const ONES: u64 = u64::MAX / 255;

/// Needs nothing of the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Portable;

#[inline(always)]
fn by_words(a: Words, b: Words, operation: impl Fn(u64, u64) -> u64) -> Words {
    [operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])]
}

impl Portable {
    /// The vector whose byte `lane` is `byte(a, b, lane)`.
    #[inline(always)]
    fn by_bytes(
        self,
        a: Words,
        b: Words,
        byte: impl Fn(&[u8; LANES], &[u8; LANES], usize) -> u8,
    ) -> Words {
        let (a, b) = (self.bytes(a), self.bytes(b));
        let mut bytes = [0; LANES];
        for (lane, place) in bytes.iter_mut().enumerate() {
            *place = byte(&a, &b, lane);
        }
        self.vector(bytes)
    }
}

impl Simd for Portable {
    type Vector = Words;

    #[inline(always)]
    fn vector(self, bytes: [u8; LANES]) -> Words {
        bytemuck::cast(bytes)
    }

    #[inline(always)]
    fn bytes(self, vector: Words) -> [u8; LANES] {
        bytemuck::cast(vector)
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        by_words(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        by_words(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        by_words(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn lookup(self, table: Words, indices: Words) -> Words {
        self.by_bytes(table, indices, |table, indices, lane| {
            if indices[lane] < 16 { table[lane & 16 | usize::from(indices[lane])] } else { 0 }
        })
    }

    #[inline(always)]
    fn equal(self, a: Words, b: Words) -> Words {
        self.by_bytes(a, b, |a, b, lane| if a[lane] == b[lane] { 255 } else { 0 })
    }

    #[inline(always)]
    fn equal_pairs(self, a: Words, b: Words) -> Words {
        let [mut a, b]: [[u16; LANES / 2]; 2] = bytemuck::cast([a, b]);
        for (a, b) in a.iter_mut().zip(b) {
            *a = if *a == b { u16::MAX } else { 0 };
        }
        bytemuck::cast(a)
    }

    #[inline(always)]
    fn bit_tables(self, x: usize) -> [Words; 2] {
        [[x as u64 * ONES; 4]; 2]
    }

    /// Without a byte look-up, each bit of the place moves the wanted bit in turn.
    #[inline(always)]
    fn bits(self, [x, _]: [Words; 2], places: Words) -> [Words; 2] {
        let mut sides = [[0; 4]; 2];
        for word in 0..4 {
            let places = places[word] ^ x[word];
            // 255 in each byte whose lowest bit is set.
            let bytes_with = |bits: u64| ((bits & ONES) << 8).wrapping_sub(bits & ONES);
            let mut bit = ONES + (places & ONES);
            bit ^= (bit ^ bit << 2) & bytes_with(places >> 1);
            bit ^= (bit ^ bit << 4) & bytes_with(places >> 2);
            bit &= !bytes_with((((places >> 4) & (15 * ONES)) + 15 * ONES) >> 4);
            sides[1][word] = bit & bytes_with(places >> 3);
            sides[0][word] = bit ^ sides[1][word];
        }
        sides
    }

    #[inline(always)]
    fn bitmask(self, vector: Words) -> u32 {
        // The product gathers one bit of each byte in its top byte.
        let gather = |word: u64| ((word & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u32::from_le_bytes(vector.map(gather))
    }

    #[inline(always)]
    fn is_zero(self, vector: Words) -> bool {
        vector[0] | vector[1] | vector[2] | vector[3] == 0
    }

    #[inline(always)]
    fn zip_bytes(self, a: Words, b: Words) -> [Words; 2] {
        let from = |first: usize| {
            self.by_bytes(a, b, |a, b, lane| [a, b][lane % 2][(lane & 16) + first + lane % 16 / 2])
        };
        [from(0), from(8)]
    }

    #[inline(always)]
    fn zip_halves(self, a: Words, b: Words) -> [Words; 2] {
        [[a[0], a[1], b[0], b[1]], [a[2], a[3], b[2], b[3]]]
    }
}
