//! Checking the rows that share a standard form, against one sequence of values.
//!
//! A run only supplies those values. All that decides whether a row is right is in `verify`, or here.

use std::fmt::Display;
use std::path::Path;

use super::verdict::FailedRow;
use crate::error::{Error, Result};
use crate::period::Period;
use crate::rules::{Game, StandardForm};
use crate::run::Run;
use crate::settings::Settings;
use crate::shard::Shard;
use crate::survey::family::table_in;
use crate::survey::row::{Row, Status};
use crate::verify::{
    Answers, Claim, Counts, Formula, PeriodClaim, Questions, Rarity, check_afresh, is_cousin,
    ordinary_heaps,
};

/// No computation gets this far, and sums of a few figures below it do not overflow.
const MOST_HEAPS: u64 = 1 << 56;

/// A game without splits is computed by the checker itself up to this many heaps times moves.
const SMALL: u64 = 1 << 20;

/// Why some rows are not confirmed.
pub(super) enum Doubt {
    Wrong(FailedRow),
    Cut(Error),
}

impl From<Error> for Doubt {
    fn from(error: Error) -> Self {
        Self::Cut(error)
    }
}

/// A row, whose game has `shift` zeros and then the values of the standard form.
pub(super) struct Cousin {
    pub place: usize,
    pub row: Row,
    game: Game,
    shift: u64,
}

impl Cousin {
    /// The row at this `place` in its file, and the standard form that it names.
    pub fn new(place: usize, row: Row) -> Result<(Self, Game), FailedRow> {
        let fails = |problem: String| FailedRow { place, game: row.game.clone(), problem };
        let parse = |code: &str| Game::from_stored(code).map_err(|error| fails(error.to_string()));
        let game = parse(&row.game)?;
        let (standard, shift) = match (&row.standard_form, row.shift) {
            (Some(standard), Some(shift)) => (parse(standard)?, shift),
            (standard, shift) => {
                let form = StandardForm::of(&game);
                (standard.as_deref().map_or(Ok(form.game), parse)?, shift.unwrap_or(form.shift))
            }
        };
        let Row { period, preperiod, lower_bound, heaps_computed, .. } = row;
        // A formula gives a period of any size.
        let is_vast = [period, preperiod, lower_bound, heaps_computed].iter().any(|&figure| {
            figure >= Some(MOST_HEAPS) && (row.outcomes || Formula::of(&game).is_none())
        });
        if is_vast || row.has_period() && (period.unwrap_or(0) == 0 || preperiod.is_none()) {
            return Err(fails("it states no possible period or bound".into()));
        }
        if row.needs_heaps() && heaps_computed <= Some(shift) {
            return Err(fails("it has figures, but no heaps that they could describe".into()));
        }
        Ok((Self { place, row, game, shift }, standard))
    }

    fn fails(&self, problem: impl Display) -> Doubt {
        let (game, problem) = (self.row.game.clone(), problem.to_string());
        Doubt::Wrong(FailedRow { place: self.place, game, problem })
    }

    /// The heaps of the standard form that the figures describe.
    fn heaps(&self) -> u64 {
        self.row.heaps_computed.unwrap_or(0).saturating_sub(self.shift)
    }

    /// What the row's period says of the standard form.
    fn claim(&self) -> Option<PeriodClaim> {
        let period = Period {
            period: self.row.period?,
            preperiod: self.row.preperiod?.saturating_sub(self.shift),
            saltus: self.row.saltus.unwrap_or(0),
        };
        Some(PeriodClaim {
            period,
            until: (self.row.status != Status::Proved).then(|| self.heaps()),
        })
    }

    /// Compares one figure, if the row states it.
    fn compare(&self, name: &str, stated: Option<u64>, found: Option<u64>) -> Result<(), Doubt> {
        let Some(stated) = stated.filter(|_| stated != found) else { return Ok(()) };
        let found = found.map_or("none".into(), |found| found.to_string());
        Err(self.fails(format!("its {name} is {stated}, but the values give {found}")))
    }

