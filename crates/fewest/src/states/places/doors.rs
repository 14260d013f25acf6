//! The legs between places where rules bear on the way: one search of the cells from each, with all doors shut.

use super::{Leg, Network, Place, Stage};
use crate::base::costs::{Spread, with_costs};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::kernels::Ends;
use crate::kernels::graph::astar::{Setup, Storage, Tree};
use crate::kernels::graph::{Graph, Start, State};
use crate::kernels::stop_conditions::StopCondition;
use crate::space::layout::At;
use crate::states::state_space::{Parts, StateSpace};

/// The most places that one cell of a door makes: itself, and the cells around it in a volume.
pub(crate) const PLACES_A_CELL: usize = 27;

/// An agent that holds nothing, as a graph whose states are cells.
#[derive(Clone, Copy)]
pub(crate) struct Survey<'a> {
    pub state_space: &'a StateSpace<'a>,
    pub ends: Ends<'a>,
    pub step_costs: Spread,
}

impl Survey<'_> {
    fn reached_from(self, at: At, stage: u64) -> Vec<At> {
        let mut cells = Vec::new();
        let parts = Parts::at(at, stage);
        with_costs!(self.state_space.terrain.costs(), costs => self.state_space.landings(costs, parts, |step| {
            cells.extend((!step.is_portal).then_some(step.to.at));
        }));
        cells
    }

    /// The cells that are places, sorted; and those of them with a step that an open door allows.
    fn places(self) -> Allocated<(Vec<At>, Vec<At>)> {
        let state_space = self.state_space;
        let terrain = state_space.terrain;
        let mut cells =
            memory::collect(state_space.features.of_pickups().map(|(at, _)| at).filter(|&at| terrain.is_free(at)))?;
        let mut pass_doors = Vec::new();
        let all_held = (1 << state_space.pickups()) - 1;
        for (door, _) in state_space.features.of_pickups().filter(|(_, feature)| feature.needs != 0) {
            for from in terrain.surface().around(terrain.layout().cell(door)).map(|cell| terrain.layout().at(cell)) {
                let mut once_open = self.reached_from(from, all_held);
                let always = self.reached_from(from, 0);
                once_open.retain(|to| !always.contains(to));
                if terrain.is_free(from) && !once_open.is_empty() {
                    cells.extend(once_open.into_iter().chain([from]));
                    pass_doors.push(from);
                }
            }
        }
        cells.sort_unstable();
        cells.dedup();
        Ok((cells, pass_doors))
    }

    pub fn network(self, tree: &mut Tree, progress: &mut Progress) -> Result<Network> {
        let (cells, pass_doors) = self.places()?;
        let mut network = Network { places: memory::with_capacity(cells.len() + 1)?, cells, is_direct: false };
        for from in (0..=network.origin()).map(|number| network.cells.get(number).copied()) {
            self.search(&network, from, tree, progress)?;
            let leg = |(to, &at): (usize, &At)| Leg { to, cost: tree.distance(at.into()) };
            let legs = network.cells.iter().enumerate().filter(|&(_, &at)| Some(at) != from).map(leg);
            let to_goal = match self.nearest_goal(&network, from, tree) {
                _ if self.ends.goals.is_empty() && from.is_some() => 0.0,
                goal => goal.map_or(f64::INFINITY, |goal| tree.distance(goal.into())),
            };
            let legs = memory::collect(legs.filter(|leg| leg.cost.is_finite()))?;
            network.places.push(Place {
                legs,
                to_goal,
                passes_doors: from.is_some_and(|from| pass_doors.contains(&from)),
            });
        }
        Ok(network)
    }

    /// Searches from a place, or else from the starts that are none.
    fn search(self, network: &Network, from: Option<At>, tree: &mut Tree, progress: &mut Progress) -> Result<()> {
        let elsewhere = self.ends.starts.iter().filter(|seed| from.is_none() && network.number(seed.at).is_none());
        let starts = elsewhere.map(|seed| Start { state: seed.at.into(), cost: seed.cost });
        let starts = starts.chain(from.map(|at| Start { state: at.into(), cost: 0.0 }));
        let setup = Setup { storage: Storage::Dense, has_heuristic: false, limit: self.ends.limit };
        tree.search(&self, starts, setup, &mut OtherPlaces { network, from }, progress)
    }

    /// The nearest goal. One that is another place is come to by a leg, since it may be a door.
    fn nearest_goal(self, network: &Network, from: Option<At>, tree: &Tree) -> Option<At> {
        let goals = self.ends.goal_cells().filter(|&goal| Some(goal) == from || network.number(goal).is_none());
        goals.min_by_key(|&goal| tree.distance(goal.into()).to_bits())
    }

    /// Fills `trail` with the cells of a stage, from its end back.
    pub fn trace(
        self,
        network: &Network,
        stage: Stage,
        tree: &mut Tree,
        trail: &mut Vec<At>,
        progress: &mut Progress,
    ) -> Result<()> {
        let Stage { from, to, is_one_step } = stage;
        if is_one_step || (to.is_none() && self.ends.goals.is_empty()) {
            *trail = to.into_iter().chain(from).collect();
            return Ok(());
        }
        self.search(network, from, tree, progress)?;
        let end = to.or_else(|| self.nearest_goal(network, from, tree)).expect("the leg was found before");
        *trail = memory::collect(tree.trail(end.into()).map(|state| state as At))?;
        Ok(())
    }
}

impl Graph for Survey<'_> {
    fn state_count(&self) -> u64 {
        self.state_space.terrain.layout().len as u64
    }

    fn most_moves(&self) -> usize {
        self.state_space.most_moves()
    }

    fn move_costs(&self) -> Spread {
        self.step_costs
    }

    fn greatest_move_cost(&self) -> f64 {
        self.state_space.terrain.properties().greatest_step_cost
    }

    fn is_goal(&self, _: State) -> bool {
        false
    }

    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        let parts = Parts::at(state as At, 0);
        with_costs!(self.state_space.terrain.costs(), costs => {
            self.state_space.landings(costs, parts, |step| report(step.to.at.into(), step.cost));
        });
    }
}

/// Legs end at the first place that they come to.
struct OtherPlaces<'a> {
    network: &'a Network,
    from: Option<At>,
}

impl StopCondition<State> for OtherPlaces<'_> {
    fn arrive(&mut self, state: State, _: f64) -> Allocated<bool> {
        Ok(Some(state as At) != self.from && self.network.number(state as At).is_some())
    }

    fn horizon(&self) -> f64 {
        f64::INFINITY
    }
}
