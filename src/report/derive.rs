//! Finding the terms of a derived sequence with no more work than they need.
//!
//! The heaps are read in stages that double, and after each stage a period is sought. Once one is
//! proved, one more lap of it settles the rest: no new value comes after that lap, and the heaps of
//! each value repeat. With a saltus, each heap of the lap starts a rising line of values instead.

use std::ops::RangeInclusive;

use num_integer::Integer;

use super::finder::Finder;
use super::outcomes::sieve_for;
use super::sequence::Sequence;
use crate::engine::{LossSieve, Remoteness, ones};
use crate::error::{Error, ErrorKind, Result};
use crate::misere;
use crate::period::{Period, Staircase, outcomes};
use crate::rules::Game;
use crate::run::Run;
use crate::stats::HeapSet;
use crate::values::Batch;
use crate::watch::{LeasedVec, Progress};

/// The heaps of the first stage.
const FIRST_STAGE: u128 = 256;

/// The most terms that are handed on at once.
pub(super) const PIECE: usize = 1 << 14;

/// Why a sequence was listed no further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// No more terms were wanted.
    Enough,
    /// The last heap was reached.
    LastHeap,
    /// A proved period shows that the sequence has no more terms.
    NoMore,
}

/// Why the terms stopped coming.
pub(super) enum Stop {
    /// No more are wanted.
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Takes the next terms, if any, and the first heap that has not been looked at.
pub(super) type Take<'a> = dyn FnMut(&[u128], u128) -> Result<(), Stop> + 'a;

/// Refuses at once a `sequence` that is to be listed for all `heaps`, if they are out of reach.
pub(super) fn admit(run: &mut Run, sequence: Sequence, heaps: RangeInclusive<u64>) -> Result<()> {
    let game = run.game().clone();
    if sieve(run, &game, sequence, &heaps).is_some() {
        // A finite set may turn out to have a period.
        let bytes = if game.outline().is_none() { heaps.end() / 8 } else { 0 };
        return run.watch().lease(bytes, format_args!("a sieve to heap {}", heaps.end())).map(drop);
    }
    match run.pass_over(heaps, |_| Err(Stop::Enough)) {
        Err(Stop::Failed(error)) => Err(error),
        _ => Ok(()),
    }
}

/// The sieve, if `sequence` is that of the wins or the losses, and comes best from there.
fn sieve<'a>(
    run: &Run,
    game: &'a Game,
    sequence: Sequence,
    heaps: &RangeInclusive<u64>,
) -> Option<LossSieve<'a>> {
    let is_near = heaps.start() / 8 <= run.watch().room();
    let applies = matches!(sequence, Sequence::HeapsWith(0) | Sequence::NPositions);
    (applies && is_near).then(|| sieve_for(run, game, heaps.end().saturating_add(1)))?
}

/// A search for terms. Heaps have 128 bits here, so that there is one after the last.
pub(super) struct Derivation<'a, 'b> {
    run: &'a mut Run,
    sequence: Sequence,
    finder: Finder,
    first: u128,
    next: u128,
    last: u128,
    take: &'a mut Take<'b>,
    /// The terms of a lap of the period, while it is being read and they fit.
    lap: Option<LeasedVec<u128>>,
}

impl<'a, 'b> Derivation<'a, 'b> {
    /// Gives `take` the terms of `sequence` that `heaps` yield, until it has enough.
    pub fn run(
        run: &'a mut Run,
        sequence: Sequence,
        heaps: RangeInclusive<u64>,
        take: &'a mut Take<'b>,
    ) -> Result<End> {
        let (game, finder) = (run.game().clone(), Finder::new(sequence, run.watch()));
        let sieve = sieve(run, &game, sequence, &heaps);
        let (first, last) = ((*heaps.start()).into(), (*heaps.end()).into());
        let mut this = Self { run, sequence, finder, first, next: first, last, take, lap: None };
        let outcome = match (sequence, sieve) {
            (Sequence::MisereValues, _) => this.misere(),
            (Sequence::Remoteness, _) => this.remoteness(&game),
            (_, Some(sieve)) => this.by_sieve(sieve),
            _ => this.all(),
        };
        match outcome {
            Ok(end) => Ok(end),
            Err(Stop::Enough) => Ok(End::Enough),
            Err(Stop::Failed(cause)) => Err(cause),
        }
    }

    fn look(&self, heap: u128) -> Result<()> {
        let goal = (self.last < u64::MAX.into()).then_some(self.last as u64);
        self.run.watch().look(Progress::heaps(heap.min(self.last) as u64, "listing").of(goal))
    }

