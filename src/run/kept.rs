//! What a run keeps at present, and the answers that do not depend on which it is.

use super::full::Full;
use crate::engine::Sparse;
use crate::error::Result;
use crate::period::Verdict;
use crate::run::store::Store;
use crate::run::window::Window;
use crate::stats::Tally;
use crate::table::{Event, EventKind, Log};
use crate::values::Batch;

/// Folding and unfolding replace one of these by the other.
pub(super) enum Kept {
    All(Box<Full>),
    Window(Box<Window>),
}

impl Kept {
    pub fn all(store: &Store, tally: Tally, log: Log) -> Self {
        Self::All(Box::new(Full::new(store.game(), tally, log)))
    }

    pub fn window(&self) -> Option<&Window> {
        match self {
            Self::All(_) => None,
            Self::Window(window) => Some(window),
        }
    }

    /// The number of heaps that are stored, or that the window has passed.
    pub fn len(&self, store: &Store) -> u64 {
        self.window().map_or(store.len(), Window::len)
    }

    pub fn verdict(&self) -> &Verdict {
        match self {
            Self::All(full) => &full.verdict,
            Self::Window(window) => window.verdict(),
        }
    }

    /// How many heaps the verdict is about, if any were searched for a period.
    pub fn searched(&self) -> Option<u64> {
        match self {
            Self::All(full) => full.searched,
            Self::Window(window) => Some(window.len()),
        }
    }

    /// The counts of some first heaps. A window has counted all of them.
    pub fn tally(&self) -> &Tally {
        match self {
            Self::All(full) => &full.tally,
            Self::Window(window) => window.tally(),
        }
    }

    pub fn log(&self) -> &[Event] {
        match self {
            Self::All(full) => &full.log.0,
            Self::Window(window) => window.events(),
        }
    }

    /// The mask in use and its rare heaps, if they are at hand.
    pub fn sparse(&self) -> Option<&Sparse> {
        match self {
            Self::All(full) => full.sparse(),
            Self::Window(window) => Some(window.sparse()),
        }
    }

    /// From one to `most` values from heap `first` on, which can be had with no new computing.
    pub fn batch<'a>(
        &'a mut self,
        store: &'a mut Store,
        first: u64,
        most: u64,
    ) -> Result<Batch<'a>> {
        match self {
            Self::All(full) => full.batch(store, first, most),
            Self::Window(window) => window.batch(store, first, most),
        }
    }

    /// Brings the tally up to the last heap.
    pub fn count_all(&mut self, store: &mut Store) -> Result<()> {
        match self {
            Self::All(full) => full.count_all(store),
            Self::Window(_) => Ok(()),
        }
    }

    /// The records and the late rare heaps from heap `first` on, as far as they are counted, with
    /// the `logged` events among them in their order.
    pub fn events(&self, first: u64, sparse: Option<&Sparse>, logged: &[Event]) -> Vec<Event> {
        let counted = first..self.tally().heaps();
        let records = self.tally().records().into_iter().filter(|r| counted.contains(&r.heap));
        let mut events: Vec<_> = records
            .map(|r| Event { heap: r.heap, kind: EventKind::Record { value: r.value as u64 } })
            .collect();
        if let Some(sparse) = sparse {
            let taps = sparse.rare.iter().rev().take_while(|tap| tap.heap as u64 >= first);
            for tap in taps.filter(|tap| sparse.has_settled(tap.heap)) {
                let kind = EventKind::RareHeap { value: tap.value.into() };
                let event = Event { heap: tap.heap as u64, kind };
                if counted.contains(&event.heap) && !self.log().contains(&event) {
                    events.push(event);
                }
            }
        }
        events.splice(..0, logged.iter().copied());
        events.sort_by_key(|event| event.heap);
        events
    }
}
