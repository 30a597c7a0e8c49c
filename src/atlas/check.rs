//! How far the independent checker has confirmed a row's period or lower bound.

use std::collections::BTreeSet;

/// What was checked, and the number of heaps that were recomputed for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Check {
    pub heaps: u64,
    pub cover: Cover,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Cover {
    /// Some heaps, or none.
    #[default]
    Part,
    /// These shares, of so many. They fit together only if they are of one `table`.
    Shares {
        done: BTreeSet<u32>,
        of: u32,
        table: Option<u32>,
    },
    All,
}

impl Cover {
    /// Reads `all`, `part`, or `shares 1 2 of 64 in table 0badcafe`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let (text, table) = match text.split_once(" in table ") {
            Some((shares, table)) => (shares, Some(u32::from_str_radix(table, 16).ok()?)),
            None => (&*text, None),
        };
        let Some((done, of)) =
            text.strip_prefix("shares ").and_then(|rest| rest.split_once(" of "))
        else {
            return [("all", Self::All), ("part", Self::Part)]
                .into_iter()
                .find(|cover| cover.0 == text)
                .map(|cover| cover.1);
        };
        let of = of.parse().ok()?;
        let share = |word: &str| word.parse().ok().filter(|share| (1..=of).contains(share));
        Some(Self::Shares { done: done.split(' ').map(share).collect::<Option<_>>()?, of, table })
    }

    /// Whether both are shares, and do not fit together.
    pub fn is_at_odds_with(&self, other: &Self) -> bool {
        let cut = |cover: &Self| match *cover {
            Self::Shares { of, table, .. } => Some((of, table)),
            _ => None,
        };
        cut(self).zip(cut(other)).is_some_and(|(ours, theirs)| ours != theirs)
    }
}

impl Check {
    /// The text of the column `checked`, unless nothing was.
    pub fn words(&self) -> Option<String> {
        match &self.cover {
            Cover::Part => (self.heaps > 0).then(|| "part".into()),
            Cover::Shares { done, of, table } => {
                let done: Vec<_> = done.iter().map(u32::to_string).collect();
                let table = table.map(|table| format!(" in table {table:08x}"));
                Some(format!("shares {} of {of}{}", done.join(" "), table.unwrap_or_default()))
            }
            Cover::All => Some("all".into()),
        }
    }

    /// What this still says of a row that claims more than the one that was checked.
    pub fn outgrown(self) -> Self {
        Self { cover: Cover::Part, ..self }
    }

    /// Both checks of one claim together.
    pub fn and(self, other: Self) -> Self {
        if let Cover::Shares { done, of, table } = &self.cover
            && let Cover::Shares { done: more, of: count, table: source } = &other.cover
            && (of, table) == (count, source)
        {
            let heaps = match done.is_disjoint(more) {
                true => self.heaps.saturating_add(other.heaps),
                false => self.heaps.max(other.heaps),
            };
            let done = done | more;
            let is_all = done.len() == *of as usize;
            return Self {
                heaps,
                cover: if is_all {
                    Cover::All
                } else {
                    Cover::Shares { done, of: *of, table: *table }
                },
            };
        }
        // Shares can be completed, which a part cannot.
        let worth =
            |check: &Self| (check.cover == Cover::All, check.cover != Cover::Part, check.heaps);
        if worth(&other) > worth(&self) { other } else { self }
    }
}
