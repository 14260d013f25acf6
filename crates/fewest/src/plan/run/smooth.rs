//! The searches of a smooth map.

use super::{Kernels, Runner};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::tolerance::{Limit, Sums};
use crate::kernels::Ends;
use crate::kernels::smooth::descent::Slope;
use crate::kernels::smooth::polish::Curve;
use crate::kernels::smooth::seeds::Seeds;
use crate::kernels::tiles::smooth::{Smooth, SmoothField};
use crate::kernels::trace::trace;
use crate::plan::fields::smooth_repair;
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::properties::Sweepable;
use crate::space::terrain::{EdgeHandling, Terrain};

impl Kernels {
    /// Leaves the distances of the corners in `corners`.
    pub(super) fn smooth_field(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Vec<f64>> {
        let seeds = &Seeds::new(terrain, ends)?;
        let SmoothField { centres, corners } =
            self.tiles.smooth_field(Smooth { terrain, form, ends, seeds }, progress)?;
        self.corners = Some(corners);
        Ok(centres)
    }

    /// The cost of the line that it leaves in `curve`.
    pub(super) fn smooth_path(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        // A line may cost far less than the steps that lead to it, so the limit applies to the line alone.
        let loose = Ends { limit: Limit::new(f64::MAX, Sums::Rounded), ..ends };
        let bound = DistanceHeuristic::new(terrain, ends.goal_cells(), ends.way);
        let Some(stepwise) = self.tiles.search(terrain, form.stepwise(), loose, &bound, progress)? else {
            return Ok(None);
        };
        let mut steps = Vec::new();
        let distance = self.tiles.distances(terrain, form.stepwise());
        trace(terrain, EdgeHandling::Edges, loose, stepwise, |at, _| distance(at), &mut steps)?;
        drop(distance);

        let smooth = Smooth { terrain, form, ends: loose, seeds: &Seeds::new(terrain, ends)? };
        let slope = Slope { terrain, ends, distance: self.tiles.smooth_search(smooth, &bound, progress)? };
        let nearest = ends.goal_cells().min_by_key(|&goal| (slope.distance)(goal).to_bits());
        let descent = nearest.map(|goal| slope.trail(goal)).transpose()?.flatten();
        drop(slope);
        let mut least = f64::INFINITY;
        for trail in descent.iter().chain([&steps]) {
            if least > stepwise.cost {
                let curve = Curve::along(terrain, trail, progress)?;
                least = ends.start_cost(trail[trail.len() - 1]).unwrap_or(0.0) + curve.cost();
                self.curve = curve;
            }
        }
        Ok(Some(least).filter(|&cost| ends.limit.admits(cost)))
    }
}

impl Runner<'_> {
    /// Brings the centres and corners of a smooth field up to date. Returns `false` if a new field would be quicker.
    pub fn repair_smooth(&mut self, ends: Ends, edited: &[At], distances: [&mut [f64]; 2]) -> Result<bool> {
        let terrain = self.world.terrain;
        let Some((form, budget)) = smooth_repair(terrain) else { return Ok(false) };
        let smooth = Smooth { terrain, form, ends: self.turned_outward(ends), seeds: &Seeds::new(terrain, ends)? };
        self.kernels.tiles.smooth_repair(smooth, edited, distances, budget)
    }

    /// Makes the line of a field's trail, which then has that line's cells. Returns its cost.
    pub fn smooth_out(&mut self, trail: &mut Vec<At>) -> Result<f64> {
        let terrain = self.world.terrain;
        let curve = &mut self.kernels.curve;
        *curve = Curve::along(terrain, trail, &mut self.meter.progress)?;
        curve.trace(terrain, trail)?;
        Ok(curve.cost())
    }
}
