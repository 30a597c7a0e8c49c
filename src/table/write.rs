//! Writing a table's file so that a crash at any moment leaves the last checkpoint whole.
//!
//! Values and journal entries are only appended, and count from the next checkpoint on. Any other
//! change goes to a new file, which is renamed into place.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commit::commit;
use super::file::{TableFile, failed, read_start};
use super::format::{self, COPY, Entry, Header, Notes, RULES};
use super::lock::Draft;
use super::map;
use super::pages::Pages;
use crate::Result;
use crate::values::{Packed, Values};

/// Values are written in pieces of about this many, which stay in the cache until then.
const PIECE: usize = 1 << 17;

/// Writes the `pending` values after those of `header`. If that fails, the table ends before them.
fn flush(file: &File, header: &mut Header, pending: &mut Packed) -> io::Result<()> {
    let bytes = pending.values().bytes();
    let written = if bytes.is_empty() { Ok(()) } else { map::write_at(file, bytes, header.end()) };
    if written.is_ok() {
        header.sums.extend(bytes, header.width);
    }
    pending.clear(header.width);
    written
}

/// Adds entries to the journal of `header`: all of them, or none if a write fails.
fn log(file: &File, header: &mut Header, entries: &[Entry<'_>]) -> io::Result<()> {
    let mut end = header.end();
    for entry in entries {
        for part in [&entry.framed_head(), entry.body] {
            map::write_at(file, part, end)?;
            end += part.len() as u64;
        }
    }
    header.journal_len += end - header.end();
    Ok(())
}

/// A table being written beside the one whose place it will take.
pub(crate) struct NewFile {
    draft: Draft,
    path: PathBuf,
    header: Header,
    log: Vec<u8>,
    pending: Packed,
}

impl NewFile {
    fn beside(path: &Path, rules: &str, width: usize, log: Vec<u8>) -> io::Result<Self> {
        let (draft, mut pending) = (Draft::beside(path)?, Packed::default());
        let front = [format::padded(rules.as_bytes()), format::padded(&log)].concat();
        map::write_at(&draft.file, &front, RULES as u64)?;
        pending.clear(width);
        Ok(Self { draft, path: path.into(), header: Header::new(rules, &log, width), log, pending })
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        for piece in values.chunks(PIECE) {
            self.pending.push(piece);
            if self.pending.len() >= PIECE {
                flush(&self.draft.file, &mut self.header, &mut self.pending)
                    .map_err(failed("rewrite", &self.path))?;
            }
        }
        Ok(())
    }

    /// Ends the table with its journal, and puts it in place. Gives its file and its header.
    fn publish(self, notes: Notes, journal: &[Entry<'_>]) -> io::Result<(File, Header)> {
        let Self { draft, mut header, mut pending, .. } = self;
        flush(&draft.file, &mut header, &mut pending)?;
        log(&draft.file, &mut header, journal)?;
        header.notes = notes;
        header.version = header.least_version();
        map::write_at(&draft.file, &header.encode().repeat(2), 0)?;
        Ok((draft.publish()?, header))
    }
}

impl TableFile {
    /// Starts a table at `path`, unless something is there. An empty file counts as nothing.
    pub fn create_if_absent(path: &Path, rules: &str) -> Result<()> {
        let absent = || path.metadata().ok().is_none_or(|file| file.is_file() && file.len() == 0);
        if absent() {
            let new =
                NewFile::beside(path, rules, 1, Vec::new()).map_err(failed("create", path))?;
            // Another run may have come first.
            if absent() {
                new.publish(Notes::default(), &[]).map_err(failed("create", path))?;
            }
        }
        Ok(())
    }

    /// Readies a table just opened for writing, by mending a torn copy of its header.
    pub fn resume(&mut self) -> Result<()> {
        Draft::sweep(&self.path);
        let sound = self.committed.encode();
        let start = read_start(&self.file).map_err(failed("read", &self.path))?;
        for (index, _) in start.chunks(COPY).enumerate().filter(|(_, copy)| *copy != sound) {
            (self.file.sync_data())
                .and_then(|()| map::write_at(&self.file, &sound, (index * COPY) as u64))
                .and_then(|()| self.file.sync_data())
                .map_err(failed("write", &self.path))?;
        }
        Ok(())
    }

    /// Forgets the journal, and the values from the first damaged block on.
    ///
    /// The file stays as it is until the next checkpoint.
    pub fn drop_damaged_blocks(&mut self) {
        let sound = (0..self.blocks()).take_while(|&block| self.check_block(block).is_ok()).count();
        self.header.sums.truncate(sound);
        (self.header.journal_len, self.pages) = (0, Pages::default());
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        if values.least_width() > self.header.width {
            self.rewrite(values.least_width(), &[])?;
        }
        self.pending.push(values);
        if self.pending.len() >= PIECE { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        flush(&self.file, &mut self.header, &mut self.pending).map_err(failed("write", &self.path))
    }

    /// Adds entries to the journal. No value can be appended after them.
    pub fn log(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        log(&self.file, &mut self.header, entries).map_err(failed("write", &self.path))
    }

    pub(super) fn begin(&mut self, width: usize, log: Vec<u8>) -> Result<NewFile> {
        self.wait()?;
        NewFile::beside(&self.path, &self.rules, width, log).map_err(failed("rewrite", &self.path))
    }

    pub(super) fn replace(&mut self, mut new: NewFile, journal: &[Entry<'_>]) -> Result<()> {
        let log = std::mem::take(&mut new.log);
        let (file, header) = new
            .publish(self.header.notes.clone(), journal)
            .map_err(failed("rewrite", &self.path))?;
        self.pending.clear(header.width);
        (self.file, self.log, self.pages) = (Arc::new(file), Some(log), Pages::default());
        (self.committed, self.header) = (header.clone(), header);
        Ok(())
    }

    /// Copies the values to a new file of this width, with another journal.
    ///
    /// Each page is checked as it is copied, so that damage never gets a fresh checksum.
    pub fn rewrite(&mut self, width: usize, journal: &[Entry<'_>]) -> Result<()> {
        let mut new = self.begin(width, self.log.clone().unwrap_or_default())?;
        let mut heap = 0;
        while heap < self.len() {
            let values = self.page(heap..self.len())?;
            heap += values.len() as u64;
            new.append(values)?;
        }
        self.replace(new, journal)
    }

    /// The bytes written since the last checkpoint began, or `None` if that is still being made.
    pub fn backlog(&self) -> Option<u64> {
        let idle = self.committing.as_ref().is_none_or(|thread| thread.is_finished());
        idle.then(|| self.header.end().saturating_sub(self.committed.end()))
    }

    /// Starts a checkpoint of all that is appended. The disk works while the caller goes on.
    pub fn checkpoint(&mut self) -> Result<()> {
        self.wait()?;
        let flushed = self.flush();
        if self.is_writer && self.header != self.committed {
            let (file, header) = (Arc::clone(&self.file), self.header.encode());
            let thread = std::thread::Builder::new().spawn(move || commit(&*file, &header));
            self.committing = Some(thread.map_err(failed("write", &self.path))?);
            self.committed = self.header.clone();
        }
        flushed
    }

    /// Waits for the checkpoint that is being made.
    pub fn wait(&mut self) -> Result<()> {
        let Some(thread) = self.committing.take() else { return Ok(()) };
        let outcome = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if outcome.is_err() {
            // After a failed flush the system may drop the data and report the next flush as good.
            self.is_writer = false;
            let _ = map::unlock(&self.file);
        }
        outcome.map_err(failed("write", &self.path))
    }
}

impl Drop for TableFile {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
