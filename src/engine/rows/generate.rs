//! The generator: the slots that follow if no new rare heap occurs.
//!
//! Taps are sorted by how far they look back. Far ones are applied some strips ahead, middling ones
//! to a strip, and near ones to a group, inside the serial step.

use super::far::{BATCH, Far, LEAD};
use super::layer::Layer;
use super::setup::{MOST_BANDS, Setup};
use crate::engine::crew::Crew;
use crate::engine::history::History;
use crate::engine::turns::{Turn, Turns};
use crate::kernel::{
    BAND, GROUP, Generation, NearTaps, Plane, STRIP, SlotTap, Tap, TapPlan, WideRows,
};

/// If so few taps are far, and none looks back this much, they count as middling. Sheets of their own
/// would cost more than threads could save.
const FEW_FAR_TAPS: usize = 16;
const FEW_FAR_REACH: usize = 4 * LEAD;

pub(super) struct Generator {
    serial: Serial,
    far: Far,
    /// How many rare heaps it has taps for, and how many it was made with.
    rare: usize,
    first_rare: usize,
}

/// The part of the generator that one thread does in order.
struct Serial {
    /// The middling taps. The near ones use its sheets too.
    layer: Layer,
    /// The near taps that serve all digits, and those that stand for one move.
    shared: Vec<SlotTap>,
    single: Vec<SlotTap>,
    near: NearTaps,
    /// The shared ones again, for the group before one that needs a further band.
    shared_plan: TapPlan,
    /// The slots from the next strip on that the history has already.
    known: Vec<u16>,
    /// Heaps that reach a common value by leaving one rare heap, each with that value's slot.
    beside_rare: Vec<(usize, usize)>,
    /// For each band, what the far, middling and shared taps reach.
    reached: Vec<[Plane; 2]>,
    rows: WideRows,
    /// The first heap that lay past [`MOST_BANDS`]. Its slot and all later ones are wrong.
    stuck: Option<usize>,
    turns: Turns,
}

impl Generator {
    /// A generator for these `rare` heaps. It is of no use until it [follows](Self::follow) a history.
    pub fn new(setup: &Setup, rare: &[Tap], thin_reach: usize) -> Self {
        let mut taps: Vec<_> = rare.iter().flat_map(|&rare| setup.taps(rare)).collect();
        taps.sort_unstable();
        let below = |back: usize| taps.partition_point(|tap| tap.back < back);
        let (close, near, mut middling) = (below(GROUP), below(STRIP), below(LEAD));
        if taps.len() - middling <= FEW_FAR_TAPS && below(FEW_FAR_REACH) == taps.len() {
            middling = taps.len();
        }
        // A close tap's work is not done until its group has slots, which is too late to share it.
        let mut single: Vec<_> =
            setup.takes[0].iter().map(|&back| SlotTap { back, slot: 0 }).collect();
        for tap in &taps[..close] {
            single.extend(
                setup.delays.iter().map(|delay| SlotTap { back: tap.back + delay, ..*tap }),
            );
        }
        let reach =
            taps[..middling].last().map_or(0, |tap| tap.back).max(GROUP + setup.longest + STRIP);
        let layer = Layer::new(setup.kernel, BAND, reach, taps[near..middling].to_vec());
        let serial = Serial {
            near: NearTaps::new(layer.layout, setup.bands, (&[], &setup.delays), &[]),
            shared_plan: TapPlan::new(layer.layout, &[]),
            layer,
            shared: taps[close..near].to_vec(),
            single,
            known: Vec::new(),
            beside_rare: Vec::new(),
            reached: vec![[Plane::EMPTY; 2]; setup.bands],
            rows: WideRows::default(),
            stuck: None,
            turns: Turns::default(),
        };
        Self {
            serial,
            far: Far::new(setup, &taps[middling..], thin_reach),
            rare: rare.len(),
            first_rare: rare.len(),
        }
    }

    /// Whether it can go on with these rare heaps, which begin with its own.
    pub fn can_take(&self, rare: &[Tap]) -> bool {
        rare.get(self.rare).is_none_or(|tap| tap.heap >= LEAD)
    }

    /// Whether a new one would be quicker, since taps that are added always get thick sheets.
    pub fn is_outgrown(&self) -> bool {
        self.rare > self.first_rare + self.first_rare / 16
    }

    /// Goes back to where `history` ends. That has its slots below heap `agreed`.
    pub fn follow(&mut self, setup: &Setup, history: &History, rare: &[Tap], agreed: usize) {
        let (Self { serial, far, .. }, len) = (&mut *self, history.len());
        // The later digits of the first new heap look at the group before it.
        let start = (agreed.min(len) - GROUP) / STRIP * STRIP;
        serial.layer.follow(setup, history, start);
        serial.known.clear();
        setup.push_slots(history, len - start, len, &mut serial.known);
        serial.stuck = None;
        serial.beside_rare.clear();
        for tap in rare.iter().rev().take_while(|tap| tap.heap + setup.longest >= len) {
            let slot = setup.slots.of(tap.value);
            serial.beside_rare.extend(setup.takes[1].iter().map(|take| (tap.heap + take, slot)));
        }
        let kept = far.follow(setup, history, start);
        for tap in rare[self.rare..].iter().flat_map(|&rare| setup.taps(rare)) {
            self.far.add(setup, history, tap);
            self.serial.turns[Turn::KeptStrip] += kept;
        }
        self.rare = rare.len();
    }

