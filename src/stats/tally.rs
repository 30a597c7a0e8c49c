//! Statistics of a sequence, gathered as it goes by.

use multiversion::multiversion;

use super::figures::{HeapSet, Record, Stats};
use super::source::Source;
use crate::error::{Error, Result};
use crate::rules::{Mask, Octal};
use crate::table::{Decoder, Encoder};
use crate::tuning;
use crate::values::{Values, at_width, wide};
use crate::watch::{Lease, Watch};

/// How many even and how many odd heaps of each value are listed.
const LISTED: usize = HeapSet::LISTED;

/// What the allocator takes beside each list.
const LIST_OVERHEAD: usize = 16;

/// Only values below this are counted. Each takes over 100 bytes.
const VALUES: u32 = 1 << 21;

/// With up to so many values in use, comparing vectors with each is quicker than counting heap by heap.
const COMPARED: usize = 48;

/// A value is in use if one of so many latest heaps has it.
const IN_USE: u64 = 1 << 14;

/// The bytes that are compared at once, and the heaps of a block. A byte counts those of one lane.
const LANES: usize = 64;
const BLOCK: usize = 64 * LANES;

/// The even heaps, or the odd heaps, that have one value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cell {
    count: u64,
    last: u64,
}

/// Counts by value and by the heap's parity, from which any mask's rare heaps follow.
#[derive(Debug)]
pub(crate) struct Tally {
    cells: Vec<[Cell; 2]>,
    /// The first `LISTED` heaps of each cell, unless it has been [shortened](Self::shorten).
    lists: Vec<[Vec<u64>; 2]>,
    /// The next heap to count.
    heaps: u64,
    /// The memory of the heaps in the lists.
    list_bytes: usize,
    lease: Lease,
}

/// A mask, and how many heaps are rare under it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sparsity {
    pub mask: Mask,
    pub rare: u64,
    pub last_rare: u64,
}

/// Refuses a value that is too large for a histogram.
pub(super) fn admit(value: u128) -> Result<()> {
    if value < VALUES.into() {
        return Ok(());
    }
    Err(Error::limit(format!(
        "the values pass {}, the largest that a histogram holds; ask for fewer heaps",
        VALUES - 1
    )))
}

/// Leases the memory for the histogram and the records of so many values.
pub(super) fn lease_figures(values: u64, watch: &Watch) -> Result<Lease> {
    let each = size_of::<(u128, [u64; 2], Record)>() as u64;
    watch.lease(values * each, format_args!("a histogram of {values} values"))
}

/// Adds `heaps` to `list`, and gives the bytes by which that has grown.
fn append(list: &mut Vec<u64>, heaps: impl IntoIterator<Item = u64>) -> usize {
    let bytes = |list: &Vec<u64>| 8 * list.capacity() + LIST_OVERHEAD * list.capacity().min(1);
    let before = bytes(list);
    list.extend(heaps);
    bytes(list) - before
}

/// How often each value below `span` stands at an even and at an odd place in `values`.
///
/// Nearly all of them are expected to be `usual` ones, unless that list is empty.
fn count_by_place<T: Copy + Into<u32>>(values: &[T], span: usize, usual: &[u8]) -> Vec<[u32; 2]> {
    let (mut counts, mut found) = (vec![[0; 2]; span], vec![[0; 2]; usual.len()]);
    for block in values.chunks(BLOCK) {
        if !usual.is_empty()
            && block.try_into().is_ok_and(|block| count_usual(block, usual, &mut found))
        {
            for (&value, found) in usual.iter().zip(&found) {
                let counts = &mut counts[usize::from(value)];
                *counts = [counts[0] + found[0], counts[1] + found[1]];
            }
            continue;
        }
        let (pairs, odd) = block.as_chunks();
        for &[even, odd] in pairs {
            counts[wide(even) as usize][0] += 1;
            counts[wide(odd) as usize][1] += 1;
        }
        if let [last] = *odd {
            counts[wide(last) as usize][0] += 1;
        }
    }
    counts
}

