//! Places as Python gives them.

use std::path::PathBuf;

use fewest::internal::memory;
use fewest_io::scene::{Frame, Place};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::errors::OrRaise;

/// Rows of numbers, and what they are measured in.
#[derive(FromPyObject)]
struct Rows<'py> {
    numbers: PyReadonlyArray2<'py, f64>,
    /// `None` if that is for the question or the map to say.
    world: Option<bool>,
}

/// Takes a tuple of numbers, or what `_places.typed` makes: a `Cell`, letters, `Rows`, a path, or a list of those.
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
    let Rows { numbers, world } = given.extract()?;
    let frame = world.map_or(Frame::Usual, |world| if world { Frame::World } else { Frame::Cells });
    Ok(Place::Numbers { each: numbers.shape()[1], numbers: memory::copy(numbers.as_slice()?).or_raise()?, frame })
}
