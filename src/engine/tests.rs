//! Every method, kernel and number of threads against the definition.

use super::history::History;
use super::octal::OctalSolver;
use super::reference::Reference;
use super::solver::{Solver, Stop};
use super::sparse::Census;
use super::turns::{Turn, Turns};
use super::*;
use crate::error::Error;
use crate::kernel::Kernel;
use crate::rules::Game;
use crate::settings::{Engine, Settings};
use crate::values::{Recent, Values};

/// The engines that force one method with a mask.
const MASKED: [Engine; 3] = [Engine::Marks, Engine::Compare, Engine::Rows];

fn game(code: &str) -> Game {
    code.parse().expect("a valid code")
}

/// Advances to `end` in steps of random length, and adds the values to `values`.
fn extend(solver: &mut dyn Solver, values: &mut Vec<u32>, end: usize) -> Result<(), Stop> {
    let mut random = fastrand::Rng::with_seed(end as u64);
    while values.len() < end {
        let next = end.min(values.len() + random.usize(1..=values.len().max(40)));
        solver.advance(next as u64, &mut |batch, _| {
            values.extend(batch.to_vec());
            Ok(())
        })?;
        assert_eq!(values.len(), next);
    }
    Ok(())
}

fn by_definition(game: &Game, heaps: usize) -> Vec<u32> {
    let mut values = Vec::new();
    extend(&mut Reference::new(game, Values::U32(&[])), &mut values, heaps).unwrap();
    values
}

fn solve(
    game: &Game,
    settings: &Settings,
    threads: usize,
    past: &[u32],
    heaps: usize,
) -> (Vec<u32>, Turns) {
    let history = History::whole(Values::U32(past));
    let solver = OctalSolver::new(game.octal().unwrap(), settings, history, None);
    let (mut solver, mut values) = (solver.with_threads(threads), past.to_vec());
    extend(&mut solver, &mut values, heaps).unwrap();
    (values, solver.turns())
}

/// The dense engine's values: the oracle where the definition would take too long.
fn dense(game: &Game, heaps: usize) -> Vec<u32> {
    solve(game, &Settings::default().engine(Engine::Dense), 2, &[], heaps).0
}

fn assert_same(found: &[u32], expected: &[u32], what: &dyn std::fmt::Debug) {
    let wrong = found.iter().zip(expected).position(|(found, expected)| found != expected);
    assert_eq!((wrong, found.len()), (None, expected.len()), "{what:?}");
}

fn assert_reached(turns: Turns, wanted: &[Turn]) {
    for &turn in wanted {
        assert!(turns[turn] > 0, "{turn:?} in {turns:?}");
    }
}

/// Goes on by one `engine` from heap `from` of the `expected` values, with several kernels and
/// numbers of threads. It gives the turns of them all.
fn check(game: &Game, settings: &Settings, from: usize, expected: &[u32]) -> Turns {
    let mut all = Turns::default();
    for (kernel, threads) in [(Kernel::best(), 1), (Kernel::best(), 5), (Kernel::portable(), 2)] {
        let settings = settings.clone().kernel(kernel);
        let (found, turns) = solve(game, &settings, threads, &expected[..from], expected.len());
        assert_same(&found, expected, &(game.to_string(), settings.engine, kernel, threads));
        all.add(turns);
    }
    all
}

fn by(engine: Engine) -> Settings {
    Settings::default().engine(engine)
}

fn random_game(random: &mut fastrand::Rng) -> Game {
    let mut code = ["0.", "0.", "0.", "4.", "4!."][random.usize(..5)].to_string();
    for _ in 0..[2, 3, 3, 3, 4, 6, 40][random.usize(..7)] {
        let digit =
            if code.len() > 8 && random.u8(..8) > 0 { 0 } else { random.digit(8) as u8 - b'0' };
        code += &format!("{digit}{}", if digit >= 4 && random.u8(..8) == 0 { "!" } else { "" });
    }
    code += ["", "", "", "[1]"][random.usize(..4)];
    Some(game(&code))
        .filter(|game| game.splitting().is_some())
        .unwrap_or_else(|| random_game(random))
}

