//! A plan for many agents, and a dispatcher.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use fewest::Cell;
use fewest::internal::memory;
use fewest_scene::{Error, FleetFile, Reporter, Scene};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::arrays::{Array, cell_array};
use crate::errors::OrRaise;
use crate::map::Map;
use crate::places::place;

#[pyclass(frozen, module = "fewest._core")]
pub struct Fleet(pub fewest::Fleet);

#[pymethods]
impl Fleet {
    /// The sum of costs, its lower bound, the makespan, and whether it is proved optimal.
    fn summary(&self) -> (u64, u64, usize, bool) {
        (self.0.cost(), self.0.lower_bound(), self.0.makespan(), self.0.is_optimal())
    }

    /// A row for each time and agent.
    fn cells<'py>(&self, py: Python<'py>, map: &Map) -> PyResult<Array<'py, i64>> {
        let cells = memory::collect((0..=self.0.makespan()).flat_map(|time| self.0.cells_at(time))).or_raise()?;
        cell_array(py, cells.into_iter(), map.axes())
    }

    fn save(&self, py: Python, map: &Map, file: PathBuf) -> PyResult<()> {
        map.read(py, |scene, _| scene.writer().fleet(&FleetFile::new(&file)?, &self.0))
    }
}

/// A dispatcher. Its lock is never waited for with the GIL, and its map is locked after it.
#[pyclass(frozen, module = "fewest._core")]
pub struct Dispatcher(pub Mutex<fewest::Dispatcher>);

impl Dispatcher {
    fn with_map<T: Send>(
        &self,
        py: Python,
        map: &Map,
        work: impl FnOnce(&mut fewest::Dispatcher, &Scene, Reporter) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let dispatcher = &mut *self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        map.read(py, |scene, report| work(dispatcher, scene, report))
    }

    fn listed<'py>(
        &self,
        py: Python<'py>,
        map: &Map,
        list: fn(&mut fewest::Dispatcher, &Scene) -> Result<Vec<Cell>, Error>,
    ) -> PyResult<Array<'py, i64>> {
        cell_array(py, self.with_map(py, map, |dispatcher, scene, _| list(dispatcher, scene))?.into_iter(), map.axes())
    }
}

#[pymethods]
impl Dispatcher {
    fn step<'py>(&self, py: Python<'py>, map: &Map) -> PyResult<Array<'py, i64>> {
        self.listed(py, map, |dispatcher, scene| Ok(memory::copy(dispatcher.step(scene.map())?)?))
    }

    fn cells<'py>(&self, py: Python<'py>, map: &Map) -> PyResult<Array<'py, i64>> {
        self.listed(py, map, |dispatcher, _| Ok(memory::copy(dispatcher.cells())?))
    }

    fn goals<'py>(&self, py: Python<'py>, map: &Map) -> PyResult<Array<'py, i64>> {
        self.listed(py, map, |dispatcher, _| Ok(memory::collect(dispatcher.goals())?))
    }

    fn set_goal(&self, map: &Map, agent: usize, goal: &Bound<PyAny>) -> PyResult<()> {
        let given = place(goal)?;
        self.with_map(goal.py(), map, |dispatcher, scene, report| {
            Ok(dispatcher.set_goal(scene.map(), agent, scene.cell(&given, report)?)?)
        })
    }
}
