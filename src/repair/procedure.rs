//! A repair from start to end. The table is not touched until a mended one takes its place.

use std::path::Path;

use super::rebuild::{Attempt, Checked, Damaged, Rebuilt, check};
use super::report::{Repair, Repaired};
use crate::error::{Error, ErrorKind, Result};
use crate::rules::Game;
use crate::run::{Run, Trust};
use crate::settings::Settings;
use crate::table::Draft;
use crate::tuning;
use crate::verify::{Claim, Fault};

impl Run {
    /// Mends the table at `path`, which must be of `game` or a cousin if that is given.
    ///
    /// All that is sound is kept, and the rest is computed again. Wrong values under right
    /// checksums are sought by [the checker](Run::verify), for up to a minute. If heaps must go,
    /// the old file is kept beside the new one. `docs/faults.md` has the details.
    ///
    /// # Errors
    /// If the file cannot be read or written, has a writer, or is no table of this game. Also if a
    /// limit ends the repair before the last sound heap. The table is then as it was.
    pub fn repair(
        path: impl AsRef<Path>,
        game: Option<&Game>,
        how: Repair,
        settings: &Settings,
    ) -> Result<Repaired> {
        let path = path.as_ref();
        let unrepaired = |error: Error| match error.cuts_short() || error.kind() == ErrorKind::Io {
            true => error
                .about(format_args!("{} is not repaired, and is left as it was", path.display())),
            false => error,
        };
        let mut damaged = Damaged::open(path, game, settings).map_err(unrepaired)?;
        let (mut repaired, spare) = mend(&mut damaged, path, how, settings).map_err(unrepaired)?;
        let Some(spare) = spare else { return Ok(repaired) };
        if repaired.heaps_lost > 0 && how.is_lossless {
            let (found, lost) = (repaired.found.join("; "), repaired.heaps_lost);
            return Err(Error::damaged(
                path,
                format!("{found}, and a repair would lose {lost} heaps"),
            ));
        }
        repaired.more_may_be_lost = !damaged.knows_its_heaps();
        let keep = repaired.heaps_lost > 0 || repaired.more_may_be_lost;
        repaired.old_file = damaged.give_way(spare, keep)?;
        Ok(repaired)
    }
}

/// Finds what is wrong with the table at `path`. If it needs one, makes a table to take its place.
fn mend(
    damaged: &mut Damaged<'_>,
    path: &Path,
    how: Repair,
    settings: &Settings,
) -> Result<(Repaired, Option<Draft>)> {
    let (mut found, mut trust) = (damaged.describe(), Trust::ALL);
    let time = |usual| Some(usual).filter(|_| !how.is_full);
    if found.is_empty() {
        found.extend(damaged.mend_header()?);
        let usual = if found.is_empty() { tuning::REPAIR_CHECK } else { tuning::TRIAL };
        match check(path, settings, time(usual)) {
            Ok(Checked::Sound { in_full }) => {
                return Ok((Repaired { found, checked: in_full, ..Repaired::default() }, None));
            }
            Ok(Checked::Faulty(fault)) => {
                trust = lowered(trust, &fault)?;
                found.push(fault.problem);
            }
            Err(error) if error.kind() == ErrorKind::Damaged => {
                found.push("what it says of the run does not agree with its values".into());
            }
            Err(error) => return Err(error),
        }
    }
    loop {
        // Where checksums have told what is wrong, the checker is only a second opinion.
        let usual = if trust == Trust::ALL { tuning::TRIAL } else { tuning::REPAIR_CHECK };
        let attempt = Attempt { trust, check: time(usual), regain: time(tuning::REPAIR_REGAIN) };
        match damaged.rebuild(attempt)? {
            (Rebuilt { spare, heaps_lost }, Checked::Sound { in_full: checked }) => {
                let repaired = Repaired { found, heaps_lost, checked, ..Repaired::default() };
                return Ok((repaired, Some(spare)));
            }
            (_, Checked::Faulty(fault)) => {
                trust = lowered(trust, &fault)?;
                found.push(fault.problem);
            }
        }
    }
}

/// What can still be trusted after `fault`. It is less each time, so that a repair comes to an end.
fn lowered(trust: Trust, fault: &Fault) -> Result<Trust> {
    let about_values = matches!(fault.claim, Claim::Value | Claim::Snapshot | Claim::Log);
    let heaps = match fault.heap.filter(|_| about_values) {
        Some(heap) if heap < trust.heaps => heap,
        _ if trust.claims => trust.heaps,
        _ if trust.heaps > 0 => 0,
        _ => return Err(Error::internal(format_args!("in a new table, {}", fault.problem))),
    };
    Ok(Trust { heaps, claims: false })
}
