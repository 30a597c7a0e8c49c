//! Going through the heaps that a window has not kept, from one of its snapshots on.

use std::ops::Range;

use super::batch::{BATCH, Setting, Witnesses, batches};
use super::bulk::{Bulk, Plan};
use super::claims::{Supply, WindowClaims};
use super::crew::{Crew, Step};
use super::loops::{Part, Value};
use super::rarity::Rarity;
use super::scalar::{Scalar, rare_heaps};
use super::strike::FAR;
use super::verdict::Claim;
use crate::rules::Octal;
use crate::values::Values;
use crate::watch::{Lease, LeasedVec};

/// What all walks through one window start from.
pub(super) struct Ground<'a> {
    pub window: &'a WindowClaims<'a>,
    pub moves: Octal,
    pub rarity: Rarity,
    /// The stored values, and the rare heaps among them.
    pub prefix: Vec<u16>,
    /// The same values as bytes, if they fit and a sweep is planned. That halves the memory that it reads.
    bytes: Option<&'a [u8]>,
    rare: LeasedVec<Part>,
    largest: usize,
    /// The length of the state: the last rare heap plus the longest move.
    pub reach: usize,
    /// How many values before a heap hold its witnesses, and all that is compared with them.
    pub behind: usize,
    pub plan: Plan,
    _lease: Lease,
}

impl<'a> Ground<'a> {
    pub fn new(
        window: &'a WindowClaims<'a>,
        moves: Option<Octal>,
        stored: Values<'a>,
        crew: &Crew<'_>,
    ) -> Step<Self> {
        let (bits, uses_parity) = (window.mask_bits, window.mask_uses_parity);
        let rarity = moves.as_ref().and_then(|moves| Rarity::new(moves, bits, uses_parity));
        let (Some(moves), Some(rarity)) = (moves, rarity) else {
            return Err(Claim::Statistics.fails("the window's mask does not suit the game").into());
        };
        let lease = crew.watch.lease(2 * stored.len() as u64, "checking the window")?;
        let mut prefix = Vec::with_capacity(stored.len());
        let mut rare = crew.watch.list("the list of rare heaps");
        for values in stored.chunks(BATCH) {
            crew.go_on(0)?;
            let first = prefix.len();
            values.push_onto(&mut prefix);
            for heap in rare_heaps(rarity, first, &prefix[first..]) {
                rare.push(heap)?;
            }
        }
        let reach = (rare.last().map_or(0, |last| last.heap) + moves.longest).max(1);
        let mut behind = (window.depth as usize + 1 + moves.longest).max(reach + 2);
        for (&end, state) in &window.snapshots {
            if state.len() < reach || state.len() as u64 > end {
                let problem =
                    format!("the snapshot at heap {end} does not reach back to the last rare heap");
                return Err(Claim::Snapshot.fails_at(end as usize, problem).into());
            }
            behind = behind.max(state.len());
        }
        let largest = stored.bits() as usize;
        let bound = window.tally.iter().rposition(|[even, odd]| even.count > 0 || odd.count > 0);
        let setting = Setting { moves: &moves, rarity, small: &prefix, rare: &rare };
        let plan = Plan::new(setting, bound.unwrap_or(0).max(largest / 2) + 1, crew.watch.room());
        let bytes = match stored {
            Values::U8(bytes) if plan.sweeps => Some(bytes),
            _ => None,
        };
        Ok(Self {
            window,
            moves,
            rarity,
            prefix,
            bytes,
            rare,
            largest,
            reach,
            behind,
            plan,
            _lease: lease,
        })
    }

    /// The smaller parts of the splits that a walk tries as witnesses.
    pub fn small(&self) -> &[u16] {
        &self.prefix[..self.prefix.len().min(self.window.depth as usize + 1)]
    }

    /// About the memory of a walk that keeps at least `kept` values.
    pub fn walk_bytes(&self, kept: usize) -> u64 {
        let values = (2 + usize::from(self.bytes.is_some())) * self.capacity(kept);
        values as u64 + self.plan.bytes + self.window.supplier.bytes()
    }

    fn bulk<T: Value + Into<u16>>(&'a self, prefix: &'a [T]) -> Bulk<'a, T> {
        let Self { moves, rarity, rare, .. } = self;
        Bulk::new(
            Setting { moves, rarity: *rarity, small: &prefix[..self.small().len()], rare },
            self.plan,
        )
    }

    fn kept(&self, kept: usize) -> usize {
        kept.max(self.behind).max(FAR)
    }

    fn capacity(&self, kept: usize) -> usize {
        self.kept(kept) + (self.kept(kept) / 4).max(2 * BATCH)
    }
}

/// A walk's bulk test. One on bytes has a copy of the walk's values.
enum Test<'a> {
    Narrow(Bulk<'a, u8>, Vec<u8>),
    Wide(Bulk<'a, u16>),
}

/// The values from a snapshot on, or from the end of the prefix on.
///
/// Those that it has checked are right if that snapshot is, and if no later heap is rare.
pub(super) struct Walk<'a> {
    ground: &'a Ground<'a>,
    /// The latest values, and the heap of the first.
    pub values: Vec<u16>,
    pub base: usize,
    kept: usize,
    supply: Supply<'a>,
    test: Test<'a>,
    pub scalar: Scalar<'a, u16>,
}

