//! A graph in memory: its names, and the options of each position.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::watch::{Lease, LeasedVec, Watch};

/// Named positions, and the moves between them. Play may come back to a position.
///
/// It is parsed from an edge list or from DOT, as `docs/play.md` describes.
///
/// ```
/// use sprague::play::{Convention, Graph, Outcome};
///
/// let graph: Graph = "3 -> 2\n3 -> 1\n2 -> 1\n2 -> 0\n1 -> 0".parse()?;
/// let solution = graph.solve(Convention::Normal)?;
/// assert_eq!(solution.position("3").and_then(|three| three.outcome()), Some(Outcome::P));
/// assert!(solution.position("2").is_some_and(|two| two.winning_moves().eq(["0"])));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Debug)]
pub struct Graph {
    pub(super) names: Names,
    pub(super) options: Lists,
    /// The limits under which it was read, which hold for its solution too.
    pub(super) watch: Watch,
}

impl Graph {
    /// The number of positions.
    pub(crate) fn position_count(&self) -> usize {
        self.names.count() as usize
    }

    /// The number of different moves.
    pub(crate) fn move_count(&self) -> usize {
        self.options.items.len()
    }
}

/// The bytes that a name costs besides its text: its end, and its entry in a table that doubles.
const SHORT_NAME_BYTES: u64 = 76;
const LONG_NAME_BYTES: u64 = 130;

/// The names of the positions, numbered from 0.
#[derive(Debug)]
pub(super) struct Names {
    /// All of them, end to end.
    text: String,
    ends: Vec<usize>,
    /// Most names are short. Keeping those in the table itself saves two cache misses a move.
    short: FxHashMap<[u8; 12], u32>,
    long: FxHashMap<Box<str>, u32>,
    lease: Lease,
}

/// A name that fits, padded with a byte that no text holds.
fn short_key(name: &str) -> Option<[u8; 12]> {
    let mut key = [0xff; 12];
    key.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    Some(key)
}

impl Names {
    pub fn new(watch: &Watch) -> Self {
        let (text, ends, short, long) = Default::default();
        Self { text, ends, short, long, lease: watch.empty_lease() }
    }

    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn get(&self, index: u32) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[index as usize]]
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        short_key(name).map_or_else(|| self.long.get(name), |key| self.short.get(&key)).copied()
    }

    pub fn add(&mut self, name: &str) -> Result<u32> {
        let (index, key, length) = (self.count(), short_key(name), name.len() as u64);
        let entry = if key.is_some() { SHORT_NAME_BYTES } else { LONG_NAME_BYTES + length };
        self.lease.grow(entry + 2 * length, "the graph")?;
        match key {
            Some(key) => self.short.insert(key, index),
            None => self.long.insert(name.into(), index),
        };
        self.text.push_str(name);
        self.ends.push(self.text.len());
        Ok(index)
    }
}

/// A list of positions for each position.
#[derive(Debug)]
pub(super) struct Lists {
    /// The list of position `i` is `items[starts[i]..starts[i + 1]]`.
    starts: LeasedVec<u32>,
    items: LeasedVec<u32>,
}

impl Lists {
    /// Sorts `(position, item)` pairs by counting, and drops those that are repeated.
    pub fn of(
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        positions: u32,
        watch: &Watch,
    ) -> Result<Self> {
        let count = positions as usize;
        let mut starts = filled(count + 2, 0u32, watch)?;
        for (position, _) in pairs.clone() {
            starts[position as usize + 2] += 1;
        }
        for place in 2..count + 2 {
            starts[place] += starts[place - 1];
        }
        watch.check_time()?;
        let mut items = filled(starts[count + 1] as usize, 0, watch)?;
        for (position, item) in pairs {
            items[starts[position as usize + 1] as usize] = item;
            starts[position as usize + 1] += 1;
        }
        watch.check_time()?;
        let (mut kept, mut last_listed_by) = (0, filled(count, u32::MAX, watch)?);
        for position in 0..positions {
            let start = std::mem::replace(&mut starts[position as usize], kept);
            for at in start..starts[position as usize + 1] {
                let item = items[at as usize];
                if std::mem::replace(&mut last_listed_by[item as usize], position) != position {
                    items[kept as usize] = item;
                    kept += 1;
                }
            }
        }
        starts[count] = kept;
        items.truncate(kept as usize);
        Ok(Self { starts, items })
    }

    pub fn at(&self, position: u32) -> &[u32] {
        let position = position as usize;
        &self.items[self.starts[position] as usize..self.starts[position + 1] as usize]
    }
}

/// `count` copies of `item`, on lease.
pub(super) fn filled<T: Clone>(count: usize, item: T, watch: &Watch) -> Result<LeasedVec<T>> {
    let mut list = watch.list("the graph");
    list.resize(count, item).map(|()| list)
}
