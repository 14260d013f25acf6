//! Running a plan, in memory that is kept for the next.

mod around_edges;
mod corridors;
mod lift;
mod points;
mod prepare;
mod rows;
mod smooth;
mod states;
mod stops;
mod sweeps;

use std::sync::LazyLock;

use super::explanation::{Explanation, Listener};
use super::method::{METHODS, Method};
use super::request::{IndexKind, Output, Request, Scatter};
use super::{Choice, Plan};
use crate::base::cell::Cell;
use crate::base::error::{Error, Result};
use crate::base::names::name_of;
use crate::base::progress::{Callback, Progress};
use crate::base::shape::Block;
use crate::index::Index;
use crate::index::hierarchy::Climbs;
use crate::kernels::Ends;
use crate::kernels::any_angle::AnyAngle;
use crate::kernels::astar::AStar;
use crate::kernels::bfs::Bfs;
use crate::kernels::bfs::rows::RowBfs;
use crate::kernels::bricks::Bricks;
use crate::kernels::dial::Dial;
use crate::kernels::dijkstra::Dijkstra;
use crate::kernels::graph::astar::Tree;
use crate::kernels::graph::dial::GraphDial;
use crate::kernels::hadlock::Hadlock;
use crate::kernels::integer_tiles::IntegerTiles;
use crate::kernels::jump_points::JumpPoints;
use crate::kernels::smooth::polish::Curve;
use crate::kernels::tiles::Tiles;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::states::features::Features;
use crate::states::rules::Rules;
use crate::views::Views;
pub(crate) use lift::presses;
pub(crate) use points::Cost;
pub use rows::cost_in_rows;

static NO_RULES: LazyLock<Rules> = LazyLock::new(Rules::new);

/// A map, as a search sees it.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    pub terrain: &'a Terrain,
    pub views: &'a Views,
    pub index: Option<&'a Index>,
}

/// How searches are to be made and watched.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchSettings<'a> {
    pub rules: Option<&'a Rules>,
    pub progress: Option<&'a Callback>,
    pub listener: Option<&'a Listener>,
    pub force: Option<Method>,
    /// The most for one field; `None` for the usual count.
    pub threads: Option<usize>,
}

/// The kernels, each with the memory that it keeps between searches. None is tied to one map.
#[derive(Default)]
pub(crate) struct Kernels {
    bfs: Bfs,
    row_bfs: RowBfs,
    /// The ends of the last search by rows.
    cells: Vec<Cell>,
    hadlock: Hadlock,
    jump_points: JumpPoints,
    climbs: Climbs,
    dial: Dial,
    integer_tiles: IntegerTiles,
    bricks: Bricks,
    dijkstra: Dijkstra,
    astar: AStar,
    tiles: Tiles,
    /// A second set of tiles, for the search back along a corridor, while `tiles` keeps the distances that steer it.
    far_tiles: Tiles,
    any_angle: AnyAngle,
    /// The last smooth path.
    curve: Curve,
    /// The distances of the corners of the last smooth field.
    corners: Option<Vec<f64>>,
    features: Features,
    graph: GraphKernels,
}

#[derive(Default)]
struct GraphKernels {
    dial: GraphDial,
    tree: Tree,
    /// A second tree, for the search among the best paths that `tree` found.
    second_tree: Tree,
}

impl GraphKernels {
    fn trim(&mut self) {
        self.dial.trim();
        self.tree.trim();
        self.second_tree.trim();
    }
}

/// Plans and runs the searches of one question.
pub(crate) struct Runner<'a> {
    pub world: World<'a>,
    kernels: &'a mut Kernels,
    rules: Option<&'a Rules>,
    force: Option<Method>,
    threads: Option<usize>,
    is_short_of_memory: bool,
    /// See [`Searcher::field_after`](crate::Searcher::field_after).
    pub earlier_field: Option<Vec<f64>>,
    pub meter: Meter<'a>,
}

/// Keeps count of the work, and tells the caller of it.
pub(crate) struct Meter<'a> {
    pub progress: Progress<'a>,
    listener: Option<&'a Listener>,
    /// Roughly the nanoseconds that kernels have taken, reckoned from their cells so that it is always the same.
    effort: f64,
    budget: f64,
}

