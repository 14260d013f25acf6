//! Where a file's lines run on the map. A line is straight in its own system, and so may be a curve in the map's.

use fewest::internal::memory;

use super::coverage::Position;
use super::reprojection::Reprojection;
use crate::Georeference;
use crate::error::{Result, fail};

type Point = [f64; 2];
/// The least and the greatest corner.
type Bounds = [Point; 2];

const EVERYWHERE: Bounds = [[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]];
/// The surroundings are found from so many points along each side of the map.
const SAMPLES: usize = 17;
/// How closely a curve is followed, in cells. A curve is followed to within this.
const TOLERANCE: f64 = 0.01;
/// The longest straight piece, in cells. A longer piece is halved even if its middle lies on it, since a curve may bend
/// both ways.
const LONGEST_PIECE: f64 = 64.0;
/// The shortest piece that may be halved, in cells. A shorter piece is taken as straight.
const SHORTEST_PIECE: f64 = 2.0;
const MOST_HALVINGS: u32 = 16;

pub(super) struct Tracer<'a> {
    world: &'a Georeference,
    pub reprojection: Reprojection,
    /// Boxes around the map in the file's system. Far beyond them a projection fails, or folds back over the map.
    pub surroundings: Vec<Bounds>,
}

fn bounds_of(points: impl Iterator<Item = Point> + Clone) -> Bounds {
    [(f64::min as fn(f64, f64) -> f64, f64::INFINITY), (f64::max, f64::NEG_INFINITY)]
        .map(|(pick, first)| [0, 1].map(|axis| points.clone().map(|point| point[axis]).fold(first, pick)))
}

/// A longitude as the one of its forms that is nearest to another.
fn near(longitude: f64, other: f64) -> f64 {
    longitude - 360.0 * ((longitude - other) / 360.0).round()
}

fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

