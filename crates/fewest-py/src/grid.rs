//! An array's costs, checked and packed.

use fewest::{Grid, Shape};
use fewest_io::internal::{ArrayMetadata, ArrayWall, Element, Stored, ambiguous_zero, array_grid, array_raster};
use fewest_io::{MapInfo, Raster};
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::{Array, cell_of, shaped, sides};
use crate::errors::{OrRaise, invalid};

/// Calls a function with the array's own type. The array is in C order, aligned, and of a native type.
macro_rules! by_type {
    ($array:expr, $function:ident($($argument:expr),*)) => {{
        let dtype = $array.dtype();
        match (dtype.kind(), dtype.itemsize()) {
            (b'b', _) => $function::<bool>($($argument),*),
            (b'u', 1) => $function::<u8>($($argument),*),
            (b'u', 2) => $function::<u16>($($argument),*),
            (b'u', 4) => $function::<u32>($($argument),*),
            (b'u', 8) => $function::<u64>($($argument),*),
            (b'i', 1) => $function::<i8>($($argument),*),
            (b'i', 2) => $function::<i16>($($argument),*),
            (b'i', 4) => $function::<i32>($($argument),*),
            (b'i', 8) => $function::<i64>($($argument),*),
            (b'f', 4) => $function::<f32>($($argument),*),
            (b'f', 8) => $function::<f64>($($argument),*),
            _ => Err(PyTypeError::new_err(format!("costs must be bools, integers or floats, not {dtype}"))),
        }
    }};
}

pub fn shape_of(sides: &[usize]) -> PyResult<Shape> {
    match *sides {
        [rows, cols] => Ok((rows, cols).into()),
        [layers, rows, cols] => Ok((layers, rows, cols).into()),
        _ => Err(invalid(format!("a map has 2 or 3 axes, but this array has {}", sides.len()))),
    }
}

/// The wall is a number, `None`, or `...` if it is unsaid.
pub fn grid<'py>(array: &Bound<'py, PyUntypedArray>, wall: &Bound<'py, PyAny>) -> PyResult<Grid> {
    let shape = shape_of(array.shape())?;
    by_type!(array, pack(array, shape, wall))
}

/// An array's metadata, as `_layers.Metadata` has them.
#[derive(FromPyObject)]
pub struct Metadata {
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    nodata: Vec<Number>,
    scale: Option<f64>,
    offset: Option<f64>,
    unit: Option<String>,
    coordinate_unit: Option<String>,
    is_geotiff: bool,
}

#[derive(FromPyObject)]
enum Number {
    Integer(i128),
    Real(f64),
}

impl From<Metadata> for ArrayMetadata {
    fn from(Metadata { transform, crs, nodata, scale, offset, unit, coordinate_unit, is_geotiff }: Metadata) -> Self {
        let stored = |number| match number {
            Number::Integer(number) => Stored::Integer(number),
            Number::Real(number) => Stored::Real(number),
        };
        let no_data = nodata.into_iter().map(stored).collect();
        Self { transform, crs, no_data, scale, offset, unit, coordinate_unit, is_geotiff }
    }
}

/// A layer, as `_layers.Layer` has it.
#[derive(FromPyObject)]
pub struct Layer<'py> {
    values: Bound<'py, PyUntypedArray>,
    mask: Option<PyReadonlyArrayDyn<'py, bool>>,
    metadata: Metadata,
}

/// The sides of an array, and what is said of it.
#[derive(FromPyObject)]
pub struct Placed(pub Vec<usize>, Metadata);

impl Placed {
    pub fn into_info(self) -> PyResult<MapInfo> {
        ArrayMetadata::from(self.1).info(shape_of(&self.0)?).or_raise()
    }
}

impl Layer<'_> {
    pub fn into_raster(self) -> PyResult<Raster> {
        fn copy<T: Element + numpy::Element>(
            array: &Bound<PyUntypedArray>,
            mask: Option<&[bool]>,
            metadata: &ArrayMetadata,
        ) -> PyResult<Raster> {
            let values = array.as_any().cast::<PyArrayDyn<T>>()?.try_readonly()?;
            array_raster(shape_of(array.shape())?, values.as_slice()?, mask, metadata).or_raise()
        }
        let mask = self.mask.as_ref().map(|mask| mask.as_slice()).transpose()?;
        let metadata = self.metadata.into();
        by_type!(self.values, copy(&self.values, mask, &metadata))
    }
}

/// Scaled, and NaN where there is no data.
#[pyfunction]
pub fn numbers<'py>(py: Python<'py>, layer: Layer) -> PyResult<Array<'py, f64>> {
    let raster = layer.into_raster()?;
    shaped(py, py.detach(|| raster.numbers()).or_raise()?, &sides(raster.shape()))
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
pub fn refuse_zero(axes: Vec<usize>, is_binary: bool) -> PyResult<()> {
    Err(ambiguous_zero(cell_of(&axes)?, is_binary)).or_raise()
}
