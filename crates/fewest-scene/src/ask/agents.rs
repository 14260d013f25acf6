//! The questions about many agents: a fleet, and a dispatcher.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest::internal::NoPlan;
use fewest::{Agents, Cell, Dispatcher, ErrorKind, Fleet};
use fewest_io::internal::{Position, Result, counted, need_readers, show_number};
use fewest_io::{Error, Message, ScenarioQuery, Setting};
use web_time::Instant;

use super::search::Search;
use crate::diagnostics::note;
use crate::load::with;
use crate::options::Call;
use crate::options::place::Place;

/// The agents of a file, each with its line.
struct Listed {
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    lines: Vec<usize>,
}

impl Search<'_> {
    /// A plan that brings each agent from its start to the goal at the same index in its list, with no collision; `None`
    /// if it is proved that there is none. A callback that stops it gets the best plan so far.
    pub fn fleet(mut self, starts: impl Into<Place>, goals: impl Into<Place>) -> Result<Option<Fleet>> {
        let query = self.question(Call::Fleet, &starts.into(), &goals.into())?.query;
        let loaded = self.loaded;
        self.plan(query.starts(), query.goals(), &|error| loaded.name_in(error))
    }

    /// A plan for the agents of a CSV with a batch's columns, or of a Moving AI scenario; or for so many of the first.
    #[doc(hidden)]
    pub fn fleet_of_file(mut self, name: &Path, bytes: &[u8], count: Option<usize>) -> Result<Option<Fleet>> {
        need_readers!();
        let Listed { starts, goals, lines } =
            self.listed(name, bytes, count).map_err(|error| error.in_file(name.display()))?;
        let count = count.unwrap_or(lines.len());
        if count > lines.len() {
            let cause = Message::new(format_args!("it has {}, fewer than ", counted(lines.len(), "agent")));
            return Err(cause
                .hint("agents", Setting::Numbers(vec![count.to_string()]))
                .refusal()
                .in_file(name.display()));
        }
        let loaded = self.loaded;
        self.plan(&starts[..count], &goals[..count], &|error| match error {
            fewest::Error::SharedCell { agents: [first, second], .. } => {
                let cause = format_args!("{error}; the first is on line {}", lines[first]);
                Error::invalid(cause).at(Position { line: lines[second], column: 1 }).in_file(name.display())
            }
            error => loaded.name_in(error),
        })
    }

    /// Moves many agents one step at a time, while their goals and the map change.
    pub fn dispatcher(mut self, starts: impl Into<Place>, goals: impl Into<Place>) -> Result<Dispatcher> {
        let query = self.question(Call::Dispatcher, &starts.into(), &goals.into())?.query;
        self.loaded
            .map
            .dispatcher(&self.agents(query.starts(), query.goals()))
            .map_err(|error| self.loaded.name_in(error))
    }

    fn listed(&mut self, name: &Path, bytes: &[u8], count: Option<usize>) -> Result<Listed> {
        if !ScenarioQuery::are_in(bytes) {
            let (builder, report) = self.builder(Call::Fleet);
            let (records, question) = builder.of_table(name, bytes, report)?;
            let lines = records.read_each(|_, line| Ok(line))?;
            return Ok(Listed { starts: question.query.starts().into(), goals: question.query.goals().into(), lines });
        }
        let mut queries = ScenarioQuery::parse_all(name, bytes)?;
        queries.truncate(count.unwrap_or(usize::MAX));
        let (map, may_snap) = (&self.loaded.map, self.options.snaps());
        for &ScenarioQuery { shape, start, goal, line, .. } in &queries {
            let at_line = |error: Error| error.at(Position { line, column: 1 });
            if shape != map.shape() {
                return Err(at_line(Error::new(format_args!(
                    "this agent is for a map of {shape} cells, not {}",
                    map.shape()
                ))));
            } else if !may_snap {
                map.check_end(start).and(map.check_end(goal)).map_err(|error| at_line(error.into()))?;
            }
        }
        let cells = |end: fn(&ScenarioQuery) -> Cell| Place::Cells(Arc::new(queries.iter().map(end).collect()));
        let query = self.question(Call::Fleet, &cells(|query| query.start), &cells(|query| query.goal))?.query;
        let lines = queries.iter().map(|query| query.line).collect();
        Ok(Listed { starts: query.starts().into(), goals: query.goals().into(), lines })
    }

    fn agents(&self, starts: &[Cell], goals: &[Cell]) -> Agents {
        let options = self.options;
        let mut agents = Agents::new(starts, goals).threads(options.threads.unwrap_or(0));
        agents = with(agents, options.moves.clone(), Agents::moves);
        agents = with(agents, options.effort.or(options.seconds.map(|_| usize::MAX)), Agents::effort);
        agents = with(agents, options.budget, Agents::budget);
        if options.ignore_costs { agents.ignore_costs() } else { agents }
    }

    /// `locate` names the file of an error.
    fn plan(
        &mut self,
        starts: &[Cell],
        goals: &[Cell],
        locate: &dyn Fn(fewest::Error) -> Error,
    ) -> Result<Option<Fleet>> {
        let seconds = self.options.seconds.unwrap_or(f64::INFINITY);
        if self.options.seconds.is_some_and(|seconds| !(0.0..f64::INFINITY).contains(&seconds)) {
            return Err(Message::option("seconds").then(" must be a finite number from 0").refusal());
        }
        let (began, was_stopped) = (Instant::now(), Arc::new(AtomicBool::new(false)));
        let (progress, stopped) = (self.progress.clone(), was_stopped.clone());
        let agents = self.agents(starts, goals).progress(move |rounds| {
            stopped.fetch_or(progress.as_ref().is_some_and(|progress| progress(rounds).is_break()), Relaxed);
            let is_over = stopped.load(Relaxed) || began.elapsed().as_secs_f64() >= seconds;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let given_up = |spent: String, option: &'static str| {
            let cause = Message::new(format_args!("no plan was found in {spent}, though there may be one; give more "));
            Err(self.loaded.name_in(Error::from(cause.hint(option, Setting::Any)).of_kind(ErrorKind::TooLarge)))
        };
        let plan = match self.loaded.map.fleet_or_proof(&agents) {
            Err(fewest::Error::OverBudget(budget)) => return given_up(counted(budget, "configuration"), "budget"),
            Err(fewest::Error::Stopped) if !was_stopped.load(Relaxed) => {
                return given_up(counted(show_number(seconds), "second"), "seconds");
            }
            outcome => outcome.map_err(locate)?,
        };
        match &plan {
            Ok(_) if was_stopped.load(Relaxed) => {
                (self.report)(note("it was stopped, so this is the best plan so far"))
            }
            Ok(_) => {}
            Err(NoPlan::Unreachable(agent)) => {
                let [start, goal] = [starts, goals].map(|ends| self.loaded.locator().show(ends[*agent]));
                (self.report)(note(format_args!("agent {agent} has no path from {start} to {goal}, even alone")));
            }
            Err(NoPlan::Exhausted) => (self.report)(note("the agents cannot get past each other: every way was tried")),
        }
        Ok(plan.ok())
    }
}
