//! Misère outcomes and quotients.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sprague::Game;
use sprague::misere::{Limits, Search};

use crate::error::Result;
use crate::play::{Moves, listed};
use crate::watch::{Watch, duration};

fn limits(time: Option<f64>, memory: Option<usize>) -> Limits {
    let limits = duration(time).into_iter().fold(Limits::default(), Limits::time);
    memory.into_iter().fold(limits, Limits::memory)
}

/// The outcome of a sum of heaps, and its winning moves.
#[pyfunction]
pub fn misere_play(
    py: Python<'_>,
    heaps: Vec<(String, u64)>,
    most: usize,
    time: Option<f64>,
    memory: Option<usize>,
    watch: Watch,
) -> Result<(String, Moves)> {
    let heaps = heaps.into_iter().map(|(code, heap)| Ok((code.parse()?, heap)));
    let heaps: Vec<(Game, u64)> = heaps.collect::<Result<_>>()?;
    watch.here(py, || {
        let search = Search::new(limits(time, memory));
        let found = search.on_progress(|now| watch.report(now.heap, None)).analyse(&heaps, most)?;
        Ok((found.outcome.to_string(), listed(found.moves)))
    })
}

/// The fields of Python's `Quotient`. The multiplication table comes row after row.
#[derive(IntoPyObject)]
pub struct Quotient<'py> {
    stopped: Option<String>,
    elements: Vec<String>,
    generators: Vec<String>,
    relations: Vec<(String, String)>,
    p_portion: Vec<String>,
    pretending_function: Vec<String>,
    period: Option<u64>,
    preperiod: Option<u64>,
    proof: Option<String>,
    multiplication: Bound<'py, PyArray1<u16>>,
}

/// The quotient to heap `last`. `bounds` are the limits on time, memory and order.
#[pyfunction]
pub fn quotient<'py>(
    py: Python<'py>,
    code: &str,
    last: Option<u64>,
    bounds: (Option<f64>, Option<usize>, Option<usize>),
    watch: Watch,
) -> Result<Quotient<'py>> {
    let (game, (time, memory, order)): (Game, _) = (code.parse()?, bounds);
    let limits = order.into_iter().fold(limits(time, memory), Limits::order);
    let found = watch.here(py, || {
        let mut search = Search::new(limits).on_progress(|now| watch.report(now.heap, last));
        Ok(search.partial_quotient(&game, last.unwrap_or(u64::MAX)))
    })?;
    let monoid = found.monoid();
    let all = || 0..monoid.order();
    let elements: Vec<String> = all().map(|x| monoid.name(x)).collect();
    let named = |some: &[usize]| some.iter().map(|&x| elements[x].clone()).collect();
    let products = all().flat_map(|x| all().map(move |y| monoid.product(x, y) as u16));
    Ok(Quotient {
        stopped: found.stop().map(|stop| stop.to_string()),
        generators: named(monoid.generators()),
        relations: monoid.relations(),
        p_portion: named(&monoid.p_portion()),
        pretending_function: named(found.pretending_function()),
        period: found.period().map(|found| found.period),
        preperiod: found.period().map(|found| found.preperiod),
        proof: found.proof().map(ToString::to_string),
        multiplication: products.collect::<Vec<_>>().into_pyarray(py),
        elements,
    })
}
