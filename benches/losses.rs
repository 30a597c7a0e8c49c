//! The losing heaps of Subtract a Square: the sieve on all cores, against a plain loop.

#![allow(missing_docs, reason = "criterion makes a public function")]

use std::time::Instant;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use sprague::report::{Format, Listing, Sequence};
use sprague::{Run, Settings};

/// The losing heaps below `end`, as the lines of `sprague values sub:squares --heaps-with 0`.
fn by_sieve(end: u64) -> Vec<u64> {
    let mut run = Run::new(&"sub:squares".parse().unwrap(), &Settings::default()).unwrap();
    let listing = Listing::new(Format::Text).sequence(Sequence::HeapsWith(0));
    let mut text = Vec::new();
    listing.write(&mut text, &mut run, 0..=end - 1).unwrap();
    let term = |line: &str| line.split_once(' ').unwrap().1.parse().unwrap();
    String::from_utf8(text).unwrap().lines().skip(1).map(term).collect()
}

/// Each losing heap marks every heap that can move to it.
fn by_plain_loop(end: u64) -> Vec<u64> {
    let (mut wins, mut losses) = (vec![false; end as usize], Vec::new());
    for heap in 0..end {
        if !wins[heap as usize] {
            losses.push(heap);
            for root in 1..=(end - 1 - heap).isqrt() {
                wins[(heap + root * root) as usize] = true;
            }
        }
    }
    losses
}

fn losses(criterion: &mut Criterion) {
    const END: u64 = 1 << 24;
    let expected = by_plain_loop(END);
    let mut group = criterion.benchmark_group("losing heaps of sub:squares below 2^24");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(END));
    for (name, way) in [("plain loop", by_plain_loop as fn(_) -> _), ("sieve", by_sieve)] {
        group.bench_function(name, |bencher| bencher.iter(|| assert!(way(END) == expected)));
    }
    group.finish();

    // The full size is run once, since criterion would run it ten times.
    if std::env::args().any(|argument| argument == "--bench") {
        let started = Instant::now();
        let losses = by_sieve(1 << 30);
        assert!(losses.len() == 1_816_355 && losses.starts_with(&expected));
        println!("sieve below 2^30: {} losing heaps in {:.1?}", losses.len(), started.elapsed());
    }
}

criterion_group!(benches, losses);
criterion_main!(benches);
