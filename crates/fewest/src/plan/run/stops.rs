//! Paths by way of stops, keys and cells to collect, as legs that are searched for one by one.

use super::states::Walk;
use super::{Cost, Runner};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::kernels::graph::Graph;
use crate::kernels::graph::astar::{NearestGoals, Setup, Storage};
use crate::kernels::{Ends, Seed};
use crate::plan::matrix::{Form, Matrix};
use crate::space::layout::At;
use crate::states::places::{Leg, MOST_EXPANDED, Network, Place, PlaceGraph, Stage};
use crate::states::rules::Rules;

impl Runner<'_> {
    /// Stops in their order.
    pub(super) fn by_legs(&mut self, walk: &Walk, trail: Option<&mut Vec<At>>) -> Result<Option<f64>> {
        self.meter.mention(walk.choice)?;
        let stops = &walk.state_space.stops;
        if !stops.iter().all(|&stop| self.world.terrain.is_free(stop)) {
            return Ok(None);
        }
        let mut cells = Vec::new();
        let mut leg = Vec::new();
        let mut sum = 0.0;
        for number in (0..=stops.len()).rev() {
            let from = number.checked_sub(1).map(|before| stops[before]);
            let stage = Stage { from, to: stops.get(number).copied(), is_one_step: false };
            let Some(cost) = self.free_leg(walk.ends, stage, trail.is_some().then_some(&mut leg))? else {
                return Ok(None);
            };
            sum += cost;
            extend_back(&mut cells, &leg)?;
        }
        if let Some(trail) = trail {
            *trail = cells;
        }
        Ok(Some(sum).filter(|&sum| walk.ends.limit.admits(sum)))
    }

    fn free_leg(
        &mut self,
        ends: Ends,
        Stage { from, to, .. }: Stage,
        trail: Option<&mut Vec<At>>,
    ) -> Result<Option<f64>> {
        let start = from.map(|at| [Seed { at, cost: 0.0 }]);
        // With no goals, a path ends where it is.
        let goal = to.or(from.filter(|_| ends.goals.is_empty())).map(|at| [at]);
        let starts = start.as_ref().map_or(ends.starts, |start| start);
        let goals = goal.as_ref().map_or(ends.goals, |goal| goal);
        Ok(self.freely(|runner| runner.nearest_goal(Ends { starts, goals, ..ends }, trail))?.map(Cost::double))
    }

    pub(super) fn by_places(
        &mut self,
        walk: &Walk,
        moves_freely: bool,
        trail: Option<&mut Vec<At>>,
    ) -> Result<Option<f64>> {
        if !walk.state_space.wanted.iter().all(|&at| self.world.terrain.is_free(at)) {
            return Ok(None);
        }
        let network = match moves_freely {
            true => self.free_network(walk)?,
            false => walk.survey().network(&mut self.kernels.graph.second_tree, &mut self.meter.progress)?,
        };
        let pickups = PlaceGraph::new(walk.state_space, &network, walk.sums)?;
        let tree = &mut self.kernels.graph.tree;
        let setup = Setup { storage: Storage::Sparse, has_heuristic: true, limit: walk.ends.limit };
        let starts = pickups.starts(walk.ends)?.into_iter();
        let budget = (walk.state_space.pickups() > Rules::MAX_UNORDERED_STOPS).then_some(MOST_EXPANDED);
        let mut aim = NearestGoals::new(&pickups, None);
        let finished = self.meter.watch(walk.choice, |progress| {
            progress.with_budget(budget, |progress| tree.search(&pickups, starts, setup, &mut aim, progress))
        })?;
        finished.ok_or_else(|| pickups.too_many_states(MOST_EXPANDED as u64))?;

        let Some(goal) = aim.best() else { return Ok(None) };
        if let Some(trail) = trail {
            let stages = pickups.stages(&memory::collect(tree.trail(goal.state))?)?;
            let mut leg = Vec::new();
            trail.clear();
            for stage in stages {
                if moves_freely {
                    self.free_leg(walk.ends, stage, Some(&mut leg))?;
                } else {
                    let tree = &mut self.kernels.graph.second_tree;
                    walk.survey().trace(&network, stage, tree, &mut leg, &mut self.meter.progress)?;
                }
                extend_back(trail, &leg)?;
            }
        }
        Ok(Some(goal.cost))
    }

    /// The network of the places, from the matrix of the cells to collect, in whichever form is cheapest.
    fn free_network(&mut self, walk: &Walk) -> Result<Network> {
        let ends = walk.ends;
        let cells = memory::copy(&walk.state_space.wanted)?;
        let matrix = Matrix { starts: &cells, goals: &cells, limit: ends.limit };
        let form = self.freely(|runner| matrix.try_forms(runner))?.form;
        let mut places: Vec<Place> = Vec::new();
        for from in cells.iter().copied().map(Some).chain([None]) {
            let mut costs = vec![f64::INFINITY; cells.len()];
            let to_goal = match form {
                Form::Pairs => self.legs_by_pairs(ends, from, &cells, &places, &mut costs)?,
                Form::Sweeps(_) => self.legs_by_sweep(ends, from, &cells, &mut costs)?,
            };
            let legs =
                costs.into_iter().enumerate().map(|(to, cost)| Leg { to, cost }).filter(|leg| leg.cost.is_finite());
            places.push(Place { legs: legs.collect(), to_goal, passes_doors: false });
        }
        Ok(Network { cells, places, is_direct: true })
    }

    /// Fills `costs` with those of some cells, and returns that of the nearest goal. `known` are the first cells' legs.
    fn legs_by_pairs(
        &mut self,
        ends: Ends,
        from: Option<At>,
        cells: &[At],
        known: &[Place],
        costs: &mut [f64],
    ) -> Result<f64> {
        let can_turn_round = from.is_some() && self.world.terrain.properties().is_symmetric;
        let mut cost_of =
            |to| Ok(self.free_leg(ends, Stage { from, to, is_one_step: false }, None)?.unwrap_or(f64::INFINITY));
        for (number, cost) in costs.iter_mut().enumerate() {
            *cost = match known.get(number).filter(|_| can_turn_round) {
                Some(place) => {
                    place.legs.iter().find(|leg| leg.to == known.len()).map_or(f64::INFINITY, |leg| leg.cost)
                }
                None => cost_of(Some(cells[number]))?,
            };
        }
        if from.is_some() { cost_of(None) } else { Ok(f64::INFINITY) }
    }

    fn legs_by_sweep(&mut self, ends: Ends, from: Option<At>, cells: &[At], costs: &mut [f64]) -> Result<f64> {
        let start = from.map(|at| [Seed { at, cost: 0.0 }]);
        let starts = start.as_ref().map_or(ends.starts, |start| start);
        let mut all = memory::collect(cells.iter().copied().chain(ends.goal_cells()))?;
        all.sort_unstable();
        all.dedup();
        let mut found = memory::filled(all.len(), f64::INFINITY)?;
        self.freely(|runner| runner.each_goal(Ends { starts, goals: &all, ..ends }, &mut found))?;
        let cost_of = |at: At| found[all.partition_point(|&other| other < at)];
        costs.iter_mut().zip(cells).for_each(|(cost, &at)| *cost = cost_of(at));
        Ok(ends.goal_cells().map(cost_of).reduce(f64::min).unwrap_or(0.0))
    }
}

/// Lengthens a trail, which goes from the goal back, by the leg before it.
fn extend_back(trail: &mut Vec<At>, leg: &[At]) -> Allocated<()> {
    trail.pop();
    memory::reserve(trail, leg.len())?;
    trail.extend(leg);
    Ok(())
}
