//! Reading what is left of a damaged table, and putting a mended one in its place.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::file::{self, TableFile, failed, section, unreadable};
use super::format::{self, Header, RULES, Unreadable};
use super::lock::{Draft, behind_links};
use super::map;
use super::scan::{Piece, Scan};
use super::write::create;
use super::writer::read_start;
use crate::error::{Error, ErrorKind, Result};
use crate::rules::Game;
use crate::values::Values;
use crate::watch::{Progress, Watch};

/// Without a header, the rules and the log are sought in so many bytes.
const FRONT_BYTES: u64 = 1 << 20;

/// The values are then known by so many first ones.
const FIRST_VALUES: u64 = 24;

/// A journal starts with a state, which is shorter than this.
const LONGEST_STATE: usize = 1 << 24;

/// Rules up to this long are searched for one wrong byte.
const LONGEST_SEARCHED: usize = 1 << 10;

/// Rules up to this long are sought among all octal codes.
const LONGEST_GUESSED: usize = 8;

/// A table that is open for repair, as its writer. Nothing has been written.
pub(crate) struct Salvaged {
    pub file: TableFile,
    pub game: Game,
    /// Whether both copies of the header are damaged, so that it was inferred from the rest.
    pub has_lost_header: bool,
    pub has_damaged_rules: bool,
}

impl Salvaged {
    /// Opens the table at `path`. If a game is `named`, the table must be of that game.
    pub fn open(path: &Path, named: Option<&Game>, watch: &Watch) -> Result<Self> {
        let (file, writer) = file::open(path, Some(watch))?;
        let start = read_start(&file).map_err(failed("read", path))?;
        let front = read_front(&file).map_err(failed("read", path))?;
        let no_rules =
            || Error::table(path, "the game's rules are lost; to repair it, name its game");
        let decoded = Header::decode(&start);
        let (mut file, has_damaged_rules) = match decoded.clone() {
            Ok(header) => {
                let stored = section(&file, RULES as u64, header.rules_len, header.rules_crc);
                let stored = stored.map_err(failed("read", path))?;
                let has_damaged_rules = stored.is_none();
                let rules = stored.or_else(|| find_rules(&header, &front, named));
                let rules = rules.and_then(|rules| String::from_utf8(rules).ok());
                (
                    TableFile::new(path, file, writer, header, rules.ok_or_else(no_rules)?)?,
                    has_damaged_rules,
                )
            }
            Err(why) => {
                let rules = match (why, stored_game(&front)) {
                    (Unreadable::Newer(_), _) | (Unreadable::Foreign, None) => {
                        return Err(unreadable(path, why));
                    }
                    (_, stored) => stored.as_ref().or(named).ok_or_else(no_rules)?.to_string(),
                };
                (TableFile::new(path, file, writer, Header::new(&rules, &[], 1), rules)?, false)
            }
        };
        let game = file.game()?;
        if let Err(why) = decoded {
            let has_values = file.infer_header(&game, &start, &front, watch)?;
            if !has_values && why == Unreadable::Foreign {
                return Err(unreadable(path, why));
            }
        }
        if let Some(named) = named {
            file = file.serving(named)?;
        }
        Ok(Self { file, game, has_lost_header: decoded.is_err(), has_damaged_rules })
    }
}

/// The first bytes after the header.
fn read_front(file: &File) -> io::Result<Vec<u8>> {
    let len = file.metadata()?.len().saturating_sub(RULES as u64).min(FRONT_BYTES);
    let mut front = vec![0; len as usize];
    map::read_at(file, &mut front, RULES as u64).map(|()| front)
}

/// The game whose rules start `front`, if they are written as a table writes them.
fn stored_game(front: &[u8]) -> Option<Game> {
    let rules = str::from_utf8(front.split(|&byte| byte == 0).next()?).ok()?;
    let game = Game::from_stored(rules).ok()?;
    (game.to_string() == rules).then_some(game)
}

/// The rules that have the checksum in `header`: the `named` ones, the damaged ones at the start of
/// `front` with one byte changed, or a short code.
fn find_rules(header: &Header, front: &[u8], named: Option<&Game>) -> Option<Vec<u8>> {
    let len = header.rules_len;
    let fits = |rules: &Vec<u8>| {
        rules.len() == len && crc32fast::hash(&format::padded(rules)) == header.rules_crc
    };
    let stored = front.get(..len).filter(|_| len <= LONGEST_SEARCHED).unwrap_or_default();
    let changed = (0..stored.len()).flat_map(|at| {
        (b' '..=b'~').map(move |byte| [&stored[..at], &[byte], &stored[at + 1..]].concat())
    });
    let digits = len.saturating_sub(2);
    let count = if len <= LONGEST_GUESSED { 8u32.pow(digits as u32) } else { 0 };
    let codes =
        (0..count).flat_map(|code| [0, 4].map(|first| format!("{first}.{code:0digits$o}").into()));
    named
        .map(|game| game.to_string().into_bytes())
        .into_iter()
        .chain(changed)
        .chain(codes)
        .find(fits)
}

