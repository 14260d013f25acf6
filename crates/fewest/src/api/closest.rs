//! When no goal can be reached: the way to the reachable cell that is nearest to one. Of equals, the cheapest.

use super::question::Question;
use crate::base::cell::{Axes, Cell};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Block;
use crate::kernels::Ends;
use crate::plan::run::Cost;
use crate::space::distance_transform;
use crate::space::layout::At;
use crate::space::terrain::Terrain;

/// With more goals, looking around each takes longer than a pass over the map.
const MOST_GOALS_LOOKED_AROUND: usize = 64;
/// The ring search around goals reaches this share of the side of a square map, and at least for the least.
const SHARE_LOOKED_AT: f64 = 1.0 / 8.0;
const LEAST_REACH: f64 = 16.0;
/// The distance transform takes about as long a cell as measuring this many distances.
const WORK_OF_TRANSFORM: usize = 8;

impl Question<'_> {
    pub(super) fn search_closest(&mut self, goals: &[Cell], wants_path: bool) -> Result<Option<Cost>> {
        let terrain = self.runner.world.terrain;
        require!(
            !terrain.properties().has_lines() || self.limit.is_none(),
            "with moves {}, the closest cell takes no limit",
            terrain.movement().moves
        );
        let mut centres = memory::with_capacity(goals.len())?;
        for &goal in goals {
            centres.push(terrain.layout().cell(self.options.goal(self.map, goal)?).axes());
        }
        if centres.is_empty() {
            return Ok(None);
        }
        let images = memory::collect(centres.iter().flat_map(|&centre| terrain.surface().images(Block::at(centre))))?;
        memory::reserve(&mut centres, images.len())?;
        centres.extend(images.into_iter().map(|image| image.low));
        // Mostly the nearest free cells can be reached, and then no others matter.
        self.lists.goals = self.nearest_free_cells(&centres)?;
        let were_just_searched = self.lists.goals.iter().any(|&at| centres.contains(&terrain.layout().cell(at).axes()));
        if !were_just_searched && let Some(cost) = self.search(false, wants_path)? {
            return Ok(Some(cost));
        }
        let reached = self.runner.reach(Ends { limit: self.limit, ..Ends::outward(&self.lists.starts) })?;
        self.lists.goals = nearest_among(terrain, &reached, &centres)?;
        self.search(false, wants_path)
    }

    /// Leaves out those that are known to be out of reach. None if they are not close by.
    fn nearest_free_cells(&mut self, centres: &[Axes]) -> Allocated<Vec<At>> {
        if centres.len() > MOST_GOALS_LOOKED_AROUND {
            return Ok(Vec::new());
        }
        let terrain = self.runner.world.terrain;
        let axes = if terrain.shape().layers().is_some() { 3.0 } else { 2.0 };
        let side = (terrain.shape().cells() as f64 / centres.len() as f64).powf(1.0 / axes);
        let reach = (side * SHARE_LOOKED_AT).max(LEAST_REACH) as i64;
        if self.options.rules.is_some() {
            return distance_transform::nearest(terrain, centres, reach, |at| terrain.is_free(at));
        }
        self.runner.world.views.regions.with_reach(
            self.lists.starts.iter().map(|seed| seed.at),
            &mut self.lists.trail,
            |may_reach| distance_transform::nearest(terrain, centres, reach, |at| terrain.is_free(at) && may_reach(at)),
        )
    }
}

/// The cells among some that are at the least distance from any centre.
fn nearest_among(terrain: &Terrain, cells: &[At], centres: &[Axes]) -> Allocated<Vec<At>> {
    let layout = terrain.layout();
    let shape = terrain.shape();
    let spacing = distance_transform::spacing_near(terrain, centres);
    let squares = if terrain.surface().is_wrapped()
        || cells.len().saturating_mul(centres.len()) / WORK_OF_TRANSFORM <= shape.cells()
    {
        let to_centres =
            |axes| centres.iter().map(move |&centre| distance_transform::squared_distance(axes, centre, spacing));
        memory::collect(cells.iter().map(|&at| to_centres(layout.cell(at).axes()).fold(f64::INFINITY, f64::min)))?
    } else {
        let mut everywhere = memory::filled(shape.cells(), f64::INFINITY)?;
        for [layer, row, col] in centres.iter().map(|centre| centre.map(|axis| axis as usize)) {
            everywhere[(layer * shape.rows() + row) * shape.cols() + col] = 0.0;
        }
        distance_transform::squared_distances(&mut everywhere, shape.sides(), spacing)?;
        memory::collect(cells.iter().map(|&at| everywhere[layout.unpadded(at)]))?
    };
    let least = squares.iter().copied().fold(f64::INFINITY, f64::min);
    memory::collect(cells.iter().zip(squares).filter(|&(_, square)| square == least).map(|(&at, _)| at))
}
