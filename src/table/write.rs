//! Writing a table's file so that a crash at any moment leaves the last checkpoint whole.
//!
//! Values and journal entries are only appended, and count from the next checkpoint on. Any other
//! change goes to a new file, which is renamed into place.

use std::path::{Path, PathBuf};

use super::commit::{Disk, commit};
use super::disk::Allowance;
use super::file::{TableFile, busy, failed};
use super::format::{self, COPY, Entry, Header, Notes, RULES};
use super::lock::{Draft, Lock};
use super::map;
use super::pages::Pages;
use super::writer::read_start;
use crate::error::{ErrorKind, Result};
use crate::values::{Packed, Values};
use crate::watch::{Progress, Watch};

/// Values are written in pieces of about this many, which stay in the cache until then.
const PIECE: usize = 1 << 17;

/// Writes some bytes at an offset.
trait Put: FnMut(&[u8], u64) -> Result<()> {}

impl<F: FnMut(&[u8], u64) -> Result<()>> Put for F {}

/// Writes the `pending` values after those of `header`. If that fails, the table ends before them.
fn flush(header: &mut Header, pending: &mut Packed, mut put: impl Put) -> Result<()> {
    let bytes = pending.values().bytes();
    let written = if bytes.is_empty() { Ok(()) } else { put(bytes, header.end()) };
    if written.is_ok() {
        header.sums.extend(bytes, header.width);
    }
    pending.clear(header.width);
    written
}

