//! The few operations on 32-byte vectors that the kernels need.

/// Bytes in a vector.
pub(super) const LANES: usize = 32;

/// `MOVED[x][half][nibble]` is that nibble of a byte, with bit `i` moved to bit `i ^ x`.
static MOVED: [[[u8; LANES]; 2]; 8] = {
    let mut tables = [[[0; LANES]; 2]; 8];
    let mut entry = 0;
    while entry < 8 * LANES * 8 {
        let (x, lane, bit) = (entry / (8 * LANES), entry / 8 % LANES, entry % 8);
        tables[x][bit / 4][lane] |= (lane as u8 >> (bit % 4) & 1) << (bit ^ x);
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
    /// The high four bits of each byte, as a number below 16.
    fn high_nibbles(self, vector: Self::Vector) -> Self::Vector;
    /// Replaces each byte of `indices`, all below 16, by that entry of its half of `table`.
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;
    /// 255 in each byte where `a` and `b` agree, else 0.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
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

    /// Whether there are 32 registers for vectors, and one instruction for `a | b & c`.
    #[inline(always)]
    fn has_many_registers(self) -> bool {
        false
    }

    /// The same number, which the compiler must keep in a general register.
    #[inline(always)]
    fn scalar(self, number: usize) -> usize {
        number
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

    /// Replaces each of `bytes` by the entry for its low nibble in a [table](Simd::table).
    #[inline(always)]
    fn lookup_low(self, table: Self::Vector, bytes: Self::Vector) -> Self::Vector {
        self.lookup(table, self.low_nibbles(bytes))
    }

    /// The same, but a byte past 127 may be replaced by anything.
    #[inline(always)]
    fn lookup_small(self, table: Self::Vector, bytes: Self::Vector) -> Self::Vector {
        self.lookup_low(table, bytes)
    }

    /// Replaces each of `bytes` by the entry for its high nibble.
    #[inline(always)]
    fn lookup_high(self, table: Self::Vector, bytes: Self::Vector) -> Self::Vector {
        self.lookup(table, self.high_nibbles(bytes))
    }

    /// Moves bit `i` of each byte to bit `i ^ (x % 8)`.
    #[inline(always)]
    fn flip(self, vector: Self::Vector, x: usize) -> Self::Vector {
        self.flip_by_nibbles(vector, x)
    }

    /// The same, for an instruction set that has no better way.
    #[inline(always)]
    fn flip_by_nibbles(self, vector: Self::Vector, x: usize) -> Self::Vector {
        let [low, high] = MOVED[x % 8];
        self.or(
            self.lookup_low(self.vector(low), vector),
            self.lookup_high(self.vector(high), vector),
        )
    }

    /// One bit for each byte of four vectors, all 0 or 255. It is quickest when all are 0.
    #[inline(always)]
    fn lanes(self, [a, b, c, d]: [Self::Vector; 4]) -> u128 {
        if self.is_zero(self.or(self.or(a, b), self.or(c, d))) {
            return 0;
        }
        bytemuck::cast([self.bitmask(a), self.bitmask(b), self.bitmask(c), self.bitmask(d)])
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