/// The same for each of the `usual` values in a `block` of values that fit a byte. It says if that was all.
#[multiversion(targets("x86_64+avx2"))]
fn count_usual<T: Copy + Into<u32>>(
    block: &[T; BLOCK],
    usual: &[u8],
    counts: &mut [[u32; 2]],
) -> bool {
    let mut bytes = [[0u8; LANES]; BLOCK / LANES];
    for (byte, &value) in bytes.as_flattened_mut().iter_mut().zip(block) {
        *byte = value.into() as u8;
    }
    for (&value, counts) in usual.iter().zip(&mut *counts) {
        let mut lanes = [0u8; LANES];
        for bytes in &bytes {
            for (count, &byte) in lanes.iter_mut().zip(bytes) {
                *count += u8::from(byte == value);
            }
        }
        let pairs = bytemuck::cast::<_, [u16; LANES / 2]>(lanes).map(u16::from_le);
        *counts =
            [0, 8].map(|shift| pairs.iter().map(|pair| pair >> shift & 255).sum::<u16>().into());
    }
    counts.as_flattened().iter().sum::<u32>() as usize == BLOCK
}

/// The even places (`side` 0) or the odd places (`side` 1) of `value` in `values`.
fn places<T: Copy + Eq + TryFrom<usize>>(
    values: &[T],
    value: usize,
    side: usize,
) -> impl DoubleEndedIterator<Item = usize> {
    let value = T::try_from(value).ok().expect("a value of this width");
    let holds = move |run: &[T]| run.iter().fold(false, |found, &other| found | (other == value));
    let runs = values.chunks(128).enumerate().filter(move |(_, run)| holds(run));
    runs.flat_map(move |(index, run)| {
        let places = (side..run.len()).step_by(2).filter(move |&place| run[place] == value);
        places.map(move |place| 128 * index + place)
    })
}

impl Tally {
    /// A tally that has counted nothing.
    pub fn new(watch: &Watch) -> Self {
        Self::starting_at(0, watch)
    }

    /// A tally of the heaps from `first` on.
    pub(super) fn starting_at(first: u64, watch: &Watch) -> Self {
        let lease = watch.empty_lease();
        Self { cells: Vec::new(), lists: Vec::new(), heaps: first, list_bytes: 0, lease }
    }

    /// A copy, if the budget has room for one.
    pub fn try_clone(&self, watch: &Watch) -> Result<Self> {
        let lease = watch.lease(self.lease.bytes(), "a copy of the statistics")?;
        Ok(Self { cells: self.cells.clone(), lists: self.lists.clone(), lease, ..*self })
    }

    /// The next heap to count.
    pub fn heaps(&self) -> u64 {
        self.heaps
    }

    /// Counts the next heaps: all of them, or none if it fails.
    pub fn add(&mut self, values: Values<'_>) -> Result<()> {
        let bits = values.bits();
        admit(bits.into())?;
        let span = (bits as usize + 1).next_power_of_two();
        self.make_room(span, 0)?;
        for values in values.chunks(1 << 16) {
            if values.len() < 32 * span {
                self.add_one_by_one(values);
            } else {
                self.add_in_bulk(values, span);
            }
            self.heaps = self.heaps.wrapping_add(values.len() as u64);
        }
        Ok(())
    }

    /// Makes room for the values below `span`, and for the lists as they are and `more` bytes of them.
    fn make_room(&mut self, span: usize, more: usize) -> Result<()> {
        let span = span.max(self.cells.len());
        let bytes = span * size_of::<([Cell; 2], [Vec<u64>; 2])>() + self.list_bytes + more;
        self.lease.resize(bytes as u64, format_args!("counting the values below {span}"))?;
        self.cells.resize_with(span, Default::default);
        self.lists.resize_with(span, Default::default);
        Ok(())
    }

    fn add_one_by_one(&mut self, values: Values<'_>) {
        at_width!(values, values => for (place, &value) in (0..).zip(values) {
            let heap = self.heaps + place;
            let (value, parity) = (wide(value) as usize, (heap % 2) as usize);
            let cell = &mut self.cells[value][parity];
            if cell.count < LISTED as u64 {
                self.list_bytes += append(&mut self.lists[value][parity], [heap]);
            }
            *cell = Cell { count: cell.count + 1, last: heap };
        });
    }