    fn all(&mut self) -> Result<End, Stop> {
        self.by_tally()?;
        while self.next <= self.last {
            if let Some(period) = self.run.info().verdict.proved() {
                return self.by_period(period);
            }
            self.stage()?;
            if self.next <= self.last / 4 {
                match self.run.period(Some(self.next as u64 - 1)) {
                    // The terms can do without a period that there is no room to seek.
                    Err(error) if error.kind() != ErrorKind::Memory => return Err(error.into()),
                    _ => {}
                }
            }
        }
        Ok(End::LastHeap)
    }

    /// Reads as many heaps again as have been read.
    fn stage(&mut self) -> Result<(), Stop> {
        self.read_until(self.next + (self.next - self.first).max(FIRST_STAGE))
    }

    /// Reads the heaps before `end`, or up to the last.
    fn read_until(&mut self, end: u128) -> Result<(), Stop> {
        let end = end.min(self.last + 1);
        if self.next >= end {
            return Ok(());
        }
        let Self { run, finder, next, take, lap, .. } = self;
        run.pass_over(*next as u64..=(end - 1) as u64, |batch| {
            for values in batch.values.chunks(PIECE) {
                let terms = finder.terms(Batch { first: *next as u64, values, ..batch })?;
                *next += values.len() as u128;
                lap.take_if(|kept| kept.extend(terms.iter().copied()).is_err());
                take(&terms, *next)?;
            }
            Ok::<(), Stop>(())
        })?;
        Ok(self.look(end)?)
    }

    /// Takes what it can from a window's tally, since its old values would have to be regenerated.
    fn by_tally(&mut self) -> Result<(), Stop> {
        let heaps = self.run.heaps_computed();
        if self.run.info().window.is_none() || self.next >= heaps.into() {
            return Ok(());
        }
        let stats = self.run.stats(heaps - 1)?;
        let own = |heaps: &[u64]| heaps.iter().map(|&heap| (heap, heap.into())).collect();
        let whole = |set: &HeapSet| (set.count == set.first.len() as u128).then(|| own(&set.first));
        let records = stats.records.as_ref().filter(|_| self.first == 0);
        // Each term, after the heap that gives it.
        let known: Option<Vec<(u64, u128)>> = match self.sequence {
            Sequence::RecordValues => {
                records.map(|all| all.iter().map(|at| (at.heap, at.value)).collect())
            }
            Sequence::RecordHeaps => {
                records.map(|all| all.iter().map(|at| (at.heap, at.heap.into())).collect())
            }
            Sequence::HeapsWith(0) => whole(&stats.zeros),
            Sequence::HeapsWith(value) if value > stats.max_value => Some(Vec::new()),
            Sequence::RareHeaps(mask) if stats.mask == Some(mask) => {
                stats.rare_heaps.as_ref().and_then(whole)
            }
            _ => None,
        };
        let Some(known) = known else { return Ok(()) };
        let wanted = known.iter().filter(|term| (self.first..=self.last).contains(&term.0.into()));
        let terms: Vec<u128> = wanted.map(|term| term.1).collect();
        (self.next, self.finder.record) = (heaps.into(), Some(stats.max_value));
        (self.take)(&terms, self.next)
    }

    fn by_period(&mut self, period: Period) -> Result<End, Stop> {
        self.read_until(period.preperiod.into())?;
        if self.next > self.last {
            return Ok(End::LastHeap);
        }
        if let Some(stairs) = Staircase::of(self.run.game()) {
            return self.by_stairs(stairs);
        }
        let length = u128::from(period.period);
        match (self.sequence, period.saltus) {
            (Sequence::HeapsWith(value), 1..) => self.rising_to(value, period),
            (Sequence::FirstHeaps, 1..) => self.rising_first_heaps(period),
            // The other sequences of a rising game have a term in every lap.
            (Sequence::Values, _) | (_, 1..) => {
                self.read_until(self.last + 1).map(|()| End::LastHeap)
            }
            (Sequence::RecordHeaps | Sequence::RecordValues | Sequence::FirstHeaps, 0) => {
                let end = self.next + length;
                self.read_until(end)?;
                if self.next < end {
                    return Ok(End::LastHeap);
                }
                if self.sequence == Sequence::FirstHeaps {
                    self.settle_below(self.finder.record.unwrap_or(0))?;
                }
                Ok(End::NoMore)
            }
            // An even number of heaps brings back the parities too.
            (Sequence::RareHeaps(_), 0) => self.repeating(length.lcm(&2)),
            (_, 0) => self.repeating(length),
        }
    }

