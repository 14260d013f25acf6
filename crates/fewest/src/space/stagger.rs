//! Grids in which every other line is shifted by half a cell.

use crate::base::cell::Axes;

/// Which lines are shifted: rows to the right, or columns down. They count from 0.
///
/// ```
/// use fewest::{Grid, Map, Moves, Stagger};
/// let map = Map::builder(Grid::new((2, 2), &[1; 4])?).moves(Moves::Staggered(Stagger::OddRows)).build()?;
/// assert_eq!((map.distance((1, 0), (0, 1))?, map.distance((0, 0), (0, 1))?), (Some(1.0), Some(2.0)));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    /// Rows 1, 3, 5 and so on.
    OddRows,
    /// Rows 0, 2, 4 and so on.
    EvenRows,
    /// Columns 1, 3, 5 and so on.
    OddCols,
    /// Columns 0, 2, 4 and so on.
    EvenCols,
}

impl Stagger {
    /// Among layers, rows and columns: the axis that counts the lines, and the one along which they are shifted.
    pub(crate) fn axes(self) -> (usize, usize) {
        match self {
            Self::OddRows | Self::EvenRows => (1, 2),
            Self::OddCols | Self::EvenCols => (2, 1),
        }
    }

    #[inline(always)]
    pub(crate) fn shifts(self, [_, row, col]: Axes) -> bool {
        match self {
            Self::OddRows => row & 1 == 1,
            Self::EvenRows => row & 1 == 0,
            Self::OddCols => col & 1 == 1,
            Self::EvenCols => col & 1 == 0,
        }
    }
}
