//! Where a run stands, and what its heaps so far say.

use serde::Serialize;

use super::window::WindowInfo;
use crate::period::{Certificate, Verdict, VerdictKeys};
use crate::rules::Game;
use crate::stats::{HeapSet, Record, Stats};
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
    /// How far the run would get, unless its period is proved.
    pub(crate) outlook: Option<Outlook>,
    /// A heuristic for an open game with few rare heaps: the lower, the sooner a period is likely.
    pub(crate) score: Option<u32>,
    /// Why the window that was asked for has not begun, in words.
    pub(crate) window_delay: Option<String>,
    /// What has happened so far, in the order of the heaps. Only an octal game that splits has events.
    pub(crate) events: Vec<Event>,
}

/// The heaps that a run would reach at its present pace.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Outlook {
    pub day: u64,
    /// In thirty days.
    pub month: u64,
    /// Whether each heap is taken to cost in proportion to its size, and not the same as the last.
    pub slows: bool,
}

impl Outlook {
    pub(super) fn of(game: &Game, info: &Info, stats: &Stats) -> Option<Self> {
        if info.verdict.proved().is_some() || info.heaps_per_second == 0 {
            return None;
        }
        let has_settled = |rare: &HeapSet| rare.last.unwrap_or(0) < stats.last_heap / 2;
        let has_few_moves = game.most_parts() <= 1 && game.most_taken().is_some();
        let slows = !(has_few_moves
            || info.window.is_some()
            || stats.rare_heaps.as_ref().is_some_and(has_settled));
        let (heaps, cost) = (stats.last_heap as f64 + 1.0, 1.0 / info.heaps_per_second as f64);
        let after = |days: f64| {
            let seconds = days * 86_400.0;
            if !slows {
                return (heaps + seconds / cost) as u64;
            }
            // The rate may be a mean over all heaps, of which the last cost twice as much.
            let cost = cost.max(2.0 * info.seconds / heaps);
            (heaps * (heaps + 2.0 * seconds / cost)).sqrt() as u64
        };
        Some(Self { day: after(1.0), month: after(30.0), slows })
    }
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
