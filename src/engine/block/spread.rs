//! The order in which tiles of splits are visited.

/// The numbers below a count over and over, in an order that spreads any few of them over their range.
///
/// Splits are visited in this order: small heaps have small values, so neighbouring runs of them
/// tend to miss the same values.
pub(super) struct Spread {
    /// The numbers that come first in each lap, and the others.
    parts: [Part; 2],
    given: usize,
}

struct Part {
    count: usize,
    next: usize,
    /// An odd number near the golden section of `wrap + 1`, a power of two.
    stride: usize,
    wrap: usize,
}

impl Spread {
    /// Each lap of the numbers below `count`, which is not 0, starts with those below `first`.
    pub fn starting_with(first: usize, count: usize) -> Self {
        let part = |count: usize| {
            let wrap = count.next_power_of_two() - 1;
            Part { count, next: 0, stride: ((wrap * 633) >> 10) | 1, wrap }
        };
        Self { parts: [part(first.min(count)), part(count.saturating_sub(first))], given: 0 }
    }

    #[inline]
    pub fn next(&mut self) -> usize {
        let [first, others] = &mut self.parts;
        self.given = if self.given == first.count + others.count { 1 } else { self.given + 1 };
        if self.given <= first.count { first.next() } else { first.count + others.next() }
    }
}

impl Part {
    #[inline]
    fn next(&mut self) -> usize {
        let number = self.next;
        loop {
            self.next = (self.next + self.stride) & self.wrap;
            if self.next < self.count {
                return number;
            }
        }
    }
}
