//! A run as the game that was asked about sees it, which may be a cousin of the one that is computed.
//!
//! Cousins have the same values, but for the number of zeros in front. Everything below this file
//! counts *stored* heaps, those of the table's game, and every answer counts the game's *own*.

use super::kept::Kept;
use super::store::Store;
use crate::error::Result;
use crate::period::{Period, Verdict};
use crate::rules::{Game, StandardForm};
use crate::stats::Source;
use crate::table::{Event, EventKind};
use crate::values::{Batch, Values};
use crate::watch::Watch;

/// How the heaps of the game that was asked about lie to the stored ones. At most one field is not 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shift {
    /// The zeros that the game has in front of the stored values.
    pub added: u64,
    /// The stored zeros that it lacks.
    pub dropped: u64,
}

impl Shift {
    /// The stored heap that has the value of `heap`, or the last one if that is past it.
    pub fn stored(self, heap: u64) -> u64 {
        heap.saturating_sub(self.added).saturating_add(self.dropped)
    }

    /// How many heaps of the game the first so many stored ones give.
    pub fn count(self, heaps: u64) -> u64 {
        if heaps == 0 { 0 } else { heaps.saturating_add(self.added).saturating_sub(self.dropped) }
    }

    /// What a bound on the stored preperiod + period proves. Added zeros may fit the period.
    pub fn lower_bound(self, bound: u64) -> u64 {
        bound.saturating_sub(self.dropped)
    }
}

/// A game that is served by its cousin's table.
pub(super) struct Cousin {
    pub game: Game,
    pub shift: Shift,
    /// The run's verdict, restated for this game after each call.
    pub verdict: Verdict,
}

impl Cousin {
    /// `game`, which has the standard form of `stored`.
    pub fn new(game: &Game, stored: &Game) -> Self {
        let [own, stored] = [game, stored].map(|game| StandardForm::of(game).shift);
        let shift =
            Shift { added: own.saturating_sub(stored), dropped: stored.saturating_sub(own) };
        Self { game: game.clone(), shift, verdict: Verdict::None }
    }

    pub fn restate(&mut self, kept: &mut Kept, store: &mut Store) -> Result<()> {
        let Shift { added, dropped } = self.shift;
        self.verdict = Verdict::None;
        let Some(stored) = kept.verdict().proved_or_apparent() else { return Ok(()) };
        let mut preperiod = (stored.preperiod + added).saturating_sub(dropped);
        let mut view = View { kept, store, shift: self.shift };
        while (1..=added).contains(&preperiod)
            && view.batch(preperiod - 1 + stored.period, 1)?.iter().next() == Some(0)
        {
            preperiod -= 1;
        }
        let own = Period { preperiod, ..stored };
        self.verdict = match kept.verdict().proof() {
            Some(proof) => {
                Verdict::Proved(own, proof.for_cousins_of(store.game(), stored.preperiod))
            }
            None => Verdict::Apparent(own),
        };
        Ok(())
    }
}

/// An event of the table, as it concerns its `cousin`. A deep witness is a move of another game.
pub(super) fn restated(event: Event, cousin: Option<Shift>) -> Option<Event> {
    match (cousin, event.kind) {
        (None, _) => Some(event),
        (Some(_), EventKind::DeepWitness { .. }) => None,
        (Some(shift), kind) => Some(Event { heap: shift.count(event.heap), kind }),
    }
}

/// The values that a run has, by the heaps of the game that was asked about.
pub(super) struct View<'a> {
    pub kept: &'a mut Kept,
    pub store: &'a mut Store,
    pub shift: Shift,
}

impl Source for View<'_> {
    fn batch(&mut self, first: u64, most: u64) -> Result<Batch<'_>> {
        let Shift { added, dropped } = self.shift;
        if first < added {
            return Ok(Batch { first, values: Values::U8(&[0]), gain: 0 });
        }
        let stored = match self.kept.verdict().proved() {
            // No stored heap has so large a number, but an earlier one has the same value.
            Some(found) if first > u64::MAX - dropped => found.reduce(first).0 + dropped,
            _ => self.shift.stored(first),
        };
        let most = most.min((u64::MAX - stored).saturating_add(1));
        Ok(Batch { first, ..self.kept.batch(self.store, stored, most)? })
    }

    fn counted(&mut self, done: u64, total: u64) -> Result<()> {
        self.store.pass("counting", done, total)
    }

    fn watch(&self) -> &Watch {
        self.store.watch()
    }
}
