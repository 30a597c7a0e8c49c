//! Nim-values at their own width: borrowed, owned, and the latest ones of a sequence.

use std::ops::{Bound, Index, Range, RangeBounds};

use crate::tuning;

/// The nim-values of consecutive heaps, at the width at which they are stored.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// One byte each.
    U8(&'a [u8]),
    /// Two bytes each.
    U16(&'a [u16]),
    /// Four bytes each.
    U32(&'a [u32]),
}

/// Some consecutive heaps and their nim-values, borrowed from a [`Run`](crate::Run).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The first heap.
    pub first: u64,
    /// The values, each less the `gain`.
    pub values: Values<'a>,
    /// What to add to each value. It is 0 unless the values of the game grow without bound.
    pub gain: u128,
}

impl Batch<'_> {
    /// The nim-values, with the gain added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u128> {
        (0..self.values.len()).map(|index| self.gain + u128::from(self.values.get(index)))
    }
}

/// Evaluates `$body` with `$slice` bound to the values at their own width.
macro_rules! at_width {
    ($values:expr, $slice:ident => $body:expr) => {
        match $values {
            $crate::values::Values::U8($slice) => $body,
            $crate::values::Values::U16($slice) => $body,
            $crate::values::Values::U32($slice) => $body,
        }
    };
}
pub(crate) use at_width;

/// Widens a stored value of any width.
pub(crate) fn wide(value: impl Into<u32>) -> u32 {
    value.into()
}

impl<'a> Values<'a> {
    /// Views `bytes`, which must be aligned, as values of `width` bytes each.
    pub(crate) fn from_bytes(bytes: &'a [u8], width: usize) -> Self {
        match width {
            _ if bytes.is_empty() => Self::U8(&[]),
            1 => Self::U8(bytes),
            2 => Self::U16(bytemuck::cast_slice(bytes)),
            _ => Self::U32(bytemuck::cast_slice(bytes)),
        }
    }

    pub(crate) fn bytes(self) -> &'a [u8] {
        at_width!(self, values => bytemuck::cast_slice(values))
    }

    /// Bytes per value.
    pub(crate) fn width(self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) => 4,
        }
    }

    /// The number of values.
    pub(crate) fn len(self) -> usize {
        at_width!(self, values => values.len())
    }

    pub(crate) fn get(self, index: usize) -> u32 {
        at_width!(self, values => wide(values[index]))
    }

    pub(crate) fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let range: (Bound<usize>, Bound<usize>) =
            (range.start_bound().cloned(), range.end_bound().cloned());
        match self {
            Self::U8(values) => Self::U8(&values[range]),
            Self::U16(values) => Self::U16(&values[range]),
            Self::U32(values) => Self::U32(&values[range]),
        }
    }

    /// Consecutive pieces of `size` values. The last may be shorter.
    pub(crate) fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        (0..self.len()).step_by(size).map(move |at| self.slice(at..self.len().min(at + size)))
    }

    /// Appends the values, which must fit in 16 bits, to `all`.
    pub(crate) fn push_onto(self, all: &mut Vec<u16>) {
        at_width!(self, values => all.extend(values.iter().map(|&value| wide(value) as u16)));
    }

    /// Every bit that is set in some value.
    pub(crate) fn bits(self) -> u32 {
        at_width!(self, values => wide(values.iter().fold(0, |bits, value| bits | value)))
    }

    pub(crate) fn to_vec(self) -> Vec<u32> {
        at_width!(self, values => values.iter().map(|&value| wide(value)).collect())
    }
}