impl<'a> Walk<'a> {
    /// Starts at heap `start`, and keeps at least `kept` values before the latest batch.
    pub fn new(ground: &'a Ground<'a>, start: usize, kept: usize) -> Step<Self> {
        let Ground { window, moves, rarity, prefix, rare, .. } = ground;
        let (mut values, kept) = (Vec::with_capacity(ground.capacity(kept)), ground.kept(kept));
        match start > prefix.len() {
            true => window.snapshots[&(start as u64)].push_onto(&mut values),
            false => values.extend_from_slice(&prefix[start.saturating_sub(kept)..]),
        }
        let mut scalar = Scalar::new(moves, *rarity, ground.small(), rare);
        scalar.admit(ground.largest | Values::U16(&values).bits() as usize);
        let test = match ground.bytes {
            Some(bytes) => Test::Narrow(ground.bulk(bytes), Vec::with_capacity(values.capacity())),
            None => Test::Wide(ground.bulk(prefix)),
        };
        let supply = window.supplier.start(start, &values)?;
        Ok(Self { ground, base: start - values.len(), values, kept, supply, test, scalar })
    }

    pub fn end(&self) -> usize {
        self.base + self.values.len()
    }

    /// Takes the values of the next `heaps`, a batch at most, from the supplier.
    pub fn advance(&mut self, heaps: Range<usize>, crew: &Crew<'_>) -> Step {
        crew.go_on(heaps.start)?;
        let values = (self.supply)(heaps.len())?;
        if values.len() != heaps.len() {
            let problem = format!("the heaps from {} cannot be regenerated", heaps.start);
            return Err(Claim::Value.fails_at(heaps.start, problem).into());
        }
        if self.values.len() + values.len() > self.ground.capacity(self.kept) {
            let dropped = self.values.drain(..self.values.len() - self.kept).len();
            self.base += dropped;
            if let Test::Narrow(_, bytes) = &mut self.test {
                bytes.drain(..dropped.min(bytes.len()));
            }
        }
        self.values.extend_from_slice(&values);
        self.scalar.admit(Values::U16(&values).bits() as usize);
        if let Test::Narrow(_, bytes) = &mut self.test {
            let new = &self.values[bytes.len()..];
            match Values::U16(new).bits() <= u8::MAX.into() {
                true => bytes.extend(new.iter().map(|&value| value as u8)),
                false => self.test = Test::Wide(self.ground.bulk(&self.ground.prefix)),
            }
        }
        Ok(())
    }

    /// Checks that the latest `heaps` have the least common values that no option has.
    ///
    /// `settle` gets the heaps whose `wanted` witnesses have yet to be found, with the walk's scalar
    /// code started on each.
    pub fn check(
        &mut self,
        heaps: Range<usize>,
        wanted: Witnesses,
        crew: &Crew<'_>,
        mut settle: impl FnMut(&mut Self, usize) -> Step,
    ) -> Step {
        for step in self.ground.plan.steps(heaps) {
            crew.go_on(step.start)?;
            let end = step.end - self.base;
            let doubts = match &mut self.test {
                Test::Narrow(bulk, bytes) => bulk.doubts(step, &bytes[..end], wanted),
                Test::Wide(bulk) => bulk.doubts(step, &self.values[..end], wanted),
            };
            for heap in doubts {
                crew.go_on(heap)?;
                self.confirm_least_common(heap)?;
                settle(self, heap)?;
            }
        }
        Ok(())
    }

    fn confirm_least_common(&mut self, heap: usize) -> Step {
        let value = self.scalar.least_common(heap, &self.values[..heap - self.base]);
        let supplied = self.values[heap - self.base];
        if value != usize::from(supplied) {
            let problem = format!(
                "heap {heap} is regenerated as {supplied}, but the values before it give {value}"
            );
            return Err(Claim::Value.fails_at(heap, problem).into());
        }
        Ok(())
    }

    /// Goes on to heap `end`, and checks the values but for the witnesses of rare ones.
    pub fn run_to(&mut self, end: usize, crew: &Crew<'_>) -> Step {
        for heaps in batches(self.end()..end, self.ground.plan.batch) {
            self.advance(heaps.clone(), crew)?;
            self.check(heaps, Witnesses::Common, crew, |_, _| Ok(()))?;
        }
        Ok(())
    }
}

/// Reads the values of any heaps, fastest in ascending order.
pub(super) struct Reader<'a> {
    ground: &'a Ground<'a>,
    walk: Option<Walk<'a>>,
    /// The most heaps that are read at once.
    longest: usize,
    _lease: Lease,
}

impl<'a> Reader<'a> {
    pub fn new(ground: &'a Ground<'a>, longest: usize, crew: &Crew<'_>) -> Step<Self> {
        let lease = crew.watch.lease(ground.walk_bytes(longest), "checking the window")?;
        Ok(Self { ground, walk: None, longest, _lease: lease })
    }

    pub fn read(&mut self, heaps: Range<usize>, crew: &Crew<'_>) -> Step<&[u16]> {
        let Ground { window, prefix, reach, .. } = self.ground;
        if heaps.end <= prefix.len() {
            return Ok(&prefix[heaps]);
        }
        let snapshot = window.snapshots.range(..=(heaps.start + reach) as u64).next_back();
        let start = snapshot.map_or(0, |(&end, _)| end as usize).max(prefix.len());
        let near = self.walk.take().filter(|walk| walk.base <= heaps.start && walk.end() >= start);
        let walk = near.map_or_else(|| Walk::new(self.ground, start, self.longest), Ok)?;
        let walk = self.walk.insert(walk);
        walk.run_to(heaps.end, crew)?;
        Ok(&walk.values[heaps.start - walk.base..heaps.end - walk.base])
    }
}
