//! The vector kernels' tasks. The scalar loop of each also gives the answer to check.

use std::hint::black_box;
use std::rc::Rc;

use super::task::{Task, Workload, scattered};
use crate::kernel::{
    BAND, BATCH, BUCKETS, COMPARED, ComparedTaps, Cover, Filter, Holes, Kernel, Marks, Missed,
    Part, Partners, Passed, Plane, Quarry, SIEVED, STRIP, SheetLayout, Sheets, Sieve, SieveTaps,
    SlotTap, Step, THICK, TOTALS, Tap, TapPlan, Taps, WAYS, WINDOW, key,
};

/// The workloads of one task: `scalar`, then what `vector` makes for each kernel.
fn compare<A: Clone + PartialEq + 'static, W: FnMut() -> A + 'static>(
    (name, items, unit): (&'static str, usize, &'static str),
    mut scalar: impl FnMut() -> A + 'static,
    vector: impl Fn(Kernel) -> W,
) -> Vec<Workload> {
    let task = Task { name, unit, items, answer: scalar() };
    let kernels = Kernel::available().into_iter().rev();
    let kernels = kernels.map(|kernel| task.way(kernel.name(), vector(kernel)));
    [task.way("scalar", scalar)].into_iter().chain(kernels).collect()
}

fn bytes(numbers: impl Iterator<Item = usize>) -> Rc<[u8]> {
    numbers.map(|number| number as u8).collect()
}

pub(super) fn mex() -> Vec<Workload> {
    const MEX: usize = 65_000;
    let mut set = vec![u64::MAX; 1024];
    set[MEX / 64] ^= 1 << (MEX % 64);
    let words = set.clone();
    let scalar = move || {
        let full = black_box(&words).iter().take_while(|&&word| word == u64::MAX).count();
        64 * full + words[full].trailing_ones() as usize
    };
    compare(("mex", MEX, "bits"), scalar, |kernel| {
        let set = set.clone();
        move || kernel.mex(black_box(&set))
    })
}

pub(super) fn xor_marking() -> Vec<Workload> {
    const SPLITS: usize = 4096;
    const WORDS: usize = 32;
    let part = |seed| scattered(seed, SPLITS, 64 * WORDS).map(|value| value as u16).collect();
    let parts: [Rc<[u16]>; 2] = [part(1), part(2)];
    let [left, right] = parts.clone();
    let scalar = move || {
        let mut set = [0u64; WORDS];
        for (left, right) in black_box(&left).iter().zip(&*right) {
            let value = usize::from(left ^ right);
            set[value / 64] |= 1 << (value % 64);
        }
        set
    };
    compare(("xor marking", SPLITS, "splits"), scalar, |kernel| {
        let ([left, right], mut marks) = (parts.clone(), Marks::new());
        move || {
            let mut set = [0; WORDS];
            kernel.mark_xor_in(0, &left, &right, &mut marks);
            kernel.drain_row(0, &mut marks, &mut set);
            set
        }
    })
}

/// Taps that look back up to `reach` heaps, on sheets of `width` slots.
fn slot_taps(name: &'static str, width: usize, reach: usize) -> Vec<Workload> {
    const TAPS: usize = 256;
    const BANDS: usize = 4;
    let slots: Rc<[u16]> =
        scattered(3, reach + STRIP, BAND * BANDS).map(|slot| slot as u16).collect();
    let taps = scattered(4, TAPS, reach - STRIP).zip(scattered(5, TAPS, BAND * BANDS));
    let taps: Rc<[_]> = taps.map(|(back, slot)| SlotTap { back: back + STRIP, slot }).collect();
    let (scalar_slots, scalar_taps) = (slots.clone(), taps.clone());
    let scalar = move || {
        let slots = black_box(&scalar_slots);
        let rows: [u64; STRIP] = std::array::from_fn(|heap| {
            let sum = |tap: &SlotTap| usize::from(slots[reach + heap - tap.back]) ^ tap.slot;
            scalar_taps.iter().fold(0, |row, tap| row | 1 << sum(tap))
        });
        std::array::from_fn::<_, 8, _>(|plane| rows.map(|row| row.to_le_bytes()[plane]))
    };
    compare((name, TAPS * STRIP, "splits"), scalar, |kernel| {
        let layout = SheetLayout { width, bands: BANDS, stride: slots.len(), reach };
        let mut sheets = vec![0; (BAND * BANDS).div_ceil(width) * slots.len()];
        for (first, sheet) in (0..).step_by(width).zip(sheets.chunks_mut(slots.len())) {
            kernel.fill_sheet(&slots, first..first + width, sheet);
        }
        let plan = TapPlan::new(layout, &taps);
        move || {
            let mut planes = [[Plane::EMPTY; 2]; BANDS];
            kernel.apply_taps(&plan, &sheets, 0, &mut planes);
            let strip =
                |plane: usize| planes[plane / 2][plane % 2].0.as_flattened().last_chunk().copied();
            std::array::from_fn(|plane| strip(plane).expect("a plane ends with its strip"))
        }
    })
}

