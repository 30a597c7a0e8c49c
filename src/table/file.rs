//! Opening a table's file and reading it. Nothing is served before its checksum has passed.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use memmap2::Mmap;

use super::format::{self, COPY, Header, Notes, RULES, Unreadable};
use super::{lock, map};
use crate::values::Values;
use crate::{Error, Result};

/// What a table is opened for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access<'a> {
    /// Its latest checkpoint, even while a run extends it.
    Read,
    /// Extending it, as its only writer.
    Write,
    /// The same, taking these rules for the stored ones if they have the stored checksum.
    Repair(&'a str),
}

/// A table in a file.
pub(crate) struct TableFile {
    pub(super) path: PathBuf,
    pub(super) file: Arc<File>,
    pub(super) rules: String,
    /// Everything written so far, whether or not a checkpoint has it yet.
    pub(super) header: Header,
    /// The latest checkpoint, made or being made.
    pub(super) committed: Header,
    pub(super) is_writer: bool,
    /// Values that wait to be written.
    pub(super) pending: Vec<u8>,
    /// The thread that makes a checkpoint.
    pub(super) committing: Option<JoinHandle<io::Result<()>>>,
    pub(super) map: Mmap,
    /// Which blocks have passed their checksums, until all have.
    pub(super) passed: Option<Vec<bool>>,
}

/// The error for a failure of the system while doing `action` to the table at `path`.
pub(super) fn failed(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| match error.kind() {
        io::ErrorKind::WouldBlock => unusable(
            path,
            "another run is writing this table and has it locked; \
             until it ends, only the heaps already stored can be read",
        ),
        _ => Error::io(format!("cannot {action} {}", path.display()))(error),
    }
}

fn unusable(path: &Path, problem: impl Into<String>) -> Error {
    Error::Table { path: path.into(), problem: problem.into() }
}

fn damaged(path: &Path, what: &str) -> Error {
    Error::Damaged { path: path.into(), problem: what.into() }
}

/// The two copies of the header, or as much of them as there is.
pub(super) fn read_start(mut file: &File) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(RULES);
    file.rewind()?;
    file.take(RULES as u64).read_to_end(&mut start)?;
    Ok(start)
}

