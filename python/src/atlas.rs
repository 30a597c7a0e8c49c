//! Looking games up.

use std::path::PathBuf;

use pyo3::prelude::*;
use sprague::Encoding;
use sprague::atlas::{self, Terms};

use crate::answer::Answer;
use crate::error::Result;
use crate::limits::Limits;

#[pyfunction]
pub fn about(py: Python<'_>, code: &str, limits: Limits) -> Result<Answer> {
    limits.here(py, || {
        let settings = &limits.settings();
        Answer::of(&atlas::about(&code.parse()?, settings)?, settings)
    })
}

/// The games that match the terms in `file`, or else those in `text`.
#[pyfunction]
pub fn identify(
    py: Python<'_>,
    text: &str,
    file: Option<PathBuf>,
    limits: Limits,
) -> Result<Answer> {
    limits.here(py, || {
        let settings = &limits.settings();
        let terms = match &file {
            Some(path) => Terms::read(path, Encoding::default(), settings)?,
            None => Terms::parse(text, settings)?,
        };
        Answer::of(&atlas::identify(&terms, settings)?, settings)
    })
}
