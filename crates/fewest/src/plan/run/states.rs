//! Searches under rules.

use super::sweeps::Distances;
use super::{GraphKernels, Meter, NO_RULES, Runner};
use crate::base::costs::{Spread, Stored, with_costs};
use crate::base::error::{Result, require};
use crate::base::memory;
use crate::base::tolerance::{EXACT_BELOW, Limit, Sums};
use crate::kernels::aims::{Aim, EachCell, Everywhere};
use crate::kernels::graph::astar::{NearestGoals, Setup, Tree};
use crate::kernels::graph::{Start, State};
use crate::kernels::{Ends, Seed};
use crate::plan::method::Kernel;
use crate::plan::request::{Errands, Request, StateBound, States, Want};
use crate::plan::{Choice, plan};
use crate::space::bound::Bound;
use crate::space::layout::At;
use crate::states::cell_field::{self, EachEnding};
use crate::states::count::{Census, count};
use crate::states::places::doors::Survey;
use crate::states::route::{Route, guide};
use crate::states::rules::Rules;
use crate::states::ties::Ties;
use crate::states::walker::Walker;

/// A planned search over states.
pub(super) struct Walk<'a> {
    pub walker: &'a Walker<'a>,
    guide: Option<&'a Bound>,
    step_costs: Spread,
    pub ends: Ends<'a>,
    pub sums: Sums,
    pub choice: Choice,
}

impl Runner<'_> {
    pub(super) fn route_under(
        &mut self,
        rules: &Rules,
        ends: Ends,
        trail: Option<&mut Vec<At>>,
    ) -> Result<Option<f64>> {
        let want = match trail {
            Some(trail) if rules.fewest_turns => {
                return self
                    .walk(rules, Want::Ties, ends, |walk, kept, meter| walk.by_fewest_turns(kept, trail, meter));
            }
            Some(_) => Want::Path,
            None => Want::Cost,
        };
        self.plan_walk(rules, want, ends, |walk, runner| {
            let cost = match walk.choice.kernel {
                Kernel::Legs => runner.by_legs(walk, trail)?,
                Kernel::Places { moves_freely } => runner.by_places(walk, moves_freely, trail)?,
                _ => walk.to_goal(&mut runner.kernels.graph, trail, &mut runner.meter)?,
            };
            cost.map(|cost| walk.check_exact(cost).map(|()| cost)).transpose()
        })
    }

    /// Counts the best paths, with or without rules.
    pub fn census(&mut self, ends: Ends) -> Result<Option<Census>> {
        let rules = self.rules.unwrap_or(&NO_RULES);
        require!(
            !rules.fewest_turns,
            "best paths are counted by cost alone; give turns a cost in place of asking for the fewest"
        );
        self.walk(rules, Want::Ties, ends, |walk, kept, meter| {
            let ties = walk.ties(&mut kept.tree, meter)?;
            ties.map(|ties| count(&ties, &mut meter.progress)).transpose()
        })
    }

    pub(super) fn field_under(&mut self, rules: &Rules, ends: Ends, sources: &[Seed]) -> Result<Distances> {
        self.walk(rules, Want::Field, ends, |walk, kept, meter| {
            walk.spread(kept, &mut Everywhere, meter)?;
            let values = cell_field::distances(walk.walker, &kept.tree)?;
            let labels = (sources.len() > 1).then(|| cell_field::labels(walk.walker, &kept.tree, sources, &values));
            Ok(Distances { labels: labels.transpose()?, values })
        })
    }

    pub(super) fn in_range_under(&mut self, rules: &Rules, ends: Ends) -> Result<Vec<(At, f64)>> {
        self.walk(rules, Want::InRange, ends, |walk, kept, meter| {
            walk.spread(kept, &mut Everywhere, meter)?;
            let mut cells = memory::collect(cell_field::endings(walk.walker, &kept.tree))?;
            cells.sort_unstable_by_key(|&(at, distance)| (at, distance.to_bits()));
            cells.dedup_by_key(|(at, _)| *at);
            Ok(cells)
        })
    }

    pub(super) fn each_goal_under(&mut self, rules: &Rules, ends: Ends, costs: &mut [f64]) -> Result<()> {
        self.walk(rules, Want::EachGoal, ends, |walk, kept, meter| {
            walk.spread(kept, &mut EachEnding { walker: walk.walker, cells: EachCell::of(ends.goals, costs) }, meter)?;
            costs.iter().filter(|cost| cost.is_finite()).try_for_each(|&cost| walk.check_exact(cost))
        })
    }

    /// Plans a search, and has `search` make it.
    fn walk<T>(
        &mut self,
        rules: &Rules,
        want: Want,
        ends: Ends,
        search: impl FnOnce(&Walk, &mut GraphKernels, &mut Meter) -> Result<T>,
    ) -> Result<T> {
        self.plan_walk(rules, want, ends, |walk, runner| search(walk, &mut runner.kernels.graph, &mut runner.meter))
    }

    fn plan_walk<T>(
        &mut self,
        rules: &Rules,
        want: Want,
        ends: Ends,
        search: impl FnOnce(&Walk, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let terrain = self.world.terrain;
        let request = self.request(want, ends);
        let mut features = std::mem::take(&mut self.kernels.features);
        let mut walker = Walker::new(terrain, rules, &mut features)?;
        if want != Want::Ties {
            walker.skip_backing_up();
        }
        let guide = guide(&walker, ends.goals)?;
        let bound = match &guide {
            None => StateBound::None,
            Some(guide) if guide.counts_steps => StateBound::InSteps,
            Some(_) => StateBound::AsTheCrowFlies,
        };
        let errands = walker.only_runs_errands().then(|| Errands {
            sets: walker.errands(),
            cells: walker.cells_of_errands(),
            stops_in_order: walker.stops.len(),
            moves_freely: walker.moves_freely(),
        });
        let states = States { count: walker.state_count(), has_whole_moves: walker.has_whole_moves(), bound, errands };
        let sums = Sums::whole_if(states.has_whole_moves && request.has_whole_starts);
        let walk = Walk {
            walker: &walker,
            guide: guide.as_ref(),
            step_costs: request.survey.step_costs(),
            ends: Ends { limit: Limit::new(ends.limit.given(), sums), ..ends },
            sums,
            choice: plan(terrain.traits(), &Request { states: Some(states), ..request })?.first,
        };
        let answer = search(&walk, self);
        self.kernels.features = features;
        self.kernels.graph.trim();
        answer
    }
}