fn gap(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a Georeference, reprojection: Reprojection) -> Self {
        let mut this = Self { world, reprojection, surroundings: vec![EVERYWHERE] };
        if this.reprojection.moves_points()
            && let Some(boxes) = this.boxes_around_map()
        {
            this.surroundings = boxes;
        }
        this
    }

    /// `None` if some of the map has no place in the file's system.
    fn boxes_around_map(&self) -> Option<Vec<Bounds>> {
        let sides = [self.world.shape.rows(), self.world.shape.cols()].map(|side| side as f64);
        let margins = sides.map(|side| 2.0 + side / 100.0);
        let sample = |index: usize| {
            let along = |axis: usize, sample: usize| {
                (sides[axis] + 2.0 * margins[axis]) * sample as f64 / (SAMPLES - 1) as f64 - margins[axis]
            };
            let position = [along(0, index / SAMPLES), along(1, index % SAMPLES)];
            let point = self.reprojection.back(self.world.corner(position[0], position[1]))?;
            (gap(self.position(point, position).ok()?, position) < 0.5).then_some(point)
        };
        let points: Vec<Point> = (0..SAMPLES * SAMPLES).map(sample).collect::<Option<_>>()?;
        let in_degrees = self.reprojection.starts_in_degrees();
        let middle = points[points.len() / 2][0];
        let [mut low, mut high] =
            bounds_of(points.iter().map(|&[x, y]| [if in_degrees { near(x, middle) } else { x }, y]));
        if !in_degrees || high[0] - low[0] < 300.0 {
            let turns: &[f64] = if in_degrees { &[0.0, 360.0, -360.0] } else { &[0.0] };
            return Some(turns.iter().map(|turn| [low, high].map(|[x, y]| [x + turn, y])).collect());
        }
        // The map goes round the world, or has a pole in it.
        [low[0], high[0]] = [f64::NEG_INFINITY, f64::INFINITY];
        let has_pole =
            |latitude| self.reprojection.reproject([0.0, latitude]).is_some_and(|pole| self.world.cell(pole).is_ok());
        low[1] = if has_pole(-90.0) { -90.0 } else { low[1] };
        high[1] = if has_pole(90.0) { 90.0 } else { high[1] };
        Some(vec![[low, high]])
    }

    /// A point's rows and columns from the map's corner. A longitude takes the form that lies nearest to `before`.
    fn position(&self, point @ [x, y]: Point, before: Position) -> Result<Position> {
        let position = self.reprojection.reproject(point).map(|[x, y]| {
            let wraps = self.world.in_degrees() && self.reprojection.moves_points();
            self.world.cells_to([if wraps { near(x, self.world.corner(before[0], before[1])[0]) } else { x }, y])
        });
        match position.filter(|position| position.iter().all(|axis| axis.abs() < 1e100)) {
            Some(position) => Ok(position),
            None => fail!(
                "the point {x},{y} has no place in the map's reference system; clip the file to the map, as with ogr2ogr -clipsrc"
            ),
        }
    }

    /// The positions of the points that lie within a box.
    pub fn points(&self, points: &[Point], [low, high]: Bounds) -> Result<Vec<Position>> {
        let is_within = |point: &&Point| (0..2).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        points.iter().filter(is_within).map(|&point| self.position(point, self.world.middle())).collect()
    }

    /// The positions along a line or a ring. What lies beyond a box runs along the box's sides, which are off the map.
    pub fn line(&self, points: &[Point], is_ring: bool, bounds @ [low, high]: Bounds) -> Result<Vec<Position>> {
        let [least, greatest] = bounds_of(points.iter().copied());
        if !self.reprojection.moves_points() {
            return self.points(points, bounds);
        } else if (0..2).any(|axis| greatest[axis] < low[axis] || high[axis] < least[axis]) {
            return Ok(Vec::new());
        }
        let clamped = |point: Point| [0, 1].map(|axis| point[axis].clamp(low[axis], high[axis]));
        let mut last = clamped(points[0]);
        let mut line = vec![self.position(last, self.world.middle())?];
        let ends = points[1..].iter().chain(points.first().filter(|_| is_ring));
        for (&from, &to) in points.iter().zip(ends) {
            let crossing = |(side, axis): (Point, usize)| (side[axis] - from[axis]) / (to[axis] - from[axis]);
            let mut shares = [(low, 0), (low, 1), (high, 0), (high, 1)].map(crossing);
            shares.sort_unstable_by(f64::total_cmp);
            let crossings =
                shares.into_iter().filter(|&share| 0.0 < share && share < 1.0).map(|share| between(from, to, share));
            for next in crossings.chain([to]).map(clamped) {
                self.follow([last, next], MOST_HALVINGS, &mut line)?;
                last = next;
            }
        }
        self.close_over_pole(&mut line, is_ring)?;
        Ok(line)
    }

    /// Adds the positions from a line's last, which is that of the first end, to the second end.
    fn follow(&self, [from, to]: [Point; 2], halvings: u32, line: &mut Vec<Position>) -> Result<()> {
        let start = line[line.len() - 1];
        let end = self.position(to, start)?;
        let middle = between(from, to, 0.5);
        // A line that goes right round the world ends where it began.
        let is_wide = self.reprojection.starts_in_degrees() && (to[0] - from[0]).abs() > 10.0;
        let is_bent =
            || Ok::<_, crate::Error>(gap(self.position(middle, start)?, between(start, end, 0.5)) > TOLERANCE);
        let length = gap(start, end);
        if halvings > 0 && (is_wide || length > LONGEST_PIECE || (length > SHORTEST_PIECE && is_bent()?)) {
            self.follow([from, middle], halvings - 1, line)?;
            return self.follow([middle, to], halvings - 1, line);
        }
        Ok(memory::push(line, end)?)
    }

    /// Closes a ring by way of the pole, if it goes round one. On a map in degrees, a ring around a pole ends 360° from
    /// its start.
    fn close_over_pole(&self, line: &mut Vec<Position>, is_ring: bool) -> Result<()> {
        let [first, last] = [line[0], line[line.len() - 1]].map(|[row, col]| self.world.corner(row, col));
        if is_ring && self.world.in_degrees() && (first[0] - last[0]).abs() > 180.0 {
            for x in [last[0], first[0]] {
                memory::push(line, self.world.cells_to([x, 91f64.copysign(first[1])]))?;
            }
        }
        Ok(())
    }
}
