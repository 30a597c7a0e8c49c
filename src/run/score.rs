//! Computing the heaps from which a game's [score](crate::period::score) is taken.

use super::answers;
use super::computation::Computation;
use super::store::Store;
use crate::error::Result;
use crate::period::Verdict;
use crate::period::score::{self, HEAPS, MOST_RARE_HEAPS};
use crate::rules::{Game, StandardForm};
use crate::settings::{Engine, Settings};
use crate::table::Table;

/// A guess at how far off the period of `game` and its cousins is: the lower, the sooner.
///
/// Only an octal game with few rare heaps and no period in its first [`HEAPS`] has one.
pub(crate) fn score(game: &Game, settings: &Settings) -> Result<Option<u32>> {
    let (game, watch) = (StandardForm::of(game).game, settings.watch());
    let Some(moves) = game.splitting() else { return Ok(None) };
    let settings = &settings.clone().engine(Engine::Auto);
    let run = &mut Computation::new(Store::new(&game, settings, Table::in_memory(watch)?))?;
    // Most games are ruled out while their heaps are still cheap.
    let mut sparse = None;
    for heaps in [1 << 10, 1 << 13, 1 << 16, 1 << 19, HEAPS] {
        run.extend(heaps - 1)?;
        run.kept.count_all(&mut run.store)?;
        let stats = answers::stats(run, heaps - 1)?;
        sparse = stats.mask.zip(stats.rare_heaps);
        sparse.take_if(|(_, rare)| rare.count > MOST_RARE_HEAPS.into());
        if sparse.is_none() || run.is_proved() {
            return Ok(None);
        }
    }
    let (Some((mask, rare)), Verdict::None) = (sparse, run.search(Some(HEAPS - 1))?) else {
        return Ok(None);
    };
    let (_lease, mut values) = (watch.lease(score::BYTES, "a score")?, Vec::new());
    run.store.fetch(0..HEAPS, &mut values)?;
    score::score(&moves, mask, &rare.first, &values, watch)
}
