//! Searches under rules.

use super::sweeps::Distances;
use super::{GraphKernels, Meter, NO_RULES, Runner};
use crate::base::costs::{Spread, Stored, with_costs};
use crate::base::error::{Result, require};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::sorting::sort_by_cell;
use crate::base::tolerance::{EXACT_BELOW, Limit, Sums};
use crate::kernels::graph::astar::{NearestGoals, Setup, Tree};
use crate::kernels::graph::{Start, State};
use crate::kernels::stop_conditions::{EachCell, Everywhere, StopCondition};
use crate::kernels::{Ends, Seed};
use crate::plan::method::Kernel;
use crate::plan::request::{Output, Request, StateHeuristic, States, Stops};
use crate::plan::{Choice, Fallback, Plan, plan};
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;
use crate::states::cell_field::{self, EachEnding};
use crate::states::count::{Census, count};
use crate::states::places::doors::Survey;
use crate::states::rules::Rules;
use crate::states::state_graph::{StateGraph, heuristic};
use crate::states::state_space::StateSpace;
use crate::states::ties::Ties;

/// A planned search over states.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub state_space: &'a StateSpace<'a>,
    heuristic: Option<&'a DistanceHeuristic>,
    inward_field: Option<&'a [f64]>,
    step_costs: Spread,
    pub ends: Ends<'a>,
    pub sums: Sums,
    pub choice: Choice,
    fallback: Option<Fallback>,
}

