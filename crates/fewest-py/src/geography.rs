//! The places and the files of a chunked map.

use std::path::PathBuf;
use std::sync::Arc;

use fewest::Globe;
use fewest_io::scene::{self, ArrayFacts, Frame, Located};
use fewest_io::{Disk, Layer, PathFile};
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, cell_array};
use crate::field::field_file;
use crate::grid::{Facts, shape_of};
use crate::options::map_spec;
use crate::path::Path;
use crate::places::places;
use crate::waiting::detached;

#[pyclass(frozen, module = "fewest._core")]
pub struct Geography {
    inner: scene::Geography,
    sides: Vec<usize>,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Distances(PyReadonlyArrayDyn<'py, f64>),
    Labels(PyReadonlyArrayDyn<'py, i32>),
}

#[pymethods]
impl Geography {
    #[new]
    fn new(py: Python, sides: Vec<usize>, facts: Facts, options: &Bound<PyDict>) -> PyResult<Self> {
        let shape = shape_of(&sides)?;
        let facts = ArrayFacts::from(facts);
        let spec = map_spec(options)?;
        let inner = detached(py, |tell| {
            facts.defaults_warning().filter(|_| spec.moves.is_none()).into_iter().for_each(&mut *tell);
            scene::Geography::new(shape, &facts, &spec, Arc::new(Disk), tell)
        })?;
        Ok(Self { inner, sides })
    }

    /// Its numbers, if the map lies on one.
    fn globe(&self) -> Option<[f64; 5]> {
        self.inner.globe.map(Globe::numbers)
    }

    fn wraps(&self) -> bool {
        self.inner.globe.and_then(|globe| globe.wrap(self.sides[1])).is_some()
    }

    /// The cells, their labels, and whether each is a piece of a line or a polygon.
    fn locate<'py>(
        &self,
        given: &Bound<'py, PyAny>,
        world: bool,
        id: Option<&str>,
        clamp: bool,
    ) -> PyResult<(Array<'py, i64>, Vec<i32>, Vec<bool>)> {
        let places = places(given)?;
        let frame = if world { Frame::World } else { Frame::Cells };
        let Located { cells, labels, are_pieces } =
            detached(given.py(), |tell| self.inner.locate(&places, frame, id, clamp, tell))?;
        Ok((cell_array(given.py(), cells.into_iter(), self.sides.len())?, labels, are_pieces))
    }

    fn save_field(&self, py: Python, values: Values, path: PathBuf, compress: bool, float32: bool) -> PyResult<()> {
        let file = field_file(&path, compress, float32)?;
        let layer = match &values {
            Values::Distances(distances) => Layer::Distances(distances.as_slice()?),
            Values::Labels(labels) => Layer::Labels(labels.as_slice()?),
        };
        detached(py, |tell| self.inner.save_layer(file, layer, tell))
    }

    fn save_path(&self, py: Python, path: &Path, file: PathBuf) -> PyResult<()> {
        detached(py, |tell| self.inner.save_path(&PathFile::new(&file)?, &path.0.path, tell))
    }
}
