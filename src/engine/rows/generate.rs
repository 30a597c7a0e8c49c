//! The generator: the values that follow if no new rare heap occurs.
//!
//! Each rare heap is a *tap* that looks a fixed number of heaps back. Near taps are applied to 32
//! heaps at a time and far ones to a strip. With threads to spare, remote ones are applied a batch
//! ahead, by whichever threads are free. Distant ones look back further than the planes go.

use super::distant::Distant;
use super::outliers::Agenda;
use super::planes::Planes;
use super::shape::Shape;
use crate::engine::choice;
use crate::engine::crew::Crew;
use crate::engine::history::History;
use crate::engine::slots::{NO_SLOT, Part};
use crate::kernel::{Generation, NearTaps, STRIP, StripPlane, Tap, TapPlan};

/// The taps that look back at least two batches, with a window of their own.
struct Remote {
    window: Planes,
    plan: TapPlan,
    /// Heaps in a batch.
    batch: usize,
    /// Into how many parts the plan is cut for each strip.
    shares: usize,
    /// For each strip and share, what is reached: in the next batch, and in the one after it.
    reached: [Vec<Vec<StripPlane>>; 2],
}

/// The serial part of the generator.
struct Local {
    /// The rare heaps that are not distant, ascending.
    rare: Vec<Part>,
    distant: Option<Distant>,
    window: Planes,
    agenda: Agenda,
    near: NearTaps,
    far: TapPlan,
    reached: Vec<StripPlane>,
    marks: Vec<bool>,
}

pub(super) struct Generator {
    local: Local,
    remote: Option<Remote>,
}

/// Where generated heaps go.
pub(super) struct Generated<'a> {
    pub slots: &'a mut Vec<u8>,
    pub outliers: &'a mut Vec<Part>,
}

impl Generator {
    /// A generator that goes on where `history` ends.
    ///
    /// It takes over what it can from `old`, whose heaps below `agreed` are still those of `history`.
    pub fn new(
        shape: &Shape,
        rare: &[Tap],
        history: &History,
        old: Option<Self>,
        agreed: usize,
    ) -> Self {
        let part = |tap: &Tap| Part { heap: tap.heap, slot: shape.slots.of(tap.value) };
        let mut rare: Vec<_> = rare.iter().map(part).collect();
        let distant = rare.split_off(rare.partition_point(|tap| tap.heap <= shape.plane_reach));
        let reach = rare.last().map_or(0, |tap| tap.heap) + shape.longest;
        let window = |old: Option<Planes>| {
            let room = if old.is_some() { reach + reach / 2 } else { reach };
            let usable = |mut old: Planes| (old.holds(reach) && old.rewind(agreed)).then_some(old);
            let Some(mut window) = old.and_then(usable) else {
                return Planes::new(shape, room, history);
            };
            window.follow(shape, history);
            window
        };
        let (old_local, old_distant, old_remote) = old.map_or((None, None, None), |old| {
            (Some(old.local.window), old.local.distant, old.remote.map(|remote| remote.window))
        });
        let distant = (!distant.is_empty())
            .then(|| Distant::new(shape, distant, history, old_distant, agreed));

        let taps: Vec<_> = rare.iter().map(|tap| (tap.heap + shape.splits[0], tap.slot)).collect();
        let (near, mut far) = taps.split_at(taps.partition_point(|tap| tap.0 < STRIP));
        let remote = choice::remote_batch(shape.threads, shape.planes, far).map(|batch| {
            let (kept, taps) = far.split_at(far.partition_point(|tap| tap.0 < 2 * batch));
            far = kept;
            Remote::new(shape, window(old_remote), taps, batch)
        });

        let window = window(old_local);
        let splits =
            |&Part { heap, slot }| shape.splits.iter().map(move |take| (heap + take, slot));
        let pushing = rare[..near.len()].iter().flat_map(splits);
        let pushing = pushing.chain(shape.takes.iter().map(|&take| (take, 0)));
        let near = NearTaps::new(shape.planes, window.plan(near), shape.takes.clone(), pushing);
        let far = window.plan(far);
        let agenda = Agenda::new(shape, &rare, &window.outliers, window.end());
        let reached = vec![StripPlane::EMPTY; shape.planes];
        Self {
            local: Local { rare, distant, window, agenda, near, far, reached, marks: Vec::new() },
            remote,
        }
    }

    pub fn has_distant_taps(&self) -> bool {
        self.local.distant.is_some()
    }

    /// The next heap.
    pub fn end(&self) -> usize {
        self.local.window.end()
    }

    /// Generates at least the heaps below `end`.
    pub fn generate(&mut self, shape: &Shape, end: usize, crew: Crew, out: &mut Generated<'_>) {
        let local = &mut self.local;
        while local.window.end() < end {
            let Some(Remote { window, plan, batch, shares, reached: [now, next] }) =
                &mut self.remote
            else {
                local.strip(shape, &[], out);
                continue;
            };
            let first = out.slots.len();
            crew.join(
                || now.chunks(*shares).for_each(|reached| local.strip(shape, reached, out)),
                || apply_remote(shape, window, plan, *batch, *shares, next, crew),
            );
            out.slots[first..].chunks(STRIP).for_each(|slots| window.push(slots));
            std::mem::swap(now, next);
        }
    }
}