impl Runner<'_> {
    pub(super) fn route_under(
        &mut self,
        rules: &Rules,
        ends: Ends,
        trail: Option<&mut Vec<At>>,
    ) -> Result<Option<f64>> {
        let output = match trail {
            Some(trail) if rules.fewest_turns => {
                return self
                    .walk(rules, Output::Ties, ends, |walk, kept, meter| walk.by_fewest_turns(kept, trail, meter));
            }
            Some(_) => Output::Path,
            None => Output::Cost,
        };
        self.plan_walk(rules, output, ends, |walk, runner| {
            let cost = match walk.choice.kernel {
                Kernel::Legs => runner.by_legs(walk, trail)?,
                Kernel::Places { moves_freely } => runner.by_places(walk, moves_freely, trail)?,
                _ => runner.by_states(walk, trail)?,
            };
            cost.map(|cost| walk.check_exact(cost).map(|()| cost)).transpose()
        })
    }

    fn by_states(&mut self, walk: &Walk, mut trail: Option<&mut Vec<At>>) -> Result<Option<f64>> {
        let budget = walk.fallback.map(|fallback| fallback.budget);
        let found = walk.reach_goal(&mut self.kernels.graph, budget, trail.as_deref_mut(), &mut self.meter)?;
        let (None, Some(Fallback { to, .. })) = (found, walk.fallback) else { return Ok(found.flatten()) };
        let goals = memory::collect(walk.ends.goal_cells().map(|at| Seed { at, cost: 0.0 }))?;
        let limit = Limit::new(walk.ends.limit.for_estimates(), Sums::Rounded);
        let inward = Ends { starts: &goals, goals: &[], limit, way: SearchDirection::Inward };
        let field = self.freely(|runner| runner.whole_map(Output::Field, inward))?;
        let steered = Walk { inward_field: Some(&field), choice: to, ..*walk };
        Ok(steered.reach_goal(&mut self.kernels.graph, None, trail, &mut self.meter)?.flatten())
    }

    /// Counts the best paths, with or without rules.
    pub fn census(&mut self, ends: Ends) -> Result<Option<Census>> {
        let rules = self.rules.unwrap_or(&NO_RULES);
        require!(
            !rules.fewest_turns,
            "best paths are counted by cost alone; give turns a cost in place of asking for the fewest"
        );
        self.walk(rules, Output::Ties, ends, |walk, kept, meter| {
            let ties = walk.ties(&mut kept.tree, meter)?;
            ties.map(|ties| count(&ties, &mut meter.progress)).transpose()
        })
    }

    pub(super) fn field_under(&mut self, rules: &Rules, ends: Ends, sources: &[Seed]) -> Result<Distances> {
        self.walk(rules, Output::Field, ends, |walk, kept, meter| {
            walk.spread(kept, &mut Everywhere, meter)?;
            let values = cell_field::distances(walk.state_space, &kept.tree)?;
            let labels =
                (sources.len() > 1).then(|| cell_field::labels(walk.state_space, &kept.tree, sources, &values));
            Ok(Distances { labels: labels.transpose()?, values, corners: None })
        })
    }

    pub(super) fn in_range_under(&mut self, rules: &Rules, ends: Ends) -> Result<Vec<(At, f64)>> {
        self.walk(rules, Output::InRange, ends, |walk, kept, meter| {
            walk.spread(kept, &mut Everywhere, meter)?;
            let mut cells = memory::collect(cell_field::endings(walk.state_space, &kept.tree))?;
            sort_by_cell(&mut cells);
            cells.dedup_by_key(|(at, _)| *at);
            Ok(cells)
        })
    }

    pub(super) fn each_goal_under(&mut self, rules: &Rules, ends: Ends, costs: &mut [f64]) -> Result<()> {
        self.walk(rules, Output::EachGoal, ends, |walk, kept, meter| {
            walk.spread(
                kept,
                &mut EachEnding { state_space: walk.state_space, cells: EachCell::of(ends.goals, costs) },
                meter,
            )?;
            costs.iter().filter(|cost| cost.is_finite()).try_for_each(|&cost| walk.check_exact(cost))
        })
    }

    /// Plans a search, and has `search` make it.
    fn walk<T>(
        &mut self,
        rules: &Rules,
        output: Output,
        ends: Ends,
        search: impl FnOnce(&Walk, &mut GraphKernels, &mut Meter) -> Result<T>,
    ) -> Result<T> {
        self.plan_walk(rules, output, ends, |walk, runner| search(walk, &mut runner.kernels.graph, &mut runner.meter))
    }

    fn plan_walk<T>(
        &mut self,
        rules: &Rules,
        output: Output,
        ends: Ends,
        search: impl FnOnce(&Walk, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let terrain = self.world.terrain;
        let request = self.request(output, ends);
        let mut features = std::mem::take(&mut self.kernels.features);
        let mut state_space = StateSpace::new(terrain, rules, &mut features)?;
        if output != Output::Ties {
            state_space.skip_backing_up();
        }
        let heuristic = heuristic(&state_space, ends.goals);
        let bound = match &heuristic {
            None => StateHeuristic::None,
            Some(heuristic) if heuristic.counts_steps => StateHeuristic::InSteps,
            Some(_) => StateHeuristic::Euclidean,
        };
        let pickups = state_space.has_only_pickups().then(|| Stops {
            sets: state_space.pickups(),
            cells: state_space.cells_of_pickups(),
            stops_in_order: state_space.stops.len(),
            moves_freely: state_space.moves_freely(),
        });
        let states = States {
            count: state_space.state_count(),
            has_integer_moves: state_space.has_integer_moves(),
            bound,
            turns_on_the_map: state_space.turns_on_the_map(),
            pickups,
        };
        let sums = Sums::integer_if(states.has_integer_moves && request.has_integer_starts);
        let Plan { first, fallback, .. } = plan(terrain.properties(), &Request { states: Some(states), ..request })?;
        let walk = Walk {
            state_space: &state_space,
            heuristic: heuristic.as_ref(),
            inward_field: None,
            step_costs: request.survey.step_costs(),
            ends: Ends { limit: Limit::new(ends.limit.given(), sums), ..ends },
            sums,
            choice: first,
            fallback,
        };
        let answer = search(&walk, self);
        self.kernels.features = features;
        self.kernels.graph.trim();
        answer
    }
}

impl<'a> Walk<'a> {
    fn route<C: Stored>(&self, costs: &'a [C]) -> StateGraph<'a, C> {
        StateGraph {
            state_space: self.state_space,
            costs,
            goals: self.ends.goals,
            step_costs: self.step_costs,
            heuristic: self.heuristic,
            inward_field: self.inward_field,
        }
    }

    pub fn survey(&self) -> Survey<'a> {
        Survey { state_space: self.state_space, ends: self.ends, step_costs: self.step_costs }
    }

    fn starts(&self) -> impl Iterator<Item = Start> {
        self.ends.starts.iter().map(|seed| self.state_space.start(seed))
    }

    fn setup(&self) -> Setup {
        let Kernel::GraphAStar { storage, has_heuristic } = self.choice.kernel else {
            unreachable!("{:?} keeps no distances", self.choice)
        };
        Setup { storage, has_heuristic, limit: self.ends.limit }
    }

