//! Each kernel's operations and public functions against plain loops, across lane boundaries.

use super::portable::Portable;
use super::simd::{LANES, Simd};
use super::{
    Filter, Generation, Kernel, MAX_PLANES, Marks, NearTaps, SIEVED, STRIP, Sieve, SieveTaps,
    SlotTaps, StripPlane,
};

/// The results of every operation on `a` and `b`.
#[inline(always)]
fn operations<S: Simd>(simd: S, a: [u8; LANES], b: [u8; LANES]) -> (Vec<[u8; LANES]>, u32, bool) {
    let (a, b) = (simd.vector(a), simd.vector(b));
    let mut results = vec![simd.and(a, b), simd.or(a, b), simd.xor(a, b), simd.high_nibbles(a)];
    results.extend([simd.lookup(a, simd.low_nibbles(b)), simd.equal(a, b)]);
    let table = simd.table(*simd.bytes(a).first_chunk().unwrap());
    results.extend([simd.lookup_low(table, b), simd.lookup_high(table, b)]);
    results.extend((0..8).map(|x| simd.flip(a, x)));
    results.extend(simd.zip_bytes(a, b).into_iter().chain(simd.zip_halves(a, b)));
    let results = results.into_iter().map(|vector| simd.bytes(vector)).collect();
    let words = simd.bytes(simd.equal(a, b)).map(|byte| byte as i8 as u32);
    assert_eq!(simd.wordmask(&words), simd.bitmask(simd.equal(a, b)));
    (results, simd.bitmask(simd.equal(a, b)), simd.is_zero(simd.xor(a, b)))
}

#[test]
fn instruction_sets_agree() {
    let mut random = fastrand::Rng::with_seed(3);
    for changes in 0..200 {
        let a: [u8; LANES] = std::array::from_fn(|_| random.u8(..));
        let mut b = a;
        (0..changes / 2).for_each(|_| b[random.usize(..LANES)] = random.u8(..));
        let expected = operations(Portable, a, b);
        assert_eq!(
            expected.1.count_ones() as usize,
            a.iter().zip(b).filter(|(a, b)| *a == b).count()
        );
        for kernel in Kernel::available() {
            assert_eq!(dispatch!(kernel, simd => operations(simd, a, b)), expected, "{kernel}");
        }
    }
}

#[test]
fn mex_is_the_first_clear_bit() {
    for kernel in Kernel::available() {
        for words in [0, 1, 15, 16, 17, 33] {
            assert_eq!(kernel.mex(&vec![u64::MAX; words]), 64 * words);
            for bit in 0..64 * words {
                let mut set = vec![u64::MAX; words];
                set[bit / 64] ^= 1 << (bit % 64);
                set[words - 1] &= u64::MAX >> 1;
                assert_eq!(kernel.mex(&set), bit, "{kernel}");
            }
        }
    }
}

#[test]
fn marks_are_the_sums_of_the_pairs() {
    let (mut random, mut marks) = (fastrand::Rng::with_seed(4), Marks::new());
    for (kernel, len) in
        Kernel::available().into_iter().flat_map(|kernel| (0..200).map(move |len| (kernel, len)))
    {
        let mut part = |len| (0..len).map(|_| random.u16(..)).collect::<Vec<_>>();
        let (left, right) = (part(len), part(len + len % 3));
        let (mut expected, mut found) = (vec![0u64; 1100], vec![0u64; 1100]);
        for (left, right) in left.iter().zip(&right) {
            expected[usize::from(left ^ right) / 64] |= 1 << ((left ^ right) % 64);
        }
        kernel.mark_xor_in(0, &left, &right, &mut marks);
        kernel.drain_row(0, &mut marks, &mut found);
        assert_eq!(found, expected, "{kernel}, {len} pairs");
    }
}

#[test]
fn the_mex_of_xors_does_not_depend_on_earlier_calls() {
    let (mut random, mut marks) = (fastrand::Rng::with_seed(5), Marks::new());
    for kernel in Kernel::available() {
        let all: Vec<u16> = (0..=u16::MAX).collect();
        assert_eq!(kernel.mex_of_xors(&all, &[0; 1 << 16], &mut marks), 1 << 16);
        for _ in 0..300 {
            let (len, span) = (random.usize(..700), 1 << random.u32(..9));
            let mut part = |len| (0..len).map(|_| random.u16(..span)).collect::<Vec<_>>();
            let (left, right) = (part(len), part(len + len % 3));
            let sums: Vec<u16> = left.iter().zip(&right).map(|(a, b)| a ^ b).collect();
            let mex = (0..).find(|value| !sums.contains(value)).map(usize::from);
            assert_eq!(Some(kernel.mex_of_xors(&left, &right, &mut marks)), mex, "{kernel}");
        }
    }
}

