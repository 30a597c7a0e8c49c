//! One row of a catalogue: what is known here of a standard form, and what others have published.

use std::collections::BTreeSet;
use std::io::BufRead;

use serde::Serialize;

use super::check::{Check, Cover};
use super::shift::to_standard;
use crate::error::{Error, Result};
use crate::rules::{Game, StandardForm};
use crate::survey::{BOUND_SLACK, Cell, CsvRows, Row, Status, columns, mended};

/// The source of figures that nobody else is credited with.
pub(crate) const OURS: &str = "sprague";

/// The columns that follow those of a survey.
pub(super) const BESIDE: [&str; 14] = [
    "source",
    "score",
    "checked",
    "checked_heaps",
    "oeis",
    "published_by",
    "published_game",
    "published_period",
    "published_preperiod",
    "published_heaps",
    "published_max_value",
    "published_max_heap",
    "published_rare_heaps",
    "published_last_rare_heap",
];

/// What others have published, as they give it. None of it was computed here.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Published {
    /// Who, where and when.
    pub by: String,
    /// The cousin whose figures these are.
    pub game: Option<String>,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub heaps: Option<u64>,
    pub max_value: Option<u64>,
    pub max_heap: Option<u64>,
    pub rare_heaps: Option<u64>,
    pub last_rare_heap: Option<u64>,
}

impl Published {
    fn figures(&self) -> [Option<u64>; 7] {
        let &Self {
            period, preperiod, heaps, max_value, max_heap, rare_heaps, last_rare_heap, ..
        } = self;
        [period, preperiod, heaps, max_value, max_heap, rare_heaps, last_rare_heap]
    }

    /// A period goes further than any number of heaps.
    fn reach(&self) -> (bool, Option<u64>) {
        (self.period.is_some(), self.heaps)
    }

    /// Those in the last row of a `file`, whose game is `game`.
    fn read(file: &CsvRows<impl BufRead>, game: &str) -> Result<Option<Self>> {
        let by = file.words("published_by")?;
        let number = |key: &str| file.number(&format!("published_{key}"));
        let mut published = Self {
            by: by.clone().unwrap_or_default(),
            game: None,
            period: number("period")?,
            preperiod: number("preperiod")?,
            heaps: number("heaps")?,
            max_value: number("max_value")?,
            max_heap: number("max_heap")?,
            rare_heaps: number("rare_heaps")?,
            last_rare_heap: number("last_rare_heap")?,
        };
        if published.figures() == [None; 7] {
            return Ok(by.map(|_| published));
        }
        if by.is_none() {
            return Err(file.refusal("its published figures need their credit in `published_by`"));
        }
        let form =
            |code: &str| Game::from_stored(code).ok().map(|game| StandardForm::of(&game).game);
        let cousin = |cell: &str| Some(mended(cell)).filter(|code| form(code) == form(game));
        let stated = file.read("published_game", "a cousin of its game", cousin)?;
        published.game = Some(stated.unwrap_or_else(|| game.into()));
        Ok(Some(published))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    /// That of the standard form, with no shift.
    pub row: Row,
    /// Whom to credit with the row's result.
    pub source: String,
    /// The heuristic of how soon a period may come.
    pub score: Option<u64>,
    pub check: Check,
    /// The numbers of the OEIS entries that list the values.
    pub oeis: BTreeSet<String>,
    pub published: Option<Published>,
}

impl Entry {
    /// The entry that a survey's row makes. There is none for text that is no game.
    pub fn of(mut row: Row, source: &str) -> Result<Option<Self>> {
        let refusal = |problem: &dyn std::fmt::Display| Error::input(problem).about(&row.game);
        let game = match Game::from_stored(&row.game) {
            Err(_) if row.status == Status::Error => return Ok(None),
            game => game.map_err(|error| refusal(&error))?,
        };
        let has_period = matches!(row.status, Status::Proved | Status::Apparent);
        if row.outcomes {
            return Err(refusal(&"its row is of outcomes, and a catalogue is of nim-values"));
        } else if has_period && (row.period < Some(1) || row.preperiod.is_none()) {
            return Err(refusal(&"its row lacks the period or the preperiod"));
        } else if !has_period && row.period.or(row.preperiod).is_some() {
            return Err(refusal(&"its row has a period, but not the status proved or apparent"));
        } else if row.status != Status::Proved
            && row.lower_bound > row.heaps_computed.map(|heaps| heaps.saturating_add(BOUND_SLACK))
        {
            return Err(refusal(&"its row lacks the heaps that its lower bound would need"));
        } else if row.status != Status::Proved && row.heaps_computed.is_none() && row.needs_heaps()
        {
            return Err(refusal(&"its row lacks the heaps that its figures describe"));
        } else if row.status == Status::Proved
            && game.splitting().is_some()
            && row.heaps_computed.is_some_and(|heaps| Some(heaps) < row.period.max(row.preperiod))
        {
            return Err(refusal(&"its row lacks the heaps that its proof would need"));
        }
        row.game = game.to_string();
        row.note = row.own_note().filter(|_| row.status != Status::Error).map(String::from);
        match row.status {
            Status::Proved => (row.saltus, row.lower_bound) = (row.saltus.or(Some(0)), None),
            Status::Apparent => row.saltus = row.saltus.or(Some(0)),
            _ => row.status = Status::None,
        }
        let row = to_standard(row, &StandardForm::of(&game));
        let (check, oeis) = Default::default();
        Ok(Some(Self { row, source: source.into(), score: None, check, oeis, published: None }))
    }