/// The bytes that a value with these bits needs.
pub(crate) fn width_for(bits: u32) -> usize {
    match bits {
        ..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

impl Values<'_> {
    /// The bytes that each of the values needs.
    pub(crate) fn least_width(self) -> usize {
        if self.width() == 1 { 1 } else { width_for(self.bits()) }
    }

    /// Writes the values, which fit in `width` bytes each, at the start of `room`.
    pub(crate) fn write_at_width(self, width: usize, room: &mut [u8]) {
        fn write<const WIDTH: usize>(values: Values<'_>, room: &mut [u8]) {
            let cells = room.as_chunks_mut::<WIDTH>().0;
            at_width!(values, values => for (cell, &value) in cells.iter_mut().zip(values) {
                cell.copy_from_slice(&wide(value).to_le_bytes()[..WIDTH]);
            });
        }
        let room = &mut room[..self.len() * width];
        match width {
            _ if width == self.width() => room.copy_from_slice(self.bytes()),
            1 => write::<1>(self, room),
            2 => write::<2>(self, room),
            _ => write::<4>(self, room),
        }
    }
}

/// Owned values of one width.
#[derive(Clone, Debug)]
pub(crate) struct Packed {
    /// Words, so that the bytes are aligned for any width. There may be more than are in use.
    words: Vec<u32>,
    len: usize,
    width: usize,
}

impl Default for Packed {
    fn default() -> Self {
        Self { words: Vec::new(), len: 0, width: 1 }
    }
}

impl Packed {
    /// A copy of `values`, as narrow as they allow.
    pub fn of(values: Values<'_>) -> Self {
        let mut packed = Self::default();
        packed.set(values);
        packed
    }

    /// Becomes a copy of `values`, as narrow as they allow.
    pub fn set(&mut self, values: Values<'_>) {
        self.clear(values.least_width());
        self.push(values);
    }

    /// Drops the values. The next ones have `width` bytes each.
    pub fn clear(&mut self, width: usize) {
        (self.len, self.width) = (0, width);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn values(&self) -> Values<'_> {
        Values::from_bytes(&bytemuck::cast_slice(&self.words)[..self.len * self.width], self.width)
    }

    /// Adds `count` values, and gives their bytes to be filled in.
    pub fn grow(&mut self, count: usize) -> &mut [u8] {
        let bytes = self.len * self.width..(self.len + count) * self.width;
        self.words.resize(self.words.len().max(bytes.end.div_ceil(4)), 0);
        self.len += count;
        &mut bytemuck::cast_slice_mut(&mut self.words)[bytes]
    }

    /// Adds values that fit the width.
    pub fn push(&mut self, values: Values<'_>) {
        values.write_at_width(self.width, self.grow(values.len()));
    }
}

/// The sliding buffer: a cell for each of the latest heaps, indexed by heap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recent<T> {
    /// The heap of the first cell.
    pub base: usize,
    pub cells: Vec<T>,
}

impl<T> Recent<T> {
    /// No cells yet. The first will be that of heap `base`.
    pub fn starting_at(base: usize) -> Self {
        Self { base, cells: Vec::new() }
    }

    /// The last `keep` of `past`, the values from heap 0, each as a `cell`.
    pub fn tail(past: Values<'_>, keep: usize, cell: impl Fn(u32) -> T) -> Self {
        let base = past.len().saturating_sub(keep);
        let cells =
            at_width!(past, past => past[base..].iter().map(|&value| cell(wide(value))).collect());
        Self { base, cells }
    }

    /// The heap after the last cell.
    pub fn end(&self) -> usize {
        self.base + self.cells.len()
    }

    pub fn slice(&self, heaps: Range<usize>) -> &[T] {
        &self.cells[heaps.start - self.base..heaps.end - self.base]
    }

    /// Forgets the heaps from `end` on.
    pub fn truncate(&mut self, end: usize) {
        self.cells.truncate(end - self.base);
    }

    /// How many old cells pile up beside `keep` others.
    pub fn slack(keep: usize) -> usize {
        keep.saturating_mul(tuning::SLACK_FACTOR).min(tuning::SLACK.max(keep / 4))
    }

    /// Keeps the last `keep` cells, and drops older ones once there are enough to pay for the move.
    ///
    /// The first drop waits until the cells have doubled. So after a rare heap, which raises `keep`
    /// to its own size, nothing is forgotten until a pause as long as the run before it.
    pub fn slide(&mut self, keep: usize) {
        let slack = if self.base == 0 { keep } else { Self::slack(keep) };
        if let Some(dropped) = self.cells.len().checked_sub(keep).filter(|&spare| spare > slack) {
            self.cells.drain(..dropped);
            self.cells.shrink_to(keep + 2 * tuning::SLACK.max(keep / 4));
            self.base += dropped;
        }
    }
}

impl<T> Index<usize> for Recent<T> {
    type Output = T;

    #[inline]
    fn index(&self, heap: usize) -> &T {
        &self.cells[heap - self.base]
    }
}
