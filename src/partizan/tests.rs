//! Temperature, atomic weight, the products and names, against their laws and bare definitions.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;

use super::language::Calculator;
use super::player::Player::{self, Left, Right};
use super::short::{Games, ShortGame};

const LEAVES: &str = "0 0 1 -1 2 -3 1/2 -3/4 * *2 ^ v* 1* 1^";
const SMALL_LEAVES: &str = "0 0 * *2 *3 ^ v ^* ^^ vv* ^3 v4*";

/// A game of at most this height, all of whose positions at that height are among `leaves`.
fn random_game(games: &mut Games, rng: &mut Rng, leaves: &[ShortGame], height: u32) -> ShortGame {
    if height == 0 || rng.u8(..6) == 0 {
        return leaves[rng.usize(..leaves.len())];
    }
    let [left, right] = [(); 2].map(|()| -> Vec<_> {
        (0..rng.u8(1..=2)).map(|_| random_game(games, rng, leaves, height - 1)).collect()
    });
    games.from_options(&left, &right).unwrap()
}

/// The games that these words stand for.
fn games_of(calculator: &mut Calculator, words: &str) -> Vec<ShortGame> {
    let game = |word| {
        let answer = calculator.eval(word).unwrap();
        calculator.short_game(&answer).unwrap()
    };
    words.split(' ').map(game).collect()
}

/// Runs `check` on seeded pairs of games.
fn for_pairs(leaves: &str, height: u32, mut check: impl FnMut(&mut Games, ShortGame, ShortGame)) {
    let (mut calculator, mut rng) = (Calculator::new(), Rng::with_seed(2));
    let leaves = games_of(&mut calculator, leaves);
    let games = calculator.games();
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| random_game(games, &mut rng, &leaves, height));
        check(games, a, b);
    }
}

fn minus(games: &mut Games, a: ShortGame, b: ShortGame) -> ShortGame {
    let negative = games.negate(b).unwrap();
    games.add(a, negative).unwrap()
}

fn is_infinitesimal(games: &Games, game: ShortGame) -> bool {
    [Left, Right].iter().all(|&player| *games.stop(game, player) == 0.into())
}

fn at_least(games: &mut Games, a: ShortGame, b: ShortGame) -> bool {
    games.compare(a, b).unwrap().is_some_and(Ordering::is_ge)
}

#[test]
fn cooling_is_additive_and_keeps_order() {
    let (mut rng, mut ordered) = (Rng::with_seed(3), 0);
    for_pairs(LEAVES, 3, |games, a, b| {
        let tax = num_rational::BigRational::new(rng.i32(-3..12).into(), 4.into()).into();
        let sum = games.add(a, b).unwrap();
        let [cool_a, cool_b, cool_sum] = [a, b, sum].map(|game| games.cool(game, &tax).unwrap());
        assert_eq!(games.add(cool_a, cool_b).unwrap(), cool_sum);
        if at_least(games, a, b) {
            ordered += 1;
            assert!(at_least(games, cool_a, cool_b));
        }
        let mean = games.thermograph(a).unwrap().mean().clone();
        let (frozen, mean) = (games.freeze(a).unwrap(), games.number(&mean).unwrap());
        let rest = minus(games, frozen, mean);
        assert!(is_infinitesimal(games, rest));
        assert_eq!(rest == ShortGame::ZERO, games.as_number(a).is_some());
    });
    assert!(ordered > 30);
}

#[test]
fn the_atomic_weight_is_additive_and_counts_ups() {
    let mut not_numbers = 0;
    for_pairs(SMALL_LEAVES, 3, |games, a, b| {
        let sum = games.add(a, b).unwrap();
        let [weight, other, total] = [a, b, sum].map(|game| games.atomic_weight(game).unwrap());
        assert_eq!(games.add(weight, other).unwrap(), total);
        not_numbers += usize::from(games.as_number(weight).is_none());
        // The definition: beside a remote star, the game is within an up of its weight in ups.
        let [star, remote] = [1, 16].map(|n| games.nimber(n).unwrap());
        let up = games.from_options(&[ShortGame::ZERO], &[star]).unwrap();
        let (ups, bound) =
            (games.norton_product(weight, up).unwrap(), games.add(up, remote).unwrap());
        for gap in [minus(games, a, ups), minus(games, ups, a)] {
            assert!(at_least(games, bound, gap));
        }
    });
    assert!(not_numbers > 10);
}

#[test]
fn a_reduced_form_is_close_to_its_game_and_has_no_needless_option() {
    for_pairs(LEAVES, 3, |games, a, b| {
        let game = games.add(a, b).unwrap();
        let reduced = games.reduced(game).unwrap();
        let gap = minus(games, game, reduced);
        assert!(is_infinitesimal(games, gap));
        let further = games.add(game, gap).unwrap();
        assert_eq!(games.reduced(further).unwrap(), reduced);
        if games.stop(game, Left) == games.stop(game, Right) {
            assert!(games.as_number(reduced).is_some());
            return;
        }
        // No Left option is dominated or reversible, even if infinitesimals are ignored.
        let is_nearly_at_least = |games: &mut Games, a, b| {
            let gap = minus(games, a, b);
            *games.stop(gap, Right) >= 0.into()
        };
        let options = games.options(reduced, Left).unwrap();
        for &option in &options {
            assert_eq!(games.reduced(option).unwrap(), option);
            assert!(options.iter().all(|&o| o == option || !is_nearly_at_least(games, o, option)));
            let replies = games.options(option, Right).unwrap();
            assert!(replies.iter().all(|&reply| !is_nearly_at_least(games, reduced, reply)));
        }
    });
}

