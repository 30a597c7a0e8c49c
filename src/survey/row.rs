//! What a survey found out about one game.

use serde::{Deserialize, Serialize};

/// Put before a code, it keeps a spreadsheet from reading the code as a number.
pub(crate) const SPREADSHEET_PREFIX: &str = "game ";

/// The notes of rows that stop short of the last heap.
pub(super) const OUT_OF_TIME: &str = "out of time";
pub(super) const UNFINISHED: &str = "unfinished";

/// The opening of the note of a row that was there before its game failed.
pub(super) const GOT_NO_FURTHER: &str = "got no further: ";

/// A bound may rest on more heaps than its row has, by no more than the shift of a cousin.
pub(crate) const BOUND_SLACK: u64 = 256;

/// How far a survey got with a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The period is proved.
    Proved,
    /// A period shows, but it is only a guess.
    Apparent,
    /// No period shows.
    None,
    /// The game could not be read or computed.
    Error,
    /// The survey ended before it came to this game.
    #[default]
    Pending,
}

impl Status {
    pub(crate) const ALL: [Self; 5] =
        [Self::Proved, Self::Apparent, Self::None, Self::Error, Self::Pending];

    pub(crate) fn name(self) -> &'static str {
        ["proved", "apparent", "none", "error", "pending"][self as usize]
    }
}

/// One game's line of a survey. Its figures describe the heaps below `heaps_computed`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
    /// The shortest of the game, its standard form, and its cousins of up to five digits.
    pub shortest_cousin: Option<String>,
    /// Whether the row describes the sequence of wins and losses, and not the nim-values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outcomes: bool,
}

impl Row {
    /// The row of a game about which nothing is known yet.
    pub(crate) fn pending(game: String, standard_form: String, shift: u64) -> Self {
        Self { game, standard_form: Some(standard_form), shift: Some(shift), ..Self::default() }
    }

    /// Whether the survey was stopped while this game still had some of its budget.
    pub(super) fn is_unfinished(&self) -> bool {
        self.note.as_deref() == Some(UNFINISHED)
    }

    /// The note, unless it is one that a survey writes to say why it stopped.
    pub(crate) fn own_note(&self) -> Option<&str> {
        let is_usual = |note: &str| {
            [OUT_OF_TIME, UNFINISHED].contains(&note) || note.starts_with(GOT_NO_FURTHER)
        };
        self.note.as_deref().filter(|note| !is_usual(note))
    }

    /// Whether the game is a subtraction set. Such a game has no cousins.
    pub(super) fn is_of_a_set(&self) -> bool {
        self.game.starts_with("sub:")
    }

    pub(super) fn has_period(&self) -> bool {
        matches!(self.status, Status::Proved | Status::Apparent)
            || self.period.or(self.preperiod).is_some()
    }

    pub(super) fn has_mask(&self) -> bool {
        self.mask.or(self.rare_heaps).or(self.last_rare_heap).is_some()
    }

    pub(super) fn has_statistics(&self) -> bool {
        self.max_value.or(self.max_heap).is_some() || self.has_mask()
    }

    /// Whether it has figures that hold only for some number of heaps.
    pub(crate) fn needs_heaps(&self) -> bool {
        self.has_statistics() || self.has_period() && self.status != Status::Proved
    }

    /// The number of heaps that the row speaks for. A proof speaks for all.
    pub(crate) fn extent(&self) -> u64 {
        if self.status == Status::Proved { u64::MAX } else { self.heaps_computed.unwrap_or(0) }
    }

    /// The row of the two that goes further, or else this one, with the better of their bounds.
    pub(super) fn or_better(self, other: Self) -> Self {
        let worth = |row: &Self| (row.extent(), row.status != Status::Error);
        let bound = self.lower_bound.max(other.lower_bound);
        let best = if worth(&other) > worth(&self) { other } else { self };
        Self { lower_bound: bound.filter(|_| best.status != Status::Proved), ..best }
    }

    /// Why this and another row of the same game cannot both be true, if they cannot.
    pub(crate) fn contradiction(&self, other: &Self) -> Option<String> {
        self.refutation(other).or_else(|| other.refutation(self))
    }

    /// What this row, which goes at least as far, shows to be false in the `other`.
    fn refutation(&self, other: &Self) -> Option<String> {
        let period = |row: &Self| Some([row.period?, row.preperiod?, row.saltus.unwrap_or(0)]);
        let proof = |row: &Self| period(row).filter(|_| row.status == Status::Proved);
        let words = |[period, preperiod, saltus]: [u64; 3]| match saltus {
            0 => format!("period {period} from heap {preperiod}"),
            _ => format!("period {period} from heap {preperiod} with saltus {saltus}"),
        };
        if let Some((ours, theirs)) = proof(self).zip(proof(other)).filter(|(a, b)| a != b) {
            return Some(format!("{} against {}", words(ours), words(theirs)));
        }
        // An apparent period holds for its own heaps, so no bound from those can pass it.
        let of_bound = other.heaps_computed.unwrap_or(u64::MAX).saturating_add(BOUND_SLACK);
        let holding =
            proof(self).or(period(self).filter(|_| self.heaps_computed >= Some(of_bound)));
        if let Some((ours, bound)) = holding.zip(other.lower_bound)
            && bound > ours[0].saturating_add(ours[1])
        {
            return Some(format!("{} against a lower bound of {bound}", words(ours)));
        }
        let heaps = other.heaps_computed?;
        let goes_as_far = self.heaps_computed >= Some(heaps);
        // A figure can only grow, and only at a heap that the other row does not cover.
        let conflict = |what: &str, figures: fn(&Self) -> Option<(u64, u64)>| {
            let (ours, theirs) = (figures(self)?, figures(other)?);
            let has_grown = ours.0 > theirs.0 && ours.1 >= heaps;
            (ours != theirs && !has_grown).then(|| {
                format!(
                    "{what} {} at heap {} against {} at heap {}",
                    ours.0, ours.1, theirs.0, theirs.1
                )
            })
        };
        let has_all_values = proof(self).is_some_and(|[.., saltus]| saltus == 0);
        let has_same_mask =
            (self.mask, self.mask_uses_parity) == (other.mask, other.mask_uses_parity);
        let largest = conflict("largest value", |row| row.max_value.zip(row.max_heap));
        let rare = conflict("last rare heap, number", |row| row.rare_heaps.zip(row.last_rare_heap));
        largest
            .filter(|_| goes_as_far || has_all_values)
            .or(rare.filter(|_| goes_as_far && has_same_mask && self.mask.is_some()))
    }
}
