//! Checking a run: its checksums, and then its values by code that the engines do not use.

mod crew;
mod scalar;
mod stretch;

use std::sync::atomic::Ordering::Relaxed;

use self::crew::{Crew, Mismatch};
use self::scalar::{Scalar, by_definition, rare_heaps};
use self::stretch::Stretches;
use super::{Run, Shard};
use crate::engine::Sparse;
use crate::values::at_width;
use crate::{Error, Period, Result, period};

/// Stored values are checked in at most this many pieces.
const PIECES: usize = 1 << 12;

/// A sample takes at most this many heaps from the end of each piece.
const SAMPLED: usize = 32;

/// How much of a run to check. The default is a sample, which takes a few seconds.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    full: bool,
    shard: Shard,
}

impl Default for Check {
    fn default() -> Self {
        Self { full: false, shard: Shard::WHOLE }
    }
}

impl Check {
    /// Checks every heap.
    #[must_use]
    pub fn full(self) -> Self {
        Self { full: true, ..self }
    }

    /// Does only this part of the check. Together the parts cover everything.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Whether every heap is checked here.
    fn is_complete(self) -> bool {
        self.full && self.shard == Shard::WHOLE
    }

    /// Says what a mismatch shows. Unless all earlier heaps were checked, the fault may be theirs.
    fn describe(self, heap: usize, stored: u32, derived: u32) -> String {
        if self.is_complete() {
            return format!("heap {heap} is stored as {stored}, but its value is {derived}");
        }
        format!(
            "heap {heap} is stored as {stored}, but the values before it give {derived}; \
             the first bad heap is this or an earlier one, and a full check finds it"
        )
    }
}

/// What a check that found nothing wrong has covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The heaps that the run has computed.
    pub heaps: u64,
    /// The blocks whose checksums were checked.
    pub blocks: usize,
    /// The heaps whose values were recomputed, with a witness for every smaller value.
    pub recomputed: u64,
    /// The heaps whose values were derived again, if only from the rare heaps.
    pub derived: u64,
    /// The snapshots of a window that were derived again.
    pub snapshots: u64,
    /// Heaps from before a window began whose witnesses lie deeper than it keeps.
    pub undecided: u64,
    /// Whether the run has a proved period, whose conditions were checked against the values.
    pub period: bool,
}

impl Run {
    /// Checks the checksums, and then recomputes values by plain scalar code.
    ///
    /// The error for a mismatch names the first bad block or heap among those checked.
    pub fn verify(&mut self, check: Check) -> Result<Verified> {
        self.table.all()?;
        let blocks = self.table.file().map(|file| file.check_copies().map(|()| file.blocks()));
        let blocks = blocks.transpose()?.unwrap_or(0);
        let crew = Crew::new(check, self.settings.thread_count());
        let mut problem = self.check_stored(&crew)?.map(|mismatch| mismatch.problem);
        if problem.is_none() {
            problem = self.check_window(&crew)?;
        }
        if problem.is_none() && !self.period_holds()? {
            problem = Some("the stored period does not agree with the values".into());
        }
        match (problem, self.table.file()) {
            (Some(problem), Some(file)) => Err(file.unusable(problem)),
            (Some(problem), None) => Err(Error::Table { path: "memory".into(), problem }),
            (None, _) => Ok(Verified {
                heaps: self.len(),
                blocks,
                recomputed: crew.certified.into_inner(),
                derived: crew.derived.into_inner(),
                snapshots: crew.snapshots.into_inner(),
                undecided: crew.undecided.into_inner(),
                period: self.verdict.proved().is_some(),
            }),
        }
    }

    /// Checks each stored value against the stored values before it.
    fn check_stored(&mut self, crew: &Crew) -> Result<Option<Mismatch>> {
        let (game, values) = (&self.game, self.table.all()?);
        let sparse = game.octal().zip(Sparse::of(game, values).map(|sparse| sparse.mask));
        let rare = sparse.as_ref().map_or_else(Vec::new, |&(_, mask)| rare_heaps(mask, values));
        let (size, bits) = (values.len().div_ceil(PIECES).max(1), values.bits());
        crew.share(values.len().div_ceil(size), &mut self.observer, |piece| {
            let end = values.len().min((piece + 1) * size);
            let start = if crew.check.full { piece * size } else { end.saturating_sub(SAMPLED).max(piece * size) };
            at_width!(values, stored => {
                let mut scalar = sparse.as_ref().map(|(moves, mask)| Scalar::new(moves, *mask, stored, &rare));
                scalar.iter_mut().for_each(|scalar| scalar.admit(bits));
                let mut done = 0;
                for heap in (start..end).take_while(|&heap| !crew.is_done_with(heap as u64)) {
                    let value = match &mut scalar {
                        Some(scalar) => {
                            let common = scalar.least_common(heap, &stored[..heap]);
                            scalar.least_missing(heap, &stored[..heap], common) as u32
                        }
                        None => by_definition(game, values, heap as u64),
                    };
                    if value != values.get(heap) {
                        let problem = crew.check.describe(heap, values.get(heap), value);
                        return Err(Mismatch { heap: heap as u64, problem });
                    }
                    done += 1;
                }
                crew.derived.fetch_add(done, Relaxed);
                crew.certified.fetch_add(done, Relaxed);
            });
            Ok(())
        })
    }

    /// Derives a window's snapshots again, and its histogram if every heap is checked here.
    fn check_window(&mut self, crew: &Crew) -> Result<Option<String>> {
        let (Some(window), Some(moves)) = (&self.window, self.game.octal()) else {
            return Ok(None);
        };
        let (values, mut prefix) = (self.table.all()?, Vec::new());
        values.push_onto(&mut prefix);
        let rare = rare_heaps(window.sparse.mask, values);
        let mut scalar = Scalar::new(&moves, window.sparse.mask, &prefix, &rare);
        scalar.admit(values.bits());
        let stretches = Stretches::new(window, &prefix);
        let check = |index| stretches.check(index, scalar.clone(), crew);
        if let Some(mismatch) = crew.share(stretches.count(), &mut self.observer, check)? {
            return Ok(Some(mismatch.problem));
        }
        if !crew.check.is_complete() {
            return Ok(None);
        }
        let mut histogram =
            stretches.histogram.into_inner().expect("no thread panics while it adds");
        for value in prefix.iter().map(|&value| usize::from(value)) {
            histogram.resize(histogram.len().max(value + 1), 0);
            histogram[value] += 1;
        }
        let agrees = histogram == self.tally.stats(&self.game).histogram;
        Ok((!agrees).then(|| "the stored histogram does not agree with the values".into()))
    }

    /// Whether the values bear out the proved period, if there is one.
    fn period_holds(&mut self) -> Result<bool> {
        let Some(found) = self.verdict.proved() else { return Ok(true) };
        if let Some(window) = &self.window {
            let [before, first, lap_before, second] = window.pins_of(found);
            let least = found.preperiod == 0
                || self.values_before(before)? != self.values_before(lap_before)?;
            return Ok(least && self.values_before(first)? == self.values_before(second)?);
        }
        let (values, Period { period, preperiod, saltus }) = (self.table.all()?, found);
        let value = |heap: u64| u128::from(values.get(heap as usize));
        let mut heaps = preperiod..(values.len() as u64).saturating_sub(period);
        let repeats = heaps.all(|heap| value(heap + period) == value(heap) + u128::from(saltus));
        let proves = || {
            period::prove(&self.game, values).and_then(|verdict| verdict.proved()) == Some(found)
        };
        Ok(repeats && (!self.closed_form.is_empty() || proves()))
    }
}
