//! What a straight line costs: its length in each cell × that cell's cost.

use crate::base::cell::Cell;
use crate::space::layout::At;
use crate::space::moves::Corners;
use crate::space::terrain::Terrain;

/// A row and a column, where whole numbers are the centres of cells. Past a side that wraps, they go on counting.
pub(crate) type Point = [f64; 2];

/// A line that passes a corner by less than this share of its length goes through it.
const AT_A_CORNER: f64 = 1e-13;

#[derive(Clone, Copy)]
pub(crate) struct Ruler<'a>(pub &'a Terrain);

impl Ruler<'_> {
    /// The cost of a straight line; infinite if it enters a wall, leaves the map, or passes a corner as no diagonal
    /// step may. It may be given up on once it is above `most`.
    pub fn cost(self, from: Point, to: Point, most: f64) -> f64 {
        let mut sum = 0.0;
        let is_open = self.walk(from, to, |_, cost| {
            sum += cost;
            sum <= most
        });
        if is_open { sum } else { f64::INFINITY }
    }

    /// The cell at a place, unless it is a wall or off the map.
    #[inline(always)]
    pub fn free(self, [row, col]: [i64; 2]) -> Option<At> {
        let shape = self.0.shape();
        let is_inside = (row as usize) < shape.rows() && (col as usize) < shape.cols();
        let cell =
            if is_inside { Cell::new(row as usize, col as usize) } else { self.0.surface().cell([0, row, col])? };
        Some(self.0.layout().at(cell)).filter(|&at| self.0.is_free(at))
    }

    /// Reports each cell of a line in turn, with the cost of its piece, while `visit` says to go on. Returns whether it
    /// got to the end.
    #[inline(always)]
    pub fn walk(self, from: Point, to: Point, mut visit: impl FnMut(At, f64) -> bool) -> bool {
        let terrain = self.0;
        let gap = [to[0] - from[0], to[1] - from[1]];
        let length_at = |share: f64| {
            let [_, tall, wide] = terrain.spacing_at(from[0] + gap[0] * share);
            ((gap[0] * tall).powi(2) + (gap[1] * wide).powi(2)).sqrt()
        };
        let on_a_plane = terrain.geodesics().is_none().then(|| length_at(0.0));
        let mut place = from.map(|axis| (axis + 0.5).floor() as i64);
        let ahead = gap.map(|axis| if axis < 0.0 { -1 } else { 1 });
        let per_cell = gap.map(|axis| axis.abs().recip());
        // The share of the line at which it leaves a row, or a column.
        let leaves = |place: [i64; 2], axis: usize| {
            ((place[axis] as f64 - from[axis]) * ahead[axis] as f64 + 0.5) * per_cell[axis]
        };
        let mut exits = [leaves(place, 0), leaves(place, 1)];
        let mut done = 0.0;
        loop {
            let Some(at) = self.free(place) else { return false };
            let exit = exits[0].min(exits[1]).min(1.0);
            let length = on_a_plane.unwrap_or_else(|| length_at((done + exit) / 2.0));
            if !visit(at, (exit - done) * length * terrain.cost(at)) {
                return false;
            } else if exit >= 1.0 {
                return true;
            }
            let crosses = exits.map(|share| share <= exit + AT_A_CORNER);
            if crosses == [true; 2] {
                let beside = [[place[0] + ahead[0], place[1]], [place[0], place[1] + ahead[1]]]
                    .map(|place| self.free(place).is_some());
                match terrain.movement().corners {
                    Corners::Never if beside.contains(&false) => return false,
                    Corners::One if !beside.contains(&true) => return false,
                    _ => {}
                }
            }
            for axis in 0..2 {
                if crosses[axis] {
                    place[axis] += ahead[axis];
                    exits[axis] = leaves(place, axis);
                }
            }
            done = exit;
        }
    }
}
