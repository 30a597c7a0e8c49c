//! Finding and proving periods: pure functions of a game's values.

mod bound;
mod closed;
pub(crate) mod outcomes;
mod proof;
mod recurrence;
mod report;
mod saltus;
pub(crate) mod score;
mod search;
mod staircase;
mod theorem;
mod verdict;

pub(crate) use bound::lower_bound;
pub(crate) use closed::ClosedForm;
pub use proof::Proof;
pub(crate) use recurrence::Recurrence;
pub use report::PeriodReport;
pub(crate) use report::{Certificate, VerdictKeys};
pub(crate) use staircase::{Pattern, Staircase};
pub use verdict::{Period, Verdict};

use self::search::least_repeat;
use self::theorem::Ordinary;
use crate::rules::Game;
use crate::values::Values;

/// Fewer repeated values than this are no ground even for a guess.
const LEAST_EVIDENCE: usize = 8;

/// How many of the latest values must follow a period for it to be apparent.
fn evidence(values: Values<'_>) -> usize {
    (values.len() / 4).max(LEAST_EVIDENCE)
}

/// The period that `values`, from heap 0 on, prove. This costs less than [`examine`].
pub(crate) fn prove(game: &Game, values: Values<'_>) -> Option<Verdict> {
    if let Some(form) = ClosedForm::of(game) {
        return Some(form.verdict());
    }
    prove_ordinary(game, values).or_else(|| {
        let found = saltus::apparent(game, values, evidence(values))?;
        Some(Verdict::Proved(found, saltus::prove(game, values, found)?))
    })
}

fn prove_ordinary(game: &Game, values: Values<'_>) -> Option<Verdict> {
    let (theorem, heaps) = (Ordinary::of(game)?, values.len() as u64);
    let found = Period::from(least_repeat(values, theorem.least_match(heaps) as usize)?);
    let Period { period, preperiod, .. } = found;
    (theorem.heaps_needed(period, preperiod) <= heaps)
        .then(|| Verdict::Proved(found, theorem.proof(period, preperiod)))
}

/// What `values`, from heap 0 on, prove or suggest.
pub(crate) fn examine(game: &Game, values: Values<'_>) -> Verdict {
    let evidence = evidence(values);
    let apparent = least_repeat(values, evidence).map(Period::from);
    let apparent = apparent.or_else(|| saltus::apparent(game, values, evidence));
    let provable = Ordinary::of(game)
        .is_none_or(|theorem| theorem.least_match(values.len() as u64) < evidence as u64);
    let proved = (apparent.is_some() || provable).then(|| prove(game, values)).flatten();
    proved.or(apparent.map(Verdict::Apparent)).unwrap_or(Verdict::None)
}

/// The period that `values`, from heap 0 on, suggest for a game whose rule no theorem covers.
pub(crate) fn guess(values: Values<'_>) -> Verdict {
    let evidence = evidence(values);
    let found = least_repeat(values, evidence).map(Period::from);
    found.or_else(|| saltus::least(values, evidence)).map_or(Verdict::None, Verdict::Apparent)
}

/// How many heaps would prove an apparent period without saltus, if it lasts and a theorem applies.
pub(crate) fn heaps_needed(game: &Game, period: Period) -> Option<u64> {
    let theorem = Ordinary::of(game).filter(|_| period.saltus == 0)?;
    Some(theorem.heaps_needed(period.period, period.preperiod))
}

/// The memory that [`examine`] takes beside so many values.
pub(crate) fn bytes_to_search(game: &Game, heaps: u64) -> u64 {
    if saltus::is_possible(game) { size_of::<u32>() as u64 * heaps } else { 0 }
}

/// The proof that these figures would have, if the values were known to bear them out.
pub(crate) fn restate(game: &Game, period: Period) -> Option<Verdict> {
    let theorem = Ordinary::of(game).filter(|_| period.saltus == 0)?;
    Some(Verdict::Proved(period, theorem.proof(period.period, period.preperiod)))
}

#[cfg(test)]
mod tests;
