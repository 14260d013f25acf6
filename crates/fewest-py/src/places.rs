//! Places as Python gives them. `_places.typed` has made a `Place` of all but the simplest.

use std::path::PathBuf;
use std::sync::Arc;

use fewest::internal::memory;
use fewest_io::internal::{ArrayMetadata, Marks};
use fewest_scene::Frame;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::arrays::cells_of;
use crate::errors::OrRaise;
use crate::grid::{Metadata, shape_of};

#[pyclass(frozen, module = "fewest._core")]
pub struct Place(fewest_scene::Place);

#[pymethods]
impl Place {
    /// A row of numbers for each place. `world` is `None` if the question or the map is to say what they are.
    #[staticmethod]
    fn of_rows(numbers: PyReadonlyArray2<f64>, world: Option<bool>) -> PyResult<Self> {
        let frame = world.map_or(Frame::Usual, |world| if world { Frame::World } else { Frame::Cells });
        let each = Some(numbers.shape()[1]);
        Ok(Self(fewest_scene::Place::Numbers {
            numbers: memory::copy(numbers.as_slice()?).or_raise()?.into(),
            each,
            frame,
        }))
    }

    /// The true cells of a mask of the map's shape, row by row.
    #[staticmethod]
    fn of_mask(shape: Vec<usize>, mask: PyReadonlyArray1<bool>) -> PyResult<Self> {
        let (shape, mask) = (shape_of(&shape)?, mask.as_slice()?);
        let mut cells = memory::with_capacity(mask.iter().filter(|&&is_marked| is_marked).count()).or_raise()?;
        cells.extend((0..mask.len()).filter(|&index| mask[index]).map(|index| shape.cell(index)));
        Ok(Self(fewest_scene::Place::Cells(cells.into())))
    }

    /// The cells that an array marks, and their values; and that array's shape and place in the world.
    #[staticmethod]
    fn of_marks(
        shape: Vec<usize>,
        metadata: Metadata,
        cells: PyReadonlyArray2<usize>,
        values: PyReadonlyArray1<f64>,
    ) -> PyResult<Self> {
        let grid = ArrayMetadata::from(metadata).info(shape_of(&shape)?).or_raise()?;
        let values = memory::copy(values.as_slice()?).or_raise()?;
        Ok(Self(fewest_scene::Place::Marks(Arc::new(Marks { grid, cells: cells_of(&cells)?, values }))))
    }

    #[staticmethod]
    fn of_text(text: &str) -> Self {
        Self(fewest_scene::Place::Text(text.into()))
    }

    #[staticmethod]
    fn of_many(places: Vec<Bound<PyAny>>) -> PyResult<Self> {
        Ok(Self(fewest_scene::Place::Many(places.iter().map(place).collect::<PyResult<_>>()?)))
    }
}

/// `None`, a tuple of numbers, letters, a path, or a `Place`.
pub fn place(given: &Bound<PyAny>) -> PyResult<fewest_scene::Place> {
    if let Ok(tuple) = given.cast::<PyTuple>() {
        // The one subclass that gets here is that of the cells which we return.
        let frame = if given.is_exact_instance_of::<PyTuple>() { Frame::Usual } else { Frame::Cells };
        let numbers: Vec<f64> = tuple.iter().map(|number| number.extract()).collect::<PyResult<_>>()?;
        Ok(fewest_scene::Place::of_numbers(&numbers, frame))
    } else if given.is_none() {
        Ok(fewest_scene::Place::Unlisted)
    } else if given.is_instance_of::<PyString>() {
        Ok(fewest_scene::Place::Letters(given.extract()?))
    } else {
        known_place(given)?.map_or_else(|| given.extract::<PathBuf>().map(Into::into), Ok)
    }
}

/// A `Place`, or a path: what could be nothing else.
pub fn known_place(given: &Bound<PyAny>) -> PyResult<Option<fewest_scene::Place>> {
    if let Ok(place) = given.cast::<Place>() {
        return Ok(Some(place.get().0.clone()));
    }
    given.hasattr("__fspath__")?.then(|| given.extract::<PathBuf>().map(Into::into)).transpose()
}
