//! Where a run stands, and what its heaps so far say.

use serde::Serialize;

use super::window::WindowInfo;
use crate::period::{Certificate, Verdict, VerdictKeys};
use crate::stats::{Record, Stats};
use crate::table::Event;

/// Where a run stands. It serializes as `sprague run --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The code of the game.
    pub(crate) game: String,
    /// The last heap that is stored, or that the window has passed.
    pub last_heap: Option<u64>,
    /// As [`Run::heaps_computed`](crate::Run::heaps_computed) gives it.
    pub(crate) heaps_computed: u64,
    /// Whether another run is writing the table now.
    pub(crate) running: bool,
    /// Whether the run keeps only a window, or will once the game's rare heaps have settled.
    ///
    /// It serializes as the `kind`, which is `window` or `full`.
    #[serde(rename = "kind", serialize_with = "kind")]
    pub(crate) wants_window: bool,
    /// The window, once it has begun.
    pub window: Option<WindowInfo>,
    /// Bytes for each stored value.
    pub(crate) bytes_per_value: usize,
    /// The size of the table's file, or 0 in memory.
    pub(crate) bytes: u64,
    /// The time spent computing the table, over all runs.
    pub(crate) seconds: f64,
    /// The rate when the table last grew.
    pub(crate) heaps_per_second: u64,
    /// What is known of a period so far.
    #[serde(skip)]
    pub verdict: Verdict,
    /// The verdict, unless the latest heaps were never searched.
    #[serde(flatten)]
    pub(crate) verdict_keys: VerdictKeys,
}

fn kind<S: serde::Serializer>(wants_window: &bool, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(if *wants_window { "window" } else { "full" })
}

/// All that the heaps of a run say. It serializes as `sprague info --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Where the run stands.
    #[serde(flatten)]
    pub(crate) info: Info,
    /// It is proved that any period has preperiod + period >= this. It is `None` once one is proved.
    pub(crate) lower_bound: Option<u64>,
    pub(super) certificate: Option<Certificate>,
    /// The figures of all heaps so far, if there is a heap.
    #[serde(flatten, serialize_with = "stats_keys")]
    pub(crate) stats: Option<Stats>,
    /// Why the window that was asked for has not begun, in words.
    pub(crate) window_delay: Option<String>,
    /// What has happened so far, in the order of the heaps. Only an octal game that splits has events.
    pub(crate) events: Vec<Event>,
}

/// The figures under one key, and the chief ones again beside it.
fn stats_keys<S: serde::Serializer>(stats: &Option<Stats>, to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Keys<'a> {
        stats: Option<&'a Stats>,
        mask: Option<u64>,
        max_value: Option<u128>,
        max_heap: Option<u64>,
        records: Option<&'a [Record]>,
    }
    let stats = stats.as_ref();
    let keys = Keys {
        stats,
        mask: stats.and_then(|stats| Some(stats.mask?.bits())),
        max_value: stats.map(|stats| stats.max_value),
        max_heap: stats.map(|stats| stats.max_heap),
        records: stats.and_then(|stats| stats.records.as_deref()),
    };
    keys.serialize(to)
}
