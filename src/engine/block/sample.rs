//! The parts whose splits are marked before anything is searched.
//!
//! Parts are not alike. Some have a value that is unusual for their place, and those make the sums
//! that other splits hardly ever have. The searches find them for free, so both parts of each witness
//! join the sample. Now and then a few heaps are looked at again, and each value that they needed
//! gives a point to the best part that has it. Points fade, and the parts with the fewest leave. So
//! the sample is a greedy cover of the latest heaps. It grows while the searches cost much beside its
//! marks, and shrinks while they cost little.

use std::sync::atomic::Ordering;

use super::costs::Costs;
use super::heap::Witness;
use super::price::LATEST;
use crate::engine::state::{State, Task};
use crate::kernel::Tap;
use crate::settings::Engine;

/// The consecutive heaps that are looked at together.
const SCORED: usize = 4;

/// How closely a sample is looked after. The cheaper its marks, the less that pays.
struct Care {
    /// Points are given for [`SCORED`] heaps once in so many. That costs as much as marking eight.
    scored_every: usize,
    /// The heaps between two renewals. Each costs as much as marking twenty.
    renewed_every: usize,
    /// The sample has its best size when the searches spend so many cycles, for each of its parts, on
    /// what it has missed.
    avoidable: f64,
}

/// For a sample that has to reach common values too, beside marked taps, and in the sieve.
const CLOSE: Care = Care { scored_every: 128, renewed_every: 512, avoidable: 0.55 };
const BESIDE_TAPS: Care = Care { scored_every: 2048, renewed_every: 2048, avoidable: 0.3 };
const SIFTED: Care = Care { scored_every: 4096, renewed_every: 2048, avoidable: 0.06 };

/// Of a heap's witnesses, two join the sample, and one more for so many of its parts.
const PARTS_PER_NEWCOMER: usize = 4096;

/// What a part gets for being found, as against 1 for each heap that needs it, and what is left of
/// a score after a renewal.
const FOUND: f32 = 16.0;
const FADING: f32 = 0.87;

/// At each renewal the sample takes a step towards its best size, within bounds. Both are binary logarithms.
const GROWTH_STEP: f64 = 0.03;
const GROWTHS: [f64; 2] = [-4.0, 1.5];

/// A comparison also looks at common values past a heap's own. They get points for this share of the
/// values that are in use.
const BEYOND: usize = 10;

/// A sample is filled up from the first heaps: this many for each of its parts.
const FILLED_FROM: usize = 4;

/// The bits of a word that hold a member's index, below the leading bits of its score.
const INDEX: u32 = (1 << 21) - 1;

#[derive(Clone, Copy)]
struct Member {
    part: Tap,
    score: f32,
}

/// How large a sample is wanted, and what for.
#[derive(Clone, Copy)]
pub(super) struct Purpose {
    pub engine: Engine,
    pub parts: usize,
    /// The sieve takes only smaller parts.
    pub sifted: bool,
}

impl Purpose {
    fn care(self) -> Care {
        match self.engine {
            Engine::Marks if self.sifted => SIFTED,
            Engine::Marks => BESIDE_TAPS,
            _ => CLOSE,
        }
    }
}

#[derive(Default)]
pub(super) struct Sample {
    /// Ascending.
    members: Vec<Member>,
    newcomers: Vec<Member>,
    /// The heaps at which to give points, and to renew.
    score_at: usize,
    renew_at: usize,
    renewed_at: usize,
    /// The binary logarithm of its size over the size that was asked for.
    growth: f64,
    /// For each value and scored heap: the best score that has it, above that member's index.
    best: Vec<[u32; SCORED]>,
}

impl Sample {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Takes the parts of those `witnesses` of a heap that its `value` needed.
    pub fn learn(&mut self, state: &State, witnesses: &[Witness], value: u16) {
        let needed = || witnesses.iter().rev().filter(|witness| witness.value < value);
        let taken = 2 + self.members.len() / PARTS_PER_NEWCOMER;
        for witness in needed().step_by(needed().count().div_ceil(taken).max(1)) {
            for heap in witness.parts {
                // A tap may be forgotten, but it is listed.
                let listed = || {
                    let rare = &state.sparse.as_ref()?.rare;
                    Some(rare[rare.binary_search_by_key(&heap, |tap| tap.heap).ok()?].value)
                };
                if let Some(value) = state.history.kept(heap).or_else(listed) {
                    self.newcomers.push(Member { part: Tap { heap, value }, score: FOUND });
                }
            }
        }
    }

    pub fn is_due(&self, state: &State) -> bool {
        state.history.len() >= self.score_at.min(self.renew_at)
    }

    /// Does what is due. If that is a renewal, it gives the new parts in ascending order.
    pub fn tend(&mut self, state: &State, purpose: Purpose, costs: &Costs) -> Option<Vec<Tap>> {
        let (len, care) = (state.history.len(), purpose.care());
        if len >= self.score_at {
            self.score(state, purpose.engine, (care.scored_every / SCORED) as f32);
            self.score_at = len + care.scored_every;
        }
        (len >= self.renew_at).then(|| {
            let avoidable = costs.avoidable.swap(0, Ordering::Relaxed) as f64;
            let fitting = care.avoidable * ((len - self.renewed_at) * self.len()) as f64;
            if fitting > 0.0 {
                let step = GROWTH_STEP * (avoidable / fitting - 1.0).min(2.0);
                self.growth = (self.growth + step).clamp(GROWTHS[0], GROWTHS[1]);
            }
            self.renew(state, purpose)
        })
    }

