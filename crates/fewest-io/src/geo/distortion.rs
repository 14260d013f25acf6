//! How large a map's cells are on the ground, where its projection is far from true scale.

use fewest::Distortion;

use super::projection::{Projection, WGS84};
use crate::Georeference;
use crate::error::Result;

/// National grids, and UTM a zone beyond its own, stay within this share of true scale.
const MOST_DISTORTION: f64 = 0.03;
/// The scale is looked at in so many places along each side.
const SAMPLES: usize = 9;
/// Lengths between nodes are interpolated to within this share.
const PRECISION: f64 = 5e-5;
const MOST_NODES: usize = 1 << 17;

/// The square of a row's height, the dot product of that height with a column's width, and the square of that width.
type Metric = [f64; 3];

impl Georeference {
    /// The sizes of its cells on the ground; `None` if its plane is near enough to true scale, or if that is not known.
    #[doc(hidden)]
    pub fn distortion(&self) -> Result<Option<Distortion>> {
        let Some(ruler) = Ruler::new(self).filter(|ruler| self.in_degrees() || ruler.is_distorted()) else {
            return Ok(None);
        };
        let sides = [self.shape.rows(), self.shape.cols()];
        let mut nodes = sides.map(|side| side.min(SAMPLES));
        let mut mesh = ruler.mesh(nodes);
        // A projection whose rows are parallels needs one node a row, which the engine sweeps faster.
        if mesh.chunks(nodes[1]).all(|row| row.iter().all(|&metric| are_alike(metric, row[0]))) {
            nodes[1] = 1;
            mesh = ruler.mesh(nodes);
        }
        loop {
            let is_coarse = |axis: usize| 1 < nodes[axis] && nodes[axis] < sides[axis] && is_coarse(&mesh, nodes, axis);
            let finer =
                [0, 1].map(|axis| if is_coarse(axis) { (2 * nodes[axis] - 1).min(sides[axis]) } else { nodes[axis] });
            if finer == nodes || finer[0] * finer[1] > MOST_NODES {
                break;
            }
            nodes = finer;
            mesh = ruler.mesh(nodes);
        }
        Ok(filled(&mesh).map(|metrics| Distortion::new(nodes[1], metrics)).transpose()?)
    }

    /// Whether its rows go once round the globe, so that the last column adjoins the first.
    #[doc(hidden)]
    pub fn goes_round_globe(&self) -> bool {
        let Some(ruler) = Ruler::new(self).filter(|_| self.shape.cols() > 2) else { return false };
        let last = (self.shape.cols() - 1) as f64;
        let apart = |cols: [f64; 2]| {
            let [a, b] = cols.map(|col| ruler.in_space([self.middle()[0], col]));
            Some(a?.iter().zip(b?).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt())
        };
        // Files round the width of their cells.
        apart([0.0, last]).zip(apart([0.0, 1.0])).is_some_and(|(round, step)| (round / step - 1.0).abs() < 0.25)
    }
}

/// The lengths of a step down, of one across, and of both diagonals.
fn lengths([tall, dot, wide]: Metric) -> [f64; 4] {
    [tall, wide, tall + wide + 2.0 * dot, tall + wide - 2.0 * dot].map(f64::sqrt)
}

fn are_alike(a: Option<Metric>, b: Option<Metric>) -> bool {
    a.zip(b).is_none_or(|(a, b)| lengths(a).iter().zip(lengths(b)).all(|(a, b)| (a / b - 1.0).abs() < PRECISION / 10.0))
}

/// Whether interpolation along an axis is off by too much, which is an eighth of the second difference.
fn is_coarse(mesh: &[Option<Metric>], nodes: [usize; 2], axis: usize) -> bool {
    let stride = if axis == 0 { nodes[1] } else { 1 };
    let is_inner = |index: &usize| (1..nodes[axis] - 1).contains(&(index / stride % nodes[axis]));
    (0..mesh.len()).filter(is_inner).any(|index| {
        let [Some(a), Some(b), Some(c)] = [index - stride, index, index + stride].map(|index| mesh[index].map(lengths))
        else {
            return false;
        };
        (0..4).any(|step| (a[step] + c[step] - 2.0 * b[step]).abs() > 8.0 * PRECISION * b[step])
    })
}

