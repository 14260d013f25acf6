//! Whether the straight line between two cells' centres is clear, in exact integers.
//!
//! It is if free cells lead along it from side to side, past no fence. So it may graze a wall's corner, but does not
//! slip between two walls that touch at one.

use super::cell_shape::CellShape;
use super::edges::routes::ways_round;
use super::steps::Delta;
use super::terrain::Terrain;
use super::wrap::plus;
use crate::base::cell::{Axes, Cell};

/// Across the lines of cells, in a unit that makes all corners whole. Along them, that is half a cell.
struct Outline {
    /// The distance from one line to the next.
    pitch: i64,
    /// The distance from a cell's centre to its farthest corner, and to those beside that.
    tip: i64,
    shoulder: i64,
}

const HEXAGON: Outline = Outline { pitch: 3, tip: 2, shoulder: 1 };
const DIAMOND: Outline = Outline { pitch: 1, tip: 1, shoulder: 0 };

struct Line<'a, F> {
    terrain: &'a Terrain,
    is_clear: F,
    /// Beyond the map's sides, where the line goes round them.
    from: Axes,
    to: Axes,
}

/// `is_clear` tells which cells are no walls.
pub(crate) fn sees(terrain: &Terrain, from: Cell, to: Cell, is_clear: impl Fn(Cell) -> bool) -> bool {
    if !is_clear(from) || !is_clear(to) || (terrain.surface().has_floors && from.layer() != to.layer()) {
        return false;
    }
    let gap = terrain.surface().gap(from, to);
    let line =
        Line { terrain, is_clear, from: from.axes(), to: std::array::from_fn(|axis| from.axes()[axis] + gap[axis]) };
    match terrain.surface().cell_shape {
        CellShape::Boxes => line.crosses_boxes(),
        cell_shape => line.crosses_shifted_lines(cell_shape),
    }
}

impl<F: Fn(Cell) -> bool> Line<'_, F> {
    fn can_step(&self, from: Axes, delta: Delta) -> bool {
        let surface = self.terrain.surface();
        surface.cell(plus(from, delta)).is_some_and(&self.is_clear)
            && surface.cell(from).is_some_and(|from| !self.terrain.is_fenced(from, delta))
    }

    fn crosses_boxes(&self) -> bool {
        let lengths: Axes = std::array::from_fn(|axis| (self.to[axis] - self.from[axis]).abs());
        let mut at = self.from;
        while at != self.to {
            // The next side along an axis comes at this share of the line: a numerator, over twice its length.
            let numerator = |axis: usize| 2 * (at[axis] - self.from[axis]).abs() + 1;
            let comes_first =
                |axis: usize| (0..3).all(|other| numerator(axis) * lengths[other] <= numerator(other) * lengths[axis]);
            let delta: Delta =
                std::array::from_fn(|axis| (self.to[axis] - at[axis]).signum() as i32 * i32::from(comes_first(axis)));
            if !self.can_pass(at, delta) {
                return false;
            }
            at = plus(at, delta);
        }
        true
    }

    /// Whether a line can pass through a side, or by some way round a corner.
    fn can_pass(&self, at: Axes, delta: Delta) -> bool {
        if CellShape::Boxes.adjoins(delta, false) {
            return self.can_step(at, delta);
        }
        ways_round(delta).into_iter().any(|way| {
            let mut before = [0; 3];
            way.into_iter().chain([delta]).all(|next| {
                let before = std::mem::replace(&mut before, next);
                self.can_step(plus(at, before), std::array::from_fn(|axis| next[axis] - before[axis]))
            })
        })
    }

    fn crosses_shifted_lines(&self, cell_shape: CellShape) -> bool {
        let (across, along) = cell_shape.stagger().map_or((1, 2), |stagger| stagger.axes());
        let Outline { pitch, tip, shoulder } =
            if matches!(cell_shape, CellShape::Hexagons(_)) { HEXAGON } else { DIAMOND };
        let centre = |axes: Axes| [axes[across] * pitch, cell_shape.in_halves(axes)[along]];
        let [start, end] = [self.from, self.to].map(centre);
        let leftness =
            |point: [i64; 2]| (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0]);
        let leaves_by = |at: Axes, next: Axes| {
            let [here, there] = [at, next].map(centre);
            let [ahead, aside] = [0, 1].map(|axis| (there[axis] - here[axis]).signum());
            let mut corners = if ahead == 0 {
                [[shoulder, aside], [-shoulder, aside]]
            } else {
                [[tip * ahead, 0], [shoulder * ahead, aside]]
            };
            // Each side then runs the same way round its cell.
            if corners[0][0] * corners[1][1] < corners[0][1] * corners[1][0] {
                corners.reverse();
            }
            let [first, second] = corners.map(|corner| leftness([here[0] + corner[0], here[1] + corner[1]]));
            first <= 0 && second >= 0
        };

        // The line touches at most four cells at one point, so only the last few can come again.
        const REMEMBERED: usize = 16;
        let mut found = std::collections::VecDeque::from([self.from]);
        let mut next = 0;
        while let Some(&at) = found.get(next) {
            if at == self.to {
                return true;
            }
            for delta in cell_shape.neighbours(cell_shape.shifts(at)) {
                let neighbour = plus(at, delta);
                if leaves_by(at, neighbour) && !found.contains(&neighbour) && self.can_step(at, delta) {
                    found.push_back(neighbour);
                }
            }
            if next == REMEMBERED {
                found.pop_front();
            } else {
                next += 1;
            }
        }
        false
    }
}
