//! Cousins, and their rows from one computation of their standard form.

use indexmap::IndexMap;

use super::{GameList, Row, StandardForm, Status};
use crate::period::{self, heaps_needed};
use crate::values::Values;
use crate::{Error, Game, Limit, Period, Result, Run, Stats, Verdict};

/// The games of a survey that share a standard form.
pub(super) struct Family {
    pub standard: Game,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    /// Its place on the list of games.
    pub position: usize,
    pub code: String,
    pub shift: u64,
}

impl Family {
    /// The families on a list, in the order of their first members.
    pub fn gather(list: &GameList) -> Vec<Self> {
        let mut families: IndexMap<Game, Vec<Member>> = IndexMap::new();
        for (position, (code, entry)) in list.entries.iter().enumerate() {
            if let Ok(game) = entry {
                let StandardForm { game, shift } = StandardForm::of(game);
                let member = Member { position, code: code.clone(), shift };
                families.entry(game).or_default().push(member);
            }
        }
        families.into_iter().map(|(standard, members)| Self { standard, members }).collect()
    }

    /// The row of a member about which nothing is known yet.
    pub fn blank_row(&self, member: &Member) -> Row {
        Row {
            game: member.code.clone(),
            standard_form: Some(self.standard.to_string()),
            shift: Some(member.shift),
            ..Row::default()
        }
    }

    /// Looks for the period with `run`, which computes the standard form, up to heap `last`.
    ///
    /// It gives the number of heaps that the answer rests on, and a row for each member. Neither
    /// depends on how much more the run happens to hold from earlier work.
    pub fn examine(&self, run: &mut Run, last: u64, limit: Limit) -> Result<(u64, Vec<Row>)> {
        let verdict = verdict_within(run, last, limit)?;
        let held = run.heaps_computed().min(last.saturating_add(1));
        let (status, period, heaps) = match verdict {
            Verdict::Proved(period, _) => {
                let needed = heaps_needed(&self.standard, period);
                (Status::Proved, Some(period), needed.map_or(held, |needed| needed.min(held)))
            }
            Verdict::Apparent(period) => (Status::Apparent, Some(period), held),
            Verdict::None => (Status::None, None, held),
        };
        let mut stats_by_heaps: IndexMap<u64, Stats> = IndexMap::new();
        let mut rows = Vec::new();
        for member in &self.members {
            // A cousin's row ends at the limit too, unless it must cover a proof.
            let own =
                if status == Status::Proved { heaps } else { heaps.saturating_sub(member.shift) };
            let own = own.max(1);
            if !stats_by_heaps.contains_key(&own) {
                stats_by_heaps.insert(own, run.stats(own - 1)?);
            }
            let preperiod = period.map(|period| shifted_preperiod(run, period, member.shift));
            let row = Row {
                status,
                period: period.map(|found| found.period),
                preperiod: preperiod.transpose()?,
                saltus: period.map(|found| found.saltus),
                ..self.blank_row(member)
            };
            rows.push(with_stats(row, &stats_by_heaps[&own], member.shift));
        }
        Ok((heaps, rows))
    }
}

/// What the heaps up to `last` show, even if the run's table remembers a proof from later ones.
fn verdict_within(run: &mut Run, last: u64, limit: Limit) -> Result<Verdict> {
    let verdict = run.period(limit.last_heap(last))?;
    let Some(period) = verdict.proved() else { return Ok(verdict) };
    let used = heaps_needed(run.game(), period).unwrap_or(u64::MAX).min(run.heaps_computed());
    if used <= last.saturating_add(1) {
        return Ok(verdict);
    }
    // These heaps are stored, so their values fit the widest table.
    let mut values = Vec::new();
    run.for_each(0..=last, |_, chunk| {
        values.extend(chunk.iter().map(|&value| value as u32));
        Ok::<(), Error>(())
    })?;
    Ok(period::examine(run.game(), Values::U32(&values)))
}

/// The preperiod of `shift` zeros followed by the values of `run`. The zeros may fit the period.
fn shifted_preperiod(run: &mut Run, period: Period, shift: u64) -> Result<u64> {
    let mut preperiod = period.preperiod + shift;
    while (1..=shift).contains(&preperiod) {
        let partner = (preperiod - 1 + period.period).checked_sub(shift);
        if partner.map_or(Ok(0), |heap| run.value(heap))? != period.saltus.into() {
            break;
        }
        preperiod -= 1;
    }
    Ok(preperiod)
}

/// Fills in the figures of `shift` zeros followed by the heaps that `stats` describes.
fn with_stats(row: Row, stats: &Stats, shift: u64) -> Row {
    let (max_heap, max_value) = stats.largest();
    let mut row = Row {
        heaps_computed: Some(stats.last_heap + 1 + shift),
        max_value: Some(max_value),
        max_heap: Some(if max_value == 0 { 0 } else { max_heap + shift }),
        ..row
    };
    if let (Some(mask), Some(rare)) = (stats.mask, &stats.rare) {
        // To the standard form's mask the zeros are heaps -shift to -1, and only parity counts.
        let zeros = || (0..shift).filter(|heap| mask.is_rare(shift - heap, 0));
        row.mask = Some(mask.bits());
        row.mask_uses_parity = Some(mask.uses_parity());
        row.rare_heaps = Some(rare.count as u64 + zeros().count() as u64);
        row.last_rare_heap = rare.last.map(|heap| heap + shift).or(zeros().next_back());
    }
    row
}
