//! An any-angle path as its bends, and as the cells that it crosses.

use crate::base::memory::{self, Allocated};
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::views::sight::Point;

#[derive(Default)]
pub(crate) struct Polyline {
    /// The line's points, from the goal back.
    pub(super) points: Vec<Point>,
}

impl Polyline {
    /// The ends and bends from the start on, as rows and columns, without the points that lie on a straight line.
    pub fn bends(&self) -> Allocated<Vec<[f64; 2]>> {
        let points = &self.points;
        let is_end = |index: usize| index == 0 || index + 1 == points.len();
        let is_bend = |index: usize| {
            let [a, b, c] = [points[index - 1], points[index], points[index + 1]];
            (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
        };
        let kept = (0..points.len()).rev().filter(|&index| is_end(index) || is_bend(index));
        memory::collect(kept.map(|index| points[index].map(|axis| (axis - 1) as f64 / 2.0)))
    }

    /// Fills `trail` with the free cells that the path crosses or runs along, from the goal back.
    pub fn trace(&self, terrain: &Terrain, trail: &mut Vec<At>) -> Allocated<()> {
        trail.clear();
        trail.push(cell_at(terrain, self.points[0].map(|axis| axis / 2)));
        for pair in self.points.windows(2) {
            trace_line(terrain, pair[0], pair[1], trail)?;
        }
        trail.dedup();
        Ok(())
    }
}

/// The cell may lie in the border.
fn cell_at(terrain: &Terrain, [row, col]: [i64; 2]) -> At {
    let layout = terrain.layout();
    (layout.first as i64 + row * layout.stride as i64 + col) as At
}

fn trace_line(terrain: &Terrain, from: Point, to: Point, trail: &mut Vec<At>) -> Allocated<()> {
    let delta = [to[0] - from[0], to[1] - from[1]];
    // Along each axis: the cell being crossed, and how far its far edge is from the line's beginning.
    let mut cell = [0, 1].map(|axis| (from[axis] - i64::from(delta[axis] < 0)).div_euclid(2));
    let mut edges = from.map(|axis| 2 - axis % 2);
    loop {
        // A line along an edge has a cell on either side, of which one may be a wall.
        let other_side = [0, 1].map(|axis| cell[axis] - i64::from(delta[axis] == 0));
        let at = cell_at(terrain, cell);
        memory::push(trail, if terrain.is_free(at) { at } else { cell_at(terrain, other_side) })?;

        let times = [edges[0] * delta[1].abs(), edges[1] * delta[0].abs()];
        let crosses = [0, 1].map(|axis| edges[axis] < delta[axis].abs() && times[axis] <= times[1 - axis]);
        if crosses == [false; 2] {
            return Ok(());
        }
        for axis in (0..2).filter(|&axis| crosses[axis]) {
            cell[axis] += delta[axis].signum();
            edges[axis] += 2;
        }
    }
}
