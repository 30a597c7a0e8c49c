//! What a survey's JSON file says before its rows.

use serde::{Deserialize, Serialize};

use super::subsets::{Longest, Subsets};
use crate::shard::Shard;

/// The format of a survey of nim-values that has no range of sets.
const PLAIN_VERSION: u32 = 2;

/// The format of the others, which earlier programs would misread.
pub(super) const LATEST_VERSION: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Head {
    pub version: u32,
    /// The name and version of the program that wrote it. Format 1 has none.
    pub program: Option<String>,
    #[serde(flatten)]
    pub scope: Scope,
    pub shard: Option<Shard>,
    /// Whether each game that was asked for is solved or has used its budget.
    pub complete: bool,
    /// The checksum of everything else, and of the rows. Format 1 has none.
    pub crc32: Option<u32>,
    /// Whether the rows describe wins and losses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outcomes: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subsets: Vec<Subsets>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub longest: Vec<Longest>,
    /// For a shard, the place in the whole survey of each game that it was dealt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<usize>,
}

/// What all shards of one survey agree on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Scope {
    pub limit: Option<u64>,
    /// Whole milliseconds, which JSON keeps exactly.
    pub time_ms: Option<u64>,
    pub total_time_ms: Option<u64>,
    #[serde(default)]
    pub window: bool,
    /// The number of games that were asked for, and the checksum of their codes.
    pub games: usize,
    pub games_crc32: u32,
}

impl Head {
    /// The keys of a survey's JSON file, but for its two long lists.
    pub const KEYS: [&str; 14] = [
        "version",
        "program",
        "limit",
        "time_ms",
        "total_time_ms",
        "window",
        "games",
        "games_crc32",
        "shard",
        "complete",
        "crc32",
        "outcomes",
        "subsets",
        "longest",
    ];

    /// The head of a survey that has yet to be done.
    pub fn new(scope: Scope, shard: Option<Shard>, outcomes: bool) -> Self {
        Self {
            version: if outcomes { LATEST_VERSION } else { PLAIN_VERSION },
            program: Some(concat!("sprague ", env!("CARGO_PKG_VERSION")).into()),
            scope,
            shard,
            complete: false,
            crc32: None,
            outcomes,
            subsets: Vec::new(),
            longest: Vec::new(),
            positions: Vec::new(),
        }
    }

    /// Adds ranges of sets whose longest periods are to be given.
    pub fn add_subsets(&mut self, ranges: &[Subsets]) {
        for &range in ranges {
            self.version = LATEST_VERSION;
            if !self.subsets.iter().any(|known| known.extends(range)) {
                self.subsets.retain(|&known| !range.extends(known));
                self.subsets.push(range);
            }
        }
    }

    /// The number of games that were asked for. Their rows come first.
    pub fn asked(&self) -> usize {
        if self.shard.is_some() { self.positions.len() } else { self.scope.games }
    }

    /// The checksum of a file with this head, given that of its rows.
    ///
    /// It covers the content and not its layout, so the file may be indented or copied as text.
    pub fn checksum(&self, rows: &Checksum) -> u32 {
        let Self { version, program, scope, shard, complete, positions, .. } = self;
        let mut all = Checksum::default();
        all.add_json(&(version, program, scope, shard, complete, positions));
        if self.outcomes || !self.subsets.is_empty() || !self.longest.is_empty() {
            all.add_json(&(self.outcomes, &self.subsets, &self.longest));
        }
        all.0.combine(&rows.0);
        all.value()
    }
}

/// The CRC-32 of some lines.
#[derive(Clone, Default)]
pub(super) struct Checksum(crc32fast::Hasher, Vec<u8>);

impl Checksum {
    pub fn add(&mut self, line: &str) {
        self.0.update(line.as_bytes());
        self.0.update(b"\n");
    }

    pub fn add_json(&mut self, value: &impl Serialize) {
        let Self(hasher, line) = self;
        line.clear();
        serde_json::to_writer(&mut *line, value).expect("this is plain data");
        line.push(b'\n');
        hasher.update(line);
    }

    pub fn value(&self) -> u32 {
        self.0.clone().finalize()
    }
}

/// The name, without its ending, of the files of a shard or of a whole survey.
pub(super) fn file_stem(shard: Option<Shard>) -> String {
    shard.map_or("survey".into(), |shard| format!("shard-{}-of-{}", shard.index(), shard.count()))
}
