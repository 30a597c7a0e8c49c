//! The store of nim-values, as narrow as they allow: in memory, or in a crash-safe file.

mod file;
mod format;
mod lock;
mod map;
mod memory;
mod sums;
mod write;

use std::ops::Range;

pub(crate) use self::file::{Access, TableFile};
pub(crate) use self::format::Proved;
use self::memory::Memory;
use crate::Result;
use crate::memory::{default_budget, size};
use crate::values::{Values, at_width, wide};

/// The values of the heaps from 0.
pub(crate) enum Table {
    Memory(Memory),
    File(Box<TableFile>),
}

impl Table {
    pub fn in_memory() -> Result<Self> {
        Ok(Self::Memory(Memory::new(0, 1)?))
    }

    pub fn file(&mut self) -> Option<&mut TableFile> {
        match self {
            Self::Memory(_) => None,
            Self::File(file) => Some(file),
        }
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(memory) => memory.len as u64,
            Self::File(file) => file.len(),
        }
    }

    /// Bytes per value.
    pub fn width(&self) -> usize {
        match self {
            Self::Memory(memory) => memory.width,
            Self::File(file) => file.header.width,
        }
    }

    /// The values of `heaps`. Those from a file have passed their checksums.
    pub fn read(&mut self, heaps: Range<u64>) -> Result<Values<'_>> {
        match self {
            Self::Memory(memory) => {
                Ok(memory.values().slice(heaps.start as usize..heaps.end as usize))
            }
            Self::File(file) => file.read(heaps),
        }
    }

    pub fn all(&mut self) -> Result<Values<'_>> {
        self.read(0..self.len())
    }

    /// Adds the values of the next heaps, widening the table if they need it.
    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        match self {
            Self::Memory(memory) => memory.append(values),
            Self::File(file) => file.append(values),
        }
    }

    /// Says that `heaps` values in all are likely to come, which saves moving them as they grow.
    pub fn expect(&mut self, heaps: u64) -> Result<()> {
        match self {
            Self::Memory(memory) => memory.reserve(heaps.min(memory::SMALL / 2) as usize, 1),
            Self::File(_) => Ok(()),
        }
    }

    /// In one step: keeps the first `keep` values, adds `more`, and replaces a file's journal.
    pub fn rewrite(&mut self, keep: u64, more: Values<'_>, journal: &[Vec<u8>]) -> Result<()> {
        match self {
            Self::Memory(memory) => {
                let mut new = Memory::new(keep as usize + more.len(), memory.width)?;
                new.append(memory.values().slice(..keep as usize))?;
                new.append(more)?;
                *memory = new;
                Ok(())
            }
            Self::File(file) => file.rewrite(keep, more, journal),
        }
    }

    /// Says how much room the values up to heap `last` need, if there is less than that.
    pub fn shortage(&self, last: u64) -> Option<String> {
        let bytes = |heaps: u128| heaps * self.width() as u128;
        let needed = bytes(u128::from(last) + 1);
        let more = needed.saturating_sub(bytes(self.len().into()));
        let (place, free) = match self {
            _ if more <= 1 << 20 => return None,
            Self::Memory(_) if more <= memory::SMALL.into() => return None,
            Self::Memory(_) => ("memory", default_budget()),
            Self::File(file) => ("disk", file.available_space()),
        };
        (more > free.into()).then(|| {
            let (needed, free) = (size(needed), size(free));
            format!(
                "the values up to heap {last} need at least {needed} of {place}, and {free} is free"
            )
        })
    }
}

/// The bytes that each of `values` needs.
fn width_of(values: Values<'_>) -> usize {
    match if values.width() == 1 { 0 } else { values.bits() } {
        ..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

/// Writes `values`, which fit in `width` bytes each, at the start of `room`.
fn narrow(values: Values<'_>, width: usize, room: &mut [u8]) {
    fn write<const WIDTH: usize>(values: Values<'_>, room: &mut [u8]) {
        at_width!(values, values => for (to, &value) in room.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
            to.copy_from_slice(&wide(value).to_le_bytes()[..WIDTH]);
        });
    }
    let room = &mut room[..values.len() * width];
    match width {
        _ if width == values.width() => room.copy_from_slice(values.bytes()),
        1 => write::<1>(values, room),
        2 => write::<2>(values, room),
        _ => write::<4>(values, room),
    }
}
