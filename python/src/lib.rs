//! The compiled half of the Python package: plain data in, plain data out.
//!
//! The classes that users see, with their checks of arguments and their docstrings, are in
//! `package/sprague`. `_native.pyi` there lists what this module gives them.

mod answer;
mod array;
mod atlas;
mod error;
mod limits;
mod listing;
mod misere;
mod options;
mod partizan;
mod play;
mod rule;
mod run;
mod survey;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::atlas::{about, identify};
    #[pymodule_export]
    use crate::error::{DamagedTableError, LimitError, TableError};
    #[pymodule_export]
    use crate::misere::{genus, quotient};
    #[pymodule_export]
    use crate::partizan::{Picture, Ruleset, evaluate, thermograph};
    #[pymodule_export]
    use crate::play::play;
    #[pymodule_export]
    use crate::rule::Rule;
    #[pymodule_export]
    use crate::run::{Run, describe, pack, subtraction_game, table_game};
    #[pymodule_export]
    use crate::survey::survey;

    /// numpy's interface is loaded at its first use, which a Ctrl-C must not interrupt.
    #[pymodule_init]
    fn load_numpy(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let empty = numpy::PyArray1::<i64>::zeros(module.py(), 0, false);
        numpy::PyArrayMethods::try_readonly(&empty)?;
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
