//! Who wins a sum of heaps in misère play, and by which moves.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::bouton;
use super::meter::{Meter, is_too_large};
use super::parts::Heap;
use super::quotient::Pretence;
use super::tree::Tree;
use crate::error::Result;
use crate::period::Period;
use crate::play::{Analysis, Basis, Move, Outcome, WinningMoves};
use crate::rules::Game;

/// The steps that the quotient and the tree get on their first turn. Each turn doubles them.
const FIRST_TURN: u64 = 1 << 22;

/// The tree is not tried on a larger heap, or on a larger one that splits.
const LARGEST_SEARCHED: u64 = 100_000_000;
const LARGEST_SEARCHED_SPLITTING: u64 = 2000;

const NO_ANSWER: &str = "no answer from a verified misère quotient, or from the game tree";

/// The bytes that a listed move takes, in a list that may double.
const MOVE_BYTES: usize = 2 * size_of::<Move>() + 32;

pub(super) fn analyse(
    sum: &[(Game, u64)],
    most_moves: usize,
    meter: &mut Meter,
) -> Result<Analysis> {
    let mut games: IndexMap<&Game, u64> = IndexMap::new();
    let mut heaps = Vec::new();
    for (game, heap) in sum {
        let entry = games.entry(game);
        heaps.push((entry.index(), *heap));
        entry.and_modify(|last| *last = (*last).max(*heap)).or_insert(*heap);
    }
    // One move more than is wanted shows that the list is cut.
    let mut list = List { moves: Vec::new(), room: most_moves.saturating_add(1) };
    let (is_p, basis) = if games.keys().all(|game| game.is_nim()) {
        (list.by_bouton(&heaps), Basis::misere("bouton", "Bouton's rule"))
    } else {
        let wanted = games.into_iter().map(|(game, last)| (game.clone(), last)).collect();
        list.by_turns(&mut Pretence::new(wanted), &heaps, meter)
            .map_err(|error| if error.cuts_short() { error.about(NO_ANSWER) } else { error })?
    };
    let mut winning = WinningMoves::first(most_moves, list.moves);
    winning._lease = Some(meter.hand_over(MOVE_BYTES * winning.moves.len())?);
    Ok(Analysis::misere(sum, Outcome::of_mover(!is_p), basis, winning))
}

/// The heaps with their places, without those that repeat an earlier one.
fn distinct(heaps: &[Heap]) -> impl Iterator<Item = (usize, Heap)> {
    let mut seen = FxHashSet::default();
    heaps.iter().copied().enumerate().filter(move |&(_, heap)| seen.insert(heap))
}

/// Winning moves. The methods that fill it say whether the sum is a P-position.
struct List {
    moves: Vec<Move>,
    room: usize,
}

impl List {
    fn is_full(&self) -> bool {
        self.moves.len() >= self.room
    }

    fn push(&mut self, found: Move, meter: &mut Meter) -> Result<()> {
        meter.hold(MOVE_BYTES).map(|()| self.moves.push(found))
    }

    fn by_bouton(&mut self, heaps: &[Heap]) -> bool {
        let sizes: Vec<u64> = heaps.iter().map(|heap| heap.1).collect();
        let losing = bouton::losing_sizes(&sizes);
        for (index, (_, heap)) in distinct(heaps).filter(|&(at, _)| losing[at] < sizes[at]) {
            self.moves.push(Move::new(index, heap, &[losing[index]]));
        }
        !heaps.is_empty() && losing == sizes
    }

    /// Nobody knows beforehand whether the quotient or the tree is quicker, so they take turns.
    fn by_turns(
        &mut self,
        pretence: &mut Pretence,
        heaps: &[Heap],
        meter: &mut Meter,
    ) -> Result<(bool, Basis)> {
        let mut searchable = heaps.iter().all(|&(game, heap)| {
            let splits = pretence.games()[game].most_parts() > 1;
            heap <= if splits { LARGEST_SEARCHED_SPLITTING } else { LARGEST_SEARCHED }
        });
        let (mut tree, mut tree_bytes) = (Tree::new(pretence.games()), 0);
        let (mut solvable, mut turn) = (true, FIRST_TURN);
        loop {
            if solvable {
                let steps = if searchable { turn } else { u64::MAX };
                match meter.within(steps, |meter| pretence.advance(meter)) {
                    Ok(Some(())) => {
                        let order = pretence.monoid().order();
                        drop(tree);
                        meter.release(tree_bytes);
                        let is_p = self.by_quotient(pretence, heaps, meter)?;
                        let words = format!("a verified quotient of order {order}");
                        return Ok((is_p, Basis::misere("quotient", &words)));
                    }
                    Ok(None) => {}
                    Err(error) if searchable && is_too_large(&error) => solvable = false,
                    Err(error) => return Err(error),
                }
            }
            let (steps, held) = (if solvable { turn } else { u64::MAX }, meter.held());
            let searched =
                meter.within(steps, |meter| self.by_tree(&mut tree, pretence, heaps, meter));
            if let Ok(Some(is_p)) = searched {
                return Ok((is_p, Basis::misere("search", "a search of the game tree")));
            }
            meter.release(MOVE_BYTES * self.moves.drain(..).len());
            tree_bytes += meter.held() - held;
            match searched {
                Ok(_) => {}
                Err(error) if solvable && is_too_large(&error) => {
                    tree = Tree::new(pretence.games());
                    meter.release(std::mem::take(&mut tree_bytes));
                    searchable = false;
                }
                Err(error) => return Err(error),
            }
            turn = turn.saturating_mul(2);
        }
    }

