//! The rare heaps of a sequence.

use super::Mask;
use crate::Game;
use crate::kernel::Tap;
use crate::rules::Octal;
use crate::values::{Values, at_width, wide};

/// A mask, and every heap above 0 that is rare under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sparse {
    pub mask: Mask,
    /// Ascending.
    pub rare: Vec<Tap>,
}

impl Sparse {
    /// The best mask for the values from heap 0, if the game and its values suit the sparse engine.
    pub fn of(game: &Game, values: Values<'_>) -> Option<Self> {
        Some(Self::best(&super::octal_moves(game, values)?, values))
    }

    /// The same under a given mask.
    pub fn with_mask(
        game: &Game,
        bits: u32,
        uses_parity: bool,
        values: Values<'_>,
    ) -> Option<Self> {
        let mask = Mask::new(&super::octal_moves(game, values)?, bits, uses_parity)?;
        Some(Self::under(mask, values))
    }

    /// While heaps are common, each value follows from its parity and this many values before it.
    pub fn reach(&self, game: &Game) -> usize {
        self.last_rare() + game.octal().map_or(0, |moves| moves.longest)
    }

    pub(super) fn best(moves: &Octal, values: Values<'_>) -> Self {
        let mut counts = vec![[0; 2]; values.bits() as usize + 1];
        at_width!(values, values => for (heap, &value) in values.iter().enumerate().skip(1) {
            counts[wide(value) as usize][heap % 2] += 1;
        });
        Self::under(Mask::best(moves, &counts), values)
    }

    fn under(mask: Mask, values: Values<'_>) -> Self {
        let mut sparse = Self { mask, rare: Vec::new() };
        sparse.add(0, values);
        sparse
    }

    /// Takes note of the rare ones among the heaps from `first` on.
    pub(super) fn add(&mut self, first: usize, values: Values<'_>) {
        at_width!(values, values => for (heap, &value) in (first..).zip(values) {
            if self.mask.is_rare(heap as u64, value.into()) && heap > 0 {
                self.rare.push(Tap { heap, value: wide(value) as u16 });
            }
        });
    }

    /// Makes `heap` common in case its value is the first to need a bit above all in `bits`.
    ///
    /// That value is a power of two. No earlier one has its bit, so the mask is free to count the
    /// bit or not, and the rare heaps stay the same. It tells whether the mask had to change.
    pub fn admit_new_bit(&mut self, heap: u64, bits: u32) -> bool {
        let bit = (u64::from(bits) + 1).next_power_of_two();
        let changes = (2..1 << 16).contains(&bit) && self.mask.is_rare(heap, bit);
        if changes {
            self.mask = self.mask.toggled(bit as u32);
        }
        changes
    }

    /// The last rare heap, or 0.
    pub fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |tap| tap.heap)
    }
}
