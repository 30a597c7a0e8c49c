//! Copies of the state, from which the heaps after them can be regenerated.

use std::collections::BTreeMap;

use super::size::WindowSize;
use crate::error::Result;
use crate::tuning;
use crate::values::{Packed, Recent, Values};
use crate::watch::{Lease, Watch};

/// Where the snapshots stand that are worth keeping.
#[derive(Clone, Debug)]
pub(super) struct Places {
    /// There is one at each multiple of this. It doubles as the run does.
    pub spacing: u64,
    /// The one from which a resumed run regenerates its latest values.
    pub anchor: u64,
    /// Those that show where a period starts.
    pub pins: Vec<u64>,
}

/// The `reach` values before each of some heaps past the prefix, by that heap.
pub(super) struct Snapshots {
    by_end: BTreeMap<u64, Packed>,
    places: Places,
    reach: u64,
    prefix: u64,
    /// Bytes for each value of the widest.
    width: usize,
    lease: Lease,
}

impl Snapshots {
    /// None yet, for values of this `width`.
    pub fn new(size: WindowSize, width: usize, watch: &Watch) -> Self {
        let spacing = size.depth.next_power_of_two();
        let spacing = spacing.clamp(tuning::CLOSEST_SNAPSHOTS, tuning::FIRST_SPACING);
        let places = Places { spacing, anchor: 0, pins: Vec::new() };
        let (reach, prefix, lease) = (size.reach, size.prefix(), watch.empty_lease());
        Self { by_end: BTreeMap::new(), places, reach, prefix, width, lease }
    }

    /// Those of a journal's `states` that stand in these `places`. They are held by `lease`.
    pub fn restore(
        states: BTreeMap<u64, Packed>,
        places: Places,
        reach: u64,
        prefix: u64,
        lease: Lease,
    ) -> Result<Self> {
        let width = states.values().map(|state| state.values().width()).max().unwrap_or(1);
        let mut all = Self { by_end: states, places, reach, prefix, width, lease };
        all.by_end.retain(|_, state| state.len() as u64 == reach);
        all.sweep(0);
        let bytes = all.all().map(|(_, values)| values.bytes().len() as u64).sum();
        all.lease.resize(bytes, "the window's snapshots").map(|()| all)
    }

    /// Each one's end and values, ascending.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (u64, Values<'_>)> {
        self.by_end.iter().map(|(&end, state)| (end, state.values()))
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// The most that there are at multiples of the spacing.
    fn most(&self) -> u64 {
        let reach = self.reach as usize;
        let least = (tuning::LONG_SNAPSHOT_VALUES / reach).clamp(2, tuning::LONG_SNAPSHOTS);
        1 << (tuning::SNAPSHOT_VALUES / reach).clamp(least, tuning::MOST_SNAPSHOTS).ilog2()
    }

    /// Leases the memory for all that a run takes on its way to `len` heaps.
    pub fn reserve(&mut self, len: u64) -> Result<()> {
        let spaced = (len / self.places.spacing).min(self.most()) as usize;
        self.lease_for(self.by_end.len().max(spaced + 1 + self.places.pins.len()))
    }

    /// Leases the memory for one more than there are.
    pub fn reserve_another(&mut self) -> Result<()> {
        self.lease_for(self.by_end.len() + 1)
    }

    fn lease_for(&mut self, count: usize) -> Result<()> {
        let (reach, bytes) = (self.reach, (count * self.width) as u64 * self.reach);
        self.lease.resize(bytes, format_args!("a window whose state has {reach} values"))
    }

    /// Doubles the spacing until a run of `len` heaps has few enough.
    pub fn space_for(&mut self, len: u64) {
        while len > self.places.spacing.saturating_mul(self.most()) {
            self.set_spacing(2 * self.places.spacing);
        }
    }

    /// Keeps only those at the multiples of a wider `spacing`, beside the anchor and the pins.
    pub fn set_spacing(&mut self, spacing: u64) {
        self.places.spacing = spacing;
        self.sweep(0);
    }

    /// Drops the snapshots past heap `after` that stand in none of the places.
    pub fn sweep(&mut self, after: u64) {
        let Places { spacing, anchor, ref pins } = self.places;
        let serves = |end: u64| end.is_multiple_of(spacing) || end == anchor || pins.contains(&end);
        self.by_end.retain(|&end, _| end > self.prefix && (end <= after || serves(end)));
    }

    /// Takes another length of the prefix, and drops those that it makes needless.
    pub fn set_prefix(&mut self, prefix: u64) {
        self.prefix = prefix;
        self.sweep(0);
    }

    pub fn set_pins(&mut self, pins: Vec<u64>) {
        self.places.pins = pins;
    }

    /// Moves the anchor to heap `end`.
    pub fn set_anchor(&mut self, end: u64, latest: &Recent<u16>) {
        self.places.anchor = end;
        self.sweep(0);
        self.take(end, latest);
    }

    /// Copies the state before heap `end`, unless it is stored already.
    pub fn take(&mut self, end: u64, latest: &Recent<u16>) {
        if !self.has(end) {
            let state = latest.slice((end - self.reach) as usize..end as usize);
            let state = Packed::of(Values::U16(state));
            self.width = self.width.max(state.values().width());
            self.by_end.insert(end, state);
        }
    }

    /// Takes those that are due now that the run has gone from `before` heaps to `len`.
    pub fn take_due(&mut self, before: u64, len: u64, latest: &Recent<u16>) {
        self.space_for(len);
        let spacing = self.places.spacing;
        for end in ((before + 1).next_multiple_of(spacing)..=len).step_by(spacing as usize) {
            self.take(end, latest);
        }
    }

    /// Whether the state before heap `end` is at hand without a replay.
    pub fn has(&self, end: u64) -> bool {
        end <= self.prefix || self.by_end.contains_key(&end)
    }

    /// The last heap up to `heap` at which a replay can start.
    pub fn start_before(&self, heap: u64) -> u64 {
        self.by_end.range(..=heap).next_back().map_or(self.prefix, |(&end, _)| end)
    }

    /// The values from `heap` to the end of a snapshot, if one holds it.
    pub fn holding(&self, heap: u64) -> Option<Values<'_>> {
        let (end, state) = self.by_end.range(heap + 1..=heap + self.reach).next_back()?;
        Some(state.values().slice((heap + self.reach - end) as usize..))
    }
}