    fn by_tree(
        &mut self,
        tree: &mut Tree,
        pretence: &Pretence,
        heaps: &[Heap],
        meter: &mut Meter,
    ) -> Result<bool> {
        tree.prepare(pretence, heaps, meter)?;
        for (index, (game, heap)) in distinct(heaps) {
            let others = || heaps[..index].iter().chain(&heaps[index + 1..]).copied();
            let mut offer = |to: &[u64]| {
                let sum = tree.parts().sum(others().chain(to.iter().map(|&left| (game, left))));
                if !self.is_full() && tree.is_p(pretence, sum, meter)? {
                    self.push(Move::new(index, heap, to), meter)?;
                }
                meter.work(heaps.len())
            };
            let mut searched = Ok(());
            pretence.games()[game].for_each_option(heap, |to| {
                if searched.is_ok() {
                    searched = offer(to);
                }
            });
            searched?;
        }
        Ok(self.moves.is_empty() && !tree.parts().sum(heaps.iter().copied()).is_empty())
    }

    fn by_quotient(
        &mut self,
        pretence: &Pretence,
        heaps: &[Heap],
        meter: &mut Meter,
    ) -> Result<bool> {
        let monoid = pretence.monoid();
        let times = |x: usize, (game, heap): Heap| {
            monoid.product(x, pretence.image((game, heap)).expect("the quotient covers every heap"))
        };
        // The image of the heaps before each place, and of those from each place on.
        let (mut before, mut after) = (vec![0], vec![0; heaps.len() + 1]);
        for (at, back) in (0..heaps.len()).zip((0..heaps.len()).rev()) {
            before.push(times(before[at], heaps[at]));
            after[back] = times(after[back + 1], heaps[back]);
        }
        for (index, (game, heap)) in distinct(heaps) {
            let others = monoid.product(before[index], after[index + 1]);
            let period = pretence.period(game);
            let mut offer = |list: &mut Self, to: &[u64]| {
                if monoid.is_p(to.iter().fold(others, |x, &left| times(x, (game, left)))) {
                    list.push(Move::new(index, heap, to), meter)?;
                }
                meter.work(1)
            };
            for (take, digit) in pretence.games()[game].digits(heap) {
                let rest = heap - take;
                if digit.leaves(u32::from(rest > 0)) && !self.is_full() {
                    offer(self, &[rest])?;
                }
                if digit.leaves(2) {
                    self.scan(1, digit.largest_half(rest), period, |list, small| {
                        offer(list, &[small, rest - small])
                    })?;
                }
                if digit.leaves(3) {
                    self.scan(1, rest / 3, period, |list, small| {
                        list.scan(small, (rest - small) / 2, period, |list, middle| {
                            offer(list, &[small, middle, rest - small - middle])
                        })
                    })?;
                }
            }
        }
        Ok(monoid.is_p(after[0]))
    }

    /// Tries each size of a part of a split, until a whole period of sizes has given no move.
    ///
    /// No later size can give one: it would still win with a period moved to the largest part.
    fn scan(
        &mut self,
        first: u64,
        last: u64,
        period: Option<Period>,
        mut try_size: impl FnMut(&mut Self, u64) -> Result<()>,
    ) -> Result<()> {
        let mut barren_from = period.map_or(first, |period| first.max(period.preperiod));
        for size in first..=last {
            if self.is_full() || period.is_some_and(|period| size >= barren_from + period.period) {
                break;
            }
            let found = self.moves.len();
            try_size(self, size)?;
            if self.moves.len() > found {
                barren_from = barren_from.max(size + 1);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::misere::search::Search;
    use crate::settings::Settings;

    /// Heaps far past the verified ones, where the scan of splits stops early.
    #[test]
    fn a_period_gives_every_winning_move() {
        let mut random = fastrand::Rng::with_seed(5);
        for (code, last) in [("0.77", 900), ("0.53", 500), ("4.0", 99), ("0.D", 99), ("0.B", 99)] {
            let (game, last): (Game, u64) = (code.parse().unwrap(), last);
            let meter = &mut Search::new(&Settings::default()).meter();
            let mut pretence = Pretence::new(vec![(game.clone(), last)]);
            pretence.advance(meter).unwrap();
            assert!(pretence.period(0).is_some(), "{code}");
            let monoid = pretence.monoid();
            let times = |x, &heap: &u64| monoid.product(x, pretence.image((0, heap)).unwrap());
            for _ in 0..50 {
                let sizes = [random.u64(last / 2..last), random.u64(..last / 2)];
                let mut expected = Vec::new();
                for (index, &heap) in sizes.iter().enumerate() {
                    game.for_each_option(heap, |to| {
                        if monoid.is_p(to.iter().chain([&sizes[1 - index]]).fold(0, times)) {
                            expected.push(Move::new(index, heap, to));
                        }
                    });
                }
                let mut list = List { moves: Vec::new(), room: usize::MAX };
                let is_p =
                    list.by_quotient(&pretence, &sizes.map(|heap| (0, heap)), meter).unwrap();
                assert_eq!((is_p, list.moves), (expected.is_empty(), expected), "{code} {sizes:?}");
            }
        }
    }
}
