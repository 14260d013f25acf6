//! The outlines of Tiled's objects, in a level or in a tile's collision editor.

use std::f64::consts::TAU;

use serde_json::Value;

use crate::raster::formats::json_tree::{list, real};

pub(super) type Point = [f64; 2];

/// The tolerance of a shape's edge, in pixels. A shape includes its edge, so that half a tile covers the tile's centre.
const SLACK: f64 = 1e-6;
/// An ellipse is a polygon with this many corners.
const CORNERS_OF_ELLIPSE: usize = 64;

/// A polygon or a polyline.
#[derive(Clone)]
pub(super) struct Shape {
    corners: Vec<Point>,
    is_closed: bool,
}

fn point(tree: &Value) -> Point {
    ["x", "y"].map(|axis| real(&tree[axis]))
}

pub(super) fn size_of(object: &Value) -> Point {
    ["width", "height"].map(|side| real(&object[side]))
}

pub(super) fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

/// Turns a point clockwise about an object's origin, by the object's rotation.
pub(super) fn turned(object: &Value, [x, y]: Point) -> Point {
    let (sin, cos) = real(&object["rotation"]).to_radians().sin_cos();
    [x * cos - y * sin, x * sin + y * cos]
}

/// The least and the greatest corner of the box around some points.
pub(super) fn box_around(points: &[Point]) -> [Point; 2] {
    [f64::min, f64::max]
        .map(|pick| [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)))
}

impl Shape {
    pub fn rectangle([width, height]: Point) -> Self {
        Self { corners: vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]], is_closed: true }
    }

    /// A box whose corners are quarters of an ellipse with these radii.
    fn rounded(size: Point, radii: Point) -> Self {
        let corner = |index: usize| {
            let (sin, cos) = (TAU * index as f64 / CORNERS_OF_ELLIPSE as f64).sin_cos();
            let reach =
                |axis: usize, share: f64| (size[axis] / 2.0 - radii[axis]).copysign(share) + radii[axis] * share;
            [size[0] / 2.0 + reach(0, cos), size[1] / 2.0 + reach(1, sin)]
        };
        Self { corners: (0..CORNERS_OF_ELLIPSE).map(corner).collect(), is_closed: true }
    }

    /// The outline of an object that is no tile; `None` for a point or a text.
    pub fn of(object: &Value) -> Option<Self> {
        let size @ [width, height] = size_of(object);
        let corners: Vec<Point> = list(object, "polygon").iter().chain(list(object, "polyline")).map(point).collect();
        let has = |name: &str| !object[name].is_null() && object[name] != false;
        let shape = if !corners.is_empty() {
            let is_closed = has("polygon") || (corners.len() > 3 && corners.first() == corners.last());
            Self { corners, is_closed }
        } else if has("point") || has("text") || size == [0.0; 2] {
            return None;
        } else if has("ellipse") {
            Self::rounded(size, [width / 2.0, height / 2.0])
        } else if has("capsule") {
            Self::rounded(size, [width.min(height) / 2.0; 2])
        } else {
            Self::rectangle(size)
        };
        Some(shape.mapped(|corner| plus(point(object), turned(object, corner))))
    }

    pub fn mapped(&self, map: impl Fn(Point) -> Point) -> Self {
        Self { corners: self.corners.iter().copied().map(map).collect(), is_closed: self.is_closed }
    }

    pub fn bounds(&self) -> [Point; 2] {
        box_around(&self.corners)
    }

    pub fn middle(&self) -> Point {
        let [low, high] = self.bounds();
        [0, 1].map(|axis| low[axis].midpoint(high[axis]))
    }

    pub fn sides(&self) -> impl Iterator<Item = [Point; 2]> {
        let count = self.corners.len() - usize::from(!self.is_closed);
        (0..count).map(|index| [self.corners[index], self.corners[(index + 1) % self.corners.len()]])
    }

    pub fn covers(&self, point @ [x, y]: Point) -> bool {
        // A ray from inside crosses an odd number of sides.
        let crosses =
            |[a, b]: &[Point; 2]| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
        (self.is_closed && self.sides().filter(crosses).count() % 2 == 1)
            || self.sides().any(|side| touches(side, point))
    }
}

/// Which side of a line a point is on, times the line's length and the point's distance from it.
fn cross([a, b]: [Point; 2], point: Point) -> f64 {
    (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
}

fn touches(side @ [a, b]: [Point; 2], point: Point) -> bool {
    let is_between = |axis: usize| (a[axis].min(b[axis]) - SLACK..=a[axis].max(b[axis]) + SLACK).contains(&point[axis]);
    is_between(0) && is_between(1) && cross(side, point).abs() <= SLACK * (b[0] - a[0]).hypot(b[1] - a[1])
}

/// Whether a side of a shape lies across a step, or ends on it.
pub(super) fn blocks(side: [Point; 2], step: [Point; 2]) -> bool {
    let parts = |line: [Point; 2], [a, b]: [Point; 2]| cross(line, a) * cross(line, b) < 0.0;
    (parts(side, step) && parts(step, side)) || side.into_iter().any(|end| touches(step, end))
}