    /// The outer `None` says that it has spent its budget.
    fn reach_goal(
        &self,
        kept: &mut GraphKernels,
        budget: Option<usize>,
        trail: Option<&mut Vec<At>>,
        meter: &mut Meter,
    ) -> Result<Option<Option<f64>>> {
        meter.watch(self.choice, |progress| progress.with_budget(budget, |progress| self.search(kept, trail, progress)))
    }

    fn search(
        &self,
        kept: &mut GraphKernels,
        trail: Option<&mut Vec<At>>,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        Ok(match self.choice.kernel {
            Kernel::GraphDial { has_heuristic } => {
                let limit = self.ends.limit;
                let cost = with_costs!(self.state_space.terrain.costs(), costs => match has_heuristic {
                    true => kept.dial.search::<_, true>(&self.route(costs), self.starts(), limit, progress),
                    false => kept.dial.search::<_, false>(&self.route(costs), self.starts(), limit, progress),
                })?;
                if let (Some(_), Some(trail)) = (cost, trail) {
                    self.retrace(kept.dial.trail(), trail)?;
                }
                cost
            }
            _ => {
                let (best, _) = self.nearest_goals(&mut kept.tree, None, progress)?;
                if let (Some(goal), Some(trail)) = (best, trail) {
                    self.retrace(kept.tree.trail(goal.state), trail)?;
                }
                best.map(|goal| goal.cost)
            }
        })
    }

    /// The best goal, and all that tie with it if a slack is given.
    fn nearest_goals(
        &self,
        tree: &mut Tree,
        slack: Option<f64>,
        progress: &mut Progress,
    ) -> Result<(Option<Start>, Vec<State>)> {
        with_costs!(self.state_space.terrain.costs(), costs => {
            let route = self.route(costs);
            let mut aim = NearestGoals::new(&route, slack);
            tree.search(&route, self.starts(), self.setup(), &mut aim, progress)?;
            Ok((aim.best(), aim.into_ties(tree)))
        })
    }

    fn ties(&self, tree: &'a mut Tree, meter: &mut Meter) -> Result<Option<Ties<'a>>> {
        let slack = self.sums.tie_slack();
        let found = meter.watch(self.choice, |progress| self.nearest_goals(tree, Some(slack), progress))?;
        let (Some(best), goals) = found else { return Ok(None) };
        self.check_exact(best.cost)?;
        Ok(Some(Ties { state_space: self.state_space, tree, seeds: self.ends.starts, goals, cost: best.cost, slack }))
    }

    /// Searches again among the best paths, where turns alone have a cost.
    fn by_fewest_turns(&self, kept: &mut GraphKernels, trail: &mut Vec<At>, meter: &mut Meter) -> Result<Option<f64>> {
        let Some(ties) = self.ties(&mut kept.tree, meter)? else { return Ok(None) };
        let starts = ties.starts().map(|state| Start { state, cost: 0.0 });
        let setup = Setup { has_heuristic: false, limit: Limit::NONE, ..self.setup() };
        let mut aim = NearestGoals::new(&ties, None);
        kept.second_tree.search(&ties, starts, setup, &mut aim, &mut meter.progress)?;
        let goal = aim.best().expect("tight moves lead from a start to every goal that ties");
        self.retrace(kept.second_tree.trail(goal.state), trail)?;
        Ok(Some(ties.cost))
    }

    fn spread(&self, kept: &mut GraphKernels, aim: &mut impl StopCondition<State>, meter: &mut Meter) -> Result<()> {
        meter.watch(self.choice, |progress| {
            with_costs!(self.state_space.terrain.costs(), costs => {
                kept.tree.search(&self.route(costs), self.starts(), self.setup(), aim, progress)
            })
        })
    }

    fn retrace(&self, states: impl Iterator<Item = State>, trail: &mut Vec<At>) -> Result<()> {
        trail.clear();
        Ok(states.map(|state| self.state_space.parts(state).at).try_for_each(|at| memory::push(trail, at))?)
    }

    fn check_exact(&self, cost: f64) -> Result<()> {
        require!(
            self.sums == Sums::Rounded || cost < EXACT_BELOW,
            "under rules, a sum of integers is exact only below 2^53"
        );
        Ok(())
    }
}
