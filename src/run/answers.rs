//! What can be said of a run without computing a further heap.

use std::ops::RangeInclusive;

use super::computation::Computation;
use super::info::{Info, Outlook, Summary};
use super::kept::Kept;
use super::view::{self, Shift};
use super::window::{Prospect, Start, prospect};
use crate::error::{ErrorKind, Result};
use crate::period::{self, Certificate, VerdictKeys};
use crate::stats::{self, Stats, Tally};
use crate::table::Event;
use crate::tuning;
use crate::values::Values;

pub(super) fn info(run: &Computation) -> Info {
    let (table, window, verdict) = (run.store.table(), run.kept.window(), run.verdict());
    let file = table.file();
    let notes = file.map(|file| file.notes().clone()).unwrap_or_default();
    let is_searched = run.is_proved() || run.kept.searched() == Some(run.len());
    Info {
        game: run.game().to_string(),
        last_heap: run.shift().count(run.len()).checked_sub(1),
        heaps_computed: run.shift().count(run.heaps_computed()),
        running: file.is_some_and(|file| file.is_busy()),
        wants_window: run.wanted_depth().is_some() || window.is_some(),
        window: window.map(|window| window.info()),
        bytes_per_value: table.width(),
        bytes: file.map_or(0, |file| file.bytes()),
        seconds: notes.milliseconds as f64 / 1000.0,
        heaps_per_second: notes.rate,
        verdict: verdict.clone(),
        verdict_keys: if is_searched { VerdictKeys::of(verdict) } else { VerdictKeys::default() },
    }
}

/// All but the score, which takes a run of its own.
pub(super) fn summary(run: &mut Computation) -> Result<Summary> {
    let mut figures = None;
    if let Some(last) = run.shift().count(run.len()).checked_sub(1) {
        run.search(Some(run.len() - 1))?;
        run.restate()?;
        // The count is kept for the events. Values that pass its limit still have their figures.
        match run.kept.count_all(&mut run.store) {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            _ => figures = Some(stats(run, last)?),
        }
    }
    let info = info(run);
    Ok(Summary {
        outlook: figures.as_ref().and_then(|stats| Outlook::of(run.game(), &info, stats)),
        score: None,
        info,
        lower_bound: lower_bound(run, u64::MAX)?,
        certificate: Certificate::of(run.game(), run.verdict()),
        stats: figures,
        window_delay: window_delay(run),
        events: events(run)?,
    })
}

/// Figures about the heaps from 0 to `last`, which can all be had with no new computing.
pub(super) fn stats(run: &mut Computation, last: u64) -> Result<Stats> {
    run.restate()?;
    let (game, proved, shift) = (run.game().clone(), run.verdict().proved(), run.shift());
    let (counted, watch) = (run.kept.tally(), run.store.watch());
    let mut tally = Tally::new(watch);
    if (1..=last.saturating_add(1)).contains(&shift.count(counted.heaps())) {
        let Shift { added, dropped } = shift;
        tally = counted.try_clone(watch)?;
        if added + dropped > 0 {
            tally.shift(added, dropped, &mut run.view())?;
        }
    }
    stats::stats(&game, last, proved, tally, &mut run.view())
}

/// The largest value in `heaps`, which can all be had with no new computing.
pub(super) fn largest_value(run: &mut Computation, heaps: RangeInclusive<u64>) -> Result<u128> {
    let (tally, shift) = (run.kept.tally(), run.shift());
    let stored = shift.stored(*heaps.start())..=shift.stored(*heaps.end());
    // The largest value of some first heaps is a record, so counted ones need not be read.
    if *stored.end() < tally.heaps()
        && let Some(record) = tally.records().iter().rfind(|record| stored.contains(&record.heap))
    {
        return Ok(record.value);
    }
    run.restate()?;
    let (game, proved) = (run.game().clone(), run.verdict().proved());
    stats::largest_value(&game, heaps, proved, &mut run.view())
}

/// A number that preperiod + period cannot be below, by the heaps up to `last`.
pub(super) fn lower_bound(run: &mut Computation, last: u64) -> Result<Option<u64>> {
    let shift = run.shift();
    Ok(stored_lower_bound(run, shift.stored(last))?.map(|bound| shift.lower_bound(bound)))
}

/// The same for the table's own game.
pub(super) fn stored_lower_bound(run: &mut Computation, last: u64) -> Result<Option<u64>> {
    if run.is_proved() {
        return Ok(None);
    }
    let (end, window) = (run.len().min(last.saturating_add(1)), run.kept.window());
    let prefix = window.map_or(0, |window| window.size().prefix()).max(run.store.len());
    // The bound of a window rests on all its heaps. Its prefix gives one too, which is better at first.
    let by_index = window.filter(|window| window.len() == end);
    let by_index = by_index.map_or(0, |window| window.lower_bound());
    if by_index >= prefix {
        return Ok((by_index > 0).then_some(by_index));
    }
    let (store, heaps) = (&mut run.store, end.min(prefix));
    let _scratch = store.lease_to_search(heaps)?;
    let bound = match window.map_or(Ok(None), |window| window.regenerated_prefix(store))? {
        Some((values, _)) => {
            period::lower_bound(store.game(), Values::U16(&values[..heaps as usize]))
        }
        None => store.inspect(heaps, period::lower_bound)?,
    };
    Ok(Some(bound.max(by_index)))
}

fn events(run: &mut Computation) -> Result<Vec<Event>> {
    if run.store.game().splitting().is_none() {
        return Ok(Vec::new());
    }
    let found = match &mut run.kept {
        Kept::All(full) => full.find_sparse(&mut run.store)?,
        Kept::Window(window) => Some(window.sparse().clone()),
    };
    let first = run.store.settings().thresholds.first_notable;
    let events = run.kept.events(first, found.as_ref(), run.kept.log());
    let shift = run.cousin.as_ref().map(|cousin| cousin.shift);
    Ok(events.into_iter().filter_map(|event| view::restated(event, shift)).collect())
}

/// Why a run that is to keep a window has not begun one. Its heaps are all counted.
fn window_delay(run: &Computation) -> Option<String> {
    let depth = run.wanted_depth().filter(|_| run.kept.window().is_none())?;
    if run.is_proved() {
        return Some("the period was proved before one was needed".into());
    }
    let (store, len) = (&run.store, run.len());
    Some(match prospect(store.game(), store.settings(), run.kept.tally(), depth) {
        Prospect::Never(reason) => reason.into(),
        Prospect::Now(..) => "it begins when a run next extends the table".into(),
        Prospect::Later(Start { sparsity, .. })
            if sparsity.rare >= len / tuning::HEAPS_PER_RARE_HEAP
                && len > tuning::FIRST_REVIEW as u64 =>
        {
            format!("no mask is good so far: the best has {} rare heaps", sparsity.rare)
        }
        Prospect::Later(Start { sparsity, size }) => format!(
            "it can begin at heap {}, for a depth of {}, if no rare heap follows that at {}",
            size.first_heap(),
            size.depth,
            sparsity.last_rare
        ),
    })
}
