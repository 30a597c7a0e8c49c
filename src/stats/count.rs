//! The figures of heaps whose values are at hand. A proved period saves all but one lap of them.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::figures::Stats;
use super::source::{List, Source, read};
use super::tally::{self, Tally};
use super::{staircase, uncounted};
use crate::error::{Error, ErrorKind, Result};
use crate::period::{Period, Staircase};
use crate::rules::Game;
use crate::settings::Settings;
use crate::values::{Values, at_width, wide};

/// The last heap that is counted in a game whose values grow for ever.
const LAST_WITH_SALTUS: u64 = 1 << 25;

/// Adds to `tally` the heaps that it lacks, up to `last`.
pub(crate) fn count(tally: &mut Tally, last: u64, source: &mut impl Source) -> Result<()> {
    read(source, tally.heaps()..=last, |batch| {
        if batch.gain == 0 {
            return tally.add(batch.values);
        }
        tally::admit(batch.iter().max().unwrap_or(0))?;
        tally.add(Values::U32(&batch.iter().map(|value| value as u32).collect::<Vec<_>>()))
    })
}

/// The figures of the heaps from 0 to `last`, of which `tally` has counted some first ones.
pub(crate) fn stats(
    game: &Game,
    last: u64,
    proved: Option<Period>,
    mut tally: Tally,
    source: &mut impl Source,
) -> Result<Stats> {
    let is_countable = |period: Period| {
        period.saltus == 0
            || last <= LAST_WITH_SALTUS && tally::admit(period.reduce(last).1).is_ok()
    };
    let stats = match Staircase::of(game) {
        Some(stairs) => staircase::stats(stairs, last, source.watch())?,
        None if proved.is_none_or(is_countable) => {
            match count_by_laps(&mut tally, last, proved, source) {
                Ok(()) => tally.stats(game.splitting().as_ref(), source.watch())?,
                Err(error) if error.kind() == ErrorKind::Limit => {
                    uncounted::stats(last, proved, source)?
                }
                Err(error) => return Err(error),
            }
        }
        None => uncounted::stats(last, proved, source)?,
    };
    Ok(Stats { game: Some(game.to_string()), ..stats })
}

/// Like [`count`], but it reads a period only once, however often that repeats.
fn count_by_laps(
    tally: &mut Tally,
    last: u64,
    proved: Option<Period>,
    source: &mut impl Source,
) -> Result<()> {
    if let Some(period) = proved.filter(|period| period.saltus == 0 && last > period.preperiod) {
        count(tally, period.preperiod, source)?;
        // An even number of heaps brings back both the values and the parities.
        let (first, lap) = (tally.heaps(), period.period.lcm(&2));
        let laps = last.saturating_sub(first) / lap;
        if laps > 1 {
            let mut one = Tally::starting_at(first, source.watch());
            count(&mut one, first + lap - 1, source)?;
            tally.repeat(&one, laps)?;
        }
    }
    count(tally, last, source)
}

/// The largest value in `heaps`. A proved period puts it before the preperiod or in the last lap.
pub(crate) fn largest_value(
    game: &Game,
    heaps: RangeInclusive<u64>,
    proved: Option<Period>,
    source: &mut impl Source,
) -> Result<u128> {
    if let Some(stairs) = Staircase::of(game) {
        return Ok(stairs.largest(heaps).into());
    }
    let (first, last) = (*heaps.start(), *heaps.end());
    let stretches = match proved {
        Some(found) if last.saturating_sub(found.period) > found.preperiod => {
            vec![first..=found.preperiod, first.max(last - found.period)..=last]
        }
        _ => vec![heaps],
    };
    let mut largest = 0;
    for heaps in stretches {
        read(source, heaps, |batch| {
            let most = at_width!(batch.values, values => values.iter().copied().max().map(wide));
            largest = largest.max(batch.gain + u128::from(most.unwrap_or(0)));
            Ok(())
        })?;
    }
    Ok(largest)
}

impl Stats {
    /// The figures of any sequence of nim-values, from heap 0 on. They name no game and no mask.
    ///
    /// # Errors
    /// If there are no values, or the limits of `settings` are reached.
    #[doc(hidden)]
    pub fn of_values(values: &[u32], settings: &Settings) -> Result<Self> {
        let Some(last) = (values.len() as u64).checked_sub(1) else {
            return Err(Error::input("there are no values to count"));
        };
        let (watch, largest) = (settings.watch(), values.iter().copied().max().unwrap_or(0));
        let mut list = List { values, watch };
        if tally::admit(largest.into()).is_err() {
            return uncounted::stats(last, None, &mut list);
        }
        let mut tally = Tally::new(watch);
        count(&mut tally, last, &mut list)?;
        tally.stats(None, watch)
    }
}