    /// Checks that the row's game, its shortest cousin and the standard form have the same values.
    fn check_kinship(&self, standard: &Game, settings: &Settings) -> Result<(), Doubt> {
        let (shift, watch) = (self.shift, settings.watch());
        if !is_cousin(&self.game, standard, shift, watch)? {
            return Err(
                self.fails(format!("its values are not those of {standard}, shifted by {shift}"))
            );
        }
        let Some(code) = &self.row.shortest_cousin else { return Ok(()) };
        match Game::from_stored(code) {
            Ok(cousin) if cousin == *standard => Ok(()),
            Ok(cousin) if is_cousin(&cousin, standard, StandardForm::of(&cousin).shift, watch)? => {
                Ok(())
            }
            _ => Err(self.fails(format!("{code} is no cousin of it"))),
        }
    }

    /// Checks how far back the period holds in the zeros, given that it holds from their end.
    fn check_zeros(&self, run: &mut Run) -> Result<(), Doubt> {
        let Some(claim) = self.claim().filter(|claim| claim.period.preperiod == 0) else {
            return Ok(());
        };
        let mut preperiod = self.shift;
        while preperiod > 0 {
            let partner = (preperiod - 1 + claim.period.period).checked_sub(self.shift);
            if partner.map_or(Ok(0), |heap| run.value(heap))? != claim.period.saltus.into() {
                break;
            }
            preperiod -= 1;
        }
        self.compare("preperiod", self.row.preperiod, Some(preperiod))
    }

    fn check_largest(&self, value: u64, heap: u64) -> Result<(), Doubt> {
        self.compare("max_value", self.row.max_value, Some(value))?;
        let heap = if value == 0 { 0 } else { heap + self.shift };
        self.compare("max_heap", self.row.max_heap, Some(heap))
    }

    fn check_mask(&self, standard: &Game, counts: Option<&Counts>) -> Result<(), Doubt> {
        let Row { mask, mask_uses_parity, rare_heaps, last_rare_heap, .. } = self.row;
        if !self.row.has_mask() {
            return Ok(());
        }
        let (Some(moves), Some(counts)) = (standard.splitting(), counts) else {
            return Err(self.fails("its game has no masks"));
        };
        let best = counts.best_rarity(&moves);
        let stated = mask.map(|bits| Rarity::new(&moves, bits, mask_uses_parity == Some(true)));
        let rarity = stated.unwrap_or(Some(best));
        let Some(rarity) = rarity.filter(|&own| counts.rare_heaps(own) == counts.rare_heaps(best))
        else {
            return Err(self.fails("its mask is not one with the fewest rare heaps"));
        };
        // To the standard form's mask the zeros are heaps -shift to -1, and only parity counts.
        let mut zeros =
            (0..self.shift).filter(|heap| rarity.is_rare((self.shift - heap) as usize, 0));
        let count = counts.rare_heaps(rarity) + zeros.clone().count() as u64;
        self.compare("rare_heaps", rare_heaps, Some(count))?;
        let last = counts.last_rare_heap(rarity).map(|heap| heap + self.shift);
        self.compare("last_rare_heap", last_rare_heap, last.or(zeros.next_back()))
    }
}

/// The rows of one standard form, which are all of its nim-values or all of its outcomes.
pub(super) struct Cousins {
    pub standard: Game,
    pub outcomes: bool,
    pub members: Vec<Cousin>,
}

impl Cousins {
    /// The heaps that the rows rest on, if their proofs needed no more than they say.
    pub fn heaps(&self) -> u64 {
        let of_row = |cousin: &Cousin| match cousin.row.status {
            Status::Proved => cousin.heaps(),
            _ => cousin.row.heaps_computed.unwrap_or(0),
        };
        let stated = self.members.iter().map(of_row).max().filter(|&heaps| heaps > 0);
        let bound = self.members.iter().filter_map(|cousin| cousin.row.lower_bound).max();
        stated.unwrap_or(bound.unwrap_or(0).saturating_mul(2).saturating_add(64))
    }

