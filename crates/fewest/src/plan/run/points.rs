//! The cost, or the path, to the nearest goal.

use super::{Kernels, Runner, World};
use crate::base::IS_SPECIALIZED;
use crate::base::cell::Axes;
use crate::base::error::Result;
use crate::base::memory::Allocated;
use crate::base::progress::Progress;
use crate::base::tolerance::EXACT_BELOW;
use crate::index::Index;
use crate::kernels::astar::{AStar, Heuristic};
use crate::kernels::bfs::Board;
use crate::kernels::dijkstra::Hints;
use crate::kernels::integer_tiles::Overflow;
use crate::kernels::itinerary::Itinerary;
use crate::kernels::jump_points::Floor;
use crate::kernels::stop_conditions::NearestCell;
use crate::kernels::straighten::straighten;
use crate::kernels::tiles::Tiles;
use crate::kernels::tiles::heuristic::TileHeuristic;
use crate::kernels::trace::trace;
use crate::kernels::{Ends, Found, dijkstra128};
use crate::plan::method::{Kernel, Method};
use crate::plan::request::Output;
use crate::plan::{Choice, Plan};
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::EdgeHandling;
use crate::space::terrain::properties::{OneOrTwo, Sweepable, Uniform};
use crate::states::replay;
use crate::states::state_space::StateSpace;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cost {
    Double(f64),
    /// An integer that a double might round.
    Wide(u128),
}

impl Cost {
    pub fn double(self) -> f64 {
        match self {
            Self::Double(cost) => cost,
            Self::Wide(cost) => cost as f64,
        }
    }
}

pub(super) enum Outcome {
    Found(Cost),
    NoPath,
    GaveUp,
}

impl Outcome {
    pub fn cost(self) -> Option<Cost> {
        if let Self::Found(cost) = self { Some(cost) } else { None }
    }
}

impl From<Option<f64>> for Outcome {
    fn from(cost: Option<f64>) -> Self {
        cost.map_or(Self::NoPath, |cost| Self::Found(Cost::Double(cost)))
    }
}

impl Runner<'_> {
    /// Fills `trail`, if given, with the path from the goal back.
    pub fn nearest_goal(&mut self, ends: Ends, mut trail: Option<&mut Vec<At>>) -> Result<Option<Cost>> {
        self.retrying_in_less_memory(|runner| runner.run_to_nearest_goal(ends, trail.as_deref_mut()))
    }

    fn run_to_nearest_goal(&mut self, ends: Ends, mut trail: Option<&mut Vec<At>>) -> Result<Option<Cost>> {
        if let Some(rules) = self.rules {
            return Ok(self.route_under(rules, ends, trail)?.map(Cost::Double));
        }
        let plan = self.plan(if trail.is_some() { Output::Path } else { Output::Cost }, ends)?;
        let mut outcome = match plan.first_attempt {
            Some(choice) => self.around_edges(choice, ends, trail.as_deref_mut())?,
            None => Outcome::GaveUp,
        };
        if let Outcome::GaveUp = outcome {
            outcome = self.run_plan(plan, ends, trail.as_deref_mut())?;
        }
        if let (Outcome::Found(Cost::Double(EXACT_BELOW..)), Some(whole)) = (&outcome, plan.exact) {
            let reason = "a double would round the sum";
            outcome = self.run(
                Choice { method: Method::Dijkstra128, kernel: Kernel::Dijkstra128(whole), reason },
                None,
                ends,
                trail,
            )?;
        }
        Ok(outcome.cost())
    }

    #[inline]
    pub(super) fn run_plan(&mut self, plan: Plan, ends: Ends, mut trail: Option<&mut Vec<At>>) -> Result<Outcome> {
        match (self.run(plan.first, plan.budget(), ends, trail.as_deref_mut())?, plan.fallback) {
            (Outcome::GaveUp, Some(fallback)) => self.run(fallback.to, None, ends, trail),
            (outcome, _) => Ok(outcome),
        }
    }

    fn run(
        &mut self,
        choice: Choice,
        budget: Option<usize>,
        ends: Ends,
        trail: Option<&mut Vec<At>>,
    ) -> Result<Outcome> {
        self.meter.watch(choice, |progress| {
            let outcome = progress.with_budget(budget, |progress| {
                Search { world: self.world, ends, trail, progress }.run(choice.kernel, self.kernels)
            })?;
            Ok(outcome.unwrap_or(Outcome::GaveUp))
        })
    }

    /// The itinerary of a trail that was just found, with its bends if it goes at any angle.
    pub fn itinerary(&mut self, trail: &[At], bends: &[[f64; 2]], first_cost: f64) -> Result<Itinerary> {
        let terrain = self.world.terrain;
        Ok(match self.rules {
            Some(rules) => {
                replay::itinerary(&StateSpace::new(terrain, rules, &mut self.kernels.features)?, trail, first_cost)?
            }
            None if terrain.properties().is_any_angle => Itinerary::of_line(terrain, trail, bends, first_cost)?,
            None if terrain.properties().is_smooth => self.kernels.curve.itinerary(terrain, first_cost)?,
            None => Itinerary::of_steps(terrain, trail, first_cost)?,
        })
    }

    /// The ends and bends of the path that was just found, from its start on, if it is a line.
    pub fn bends(&self) -> Allocated<Vec<[f64; 2]>> {
        match self.world.terrain.properties() {
            properties if properties.is_smooth => self.kernels.curve.points(),
            properties if properties.is_any_angle => self.kernels.any_angle.polyline.bends(),
            _ => Ok(Vec::new()),
        }
    }
}

