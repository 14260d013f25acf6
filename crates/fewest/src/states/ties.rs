//! All the best paths under rules, as the *tight* moves: those that account for the whole difference in distance.

use super::state_space::{Move, StateSpace};
use crate::base::costs::{Spread, with_costs};
use crate::base::error::Error;
use crate::kernels::Seed;
use crate::kernels::graph::astar::Tree;
use crate::kernels::graph::{Graph, Start, State};

/// The ties between best paths as a graph, in which a move costs 1 if it turns, and else nothing.
pub(crate) struct Ties<'a> {
    pub state_space: &'a StateSpace<'a>,
    /// The tree of a search that explored every tie.
    pub tree: &'a Tree,
    pub seeds: &'a [Seed],
    /// The goals, sorted.
    pub goals: Vec<State>,
    pub cost: f64,
    pub slack: f64,
}

impl Ties<'_> {
    /// The states in which a best path may begin.
    pub fn starts(&self) -> impl Iterator<Item = State> {
        let is_tight = |start: &Start| start.cost <= self.cost.min(self.tree.distance(start.state)) * self.slack;
        self.seeds.iter().map(|seed| self.state_space.start(seed)).filter(is_tight).map(|start| start.state)
    }

    pub(super) fn tight_moves(&self, state: State, mut report: impl FnMut(Move)) {
        let here = self.tree.distance(state);
        let report_if_tight = |next: Move| {
            let there = self.tree.distance(next.to);
            let through = here + next.cost;
            // The slack must not make a loop of two moves that cost next to nothing. A free move is tight even where
            // rounding has left its start a little above its end.
            let leads_on = here < there || through == there || next.cost == 0.0;
            if there <= self.cost * self.slack && through <= there * self.slack && leads_on {
                report(next);
            }
        };
        with_costs!(self.state_space.terrain.costs(), costs => self.state_space.moves(costs, self.state_space.parts(state), report_if_tight));
    }
}

impl Graph for Ties<'_> {
    fn state_count(&self) -> u64 {
        self.state_space.state_count()
    }

    fn most_moves(&self) -> usize {
        self.state_space.most_moves()
    }

    fn move_costs(&self) -> Spread {
        Spread { low: 0.5, high: 1.0 }
    }

    fn greatest_move_cost(&self) -> f64 {
        1.0
    }

    fn is_goal(&self, state: State) -> bool {
        self.goals.binary_search(&state).is_ok()
    }

    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        self.tight_moves(state, |next| report(next.to, if next.is_turn { 1.0 } else { 0.0 }));
    }

    fn too_many_states(&self, most: u64) -> Error {
        self.state_space.size.reached_limit(most)
    }
}
