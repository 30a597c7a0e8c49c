//! Finding the games whose values match some terms.
//!
//! Each small game is first probed by the definition, which refutes nearly all within a dozen heaps.
//! Those that outlast the probe are computed in full, once for each standard form.

use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::report::BFile;
use crate::rules::{Game, NAMED, StandardForm};
use crate::run::Run;
use crate::settings::Settings;
use crate::survey::ShortCode;
use crate::text::file::{Encoding, Text, name_of};
use crate::watch::{Lease, Progress, Ticker};

/// The first term may be the value of any heap up to this one.
pub(crate) const LAST_START: usize = 10;

/// The terms that a probe compares. Its heaps stay below 64, and so its values below 128.
const PROBED: usize = 50;

/// The sets that are tried: all within 1 to 16, and those of up to 3 members within 1 to 32.
const ANY_SET_WITHIN: u32 = 16;
const SMALL_SET_WITHIN: u32 = 32;

/// About the memory of a match.
const MATCH_BYTES: u64 = 320;

/// Some consecutive values of a game. There is at least one.
#[derive(Debug)]
pub struct Terms(BFile);

impl Terms {
    /// Reads terms as they are typed, or pasted from the OEIS.
    ///
    /// # Errors
    /// If there is none, or one is no whole number from 0 up.
    pub fn parse(text: &str, settings: &Settings) -> Result<Self> {
        let text = text.trim();
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return Err(Error::input("give some nim-values, such as 0,1,2,3,1,4,3,2"));
        }
        // Two numbers alone would pass for a line of a b-file.
        let is_list = !text.contains(['\n', '\r'])
            && !text.starts_with(|c: char| c.is_alphabetic() || c == '%');
        let mark = if is_list { "DATA " } else { "" };
        BFile::parse(&format!("{mark}{text}"), settings).map(Self)
    }

    /// Reads a b-file, or any file that `verify --bfile` takes.
    ///
    /// # Errors
    /// If it cannot be read, or lists no terms.
    pub fn read(path: &Path, encoding: Encoding, settings: &Settings) -> Result<Self> {
        let text = Text::read_verbatim(path, encoding, settings)?;
        BFile::parse(&text, settings).map(Self).map_err(|error| error.about(name_of(path)))
    }
}

/// A game whose values, from some heap on, are the terms.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Match {
    pub game: String,
    /// The heap of the first term.
    pub first_heap: u64,
    pub standard_form: String,
    pub shift: u64,
}

/// The game that follows the terms the furthest, of those that leave them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Closest {
    pub game: String,
    pub first_heap: u64,
    pub terms_matched: usize,
    /// The next term, and the value that the game has in its place.
    pub term: u128,
    pub value: u128,
}

/// The games that match some terms. It serializes as `sprague identify --json` prints it.
#[derive(Debug, Serialize)]
pub struct Identified {
    /// The number of terms. Each match has them all.
    pub(crate) terms: usize,
    /// The simplest first: by the number of digits or of members, and then by the first heap.
    pub(crate) matches: Vec<Match>,
    /// Only if nothing matches.
    pub(crate) closest: Option<Closest>,
    #[serde(skip)]
    _lease: Lease,
}

/// A game that is tried.
#[derive(Clone, Copy)]
enum Candidate {
    Code(ShortCode),
    /// Bit t says whether t is a member.
    Set(u64),
    /// One that has a name, and is no short code.
    Named(&'static str),
}

fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let least = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(least)
    })
}

impl Candidate {
    fn all() -> impl Iterator<Item = Self> {
        let is_short = |code: &str| code.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let named = NAMED.iter().map(|named| named.1).filter(move |code| !is_short(code));
        let any_sets = (1..1 << ANY_SET_WITHIN).map(|bits| bits << 1);
        // Bit 0 stands for no member, and is dropped.
        let small_sets = (ANY_SET_WITHIN + 1..=SMALL_SET_WITHIN).flat_map(|last| {
            let pairs = (0..last)
                .flat_map(|second| (0..second.max(1)).map(move |first| 1 << first | 1 << second));
            pairs.map(move |pair: u64| (pair | 1 << last) & !1)
        });
        let sets = any_sets.chain(small_sets).map(Self::Set);
        named.map(Self::Named).chain(ShortCode::all().map(Self::Code)).chain(sets)
    }