#[test]
fn slot_taps_reach_the_sums_of_their_slots() {
    let mut random = fastrand::Rng::with_seed(6);
    // Taps whose slots are all below 128 take a shorter way.
    for (planes, most) in (1..=MAX_PLANES).flat_map(|planes| [(planes, 127), (planes, 255)]) {
        let takes = [&[1][..], &[0, 2, 32], &[1, 34]][planes % 3];
        let slots: Vec<u8> =
            (0..2000).map(|_| random.u8(..) | (255 * u8::from(random.u8(..9) == 0))).collect();
        let rare: Vec<_> = (0..random.usize(1..90))
            .map(|_| (random.usize(544..1900), random.u8(..=most)))
            .collect();
        let mut expected = vec![[0; STRIP]; 32];
        for (lane, take) in (0..STRIP).flat_map(|lane| takes.iter().map(move |take| (lane, take))) {
            for &(heap, slot) in &rare {
                let partner = slots[slots.len() + STRIP + lane - heap - take];
                let sum = usize::from(partner ^ slot);
                expected[sum / 8][lane] |= u8::from(partner != 255) << (sum % 8);
            }
        }
        let taps = SlotTaps::new(rare.into_iter(), takes);
        for kernel in Kernel::available() {
            let mut strip = vec![StripPlane::EMPTY; planes];
            for share in 0..3 {
                kernel.apply_slot_taps(&taps, (share, 3), (&slots, STRIP), &mut strip);
            }
            assert!(
                strip.iter().map(|plane| &plane.0).eq(&expected[..planes]),
                "{kernel}, {planes}"
            );
        }
    }
}

#[test]
fn the_sieve_shows_only_true_slots_and_the_exact_one_all() {
    let (mut random, sieves) = (fastrand::Rng::with_seed(7), Kernel::available());
    for sieve in sieves.into_iter().filter_map(Kernel::sieve) {
        let mut missed = 0;
        for round in 0..200 {
            // Few slots make many repeats among eight splits, and many lie past the sets.
            let (span, words) = (1 << random.u32(1..=11), Sieve::WORDS * (1 + round % 8));
            let slots: Vec<_> = (0..500)
                .map(|_| Some(random.usize(..span)).filter(|_| random.u8(..9) > 0))
                .collect();
            let cells: Vec<_> =
                slots.iter().map(|slot| slot.map_or(Sieve::NO_CELL, Sieve::cell)).collect();
            let (at, mut taps) = (cells.len() - SIEVED, SieveTaps::default());
            let mut expected = vec![0u64; SIEVED * words];
            for _ in 0..random.usize(..[20, 600][round % 2]) {
                let (back, slot) = (random.usize(..=at), random.usize(..span));
                taps.push(back, slot);
                for (partner, set) in slots[at - back..].iter().zip(expected.chunks_mut(words)) {
                    if let Some(sum) =
                        partner.map(|other| other ^ slot).filter(|sum| sum / 64 < words)
                    {
                        set[sum / 64] |= 1 << (sum % 64);
                    }
                }
            }
            let [exact, loose] = [true, false].map(|exact| {
                let mut sets = vec![0; SIEVED * words];
                for share in 0..2 {
                    sieve.sift((&taps, exact), (share, 2), &cells, at, &mut sets);
                }
                sets
            });
            assert_eq!(exact, expected, "round {round}");
            assert!(loose.iter().zip(&exact).all(|(loose, exact)| loose & !exact == 0));
            missed += usize::from(loose != exact);
        }
        assert!(missed > 20, "{missed}");
    }
}

