//! A heap game, whether it was given by a code or by a subtraction set.

use std::fmt;

use bitvec::vec::BitVec;

use super::code::{Code, Digit, Octal};
use super::names;
use super::set::{Set, Span, Spans, joined};

/// A set whose spelling is longer than this is shortened in headings.
const LONGEST_TITLE: usize = 500;

/// The characters that are then kept at each end, less a number that would be cut.
const TITLE_END: usize = 30;

/// A heap game: what a move may do to one heap.
///
/// A game is read from its code, its subtraction set or its name. It prints in one plain spelling,
/// which reads back as the same game.
///
/// ```
/// # use sprague::Game;
/// assert_eq!("Dawson's Chess".parse::<Game>()?.to_string(), "0.137");
/// assert_eq!("S(4, 1, 3)".parse::<Game>()?.to_string(), "sub:1,3,4");
/// assert_eq!("0.3(33)".parse::<Game>()?.name(), Some("Nim"));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Rules {
    Code(Code),
    Subtraction(Set),
}

/// The outline of a game whose digits end or repeat: every game without a named set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    /// Past this place, the digits are zero or repeat.
    pub head: u64,
    /// How many digits repeat: 0 if they end.
    pub cycle: u64,
}

impl Outline {
    /// The least multiple of `period` that also brings the repeating digits back.
    pub fn shift(self, period: u64) -> u64 {
        num_integer::lcm(period, self.cycle.max(1))
    }
}

impl Game {
    pub(super) fn of_code(code: Code) -> Self {
        Self { rules: Rules::Code(code) }
    }

    /// The game of `set`, unless that is empty.
    pub(super) fn of_set(set: Set) -> Option<Self> {
        let rules = match (&set, set.listed()) {
            (Set::Spans(_), []) => return None,
            (Set::Spans(_), [Span { first: 1, last: Span::ENDLESS }]) => Rules::nim(),
            _ => Rules::Subtraction(set),
        };
        Some(Self { rules })
    }

