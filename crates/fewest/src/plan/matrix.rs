//! Which form of a matrix is cheapest: a search for each pair, or a sweep from each end of one side.
//!
//! That depends on how far apart the ends lie and on what is between them, so it is tried out. Trials count cells
//! and not time, so the same matrix always takes the same form.

use super::method::Method;
use super::request::Output;
use super::run::Runner;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::names::named;
use crate::base::tolerance::Limit;
use crate::kernels::{Ends, Seed};
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;

/// One pair in this many is tried, up to the most.
const PAIRS_TO_ONE_TRIED: usize = 16;
const MOST_TRIED: usize = 16;
/// The effort of a search that touches no cell.
const EFFORT_OF_ASKING: f64 = 150.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Pairs,
    /// One sweep from each start outward, or from each goal inward.
    Sweeps(SearchDirection),
}

pub(crate) const FORMS: &[(&str, Form)] = &[
    ("pairs", Form::Pairs),
    ("rows", Form::Sweeps(SearchDirection::Outward)),
    ("columns", Form::Sweeps(SearchDirection::Inward)),
];
named!(Form, "a form", FORMS);

/// The options of a matrix or a network that decide which forms can answer it.
#[derive(Clone, Copy)]
pub(crate) struct BatchRequest {
    pub has_rules: bool,
    pub has_overlay: bool,
    pub ends_near_goals: bool,
    pub forced: Option<Form>,
}

/// The ends of a matrix, each side sorted and each cell once.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    pub starts: &'a [At],
    pub goals: &'a [At],
    pub limit: Limit,
}

pub(crate) struct FormChoice {
    pub form: Form,
    /// The costs of the first sweep, if trying it out gave them.
    pub first_sweep: Option<Vec<f64>>,
}

impl From<Form> for FormChoice {
    fn from(form: Form) -> Self {
        Self { form, first_sweep: None }
    }
}

impl<'a> Matrix<'a> {
    /// The side that sweeps leave from, and the side that they reach.
    pub fn sides(self, way: SearchDirection) -> (&'a [At], &'a [At]) {
        match way {
            SearchDirection::Outward => (self.starts, self.goals),
            SearchDirection::Inward => (self.goals, self.starts),
        }
    }

    /// The costs between one end and all those of the other side.
    pub fn sweep(self, runner: &mut Runner, way: SearchDirection, index: usize) -> Result<Vec<f64>> {
        let (origins, others) = self.sides(way);
        let starts = [Seed { at: origins[index], cost: 0.0 }];
        let mut costs = memory::filled(others.len(), f64::INFINITY)?;
        runner.each_goal(Ends { starts: &starts, goals: others, limit: self.limit, way }, &mut costs)?;
        Ok(costs)
    }

    pub fn choose_form(self, runner: &mut Runner, request: BatchRequest) -> Result<FormChoice> {
        // Each start is exempt from the overlay in its own row alone, so sweeps cannot go inward.
        let sweeps_help = !runner.world.terrain.properties().has_lines() && self.goals.len() > 1;
        match request {
            BatchRequest { ends_near_goals: true, .. } => Ok(Form::Pairs.into()),
            BatchRequest { has_overlay: true, .. } if sweeps_help => Ok(Form::Sweeps(SearchDirection::Outward).into()),
            BatchRequest { has_overlay: true, .. } => Ok(Form::Pairs.into()),
            BatchRequest { forced: Some(form), .. } => Ok(form.into()),
            _ => self.try_forms(runner),
        }
    }

    pub(super) fn try_forms(self, runner: &mut Runner) -> Result<FormChoice> {
        let can_go_inward = !runner.has_rules();
        let way = if can_go_inward && self.goals.len() < self.starts.len() {
            SearchDirection::Inward
        } else {
            SearchDirection::Outward
        };
        let (origins, others) = self.sides(way);
        if origins.is_empty() || others.len() <= 1 || runner.world.terrain.properties().has_lines() {
            return Ok(Form::Pairs.into());
        }
        let Some(pair) = self.try_pairs(runner, self.effort_of_field(runner, way)? / others.len() as f64)? else {
            return Ok(Form::Sweeps(way).into());
        };
        // Pairs beat a whole field, but a sweep may need little of one. A single sweep gets half the chance,
        // since all of a trial that fails is lost.
        let budget = pair * others.len() as f64 * if origins.len() == 1 { 0.5 } else { 1.0 };
        let mut first_sweep = None;
        runner.trial(budget, |runner| self.sweep(runner, way, 0).map(|costs| first_sweep = Some(costs)))?;
        Ok(FormChoice { form: if first_sweep.is_some() { Form::Sweeps(way) } else { Form::Pairs }, first_sweep })
    }

    /// No sweep takes much more.
    fn effort_of_field(self, runner: &Runner, way: SearchDirection) -> Result<f64> {
        if runner.has_rules() {
            return Ok(f64::INFINITY);
        }
        let method =
            runner.plan(Output::Field, runner.turned_outward(Ends { way, ..Ends::outward(&[]) }))?.first.method;
        Ok(free_cells(runner) * method.pace())
    }

    /// The mean effort of some pairs, unless it is above `most`.
    fn try_pairs(self, runner: &mut Runner, most: f64) -> Result<Option<f64>> {
        let most_tried = (self.starts.len() * self.goals.len()).div_ceil(PAIRS_TO_ONE_TRIED).min(MOST_TRIED);
        let budget = most * most_tried as f64;
        // Under rules there is no budget, and a few expensive pairs may take as long as a whole sweep.
        let enough = free_cells(runner) * Method::GraphAStar.pace();
        let mut spent = 0.0;
        let mut tried = 0;
        while tried < most_tried && spent < enough {
            tried += 1;
            // The two sides are gone through at different rates, since ends at the same place in them lie close.
            let starts = [Seed { at: pick(self.starts, tried, 0.7549), cost: 0.0 }];
            let goals = [pick(self.goals, tried, 0.5698)];
            let ends = Ends { goals: &goals, limit: self.limit, ..Ends::outward(&starts) };
            spent += EFFORT_OF_ASKING;
            let Some(effort) = runner.trial(budget - spent, |runner| runner.nearest_goal(ends, None).map(drop))? else {
                return Ok(None);
            };
            spent += effort;
        }
        Ok(Some(spent / tried as f64))
    }
}

fn free_cells(runner: &Runner) -> f64 {
    runner.world.views.survey(runner.world.terrain).free_cells()
}

/// Multiples of an irrational rate spread evenly.
fn pick(side: &[At], trial: usize, rate: f64) -> At {
    side[((trial as f64 * rate + 0.5).fract() * side.len() as f64) as usize]
}