    /// The same for the last `row` of a file that may have a catalogue's other columns too.
    pub fn read(row: Row, file: &CsvRows<impl BufRead>, source: &str) -> Result<Option<Self>> {
        let game = row.game.clone();
        let Some(entry) = Self::of(row, source).map_err(|error| file.refusal(error))? else {
            return Ok(None);
        };
        let cover =
            file.read("checked", "`all`, `part` or like `shares 1 2 of 8`", Cover::parse)?;
        let heaps = file.number("checked_heaps")?.unwrap_or(0);
        let is_entry = |word: &str| {
            word.len() == 7
                && word.starts_with('A')
                && word[1..].bytes().all(|byte| byte.is_ascii_digit())
        };
        let entries = |cell: &str| {
            let cell = cell.to_uppercase();
            cell.split_whitespace().map(|word| is_entry(word).then(|| word.into())).collect()
        };
        Ok(Some(Self {
            source: file.words("source")?.unwrap_or(entry.source),
            score: file.number("score")?,
            check: Check { heaps, cover: cover.unwrap_or_default() },
            oeis: file.read("oeis", "like `A002186 A002187`", entries)?.unwrap_or_default(),
            published: Published::read(file, &game)?,
            row: entry.row,
        }))
    }

    /// Whether it is more than the name of a game.
    pub fn says_anything(&self) -> bool {
        self.row.extent() > 0
            || self.row.note.is_some()
            || self.score.is_some()
            || !self.oeis.is_empty()
            || self.published.is_some()
    }

    /// Why this and another entry of the same game cannot both be true, if they cannot.
    pub fn contradiction(&self, other: &Self) -> Option<String> {
        let published = || self.refutation(other).or_else(|| other.refutation(self));
        self.row.contradiction(&other.row).or_else(published)
    }

    /// What this entry has against the published period of the `other`.
    ///
    /// A published preperiod need not be the least, so only a bound is held against it.
    fn refutation(&self, other: &Self) -> Option<String> {
        let Published { period, preperiod, .. } = other.published.as_ref()?;
        let (period, row) = ((*period)?, &self.row);
        let proved = row.period.filter(|_| row.status == Status::Proved);
        let known = proved.or(self.published.as_ref().and_then(|published| published.period));
        if let Some(known) = known.filter(|&known| known != period) {
            return Some(format!("a published period of {period} against {known}"));
        }
        let (preperiod, bound) = (*preperiod).zip(row.lower_bound)?;
        (period.saturating_add(preperiod).saturating_add(BOUND_SLACK) < bound).then(|| {
            format!("a published period of {period} from heap {preperiod} against a lower bound of {bound}")
        })
    }