impl<'a> Walk<'a> {
    fn route<C: Stored>(&self, costs: &'a [C]) -> Route<'a, C> {
        Route { walker: self.walker, costs, goals: self.ends.goals, step_costs: self.step_costs, guide: self.guide }
    }

    pub fn survey(&self) -> Survey<'a> {
        Survey { walker: self.walker, ends: self.ends, step_costs: self.step_costs }
    }

    fn starts(&self) -> impl Iterator<Item = Start> {
        self.ends.starts.iter().map(|seed| self.walker.start(seed))
    }

    fn setup(&self) -> Setup {
        let Kernel::GraphAStar { storage, is_steered } = self.choice.kernel else {
            unreachable!("{:?} keeps no distances", self.choice)
        };
        Setup { storage, is_steered, limit: self.ends.limit }
    }

    fn to_goal(&self, kept: &mut GraphKernels, trail: Option<&mut Vec<At>>, meter: &mut Meter) -> Result<Option<f64>> {
        Ok(match self.choice.kernel {
            Kernel::GraphDial { is_steered } => {
                let limit = self.ends.limit;
                let cost = meter.watch(self.choice, |progress| {
                    with_costs!(self.walker.terrain.costs(), costs => match is_steered {
                        true => kept.dial.search::<_, true>(&self.route(costs), self.starts(), limit, progress),
                        false => kept.dial.search::<_, false>(&self.route(costs), self.starts(), limit, progress),
                    })
                })?;
                if let (Some(_), Some(trail)) = (cost, trail) {
                    self.retrace(kept.dial.trail(), trail)?;
                }
                cost
            }
            _ => {
                let (best, _) = self.nearest_goals(&mut kept.tree, None, meter)?;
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
        meter: &mut Meter,
    ) -> Result<(Option<Start>, Vec<State>)> {
        with_costs!(self.walker.terrain.costs(), costs => {
            let route = self.route(costs);
            let mut aim = NearestGoals::new(&route, slack);
            meter.watch(self.choice, |progress| tree.search(&route, self.starts(), self.setup(), &mut aim, progress))?;
            Ok((aim.best(), aim.into_ties(tree)))
        })
    }

    fn ties(&self, tree: &'a mut Tree, meter: &mut Meter) -> Result<Option<Ties<'a>>> {
        let slack = self.sums.tie_slack();
        let (Some(best), goals) = self.nearest_goals(tree, Some(slack), meter)? else { return Ok(None) };
        self.check_exact(best.cost)?;
        Ok(Some(Ties { walker: self.walker, tree, seeds: self.ends.starts, goals, cost: best.cost, slack }))
    }

    /// Searches again among the best paths, where turns alone have a cost.
    fn by_fewest_turns(&self, kept: &mut GraphKernels, trail: &mut Vec<At>, meter: &mut Meter) -> Result<Option<f64>> {
        let Some(ties) = self.ties(&mut kept.tree, meter)? else { return Ok(None) };
        let starts = ties.starts().map(|state| Start { state, cost: 0.0 });
        let setup = Setup { is_steered: false, limit: Limit::NONE, ..self.setup() };
        let mut aim = NearestGoals::new(&ties, None);
        kept.second_tree.search(&ties, starts, setup, &mut aim, &mut meter.progress)?;
        let goal = aim.best().expect("tight moves lead from a start to every goal that ties");
        self.retrace(kept.second_tree.trail(goal.state), trail)?;
        Ok(Some(ties.cost))
    }

    fn spread(&self, kept: &mut GraphKernels, aim: &mut impl Aim<State>, meter: &mut Meter) -> Result<()> {
        meter.watch(self.choice, |progress| {
            with_costs!(self.walker.terrain.costs(), costs => {
                kept.tree.search(&self.route(costs), self.starts(), self.setup(), aim, progress)
            })
        })
    }

    fn retrace(&self, states: impl Iterator<Item = State>, trail: &mut Vec<At>) -> Result<()> {
        trail.clear();
        Ok(states.map(|state| self.walker.parts(state).at).try_for_each(|at| memory::push(trail, at))?)
    }

    fn check_exact(&self, cost: f64) -> Result<()> {
        require!(
            self.sums == Sums::Rounded || cost < EXACT_BELOW,
            "under rules, a sum of integers is exact only below 2^53"
        );
        Ok(())
    }
}
