//! The kernels of the block methods against plain loops.

use fastrand::Rng;

use super::{
    BATCH, BUCKETS, COMPARED, ComparedTaps, Filter, Kernel, Marks, Partners, Passed, Quarry, Step,
    TOTALS, Tap, Taps, WAYS, key,
};

/// Each kernel with each number of bits in a value.
fn kernels_and_bits() -> impl Iterator<Item = (Kernel, u32)> {
    Kernel::available().into_iter().flat_map(|kernel| (5..=16).map(move |bits| (kernel, bits)))
}

fn values(random: &mut Rng, count: usize, bits: u32) -> Vec<u16> {
    // The last values are left out, since an empty bucket lets one of them pass.
    (0..count)
        .map(|_| random.u16(..) >> (16 - bits) & !(u16::from(bits == 12 || bits == 16) << 4))
        .collect()
}

/// So many taps among the heaps below `end`, with values of their own.
fn taps(random: &mut Rng, count: usize, end: usize, bits: u32) -> Vec<Tap> {
    let mut heaps = random.choose_multiple(0..end, count);
    heaps.sort_unstable();
    heaps
        .into_iter()
        .zip(values(random, count, bits))
        .map(|(heap, value)| Tap { heap, value })
        .collect()
}

/// A filter that wants some of the `sums`, and those.
fn filter(random: &mut Rng, sums: &[u16]) -> (Filter, Vec<u16>) {
    let (mut filter, mut wanted) = (Filter::blank([255; BUCKETS]), [None; BUCKETS]);
    for _ in 0..random.usize(..24) {
        if let Some(&sum) = random.choice(sums) {
            filter.put(key(sum));
            wanted[Filter::bucket(key(sum))] = Some(sum);
        }
    }
    let emptied = random.usize(..BUCKETS);
    filter.put(Filter::no_key(emptied, 255));
    wanted[emptied] = None;
    (filter, wanted.into_iter().flatten().collect())
}

fn planes(values: &[u16]) -> [Vec<u8>; 2] {
    [0, 1].map(|side| values.iter().map(|&value| key(value)[side]).collect())
}

#[test]
fn taps_mark_their_sums_for_each_total() {
    let (mut random, mut marks, first) = (Rng::with_seed(8), Marks::new(), 400);
    for (kernel, bits) in kernels_and_bits() {
        for count in [0, 1, 3, 4, 5, 200] {
            let (taps, values) = (
                taps(&mut random, count, first + 1, bits),
                values(&mut random, first + TOTALS, bits),
            );
            let mut packed = Taps::default();
            packed.follow(&taps);
            marks.suit(1 << bits);
            kernel.mark_taps(&packed, 0..count, &values, first, &mut marks);
            for row in 0..TOTALS {
                let mut expected = vec![0u64; (1usize << bits).div_ceil(64)];
                let mut found = expected.clone();
                for sum in
                    taps.iter().map(|tap| usize::from(tap.value ^ values[first + row - tap.heap]))
                {
                    expected[sum / 64] |= 1 << (sum % 64);
                }
                kernel.drain_row(row, &mut marks, &mut found);
                assert_eq!(found, expected, "{kernel}, {bits} bits, {count} taps");
            }
        }
    }
}

#[test]
fn a_hunt_reports_each_split_with_a_wanted_sum() {
    let (mut random, mut reported) = (Rng::with_seed(11), 0);
    for (kernel, bits) in kernels_and_bits() {
        for (count, steps) in [(1, 1), (2, 32), (7, 3), (4, 0)] {
            let (first, parts) = (random.usize(..3) * Step::PARTS, steps * Step::PARTS);
            let (small, large) =
                (values(&mut random, parts, bits), values(&mut random, parts + 70, bits));
            let mut steps = vec![Step::default(); steps];
            for (index, &value) in small.iter().enumerate() {
                steps[index / Step::PARTS].put(index % Step::PARTS, key(value));
            }
            let (mut quarries, mut expected) = (Vec::new(), Vec::new());
            for index in 0..count {
                let last = parts + random.usize(..70);
                let sums: Vec<_> =
                    (0..parts).map(|part| small[part] ^ large[last - part]).collect();
                let (filter, wanted) = filter(&mut random, &sums);
                quarries.push((first + last, filter));
                let splits =
                    (first..).zip(sums).map(|(part, value)| Passed { total: index, part, value });
                expected.extend(splits.filter(|split| wanted.contains(&split.value)));
            }
            let ([heads, tags], mut passed) = (planes(&large), Vec::new());
            let partners =
                Partners { planes: [&heads, &tags], are_wide: bits > 12 || random.bool() };
            let quarry =
                |index: usize| Quarry { total: quarries[index].0, filter: &quarries[index].1 };
            kernel.hunt((&steps, first), partners, (count, quarry), &mut passed);
            passed.sort_unstable();
            assert_eq!(passed, expected, "{kernel}, {bits} bits, {count} totals");
            reported += passed.len();
        }
    }
    assert!(reported > 1000, "{reported}");
}

#[test]
fn a_comparison_reports_each_tap_with_a_wanted_sum() {
    let (mut random, mut reported) = (Rng::with_seed(12), 0);
    for (kernel, bits) in kernels_and_bits() {
        for (count, digits) in
            [(0, 1), (1, 1), (BATCH, 2), (BATCH + 1, 1), (BATCH * ComparedTaps::TILE, 3)]
        {
            let first = 900;
            let (taps, values) = (
                taps(&mut random, count, first + 1, bits),
                values(&mut random, first + COMPARED, bits),
            );
            let mut filters = vec![[[Filter::blank([255; BUCKETS]); WAYS]; BATCH]; digits];
            let mut expected = Vec::new();
            for total in 0..COMPARED {
                let sums: Vec<_> =
                    taps.iter().map(|tap| tap.value ^ values[first + total - tap.heap]).collect();
                let mut wanted = Vec::new();
                for place in filters.iter_mut().flat_map(|rows| &mut rows[total % BATCH]) {
                    let (filter, more) = filter(&mut random, &sums);
                    place.set_half(total / BATCH, &filter);
                    wanted.extend(more);
                }
                let splits = taps.iter().zip(sums).map(|(tap, value)| Passed {
                    total,
                    part: tap.heap,
                    value,
                });
                expected.extend(splits.filter(|split| wanted.contains(&split.value)));
            }
            let mut packed = ComparedTaps::default();
            packed.follow(&taps[..count / 2]);
            packed.follow(&taps);
            let ([heads, tags], mut passed) = (planes(&values), Vec::new());
            let partners =
                Partners { planes: [&heads, &tags], are_wide: bits > 12 || random.bool() };
            kernel.compare(
                (&packed, 0..packed.batches()),
                (partners, first),
                &filters,
                &mut passed,
            );
            passed.sort_unstable();
            passed.dedup();
            assert_eq!(passed, expected, "{kernel}, {bits} bits, {count} taps");
            reported += passed.len();
        }
    }
    assert!(reported > 1000, "{reported}");
}