    /// What would be lost if a `new` entry took this one's place, with advice.
    ///
    /// The figures of a row describe its own heaps, so those of two rows cannot be mixed.
    pub fn loss(&self, new: &Self) -> Option<&'static str> {
        let lacks = |figure: fn(&Row) -> Option<u64>| {
            figure(&self.row).is_some() && figure(&new.row).is_none()
        };
        if new.row.extent() > self.row.extent()
            && (lacks(|row| row.max_value) || lacks(|row| row.rare_heaps))
        {
            return Some(
                "the largest value or the rare heaps; merge its table, or give its figures as published ones",
            );
        }
        let (old, new) = self.published.as_ref().zip(new.published.as_ref())?;
        // A period stands for any number of heaps.
        let figures = Published { heaps: new.heaps.or(new.period), ..new.clone() }.figures();
        let has_gap =
            old.figures().iter().zip(figures).any(|(old, new)| old.is_some() && new.is_none());
        (new.reach() > old.reach() && has_gap)
            .then_some("some published figures; repeat them in it, with their credit")
    }

    /// Takes whatever goes further in an entry of the same game, which does not contradict this one.
    pub fn improve(&mut self, new: Self) {
        let old = self.clone();
        let worth = |Self { row, .. }: &Self| {
            let figures = [
                row.period,
                row.heaps_computed,
                row.max_value,
                row.max_heap,
                row.mask,
                row.rare_heaps,
            ];
            (row.extent(), figures.iter().flatten().count(), row.lower_bound)
        };
        if worth(&new) > worth(&old) {
            self.row = new.row.clone();
        }
        let mut rows = [&old.row, &new.row];
        if new.row.extent() > old.row.extent() {
            self.source.clone_from(&new.source);
            rows.reverse();
        }
        // A note speaks of its row's heaps, unless it came alone.
        let holds = |row: &&Row| [0, self.row.extent()].contains(&row.extent());
        self.row.note = rows.into_iter().filter(holds).find_map(|row| row.note.clone());
        let bound = old.row.lower_bound.max(new.row.lower_bound);
        self.row.lower_bound = bound.filter(|_| self.row.status != Status::Proved);
        let names = [&old.row.shortest_cousin, &new.row.shortest_cousin].into_iter().flatten();
        self.row.shortest_cousin = names.min_by_key(|name| name.len()).cloned();

        let still =
            |check: Check, claim| if claim == self.claim() { check } else { check.outgrown() };
        self.check =
            still(old.check.clone(), old.claim()).and(still(new.check.clone(), new.claim()));
        self.score = new.score.or(old.score);
        self.oeis.extend(new.oeis);
        if new.published.as_ref().map(Published::reach)
            > old.published.as_ref().map(Published::reach)
        {
            self.published = new.published;
        }
        self.credit_the_publisher();
    }

    /// The figures that a check speaks for.
    pub fn claim(&self) -> [Option<u64>; 5] {
        let row = &self.row;
        [Some(row.extent()), row.period, row.preperiod, row.saltus, row.lower_bound]
    }

    /// A period that was published is its publisher's, whoever has proved it again.
    pub fn credit_the_publisher(&mut self) {
        if let Some(published) = &self.published
            && self.row.status == Status::Proved
            && published.period == self.row.period
        {
            self.source.clone_from(&published.by);
        }
    }

    pub fn titles() -> impl Iterator<Item = &'static str> {
        columns(false).iter().map(|column| column.title).chain(BESIDE)
    }

    /// One for each of the titles.
    pub fn cells(&self) -> impl Iterator<Item = Option<Cell<'_>>> {
        let text = |text: String| (!text.is_empty()).then(|| Cell::Text(text.into()));
        let published = self.published.as_ref();
        let beside = [
            text(self.source.clone()),
            self.score.map(Cell::Number),
            self.check.words().and_then(text),
            (self.check.heaps > 0).then_some(Cell::Number(self.check.heaps)),
            text(Vec::from_iter(self.oeis.iter().cloned()).join(" ")),
            published.and_then(|published| text(published.by.clone())),
            published.and_then(|published| text(published.game.clone()?)),
        ];
        let figures =
            published.map_or([None; 7], Published::figures).map(|figure| figure.map(Cell::Number));
        columns(false).iter().map(|column| (column.cell)(&self.row)).chain(beside).chain(figures)
    }
}
