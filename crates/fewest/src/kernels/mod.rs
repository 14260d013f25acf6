//! The search algorithms. None picks another: that is for [`plan`](crate::plan).

pub(crate) mod any_angle;
pub(crate) mod astar;
pub(crate) mod bfs;
pub(crate) mod bricks;
pub(crate) mod dial;
pub(crate) mod dijkstra;
pub(crate) mod dijkstra128;
pub(crate) mod graph;
pub(crate) mod hadlock;
pub(crate) mod integer_tiles;
pub(crate) mod itinerary;
pub(crate) mod jump_bfs;
pub(crate) mod jump_points;
pub(crate) mod jump_sets;
pub(crate) mod repair;
pub(crate) mod smooth;
pub(crate) mod solved;
pub(crate) mod spanning;
mod stencil;
pub(crate) mod stop_conditions;
pub(crate) mod straighten;
pub(crate) mod tiles;
pub(crate) mod trace;

use crate::base::tolerance::{Limit, Sums};
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;
use crate::space::terrain::properties::Properties;

/// A start, and the cost of starting there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seed {
    pub at: At,
    pub cost: f64,
}

impl Seed {
    pub fn is_integer(self) -> bool {
        self.cost == self.cost as u64 as f64
    }

    /// The limit of the sums that begin at some starts.
    #[inline]
    pub fn limit(starts: &[Self], properties: &Properties, given: f64) -> Limit {
        Limit::new(given, if starts.iter().all(|seed| seed.is_integer()) { properties.sums() } else { Sums::Rounded })
    }
}

/// Puts starts as kernels take them: sorted, and each cell once, at its least cost.
pub(crate) fn sort_seeds(seeds: &mut Vec<Seed>) {
    seeds.sort_unstable_by_key(|seed| (seed.at, seed.cost.to_bits()));
    seeds.dedup_by_key(|seed| seed.at);
}

/// Where a search begins and ends. All the cells are free.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    /// The starts, as [`sort_seeds`] leaves them.
    pub starts: &'a [Seed],
    /// The goals, sorted, and each once. Empty for a whole field.
    pub goals: &'a [At],
    pub limit: Limit,
    pub way: SearchDirection,
}

impl<'a> Ends<'a> {
    /// The ends of a field with no limit.
    pub fn outward(starts: &'a [Seed]) -> Self {
        Self { starts, goals: &[], limit: Limit::NONE, way: SearchDirection::Outward }
    }

    pub fn start_cells(&self) -> impl ExactSizeIterator<Item = At> + Clone {
        self.starts.iter().map(|seed| seed.at)
    }

    pub fn goal_cells(&self) -> impl ExactSizeIterator<Item = At> + Clone {
        self.goals.iter().copied()
    }

    /// The cost of starting at a cell, if it is a start.
    pub fn start_cost(&self, at: At) -> Option<f64> {
        let index = self.starts.binary_search_by_key(&at, |seed| seed.at).ok()?;
        Some(self.starts[index].cost)
    }

    #[inline(always)]
    pub fn is_goal(&self, at: At) -> bool {
        self.goals.binary_search(&at).is_ok()
    }
}

/// The goal that a search reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found {
    pub at: At,
    pub cost: f64,
}
