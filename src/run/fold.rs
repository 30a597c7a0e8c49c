//! Going from keeping every value to keeping a window, and changing the window's depth.

use super::Run;
use super::window::Window;
use crate::engine::Sparse;
use crate::memory::{default_budget, size};
use crate::period::Verdict;
use crate::values::Values;
use crate::{Error, Result};

/// The depth of a window unless another is asked for.
pub(super) const DEPTH: u64 = 1 << 22;

/// A window deepens by itself up to here, which keeps it in a few hundred megabytes.
const DEEPEST_UNASKED: u64 = 1 << 24;

/// The memory that a window takes for each heap of its depth, with the engine's share.
const BYTES_PER_DEPTH: u128 = 24;

impl Run {
    /// From now on keeps only what is needed to go on, once the game's rare heaps have settled.
    ///
    /// That is the first and the latest `depth` values (2^22 by default), the statistics, and
    /// snapshots from which any other value is regenerated. The depth is raised if the game needs
    /// it, and is never lowered once the window has begun. A table remembers this choice.
    pub fn keep_window(&mut self, depth: Option<u64>) -> Result<()> {
        let needed = BYTES_PER_DEPTH * u128::from(depth.unwrap_or(0));
        if needed > 1 << 28 && needed > default_budget().into() {
            let needed = size(needed);
            return Err(Error::Refused(format!(
                "that depth needs about {needed} of memory, which is not free"
            )));
        }
        self.saving(|run| {
            run.claim()?;
            run.depth = depth.unwrap_or(run.depth).max(1);
            run.fold_at = Some(0);
            if run.window.is_some()
                && run.depth >= run.table.len()
                && run.verdict.proved().is_none()
            {
                run.deepen()?;
            }
            run.note_depth();
            Ok(())
        })
    }

    fn note_depth(&mut self) {
        if let Some(file) = self.table.file() {
            file.notes_mut().depth = self.depth;
        }
    }

    /// The fewest heaps that a window of this depth can start from.
    pub(super) fn heaps_to_fold(&self, depth: u64) -> Option<u64> {
        Some(2 * (depth + self.game.octal()?.longest as u64) + 3)
    }

    /// Folds the run into a window if its rare heaps have settled, or sets the time to try again.
    pub(super) fn try_to_fold(&mut self) -> Result<()> {
        let len = self.len();
        if let Some(least) = self.heaps_to_fold(self.depth).filter(|&least| least > len) {
            self.fold_at = Some(least);
            return Ok(());
        }
        self.fold_at = Some((len + len / 2).max(16));
        let Some(sparse) = Sparse::of(&self.game, self.table.all()?) else { return Ok(()) };
        let depth = Window::least_depth(&sparse, &self.game).next_power_of_two().max(self.depth);
        let affordable = depth <= self.depth.max(DEEPEST_UNASKED);
        if !affordable || self.heaps_to_fold(depth).is_none_or(|least| least > len) {
            return Ok(());
        }
        self.count_all()?;
        self.solver = None;
        let window = Window::over(self.table.all()?, sparse, &self.game, depth);
        self.note_depth();
        self.table.rewrite(depth + 1, Values::U8(&[]), &window.journal(&self.tally))?;
        self.window = Some(window);
        self.verdict = Verdict::None;
        Ok(())
    }

    /// Changes the mask if the next heap may be undecided only because its value has a new bit.
    pub(super) fn admit_new_bit(&mut self) -> bool {
        let (_, largest) = self.tally.stats(&self.game).largest();
        // Its solver has the old mask, which is right only up to here.
        self.cursor = Default::default();
        let window = self.window.as_mut();
        window.is_some_and(|window| window.sparse.admit_new_bit(window.len, largest as u32))
    }

    /// Doubles the depth, because the next heap cannot be decided at this one.
    pub(super) fn deepen_further(&mut self) -> Result<()> {
        let depth = self.table.len() - 1;
        if 2 * depth > DEEPEST_UNASKED {
            return Err(Error::TooDeep { heap: self.len(), depth });
        }
        self.depth = 2 * depth;
        self.note_depth();
        self.deepen()
    }

    /// Brings the window to the depth asked for, or goes back to every value if that is no more.
    fn deepen(&mut self) -> Result<()> {
        let (kept, len) = (self.table.len(), self.len());
        self.solver = None;
        if self.heaps_to_fold(self.depth).is_none_or(|least| least > len) {
            let rest = self.recall(kept..len)?;
            self.table.rewrite(kept, Values::U16(&rest), &[])?;
            // The next heap may be a new rare one, after which nothing regenerates as before.
            (self.window, self.cursor, self.verdict) = (None, Default::default(), Verdict::None);
            self.fold_at = Some(2 * len);
            return Ok(());
        }
        let more = self.recall(kept..self.depth + 1)?;
        let Some(mut window) = self.window.clone() else { return Ok(()) };
        window.lookback += more.len() as u64;
        let anchor = window.anchor();
        (window.base, window.recent) = (anchor.start, self.recall(anchor)?);
        window.snapshots.retain(|&end, _| end > self.depth + 1);
        window.logged = len;
        self.table.rewrite(kept, Values::U16(&more), &window.journal(&self.tally))?;
        self.window = Some(window);
        Ok(())
    }

    /// Regenerates the latest values, of which a checkpoint stores only the start.
    pub(super) fn warm_window(&mut self) -> Result<()> {
        let lacking = self.window.as_ref().map(|window| window.recent_end()..window.len);
        if let Some(lacking) = lacking.filter(|lacking| !lacking.is_empty()) {
            let values = self.recall(lacking)?;
            self.window.iter_mut().for_each(|window| window.recent.extend(&values));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Tally;
    use crate::{Limit, Settings};

    /// Moves a window a whole number of periods on, which is where its run would come to be.
    #[test]
    fn a_window_runs_across_heap_2_to_the_32() {
        let new = || Run::new(&"0.356".parse().unwrap(), &Settings::default()).unwrap();
        let (mut run, mut full) = (new(), new());
        let lap = full.period(Limit::default()).unwrap().proved().unwrap().period;
        run.keep_window(Some(1 << 13)).unwrap();
        while run.window.is_none() {
            run.step(u64::MAX).unwrap();
        }
        let (len, last) = (run.len(), (1 << 32) + 3000);
        let laps = ((1 << 32) - 3000 - len) / lap;
        let mut one = Tally::starting_at(len);
        let values: Vec<u32> =
            full.values(len..=len + lap - 1).unwrap().iter().map(|&value| value as u32).collect();
        one.add(Values::U32(&values)).unwrap();
        run.tally.repeat(&one, laps);
        let window = run.window.as_mut().unwrap();
        (window.len, window.base) = (len + laps * lap, window.base + laps * lap);
        (window.began, window.spacing) = (window.len, 1 << 32);
        window.snapshots.clear();
        run.solver = None;
        assert_eq!(run.stats(last).unwrap(), full.stats(last).unwrap());
        assert_eq!(run.len(), last + 1);
        assert_eq!(
            run.values(last - 5000..=last).unwrap(),
            full.values(last - 5000..=last).unwrap()
        );
    }
}
