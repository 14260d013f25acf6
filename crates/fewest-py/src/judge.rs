//! The lift and the rescue.

use fewest::Lift;
use fewest_io::{Disk, Legend};
use fewest_judge::Cases;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::OrRaise;

#[pyfunction]
pub fn lift(
    py: Python,
    jumps: PyReadonlyArray1<u32>,
    start: usize,
    goal: usize,
    press: f64,
    floor: f64,
) -> PyResult<Option<f64>> {
    let jumps = jumps.as_slice()?;
    py.detach(|| Lift::new(jumps)?.costs(press, floor)?.distance(start, goal)).or_raise()
}

#[pyfunction]
pub fn lift_field<'py>(
    py: Python<'py>,
    jumps: PyReadonlyArray1<u32>,
    start: usize,
    press: f64,
    floor: f64,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let jumps = jumps.as_slice()?;
    Ok(PyArray1::from_vec(py, py.detach(|| Lift::new(jumps)?.costs(press, floor)?.field(start)).or_raise()?))
}

#[pyfunction]
pub fn rescue(py: Python, case: &[u8], legend: &str) -> PyResult<Option<u64>> {
    let read = || {
        Cases::new("<rows>", case, Some(case.len() as u64))?.with_legend(&Legend::named(legend, &Disk)?)?.next_rescue()
    };
    let Some(case) = read().or_raise()? else { return Ok(None) };
    let solve = || {
        let (map, query) = case.into_search()?;
        map.searcher().distance(&query.progress(crate::waiting::check_signals))
    };
    Ok(py.detach(solve).or_raise()?.map(|time| time as u64))
}
