//! The questions of a scene, under some options.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{BestPaths, Cell, Map, Query};
use fewest_io::internal::{HAS_READERS, Records, Result};
use fewest_io::{Error, Level, Message, Reporter, Setting};
use web_time::Instant;

use super::field::SceneField;
use super::obstacles::why_no_path;
use super::question::{Question, QuestionBuilder};
use super::results::{Corridor, Linking, Matrix, Network};
use crate::diagnostics::explain::Log;
use crate::diagnostics::{note, to_standard_error};
use crate::load::LoadedMap;
use crate::options::place::Place;
use crate::options::types::Limit;
use crate::options::{Call, Options};
use crate::places::numbering::Route;

/// Is called every few milliseconds of a long search, with roughly the cells that are done, or in a batch the
/// searches. `Break` stops the search.
pub type Progress = Arc<dyn Fn(u64) -> ControlFlow<()> + Send + Sync>;

/// One question to a [`Scene`](crate::Scene), under the options that [`Scene::with`](crate::Scene::with) gave it.
///
/// Each method is the scene's own of the same name.
#[must_use]
pub struct Search<'a> {
    pub(super) loaded: &'a LoadedMap,
    pub(super) options: &'a Options,
    pub(super) report: Reporter<'a>,
    pub(super) progress: Option<Progress>,
    needs_ends: bool,
}

impl<'a> Search<'a> {
    #[inline]
    pub(super) fn new(loaded: &'a LoadedMap, options: &'a Options) -> Self {
        // A function has no size, so this takes no memory.
        Self { loaded, options, report: Box::leak(Box::new(to_standard_error)), progress: None, needs_ends: false }
    }

    /// Gives its notes to a function, in place of standard error.
    #[inline]
    pub fn reporting(self, report: Reporter<'a>) -> Self {
        Self { report, ..self }
    }

    /// Lets a callback follow it, and stop it.
    #[inline]
    pub fn watched(self, progress: Option<Progress>) -> Self {
        Self { progress, ..self }
    }

    /// For a person's question. A program may ask about no cells, but a person means some, and wants to know why there
    /// is no path.
    pub fn needing_ends(self) -> Self {
        Self { needs_ends: true, ..self }
    }

