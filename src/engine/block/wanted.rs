//! The missing values that one heap is searching for, while it goes round and round some splits.
//!
//! The splits are cut into *tiles*, of which each *turn* looks at one. Values enter the heap's filters
//! in ascending order, and leave when they are found. One that outlasts a whole lap is absent, and no
//! larger value matters from then on.

use std::hint::select_unpredictable;

use super::heap::{Heap, Witness, insert};
use super::keyed::Keyed;
use crate::kernel::{BUCKETS, Filter, Key, key};

/// The most values that wait for a place in their bucket.
const WAITING: usize = 32;

/// Where a search stands.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub keyed: &'a Keyed,
    pub turn: u32,
    /// The turns in a lap.
    pub tiles: u32,
    /// How many values a heap may have open. More enter sooner, but more are found in vain.
    pub width: usize,
}

/// A bucket of one filter.
#[derive(Clone, Copy, Default)]
struct Place {
    value: u16,
    /// The turn at which the value has been through a whole lap, or 0 if the place is free.
    due: u32,
}

/// A walk through the values that a heap has not seen. Few words of its set have one, and a branch on each
/// would be mispredicted. So it notes which of 64 words do.
#[derive(Default)]
struct Missing {
    /// The word after those 64, those of them that are still to come, and what is left of the last.
    end: usize,
    words: u64,
    word: usize,
    bits: u64,
}

impl Missing {
    /// The next value that is `among` these, if it is below the heap's limit.
    #[inline(always)]
    fn next(&mut self, heap: &Heap, among: Option<&[u64]>) -> Option<u16> {
        let missing = |word: usize| among.map_or(u64::MAX, |among| among[word]) & !heap.seen[word];
        while self.bits | self.words == 0 {
            let words = self.end..heap.limit.div_ceil(64).min(self.end + 64);
            if words.is_empty() {
                return None;
            }
            self.words =
                words.rev().fold(0, |words, word| 2 * words + u64::from(missing(word) != 0));
            self.end += 64;
        }
        let (is_used_up, next) =
            (self.bits == 0, self.end - 64 + self.words.trailing_zeros() as usize);
        self.word = select_unpredictable(is_used_up, next, self.word);
        self.words &= self.words.wrapping_sub(is_used_up.into());
        self.bits = select_unpredictable(is_used_up, missing(self.word), self.bits);
        let value = 64 * self.word + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        (value < heap.limit).then_some(value as u16)
    }
}

/// The search of one heap, with `WAYS` filters.
pub(super) struct Wanted<'a, const WAYS: usize> {
    heap: &'a mut Heap,
    pub filters: [Filter; WAYS],
    /// The values that these splits can have, unless they can have any.
    among: Option<&'a [u64]>,
    places: [[Place; WAYS]; BUCKETS],
    waiting: [u16; WAITING],
    waiting_len: usize,
    /// The values that have not entered, and how many of those that have lie below the heap's limit.
    missing: Missing,
    open: usize,
    /// No value is due before this turn.
    due: u32,
}

impl<'a, const WAYS: usize> Wanted<'a, WAYS> {
    /// Starts a search for each heap, among some values or all, with the first that it has not seen.
    pub fn start(
        round: Round<'_>,
        heaps: impl Iterator<Item = (&'a mut Heap, Option<&'a [u64]>)>,
    ) -> Vec<Self> {
        let filters = [round.keyed.blank_filter(); WAYS];
        let mut all = Vec::from_iter(heaps.map(|(heap, among)| Self {
            heap,
            filters,
            among,
            places: [[Place::default(); WAYS]; BUCKETS],
            waiting: [0; WAITING],
            waiting_len: 0,
            missing: Missing::default(),
            open: 0,
            due: round.tiles,
        }));
        for wanted in &mut all {
            wanted.admit(round);
        }
        all
    }

    /// Whether a value below the heap's limit is undecided.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.open > 0
    }

    /// Ends the search, and forgets what it has taken to be absent.
    pub fn give_up(&mut self) {
        self.heap.absent.fill(0);
        (self.heap.shallow, self.heap.limit, self.open) = (true, 0, 0);
    }

    /// Lets missing values enter, while there is room.
    #[inline(always)]
    fn admit(&mut self, round: Round<'_>) {
        while self.open < round.width && self.waiting_len < WAITING {
            let Some(value) = self.missing.next(self.heap, self.among) else { return };
            let places = &self.places[Filter::bucket(key(value))];
            // Whether there is a place is hard to predict, and this has no branch on which it is.
            let way =
                places.iter().rev().fold(0, |way, place| if place.due == 0 { 0 } else { way + 1 });
            if way < WAYS {
                self.put(way, key(value), Place { value, due: round.turn + round.tiles });
            } else {
                self.waiting[self.waiting_len] = value;
                self.waiting_len += 1;
            }
            self.open += 1;
        }
    }

    #[inline(always)]
    fn put(&mut self, way: usize, key: Key, place: Place) {
        self.places[Filter::bucket(key)][way] = place;
        self.filters[way].put(key);
    }

    /// Takes note of a split that passed a filter.
    #[inline]
    pub fn take(&mut self, round: Round<'_>, witness: Witness) {
        let value = witness.value;
        let bucket = Filter::bucket(key(value));
        let is_its = |place: &Place| (place.due > 0) & (place.value == value);
        let way = self.places[bucket]
            .iter()
            .rev()
            .fold(0, |way, place| if is_its(place) { 0 } else { way + 1 });
        if way >= WAYS {
            // It has met a blank, or was found earlier in this turn.
            for (place, filter) in self.places[bucket].iter().zip(&mut self.filters) {
                if place.due == 0 && filter.has_tag(key(value)) {
                    round.keyed.passed_in_vain(value);
                    filter.put(round.keyed.blank(bucket));
                }
            }
            return;
        }
        self.open -= usize::from(usize::from(value) < self.heap.limit);
        self.heap.record(witness);
        let waiting = &mut self.waiting[..self.waiting_len];
        match waiting.iter().position(|&value| Filter::bucket(key(value)) == bucket) {
            Some(index) => {
                let value = waiting[index];
                waiting.copy_within(index + 1.., index);
                self.waiting_len -= 1;
                self.put(way, key(value), Place { value, due: round.turn + round.tiles });
            }
            None => self.put(way, round.keyed.blank(bucket), Place::default()),
        }
        self.admit(round);
    }

    /// Records as absent what has outlasted its lap, and tells if that has lowered the heap's limit.
    #[inline]
    pub fn expire(&mut self, round: Round<'_>) -> bool {
        if self.due != round.turn {
            return false;
        }
        let (before, places) = (self.heap.limit, self.places.as_flattened_mut());
        self.due = round.turn + round.tiles;
        for place in &mut *places {
            if place.due == round.turn {
                insert(&mut self.heap.absent, place.value.into());
                (self.heap.limit, place.due) = (self.heap.limit.min(place.value.into()), 0);
            }
            self.due = self.due.min(if place.due == 0 { u32::MAX } else { place.due });
        }
        let matters = |value: u16| usize::from(value) < self.heap.limit;
        self.open = places.iter().filter(|place| (place.due > 0) & matters(place.value)).count()
            + self.waiting[..self.waiting_len].iter().filter(|&&value| matters(value)).count();
        self.heap.limit < before
    }
}
