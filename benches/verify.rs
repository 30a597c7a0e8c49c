//! What it costs to check every heap of a run, on one thread.

#![allow(missing_docs, reason = "criterion makes a public function")]

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use sprague::{Run, Settings};

fn checks(criterion: &mut Criterion) {
    // From 15 rare heaps and values below 32, to 5,816 rare heaps and values past 1,000.
    let games =
        [("0.106", 20_000_000), ("0.167", 10_000_000), ("0.6", 600_000), ("0.146", 700_000)];
    for (code, last) in games {
        let mut group = criterion.benchmark_group(format!("verify {code}"));
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(last + 1));
        for (name, window) in [("every value", false), ("window", true)] {
            let mut run =
                Run::new(&code.parse().unwrap(), &Settings::default().threads(1)).unwrap();
            if window {
                run.keep_window(Some(1 << 17)).unwrap();
            }
            run.extend(last).unwrap();
            assert_eq!(run.info().window.is_some(), window);
            group.bench_function(name, |bencher| {
                bencher.iter(|| {
                    assert_eq!(run.verify().unwrap().heaps_recomputed, last + 1);
                });
            });
        }
        group.finish();
    }
}

criterion_group!(benches, checks);
criterion_main!(benches);
