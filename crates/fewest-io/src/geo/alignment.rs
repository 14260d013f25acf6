//! How the cells of one raster lie among those of another on the same grid, which may be flipped, turned or larger.

use fewest::{Cell, Shape};

use super::projection::Transformation;
use crate::Georeference;

/// Centres may differ by this share of a cell.
const SLACK: f64 = 0.01;

/// The other's row and column for our first cell, and what each of our rows and columns adds to them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Alignment {
    first: [i64; 2],
    a_row: [i64; 2],
    a_col: [i64; 2],
}

impl Alignment {
    pub const SAME: Self = Self { first: [0, 0], a_row: [1, 0], a_col: [0, 1] };

    /// `None` if they are not on one grid.
    pub fn between(ours: &Georeference, theirs: &Georeference) -> Option<Self> {
        let among_theirs = |position| theirs.position_of(ours.point_at(position));
        let [first, below, beside] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
            .map(|position| among_theirs(position).map(|axis| i64::from(axis.round() as i32)));
        let step_to = |next: [i64; 2]| [next[0] - first[0], next[1] - first[1]];
        let this = Self { first, a_row: step_to(below), a_col: step_to(beside) };
        let takes_single_steps = [this.a_row, this.a_col].iter().all(|[rows, cols]| rows.abs() + cols.abs() == 1);
        let fits = |cell: Cell| {
            let found = among_theirs([cell.row() as f64, cell.col() as f64]);
            this.apply(cell).into_iter().zip(found).all(|(expected, found)| (expected as f64 - found).abs() <= SLACK)
        };
        let is_on_grid = takes_single_steps && corner_cells(ours.shape).into_iter().all(fits);
        (is_on_grid && !differ_in_system(ours, theirs)).then_some(this)
    }

    fn apply(self, cell: Cell) -> [i64; 2] {
        [0, 1]
            .map(|axis| self.first[axis] + cell.row() as i64 * self.a_row[axis] + cell.col() as i64 * self.a_col[axis])
    }

    /// The other's cell in the place of one of ours, if it has one there.
    pub fn cell_in(self, theirs: Shape, cell: Cell) -> Option<Cell> {
        let [row, col] = self.apply(cell);
        let (row, col) = (row.try_into().ok()?, col.try_into().ok()?);
        let cell = cell.layer().map_or(Cell::new(row, col), |layer| Cell::in_volume(layer, row, col));
        (row < theirs.rows() && col < theirs.cols()).then_some(cell)
    }

    /// Where a position lies on the other grid, for positions that count from the first corner.
    pub fn position(self, [row, col]: [f64; 2]) -> [f64; 2] {
        let of = |terms: [i64; 2], axis: usize| terms[axis] as f64;
        [0, 1].map(|axis| {
            of(self.first, axis) + 0.5 + (row - 0.5) * of(self.a_row, axis) + (col - 0.5) * of(self.a_col, axis)
        })
    }
}

fn corner_cells(shape: Shape) -> [Cell; 4] {
    let [bottom, right] = [shape.rows(), shape.cols()].map(|side| side.saturating_sub(1));
    [(0, 0), (0, right), (bottom, 0), (bottom, right)].map(Cell::from)
}

/// Whether two reference systems put a point apart by more than half a cell. One system has many spellings, so this
/// looks at where a point goes.
fn differ_in_system(ours: &Georeference, theirs: &Georeference) -> bool {
    if ours.system.is_same_as(&theirs.system) {
        return false;
    }
    let middle = ours.middle();
    let Some(transformation) = Transformation::between(&theirs.system, &ours.system, ours.point_at(middle)) else {
        return false;
    };
    let projected = transformation.back(ours.point_at(middle)).map(|point| ours.position_of(point));
    projected.is_none_or(|[row, col]| (row - middle[0]).hypot(col - middle[1]) > 0.5)
}
