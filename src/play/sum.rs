//! Sums of heaps in normal play.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::analysis::{Analysis, Basis, Heap};
use super::found::Found;
use super::moves::{Move, Outcome, WinningMoves};
use super::nimber::Nimber;
use super::source::Source;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::run::Run;
use crate::settings::Settings;

/// Heaps side by side, each of its own game. A move changes one heap, and the last to move wins.
///
/// ```
/// use sprague::play::{Outcome, Sum};
///
/// let mut sum = Sum::new(&[("kayles".parse()?, 7), ("nim".parse()?, 5)])?;
/// assert_eq!(sum.value().get(), 2 ^ 5);
/// let best = &sum.winning_moves(10).moves[1];
/// assert_eq!(best.to_string(), "take 3 from the heap of 5, leaving 2");
/// sum.play(best)?;
/// assert_eq!(sum.outcome(), Outcome::P);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sum {
    sources: Arc<IndexMap<Game, Source>>,
    heaps: Vec<Term>,
    settings: Settings,
}

/// A heap of the sum.
#[derive(Clone, Copy, Debug)]
struct Term {
    /// The place of its game among the sources.
    game: usize,
    heap: u64,
    value: u128,
}

impl Sum {
    /// Finds the value of each heap, for as long as that takes.
    ///
    /// # Errors
    ///
    /// If the values up to a heap cannot be computed, as when they do not fit in memory.
    pub fn new(heaps: &[(Game, u64)]) -> Result<Self> {
        let settings = Settings::default();
        Self::with_runs(heaps, &settings, |game| Run::new(game, &settings))
    }

    /// Like [`Sum::new`], but within the limits of `settings`, and `open` starts each game's run.
    ///
    /// A game with a closed form needs no run. From a table, only the heaps that matter are read.
    ///
    /// # Errors
    ///
    /// If a run fails, or neither reaches its largest heap nor proves a period within the limits.
    #[doc(hidden)]
    pub fn with_runs(
        heaps: &[(Game, u64)],
        settings: &Settings,
        mut open: impl FnMut(&Game) -> Result<Run>,
    ) -> Result<Self> {
        let mut largest = IndexMap::<&Game, u64>::new();
        for (game, heap) in heaps {
            let largest = largest.entry(game).or_default();
            *largest = *heap.max(largest);
        }
        let mut sources = IndexMap::new();
        for (game, largest) in largest {
            sources.insert(game.clone(), Source::new(game, largest, settings, || open(game))?);
        }
        let mut sum = Self { sources: sources.into(), heaps: vec![], settings: settings.clone() };
        for (game, heap) in heaps {
            let game = sum.sources.get_index_of(game).expect("every game has a source");
            sum.heaps.push(sum.term(game, *heap)?);
        }
        Ok(sum)
    }

    /// Gives the later calls the deadline and the observer of `settings`.
    pub(crate) fn renew(&mut self, settings: &Settings) -> &mut Self {
        self.settings = settings.clone();
        self
    }

    /// Each heap's game, size and value.
    pub fn heaps(&self) -> impl Iterator<Item = (&Game, u64, Nimber)> {
        self.heaps.iter().map(|term| (self.game(term), term.heap, term.value.into()))
    }

    /// The nim-sum of the heaps' values.
    pub fn value(&self) -> Nimber {
        self.heaps().map(|(_, _, value)| value).sum()
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        Outcome::of_mover(self.value() != Nimber::ZERO)
    }

    /// Every winning move, or `most` of them if there are more. In a heap, those that take less
    /// come first.
    pub fn winning_moves(&self, most: usize) -> WinningMoves {
        self.winning_moves_beside(Nimber::ZERO, most)
    }

    /// The moves in these heaps that win when they stand beside other games, of value `rest`.
    pub fn winning_moves_beside(&self, rest: Nimber, most: usize) -> WinningMoves {
        let (total, watch) = ((self.value() + rest).get(), self.settings.watch());
        let (mut moves, mut searched) = (Vec::new(), FxHashSet::default());
        let (mut lease, mut stopped) = (watch.empty_lease(), None);
        for (index, &Term { game, heap, value }) in self.heaps.iter().enumerate() {
            if total == 0 || moves.len() > most || !searched.insert((game, heap)) {
                continue;
            }
            let wanted = (most - moves.len()).saturating_add(1);
            let mut found = Found::new(wanted, watch, &mut lease);
            let flow = self.sources[game].options(heap, value ^ total, &self.settings, &mut found);
            let before = moves.len();
            moves.reserve_exact(found.len());
            moves.extend(found.into_options().map(|to| Move { index, heap, to }));
            moves[before..].sort_unstable_by(|a, b| (a.taken(), &a.to).cmp(&(b.taken(), &b.to)));
            if let ControlFlow::Break(Some(error)) = flow {
                stopped = Some(error);
            }
        }
        let first = WinningMoves::first(most, moves);
        let stopped = stopped.filter(|error| !(first.cut && error.cuts_short()));
        WinningMoves { cut: first.cut || stopped.is_some(), stopped, _lease: Some(lease), ..first }
    }

