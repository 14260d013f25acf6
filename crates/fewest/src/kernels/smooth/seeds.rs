//! Where a smooth field begins: the corners of its starts, and a halo of true distances around point sources. A front
//! is most curved there, and so a sweep's error is greatest.

use super::lines::{Point, Ruler};
use crate::base::memory::{self, Allocated};
use crate::kernels::{Ends, Seed, sort_seeds};
use crate::space::layout::{Layout, Place};
use crate::space::terrain::Terrain;

/// The radius of a source's halo, in diagonals of a cell. It lies past the radius from which sweeps allow for a front's
/// curve.
const HALO_RADIUS: f64 = 6.5;
/// The widest halo, in cells along an axis, for very oblong ones.
const WIDEST: f64 = 64.0;
/// The halos together may take this many cells, or one in so many of the map's.
const LEAST_ROOM: usize = 1 << 14;
const CELLS_TO_ONE_IN_HALOS: usize = 32;
/// A cell on a straight side of a zone has so many neighbours in that zone. There the front is not curved.
const NEIGHBOURS_ON_A_SIDE: usize = 5;
/// A line to a corner stops this share short, so that rounding takes it into no cell beyond.
const SHORT_OF_CORNER: f64 = 1e-7;

/// Each list is as [`sort_seeds`] leaves it.
pub(crate) struct Seeds {
    /// The seeds, by their places in [`Layout::of_corners`].
    pub corners: Vec<Seed>,
    pub centres: Vec<Seed>,
    /// Whether any two starts share a side.
    pub has_zones: bool,
}

impl Seeds {
    pub fn new(terrain: &Terrain, ends: Ends) -> Allocated<Self> {
        let mut this = Self { corners: Vec::new(), centres: memory::copy(ends.starts)?, has_zones: false };
        let mut pointed = Vec::new();
        for &start in ends.starts {
            let [row, col] = terrain.layout().place(start.at);
            let around: [Option<f64>; 9] = std::array::from_fn(|near| {
                let cell = terrain.surface().cell([0, row + near as i64 / 3 - 1, col + near as i64 % 3 - 1])?;
                ends.start_cost(terrain.layout().at(cell))
            });
            this.has_zones |= around.iter().skip(1).step_by(2).any(Option::is_some);
            if around.iter().any(|cost| cost.is_none_or(|cost| cost > start.cost)) {
                this.add_corners(terrain, start, around)?;
            }
            if around.iter().flatten().count() <= NEIGHBOURS_ON_A_SIDE {
                memory::push(&mut pointed, start)?;
            }
        }
        let room = LEAST_ROOM.max(terrain.shape().cells() / CELLS_TO_ONE_IN_HALOS) / pointed.len().max(1);
        pointed.into_iter().try_for_each(|source| this.add_halo(terrain, source, room))?;
        sort_seeds(&mut this.corners);
        sort_seeds(&mut this.centres);
        Ok(this)
    }

    /// `around` has the costs of starting at the 3×3 cells. The line between two starts counts as a start too.
    fn add_corners(&mut self, terrain: &Terrain, start: Seed, around: [Option<f64>; 9]) -> Allocated<()> {
        let [row, col] = terrain.layout().place(start.at);
        let [_, tall, wide] = terrain.spacing_at(row as f64);
        let from = |other: f64, length: f64| start.cost.max(other) + terrain.cost(start.at) * length / 2.0;
        let is_wall =
            |near: usize| Ruler(terrain).free([row + near as i64 / 3 - 1, col + near as i64 % 3 - 1]).is_none();
        for [down, right] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            // A line that ends at a wall goes on to it.
            let toward = |side: usize| {
                around[side].or(around[8 - side].filter(|_| is_wall(side) && is_wall(6 * down + 2 * right)))
            };
            let along_row = toward(3 + 2 * right).map(|other| from(other, tall));
            let along_column = toward(1 + 6 * down).map(|other| from(other, wide));
            let cost = along_row.into_iter().chain(along_column).fold(from(0.0, tall.hypot(wide)), f64::min);
            self.add_corner(terrain, [row + down as i64, col + right as i64], cost)?;
        }
        Ok(())
    }

    /// The place may lie past a side that wraps.
    fn add_corner(&mut self, terrain: &Terrain, place: Place, cost: f64) -> Allocated<()> {
        let sides = terrain.shape().sides();
        let wrapped = [0, 1].map(|axis| match terrain.surface().wraps[axis + 1] {
            true => place[axis].rem_euclid(sides[axis + 1] as i64),
            false => place[axis],
        });
        match Layout::of_corners(terrain.shape()).at_place(wrapped) {
            Some(at) if cost.is_finite() && !terrain.is_pinched(place) => {
                memory::push(&mut self.corners, Seed { at, cost })
            }
            _ => Ok(()),
        }
    }

    /// The centres and corners near a source, at the cost of the straight line. `room` is in cells.
    fn add_halo(&mut self, terrain: &Terrain, source: Seed, room: usize) -> Allocated<()> {
        let centre = terrain.layout().place(source.at);
        let [_, tall, wide] = terrain.spacing_at(centre[0] as f64);
        let radii = [tall, wide].map(|size| (HALO_RADIUS * tall.hypot(wide) / size).min(WIDEST));
        let shrinking = (room as f64 / (4.0 * radii[0] * radii[1])).sqrt().min(1.0);
        let radii = radii.map(|radius| radius * shrinking);
        let from = centre.map(|axis| axis as f64);
        let line = |gap: Point| match (gap[0] / radii[0]).powi(2) + (gap[1] / radii[1]).powi(2) <= 1.0 {
            true => source.cost + Ruler(terrain).cost(from, [0, 1].map(|axis| from[axis] + gap[axis]), f64::MAX),
            false => f64::INFINITY,
        };
        let span = |axis: usize| -(radii[axis] as i64)..=radii[axis] as i64 + 1;
        for gap in span(0).flat_map(|down| span(1).map(move |right| [down, right])) {
            let place = [0, 1].map(|axis| centre[axis] + gap[axis]);
            self.add_corner(terrain, place, line(gap.map(|axis| (axis as f64 - 0.5) * (1.0 - SHORT_OF_CORNER))))?;
            let cost = line(gap.map(|axis| axis as f64));
            if let Some(cell) = terrain.surface().cell([0, place[0], place[1]]).filter(|_| cost.is_finite()) {
                memory::push(&mut self.centres, Seed { at: terrain.layout().at(cell), cost })?;
            }
        }
        Ok(())
    }
}