impl<'a> World<'a> {
    pub(super) fn board(self, costs: OneOrTwo) -> Allocated<Board<'a>> {
        Ok(Board { layout: self.terrain.stacked(), tiles: self.views.bit_tiles(self.terrain, costs)?, costs })
    }

    pub(super) fn floor(self, uniform: Uniform) -> Allocated<Floor<'a>> {
        Floor::new(self.terrain, self.views, uniform)
    }
}

/// One kernel's turn.
struct Search<'a, 'b> {
    world: World<'a>,
    ends: Ends<'a>,
    trail: Option<&'a mut Vec<At>>,
    progress: &'a mut Progress<'b>,
}

impl Search<'_, '_> {
    fn run(mut self, kernel: Kernel, kept: &mut Kernels) -> Result<Outcome> {
        let Self { world, ends, .. } = self;
        let terrain = world.terrain;
        match (kernel, world.index) {
            (Kernel::Bfs(costs), _) => {
                let board = world.board(costs)?;
                let found = match self.trail {
                    Some(_) => kept.bfs.search(board, ends, self.progress)?,
                    None => kept.bfs.cost(board, ends, self.progress)?,
                };
                self.traced(found, EdgeHandling::CellsAlone, |at, tight| {
                    if kept.bfs.is_at(board, at, tight) { tight } else { f64::INFINITY }
                })
            }
            (Kernel::BidirectionalBfs(costs), _) => Ok(kept.bfs.meet(world.board(costs)?, ends, self.progress)?.into()),
            (Kernel::RowBfs(costs), _) => Ok(kept.meet_in_rows(world, costs, ends, self.progress)?.into()),
            (Kernel::Hadlock(step), _) => {
                let cost = kept.hadlock.search(terrain, step, ends, self.progress)?;
                if let (Some(_), Some(trail)) = (cost, self.trail) {
                    kept.hadlock.trace(terrain, ends.goals[0], trail)?;
                    straighten(terrain, EdgeHandling::CellsAlone, trail);
                }
                Ok(cost.into())
            }
            (Kernel::JumpPoints(uniform), _) => {
                let floor = world.floor(uniform)?;
                let arrival = kept.jump_points.search(floor, ends, self.progress)?;
                if let (Some(arrival), Some(trail)) = (arrival, self.trail.take()) {
                    kept.jump_points.trace(floor, arrival.at, trail)?;
                }
                Ok(self.priced(floor, arrival.map(|arrival| arrival.length)))
            }
            (Kernel::Hierarchy(uniform), Some(Index::Hierarchy(hierarchy))) => {
                let floor = world.floor(uniform)?;
                let length = hierarchy.search(floor, ends, &mut kept.climbs, self.trail.take(), self.progress)?;
                Ok(self.priced(floor, length))
            }
            (Kernel::Dial(costs), _) => {
                let found = kept.dial.search(terrain, costs, ends, self.progress)?;
                self.traced(found, EdgeHandling::CellsAlone, |at, tight| {
                    if kept.dial.is_at(costs, at, tight) { tight } else { f64::INFINITY }
                })
            }
            (Kernel::IntegerTiles(_) | Kernel::Bricks(_), _) if !IS_SPECIALIZED => unreachable!("not in this build"),
            (Kernel::IntegerTiles(costs), _) => match kept.integer_tiles.search(terrain, costs, ends, self.progress)? {
                Ok(found) => self.traced(found, EdgeHandling::CellsAlone, |at, _| {
                    kept.integer_tiles.distance(terrain.stacked(), costs, at)
                }),
                Err(Overflow) => self.run(Kernel::Dial(costs), kept),
            },
            (Kernel::Bricks(form), _) => {
                let found = kept.bricks.search(terrain, form, ends, self.progress)?;
                self.traced(found, EdgeHandling::Edges, |at, _| kept.bricks.distance(terrain, ends, at))
            }
            (Kernel::Dijkstra { stencil }, _) => {
                let hints = Hints { step_costs: world.views.survey(terrain).step_costs(), stencil };
                let found = kept.dijkstra.search(terrain, hints, ends, self.progress)?;
                self.traced(found, EdgeHandling::Edges, |at, _| kept.dijkstra.distance(at, ends))
            }
            (Kernel::AStar, _) => {
                let bound = DistanceHeuristic::new(terrain, ends.goal_cells(), ends.way);
                self.by_cells(&mut kept.astar, |_, axes| bound.from(axes))
            }
            (Kernel::Landmarks, Some(Index::Landmarks(landmarks))) => {
                let heuristic = landmarks.heuristic(terrain, ends);
                self.by_cells(&mut kept.astar, |at, axes| {
                    heuristic.over_open_ground.from(axes).max((heuristic.by_table)(at))
                })
            }
            (Kernel::Tiles(form), _) => {
                self.by_tiles(&mut kept.tiles, form, &DistanceHeuristic::new(terrain, ends.goal_cells(), ends.way))
            }
            (Kernel::TilesWithLandmarks(form), Some(Index::Landmarks(landmarks))) => {
                self.by_tiles(&mut kept.tiles, form, &landmarks.heuristic(terrain, ends))
            }
            (Kernel::AnyAngle(plane), _) => {
                let cost = kept.any_angle.search(terrain, world.views.sight(terrain)?, plane, ends, self.progress)?;
                if let (Some(_), Some(trail)) = (cost, self.trail) {
                    kept.any_angle.polyline.trace(terrain, trail)?;
                }
                Ok(cost.into())
            }
            (Kernel::Eikonal(form), _) => {
                let cost = kept.smooth_path(terrain, form, ends, self.progress)?;
                if let (Some(_), Some(trail)) = (cost, self.trail) {
                    kept.curve.trace(terrain, trail)?;
                }
                Ok(cost.into())
            }
            (Kernel::Dijkstra128(whole), _) => {
                Ok(match dijkstra128::search(terrain, whole, ends, self.trail, self.progress)? {
                    Some(cost) if cost as f64 >= EXACT_BELOW => Outcome::Found(Cost::Wide(cost)),
                    cost => cost.map(|cost| cost as f64).into(),
                })
            }
            (
                Kernel::Hierarchy(_)
                | Kernel::Landmarks
                | Kernel::TilesWithLandmarks(_)
                | Kernel::GraphDial { .. }
                | Kernel::GraphAStar { .. }
                | Kernel::AroundEdges(_)
                | Kernel::Legs
                | Kernel::Places { .. },
                _,
            ) => {
                unreachable!("{kernel:?} is not eligible")
            }
        }
    }

