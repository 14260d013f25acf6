//! Where a flat map's cells, fences and paths lie in a picture: down and to the right, in cells.

use fewest::internal::CellShape;
use fewest::{Cell, Map, Path};

use super::lines::{on_the_map, positions};

type Point = [f64; 2];

/// The geometry that all pictures of a map share.
pub struct Sketch<'a> {
    map: &'a Map,
    paving: CellShape,
    /// A cell's corners in turn, from its centre.
    pub outline: Vec<Point>,
}

impl<'a> Sketch<'a> {
    /// Cells have the shape that the map's moves give them.
    pub fn of(map: &'a Map) -> Self {
        let paving = CellShape::of(map.moves());
        Self { map, paving, outline: paving.outline() }
    }

    /// Whether the cells are squares in rows and columns.
    pub fn is_square(&self) -> bool {
        self.paving == CellShape::Boxes
    }

    /// The centre of a cell in the picture.
    pub fn centre(&self, cell: Cell) -> Point {
        self.paving.centre(cell)
    }

    /// The least and the greatest corner of the whole.
    pub(super) fn bounds(&self) -> [Point; 2] {
        let [rows, cols] = self.sides();
        let last = [rows.saturating_sub(2), rows - 1]
            .map(|row| [cols.saturating_sub(2), cols - 1].map(|col| Cell::new(row, col)));
        let reach = |axis: usize| self.outline.iter().map(|corner| corner[axis]).fold(0.0, f64::max);
        let farthest = |axis: usize| last.iter().flatten().map(|&cell| self.centre(cell)[axis]).fold(0.0, f64::max);
        [[0, 1].map(|axis| -reach(axis)), [0, 1].map(|axis| farthest(axis) + reach(axis))]
    }

    fn sides(&self) -> [usize; 2] {
        [self.map.shape().rows(), self.map.shape().cols()]
    }

    /// The cell that holds a point, and how far inside its outline that is.
    pub(super) fn cell_at(&self, point: Point) -> Option<(Cell, f64)> {
        let pitch = self.paving.pitch();
        let near = |axis: usize| {
            let before = (point[axis] / pitch[axis + 1]) as usize;
            before.saturating_sub(1)..(before + 2).min(self.sides()[axis])
        };
        let cells = near(0).flat_map(|row| near(1).map(move |col| Cell::new(row, col)));
        cells.map(|cell| (cell, self.depth(cell, point))).find(|&(_, depth)| depth > -1e-9)
    }

    /// Each side's middle lies square to it from the centre.
    fn depth(&self, cell: Cell, point: Point) -> f64 {
        let offset = minus(point, self.centre(cell));
        let sides = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let within = |(a, b): (&Point, &Point)| {
            let middle = [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
            length(middle) - (offset[0] * middle[0] + offset[1] * middle[1]) / length(middle)
        };
        sides.map(within).fold(f64::MAX, f64::min)
    }

    /// The offset in the picture from one cell to another that is a step away, perhaps round a side that wraps.
    fn step(&self, from: Cell, to: Cell, wraps: bool) -> Point {
        let gap = minus(self.centre(to), self.centre(from));
        [0, 1].map(|axis| {
            let whole = self.sides()[axis] as f64 * self.paving.pitch()[axis + 1];
            if wraps && 2.0 * gap[axis].abs() > whole + 1e-9 {
                gap[axis] - whole.copysign(gap[axis])
            } else {
                gap[axis]
            }
        })
    }

    /// The ends of each. One on a side that wraps shows at both.
    pub fn fences(&self) -> Vec<[Point; 2]> {
        let mut lines = Vec::new();
        for (a, b) in self.map.fences() {
            let wraps = length(minus(self.centre(a), self.centre(b))) > 1.0 + 1e-9;
            lines.push(self.side(a, self.step(a, b, wraps)));
            lines.extend(wraps.then(|| self.side(b, self.step(b, a, true))));
        }
        lines
    }

    /// The ends of the side that a step crosses.
    fn side(&self, cell: Cell, step: Point) -> [Point; 2] {
        let mut corners = self.outline.clone();
        corners.sort_unstable_by(|&a, &b| length(minus(a, step)).total_cmp(&length(minus(b, step))));
        [corners[0], corners[1]].map(|corner| [0, 1].map(|axis| self.centre(cell)[axis] + corner[axis]))
    }

    /// The centres of the two ends of each.
    pub fn portals(&self) -> Vec<[Point; 2]> {
        self.map.portals().map(|(from, to, _)| [self.centre(from), self.centre(to)]).collect()
    }

    /// The lines of a path. The pen is lifted at a portal, and at a side that wraps.
    pub fn strokes(&self, path: &Path) -> Vec<Vec<Point>> {
        if path.points().is_some() {
            return on_the_map(&positions(path), self.map.shape());
        }
        let mut strokes = Vec::new();
        let mut stroke = vec![self.centre(path.start())];
        for (number, pair) in path.cells().windows(2).enumerate() {
            let half_way = |from: Cell, to: Cell| {
                [0, 1].map(|axis| self.centre(from)[axis] + self.step(from, to, true)[axis] / 2.0)
            };
            if path.wraps().binary_search(&number).is_ok() {
                stroke.push(half_way(pair[0], pair[1]));
                strokes.push(std::mem::replace(&mut stroke, vec![half_way(pair[1], pair[0])]));
            } else if path.portals().binary_search(&number).is_ok() {
                strokes.push(std::mem::take(&mut stroke));
            }
            stroke.push(self.centre(pair[1]));
        }
        strokes.push(stroke);
        strokes
    }
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn length([down, right]: Point) -> f64 {
    (down * down + right * right).sqrt()
}