pub(super) fn thin_taps() -> Vec<Workload> {
    slot_taps("tap application", BAND, 1 << 11)
}

pub(super) fn thick_taps() -> Vec<Workload> {
    slot_taps("distant taps", THICK, 1 << 20)
}

/// The two planes of the keys of `values`.
fn planes(values: &[u16]) -> [Vec<u8>; 2] {
    [0, 1].map(|side| values.iter().map(|&value| key(value)[side]).collect())
}

/// The one value that the total with this `index` wants, and a filter for it.
fn wanted(index: usize) -> (u16, Filter) {
    let (value, mut filter) = (61 * index as u16, Filter::blank([255; BUCKETS]));
    filter.put(key(value));
    (value, filter)
}

pub(super) fn tap_comparing() -> Vec<Workload> {
    const TAPS: usize = 4096;
    const TOTAL: usize = 8 * TAPS + COMPARED;
    let values: Vec<_> = scattered(22, TOTAL + COMPARED, 2048).map(|value| value as u16).collect();
    let heaps = scattered(23, TAPS, 8).enumerate().map(|(index, step)| 8 * index + step + COMPARED);
    let rare: Vec<_> = heaps.map(|heap| Tap { heap, value: values[heap] }).collect();
    let (scalar_values, scalar_rare) = (values.clone(), rare.clone());
    let scalar = move || {
        let (values, mut passed) = (black_box(&scalar_values), Vec::new());
        for total in 0..COMPARED {
            let value = wanted(total).0;
            let taps = scalar_rare
                .iter()
                .filter(|tap| tap.value ^ values[TOTAL + total - tap.heap] == value);
            passed.extend(taps.map(|tap| Passed { total, part: tap.heap, value }));
        }
        passed
    };
    compare(("tap comparing", TAPS * COMPARED, "splits"), scalar, |kernel| {
        let ([heads, tags], mut taps) = (planes(&values), ComparedTaps::default());
        taps.follow(&rare);
        let mut filters = [[[Filter::blank([255; BUCKETS]); WAYS]; BATCH]];
        for total in 0..COMPARED {
            filters[0][total % BATCH][0].set_half(total / BATCH, &wanted(total).1);
        }
        move || {
            let (partners, mut passed) =
                (Partners { planes: [&heads, &tags], are_wide: false }, Vec::new());
            for first in (0..taps.batches()).step_by(ComparedTaps::TILE) {
                let batches = first..first + ComparedTaps::TILE;
                kernel.compare((&taps, batches), (partners, TOTAL), &filters, &mut passed);
            }
            passed.sort_unstable();
            passed
        }
    })
}

pub(super) fn witness_list() -> Vec<Workload> {
    const PARTS: usize = 256;
    const REACH: usize = 1 << 14;
    let sheet = bytes(scattered(24, REACH + WINDOW, THICK));
    let parts = scattered(25, PARTS, REACH).zip(scattered(26, PARTS, THICK));
    let parts: Rc<[_]> =
        parts.map(|(back, xor)| Part { back, sheet: 0, xor: xor as u8, until: 0 }).collect();
    let (all, scalar_sheet, scalar_parts) =
        (Holes([[255; WINDOW]; 2]), sheet.clone(), parts.clone());
    let scalar = move || {
        let (sheet, mut holes) = (black_box(&scalar_sheet), all);
        for (lane, part) in
            (0..WINDOW).flat_map(|lane| scalar_parts.iter().map(move |part| (lane, part)))
        {
            let place = usize::from(sheet[REACH + lane - part.back] ^ part.xor);
            if place < BAND {
                holes.close(lane, place);
            }
        }
        holes
    };
    compare(("witness list", PARTS * WINDOW, "splits"), scalar, |kernel| {
        let (sheet, parts) = (sheet.clone(), parts.clone());
        move || {
            let mut holes = all;
            kernel.close_holes((&parts, &[]), Sheets(&[(&sheet, 0)]), REACH, &mut holes);
            holes
        }
    })
}