impl TableFile {
    pub fn open(path: &Path, access: Access<'_>) -> Result<Self> {
        let foreign = || unusable(path, "this is not a sprague table, so it is left as it is");
        if !path.metadata().map_err(failed("open", path))?.is_file() {
            return Err(foreign());
        }
        let file = match access {
            Access::Read => File::open(path).map_err(failed("open", path))?,
            _ => lock::exclusive(path, false).map_err(failed("write", path))?,
        };
        let read = || read_start(&file).map_err(failed("read", path));
        // A slow read can meet both copies while they are being written.
        let header = match Header::decode(&read()?) {
            Err(Unreadable::Damaged) => Header::decode(&read()?),
            Err(newer) if matches!(access, Access::Repair(_)) => {
                Header::salvage(&read()?).ok_or(newer)
            }
            header => header,
        };
        let header = header.map_err(|why| match why {
            Unreadable::Foreign => foreign(),
            Unreadable::Newer(version) => unusable(
                path,
                format!("this table has format version {version}, which needs a newer sprague"),
            ),
            Unreadable::Damaged => {
                unusable(path, "the header is damaged or cut off beyond repair; start a new table")
            }
        })?;
        if let Access::Repair(rules) = access {
            let padded = format::padded(rules);
            if (rules.len(), crc32fast::hash(&padded)) == (header.rules_len, header.rules_crc) {
                map::write_at(&file, &padded, RULES as u64).map_err(failed("write", path))?;
            }
        }
        let map = map::readable(&file, header.end()).map_err(failed("read", path))?;
        let rules = (map.get(RULES..header.offset(0) as usize))
            .filter(|padded| crc32fast::hash(padded) == header.rules_crc)
            .and_then(|padded| str::from_utf8(&padded[..header.rules_len]).ok())
            .ok_or_else(|| damaged(path, "the game's rules are damaged or cut off"))?;
        Ok(Self {
            path: path.into(),
            file: Arc::new(file),
            rules: rules.into(),
            passed: Some(vec![false; header.sums.crcs.len()]),
            committed: header.clone(),
            header,
            is_writer: access != Access::Read,
            pending: Vec::new(),
            committing: None,
            map,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn rules(&self) -> &str {
        &self.rules
    }

    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.header.notes
    }

    pub fn notes(&self) -> &Notes {
        &self.header.notes
    }

    pub fn is_writer(&self) -> bool {
        self.is_writer
    }

    /// Whether another run is writing this table.
    pub fn is_busy(&self) -> bool {
        !self.is_writer && lock::is_held(&self.path)
    }

    pub fn len(&self) -> u64 {
        self.header.heaps() + (self.pending.len() / self.header.width) as u64
    }

    /// The bytes of the file that count.
    pub fn bytes(&self) -> u64 {
        self.header.end()
    }

    pub fn journal_bytes(&self) -> u64 {
        self.header.journal_len
    }

    pub fn blocks(&self) -> usize {
        self.header.sums.crcs.len()
    }

    pub fn available_space(&self) -> u64 {
        fs4::available_space(lock::folder(&self.path)).unwrap_or(u64::MAX)
    }

    /// The error for a table that cannot serve this request.
    pub fn unusable(&self, problem: impl Into<String>) -> Error {
        unusable(&self.path, problem)
    }

    /// The error for damage that a repair can mend.
    pub fn damaged(&self, what: &str) -> Error {
        damaged(&self.path, what)
    }

    pub fn read(&mut self, heaps: Range<u64>) -> Result<Values<'_>> {
        self.follow()?;
        if self.passed.is_some() && !heaps.is_empty() {
            let block = self.header.sums.block;
            let blocks = (heaps.start / block) as usize..heaps.end.div_ceil(block) as usize;
            blocks.into_iter().try_for_each(|block| self.check_block(block))?;
        }
        let bytes =
            self.header.offset(heaps.start) as usize..self.header.offset(heaps.end) as usize;
        let bytes = if heaps.is_empty() { &[] } else { &self.map[bytes] };
        Ok(Values::from_bytes(bytes, self.header.width))
    }

    /// Brings all that has been appended into the map.
    fn follow(&mut self) -> Result<()> {
        self.flush()?;
        if self.is_writer && (self.map.len() as u64) < self.header.end() {
            self.map =
                map::readable(&self.file, self.header.end()).map_err(failed("read", &self.path))?;
        }
        Ok(())
    }

    pub(super) fn check_block(&mut self, block: usize) -> Result<()> {
        let Some(passed) = self.passed.as_mut().filter(|passed| !passed[block]) else {
            return Ok(());
        };
        let Range { start, end } = self.header.sums.heaps_of(block);
        let bytes = self.header.offset(start) as usize..self.header.offset(end) as usize;
        let problem = match self.map.get(bytes).map(crc32fast::hash) {
            Some(crc) if crc == self.header.sums.crcs[block] => {
                passed[block] = true;
                return Ok(());
            }
            Some(_) => "is damaged: its checksum is wrong",
            None => "is damaged: the file is cut off",
        };
        Err(self.damaged(&format!("block {block} (heaps {start} to {}) {problem}", end - 1)))
    }

    /// Checks that both copies of the header are sound.
    pub fn check_copies(&self) -> Result<()> {
        // A run may be writing one of them at this moment.
        for _ in 0..5 {
            let start = read_start(&self.file).map_err(failed("read", &self.path))?;
            if start.chunks(COPY).all(|copy| Header::salvage(copy).is_some()) {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Err(self.damaged("one of the two copies of the header is damaged"))
    }

    /// The sound entries of the journal, and whether they are all of it.
    pub fn journal(&self) -> (Vec<&[u8]>, bool) {
        let start = self.header.offset(self.header.heaps()) as usize;
        let bytes = self.map.get(start..).unwrap_or_default();
        let mut whole = bytes.len() as u64 == self.header.journal_len;
        let entries = format::unframe(bytes).inspect(|entry| whole &= entry.is_some());
        (entries.flatten().collect(), whole)
    }
}