/// The options that `make` gives each player for each of theirs in `game`.
fn rebuilt(
    games: &mut Games,
    game: ShortGame,
    mut make: impl FnMut(&mut Games, Player, ShortGame) -> Vec<ShortGame>,
) -> [Vec<ShortGame>; 2] {
    [Left, Right].map(|player| {
        let options = games.options(game, player).unwrap();
        options.into_iter().flat_map(|option| make(games, player, option)).collect()
    })
}

fn plain_ordinal_sum(games: &mut Games, base: ShortGame, branch: ShortGame) -> ShortGame {
    let [left, right] =
        rebuilt(games, branch, |games, _, x| vec![plain_ordinal_sum(games, base, x)]);
    let [more_left, more_right] = rebuilt(games, base, |_, _, option| vec![option]);
    games.from_options(&[left, more_left].concat(), &[right, more_right].concat()).unwrap()
}

fn plain_heat(games: &mut Games, game: ShortGame, bonus: ShortGame) -> ShortGame {
    if games.as_number(game).is_some() {
        return game;
    }
    let [left, right] = rebuilt(games, game, |games, player, option| {
        let hot = plain_heat(games, option, bonus);
        vec![if player == Left { games.add(hot, bonus).unwrap() } else { minus(games, hot, bonus) }]
    });
    games.from_options(&left, &right).unwrap()
}

type Products = HashMap<[ShortGame; 2], ShortGame>;

fn plain_product(games: &mut Games, [a, b]: [ShortGame; 2], known: &mut Products) -> ShortGame {
    if let Some(&product) = known.get(&[a, b]) {
        return product;
    }
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for (first, second) in [(Left, Left), (Left, Right), (Right, Left), (Right, Right)] {
        for x in games.options(a, first).unwrap() {
            for y in games.options(b, second).unwrap() {
                let [xb, ay, xy] = [[x, b], [a, y], [x, y]].map(|p| plain_product(games, p, known));
                let sum = games.add(xb, ay).unwrap();
                if first == second { &mut left } else { &mut right }.push(minus(games, sum, xy));
            }
        }
    }
    *known.entry([a, b]).or_insert(games.from_options(&left, &right).unwrap())
}

#[test]
fn the_shortcuts_agree_with_the_definitions() {
    for_pairs("0 1 -1 3 -2 1/2 -3/4 11/8 -5/2 * *2 *3 ^ 1* -1/2*2", 1, |games, a, b| {
        assert_eq!(games.ordinal_sum(a, b).unwrap(), plain_ordinal_sum(games, a, b));
    });
    for_pairs("0 1 -1 3 -2 1/2 -3/4 11/8 -5/2 *2 *3 1* -1/2*2", 0, |games, a, b| {
        assert_eq!(games.ordinal_sum(a, b).unwrap(), plain_ordinal_sum(games, a, b));
    });
    for_pairs(LEAVES, 2, |games, a, b| {
        for bonus in [games.nimber(1).unwrap(), games.number(&games.stop(b, Left).clone()).unwrap()]
        {
            assert_eq!(games.heat(a, bonus).unwrap(), plain_heat(games, a, bonus));
        }
    });
    let known = &mut Products::new();
    for_pairs("0 1 -1 2 -2 1/2 * *2 ^ v* 1* +-1 {1|0}", 0, |games, a, b| {
        assert_eq!(games.conway_product(a, b).unwrap(), plain_product(games, [a, b], known));
    });
}

#[test]
fn nortons_product_is_additive_for_a_positive_unit() {
    let mut rng = Rng::with_seed(4);
    for_pairs("0 1 -1 1/2 * ^", 1, |games, a, b| {
        let (one, star) = (games.number(&1.into()).unwrap(), games.nimber(1).unwrap());
        let (left, right) =
            [(ShortGame::ZERO, star), (one, one), (ShortGame::ZERO, one)][rng.usize(..3)];
        let (unit, sum) =
            (games.from_options(&[left], &[right]).unwrap(), games.add(a, b).unwrap());
        let [a, b, sum] = [a, b, sum].map(|game| games.norton_product(game, unit).unwrap());
        assert_eq!(games.add(a, b).unwrap(), sum);
    });
}

#[test]
fn a_sum_with_a_large_nimber_has_the_options_of_a_sum() {
    let calculator = &mut Calculator::new();
    assert_eq!(calculator.eval("*65536 + {1|0}").unwrap().text(), "{1*65536|*65536}");
    let others =
        games_of(calculator, "{1|0} {1|*} {1^|v} {2|1||0} {1,1*|0,*2} tiny(1) ^[2] {1|*||-1}");
    let games = calculator.games();
    for game in others {
        for n in 128..131 {
            let nimber = games.nimber(n).unwrap();
            let [in_game, in_nimber] = [[game, nimber], [nimber, game]]
                .map(|[a, b]| rebuilt(games, a, |games, _, x| vec![games.add(x, b).unwrap()]));
            let [left, right] = [0, 1].map(|side| [&in_game[side][..], &in_nimber[side]].concat());
            assert_eq!(
                games.add(game, nimber).unwrap(),
                games.from_options(&left, &right).unwrap()
            );
        }
    }
}

#[test]
fn names_are_read_back() {
    let (mut calculator, mut rng) = (Calculator::new(), Rng::with_seed(1));
    let leaves = games_of(&mut calculator, "0 0 0 0 1 -1 * v* ^[2] 1^<2>* tiny(1) 1Miny(1/2)");
    for _ in 0..2000 {
        let game = random_game(calculator.games(), &mut rng, &leaves, 3);
        let named = calculator.games().spelled(game, true).unwrap();
        assert_eq!(games_of(&mut calculator, &named), [game], "{named}");
    }
}
