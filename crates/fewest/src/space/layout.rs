//! The padded layout: a border of walls as wide as the longest step, so that no loop tests for an edge.

use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;

/// A cell's index in the padded layout.
pub(crate) type At = u32;

/// The row and the column of a cell of a flat map.
pub(crate) type Place = [i64; 2];

/// Vector loads may run this far past the last row.
const SLACK: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub shape: Shape,
    /// The offset from a cell to the one below it. A row's right border is the next row's left one.
    pub stride: usize,
    /// The offset from a cell to the one in the next layer.
    pub plane: usize,
    /// The index of the first cell.
    pub first: usize,
    pub len: usize,
}

impl Layout {
    pub fn new(shape: Shape, border: usize) -> Result<Self> {
        // In 64 bits, since a `usize` may be too short for what is about to be refused.
        let [layers, rows, cols] = shape.sides().map(|side| side as u64);
        let border = border as u64;
        let stride = cols + border;
        let plane = (rows + border) * stride;
        let (first, inside) = match shape.layers() {
            None => (border * (stride + 1), rows * stride),
            Some(_) => (border * (plane + stride + 1), layers * plane),
        };
        let len = 2 * first + inside + SLACK as u64;
        require!(
            len < At::MAX.into(),
            "a map of {shape} cells, with a border as wide as its longest step, is past the limit of 2^32 cells"
        );
        Ok(Self { shape, stride: stride as usize, plane: plane as usize, first: first as usize, len: len as usize })
    }

    /// The corners of a flat map's cells, each at the place of the cell after it. It has no border.
    pub fn of_corners(cells: Shape) -> Self {
        let shape = Shape::from((cells.rows() + 1, cells.cols() + 1));
        Self { shape, stride: shape.cols(), plane: shape.cells(), first: 0, len: shape.cells() }
    }

    /// A volume's layers as one flat map, in which the border between two layers is rows of walls.
    pub fn stacked(self) -> Self {
        let rows_before_last = (self.shape.sides()[0] - 1) * (self.plane / self.stride);
        Self { shape: (rows_before_last + self.shape.rows(), self.shape.cols()).into(), ..self }
    }

    /// The index of a place on a flat map; `None` off it.
    #[inline]
    pub fn at_place(&self, [row, col]: Place) -> Option<At> {
        let is_inside = (row as u64) < self.shape.rows() as u64 && (col as u64) < self.shape.cols() as u64;
        is_inside.then(|| self.at(Cell::new(row as usize, col as usize)))
    }

    /// The length under moves to neighbours alone, which are the usual ones.
    pub fn usual_len(shape: Shape) -> usize {
        Self::new(shape, 1).map_or(shape.cells(), |layout| layout.len)
    }

    /// The index of a cell that is on the map.
    #[inline]
    pub fn at(&self, cell: Cell) -> At {
        (self.first + cell.layer().unwrap_or(0) * self.plane + cell.row() * self.stride + cell.col()) as At
    }

    #[inline]
    pub fn locate(&self, cell: Cell) -> Result<At> {
        self.shape.locate(cell).map(|_| self.at(cell))
    }

    #[inline]
    pub fn cell(&self, at: At) -> Cell {
        let inside = at - self.first as At;
        let stride = self.stride as At;
        let plane = self.plane as At;
        match self.shape.layers() {
            None => Cell::new((inside / stride) as usize, (inside % stride) as usize),
            Some(_) => {
                let flat = inside % plane;
                Cell::in_volume((inside / plane) as usize, (flat / stride) as usize, (flat % stride) as usize)
            }
        }
    }

    /// The cells of a trail, from its last on.
    pub fn cells_back(&self, trail: &[At]) -> Allocated<Vec<Cell>> {
        let (first, stride) = (self.first as At, self.stride as At);
        // A quotient of 32-bit numbers is exact this way, and has no division to wait for.
        let reciprocal = u128::from(u64::MAX / u64::from(stride)) + 1;
        let flat = |&at: &At| {
            let row = ((u128::from(at - first) * reciprocal) >> 64) as At;
            Cell::new(row as usize, (at - first - row * stride) as usize)
        };
        match self.shape.layers() {
            None if usize::BITS == 64 => memory::collect(trail.iter().rev().map(flat)),
            _ => memory::collect(trail.iter().rev().map(|&at| self.cell(at))),
        }
    }

    #[inline(always)]
    pub fn place(&self, at: At) -> Place {
        let inside = at - self.first as At;
        let stride = self.stride as At;
        [inside / stride, inside % stride].map(i64::from)
    }

    /// Where a cell that is on the map stands in an unpadded slice.
    #[inline]
    pub fn unpadded(&self, at: At) -> usize {
        let [layer, row, col] = self.cell(at).axes().map(|axis| axis as usize);
        (layer * self.shape.rows() + row) * self.shape.cols() + col
    }

    pub fn offset(&self, [layers, rows, cols]: [i32; 3]) -> isize {
        layers as isize * self.plane as isize + rows as isize * self.stride as isize + cols as isize
    }

    /// The index of each row's first cell.
    pub fn row_starts(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + use<> {
        let Self { shape, stride, plane, first, .. } = *self;
        let rows = shape.rows();
        let flat = shape.layers().is_none();
        (0..shape.layers().unwrap_or(1) * rows)
            .map(move |line| first + if flat { line * stride } else { line / rows * plane + line % rows * stride })
    }

    /// Every cell of the map, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = At> + use<> {
        let cols = self.shape.cols();
        self.row_starts().flat_map(move |start| start as At..(start + cols) as At)
    }

    /// Cells from all over the map.
    pub fn sample(&self, size: usize) -> impl Iterator<Item = At> {
        // Multiples of the golden ratio spread evenly, and fall in step with no pattern on the map.
        const GOLDEN: f64 = 0.618_033_988_75;
        (0..size).map(move |index| {
            let share = (index as f64 * GOLDEN).fract();
            self.at(self.shape.cell((share * self.shape.cells() as f64) as usize))
        })
    }

    /// Spreads row-major values into this layout, in place.
    pub fn pad<T: Copy>(&self, values: &mut Vec<T>, border: T) -> Allocated<()> {
        let cols = self.shape.cols();
        memory::grow(values, self.len, border)?;
        let mut end = self.len;
        for (line, start) in self.row_starts().enumerate().rev() {
            values.copy_within(line * cols..(line + 1) * cols, start);
            values[start + cols..end].fill(border);
            end = start;
        }
        values[..end].fill(border);
        Ok(())
    }

    /// Undoes [`pad`](Self::pad), in place.
    pub fn unpad<T: Copy>(&self, values: &mut Vec<T>) {
        let cols = self.shape.cols();
        for (line, start) in self.row_starts().enumerate() {
            values.copy_within(start..start + cols, line * cols);
        }
        values.truncate(self.shape.cells());
    }
}

/// The cell at an offset from another. The border keeps it inside the layout.
#[inline(always)]
pub(crate) fn shifted(at: At, offset: isize) -> At {
    at.wrapping_add(offset as At)
}
