//! One question: its ends checked and put as kernels take them, and its answer put as the caller wants it.

use std::sync::Arc;

use super::best_paths::BestPaths;
use super::field::{Field, Sources};
use super::map::Map;
use super::overlay::OverlaidMap;
use super::path::Path;
use super::query::Options;
use super::workspace::{Lists, Scratch};
use crate::base::cell::Cell;
use crate::base::costs::MAX_COST;
use crate::base::error::{Result, require};
use crate::base::memory;
use crate::base::tolerance::Limit;
use crate::kernels::{Ends, Seed, sort_seeds};
use crate::plan::run::{Cost, Runner};
use crate::space::layout::At;
use crate::space::line_of_sight::sees;
use crate::space::terrain::properties::Sweepable;
use crate::space::terrain::{SearchDirection, Terrain};
use crate::space::vicinity::free_cells_within;
use crate::states::rules::Rules;

pub(super) struct Question<'a> {
    pub map: &'a Map,
    /// The map's own, or that with the overlay of this question.
    terrain: &'a Arc<Terrain>,
    pub options: &'a Options,
    starts: &'a [Cell],
    pub limit: Limit,
    pub lists: &'a mut Lists,
    pub runner: Runner<'a>,
    /// With `within`: the cells that a path may end on, sorted, each with the index of its goal.
    in_reach_of_goals: Vec<(At, u32)>,
}

/// What a point query came to. Its path, if one was wanted, is in the lists' `trail`.
struct Arrival {
    cost: Cost,
    is_at_goal: bool,
}

impl<'a> Question<'a> {
    /// Checks the starts, and lists them in the order given.
    #[inline]
    pub fn new(map: &'a Map, starts: &'a [Cell], options: &'a Options, scratch: &'a mut Scratch) -> Result<Self> {
        let Scratch { kernels, lists, overlaid_map, .. } = scratch;
        let costs = &options.start_costs;
        require!(
            costs.is_empty() || costs.len() == starts.len(),
            "there are {} starts, but {} starting costs",
            starts.len(),
            costs.len()
        );
        let limit = options.limit()?;
        lists.starts.clear();
        memory::reserve(&mut lists.starts, starts.len())?;
        for (index, &cell) in starts.iter().enumerate() {
            let cost = costs.get(index).copied().unwrap_or(0.0);
            require!(
                (0.0..=MAX_COST).contains(&cost),
                "the starting cost of cell {cell} is {cost}, but it must be from 0 to 1e290"
            );
            lists.starts.push(Seed { at: map.terrain.end(cell)?, cost: cost.abs() });
        }
        let (terrain, world) = OverlaidMap::world_of(overlaid_map, map, options.overlay.as_ref(), &lists.starts)?;
        let limit = Seed::limit(&lists.starts, terrain.properties(), limit);
        options.rules.iter().try_for_each(|rules| rules.check(&map.terrain))?;
        Ok(Self {
            map,
            terrain,
            options,
            starts,
            limit,
            lists,
            runner: Runner::new(world, kernels, options.settings()),
            in_reach_of_goals: Vec::new(),
        })
    }

    #[inline]
    pub fn cost(&mut self, goals: &[Cell]) -> Result<Option<Cost>> {
        Ok(self.arrive(goals, false)?.map(|arrival| arrival.cost))
    }

    pub fn path(&mut self, goals: &[Cell]) -> Result<Option<Path>> {
        let Some(Arrival { cost, is_at_goal }) = self.arrive(goals, true)? else { return Ok(None) };
        let Lists { starts, trail, .. } = &*self.lists;
        let first = trail[trail.len() - 1];
        let last = trail[0];
        let first_cost = starts[starts.partition_point(|seed| seed.at < first)].cost;
        let mut path = Path::traced(cost, trail, first_cost, &mut self.runner)?;

        let Self { map, options, .. } = *self;
        let start_cost = |index: usize| options.start_costs.get(index).map_or(0.0, |cost| cost.abs());
        let has_won =
            |index: &usize| start_cost(*index) == first_cost && map.terrain.end(self.starts[*index]) == Ok(first);
        path.start_index = (0..self.starts.len()).find(has_won).unwrap_or(0);
        path.goal_index = match self.in_reach_of_goals.binary_search_by_key(&last, |&(at, _)| at) {
            _ if !is_at_goal => None,
            Ok(place) => Some(self.in_reach_of_goals[place].1 as usize),
            Err(_) => goals.iter().position(|&goal| options.goal(map, goal) == Ok(last)),
        };
        path.reached = is_at_goal;
        Ok(Some(path))
    }

    /// The starts of a search back from some goals.
    pub fn seeds_at(&mut self, goals: &[Cell]) -> Result<Vec<Seed>> {
        self.list_goals(goals)?;
        let mut seeds = memory::collect(self.lists.goals.iter().map(|&at| Seed { at, cost: 0.0 }))?;
        sort_seeds(&mut seeds);
        Ok(seeds)
    }

    /// See [`Runner::sweep_near`].
    pub fn sweep_near_starts(&mut self) -> Result<Option<Sweepable>> {
        sort_seeds(&mut self.lists.starts);
        self.runner.sweep_near(Ends { limit: self.limit, ..Ends::outward(&self.lists.starts) })
    }