    /// The heaps of a sequence that repeats every `length` heaps from here on.
    fn repeating(&mut self, length: u128) -> Result<End, Stop> {
        // The next heaps' values must have room beside the lap.
        let share = self.run.watch().share(self.run.watch().room() / 4);
        self.lap = Some(share.list("a lap of the period"));
        self.read_until(self.next + length)?;
        match self.lap.take().filter(|_| self.next <= self.last) {
            Some(heaps) => self.repeat(length, || heaps.iter().copied()),
            None => self.read_until(self.last + 1).map(|()| End::LastHeap),
        }
    }

    /// Gives the remaining terms: the heaps of one `lap`, moved on by each multiple of `length`.
    fn repeat<I>(&mut self, length: u128, lap: impl Fn() -> I) -> Result<End, Stop>
    where
        I: Iterator<Item = u128>,
    {
        let Some(lowest) = lap().next() else { return Ok(End::NoMore) };
        let (from, last, lap) = (self.next, self.last, &lap);
        let laps = from.saturating_sub(lowest) / length..;
        let heaps = laps.flat_map(|laps| lap().map(move |heap| heap + laps * length));
        let mut heaps = heaps.skip_while(|&heap| heap < from).take_while(|&heap| heap <= last);
        loop {
            let terms: Vec<u128> = heaps.by_ref().take(PIECE).collect();
            let Some(&latest) = terms.last() else { return Ok(End::LastHeap) };
            self.next = latest + 1;
            (self.take)(&terms, self.next)?;
            self.look(latest)?;
        }
    }

    /// The wins or the losses of a subtraction game, without its values.
    fn by_sieve(&mut self, mut sieve: LossSieve<'_>) -> Result<End, Stop> {
        let wins = self.sequence == Sequence::NPositions;
        let goal = (self.last < u64::MAX.into()).then_some(self.last as u64);
        let most_taken = self.run.game().most_taken();
        let mut next_search = most_taken.unwrap_or(u64::MAX);
        while self.next <= self.last {
            sieve.advance(goal)?;
            let (end, wanted) = (sieve.heaps(), self.next..=self.last);
            let mut heaps = sieve.latest(wins).map(u128::from).filter(|heap| wanted.contains(heap));
            self.next = self.next.max(end.into());
            loop {
                let terms: Vec<u128> = heaps.by_ref().take(PIECE).collect();
                let Some(latest) = terms.get(PIECE - 1) else {
                    break (self.take)(&terms, self.next)?;
                };
                (self.take)(&terms, latest + 1)?;
            }
            drop(heaps);
            let Some(most_taken) = most_taken.filter(|_| end > next_search) else { continue };
            next_search = 2 * end;
            let words = sieve.losses()?;
            if let Some(length) = outcomes::lap_of_bits(words, most_taken) {
                let (start, flip) = (end - length, if wins { u64::MAX } else { 0 });
                let words = words[(start / 64) as usize..].iter().map(|word| word ^ flip);
                return self.repeat(length.into(), || {
                    let heaps = ones(words.clone(), start / 64 * 64);
                    heaps.filter(|&heap| heap >= start).map(u128::from)
                });
            }
        }
        Ok(End::LastHeap)
    }

    fn remoteness(&mut self, game: &Game) -> Result<End, Stop> {
        let watch = self.run.watch().clone();
        let (mut solver, mut end) = (Remoteness::new(game, self.last as u64, &watch)?, 0);
        while end <= self.last {
            let lengths = solver.next_block()?;
            let wanted = lengths.iter().skip(self.first.saturating_sub(end) as usize);
            let terms: Vec<u128> = wanted.map(|&length| length.into()).collect();
            end += lengths.len() as u128;
            (self.take)(&terms, end)?;
        }
        Ok(End::LastHeap)
    }

    /// The terms of a staircase, whose period may be too long to read.
    fn by_stairs(&mut self, stairs: Staircase) -> Result<End, Stop> {
        let heaps = match self.sequence {
            Sequence::HeapsWith(value) => stairs.step(value.try_into().unwrap_or(u64::MAX)),
            Sequence::NPositions => stairs.width..stairs.period,
            Sequence::RecordHeaps | Sequence::RecordValues | Sequence::FirstHeaps => {
                return self.climb(stairs);
            }
            _ => return self.read_until(self.last + 1).map(|()| End::LastHeap),
        };
        // The lap starts at the next heap, since there may be billions of terms before it.
        let [start, end, length] = [heaps.start, heaps.end, stairs.period].map(u128::from);
        let (foot, place) = (self.next - self.next % length, self.next % length);
        let rest = foot + start.max(place)..foot + end;
        let next = foot + length + start..foot + length + end.min(place);
        self.repeat(length, || rest.clone().chain(next.clone()))
    }

