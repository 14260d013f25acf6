//! Maps whose opposite sides adjoin.

use super::cell_shape::{CellShape, Side};
use super::steps::Delta;
use crate::base::cell::{Axes, Cell};
use crate::base::error::{Result, require};
use crate::base::names::named;
use crate::base::shape::{Block, Shape};

/// Which sides of a map adjoin.
///
/// ```
/// use fewest::{Grid, Map, Wrap};
/// let ring = Map::builder(Grid::new((1, 9), &[1; 9])?).wrap(Wrap::Cols).build()?;
/// assert_eq!((ring.distance((0, 0), (0, 8))?, "both".parse()), (Some(1.0), Ok(Wrap::Both)));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The last column adjoins the first.
    Cols,
    /// The last row adjoins the first.
    Rows,
    /// Rows and columns both wrap.
    Both,
}

const WRAPS: &[(&str, Wrap)] = &[("cols", Wrap::Cols), ("rows", Wrap::Rows), ("both", Wrap::Both)];
named!(Wrap, "wrap", WRAPS);

/// Which cell lies beside which.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub shape: Shape,
    pub cell_shape: CellShape,
    /// For each axis.
    pub wraps: [bool; 3],
    /// No cell lies beside one of another layer.
    pub has_floors: bool,
}

impl Surface {
    pub fn new(shape: Shape, cell_shape: CellShape, wrap: Option<Wrap>) -> Result<Self> {
        let wraps =
            [false, matches!(wrap, Some(Wrap::Rows | Wrap::Both)), matches!(wrap, Some(Wrap::Cols | Wrap::Both))];
        if let Some((across, _)) = cell_shape.stagger().map(|stagger| stagger.axes()) {
            let lines = if across == 1 { "rows" } else { "columns" };
            let count = shape.sides()[across];
            require!(
                !wraps[across] || count.is_multiple_of(2),
                "every other one of the {lines} is shifted, so they wrap only if their number is even, not {count}"
            );
        }
        Ok(Self { shape, cell_shape, wraps, has_floors: false })
    }

    pub fn is_wrapped(&self) -> bool {
        self.wraps != [false; 3]
    }

    /// The cell that a place stands for, if any.
    #[inline]
    pub fn cell(&self, mut axes: Axes) -> Option<Cell> {
        for (axis, side) in self.shape.sides().into_iter().enumerate() {
            if !(0..side as i64).contains(&axes[axis]) {
                axes[axis] = self.wraps[axis].then(|| axes[axis].rem_euclid(side as i64))?;
            }
        }
        let [layer, row, col] = axes.map(|axis| axis as usize);
        Some(if self.shape.layers().is_some() { Cell::in_volume(layer, row, col) } else { Cell::new(row, col) })
    }

    #[inline]
    pub fn beyond(&self, from: Cell, delta: Delta) -> Option<Cell> {
        self.cell(plus(from.axes(), delta))
    }

    /// A cell and those that touch it.
    pub fn around(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        // The 3×3×3 cells in row-major order, or their middle layer.
        let cube = if self.shape.layers().is_some() && !self.has_floors { 0..27 } else { 9..18 };
        cube.filter_map(move |index| self.beyond(cell, [index / 9 - 1, index / 3 % 3 - 1, index % 3 - 1]))
    }

    /// The cell that has the side which a step to a neighbour crosses, and that side's number.
    pub fn side(&self, from: Cell, delta: Delta) -> Option<(Cell, usize)> {
        let Side { owner, number } = self.cell_shape.side(delta, self.cell_shape.shifts(from.axes()));
        Some((self.beyond(from, owner)?, number))
    }

    /// The sides that two cells share: none, one, or more on a map that wraps after two cells.
    pub fn sides_between(self, a: Cell, b: Cell) -> impl Iterator<Item = (Cell, usize)> {
        let steps = self.cell_shape.neighbours(self.cell_shape.shifts(a.axes()));
        steps
            .filter(move |&delta| a != b && !(self.has_floors && delta[0] != 0) && self.beyond(a, delta) == Some(b))
            .filter_map(move |delta| self.side(a, delta))
    }

    /// The offset from one cell to another, the shorter way round.
    pub fn gap(&self, from: Cell, to: Cell) -> Axes {
        std::array::from_fn(|axis| {
            let gap = to.axes()[axis] - from.axes()[axis];
            let side = self.shape.sides()[axis] as i64;
            if self.wraps[axis] && 2 * gap.abs() > side { gap - gap.signum() * side } else { gap }
        })
    }

    /// The copies of a block, beyond the sides that wrap, that may be nearer to some cell than it is itself.
    pub fn images(&self, block: Block) -> impl Iterator<Item = Block> + use<> {
        let [down, right] = [1, 2].map(|axis| {
            let side = if self.wraps[axis] { self.shape.sides()[axis] as i64 } else { 0 };
            if block.low[axis] + block.high[axis] < side { side } else { -side }
        });
        let shifts = [(down != 0, [0, down, 0]), (right != 0, [0, 0, right]), (down * right != 0, [0, down, right])];
        shifts.into_iter().filter(|(is_needed, _)| *is_needed).map(move |(_, shift)| block.moved(shift))
    }
}

#[inline(always)]
pub(super) fn plus(axes: Axes, delta: Delta) -> Axes {
    std::array::from_fn(|axis| axes[axis] + i64::from(delta[axis]))
}