impl<'a> Meter<'a> {
    /// Runs one kernel.
    #[inline(always)]
    fn watch<T>(&mut self, choice: Choice, kernel: impl FnOnce(&mut Progress<'a>) -> Result<T>) -> Result<T> {
        let before = self.progress.done();
        if self.budget.is_finite() {
            self.progress.allow(((self.budget - self.effort) / choice.method.pace()) as u64);
        }
        let outcome = kernel(&mut self.progress);
        let cells = self.progress.done() - before;
        self.effort += cells as f64 * choice.method.pace();
        if let Some(listener) = self.listener {
            listener(&Explanation { method: name_of(METHODS, &choice.method), reason: choice.reason, cells });
        }
        outcome
    }

    /// Tells of a method whose work is that of others.
    fn mention(&mut self, choice: Choice) -> Result<()> {
        self.watch(choice, |_| Ok(()))
    }

    /// Tells that a question needed no kernel.
    pub fn skip(&self, reason: &'static str) {
        if let Some(listener) = self.listener {
            listener(&Explanation { method: "no search", reason, cells: 0 });
        }
    }
}

impl<'a> Runner<'a> {
    pub fn new(world: World<'a>, kernels: &'a mut Kernels, settings: SearchSettings<'a>) -> Self {
        let SearchSettings { rules, progress, listener, force, threads } = settings;
        let meter = Meter { progress: Progress::new(progress), listener, effort: 0.0, budget: f64::INFINITY };
        Self { world, kernels, rules, force, threads, is_short_of_memory: false, earlier_field: None, meter }
    }

    /// The effort that some searches take; `None` if they were cut short for taking more than the budget.
    pub(super) fn trial(&mut self, budget: f64, searches: impl FnOnce(&mut Self) -> Result<()>) -> Result<Option<f64>> {
        self.meter.effort = 0.0;
        self.meter.budget = budget;
        let outcome = searches(self);
        let was_cut_short = self.meter.progress.is_spent();
        self.meter.budget = f64::INFINITY;
        self.meter.progress.allow(u64::MAX);
        if was_cut_short { Ok(None) } else { outcome.map(|()| Some(self.meter.effort)) }
    }

    /// Makes a search, and if that runs out of memory, makes it again in less.
    #[inline]
    fn retrying_in_less_memory<T>(&mut self, mut search: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let shortage = match search(self) {
            Err(error @ Error::OutOfMemory { .. })
                if super::can_retry_in_less_memory(self.world.terrain.properties(), self.force) =>
            {
                error
            }
            outcome => return outcome,
        };
        *self.kernels = Kernels::default();
        let rules = self.rules.replace(self.rules.unwrap_or(&NO_RULES));
        self.is_short_of_memory = true;
        let outcome = search(self);
        self.is_short_of_memory = false;
        self.rules = rules;
        outcome.map_err(|error| if error == Error::Stopped { error } else { shortage })
    }

    #[inline]
    fn request(&self, output: Output, ends: Ends) -> Request<'a> {
        let World { terrain, views, index } = self.world;
        let has_free_starts = ends.starts.iter().all(|seed| seed.cost == 0.0);
        let survey = views.survey(terrain);
        Request {
            output,
            way: ends.way,
            starts: ends.starts.len(),
            goals: ends.goals.len(),
            first_pair: ends.starts.first().zip(ends.goals.first()).map(|(start, &goal)| [start.at, goal]),
            has_free_starts,
            has_integer_starts: has_free_starts || ends.starts.iter().all(|seed| seed.is_integer()),
            goals_cost_alike: ends.goals.windows(2).all(|pair| terrain.cost(pair[0]) == terrain.cost(pair[1])),
            has_limit: !ends.limit.is_none(),
            scatter: (output == Output::EachGoal).then(|| scatter(terrain, ends)),
            index: index.map(|index| match index {
                Index::Hierarchy(_) => IndexKind::Hierarchy,
                Index::Landmarks(_) => IndexKind::Landmarks,
            }),
            has_blunt_landmarks: matches!(index, Some(Index::Landmarks(landmarks)) if landmarks.are_blunt(survey.step_costs().low)),
            head_start: match (index, ends.starts, ends.goals) {
                (Some(Index::Hierarchy(hierarchy)), &[start], &[goal]) => {
                    hierarchy.head_starts.between(survey.steps_between([start.at, goal]))
                }
                _ => None,
            },
            is_warm: index.is_some() || views.is_warm(),
            survey,
            states: None,
            is_short_of_memory: self.is_short_of_memory,
            force: self.force,
        }
    }

    /// The plan for a search over cells.
    #[inline]
    pub(super) fn plan(&self, output: Output, ends: Ends) -> Result<Plan> {
        self.world.terrain.check_any_angle()?;
        super::plan(self.world.terrain.properties(), &self.request(output, ends))
    }

    /// Makes searches as if the question had no rules, by whichever methods suit them.
    fn freely<T>(&mut self, searches: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let rules = self.rules.take();
        let force = self.force.take();
        let outcome = searches(self);
        (self.rules, self.force) = (rules, force);
        outcome
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.rules
    }

    pub(super) fn has_rules(&self) -> bool {
        self.rules.is_some()
    }
}

fn scatter(terrain: &Terrain, ends: Ends) -> Scatter {
    let cells_around = |cells: &mut dyn Iterator<Item = At>| {
        let mut axes = cells.map(|at| terrain.layout().cell(at).axes());
        axes.next().map_or(0, |first| axes.fold(Block::at(first), Block::including).sides().iter().product())
    };
    Scatter {
        of_goals: cells_around(&mut ends.goal_cells()),
        of_all: cells_around(&mut ends.goal_cells().chain(ends.start_cells())),
    }
}
