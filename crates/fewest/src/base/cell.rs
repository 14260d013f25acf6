//! Places on a map.

use std::fmt;

/// The layer of every cell of a flat map.
const FLAT: u32 = u32::MAX;

/// A layer, a row and a column, or a difference of two such.
pub(crate) type Axes = [i64; 3];

/// A place on a map: `row,col` from 0 at the top left, or `layer,row,col` in a volume.
///
/// ```
/// use fewest::Cell;
/// let cell = Cell::new(1, 6);
/// assert_eq!((cell.row(), cell.col(), cell.layer()), (1, 6, None));
/// assert_eq!(Cell::from((4, 1, 6)).to_string(), "4,1,6");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    layer: u32,
    row: u32,
    col: u32,
}

/// Saturates, so that a huge number stays off every map instead of wrapping onto one.
const fn narrow(number: usize) -> u32 {
    if number < FLAT as usize { number as u32 } else { FLAT - 1 }
}

impl Cell {
    /// This cell, moved by a step that stays on the map.
    #[inline(always)]
    pub(crate) fn moved(self, [layers, rows, cols]: [i32; 3]) -> Self {
        let along = |place: usize, cells: i32| place.wrapping_add_signed(cells as isize);
        let (row, col) = (along(self.row(), rows), along(self.col(), cols));
        self.layer().map_or(Self::new(row, col), |layer| Self::in_volume(along(layer, layers), row, col))
    }

    /// Whether the step from one cell to this is the same as that from this to another.
    #[inline(always)]
    pub(crate) fn is_midway(self, from: Self, to: Self) -> bool {
        let along = |axis: fn(Self) -> u32| axis(self).wrapping_sub(axis(from)) == axis(to).wrapping_sub(axis(self));
        along(|cell| cell.row) && along(|cell| cell.col) && along(|cell| cell.layer)
    }

    /// A cell of a flat map.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { layer: FLAT, row: narrow(row), col: narrow(col) }
    }

    /// A cell of a volume.
    pub const fn in_volume(layer: usize, row: usize, col: usize) -> Self {
        Self { layer: narrow(layer), row: narrow(row), col: narrow(col) }
    }

    /// The layer, in a volume.
    pub const fn layer(self) -> Option<usize> {
        if self.layer == FLAT { None } else { Some(self.layer as usize) }
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> usize {
        self.col as usize
    }

    /// Layer (0 on a flat map), row and column, ready for subtraction.
    pub(crate) fn axes(self) -> Axes {
        [self.layer().unwrap_or(0) as i64, self.row.into(), self.col.into()]
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self::new(row, col)
    }
}

impl From<(usize, usize, usize)> for Cell {
    fn from((layer, row, col): (usize, usize, usize)) -> Self {
        Self::in_volume(layer, row, col)
    }
}

impl From<&Cell> for Cell {
    fn from(cell: &Cell) -> Self {
        *cell
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(layer) = self.layer() {
            write!(f, "{layer},")?;
        }
        write!(f, "{},{}", self.row, self.col)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({self})")
    }
}
