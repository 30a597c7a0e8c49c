//! Checking values that are all at hand, each against those before it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::crew::{Crew, Mismatch, Report};
use super::loops::Value;
use super::scalar::{Scalar, rare_heaps};
use super::sieve::{BATCH, Sieve, Witnesses, batches};
use crate::values::{Values, at_width};
use crate::{Game, Mask, Result};

/// Stored values are checked in at most this many pieces.
const PIECES: usize = 1 << 12;

/// The sieve likes long pieces, but threads and shards need at least this many.
const FEWEST_PIECES: usize = 1 << 4;

/// A sample takes at most this many heaps from the end of each piece.
const SAMPLED: usize = 32;

/// Checks `values`, which start at heap 0. A poor mask only costs time.
pub(super) fn check_stored(
    game: &Game,
    values: Values<'_>,
    mask: Option<Mask>,
    crew: &Crew,
    report: &mut Report<'_>,
) -> Result<Option<Mismatch>> {
    let sparse = game.splitting().zip(mask);
    let rare = sparse.as_ref().map_or_else(Vec::new, |&(_, mask)| rare_heaps(mask, values));
    let sifted = crew.check.full && sparse.is_some();
    let least = if sifted { BATCH.min(values.len() / FEWEST_PIECES) } else { 0 };
    let (size, bits) = (values.len().div_ceil(PIECES).max(least).max(1), values.bits());
    crew.share(values.len().div_ceil(size), report, |piece| {
        let (first, end) = (piece * size, values.len().min((piece + 1) * size));
        let heaps =
            if crew.check.full { first } else { end.saturating_sub(SAMPLED).max(first) }..end;
        at_width!(values, stored => {
            let Some((moves, mask)) = &sparse else {
                let derive = |heap| game.value_by_definition(heap as u64, |part| values.get(part));
                return check_piece(stored, heaps, crew, Iterator::collect, derive);
            };
            let mut scalar = Scalar::new(moves, *mask, stored, &rare);
            scalar.admit(bits);
            let mut sieve = Sieve::new(moves, *mask, stored, &rare);
            let doubts = |heaps: Range<usize>| match sifted {
                true => sieve.doubts(heaps.clone(), &stored[..heaps.end], Witnesses::All),
                false => heaps.collect(),
            };
            check_piece(stored, heaps, crew, doubts, |heap| {
                let common = scalar.least_common(heap, &stored[..heap]);
                scalar.least_missing(heap, &stored[..heap], common) as u32
            })
        })
    })
}

/// Derives the value of each of `heaps` that is in doubt, and compares it with the stored one.
fn check_piece<T: Value>(
    stored: &[T],
    heaps: Range<usize>,
    crew: &Crew,
    mut doubts: impl FnMut(Range<usize>) -> Vec<usize>,
    mut derive: impl FnMut(usize) -> u32,
) -> Result<(), Mismatch> {
    for batch in batches(heaps).take_while(|batch| !crew.is_done_with(batch.start as u64)) {
        for heap in doubts(batch.clone()) {
            if crew.is_done_with(heap as u64) {
                return Ok(());
            }
            let (stored, value) = (stored[heap].into(), derive(heap));
            if value != stored {
                let problem = crew.check.describe(heap, stored, value);
                return Err(Mismatch { heap: heap as u64, problem });
            }
        }
        crew.derived.fetch_add(batch.len() as u64, Relaxed);
        crew.certified.fetch_add(batch.len() as u64, Relaxed);
    }
    Ok(())
}