    /// Keeps the best parts, and gives them in ascending order. Until enough are known, others fill in.
    pub fn renew(&mut self, state: &State, purpose: Purpose) -> Vec<Tap> {
        let purpose =
            Purpose { parts: (purpose.parts as f64 * self.growth.exp2()) as usize, ..purpose };
        self.renewed_at = state.history.len();
        let (history, smaller) = (&state.history, state.smaller_parts());
        self.renew_at = history.len() + purpose.care().renewed_every.min(history.len() / 8);
        let (members, mut new) = (&mut self.members, std::mem::take(&mut self.newcomers));
        let missing = purpose.parts.saturating_sub(members.len() + new.len());
        let mut random = fastrand::Rng::with_seed(history.len() as u64);
        let rare = state.sparse.as_ref().filter(|_| purpose.engine == Engine::Compare);
        let rare = rare.map_or(&[][..], |sparse| &sparse.rare);
        // Parts that lie close together share their partners' cache lines.
        let close = smaller.start..smaller.end.min(FILLED_FROM * purpose.parts);
        for _ in 0..missing {
            let any = random
                .choice(close.clone())
                .map(|heap| Tap { heap, value: history.prefix.get(heap) });
            let tap = random.choice(rare).filter(|_| any.is_none() || random.bool());
            new.extend(tap.copied().or(any).map(|part| Member { part, score: 0.0 }));
        }
        // A larger part is of use while its partner is among the smaller ones.
        let reach = if purpose.sifted { 0 } else { smaller.end.max(history.hunt_depth()) };
        let is_usable = |member: &Member| {
            let Tap { heap, value } = member.part;
            match (purpose.engine, state.is_rare(heap, value.into())) {
                (Engine::Compare, true) => true,
                (_, true) => false,
                _ => heap < smaller.end || history.len() - heap < reach,
            }
        };
        new.sort_unstable_by_key(|member| member.part.heap);
        members.append(&mut new);
        // This sort merges the two runs, and keeps a member before its own newcomer.
        members.sort_by_key(|member| member.part.heap);
        members.dedup_by_key(|member| member.part.heap);
        members.retain(is_usable);
        if let Some(excess) = members.len().checked_sub(purpose.parts.min(INDEX as usize) + 1) {
            // Scores are positive, so their bits are in the same order. Chance breaks the ties.
            let key = |member: &Member| {
                u64::from(member.score.to_bits()) << 32
                    | u64::from((member.part.heap as u32).wrapping_mul(0x9e37_79b9))
            };
            let mut keys: Vec<u64> = members.iter().map(key).collect();
            let worst = *keys.select_nth_unstable(excess).1;
            members.retain(|member| key(member) > worst);
        }
        for member in &mut *members {
            member.score = (member.score * FADING).max(1e-6);
        }
        members.iter().map(|member| member.part).collect()
    }

    /// For each value that the latest heaps needed from the sample, gives `points` to its best part.
    fn score(&mut self, state: &State, engine: Engine, points: f32) {
        let State { history, moves, .. } = state;
        let Some(first) =
            history.len().checked_sub(SCORED).filter(|&first| first >= history.recent.base)
        else {
            return;
        };
        self.best.clear();
        self.best.resize(history.span, [0; SCORED]);
        let (cells, best) = (&history.recent.cells[..], &mut self.best[..]);
        for total in moves.splits.iter().filter_map(|&take| first.checked_sub(take)) {
            for (index, member) in self.members.iter().enumerate() {
                let partner = total.wrapping_sub(member.part.heap);
                let latest = cells.get(partner.wrapping_sub(history.recent.base)..);
                let partners = match latest.and_then(<[_]>::first_chunk::<SCORED>) {
                    Some(partners) => *partners,
                    None if partner.saturating_add(SCORED) <= history.prefix.len() => {
                        std::array::from_fn(|row| history.prefix.get(partner + row))
                    }
                    None => continue,
                };
                let key = member.score.to_bits() << 1 & !INDEX | index as u32;
                for (row, partner) in partners.into_iter().enumerate() {
                    let best = &mut best[usize::from(partner ^ member.part.value)][row];
                    *best = key.max(*best);
                }
            }
        }
        let top = cells[cells.len().saturating_sub(LATEST)..].iter().max().copied().unwrap_or(0);
        let beyond = if engine == Engine::Compare { usize::from(top) / BEYOND } else { 0 };
        for (row, heap) in (first..history.len()).enumerate() {
            let own = usize::from(history.get(heap));
            for (value, best) in best.iter().enumerate().take(own + beyond) {
                let is_needed = match (state.is_rare(heap, value), engine, state.task) {
                    (true, _, task) => value < own && task == Task::Certify,
                    (false, engine, _) => engine != Engine::Marks,
                };
                if is_needed && best[row] > 0 {
                    self.members[(best[row] & INDEX) as usize].score += points;
                }
            }
        }
    }
}
