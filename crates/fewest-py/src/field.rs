//! A field. Its distances go to NumPy without a copy, and are copied back only if the field is asked about cells.

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use fewest::internal::memory::{self, Allocated};
use fewest::internal::{Checksums, FieldView};
use fewest::{Cell, ErrorKind, Shape};
use fewest_io::{Error, FieldFile};
use fewest_scene::internal::costs_of_table;
use fewest_scene::{FieldPart, Reporter, Scene, SceneField, Source};
use numpy::{Element, PyArray1, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::RwLockExt;

use crate::arrays::{Array, axes, cell_array, shaped, sides};
use crate::errors::OrRaise;
use crate::flow::{long_offsets, offsets};
use crate::grid::Layer;
use crate::map::{Map, text_of};
use crate::path::{AnyId, Path};
use crate::places::place;
use crate::waiting::detached;

#[pyclass(frozen, module = "fewest._core")]
pub struct Field {
    /// Never waited for with the GIL. Its map is locked after it.
    held: RwLock<Held>,
    threads: usize,
}

struct Held {
    field: SceneField,
    /// While this is there, the field has no distances of its own.
    loan: Option<Loan>,
    /// A field that has been asked more than its distances is likely to be again, and so keeps them.
    keeps_distances: bool,
}

#[derive(FromPyObject)]
enum People<'py> {
    File(PathBuf),
    Array(Layer<'py>),
}

type PeopleRow = (Option<AnyId>, f64, f64);

struct Loan {
    checksums: Checksums,
    distances: Py<PyArray1<f64>>,
}

impl Field {
    pub fn new(field: SceneField, threads: usize) -> Self {
        Self { held: Held { field, loan: None, keeps_distances: false }.into(), threads }
    }

    /// Locks the field, with distances of its own, which it keeps from now on.
    fn whole(&self, py: Python) -> PyResult<RwLockWriteGuard<'_, Held>> {
        let mut guard = self.held.write_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let Held { field, loan, keeps_distances } = &mut *guard;
        if let Some(Loan { checksums, distances }) = loan {
            let copy = memory::copy(distances.bind(py).try_readonly()?.as_slice()?).or_raise()?;
            detached(py, |_| Ok(checksums.refill(&mut field.field, copy)?))?;
        }
        *loan = None;
        *keeps_distances = true;
        Ok(guard)
    }

    /// Works on the whole field, beside other threads that do.
    fn read<T: Send>(&self, py: Python, work: impl FnOnce(&SceneField) -> PyResult<T>) -> PyResult<T> {
        loop {
            let held = self.held.read_py_attached(py).unwrap_or_else(PoisonError::into_inner);
            if held.keeps_distances {
                return work(&held.field);
            }
            drop(held);
            drop(self.whole(py)?);
        }
    }

    /// Reads the distances where they are. Only if NumPy's have been changed does the field need its own again.
    fn view<T: Send>(
        &self,
        py: Python,
        work: impl Fn(&SceneField, FieldView) -> Result<T, Error> + Sync,
    ) -> PyResult<T> {
        let with_its_own = |field: &SceneField| detached(py, |_| work(field, FieldView::of(&field.field)));
        let held = self.held.read_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let field = &held.field;
        let Some(Loan { checksums, distances }) = &held.loan else { return with_its_own(field) };
        let lent = distances.bind(py).try_readonly()?;
        let distances = lent.as_slice()?;
        let done = detached(py, |_| checksums.view(&field.field, distances).map(|view| work(field, view)).transpose())?;
        drop(lent);
        drop(held);
        done.map_or_else(|| self.read(py, with_its_own), Ok)
    }

    fn with_map<T: Send>(
        &self,
        py: Python,
        map: &Map,
        work: impl FnOnce(&SceneField, &Scene, Reporter) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.read(py, |field| map.read(py, |scene, report| work(field, scene, report)))
    }

    /// Asks about one cell.
    fn at<T: Send>(
        &self,
        map: &Map,
        given: &Bound<PyAny>,
        ask: fn(&SceneField, Cell) -> Result<T, Error>,
    ) -> PyResult<T> {
        let place = place(given)?;
        self.with_map(given.py(), map, |field, scene, report| ask(field, scene.cell_of_field(field, &place, report)?))
    }

    /// A number along a last axis for each of the map's.
    fn offsets<'py, T: Element + Send>(
        &self,
        py: Python<'py>,
        of_flow: fn(&[i32], Shape) -> Allocated<Vec<T>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (offsets, mut sides) = self.view(py, |field, view| {
            let shape = field.field.shape();
            Ok((of_flow(&view.flow()?, shape)?, sides(shape)))
        })?;
        sides.push(sides.len());
        Ok(shaped(py, offsets, &sides)?.into_any())
    }
}

pub fn field_file(path: &std::path::Path, compress: bool, float32: bool) -> PyResult<FieldFile<'_>> {
    let mut file = FieldFile::new(path).or_raise()?;
    if compress {
        file = file.compressed().or_raise()?;
    }
    if float32 { file.float32().or_raise() } else { Ok(file) }
}

