//! A state space and its goals, as a graph.

use super::state_space::{BROKEN_WALL, StateSpace};
use crate::base::costs::{Spread, Stored};
use crate::base::error::Error;

use crate::kernels::graph::{Families, Graph, State};
use crate::space::heuristic::DistanceHeuristic;

use crate::space::layout::At;
use crate::space::terrain::SearchDirection;

pub(crate) struct StateGraph<'a, C> {
    pub state_space: &'a StateSpace<'a>,
    pub costs: &'a [C],
    /// The goals, sorted. With none, a path may end on any cell.
    pub goals: &'a [At],
    pub step_costs: Spread,
    pub heuristic: Option<&'a DistanceHeuristic>,
    /// In its place: each cell's cost to a goal without the rules, in row-major order.
    pub inward_field: Option<&'a [f64]>,
}

/// A lower bound on the cost from a cell to a goal, under rules; `None` if there is no heuristic. Turns, doors
/// and the like only add to a path's cost; broken walls may take from it.
pub(crate) fn heuristic(state_space: &StateSpace, goals: &[At]) -> Option<DistanceHeuristic> {
    let StateSpace { terrain, rules, .. } = *state_space;
    if goals.is_empty() || rules.jump {
        return None;
    }
    let cheapest = terrain.range().least.min(if rules.breaks > 0 { BROKEN_WALL } else { f64::INFINITY });
    Some(DistanceHeuristic::for_walker(terrain, goals.iter().copied(), SearchDirection::Outward, cheapest))
}

impl<C: Stored> Graph for StateGraph<'_, C> {
    fn state_count(&self) -> u64 {
        self.state_space.state_count()
    }

    fn most_moves(&self) -> usize {
        self.state_space.most_moves()
    }

    fn move_costs(&self) -> Spread {
        let rules = self.state_space.rules;
        let Spread { low, high } = if rules.jump { Spread { low: 1.0, high: 1.0 } } else { self.step_costs };
        Spread { low, high: high + rules.turn.unwrap_or(0.0) }
    }

    fn greatest_move_cost(&self) -> f64 {
        self.state_space.terrain.properties().greatest_step_cost + 2.0 * self.state_space.rules.turn.unwrap_or(0.0)
    }

    #[inline(always)]
    fn is_goal(&self, state: State) -> bool {
        let parts = self.state_space.parts(state);
        (self.goals.is_empty() || self.goals.binary_search(&parts.at).is_ok()) && self.state_space.is_finished(parts)
    }

    #[inline(always)]
    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        self.state_space.moves(
            self.costs,
            self.state_space.parts(state),
            #[inline(always)]
            |next| report(next.to, next.cost),
        );
    }

    #[inline(always)]
    fn remaining(&self, state: State) -> f64 {
        let (terrain, at) = (self.state_space.terrain, self.state_space.parts(state).at);
        match self.inward_field {
            Some(field) => field[terrain.layout().unpadded(at)],
            None => self.heuristic.map_or(0.0, |heuristic| heuristic.from(terrain.stacked().cell(at).axes())),
        }
    }

    #[inline(always)]
    fn is_outdone(&self, state: State, distance: f64, distance_of: impl Fn(State) -> f64) -> bool {
        self.state_space.is_outdone(state, distance, distance_of)
    }

    /// If turns are the only rule, the poses of one cell differ by at most a reversal.
    fn families(&self) -> Option<Families> {
        self.state_space
            .turn_alone()
            .map(|turn| Families { size: self.state_space.size.poses as u32, handicap: 2.0 * turn })
    }

    fn too_many_states(&self, most: u64) -> Error {
        self.state_space.size.reached_limit(most)
    }
}
