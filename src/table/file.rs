//! Opening a table's file and reading it. Nothing is served before its checksum has passed.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use super::codec::Decoder;
use super::events::Log;
use super::format::{self, COPY, FRAME, Header, Notes, RULES, Unreadable};
use super::lock::Lock;
use super::pages::{Fault, Pages};
use super::writer::{Writer, read_start};
use super::{disk, map};
use crate::error::{Error, Remedy, Result};
use crate::rules::{Game, StandardForm};
use crate::values::{Packed, Values};
use crate::watch::Watch;

/// A table in a file.
pub(crate) struct TableFile {
    pub(super) path: PathBuf,
    pub(super) file: Arc<File>,
    pub(super) rules: String,
    /// The events of the windows that the table has been through, unless they are damaged.
    pub(super) log: Option<Vec<u8>>,
    /// Everything written so far, whether or not a checkpoint has it yet.
    pub(super) header: Header,
    /// The latest checkpoint, made or being made.
    pub(super) committed: Header,
    pub(super) writer: Option<Writer>,
    /// Values that wait to be written.
    pub(super) pending: Packed,
    /// The thread that makes a checkpoint.
    pub(super) committing: Option<JoinHandle<Result<()>>>,
    pub(super) pages: Pages,
}

/// The error for a failure of the system while doing `action` to the table at `path`.
pub(super) fn failed(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::io(format_args!("cannot {action} {}", path.display()))(error)
}

pub(super) fn busy(path: &Path) -> Error {
    let problem = "another run is writing this table and has it locked; \
        until it ends, only the heaps already stored can be read";
    Error::table(path, problem)
}

pub(super) fn unreadable(path: &Path, why: Unreadable) -> Error {
    match why {
        Unreadable::Foreign => {
            Error::table(path, "this is not a sprague table, so it is left as it is")
                .with_remedy(Remedy::AnotherFile)
        }
        Unreadable::Newer(version) => Error::table(
            path,
            format_args!("this table has format version {version}, which needs a newer sprague"),
        ),
        Unreadable::Damaged => Error::damaged(path, "the header is damaged or cut off"),
    }
}

/// Opens the file at `path`, as its writer if there is a watch for that.
pub(super) fn open(path: &Path, write: Option<&Watch>) -> Result<(Arc<File>, Option<Writer>)> {
    let found = path.metadata().map_err(failed("open", path))?;
    if !found.is_file() || found.len() == 0 {
        return Err(unreadable(path, Unreadable::Foreign));
    }
    let Some(watch) = write else {
        return Ok((Arc::new(File::open(path).map_err(failed("open", path))?), None));
    };
    let lock = Lock::acquire(path, watch)?.ok_or_else(|| busy(path))?;
    let file = File::options().read(true).write(true).open(path);
    let file = Arc::new(file.map_err(failed("write", path))?);
    lock.check()?;
    Ok((file.clone(), Some(Writer::new(path, lock, file)?)))
}

/// The `len` bytes at `offset`, if they and their padding are there and have the checksum `crc`.
pub(super) fn section(
    file: &File,
    offset: u64,
    len: usize,
    crc: u32,
) -> io::Result<Option<Vec<u8>>> {
    if len > 0 && offset + len.next_multiple_of(64) as u64 > file.metadata()?.len() {
        return Ok(None);
    }
    let mut bytes = vec![0; len.next_multiple_of(64)];
    map::read_at(file, &mut bytes, offset)?;
    let is_sound = crc32fast::hash(&bytes) == crc;
    bytes.truncate(len);
    Ok(is_sound.then_some(bytes))
}

