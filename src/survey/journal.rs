//! The record of finished work, from which a survey resumes: a line of JSON for each attempt.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Row;
use crate::table::{Locked, try_lock};
use crate::{Error, Result};

const VERSION: u32 = 1;

/// What is known about one family.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    version: u32,
    pub standard: String,
    /// The heaps of the standard form that the rows rest on.
    pub heaps: u64,
    /// The time spent on the family, over all sittings.
    pub seconds: f64,
    pub rows: Vec<Row>,
}

impl Entry {
    pub fn new(standard: String) -> Self {
        Self { version: VERSION, standard, heaps: 0, seconds: 0.0, rows: Vec::new() }
    }
}

pub(super) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens or starts a journal, and gives the latest entry of each standard form.
    ///
    /// A line that was torn by a crash is passed over, so that its work is done again.
    pub fn open(path: &Path) -> Result<(Self, HashMap<String, Entry>)> {
        let failed = || Error::io(format!("cannot use {}", path.display()));
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(failed())?;
        if try_lock(&file, false) == Locked::Theirs {
            let problem = "another survey is at work here; wait for it, or use another folder";
            return Err(Error::Table { path: path.into(), problem: problem.into() });
        }
        let mut entries = HashMap::new();
        for line in BufReader::new(&file).split(b'\n') {
            let entry = serde_json::from_slice::<Entry>(&line.map_err(failed())?).ok();
            if let Some(entry) = entry.filter(|entry| entry.version == VERSION) {
                entries.insert(entry.standard.clone(), entry);
            }
        }
        (&file).write_all(b"\n").map_err(failed())?;
        Ok((Self { file, path: path.into() }, entries))
    }

    /// Adds an entry. Threads need no lock for this, since each line is appended in one write.
    pub fn record(&self, entry: &Entry) -> Result<()> {
        let mut line = serde_json::to_vec(entry).expect("an entry is plain data");
        line.push(b'\n');
        let failed = Error::io(format!("cannot write {}", self.path.display()));
        (&self.file).write_all(&line).map_err(failed)
    }
}
