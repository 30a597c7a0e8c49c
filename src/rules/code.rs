//! Take-and-break codes: digit `t` says what may be left after taking `t` counters.

use std::fmt;

/// One digit of a code. Bit `k` allows a move to leave `k` non-empty heaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digit {
    pub bits: u8,
    /// Two heaps that are left must differ in size. No digit that leaves three has this.
    pub unequal: bool,
}

impl Digit {
    /// The digit 3: take counters, and split nothing.
    pub const TAKE: Self = Self { bits: 3, unequal: false };

    pub fn leaves(self, heaps: u32) -> bool {
        self.bits >> heaps & 1 == 1
    }

    /// The largest that the smaller part may be, when `rest` counters are split in two.
    pub fn largest_half(self, rest: u64) -> u64 {
        rest.saturating_sub(self.unequal.into()) / 2
    }

    /// Calls `visit` with each way to leave `rest` counters, as heaps in ascending order.
    pub fn for_each_option(self, rest: u64, visit: &mut impl FnMut(&[u64])) {
        if self.leaves(0) && rest == 0 {
            visit(&[]);
        }
        if self.leaves(1) && rest > 0 {
            visit(&[rest]);
        }
        if self.leaves(2) {
            for small in 1..self.largest_half(rest) + 1 {
                visit(&[small, rest - small]);
            }
        }
        if self.leaves(3) {
            for small in 1..rest / 3 + 1 {
                for middle in small..(rest - small) / 2 + 1 {
                    visit(&[small, middle, rest - small - middle]);
                }
            }
        }
    }
}

/// The digits of a code, in their shortest spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Code {
    /// From the one before the point.
    digits: Vec<Digit>,
    /// These follow, over and over. A finite code has none.
    cycle: Vec<Digit>,
}

/// The moves of an octal game, by kind. Each list holds numbers of counters taken, ascending.
#[derive(Clone, Debug)]
pub(crate) struct Octal {
    /// Moves that take a whole heap.
    pub wholes: Vec<usize>,
    /// Whether the code ends in `[1]`: any heap larger than `longest` may be taken whole too.
    pub endless: bool,
    /// Moves that leave one heap.
    pub takes: Vec<usize>,
    /// Moves that leave two heaps of different sizes.
    pub splits: Vec<usize>,
    /// Those of `splits` that may also leave two equal heaps.
    pub halvings: Vec<usize>,
    /// The most counters that a move takes, unless it takes a whole heap.
    pub longest: usize,
}

impl Octal {
    /// Whether `heap` has an option of value 0 whatever the other values are: it may be taken
    /// whole, or split into equal halves.
    pub fn always_reaches_zero(&self, heap: usize) -> bool {
        let whole = self.wholes.binary_search(&heap).is_ok() || self.endless && heap > self.longest;
        whole || self.halvings.iter().any(|&take| take < heap && (heap - take).is_multiple_of(2))
    }

    /// The parity that all splitting moves share, if they do.
    pub fn split_parity(&self) -> Option<bool> {
        let first = self.splits.first()? % 2;
        self.splits.iter().all(|take| take % 2 == first).then_some(first == 1)
    }
}

impl Code {
    pub fn new(mut digits: Vec<Digit>, mut cycle: Vec<Digit>) -> Self {
        if cycle.is_empty() {
            cycle.push(Digit::default());
        }
        let repeats = |len: &usize| cycle.chunks(*len).all(|lap| lap == &cycle[..*len]);
        cycle.truncate((1..cycle.len()).find(repeats).unwrap_or(cycle.len()));
        while digits.len() > 1 && digits.last() == cycle.last() {
            digits.pop();
            cycle.rotate_right(1);
        }
        if cycle == [Digit::default()] {
            cycle.clear();
        }
        Self { digits, cycle }
    }

    /// The place of the last digit that does not repeat.
    pub fn head(&self) -> u64 {
        self.digits.len() as u64 - 1
    }

    pub fn cycle(&self) -> &[Digit] {
        &self.cycle
    }

    pub fn digit(&self, take: u64) -> Digit {
        match (take as usize).checked_sub(self.digits.len()) {
            None => self.digits[take as usize],
            Some(_) if self.cycle.is_empty() => Digit::default(),
            Some(past) => self.cycle[past % self.cycle.len()],
        }
    }

    /// Everything that some digit allows or demands.
    pub fn union(&self) -> Digit {
        self.digits.iter().chain(&self.cycle).fold(Digit::default(), |all, digit| Digit {
            bits: all.bits | digit.bits,
            unequal: all.unequal || digit.unequal,
        })
    }

    pub fn octal(&self) -> Option<Octal> {
        let places = |wanted: fn(Digit) -> bool| {
            (0..self.digits.len()).filter(|&take| wanted(self.digits[take])).collect()
        };
        let endless = self.cycle == [Digit { bits: 1, unequal: false }];
        ((endless || self.cycle.is_empty()) && !self.union().leaves(3)).then(|| Octal {
            endless,
            wholes: places(|digit| digit.leaves(0)),
            takes: places(|digit| digit.leaves(1)),
            splits: places(|digit| digit.leaves(2)),
            halvings: places(|digit| digit.leaves(2) && !digit.unequal),
            longest: self.digits.len() - 1,
        })
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:X}{}", self.bits, if self.unequal { "!" } else { "" })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.digits[0])?;
        self.digits[1..].iter().try_for_each(|digit| digit.fmt(f))?;
        if self.cycle.is_empty() {
            return f.write_str(if self.digits.len() == 1 { "0" } else { "" });
        }
        f.write_str("[")?;
        self.cycle.iter().try_for_each(|digit| digit.fmt(f))?;
        f.write_str("]")
    }
}
