//! A window's search for a period: from a state that comes again to the least period and
//! preperiod, and to their proof.

use num_integer::Integer;

use super::index::{Index, STRIDE};
use super::past::{Cursor, Past};
use crate::error::Result;
use crate::period::{Period, Recurrence, Verdict};
use crate::rules::Game;
use crate::run::store::Store;
use crate::table::{EventKind, Log};
use crate::tuning;
use crate::values::Recent;

/// How far the search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// No state has come again.
    Unseen,
    /// The state before heap `end` comes again `shift` heaps later.
    Seen { end: u64, shift: u64 },
    /// The least period and preperiod, if no rare heap is still to come.
    Located(Period),
}

pub(super) struct Search {
    index: Index,
    stage: Stage,
    /// The heap at which the window began. Earlier ones may have had deep witnesses that no log has.
    began: u64,
    verdict: Verdict,
}

impl Search {
    /// It has no verdict until it is asked to [judge](Self::judge).
    pub fn new(index: Index, stage: Stage, began: u64) -> Self {
        Self { index, stage, began, verdict: Verdict::None }
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn began(&self) -> u64 {
        self.began
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Takes in the heaps up to `len`, which are among the `latest`.
    pub fn follow(&mut self, len: u64, latest: &Recent<u16>) {
        if self.stage == Stage::Unseen {
            self.index.follow(len, latest);
        }
    }

    pub fn set_began(&mut self, began: u64) {
        self.began = began;
    }

    pub fn index_mut(&mut self) -> &mut Index {
        &mut self.index
    }

    /// The conditions of the theorem, once a period is located.
    fn recurrence(&self, past: &Past, log: &Log) -> Option<Recurrence> {
        let Stage::Located(period) = self.stage else { return None };
        let depths = log.0.iter().filter_map(|event| match event.kind {
            EventKind::DeepWitness { smaller, .. } => Some(smaller),
            _ => None,
        });
        let size = past.size();
        let lookback = size.with_depth(depths.fold(size.depth, u64::max)).lookback();
        Some(Recurrence { period, reach: size.reach, began: self.began, lookback })
    }

    /// The number of heaps that would prove the period that is located.
    pub fn heaps_for_proof(&self, game: &Game, past: &Past, log: &Log) -> Option<u64> {
        Some(self.recurrence(past, log)?.heaps_needed(game))
    }

    fn judgement(&self, game: &Game, past: &Past, log: &Log) -> Verdict {
        self.recurrence(past, log).map_or(Verdict::None, |found| found.verdict(game, past.len()))
    }

    /// Finds the verdict that follows from what has been located.
    pub fn judge(&mut self, game: &Game, past: &Past, log: &Log) {
        self.verdict = self.judgement(game, past, log);
    }

    /// Goes as far as the heaps so far allow. A proof counts only if the table is still sound.
    pub fn go_on(&mut self, store: &mut Store, past: &mut Past, log: &Log) -> Result<()> {
        if self.stage == Stage::Unseen {
            self.regenerate_landmarks(store, past)?;
            self.try_suspects(store, past)?;
        }
        if let Stage::Seen { end, shift } = self.stage {
            let period = least_period(store, past, end, shift)?;
            let preperiod = least_preperiod(store, past, end, period)?;
            let period = Period { period, preperiod, saltus: 0 };
            past.pin(store, &pins(period, past.size().reach))?;
            self.stage = Stage::Located(period);
        }
        let verdict = self.judgement(store.game(), past, log);
        if verdict.proved().is_some() {
            store.check(store.len())?;
        }
        self.verdict = verdict;
        Ok(())
    }

    /// Makes the landmarks that a table lacks, before it goes on. A packed table has only their
    /// places. One of format 1 has none, and gets them at its snapshots.
    fn regenerate_landmarks(&mut self, store: &mut Store, past: &Past) -> Result<()> {
        let mut add = |index: &mut Index, heap: u64| {
            let values = past.recall(store, heap - past.size().reach..heap + STRIDE)?;
            index.add(heap, &values.cells);
            Result::<()>::Ok(())
        };
        while let Some(heap) = self.index.first_blank() {
            add(&mut self.index, heap)?;
        }
        if self.index.since() >= past.len() {
            for (end, _) in past.snapshots().all() {
                if end + STRIDE <= past.len() && self.index.lacks(end) {
                    add(&mut self.index, end)?;
                }
            }
        }
        Ok(())
    }

    fn try_suspects(&mut self, store: &mut Store, past: &Past) -> Result<()> {
        while let Some(suspect) = self.index.first_suspect() {
            for end in self.index.matches(suspect) {
                if past.states_agree(store, end, suspect.heap)? {
                    self.stage = Stage::Seen { end, shift: suspect.heap - end };
                    self.index.confirm_first_suspect();
                    return Ok(());
                }
            }
            self.index.dismiss_first_suspect();
        }
        Ok(())
    }

    /// Whether the snapshots bear out the located period, if there is one. This needs no replay.
    pub fn period_is_pinned(&self, store: &mut Store, past: &Past) -> Result<bool> {
        let Stage::Located(period) = self.stage else { return Ok(true) };
        let pins @ [before, first, lap_before, second] = pins(period, past.size().reach);
        Ok(pins.into_iter().all(|end| past.snapshots().has(end))
            && past.states_agree(store, first, second)?
            && (period.preperiod == 0 || !past.states_agree(store, before, lap_before)?))
    }
}

/// The snapshots that show where a period starts: two that agree, and the two just before.
pub(super) fn pins(period: Period, reach: u64) -> [u64; 4] {
    let first = period.preperiod + reach;
    [first - 1, first, first + period.period - 1, first + period.period]
}

/// The least divisor of `shift` that also brings back the state before `end`.
fn least_period(store: &mut Store, past: &Past, end: u64, shift: u64) -> Result<u64> {
    let mut period = shift;
    for factor in prime_factors(shift) {
        if past.states_agree(store, end, end + period / factor)? {
            period /= factor;
        }
    }
    Ok(period)
}

/// The least heap from which `period` holds, given that it holds for the state before `end`.
///
/// Once a snapshot comes again, every later one does, so the first that does is found by
/// bisection. The last exception lies between it and the snapshot before.
fn least_preperiod(store: &mut Store, past: &Past, end: u64, period: u64) -> Result<u64> {
    let ends: Vec<u64> = past.snapshots().all().map(|(at, _)| at).filter(|&at| at < end).collect();
    let (mut ends, mut fails, mut holds) = (&ends[..], 0, end);
    while let (earlier, [middle, later @ ..]) = ends.split_at(ends.len() / 2) {
        if past.states_agree(store, *middle, middle + period)? {
            (holds, ends) = (*middle, earlier);
        } else {
            (fails, ends) = (*middle, later);
        }
    }
    let (mut cursors, mut lists) = <([Cursor; 2], [Vec<u16>; 2])>::default();
    let (start, mut preperiod) = (fails.saturating_sub(past.size().reach), 0);
    for first in (start..holds).step_by(4 * tuning::BATCH as usize) {
        store.pass("replay", first - start, holds - start)?;
        let stop = holds.min(first + 4 * tuning::BATCH);
        for ((cursor, list), shift) in cursors.iter_mut().zip(&mut lists).zip([0, period]) {
            list.clear();
            cursor.fetch(past, store, first + shift..stop + shift, list)?;
        }
        if let Some(place) = lists[0].iter().zip(&lists[1]).rposition(|(a, b)| a != b) {
            preperiod = first + place as u64 + 1;
        }
    }
    Ok(preperiod)
}

/// The prime factors of `number`, each as often as it divides it.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor <= number / divisor {
        match number.div_rem(&divisor) {
            (quotient, 0) => {
                factors.push(divisor);
                number = quotient;
            }
            _ => divisor += 1,
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}