    /// Counts `values`, which are below `span`, and then seeks the few heaps that must be named.
    fn add_in_bulk(&mut self, values: Values<'_>, span: usize) {
        let is_in_use =
            |cell: &Cell| cell.count > 0 && self.heaps.wrapping_sub(cell.last) <= IN_USE;
        let in_use =
            (0..=u8::MAX).zip(&self.cells[..span]).filter(|(_, cells)| cells.iter().any(is_in_use));
        let mut usual = Vec::from_iter(in_use.map(|(value, _)| value));
        if span > 256 || usual.len() > COMPARED {
            usual.clear();
        }
        let counts = at_width!(values, values => count_by_place(values, span, &usual));
        let flip = (self.heaps % 2) as usize;
        let cells = (0..span).flat_map(|value| [(value, 0), (value, 1)]);
        for (value, side) in cells.filter(|&(value, side)| counts[value][side] > 0) {
            let (cell, list) =
                (&mut self.cells[value][side ^ flip], &mut self.lists[value][side ^ flip]);
            let listed =
                LISTED.saturating_sub(cell.count as usize).min(counts[value][side] as usize);
            at_width!(values, values => {
                let heaps = || places(values, value, side).map(|place| self.heaps + place as u64);
                self.list_bytes += append(list, heaps().take(listed));
                cell.last = heaps().next_back().expect("the value was just counted");
            });
            cell.count += u64::from(counts[value][side]);
        }
    }

    /// Counts `laps` repeats of `lap`, a tally of the next heaps, which are even in number.
    pub fn repeat(&mut self, lap: &Self, laps: u64) -> Result<()> {
        let length = lap.heaps - self.heaps;
        let lists = lap.lists.iter().flatten().map(|list| list.len() as u64);
        let listed: u64 = lists.map(|len| len.saturating_mul(laps).min(LISTED as u64)).sum();
        self.make_room(lap.cells.len(), lap.list_bytes + 8 * listed as usize)?;
        for (value, parity) in (0..lap.cells.len()).flat_map(|value| [(value, 0), (value, 1)]) {
            let (once, cell) = (lap.cells[value][parity], &mut self.cells[value][parity]);
            if once.count > 0 {
                let room = LISTED.saturating_sub(cell.count as usize);
                cell.count += once.count * laps;
                cell.last = once.last + (laps - 1) * length;
                let heaps = &lap.lists[value][parity];
                let later =
                    (0..laps).flat_map(|laps| heaps.iter().map(move |heap| heap + laps * length));
                let list = &mut self.lists[value][parity];
                self.list_bytes += append(list, later.take(room));
            }
        }
        self.heaps += laps * length;
        Ok(())
    }

    /// Makes this the tally of `source`, whose values are these with some zeros `added` in front, or
    /// `dropped` there.
    pub fn shift(&mut self, added: u64, dropped: u64, source: &mut impl Source) -> Result<()> {
        self.heaps = self.heaps + added - dropped;
        for (value, (cells, lists)) in self.cells.iter_mut().zip(&mut self.lists).enumerate() {
            if (added + dropped) % 2 == 1 {
                cells.reverse();
                lists.reverse();
            }
            for (parity, (cell, list)) in (0..).zip(cells.iter_mut().zip(lists)) {
                let zeros = (parity..if value == 0 { added } else { 0 }).step_by(2);
                let moved = list.iter().filter_map(|heap| (heap + added).checked_sub(dropped));
                let shifted = zeros.chain(moved).collect();
                let listed = std::mem::replace(list, shifted).len() as u64;
                cell.count = cell.count + list.len() as u64 - listed;
                cell.last = match cell.count > list.len() as u64 {
                    true => cell.last + added - dropped,
                    false => list.last().copied().unwrap_or(0),
                };
                list.truncate(LISTED);
                // The next zeros take the places of those that were dropped.
                let mut next = list.last().map_or(0, |last| last + 1);
                while value == 0 && (list.len() as u64) < cell.count.min(LISTED as u64) {
                    let batch = source.batch(next, (cell.last + 1 - next).min(tuning::BATCH))?;
                    let zeros =
                        (next..).zip(batch.iter()).filter(|&(h, v)| v == 0 && h % 2 == parity);
                    list.extend(zeros.map(|(heap, _)| heap).take(LISTED - list.len()));
                    next += batch.values.len() as u64;
                    source.counted(next, cell.last)?;
                }
            }
        }
        Ok(())
    }