#[pymethods]
impl Field {
    fn distances<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        let mut guard = self.held.write_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let Held { field: SceneField { field, .. }, loan, keeps_distances } = &mut *guard;
        let sides = sides(field.shape());
        if *keeps_distances {
            return shaped(py, py.detach(|| memory::copy(field.distances())).or_raise()?, &sides);
        }
        let loan = loan.get_or_insert_with(|| {
            let (checksums, distances) = py.detach(|| Checksums::of(field));
            Loan { checksums, distances: PyArray1::from_vec(py, distances).unbind() }
        });
        loan.distances.bind(py).reshape(sides)
    }

    fn labels<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i32>> {
        let (labels, sides) =
            self.view(py, |field, view| Ok((field.relabel(view.labels()?), sides(field.field.shape()))))?;
        shaped(py, labels, &sides)
    }

    /// For each cell, the offset of its next step along each axis.
    fn flow<'py>(&self, py: Python<'py>, map: &Map) -> PyResult<Bound<'py, PyAny>> {
        let goes_far =
            map.read(py, |scene, _| Ok(scene.map().wrap().is_some() || scene.map().portals().next().is_some()))?;
        if goes_far { self.offsets(py, long_offsets) } else { self.offsets(py, offsets) }
    }

    fn path_to(&self, map: &Map, cell: &Bound<PyAny>) -> PyResult<Option<Path>> {
        Ok(self.at(map, cell, |field, cell| field.route_to(cell))?.map(Path))
    }

    fn next_step(&self, map: &Map, cell: &Bound<PyAny>) -> PyResult<Option<Vec<usize>>> {
        Ok(self.at(map, cell, |field, cell| Ok(field.field.next_step(cell)?))?.map(|next| axes(next).collect()))
    }

    /// The next cell for each of a crowd. `None` unless it is an n×2 array of int64, in C order, and all on a flat map.
    fn next_of_plain<'py>(&self, given: &Bound<'py, PyAny>, apart: bool) -> PyResult<Option<Array<'py, i64>>> {
        let py = given.py();
        let array = given
            .extract::<PyReadonlyArray2<i64>>()
            .ok()
            .filter(|array| array.shape()[1] == 2 && array.is_c_contiguous());
        let Some(numbers) = array.as_ref().and_then(|array| array.as_slice().ok()) else { return Ok(None) };
        let cells = numbers.as_chunks().0.iter().map(|&[row, col]| Cell::new(row as usize, col as usize));
        let found = |field: &SceneField| match field.next_steps(cells, apart) {
            Err(error) if error.kind() == ErrorKind::OffMap => Ok(None),
            steps => steps.map(Some),
        };
        let steps = self.read(py, |field| detached(py, |_| found(field)))?;
        steps.map(|steps| cell_array(py, steps.into_iter(), 2)).transpose()
    }

    fn next_steps<'py>(&self, map: &Map, given: &Bound<'py, PyAny>, apart: bool) -> PyResult<Array<'py, i64>> {
        let py = given.py();
        let given = place(given)?;
        let steps = self
            .with_map(py, map, |field, scene, report| field.next_steps(scene.cells_of_crowd(&given, report)?, apart))?;
        cell_array(py, steps.into_iter(), map.axes())
    }

    fn flee(&self, py: Python, fear: f64) -> PyResult<Self> {
        let fled = self.read(py, |field| detached(py, |_| field.flee(fear)))?;
        Ok(Self::new(fled, self.threads))
    }

    fn repair(&self, py: Python, map: &Map) -> PyResult<()> {
        let mut held = self.whole(py)?;
        let field = &mut held.field.field;
        map.read(py, |scene, _| Ok(field.repair(scene.map())?))
    }

    fn ids(&self, py: Python) -> Vec<AnyId> {
        let held = self.held.read_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        held.field.ids().iter().map(Into::into).collect()
    }

    /// The polygons of some isochrones, or else of the catchments: as GeoJSON, or into a file.
    fn polygons(
        &self,
        py: Python,
        map: &Map,
        costs: Option<Vec<f64>>,
        by_source: bool,
        file: Option<PathBuf>,
    ) -> PyResult<Vec<u8>> {
        self.with_map(py, map, |field, scene, report| {
            let mut writer = scene.writer().reporting(report);
            if by_source || costs.is_none() {
                writer.tell_of_shared_cells(field)?;
            }
            let features = match costs {
                Some(costs) if by_source => writer.isochrones_by_source(field, &costs),
                Some(costs) => writer.isochrones(field, &costs),
                None => writer.catchments(field),
            }?;
            file.map_or_else(|| text_of(&features), |file| writer.features(&file, &features).map(|()| Vec::new()))
        })
    }

    /// Rows of an id, a cost and a number of people.
    fn population(
        &self,
        py: Python,
        map: &Map,
        people: People,
        band: Option<usize>,
        costs: Vec<f64>,
    ) -> PyResult<Vec<PeopleRow>> {
        let people = match people {
            People::Array(layer) => Source::Array(layer.into_raster()?.into()),
            People::File(path) => Source::File(path),
        };
        let table = self.with_map(py, map, |field, scene, report| {
            scene.writer().reporting(report).population(field, people, band, &costs)
        })?;
        Ok(table.rows().map(|(id, cost, people)| (id.map(Into::into), cost, people)).collect())
    }

    /// The greatest distance that is within each of the costs of a table of people.
    fn reaches(&self, py: Python, costs: Vec<f64>) -> PyResult<Vec<f64>> {
        self.view(py, |_, view| Ok(costs_of_table(&costs)?.into_iter().map(|cost| view.reach_of(cost)).collect()))
    }

    fn save(&self, py: Python, map: &Map, path: PathBuf, labels: bool, compress: bool, float32: bool) -> PyResult<()> {
        let file = field_file(&path, compress, float32)?.threads(self.threads);
        let part = if labels { FieldPart::Labels } else { FieldPart::Distances };
        self.with_map(py, map, |field, scene, report| scene.writer().reporting(report).field(file, field, part))
    }
}
