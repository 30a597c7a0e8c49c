//! Handing what a run claims to the checker.

use super::computation::Computation;
use super::load::claimed_period;
use super::{answers, window};
use crate::error::{Error, Result};
use crate::period::Verdict;
use crate::rules::StandardForm;
use crate::shard::Shard;
use crate::values::Values;
use crate::verify::{self, Answers, Claims, PeriodClaim, Questions, Verified};

/// Checks the checksums, and then one share of all that the run claims.
///
/// If questions are `asked`, they are answered too, and their lower bound stands for the run's own.
pub(super) fn check(
    run: &mut Computation,
    shard: Shard,
    asked: Option<Questions>,
) -> Result<Answers> {
    let mut answers = Answers { verified: Verified::default(), counts: Vec::new() };
    let outcome = run.return_to_file().and_then(|()| fill_in(&mut answers, run, shard, asked));
    match outcome {
        Err(error) if !error.cuts_short() => return Err(error),
        Err(error) if answers.verified.fault.is_none() => {
            let Verified { blocks, heaps_recomputed, heaps_derived, snapshots, .. } =
                answers.verified;
            let game = run.store.game().to_string();
            let nothing = Verified::cut_off(game, shard, error);
            let heaps = run.len();
            answers.verified =
                Verified { heaps, blocks, heaps_recomputed, heaps_derived, snapshots, ..nothing };
        }
        _ => {}
    }
    restate(&mut answers.verified, run).map(|()| answers)
}

/// Makes a verdict on the table speak of the cousin that was asked about, once it is shown to be one.
fn restate(verified: &mut Verified, run: &Computation) -> Result<()> {
    let Some(cousin) = &run.cousin else { return Ok(()) };
    for game in [&cousin.game, run.store.game()] {
        let StandardForm { game: standard, shift } = StandardForm::of(game);
        if !verify::is_cousin(game, &standard, shift, &run.store.watch().with_time(None))? {
            return Err(Error::internal(format!("{game} is no cousin of {standard}")));
        }
    }
    let (shift, stored) = (cousin.shift, verified.heaps);
    verified.game = cousin.game.to_string();
    verified.lower_bound = verified.lower_bound.map(|bound| shift.lower_bound(bound));
    verified.heaps = shift.count(stored);
    for heaps in [&mut verified.heaps_recomputed, &mut verified.heaps_derived] {
        *heaps = if *heaps == stored { verified.heaps } else { verified.heaps.min(*heaps) };
    }
    Ok(())
}

fn fill_in(
    answers: &mut Answers,
    run: &mut Computation,
    shard: Shard,
    asked: Option<Questions>,
) -> Result<()> {
    let stored = run.store.len();
    run.store.check(stored)?;
    let file = run.store.table().file();
    let blocks = file.map_or(Ok(0), |file| file.check_copies().map(|()| file.blocks()))?;
    answers.verified.blocks = blocks;
    // A period in the header is checked even if it was not believed when the table was opened.
    let proved = [run.kept.verdict().proved(), file.and_then(claimed_period)];
    let mut questions = match asked {
        Some(questions) => questions,
        None => Questions {
            lower_bound: answers::stored_lower_bound(run, u64::MAX)?,
            ..Default::default()
        },
    };
    for period in proved.into_iter().flatten() {
        questions.add_period(PeriodClaim { period, until: None });
    }
    let Computation { store, kept, .. } = run;
    if let (Some(window), &Verdict::Apparent(period)) = (kept.window(), kept.verdict()) {
        questions.add_period(PeriodClaim { period, until: Some(window.len()) });
    }

    let (threads, watch) = (store.settings().thread_count(), store.watch().clone());
    let regenerated = kept.window().map_or(Ok(None), |window| window.regenerated_prefix(store))?;
    let window = kept.window().map(|window| window::claims(window, store)).transpose()?;
    *answers = store.view(stored, |game, stored| {
        let stored = regenerated.as_ref().map_or(stored, |(values, _)| Values::U16(values));
        let claims = Claims { game, stored, window, events: kept.log(), questions };
        verify::check(&claims, shard, threads, &watch)
    })?;
    answers.verified.blocks = blocks;
    // The file may have changed while it was looked at.
    if answers.verified.stopped.is_none() { store.check(stored) } else { Ok(()) }
}

/// The error of a verdict that is not a pass.
pub(super) fn error(run: &Computation, verified: &Verified) -> Option<Error> {
    match (&verified.fault, run.store.table().file()) {
        (Some(fault), Some(file)) => Some(Error::damaged(file.path(), &fault.problem)),
        (Some(fault), None) => Some(Error::mismatch(&fault.problem)),
        (None, _) => verified.stopped.clone(),
    }
}
