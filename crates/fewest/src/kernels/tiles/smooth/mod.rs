//! Smooth fields. The Eikonal equation is solved at the corners of the cells, so that a front can graze a wall. Each
//! centre is then read from its corners, and lowered wherever a step from a neighbour would be cheaper.

mod centres;
pub(super) mod ground;
pub(super) mod offer;
mod repair;

use super::heuristic::TileHeuristic;
use super::sweep::SweepDirection;
use super::tile_queue::{Arrival, Offer};
use super::tiling::{Band, DistanceBuffer, Tiling};
use super::visit::Window;
use super::window::{Lines, SIDE, members};
use super::{Tiles, Visits, offer_of};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::tolerance::{Limit, Sums};
use crate::base::vectors::vectorized;
use crate::kernels::smooth::seeds::Seeds;
use crate::kernels::{Ends, Seed};
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::{At, Place};
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Sweepable;
use centres::Centres;

/// The least radius of a front, in diagonals of a cell. A front that may be more curved than this is taken as straight.
const LEAST_RADIUS: f64 = 4.5;
/// A centre is read from corners that lie up to so many steps farther on.
const STEPS_OF_MARGIN: f64 = 3.0;

/// One question on a smooth map.
#[derive(Clone, Copy)]
pub(crate) struct Smooth<'a> {
    pub terrain: &'a Terrain,
    pub form: Sweepable,
    pub ends: Ends<'a>,
    pub seeds: &'a Seeds,
}

pub(crate) struct SmoothField {
    pub centres: Vec<f64>,
    /// One more row and column than the cells. A repair starts from these.
    pub corners: Vec<f64>,
}

impl<'a> Smooth<'a> {
    fn tiling_of_corners(&self) -> Tiling {
        Tiling::new(self.terrain, self.form)
    }

    fn visits(&self, goals: &'a [At], corners: &[f64]) -> Visits<'a> {
        let Self { terrain, form, ends, seeds } = *self;
        let margin = STEPS_OF_MARGIN * terrain.properties().greatest_step_cost;
        let limit = Limit::new(ends.limit.reach() + margin, Sums::Rounded);
        let mut visits = Visits::new(terrain, form, Ends { starts: &seeds.corners, goals, limit, ..ends }, corners);
        // The side of a zone sends out a straight front, which must not be taken for part of a curved one.
        visits.context.least_fall = if seeds.has_zones { 0.0 } else { f64::NEG_INFINITY };
        visits
    }
}

impl Tiles {
    /// Solves a smooth field, on one thread, so that its bits are always the same.
    pub fn smooth_field(&mut self, smooth: Smooth, progress: &mut Progress) -> Result<SmoothField> {
        let mut corners = memory::zeros(smooth.tiling_of_corners().layout.shape.cells())?;
        self.solve(&smooth.visits(&[], &corners), &mut corners, 1, progress)?;
        let mut centres = memory::zeros(smooth.terrain.shape().cells())?;
        self.read_centres(smooth, &corners, None, &mut centres, progress)?;
        Ok(SmoothField { centres, corners })
    }

    /// Reads the centres of some tiles anew, or else those of all.
    fn read_centres(
        &mut self,
        Smooth { terrain, form, ends, seeds }: Smooth,
        corners: &[f64],
        tiles: Option<&[usize]>,
        distances: &mut [f64],
        progress: &mut Progress,
    ) -> Result<()> {
        let steps = Visits::new(terrain, form.stepwise(), Ends { starts: &[], ..ends }, distances);
        let (tiling, ceiling) = (steps.context.tiling, steps.context.ceiling);
        let centres = Centres {
            terrain,
            tiling,
            of_corners: Tiling::new(terrain, form),
            corners,
            seeds: &seeds.centres,
            ceiling,
        };
        let mut is_written = memory::filled(tiling.len(), tiles.is_some())?;
        let mut buffer = DistanceBuffer::Own(Band { distances, is_written: &mut is_written });
        let unsettled = match tiles {
            Some(tiles) => centres.read(&mut tiles.iter().copied(), &mut buffer).and_then(|_| memory::copy(tiles))?,
            None => centres.read(&mut (0..tiling.len()), &mut buffer)?,
        };
        self.resume(&steps, &unsettled, distances, progress)
    }

