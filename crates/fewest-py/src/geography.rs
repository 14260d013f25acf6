//! The places and the files of a chunked map.

use std::path::PathBuf;
use std::sync::Arc;

use fewest_io::scene::{self, ArrayFacts, Frame};
use fewest_io::{Disk, Layer, PathFile};
use numpy::{PyReadonlyArray2, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::arrays::{Array, cell_array, cells_of};
use crate::field::field_file;
use crate::grid::{Facts, shape_of};
use crate::places::places;
use crate::waiting::detached;

#[pyclass(frozen, module = "fewest._core")]
pub struct Geography {
    inner: scene::Geography,
    axes: usize,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Distances(PyReadonlyArrayDyn<'py, f64>),
    Labels(PyReadonlyArrayDyn<'py, i32>),
}

#[pymethods]
impl Geography {
    #[new]
    fn new(py: Python, sides: Vec<usize>, facts: Facts, has_spacing: bool, has_moves: bool) -> PyResult<Self> {
        let shape = shape_of(&sides)?;
        let facts = ArrayFacts::from(facts);
        let inner = detached(py, |tell| {
            facts.defaults_warning().filter(|_| !has_moves).into_iter().for_each(&mut *tell);
            scene::Geography::new(shape, &facts, has_spacing, Arc::new(Disk), tell)
        })?;
        Ok(Self { inner, axes: sides.len() })
    }

    fn spacing(&self) -> Option<[f64; 2]> {
        self.inner.info().georeference().map(|world| world.spacing())
    }

    /// The cells, and their ids if they all have one.
    fn locate<'py>(&self, given: &Bound<'py, PyAny>, world: bool) -> PyResult<(Array<'py, i64>, Option<Vec<i32>>)> {
        let places = places(given)?;
        let frame = if world { Frame::World } else { Frame::Cells };
        let (cells, ids) = detached(given.py(), |tell| self.inner.locate(&places, frame, tell))?;
        Ok((cell_array(given.py(), cells.into_iter(), self.axes)?, ids))
    }

    fn save_field(&self, py: Python, values: Values, path: PathBuf, compress: bool, float32: bool) -> PyResult<()> {
        let file = field_file(&path, compress, float32)?;
        let layer = match &values {
            Values::Distances(distances) => Layer::Distances(distances.as_slice()?),
            Values::Labels(labels) => Layer::Labels(labels.as_slice()?),
        };
        detached(py, |tell| self.inner.save_layer(file, layer, tell))
    }

    fn save_path(&self, py: Python, cells: PyReadonlyArray2<usize>, cost: f64, path: PathBuf) -> PyResult<()> {
        let cells = cells_of(&cells)?;
        detached(py, |tell| self.inner.save_path(&PathFile::new(&path)?, &cells, cost, tell))
    }
}
