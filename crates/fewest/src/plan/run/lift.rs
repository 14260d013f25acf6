//! Searches of a lift. Presses alone are counted breadth first; all else is a search over its graph.

use super::Kernels;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::tolerance::Limit;
use crate::base::vectors::has_byte_shuffles;
use crate::kernels::graph::Start;
use crate::kernels::graph::astar::{NearestGoals, Setup, Storage};
use crate::kernels::jump_bfs::fewest_jumps;
use crate::kernels::jump_sets::{MOST_PLACES, fewest_short_jumps};
use crate::states::lift::{LiftCosts, LiftGraph};

/// A queue is done with fewer floors before their landings are worked out in vectors.
const FEWEST_FLOORS_IN_VECTORS: usize = 48;

/// The least cost, if it is a count of presses. That needs no memory but its own.
pub(crate) fn presses(shaft: LiftGraph, start: u32) -> Option<Result<Option<f64>>> {
    let goal = shaft.goal.filter(|_| shaft.fares == LiftCosts::PRESSES)?;
    if (FEWEST_FLOORS_IN_VECTORS..=MOST_PLACES).contains(&shaft.jumps.len()) && has_byte_shuffles() {
        let mut jumps = [0; MOST_PLACES];
        jumps.iter_mut().zip(shaft.jumps).for_each(|(short, &jump)| *short = jump.min(u8::MAX.into()) as u8);
        return Some(Ok(fewest_short_jumps(&jumps, shaft.jumps.len() as u8, start as u8, goal as u8).map(f64::from)));
    }
    Some(
        fewest_jumps(shaft.jumps, start, goal).map(|presses| presses.map(|presses| presses as f64)).map_err(Into::into),
    )
}

impl Kernels {
    /// The cost of the shaft's goal. Fills `trail`, if given, with the floors from the goal back.
    pub fn ride(&mut self, shaft: LiftGraph, start: u32, trail: Option<&mut Vec<u32>>) -> Result<Option<f64>> {
        let goal = self.search_shaft(shaft, start)?;
        if let (Some(goal), Some(trail)) = (goal, trail) {
            *trail = memory::collect(self.graph.tree.trail(goal.state).map(|floor| floor as u32))?;
        }
        self.graph.trim();
        Ok(goal.map(|goal| goal.cost))
    }

    /// The cost of every floor of a shaft that has no goal.
    pub fn ride_everywhere(&mut self, shaft: LiftGraph, start: u32) -> Result<Vec<f64>> {
        self.search_shaft(shaft, start)?;
        let costs = memory::collect((0..shaft.jumps.len() as u64).map(|floor| self.graph.tree.distance(floor)))?;
        self.graph.trim();
        Ok(costs)
    }

    fn search_shaft(&mut self, shaft: LiftGraph, start: u32) -> Result<Option<Start>> {
        let starts = std::iter::once(Start { state: start.into(), cost: 0.0 });
        let setup = Setup { storage: Storage::Dense, has_heuristic: false, limit: Limit::NONE };
        let mut aim = NearestGoals::new(&shaft, None);
        self.graph.tree.search(&shaft, starts, setup, &mut aim, &mut Progress::new(None))?;
        Ok(aim.best())
    }
}
