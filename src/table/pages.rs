//! Reading a file's values a page at a time, each a private copy that has passed a checksum.
//!
//! A file can change under its reader at any moment, so no byte is trusted for having been right
//! before. The header has a checksum only for each block, and blocks grow with the table. So the
//! first read of a block checks all of it and notes a checksum for each of its pages. Later reads
//! hold their page to that.

use std::fs::File;
use std::io;
use std::ops::Range;

use crc32fast::Hasher;
use rustc_hash::FxHashMap;

use super::format::Header;
use super::map;
use crate::values::{Packed, Values};

/// The most heaps in a page.
const PAGE: u64 = 1 << 16;

/// Why a block cannot be read.
pub(super) enum Fault {
    Checksum,
    Cut,
    Io(io::Error),
}

/// A block that passed, as it was then. The last block of a table still grows.
struct Passed {
    heaps: Range<u64>,
    pages: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Pages {
    passed: FxHashMap<usize, Passed>,
    /// The page that was read last, and its heaps if it was right.
    page: Packed,
    held: Range<u64>,
}

impl Pages {
    /// Reads `heaps` into the page, and gives their checksum.
    fn load(&mut self, file: &File, header: &Header, heaps: Range<u64>) -> Result<u32, Fault> {
        self.held = 0..0;
        self.page.clear(header.width);
        let bytes = self.page.grow((heaps.end - heaps.start) as usize);
        map::read_at(file, bytes, header.offset(heaps.start)).map_err(|error| {
            match error.kind() {
                io::ErrorKind::UnexpectedEof => Fault::Cut,
                _ => Fault::Io(error),
            }
        })?;
        Ok(crc32fast::hash(bytes))
    }

    /// Reads a whole block afresh, and holds it to the header's checksum.
    pub fn check(&mut self, file: &File, header: &Header, block: usize) -> Result<(), Fault> {
        let (heaps, mut whole, mut pages) =
            (header.sums.heaps_of(block), Hasher::new(), Vec::new());
        self.passed.remove(&block);
        for first in heaps.clone().step_by(PAGE as usize) {
            pages.push(self.load(file, header, first..heaps.end.min(first + PAGE))?);
            whole.update(self.page.values().bytes());
        }
        if whole.finalize() != header.sums.crcs[block] {
            return Err(Fault::Checksum);
        }
        self.passed.insert(block, Passed { heaps, pages });
        Ok(())
    }

    /// The values from `heap` to the end of its page.
    pub fn read(&mut self, file: &File, header: &Header, heap: u64) -> Result<Values<'_>, Fault> {
        if !self.held.contains(&heap) {
            let block = (heap / header.sums.block) as usize;
            if !self.passed.get(&block).is_some_and(|passed| passed.heaps.contains(&heap)) {
                self.check(file, header, block)?;
            }
            let Passed { heaps, pages } = &self.passed[&block];
            let index = (heap - heaps.start) / PAGE;
            let (first, expected) = (heaps.start + index * PAGE, pages[index as usize]);
            let page = first..heaps.end.min(first + PAGE);
            if self.load(file, header, page.clone())? != expected {
                return Err(Fault::Checksum);
            }
            self.held = page;
        }
        Ok(self.page.values().slice((heap - self.held.start) as usize..))
    }
}