    fn by_cells(self, astar: &mut AStar, remaining: impl Fn(At, Axes) -> f64) -> Result<Outcome> {
        let World { terrain, views, .. } = self.world;
        let heuristic = Heuristic { remaining, step_costs: views.survey(terrain).step_costs() };
        let mut aim = NearestCell::of(self.ends.goals);
        astar.search(terrain, self.ends, heuristic, &mut aim, self.progress)?;
        self.straightened(aim.found, |at| astar.distance(at))
    }

    fn by_tiles(self, tiles: &mut Tiles, form: Sweepable, heuristic: &impl TileHeuristic) -> Result<Outcome> {
        let terrain = self.world.terrain;
        let found = tiles.search(terrain, form, self.ends, heuristic, self.progress)?;
        self.straightened(found, tiles.distances(terrain, form))
    }

    fn straightened(mut self, found: Option<Found>, distance: impl Fn(At) -> f64) -> Result<Outcome> {
        let outcome = self.traced(found, EdgeHandling::Edges, |at, _| distance(at))?;
        if let (Some(_), Some(trail)) = (found, self.trail) {
            straighten(self.world.terrain, EdgeHandling::Edges, trail);
        }
        Ok(outcome)
    }

    fn traced(
        &mut self,
        found: Option<Found>,
        edge_handling: EdgeHandling,
        distance: impl Fn(At, f64) -> f64,
    ) -> Result<Outcome> {
        if let (Some(goal), Some(trail)) = (found, &mut self.trail) {
            let (terrain, ends) = (self.world.terrain, self.ends);
            if IS_SPECIALIZED {
                trace(terrain, edge_handling, ends, goal, distance, trail)?;
            } else {
                // One copy of the tracing serves every kernel.
                trace(terrain, edge_handling, ends, goal, &distance as &dyn Fn(At, f64) -> f64, trail)?;
            }
        }
        Ok(found.map(|goal| goal.cost).into())
    }

    fn priced(&self, floor: Floor, length: Option<u64>) -> Outcome {
        length.map(|length| floor.compass.cost(length)).filter(|&cost| self.ends.limit.admits(cost)).into()
    }
}
