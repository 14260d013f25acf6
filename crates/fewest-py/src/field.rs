//! A field, whose arrays are handed out as copies.

use std::path::PathBuf;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use fewest::{Cell, Query};
use fewest_io::scene::{FieldPart, SceneField};
use fewest_io::{Error, FieldFile};
use numpy::{Element, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Array, axes};
use crate::map::Map;
use crate::path::Path;
use crate::places::places;
use crate::waiting::detached;

#[pyclass(frozen, module = "fewest._core")]
pub struct Field {
    /// Locked only without the GIL, and after its map if that is locked too.
    field: RwLock<SceneField>,
    /// Keeps the callback that lets Ctrl-C stop the field's later searches.
    query: Query,
}

impl Field {
    pub fn new(field: SceneField, query: Query) -> Self {
        Self { field: field.into(), query }
    }

    fn read(&self) -> RwLockReadGuard<'_, SceneField> {
        self.field.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Into NumPy's own memory, which it can reuse from call to call.
    fn copy<T: Element>(
        &self,
        out: &Array<T>,
        fill: impl FnOnce(&SceneField, &mut [T]) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let mut array = out.try_readwrite()?;
        let slots = array.as_slice_mut()?;
        detached(out.py(), |_| fill(&self.read(), slots))
    }

    /// Asks about one cell.
    fn at<T: Send>(
        &self,
        map: &Map,
        place: &Bound<PyAny>,
        ask: fn(&fewest::Field, Cell) -> Result<T, fewest::Error>,
    ) -> PyResult<T> {
        let given = places(place)?;
        map.read(place.py(), |scene, _| {
            let field = self.read();
            Ok(ask(&field.field, scene.cell(&given, field.world)?)?)
        })
    }
}

#[pymethods]
impl Field {
    fn distances(&self, out: &Array<f64>) -> PyResult<()> {
        self.copy(out, |field, slots| {
            slots.copy_from_slice(field.field.distances());
            Ok(())
        })
    }

    fn labels(&self, out: &Array<i32>) -> PyResult<()> {
        self.copy(out, |field, slots| field.labels().map(|labels| slots.copy_from_slice(&labels)))
    }

    fn flow(&self, out: &Array<i32>) -> PyResult<()> {
        self.copy(out, |field, slots| Ok(field.field.flow().map(|flow| slots.copy_from_slice(flow))?))
    }

    fn path_to(&self, map: &Map, cell: &Bound<PyAny>) -> PyResult<Option<Path>> {
        Ok(self.at(map, cell, fewest::Field::path_to)?.map(Path))
    }

    fn next_step(&self, map: &Map, cell: &Bound<PyAny>) -> PyResult<Option<Vec<usize>>> {
        Ok(self.at(map, cell, fewest::Field::next_step)?.map(|next| axes(next).collect()))
    }

    fn flee(&self, py: Python, fear: f64) -> PyResult<Self> {
        Ok(Self::new(detached(py, |_| self.read().flee(fear))?, self.query.clone()))
    }

    fn repair(&self, py: Python, map: &Map) -> PyResult<()> {
        map.read(py, |scene, _| {
            Ok(self.field.write().unwrap_or_else(PoisonError::into_inner).field.repair(&scene.map)?)
        })
    }

    fn save(&self, py: Python, map: &Map, file: PathBuf, labels: bool) -> PyResult<()> {
        let part = if labels { FieldPart::Labels } else { FieldPart::Distances };
        map.read(py, |scene, tell| scene.save_field(FieldFile::new(&file)?, &self.read(), part, tell))
    }
}
