//! How far a family of cousins has come, what it needs next, and how soon.

use std::path::Path;
use std::time::Duration;

use super::budget::Budget;
use super::family::table_in;
use super::journal::Effort;
use super::row::{OUT_OF_TIME, Row, Status, UNFINISHED};
use super::rows::Rows;
use crate::period::score::MOST_RARE_HEAPS;
use crate::rules::Game;

/// The last heap of the quick look. It solves most games, and shows what the others will cost.
pub(super) const QUICK_LOOK_HEAP: u64 = 1 << 13;

/// The longest quick look, so that one slow game does not hold up the cheap ones.
const QUICK_LOOK_TIME: Duration = Duration::from_millis(250);

/// The work on each heap beside that on its rare heaps, counted in rare heaps.
const OVERHEAD: u64 = 32;

/// A game is scored once it has had this long, which is more than its score takes.
const TIME_BEFORE_SCORE: Duration = Duration::from_secs(1);

/// What a family's next turn is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    /// The rows of heaps that were reached before, whatever the budget is now.
    Recall,
    /// The first heaps, without a table.
    QuickLook,
    /// Further heaps.
    Extend,
}

/// The work on one standard form.
pub(super) struct Job {
    pub standard: Game,
    /// The places of its cousins' rows.
    pub places: Vec<usize>,
    pub effort: Effort,
    pub standing: Standing,
    /// Whether the folder may hold more than the rows say.
    pub must_recall: bool,
    /// Whether the folder had all its rows before this survey began.
    pub had_rows: bool,
    pub has_failed: bool,
    /// Whether this survey has asked for its score. It may have none.
    pub is_scored: bool,
    /// The fewest slots whose memory may be enough.
    pub slots: usize,
}

/// What the row says that has come least far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    /// The heaps that it speaks for.
    pub extent: u64,
    pub status: Status,
    rare_heaps: Option<u64>,
}

impl Job {
    pub fn new(standard: Game) -> Self {
        Self {
            standard,
            places: Vec::new(),
            effort: Effort::default(),
            standing: Standing::default(),
            must_recall: false,
            had_rows: false,
            has_failed: false,
            is_scored: false,
            slots: 1,
        }
    }

    /// Goes on from what the folder holds: the `effort` in its journals, its `rows` and its `work`.
    pub fn resume(&mut self, effort: Effort, rows: &Rows, work: &Path) {
        self.effort = effort;
        let mut has_proof = false;
        for row in self.places.iter().map(|&place| rows.get(place)) {
            has_proof |= row.status == Status::Proved;
            self.effort.heaps = self.effort.heaps.max(heaps_behind(&row));
        }
        self.read_standing(rows);
        self.had_rows = self.standing.extent > 0;
        self.must_recall = has_proof
            || self.effort.heaps > self.standing.extent
            || table_in(&self.standard, work).exists();
    }

    pub fn read_standing(&mut self, rows: &Rows) {
        let standing = |&place: &usize| {
            let row = rows.get(place);
            Standing { extent: row.extent(), status: row.status, rare_heaps: row.rare_heaps }
        };
        let standings = self.places.iter().map(standing);
        self.standing = standings.min_by_key(|standing| standing.extent).unwrap_or_default();
    }

    /// Whether the family is solved or has reached the last heap.
    fn is_at_end(&self, budget: &Budget) -> bool {
        self.standing.status == Status::Proved || self.standing.extent > budget.last()
    }

    /// Whether the family's share of a total time should now go by a score that it lacks.
    pub fn wants_score(&self, budget: &Budget) -> bool {
        let Standing { status, rare_heaps, .. } = self.standing;
        let is_sparse = rare_heaps.is_some_and(|rare| rare <= MOST_RARE_HEAPS);
        let has_earned_it = self.effort.time() >= TIME_BEFORE_SCORE;
        budget.total_time.is_some()
            && (status == Status::None && is_sparse && has_earned_it)
            && (self.effort.score.is_none() && !self.is_scored && !self.is_at_end(budget))
    }

    /// The time of its own that the family may still take.
    pub fn time_owed(&self, budget: &Budget) -> Duration {
        self.task(budget).and(self.time_left(budget)).unwrap_or_default()
    }

    fn time_left(&self, budget: &Budget) -> Option<Duration> {
        budget.time.map(|time| time.saturating_sub(self.effort.time()))
    }

    /// What is to be done next, if anything.
    pub fn task(&self, budget: &Budget) -> Option<Task> {
        if self.has_failed || self.standing.status == Status::Proved {
            None
        } else if self.must_recall {
            Some(Task::Recall)
        } else if self.is_at_end(budget) {
            None
        } else if self.standing.status == Status::Pending {
            Some(Task::QuickLook)
        } else {
            (self.time_left(budget) != Some(Duration::ZERO)).then_some(Task::Extend)
        }
    }