    /// The records or the first heaps of a staircase, which has one of them on each step.
    fn climb(&mut self, stairs: Staircase) -> Result<End, Stop> {
        let (from, last) = (self.next as u64, self.last);
        let is_by_value = self.sequence == Sequence::FirstHeaps;
        let mut value = if is_by_value { 0 } else { stairs.value(from) };
        while value <= stairs.top() {
            let steps = (value..=stairs.top()).map(|value| (stairs.first_with(value, from), value));
            let steps: Vec<_> = steps.take_while(|step| step.0 <= last).take(PIECE).collect();
            let Some(&(heap, highest)) = steps.last() else { return Ok(End::LastHeap) };
            let lists_heaps = self.sequence.lists_heaps();
            let term = |(heap, value): (u128, u64)| if lists_heaps { heap } else { value.into() };
            let terms: Vec<u128> = steps.into_iter().map(term).collect();
            (value, self.next) = (highest + 1, heap + 1);
            // First heaps need not rise, so a later one may be any heap.
            (self.take)(&terms, if is_by_value { self.first } else { self.next })?;
            self.look(heap)?;
        }
        Ok(End::NoMore)
    }

    /// The heaps of one value. Each rising line meets it once at most.
    fn rising_to(&mut self, wanted: u128, period: Period) -> Result<End, Stop> {
        let mut heaps = Vec::new();
        self.for_each_of_lap(period, |heap, value| {
            let rise = wanted.checked_sub(value).map(|rise| rise.div_rem(&period.saltus.into()));
            if let Some((laps, 0)) = rise {
                heaps.push(laps.saturating_mul(period.period.into()).saturating_add(heap));
            }
        })?;
        heaps.sort_unstable();
        let within = heaps.partition_point(|&heap| heap <= self.last);
        let is_all = within == heaps.len() && self.next + u128::from(period.period) <= self.last;
        (self.take)(&heaps[..within], self.last + 1)?;
        Ok(if is_all { End::NoMore } else { End::LastHeap })
    }

    /// No heap from a lap on has a value below the least of that lap.
    fn rising_first_heaps(&mut self, period: Period) -> Result<End, Stop> {
        while self.next + u128::from(period.period) <= self.last {
            let mut floor = u128::MAX;
            self.for_each_of_lap(period, |_, value| floor = floor.min(value))?;
            self.settle_below(floor)?;
            self.read_until(self.next + u128::from(period.period).max(PIECE as u128))?;
        }
        self.read_until(self.last + 1).map(|()| End::LastHeap)
    }

    /// Visits the heaps and values of the next lap, as far as the last heap.
    fn for_each_of_lap(&mut self, period: Period, mut visit: impl FnMut(u128, u128)) -> Result<()> {
        let last = self.last.min(self.next + u128::from(period.period) - 1);
        self.run.for_each_batch(self.next as u64..=last as u64, |batch| {
            for (heap, value) in (batch.first.into()..).zip(batch.iter()) {
                visit(heap, value);
            }
            Ok(())
        })
    }

    /// Gives the first heaps that were waiting for values below `floor`, which will never come.
    fn settle_below(&mut self, floor: u128) -> Result<(), Stop> {
        loop {
            let terms = self.finder.first_heaps(floor, PIECE);
            if terms.is_empty() {
                return Ok(());
            }
            (self.take)(&terms, self.first)?;
            self.look(self.next)?;
        }
    }

    /// Misère values follow from no nim-value, so they have a search of their own.
    fn misere(&mut self) -> Result<End, Stop> {
        let genera =
            misere::Search::new(self.run.settings()).genera(self.run.game(), self.last as u64);
        let wanted = genera.heaps.iter().skip(self.first as usize);
        let terms: Vec<u128> = wanted.map(|genus| genus.misere_value() as u128).collect();
        self.next = genera.heaps.len() as u128;
        (self.take)(&terms, self.next)?;
        genera.stopped.map_or(Ok(End::LastHeap), |error| Err(Stop::Failed(error)))
    }
}
