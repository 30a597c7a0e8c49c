//! The answer to a search for a period, as it is printed and given to Python.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::proof::{Argument, Proof, Theorem};
use super::theorem::Ordinary;
use super::verdict::{Period, Verdict};
use crate::error::Error;
use crate::rules::Game;

/// What a search for a period has found. It serializes as `sprague period --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The code of the game, unless only its values were given.
    pub(crate) game: Option<String>,
    /// The period, and whether it is proved.
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
    /// How many heaps were looked at, from heap 0.
    pub(crate) heaps_computed: u64,
    /// It is proved that any period has preperiod + period >= this. It is `None` once one is proved.
    pub(crate) lower_bound: Option<u64>,
    certificate: Option<Certificate>,
    /// The limit that ended the search before a proof or its last heap, if one did.
    ///
    /// It serializes as `time`, `memory` or `limit`.
    #[serde(serialize_with = "Error::name_limit")]
    pub(crate) stopped: Option<Error>,
}

impl PeriodReport {
    /// The report on a search that came to its end.
    #[doc(hidden)]
    pub fn new(
        game: Option<&Game>,
        verdict: Verdict,
        heaps_computed: u64,
        lower_bound: Option<u64>,
    ) -> Self {
        let certificate = game.and_then(|game| Certificate::of(game, &verdict));
        let game = game.map(Game::to_string);
        Self { game, verdict, heaps_computed, lower_bound, certificate, stopped: None }
    }
}

/// A proof as figures, for a checker that shares no code with this library.
#[derive(Clone, Debug)]
pub(crate) struct Certificate {
    game: String,
    period: Period,
    proof: Proof,
}

impl Certificate {
    pub fn of(game: &Game, verdict: &Verdict) -> Option<Self> {
        let Verdict::Proved(period, proof) = verdict else { return None };
        let (mut game, mut period, mut proof) = (game, *period, proof.clone());
        if let Some(Proof(Argument::Cousin { game: cousin, preperiod, .. })) = verdict.proof() {
            match Ordinary::of(game).filter(|_| proof.theorem() != Theorem::WINDOW_RECURRENCE) {
                Some(theorem) => proof = theorem.proof(period.period, period.preperiod),
                // The figures of a recurrence rest on the masks and witnesses of the cousin.
                None => (game, period.preperiod) = (cousin, *preperiod),
            }
        }
        Some(Self { game: game.to_string(), period, proof })
    }
}

impl Serialize for Certificate {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Period { period, preperiod, saltus } = self.period;
        let mut keys = to.serialize_map(None)?;
        keys.serialize_entry("theorem", self.proof.theorem().0)?;
        keys.serialize_entry("game", &self.game)?;
        let claim = [("period", period), ("preperiod", preperiod), ("saltus", saltus)];
        for (name, figure) in claim.into_iter().chain(self.proof.figures()) {
            keys.serialize_entry(name, &figure)?;
        }
        keys.end()
    }
}

/// The keys that every answer gives a verdict. All are null if no period was sought.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct VerdictKeys {
    status: Option<&'static str>,
    period: Option<u64>,
    preperiod: Option<u64>,
    last_exception: Option<u64>,
    saltus: Option<u64>,
    proof: Option<String>,
}

impl VerdictKeys {
    pub fn of(verdict: &Verdict) -> Self {
        let found = verdict.proved_or_apparent();
        Self {
            status: Some(verdict.status()),
            period: found.map(|found| found.period),
            preperiod: found.map(|found| found.preperiod),
            last_exception: found.and_then(|found| found.last_exception()),
            saltus: found.map(|found| found.saltus),
            proof: verdict.proof().map(Proof::to_string),
        }
    }

    pub fn was_sought(&self) -> bool {
        self.status.is_some()
    }
}

/// The keys `status`, `period`, `preperiod`, `last_exception`, `saltus` and `proof`.
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        VerdictKeys::of(self).serialize(to)
    }
}