    /// The longest that a turn at `task` may compute.
    pub fn time_for(&self, task: Task, budget: &Budget) -> Option<Duration> {
        let left = self.time_left(budget);
        match task {
            // That work is paid for. The bound matters only if a long table is gone.
            Task::Recall if self.effort.heaps <= 2 * QUICK_LOOK_HEAP => None,
            Task::Recall => {
                let ample = self.effort.time().saturating_add(Duration::from_secs(1));
                let is_asked_for = self.effort.heaps.saturating_sub(1) <= budget.last();
                (budget.is_timed() || !is_asked_for).then(|| ample.saturating_mul(2))
            }
            Task::QuickLook => Some(left.map_or(QUICK_LOOK_TIME, |left| left.min(QUICK_LOOK_TIME))),
            Task::Extend => left,
        }
    }

    /// The job of least rank goes next. That is the cheapest: of the games that got furthest in the
    /// quick look, the one with the fewest rare heaps. Games that need more memory wait for the end.
    ///
    /// Under a total time, it is the job that is furthest behind its share.
    pub fn rank(&self, budget: &Budget) -> [u64; 3] {
        let Standing { extent, rare_heaps, .. } = self.standing;
        if budget.total_time.is_some() && extent > 0 {
            return [u64::MAX, (self.effort.seconds * self.handicap()) as u64, 0];
        }
        [self.slots as u64, QUICK_LOOK_HEAP.saturating_sub(extent), rare_heaps.unwrap_or(0)]
    }

    /// The family's share of a total time is in inverse proportion to this.
    ///
    /// It grows tenfold with 20 points of the score. Without one it is the square of the rare heaps,
    /// since each makes heaps dearer and a period less likely. A score of 60 counts as 20 of them, and
    /// none counts as more than a scored game may have: a short period can set in at any time.
    fn handicap(&self) -> f64 {
        let Standing { extent, status, rare_heaps } = self.standing;
        let of_rare_heaps = |rare: u64| ((rare + OVERHEAD) as f64).powi(2);
        let of_score =
            |score: u32| of_rare_heaps(20) * 10f64.powf((f64::from(score) - 60.0) / 20.0);
        let rare = rare_heaps.unwrap_or(extent / 2);
        match self.effort.score.filter(|_| rare <= MOST_RARE_HEAPS) {
            // An apparent period is soon proved or refuted, if a theorem covers the game.
            _ if status == Status::Apparent && self.standard.octal().is_some() => of_score(30),
            Some(score) => of_score(score).min(of_rare_heaps(MOST_RARE_HEAPS)),
            None => of_rare_heaps(rare),
        }
    }

    /// Notes in each row why it stops short of the last heap, if it does.
    pub fn annotate(&self, rows: &mut Rows, budget: &Budget, is_done: bool) {
        let note = match is_done {
            true => (!self.is_at_end(budget)).then_some(OUT_OF_TIME),
            false => Some(UNFINISHED),
        };
        for &place in &self.places {
            let row = rows.get(place);
            let status = match row.status {
                _ if self.has_failed => continue,
                Status::Proved | Status::Pending => continue,
                Status::Apparent => Status::Apparent,
                // The figures of an earlier failure stand, though its cause is gone.
                Status::None | Status::Error => Status::None,
            };
            rows.replace(place, Row { status, note: note.map(String::from), ..row });
        }
    }
}

/// The heaps of the standard form that were reached when `row` was written, or a few less.
fn heaps_behind(row: &Row) -> u64 {
    let heaps = row.heaps_computed.unwrap_or(0);
    let own = heaps.saturating_sub(row.shift.unwrap_or(0));
    if row.status == Status::Proved || own <= 1 { own } else { heaps }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_time_goes_to_the_lower_score_before_the_fewer_rare_heaps() {
        let budget = Budget { total_time: Some(Duration::MAX), ..Budget::default() };
        let rank = |rare, score, seconds| {
            let standing =
                Standing { extent: 1 << 30, status: Status::None, rare_heaps: Some(rare) };
            let effort = Effort { heaps: 1 << 30, seconds, score };
            Job { standing, effort, ..Job::new("0.6".parse().unwrap()) }.rank(&budget)
        };
        assert!(rank(40, Some(30), 9.0) < rank(10, Some(50), 1.0));
        assert!(rank(40, Some(30), 11.0) > rank(10, Some(50), 1.0));
        assert!(rank(10, None, 1.0) < rank(40, None, 1.0));
        assert!(rank(60, Some(900), 1.0) < rank(200, None, 1.0));
    }
}