#[test]
fn random_codes_agree_with_the_definition() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut all = Turns::default();
    for round in 0..32 {
        let game = random_game(&mut random);
        let expected = by_definition(&game, random.usize(1500..2600));
        for engine in [Engine::Auto, Engine::Dense].into_iter().chain(MASKED) {
            // The slower kernels get a share of the games.
            for kernel in Kernel::available().into_iter().take(if round % 4 == 0 { 9 } else { 1 }) {
                let settings = Settings::default().engine(engine).kernel(kernel);
                let past = &expected[..[0, random.usize(..1200)][random.usize(..2)]];
                let (found, turns) = solve(&game, &settings, 1, past, expected.len());
                assert_same(&found, &expected, &(&game.to_string(), &settings));
                all.add(turns);
            }
        }
    }
    assert!(all[Turn::HeapInRows] > 10_000, "{all:?}");
    assert_reached(all, &[Turn::ComparedAgain, Turn::Rollback, Turn::WideGroup, Turn::ExtraBand]);
    assert_reached(all, &[Turn::SiftedBlock]);
}

#[test]
fn runs_can_end_and_resume_on_both_sides_of_each_boundary() {
    for code in ["0.106", "0.354", "0.06"] {
        let expected = by_definition(&game(code), 4400);
        for boundary in [1, 32, 64, 256, 1024, 2048, 4096] {
            for cut in boundary - 1..=boundary + 1 {
                let settings = by(MASKED[cut % 3]);
                let (past, _) = solve(&game(code), &settings, 1, &[], cut);
                let (found, _) = solve(&game(code), &settings, 1, &past, cut + 300);
                assert_same(&found, &expected[..cut + 300], &(code, cut));
            }
        }
    }
}

#[test]
fn masks_change_and_rollbacks_happen_without_changing_a_value() {
    let mut all = Turns::default();
    for code in ["0.161", "0.14", "0.127", "0.376", "0.6", "4!.0", "0.56", "0.143", "0.106[1]"] {
        let expected = dense(&game(code), 14_000);
        assert_same(&expected[..3000], &by_definition(&game(code), 3000), &code);
        all.add(check(&game(code), &by(Engine::Rows), 0, &expected));
    }
    assert!(all[Turn::NewMask] > 50 && all[Turn::Rollback] > 1000, "{all:?}");
    assert_reached(all, &[Turn::KeptStrip, Turn::SharedStrip, Turn::ThickStrip, Turn::DeepSearch]);
}

#[test]
fn rows_serve_wide_values_from_thin_and_from_thick_sheets() {
    for (code, sheet_bytes) in [("0.416", 1 << 19), ("0.416", 0), ("0.564", 1 << 16)] {
        let (expected, mut settings) = (dense(&game(code), 18_000), by(Engine::Rows));
        settings.thresholds.sheet_bytes = sheet_bytes;
        let turns = check(&game(code), &settings, 15_000, &expected);
        assert_reached(turns, &[Turn::WideGroup, Turn::ExtraBand, Turn::SharedStrip]);
        assert_eq!(turns[Turn::ThickStrip] > 0, sheet_bytes < 1 << 19, "{code}");
    }
}

#[test]
fn rows_prove_late_rare_heaps_by_deep_searches() {
    // The values of the first game fit a byte, and those of the second do not.
    for (code, from, heaps) in [("0.14", 60_000, 70_000), ("0.007", 36_000, 36_300)] {
        let (expected, _) = solve(&game(code), &by(Engine::Marks), 2, &[], heaps);
        let turns = check(&game(code), &by(Engine::Rows), from, &expected);
        assert_reached(turns, &[Turn::DeepSearch, Turn::FurtherSearch, Turn::Rollback]);
    }
}

#[test]
fn learned_covers_change_no_value() {
    // These have a parity mask, three splitting digits, slots past a byte, and rare heaps that go on.
    for (code, heaps) in
        [("0.106", 60_000), ("0.35144", 60_000), ("0.416", 66_000), ("0.205", 90_000)]
    {
        let (expected, _) = solve(&game(code), &by(Engine::Marks), 1, &[], heaps);
        let turns = check(&game(code), &by(Engine::Rows), 12_000, &expected);
        assert_reached(turns, &[Turn::LearnedCover]);
    }
}