    /// Lists only the first heap of each cell that is too large to be rare under a mask which has at
    /// most so many `rare` heaps. The zeros stay, so no figure changes.
    pub fn shorten(&mut self, rare: u64) {
        let cells = self.cells.iter().flatten().zip(self.lists.iter_mut().flatten()).skip(2);
        for (_, list) in cells.filter(|(cell, _)| cell.count > rare.max(LISTED as u64)) {
            list.truncate(1);
        }
    }

    pub fn encode(&self, out: &mut Encoder) {
        out.number(self.cells.len() as u64);
        for (cell, list) in self.cells.iter().flatten().zip(self.lists.iter().flatten()) {
            out.number(cell.count);
            out.number(cell.last);
            out.numbers((0..list.len()).map(|at| list[at] - list[..at].last().unwrap_or(&0)));
            out.numbers(((list.len() as u64) < cell.count.min(LISTED as u64)).then_some(0));
        }
    }

    /// Reads a tally of the first `heaps` heaps. It is `None` if the input is not one.
    pub fn decode(input: &mut Decoder<'_>, heaps: u64, watch: &Watch) -> Result<Option<Self>> {
        let Some(span) = input.below(1 << 17) else { return Ok(None) };
        let mut tally = Self::starting_at(heaps, watch);
        // Each listed heap takes a byte of the input at least.
        tally.make_room(span as usize, 8 * input.0.len().min(2 * LISTED * span as usize))?;
        Ok((tally.decode_cells(input) == Some(heaps)).then_some(tally))
    }

    /// Fills in the cells and their lists, and gives the number of heaps in them.
    fn decode_cells(&mut self, input: &mut Decoder<'_>) -> Option<u64> {
        let mut total = 0u64;
        for (cell, list) in self.cells.iter_mut().flatten().zip(self.lists.iter_mut().flatten()) {
            *cell = Cell { count: input.number()?, last: input.below(self.heaps)? };
            total = total.checked_add(cell.count)?;
            for _ in 0..cell.count.min(LISTED as u64) {
                let before = list.last().copied().unwrap_or(0);
                match input.below(self.heaps - before)? {
                    0 if !list.is_empty() && cell.count > LISTED as u64 => break,
                    distance => self.list_bytes += append(list, [before + distance]),
                }
            }
        }
        Some(total)
    }

    /// The figures, once at least one heap is counted. A game with these `moves` has a mask.
    pub(super) fn stats(&self, moves: Option<&Octal>, watch: &Watch) -> Result<Stats> {
        let _lease = lease_figures(u64::from(self.largest()) + 1, watch)?;
        let cells =
            (0..).zip(&self.cells).flat_map(|(value, cells)| cells.map(|cell| (value, cell)));
        let counted = cells.filter(|(_, cell)| cell.count > 0);
        let (last_heap, last_value) =
            counted.map(|(value, cell)| (cell.last, value)).max().unwrap_or_default();
        let (records, zeros) = (self.records(), self.heap_set(|_, value| value == 0));
        let stats = Stats::new(last_heap, last_value, &records, zeros);

        let by_parity = if moves.is_some() { self.counts() } else { Vec::new() };
        let mask = moves.map(|moves| Mask::best(moves, &by_parity));
        Ok(Stats {
            histogram: Some(self.histogram()),
            records: Some(records),
            mask,
            rare_heaps: mask.map(|mask| self.heap_set(|parity, value| mask.is_rare(parity, value))),
            by_parity,
            ..stats
        })
    }

    /// For each value, its even heaps and its odd ones: their count, the last, and the first few.
    pub fn cells(&self) -> impl Iterator<Item = [(u64, u64, &[u64]); 2]> {
        let cells = self.cells.iter().zip(&self.lists);
        cells.map(|(cells, lists)| [0, 1].map(|at| (cells[at].count, cells[at].last, &*lists[at])))
    }

    /// How many heaps have each value, up to the largest.
    fn histogram(&self) -> Vec<u128> {
        let cells = self.cells.iter().take(self.largest() as usize + 1);
        cells.map(|[even, odd]| u128::from(even.count) + u128::from(odd.count)).collect()
    }

