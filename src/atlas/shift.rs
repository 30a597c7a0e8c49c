//! From the row of a game to that of its standard form, and back.

use crate::error::Result;
use crate::period::Period;
use crate::rules::{Game, Mask, StandardForm};
use crate::run::Run;
use crate::settings::Settings;
use crate::survey::{Row, Status, shifted_preperiod, shortest_cousin};

/// The rare heaps among the zeros that a cousin has before the values of its standard `form`.
fn rare_zeros(row: &Row, form: &StandardForm) -> Vec<u64> {
    let mask = || {
        let bits = row.mask?.try_into().ok()?;
        Mask::new(&form.game.splitting()?, bits, row.mask_uses_parity == Some(true))
    };
    let Some(mask) = mask() else { return Vec::new() };
    // To the standard form's mask the zeros are heaps -shift to -1, and only parity counts.
    (0..form.shift).filter(|heap| mask.is_rare(form.shift - heap, 0)).collect()
}

/// What the `row` of a game says of its standard `form`.
pub(super) fn to_standard(row: Row, form: &StandardForm) -> Row {
    let (code, shift) = (form.game.to_string(), form.shift);
    let found = shortest_cousin(&row.game, &code);
    // A catalogue may know one that is not sought, such as 4!.0 for 0.36!.
    let is_better = |cousin: &String| {
        let is_cousin = |game| StandardForm::of(&game).game == form.game;
        cousin.len() < found.len() && Game::from_stored(cousin).is_ok_and(is_cousin)
    };
    let shortest_cousin = row.shortest_cousin.clone().filter(is_better).or(Some(found));
    let pending = Row { shortest_cousin, ..Row::pending(code.clone(), code, 0) };
    if row.status != Status::Proved && row.heaps_computed <= Some(shift) {
        return Row { note: row.note, ..pending };
    }
    let zeros = rare_zeros(&row, form).len() as u64;
    // Without its mask, a count of rare heaps says nothing of a shifted game.
    let has_rare_heaps = shift == 0 || row.mask.is_some();
    // A survey's bound is that of the standard form which it names. Any other is the game's own.
    let excess = if row.standard_form == pending.standard_form { 0 } else { shift };
    Row {
        game: pending.game,
        // A preperiod ends within the zeros only if the standard form has none.
        preperiod: row.preperiod.map(|heap| heap.saturating_sub(shift)),
        lower_bound: row.lower_bound.map(|bound| bound.saturating_sub(excess)),
        heaps_computed: row.heaps_computed.map(|heaps| heaps.saturating_sub(shift)),
        max_heap: row.max_heap.map(|heap| heap.saturating_sub(shift)),
        rare_heaps: row
            .rare_heaps
            .filter(|_| has_rare_heaps)
            .map(|count| count.saturating_sub(zeros)),
        last_rare_heap: row.last_rare_heap.and_then(|heap| heap.checked_sub(shift)),
        standard_form: pending.standard_form,
        shift: Some(0),
        shortest_cousin: pending.shortest_cousin,
        ..row
    }
}

/// What the `row` of a standard `form` says of `game`, which is a cousin of it.
pub(super) fn to_cousin(
    row: Row,
    game: &Game,
    form: &StandardForm,
    settings: &Settings,
) -> Result<Row> {
    let (shift, zeros) = (form.shift, rare_zeros(&row, form));
    let shifted = |heap: u64| heap.saturating_add(shift);
    let preperiod = match (row.period, row.preperiod) {
        (Some(period), Some(0)) if shift > 0 => {
            let period = Period { period, preperiod: 0, saltus: row.saltus.unwrap_or(0) };
            Some(shifted_preperiod(&mut Run::new(&form.game, settings)?, period, shift)?)
        }
        (_, preperiod) => preperiod.map(shifted),
    };
    let has_rare_heaps = shift == 0 || row.mask.is_some();
    Ok(Row {
        game: game.to_string(),
        preperiod,
        heaps_computed: row.heaps_computed.map(shifted),
        max_heap: row.max_heap.map(|heap| if heap == 0 { 0 } else { shifted(heap) }),
        rare_heaps: row
            .rare_heaps
            .filter(|_| has_rare_heaps)
            .map(|count| count.saturating_add(zeros.len() as u64)),
        last_rare_heap: row.last_rare_heap.map(shifted).or(zeros.last().copied()),
        shift: Some(shift),
        ..row
    })
}
