//! Nim-values by plain loops, to check the engines with. Nothing here uses an engine or a kernel.

use crate::Mask;
use crate::rules::Octal;
use crate::values::{Values, wide};

/// The values of an octal game's heaps, from the rare heaps and a search for witnesses.
///
/// Any mask gives the right values. A good one only saves time.
#[derive(Clone)]
pub(super) struct Scalar<'a, T> {
    moves: &'a Octal,
    mask: Mask,
    /// The values from heap 0: the smaller parts of the splits that are tried.
    prefix: &'a [T],
    /// The rare heaps above 0 in the prefix, with their values.
    rare: &'a [(usize, usize)],
    /// Which values the options found so far have.
    seen: Vec<bool>,
    /// The common values that `seen` has room for, at an even heap and at an odd one.
    common: [Vec<usize>; 2],
}

/// The rare heaps above 0 among `values`, with their values.
pub(super) fn rare_heaps(mask: Mask, values: Values<'_>) -> Vec<(usize, usize)> {
    let heaps = (1..values.len()).map(|heap| (heap, values.get(heap) as usize));
    heaps.filter(|&(heap, value)| mask.is_rare(heap as u64, value as u64)).collect()
}

impl<'a, T: Copy + Into<u32>> Scalar<'a, T> {
    pub fn new(moves: &'a Octal, mask: Mask, prefix: &'a [T], rare: &'a [(usize, usize)]) -> Self {
        Self { moves, mask, prefix, rare, seen: Vec::new(), common: Default::default() }
    }

    /// Makes room for sums of values that have only these bits, and for a common value above them.
    pub fn admit(&mut self, bits: u32) {
        let room = 2 * ((bits as usize | self.mask.bits() as usize) + 1).next_power_of_two();
        if self.seen.len() < room {
            self.seen = vec![false; room];
            self.common = [0, 1].map(|heap| {
                (0..room).filter(|&value| !self.mask.is_rare(heap, value as u64)).collect()
            });
        }
    }

    /// The least common value that no option of `heap` has. `before` ends at the heap before it.
    ///
    /// Only a split with a rare part can have a common value, so no other is tried.
    pub fn least_common(&mut self, heap: usize, before: &[T]) -> usize {
        let (moves, seen) = (self.moves, &mut self.seen);
        let back = |distance: usize| wide(before[before.len() - distance]) as usize;
        seen.fill(false);
        seen[0] = moves.always_reaches_zero(heap);
        for &take in moves.takes.iter().filter(|&&take| take < heap) {
            seen[back(take)] = true;
        }
        for &take in &moves.splits {
            for &(part, value) in self.rare.iter().take_while(|(part, _)| take + part < heap) {
                if 2 * part + take != heap {
                    seen[value ^ back(take + part)] = true;
                }
            }
        }
        let missing = self.common[heap % 2].iter().find(|&&value| !seen[value]);
        *missing.expect("there is room for a common value above every option")
    }

    /// Takes it as shown, for the heap of the last [`Self::least_common`], that `value` is an option.
    pub fn grant(&mut self, value: usize) {
        if let Some(seen) = self.seen.get_mut(value) {
            *seen = true;
        }
    }

    /// Goes on from [`Self::least_common`], which gave `common`, to the least value with no option.
    ///
    /// A smaller answer than `common` is the heap's value only if the prefix has half of the heap.
    pub fn least_missing(&mut self, heap: usize, before: &[T], common: usize) -> usize {
        let seen = &mut self.seen;
        let mut missing = seen[..common].iter().filter(|&&seen| !seen).count();
        for small in 1..self.prefix.len().min(heap.div_ceil(2)) {
            if missing == 0 {
                break;
            }
            for &take in self.moves.splits.iter().take_while(|&&take| 2 * small + take < heap) {
                let value = wide(self.prefix[small]) ^ wide(before[before.len() - take - small]);
                let value = value as usize;
                missing -= usize::from(value < common && !seen[value]);
                seen[value] = true;
            }
        }
        seen[..common].iter().position(|&seen| !seen).unwrap_or(common)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn any_mask_gives_the_values_of_the_definition() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..150 {
            let head = ["0", "4", "4!"][random.usize(..3)];
            let tail = ["", "", "[1]"][random.usize(..3)];
            let game: Game = format!("{head}.{:03o}{tail}", random.u32(..512)).parse().unwrap();
            let moves = game.octal().unwrap();
            let Some(mask) = Mask::new(&moves, random.u32(1..32), random.bool()) else { continue };
            let mut values = Vec::new();
            for heap in 0..150 {
                values.push(game.value_by_definition(heap, |part| values[part]));
            }
            let rare = rare_heaps(mask, Values::U32(&values));
            let mut scalar = Scalar::new(&moves, mask, &values, &rare);
            scalar.admit(Values::U32(&values).bits());
            for (heap, &value) in values.iter().enumerate() {
                let common = scalar.least_common(heap, &values[..heap]);
                let found = scalar.least_missing(heap, &values[..heap], common);
                assert_eq!(found, value as usize, "{game} at {heap} under {mask:?}");
            }
        }
    }
}