    /// A best path from any start to any goal.
    #[inline]
    pub fn path(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<Route>> {
        let (from, to) = (from.into(), to.into());
        match self.two_cells(&from, &to) {
            Some([start, goal]) => {
                Ok(self.loaded.map.path(start, goal).map_err(|error| self.loaded.name_in(error))?.map(Route::from))
            }
            None => self.path_under_options(&from, &to),
        }
    }

    fn path_under_options(&mut self, from: &Place, to: &Place) -> Result<Option<Route>> {
        let route = match self.plain_query(Call::Path, from, to)? {
            Some(query) => self.find_path(&query)?.map(Route::from),
            None => {
                let Question { query, numberings } = self.question(Call::Path, from, to)?;
                self.find_path(&query)?.map(|path| {
                    let is_snapped = numberings.starts.is_snapped_to(query.starts(), Some(path.start()))
                        || numberings.goals.is_snapped_to(query.goals(), path.reached().then(|| path.goal()));
                    let route = numberings.route(path, false);
                    Route { is_snapped: route.is_snapped || is_snapped, ..route }
                })
            }
        };
        if let Some(Route { path, .. }) = route.as_ref().filter(|route| !route.path.reached()) {
            let end = self.loaded.locator().show(path.goal());
            (self.report)(note(format_args!("no goal can be reached; the path ends at the closest cell, {end}")));
        }
        Ok(route)
    }

    fn find_path(&mut self, query: &Query) -> Result<Option<fewest::Path>> {
        let path = self.run(query, |map, query| map.searcher().path(query))?;
        if path.is_none() {
            self.tell_why_no_path(query);
        }
        Ok(path)
    }

    /// Notes which option leaves no path. That takes time for the whole map, which a game or a robot that asks often
    /// would not want.
    #[cold]
    fn tell_why_no_path(&mut self, query: &Query) {
        let is_terrain = self.loaded.info.georeference().is_some() && self.loaded.map.slope().is_some();
        if HAS_READERS && (self.needs_ends || self.options.explain || is_terrain) {
            why_no_path(self.loaded, query).into_iter().for_each(|why| (self.report)(Level::Note.notice(why)));
        }
    }

    /// The cost of a best path alone, which is quicker to find.
    #[inline]
    pub fn distance(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<f64>> {
        let (from, to) = (from.into(), to.into());
        let cost = match self.two_cells(&from, &to) {
            Some([start, goal]) => self.loaded.map.distance(start, goal).map_err(|error| self.loaded.name_in(error))?,
            None => self.distance_under_options(&from, &to)?,
        };
        if cost.is_some_and(is_rounded) { self.check_exact(cost).map(|()| cost) } else { Ok(cost) }
    }

    fn distance_under_options(&mut self, from: &Place, to: &Place) -> Result<Option<f64>> {
        if self.options.closest {
            // Only a path tells that it fell short.
            return Ok(self.path_under_options(from, to)?.map(|route| route.cost()));
        }
        let query = match self.plain_query(Call::Path, from, to)? {
            Some(query) => query,
            None => self.question(Call::Path, from, to)?.query,
        };
        self.run(&query, |map, query| map.searcher().distance(query))
    }

    /// How many best paths there are, and the cells on any of them.
    pub fn best_paths(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Option<BestPaths>> {
        let question = self.question(Call::BestPaths, &from.into(), &to.into())?;
        self.run(&question.query, |map, query| map.searcher().best_paths(query))
    }

    /// The distance of every cell from its nearest source.
    pub fn field(mut self, sources: impl Into<Place>) -> Result<SceneField> {
        let question = self.question(Call::Field, &sources.into(), &Place::Unlisted)?;
        let field = self.run(&question.query, |map, query| map.searcher().field(query))?;
        self.check_exact(field.distances().iter().copied())?;
        SceneField::new(field, question, self.options)
    }

    /// The field for a chunk that is solved again; see the engine's method of this name.
    #[doc(hidden)]
    pub fn field_after(mut self, sources: Place, earlier: Vec<f64>) -> Result<SceneField> {
        let question = self.question(Call::Field, &sources, &Place::Unlisted)?;
        let field = self.run(&question.query, |map, query| map.searcher().field_after(query, earlier))?;
        self.check_exact(field.distances().iter().copied())?;
        SceneField::new(field, question, self.options)
    }

    /// The cells within the limit of a source and their distances, nearest first, in time for those cells alone.
    pub fn in_range(mut self, sources: impl Into<Place>) -> Result<Vec<(Cell, f64)>> {
        let question = self.question(Call::Field, &sources.into(), &Place::Unlisted)?;
        let cells = self.run(&question.query, |map, query| map.searcher().in_range(query))?;
        self.check_exact(cells.iter().map(|&(_, cost)| cost)).map(|()| cells)
    }

    /// For every cell, the cost of the best path from a start to a goal by way of it.
    pub fn corridor(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Corridor> {
        let Question { query, .. } = self.question(Call::Corridor, &from.into(), &to.into())?;
        let costs = self.run(&query, |map, query| map.searcher().corridor(query))?;
        self.check_exact(costs.iter().copied())?;
        if costs.iter().all(|cost| cost.is_infinite()) {
            let empty = Message::new("the corridor is empty, since there is no path");
            let has_limit = matches!(self.options.limit, Some(Limit::Cost(_)));
            (self.report)(Level::Note.notice(if has_limit {
                empty.then(" within ").hint("limit", Setting::Any)
            } else {
                empty
            }));
        }
        Ok(Corridor { costs, ends: memory::collect(query.starts().iter().chain(query.goals()).copied())? })
    }

    /// The cost from each start to the goal at the same index in its list; infinite where there is no path. One start
    /// goes with every goal, and one goal with every start.
    pub fn distances(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Vec<f64>> {
        let question = self.question(Call::Pairs, &from.into(), &to.into())?;
        self.costs_of_pairs(&question)
    }

    /// The rows of a CSV with a start and a goal in each, and the cost of each.
    #[doc(hidden)]
    pub fn distances_of_table(mut self, name: &Path, bytes: &[u8]) -> Result<(Records, Vec<f64>)> {
        let (builder, report) = self.builder(Call::Pairs);
        let (records, question) = builder.of_table(name, bytes, report)?;
        Ok((records, self.costs_of_pairs(&question)?))
    }

    fn costs_of_pairs(&mut self, question: &Question) -> Result<Vec<f64>> {
        let costs = question.numberings.starts.spread(self.run(&question.query, Map::distances)?)?;
        self.check_exact(costs.iter().flatten().copied())?;
        // Collected in place, which takes no memory.
        Ok(costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY)).collect())
    }

    /// A best path from each start to the goal at the same index in its list.
    pub fn paths(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Vec<Option<Route>>> {
        let Question { query, numberings } = self.question(Call::Pairs, &from.into(), &to.into())?;
        let paths = numberings.starts.spread(self.run(&query, Map::paths)?)?.into_iter().enumerate();
        Ok(memory::collect(paths.map(|(pair, path)| Some(numberings.route_of_pair(pair, path?))))?)
    }

    /// The cost from each place or zone to each other. If no goals are listed, they are the starts.
    pub fn matrix(mut self, from: impl Into<Place>, to: impl Into<Place>) -> Result<Matrix> {
        let Question { query, numberings } = self.question(Call::Matrix, &from.into(), &to.into())?;
        let matrix = self.run(&query, |map, query| Matrix::solve(map, query, &numberings))?;
        self.check_exact(matrix.costs().iter().copied()).map(|()| matrix)
    }

    /// The cheapest links that join all zones, or with `all_pairs` a link for every two.
    pub fn network(self, zones: impl Into<Place>, all_pairs: bool) -> Result<Network> {
        if self.options.slack.is_some() {
            return Err(Message::option("slack").then(" needs ").hint("corridors", Setting::Any).refusal());
        }
        self.solve_network(&zones.into(), all_pairs, None)
    }

    /// The network of some zones, with the mosaic of its links' corridors.
    pub fn network_with_corridors(self, zones: impl Into<Place>, all_pairs: bool) -> Result<Network> {
        let slack = self.options.slack.unwrap_or(f64::INFINITY);
        self.solve_network(&zones.into(), all_pairs, Some(slack))
    }

    fn solve_network(mut self, zones: &Place, all_pairs: bool, slack: Option<f64>) -> Result<Network> {
        let linking = match (self.options.neighbours, all_pairs) {
            (true, true) => {
                return Err(Message::option("neighbours")
                    .then(" cannot go with ")
                    .hint("all_pairs", Setting::Any)
                    .refusal());
            }
            (true, false) => Linking::Neighbours,
            (false, true) => Linking::AllPairs,
            (false, false) => Linking::Tree,
        };
        let Question { query, numberings } = self.question(Call::Network, zones, &Place::Unlisted)?;
        let network = self.run(&query, |map, query| Network::solve(map, query, &numberings.starts, linking, slack))?;
        if network.links.is_empty() && network.corridors.is_some() {
            (self.report)(note("the corridors are empty, since there are no links"));
        }
        self.check_exact([network.cost()])?;
        if let groups @ 2.. = network.groups(&numberings.starts) {
            (self.report)(
                Level::Note
                    .notice(Message::new(format_args!("the zones fall into {groups} groups that no path joins"))),
            );
        }
        Ok(network)
    }

    /// Refuses sums of integers that a double has rounded. A path alone has room for them.
    fn check_exact(&self, sums: impl IntoIterator<Item = f64>) -> Result<()> {
        if !(self.loaded.map.may_round_integers(!self.options.penalty.is_empty()) && sums.into_iter().any(is_rounded)) {
            return Ok(());
        }
        let cause = Message::new(
            "a sum of its integer costs is past 2^53, which only a path holds exactly; ask for each path, or give a lower ",
        );
        Err(self.loaded.name_in(Error::from(cause.hint("limit", Setting::Any)).of_kind(fewest::ErrorKind::TooLarge)))
    }

    #[inline]
    pub(super) fn builder(&mut self, call: Call) -> (QuestionBuilder<'_>, Reporter<'_>) {
        (
            QuestionBuilder { loaded: self.loaded, options: self.options, progress: self.progress.as_ref(), call },
            self.report,
        )
    }

    /// The ends of a question that is two free cells and nothing more, and so needs no query.
    #[inline]
    fn two_cells(&self, from: &Place, to: &Place) -> Option<[Cell; 2]> {
        let builder = QuestionBuilder { loaded: self.loaded, options: self.options, progress: None, call: Call::Path };
        if !self.options.is_empty() || self.progress.is_some() {
            return None;
        }
        Some([builder.free_cell(from)?, builder.free_cell(to)?])
    }

    #[inline]
    fn plain_query(&mut self, call: Call, from: &Place, to: &Place) -> Result<Option<Query>> {
        let (builder, report) = self.builder(call);
        builder.plain_query(from, to, report)
    }

    pub(super) fn question(&mut self, call: Call, from: &Place, to: &Place) -> Result<Question> {
        let (builder, report) = self.builder(call);
        let question = builder.between(from, to, report)?;
        let lists_goals = to.is_listed() || self.options.to.is_listed();
        let missing = match (question.query.starts(), question.query.goals()) {
            ([], _) if self.needs_ends => "from",
            (_, []) if self.needs_ends && lists_goals => "to",
            _ => return Ok(question),
        };
        Err(Message::option(missing).then(" marks no cell").refusal())
    }

    /// Puts a query to the engine, and reports how it was answered if that was asked for.
    #[inline]
    fn run<T, E: Into<Error>>(
        &mut self,
        query: &Query,
        search: impl FnOnce(&Map, &Query) -> std::result::Result<T, E>,
    ) -> Result<T> {
        let explained = self.options.explain.then(|| (Log::default(), Instant::now()));
        let logged = explained.as_ref().map(|(log, _)| log.following(query));
        let answer =
            search(&self.loaded.map, logged.as_ref().unwrap_or(query)).map_err(|error| self.loaded.name_in(error))?;
        if let Some((log, began)) = explained {
            log.report(began.elapsed(), self.report);
        }
        Ok(answer)
    }
}

/// Whether a sum of integers may have lost digits.
#[inline]
fn is_rounded(sum: f64) -> bool {
    sum.is_finite() && sum >= (1u64 << f64::MANTISSA_DIGITS) as f64
}