impl TableFile {
    /// Finds where the values start by the first of them, and where they end by the journal's first
    /// entry. Says whether there are any. Their checksums are taken from the damaged `start`.
    fn infer_header(
        &mut self,
        game: &Game,
        start: &[u8],
        front: &[u8],
        watch: &Watch,
    ) -> Result<bool> {
        let mut first = Vec::new();
        for heap in 0..FIRST_VALUES {
            first.push(game.value_by_definition(heap, |part| first[part]));
        }
        let after_rules = front.get(self.rules.len().next_multiple_of(64)..).unwrap_or_default();
        let patterns = [1, 2, 4].map(|width| {
            let mut bytes = vec![0; first.len() * width];
            Values::U32(&first).write_at_width(width, &mut bytes);
            bytes
        });
        let found = (0..after_rules.len()).step_by(64).find_map(|at| {
            let pattern = patterns.iter().find(|pattern| after_rules[at..].starts_with(pattern))?;
            Some((at, pattern.len() / first.len()))
        });
        let Some((log_len, width)) = found else { return Ok(false) };
        (self.header.log_len, self.header.width) = (log_len, width);
        self.log.take_if(|_| log_len > 0);
        let rest = self.header.offset(0)..self.size()?;
        let values =
            self.view_bytes(rest.clone(), |rest| Scan::new(rest, watch).seek(0, LONGEST_STATE))??;
        self.header.take_sums(start, (values / width) as u64);
        self.header.journal_len = rest.end - rest.start - values as u64;
        self.pending.clear(width);
        Ok(true)
    }

    /// The stretches of heaps whose blocks are cut off or fail their checksums, in order.
    pub fn damaged_heaps(&mut self, watch: &Watch) -> Result<Vec<Range<u64>>> {
        let mut stretches: Vec<Range<u64>> = Vec::new();
        for block in 0..self.blocks() {
            let heaps = self.header.sums.heaps_of(block);
            watch.look(Progress::heaps(heaps.start, "checksums").of(self.len()))?;
            match (self.check_block(block), stretches.last_mut()) {
                (Ok(()), _) => {}
                (Err(error), _) if error.kind() != ErrorKind::Damaged => return Err(error),
                (_, Some(last)) if last.end == heaps.start => last.end = heaps.end,
                _ => stretches.push(heaps),
            }
        }
        Ok(stretches)
    }

    /// Shows all of the journal, sound or not. If it is cut off, its last piece is a damaged one.
    pub fn salvage_journal(
        &self,
        watch: &Watch,
        mut visit: impl FnMut(Piece<'_>) -> Result<()>,
    ) -> Result<()> {
        let (start, end, size) = (self.header.offset(self.len()), self.header.end(), self.size()?);
        if start < end.min(size) {
            self.view_bytes(start..end.min(size), |bytes| {
                Scan::new(bytes, watch).pieces(&mut visit)
            })??;
        }
        if start < end && size < end { visit(Piece::Damaged(&[])) } else { Ok(()) }
    }

    /// Starts an empty table of the same game as a draft of this one, with `log` for its events.
    pub fn start_spare(&self, width: usize, log: Vec<u8>, watch: &Watch) -> Result<Draft> {
        let spare = self.writer()?.draft()?;
        create(spare.path(), &self.rules, width, log, watch).map(|()| spare)
    }

    /// Puts `spare` in this table's place. With `keep`, this file stays under a name that is given.
    pub fn give_way(self, mut spare: Draft, keep: bool) -> Result<Option<PathBuf>> {
        spare.reopen().map_err(failed("write", &self.path))?;
        let kept = keep.then(|| self.keep()).transpose().map_err(failed("keep", &self.path))?;
        self.writer()?.publish(spare).map(|_| kept)
    }

    /// Gives the file a second name, `NAME.damaged`, or else the first that is free.
    fn keep(&self) -> io::Result<PathBuf> {
        let target = behind_links(&self.path);
        let names = (1..).map(|number| {
            let mut name = target.clone().into_os_string();
            name.push(if number == 1 { ".damaged".into() } else { format!(".damaged-{number}") });
            PathBuf::from(name)
        });
        let name =
            names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        if fs::hard_link(&target, &name).is_err() {
            // Some file systems have no links.
            let mut copy = File::create_new(&name)?;
            let copied =
                io::copy(&mut File::open(&target)?, &mut copy).and_then(|_| copy.sync_all());
            copied.or_else(|error| fs::remove_file(&name).and(Err(error)))?;
        }
        Ok(name)
    }
}
