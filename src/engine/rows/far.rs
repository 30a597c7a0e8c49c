//! The taps that look back far enough to be applied ahead of the serial step.
//!
//! What they reach in a strip does not depend on the few strips before it. So other threads can work
//! it out while those are generated, and it outlasts a rollback into those.

use std::collections::VecDeque;

use super::layer::Layer;
use super::setup::Setup;
use crate::engine::crew::Crew;
use crate::engine::history::History;
use crate::kernel::{BAND, Plane, STRIP, SlotTap, THICK, TapPlan};

/// The strips that are generated while other threads prepare as many. A short batch leaves fewer
/// taps to the serial thread, but the threads meet after each batch.
pub(super) const BATCH: usize = 2;

/// The least that a far tap looks back.
pub(super) const LEAD: usize = 2 * BATCH * STRIP;

/// Other threads help from this many entries on. With fewer, a task is shorter than handing it over.
const SHARED_ENTRIES: usize = 300;

/// The latest strips whose planes are kept. A rollback past them has followed a long calm.
const KEPT_STRIPS: usize = 8;

/// What the far taps reach in one strip, for each band.
type Reached = Vec<[Plane; 2]>;

pub(super) struct Far {
    /// The nearer taps have thin sheets, for as far as those fit the cache. The others have thick ones.
    thin: Option<Layer>,
    thick: Option<Layer>,
    /// What they reach in consecutive strips, of which the first starts at heap `first`.
    strips: VecDeque<Reached>,
    first: usize,
}

impl Far {
    /// These `taps`, which ascend, with thin sheets for those that look back up to `thin_reach`.
    pub fn new(setup: &Setup, taps: &[SlotTap], thin_reach: usize) -> Self {
        let (thin, thick) = taps.split_at(taps.partition_point(|tap| tap.back <= thin_reach));
        let layer = |width, taps: &[SlotTap]| {
            Some(Layer::new(setup.kernel, width, taps.last()?.back, taps.to_vec()))
        };
        Self {
            thin: layer(BAND, thin),
            thick: layer(THICK, thick),
            strips: VecDeque::new(),
            first: 0,
        }
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.thin.iter().chain(&self.thick)
    }

    pub fn is_empty(&self) -> bool {
        self.thin.is_none() && self.thick.is_none()
    }

    pub fn has_thick_sheets(&self) -> bool {
        self.thick.is_some()
    }

    pub fn is_worth_threads(&self, setup: &Setup) -> bool {
        setup.bands * self.layers().map(|layer| layer.taps().len()).sum::<usize>() >= SHARED_ENTRIES
    }

    /// The heap after the strips that are ready.
    fn ready(&self) -> usize {
        self.first + STRIP * self.strips.len()
    }

    /// Goes back to the strip from heap `start`, given that the heaps from there on may have changed.
    ///
    /// It tells how many strips from there on are still ready.
    pub fn follow(&mut self, setup: &Setup, history: &History, start: usize) -> usize {
        for layer in self.thin.iter_mut().chain(&mut self.thick) {
            layer.follow(setup, history, start);
        }
        if !(self.first..self.ready()).contains(&start) {
            self.strips.clear();
            self.first = start;
        }
        self.strips.drain(..(start - self.first) / STRIP);
        self.strips.truncate(LEAD / STRIP);
        self.first = start;
        self.strips.len()
    }

    /// Adds a tap that looks back at least [`LEAD`], just after [`Self::follow`].
    pub fn add(&mut self, setup: &Setup, history: &History, tap: SlotTap) {
        if self.thick.as_ref().is_none_or(|thick| tap.back > thick.layout.reach) {
            let taps = self.thick.take().map_or(Vec::new(), |thick| thick.taps().to_vec());
            // More rare heaps are likely to follow.
            let layer = Layer::new(setup.kernel, THICK, tap.back + tap.back / 2, taps);
            self.thick.insert(layer).follow(setup, history, self.first);
        }
        let thick = self.thick.as_mut().expect("it was just made");
        thick.add(tap);
        let plan = TapPlan::new(thick.layout, &[tap]);
        for (start, planes) in (self.first..).step_by(STRIP).zip(&mut self.strips) {
            setup.kernel.apply_taps(&plan, thick.sheets_for(start), 0, planes);
        }
    }

    /// Makes the strips below heap `end` ready. Meanwhile this thread does its `own` task.
    pub fn prepare(&mut self, setup: &Setup, end: usize, crew: Crew, own: impl FnOnce(&Self)) {
        let ready = self.ready();
        let mut new: Vec<Reached> = Vec::new();
        for _ in (ready..end).step_by(STRIP) {
            let is_full = self.strips.len() + new.len() >= KEPT_STRIPS;
            let mut planes =
                if is_full { self.strips.pop_front() } else { None }.unwrap_or_default();
            self.first += usize::from(is_full) * STRIP;
            planes.resize(setup.bands, [Plane::EMPTY; 2]);
            new.push(planes);
        }
        // With more threads than strips, the bands are shared out too.
        let share = setup.bands.div_ceil(crew.threads.div_ceil(BATCH));
        let mut tasks = Vec::new();
        for (start, planes) in (ready..).step_by(STRIP).zip(&mut new) {
            let shares = (0..).step_by(share).zip(planes.chunks_mut(share));
            tasks.extend(shares.map(|(band, planes)| (start, band, planes)));
        }
        let apply = |_, (start, band, planes): &mut (usize, usize, &mut [[Plane; 2]])| {
            planes.fill([Plane::EMPTY; 2]);
            for layer in self.layers() {
                layer.apply(*start, *band, planes);
            }
        };
        crew.each_beside(&mut tasks, apply, || own(self));
        self.strips.extend(new);
    }

    /// What the taps reach in the strip from heap `start`, if there are any.
    pub fn reached(&self, start: usize) -> Option<&[[Plane; 2]]> {
        (!self.is_empty()).then(|| &self.strips[(start - self.first) / STRIP][..])
    }

    /// Adds the slots of the next strips.
    pub fn push(&mut self, slots: &[u16]) {
        for layer in self.thin.iter_mut().chain(&mut self.thick) {
            slots.chunks(STRIP).for_each(|strip| layer.push(strip));
        }
    }
}
