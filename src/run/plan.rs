//! Deciding how to meet a request: with every value kept, in a window, by a period, or not at all.

use std::time::Duration;

use super::{Limit, Run};
use crate::engine::Sparse;
use crate::table::Table;
use crate::{Error, Result};

/// A run that chooses a window by itself keeps every value up to here.
const FOLD_AT: u64 = 1 << 25;

/// How long to look for a period before a request is refused as too large.
const BRIEFLY: Duration = Duration::from_secs(3);

/// What is wanted of the heaps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// Their values, in any order. A window gives old ones slowly.
    Values,
    /// Only what a window keeps.
    Summary,
}

impl Run {
    /// Computes until the heaps up to `last` are at hand.
    pub(super) fn provide(&mut self, last: u64, need: Need) -> Result<()> {
        self.plan(last, need)?;
        while !self.has(last) {
            self.approach(last)?;
        }
        Ok(())
    }

    /// Does a slice of the work up to heap `last`, or proves a period that saves it.
    pub(super) fn approach(&mut self, last: u64) -> Result<()> {
        self.glance_for_period(last)?;
        if self.has(last) { Ok(()) } else { self.step(last.saturating_add(1)) }
    }

    /// Prepares for the heaps up to `last`, or refuses them.
    pub(super) fn plan(&mut self, last: u64, need: Need) -> Result<()> {
        if self.has(last) || self.window.is_some() {
            return Ok(());
        }
        let Some(shortage) = self.table.shortage(last) else {
            self.consider_window(last, need);
            let kept = if self.fold_at.is_some() { last.min(FOLD_AT) } else { last };
            return self.table.expect(kept.saturating_add(1));
        };
        let mut trial = Limit::default().time(BRIEFLY);
        if need == Need::Summary {
            self.consider_window(last, need);
        }
        let may_fold = self.fold_at.is_some();
        if !may_fold && self.table.file().is_some() {
            trial = trial.last_heap(2 * FOLD_AT);
        }
        self.search(trial)?;
        if self.has(last) || may_fold && self.suits_window()? {
            return Ok(());
        }
        let problem = format!("{shortage}; the first {} heaps prove no period", self.len());
        if !may_fold && self.suits_window()? {
            return Err(Error::NeedsWindow(problem));
        }
        let advice = match need {
            Need::Summary if !may_fold => "ask for fewer heaps",
            _ => "a window does not suit this game, so ask for fewer heaps",
        };
        Err(Error::Refused(format!("{problem}; {advice}")))
    }

    /// Lets the run fold into a window if the values up to `last` are too many to keep.
    pub(super) fn consider_window(&mut self, last: u64, need: Need) {
        let too_many = match self.table {
            Table::Memory(_) if need == Need::Summary => last > 2 * FOLD_AT,
            Table::Memory(_) => last > 8 * FOLD_AT,
            // A long table is not given up unless its owner asks.
            Table::File(_) => self.len() <= FOLD_AT && self.table.shortage(last).is_some(),
        };
        if too_many {
            self.fold_at.get_or_insert(FOLD_AT);
        }
    }

    /// Whether the run is in a window, or has so few rare heaps that it is likely to fold into one.
    fn suits_window(&mut self) -> Result<bool> {
        let few = self.len() / 16;
        let sparse = |sparse: Sparse| (sparse.rare.len() as u64) < few;
        Ok(self.window.is_some() || Sparse::of(&self.game, self.table.all()?).is_some_and(sparse))
    }
}