    fn proved(&self) -> impl Iterator<Item = (&Cousin, Period)> {
        let claims = self.members.iter().filter_map(|cousin| Some((cousin, cousin.claim()?)));
        claims
            .filter(|(_, claim)| claim.until.is_none())
            .map(|(cousin, claim)| (cousin, claim.period))
    }

    /// The same, or the heaps that a theorem needs for the proved rows if that is more.
    fn heaps_to_prove(&self) -> u64 {
        let needed = self.proved().map(|(_, period)| {
            let with_saltus = || (period.preperiod + period.period).saturating_mul(64);
            ordinary_heaps(&self.standard, period).unwrap_or_else(with_saltus)
        });
        needed.fold(self.heaps(), u64::max)
    }

    fn questions(&self) -> Questions {
        let counted = self.members.iter().filter(|cousin| cousin.row.has_statistics());
        let mut questions = Questions {
            periods: Vec::new(),
            lower_bound: self.members.iter().filter_map(|cousin| cousin.row.lower_bound).max(),
            count_below: counted.map(Cousin::heaps).collect(),
        };
        questions.count_below.sort_unstable();
        questions.count_below.dedup();
        for claim in self.members.iter().filter_map(Cousin::claim) {
            questions.add_period(claim);
        }
        questions
    }

    /// Checks every figure, and adds the heaps that it recomputes to `recomputed`.
    pub fn check(
        &self,
        work: &Path,
        settings: &Settings,
        recomputed: &mut u64,
    ) -> Result<(), Doubt> {
        let (standard, questions) = (&self.standard, self.questions());
        for cousin in &self.members {
            cousin.check_kinship(standard, settings)?;
            let is_plain = standard.most_parts() <= 1 && cousin.shift == 0;
            if self.outcomes && (!is_plain || cousin.row.has_statistics()) {
                return Err(
                    cousin.fails("outcomes are checked only for periods of subtraction sets")
                );
            }
        }
        // A period that needs far more heaps than its row says is refused without them.
        let is_stated = self.members.iter().all(|cousin| cousin.row.heaps_computed.is_some());
        let most =
            if is_stated { self.heaps().saturating_add(64).saturating_mul(4) } else { u64::MAX };
        let heaps = self.heaps_to_prove().min(most);
        let is_small = standard.most_parts() <= 1
            && standard.most_taken().is_some_and(|moves| heaps.saturating_mul(moves) <= SMALL)
            && self.members.iter().all(|row| row.row.status == Status::Proved && row.shift == 0);
        let mut run =
            if self.outcomes || is_small { None } else { Some(self.run(work, settings)?) };
        let Answers { verified, counts } = match &mut run {
            Some(run) => run.answer(Shard::WHOLE, Some(questions.clone()))?,
            None => check_afresh(standard, heaps, self.outcomes, &questions, settings.watch()),
        };
        *recomputed += verified.heaps_recomputed;
        if let Some(fault) = verified.fault {
            let is_at_fault = |cousin: &&Cousin| match fault.claim {
                Claim::Period => cousin.claim() == fault.period,
                Claim::LowerBound => cousin.row.lower_bound == questions.lower_bound,
                _ => false,
            };
            let table = run.as_ref().and_then(Run::table);
            return Err(match (self.members.iter().find(is_at_fault), table) {
                (Some(cousin), _) if cousin.shift == 0 => cousin.fails(fault.problem),
                (Some(cousin), _) => cousin.fails(format!("in {standard}, {}", fault.problem)),
                (None, Some(table)) => Error::damaged(table, fault.problem).into(),
                (None, None) => Error::internal(fault.problem).into(),
            });
        }
        verified.stopped.map_or(Ok(()), Err)?;

        for (cousin, period) in self.proved().filter(|_| Formula::of(standard).is_none()) {
            // A window can do with fewer heaps than an ordinary theorem, but not with less than a lap.
            let least = ordinary_heaps(standard, period).filter(|_| standard.splitting().is_none());
            let least = least.unwrap_or(period.preperiod + period.period);
            if cousin.row.heaps_computed.is_some() && cousin.heaps() < least {
                return Err(cousin.fails("its heaps are too few to prove its period"));
            }
        }
        for cousin in &self.members {
            run.as_mut().map_or(Ok(()), |run| cousin.check_zeros(run))?;
            let Ok(place) = questions.count_below.binary_search(&cousin.heaps()) else { continue };
            if let Some(counts) = counts.get(place) {
                cousin.check_largest(counts.max_value(), counts.max_heap())?;
            } else {
                let formula = Formula::of(standard).expect("any other game is counted");
                let heap = formula.max_heap(cousin.heaps() - 1);
                cousin.check_largest(formula.value(heap), heap)?;
            }
            cousin.check_mask(standard, counts.get(place))?;
        }
        Ok(())
    }

