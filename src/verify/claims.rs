//! What a run claims, and the check of it.

use std::sync::atomic::Ordering::Relaxed;

use super::check::{Check, Verified};
use super::crew::{Crew, Mismatch, Report};
use super::scalar::{Scalar, rare_heaps};
use super::stretch::{Stretches, WindowClaims};
use crate::values::{Values, at_width};
use crate::{Game, Mask, Period, Result, period};

/// Stored values are checked in at most this many pieces.
const PIECES: usize = 1 << 12;

/// A sample takes at most this many heaps from the end of each piece.
const SAMPLED: usize = 32;

pub(crate) struct Claims<'a> {
    pub game: &'a Game,
    /// The values from heap 0.
    pub stored: Values<'a>,
    /// A mask to check them under, if the game has masks. A poor one only costs time.
    pub mask: Option<Mask>,
    /// What is said of the heaps past those.
    pub window: Option<WindowClaims<'a>>,
    /// A period that the stored values are said to prove.
    pub period: Option<Period>,
}

impl Claims<'_> {
    /// What the check covered, or what is wrong. It leaves `blocks` and `period` to the caller.
    pub fn check(
        &self,
        check: Check,
        threads: usize,
        report: &mut Report<'_>,
    ) -> Result<Result<Verified, String>> {
        let crew = Crew::new(check, threads);
        if let Some(mismatch) = self.check_stored(&crew, report)? {
            return Ok(Err(mismatch.problem));
        }
        if let Some(problem) = self.check_window(&crew, report)? {
            return Ok(Err(problem));
        }
        if self.period.is_some_and(|period| !period::is_borne_out(self.game, self.stored, period)) {
            return Ok(Err("the stored period does not agree with the values".into()));
        }
        Ok(Ok(Verified {
            heaps: self.window.as_ref().map_or(self.stored.len() as u64, |window| window.len),
            blocks: 0,
            recomputed: crew.certified.into_inner(),
            derived: crew.derived.into_inner(),
            snapshots: crew.snapshots.into_inner(),
            undecided: crew.undecided.into_inner(),
            period: false,
        }))
    }

    /// Checks each stored value against the stored values before it.
    fn check_stored(&self, crew: &Crew, report: &mut Report<'_>) -> Result<Option<Mismatch>> {
        let (game, values) = (self.game, self.stored);
        let sparse = game.splitting().zip(self.mask);
        let rare = sparse.as_ref().map_or_else(Vec::new, |&(_, mask)| rare_heaps(mask, values));
        let (size, bits) = (values.len().div_ceil(PIECES).max(1), values.bits());
        crew.share(values.len().div_ceil(size), report, |piece| {
            let (first, end) = (piece * size, values.len().min((piece + 1) * size));
            let start =
                if crew.check.full { first } else { end.saturating_sub(SAMPLED).max(first) };
            at_width!(values, stored => {
                let mut scalar = sparse.as_ref().map(|(moves, mask)| {
                    let mut scalar = Scalar::new(moves, *mask, stored, &rare);
                    scalar.admit(bits);
                    scalar
                });
                let mut done = 0;
                for heap in (start..end).take_while(|&heap| !crew.is_done_with(heap as u64)) {
                    let value = match &mut scalar {
                        Some(scalar) => {
                            let common = scalar.least_common(heap, &stored[..heap]);
                            scalar.least_missing(heap, &stored[..heap], common) as u32
                        }
                        None => game.value_by_definition(heap as u64, |part| values.get(part)),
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
    fn check_window(&self, crew: &Crew, report: &mut Report<'_>) -> Result<Option<String>> {
        let (Some(window), Some(moves)) = (&self.window, self.game.splitting()) else {
            return Ok(None);
        };
        let mut prefix = Vec::new();
        self.stored.push_onto(&mut prefix);
        let rare = rare_heaps(window.mask, self.stored);
        let small = &prefix[..=window.depth as usize];
        let mut scalar = Scalar::new(&moves, window.mask, small, &rare);
        scalar.admit(self.stored.bits());
        let last_rare = rare.last().map_or(0, |&(heap, _)| heap);
        let stretches = match Stretches::new(window, &moves, &prefix, last_rare) {
            Ok(stretches) => stretches,
            Err(problem) => return Ok(Some(problem)),
        };
        let check = |index| stretches.check(index, scalar.clone(), crew);
        if let Some(mismatch) = crew.share(stretches.count(), report, check)? {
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
        let agrees = histogram == window.histogram;
        Ok((!agrees).then(|| "the stored histogram does not agree with the values".into()))
    }
}
