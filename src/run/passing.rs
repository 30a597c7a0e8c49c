//! Values that are wanted only once, straight from the engine and into no table.
//!
//! The engine itself holds only a window of a game with few rare heaps. Should a heap depend on
//! older ones, it halts, and an ordinary run takes over from there.

use std::ops::RangeInclusive;

use super::{Limit, Run};
use crate::engine::{self, Halt, Solver};
use crate::{Error, Result};

/// The heaps that are stored first. They prove most known periods.
const KEPT: u64 = 1 << 23;

/// The heaps that the engine computes at a time.
const SLICE: u64 = 1 << 17;

impl Run {
    /// Gives `visit` the values of `heaps` in order. A run in memory keeps only the first ones.
    pub(crate) fn pass_over<E: From<Error>>(
        &mut self,
        heaps: RangeInclusive<u64>,
        mut visit: impl FnMut(&[u128]) -> Result<(), E>,
    ) -> Result<(), E> {
        let long = *heaps.start() < KEPT && *heaps.end() > KEPT + KEPT / 4;
        let unkept = self.table().is_none() && self.fold_at.is_none() && self.len() <= KEPT;
        if long && unkept && self.game.octal().is_some() {
            self.pass_after(KEPT, heaps, visit)
        } else {
            self.for_each(heaps, |_, values| visit(values))
        }
    }

    /// Stores the first `kept` heaps, which end within `heaps`, and no others if it can.
    fn pass_after<E: From<Error>>(
        &mut self,
        kept: u64,
        heaps: RangeInclusive<u64>,
        mut visit: impl FnMut(&[u128]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (first, last) = heaps.into_inner();
        self.for_each(first..=kept - 1, |_, values| visit(values))?;
        let mut next = kept;
        if let Some(mut solver) = self.solver_after(kept)? {
            let mut slice = Vec::new();
            while next <= last {
                slice.clear();
                let end = next + SLICE.min((last - next).saturating_add(1));
                let outcome = solver.advance(end, &mut |values| {
                    slice.extend(values.to_vec().into_iter().map(u128::from));
                    Ok(())
                });
                visit(&slice)?;
                next += slice.len() as u64;
                match outcome {
                    Ok(()) => self.observer.report(next, solver.method())?,
                    Err(Halt::Failed(error)) => return Err(error.into()),
                    Err(_) => break,
                }
            }
        }
        self.for_each(next..=last, |_, values| visit(values))
    }

    /// A solver for the heaps from `kept` on, unless a proved period makes it needless.
    fn solver_after(&mut self, kept: u64) -> Result<Option<Box<dyn Solver>>> {
        if self.period(Limit::default().last_heap(kept - 1))?.proved().is_some() {
            return Ok(None);
        }
        engine::solver(&self.game, &self.settings, self.table.read(0..kept)?, None).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    #[test]
    fn the_values_are_those_of_an_ordinary_run() {
        let settings = Settings::default().threads(1);
        for (code, heaps, kept) in [
            ("0.106", 0..=400_000, 50_000),
            ("0.167", 2999..=3000 + SLICE, 3000),
            ("0.06", 7..=9000, 100),
            ("0.77", 5..=3000, 1000),
            ("0.6", 0..=1001, 1000),
        ] {
            let (game, mut seen) = (code.parse().unwrap(), Vec::<u128>::new());
            let collect = |values: &[u128]| {
                seen.extend(values);
                Ok::<(), Error>(())
            };
            Run::new(&game, &settings).unwrap().pass_after(kept, heaps.clone(), collect).unwrap();
            assert!(seen == Run::new(&game, &settings).unwrap().values(heaps).unwrap(), "{code}");
        }
    }

    #[test]
    fn only_a_long_pass_from_an_early_heap_of_an_octal_game_leaves_the_table() {
        let settings = Settings::default().threads(1);
        for (code, first, stored) in
            [("0.106", KEPT - 9, KEPT), ("0.106", KEPT, 2 * KEPT + 1), ("nim", KEPT - 9, 0)]
        {
            let new = || Run::new(&code.parse().unwrap(), &settings).unwrap();
            let (mut run, mut ordinary, mut next) = (new(), new(), first);
            let compare = |values: &[u128]| {
                let start = next;
                next += values.len() as u64;
                assert!(values == ordinary.values(start..=next - 1)?, "{code} from {start}");
                Ok::<(), Error>(())
            };
            run.pass_over(first..=2 * KEPT, compare).unwrap();
            assert_eq!((next, run.len()), (2 * KEPT + 1, stored), "{code} from {first}");
        }
    }
}
