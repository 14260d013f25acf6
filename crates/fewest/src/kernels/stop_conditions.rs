//! What an A* search is after, and so when it may stop.

use super::Found;
use crate::base::memory::Allocated;
use crate::space::layout::At;

/// A node is a cell, or a state of a graph.
pub(crate) trait StopCondition<Node> {
    /// Takes in that a node is about to be expanded, and tells whether paths end there.
    /// The same node may come again, at a lower distance.
    fn arrive(&mut self, node: Node, distance: f64) -> Allocated<bool>;

    /// Only what may cost less than this is still of interest.
    fn horizon(&self) -> f64;
}

/// All that is within the limit.
pub(crate) struct Everywhere;

impl<Node> StopCondition<Node> for Everywhere {
    #[inline(always)]
    fn arrive(&mut self, _: Node, _: f64) -> Allocated<bool> {
        Ok(false)
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        f64::INFINITY
    }
}

pub(crate) struct NearestCell<'a> {
    goals: &'a [At],
    pub found: Option<Found>,
}

impl<'a> NearestCell<'a> {
    pub fn of(goals: &'a [At]) -> Self {
        Self { goals, found: None }
    }
}

impl StopCondition<At> for NearestCell<'_> {
    #[inline(always)]
    fn arrive(&mut self, at: At, cost: f64) -> Allocated<bool> {
        let is_goal = self.goals.binary_search(&at).is_ok();
        if is_goal && cost < self.horizon() {
            self.found = Some(Found { at, cost });
        }
        Ok(is_goal)
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        self.found.map_or(f64::INFINITY, |found| found.cost)
    }
}

/// The cost of every one of some cells.
pub(crate) struct EachCell<'a> {
    goals: &'a [At],
    costs: &'a mut [f64],
    missing: usize,
    /// No cost is above this.
    farthest: f64,
}

impl<'a> EachCell<'a> {
    pub fn of(goals: &'a [At], costs: &'a mut [f64]) -> Self {
        costs.fill(f64::INFINITY);
        Self { goals, costs, missing: goals.len(), farthest: 0.0 }
    }
}

impl StopCondition<At> for EachCell<'_> {
    #[inline(always)]
    fn arrive(&mut self, at: At, distance: f64) -> Allocated<bool> {
        if let Ok(index) = self.goals.binary_search(&at)
            && distance < self.costs[index]
        {
            self.missing -= usize::from(self.costs[index].is_infinite());
            self.costs[index] = distance;
            self.farthest = self.farthest.max(distance);
        }
        Ok(false)
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        if self.missing == 0 { self.farthest } else { f64::INFINITY }
    }
}
