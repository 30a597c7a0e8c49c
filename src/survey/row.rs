//! What a survey found out about one game.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Put before a code, it keeps a spreadsheet from reading the code as a number.
pub(crate) const SPREADSHEET_PREFIX: &str = "game ";

/// The notes of rows that stop short of the last heap.
pub(super) const OUT_OF_TIME: &str = "out of time";
pub(super) const UNFINISHED: &str = "unfinished";

/// How far a survey got with a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The period is proved.
    Proved,
    /// A period shows, but it is only a guess.
    Apparent,
    /// No period shows.
    None,
    /// The game could not be read or computed.
    Error,
    /// The survey was stopped before it came to this game.
    #[default]
    Pending,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One game's line of a survey. Its figures describe the heaps below `heaps_computed`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The plain code, or the text that could not be read as a game.
    pub game: String,
    /// Whether a period is proved.
    pub status: Status,
    /// The least period.
    pub period: Option<u64>,
    /// The least heap from which the period holds.
    pub preperiod: Option<u64>,
    /// What the values gain over one period.
    pub saltus: Option<u64>,
    /// The number of heaps, from 0. For a proved period, those that the proof needs.
    pub heaps_computed: Option<u64>,
    /// The largest value.
    pub max_value: Option<u64>,
    /// The first heap that has it.
    pub max_heap: Option<u64>,
    /// The bits of the standard form's best mask, for an octal game that splits heaps.
    pub mask: Option<u64>,
    /// Whether that mask counts the heap's parity too.
    pub mask_uses_parity: Option<bool>,
    /// How many heaps are rare under it, heap 0 counted.
    pub rare_heaps: Option<u64>,
    /// The last of them.
    pub last_rare_heap: Option<u64>,
    /// The game that was computed in this one's place. It is absent only for unreadable text.
    pub standard_form: Option<String>,
    /// Heap n of the standard form has the value of heap n + `shift` of this game.
    pub shift: Option<u64>,
    /// What went wrong, or why the row stops short of the limit.
    pub note: Option<String>,
    /// A proved bound: any period has preperiod + period >= this. It is absent once one is proved.
    pub lower_bound: Option<u64>,
    /// The shortest of the game, its standard form, and its cousins of up to four digits.
    pub shortest_cousin: Option<String>,
}

impl Row {
    /// Whether the survey was stopped while this game still had some of its budget.
    pub fn is_unfinished(&self) -> bool {
        self.note.as_deref() == Some(UNFINISHED)
    }
}
