//! A path, whose parts are handed out as copies.

use pyo3::prelude::*;

use crate::arrays::{Array, axes, cell_array};

#[pyclass(frozen, module = "fewest._core")]
pub struct Path {
    pub path: fewest::Path,
    is_snapped: bool,
}

impl Path {
    pub fn new(path: fewest::Path, is_snapped: bool) -> Self {
        Self { path, is_snapped }
    }
}

#[pymethods]
impl Path {
    /// An integer where a double would round it.
    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(match self.path.whole_cost().filter(|&cost| cost >= 1 << f64::MANTISSA_DIGITS) {
            Some(cost) => cost.into_pyobject(py)?.into_any(),
            None => self.path.cost().into_pyobject(py)?.into_any(),
        })
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        cell_array(py, self.path.cells().iter().copied(), axes(self.path.start()).count())
    }

    /// Its points, and whether it was snapped, and reached a goal.
    fn details(&self) -> (Option<Vec<[f64; 2]>>, bool, bool) {
        (self.path.points().map(<[_]>::to_vec), self.is_snapped, self.path.reached())
    }
}