    /// Each heap whose value exceeds all before it, ascending.
    pub fn records(&self) -> Vec<Record> {
        let mut records: Vec<Record> = Vec::new();
        for (value, lists) in self.lists.iter().enumerate().rev() {
            if let Some(&heap) = lists.iter().filter_map(|list| list.first()).min()
                && records.last().is_none_or(|next| heap < next.heap)
            {
                records.push(Record { heap, value: value as u128 });
            }
        }
        records.reverse();
        records
    }

    pub fn largest(&self) -> u32 {
        let occurs = |cells: &[Cell; 2]| cells.iter().any(|cell| cell.count > 0);
        self.cells.iter().rposition(occurs).unwrap_or(0) as u32
    }

    /// How many even and odd heaps have each value, up to the largest.
    fn counts(&self) -> Vec<[u64; 2]> {
        let cells = self.cells.iter().take(self.largest() as usize + 1);
        cells.map(|cells| cells.map(|cell| cell.count)).collect()
    }

    /// The mask to compute with: of the few best, the one whose rare heaps end soonest.
    ///
    /// A run's state is as long as its last rare heap is large. So one late rare heap costs more
    /// than many early ones, and this may differ from the mask of [`Stats`].
    pub fn sparsity(&self, moves: &Octal) -> Sparsity {
        let mut masks: Vec<_> = Mask::all(moves, &self.counts()).collect();
        masks.sort_by_key(|&(_, rare)| rare);
        let few = masks[0].1.max(u128::from(self.heaps / tuning::HEAPS_PER_RARE_HEAP));
        let rivals = masks.iter().take(tuning::RIVAL_MASKS).take_while(|&&(_, rare)| rare <= few);
        let rivals = rivals.map(|&(mask, rare)| {
            let cells = (0..).zip(&self.cells).flat_map(|(value, cells)| {
                let parities = (0..2).filter(move |&parity| mask.is_rare(parity, value));
                parities.map(|parity| cells[parity as usize].last)
            });
            Sparsity { mask, rare: rare as u64, last_rare: cells.max().unwrap_or(0) }
        });
        let size = |rival: &Sparsity| rival.last_rare.checked_ilog2();
        rivals.min_by_key(size).expect("the best mask is among them")
    }

    /// The heaps whose parity and value are `chosen`.
    fn heap_set(&self, chosen: impl Fn(u64, u64) -> bool) -> HeapSet {
        let mut set = HeapSet::default();
        let mut complete_to = u64::MAX;
        for (value, (cells, lists)) in (0..).zip(self.cells.iter().zip(&self.lists)) {
            for (parity, (cell, list)) in (0..).zip(cells.iter().zip(lists)) {
                if cell.count > 0 && chosen(parity, value) {
                    set.count += u128::from(cell.count);
                    set.last = set.last.max(Some(cell.last));
                    set.first.extend(list);
                    if cell.count > list.len() as u64 {
                        complete_to = complete_to.min(list[list.len() - 1]);
                    }
                }
            }
        }
        set.first.retain(|&heap| heap <= complete_to);
        set.first.sort_unstable();
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bulk_counting_agrees_with_counting_each_heap() {
        let mut random = fastrand::Rng::with_seed(5);
        for span in [2, 16, 32, 64, 128, 512] {
            let first = (1 << 32) - 400_000;
            let [mut fast, mut slow] =
                [(); 2].map(|()| Tally::starting_at(first, &Watch::default()));
            for _ in 0..40 {
                let mut values: Vec<u16> =
                    (0..random.usize(1..40_000)).map(|_| random.u16(..span)).collect();
                if random.bool() {
                    // A frequent value that is all but missing from this batch.
                    values.iter_mut().skip(9).for_each(|value| *value = (*value).max(1));
                }
                fast.add(Values::U16(&values)).unwrap();
                slow.make_room(fast.cells.len(), 0).unwrap();
                slow.add_one_by_one(Values::U16(&values));
                slow.heaps += values.len() as u64;
                assert!(fast.cells == slow.cells && fast.lists == slow.lists);
            }
        }
    }
}
