//! The questions whose answers are the distances of many cells.

use super::{Runner, World};
use crate::base::cell::Axes;
use crate::base::error::Result;
use crate::base::{IS_SPECIALIZED, memory, threads};
use crate::kernels::astar::Heuristic;
use crate::kernels::dijkstra::Hints;
use crate::kernels::integer_tiles::Overflow;
use crate::kernels::stop_conditions::{EachCell, Everywhere, StopCondition};
use crate::kernels::{Ends, Seed};
use crate::plan::Choice;
use crate::plan::method::Kernel;
use crate::plan::request::Output;
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;

/// A field's distances, in row-major order.
pub(crate) struct Distances {
    pub values: Vec<f64>,
    /// The labels, if they cannot be read out of the distances later.
    pub labels: Option<Vec<i32>>,
    /// The distances of the cells' corners, if travel is smooth.
    pub corners: Option<Vec<f64>>,
}

impl Runner<'_> {
    /// `sources` are the starts in the order that labels count by.
    pub fn field(&mut self, ends: Ends, sources: &[Seed]) -> Result<Distances> {
        match self.rules {
            Some(rules) => self.field_under(rules, ends, sources),
            None => Ok(Distances {
                values: self.whole_map(Output::Field, ends)?,
                labels: None,
                corners: self.kernels.corners.take(),
            }),
        }
    }

    /// The cells that can be reached.
    pub fn reach(&mut self, ends: Ends) -> Result<Vec<At>> {
        if self.rules.is_some() || !ends.limit.is_none() {
            return Ok(memory::collect(self.in_range(ends)?.into_iter().map(|(at, _)| at))?);
        }
        let distances = self.whole_map(Output::Reach, ends)?;
        let cells = self.world.terrain.layout().cells().zip(distances);
        Ok(memory::collect(cells.filter(|(_, distance)| distance.is_finite()).map(|(at, _)| at))?)
    }

    /// The cells within the limit, each once with its distance, in no order.
    pub fn in_range(&mut self, ends: Ends) -> Result<Vec<(At, f64)>> {
        self.retrying_in_less_memory(|runner| runner.run_in_range(ends))
    }

    fn run_in_range(&mut self, ends: Ends) -> Result<Vec<(At, f64)>> {
        if let Some(rules) = self.rules {
            return self.in_range_under(rules, ends);
        }
        let Some(distances) = self.sweep(Output::InRange, ends, |_| 0.0, &mut Everywhere)? else {
            let astar = &self.kernels.astar;
            return Ok(memory::collect(astar.reached().iter().map(|&at| (at, astar.distance(at))))?);
        };
        let cells = self.world.terrain.layout().cells().zip(distances);
        Ok(memory::collect(cells.filter(|(_, distance)| distance.is_finite()))?)
    }

    /// Fills `costs` with that of each goal.
    pub fn each_goal(&mut self, ends: Ends, costs: &mut [f64]) -> Result<()> {
        if let Some(rules) = self.rules {
            return self.each_goal_under(rules, ends, costs);
        }
        let terrain = self.world.terrain;
        let bound = DistanceHeuristic::new(terrain, ends.goal_cells(), ends.way);
        let mut aim = EachCell::of(ends.goals, costs);
        if let Some(distances) = self.sweep(Output::EachGoal, ends, |axes| bound.from(axes), &mut aim)? {
            for (cost, &goal) in costs.iter_mut().zip(ends.goals) {
                *cost = distances[terrain.layout().unpadded(goal)];
            }
        }
        Ok(())
    }

    /// Where steps cost the same both ways, the outward kernels serve an inward question too.
    pub(in crate::plan) fn turned_outward<'e>(&self, ends: Ends<'e>) -> Ends<'e> {
        if self.world.terrain.properties().is_symmetric { Ends { way: SearchDirection::Outward, ..ends } } else { ends }
    }

    pub(super) fn whole_map(&mut self, output: Output, ends: Ends) -> Result<Vec<f64>> {
        let ends = self.turned_outward(ends);
        let plan = self.plan(output, ends)?;
        self.run_field(plan.first, ends)
    }

    /// Either A* meets its aim, or this returns the whole field.
    fn sweep(
        &mut self,
        output: Output,
        ends: Ends,
        remaining: impl Fn(Axes) -> f64,
        aim: &mut impl StopCondition<At>,
    ) -> Result<Option<Vec<f64>>> {
        let World { terrain, views, .. } = self.world;
        let ends = self.turned_outward(ends);
        let plan = self.plan(output, ends)?;
        if plan.first.kernel != Kernel::AStar {
            return self.run_field(plan.first, ends).map(Some);
        }
        let heuristic =
            Heuristic { remaining: |_, axes| remaining(axes), step_costs: views.survey(terrain).step_costs() };
        let astar = &mut self.kernels.astar;
        let finished = self.meter.watch(plan.first, |progress| {
            progress.with_budget(plan.budget(), |progress| astar.search(terrain, ends, heuristic, aim, progress))
        })?;
        let fallback = plan.fallback.filter(|_| finished.is_none());
        fallback.map(|fallback| self.run_field(fallback.to, ends)).transpose()
    }

    fn run_field(&mut self, choice: Choice, ends: Ends) -> Result<Vec<f64>> {
        let world @ World { terrain, views, .. } = self.world;
        let ends = Ends { goals: &[], ..ends };
        let mut distances = self.meter.watch(choice, |progress| match choice.kernel {
            Kernel::Bfs(costs) => self.kernels.bfs.field(world.board(costs)?, ends, progress),
            Kernel::Dial(costs) => self.kernels.dial.field(terrain, costs, ends, progress),
            Kernel::IntegerTiles(_) | Kernel::Bricks(_) if !IS_SPECIALIZED => unreachable!("not in this build"),
            Kernel::IntegerTiles(costs) => (self.kernels.integer_tiles.field(terrain, costs, ends, progress)?)
                .or_else(|Overflow| self.kernels.dial.field(terrain, costs, ends, progress)),
            Kernel::Bricks(form) => self.kernels.bricks.field(terrain, form, ends, progress),
            Kernel::Dijkstra { stencil } => {
                let hints = Hints { step_costs: views.survey(terrain).step_costs(), stencil };
                self.kernels.dijkstra.field(terrain, hints, ends, progress)
            }
            Kernel::Tiles(form) => match self.earlier_field.take() {
                Some(earlier) => self.kernels.tiles.field_after(terrain, form, ends, earlier, progress),
                None => {
                    let threads = threads::worth_starting(self.threads, terrain.shape().cells());
                    self.kernels.tiles.field(terrain, form, ends, threads, progress)
                }
            },
            Kernel::Eikonal(form) => self.kernels.smooth_field(terrain, form, ends, progress),
            kernel => unreachable!("{kernel:?} is not eligible"),
        })?;
        // The flat kernels give a value for each cell of the stacked layout.
        if distances.len() != terrain.shape().cells() {
            terrain.unstack(&mut distances);
        }
        Ok(distances)
    }
}
