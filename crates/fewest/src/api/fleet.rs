//! Paths for many agents that keep clear of each other.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::map::Map;
use crate::agents::Node;
use crate::agents::distances::Distances;
use crate::agents::lacam::{NoPlan, Plan, first_plan};
use crate::agents::lns::Improver;
use crate::agents::roadmap::Roadmap;
use crate::base::cell::Cell;
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::base::progress::{Callback, Progress};
use crate::base::threads;
use crate::space::cell_shape::CellShape;
use crate::space::moves::Moves;
use crate::space::slopes::Slope;
use crate::space::terrain::Terrain;

/// Where each of many agents starts and ends, and how they are planned: for [`Map::fleet`] and [`Map::dispatcher`].
#[derive(Clone, Default)]
#[must_use]
pub struct Agents {
    pub(super) starts: Vec<Cell>,
    pub(super) goals: Vec<Cell>,
    moves: Option<Moves>,
    ignores_costs: bool,
    effort: Option<usize>,
    budget: Option<usize>,
    threads: Option<usize>,
    progress: Option<Arc<Callback>>,
}

impl Agents {
    /// The rounds of improvement that a fleet gets unless it is given an [effort](Self::effort).
    pub const USUAL_EFFORT: usize = 100;

    /// Each start goes with the goal at the same place in its list.
    pub fn new(
        starts: impl IntoIterator<Item = impl Into<Cell>>,
        goals: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> Self {
        let starts = starts.into_iter().map(Into::into).collect();
        Self { starts, goals: goals.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The agents' own moves: 4, king, hexagonal or staggered ones, or 6 in a volume. Without this they are the map's own
    /// if its cells are not square, and else 4.
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves: Some(moves), ..self }
    }

    /// Lets every move take one tick on a map whose costs differ. Without this, such a map is refused.
    pub fn ignore_costs(self) -> Self {
        Self { ignores_costs: true, ..self }
    }

    /// The rounds of improvement after the first plan; 0 for none.
    pub fn effort(self, rounds: usize) -> Self {
        Self { effort: Some(rounds), ..self }
    }

    /// The configurations that the search for a first plan may try, before it ends with [`Error::OverBudget`]. The
    /// default takes a few seconds.
    pub fn budget(self, configurations: usize) -> Self {
        Self { budget: Some(configurations), ..self }
    }

    /// The most threads to use; 0 means all cores, as does leaving it out. The plan does not depend on it.
    pub fn threads(self, most: usize) -> Self {
        Self { threads: Some(most).filter(|&most| most > 0), ..self }
    }

    /// Calls back every few milliseconds with the rounds of improvement that are done. `Break` gives the best plan so
    /// far, or [`Error::Stopped`] if there is none yet.
    pub fn progress(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(callback)), ..self }
    }

    /// These options, for no agents.
    pub(super) fn without_ends(&self) -> Self {
        Self { moves: self.moves.clone(), ignores_costs: self.ignores_costs, ..Self::default() }
    }

    /// Checks the ends, of which no two starts are one cell.
    pub(super) fn check(&self, map: &Map) -> Result<()> {
        let Self { starts, goals, .. } = self;
        require!(starts.len() == goals.len(), "there are {} starts, but {} goals", starts.len(), goals.len());
        require!(
            map.size() == 1 && map.radius() == 0.0,
            "agents keep clear of each other as single cells, so they take no size or radius; use cells as large as an agent"
        );
        starts.iter().chain(goals).try_for_each(|&cell| map.check_end(cell))?;
        check_apart(starts, "start")
    }

    pub(super) fn roadmap(&self, map: &Map) -> Result<Roadmap> {
        let own = map.moves();
        let moves = match &self.moves {
            Some(moves) => moves,
            None if CellShape::of(own) == CellShape::Boxes => &Moves::Four,
            None => own,
        };
        require!(
            matches!(moves, Moves::Four | Moves::King | Moves::Six) || CellShape::of(moves) != CellShape::Boxes,
            "each step of many agents takes one tick, so their moves are 4, king or hexagonal, not {moves}"
        );
        require!(
            *moves != Moves::Four || map.shape().layers().is_none() || map.has_floors(),
            "in a volume, agents could keep to their layers or not; give the map floors, or the agents moves 6"
        );
        if !self.ignores_costs && has_costs(&map.terrain) {
            return Err(Error::HasCosts);
        }
        Ok(if moves == own {
            Roadmap::new(&map.terrain)
        } else {
            Roadmap::new(&map.terrain.with_moves(moves.clone())?)
        }?)
    }
}

/// Whether some moves cost more than others, apart from their lengths. A portal may cost nothing.
fn has_costs(terrain: &Terrain) -> bool {
    let range = terrain.range();
    let step = range.least * terrain.least_spacing()[2];
    range.least < range.greatest
        || terrain.slopes().is_some_and(|slopes| slopes.climbing().slope != Slope::None)
        || terrain.edges().is_some_and(|edges| edges.shortcuts().any(|shortcut| ![0.0, step].contains(&shortcut.cost)))
}

