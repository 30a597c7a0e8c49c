//! What a catalogue records of one game.

use std::path::Path;

use serde::Serialize;

use super::catalogue::{Catalogue, built_in, read_entries};
use super::entry::{Entry, OURS, Published};
use super::shift::to_cousin;
use crate::error::Result;
use crate::rules::{Game, StandardForm};
use crate::settings::Settings;
use crate::survey::{Row, ShortCode, Status};
use crate::text::file::{Encoding, Text};

/// A search finds a period of up to so many heaps again in its usual time.
const QUICK_HEAPS: u64 = 1 << 17;

/// From so many heaps on, a table is better kept as a window.
const WINDOW_HEAPS: u64 = 1 << 24;

/// What is recorded of a game. It serializes as `sprague about --json` prints it.
///
/// The figures are those of the game itself, and not of its standard form. They were not computed
/// just now, and prove nothing.
#[derive(Clone, Debug, Serialize)]
pub struct About {
    pub(crate) game: String,
    pub(crate) name: Option<&'static str>,
    pub(crate) standard_form: String,
    pub(crate) shift: u64,
    /// `proved`, `apparent` or `none`, or `unknown` if the catalogue has no figure of its own.
    pub(crate) status: &'static str,
    /// Whether it has one.
    pub(crate) recorded: bool,
    pub(crate) period: Option<u64>,
    pub(crate) preperiod: Option<u64>,
    pub(crate) saltus: Option<u64>,
    pub(crate) lower_bound: Option<u64>,
    pub(crate) heaps_computed: Option<u64>,
    pub(crate) max_value: Option<u64>,
    pub(crate) max_heap: Option<u64>,
    pub(crate) rare_heaps: Option<u64>,
    pub(crate) last_rare_heap: Option<u64>,
    pub(crate) score: Option<u64>,
    pub(crate) source: Option<String>,
    pub(crate) note: Option<String>,
    pub(crate) checked: Option<String>,
    pub(crate) checked_heaps: u64,
    pub(crate) published: Option<Published>,
    pub(crate) oeis: Vec<String>,
    /// The other codes of up to five digits that have this standard form, the shortest first.
    pub(crate) cousins: Vec<String>,
    /// The commands that compute the result again.
    pub(crate) to_check: Vec<String>,
}

/// What the built-in catalogue records of `game`.
///
/// # Errors
/// If a limit of the `settings` is passed.
pub fn about(game: &Game, settings: &Settings) -> Result<About> {
    recorded(game, settings).map(About::with_cousins)
}

/// The same without the cousins, which take nearly all of the time.
pub(crate) fn recorded(game: &Game, settings: &Settings) -> Result<About> {
    let form = StandardForm::of(game);
    About::new(game, built_in(&form.game.to_string(), settings.watch())?, &form, settings)
}

/// What the catalogue or the survey in a CSV file records of `game`.
pub(crate) fn about_in(
    path: &Path,
    game: &Game,
    encoding: Encoding,
    settings: &Settings,
) -> Result<About> {
    let (form, text) = (StandardForm::of(game), Text::read(path, encoding, settings)?);
    let (code, mut found) = (form.game.to_string(), Catalogue::new(settings.watch()));
    let keep = |entry: Entry| if entry.row.game == code { found.add(entry) } else { Ok(()) };
    read_entries(&text, OURS, settings.watch(), keep)
        .map_err(|error| error.about(path.display()))?;
    About::new(game, found.get(&code).cloned(), &form, settings).map(About::with_cousins)
}

impl About {
    fn new(
        game: &Game,
        entry: Option<Entry>,
        form: &StandardForm,
        settings: &Settings,
    ) -> Result<Self> {
        let own = entry.as_ref().filter(|entry| entry.row.extent() > 0);
        let row = own.map(|entry| to_cousin(entry.row.clone(), game, form, settings));
        let row = row.transpose()?.unwrap_or_default();
        Ok(Self {
            game: game.to_string(),
            name: game.name(),
            standard_form: form.game.to_string(),
            shift: form.shift,
            status: if own.is_some() { row.status.name() } else { "unknown" },
            recorded: own.is_some(),
            period: row.period,
            preperiod: row.preperiod,
            saltus: row.saltus,
            lower_bound: row.lower_bound,
            heaps_computed: row.heaps_computed,
            max_value: row.max_value,
            max_heap: row.max_heap,
            rare_heaps: row.rare_heaps,
            last_rare_heap: row.last_rare_heap,
            score: entry.as_ref().and_then(|entry| entry.score),
            source: own.map(|entry| entry.source.clone()),
            checked: own.and_then(|entry| entry.check.words()),
            checked_heaps: own.map_or(0, |entry| entry.check.heaps),
            oeis: entry.iter().flat_map(|entry| entry.oeis.clone()).collect(),
            cousins: Vec::new(),
            to_check: commands(game, &row),
            note: row.note,
            published: entry.and_then(|entry| entry.published),
        })
    }

    fn with_cousins(self) -> Self {
        let is_octal = self.standard_form.bytes().all(|byte| matches!(byte, b'.' | b'0'..=b'7'));
        let codes = ShortCode::all()
            .take_while(|_| is_octal)
            .filter(|code| code.standard().0 == self.standard_form);
        let cousins =
            codes.map(|code| code.to_string()).filter(|code| *code != self.game).collect();
        Self { cousins, ..self }
    }
}

/// The commands that compute a `row` again.
fn commands(game: &Game, row: &Row) -> Vec<String> {
    let code = game.brief();
    let is_plain = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".,:".contains(&byte));
    let code = if is_plain { code } else { format!("'{code}'") };
    let lap = row.period.unwrap_or(0).saturating_add(row.preperiod.unwrap_or(0));
    let heaps = row.heaps_computed.unwrap_or(lap);
    let window = if heaps >= WINDOW_HEAPS && game.splitting().is_some() { " --window" } else { "" };
    let last = match row.status {
        Status::Pending => return vec![format!("sprague period {code}")],
        Status::Proved if heaps <= QUICK_HEAPS => return vec![format!("sprague period {code}")],
        Status::Proved => String::new(),
        _ => format!(" -n {}", heaps.saturating_sub(1)),
    };
    vec![
        format!("sprague run {code}{last} --table T{window}"),
        "sprague verify --table T --full".into(),
    ]
}
