//! Deciding a heap whose splits the engine has not all kept.
//!
//! The rare heaps give the least common value that is no option. Each smaller rare value needs a
//! witness. For those that have none within the depth, one lap goes through the remaining splits a
//! piece at a time. If every one finds its witness, the heap is common after all. Otherwise it is a
//! new rare heap, and its value is the least that found none.

use std::ops::Range;

use super::state::State;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::rules::Octal;
use crate::tuning;

/// The splits with a smaller part up to here are marked. A search is quicker for the values that remain.
const MARKED: usize = 1 << 12;

/// What the kept splits say about the next heap.
#[derive(Clone, Debug)]
pub(crate) struct Undecided {
    pub heap: u64,
    /// Its value, unless it is rare.
    pub common: u32,
    /// The smaller values that no kept split has, ascending.
    missing: Vec<u32>,
    /// The splits with a smaller part up to here were kept.
    depth: u64,
}

/// A split that shows `value` to be an option: `take` counters go, and one part is `smaller`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Witness {
    pub value: u32,
    pub take: u64,
    pub smaller: u64,
    pub smaller_value: u32,
}

impl Undecided {
    /// Looks at every move of the next heap that `state` can show.
    pub(super) fn of(state: &State) -> Self {
        let State { moves, history, sparse, kernel, .. } = state;
        let heap = history.len();
        let mut seen = vec![false; history.span];
        let mut mark = |value: u16| seen[usize::from(value)] = true;
        if moves.always_reaches_zero(heap) {
            mark(0);
        }
        for take in &moves.takes {
            mark(history.get(heap - take));
        }
        for total in moves.splits.iter().filter_map(|&take| heap.checked_sub(take)) {
            let taps = sparse.iter().flat_map(|sparse| &sparse.rare);
            for tap in taps.filter(|tap| tap.heap < total && 2 * tap.heap != total) {
                mark(tap.value ^ history.get(total - tap.heap));
            }
            let (small, large) =
                history.splits(total, history.parts_to(total, MARKED.min(history.depth)));
            for (small, large) in small.iter().zip(large) {
                mark(small ^ large);
            }
        }
        let unseen = (0..).filter(|&value| seen.get(value) != Some(&true));
        let mut missing = Vec::new();
        for value in unseen {
            missing.push(value as u32);
            if !state.is_rare(heap, value) {
                break;
            }
        }
        let common = missing.pop().expect("some value is common");
        missing.retain(|&value| {
            value as usize >= history.span
                || history.find_split(*kernel, heap, &moves.splits, value as u16).is_none()
        });
        Self { heap: heap as u64, common, missing, depth: history.depth as u64 }
    }

    /// Whether the kept splits suffice after all.
    pub(super) fn needs_no_lap(&self) -> bool {
        self.missing.is_empty()
    }

    /// The heap's value, and the witnesses that the lap found.
    ///
    /// No earlier heap may have a value above `ceiling`, which the engine cannot know of those that
    /// it has forgotten. A value with a higher bit than that needs no lap.
    ///
    /// `fetch` appends the values of some heaps to a list. It is asked in turn for smaller parts,
    /// which ascend, and for larger parts, which descend, in pieces of up to `largest` heaps.
    pub fn decide(
        &self,
        moves: &Octal,
        kernel: Kernel,
        ceiling: u32,
        largest: u64,
        mut fetch: impl FnMut(Part, Range<u64>, &mut Vec<u16>) -> Result<()>,
    ) -> Result<(u32, Vec<Witness>)> {
        let takes = || moves.splits.iter().map(|&take| take as u64);
        let (least_take, most_take) = (moves.splits[0] as u64, moves.longest as u64);
        let (mut missing, mut witnesses) = (self.missing.clone(), Vec::new());
        let (mut small, mut large) = (Vec::new(), Vec::new());
        let (mut first, mut piece) =
            (self.depth + 1, (self.depth / 4).max(tuning::FIRST_PIECE).min(largest));
        let end = self.heap.saturating_sub(least_take).div_ceil(2);
        let span = (u64::from(ceiling) + 1).next_power_of_two();
        while first < end && missing.first().is_some_and(|&value| u64::from(value) < span) {
            let stop = end.min(first + piece);
            let base = (self.heap + 1).saturating_sub(most_take + stop);
            small.clear();
            large.clear();
            fetch(Part::Smaller, first..stop, &mut small)?;
            fetch(Part::Larger, base..self.heap + 1 - least_take - first, &mut large)?;
            small.reverse();
            for take in takes() {
                // This digit's splits into two different sizes may end sooner than the piece.
                let total = self.heap.saturating_sub(take);
                let Some(count) = stop.min(total.div_ceil(2)).checked_sub(first) else { break };
                let small = &small[small.len() - count as usize..];
                let large = &large[(total + 1 - first - count - base) as usize..][..small.len()];
                missing.retain(|&value| {
                    let sum = u16::try_from(value).ok();
                    let found = sum.and_then(|sum| kernel.find_sum(small, large, sum));
                    witnesses.extend(found.map(|index| Witness {
                        value,
                        take,
                        smaller: first + count - 1 - index as u64,
                        smaller_value: small[index].into(),
                    }));
                    found.is_none()
                });
            }
            (first, piece) = (stop, largest.min(2 * piece));
        }
        Ok((missing.first().copied().unwrap_or(self.common), witnesses))
    }
}

/// One of the two heaps that a split leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Smaller,
    Larger,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Game;

    #[test]
    fn a_value_with_a_new_bit_needs_a_lap_only_if_a_forgotten_heap_has_that_bit() {
        let moves = "0.6".parse::<Game>().unwrap().octal().unwrap();
        let heap = Undecided { heap: 1000, common: 65, missing: vec![64], depth: 10 };
        for (forgotten, expected, laps) in [(63, 64, false), (67, 65, true), (64, 64, true)] {
            let (mut values, mut fetched) = (vec![3; 1000], false);
            values[700] = forgotten;
            let decided =
                heap.decide(&moves, Kernel::best(), forgotten.into(), 100, |_, heaps, list| {
                    list.extend(&values[heaps.start as usize..heaps.end as usize]);
                    fetched = true;
                    Ok(())
                });
            assert_eq!((decided.unwrap().0, fetched), (expected, laps), "{forgotten}");
        }
    }
}
