//! Places as Python gives them.

use std::path::PathBuf;
use std::sync::Arc;

use fewest::internal::memory;
use fewest_io::scene::{self, ArrayFacts, Frame, Place};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::arrays::cells_of;
use crate::errors::OrRaise;
use crate::grid::{Facts, shape_of};

/// Rows of numbers, and what they are measured in.
#[derive(FromPyObject)]
struct Rows<'py> {
    numbers: PyReadonlyArray2<'py, f64>,
    /// `None` if that is for the question or the map to say.
    world: Option<bool>,
}

/// As `_places.Marks` has them.
#[derive(FromPyObject)]
struct Marks<'py> {
    shape: Vec<usize>,
    facts: Facts,
    cells: PyReadonlyArray2<'py, usize>,
    values: PyReadonlyArray1<'py, f64>,
}

/// Takes a tuple of numbers, or what `_places.typed` makes: a `Cell`, letters, `Rows`, `Marks`, `Shapes`, a path, or a list of those.
pub fn places(given: &Bound<PyAny>) -> PyResult<Vec<Place>> {
    match given.cast::<PyList>() {
        Ok(list) => list.iter().map(|item| place(&item)).collect(),
        Err(_) => Ok(vec![place(given)?]),
    }
}

pub fn places_if_any(given: Option<&Bound<PyAny>>) -> PyResult<Option<Vec<Place>>> {
    given.map(places).transpose()
}

fn place(given: &Bound<PyAny>) -> PyResult<Place> {
    if let Ok(tuple) = given.cast::<PyTuple>() {
        // The one subclass that gets here is that of the cells which we return.
        let frame = if given.is_exact_instance_of::<PyTuple>() { Frame::Usual } else { Frame::Cells };
        return Ok(Place::one(tuple.iter().map(|number| number.extract()).collect::<PyResult<_>>()?, frame));
    }
    if given.is_instance_of::<PyString>() {
        return Ok(Place::Letters(given.extract()?));
    }
    if given.hasattr("__fspath__")? {
        return Ok(Place::File(given.extract::<PathBuf>()?));
    }
    if given.hasattr("geojson")? {
        return Ok(Place::GeoJson(given.getattr("geojson")?.extract::<String>()?.into()));
    }
    if given.hasattr("facts")? {
        let Marks { shape, facts, cells, values } = given.extract()?;
        let grid = ArrayFacts::from(facts).info(shape_of(&shape)?).or_raise()?;
        let values = memory::copy(values.as_slice()?).or_raise()?;
        return Ok(Place::Marks(Arc::new(scene::Marks { grid, cells: cells_of(&cells)?, values })));
    }
    let Rows { numbers, world } = given.extract()?;
    let frame = world.map_or(Frame::Usual, |world| if world { Frame::World } else { Frame::Cells });
    Ok(Place::Numbers { each: numbers.shape()[1], numbers: memory::copy(numbers.as_slice()?).or_raise()?, frame })
}
