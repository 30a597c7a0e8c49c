//! The record from which a survey resumes: lines of JSON, each with its checksum.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::row::Row;
use crate::error::{Error, Result};
use crate::table::Lock;
use crate::watch::Watch;

const VERSION: u32 = 2;

/// The last key of a line. Its value is the CRC-32 of the bytes before it.
const CHECKSUM_KEY: &str = ",\"crc32\":";

/// The work that one standard form has had, however often the survey was stopped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    /// The heaps that were reached.
    pub heaps: u64,
    pub seconds: f64,
    /// The score by which it has its share of a total time, once that is known.
    pub score: Option<u32>,
}

impl Effort {
    pub fn time(self) -> Duration {
        Duration::try_from_secs_f64(self.seconds).unwrap_or_default()
    }

    pub fn raise(&mut self, other: Self) {
        self.heaps = self.heaps.max(other.heaps);
        self.seconds = self.seconds.max(other.seconds);
        self.score = other.score.or(self.score);
    }
}

/// What was known about one standard form when a line was written.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub standard: String,
    heaps: u64,
    seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
    /// The rows of its games, or none if they are still to be derived.
    pub rows: Vec<Row>,
}

impl Entry {
    pub fn new(standard: String, Effort { heaps, seconds, score }: Effort, rows: Vec<Row>) -> Self {
        Self { standard, heaps, seconds, score, rows }
    }

    pub fn effort(&self) -> Effort {
        Effort { heaps: self.heaps, seconds: self.seconds, score: self.score }
    }
}

/// The part of a total time that one list of games has spent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Spent {
    pub games_crc32: u32,
    pub total_seconds: f64,
}

/// What a sound line says.
pub(super) enum Line {
    Entry(Entry),
    Spent(Spent),
    /// A later format is left for the program that wrote it.
    Later,
}

#[derive(Deserialize)]
struct Version {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

impl Line {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let Version { version } = serde_json::from_slice(bytes).ok()?;
        let entry = || serde_json::from_slice::<Entry>(bytes).ok();
        let spent = || serde_json::from_slice(bytes).ok().map(Self::Spent);
        match (version, checksum_holds(bytes)) {
            // Format 1 has no checksums, so only the extent of its work is believed.
            (1, None) => Some(Self::Entry(Entry { rows: Vec::new(), ..entry()? })),
            (VERSION, Some(true)) => entry().map(Self::Entry).or_else(spent),
            (_, Some(true)) => Some(Self::Later),
            _ => None,
        }
    }
}

/// Whether a line has the checksum that it states, if it states one.
fn checksum_holds(line: &[u8]) -> Option<bool> {
    let (content, rest) = line.split_at(memchr::memmem::rfind(line, CHECKSUM_KEY.as_bytes())?);
    Some(rest.trim_ascii_end() == ending(content).as_bytes())
}

fn ending(content: &[u8]) -> String {
    format!("{CHECKSUM_KEY}{}}}", crc32fast::hash(content))
}

/// A line that was changed, or torn by a crash.
pub(super) struct Damaged {
    number: usize,
    bytes: Range<u64>,
}

/// Gives `visit` each sound line of the journal at `path`, and says where the others are.
pub(super) fn read(
    path: &Path,
    watch: &Watch,
    mut visit: impl FnMut(Line) -> Result<()>,
) -> Result<Vec<Damaged>> {
    /// The memory for a line and for what it is parsed into, as a multiple of its length.
    const BYTES_PER_BYTE: u64 = 6;
    let failed = || Error::io(format!("cannot read {}", path.display()));
    let mut file = BufReader::new(File::open(path).map_err(failed())?);
    let (mut line, mut lease) = (Vec::new(), watch.empty_lease());
    let (mut damaged, mut start) = (watch.list("the damaged lines of a journal"), 0);
    for number in 1.. {
        line.clear();
        while line.last() != Some(&b'\n')
            && (&mut file).take(1 << 16).read_until(b'\n', &mut line).map_err(failed())? > 0
        {
            let what = format_args!("line {number} of {}", path.display());
            lease.resize(lease.bytes().max(BYTES_PER_BYTE * line.len() as u64), what)?;
        }
        let text = line.strip_suffix(b"\n").unwrap_or(&line);
        match Line::parse(text) {
            Some(line) => visit(line)?,
            None if line.is_empty() => break,
            None if text.trim_ascii().is_empty() => {}
            None => damaged.push(Damaged { number, bytes: start..start + text.len() as u64 })?,
        }
        start += line.len() as u64;
    }
    Ok(damaged.into_vec())
}

/// A journal that is open for writing. Its lock also covers the survey's tables of rows.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
    lock: Lock,
}

impl Journal {
    /// Opens or starts a journal, unless another survey is writing it.
    pub fn open(path: &Path, watch: &Watch) -> Result<Self> {
        let failed = || Error::io(format!("cannot use {}", path.display()));
        let open = || File::options().append(true).create(true).open(path).map_err(failed());
        open()?;
        let Some(lock) = Lock::acquire(path, watch)? else {
            let problem = "another survey is at work here; wait for it, or use another folder";
            return Err(Error::table(path, problem));
        };
        let journal = Self { file: open()?, path: path.into(), lock };
        // The last line may be torn.
        journal.append(b"\n").map(|()| journal)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if another survey has taken this one's place.
    pub fn check_is_ours(&self) -> Result<()> {
        self.lock.check()
    }

    /// Adds a line.
    pub fn record(&self, content: &impl Serialize) -> Result<()> {
        let line = Versioned { version: VERSION, content };
        let mut line = serde_json::to_vec(&line).expect("a line is plain data");
        line.pop();
        line.extend(ending(&line).bytes().chain(*b"\n"));
        self.append(&line)
    }

    /// Threads need no lock for this, since it is one write.
    fn append(&self, bytes: &[u8]) -> Result<()> {
        self.check_is_ours()?;
        let failed = |error| Error::io(format!("cannot write {}", self.path.display()))(error);
        (&self.file).write_all(bytes).map_err(failed)
    }

    /// Writes spaces over the `damaged` lines, and says so if there are any.
    pub fn blank(&self, damaged: &[Damaged]) -> Result<Option<String>> {
        let [first, more @ ..] = damaged else { return Ok(None) };
        self.check_is_ours()?;
        let blank = || {
            let mut file = File::options().write(true).open(&self.path)?;
            for Damaged { bytes, .. } in damaged {
                file.seek(SeekFrom::Start(bytes.start))?;
                io::copy(&mut io::repeat(b' ').take(bytes.end - bytes.start), &mut file)?;
            }
            Ok(())
        };
        let (path, first) = (self.path.display(), first.number);
        blank().map_err(Error::io(format!("cannot write {path}")))?;
        let more = if more.is_empty() { "".into() } else { format!(" and {} more", more.len()) };
        Ok(Some(format!("{path}: dropped damaged line {first}{more}")))
    }
}
