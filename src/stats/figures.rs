//! The figures that describe a stretch of heaps.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::rules::Mask;

/// Figures about the heaps from 0 to some last one.
///
/// It serializes as `sprague stats --json` prints it, with the records, zeros and rare heaps too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The code of the game, unless only its values were given.
    pub(crate) game: Option<String>,
    /// The last heap counted.
    pub(crate) last_heap: u64,
    /// Its value.
    pub(crate) last_value: u128,
    /// The largest value.
    pub max_value: u128,
    /// The first heap that has it.
    pub max_heap: u64,
    /// How many heaps have each value, from 0 to the largest.
    ///
    /// It is `None` if a value is 2^21 or more, or past heap 2^25 in a game with a saltus.
    pub histogram: Option<Vec<u128>>,
    /// The mask with the fewest rare heaps, for an octal game that splits heaps.
    #[serde(flatten, serialize_with = "mask_keys")]
    pub mask: Option<Mask>,
    /// The heaps that are rare under that mask, heap 0 counted.
    pub(crate) rare_heaps: Option<HeapSet>,
    /// Each heap whose value exceeds all before it. It is `None` if the histogram is.
    pub(crate) records: Option<Vec<Record>>,
    /// The heaps of value 0, which the second player wins.
    pub(crate) zeros: HeapSet,
    /// The last four records, ascending.
    pub(crate) latest_records: Vec<Record>,
    /// The histogram again, for even heaps and for odd ones. Only a game with masks has it.
    #[serde(skip)]
    pub(crate) by_parity: Vec<[u64; 2]>,
}

fn mask_keys<S: Serializer>(mask: &Option<Mask>, to: S) -> Result<S::Ok, S::Error> {
    let mut keys = to.serialize_map(Some(2))?;
    keys.serialize_entry("mask", &mask.map(Mask::bits))?;
    keys.serialize_entry("mask_uses_parity", &mask.map(Mask::uses_parity))?;
    keys.end()
}

impl Stats {
    /// How many `latest_records` there are at most.
    pub(super) const LATEST_RECORDS: usize = 4;

    /// The figures that need no histogram. `records` ascend, and end with the latest.
    pub(super) fn new(
        last_heap: u64,
        last_value: u128,
        records: &[Record],
        zeros: HeapSet,
    ) -> Self {
        let Record { heap: max_heap, value: max_value } =
            records.last().copied().unwrap_or_default();
        Self {
            game: None,
            last_heap,
            last_value,
            max_value,
            max_heap,
            histogram: None,
            mask: None,
            rare_heaps: None,
            records: None,
            zeros,
            latest_records: records[records.len().saturating_sub(Self::LATEST_RECORDS)..].into(),
            by_parity: Vec::new(),
        }
    }
}

/// A heap whose value exceeds all before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Record {
    /// The heap.
    pub heap: u64,
    /// Its value.
    pub value: u128,
}

/// Some of the heaps of a sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct HeapSet {
    /// How many there are.
    pub count: u128,
    /// The largest.
    pub last: Option<u64>,
    /// The smallest ones, ascending and with none left out: all of them, or at least 256.
    pub first: Vec<u64>,
}

impl HeapSet {
    /// How many heaps `first` holds at least, if there are so many.
    pub(crate) const LISTED: usize = 256;
}
