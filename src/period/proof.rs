//! A proof as data: a theorem, and the figures with which its conditions were checked.

use std::fmt;
use std::ops::Range;

use crate::rules::Game;

/// A theorem that proves a period: a fixed name for programs, and its name in a sentence.
///
/// The manual's page on periods states and proves each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theorem(pub &'static str, &'static str);

impl Theorem {
    /// For games whose moves leave at most one heap.
    pub const NO_SPLITS: Self = Self("no-splits", "the theorem for games without splits");
    /// Guy and Smith's, for moves that leave up to two heaps.
    pub const GUY_SMITH: Self = Self("guy-smith", "the Guy-Smith theorem");
    /// Its form for splits that must be unequal.
    pub const GUY_SMITH_UNEQUAL: Self =
        Self("guy-smith-unequal", "the Guy-Smith theorem for unequal splits");
    /// Its form for moves that leave up to three heaps.
    pub const GUY_SMITH_THREE_PARTS: Self =
        Self("guy-smith-three-parts", "the Guy-Smith theorem for three parts");
    /// A window run's state came again, and a lap of witnesses repeats with it.
    pub const WINDOW_RECURRENCE: Self = Self("window-recurrence", "window recurrence");
    /// For a saltus in a finite code that may leave three heaps.
    pub const SALTUS_THREE_PARTS: Self =
        Self("saltus-three-parts", "the saltus theorem for three parts (a form of Austin's)");
    /// For a saltus in a game with repeating digits and no splits.
    pub const SALTUS_REPEATING_DIGITS: Self =
        Self("saltus-repeating-digits", "the saltus theorem for repeating digits");
    /// A formula gives every value.
    pub const CLOSED_FORM: Self = Self("closed-form", "a closed form");
    /// For the pretending function of a misère quotient.
    pub const MISERE_PERIODICITY: Self =
        Self("misere-periodicity", "the misère periodicity theorem");
    /// For the wins and losses of a game whose moves leave at most one heap.
    pub const OUTCOMES_NO_SPLITS: Self =
        Self("outcomes-no-splits", "the theorem for outcomes without splits");
    /// The wins and losses repeat because the nim-values do.
    pub const OUTCOMES_OF_VALUES: Self = Self("outcomes-of-values", "the period of the nim-values");
}

/// The argument that a period holds for ever. It displays as one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof(pub(super) Argument);

/// The `reach` values from heap `first` come again `shift` heaps later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub reach: u64,
    pub first: u64,
    pub shift: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    /// G(n + `shift`) = G(n) for the `checked` heaps n.
    Ordinary {
        theorem: Theorem,
        shift: u64,
        checked: Range<u64>,
        repeating: bool,
    },
    /// The same with a saltus. With three parts, each value below `reached` is an option too.
    Saltus {
        shift: u64,
        saltus: u64,
        checked: Range<u64>,
        reached: Option<u64>,
    },
    /// The state recurs, and no rare heap comes in the heaps that an ordinary theorem needs.
    Windowed {
        theorem: Theorem,
        state: State,
        heaps: u64,
    },
    /// The state recurs, and the heaps of `lap` have witnesses among the `lookback` before them.
    Recurrence {
        state: State,
        lap: Range<u64>,
        lookback: u64,
    },
    ClosedForm(String),
    /// Heaps n and n + `shift` have the same outcome, for the `checked` heaps n.
    Outcomes {
        shift: u64,
        checked: Range<u64>,
    },
    /// The nim-values have `period` from `preperiod` on, with or without a saltus, by this proof.
    OutcomesOfValues {
        period: u64,
        preperiod: u64,
        saltus: u64,
        proof: Box<Proof>,
    },
    /// The values are those of `game`, shifted, which have `preperiod` by this proof.
    Cousin {
        game: Game,
        preperiod: u64,
        proof: Box<Proof>,
    },
    /// All sums of heaps up to `last` are verified, and their images have this period.
    Misere {
        period: u64,
        preperiod: u64,
        last: u64,
    },
}

impl Proof {
    /// The proof that a pretending function, verified up to heap `last`, has this period.
    pub(crate) fn misere(period: u64, preperiod: u64, last: u64) -> Self {
        Self(Argument::Misere { period, preperiod, last })
    }

    /// This proof of a period of `game` from heap `preperiod`, as it serves the game's cousins.
    pub(crate) fn for_cousins_of(&self, game: &Game, preperiod: u64) -> Self {
        Self(Argument::Cousin { game: game.clone(), preperiod, proof: Box::new(self.clone()) })
    }

    /// The theorem that the proof rests on.
    pub(crate) fn theorem(&self) -> Theorem {
        match self.0 {
            Argument::Ordinary { theorem, .. } | Argument::Windowed { theorem, .. } => theorem,
            Argument::Saltus { reached: Some(_), .. } => Theorem::SALTUS_THREE_PARTS,
            Argument::Saltus { reached: None, .. } => Theorem::SALTUS_REPEATING_DIGITS,
            Argument::Recurrence { .. } => Theorem::WINDOW_RECURRENCE,
            Argument::ClosedForm(_) => Theorem::CLOSED_FORM,
            Argument::Misere { .. } => Theorem::MISERE_PERIODICITY,
            Argument::Outcomes { .. } => Theorem::OUTCOMES_NO_SPLITS,
            Argument::OutcomesOfValues { .. } => Theorem::OUTCOMES_OF_VALUES,
            Argument::Cousin { ref proof, .. } => proof.theorem(),
        }
    }

