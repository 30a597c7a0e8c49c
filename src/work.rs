//! What every part of a run works with, whichever values the run keeps.

use std::ops::Range;

use crate::engine::Sparse;
use crate::monitor::Monitor;
use crate::stats::Sparsity;
use crate::table::Table;
use crate::values::Values;
use crate::{Game, Result, Settings, tuning};

pub(crate) struct Work {
    pub game: Game,
    pub settings: Settings,
    /// Every value so far, or the first ones if there is a window.
    pub table: Table,
    pub monitor: Monitor,
}

/// Appends the values of some heaps that a run has passed, which have 16 bits, to a list.
pub(crate) type Fetch<'a> = dyn FnMut(&mut Work, Range<u64>, &mut Vec<u16>) -> Result<()> + 'a;

impl Work {
    pub fn new(game: &Game, settings: &Settings, table: Table) -> Self {
        let monitor = Monitor::new(settings.budget());
        Self { game: game.clone(), settings: settings.clone(), table, monitor }
    }

    /// The [`Fetch`] for heaps that are in the table.
    pub fn fetch(&mut self, heaps: Range<u64>, list: &mut Vec<u16>) -> Result<()> {
        list.reserve((heaps.end - heaps.start) as usize);
        let mut next = heaps.start;
        while next < heaps.end {
            let values = self.table.page(next..heaps.end)?;
            values.push_onto(list);
            next += values.len() as u64;
            self.monitor.pass("reading", next - heaps.start, heaps.end - heaps.start)?;
        }
        Ok(())
    }

    /// Holds the first `heaps` stored values to their checksums again.
    pub fn check(&mut self, heaps: u64) -> Result<()> {
        self.table.check(heaps, |done| self.monitor.pass("checksums", done, heaps))
    }

    /// What `look` finds in the first `heaps` stored values, if they are sound before and after.
    pub fn inspect<T>(&mut self, heaps: u64, look: impl FnOnce(Values<'_>) -> T) -> Result<T> {
        self.check(heaps)?;
        let found = self.table.view(heaps, look)?;
        self.check(heaps)?;
        Ok(found)
    }

    /// Goes through the heaps below `end` in pieces, each with its first heap.
    pub fn scan(
        &mut self,
        end: u64,
        method: &'static str,
        fetch: &mut Fetch<'_>,
        mut visit: impl FnMut(u64, &[u16]) -> Result<()>,
    ) -> Result<()> {
        let mut values = Vec::new();
        for first in (0..end).step_by(tuning::BATCH as usize) {
            values.clear();
            self.monitor.pass(method, first, end)?;
            fetch(self, first..end.min(first + tuning::BATCH), &mut values)?;
            visit(first, &values)?;
        }
        Ok(())
    }

    /// Lists the rare heaps that a tally has counted.
    pub fn rare_heaps(&mut self, sparsity: Sparsity, fetch: &mut Fetch<'_>) -> Result<Sparse> {
        let mut sparse = Sparse::new(sparsity.mask);
        self.scan(sparsity.last_rare + 1, "reading", fetch, |first, values| {
            sparse.add(first as usize, Values::U16(values));
            Ok(())
        })?;
        Ok(sparse)
    }
}
