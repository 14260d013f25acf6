//! From the distances of states to those of cells.

use super::state_space::StateSpace;
use crate::base::costs::with_costs;
use crate::base::memory::{self, Allocated};
use crate::kernels::Seed;
use crate::kernels::graph::State;
use crate::kernels::graph::astar::Tree;
use crate::kernels::solved::NONE;
use crate::kernels::stop_conditions::{EachCell, StopCondition};
use crate::space::layout::At;

/// The cell and the distance of each reached state that a path may end in.
pub(crate) fn endings<'a>(state_space: &'a StateSpace, tree: &'a Tree) -> impl Iterator<Item = (At, f64)> {
    tree.reached().filter_map(|(state, distance)| Some((state_space.ending(state)?, distance)))
}

/// Each cell's least distance, in row-major order.
pub(crate) fn distances(state_space: &StateSpace, tree: &Tree) -> Allocated<Vec<f64>> {
    let layout = state_space.terrain.layout();
    let mut distances = memory::filled(layout.len, f64::INFINITY)?;
    for (at, distance) in endings(state_space, tree) {
        distances[at as usize] = distances[at as usize].min(distance);
    }
    layout.unpad(&mut distances);
    Ok(distances)
}

/// For each cell, the first source from which a best path leads to it; but a source keeps its own cell.
pub(crate) fn labels(
    state_space: &StateSpace,
    tree: &Tree,
    sources: &[Seed],
    distances: &[f64],
) -> Allocated<Vec<i32>> {
    let layout = state_space.terrain.layout();
    let mut labels = memory::filled(distances.len(), NONE)?;
    let mut claim = |state: State, label: i32| {
        if let Some(index) = state_space.ending(state).map(|at| layout.unpadded(at))
            && labels[index] == NONE
            && distances[index] == tree.distance(state)
        {
            labels[index] = label;
        }
    };
    let mut is_taken: Vec<bool> = memory::lazy_zeros(tree.slot_count())?;
    let mut take =
        |state: State| tree.slot(state).is_some_and(|slot| !std::mem::replace(&mut is_taken[slot as usize], true));

    let starts = sources.iter().map(|seed| state_space.start(seed)).zip(0..);
    let owners =
        memory::collect(starts.filter(|(start, _)| tree.distance(start.state) == start.cost && take(start.state)))?;
    owners.iter().for_each(|&(start, label)| claim(start.state, label));
    let mut open = Vec::new();
    for (start, label) in owners {
        open.push(start.state);
        while let Some(state) = open.pop() {
            claim(state, label);
            memory::reserve(&mut open, state_space.most_moves())?;
            let here = tree.distance(state);
            with_costs!(state_space.terrain.costs(), costs => state_space.moves(costs, state_space.parts(state), |next| {
                if next.cost.is_finite() && here + next.cost == tree.distance(next.to) && take(next.to) {
                    open.push(next.to);
                }
            }));
        }
    }
    Ok(labels)
}

/// The cost of every one of some cells.
pub(crate) struct EachEnding<'a> {
    pub state_space: &'a StateSpace<'a>,
    pub cells: EachCell<'a>,
}

impl StopCondition<State> for EachEnding<'_> {
    #[inline(always)]
    fn arrive(&mut self, state: State, distance: f64) -> Allocated<bool> {
        self.state_space.ending(state).map_or(Ok(false), |at| self.cells.arrive(at, distance))
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        self.cells.horizon()
    }
}
