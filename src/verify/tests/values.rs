//! Each way to find a value agrees with the definition.

use super::{FAMILIES, narrow, random_game, values_of};
use crate::rules::Game;
use crate::shard::Shard;
use crate::values::Values;
use crate::verify::batch::{BATCH, Setting, Witnesses};
use crate::verify::bulk::{Bulk, Plan};
use crate::verify::counts::Counts;
use crate::verify::crew::Crew;
use crate::verify::definition::compute;
use crate::verify::scalar::{Scalar, rare_heaps};
use crate::verify::{Formula, Rarity, is_cousin};
use crate::watch::Watch;

fn by_definition(game: &Game, heaps: u64) -> Vec<u32> {
    let mut values = Vec::new();
    for heap in 0..heaps {
        values.push(game.value_by_definition(heap, |part| values[part]));
    }
    values
}

fn random_octal(random: &mut fastrand::Rng) -> Game {
    let pattern = ["0.???", "0.???", "4.???", "4!.???", "0.???[1]"][random.usize(..5)];
    random_game(pattern, "0 1 2 3 4 5 6 7 6! 7!", random)
}

pub(super) fn best_rarity(game: &Game, values: &[u32]) -> Rarity {
    let mut counts = Counts::new(1, &Watch::default());
    counts.add(0, values).unwrap();
    counts.best_rarity(&game.splitting().unwrap())
}

#[test]
fn remembered_splits_and_runs_give_the_values_of_the_definition() {
    let (mut random, watch) = (fastrand::Rng::with_seed(10), Watch::default());
    let crew = Crew::new(&watch, Shard::WHOLE, 1, 0);
    for (pattern, digits) in FAMILIES.repeat(12) {
        let game = random_game(pattern, digits, &mut random);
        assert_eq!(
            *compute(&game, 70, u32::MAX, &crew).unwrap(),
            by_definition(&game, 70),
            "{game}"
        );
    }
    for code in ["nim", "lasker", "sub:powers-of-two", "sub:7", "sub:4..13"] {
        let game = code.parse().unwrap();
        let (formula, values) = (Formula::of(&game).unwrap(), by_definition(&game, 70));
        for (last, &value) in values.iter().enumerate() {
            let largest = values[..=last].iter().max();
            let first = values.iter().position(|value| Some(value) == largest).unwrap();
            assert_eq!(formula.value(last as u64), u64::from(value), "{code}");
            assert_eq!(formula.max_heap(last as u64), first as u64, "{code}");
        }
    }
}

#[test]
fn any_mask_and_any_guess_give_the_values_of_the_definition() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..150 {
        let game = random_octal(&mut random);
        let moves = game.octal().unwrap();
        let Some(rarity) = Rarity::new(&moves, random.u64(1..32), random.bool()) else { continue };
        let values = by_definition(&game, 200);
        let rare = Vec::from_iter(rare_heaps(rarity, 0, &values));
        let mut scalar = Scalar::new(&moves, rarity, &values, &rare);
        scalar.admit(Values::U32(&values).bits() as usize | 31);
        for (heap, &value) in values.iter().enumerate() {
            let guess = [value as usize, random.usize(..32)][heap % 3 / 2];
            assert_eq!(
                scalar.value(heap, &values[..heap], guess),
                value as usize,
                "{game} at {heap}"
            );
        }
    }
}

/// Compares both bulk tests with the scalar code on `values`, and counts the heaps that each vouches for.
fn vouched(
    game: &Game,
    rarity: Rarity,
    values: &[u32],
    depth: usize,
    wanted: Witnesses,
) -> [usize; 2] {
    [false, true].map(|sweeps| vouched_by(sweeps, game, rarity, values, depth, wanted))
}