fn check_apart(cells: &[Cell], role: &'static str) -> Result<()> {
    let mut owners = FxHashMap::default();
    for (agent, &cell) in cells.iter().enumerate() {
        memory::reserve_entry(&mut owners)?;
        if let Some(first) = owners.insert(cell, agent) {
            return Err(Error::SharedCell { agents: [first, agent], role, cell });
        }
    }
    Ok(())
}

pub(super) fn nodes(roadmap: &Roadmap, cells: &[Cell]) -> Result<Vec<Node>> {
    Ok(memory::collect(cells.iter().map(|&cell| roadmap.node(cell)))?)
}

impl fmt::Debug for Agents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agents").field("starts", &self.starts).field("goals", &self.goals).finish_non_exhaustive()
    }
}

/// A plan in which no two agents share a cell, swap cells, or cross on diagonals. **It need not be the cheapest.**
#[derive(Clone, Debug, PartialEq)]
pub struct Fleet {
    paths: Vec<Vec<Cell>>,
    lower_bound: u64,
}

impl Fleet {
    /// For each agent, its cell at each time until its last arrival. It stays there from then on.
    pub fn paths(&self) -> &[Vec<Cell>] {
        &self.paths
    }

    /// Where each agent is at a time.
    pub fn cells_at(&self, time: usize) -> impl ExactSizeIterator<Item = Cell> {
        self.paths.iter().map(move |path| path[time.min(path.len() - 1)])
    }

    /// The sum of costs: the times of all agents' last arrivals, added up.
    pub fn cost(&self) -> u64 {
        self.paths.iter().map(|path| path.len() as u64 - 1).sum()
    }

    /// The sum of the agents' distances, each as if it were alone. No plan costs less.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// The time of the last arrival.
    pub fn makespan(&self) -> usize {
        self.paths.iter().map(|path| path.len() - 1).max().unwrap_or(0)
    }

    /// Whether it is proved that no plan costs less. One that is not proved so may still be the cheapest.
    pub fn is_optimal(&self) -> bool {
        self.cost() == self.lower_bound
    }
}

impl Map {
    /// A plan that brings each agent to its goal, a move or a wait in each tick; `None` if it is proved that there is
    /// none. Two agents with one start or one goal are an error.
    ///
    /// ```
    /// use fewest::{Agents, Grid, Map};
    /// let swap = Agents::new([(0, 0), (0, 2)], [(0, 2), (0, 0)]);
    /// let corridor = Map::builder(Grid::new((1, 3), &[1; 3])?).build()?;
    /// assert_eq!(corridor.fleet(&swap)?, None);
    /// let plan = Map::builder(Grid::new((2, 3), &[1; 6])?).build()?.fleet(&swap)?.unwrap();
    /// assert_eq!((plan.cost(), plan.lower_bound(), plan.makespan(), plan.is_optimal()), (6, 4, 4, false));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn fleet(&self, agents: &Agents) -> Result<Option<Fleet>> {
        self.fleet_or_proof(agents).map(std::result::Result::ok)
    }

    #[doc(hidden)]
    pub fn fleet_or_proof(&self, agents: &Agents) -> Result<std::result::Result<Fleet, NoPlan>> {
        agents.check(self)?;
        check_apart(&agents.goals, "goal")?;
        let roadmap = agents.roadmap(self)?;
        let (starts, goals) = (nodes(&roadmap, &agents.starts)?, nodes(&roadmap, &agents.goals)?);
        let mut distances = Distances::new(&roadmap, &goals)?;
        let callback = agents.progress.as_deref();
        let no_rounds_yet = agents.progress.clone().map(|callback| move |_| callback(0));
        let progress = &mut Progress::new(no_rounds_yet.as_ref().map(|callback| callback as &Callback));
        let mut plan = match first_plan(&roadmap, &mut distances, [&starts, &goals], agents.budget, progress)? {
            Ok(plan) => plan,
            Err(proof) => return Ok(Err(proof)),
        };
        if let effort @ 1.. = agents.effort.unwrap_or(Agents::USUAL_EFFORT) {
            let mut improver = Improver::new(&roadmap, &mut distances, plan)?;
            let threads = threads::worth_starting(agents.threads, usize::MAX);
            for round in 0..effort {
                if improver.is_at_lower_bound() || Progress::report(callback, round as u64).is_err() {
                    break;
                }
                improver.round(threads)?;
            }
            plan = improver.into_plan();
        }
        Fleet::of(plan, &roadmap).map(Ok)
    }
}

impl Fleet {
    fn of(Plan { paths, least }: Plan, roadmap: &Roadmap) -> Result<Self> {
        let mut this =
            Self { paths: memory::with_capacity(paths.len())?, lower_bound: least.into_iter().map(u64::from).sum() };
        for path in paths {
            this.paths.push(memory::collect(path.into_iter().map(|node| roadmap.cell(node)))?);
        }
        Ok(this)
    }
}