    /// The first heap of the next strip.
    pub fn end(&self) -> usize {
        self.serial.layer.end()
    }

    /// The first heap whose slot it could not find. It must then follow the history again.
    pub fn stuck(&self) -> Option<usize> {
        self.serial.stuck
    }

    pub fn take_turns(&mut self) -> Turns {
        std::mem::take(&mut self.serial.turns)
    }

    pub fn bytes(&self) -> usize {
        self.far.layers().chain([&self.serial.layer]).map(Layer::bytes).sum()
    }

    /// Fills `slots`, a whole number of strips, with those of the next heaps.
    pub fn generate(&mut self, setup: &Setup, crew: Crew, slots: &mut [u16]) {
        let Self { serial, far, .. } = self;
        let is_shared = crew.threads > 1 && far.is_worth_threads(setup);
        let (crew, batch) = if is_shared { (crew, BATCH * STRIP) } else { (Crew::ALONE, STRIP) };
        for slots in slots.chunks_mut(batch) {
            let end = serial.layer.end() + slots.len();
            let mut strips = |far: &Far| {
                for strip in slots.as_chunks_mut().0 {
                    serial.strip(setup, far, strip);
                }
            };
            if !far.is_empty() {
                far.prepare(setup, end, crew, |_| {});
            }
            if is_shared {
                far.prepare(setup, end + batch, crew, strips);
                serial.turns[Turn::SharedStrip] += BATCH;
            } else {
                strips(far);
            }
            far.push(slots);
            serial.turns[Turn::ThickStrip] += usize::from(far.has_thick_sheets());
        }
    }
}

impl Serial {
    fn strip(&mut self, setup: &Setup, far: &Far, slots: &mut [u16; STRIP]) {
        let (start, known) = (self.layer.end(), self.known.len().min(STRIP));
        self.layer.open(&self.known[..known]);
        self.widen(setup, setup.bands);
        if known > 0 {
            slots[..known].copy_from_slice(&self.known[..known]);
            self.known.drain(..known);
        }
        let far_planes = far.reached(start).map(<[_]>::as_flattened);
        for (index, plane) in self.reached.as_flattened_mut().iter_mut().enumerate() {
            let last = plane.0[STRIP / GROUP];
            *plane = far_planes.map_or(Plane::EMPTY, |planes| planes[index]);
            plane.0[0] = last;
        }
        if setup.wholes != [0, 0] {
            // The digits of a game with such a mask are all an even number apart.
            for pair in self.reached[0][0].0.as_flattened_mut().as_chunks_mut::<2>().0 {
                *pair = [pair[0] | setup.wholes[0], pair[1] | setup.wholes[1]];
            }
        }
        self.layer.apply(start, 0, &mut self.reached);

        let mut lane = 0;
        while lane < STRIP {
            self.beside_rare.retain(|&(heap, _)| heap >= start + lane);
            if lane >= known && self.beside_rare.is_empty() {
                lane = setup.kernel.generate(self.job(slots).0, lane);
            }
            if lane < STRIP {
                self.wide_group(setup, far, (lane, known.clamp(lane, lane + GROUP)), slots);
                lane += GROUP;
            }
        }
        self.layer.close();
    }

    /// Generates the group at `lane` from its heap `first` on, with as many bands as it needs.
    fn wide_group(
        &mut self,
        setup: &Setup,
        far: &Far,
        (lane, mut first): (usize, usize),
        slots: &mut [u16; STRIP],
    ) {
        let start = self.layer.end();
        let in_group = self.beside_rare.iter().filter(|extra| extra.0 < start + lane + GROUP);
        let extra: Vec<_> = in_group.map(|&(heap, slot)| (heap - start, slot)).collect();
        self.turns[Turn::WideGroup] += 1;
        loop {
            let (job, rows) = self.job(slots);
            first = setup.kernel.generate_wide(job, (lane, first), &extra, rows);
            let band = self.reached.len();
            if first == lane + GROUP {
                break;
            } else if band >= MOST_BANDS {
                self.stuck.get_or_insert(start + first);
                slots[first..lane + GROUP].fill(0);
                break;
            }
            self.widen(setup, band + 1);
            self.reached.push([Plane::EMPTY; 2]);
            let planes = &mut self.reached[band..];
            self.layer.apply_to_pair(Some(&self.shared_plan), (start, lane), band, planes);
            for layer in far.layers().chain([&self.layer]) {
                layer.apply_to_pair(None, (start, lane), band, planes);
            }
            self.turns[Turn::ExtraBand] += 1;
        }
        self.reached.truncate(setup.bands);
    }

    /// Makes room for heaps in so many bands, and lets the near taps see all the sheets.
    fn widen(&mut self, setup: &Setup, bands: usize) {
        self.layer.widen(bands.max(self.layer.layout.bands).next_multiple_of(2));
        if self.shared_plan.bands() != self.layer.layout.bands {
            self.shared_plan = TapPlan::new(self.layer.layout, &self.shared);
            let shared = (&self.shared[..], &setup.delays[..]);
            self.near = NearTaps::new(self.layer.layout, setup.bands, shared, &self.single);
        }
    }

    fn job<'a>(&'a mut self, slots: &'a mut [u16; STRIP]) -> (Generation<'a>, &'a mut WideRows) {
        let Self { layer, near, reached, rows, .. } = self;
        (
            Generation { near, layout: layer.layout, sheets: layer.sheets_mut(), reached, slots },
            rows,
        )
    }
}