fn vouched_by(
    sweeps: bool,
    game: &Game,
    rarity: Rarity,
    values: &[u32],
    depth: usize,
    wanted: Witnesses,
) -> usize {
    let (moves, values) = (game.splitting().unwrap(), narrow(values));
    let (rare, bits) =
        (Vec::from_iter(rare_heaps(rarity, 0, &values)), Values::U16(&values).bits());
    let setting = Setting { moves: &moves, rarity, small: &values[..depth], rare: &rare };
    let plan = Plan { sweeps, bytes: 1 << 26, batch: BATCH };
    let mut bulk = Bulk::new(setting, plan);
    let mut scalar = Scalar::new(&moves, rarity, &values[..depth], &rare);
    scalar.admit(bits as usize);
    let mut count = 0;
    for batch in plan.steps(0..values.len()) {
        let doubts = bulk.doubts(batch.clone(), &values[..batch.end], wanted);
        for heap in batch.filter(|heap| doubts.binary_search(heap).is_err()) {
            let common = scalar.least_common(heap, &values[..heap]);
            assert_eq!(common, usize::from(values[heap]), "{game} at {heap} under {rarity:?}");
            if wanted == Witnesses::All {
                let missing = scalar.missing_below(heap, &values[..heap], common);
                assert!(missing.is_empty(), "{game} at {heap} under {rarity:?}");
            }
            count += 1;
        }
    }
    count
}

#[test]
fn the_bulk_test_vouches_only_for_what_the_scalar_code_confirms() {
    let mut random = fastrand::Rng::with_seed(12);
    for round in 0..120 {
        let game = random_octal(&mut random);
        let Some(moves) = game.splitting() else { continue };
        let heaps = random.usize(300..1200);
        let mut values = values_of(&game, heaps);
        let any = Rarity::new(&moves, random.u64(1..32), random.bool()).filter(|_| round % 3 == 0);
        let rarity = any.unwrap_or_else(|| best_rarity(&game, &values));
        for _ in 0..random.usize(..8) {
            values[random.usize(1..heaps)] =
                [0, random.u32(..16), random.u32(..600)][random.usize(..3)];
        }
        let depth = [heaps, random.usize(1..200)][round % 2];
        for wanted in [Witnesses::Common, Witnesses::All] {
            vouched(&game, rarity, &values, depth, wanted);
        }
    }
}

#[test]
fn the_bulk_test_leaves_little_but_the_rare_heaps_to_the_scalar_code() {
    for (code, heaps) in
        [("0.106", 140_001), ("0.167", 20_000), ("0.6", 6000), ("0.16[1]", 5000), ("grundy", 5000)]
    {
        let game = code.parse().unwrap();
        let values = values_of(&game, heaps);
        let rarity = best_rarity(&game, &values);
        let common = heaps - rare_heaps(rarity, 0, &values).count();
        for count in vouched(&game, rarity, &values, heaps, Witnesses::All) {
            assert!(count + 150 > common, "{code}: {count} of {common}");
        }
    }
}

#[test]
fn the_bulk_test_takes_values_in_the_thousands() {
    let game = format!("0.{}7", "3".repeat(1700)).parse().unwrap();
    let values = values_of(&game, 4000);
    assert_eq!(values[1700], 1700);
    let counts = vouched(&game, best_rarity(&game, &values), &values, 4000, Witnesses::All);
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn thousands_of_taps_are_swept_and_no_wrong_value_gets_through() {
    let (game, heaps) = ("0.005".parse::<Game>().unwrap(), 24_000);
    let (mut values, moves) = (values_of(&game, heaps), game.splitting().unwrap());
    let rarity = best_rarity(&game, &values);
    let rare = Vec::from_iter(rare_heaps(rarity, 0, &values));
    let setting = Setting { moves: &moves, rarity, small: &values, rare: &rare };
    assert!(Plan::new(setting, 512, u64::MAX).sweeps);
    let right = vouched_by(true, &game, rarity, &values, heaps, Witnesses::All);
    assert!(right + 150 > heaps - rare.len());

    let mut random = fastrand::Rng::with_seed(13);
    for value in values.iter_mut().skip(20_000).step_by(97) {
        *value ^= random.u32(1..64);
    }
    assert!(vouched_by(true, &game, rarity, &values, 3000, Witnesses::All) < right);
}

#[test]
fn games_that_only_start_alike_are_no_cousins() {
    let watch = Watch::default();
    // The first two agree up to heap 518.
    for (game, other, shift) in [("0.161", "0.36", 0), ("0.36", "0.161", 0), ("0.4", "0.137", 1)] {
        assert!(
            !is_cousin(&game.parse().unwrap(), &other.parse().unwrap(), shift, &watch).unwrap()
        );
    }
}
