//! The order in which runs of splits are visited.

/// The numbers below `count` over and over, in an order that spreads any few of them over the range.
///
/// Splits are visited in this order: small heaps have small values, so neighbouring runs of them
/// tend to miss the same values.
pub(super) struct Spread {
    count: usize,
    next: usize,
    /// An odd number near the golden section of `wrap + 1`, a power of two.
    stride: usize,
    wrap: usize,
}

impl Spread {
    pub fn new(count: usize) -> Self {
        let wrap = count.next_power_of_two() - 1;
        Self { count: count.max(1), next: 0, stride: ((wrap * 633) >> 10) | 1, wrap }
    }

    #[inline]
    pub fn next(&mut self) -> usize {
        let number = self.next;
        loop {
            self.next = (self.next + self.stride) & self.wrap;
            if self.next < self.count {
                return number;
            }
        }
    }
}