impl TableFile {
    /// Opens the table's latest checkpoint, even while a run extends it.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, None)
    }

    /// Opens the table as its only writer. The `watch` is over any wait for a dead writer's lock.
    pub fn write(path: &Path, watch: &Watch) -> Result<Self> {
        Self::open(path, Some(watch))
    }

    fn open(path: &Path, write: Option<&Watch>) -> Result<Self> {
        let (file, writer) = open(path, write)?;
        let read = || read_start(&file).map_err(failed("read", path));
        // A slow read can meet both copies while they are being written.
        let header = match Header::decode(&read()?) {
            Err(Unreadable::Damaged) => Header::decode(&read()?),
            header => header,
        };
        let header = header.map_err(|why| unreadable(path, why))?;
        let rules = section(&file, RULES as u64, header.rules_len, header.rules_crc)
            .map_err(failed("read", path))?
            .and_then(|rules| String::from_utf8(rules).ok())
            .ok_or_else(|| Error::damaged(path, "the game's rules are damaged or cut off"))?;
        Self::new(path, file, writer, header, rules)
    }

    pub(super) fn new(
        path: &Path,
        file: Arc<File>,
        writer: Option<Writer>,
        header: Header,
        rules: String,
    ) -> Result<Self> {
        let log = section(&file, header.log_offset(), header.log_len, header.log_crc);
        let mut pending = Packed::default();
        pending.clear(header.width);
        Ok(Self {
            path: path.into(),
            file,
            rules,
            log: log.map_err(failed("read", path))?,
            committed: header.clone(),
            header,
            writer,
            pending,
            committing: None,
            pages: Pages::default(),
        })
    }

    /// Whether journal entries can be added to this file. If not, a new one must take its place.
    ///
    /// The file may be of an older format, or still be open in a writer that was taken for dead.
    pub fn is_current(&self) -> bool {
        self.header.version >= format::VERSION
            && self.writer().is_ok_and(|writer| !writer.may_have_rival())
    }

    pub(super) fn writer(&self) -> Result<&Writer> {
        let writer = self.writer.as_ref().filter(|writer| writer.is_of_this_process());
        writer.ok_or_else(|| self.unusable("this run is no longer the table's writer"))
    }

    pub fn width(&self) -> usize {
        self.header.width
    }

    /// The events of the windows that the table has been through, or `None` if they are damaged.
    pub fn log_of_events(&self) -> Option<Log> {
        match self.log.as_deref()? {
            [] => Some(Log::default()),
            bytes => Log::decode(&mut Decoder(bytes), u64::MAX),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The game whose values these are.
    pub fn game(&self) -> Result<Game> {
        let game = Game::from_stored(&self.rules);
        game.map_err(|error| self.unusable(format!("its game cannot be read: {error}")))
    }

    /// This table, if it is one of `game`.
    pub fn of_game(self, game: &Game) -> Result<Self> {
        if self.rules == game.to_string() {
            return Ok(self);
        }
        let (stored, named) = (self.game()?.brief(), game.brief());
        let problem = format!("this table holds the game {stored}, not {named}");
        Err(self.unusable(problem).with_remedy(Remedy::AnotherFile))
    }

    /// This table, if it is one of `game` or of a cousin.
    pub fn serving(self, game: &Game) -> Result<Self> {
        let form = |game: &Game| StandardForm::of(game).game;
        let is_cousin = self.game().is_ok_and(|own| own != *game && form(&own) == form(game));
        if is_cousin { Ok(self) } else { self.of_game(game) }
    }

    pub fn notes_mut(&mut self) -> &mut Notes {
        &mut self.header.notes
    }

    pub fn notes(&self) -> &Notes {
        &self.header.notes
    }

    pub fn is_writer(&self) -> bool {
        self.writer.as_ref().is_some_and(Writer::is_of_this_process)
    }

    /// Whether another run is writing this table.
    pub fn is_busy(&self) -> bool {
        !self.is_writer() && Lock::is_held(&self.path)
    }

    pub fn len(&self) -> u64 {
        self.header.heaps() + self.pending.len() as u64
    }

    /// The bytes of the file that count.
    pub fn bytes(&self) -> u64 {
        self.header.end()
    }

    /// A checksum of all that counts in the file, and of a `label`.
    pub fn checksum(&self, label: &str, watch: &Watch) -> Result<u32> {
        let mut sum = crc32fast::Hasher::new_with_initial(self.committed.checksum());
        sum.update(label.as_bytes());
        self.read_journal(watch, |entry| {
            sum.update(entry);
            Ok(())
        })?;
        Ok(sum.finalize())
    }

    pub fn journal_bytes(&self) -> u64 {
        self.header.journal_len
    }

    pub fn blocks(&self) -> usize {
        self.header.sums.crcs.len()
    }

    /// The bytes that may still be written on the disk where the file really is.
    pub fn available_space(&self) -> u64 {
        disk::room(&self.path)
    }

    /// The error for a table that cannot serve this request.
    pub fn unusable(&self, problem: impl Into<String>) -> Error {
        Error::table(&self.path, problem.into())
    }

    /// The error for damage that a repair can mend.
    pub fn damaged(&self, what: &str) -> Error {
        Error::damaged(&self.path, what)
    }

    /// The values of some of `heaps`, from the first on, as a copy that has passed its checksum.
    pub fn page(&mut self, heaps: Range<u64>) -> Result<Values<'_>> {
        let Self { file, header, pages, pending, path, .. } = self;
        let values = match heaps.start.checked_sub(header.heaps()) {
            Some(index) => pending.values().slice(index as usize..),
            None => pages.read(file, header, heaps.start).map_err(|fault| {
                block_error(path, header, (heaps.start / header.sums.block) as usize, fault)
            })?,
        };
        Ok(values.slice(..values.len().min((heaps.end - heaps.start) as usize)))
    }

    /// Shows the first `heaps` values through a map. They have passed no checksum.
    pub(super) fn view<T>(&mut self, heaps: u64, look: impl FnOnce(Values<'_>) -> T) -> Result<T> {
        self.flush()?;
        if heaps == 0 {
            return Ok(look(Values::U8(&[])));
        }
        let bytes = self.header.offset(0)..self.header.offset(heaps);
        let width = self.header.width;
        self.view_bytes(bytes, |bytes| look(Values::from_bytes(bytes, width)))
    }

    pub(super) fn view_bytes<T>(
        &self,
        bytes: Range<u64>,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let found =
            map::view(&self.file, bytes.clone(), look).map_err(failed("read", &self.path))?;
        match found {
            Some(found) => Ok(found),
            None if self.size()? < bytes.end => Err(self.damaged("the file is cut off")),
            None => {
                let cause =
                    io::Error::other("the file was overwritten meanwhile, or the disk failed");
                Err(failed("read", &self.path)(cause))
            }
        }
    }

    /// The bytes in the file, whether they count or not.
    pub(super) fn size(&self) -> Result<u64> {
        Ok(self.file.metadata().map_err(failed("read", &self.path))?.len())
    }

    /// Reads the blocks of the first `heaps` values afresh, and holds them to their checksums.
    pub fn check(&mut self, heaps: u64, mut tick: impl FnMut(u64) -> Result<()>) -> Result<()> {
        self.flush()?;
        for block in 0..heaps.div_ceil(self.header.sums.block) as usize {
            if block > 0 {
                tick(self.header.sums.heaps_of(block).start)?;
            }
            self.check_block(block)?;
        }
        Ok(())
    }

    pub(super) fn check_block(&mut self, block: usize) -> Result<()> {
        let checked = self.pages.check(&self.file, &self.header, block);
        checked.map_err(|fault| block_error(&self.path, &self.header, block, fault))
    }

    /// Checks that both copies of the header are sound.
    pub fn check_copies(&self) -> Result<()> {
        // A run may be writing one of them at this moment.
        for _ in 0..5 {
            if self.has_sound_copies()? {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Err(self.damaged("one of the two copies of the header is damaged"))
    }

    pub fn has_sound_copies(&self) -> Result<bool> {
        let start = read_start(&self.file).map_err(failed("read", &self.path))?;
        Ok(start.chunks(COPY).all(|copy| Header::decode(copy).is_ok()))
    }

    /// Shows a private copy of each entry of the journal, and tells whether all of them were sound.
    pub fn read_journal(
        &self,
        watch: &Watch,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<bool> {
        let (mut at, end) =
            (self.header.offset(self.header.heaps()), self.header.end().min(self.size()?));
        let read = |bytes: &mut [u8], at| {
            map::read_at(&self.file, bytes, at).map_err(failed("read", &self.path))
        };
        let mut entry = watch.list("an entry of the window's journal");
        while at + FRAME as u64 <= end {
            let mut frame = [0u32; 2];
            read(bytemuck::bytes_of_mut(&mut frame), at)?;
            let [len, crc] = frame;
            at += FRAME as u64;
            if len == 0 || at + u64::from(len) > end {
                return Ok(false);
            }
            entry.resize(len as usize, 0)?;
            read(&mut entry, at)?;
            at += u64::from(len);
            if crc32fast::hash(&entry) != crc {
                return Ok(false);
            }
            visit(&entry)?;
        }
        Ok(at == self.header.end())
    }
}

fn block_error(path: &Path, header: &Header, block: usize, fault: Fault) -> Error {
    let problem = match fault {
        Fault::Checksum => "its checksum is wrong",
        Fault::Cut => "the file is cut off",
        Fault::Io(error) => return failed("read", path)(error),
    };
    let Range { start, end } = header.sums.heaps_of(block);
    Error::damaged(
        path,
        format_args!("block {block} (heaps {start} to {}) is damaged: {problem}", end - 1),
    )
}
