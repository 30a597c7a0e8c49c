//! Counting heaps whose values are at hand. A proved period saves all but one lap of it.

use num_integer::Integer;

use super::tally::{self, Tally};
use crate::values::{Batch, Values};
use crate::{Error, HeapSet, Period, Result};

/// The last heap that can be counted in a game whose values grow for ever.
const LAST_WITH_SALTUS: u64 = 1 << 25;

/// What a value takes in a tally and in its figures, and a heap in the tally's growing lists.
const BYTES_PER_VALUE: u64 = 176;
const BYTES_PER_LISTED_HEAP: u64 = 16;

/// Where the values come from.
pub(crate) trait Source {
    /// From one to `most` values, from heap `first` on.
    fn batch(&mut self, first: u64, most: u64) -> Result<Batch<'_>>;

    /// Says that `done` of `total` heaps are counted. An error stops the count.
    fn counted(&mut self, done: u64, total: u64) -> Result<()>;
}

/// Adds to `tally` the heaps that it lacks, up to `last`.
pub(crate) fn count(tally: &mut Tally, last: u64, source: &mut impl Source) -> Result<()> {
    while let Some(after) = last.checked_sub(tally.heaps()) {
        let batch = source.batch(tally.heaps(), after.saturating_add(1))?;
        if batch.gain == 0 {
            tally.add(batch.values)?;
        } else {
            tally::admit(batch.iter().max().unwrap_or(0))?;
            tally.add(Values::U32(&batch.iter().map(|value| value as u32).collect::<Vec<_>>()))?;
        }
        if batch.values.len() as u64 > after {
            break;
        }
        source.counted(tally.heaps(), last)?;
    }
    Ok(())
}

/// Brings `tally` up to heap `last`, with the help of the game's proved period if it has one.
pub(crate) fn tally_to(
    mut tally: Tally,
    last: u64,
    proved: Option<Period>,
    source: &mut impl Source,
) -> Result<Tally> {
    if let Some(period) = proved.filter(|period| period.saltus == 0 && last > period.preperiod) {
        count(&mut tally, period.preperiod, source)?;
        // An even number of heaps brings back both the values and the parities.
        let (first, lap) = (tally.heaps(), period.period.lcm(&2));
        let laps = last.saturating_sub(first) / lap;
        if laps > 1 {
            let mut one = Tally::starting_at(first);
            count(&mut one, first + lap - 1, source)?;
            tally.repeat(&one, laps);
        }
    }
    count(&mut tally, last, source)?;
    Ok(tally)
}

/// The largest value that a tally up to heap `last` may meet in a game whose values rise, and the
/// bytes that it then takes. It is refused if no histogram holds it.
pub(crate) fn rising_size(
    period: Period,
    last: u64,
    source: &mut impl Source,
) -> Result<(u64, u64)> {
    let gain = period.reduce(last).1;
    tally::admit(gain)?;
    if last > LAST_WITH_SALTUS {
        return Err(Error::limit(format!(
            "the values grow for ever, so their histogram ends at heap 2^{}",
            LAST_WITH_SALTUS.ilog2()
        )));
    }
    let first_lap_end = last.min(period.preperiod + period.period - 1);
    let (mut next, mut largest) = (0, 0);
    while next <= first_lap_end {
        let batch = source.batch(next, first_lap_end + 1 - next)?;
        largest = batch.iter().fold(largest, u128::max);
        next += batch.values.len() as u64;
    }
    let largest = (largest + gain) as u64;
    // A tally has room for a power of two of values, and takes none that it does not admit.
    let mut values = (largest + 1).next_power_of_two();
    while tally::admit((values - 1).into()).is_err() {
        values /= 2;
    }
    let listed = last.min(values * 2 * HeapSet::LISTED as u64);
    Ok((largest, values * BYTES_PER_VALUE + listed * BYTES_PER_LISTED_HEAP))
}