/// Gives each node that lies off the globe the metric of one beside it. `None` if all do.
fn filled(mesh: &[Option<Metric>]) -> Option<Vec<Metric>> {
    let mut last = *mesh.iter().flatten().next()?;
    let mut keep = |metric: &Option<Metric>| {
        last = metric.unwrap_or(last);
        last
    };
    Some(mesh.iter().map(&mut keep).collect())
}

/// Measures a map against the ground.
struct Ruler<'a> {
    world: &'a Georeference,
    projection: Projection,
    radii: [f64; 2],
}

impl<'a> Ruler<'a> {
    fn new(world: &'a Georeference) -> Option<Self> {
        let projection = Projection::of(&world.system)?;
        // A projection on a sphere is given the latitudes of WGS 84, unless it is of another planet.
        let [major, minor] = projection.radii;
        let radii = if major == minor && (major / WGS84[0] - 1.0).abs() < 0.01 { WGS84 } else { projection.radii };
        Some(Self { world, projection, radii })
    }

    /// Where a position on the map lies in space, in metres from the centre of the ellipsoid.
    fn in_space(&self, position: [f64; 2]) -> Option<[f64; 3]> {
        let [longitude, latitude] = self.projection.degrees_of(self.world.point_at(position))?.map(f64::to_radians);
        let [major, minor] = self.radii;
        let scale = (major * latitude.cos()).hypot(minor * latitude.sin());
        let from_axis = major * major * latitude.cos() / scale;
        Some([from_axis * longitude.cos(), from_axis * longitude.sin(), minor * minor * latitude.sin() / scale])
    }

    fn metric_at(&self, [row, col]: [f64; 2]) -> Option<Metric> {
        // Differences over less than some metres would drown in the projection's own rounding.
        let metres = if self.world.in_degrees() { 1e5 } else { self.world.system.unit.as_ref()?.size };
        let [rows, cols] = self.world.spacing.map(|size| 50.0 / (size * metres));
        let along = |before, after, cells: f64| {
            let (before, after) = self.in_space(before).zip(self.in_space(after))?;
            Some([0, 1, 2].map(|axis| (after[axis] - before[axis]) / (2.0 * cells)))
        };
        let down = along([row - rows, col], [row + rows, col], rows)?;
        let across = along([row, col - cols], [row, col + cols], cols)?;
        let dot = |a: [f64; 3], b: [f64; 3]| (0..3).map(|axis| a[axis] * b[axis]).sum::<f64>();
        let [tall, both, wide] = [dot(down, down), dot(down, across), dot(across, across)];
        let both = if both * both < 1e-12 * tall * wide { 0.0 } else { both };
        (both * both < 0.999_999 * tall * wide).then_some([tall, both, wide])
    }

    /// Evenly from the centre of the first cell to that of the last, in row-major order.
    fn mesh(&self, [rows, cols]: [usize; 2]) -> Vec<Option<Metric>> {
        let middle = self.world.middle();
        let along = |axis: usize, node: usize, nodes: usize| {
            middle[axis] * if nodes == 1 { 1.0 } else { 2.0 * node as f64 / (nodes - 1) as f64 }
        };
        (0..rows * cols)
            .map(|index| self.metric_at([along(0, index / cols, rows), along(1, index % cols, cols)]))
            .collect()
    }

    /// Whether the map is too far from true scale, by the axes of Tissot's indicatrix, which are the least and the
    /// greatest scale in any direction.
    fn is_distorted(&self) -> bool {
        let Some(unit) = &self.world.system.unit else { return false };
        let [height, width] = self.world.spacing.map(|size| size * unit.size);
        self.mesh([SAMPLES; 2]).into_iter().flatten().any(|[tall, both, wide]| {
            let [tall, both, wide] = [tall / (height * height), both / (height * width), wide / (width * width)];
            let spread = ((tall - wide) / 2.0).hypot(both);
            [-spread, spread]
                .iter()
                .any(|spread| (1.0 / (tall.midpoint(wide) + spread).sqrt() - 1.0).abs() > MOST_DISTORTION)
        })
    }
}
