//! The order of a check: the values first, and then what is said to follow from them.

use super::batch::BATCH;
use super::claims::{Claims, PeriodClaim, Questions};
use super::counts::{Counts, Totals};
use super::crew::{Crew, Halt, Step};
use super::definition::compute;
use super::formula::Formula;
use super::needle::{check_bound, may_rise};
use super::records::{Bound, Logged};
use super::stored::check_stored;
use super::stretch::check_window;
use super::theorems::{check_pattern, first_break, heaps_of_proof};
use super::verdict::{Claim, Fault, Verified};
use crate::error::Error;
use crate::rules::Game;
use crate::shard::Shard;
use crate::values::{Values, at_width};
use crate::watch::Watch;

/// A verdict, and the counts that were asked for if the whole check has passed.
///
/// A game with a [`Formula`] is not counted.
pub(crate) struct Answers {
    pub verified: Verified,
    pub counts: Vec<Counts>,
}

/// Does one share of the check of `claims`.
pub(crate) fn check(claims: &Claims<'_>, shard: Shard, threads: usize, watch: &Watch) -> Answers {
    let heaps = claims.window.as_ref().map_or(claims.stored.len() as u64, |window| window.len);
    let crew = Crew::new(watch, shard, threads, heaps);
    let counts = crew.go_on(0).and_then(|()| match &claims.window {
        None => check_table(claims, &crew),
        Some(window) => {
            check_stored(claims.game, claims.stored, &crew)?;
            check_window(claims, window, open_bound(&claims.questions)?.map(Bound::OrLater), &crew)
        }
    });
    let mut answers = answers(claims.game, heaps, &claims.questions, counts, crew);
    let verified = &mut answers.verified;
    verified.statistics_checked &= claims.window.is_some();
    answers
}

/// Computes the first `heaps` values by the definition, and puts the `questions` to them.
///
/// With `outcomes`, for a game without splits, they are put to its losses and wins, as 0 and 1.
pub(crate) fn check_afresh(
    game: &Game,
    heaps: u64,
    outcomes: bool,
    questions: &Questions,
    watch: &Watch,
) -> Answers {
    let crew = Crew::new(watch, Shard::WHOLE, 1, heaps);
    let most = if outcomes { 1 } else { u32::MAX };
    let counts = compute(game, heaps as usize, most, &crew).and_then(|values| {
        crew.count(values.len());
        answer(game, Values::U32(&values), questions, may_rise(game) && !outcomes, &crew)
    });
    answers(game, heaps, questions, counts, crew)
}

fn answers(
    game: &Game,
    heaps: u64,
    questions: &Questions,
    counts: Step<Vec<Counts>>,
    crew: Crew<'_>,
) -> Answers {
    let (shard, is_cut) = (crew.shard, crew.is_cut());
    let is_all = counts.is_ok() && shard.count() == 1;
    let (recomputed, undecided) = (crew.recomputed.into_inner(), crew.undecided.into_inner());
    let mut verified = Verified {
        game: game.to_string(),
        ok: counts.is_ok().then_some(true),
        shard: [shard.index(), shard.count()],
        heaps: heaps.max(recomputed + undecided),
        heaps_recomputed: recomputed,
        heaps_derived: recomputed + undecided,
        heaps_undecided: undecided,
        snapshots: crew.snapshots.into_inner(),
        period_checked: is_all && proved(questions).next().is_some(),
        lower_bound: questions.lower_bound.filter(|_| is_all),
        statistics_checked: is_all,
        ..Verified::default()
    };
    let counts = counts.unwrap_or_else(|halt| {
        match halt {
            Halt::Wrong(mut fault) => {
                if is_cut || shard.count() > 1 {
                    fault.problem += " (the first fault may be an earlier one)";
                }
                (verified.ok, verified.fault) = (Some(false), Some(fault));
            }
            Halt::Cut(error) => verified.stopped = Some(error),
            Halt::Moot => verified.stopped = Some(Error::stopped()),
        }
        Vec::new()
    });
    Answers { verified, counts }
}

fn proved(questions: &Questions) -> impl Iterator<Item = PeriodClaim> {
    questions.periods.iter().copied().filter(|claim| claim.until.is_none())
}

