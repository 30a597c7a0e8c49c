//! Games with rules of the caller's own.

use std::cell::Cell;
use std::rc::Rc;

use sprague::play::{HeapGame, Impartial, Nimber, Outcome, Solver};
use sprague::{Run, Settings};

struct Rule<F>(F);

impl<F: Fn(u64, u64) -> Vec<(u64, u64)>> Impartial for Rule<F> {
    type Position = (u64, u64);

    fn options(&self, &(a, b): &(u64, u64)) -> Vec<(u64, u64)> {
        self.0(a, b)
    }
}

#[test]
fn wythoffs_losing_positions_follow_the_golden_ratio() {
    let mut solver = Solver::new(Rule(|a, b| {
        let from_one = (0..a).map(|a| (a, b)).chain((0..b).map(|b| (a, b)));
        from_one.chain((1..=u64::min(a, b)).map(|take| (a - take, b - take))).collect()
    }));
    for (a, b) in (0..40).flat_map(|b| (0..=b).map(move |a| (a, b))) {
        let golden = a == ((b - a) as f64 * (1.0 + 5f64.sqrt()) / 2.0) as u64;
        assert_eq!(solver.outcome(&(a, b)).unwrap() == Outcome::P, golden, "{a}, {b}");
    }
}

#[test]
fn a_closure_gives_the_values_of_its_code() {
    let mut solver = Solver::new(HeapGame::new(|heap| {
        let rests = [1, 2].into_iter().filter_map(|take| heap.checked_sub(take));
        rests.flat_map(|rest| (0..=rest / 2).map(move |part| vec![part, rest - part])).collect()
    }));
    let mut kayles = Run::new(&"kayles".parse().unwrap(), &Settings::default()).unwrap();
    for heap in (0..100).rev() {
        assert_eq!(solver.value(&vec![heap]).unwrap().get(), kayles.value(heap).unwrap());
    }
    assert_eq!(solver.winning_moves(&vec![2, 1]).unwrap(), [[0, 1, 1]]);
    assert_eq!(solver.value(&vec![]).unwrap(), Nimber::ZERO);
}

#[test]
fn long_games_end_and_endless_ones_are_refused() {
    let mut chain = Solver::new(Rule(|a, _| if a > 0 { vec![(a - 1, 0)] } else { vec![] }));
    assert_eq!(chain.value(&(300_001, 0)).unwrap(), Nimber::new(1));

    let mut endless =
        Solver::new(Rule(|a, b| if b > 0 { vec![((a + 1) % b, b)] } else { vec![] })).limit(1000);
    assert!(endless.value(&(0, 5)).unwrap_err().to_string().contains("come back"));
    // The failed search must leave no trace, or this would be taken for a cycle.
    for _ in 0..2 {
        assert!(endless.value(&(0, 5000)).unwrap_err().to_string().contains("limit"));
    }
    assert_eq!(endless.value(&(0, 0)).unwrap(), Nimber::ZERO);
}

/// Nim, which counts the positions that are alive by their shares in `token`.
#[derive(Default)]
struct CountingNim {
    token: Rc<()>,
    most_alive: Cell<usize>,
}

impl Impartial for CountingNim {
    type Position = (u64, Rc<()>);

    fn options(&self, (heap, _): &Self::Position) -> Vec<Self::Position> {
        self.most_alive.set(self.most_alive.get().max(Rc::strong_count(&self.token)));
        (0..*heap).map(|left| (left, self.token.clone())).collect()
    }
}

#[test]
fn a_long_play_with_many_options_takes_linear_memory() {
    let mut solver = Solver::new(CountingNim::default());
    let heap = (2000, solver.game().token.clone());
    assert_eq!(solver.value(&heap).unwrap(), Nimber::new(2000));
    assert!(solver.game().most_alive.get() < 100 * 2000);
}
