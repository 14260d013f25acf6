//! An array's costs, checked and packed.

use fewest::{Cell, Grid, Shape};
use fewest_io::scene::{ArrayWall, Element, ambiguous_zero, array_grid};
use numpy::{PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{OrRaise, invalid};

/// The array is in C order, aligned, and of a native type. The wall is a number, `None`, or `...` if it is unsaid.
pub fn grid<'py>(array: &Bound<'py, PyUntypedArray>, wall: &Bound<'py, PyAny>) -> PyResult<Grid> {
    let shape = match *array.shape() {
        [rows, cols] => Shape::from((rows, cols)),
        [layers, rows, cols] => Shape::from((layers, rows, cols)),
        ref sides => return Err(invalid(format!("a map has 2 or 3 axes, but this array has {}", sides.len()))),
    };
    let dtype = array.dtype();
    let pack = match (dtype.kind(), dtype.itemsize()) {
        (b'b', _) => pack::<bool>,
        (b'u', 1) => pack::<u8>,
        (b'u', 2) => pack::<u16>,
        (b'u', 4) => pack::<u32>,
        (b'u', 8) => pack::<u64>,
        (b'i', 1) => pack::<i8>,
        (b'i', 2) => pack::<i16>,
        (b'i', 4) => pack::<i32>,
        (b'i', 8) => pack::<i64>,
        (b'f', 4) => pack::<f32>,
        (b'f', 8) => pack::<f64>,
        _ => return Err(PyTypeError::new_err(format!("costs must be bools, integers or floats, not {dtype}"))),
    };
    pack(array, shape, wall)
}

fn pack<'py, T: Element + numpy::Element + FromPyObjectOwned<'py>>(
    array: &Bound<'py, PyUntypedArray>,
    shape: Shape,
    wall: &Bound<'py, PyAny>,
) -> PyResult<Grid> {
    let array = array.as_any().cast::<PyArrayDyn<T>>()?.try_readonly()?;
    let wall = if wall.is(wall.py().Ellipsis()) {
        ArrayWall::Unsaid
    } else if wall.is_none() {
        ArrayWall::None
    } else {
        // A wall that the type cannot hold is in no cell.
        wall.extract::<T>().map_or(ArrayWall::None, ArrayWall::Value)
    };
    array_grid(shape, array.as_slice()?, wall).or_raise()
}

/// For a chunk, which alone does not know where in the map its cells are.
#[pyfunction]
pub fn refuse_zero(axes: Vec<usize>) -> PyResult<()> {
    let cell = match axes[..] {
        [layer, row, col] => Cell::in_volume(layer, row, col),
        [row, col] => Cell::new(row, col),
        _ => return Err(invalid(format!("a cell has 2 or 3 axes, not {}", axes.len()))),
    };
    Err(ambiguous_zero(cell)).or_raise()
}
