//! The figures of a solved game that need no histogram, however large its values grow.

use std::ops::RangeInclusive;

use crate::period::Staircase;
use crate::{Error, HeapSet, Period, Result, Run, stats};

/// What is left of [`Stats`](crate::Stats) when the values are too many to count one by one.
///
/// ```
/// use sprague::{Run, Settings, report::Outline};
///
/// let mut lasker = Run::new(&"lasker".parse()?, &Settings::default())?;
/// let outline = Outline::of(&mut lasker, 1 << 40)?.expect("a formula gives its period");
/// assert_eq!(outline.latest_records.last(), Some(&((1 << 40) - 1, 1 << 40)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The last heap.
    pub last_heap: u64,
    /// Its value.
    pub last_value: u128,
    /// The last [few](Self::RECORDS) `(heap, value)` whose value exceeds all before it, ascending.
    /// The last is the largest value.
    pub latest_records: Vec<(u64, u128)>,
    /// The heaps of value 0, which the second player wins.
    pub zeros: HeapSet,
}

impl Outline {
    /// How many records are kept.
    pub const RECORDS: usize = 4;

    /// The figures of the heaps from 0 to `last`, if the run has proved a period.
    ///
    /// # Errors
    /// Those of reading the values.
    pub fn of(run: &mut Run, last: u64) -> Result<Option<Self>> {
        let Some(period) = run.info().verdict.proved() else { return Ok(None) };
        let (mut latest_records, mut up_to) = (Vec::new(), Some(last));
        while let Some(last) = up_to.filter(|_| latest_records.len() < Self::RECORDS) {
            let record = last_record(run, period, last)?;
            latest_records.insert(0, record);
            up_to = record.0.checked_sub(1);
        }
        let (last_value, zeros) = (run.value(last)?, zeros(run, period, last)?);
        Ok(Some(Self { last_heap: last, last_value, latest_records, zeros }))
    }
}

/// The last heap of the first lap of the period.
fn first_lap_end(period: Period) -> u64 {
    period.preperiod + period.period - 1
}

/// The first heap of the largest value up to heap `last`, and that value.
///
/// It lies before the end of the first lap or, if the values rise, in the latest lap.
fn last_record(run: &mut Run, period: Period, last: u64) -> Result<(u64, u128)> {
    if let Some(stairs) = Staircase::of(run.game()) {
        let largest = stairs.largest(0..=last);
        return Ok((stairs.step(largest).start, largest.into()));
    }
    let mut record = (0, run.value(0)?);
    for heaps in [0..=last.min(first_lap_end(period)), last.saturating_sub(period.period)..=last] {
        for_each_heap(run, heaps, |heap, value| {
            if value > record.1 {
                record = (heap, value);
            }
        })?;
    }
    Ok(record)
}

/// The zeros up to heap `last`. With a saltus, none comes after the first lap.
fn zeros(run: &mut Run, period: Period, last: u64) -> Result<HeapSet> {
    if let Some(stairs) = Staircase::of(run.game()) {
        return Ok(stats::staircase::zeros(stairs, last));
    }
    let mut all = zeros_among(run, 0..=last.min(first_lap_end(period)))?;
    if period.saltus > 0 || last <= first_lap_end(period) {
        return Ok(all);
    }
    let lap = zeros_among(run, period.preperiod..=first_lap_end(period))?;
    let Some(last_of_lap) = lap.last else { return Ok(all) };
    let rest = zeros_among(run, period.preperiod..=period.reduce(last).0)?;
    let laps = (last - period.preperiod) / period.period;
    all.count += u128::from(laps - 1) * lap.count + rest.count;
    all.last = Some(match rest.last {
        Some(heap) => heap + laps * period.period,
        None => last_of_lap + (laps - 1) * period.period,
    });
    let shifts = (1..=laps).map(|laps| laps * period.period);
    let later = shifts.flat_map(|by| lap.first.iter().filter_map(move |heap| heap.checked_add(by)));
    let room = HeapSet::LISTED - all.first.len();
    all.first.extend(later.take_while(|&heap| heap <= last).take(room));
    Ok(all)
}

fn zeros_among(run: &mut Run, heaps: RangeInclusive<u64>) -> Result<HeapSet> {
    let mut set = HeapSet { count: 0, last: None, first: Vec::new() };
    for_each_heap(run, heaps, |heap, value| {
        if value == 0 {
            (set.count, set.last) = (set.count + 1, Some(heap));
            if set.first.len() < HeapSet::LISTED {
                set.first.push(heap);
            }
        }
    })?;
    Ok(set)
}

fn for_each_heap(
    run: &mut Run,
    heaps: RangeInclusive<u64>,
    mut visit: impl FnMut(u64, u128),
) -> Result<()> {
    run.for_each_batch(heaps, |batch| {
        for (heap, value) in (batch.first..=u64::MAX).zip(batch.iter()) {
            visit(heap, value);
        }
        Ok::<(), Error>(())
    })
}