/// The lower bound that is left to show by the values. A proved period settles it.
fn open_bound(questions: &Questions) -> Result<Option<u64>, Fault> {
    let bound = questions.lower_bound.filter(|&bound| bound > 1);
    let (Some(bound), Some(claim)) = (bound, proved(questions).next()) else { return Ok(bound) };
    let sum = claim.period.preperiod.saturating_add(claim.period.period);
    if bound > sum {
        let problem = format!("the lower bound {bound} does not hold: preperiod + period is {sum}");
        return Err(Claim::LowerBound.fails(problem));
    }
    Ok(None)
}

/// Checks a run that has every value. Those past the proof of a period only have to follow it.
fn check_table(claims: &Claims<'_>, crew: &Crew<'_>) -> Step<Vec<Counts>> {
    let &Claims { game, stored, ref questions, .. } = claims;
    if let Some(formula) = Formula::of(game) {
        return check_formula(formula, claims, crew).map(|()| Vec::new());
    }
    let proof = proved(questions)
        .find_map(|claim| Some((claim, heaps_of_proof(game, stored, claim.period)?)));
    let basis = stored.slice(..proof.map_or(stored.len(), |(_, heaps)| heaps));
    check_stored(game, basis, crew)?;
    if !crew.has_the_rest() {
        return Ok(Vec::new());
    }
    if let Some((claim, heaps)) = proof {
        check_pattern(claim, basis, crew)?;
        if let Some(heap) = first_break(stored, heaps..stored.len(), claim.period, crew)? {
            let earlier = stored.get(heap - claim.period.period as usize);
            let value = u64::from(earlier) + claim.period.saltus;
            return Err(Fault::wrong_value(heap, stored.get(heap) as usize, value).into());
        }
        crew.count(stored.len() - heaps);
    }
    Logged::new(claims, stored.len() as u64)?.check(0, stored, 0..stored.len())?;
    answer(game, stored, questions, may_rise(game), crew)
}

fn check_formula(formula: Formula, claims: &Claims<'_>, crew: &Crew<'_>) -> Step {
    for (piece, values) in claims.stored.chunks(BATCH).enumerate() {
        if !crew.shard.holds(piece) {
            continue;
        }
        crew.go_on(0)?;
        for (index, heap) in (piece * BATCH..).take(values.len()).enumerate() {
            let (stored, value) = (values.get(index), formula.value(heap as u64));
            if value != u64::from(stored) {
                return Err(Fault::wrong_value(heap, stored as usize, value).into());
            }
        }
        crew.count(values.len());
    }
    let period = formula.period();
    if let Some(claim) = claims.questions.periods.iter().find(|claim| claim.period != period) {
        return Err(claim.fails("is not that of the game's formula").into());
    }
    let periods = vec![PeriodClaim { period, until: None }];
    open_bound(&Questions { periods, ..claims.questions.clone() })?;
    Ok(())
}

/// Puts the `questions` to values from heap 0 that are right.
fn answer(
    game: &Game,
    values: Values<'_>,
    questions: &Questions,
    may_rise: bool,
    crew: &Crew<'_>,
) -> Step<Vec<Counts>> {
    for &claim in &questions.periods {
        let heaps = match claim.until {
            Some(_) => Some(claim.heaps(values.len())?),
            None => heaps_of_proof(game, values, claim.period),
        };
        check_pattern(claim, values.slice(..heaps.map_or(claim.heaps(values.len()), Ok)?), crew)?;
        if heaps.is_none() {
            return Err(claim.is_unproved(values.len() as u64).into());
        }
    }
    if let Some(bound) = open_bound(questions)? {
        check_bound(bound, values, may_rise, crew)?;
    }
    let end = questions.count_below.last().map_or(0, |&end| end as usize);
    if end > values.len() {
        return Err(Error::internal(format!("{end} heaps are not there to be counted")).into());
    }
    let totals = Totals::new(questions.count_below.clone(), 1, crew.watch);
    let mut counter = totals.counter();
    for (piece, values) in values.slice(..end).chunks(BATCH).enumerate() {
        crew.go_on(0)?;
        at_width!(values, values => counter.add(piece * BATCH, values))?;
    }
    counter.hand_in()?;
    drop(counter);
    Ok(totals.into_counts())
}
