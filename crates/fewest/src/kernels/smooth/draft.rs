//! The first line along a trail of cells.

use rustc_hash::FxHashSet;

use super::lines::{Point, Ruler};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::space::layout::At;

/// A bend keeps this far within its cell, so that it is plain which cells a line is in.
pub(super) const INSET: f64 = 1e-4;
/// A leg past a wall may leave out so many of the points that could be bends.
const MOST_POINTS_SKIPPED: usize = 24;

/// A bend, and the cost of the leg that ends there.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub point: Point,
    pub cost: f64,
}

/// The line through a trail's centres, from the goal back. Its start lies on the map. From there on, it counts on past a side that wraps.
pub(super) fn through_centres(ruler: Ruler, trail: &[At]) -> Allocated<Vec<Bend>> {
    let Ruler(terrain) = ruler;
    let cell = |at: At| terrain.layout().cell(at);
    // On a map that wraps after two cells, a step may go either way round.
    let is_two_way = |axis: usize| terrain.surface().wraps[axis + 1] && terrain.shape().sides()[axis + 1] == 2;
    let is_possible = |signs: &[f64; 2]| (0..2).all(|axis| signs[axis] > 0.0 || is_two_way(axis));
    let ways = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().filter(is_possible);
    let last = trail.len() - 1;
    let start = terrain.layout().place(trail[last]).map(|axis| axis as f64);
    let mut bends = memory::with_capacity(2 * trail.len())?;
    bends.push(Bend { point: start, cost: 0.0 });
    for index in (0..last).rev() {
        let gap = terrain.surface().gap(cell(trail[index + 1]), cell(trail[index]));
        let from = bends[bends.len() - 1].point;
        let to = |signs: [f64; 2]| [0, 1].map(|axis| from[axis] + signs[axis] * gap[axis + 1] as f64);
        // A diagonal that may not cut a corner bends just beside it.
        let ways_to = |to: Point| {
            let corner = between(from, to, 0.5);
            let beside = |cell: Point| between(corner, cell, 2.0 * INSET);
            [to, beside([from[0], to[1]]), beside([to[0], from[1]])].map(|via| [from, via, to])
        };
        let priced =
            |[from, via, to]: [Point; 3]| (via, to, [ruler.cost(via, from, f64::MAX), ruler.cost(to, via, f64::MAX)]);
        let cost = |legs: &[f64; 2]| legs[0] + legs[1];
        let open = |to: Point| ways_to(to).into_iter().map(priced).find(|(.., legs)| cost(legs).is_finite());
        let (via, to, legs) = (ways.clone().map(to).filter_map(open))
            .min_by(|a, b| cost(&a.2).total_cmp(&cost(&b.2)))
            .expect("a trail goes between neighbours");
        for (point, cost) in [via, to].into_iter().zip(legs).take(if via == to { 1 } else { 2 }) {
            bends.last_mut().expect("there is the start").cost = cost;
            bends.push(Bend { point, cost: 0.0 });
        }
    }
    bends.reverse();
    Ok(bends)
}

/// The cheapest line by way of a line's own bends and the corners of the walls beside them. A trail goes from centre to
/// centre, so it may pass a wall on the side that is the longer for a line.
pub(super) fn round_walls(ruler: Ruler, bends: &[Bend], progress: &mut Progress) -> Result<Vec<Bend>> {
    #[derive(Clone, Copy)]
    struct Node {
        bend: Bend,
        total: f64,
        before: usize,
    }
    let mut nodes = vec![Node { bend: bends[0], total: 0.0, before: 0 }];
    let mut seen = FxHashSet::default();
    let (mut last_bend, mut near_walls_until) = (0, 0);
    for leg in bends.windows(2) {
        let mut corners = grazing_points(ruler, leg[0].point);
        seen.try_reserve(corners.len()).map_err(|_| memory::NoMemory::of::<Point>(seen.len()))?;
        corners.retain(|corner| seen.insert(corner.map(f64::to_bits)));
        if !corners.is_empty() {
            near_walls_until = nodes.len() + corners.len() + MOST_POINTS_SKIPPED;
        }
        let unreached = |point| Node { bend: Bend { point, cost: 0.0 }, total: f64::MAX, before: 0 };
        let onward = Node { bend: leg[1], total: nodes[last_bend].total + leg[1].cost, before: last_bend };
        for mut node in corners.into_iter().map(unreached).chain([onward]) {
            let skipped = if nodes.len() < near_walls_until { MOST_POINTS_SKIPPED } else { 0 };
            for (before, earlier) in nodes.iter().enumerate().skip(nodes.len().saturating_sub(skipped)) {
                let cost = ruler.cost(earlier.bend.point, node.bend.point, node.total - earlier.total);
                if earlier.total + cost < node.total {
                    node = Node { bend: Bend { cost, ..node.bend }, total: earlier.total + cost, before };
                }
            }
            memory::push(&mut nodes, node)?;
            progress.tick(skipped)?;
        }
        last_bend = nodes.len() - 1;
    }
    let way = std::iter::successors(Some(last_bend), |&node| (node > 0).then(|| nodes[node].before));
    let mut bends = memory::collect(way.map(|node| nodes[node].bend))?;
    bends.reverse();
    Ok(bends)
}

/// The points just beside the corners of walls that jut out within a cell of a point's own, nearest first.
fn grazing_points(ruler: Ruler, point: Point) -> Vec<Point> {
    let [row, col] = point.map(|axis| axis.round() as i64);
    let is_wall: [[bool; 5]; 5] = std::array::from_fn(|down| {
        std::array::from_fn(|right| ruler.free([row + down as i64 - 2, col + right as i64 - 2]).is_none())
    });
    let mut points = Vec::new();
    for (down, right) in (0..16).map(|corner| (corner / 4, corner % 4)) {
        let mut walls = [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().filter(|[dy, dx]| is_wall[down + dy][right + dx]);
        if let (Some(wall), None) = (walls.next(), walls.next()) {
            let corner = [(row + down as i64) as f64 - 1.5, (col + right as i64) as f64 - 1.5];
            points.push([0, 1].map(|axis| corner[axis] + if wall[axis] == 0 { INSET } else { -INSET }));
        }
    }
    points.sort_unstable_by_key(|other| (other[0] - point[0]).hypot(other[1] - point[1]).to_bits());
    points
}

pub(super) fn between(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
