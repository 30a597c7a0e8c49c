//! Sequences, periods and sums of heap games with rules of the caller's own.

use sprague::play::{HeapGame, HeapSolver, Nimber, Solver, Sum};
use sprague::report::{BFile, Format, Listing, Sequence};
use sprague::{Error, ErrorKind, Game, Run, Settings};

fn rule_of(game: &Game) -> HeapGame<impl Fn(u64) -> Vec<Vec<u64>>> {
    HeapGame::new(|heap| {
        let mut options = Vec::new();
        game.for_each_option(heap, |to| options.push(to.to_vec()));
        options
    })
}

#[test]
fn a_built_in_rule_gives_the_built_in_answers_but_no_proof() {
    let mut random = fastrand::Rng::with_seed(17);
    for name in ["kayles", "lasker", "nim", "sub:2,5,7", "0.137"] {
        let game: Game = name.parse().unwrap();
        let mut run = Run::new(&game, &Settings::default()).unwrap();
        let mut own = rule_of(&game).solver();
        assert_eq!(own.value(150).unwrap().get(), run.value(150).unwrap());
        let values: Vec<u128> = own.values(400).unwrap().iter().map(|&v| v.into()).collect();
        assert_eq!(values, run.values(0..=400).unwrap());
        let verdict = own.period(400).unwrap();
        assert!(matches!(verdict, sprague::Verdict::Apparent(_)));
        assert_eq!(verdict.proved_or_apparent(), run.period(None).unwrap().proved());

        for _ in 0..30 {
            let heaps = [(); 3].map(|()| random.u64(..12));
            let rest = Nimber::new(random.u128(..4));
            let sum = Sum::new(&heaps.map(|heap| (game.clone(), heap))).unwrap();
            let expected = sum.winning_moves_beside(rest, 1000).moves;
            let found = own.winning_moves_beside(&heaps, rest, 1000).unwrap().moves;
            assert!(found.len() == expected.len() && found.iter().all(|m| expected.contains(m)));
            assert_eq!(own.winning_moves_beside(&heaps, rest, 1).unwrap().cut, found.len() > 1);
            for step in &found {
                let mut after = sum.clone();
                after.play(step).unwrap();
                assert_eq!(after.value(), rest);
            }
        }
    }
}

#[test]
fn rules_that_leave_larger_heaps_agree_with_the_general_solver() {
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..200 {
        // Each heap leaves only heaps that come before it in a random order.
        let mut order: Vec<u64> = (0..20).collect();
        random.shuffle(&mut order);
        let mut options = vec![Vec::new(); 20];
        for (place, &heap) in order.iter().enumerate() {
            for _ in 0..random.usize(..5) {
                let parts = 0..random.usize(..4).min(place);
                options[heap as usize].push(parts.map(|_| order[random.usize(..place)]).collect());
            }
        }
        let game = HeapGame::new(|heap| options[heap as usize].clone());
        let (mut general, mut own) = (Solver::new(game), game.solver());
        for heap in (0..20).rev() {
            assert_eq!(own.value(heap).unwrap(), general.value(&vec![heap]).unwrap());
        }
    }
}

#[test]
fn mock_turtles_has_the_odious_numbers_and_a_live_heap_0() {
    let mut turtles = HeapGame::new(|place| {
        let pairs = (0..place).flat_map(|b| (0..b).map(move |a| vec![a, b]));
        pairs.chain((0..place).map(|a| vec![a])).chain([vec![]]).collect()
    })
    .solver();
    let odious: Vec<u32> = (0..80u32).filter(|n| n.count_ones() % 2 == 1).collect();
    assert_eq!(turtles.values(39).unwrap(), odious);
    let moves = turtles.winning_moves(&[0, 3], 9).unwrap().moves;
    assert_eq!(moves[0].to_string(), "turn the heap of 3 into 0");

    let (listing, mut text) = (Listing::new(Format::Bfile), Vec::new());
    listing.write_values(&mut text, "Mock Turtles", 2, &odious[2..5]).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.starts_with("# Game Mock Turtles: a(n) is the nim-value of heap n.\n"));
    let file = BFile::parse(&text, &Settings::default()).unwrap();
    let mut check = |from| {
        let checked = file.check_values("Mock Turtles", from, |heaps| {
            let values = turtles.values((*heaps.end()).min(12))?;
            Ok::<_, Error>(values[*heaps.start() as usize..].iter().map(|&v| v.into()).collect())
        });
        checked.unwrap().problem
    };
    assert_eq!(check(None), None);
    assert!(check(Some(3)).unwrap().contains("a(2) is 4, but heap 3 of Mock Turtles has value 7"));
    assert!(listing.write_values(Vec::new(), "two\nlines", 0, &odious).is_err());

    let (zeros, mut text) =
        (Listing::new(Format::Data).sequence(Sequence::HeapsWith(0)), Vec::new());
    zeros.write_values(&mut text, "any", 5, &[0, 1, 2, 0]).unwrap();
    assert_eq!(text, b"5, 8\n");
}

#[test]
fn only_plays_that_do_not_end_are_refused() {
    let mut round = HeapGame::new(|heap| vec![vec![(heap + 1) % 3]]).solver();
    assert!(round.value(0).unwrap_err().to_string().contains("come back to heap 0"));
    let mut rising = HeapGame::new(|heap| vec![vec![heap + 1]]).solver();
    assert_eq!(rising.values(5).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(rising.values(u64::MAX).unwrap_err().kind(), ErrorKind::Limit);
    let falling = HeapGame::new(|heap| if heap == 0 { vec![] } else { vec![vec![heap - 1]] });
    assert_eq!(falling.solver().value(1_000_003).unwrap(), Nimber::new(1));
}

#[test]
fn an_error_of_the_rule_reaches_the_caller_and_spoils_nothing() {
    let mut failures = 1;
    let mut nim = HeapSolver::new(|heap| {
        if heap == 3 && failures > 0 {
            failures -= 1;
            return Err(Error::new(ErrorKind::Stopped, "enough"));
        }
        Ok((0..heap).map(|left| vec![left]).collect())
    });
    assert_eq!(nim.value(6).unwrap_err().kind(), ErrorKind::Stopped);
    assert_eq!(nim.values(6).unwrap(), [0, 1, 2, 3, 4, 5, 6]);
}