    /// The figures with which the theorem was applied, by name. A closed form has none.
    ///
    /// | name | meaning |
    /// |---|---|
    /// | `shift`, `gain` | G(n + shift) = G(n) + gain; the shift is a multiple of the period |
    /// | `checked_from`, `checked_below` | the heaps n for which that is known by computation |
    /// | `options_below` | every smaller value is an option of large heaps of both parities |
    /// | `reach` | how many consecutive values decide all later ones while no rare heap comes |
    /// | `lap_from`, `lap_below` | the heaps whose witnesses all later heaps repeat |
    /// | `lookback` | how far before its heap a witness's larger part lies at most |
    /// | `value_period`, `value_preperiod` | those of the nim-values, from which the outcomes' follow |
    pub(crate) fn figures(&self) -> Vec<(&'static str, u64)> {
        let check = |shift, checked: Range<u64>| {
            vec![("shift", shift), ("checked_from", checked.start), ("checked_below", checked.end)]
        };
        let (mut figures, more) = match self.0.clone() {
            Argument::Ordinary { shift, checked, .. } | Argument::Outcomes { shift, checked } => {
                (check(shift, checked), vec![])
            }
            Argument::OutcomesOfValues { period, preperiod, .. } => {
                (vec![("value_period", period), ("value_preperiod", preperiod)], vec![])
            }
            Argument::Saltus { shift, saltus, checked, reached } => {
                let reached = reached.map(|reached| ("options_below", reached));
                (check(shift, checked), [("gain", saltus)].into_iter().chain(reached).collect())
            }
            Argument::Windowed { state: State { reach, first, shift }, heaps, .. } => {
                (check(shift, first..heaps - shift), vec![("reach", reach)])
            }
            Argument::Recurrence { state: State { reach, first, shift }, lap, lookback } => (
                check(shift, first..first + reach),
                vec![
                    ("reach", reach),
                    ("lap_from", lap.start),
                    ("lap_below", lap.end),
                    ("lookback", lookback),
                ],
            ),
            Argument::Cousin { proof, .. } => (proof.figures(), vec![]),
            Argument::ClosedForm(_) => (vec![], vec![]),
            Argument::Misere { period, preperiod, last } => {
                (check(period, preperiod.max(1)..last + 1 - period), vec![])
            }
        };
        figures.extend(more);
        figures
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reach, first, shift } = self;
        write!(
            f,
            "the {reach} values from heap {first} come again {shift} heaps later, and decide all \
             that follow while no new rare heap comes"
        )
    }
}

impl fmt::Display for Proof {
    /// Names the theorem, and the conditions that were checked.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Theorem(_, theorem) = self.theorem();
        match &self.0 {
            Argument::Ordinary { shift, checked: Range { start, end }, repeating, .. } => {
                let form = if *repeating { ", in its form for repeating digits," } else { "" };
                write!(f, "G(n + {shift}) = G(n) was checked for {start} <= n < {end}, ")?;
                write!(f, "so by {theorem}{form} it holds for ever")
            }
            Argument::Saltus { shift, saltus, checked: Range { start, end }, reached } => {
                write!(
                    f,
                    "G(n + {shift}) = G(n) + {saltus} was checked for {start} <= n < {end}, "
                )?;
                if let Some(reached) = reached {
                    write!(
                        f,
                        "and every value below {reached} is an option of large heaps of both parities, "
                    )?;
                }
                write!(f, "so by {theorem} it holds for ever")
            }
            Argument::Windowed { state, heaps, .. } => write!(
                f,
                "{state}; none comes before heap {heaps}, so by {theorem} the period holds for ever"
            ),
            Argument::Recurrence { state, lap, lookback } => write!(
                f,
                "{state}; each heap from {} to {} was certified common by witnesses among the \
                 {lookback} heaps before it, and each later heap repeats one of them, so by \
                 {theorem} the period holds for ever",
                lap.start,
                lap.end - 1
            ),
            Argument::Cousin { game, proof, .. } => {
                write!(f, "the values are those of its cousin {game}, in which {proof}")
            }
            Argument::ClosedForm(reason) => f.write_str(reason),
            Argument::Outcomes { shift, checked: Range { start, end } } => write!(
                f,
                "heaps n and n + {shift} have the same outcome for {start} <= n < {end}, so by \
                 {theorem} they have for ever"
            ),
            Argument::OutcomesOfValues { period, preperiod, saltus, proof } => write!(
                f,
                "the nim-values have period {period}{} from heap {preperiod}, so the heaps below \
                 {} decide every outcome; as for that period, {proof}",
                if *saltus > 0 { format!(" and saltus {saltus}") } else { String::new() },
                preperiod + period
            ),
            Argument::Misere { period, preperiod, last } => write!(
                f,
                "all sums of heaps up to {last} are verified, and among those heaps the pretending \
                 function has period {period} from heap {preperiod}, so by {theorem} it has for ever"
            ),
        }
    }
}
