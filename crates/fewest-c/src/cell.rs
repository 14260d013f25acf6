//! Places, as C has them.

use fewest::internal::memory;
use fewest_io::scene::{Frame, Place};
use fewest_io::{MapInfo, Naming};

use crate::status::Outcome;

/// A row and a column, from 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: i32,
    pub col: i32,
}

/// A row and a column with fractions. The centres of cells are whole numbers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Position {
    pub row: f64,
    pub col: f64,
}

/// A place in the units of a map's file.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Cell {
    /// The engine's, unless it is negative.
    #[inline]
    pub(crate) fn plain(self) -> Option<fewest::Cell> {
        Some(fewest::Cell::new(self.row.try_into().ok()?, self.col.try_into().ok()?))
    }

    /// The same, or the error that any front end gives.
    #[inline]
    pub(crate) fn within(self, shape: fewest::Shape) -> Outcome<fewest::Cell> {
        self.plain().map_or_else(|| Ok(MapInfo::of_array(shape).cell(&self.numbers(), Naming::default())?), Ok)
    }

    pub(crate) fn numbers(self) -> [f64; 2] {
        [self.row.into(), self.col.into()]
    }
}

impl From<fewest::Cell> for Cell {
    /// A map has fewer than 2³¹ cells.
    #[inline]
    fn from(cell: fewest::Cell) -> Self {
        Self { row: cell.row() as i32, col: cell.col() as i32 }
    }
}

pub fn numbers_of(cells: &[Cell]) -> Outcome<Vec<f64>> {
    Ok(memory::collect(cells.iter().flat_map(|cell| cell.numbers()))?)
}

pub fn places_of(cells: &[Cell]) -> Outcome<Vec<Place>> {
    Ok(vec![Place::Numbers { numbers: numbers_of(cells)?, each: 2, frame: Frame::Cells }])
}

/// The engine's, unless any is negative, or there is no memory for them.
#[inline]
pub fn plain_cells(cells: &[Cell]) -> Option<Vec<fewest::Cell>> {
    let mut plain = memory::with_capacity(cells.len()).ok()?;
    for cell in cells {
        plain.push(cell.plain()?);
    }
    Some(plain)
}