#[test]
fn rows_give_way_at_a_value_that_is_too_wide_for_them() {
    // After this made-up past, the moves that leave one heap reach every value below 2048 but one.
    let game = game(&format!("0.4{}", "3".repeat(2100)));
    let mut expected: Vec<u32> = (0..2200).map(|heap| heap % 2047).collect();
    extend(&mut Reference::new(&game, Values::U32(&expected)), &mut expected, 2230).unwrap();
    assert_reached(check(&game, &by(Engine::Rows), 2200, &expected), &[Turn::Stuck]);
}

#[test]
fn a_learned_sample_changes_no_value() {
    // In 0.6045, the best witnesses are early heaps whose values have since died out.
    let games = [
        ("0.06", Engine::Dense),
        ("0.6045", Engine::Marks),
        ("0.007", Engine::Compare),
        ("4!.0", Engine::Compare),
        ("0.244", Engine::Compare),
    ];
    let mut all = Turns::default();
    for (code, engine) in games {
        let turns = check(&game(code), &by(engine), 0, &by_definition(&game(code), 8000));
        assert_reached(turns, &[Turn::LearnedPart]);
        all.add(turns);
    }
    assert_reached(all, &[Turn::ComparedAgain]);
}

#[test]
fn long_blocks_of_many_taps_change_no_value() {
    // Over a third of these heaps are rare, and two splitting digits make a group shorter than a vector.
    for (code, threads) in [("0.004", 1), ("0.00404", 2)] {
        let (game, settings) = (game(code), by(Engine::Compare));
        let expected = dense(&game, 42_000);
        let (found, turns) = solve(&game, &settings, threads, &expected[..36_000], expected.len());
        assert_same(&found, &expected, &code);
        assert_reached(turns, &[Turn::LongBlock]);
    }
}

#[test]
fn filters_check_their_heads_once_no_tag_is_left_for_a_blank() {
    // In this made-up past the splits of a heap have half of the values of twelve bits, and
    // those of the next heap have the others.
    let (game, mut random) = (game("0.007"), fastrand::Rng::with_seed(6));
    let mut value = |heap: usize| random.u32(..4096) & !1 | heap as u32 & 1;
    let mut expected = Vec::from_iter((0..30_000).map(&mut value));
    extend(&mut Reference::new(&game, Values::U32(&expected)), &mut expected, 31_000).unwrap();
    assert_reached(check(&game, &by(Engine::Dense), 30_000, &expected), &[Turn::CheckedHeads]);
}

#[test]
fn the_sieve_widens_when_a_slot_lies_past_its_sets() {
    let turns = check(&game("0.564"), &by(Engine::Marks), 0, &dense(&game("0.564"), 20_000));
    assert_reached(turns, &[Turn::WiderSieve]);
}

#[test]
fn long_codes_cross_the_widths_of_values() {
    // These reach values of 9 and of 13 bits, which the hunt and the marks treat differently.
    for (code, heaps, least) in [
        (format!("0.{}", "7".repeat(70)), 900, 256),
        (format!("0.{}4", "3".repeat(4200)), 5600, 4096),
    ] {
        let expected = by_definition(&game(&code), heaps);
        assert!(expected.iter().any(|&value| value >= least));
        for engine in [Engine::Dense, Engine::Marks, Engine::Compare] {
            let (found, _) =
                solve(&game(&code), &Settings::default().engine(engine), 2, &[], heaps);
            assert_same(&found, &expected, &engine);
        }
    }
}

/// Runs `driver` to heap `end`, deciding by a lap through `values` whatever it halts at.
///
/// It gives the number of deep witnesses, and ends early at a heap that the driver cannot take.
fn drive(game: &Game, driver: &mut Driver, values: &mut Vec<u32>, end: usize) -> usize {
    let mut deep = 0;
    while values.len() < end {
        let halt = driver.slice(end as u64, &mut |batch, _| {
            values.extend(batch.to_vec());
            Ok(())
        });
        let Some(Halt::Undecided(heap)) = halt.unwrap() else { continue };
        let (moves, ceiling) = (game.octal().unwrap(), values.iter().max().copied().unwrap());
        let decided = heap.decide(&moves, Kernel::best(), ceiling, 100, |_, heaps, list| {
            Values::U32(&values[heaps.start as usize..heaps.end as usize]).push_onto(list);
            Ok(())
        });
        let (value, witnesses) = decided.unwrap();
        for Witness { value, take, smaller, smaller_value } in witnesses {
            let larger = values[(heap.heap - take - smaller) as usize];
            assert_eq!([values[smaller as usize], smaller_value ^ larger], [smaller_value, value]);
            deep += 1;
        }
        if !driver.admit(value) {
            values.push(value);
            break;
        }
    }
    deep
}

