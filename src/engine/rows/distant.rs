//! The taps that look back too far for planes.
//!
//! Planes take a byte for each heap and each eight slots, so one rare heap at 48 million would make
//! them a gigabyte long. These taps read a single byte for each heap instead, its slot, and spread
//! it over the planes of the strip as they go.

use super::outliers::Agenda;
use super::shape::Shape;
use crate::engine::history::History;
use crate::engine::slots::{NO_SLOT, Part};
use crate::kernel::{STRIP, SlotTap, StripPlane};
use crate::values::Recent;

pub(super) struct Distant {
    /// The rare heaps, ascending.
    pub rare: Vec<Part>,
    /// One for each of those and each splitting digit, if its slot fits in a byte.
    taps: Vec<SlotTap>,
    /// How far back the last of them looks.
    reach: usize,
    slots: Recent<u8>,
    /// The heaps among those whose slot does not fit in a byte, ascending.
    outliers: Vec<Part>,
    agenda: Agenda,
}

impl Distant {
    /// The taps of `rare`, with the slots up to the end of `history`.
    ///
    /// It takes over the slots of `old` below heap `agreed`, if those go back far enough.
    pub fn new(
        shape: &Shape,
        rare: Vec<Part>,
        history: &History,
        old: Option<Self>,
        agreed: usize,
    ) -> Self {
        let reach = rare.last().map_or(0, |tap| tap.heap) + shape.longest;
        let first = history.len() - reach;
        let usable = |old: &Self| (old.slots.base..=old.slots.end()).contains(&first.min(agreed));
        let (mut slots, mut outliers) = match old.filter(usable) {
            Some(old) => (old.slots, old.outliers),
            None => (Recent::starting_at(first), Vec::new()),
        };
        slots.truncate(agreed.clamp(slots.base, slots.end()));
        outliers.retain(|outlier| outlier.heap < slots.end());
        let new = slots.end()..history.len();
        let values = history.ascending(new.clone());
        shape.slots.push_bytes(new.start, values, &mut slots.cells);
        for index in memchr::memchr_iter(NO_SLOT, slots.slice(new.clone())) {
            let heap = new.start + index;
            outliers
                .extend(shape.slots.of_common(heap, values[index]).map(|slot| Part { heap, slot }));
        }
        let taps = rare.iter().filter_map(|tap| Some((tap.heap, u8::try_from(tap.slot).ok()?)));
        let taps = taps.flat_map(|(heap, slot)| {
            shape.splits.iter().map(move |take| SlotTap { back: heap + take, slot })
        });
        let agenda = Agenda::new(shape, &rare, &outliers, history.len());
        Self { taps: taps.collect(), rare, reach, slots, outliers, agenda }
    }

    /// Marks what these taps reach in the next strip.
    pub fn apply(&mut self, shape: &Shape, reached: &mut [StripPlane]) {
        shape.kernel.apply_slot_taps(&self.taps, &self.slots.cells, reached);
        self.agenda.apply(reached);
    }

    /// Adds a strip of heaps with these slots, and the outliers among them.
    pub fn push(&mut self, shape: &Shape, slots: &[u8], outliers: &[Part]) {
        self.slots.cells.extend_from_slice(slots);
        self.agenda.advance();
        for &outlier in outliers.iter().filter(|outlier| outlier.slot >= NO_SLOT.into()) {
            self.outliers.push(outlier);
            self.agenda.add(shape, outlier);
        }
        let base = self.slots.base;
        self.slots.slide(self.reach + STRIP);
        if self.slots.base > base {
            self.outliers.retain(|outlier| outlier.heap >= self.slots.base);
        }
    }

    /// The slot of a heap that one of these taps looks at, if it is common.
    #[inline]
    pub fn slot(&self, heap: usize) -> Option<usize> {
        match self.slots[heap] {
            NO_SLOT => Part::slot_of(&self.outliers, heap),
            slot => Some(slot.into()),
        }
    }
}
