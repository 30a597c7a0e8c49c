//! Checking a window's heaps, in stretches from one snapshot to a later one.
//!
//! A stretch takes its snapshot on trust, since the stretch before it confirms that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::batch::{BATCH, Witnesses, batches};
use super::claims::{Cell, Claims, WindowClaims};
use super::counts::{Counts, Totals};
use super::crew::{Crew, Halt, Step};
use super::deep::{Wanted, decide};
use super::records::{Bound, Excerpts, Logged, Records};
use super::theorems::Recurrence;
use super::verdict::Claim;
use super::walk::{Ground, Walk};
use crate::watch::Lease;

/// How many even and how many odd heaps of each value a window lists.
const LISTED: usize = 256;

/// Some heaps that one thread checks.
struct Stretch {
    /// The heap at which its walk starts.
    start: usize,
    /// Its own heaps. A snapshot may be too short to hold all that the heaps just after it are
    /// tested with, and the stretch before then runs on past those.
    first: usize,
    end: usize,
    /// Whether it falls to this share. If not, its values are only counted.
    is_ours: bool,
}

/// Cuts the heaps past the prefix, up to `end`. Long stretches keep their overlap small.
fn stretches(ground: &Ground<'_>, end: usize, crew: &Crew<'_>) -> Vec<Stretch> {
    let start = ground.prefix.len();
    let mut all = vec![Stretch { start, first: start, end, is_ours: crew.shard.holds(0) }];
    for (&start, state) in &ground.window.snapshots {
        let (start, index) = (start as usize, all.len());
        let first = start + ground.behind - state.len();
        if start >= all[index - 1].start + 4 * ground.behind && first < end {
            all[index - 1].end = first;
            all.push(Stretch { start, first, end, is_ours: crew.shard.holds(index) });
        }
    }
    all.retain(|stretch| stretch.is_ours || crew.has_the_rest());
    all
}

/// Checks all that is claimed of a window but its stored values, and gives the counts asked for.
///
/// The heaps are taken past the window's last if a question needs that.
pub(super) fn check_window(
    claims: &Claims<'_>,
    window: &WindowClaims<'_>,
    bound: Option<Bound>,
    crew: &Crew<'_>,
) -> Step<Vec<Counts>> {
    let ground = Ground::new(window, claims.game.splitting(), claims.stored, crew)?;
    let (periods, asked) = (&claims.questions.periods, &claims.questions.count_below);
    let untils = periods.iter().filter_map(|claim| claim.until);
    let end = asked.iter().copied().chain(untils).fold(window.len, u64::max) as usize;
    let stretches = stretches(&ground, end, crew);
    if stretches.is_empty() {
        return Ok(Vec::new());
    }
    let logged = Logged::new(claims, window.len)?;
    let excerpts = Excerpts::read(&ground, periods, bound, end, crew)?;

    let place = asked.partition_point(|&heap| heap < window.len);
    let mut ends = [&asked[..place], &[window.len], &asked[place..]].concat();
    ends.retain(|_| crew.has_the_rest());
    let checker = Checker {
        records: Records::new(&ground, &logged, &excerpts),
        totals: Totals::new(ends, LISTED, crew.watch),
        wanted: Mutex::new((Vec::new(), crew.watch.empty_lease())),
        ground: &ground,
        crew,
    };
    let halt = crew.share(&stretches, ground.walk_bytes(0), |stretch| checker.check(stretch));
    let (mut wanted, _lease) = checker.wanted.into_inner().unwrap_or_else(PoisonError::into_inner);
    match &halt {
        Ok(()) => decide(&ground, wanted, crew)?,
        // An undecided heap before this fault may be the first one.
        Err(Halt::Wrong(fault)) => {
            wanted.retain(|wanted| wanted.heap < fault.place);
            if let Err(earlier @ Halt::Wrong(_)) = decide(&ground, wanted, crew) {
                return Err(earlier);
            }
        }
        Err(_) => {}
    }
    halt?;
    if let Some(Bound::OrLater(bound)) = bound
        && checker.records.is_bound_open.into_inner()
    {
        // The bound's own needle may stand in any share, and no other may have reason to look.
        check_window(claims, window, Some(Bound::Exact(bound)), &crew.for_all_shares())?;
    }
    if !crew.has_the_rest() {
        return Ok(Vec::new());
    }

    let recurrence = Recurrence {
        heaps: window.len,
        reach: ground.reach as u64,
        uses_parity: ground.rarity.uses_parity(),
        witnessed_from: window.began.max(ground.prefix.len() as u64),
        lookback: window.depth.max(logged.deepest) + ground.moves.longest as u64 + 1,
    };
    for claim in periods.iter().filter(|claim| claim.until.is_none()) {
        if !recurrence.proves(claims.game, claim.period) {
            return Err(claim.is_unproved(window.len).into());
        }
    }
    let mut counts = checker.totals.into_counts();
    check_tally(&window.tally, &counts.remove(place).cells)?;
    Ok(counts)
}

