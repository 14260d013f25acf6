//! Sizes of maps, and boxes of cells within them.

use std::fmt;

use super::cell::{Axes, Cell};
use super::error::{Error, Result};

/// The size of a map: `(rows, cols)`, or `(layers, rows, cols)` for a volume.
///
/// Slices with one value a cell are in row-major order, layer by layer.
///
/// ```
/// use fewest::{Cell, Shape};
/// let shape = Shape::from((7, 8));
/// assert_eq!(shape.cells(), 56);
/// assert_eq!(shape.index(Cell::new(1, 2)), Some(10));
/// assert_eq!(shape.cell(10), Cell::new(1, 2));
/// assert!(Shape::from((1 << 20, 1 << 20)).check().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    layers: Option<usize>,
    rows: usize,
    cols: usize,
}

impl Shape {
    /// The most cells that a map may have.
    pub const MAX_CELLS: usize = 1_000_000_000;
    /// The most cells along one side of a map.
    pub const MAX_SIDE: usize = 50_000_000;

    /// The number of layers of a volume.
    pub const fn layers(self) -> Option<usize> {
        self.layers
    }

    /// The number of rows.
    pub const fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub const fn cols(self) -> usize {
        self.cols
    }

    /// The number of cells, or `usize::MAX` if it is more.
    pub fn cells(self) -> usize {
        self.layers.unwrap_or(1).saturating_mul(self.rows).saturating_mul(self.cols)
    }

    /// Refuses a size with no cells, or past [`MAX_CELLS`](Self::MAX_CELLS) or
    /// [`MAX_SIDE`](Self::MAX_SIDE). Call it before taking memory for a map.
    pub fn check(self) -> Result<Self> {
        let longest = self.layers.unwrap_or(1).max(self.rows).max(self.cols);
        match self.cells() {
            0 => Err(Error::Empty(self)),
            cells if cells > Self::MAX_CELLS || longest > Self::MAX_SIDE => Err(Error::TooLarge(self)),
            _ => Ok(self),
        }
    }

    /// Where a cell's value is in a row-major slice; `None` off the map.
    #[inline(always)]
    pub fn index(self, cell: Cell) -> Option<usize> {
        let layer = match (cell.layer(), self.layers) {
            (None, None) => 0,
            (Some(layer), Some(layers)) if layer < layers => layer,
            _ => return None,
        };
        (cell.row() < self.rows && cell.col() < self.cols)
            .then(|| (layer * self.rows + cell.row()) * self.cols + cell.col())
    }

    /// The cell at an index of a row-major slice.
    ///
    /// # Panics
    /// If the shape has no cells.
    pub fn cell(self, index: usize) -> Cell {
        let line = index / self.cols;
        let col = index % self.cols;
        match self.layers {
            None => Cell::new(line, col),
            Some(_) => Cell::in_volume(line / self.rows, line % self.rows, col),
        }
    }

    #[doc(hidden)]
    pub fn locate(self, cell: Cell) -> Result<usize> {
        self.index(cell).ok_or(Error::OffMap { cell, shape: self })
    }

    /// Layers (1 on a flat map), rows and columns.
    pub(crate) fn sides(self) -> [usize; 3] {
        [self.layers.unwrap_or(1), self.rows, self.cols]
    }

    /// The cells of a block, as far as they are on the map, in row-major order.
    pub(crate) fn cells_in(self, block: Block) -> impl Iterator<Item = Cell> + Clone {
        let Block { low, high } = block.clipped(self);
        let span = move |axis: usize| low[axis] as usize..high[axis] as usize;
        let cell = move |layer, row, col| match self.layers {
            Some(_) => Cell::in_volume(layer, row, col),
            None => Cell::new(row, col),
        };
        span(0).flat_map(move |layer| span(1).flat_map(move |row| span(2).map(move |col| cell(layer, row, col))))
    }

    /// A cell and those that touch it.
    pub(crate) fn neighbourhood(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        self.cells_in(Block::at(cell.axes()).widened([1; 3]))
    }
}

/// A box of cells, from `low` up to but not including `high`. It may reach past a map's edges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub low: Axes,
    pub high: Axes,
}

impl Block {
    /// One cell.
    pub fn at(axes: Axes) -> Self {
        Self { low: axes, high: axes.map(|axis| axis + 1) }
    }

    /// The least block that holds this one and a cell.
    pub fn including(self, axes: Axes) -> Self {
        Self {
            low: std::array::from_fn(|axis| self.low[axis].min(axes[axis])),
            high: std::array::from_fn(|axis| self.high[axis].max(axes[axis] + 1)),
        }
    }

    pub fn widened(self, margin: Axes) -> Self {
        Self {
            low: std::array::from_fn(|axis| self.low[axis] - margin[axis]),
            high: std::array::from_fn(|axis| self.high[axis] + margin[axis]),
        }
    }

    pub fn moved(self, shift: Axes) -> Self {
        let moved = |corner: Axes| std::array::from_fn(|axis| corner[axis] + shift[axis]);
        Self { low: moved(self.low), high: moved(self.high) }
    }

    /// The part that is on a map.
    pub fn clipped(self, shape: Shape) -> Self {
        let clip = |corner: Axes| std::array::from_fn(|axis| corner[axis].clamp(0, shape.sides()[axis] as i64));
        Self { low: clip(self.low), high: clip(self.high) }
    }

    pub fn sides(self) -> [usize; 3] {
        std::array::from_fn(|axis| (self.high[axis] - self.low[axis]) as usize)
    }

    /// How many layers, rows and columns a cell is away from it.
    #[inline(always)]
    pub fn gap(self, from: Axes) -> Axes {
        std::array::from_fn(|axis| (self.low[axis] - from[axis]).max(from[axis] + 1 - self.high[axis]).max(0))
    }

    pub fn cells(self) -> usize {
        self.sides().into_iter().fold(1, usize::saturating_mul)
    }
}

impl From<(usize, usize)> for Shape {
    fn from((rows, cols): (usize, usize)) -> Self {
        Self { layers: None, rows, cols }
    }
}

impl From<(usize, usize, usize)> for Shape {
    fn from((layers, rows, cols): (usize, usize, usize)) -> Self {
        Self { layers: Some(layers), rows, cols }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(layers) = self.layers {
            write!(f, "{layers}×")?;
        }
        write!(f, "{}×{}", self.rows, self.cols)
    }
}
