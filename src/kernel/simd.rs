//! The few operations on 32-byte vectors that the kernels need.

/// Bytes in a vector.
pub(super) const LANES: usize = 32;

/// `BITS[x][side][place]` is one side's byte of the 16 bits in which only bit `place ^ x` is set.
static BITS: [[[u8; LANES]; 2]; 16] = {
    let (mut tables, mut entry) = ([[[0; LANES]; 2]; 16], 0);
    while entry < 16 * LANES {
        let (x, lane) = (entry / LANES, entry % LANES);
        let bit = (lane % 16) ^ x;
        tables[x][bit / 8][lane] = 1 << (bit % 8);
        entry += 1;
    }
    tables
};

/// Proof that the processor has an instruction set, and that set's operations.
///
/// A vector is two 16-byte halves: one register with AVX2, two with NEON. Implementations mark
/// every method `#[inline(always)]`, so that it is compiled with its caller's instruction set.
pub(super) trait Simd: Copy {
    type Vector: Copy;

    fn vector(self, bytes: [u8; LANES]) -> Self::Vector;
    fn bytes(self, vector: Self::Vector) -> [u8; LANES];
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Replaces each byte of `indices` below 16 by that entry of its half of `table`, and 128 by 0.
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// 255 in each byte where `a` and `b` agree, else 0.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The same for each pair of bytes.
    fn equal_pairs(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// One bit for each byte, all of which are 0 or 255.
    fn bitmask(self, vector: Self::Vector) -> u32;
    fn is_zero(self, vector: Self::Vector) -> bool;
    /// Within each half, alternates the bytes of `a` and `b`: their first eight, then their last.
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The first halves of `a` and `b`, then their second halves.
    fn zip_halves(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Vector {
        self.vector([byte; LANES])
    }

    /// One bit for each of 32 words, all of which are 0 or have every bit set.
    #[inline(always)]
    fn wordmask(self, words: &[u32; LANES]) -> u32 {
        self.bitmask(self.vector(words.map(|word| word as u8)))
    }

    /// The same number, which the compiler must keep in a general register.
    #[inline(always)]
    fn scalar(self, number: usize) -> usize {
        number
    }

    /// The same vector, of which the compiler may assume nothing. That keeps it from reordering a
    /// chain of steps, which would need more registers than there are.
    #[inline(always)]
    fn opaque(self, vector: Self::Vector) -> Self::Vector {
        vector
    }

    /// Moves the bits of each word up by `count`, which is below 64. Those of `below` follow them in.
    #[inline(always)]
    fn shift_words(self, vector: Self::Vector, below: Self::Vector, count: usize) -> Self::Vector {
        let [mut words, below]: [[u64; 4]; 2] =
            bytemuck::cast([self.bytes(vector), self.bytes(below)]);
        for (word, below) in words.iter_mut().zip(below) {
            *word = *word << count | below >> 1 >> (63 - count);
        }
        self.vector(bytemuck::cast(words))
    }

    /// A table for [`Simd::lookup`].
    #[inline(always)]
    fn table(self, entries: [u8; 16]) -> Self::Vector {
        self.vector(bytemuck::cast([entries; 2]))
    }

    #[inline(always)]
    fn low_nibbles(self, vector: Self::Vector) -> Self::Vector {
        self.and(vector, self.splat(15))
    }

    /// What [`Simd::bits`] needs in order to xor each place with `x`, which is below 16.
    #[inline(always)]
    fn bit_tables(self, x: usize) -> [Self::Vector; 2] {
        [self.vector(BITS[x][0]), self.vector(BITS[x][1])]
    }

    /// For each place, the low and the high byte of 16 bits of which only that one is set.
    ///
    /// A place is a byte below 16, or 128 for none, or what [`Simd::blank_from_16`] gives.
    #[inline(always)]
    fn bits(self, tables: [Self::Vector; 2], places: Self::Vector) -> [Self::Vector; 2] {
        [self.lookup(tables[0], places), self.lookup(tables[1], places)]
    }

    /// Turns bytes into places for [`Simd::bits`]. Those from 16 on become none.
    #[inline(always)]
    fn blank_from_16(self, bytes: Self::Vector) -> Self::Vector {
        bytes
    }

    /// The first 32 bytes of `bytes`.
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Vector {
        self.vector(*bytes.first_chunk().expect("a whole vector"))
    }

    /// The 32 bytes from `bytes[at]` on, without a check.
    ///
    /// # Safety
    /// `at + 32` must not exceed the length of `bytes`.
    #[inline(always)]
    unsafe fn load_unchecked(self, bytes: &[u8], at: usize) -> Self::Vector {
        debug_assert!(at + LANES <= bytes.len());
        // SAFETY: the caller keeps the bytes inside the slice, and a byte array needs no alignment.
        self.vector(unsafe { bytes.as_ptr().add(at).cast::<[u8; LANES]>().read() })
    }

    /// Writes to the first 32 bytes of `bytes`.
    #[inline(always)]
    fn store(self, bytes: &mut [u8], vector: Self::Vector) {
        *bytes.first_chunk_mut().expect("a whole vector") = self.bytes(vector);
    }
}
