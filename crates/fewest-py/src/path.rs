//! A path, whose parts are handed out as copies.

use pyo3::prelude::*;

use crate::arrays::{Array, axes, cell_array};

#[pyclass(frozen, module = "fewest._core")]
pub struct Path(pub fewest::Path);

#[pymethods]
impl Path {
    /// An integer where a double would round it.
    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(match self.0.whole_cost().filter(|&cost| cost >= 1 << f64::MANTISSA_DIGITS) {
            Some(cost) => cost.into_pyobject(py)?.into_any(),
            None => self.0.cost().into_pyobject(py)?.into_any(),
        })
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        cell_array(py, self.0.cells().iter().copied(), axes(self.0.start()).count())
    }

    /// Its points, and whether it was snapped, and reached a goal.
    fn details(&self) -> (Option<Vec<[f64; 2]>>, bool, bool) {
        (self.0.points().map(<[_]>::to_vec), self.0.snapped(), self.0.reached())
    }
}