    /// The whole answer, for these heaps beside other games of value `rest`.
    #[doc(hidden)]
    pub fn analysis(&self, rest: Nimber, most: usize) -> Analysis {
        let heap = |term: &Term| Heap {
            game: self.game(term).clone(),
            heap: term.heap,
            value: Some(term.value),
        };
        let value = (self.value() + rest).get();
        Analysis {
            heaps: self.heaps.iter().map(heap).collect(),
            outcome: Outcome::of_mover(value != 0),
            basis: Basis::NimSum(value),
            winning: self.winning_moves_beside(rest, most),
        }
    }

    /// Makes a move. The heaps that it leaves take the old heap's place.
    ///
    /// # Errors
    ///
    /// If the move is not legal. The error says why, and nothing changes.
    pub fn play(&mut self, step: &Move) -> Result<()> {
        let Move { index, heap, to } = step;
        let Some(term) = self.heaps.get(*index).filter(|term| term.heap == *heap) else {
            return Err(Error::input(format!("the sum has no heap of {heap} at index {index}")));
        };
        step.check(self.game(term))?;
        let left = to.iter().map(|&part| self.term(term.game, part)).collect::<Result<Vec<_>>>()?;
        self.heaps.splice(*index..=*index, left);
        Ok(())
    }

    fn term(&self, game: usize, heap: u64) -> Result<Term> {
        Ok(Term { game, heap, value: self.sources[game].value(heap, &self.settings)? })
    }

    fn game(&self, term: &Term) -> &Game {
        self.sources.get_index(term.game).expect("every heap has a source").0
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn options(source: &Source, heap: u64, target: u128, most: usize) -> BTreeSet<Vec<u64>> {
        let settings = Settings::default();
        let mut lease = settings.watch().empty_lease();
        let mut found = Found::new(most, settings.watch(), &mut lease);
        let flow = source.options(heap, target, &settings, &mut found);
        assert!(!matches!(flow, ControlFlow::Break(Some(_))), "{flow:?}");
        found.into_options().collect()
    }

    fn listed(game: &Game, heap: u64, target: u128, values: &[u128]) -> BTreeSet<Vec<u64>> {
        let mut listed = BTreeSet::new();
        game.for_each_option(heap, |to| {
            if to.iter().fold(0, |sum, &part| sum ^ values[part as usize]) == target {
                listed.insert(to.to_vec());
            }
        });
        listed
    }

    #[test]
    fn reading_from_both_ends_gives_the_options_that_listing_gives() {
        let mut random = fastrand::Rng::with_seed(5);
        for code in ["0.106", "0.6", "0.137", "4.3", "grundy", "0.0001", "sub:2,5,7000"] {
            let game: Game = code.parse().unwrap();
            let mut run = Run::new(&game, &Settings::default()).unwrap();
            let values = run.values(0..=20_000).unwrap();
            let source = Source::Far(Box::new(run.into()));
            for heap in (0..8).chain(8190..8198).chain([random.u64(16_000..20_000)]) {
                let target = random.u128(..values[heap as usize] + 2);
                let expected = listed(&game, heap, target, &values);
                assert_eq!(options(&source, heap, target, usize::MAX), expected, "{code}, {heap}");
            }
        }
    }

    /// A period is used only for heaps far past it, so compare there with a list of every option.
    #[test]
    fn periods_give_the_options_that_listing_gives() {
        let mut random = fastrand::Rng::with_seed(6);
        let named =
            "nim lasker kayles 4.3 0.28 0.9C 0.B8 0.F8 0.8 8.3 sub:pow2 sub:2,5..9 allbut:2,3,7";
        let mut codes: Vec<String> = named.split(' ').map(String::from).collect();
        codes.extend(["sub:1..6", "sub:3..10", "sub:7", "sub:20..31"].map(String::from));
        for round in 0..240 {
            let digits: Vec<_> = "0 0 1 2 3 4 5 4! 7! 8 9 B C F".split(' ').collect();
            let mut digit = || digits[random.usize(..[14, 10, 5][round % 3])];
            let (open, close) = if round % 3 == 0 { ("", "") } else { ("[", "]") };
            codes.push(format!("0.{}{open}{}{}{close}", digit(), digit(), digit()));
        }
        let mut periodic = 0;
        for code in codes {
            let game: Game = code.parse().unwrap();
            let mut run = Run::new(&game, &Settings::default()).unwrap();
            if run.period(Some(600)).unwrap().proved().is_none() {
                continue;
            }
            periodic += 1;
            let values = run.values(0..=400).unwrap();
            let heaps = [u64::MAX - random.u64(..1000), random.u64(..)];
            let mut sum = Sum::new(&heaps.map(|heap| (game.clone(), heap))).unwrap();
            let cubic = game.most_taken().is_none() && game.most_parts() == 3;
            for _ in 0..6 {
                let heap = random.u64(..if cubic { 80 } else { 400 });
                let target = random.u128(..values[heap as usize] + 4);
                let found = options(&sum.sources[0], heap, target, usize::MAX);
                assert_eq!(found, listed(&game, heap, target, &values), "{code}, {heap}");
            }
            // No option of a huge heap has its value, and an N-position has a move to a P-position.
            assert!(options(&sum.sources[0], heaps[0], sum.heaps[0].value, 1).is_empty(), "{code}");
            if let Some(best) = sum.winning_moves(1).moves.pop() {
                sum.play(&best).unwrap();
            }
            assert_eq!(sum.outcome(), Outcome::P, "{code}");
        }
        assert!(periodic > 100, "{periodic}");
    }
}
