//! Values kept in memory.

use memmap2::MmapMut;

use super::{map, narrow, width_of};
use crate::memory::{default_budget, size};
use crate::values::Values;
use crate::{Error, Result};

/// Less memory than this is taken without asking whether there is room.
pub(super) const SMALL: u64 = 1 << 27;

/// The values of the heaps from 0.
pub(crate) struct Memory {
    map: MmapMut,
    pub width: usize,
    pub len: usize,
}

impl Memory {
    /// Room for `heaps` values of `width` bytes.
    pub fn new(heaps: usize, width: usize) -> Result<Self> {
        let bytes = (heaps * width).next_power_of_two().max(1 << 12);
        if bytes as u64 > SMALL && bytes as u64 > default_budget() {
            return Err(Error::memory(format!(
                "more heaps need {} of memory, which is not free; keep the values in a table",
                size(bytes as u64)
            )));
        }
        Ok(Self {
            map: map::anonymous(bytes).map_err(Error::io("cannot map memory"))?,
            width,
            len: 0,
        })
    }

    pub fn values(&self) -> Values<'_> {
        Values::from_bytes(&self.map[..self.len * self.width], self.width)
    }

    /// Makes room for `heaps` values in all, of at least `width` bytes.
    pub fn reserve(&mut self, heaps: usize, width: usize) -> Result<()> {
        if width > self.width || heaps * self.width > self.map.len() {
            let heaps = heaps.max(self.map.len() / self.width);
            let mut larger = Self::new(heaps, width.max(self.width))?;
            larger.append(self.values())?;
            *self = larger;
        }
        Ok(())
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        self.reserve(self.len + values.len(), width_of(values))?;
        narrow(values, self.width, &mut self.map[self.len * self.width..]);
        self.len += values.len();
        Ok(())
    }
}
