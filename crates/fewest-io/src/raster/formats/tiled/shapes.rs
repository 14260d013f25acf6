//! The outlines of Tiled's objects, in a level or in a tile's collision editor.

use serde_json::Value;

use crate::raster::formats::json_tree::{list, real};

pub(super) type Point = [f64; 2];

pub(super) struct Shape {
    origin: Point,
    /// Of its clockwise turn about the origin.
    sin_cos: (f64, f64),
    /// The corners of its box before that turn, from the origin.
    low: Point,
    high: Point,
    outline: Outline,
}

enum Outline {
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
    Line,
    /// A point, or a text.
    Mark,
}

fn box_around(points: impl Iterator<Item = Point> + Clone) -> [Point; 2] {
    [f64::min, f64::max]
        .map(|pick| [0, 1].map(|axis| points.clone().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)))
}

impl Shape {
    pub fn of(object: &Value) -> Self {
        let point = |tree: &Value| ["x", "y"].map(|axis| real(&tree[axis]));
        let [width, height] = ["width", "height"].map(|side| real(&object[side]));
        let corners: Vec<Point> = list(object, "polygon").iter().chain(list(object, "polyline")).map(point).collect();
        let has = |name: &str| !object[name].is_null() && object[name] != false;
        let [low, high] = if !corners.is_empty() {
            box_around(corners.iter().copied())
        } else if has("gid") {
            // A tile stands on its origin.
            [[0.0, -height], [width, 0.0]]
        } else {
            [[0.0; 2], [width, height]]
        };
        let is_closed = corners.len() > 3 && corners.first() == corners.last();
        let outline =
            match ["polygon", "polyline", "point", "text", "ellipse", "capsule"].into_iter().find(|kind| has(kind)) {
                Some("polyline") if !is_closed => Outline::Line,
                Some("polygon" | "polyline") => Outline::Polygon(corners),
                Some("point" | "text") => Outline::Mark,
                _ if (width, height) == (0.0, 0.0) => Outline::Mark,
                Some("ellipse") => Outline::Ellipse,
                Some(_) => Outline::Capsule,
                None => Outline::Rectangle,
            };
        Self { origin: point(object), sin_cos: real(&object["rotation"]).to_radians().sin_cos(), low, high, outline }
    }

    pub fn shifted(self, [right, down]: Point) -> Self {
        Self { origin: [self.origin[0] + right, self.origin[1] + down], ..self }
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.outline, Outline::Mark)
    }

    fn placed(&self, [x, y]: Point) -> Point {
        let (sin, cos) = self.sin_cos;
        [self.origin[0] + x * cos - y * sin, self.origin[1] + x * sin + y * cos]
    }

    pub fn middle(&self) -> Point {
        self.placed([0, 1].map(|axis| (self.low[axis] + self.high[axis]) / 2.0))
    }

    /// The least and the greatest corner.
    pub fn bounds(&self) -> [Point; 2] {
        let [[left, top], [right, bottom]] = [self.low, self.high];
        box_around(
            [[left, top], [right, top], [left, bottom], [right, bottom]].map(|corner| self.placed(corner)).into_iter(),
        )
    }

    /// A shape includes its edge, so that half a tile covers the tile's centre.
    pub fn covers(&self, point: Point) -> bool {
        const SLACK: f64 = 1e-6;
        let (sin, cos) = self.sin_cos;
        let [x, y] = [0, 1].map(|axis| point[axis] - self.origin[axis]);
        let own = [x * cos + y * sin, y * cos - x * sin];
        let half = [0, 1].map(|axis| (self.high[axis] - self.low[axis]) / 2.0);
        let off_middle = [0, 1].map(|axis| (own[axis] - self.low[axis] - half[axis]).abs());
        match &self.outline {
            Outline::Line | Outline::Mark => false,
            _ if (0..2).any(|axis| off_middle[axis] > half[axis] + SLACK) => false,
            Outline::Rectangle => true,
            Outline::Ellipse => (off_middle[0] / half[0]).hypot(off_middle[1] / half[1]) <= 1.0 + SLACK,
            Outline::Capsule => {
                let radius = half[0].min(half[1]);
                let [x, y] = [0, 1].map(|axis| (off_middle[axis] - half[axis] + radius).max(0.0));
                x.hypot(y) <= radius + SLACK
            }
            Outline::Polygon(corners) => {
                let nudges = [[SLACK, 0.0], [-SLACK, 0.0], [0.0, SLACK], [0.0, -SLACK]];
                nudges.iter().any(|[x, y]| is_inside(corners, [own[0] + x, own[1] + y]))
            }
        }
    }
}

/// A ray from inside crosses an odd number of sides.
fn is_inside(corners: &[Point], [x, y]: Point) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses =
        |(a, b): &(&Point, &Point)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    sides.filter(crosses).count() % 2 == 1
}
