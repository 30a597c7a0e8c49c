//! Choosing the rows and the columns of a table, and their order.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::columns::{COLUMNS, Cell};
use super::csv_rows::key_of;
use super::findings::Findings;
use super::row::{Row, Status};
use super::tables::{Field, Table};
use crate::error::{Error, Result};
use crate::text::file::shown;
use crate::watch::{LeasedVec, Watch};

const WHAT: &str = "choosing the rows";

/// What a row's cell must be like.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub column: String,
    /// How the cell may compare with the value.
    pub orders: &'static [Ordering],
    /// The value, which is empty for an empty cell, and the number that it is.
    pub text: String,
    pub number: Option<u64>,
}

impl Condition {
    fn holds(&self, cell: Option<Cell<'_>>) -> bool {
        if let (Some(Cell::Number(own)), Some(number)) = (&cell, self.number) {
            return self.orders.contains(&own.cmp(&number));
        }
        // Anything else is the value or is not, and is neither less nor greater.
        let is_same = cell.map(|cell| cell.to_string()).unwrap_or_default() == self.text;
        match self.orders {
            [Ordering::Equal] => is_same,
            [Ordering::Less, Ordering::Greater] => !is_same,
            _ => false,
        }
    }
}

/// What to show of a survey. The default is everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    pub statuses: Vec<Status>,
    pub conditions: Vec<Condition>,
    /// Whether a standard form keeps only the row of its shortest game.
    pub without_cousins: bool,
    pub sort: Option<String>,
    pub descending: bool,
    /// The most rows.
    pub top: Option<usize>,
    pub columns: Vec<String>,
}

impl View {
    /// Fails if it names a column that no survey has, so that this shows before a survey is run.
    pub fn check(&self) -> Result<()> {
        let tested = self.conditions.iter().map(|condition| &condition.column);
        let titles = COLUMNS.map(|column| column.title);
        let mut named = self.columns.iter().chain(&self.sort).chain(tested);
        named.try_for_each(|title| place_among(&titles, title).map(drop))
    }

    pub fn table<'a>(&self, findings: &'a Findings, watch: &Watch) -> Result<Table<'a>> {
        let mut places = self.places(findings, watch)?;
        if let Some(title) = &self.sort {
            self.sort(&mut places, field(findings, title)?, findings, watch)?;
        }
        places.truncate(self.top.unwrap_or(usize::MAX));
        let mut table = Table { findings, places: Some(places), chosen: None };
        if !self.columns.is_empty() {
            table.chosen = Some(self.fields(&table)?);
        }
        Ok(table)
    }

    fn places(&self, findings: &Findings, watch: &Watch) -> Result<LeasedVec<usize>> {
        let tested = self.conditions.iter().map(|condition| field(findings, &condition.column));
        let tested = tested.collect::<Result<Vec<_>>>()?;
        let (mut places, mut lease) = (watch.list(WHAT), watch.empty_lease());
        // For each standard form, where among the places its row is, and the length of its game.
        let mut forms: FxHashMap<String, (usize, usize)> = FxHashMap::default();
        for (place, row) in findings.rows().enumerate() {
            let mut tests = self.conditions.iter().zip(&tested);
            if !(self.statuses.is_empty() || self.statuses.contains(&row.status))
                || !tests
                    .all(|(condition, field)| condition.holds(field.cell(findings, place, &row)))
            {
                continue;
            }
            let has_cousins = self.without_cousins && !row.is_of_a_set();
            if let Some(form) = row.standard_form.filter(|_| has_cousins) {
                if let Some((at, length)) = forms.get_mut(&form) {
                    if row.game.len() < *length {
                        (places[*at], *length) = (place, row.game.len());
                    }
                    continue;
                }
                lease.grow(form.len() as u64 + 96, WHAT)?;
                forms.insert(form, (places.len(), row.game.len()));
            }
            places.push(place)?;
        }
        places.sort_unstable();
        Ok(places)
    }

    /// Empty cells come last, and equal rows keep their order.
    fn sort(
        &self,
        places: &mut [usize],
        by: Field,
        findings: &Findings,
        watch: &Watch,
    ) -> Result<()> {
        let (mut keys, mut texts) = (watch.list(WHAT), watch.empty_lease());
        keys.reserve(places.len())?;
        for &place in places.iter() {
            let key = match by.cell(findings, place, &findings.rows.get(place)) {
                Some(Cell::Text(text)) => {
                    texts.grow(text.len() as u64 + 24, WHAT)?;
                    Some((0, Box::<str>::from(text)))
                }
                Some(Cell::Number(number) | Cell::Mask(number)) => Some((number, "".into())),
                Some(Cell::Flag(flag)) => Some((flag.into(), "".into())),
                None => None,
            };
            keys.push((key, place))?;
        }
        keys.sort_unstable_by(|(a, first), (b, second)| {
            let by_cell = if self.descending { b.cmp(a) } else { a.cmp(b) };
            a.is_none().cmp(&b.is_none()).then(by_cell).then(first.cmp(second))
        });
        for (place, key) in places.iter_mut().zip(keys.iter()) {
            *place = key.1;
        }
        Ok(())
    }

    /// The chosen columns, and after them any without which a period would be misread.
    fn fields(&self, table: &Table<'_>) -> Result<Vec<Field>> {
        let find = |title: &str| field(table.findings, title);
        let mut titles: Vec<_> = self.columns.iter().map(|title| key_of(title)).collect();
        let has_period = titles.iter().any(|title| title == "period" || title == "preperiod");
        let mut need = |title: &str, is_needed: fn(&Row) -> bool| {
            if has_period && table.rows().any(|(_, row)| is_needed(&row)) {
                titles.push(title.into());
            }
        };
        need("status", |row| row.status == Status::Apparent);
        need("saltus", |row| row.saltus > Some(0));
        need("outcomes", |row| row.outcomes);
        let mut fields = Vec::new();
        for title in titles {
            let field = find(&title)?;
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        Ok(fields)
    }
}

fn field(findings: &Findings, title: &str) -> Result<Field> {
    let fields = Field::all(findings);
    let titles: Vec<_> = fields.iter().map(|field| field.title(findings)).collect();
    place_among(&titles, title).map(|place| fields[place])
}

fn place_among(titles: &[&str], title: &str) -> Result<usize> {
    titles.iter().position(|own| key_of(own) == key_of(title)).ok_or_else(|| {
        let (title, all) = (shown(title), titles.join(", "));
        Error::input(format!("there is no column `{title}`; the columns are {all}"))
    })
}