/// Adds entries to the journal of `header`: all of them, or none if a write fails.
fn log(header: &mut Header, entries: &[Entry<'_>], mut put: impl Put) -> Result<()> {
    let mut end = header.end();
    for entry in entries {
        for part in [&entry.framed_head(), entry.body] {
            put(part, end)?;
            end += part.len() as u64;
        }
    }
    header.journal_len += end - header.end();
    Ok(())
}

/// A table being written beside the one whose place it will take.
pub(crate) struct NewFile {
    sink: Sink,
    header: Header,
    log: Vec<u8>,
    pending: Packed,
}

/// The draft of the table at `path`.
struct Sink {
    draft: Draft,
    path: PathBuf,
    allowance: Allowance,
}

impl Sink {
    fn put(&mut self) -> impl Put {
        |bytes: &[u8], offset| {
            self.allowance.spend(bytes.len() as u64, self.draft.path(), &self.path)?;
            map::write_at(self.draft.file(), bytes, offset).map_err(failed("write", &self.path))
        }
    }
}

impl NewFile {
    fn new(draft: Draft, path: &Path, rules: &str, width: usize, log: Vec<u8>) -> Result<Self> {
        let mut sink = Sink { draft, path: path.into(), allowance: Allowance::default() };
        let front = [format::padded(rules.as_bytes()), format::padded(&log)].concat();
        sink.put()(&front, RULES as u64)?;
        let mut pending = Packed::default();
        pending.clear(width);
        Ok(Self { sink, header: Header::new(rules, &log, width), log, pending })
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        for piece in values.chunks(PIECE) {
            self.pending.push(piece);
            if self.pending.len() >= PIECE {
                flush(&mut self.header, &mut self.pending, self.sink.put())?;
            }
        }
        Ok(())
    }

    /// Ends the table with its journal. Gives its file and its header.
    fn finish(self, notes: Notes, journal: &[Entry<'_>]) -> Result<(Draft, Header)> {
        let Self { mut sink, mut header, mut pending, .. } = self;
        flush(&mut header, &mut pending, sink.put())?;
        log(&mut header, journal, sink.put())?;
        header.notes = notes;
        header.version = header.least_version();
        sink.put()(&header.encode().repeat(2), 0)?;
        Ok((sink.draft, header))
    }
}

/// Whether nothing is at `path`. An empty file counts as nothing.
fn is_absent(path: &Path) -> Result<bool> {
    match path.metadata() {
        Ok(file) => Ok(file.is_file() && file.len() == 0),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(true),
        Err(error) => Err(failed("open", path)(error)),
    }
}

/// Takes the lock of `path`, if nothing is there or `may_replace` passes.
fn lock_to_replace(
    path: &Path,
    may_replace: impl Fn() -> Result<()>,
    watch: &Watch,
) -> Result<Lock> {
    let check = || if is_absent(path)? { Ok(()) } else { may_replace() };
    check()?;
    let lock = Lock::acquire(path, watch)?.ok_or_else(|| busy(path))?;
    // Another run may have come first.
    check().map(|()| lock)
}

/// A whole table being written from another. Dropping it changes nothing.
pub(crate) struct Successor {
    new: NewFile,
    lock: Lock,
}

impl Successor {
    /// Starts one for `path`. If a file is there, `may_replace` must pass.
    pub fn begin(
        path: &Path,
        rules: &str,
        width: usize,
        log: Vec<u8>,
        may_replace: impl Fn() -> Result<()>,
        watch: &Watch,
    ) -> Result<Self> {
        let lock = lock_to_replace(path, may_replace, watch)?;
        Ok(Self { new: NewFile::new(lock.draft()?, path, rules, width, log)?, lock })
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        self.new.append(values)
    }

    /// Ends the table, and puts it in its place in one step.
    pub fn publish(mut self, notes: Notes, journal: &[Entry<'_>]) -> Result<()> {
        self.lock.publish(self.new.finish(notes, journal)?.0).map(drop)
    }
}

/// Starts a table at `path`, unless something is there.
pub(super) fn create(
    path: &Path,
    rules: &str,
    width: usize,
    log: Vec<u8>,
    watch: &Watch,
) -> Result<()> {
    if !is_absent(path)? {
        return Ok(());
    }
    let lock = Lock::acquire(path, watch)?;
    // Another run may have come first.
    if is_absent(path)? {
        let mut lock = lock.ok_or_else(|| busy(path))?;
        let new = NewFile::new(lock.draft()?, path, rules, width, log)?;
        lock.publish(new.finish(Notes::default(), &[])?.0)?;
    }
    Ok(())
}

impl TableFile {
    /// Starts a table at `path`, unless something is there. An empty file counts as nothing.
    pub fn create_if_absent(path: &Path, rules: &str, watch: &Watch) -> Result<()> {
        create(path, rules, 1, Vec::new(), watch)
    }

    /// Copies this checkpoint to `path` in one step. If a file is there, `may_replace` must pass.
    pub fn copy_to(
        &self,
        path: &Path,
        may_replace: impl Fn() -> Result<()>,
        watch: &Watch,
    ) -> Result<()> {
        let mut lock = lock_to_replace(path, may_replace, watch)?;
        let mut sink =
            Sink { draft: lock.draft()?, path: path.into(), allowance: Allowance::default() };
        sink.put()(&self.header.encode().repeat(2), 0)?;
        let (mut piece, end) = (vec![0; PIECE], self.header.end());
        for offset in (RULES as u64..end).step_by(PIECE) {
            watch.look(Progress::new(offset, "bytes", "copying a table").of(end))?;
            piece.truncate((end - offset) as usize);
            map::read_at(&self.file, &mut piece, offset).map_err(failed("read", &self.path))?;
            sink.put()(&piece, offset)?;
        }
        lock.publish(sink.draft).map(drop)
    }

    /// Readies a table just opened for writing, by mending a torn copy of its header.
    pub fn resume(&mut self) -> Result<()> {
        let (writer, sound) = (self.writer()?, self.committed.encode());
        let start = read_start(&self.file).map_err(failed("read", &self.path))?;
        for (index, _) in start.chunks(COPY).enumerate().filter(|(_, copy)| *copy != sound) {
            writer.sync()?;
            writer.write_at(&sound, (index * COPY) as u64)?;
            writer.sync()?;
        }
        Ok(())
    }

    /// Gives up writing if `outcome` says that the file is no longer this run's.
    fn heed<T>(&mut self, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Table) {
            let _ = self.wait();
            self.writer = None;
        }
        outcome
    }

    pub fn append(&mut self, values: Values<'_>) -> Result<()> {
        if values.least_width() > self.header.width {
            self.rewrite(values.least_width(), &[])?;
        }
        self.pending.push(values);
        if self.pending.len() >= PIECE { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if self.pending.len() == 0 {
            return Ok(());
        }
        let writer = self.writer().cloned();
        let put = |bytes: &[u8], offset| writer.clone()?.write_values(bytes, offset);
        let flushed = flush(&mut self.header, &mut self.pending, put);
        self.heed(flushed)
    }

    /// Adds entries to the journal. No value can be appended after them.
    pub fn log(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        let writer = self.writer()?.clone();
        let logged = log(&mut self.header, entries, |bytes: &[u8], at| writer.write_at(bytes, at));
        self.heed(logged)
    }

    pub(super) fn begin(&mut self, width: usize, log: Vec<u8>) -> Result<NewFile> {
        self.wait()?;
        let draft = self.writer()?.draft();
        NewFile::new(self.heed(draft)?, &self.path, &self.rules, width, log)
    }

    pub(super) fn replace(&mut self, mut new: NewFile, journal: &[Entry<'_>]) -> Result<()> {
        let log = std::mem::take(&mut new.log);
        let (draft, header) = new.finish(self.header.notes.clone(), journal)?;
        let published = self.writer()?.publish(draft);
        // After a failure here, it is not known which of the two files is in place.
        self.file = published.inspect_err(|_| self.writer = None)?;
        self.pending.clear(header.width);
        (self.log, self.pages) = (Some(log), Pages::default());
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
        if self.is_writer() && self.header != self.committed {
            let (writer, header) = (self.writer()?.clone(), self.header.encode());
            let thread = std::thread::Builder::new().spawn(move || commit(&writer, &header));
            self.committing = Some(thread.map_err(failed("write", &self.path))?);
            self.committed = self.header.clone();
        }
        flushed
    }

    /// Waits for the checkpoint that is being made.
    pub fn wait(&mut self) -> Result<()> {
        let Some(thread) = self.committing.take() else { return Ok(()) };
        if !self.is_writer() {
            // This is a forked child, and the thread is its parent's.
            std::mem::forget(thread);
            return Ok(());
        }
        let outcome = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if outcome.is_err() {
            // After a failed flush the system may drop the data and report the next flush as good.
            self.writer = None;
        }
        outcome
    }
}

impl Drop for TableFile {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