pub(super) fn search() -> Vec<Workload> {
    const SPLITS: usize = 1 << 15;
    let mut small: Vec<u8> = scattered(27, SPLITS, 64).map(|value| value as u8).collect();
    let large = bytes(scattered(28, SPLITS, 64));
    small[5] = large[5] ^ 64;
    let (scalar_small, scalar_large) = (small.clone(), large.clone());
    let scalar =
        move || black_box(&scalar_small).iter().zip(&*scalar_large).rposition(|(a, b)| a ^ b == 64);
    compare(("witness search", SPLITS, "splits"), scalar, |kernel| {
        let (small, large) = (small.clone(), large.clone());
        move || kernel.find_sum(black_box(&small), &large, 64)
    })
}

pub(super) fn tap_marking() -> Vec<Workload> {
    const TAPS: usize = 1021;
    const TOTAL: usize = 16 * TAPS + 16;
    const WORDS: usize = 16;
    let values: Rc<[u16]> =
        scattered(18, TOTAL + TOTALS, 64 * WORDS).map(|value| value as u16).collect();
    let heaps = scattered(19, TAPS, 16).enumerate().map(|(index, step)| 16 * index + step + 1);
    let rare: Vec<_> = heaps.map(|heap| Tap { heap, value: values[heap] }).collect();
    let (scalar_values, scalar_rare) = (values.clone(), rare.clone());
    let scalar = move || {
        let (values, mut sets) = (black_box(&scalar_values), [[0u64; WORDS]; TOTALS]);
        for (total, set) in (TOTAL..).zip(&mut sets) {
            for sum in
                scalar_rare.iter().map(|tap| usize::from(tap.value ^ values[total - tap.heap]))
            {
                set[sum / 64] |= 1 << (sum % 64);
            }
        }
        sets
    };
    compare(("tap marking", TAPS * TOTALS, "splits"), scalar, |kernel| {
        let (values, mut taps, mut marks) = (values.clone(), Taps::default(), Marks::new());
        taps.follow(&rare);
        move || {
            let mut sets = [[0; WORDS]; TOTALS];
            kernel.mark_taps(&taps, 0..TAPS, &values, TOTAL, &mut marks);
            for (row, set) in sets.iter_mut().enumerate() {
                kernel.drain_row(row, &mut marks, set);
            }
            sets
        }
    })
}

/// Only some kernels have a sieve. The others mark taps as above.
pub(super) fn sieve() -> Vec<Workload> {
    const TAPS: usize = 1021;
    const TOTAL: usize = 16 * TAPS + 16;
    const WORDS: usize = 8;
    let slots: Vec<_> = scattered(20, TOTAL + SIEVED, 64 * WORDS).collect();
    let backs = scattered(21, TAPS, 16).enumerate().map(|(index, step)| 16 * index + step + 1);
    let rare: Vec<_> = backs.map(|back| (back, slots[back])).collect();
    let cells: Rc<[u16]> = slots.iter().map(|&slot| Sieve::cell(slot)).collect();
    let mut taps = SieveTaps::default();
    for &(back, slot) in &rare {
        taps.push(back, slot);
    }
    let taps = Rc::new(taps);
    let scalar = move || {
        let (slots, mut sets) = (black_box(&slots), [0u64; SIEVED * WORDS]);
        for (total, set) in (TOTAL..).zip(sets.chunks_mut(WORDS)) {
            for sum in rare.iter().map(|&(back, slot)| slot ^ slots[total - back]) {
                set[sum / 64] |= 1 << (sum % 64);
            }
        }
        sets
    };
    let task = Task { name: "sieve", unit: "splits", items: TAPS * SIEVED, answer: scalar() };
    let mut ways = vec![task.way("scalar", scalar)];
    for kernel in Kernel::available() {
        let Some(sieve) = kernel.sieve() else { continue };
        let (cells, taps) = (cells.clone(), taps.clone());
        ways.push(task.way(kernel.name(), move || {
            let mut sets = [0; SIEVED * WORDS];
            sieve.sift((&taps, true), (0, 1), &cells, TOTAL, &mut sets);
            sets
        }));
    }
    ways
}

