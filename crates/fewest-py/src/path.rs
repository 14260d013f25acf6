//! A path, whose parts are handed out as copies.

use fewest::internal::memory;
use fewest_io::Id;
use fewest_scene::Route;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{Array, axes, cell_array, cells_of, shaped};
use crate::errors::OrRaise;

#[pyclass(frozen, module = "fewest._core")]
pub struct Path(pub Route);

/// What is seldom asked for, by the names in Python.
#[derive(IntoPyObject)]
struct Details<'py> {
    waypoints: Array<'py, i64>,
    costs: Array<'py, f64>,
    headings: Array<'py, f64>,
    portals: Vec<usize>,
    breaks: Vec<usize>,
    wraps: Vec<usize>,
    order: Vec<usize>,
    start_index: usize,
    goal_index: Option<usize>,
    start_id: Option<AnyId>,
    goal_id: Option<AnyId>,
}

#[derive(IntoPyObject)]
pub enum AnyId {
    Number(i64),
    Text(String),
}

impl From<&Id> for AnyId {
    fn from(id: &Id) -> Self {
        if let Id::Number(number) = *id { Self::Number(number) } else { Self::Text(id.to_string()) }
    }
}

#[pymethods]
impl Path {
    /// An integer where a double would round it.
    fn cost<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(match self.0.path.whole_cost().filter(|&cost| cost >= 1 << f64::MANTISSA_DIGITS) {
            Some(cost) => cost.into_pyobject(py)?.into_any(),
            None => self.0.path.cost().into_pyobject(py)?.into_any(),
        })
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        cell_array(py, self.0.path.cells().iter().copied(), axes(self.0.path.start()).count())
    }

    /// The path's points, whether it was snapped, and whether it reached a goal.
    fn outcome(&self) -> (Option<Vec<[f64; 2]>>, bool, bool) {
        (self.0.path.points().map(<[_]>::to_vec), self.0.is_snapped, self.0.path.reached())
    }

    fn details<'py>(&self, py: Python<'py>) -> PyResult<Details<'py>> {
        let &Route { ref path, ref order, ref ids, start_index, goal_index, is_snapped: _ } = &self.0;
        let flat = |numbers: &[f64]| shaped(py, memory::copy(numbers).or_raise()?, &[numbers.len()]);
        Ok(Details {
            waypoints: cell_array(py, path.waypoints().into_iter(), axes(path.start()).count())?,
            costs: flat(path.costs())?,
            headings: flat(&path.headings())?,
            portals: path.portals().into(),
            breaks: path.breaks().into(),
            wraps: path.wraps().into(),
            order: order.clone(),
            start_index,
            goal_index,
            start_id: ids[0].as_ref().map(Into::into),
            goal_id: ids[1].as_ref().map(Into::into),
        })
    }

    /// One with the same moves through other cells, from or to a source of this number.
    fn through(&self, cells: PyReadonlyArray2<usize>, costs: Vec<f64>, source: usize, inward: bool) -> PyResult<Self> {
        let (start_index, goal_index) = if inward { (0, Some(source)) } else { (source, Some(0)) };
        let path = self.0.path.through(cells_of(&cells)?, costs);
        Ok(Self(Route { path, is_snapped: false, start_index, goal_index, ids: [None, None], order: Vec::new() }))
    }
}