    /// A run with the values that the rows rest on: from the survey's table, or computed again.
    ///
    /// A row that is at odds with the run's own period is refused at once, since it may name heaps
    /// that would take for ever.
    fn run(&self, work: &Path, settings: &Settings) -> Result<Run, Doubt> {
        let (standard, heaps) = (&self.standard, self.heaps());
        let (wants_proof, table) = (self.proved().next().is_some(), table_in(standard, work));
        let is_enough = |run: &Run| match (run.info().verdict.proved(), run.info().window) {
            (Some(_), Some(_)) => true,
            (proved, _) => run.heaps_computed() >= heaps && (proved.is_some() || !wants_proof),
        };
        let stored = table.is_file().then(|| Run::load(&table, settings)).transpose()?;
        let stored = stored.filter(|run| run.game() == standard && is_enough(run));
        // A period may be noticed somewhat after the heaps that prove it.
        let ample = self.heaps_to_prove().saturating_add(1 << 10).saturating_mul(2);
        let last = if wants_proof { ample } else { heaps - 1 };
        let (found, mut run) = match stored {
            Some(run) => (run.info().verdict.proved(), run),
            None => {
                let mut run = Run::new(standard, settings)?;
                // Only a window proves a period by fewer heaps than an ordinary theorem needs.
                if standard.splitting().is_some() && self.heaps_to_prove() > heaps {
                    run.keep_window(None)?;
                }
                let mut found = run.period(Some(last))?.proved();
                // A catalogue's row may have the bound of a cousin's, which had as many more heaps as its
                // shift. That is less than the length of the standard form.
                let bound = self.members.iter().filter_map(|cousin| cousin.row.lower_bound).max();
                if let Some(moves) = standard.splitting().filter(|_| found.is_none())
                    && run.lower_bound(last)? < bound
                {
                    found = run.period(Some(last + moves.longest as u64))?.proved();
                }
                (found, run)
            }
        };
        let said = found.map(|Period { period, preperiod, saltus }| {
            format!("{standard} has period {period}, preperiod {preperiod} and saltus {saltus}")
        });
        if let Some((cousin, _)) = self.proved().find(|&(_, period)| found != Some(period)) {
            return Err(
                cousin.fails(said.unwrap_or(format!("the heaps up to {last} prove no period")))
            );
        }
        let (Some(found), Some(said)) = (found, said) else { return Ok(run) };
        for cousin in &self.members {
            let has_missed_it = matches!(cousin.row.status, Status::None | Status::Apparent)
                && cousin.heaps() / 4 >= run.heaps_computed();
            if has_missed_it || cousin.row.lower_bound > Some(found.preperiod + found.period) {
                return Err(cousin.fails(said));
            }
        }
        let has_all = run.info().window.is_some() || run.heaps_computed() >= heaps;
        if !has_all && Formula::of(standard).is_none() {
            run.extend(heaps - 1)?;
        }
        Ok(run)
    }
}