pub(super) fn cover() -> Vec<Workload> {
    const HEAPS: usize = 8192;
    const MARGIN: usize = 2048;
    const WITNESSES: usize = 256;
    let slots = bytes(scattered(6, HEAPS + MARGIN, 64));
    let witnesses: Vec<_> =
        scattered(7, WITNESSES, MARGIN - 64).zip(scattered(8, WITNESSES, 64)).collect();
    let (scalar_slots, scalar_witnesses) = (slots.clone(), witnesses.clone());
    // The kernel may miss the first heaps wrongly, so those of the first word need no witness.
    let scalar = move || {
        let slots = black_box(&scalar_slots);
        let serves =
            |heap: usize, &(at, slot): &(usize, usize)| usize::from(slots[heap + at]) == slot;
        let missed = (64..HEAPS)
            .filter(|&heap| !scalar_witnesses.iter().any(|witness| serves(heap, witness)));
        Vec::from_iter(missed.map(|heap| heap as u32))
    };
    compare(("witness cover", HEAPS, "heaps"), scalar, |kernel| {
        let stride = slots.len() / 64 + 8;
        let (mut bitmaps, mut needing) = (vec![0; 64 * stride], [u64::MAX; HEAPS / 64]);
        kernel.slot_bitmaps(&slots, &mut bitmaps, stride);
        needing[0] = 0;
        let mut cover = Cover::default();
        witnesses.iter().for_each(|&(at, slot)| cover.add(64 * slot * stride + at));
        let mut missed = Missed::default();
        move || {
            kernel.cover(&cover, (&bitmaps, &needing), 0..needing.len(), &mut missed);
            std::mem::take(&mut missed.heaps)
        }
    })
}

pub(super) fn hunt() -> Vec<Workload> {
    const PARTS: usize = 16 * Step::PARTS;
    const TOTALS: usize = 32;
    let part = |seed, count| Vec::from_iter(scattered(seed, count, 2048).map(|value| value as u16));
    let (small, large) = (part(9, PARTS), part(11, PARTS + TOTALS));
    let (scalar_small, scalar_large) = (small.clone(), large.clone());
    let scalar = move || {
        let (small, mut passed) = (black_box(&scalar_small), Vec::new());
        for total in 0..TOTALS {
            let value = wanted(total).0;
            let sums =
                small.iter().zip(scalar_large[..=PARTS + total].iter().rev()).map(|(a, b)| a ^ b);
            passed.extend(
                (0..).zip(sums).filter(|split| split.1 == value).map(|(part, value)| Passed {
                    total,
                    part,
                    value,
                }),
            );
        }
        passed
    };
    compare(("hunt", PARTS * TOTALS, "splits"), scalar, |kernel| {
        let ([heads, tags], mut steps) =
            (planes(&large), vec![Step::default(); PARTS / Step::PARTS]);
        for (part, &value) in small.iter().enumerate() {
            steps[part / Step::PARTS].put(part % Step::PARTS, key(value));
        }
        let filters = Vec::from_iter((0..TOTALS).map(|total| wanted(total).1));
        move || {
            let (partners, mut passed) =
                (Partners { planes: [&heads, &tags], are_wide: false }, Vec::new());
            let quarry = |total: usize| Quarry { total: PARTS + total, filter: &filters[total] };
            kernel.hunt((&steps, 0), partners, (TOTALS, quarry), &mut passed);
            passed.sort_unstable();
            passed
        }
    })
}

pub(super) fn slot_bitmaps() -> Vec<Workload> {
    const HEAPS: usize = 8192;
    const SLOTS: usize = 32;
    const WORDS: usize = HEAPS / 64;
    const DELAYS: [usize; 2] = [1, 3];
    let slots = bytes(scattered(24, HEAPS, SLOTS));
    let scalar_slots = slots.clone();
    let scalar = move || {
        let (slots, mut bitmaps) = (black_box(&scalar_slots), vec![0u64; SLOTS * WORDS]);
        for heap in 0..HEAPS {
            for delay in [0].iter().chain(DELAYS.iter().filter(|_| heap >= STRIP)) {
                bitmaps[usize::from(slots[heap - delay]) * WORDS + heap / 64] |= 1 << (heap % 64);
            }
        }
        bitmaps
    };
    compare(("slot bitmaps", HEAPS, "heaps"), scalar, |kernel| {
        let slots = slots.clone();
        move || {
            let mut bitmaps = vec![0; SLOTS * WORDS];
            kernel.slot_bitmaps(&slots, &mut bitmaps, WORDS);
            bitmaps.chunks_mut(WORDS).for_each(|bitmap| kernel.add_delayed(bitmap, &DELAYS));
            bitmaps
        }
    })
}
