//! The sequences that derive from a game's nim-values.

use std::fmt;

use crate::{Batch, Mask};

/// What to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sequence {
    /// The nim-values themselves.
    Values,
    /// The heaps that have this value.
    HeapsWith(u128),
    /// The values that exceed all before them.
    RecordValues,
    /// The heaps of those values.
    RecordHeaps,
    /// The heaps that are rare under this mask.
    RareHeaps(Mask),
}

impl Sequence {
    /// The terms that a batch gives. `record` is the largest value so far.
    pub(super) fn terms(self, batch: Batch<'_>, record: &mut Option<u128>) -> Vec<u128> {
        let mut beats = |value| {
            Some(value) > *record && {
                *record = Some(value);
                true
            }
        };
        let term = |(heap, value): (u128, u128)| match self {
            Self::Values => Some(value),
            Self::HeapsWith(wanted) => (value == wanted).then_some(heap),
            Self::RecordValues => beats(value).then_some(value),
            Self::RecordHeaps => beats(value).then_some(heap),
            Self::RareHeaps(mask) => mask.is_rare(heap as u64, value as u64).then_some(heap),
        };
        (batch.first.into()..).zip(batch.iter()).filter_map(term).collect()
    }

    /// What a term is, in a word.
    pub(super) fn term_name(self) -> &'static str {
        if matches!(self, Self::Values | Self::RecordValues) { "value" } else { "heap" }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Values => f.write_str("nim-values"),
            Self::HeapsWith(value) => write!(f, "heaps with nim-value {value}"),
            Self::RecordValues => f.write_str("record nim-values"),
            Self::RecordHeaps => f.write_str("heaps with record nim-values"),
            Self::RareHeaps(mask) => {
                let parity = if mask.uses_parity() { " with parity" } else { "" };
                write!(f, "rare heaps under mask {:#x}{parity}", mask.bits())
            }
        }
    }
}
