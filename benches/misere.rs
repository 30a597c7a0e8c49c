//! Misère quotients, each constructed and verified from nothing.

use criterion::{Criterion, criterion_group, criterion_main};
use sprague::Game;
use sprague::misere::{Limits, Search};

fn quotients(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("quotient");
    group.sample_size(10);
    for (name, code, last_heap, order) in [
        ("0.123", "0.123", u64::MAX, 20),
        ("kayles", "0.77", u64::MAX, 40),
        ("0.644", "0.644", u64::MAX, 172),
        ("dawsons-kayles to heap 33", "0.07", 33, 638),
    ] {
        let game: Game = code.parse().expect("the codes are valid");
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let quotient = Search::new(Limits::default()).partial_quotient(&game, last_heap);
                assert_eq!((quotient.monoid().order(), quotient.stop()), (order, None));
            });
        });
    }
    group.finish();
}

criterion_group!(benches, quotients);
criterion_main!(benches);