    /// Searches as far as the nearest goal. Returns the distances of the cells, which are worked out when asked for.
    pub fn smooth_search<'a>(
        &'a mut self,
        smooth: Smooth<'a>,
        heuristic: &DistanceHeuristic,
        progress: &mut Progress,
    ) -> Result<impl Fn(At) -> f64 + use<'a>> {
        let Smooth { terrain, form, ends, seeds } = smooth;
        let lattice = smooth.tiling_of_corners().layout;
        let corners_of = |at: At| {
            let [row, col] = terrain.layout().place(at).map(|axis| axis as usize);
            [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)].map(|corner| lattice.at(corner.into()))
        };
        let mut goals = memory::collect(ends.goal_cells().flat_map(corners_of))?;
        goals.sort_unstable();
        goals.dedup();
        // The goal with the nearest corner may cost more to enter than another does.
        let costs = ends.goal_cells().map(|at| terrain.cost(at));
        let margin = (costs.clone().fold(0.0, f64::max) - costs.fold(f64::MAX, f64::min)) * terrain.longest_step();
        self.make_room(lattice.shape.cells())?;
        let visits = smooth.visits(&goals, &self.distances);
        self.seek(&visits, heuristic, margin, progress)?;

        let distance = self.distances(terrain, form);
        Ok(move |at| {
            let corner = |place: Place| lattice.at_place(place).map_or(f64::INFINITY, &distance);
            let read = centres::of_cell(terrain, terrain.layout().place(at), corner);
            Ends::outward(&seeds.centres).start_cost(at).map_or(read, |cost| read.min(cost))
        })
    }
}

impl Visits<'_> {
    /// A neighbour might not come to the same smooth distances again, so it is handed those of its corners that improved.
    pub(super) fn hand_over_rim(&self, window: &Window, tile: usize, arrivals: &mut Vec<Arrival>) -> Allocated<()> {
        let tiling = &self.context.tiling;
        let frame = tiling.frame(tiling.numbered(tile));
        let part = |place: usize| usize::from(place > 0) + usize::from(place == SIDE - 1);
        memory::reserve(arrivals, 4 * SIDE)?;
        let hand_over = |lines: Lines, line, improved, distances: &[f64; SIDE]| {
            let run = tiling.run(&frame, lines, line);
            for lane in members(improved) {
                let [down, right] = lines.orient([line, lane]).map(part);
                // Its own offer has been made, with a better key.
                let offer = Offer {
                    tile: tile + down * tiling.across + right - tiling.across - 1,
                    key: f64::MAX,
                    direction: SweepDirection::default(),
                };
                arrivals.push(Arrival { offer, seed: Seed { at: run.at(lane), cost: distances[lane] } });
            }
        };
        vectorized!(simd => window.improved_rim(simd, &self.context, hand_over));
        Ok(())
    }

    /// The corners on a side that wraps are those on the opposite side too.
    pub(super) fn cross_seams(
        &self,
        window: &Window,
        buffer: &mut DistanceBuffer,
        tile: usize,
        heuristic: &impl TileHeuristic,
        arrivals: &mut Vec<Arrival>,
    ) -> Allocated<()> {
        let (terrain, tiling) = (self.context.terrain, &self.context.tiling);
        let frame = tiling.frame(tiling.numbered(tile));
        for (corner, twin) in seams(terrain, tiling, tile).filter(|&(corner, _)| !terrain.is_pinched(corner)) {
            let [line, lane] = frame.inside(corner);
            let seed = Seed { at: twin, cost: window.distances.of(Lines::Rows).line(line)[lane] };
            if seed.cost < self.context.ceiling && seed.cost < buffer.get(tiling, twin) {
                memory::push(arrivals, Arrival { offer: offer_of(seed, tiling, heuristic), seed })?;
            }
        }
        Ok(())
    }
}

/// A tile's corners that lie on a side which wraps, each with its twin on the opposite side.
fn seams(terrain: &Terrain, tiling: &Tiling, tile: usize) -> impl Iterator<Item = (Place, At)> {
    let tile = tiling.numbered(tile);
    let spans = [tiling.rows(tile.band), tiling.cols(tile.across)];
    let sides = [0, 1].into_iter().filter(|&axis| terrain.surface().wraps[axis + 1]).flat_map(|axis| {
        let last = terrain.shape().sides()[axis + 1];
        [(axis, 0, last), (axis, last, 0)]
    });
    sides.flat_map(move |(axis, side, opposite)| {
        let along = if spans[axis].contains(&side) { spans[1 - axis].clone() } else { 0..0 };
        along.map(move |along| {
            let [corner, [row, col]] = [side, opposite].map(|side| Lines::BOTH[axis].orient([side, along]));
            (corner.map(|axis| axis as i64), tiling.layout.at((row, col).into()))
        })
    })
}
