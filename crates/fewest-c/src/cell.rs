//! Places, as C has them.

use fewest::internal::memory;
use fewest_io::internal::cell_of;
use fewest_scene::{Frame, Place};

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
    /// The engine's cell, unless a number is negative.
    #[inline]
    pub(crate) fn plain(self) -> Option<fewest::Cell> {
        Some(fewest::Cell::new(self.row.try_into().ok()?, self.col.try_into().ok()?))
    }

    /// The engine's cell, or the error that any front end gives for a negative one.
    #[inline]
    pub(crate) fn checked(self) -> Outcome<fewest::Cell> {
        self.plain().map_or_else(|| Ok(cell_of(&self.numbers(), false)?), Ok)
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

impl From<Cell> for Place {
    #[inline]
    fn from(cell: Cell) -> Self {
        cell.plain().map_or_else(|| Self::Pair(cell.numbers(), Frame::Cells), Self::Cell)
    }
}

/// A negative cell is kept as its numbers, since snapping may bring it onto the map.
pub fn place_of(cells: &[Cell]) -> Outcome<Place> {
    let plain = memory::collect(cells.iter().map_while(|cell| cell.plain()))?;
    if plain.len() == cells.len() {
        return Ok(Place::Cells(plain.into()));
    }
    let numbers = memory::collect(cells.iter().flat_map(|cell| cell.numbers()))?;
    Ok(Place::Numbers { numbers: numbers.into(), each: Some(2), frame: Frame::Cells })
}
