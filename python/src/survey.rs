//! Many games at once.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde::{Serialize, Serializer};
use sprague::survey::{Budget, Findings, GameList, Record, Survey};

use crate::answer::Answer;
use crate::error::Result;
use crate::limits::{Limits, duration};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    patterns: Vec<String>,
    out: PathBuf,
    limit: Option<u64>,
    time: Option<f64>,
    total_time: Option<f64>,
    window: bool,
    outcomes: bool,
    threads: Option<usize>,
}

/// Runs a survey, writes its files, and gives the rows of the games that were asked for.
#[pyfunction]
pub fn survey(py: Python<'_>, request: Request, limits: Limits) -> Result<Answer> {
    let Request { limit, window, outcomes, .. } = request;
    let (time, total_time) = (duration(request.time), duration(request.total_time));
    limits.aside(py, || {
        let settings = limits.settings().threads(request.threads.unwrap_or(0));
        let mut games = GameList::new(&settings);
        request.patterns.iter().try_for_each(|pattern| games.add(pattern))?;
        let budget = Budget { limit, time, total_time, window };
        let (inputs, tables) = Default::default();
        let survey = Survey { games, inputs, tables, budget, outcomes, shard: None };
        let findings = survey.run(&request.out, &settings, |_| ())?;
        Answer::of(&Rows(&findings), &settings)
    })
}

/// There may be millions of rows, so they are made one at a time.
struct Rows<'a>(&'a Findings);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_seq(self.0.asked().map(Record))
    }
}
