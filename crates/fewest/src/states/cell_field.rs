//! From the distances of a walker's states to those of cells.

use super::walker::Walker;
use crate::base::costs::with_costs;
use crate::base::memory::{self, Allocated};
use crate::kernels::Seed;
use crate::kernels::aims::{Aim, EachCell};
use crate::kernels::graph::State;
use crate::kernels::graph::astar::Tree;
use crate::kernels::solved::NONE;
use crate::space::layout::At;

/// The cell and the distance of each reached state that a path may end in.
pub(crate) fn endings<'a>(walker: &'a Walker, tree: &'a Tree) -> impl Iterator<Item = (At, f64)> {
    tree.reached().filter_map(|(state, distance)| Some((walker.ending(state)?, distance)))
}

/// Each cell's least distance, in row-major order.
pub(crate) fn distances(walker: &Walker, tree: &Tree) -> Allocated<Vec<f64>> {
    let layout = walker.terrain.layout();
    let mut distances = memory::filled(layout.len, f64::INFINITY)?;
    for (at, distance) in endings(walker, tree) {
        distances[at as usize] = distances[at as usize].min(distance);
    }
    layout.unpad(&mut distances);
    Ok(distances)
}

/// For each cell, the first source from which a best path leads to it; but a source keeps its own cell.
pub(crate) fn labels(walker: &Walker, tree: &Tree, sources: &[Seed], distances: &[f64]) -> Allocated<Vec<i32>> {
    let layout = walker.terrain.layout();
    let mut labels = memory::filled(distances.len(), NONE)?;
    let mut claim = |state: State, label: i32| {
        if let Some(index) = walker.ending(state).map(|at| layout.unpadded(at))
            && labels[index] == NONE
            && distances[index] == tree.distance(state)
        {
            labels[index] = label;
        }
    };
    let mut is_taken: Vec<bool> = memory::lazy_zeros(tree.slot_count())?;
    let mut take =
        |state: State| tree.slot(state).is_some_and(|slot| !std::mem::replace(&mut is_taken[slot as usize], true));

    let starts = sources.iter().map(|seed| walker.start(seed)).zip(0..);
    let owners =
        memory::collect(starts.filter(|(start, _)| tree.distance(start.state) == start.cost && take(start.state)))?;
    owners.iter().for_each(|&(start, label)| claim(start.state, label));
    let mut open = Vec::new();
    for (start, label) in owners {
        open.push(start.state);
        while let Some(state) = open.pop() {
            claim(state, label);
            memory::reserve(&mut open, walker.most_moves())?;
            let here = tree.distance(state);
            with_costs!(walker.terrain.costs(), costs => walker.moves(costs, walker.parts(state), |next| {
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
    pub walker: &'a Walker<'a>,
    pub cells: EachCell<'a>,
}

impl Aim<State> for EachEnding<'_> {
    #[inline(always)]
    fn arrive(&mut self, state: State, distance: f64) -> Allocated<bool> {
        self.walker.ending(state).map_or(Ok(false), |at| self.cells.arrive(at, distance))
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        self.cells.horizon()
    }
}
