//! Results as NumPy arrays.

use fewest::internal::memory;
use fewest::{Cell, Shape};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{OrRaise, invalid};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

pub fn sides(shape: Shape) -> Vec<usize> {
    shape.layers().into_iter().chain([shape.rows(), shape.cols()]).collect()
}

pub fn axes(cell: Cell) -> impl Iterator<Item = usize> {
    cell.layer().into_iter().chain([cell.row(), cell.col()])
}

pub fn cell_of(axes: &[usize]) -> PyResult<Cell> {
    match *axes {
        [layer, row, col] => Ok(Cell::in_volume(layer, row, col)),
        [row, col] => Ok(Cell::new(row, col)),
        _ => Err(invalid(format!("a cell has 2 or 3 axes, not {}", axes.len()))),
    }
}

/// The cells of an array that has a row for each.
pub fn cells_of(array: &PyReadonlyArray2<usize>) -> PyResult<Vec<Cell>> {
    if array.shape()[1] == 2 {
        return memory::collect(array.as_slice()?.as_chunks().0.iter().map(|&[row, col]| Cell::new(row, col)))
            .or_raise();
    }
    let mut cells = memory::with_capacity(array.shape()[0]).or_raise()?;
    for axes in array.as_slice()?.chunks(array.shape()[1].max(1)) {
        cells.push(cell_of(axes)?);
    }
    Ok(cells)
}

/// Makes a NumPy array of some values, without a copy.
pub fn shaped<'py, T: Element>(py: Python<'py>, values: Vec<T>, sides: &[usize]) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, values).reshape(sides)
}

/// A row for each cell, with so many numbers.
pub fn cell_array<'py>(
    py: Python<'py>,
    cells: impl ExactSizeIterator<Item = Cell>,
    each: usize,
) -> PyResult<Array<'py, i64>> {
    let count = cells.len();
    let mut numbers = memory::with_capacity(each * count).or_raise()?;
    for cell in cells {
        match cell.layer() {
            None => numbers.extend_from_slice(&[cell.row() as i64, cell.col() as i64]),
            Some(_) => numbers.extend(axes(cell).map(|axis| axis as i64)),
        }
    }
    shaped(py, numbers, &[count, each])
}