fn check_tally(stored: &[[Cell; 2]], counted: &[[Cell; 2]]) -> Step {
    for value in 0..stored.len().max(counted.len()) {
        let [stored, counted] = [stored, counted].map(|cells| {
            [0, 1]
                .map(|parity| cells.get(value).map(|cells| &cells[parity]).filter(|c| c.count > 0))
        });
        let agree = |parity: usize| match (stored[parity], counted[parity]) {
            // A packed table lists only the first of a large cell's heaps.
            (Some(stored), Some(counted)) if stored.first.len() == 1 => {
                *stored == Cell { first: counted.first[..1].into(), ..*counted }
            }
            (stored, counted) => stored == counted,
        };
        if !(0..2).all(agree) {
            let problem =
                format!("the stored statistics are wrong about the heaps of value {value}");
            return Err(Claim::Statistics.fails(problem).into());
        }
    }
    Ok(())
}

/// What the threads share.
struct Checker<'a> {
    ground: &'a Ground<'a>,
    records: Records<'a>,
    totals: Totals<'a>,
    /// The witnesses that lie too deep for a walk, and the memory of that list.
    wanted: Mutex<(Vec<Wanted>, Lease)>,
    crew: &'a Crew<'a>,
}

impl Checker<'_> {
    fn check(&self, stretch: &Stretch) -> Step {
        let Self { ground, records, crew, .. } = self;
        crew.go_on(stretch.start)?;
        let mut counter = self.totals.counter();
        if stretch.start == ground.prefix.len() {
            for heaps in batches(0..stretch.start, BATCH) {
                crew.go_on(heaps.start)?;
                if stretch.is_ours {
                    records.check(0, &ground.prefix, heaps.clone(), crew)?;
                }
                counter.add(heaps.start, &ground.prefix[heaps])?;
            }
        }
        let mut walk = Walk::new(ground, stretch.start, 0)?;
        walk.run_to(stretch.first, crew)?;
        for heaps in batches(stretch.first..stretch.end, ground.plan.batch) {
            walk.advance(heaps.clone(), crew)?;
            if stretch.is_ours {
                let mut undecided = 0;
                walk.check(heaps.clone(), Witnesses::All, crew, |walk, heap| {
                    undecided += usize::from(!self.find_witnesses(walk, heap)?);
                    Ok(())
                })?;
                records.check(walk.base, &walk.values, heaps.clone(), crew)?;
                crew.count(heaps.len() - undecided);
            } else {
                crew.skimmed.fetch_add(heaps.len() as u64, Relaxed);
            }
            counter.add(heaps.start, &walk.values[heaps.start - walk.base..])?;
        }
        Ok(counter.hand_in()?)
    }

    /// Looks for the witnesses of a heap that is in doubt, and says if it has found them all.
    fn find_witnesses(&self, walk: &mut Walk<'_>, heap: usize) -> Step<bool> {
        for &(_, value) in self.records.logged.witnesses.range((heap, 0)..(heap + 1, 0)) {
            walk.scalar.grant(value);
        }
        let (before, own) = walk.values.split_at(heap - walk.base);
        let missing = walk.scalar.missing_below(heap, before, own[0].into());
        let Some(least) = missing.first() else { return Ok(true) };
        let window = self.ground.window;
        if (window.began..window.len).contains(&(heap as u64)) {
            let problem =
                format!("heap {heap} has no witness of value {least} within the window's depth");
            return Err(Claim::Value.fails_at(heap, problem).into());
        }
        let (wanted, lease) = &mut *self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
        lease.reserve(wanted, missing.len(), "the list of undecided heaps")?;
        wanted.extend(missing.into_iter().map(|value| Wanted { heap, value: value as u16 }));
        self.crew.undecided.fetch_add(1, Relaxed);
        Ok(false)
    }
}
