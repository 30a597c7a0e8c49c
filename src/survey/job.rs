//! How far a family has come, what it needs next, and how soon.

use std::time::Duration;

use super::budget::Budget;
use super::family::Family;
use super::journal::Entry;
use super::row::{OUT_OF_TIME, Row, Status, UNFINISHED};

/// The last heap of the quick look. It solves most games, and shows what the others will cost.
pub(super) const QUICK_LOOK_HEAP: u64 = 1 << 13;

/// The longest quick look, so that one slow game does not hold up the cheap ones.
const QUICK_LOOK_TIME: Duration = Duration::from_millis(250);

/// The work on each heap beside that on its rare heaps, counted in rare heaps.
const OVERHEAD: u64 = 32;

/// What a family's next turn is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// The first heaps, without a table.
    QuickLook,
    /// The rows of heaps that were reached before.
    Recall,
    /// Further heaps.
    Extend,
}

pub(super) struct Job {
    pub family: Family,
    pub entry: Entry,
    pub failure: Option<String>,
    /// The fewest slots whose memory may be enough.
    pub slots: usize,
}

impl Job {
    pub fn new(family: Family, entry: Option<Entry>, budget: &Budget) -> Self {
        let mut entry = entry.unwrap_or_else(|| Entry::new(family.standard.to_string()));
        let codes = family.members.iter().map(|member| &member.code);
        // Other members or a lower limit need other rows.
        if !codes.eq(entry.rows.iter().map(|row| &row.game))
            || entry.heaps.saturating_sub(1) > budget.last()
        {
            entry.rows.clear();
        }
        Self { family, entry, failure: None, slots: 1 }
    }

    /// Whether the family is solved or has reached the last heap.
    fn is_at_end(&self, budget: &Budget) -> bool {
        let is_final = |row: &Row| row.status == Status::Proved || self.entry.heaps > budget.last();
        self.entry.rows.first().is_some_and(is_final)
    }

    fn time_left(&self, budget: &Budget) -> Option<Duration> {
        budget.time.map(|time| time.saturating_sub(self.entry.time()))
    }

    /// What is to be done next, if anything.
    pub fn task(&self, budget: &Budget) -> Option<Task> {
        if self.failure.is_some() || self.is_at_end(budget) {
            None
        } else if self.entry.heaps == 0 {
            Some(Task::QuickLook)
        } else if self.entry.rows.is_empty() {
            Some(Task::Recall)
        } else {
            (self.time_left(budget) != Some(Duration::ZERO)).then_some(Task::Extend)
        }
    }

    /// The longest that a turn at `task` may take.
    pub fn time_for(&self, task: Task, budget: &Budget) -> Option<Duration> {
        let left = self.time_left(budget);
        match task {
            Task::QuickLook => Some(left.map_or(QUICK_LOOK_TIME, |left| left.min(QUICK_LOOK_TIME))),
            // That work is paid for. The bound matters only if its table is gone.
            Task::Recall => {
                let ample = self.entry.time().saturating_add(Duration::from_secs(1));
                budget.is_timed().then(|| ample.saturating_mul(2))
            }
            Task::Extend => left,
        }
    }

    /// The job of least rank goes next. That is the cheapest: of the games that got furthest in the
    /// quick look, the one with the fewest rare heaps. Games that need more memory wait for the end.
    ///
    /// Under a total time, it is the job that is furthest behind its share. Each rare heap makes
    /// heaps dearer and a period less likely, so the share falls with the square of their number.
    pub fn rank(&self, budget: &Budget) -> [u64; 3] {
        if let (Some(_), Some(row)) = (budget.total_time, self.entry.rows.first()) {
            // An apparent period is soon proved or refuted, if a theorem covers the game.
            let is_near = row.status == Status::Apparent && self.family.standard.octal().is_some();
            let rare = if is_near { 0 } else { row.rare_heaps.unwrap_or(self.entry.heaps / 2) };
            let behind = self.entry.seconds * ((rare + OVERHEAD) as f64).powi(2);
            return [u64::MAX, behind as u64, 0];
        }
        let rare = self.entry.rows.first().and_then(|row| row.rare_heaps);
        [self.slots as u64, QUICK_LOOK_HEAP.saturating_sub(self.entry.heaps), rare.unwrap_or(0)]
    }

    /// The rows as they stand, each with its place in the survey.
    pub fn rows(&self, budget: &Budget, is_done: bool) -> impl Iterator<Item = (usize, Row)> {
        let note = match is_done {
            true => (!self.is_at_end(budget)).then_some(OUT_OF_TIME),
            false => (!self.entry.rows.is_empty()).then_some(UNFINISHED),
        };
        self.family.members.iter().enumerate().map(move |(index, member)| {
            let row = self.entry.rows.get(index).cloned();
            let mut row = row.unwrap_or_else(|| self.family.blank_row(member));
            row.note = self.failure.clone().or(note.map(String::from));
            if self.failure.is_some() {
                row = Row {
                    status: Status::Error,
                    period: None,
                    preperiod: None,
                    saltus: None,
                    ..row
                };
            }
            (member.position, row)
        })
    }
}
