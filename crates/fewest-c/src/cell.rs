//! Places, as C has them.

use std::borrow::Cow;

use fewest::Shape;
use fewest::internal::memory;
use fewest_io::internal::cell_of;
use fewest_scene::{Frame, Place, Value};

use crate::status::Outcome;

/// A row and a column, from 0. On a map with floors or layers the rows count on through them, so that row r of floor f
/// is f * (the rows of a floor) + r.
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
    pub(crate) fn numbers(self) -> [f64; 2] {
        [self.row.into(), self.col.into()]
    }

    /// The engine's cell on a flat map, unless a number is negative.
    #[inline]
    fn flat(self) -> Option<fewest::Cell> {
        Some(fewest::Cell::new(self.row.try_into().ok()?, self.col.try_into().ok()?))
    }
}

/// Converts between the cells of C, which have no layer, and those of one map. In C, rows count on through the layers.
#[derive(Clone, Copy)]
pub(crate) struct Stacking {
    /// The rows of each layer; `None` on a flat map.
    layer_rows: Option<usize>,
}

impl Stacking {
    pub(crate) const FLAT: Self = Self { layer_rows: None };

    #[inline]
    pub fn of(shape: Shape) -> Self {
        Self { layer_rows: shape.layers().map(|_| shape.rows()) }
    }

    #[inline]
    pub fn is_flat(self) -> bool {
        self.layer_rows.is_none()
    }

    /// A map has fewer than 2³¹ cells, so the numbers fit.
    #[inline]
    pub fn to_c(self, cell: fewest::Cell) -> Cell {
        let rows_above = self.layer_rows.map_or(0, |rows| rows * cell.layer().unwrap_or(0));
        Cell { row: (rows_above + cell.row()) as i32, col: cell.col() as i32 }
    }

    /// The engine's cell, or the error that any front end gives for a negative one.
    #[inline]
    pub fn cell(self, cell: Cell) -> Outcome<fewest::Cell> {
        cell.flat().map_or_else(|| Ok(cell_of(&cell.numbers(), false)?), |flat| Ok(self.layered(flat)))
    }

    #[inline]
    pub fn place(self, cell: Cell) -> Outcome<Place> {
        match cell.flat() {
            Some(flat) => Ok(Place::Cell(self.layered(flat))),
            None if self.is_flat() => Ok(Place::Pair(cell.numbers(), Frame::Cells)),
            None => self.numbered(&cell.numbers()),
        }
    }

    /// A negative cell is kept as its numbers, since snapping may bring it onto the map.
    pub fn places(self, cells: &[Cell]) -> Outcome<Place> {
        let plain = memory::collect(cells.iter().map_while(|cell| cell.flat()).map(|flat| self.layered(flat)))?;
        if plain.len() == cells.len() {
            return Ok(Place::Cells(plain.into()));
        }
        self.numbered(&memory::collect(cells.iter().flat_map(|cell| cell.numbers()))?)
    }

    /// An option's value for this map. Options keep their cells flat, since they are made before their map is known.
    pub fn value(self, value: &Value) -> Outcome<Cow<'_, Value>> {
        let layered = match value {
            _ if self.is_flat() => return Ok(Cow::Borrowed(value)),
            Value::List(items) => {
                Value::List(items.iter().map(|item| Ok(self.value(item)?.into_owned())).collect::<Outcome<_>>()?)
            }
            Value::Place(Place::Cells(cells)) => {
                Place::Cells(memory::collect(cells.iter().map(|&flat| self.layered(flat)))?.into()).into()
            }
            Value::Place(Place::Numbers { numbers, frame: Frame::Cells, .. }) => self.numbered(numbers)?.into(),
            _ => return Ok(Cow::Borrowed(value)),
        };
        Ok(Cow::Owned(layered))
    }

    #[inline]
    fn layered(self, flat: fewest::Cell) -> fewest::Cell {
        self.layer_rows.map_or(flat, |rows| fewest::Cell::in_volume(flat.row() / rows, flat.row() % rows, flat.col()))
    }

    /// The place of some rows and columns, in turn. A negative row lies above the first layer.
    fn numbered(self, pairs: &[f64]) -> Outcome<Place> {
        let (numbers, each) = match self.layer_rows.map(|rows| rows as f64) {
            None => (memory::copy(pairs)?, 2),
            Some(rows) => {
                let layered = |pair: &[f64]| {
                    let layer = (pair[0] / rows).floor().max(0.0);
                    [layer, pair[0] - layer * rows, pair[1]]
                };
                (memory::collect(pairs.chunks_exact(2).flat_map(layered))?, 3)
            }
        };
        Ok(Place::Numbers { numbers: numbers.into(), each: Some(each), frame: Frame::Cells })
    }
}
