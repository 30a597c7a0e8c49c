//! Joining the shards of a survey.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::findings::Findings;
use super::folder::{Folder, files_in};
use super::head::{Checksum, Head};
use super::row::Status;
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::shard::Shard;

/// How many missing shards are named.
const NAMED: usize = 20;

/// Joins the shards in `sources`, which are their JSON files or folders that hold them, and writes
/// the tables of the whole survey into `folder`. The rows that are there already stay.
///
/// It fails unless every shard is there, finished, unchanged and of the same survey.
pub(crate) fn merge(
    sources: &[PathBuf],
    folder: &Path,
    settings: &Settings,
    note: &dyn Fn(&str),
) -> Result<Findings> {
    let mut paths = Vec::new();
    for source in sources {
        paths.extend(shard_files(source)?);
    }
    let (head, rows) = join(&paths, settings).map_err(|error| error.about("cannot merge"))?;
    let mut folder = Folder::open(folder, (head, rows), &paths, settings.watch(), note)?;
    folder.take_in_earlier_work()?;
    folder.write_tables()
}

fn shard_files(source: &Path) -> Result<Vec<PathBuf>> {
    if !source.is_dir() {
        return Ok(vec![source.into()]);
    }
    let files = files_in(source, |name| name.starts_with("shard-") && name.ends_with(".json"))?;
    if files.is_empty() { Err(fault(source, "it holds no shard-*.json")) } else { Ok(files) }
}

fn join(paths: &[PathBuf], settings: &Settings) -> Result<(Head, Rows)> {
    let mut parts = Vec::new();
    for path in paths {
        parts.push(Part::read(path, settings)?);
    }
    // Of two copies of a row, the first is kept, and format 1 has fewer columns.
    parts.sort_by_key(|part| Reverse(part.findings.head.version));
    let mut shards: BTreeMap<u32, &Part> = BTreeMap::new();
    for part in &parts {
        let copy = shards.entry(part.shard.index()).or_insert(part);
        parts[0].check_fits(part)?;
        copy.check_agrees_with(part)?;
    }
    let first = parts.first().ok_or_else(|| Error::mismatch("no shards were given"))?;
    let count = first.shard.count();
    let missing = (1..=count).filter(|index| !shards.contains_key(index));
    let listed: Vec<_> = missing.take(NAMED).map(|index| format!("{index}/{count}")).collect();
    if !listed.is_empty() {
        let absent = count as usize - shards.len();
        let more = if absent > listed.len() { ", ..." } else { "" };
        let listed = listed.join(", ");
        return Err(Error::mismatch(format!("{absent} of {count} shards missing: {listed}{more}")));
    }

    let mut order = settings.watch().list("the order of the rows");
    for part in shards.values() {
        let positions = part.findings.head.positions.iter().enumerate();
        order.extend(positions.map(|(place, &position)| (position, &part.findings.rows, place)))?;
    }
    order.sort_unstable_by_key(|&(position, ..)| position);
    let (mut rows, mut codes) = (Rows::new(settings.watch()), Checksum::default());
    rows.reserve(order.len())?;
    for &(_, source, place) in order.iter() {
        let row = source.get(place);
        codes.add(&row.game);
        rows.add(row)?;
    }
    let Head { scope, outcomes, .. } = &first.findings.head;
    if rows.len() != scope.games || codes.value() != scope.games_crc32 {
        return Err(Error::mismatch("the shards' rows are not the games of their survey"));
    }
    let mut head = Head::new(scope.clone(), None, *outcomes);
    for part in &parts {
        head.add_subsets(&part.findings.head.subsets);
        // A copy may have gone further, and a shard may hold rows of earlier surveys.
        let is_taken = std::ptr::eq(shards[&part.shard.index()], part);
        for place in if is_taken { part.findings.head.asked() } else { 0 }..part.findings.rows.len()
        {
            rows.add(part.findings.rows.get(place))?;
        }
    }
    Ok((head, rows))
}

/// A shard's file.
struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    findings: Findings,
}

impl<'a> Part<'a> {
    fn read(path: &'a Path, settings: &Settings) -> Result<Self> {
        let findings = Findings::read(path, settings)?;
        let Some(shard) = findings.head.shard else {
            return Err(fault(path, "this is a whole survey, not a shard"));
        };
        if findings.head.asked() > findings.rows.len() {
            return Err(fault(path, "some of its rows are missing"));
        }
        if !findings.head.complete || findings.asked().any(|row| row.status == Status::Pending) {
            return Err(fault(path, format!("shard {shard} is unfinished; run it again")));
        }
        Ok(Self { path, shard, findings })
    }

    fn check_fits(&self, other: &Self) -> Result<()> {
        let (ours, theirs) = (&self.findings.head, &other.findings.head);
        let conflict = if self.shard.count() != other.shard.count() {
            "they divide the survey into different numbers of shards"
        } else if ours.scope.games_crc32 != theirs.scope.games_crc32 {
            "they come from different lists of games"
        } else if ours.outcomes != theirs.outcomes {
            "one has the periods of outcomes, and the other those of nim-values"
        } else if ours.scope != theirs.scope {
            "they were run with different limits"
        } else {
            return Ok(());
        };
        Err(self.conflict(other, conflict))
    }

    /// Two copies of a shard may differ in how far they go, but in nothing else.
    fn check_agrees_with(&self, copy: &Self) -> Result<()> {
        let mut pairs = self.findings.asked().zip(copy.findings.asked());
        if !std::ptr::eq(self, copy)
            && pairs.any(|(a, b)| a.game != b.game || a.contradiction(&b).is_some())
        {
            return Err(self.conflict(copy, "they are the same shard with different rows"));
        }
        Ok(())
    }

    fn conflict(&self, other: &Self, conflict: &str) -> Error {
        fault(self.path, format!("it conflicts with {}: {conflict}", other.path.display()))
    }
}

fn fault(path: &Path, problem: impl std::fmt::Display) -> Error {
    Error::mismatch(problem).about(path.display())
}
