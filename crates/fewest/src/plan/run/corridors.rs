//! Corridors in time for their own cells: a field around the starts steers a search back from the goals.

use super::Runner;
use crate::base::error::Result;
use crate::kernels::tiles::heuristic::ByCell;
use crate::kernels::{Ends, Seed};
use crate::plan::Choice;
use crate::plan::method::{Kernel, Method};
use crate::plan::request::Output;
use crate::space::terrain::SearchDirection;
use crate::space::terrain::properties::Sweepable;

fn choice(form: Sweepable, reason: &'static str) -> Choice {
    Choice { method: Method::Tiles, kernel: Kernel::Tiles(form), reason }
}

impl Runner<'_> {
    /// Sweeps the tiles within the limit of the starts, and keeps their distances. `None` if tiles don't suit the map.
    pub fn sweep_near(&mut self, ends: Ends) -> Result<Option<Sweepable>> {
        let terrain = self.world.terrain;
        let form = match self.plan(Output::Field, ends)?.first.kernel {
            _ if self.has_rules() || terrain.movement().has_floors => None,
            Kernel::Tiles(_) | Kernel::IntegerTiles(_) => terrain.properties().sweepable,
            _ => None,
        };
        let Some(form) = form else { return Ok(None) };
        let tiles = &mut self.kernels.tiles;
        let choice = choice(form, "the corridors of a zone lie around it");
        self.meter.watch(choice, |progress| tiles.search_everywhere(terrain, form, ends, progress))?;
        Ok(Some(form))
    }

    /// After [`sweep_near`](Self::sweep_near), gives `take` runs of cells, each by its first row-major index, with the
    /// cost of the best path by way of each cell to the starts of `ends`. Costs beyond the limit may be too high.
    pub fn corridor_by_tiles(&mut self, form: Sweepable, ends: Ends, take: &dyn Fn(usize, &[f64])) -> Result<()> {
        let terrain = self.world.terrain;
        let (near, far) = (&self.kernels.tiles, &mut self.kernels.far_tiles);
        let from_starts = near.distances(terrain, form);
        let is_within = |seed: &Seed| from_starts(seed.at) <= ends.limit.for_estimates();
        let goals = crate::base::memory::collect(ends.starts.iter().copied().filter(is_within))?;
        let ends = Ends { starts: &goals, way: SearchDirection::Inward, ..ends };
        let heuristic = ByCell { shape: terrain.shape(), bound: from_starts };
        let choice = choice(form, "the distances from the other end steer it");
        self.meter.watch(choice, |progress| far.search(terrain, form, ends, &heuristic, progress))?;
        far.sum_with(near, terrain, form, take);
        Ok(())
    }
}