    /// The game's usual name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        let lists_numbers = self.set().is_some_and(|set| !set.listed().is_empty());
        if lists_numbers { None } else { names::name_of(&self.to_string()) }
    }

    /// The code, with the name if there is one: `0.77 (Kayles)`.
    ///
    /// A set of over 500 characters is shortened to its ends and a checksum.
    pub(crate) fn title(&self) -> String {
        self.name().map_or_else(|| self.brief(), |name| format!("{self} ({name})"))
    }

    /// The game as it prints, but with a very long set shortened. That does not read back.
    pub(crate) fn brief(&self) -> String {
        let text = self.to_string();
        if self.set().is_none() || text.len() <= LONGEST_TITLE {
            return text;
        }
        let (start, end) = (&text[..TITLE_END], &text[text.len() - TITLE_END..]);
        let start = start.rsplit_once(',').map_or(start, |(whole, _)| whole);
        let end = end.split_once(',').map_or(end, |(_, whole)| whole);
        format!("{start},...,{end} (CRC-32 {:08x})", crc32fast::hash(text.as_bytes()))
    }

    /// Calls `visit` with the heaps that each move from `heap` leaves, in ascending order.
    ///
    /// Moves that take fewer counters come first, and no empty heap is listed.
    ///
    /// ```
    /// let mut options = Vec::new();
    /// "kayles".parse::<sprague::Game>()?.for_each_option(3, |heaps| options.push(heaps.to_vec()));
    /// assert_eq!(options, [vec![2], vec![1, 1], vec![1]]);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn for_each_option(&self, heap: u64, mut visit: impl FnMut(&[u64])) {
        self.digits(heap).for_each(|(take, digit)| digit.for_each_option(heap - take, &mut visit));
    }

    /// The definition of a nim-value: the least number that is the value of no option of `heap`.
    ///
    /// `value` gives those of the smaller heaps. Every other method is tested against this one.
    pub(crate) fn value_by_definition(&self, heap: u64, value: impl Fn(usize) -> u32) -> u32 {
        let mut seen: BitVec = BitVec::new();
        self.for_each_option(heap, |parts| {
            let sum = parts.iter().fold(0, |sum, &part| sum ^ value(part as usize)) as usize;
            if seen.len() <= sum {
                seen.resize(sum + 1, false);
            }
            seen.set(sum, true);
        });
        seen.first_zero().unwrap_or(seen.len()) as u32
    }

    /// Each number of counters up to `limit` that may be taken, ascending, with its digit.
    pub(crate) fn digits(&self, limit: u64) -> Box<dyn Iterator<Item = (u64, Digit)> + '_> {
        let plain = |take| (take, Digit::TAKE);
        match &self.rules {
            Rules::Code(code) => Box::new(
                (0..=limit.min(self.most_taken().unwrap_or(limit)))
                    .map(|take| (take, code.digit(take)))
                    .filter(|(_, digit)| digit.bits != 0),
            ),
            Rules::Subtraction(set) => {
                Box::new(set.spans(limit).flat_map(|span| span.first..=span.last).map(plain))
            }
        }
    }

    /// The numbers of counters up to `limit` that a move may take and leave this many `heaps`.
    pub(crate) fn spans(&self, heaps: u32, limit: u64) -> Spans<'_> {
        if let Some(set) = self.set().filter(|_| Digit::TAKE.leaves(heaps)) {
            return set.spans(limit);
        }
        let takes = self.digits(limit).filter(move |(_, digit)| digit.leaves(heaps));
        Box::new(joined(takes.map(|(take, _)| Span::single(take)), [].into_iter()))
    }

    /// Whether a fixed share of all numbers of counters may be taken, as in Nim or `allbut:primes`.
    pub(crate) fn has_dense_moves(&self) -> bool {
        self.set().map_or_else(|| !self.cycle().is_empty(), Set::is_dense)
    }

    /// What may be left after taking `take` counters.
    pub(crate) fn digit(&self, take: u64) -> Digit {
        match &self.rules {
            Rules::Code(code) => code.digit(take),
            Rules::Subtraction(set) if set.contains(take) => Digit::TAKE,
            Rules::Subtraction(_) => Digit::default(),
        }
    }

    /// The moves by kind, if this is a code with no digit above 7 that ends, or ends in `[1]`.
    pub(crate) fn octal(&self) -> Option<Octal> {
        match &self.rules {
            Rules::Code(code) => code.octal(),
            Rules::Subtraction(_) => None,
        }
    }

    /// The same, if some move splits a heap. These games have masks, fast engines and windows.
    pub(crate) fn splitting(&self) -> Option<Octal> {
        self.octal().filter(|moves| !moves.splits.is_empty())
    }

    /// The subtraction set, if the game was given by one.
    pub(crate) fn set(&self) -> Option<&Set> {
        match &self.rules {
            Rules::Code(_) => None,
            Rules::Subtraction(set) => Some(set),
        }
    }

    /// Where the digits end or start to repeat, if they do.
    pub(crate) fn outline(&self) -> Option<Outline> {
        let (head, cycle) = match &self.rules {
            Rules::Code(code) => (code.head(), code.cycle().len() as u64),
            Rules::Subtraction(Set::Spans(spans)) => match *spans.last()? {
                Span { first, last: Span::ENDLESS } => (first - 1, 1),
                Span { last, .. } => (last, 0),
            },
            Rules::Subtraction(Set::Named(_)) => return None,
        };
        Some(Outline { head, cycle })
    }

    /// The digits that repeat, from the place after the outline's head.
    pub(crate) fn cycle(&self) -> &[Digit] {
        match &self.rules {
            Rules::Code(code) => code.cycle(),
            _ if self.outline().is_some_and(|outline| outline.cycle > 0) => &[Digit::TAKE],
            _ => &[],
        }
    }

    /// The most counters that a move takes, or `None` if there is no bound.
    pub(crate) fn most_taken(&self) -> Option<u64> {
        self.outline().filter(|outline| outline.cycle == 0).map(|outline| outline.head)
    }

    /// The most heaps that a move leaves, from 0 to 3.
    pub(crate) fn most_parts(&self) -> u32 {
        self.union().bits.checked_ilog2().unwrap_or(0)
    }

    /// Whether some split must be into unequal heaps.
    pub(crate) fn has_unequal_splits(&self) -> bool {
        self.union().unequal
    }

    /// Whether this is Nim, however it was spelt.
    pub(crate) fn is_nim(&self) -> bool {
        self.rules == Rules::nim()
    }

    fn union(&self) -> Digit {
        match &self.rules {
            Rules::Code(code) => code.union(),
            Rules::Subtraction(_) => Digit::TAKE,
        }
    }
}

impl Rules {
    fn nim() -> Self {
        Self::Code(Code::new(vec![Digit::default()], vec![Digit::TAKE]))
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.rules {
            Rules::Code(code) => code.fmt(f),
            Rules::Subtraction(set) => set.fmt(f),
        }
    }
}