    /// How much it takes to state the game.
    fn size(self) -> usize {
        match self {
            Self::Code(code) => code.length() + usize::from(code.0[0] != 0),
            Self::Set(bits) => bits.count_ones() as usize,
            Self::Named(_) => 1,
        }
    }

    fn code(self) -> String {
        match self {
            Self::Code(code) => code.to_string(),
            Self::Set(bits) => {
                let mut code = String::from("sub:");
                for take in members(bits) {
                    let _ = write!(code, "{take},");
                }
                code.pop();
                code
            }
            Self::Named(code) => code.into(),
        }
    }

    /// The code as the game prints it, that of its standard form, and the shift.
    fn forms(self) -> Result<(String, String, u64)> {
        if let Self::Code(code) = self {
            let (standard, shift) = code.standard();
            return Ok((code.to_string(), standard, shift));
        }
        let game = Game::from_stored(&self.code())?;
        let form = StandardForm::of(&game);
        Ok((game.to_string(), form.game.to_string(), form.shift))
    }

    /// For each first heap, how many of the first [`PROBED`] terms are the game's values.
    fn probe(self, terms: &[u128]) -> Option<[usize; LAST_START + 1]> {
        // The numbers of counters that may be taken to leave no heap, one heap, or two.
        let [wholes, takes, splits] = match self {
            Self::Code(code) => [1, 2, 4].map(|bit| {
                (0..).zip(code.0).map(|(take, digit)| u64::from(digit & bit != 0) << take).sum()
            }),
            Self::Set(bits) => [bits, bits, 0],
            Self::Named(_) => return None,
        };
        let (mut values, mut matched) = ([0_u8; LAST_START + PROBED], [0; LAST_START + 1]);
        let mut starts = 0;
        for heap in 0..values.len() {
            let (mut reached, shorter) = (u128::from(wholes >> heap & 1), (1 << heap) - 1);
            for take in members(takes & shorter) {
                reached |= 1 << values[heap - take];
            }
            for rest in members(splits & shorter).map(|take| heap - take) {
                for small in 1..=rest / 2 {
                    reached |= 1 << (values[small] ^ values[rest - small]);
                }
            }
            values[heap] = reached.trailing_ones() as u8;
            starts |= u64::from(heap <= LAST_START) << heap;
            for start in members(starts) {
                let is_same = terms[heap - start] == values[heap].into();
                matched[start] += usize::from(is_same);
                if !is_same || matched[start] == terms.len().min(PROBED) {
                    starts &= !(1 << start);
                }
            }
            if starts == 0 && heap >= LAST_START {
                break;
            }
        }
        Some(matched)
    }
}

/// How many of the terms are the values of a standard form from heap `start`. Before heap 0 it has zeros.
fn agreement(standard: &str, start: i64, terms: &[u128], settings: &Settings) -> Result<usize> {
    let zeros = (-start).clamp(0, terms.len() as i64) as usize;
    if let Some(other) = terms[..zeros].iter().position(|&term| term != 0) {
        return Ok(other);
    }
    let (mut run, mut matched) = (Run::new(&Game::from_stored(standard)?, settings)?, zeros);
    // The stretches grow, so that a game is not computed far past the term that refutes it.
    while matched < terms.len() {
        let end = (matched + (3 * matched).clamp(64, 1 << 16)).min(terms.len());
        let [first, last] = [matched, end - 1].map(|term| (start + term as i64) as u64);
        let values = run.values(first..=last)?;
        matched +=
            values.iter().zip(&terms[matched..]).take_while(|(value, term)| value == term).count();
        if matched < end {
            break;
        }
    }
    Ok(matched)
}

