//! The places and the files of a chunked map.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Cell, Globe};
use fewest_io::Layer;
use fewest_io::internal::{Excerpt, Part};
use fewest_scene::internal::{ChunkedSources, Chunks, Classes, People};
use fewest_scene::{Disk, Error, PathFile, Reporter};
use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, axes, cell_array, shaped, sides};
use crate::errors::{OrRaise, show_notices};
use crate::field::field_file;
use crate::grid::{self, Placed};
use crate::options::options;
use crate::path::{AnyId, Path};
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
    ids: Vec<AnyId>,
    shared_cells: Option<String>,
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

/// The first cell of a rectangle, and the one past its last.
type Corners = [[usize; 2]; 2];

fn part([low, high]: Corners) -> Part {
    Part { rows: low[0]..high[0], cols: low[1]..high[1] }
}

/// A whole layer, a part of it, and the values of that part.
#[derive(FromPyObject)]
struct GivenExcerpt<'py>(Placed, Corners, grid::Layer<'py>);

impl GivenExcerpt<'_> {
    fn checked(self) -> PyResult<Excerpt> {
        Excerpt::within(self.0.into_info()?, part(self.1), self.2.into_raster()?).or_raise()
    }
}

#[derive(FromPyObject)]
#[expect(clippy::large_enum_variant, reason = "it lasts for one call")]
enum GivenPeople<'py> {
    /// A file, with its band.
    File(PathBuf, Option<usize>),
    Excerpt(GivenExcerpt<'py>),
}

impl GivenPeople<'_> {
    fn checked(self) -> PyResult<People> {
        Ok(match self {
            Self::File(path, band) => People::File(path, band),
            Self::Excerpt(excerpt) => People::Excerpt(excerpt.checked()?.into()),
        })
    }
}

/// A chunk's costs, and the codes of its modes if it has speeds and heights.
#[pyfunction]
pub fn price_chunk<'py>(
    values: grid::Layer,
    runs: PyReadonlyArray1<f64>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<(Array<'py, f64>, Array<'py, u8>)> {
    let (py, values, options, runs) = (keywords.py(), values.into_raster()?, options(keywords)?, runs.as_slice()?);
    let shape = sides(values.shape());
    let (costs, modes) = detached(py, |_| fewest_scene::internal::price_chunk(values, options, runs.as_chunks().0))?;
    let count = modes.len();
    Ok((shaped(py, costs, &shape)?, shaped(py, modes.into_iter().map(|mode| mode as u8).collect(), &[count])?))
}

#[pymethods]
impl ChunkedMap {
    #[new]
    fn new(py: Python, map: Placed, heights: Option<Placed>, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (sides, options) = (map.0.clone(), options(keywords)?);
        let (info, heights) = (map.into_info()?, heights.map(Placed::into_info).transpose()?);
        let new = |report: Reporter| {
            fewest_scene::internal::ChunkedMap::new(info, heights.as_ref(), options, Arc::new(Disk), report)
        };
        Ok(Self { inner: detached(py, new)?, sides })
    }

    /// The size of a cell, and the metres up of a height of 1.
    fn scales(&self) -> (Vec<f64>, f64) {
        (self.inner.spacing().into(), self.inner.metres_upward)
    }

    /// The legend as text, and the rows of the speeds.
    fn classes(&self) -> PyResult<Classes> {
        self.inner.classes().or_raise()
    }

    /// For each chunk, the runs of cells that shapes change.
    fn burns<'py>(
        &self,
        py: Python<'py>,
        row_cuts: Vec<usize>,
        col_cuts: Vec<usize>,
    ) -> PyResult<Vec<Array<'py, f64>>> {
        let chunks = detached(py, |report| self.inner.burns([&row_cuts, &col_cuts], report))?;
        chunks
            .into_iter()
            .map(|runs| (4 * runs.len(), runs.into_flattened()))
            .map(|(len, runs)| shaped(py, runs, &[len]))
            .collect()
    }

    /// The cells of a layer that some of the map's need.
    fn part_under(&self, layer: Placed, cells: Corners) -> PyResult<Corners> {
        let Part { rows, cols } = layer.into_info()?.part_under(self.inner.info(), &part(cells)).or_raise()?;
        Ok([[rows.start, cols.start], [rows.end, cols.end]])
    }

    /// Some of a layer's numbers, resampled to some of the map's cells.
    fn interpolated<'py>(&self, py: Python<'py>, excerpt: GivenExcerpt, cells: Corners) -> PyResult<Array<'py, f64>> {
        let (excerpt, cells) = (excerpt.checked()?, part(cells));
        let numbers = detached(py, |_| excerpt.interpolated(self.inner.info(), &cells, Some(1)))?;
        shaped(py, numbers, &[cells.rows.len(), cells.cols.len()])
    }

    fn tell_of_people(&self, py: Python, people: GivenPeople) -> PyResult<()> {
        let people = people.checked()?;
        detached(py, |report| self.inner.tell_of_people(people, report))
    }

    /// One chunk's share of a table of people. Each of its cells has one of so many zones, or -1.
    fn count_people(
        &self,
        people: GivenPeople,
        cells: Corners,
        distances: PyReadonlyArrayDyn<f64>,
        zones: (PyReadonlyArrayDyn<i32>, usize),
        reaches: Vec<f64>,
    ) -> PyResult<Vec<f64>> {
        let (py, people, distances, zones) =
            (distances.py(), people.checked()?, distances.as_slice()?, (zones.0.as_slice()?, zones.1));
        detached(py, |_| self.inner.count_people(people, &part(cells), distances, zones, &reaches))
    }

    /// The ellipsoid and the grid as numbers, if the map is in degrees.
    fn globe(&self) -> Option<[f64; 5]> {
        self.inner.globe().map(Globe::numbers)
    }

    /// The moves, corners and model that the map would have in memory.
    fn defaults(&self) -> BTreeMap<&'static str, String> {
        let (moves, corners, model) = self.inner.defaults();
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
        let found = found.or_raise()?;
        let shared_cells = found.shared_cells();
        let ChunkedSources { cells, labels, start_costs, zones, ids } = found;
        Ok(Sources {
            shared_cells,
            cells: cell_array(given.py(), cells.into_iter(), chunks.axes)?,
            labels,
            start_costs,
            zones,
            ids: ids.iter().map(Into::into).collect(),
        })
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
