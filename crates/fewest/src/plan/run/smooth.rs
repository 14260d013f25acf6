//! The searches of a smooth map.

use super::{Kernels, Runner};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::base::tolerance::{Limit, Sums};
use crate::kernels::smooth::descent::Slope;
use crate::kernels::smooth::halo::with_halos;
use crate::kernels::smooth::polish::Curve;
use crate::kernels::trace::trace;
use crate::kernels::{Ends, Found};
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::properties::Sweepable;
use crate::space::terrain::{EdgeHandling, Terrain};

impl Kernels {
    /// On one thread, so that its bits are always the same.
    pub(super) fn smooth_field(
        &mut self,
        terrain: &Terrain,
        form: Sweepable,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Vec<f64>> {
        let starts = with_halos(terrain, ends.starts)?;
        self.tiles.field(terrain, form, Ends { starts: &starts, ..ends }, 1, progress)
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
        let distance = self.tiles.distances(terrain, form);
        trace(terrain, EdgeHandling::Edges, loose, stepwise, |at, _| distance(at), &mut steps)?;
        drop(distance);

        let starts = with_halos(terrain, ends.starts)?;
        let found = self.tiles.search(terrain, form, Ends { starts: &starts, ..loose }, &bound, progress)?;
        let slope = Slope { terrain, ends, distance: self.tiles.distances(terrain, form) };
        let descent = found.map(|Found { at, .. }| slope.trail(at)).transpose()?.flatten();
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
    /// Makes the line of a field's trail, which then has that line's cells. Returns its cost.
    pub fn smooth_out(&mut self, trail: &mut Vec<At>) -> Result<f64> {
        let terrain = self.world.terrain;
        let curve = &mut self.kernels.curve;
        *curve = Curve::along(terrain, trail, &mut self.meter.progress)?;
        curve.trace(terrain, trail)?;
        Ok(curve.cost())
    }
}
