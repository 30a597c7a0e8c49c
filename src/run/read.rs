//! Giving out values: from the table, from a proved period, or regenerated from a snapshot.

use std::ops::{Range, RangeInclusive};

use super::Run;
use super::plan::Need;
use crate::engine::{self, Halt, Solver};
use crate::memory::default_budget;
use crate::values::{Values, at_width, wide};
use crate::{Error, Result};

/// The most heaps in one call of the closure given to [`Run::for_each`].
const CHUNK: u64 = 1 << 14;

/// Heaps regenerated between two reports of progress.
const REPLAY_SLICE: u64 = 1 << 19;

/// A place in a window run's past, from which reading on is cheap.
#[derive(Default)]
pub(super) struct Cursor {
    /// The solver, and the heap that it does next.
    solver: Option<(Box<dyn Solver>, u64)>,
    /// What was read last.
    pub values: Vec<u16>,
}

/// `values` with `gain` added to each.
pub(super) fn raised(values: Values<'_>, gain: u128) -> Result<Vec<u32>> {
    let mut values = values.to_vec();
    if gain > 0 {
        for value in &mut values {
            *value = u32::try_from(gain + u128::from(*value))
                .map_err(|_| Error::limit("a table holds only values below 2^32"))?;
        }
    }
    Ok(values)
}

impl Run {
    /// The nim-value of one heap.
    pub fn value(&mut self, heap: u64) -> Result<u128> {
        Ok(self.values(heap..=heap)?[0])
    }

    /// The nim-values of `heaps`. For more than fit in memory, see [`Run::for_each`].
    pub fn values(&mut self, heaps: RangeInclusive<u64>) -> Result<Vec<u128>> {
        let count = heaps.end().saturating_sub(*heaps.start());
        if count > 1 << 24 && count > default_budget() / size_of::<u128>() as u64 {
            let (first, last) = heaps.into_inner();
            return Err(Error::Refused(format!("heaps {first} to {last} are too many for memory")));
        }
        let mut all = Vec::new();
        self.for_each(heaps, |_, values| {
            all.extend_from_slice(values);
            Ok::<(), Error>(())
        })?;
        Ok(all)
    }

    /// Streams the nim-values of `heaps`: `visit` gets a heap, and the values from that heap on.
    ///
    /// Heaps too far to store are refused, unless a few seconds' search proves a period.
    pub fn for_each<E: From<Error>>(
        &mut self,
        heaps: RangeInclusive<u64>,
        mut visit: impl FnMut(u64, &[u128]) -> Result<(), E>,
    ) -> Result<(), E> {
        if heaps.is_empty() {
            return Ok(());
        }
        let (start, last) = (*heaps.start(), *heaps.end());
        self.saving(|run| {
            run.plan(last, Need::Values)?;
            let mut chunk = Vec::new();
            for first in heaps.step_by(CHUNK as usize) {
                let count = (last - first).min(CHUNK - 1) + 1;
                while !run.has(first + (count - 1)) {
                    run.approach(last)?;
                }
                chunk.clear();
                while (chunk.len() as u64) < count {
                    let done = chunk.len() as u64;
                    let (values, gain) = run.piece(first + done, count - done)?;
                    at_width!(values, values => {
                        chunk.extend(values.iter().map(|&value| gain + u128::from(wide(value))));
                    });
                }
                if first > start {
                    run.checkpoint_if_due()?;
                    run.observer.report(first, "reading")?;
                }
                visit(first, &chunk)?;
            }
            Ok(())
        })
    }

    /// From one to `most` values from `heap` on, which is at hand, and what to add to each.
    pub(super) fn piece(&mut self, heap: u64, most: u64) -> Result<(Values<'_>, u128)> {
        let (len, proved) = (self.len(), self.verdict.proved());
        let Some(period) = proved.filter(|_| heap >= len) else {
            return Ok((self.read(heap..heap + most.min(len - heap))?, 0));
        };
        if let Some(window) = &self.window {
            // A snapshot ends at `anchor`, and the proof covers all that is regenerated from it.
            let anchor = period.preperiod + window.reach as u64;
            let from = anchor + (heap - anchor) % period.period;
            return Ok((self.read(from..from + most)?, 0));
        }
        let (from, gain) = period.reduce(heap);
        let heaps = from..(from + most).min(self.heaps_computed());
        if len < self.closed_form.len() as u64 {
            return Ok((
                Values::U32(&self.closed_form[heaps.start as usize..heaps.end as usize]),
                gain,
            ));
        }
        Ok((self.table.read(heaps)?, gain))
    }

    /// The values of `heaps`, which the run has passed.
    pub(super) fn read(&mut self, heaps: Range<u64>) -> Result<Values<'_>> {
        if heaps.end <= self.table.len() {
            return self.table.read(heaps);
        }
        let mut cursor = std::mem::take(&mut self.cursor);
        self.regenerate(&mut cursor, heaps)?;
        self.cursor = cursor;
        Ok(Values::U16(&self.cursor.values))
    }

    /// The values of `heaps` in a window run, as a list of their own.
    pub(super) fn recall(&mut self, heaps: Range<u64>) -> Result<Vec<u16>> {
        let mut cursor = Cursor::default();
        self.regenerate(&mut cursor, heaps)?;
        Ok(cursor.values)
    }

    /// Puts the values of `heaps` in the cursor, going on from the nearest stored ones before them.
    pub(super) fn regenerate(&mut self, cursor: &mut Cursor, heaps: Range<u64>) -> Result<()> {
        let window =
            self.window.as_ref().expect("only a window run lacks values that it has passed");
        let (base, stored) = match window.stored_before(heaps.start) {
            Some((base, stored)) if heaps.start >= self.table.len() => (base, Values::U16(stored)),
            _ => (0, self.table.all()?),
        };
        let stored_end = base + stored.len() as u64;
        let place = |heap: u64| (heap.min(stored_end) - base) as usize;
        cursor.values.clear();
        stored.slice(place(heaps.start)..place(heaps.end)).push_onto(&mut cursor.values);
        let from = heaps.start.max(stored_end);
        if from >= heaps.end {
            return Ok(());
        }
        let nearer = cursor.solver.take().filter(|(_, next)| (stored_end..=from).contains(next));
        let (mut solver, mut next) = nearer.unwrap_or_else(|| {
            let seed = stored.slice(stored.len() - window.reach..);
            (
                engine::replay(&self.game, &self.settings, &window.sparse, seed, stored_end),
                stored_end,
            )
        });
        while next < heaps.end {
            let outcome = solver.advance(heaps.end.min(next + REPLAY_SLICE), &mut |values| {
                let skipped = from.saturating_sub(next).min(values.len() as u64);
                values.slice(skipped as usize..).push_onto(&mut cursor.values);
                next += values.len() as u64;
                Ok(())
            });
            outcome.map_err(|halt| match halt {
                Halt::Failed(error) => error,
                _ => Error::internal(format!("heap {next} cannot be regenerated from a snapshot")),
            })?;
            if next < heaps.end {
                self.observer.report(next, "replay")?;
            }
        }
        cursor.solver = Some((solver, next));
        Ok(())
    }
}