fn tail(values: &[u32], keep: usize) -> Recent<u16> {
    Recent::tail(Values::U32(values), keep, |value| value as u16)
}

#[test]
fn a_lap_finds_deep_witnesses_and_a_late_rare_heap() {
    // The rare heaps of 0.56 pause for long, and then come again.
    let (game, settings) = (game("0.56"), Settings::default());
    let (expected, moves) = (dense(&game, 20_000), game.octal().unwrap());
    let mut sparse = Census::default().best(&moves, Values::U32(&expected), None);
    let late = sparse.rare.pop().unwrap().heap;
    let mut values = expected[..sparse.last_rare() + 5].to_vec();
    let (small, latest) = (tail(&values[..20], 20).cells, tail(&values, values.len() - 1));
    let mut driver = Driver::within(&moves, &settings, &sparse, small, latest, 0).unwrap();
    assert!(drive(&game, &mut driver, &mut values, expected.len()) > 0);
    assert_same(&values, &expected[..=late], &"up to the rare heap, which ends the driver");
}

#[test]
fn windows_and_replays_repeat_the_full_run() {
    let games = [("0.106", 5000, 900_000), ("0.167", 9000, 60_000), ("0.564", 25_000, 53_000)];
    for (code, depth, heaps) in games {
        let game = game(code);
        let (expected, _) = solve(&game, &Settings::default(), 2, &[], heaps);
        let (moves, past) = (game.octal().unwrap(), &expected[..2 * depth + 77]);
        let sparse = Census::default().best(&moves, Values::U32(&expected), None);
        let (small, reach) = (tail(&past[..=depth], usize::MAX).cells, sparse.last_rare() + 3);
        // Only the quickest method goes far enough to forget.
        for (settings, end) in MASKED.map(|engine| {
            (by(engine), if engine == Engine::Rows { heaps } else { heaps.min(53_000) })
        }) {
            for driver in [
                Driver::within(&moves, &settings, &sparse, small.clone(), tail(past, depth + 4), 0),
                Driver::replay(&moves, &settings, &sparse, tail(past, reach)),
            ] {
                let mut values = past.to_vec();
                assert_eq!(drive(&game, &mut driver.unwrap(), &mut values, end), 0);
                assert_same(&values, &expected[..end], &(code, settings.engine));
            }
        }
    }
}

#[test]
fn a_hunt_that_is_too_shallow_deepens() {
    let (game, depth) = (game("0.167"), 9000);
    let (expected, moves) = (dense(&game, 22_000), game.octal().unwrap());
    let sparse = Census::default().best(&moves, Values::U32(&expected), None);
    for engine in [Engine::Marks, Engine::Compare] {
        let mut values = expected[..2 * depth + 77].to_vec();
        let small = tail(&values[..=depth], usize::MAX).cells;
        let mut history = History::limited(small, tail(&values, depth + 4), depth);
        history.hunted = 8;
        let mut solver =
            OctalSolver::new(moves.clone(), &by(engine), history, Some(sparse.clone()));
        let mut halts = 0;
        while let Err(stop) = extend(&mut solver, &mut values, expected.len()) {
            let Stop::Halt(Halt::Undecided(heap)) = stop else { panic!("{stop:?}") };
            assert!(heap.needs_no_lap() && solver.admit(heap.common));
            halts += 1;
        }
        assert_same(&values, &expected, &engine);
        assert!(halts > 0 && halts == solver.turns()[Turn::DeeperHunt], "{halts}");
    }
}