#[test]
fn a_hunt_finds_each_wanted_value_once() {
    let mut random = fastrand::Rng::with_seed(11);
    for (kernel, bits) in
        Kernel::available().into_iter().flat_map(|k| (6..=16).map(move |b| (k, b)))
    {
        let span = 1 << bits;
        let mut filter = Filter::new(kernel, span);
        let width = filter.width();
        // One filter serves all lengths, so each round also replaces the rows of the last.
        for len in [0, 1, 63, 64, 65, 128, 200, 4096, 4097, 9000] {
            let mut part = || (0..len).map(|_| random.usize(..span)).collect::<Vec<_>>();
            let (small, large) = (part(), part());
            let sums: Vec<_> = small.iter().zip(&large).map(|(a, b)| a ^ b).collect();
            let mut rows: Vec<_> = (0..span).step_by(width).collect();
            random.shuffle(&mut rows);
            let mut wanted = vec![false; span];
            for (place, &first) in rows.iter().take(Filter::ROWS).enumerate() {
                let members = random.u64(..) >> (64 - width);
                filter.put(place, first, members);
                (0..width).for_each(|member| wanted[first + member] = members >> member & 1 == 1);
            }
            let [small, large] = [small, large].map(|part| {
                [0, 8].map(|shift| {
                    part.iter().map(|value| (value >> shift) as u8).collect::<Vec<_>>()
                })
            });
            let mut hunt = || {
                let mut seen = vec![0u64; span / 64];
                let hit = kernel.hunt(
                    &mut filter,
                    [&small[0], &small[1]],
                    [&large[0], &large[1]],
                    &mut seen,
                );
                (hit, (0..span).filter(|value| seen[value / 64] >> (value % 64) & 1 == 1).collect())
            };
            let (hit, seen): (_, Vec<_>) = hunt();
            let mut expected: Vec<_> = sums.iter().copied().filter(|&sum| wanted[sum]).collect();
            expected.sort_unstable();
            expected.dedup();
            assert_eq!(hit.map(|at| wanted[sums[at]]), (!expected.is_empty()).then_some(true));
            if len >= 128 {
                assert_eq!(seen, expected, "{kernel}, span {span}, {len} splits");
                assert_eq!(hunt(), (None, Vec::new()));
            } else {
                assert!(expected.iter().all(|value| seen.contains(value)));
                assert!(seen.iter().all(|value| sums.contains(value)));
            }
        }
    }
}

#[test]
fn the_serial_step_gives_each_heap_the_first_slot_that_no_tap_reaches() {
    let (mut random, at) = (fastrand::Rng::with_seed(21), 2 * STRIP);
    let (mut with_shared_taps, mut stopped) = (0, 0);
    for round in 0..10 * MAX_PLANES {
        let planes = 1 + round % MAX_PLANES;
        let mut ascending = |count: usize, numbers: std::ops::Range<usize>| {
            let mut chosen = random.choose_multiple(numbers, count);
            chosen.sort_unstable();
            chosen
        };
        let splits = ascending(1 + round % 3, 0..[4, 34, 50][round / 3 % 3]);
        let (takes, heaps) = (ascending(round % 4, 1..6), ascending(3 + 4 * planes, 1..300));
        let rare: Vec<_> = heaps.iter().map(|&heap| (heap, random.usize(..9 * planes))).collect();
        let mut taps: Vec<_> = takes.iter().map(|&take| (take, 0)).collect();
        taps.extend(rare.iter().flat_map(|&(heap, x)| splits.iter().map(move |t| (heap + t, x))));
        let mut reached = vec![StripPlane::EMPTY; planes];
        for byte in reached.iter_mut().flat_map(|plane| &mut plane.0) {
            *byte = random.u8(..) & random.u8(..);
        }
        let first = 32 * random.usize(..3);
        let mut before = vec![255; at + STRIP];
        for slot in &mut before[..at + first] {
            *slot = if random.u8(..10) == 0 { 255 } else { random.u8(..8 * planes as u8) };
        }

        let mut expected = before[..at + first].to_vec();
        let stop = (first..STRIP).find(|&heap| {
            let is_reached = |slot: usize| {
                let partner = |back: usize| usize::from(expected[at + heap - back]);
                reached[slot / 8].0[heap] >> (slot % 8) & 1 == 1
                    || taps
                        .iter()
                        .any(|&(back, x)| partner(back) != 255 && partner(back) ^ x == slot)
            };
            let free = (0..8 * planes).find(|&slot| !is_reached(slot));
            expected.push(free.unwrap_or(8 * planes) as u8);
            free.is_none()
        });
        let near = NearTaps::new(planes, &rare, &splits, &takes);
        for kernel in Kernel::available() {
            let mut slots = before.clone();
            let job = Generation { near: &near, slots: &mut slots, at, reached: &reached };
            let lanes = kernel.generate(job, first);
            assert_eq!(lanes, stop.map(|heap| heap / 32 * 32..heap / 32 * 32 + 32), "{round}");
            assert_eq!(slots[..expected.len()], expected, "{kernel:?}, {round}");
        }
        with_shared_taps += usize::from(!near.shared.is_empty());
        stopped += usize::from(stop.is_some());
    }
    assert!(
        with_shared_taps > 100 && (10..200).contains(&stopped),
        "{with_shared_taps}, {stopped}"
    );
}
