//! Many games at once.

use std::path::PathBuf;

use pyo3::prelude::*;
use sprague::report::write_survey;
use sprague::survey::{GameList, Survey};

use crate::error::Result;
use crate::run::settings;
use crate::watch::{Watch, duration};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    patterns: Vec<String>,
    out: PathBuf,
    limit: Option<u64>,
    time: Option<f64>,
    total_time: Option<f64>,
    window: bool,
    threads: Option<usize>,
    memory: Option<u64>,
}

/// Runs a survey, and writes its files. Python reads the rows from those.
#[pyfunction]
pub fn survey(py: Python<'_>, request: Request, watch: Watch) -> Result<()> {
    watch.aside(py, || {
        let mut games = GameList::default();
        request.patterns.iter().try_for_each(|pattern| games.add(pattern))?;
        let mut survey = Survey::new(games).settings(settings(request.threads, request.memory));
        survey = request.limit.into_iter().fold(survey, Survey::last_heap);
        survey = duration(request.time).into_iter().fold(survey, Survey::time);
        survey = duration(request.total_time).into_iter().fold(survey, Survey::total_time);
        if request.window {
            survey = survey.window();
        }
        let watch = watch.clone();
        let observer =
            move |done: usize, total: usize| watch.report(done as u64, Some(total as u64));
        write_survey(&survey.run(&request.out, observer)?, &request.out)?;
        Ok(())
    })
}