#[test]
fn no_method_rests_on_a_witness_past_the_depth() {
    // The window theorem needs every such witness to be reported.
    let (game, depth, from, heaps) = (game("0.161"), 700, 50_000, 51_500);
    let (expected, moves) =
        (solve(&game, &by(Engine::Marks), 2, &[], heaps).0, game.octal().unwrap());
    let sparse = Census::default().best(&moves, Values::U32(&expected), None);
    let mut deep = Vec::new();
    for heap in from..heaps {
        let mut seen = vec![false; 256];
        seen[0] = moves.always_reaches_zero(heap);
        for (take, part) in
            moves.splits.iter().flat_map(|take| (1..=depth).map(move |part| (take, part)))
        {
            seen[(expected[part] ^ expected[heap - take - part]) as usize] = true;
        }
        let is_deep =
            |&value: &u32| !seen[value as usize] && sparse.mask.is_rare(heap as u64, value.into());
        if (0..expected[heap]).any(|value| is_deep(&value)) {
            deep.push(heap);
        }
    }
    assert!(deep.len() > 20, "{}", deep.len());

    let mut all = Turns::default();
    for engine in MASKED {
        let (small, latest) =
            (tail(&expected[..=depth], usize::MAX).cells, tail(&expected[..from], 30_000));
        let history = History::limited(small, latest, 1);
        let mut solver =
            OctalSolver::new(moves.clone(), &by(engine), history, Some(sparse.clone()));
        let (mut values, mut halts) = (expected[..from].to_vec(), Vec::new());
        while let Err(Stop::Halt(Halt::Undecided(heap))) = extend(&mut solver, &mut values, heaps) {
            halts.push(heap.heap as usize);
            assert!(solver.admit(heap.common));
        }
        assert_same(&values, &expected, &engine);
        assert!(deep.iter().all(|heap| halts.contains(heap)), "{engine}");
        all.add(solver.turns());
    }
    assert_reached(all, &[Turn::LargerParts, Turn::EarlyPartner]);
}

#[test]
fn a_window_runs_across_heap_2_to_the_32() {
    // Whole periods of 0.356 are skipped, which leaves the engine where it would have come to be.
    let (game, lap) = (game("0.356"), 142);
    let (expected, moves) = (dense(&game, 40_000), game.octal().unwrap());
    let sparse = Census::default().best(&moves, Values::U32(&expected), None);
    let (mut latest, skipped) = (tail(&expected[..30_000], 9000), ((1 << 32) - 33_000) / lap * lap);
    latest.base += skipped;
    let small = tail(&expected[..8192], usize::MAX).cells;
    let mut driver =
        Driver::within(&moves, &Settings::default(), &sparse, small, latest, 0).unwrap();
    let mut values = expected[..30_000].to_vec();
    while values.len() < expected.len() {
        let halt = driver.slice((skipped + expected.len()) as u64, &mut |batch, _| {
            values.extend(batch.to_vec());
            Ok(())
        });
        assert!(halt.unwrap().is_none());
    }
    assert_same(&values, &expected, &driver.next());
}

#[test]
fn a_failing_sink_stops_the_threads() {
    let (moves, history) = (game("0.106").octal().unwrap(), History::whole(Values::U8(&[])));
    let solver = OctalSolver::new(moves, &Settings::default(), history, None);
    let mut heaps = 0;
    let outcome = solver.with_threads(3).advance(1 << 40, &mut |batch, _| {
        heaps += batch.len();
        if heaps > 300_000 { Err(Error::stopped()) } else { Ok(()) }
    });
    assert!(
        matches!(outcome, Err(Stop::Failed(error)) if error.kind() == crate::ErrorKind::Stopped)
    );
}

#[test]
fn a_value_past_16_bits_passes_to_another_solver() {
    // A made-up past, whose next heap splits into every 16-bit value.
    let past: Vec<u32> = std::iter::repeat_n(0, 65_537).chain(0..65_536).collect();
    let (game, mut values) = (game("4.0"), past.clone());
    let settings = Settings::default().engine(Engine::Dense);
    let mut first = Driver::after(&game, &settings, Values::U32(&past)).unwrap();
    let halt = first.slice(past.len() as u64 + 1, &mut |_, _| panic!("no value fits"));
    assert!(matches!(halt, Ok(Some(Halt::Wide))));
    drive(
        &game,
        &mut Driver::general(&game, &settings, Values::U32(&past)).unwrap(),
        &mut values,
        past.len() + 1,
    );
    assert_eq!(values.last(), Some(&65_536));
}
