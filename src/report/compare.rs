//! Where two games first differ, and whether one is a shift of the other.

use serde::Serialize;

use crate::error::Result;
use crate::period::{Pattern, Period};
use crate::rules::{Game, StandardForm};
use crate::run::Run;
use crate::watch::Progress;

/// The largest shift that is looked for in the values. Standard forms show shifts of any size.
const MAX_SHIFT: i64 = 256;

/// Fewer common heaps than this are no ground for guessing a shift.
const LEAST_OVERLAP: u64 = 16;

/// The most heaps that are compared at once.
const STRIDE: u64 = 1 << 14;

/// How the values of two games relate. It serializes as `sprague compare --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The codes of the two games.
    pub(crate) games: [String; 2],
    /// The last heap that was compared.
    pub(crate) last_heap: u64,
    /// The first heap whose values differ.
    pub first_difference: Option<u64>,
    /// Its values in the first game and in the second.
    pub(crate) values: Option<[u128; 2]>,
    /// Heap n + `shift` of the first game has the value of heap n of the second, wherever both
    /// exist. It is 0 for games that seem to be the same.
    pub shift: Option<i64>,
    /// `proved`, `apparent` or `none`.
    pub shift_status: &'static str,
    /// Why the shift is believed.
    pub(crate) ground: Option<Ground>,
}

/// A heap to which two games give different values.
struct Difference {
    heap: u64,
    values: [u128; 2],
}

/// Why a shift is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ground {
    /// Proved: the games have one standard form.
    StandardForm,
    /// Proved: they have the same proved period, and agree until both have been through it.
    Periods,
    /// Only apparent: they agree as far as they were compared.
    Values,
}

impl Comparison {
    /// Compares the heaps up to `last`, and computes no more of them than the answer needs.
    ///
    /// # Errors
    /// Those of computing the values.
    pub fn of(first: &mut Run, second: &mut Run, last: u64) -> Result<Self> {
        let games = [first.game(), second.game()].map(Game::to_string);
        let forms = [first.game(), second.game()].map(StandardForm::of);
        let by = forms[0].shift as i64 - forms[1].shift as i64;
        let mut shift = (forms[0].game == forms[1].game).then_some((by, Ground::StandardForm));
        let (mut runs, mut difference) = ([first, second], None);
        if shift.is_none() || by != 0 {
            match agreement(&mut runs, 0, last)? {
                Ok(ground) => shift = shift.or(Some((0, ground))),
                Err(found) => difference = Some(found),
            }
        }
        let overlaps =
            |size: &i64| last.saturating_sub(*size as u64) >= LEAST_OVERLAP.max(last / 2);
        for by in (1..=MAX_SHIFT).take_while(overlaps).flat_map(|size| [size, -size]) {
            if shift.is_none() {
                shift = agreement(&mut runs, by, last)?.ok().map(|ground| (by, ground));
            }
        }
        let (shift, ground) = shift.unzip();
        let (first_difference, values) = difference.map(|at| (at.heap, at.values)).unzip();
        let shift_status = match ground {
            Some(Ground::StandardForm | Ground::Periods) => "proved",
            Some(Ground::Values) => "apparent",
            None => "none",
        };
        Ok(Self { games, last_heap: last, first_difference, values, shift, shift_status, ground })
    }
}

/// Whether the heaps up to `last` agree under a shift, or else the first pair that does not.
fn agreement(runs: &mut [&mut Run; 2], by: i64, last: u64) -> Result<Result<Ground, Difference>> {
    let starts = [by.max(0) as u64, (-by).max(0) as u64];
    let final_pair = last - by.unsigned_abs();
    let (mut agreed, mut next_search) = (0u64, 0);
    let mut periods = None;
    loop {
        let through = agreed.saturating_add(agreed.clamp(64, STRIDE) - 1).min(final_pair);
        let first = runs[0].values(starts[0] + agreed..=starts[0] + through)?;
        let second = runs[1].values(starts[1] + agreed..=starts[1] + through)?;
        if let Some(at) = first.iter().zip(&second).position(|(a, b)| a != b) {
            let (heap, values) = (agreed + at as u64, [first[at], second[at]]);
            return Ok(Err(Difference { heap, values }));
        }
        if through >= next_search || through == final_pair {
            next_search = through.saturating_mul(2);
            let limit = Some(through + by.unsigned_abs());
            if let Some(first) = runs[0].period(limit)?.proved()
                && let Some(second) = runs[1].period(limit)?.proved()
            {
                if agree_for_ever([first, second], starts, through) {
                    return Ok(Ok(Ground::Periods));
                }
                periods = Some([first, second]);
            }
        }
        if through == final_pair {
            return Ok(Ok(Ground::Values));
        }
        agreed = through + 1;
        if let Some(periods) = periods {
            let [first, second] = [0, 1].map(|side| {
                Pattern::around(runs[side].game(), periods[side], starts[side], through)
            });
            let pairs = first.iter().flat_map(|a| second.iter().map(move |b| (a, b)));
            let implied = pairs.filter_map(|(a, b)| a.agreement_with(b, agreed)).max();
            agreed = agreed.max(implied.unwrap_or(0).min(final_pair));
        }
        runs[0].watch().look(Progress::heaps(agreed, "comparing"))?;
    }
}

/// Whether two periodic sequences that agree in terms 0 to `through`, counted from `starts`, must
/// go on agreeing.
fn agree_for_ever(periods: [Period; 2], starts: [u64; 2], through: u64) -> bool {
    let [first, second] = periods;
    let lap_ends =
        |side: usize| periods[side].preperiod.saturating_sub(starts[side]) + first.period;
    (first.period, first.saltus) == (second.period, second.saltus)
        && lap_ends(0).max(lap_ends(1)) - 1 <= through
}
