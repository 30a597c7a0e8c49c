//! What the searches have cost lately. They add to it from any thread.

use std::sync::atomic::{AtomicU64, Ordering};

/// The cycles that it takes to deal with a split that has passed a filter. Most go on mispredicted branches.
const PASS: f64 = 170.0;

#[derive(Default)]
pub(super) struct Costs {
    /// The splits that have been through filters, and how many of them met a blank.
    pub splits: AtomicU64,
    pub in_vain: AtomicU64,
    /// The cycles that a perfect sample would have saved.
    pub avoidable: AtomicU64,
}

impl Costs {
    /// Takes note of a search through so many `splits`, at `cycles` each, of which some `passed`. It had to
    /// go through the `needed` ones in any case, to show that a value is absent.
    pub fn add(&self, [splits, needed, passed]: [usize; 3], cycles: f64) {
        let avoidable = cycles * splits.saturating_sub(needed) as f64 + PASS * passed as f64;
        self.splits.fetch_add(splits as u64, Ordering::Relaxed);
        self.avoidable.fetch_add(avoidable as u64, Ordering::Relaxed);
    }
}
