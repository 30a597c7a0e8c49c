//! Counting heaps whose values are at hand. A proved period saves all but one lap of it.

use num_integer::Integer;

use super::tally::{self, Tally};
use crate::values::{Batch, Values};
use crate::{Error, Period, Result};

/// The last heap that can be counted in a game whose values grow for ever.
const LAST_WITH_SALTUS: u64 = 1 << 25;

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
    match proved {
        Some(period) if period.saltus == 0 && last > period.preperiod => {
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
        Some(period) if period.saltus > 0 => {
            tally::admit(period.reduce(last).1)?;
            if last > LAST_WITH_SALTUS {
                return Err(Error::limit(format!(
                    "the values grow for ever, so their statistics end at heap 2^{}",
                    LAST_WITH_SALTUS.ilog2()
                )));
            }
        }
        _ => {}
    }
    count(&mut tally, last, source)?;
    Ok(tally)
}
