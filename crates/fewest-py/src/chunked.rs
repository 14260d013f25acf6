//! The places and the files of a chunked map.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Cell, Globe};
use fewest_io::Layer;
use fewest_scene::internal::{ChunkedSources, Chunks};
use fewest_scene::{Disk, Error, PathFile};
use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, axes, cell_array};
use crate::errors::{OrRaise, show_notices};
use crate::field::field_file;
use crate::grid::{Metadata, shape_of};
use crate::options::options;
use crate::path::Path;
use crate::places::place;
use crate::waiting::detached;

/// The `Ground` of `_chunked_ground`, which reads chunks through Dask.
struct DaskChunks<'a, 'py> {
    ground: &'a Bound<'py, PyAny>,
    axes: usize,
    /// What a read raised.
    failure: RefCell<Option<PyErr>>,
}

impl<'py> DaskChunks<'_, 'py> {
    fn flags(&self, read: PyResult<Bound<'py, PyAny>>) -> Result<Vec<bool>, Error> {
        let copy =
            |flags: Bound<PyAny>| memory::copy(flags.extract::<PyReadonlyArray1<bool>>()?.as_slice()?).or_raise();
        read.and_then(copy).map_err(|failure| {
            self.failure.replace(Some(failure));
            fewest::Error::Stopped.into()
        })
    }
}

impl Chunks for DaskChunks<'_, '_> {
    fn are_free(&self, cells: &[Cell]) -> Result<Vec<bool>, Error> {
        let cells = cell_array(self.ground.py(), cells.iter().copied(), self.axes);
        self.flags(cells.and_then(|cells| self.ground.call_method1("are_free", (cells,))))
    }

    fn are_free_within(&self, low: &[usize], high: &[usize]) -> Result<Vec<bool>, Error> {
        self.flags(self.ground.call_method1("are_free_within", (low, high)))
    }
}

/// The sources that are left, by the names in Python.
#[derive(IntoPyObject)]
struct Sources<'py> {
    cells: Array<'py, i64>,
    labels: Vec<i32>,
    start_costs: Vec<f64>,
    zones: Vec<usize>,
}

#[pyclass(frozen, module = "fewest._core")]
pub struct ChunkedMap {
    inner: fewest_scene::internal::ChunkedMap,
    sides: Vec<usize>,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Distances(PyReadonlyArrayDyn<'py, f64>),
    Labels(PyReadonlyArrayDyn<'py, i32>),
}

#[pymethods]
impl ChunkedMap {
    #[new]
    fn new(py: Python, sides: Vec<usize>, metadata: Metadata, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let shape = shape_of(&sides)?;
        let (metadata, options) = (metadata.into(), options(keywords)?);
        let inner =
            detached(py, |_| fewest_scene::internal::ChunkedMap::new(shape, &metadata, options, Arc::new(Disk)))?;
        Ok(Self { inner, sides })
    }

    /// The ellipsoid and the grid as numbers, if the map is in degrees.
    fn globe(&self) -> Option<[f64; 5]> {
        self.inner.globe().map(Globe::numbers)
    }

    /// The moves, corners and model that the map would have in memory.
    fn defaults(&self) -> BTreeMap<&'static str, String> {
        let (moves, corners, model) = self.inner.info().defaults();
        [("moves", moves.to_string()), ("corners", corners.to_string()), ("model", model.to_string())].into()
    }

    fn wraps(&self) -> bool {
        self.inner.globe().and_then(|globe| globe.wrap(self.sides[1])).is_some()
    }

    fn cell(&self, given: &Bound<PyAny>) -> PyResult<Vec<usize>> {
        let place = place(given)?;
        Ok(axes(detached(given.py(), |report| self.inner.cell(&place, report))?).collect())
    }

    fn sources<'py>(&self, given: &Bound<'py, PyAny>, ground: &Bound<'py, PyAny>) -> PyResult<Sources<'py>> {
        let chunks = DaskChunks { ground, axes: self.sides.len(), failure: None.into() };
        let mut notices = Vec::new();
        let found = self.inner.sources(&place(given)?, &chunks, &mut |notice| notices.push(notice));
        show_notices(given.py(), notices)?;
        chunks.failure.take().map_or(Ok(()), Err)?;
        let ChunkedSources { cells, labels, start_costs, zones } = found.or_raise()?;
        Ok(Sources { cells: cell_array(given.py(), cells.into_iter(), chunks.axes)?, labels, start_costs, zones })
    }

    fn save_field(&self, py: Python, values: Values, path: PathBuf, compress: bool, float32: bool) -> PyResult<()> {
        let file = field_file(&path, compress, float32)?;
        let layer = match &values {
            Values::Distances(distances) => Layer::Distances(distances.as_slice()?),
            Values::Labels(labels) => Layer::Labels(labels.as_slice()?),
        };
        detached(py, |report| self.inner.save_layer(file, layer, report))
    }

    fn save_path(&self, py: Python, path: &Path, file: PathBuf) -> PyResult<()> {
        detached(py, |report| self.inner.save_path(&PathFile::new(&file)?, &path.0.path, report))
    }
}
