//! Cousins, and their rows from one computation of their standard form.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::row::{Row, Status};
use super::rows::Rows;
use crate::error::Result;
use crate::period::{Period, Verdict, heaps_needed};
use crate::rules::{Game, Mask};
use crate::run::Run;
use crate::stats::{HeapSet, Stats};

/// The table of a standard form, which is named by its code, or by as much of that as suits a file
/// name and a checksum.
pub(super) fn table_in(standard: &Game, work: &Path) -> PathBuf {
    let code = standard.to_string();
    let plain = |c: &char| c.is_ascii_alphanumeric() || *c == '.';
    let mut name: String = code.chars().filter(plain).take(60).collect();
    if name != code {
        name += &format!("-{:08x}", crc32fast::hash(code.as_bytes()));
    }
    work.join(name + ".sprague")
}

/// New rows for `cousins`, given the verdict on the first `heaps` heaps of their standard form.
pub(super) fn rows_of_cousins(
    cousins: &[Row],
    run: &mut Run,
    verdict: &Verdict,
    heaps: u64,
) -> Result<Vec<Row>> {
    let (status, period) = match *verdict {
        Verdict::Proved(period, _) => (Status::Proved, Some(period)),
        Verdict::Apparent(period) => (Status::Apparent, Some(period)),
        Verdict::None => (Status::None, None),
    };
    // A cousin's preperiod is no less than the standard form's. It need not be greater, since
    // the zeros may fit the period, so the shift adds nothing to the bound.
    let lower_bound = run.lower_bound(heaps - 1)?;
    let (of_proof, standard) = (heaps_of_proof(run.game(), verdict), run.game().to_string());
    let mut figures_by_heaps = IndexMap::new();
    let mut rows = Vec::new();
    for cousin in cousins {
        let shift = cousin.shift.unwrap_or(0);
        // A cousin's row ends at the limit too, unless it must cover a proof.
        let own = of_proof.unwrap_or(heaps.saturating_sub(shift)).max(1);
        let figures = match figures_by_heaps.entry(own) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Figures::of(run, own)?),
        };
        let preperiod = period.map(|period| shifted_preperiod(run, period, shift));
        let row = Row {
            status,
            period: period.map(|found| found.period),
            preperiod: preperiod.transpose()?,
            saltus: period.map(|found| found.saltus),
            heaps_computed: Some(own + shift),
            lower_bound,
            ..Row::pending(cousin.game.clone(), standard.clone(), shift)
        };
        rows.push(figures.fill_in(row, shift));
    }
    Ok(rows)
}

/// Gives the cousins at `places` the proof or the best bound that any of them has, for when the
/// values behind it are gone.
pub(super) fn share_among_cousins(rows: &mut Rows, places: &[usize]) {
    let (mut lower_bound, mut proof) = (None, None);
    for row in places.iter().map(|&place| rows.get(place)) {
        lower_bound = lower_bound.max(row.lower_bound);
        // Only a preperiod that ends past the zeros says where that of the others ends.
        if row.status == Status::Proved && row.preperiod > row.shift {
            proof = Some(row);
        }
    }
    for &place in places {
        let Row { game, standard_form, shift, .. } = rows.get(place);
        let mut row = Row { game, standard_form, shift, lower_bound, ..Row::default() };
        if let Some(proof) = &proof {
            let shifted = |preperiod| preperiod - proof.shift.unwrap_or(0) + shift.unwrap_or(0);
            (row.status, row.period, row.saltus) = (Status::Proved, proof.period, proof.saltus);
            row.preperiod = proof.preperiod.map(shifted);
        }
        rows.improve(place, row);
    }
}

/// The heaps, from 0, that a proved period rests on.
pub(super) fn heaps_of_proof(game: &Game, verdict: &Verdict) -> Option<u64> {
    let (found, figures) = (verdict.proved()?, verdict.proof()?.figures());
    let figure = |name| figures.iter().find(|figure| figure.0 == name).map(|figure| figure.1);
    let checked = || Some(figure("checked_below")? + figure("shift")?);
    // A formula needs no heaps. Its row covers those that would prove it too, or else one period.
    let by_theorem = || (found.period < 1 << 62).then(|| heaps_needed(game, found)).flatten();
    let heaps = figure("lap_below").or_else(checked).or_else(by_theorem);
    // The proof in a cousin's table may have counted its zeros among the heaps that it needs.
    let heaps = heaps.max(game.splitting().is_none().then(by_theorem).flatten());
    Some(heaps.unwrap_or(found.preperiod + found.period))
}

/// The preperiod of `shift` zeros followed by the values of `run`. The zeros may fit the period.
pub(crate) fn shifted_preperiod(run: &mut Run, period: Period, shift: u64) -> Result<u64> {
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

/// What a row says of some first heaps of the standard form.
struct Figures {
    max_heap: u64,
    max_value: u64,
    rare: Option<(Mask, HeapSet)>,
}

impl Figures {
    fn of(run: &mut Run, heaps: u64) -> Result<Self> {
        // A window has counted all its heaps, and would have to replay them to count fewer.
        if run.info().window.is_some() {
            let all = Self::from(run.stats(run.heaps_computed() - 1)?);
            let last_rare = all.rare.as_ref().and_then(|(_, rare)| rare.last);
            if all.max_heap < heaps && last_rare < Some(heaps) {
                return Ok(all);
            }
        }
        run.stats(heaps - 1).map(Self::from)
    }

    /// Completes the row of a game that has `shift` zeros before these heaps.
    fn fill_in(&self, mut row: Row, shift: u64) -> Row {
        row.max_value = Some(self.max_value);
        row.max_heap = Some(if self.max_value == 0 { 0 } else { self.max_heap + shift });
        if let Some((mask, rare)) = &self.rare {
            // To the standard form's mask the zeros are heaps -shift to -1, and only parity counts.
            let zeros = || (0..shift).filter(|heap| mask.is_rare(shift - heap, 0));
            row.mask = Some(mask.bits());
            row.mask_uses_parity = Some(mask.uses_parity());
            row.rare_heaps = Some(rare.count as u64 + zeros().count() as u64);
            row.last_rare_heap = rare.last.map(|heap| heap + shift).or(zeros().next_back());
        }
        row
    }
}

impl From<Stats> for Figures {
    fn from(stats: Stats) -> Self {
        let (max_heap, max_value) = (stats.max_heap, stats.max_value as u64);
        Self { max_heap, max_value, rare: stats.mask.zip(stats.rare_heaps) }
    }
}
