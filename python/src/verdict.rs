//! What is known of a period, as the fields of Python's `Period`.

use pyo3::prelude::*;
use sprague::Verdict;

/// A proof: its sentence, its theorem's name, and its figures.
type Proof = (String, &'static str, Vec<(&'static str, u64)>);

#[derive(IntoPyObject)]
pub struct Found {
    status: &'static str,
    period: Option<u64>,
    preperiod: Option<u64>,
    last_exception: Option<u64>,
    saltus: Option<u64>,
    heaps_computed: u64,
    lower_bound: Option<u64>,
    proof: Option<Proof>,
    summary: String,
}

impl Found {
    pub fn new(verdict: &Verdict, heaps_computed: u64, lower_bound: Option<u64>) -> Self {
        let found = verdict.proved_or_apparent();
        Self {
            status: verdict.status(),
            period: found.map(|found| found.period),
            preperiod: found.map(|found| found.preperiod),
            last_exception: found.and_then(|found| found.last_exception()),
            saltus: found.map(|found| found.saltus),
            heaps_computed,
            lower_bound,
            proof: (verdict.proof())
                .map(|proof| (proof.to_string(), proof.theorem().name(), proof.figures())),
            summary: verdict.to_string(),
        }
    }
}