impl Remote {
    fn new(shape: &Shape, window: Planes, taps: &[(usize, usize)], batch: usize) -> Self {
        let plan = window.plan(taps);
        let shares = shape.threads.div_ceil(batch / STRIP);
        let empty = vec![vec![StripPlane::EMPTY; shape.planes]; batch / STRIP * shares];
        let mut reached = [empty.clone(), empty];
        apply_remote(shape, &window, &plan, 0, shares, &mut reached[0], Crew::ALONE);
        Self { window, plan, batch, shares, reached }
    }
}

/// Applies the remote taps to the batch that starts `ahead` heaps after their window.
fn apply_remote(
    shape: &Shape,
    window: &Planes,
    plan: &TapPlan,
    ahead: usize,
    shares: usize,
    reached: &mut [Vec<StripPlane>],
    crew: Crew,
) {
    crew.each(reached, |index, strip| {
        let sources = window.sources_of(window.end() + ahead + index / shares * STRIP);
        strip.fill(StripPlane::EMPTY);
        shape.kernel.apply_taps(plan, (index % shares, shares), sources, strip);
    });
}

impl Local {
    /// Generates one strip, given what the shares of the remote taps reach in it.
    fn strip(&mut self, shape: &Shape, remote: &[Vec<StripPlane>], out: &mut Generated<'_>) {
        let (start, at) = (self.window.end(), self.window.open_strip());
        self.reached.fill(StripPlane::EMPTY);
        self.reached[0].0 = bytemuck::cast([shape.wholes; STRIP / 2]);
        if let Some(distant) = &mut self.distant {
            distant.apply(shape, &mut self.reached);
        }
        for (plane, other) in remote.iter().flat_map(|share| share.iter().enumerate()) {
            self.reached[plane].0.iter_mut().zip(&other.0).for_each(|(byte, other)| *byte |= other);
        }
        if !self.far.is_empty() {
            shape.kernel.apply_taps(
                &self.far,
                (0, 1),
                self.window.sources_of(start),
                &mut self.reached,
            );
        }
        let known = self.window.outliers.len();
        self.agenda.apply(&mut self.reached);

        let mut first = 0;
        loop {
            let (bias, planes) = (self.window.bias(), self.window.parts());
            let job = Generation { near: &self.near, planes, at, bias, reached: &mut self.reached };
            let Some(lanes) = shape.kernel.generate(job, first) else { break };
            // Slots up to the first new outlier are right. It may change later ones, so redo those.
            let unsolved = lanes.clone().find(|lane| self.window.slot(start + lane).is_none());
            if let Some(lane) = unsolved {
                let outlier =
                    Part { heap: start + lane, slot: self.first_free_slot(shape, start + lane) };
                self.window.outliers.push(outlier);
                self.agenda.add(shape, outlier);
                self.agenda.apply(&mut self.reached);
                self.window.parts().slots[at + lanes.start..at + lanes.end].fill(NO_SLOT);
                first = lanes.start;
            } else {
                shape.kernel.fill_planes(self.window.parts(), at + lanes.start..at + lanes.end);
                first = lanes.end;
            }
        }

        self.agenda.advance();
        let offset = out.slots.len();
        out.slots.extend_from_slice(self.window.close_strip());
        for &outlier in &self.window.outliers[known..] {
            out.slots[offset + outlier.heap - start] = outlier.slot.min(NO_SLOT.into()) as u8;
            out.outliers.push(outlier);
        }
        if let Some(distant) = &mut self.distant {
            distant.push(shape, &out.slots[offset..], &self.window.outliers[known..]);
        }
    }

    /// The slot of a heap that reaches every slot of the planes.
    fn first_free_slot(&mut self, shape: &Shape, heap: usize) -> usize {
        let Self { rare, distant, window, marks, .. } = self;
        marks.clear();
        let mut mark = |slot: usize| {
            if slot >= marks.len() {
                marks.resize(2 * slot + 256, false);
            }
            marks[slot] = true;
        };
        if shape.wholes[heap % 2] == 1 {
            mark(0);
        }
        shape.takes.iter().filter_map(|take| window.slot(heap - take)).for_each(&mut mark);
        for take in &shape.splits {
            for tap in &*rare {
                if let Some(slot) = window.slot(heap - take - tap.heap) {
                    mark(slot ^ tap.slot);
                }
            }
            let Some(distant) = distant else { continue };
            for tap in &distant.rare {
                if let Some(slot) = distant.slot(heap - take - tap.heap) {
                    mark(slot ^ tap.slot);
                }
            }
        }
        marks.iter().position(|&marked| !marked).unwrap_or(marks.len())
    }
}