    /// For every cell, the cost of the best path by way of it.
    pub fn corridor(&mut self, goals: &[Cell]) -> Result<Vec<f64>> {
        let seeds = self.seeds_at(goals)?;
        let limit = Seed::limit(&seeds, self.terrain.properties(), self.limit.reach());
        let rest =
            self.runner.field(Ends { starts: &seeds, goals: &[], limit, way: SearchDirection::Inward }, &[])?.values;
        let mut sums = self.runner.field(Ends { limit: self.limit, ..Ends::outward(&self.lists.starts) }, &[])?.values;
        for (sum, rest) in sums.iter_mut().zip(rest) {
            *sum = self.limit.clip(*sum + rest);
        }
        Ok(sums)
    }

    pub fn best_paths(&mut self, goals: &[Cell]) -> Result<Option<BestPaths>> {
        require!(!self.options.closest, "best paths are counted to a goal, not to the closest cell");
        self.list_goals(goals)?;
        if !self.has_somewhere_to_go(goals.is_empty()) {
            return Ok(None);
        }
        Rules::new().check(self.terrain)?;
        let ends = Ends { goals: &self.lists.goals, limit: self.limit, ..Ends::outward(&self.lists.starts) };
        self.runner.census(ends)?.map(|census| BestPaths::new(census, self.map.terrain.layout())).transpose()
    }

    pub fn field(&mut self) -> Result<Field> {
        let mut sources = Sources::new(std::mem::take(&mut self.lists.starts), self.limit, self.options.way())?;
        sources.rules.clone_from(&self.options.rules);
        sources.overlay.clone_from(&self.options.overlay);
        sources.threads = self.options.threads;
        sources.progress = self.options.progress.as_ref().map(Arc::downgrade);
        Field::new(self.terrain.clone(), Some(self.map.history.stamp()), sources, &mut self.runner)
    }

    pub fn in_range(&mut self) -> Result<Vec<(At, f64)>> {
        sort_seeds(&mut self.lists.starts);
        self.runner.in_range(Ends {
            starts: &self.lists.starts,
            goals: &[],
            limit: self.limit,
            way: self.options.way(),
        })
    }

    #[inline]
    fn arrive(&mut self, goals: &[Cell], wants_path: bool) -> Result<Option<Arrival>> {
        self.list_goals(goals)?;
        if let Some(cost) = self.search(goals.is_empty(), wants_path)? {
            return Ok(Some(Arrival { cost, is_at_goal: true }));
        }
        let short_of_goal = if self.options.closest { self.search_closest(goals, wants_path)? } else { None };
        Ok(short_of_goal.map(|cost| Arrival { cost, is_at_goal: false }))
    }

    /// Checks the goals, lists those that are free, and sorts the starts.
    #[inline]
    fn list_goals(&mut self, goals: &[Cell]) -> Result<()> {
        let terrain = self.terrain;
        sort_seeds(&mut self.lists.starts);
        self.lists.goals.clear();
        if self.options.within.is_some() || self.options.in_sight {
            return self.list_cells_in_reach(goals);
        }
        memory::reserve(&mut self.lists.goals, goals.len())?;
        for &goal in goals {
            let at = self.options.goal(self.map, goal)?;
            if terrain.is_free(at) {
                self.lists.goals.push(at);
            }
        }
        Ok(())
    }

    fn list_cells_in_reach(&mut self, goals: &[Cell]) -> Result<()> {
        let Self { map, terrain, options, .. } = *self;
        require!(options.within.is_some(), "a goal in sight needs a length to be within");
        let length = options.within.unwrap_or_default();
        require!(length >= 0.0, "the length to be within must be 0 or more, not {length}");
        goals.iter().try_for_each(|&goal| map.shape().locate(goal).map(drop))?;
        let sees = |cell: Cell, goal: Cell| sees(&map.terrain, cell, goal, |each| each == goal || map.is_clear(each));
        let sees = options.in_sight.then_some(&sees as &dyn Fn(Cell, Cell) -> bool);
        self.in_reach_of_goals = free_cells_within(terrain, goals, length, sees, &mut self.runner.meter.progress)?;
        self.lists.goals = memory::collect(self.in_reach_of_goals.iter().map(|&(at, _)| at))?;
        Ok(())
    }

    /// Sorts the listed goals, drops those that are known to be out of reach, and tells whether a search is needed.
    #[inline]
    fn has_somewhere_to_go(&mut self, no_goal_was_named: bool) -> bool {
        let Lists { starts, goals, trail } = &mut *self.lists;
        goals.sort_unstable();
        goals.dedup();
        let rules = self.options.rules.as_deref();
        if rules.is_none() {
            let starts = starts.iter().map(|seed| seed.at);
            self.runner
                .world
                .views
                .regions
                .with_reach(starts, trail, |may_reach| goals.retain(|&goal| may_reach(goal)));
        }
        let only_collects = no_goal_was_named && rules.is_some_and(Rules::has_stops);
        let is_needed = !starts.is_empty() && (only_collects || !goals.is_empty());
        if !is_needed {
            self.runner.meter.skip("no goal lies in the region of a start");
        }
        is_needed
    }

    /// Searches to the nearest of the listed goals.
    #[inline]
    pub(super) fn search(&mut self, no_goal_was_named: bool, wants_path: bool) -> Result<Option<Cost>> {
        if !self.has_somewhere_to_go(no_goal_was_named) {
            return Ok(None);
        }
        let Lists { starts, goals, trail } = &mut *self.lists;
        let ends = Ends { starts, goals, limit: self.limit, way: SearchDirection::Outward };
        let before = self.runner.meter.progress.done();
        let cost = self.runner.nearest_goal(ends, wants_path.then_some(trail))?;
        if cost.is_none() && self.limit.is_none() && self.options.rules.is_none() {
            self.runner.world.views.regions.note_failure(self.terrain, self.runner.meter.progress.done() - before);
        }
        Ok(cost)
    }
}
