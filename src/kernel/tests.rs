//! Each kernel's operations and public functions against plain loops, across lane boundaries.

use super::portable::Portable;
use super::simd::{LANES, Simd};
use super::{
    BAND, Cover, GROUP, Generation, Kernel, Marks, Missed, NARROW_BANDS, NearTaps, Plane, SIEVED,
    STRIP, SheetLayout, Sieve, SieveTaps, SlotTap, THICK, TapPlan, WideRows,
};

/// The results of every operation on `a` and `b`.
#[inline(always)]
fn operations<S: Simd>(simd: S, a: [u8; LANES], b: [u8; LANES]) -> (Vec<[u8; LANES]>, u32, bool) {
    let (a, b) = (simd.vector(a), simd.vector(b));
    let mut results = vec![simd.and(a, b), simd.or(a, b), simd.xor(a, b), simd.opaque(a)];
    results.extend([simd.lookup(a, simd.low_nibbles(b)), simd.equal(a, b)]);
    results.push(simd.equal_pairs(a, b));
    results.extend([0, 1, 7, 63].map(|count| simd.shift_words(a, b, count)));
    for (x, places) in (0..16).zip([a, simd.and(a, simd.splat(31))].into_iter().cycle()) {
        results.extend(simd.bits(simd.bit_tables(x), simd.blank_from_16(places)));
    }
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
        // A wide span makes the marks bytes.
        marks.suit(if len % 2 == 0 { 1 } else { 1 << 16 });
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
fn a_search_finds_the_last_split_with_its_sum() {
    let mut random = fastrand::Rng::with_seed(9);
    for (kernel, len) in
        Kernel::available().into_iter().flat_map(|k| (0..900).map(move |len| (k, len)))
    {
        let mut part = || (0..len).map(|_| random.u16(..) & 0x30f).collect::<Vec<_>>();
        let (small, large, sum) = (part(), part(), [0x207, 0x107, 0x400][len % 3]);
        let expected = (0..len).rfind(|&index| small[index] ^ large[index] == sum);
        assert_eq!(kernel.find_sum(&small, &large, sum), expected, "{kernel}, {len}");
        let byte = |value: u16| (value | value >> 4) as u8;
        let [small, large] = [small, large].map(|part| Vec::from_iter(part.into_iter().map(byte)));
        assert_eq!(kernel.find_sum(&small, &large, byte(sum)), expected, "{kernel}, {len}");
    }
}

/// Sheets of heaps with these `slots`, of which the last strip is to be served.
fn sheets(kernel: Kernel, slots: &[u16], width: usize, bands: usize) -> (SheetLayout, Vec<u8>) {
    let layout = SheetLayout { width, bands, stride: slots.len(), reach: slots.len() - STRIP };
    let mut sheets = vec![0; (BAND * bands).div_ceil(width) * slots.len()];
    for (first, sheet) in (0..).step_by(width).zip(sheets.chunks_mut(slots.len())) {
        kernel.fill_sheet(slots, first..first + width, sheet);
    }
    (layout, sheets)
}

/// Slots within so many bands, and now and then a heap that has none.
fn random_slots(random: &mut fastrand::Rng, count: usize, bands: usize) -> Vec<u16> {
    let slot = |_| if random.u8(..9) == 0 { u16::MAX } else { random.usize(..BAND * bands) as u16 };
    (0..count).map(slot).collect()
}

fn is_set(planes: &[[Plane; 2]], place: usize, slot: usize) -> bool {
    planes[slot / BAND][slot / 8 % 2].0.as_flattened()[place] >> (slot % 8) & 1 == 1
}

#[test]
fn taps_reach_the_sums_of_their_slots() {
    let mut random = fastrand::Rng::with_seed(6);
    for (bands, width) in (1..=20).flat_map(|bands| [(bands, BAND), (bands, THICK)]) {
        let slots = random_slots(&mut random, 2000 + STRIP, bands);
        let tap = |_| SlotTap {
            back: random.usize(STRIP..=2000),
            slot: random.usize(..2 * BAND * bands),
        };
        let taps: Vec<_> = (0..15 * bands).map(tap).collect();
        for kernel in Kernel::available() {
            let (layout, sheets) = sheets(kernel, &slots, width, bands);
            let (plan, mut planes) =
                (TapPlan::new(layout, &taps), vec![[Plane::EMPTY; 2]; bands + 1]);
            kernel.apply_taps(&plan, &sheets, 0, &mut planes[..bands]);
            for group in (0..STRIP / GROUP).step_by(2) {
                let (sheets, place) = (&sheets[group * GROUP..], (bands, group + 1));
                kernel.apply_taps_to_pair(&plan, sheets, place, &mut planes[bands..]);
            }
            for lane in 0..STRIP {
                let mut expected = vec![false; 1 << 16];
                for tap in &taps {
                    expected[usize::from(slots[2000 + lane - tap.back]) ^ tap.slot] = true;
                }
                let agrees = |slot| is_set(&planes, GROUP + lane, slot) == expected[slot];
                assert!((0..BAND * planes.len()).all(agrees), "{kernel}, {bands}, {width}");
            }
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
fn a_cover_misses_the_heaps_that_none_of_its_witnesses_serves() {
    let (mut random, margin) = (fastrand::Rng::with_seed(12), 2 * STRIP);
    for (round, kernel) in (0..24).zip(Kernel::available().into_iter().cycle()) {
        let (bands, heaps) = (1 + round % 8, STRIP * (1 + round));
        let delays = [&[][..], &[1], &[2, 16]][random.usize(..3)];
        let slots = random_slots(&mut random, margin + heaps, bands);
        let (sheet, stride) = (sheets(kernel, &slots, THICK, bands).1, slots.len() / 64);
        let mut bitmaps = vec![u64::MAX; BAND * bands * stride];
        kernel.slot_bitmaps(&sheet, &mut bitmaps, stride);
        bitmaps.chunks_mut(stride).for_each(|bitmap| kernel.add_delayed(bitmap, delays));

        let witness = |_| (random.usize(STRIP..margin), random.usize(..BAND * bands));
        let (witnesses, mut cover) =
            (Vec::from_iter((0..round * bands).map(witness)), Cover::default());
        witnesses.iter().for_each(|(at, slot)| cover.add(64 * slot * stride + at));
        let words = STRIP / 64 * random.usize(..=round)..heaps / 64;
        let mut needing = Vec::from_iter((0..words.end).map(|_| random.u64(..)));
        needing[words.start] &= u64::MAX << 7;
        let is_missed = |&heap: &usize| {
            let serves = |&(at, slot): &(usize, usize)| {
                [0].iter().chain(delays).any(|delay| usize::from(slots[heap + at - delay]) == slot)
            };
            needing[heap / 64] >> (heap % 64) & 1 == 1 && !witnesses.iter().any(serves)
        };
        let expected =
            Vec::from_iter((64 * words.start..heaps).filter(is_missed).map(|heap| heap as u32));
        let mut missed = Missed::default();
        kernel.cover(&cover, (&bitmaps, &needing), words, &mut missed);
        assert_eq!(missed.heaps, expected, "{kernel}, {round}");
    }
}

#[test]
fn the_serial_steps_give_each_heap_the_first_slot_that_no_tap_reaches() {
    let (mut random, at, mut stopped) = (fastrand::Rng::with_seed(21), 2 * STRIP, 0);
    for round in 0..180 {
        let (bands, delays) = (1 + round % 18, [&[0][..], &[0, 1], &[0, 3, 16]][round / 18 % 3]);
        let mut taps = |count: usize, backs: std::ops::Range<usize>| -> Vec<_> {
            let tap =
                |_| SlotTap { back: random.usize(backs.clone()), slot: random.usize(..18 * bands) };
            (0..count).map(tap).collect()
        };
        let (shared, mut single) =
            (taps(3 * bands, GROUP..STRIP), taps(2 + 5 * bands, 1 + round % 5..70));
        single.extend((round % 7 == 0).then_some(SlotTap { back: 1, slot: 0 }));
        let mut reached = vec![[Plane::EMPTY; 2]; bands];
        for byte in
            reached.as_flattened_mut().iter_mut().flat_map(|plane| plane.0.as_flattened_mut())
        {
            *byte = random.u8(..) & random.u8(..) & random.u8(..)
                | (255 * u8::from(random.u8(..9) == 0));
        }
        // The planes of the group before the strip have what the shared taps reach there.
        let mut before = random_slots(&mut random, at, bands);
        for (lane, tap) in (0..GROUP).flat_map(|lane| shared.iter().map(move |tap| (lane, tap))) {
            let sum = usize::from(before[at - GROUP + lane - tap.back]) ^ tap.slot;
            if let Some(planes) = reached.get_mut(sum / BAND) {
                planes[sum / 8 % 2].0[0][lane] |= 1 << (sum % 8);
            }
        }

        let mut expected = before.clone();
        let stop = (0..STRIP).find(|&lane| {
            let reaches = |tap: &SlotTap, delay: usize, slot: usize| {
                usize::from(expected[at + lane - delay - tap.back]) ^ tap.slot == slot
            };
            let is_reached = |slot: usize| {
                single.iter().any(|tap| reaches(tap, 0, slot))
                    || delays.iter().any(|&delay| {
                        is_set(&reached, GROUP + lane - delay, slot)
                            || shared.iter().any(|tap| reaches(tap, delay, slot))
                    })
            };
            let free = (0..BAND * bands).find(|&slot| !is_reached(slot));
            expected.extend(free.map(|slot| slot as u16));
            free.is_none()
        });
        stopped += usize::from(stop.is_some());

        before.resize(at + STRIP, u16::MAX);
        for (kernel, is_narrow) in
            Kernel::available().into_iter().flat_map(|k| [(k, true), (k, false)])
        {
            let (layout, mut sheets) = sheets(kernel, &before, BAND, bands.next_multiple_of(2));
            let near = NearTaps::new(layout, bands, (&shared, delays), &single);
            let (mut reached, mut slots, mut done) = (reached.clone(), [0; STRIP], 0);
            macro_rules! job {
                () => {
                    Generation {
                        near: &near,
                        sheets: &mut sheets,
                        layout,
                        reached: &mut reached,
                        slots: &mut slots,
                    }
                };
            }
            if is_narrow {
                done = kernel.generate(job!(), 0);
                let whole_groups = stop.unwrap_or(STRIP) / GROUP * GROUP;
                assert_eq!(done, if bands <= NARROW_BANDS { whole_groups } else { 0 }, "{round}");
            }
            for lane in (done..STRIP).step_by(GROUP) {
                if done == lane {
                    done =
                        kernel.generate_wide(job!(), (lane, lane), &[], &mut WideRows::default());
                }
            }
            assert_eq!(slots[..done], expected[at..], "{kernel}, {round}, {is_narrow}");
        }
    }
    assert!((10..150).contains(&stopped), "{stopped}");
}