/// The codes of up to five digits, the small subtraction sets and the named games that have `terms`
/// as their values, from heap 0 or a little later.
///
/// # Errors
/// If a limit of the `settings` is passed.
pub fn identify(terms: &Terms, settings: &Settings) -> Result<Identified> {
    let (stated, terms, watch) = (terms.0.stated_heap(), terms.0.terms(), settings.watch());
    // Where a periodic game matches from several heaps, the one that the terms state is preferred.
    let mut starts = Vec::from_iter(0..=LAST_START);
    starts.sort_by_key(|&start| start as i128 != stated);
    let (mut matches, mut lease, mut ticker) = (Vec::new(), watch.empty_lease(), Ticker::default());
    let mut computed: FxHashMap<(String, i64), usize> = FxHashMap::default();
    let mut closest: Option<(usize, Candidate, usize)> = None;
    for (tried, candidate) in Candidate::all().enumerate() {
        if ticker.is_due(64) {
            watch.look(Progress::new(tried as u64, "games", "comparing"))?;
        }
        let probed = candidate.probe(terms);
        for &start in &starts {
            let mut matched = probed.map_or(0, |probed| probed[start]);
            if probed.is_none() || matched == PROBED && terms.len() > PROBED {
                let (_, standard, shift) = candidate.forms()?;
                let key = (standard, start as i64 - shift as i64);
                matched = match computed.get(&key) {
                    Some(&matched) => matched,
                    None => agreement(&key.0, key.1, terms, settings)?,
                };
                computed.insert(key, matched);
            }
            if matched == terms.len() {
                let (game, standard_form, shift) = candidate.forms()?;
                lease.grow(MATCH_BYTES, "the list of matches")?;
                matches.push((
                    candidate.size(),
                    Match { game, first_heap: start as u64, standard_form, shift },
                ));
                break;
            }
            let is_closer = |&(most, best, from): &(usize, Candidate, usize)| {
                matched > most || matched == most && (candidate.size(), start) < (best.size(), from)
            };
            if matched > 0 && closest.as_ref().is_none_or(is_closer) {
                closest = Some((matched, candidate, start));
            }
        }
    }
    matches.sort_by_key(|(size, found)| (*size, found.first_heap));
    let closest =
        closest.filter(|_| matches.is_empty()).map(|(terms_matched, candidate, start)| {
            let game = Game::from_stored(&candidate.code())?;
            let value = Run::new(&game, settings)?.value((start + terms_matched) as u64)?;
            let (game, term) = (game.to_string(), terms[terms_matched]);
            Ok::<_, Error>(Closest { game, first_heap: start as u64, terms_matched, term, value })
        });
    let matches = matches.into_iter().map(|(_, found)| found).collect();
    Ok(Identified { terms: terms.len(), matches, closest: closest.transpose()?, _lease: lease })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Engine;

    #[test]
    fn a_probe_agrees_with_the_definition() {
        let (all, mut random) = (Vec::from_iter(Candidate::all()), fastrand::Rng::with_seed(27));
        let settings = Settings::default().engine(Engine::Reference);
        let codes: rustc_hash::FxHashSet<_> =
            all.iter().map(|candidate| candidate.code()).collect();
        assert!(
            codes.len() == all.len() && codes.contains("sub:1,17,32") && codes.contains("sub:17")
        );
        for candidate in random.choose_multiple(all, 300) {
            let game = Game::from_stored(&candidate.code()).unwrap();
            let values = Run::new(&game, &settings).unwrap().values(0..=80).unwrap();
            let mut terms = values[random.usize(..=LAST_START)..][..random.usize(1..60)].to_vec();
            let slip = random.usize(..2 * terms.len());
            if let Some(term) = terms.get_mut(slip) {
                *term ^= 1;
            }
            let matched = |start: usize| {
                values[start..].iter().zip(&terms).take(PROBED).take_while(|(a, b)| a == b).count()
            };
            let expected = std::array::from_fn(matched);
            assert!(candidate.probe(&terms).is_none_or(|probed| probed == expected), "{game}");
        }
    }
}
