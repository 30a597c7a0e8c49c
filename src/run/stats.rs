//! Figures about the heaps up to a given one.

use num_integer::Integer;

use super::Run;
use super::plan::Need;
use super::tally::{self, Tally};
use crate::values::Values;
use crate::{Error, Mask, Result};

/// The most heaps that are counted at once.
const CHUNK: u64 = 1 << 18;

/// The last heap that can be counted in a game whose values grow for ever.
const LAST_WITH_SALTUS: u64 = 1 << 25;

/// Figures about the heaps from 0 to `last_heap`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The last heap counted.
    pub last_heap: u64,
    /// Its value.
    pub last_value: u64,
    /// How many heaps have each value, from 0 to the largest.
    pub histogram: Vec<u128>,
    /// Each `(heap, value)` whose value exceeds all before it. The last is the largest value.
    pub records: Vec<(u64, u64)>,
    /// The heaps of value 0, which the second player wins.
    pub zeros: HeapSet,
    /// The mask with the fewest rare heaps, for an octal game that splits heaps.
    pub mask: Option<Mask>,
    /// The heaps that are rare under that mask, heap 0 counted.
    pub rare: Option<HeapSet>,
}

impl Stats {
    /// The largest value, as `(heap, value)` with the first heap that has it.
    pub fn largest(&self) -> (u64, u64) {
        self.records.last().copied().unwrap_or_default()
    }
}

/// Some of the heaps of a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeapSet {
    /// How many there are.
    pub count: u128,
    /// The largest.
    pub last: Option<u64>,
    /// The smallest ones, ascending and with none left out: all of them, or at least 256.
    pub first: Vec<u64>,
}

impl Run {
    /// Figures about the heaps from 0 to `last`.
    ///
    /// The histogram has an entry for each value, so values of 2^21 and more are refused, and so is
    /// a `last` past 2^25 in a game with a saltus.
    pub fn stats(&mut self, last: u64) -> Result<Stats> {
        self.saving(|run| {
            run.counting = true;
            run.provide(last, Need::Summary)?;
            Ok(run.tally_to(last)?.stats(&run.game))
        })
    }

    /// The counts of the heaps from 0 to `last`, which are all at hand.
    fn tally_to(&mut self, last: u64) -> Result<Tally> {
        let mut tally = match self.tally.heaps().checked_sub(1) {
            Some(counted) if counted <= last => self.tally.clone(),
            _ => Tally::default(),
        };
        match self.verdict.proved() {
            Some(period) if period.saltus == 0 && last > period.preperiod => {
                self.count(&mut tally, period.preperiod)?;
                // An even number of heaps brings back both the values and the parities.
                let (first, lap) = (tally.heaps(), period.period.lcm(&2));
                let laps = last.saturating_sub(first) / lap;
                if laps > 1 {
                    let mut one = Tally::starting_at(first);
                    self.count(&mut one, first + lap - 1)?;
                    tally.repeat(&one, laps);
                }
            }
            Some(period) if period.saltus > 0 => {
                tally::admit(period.reduce(last).1)?;
                if last > LAST_WITH_SALTUS {
                    return Err(Error::Refused(format!(
                        "the values of {} grow for ever, so its statistics end at heap 2^{}",
                        self.game,
                        LAST_WITH_SALTUS.ilog2()
                    )));
                }
            }
            _ => {}
        }
        self.count(&mut tally, last)?;
        Ok(tally)
    }

    /// Brings the run's own tally up to its last heap.
    pub(super) fn count_all(&mut self) -> Result<()> {
        let mut tally = std::mem::take(&mut self.tally);
        if tally.heaps() > self.len() {
            tally = Tally::default();
        }
        let outcome = self.len().checked_sub(1).map_or(Ok(()), |last| self.count(&mut tally, last));
        self.tally = tally;
        outcome
    }

    /// Adds to `tally` the heaps that it lacks, up to `last`.
    fn count(&mut self, tally: &mut Tally, last: u64) -> Result<()> {
        let mut since_report = 0;
        while let Some(after) = last.checked_sub(tally.heaps()) {
            let (values, gain) = self.piece(tally.heaps(), after.min(CHUNK - 1) + 1)?;
            let count = values.len() as u64;
            match gain {
                0 => tally.add(values)?,
                _ => tally.add(Values::U32(&super::read::raised(values, gain)?))?,
            }
            if count > after {
                break;
            }
            since_report += count;
            if since_report >= CHUNK {
                since_report = 0;
                self.observer.report(tally.heaps(), "counting")?;
            }
        }
        Ok(())
    }
}
