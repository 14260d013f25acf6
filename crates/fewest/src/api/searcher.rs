//! The questions that can be put to a map.

use std::fmt;
use std::panic::UnwindSafe;

use super::best_paths::BestPaths;
use super::field::Field;
use super::map::Map;
use super::path::Path;
use super::query::{Options, Query};
use super::question::Question;
use super::workspace::{Scratch, Workspace};
use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::memory;
use crate::base::tolerance::{Limit, Sums};
use crate::plan::run::Cost;

/// Answers queries on one map, and keeps its memory between them. Use one a thread.
///
/// A repeated query allocates nothing but its answer, and takes time for the cells that it touches,
/// however large the map is.
///
/// ```
/// use fewest::{Grid, Map, Query};
/// let map = Map::builder(Grid::new((3, 3), &[1; 9])?).build()?;
/// let mut searcher = map.searcher();
/// let query = Query::from_any([(0, 0)]).to_any([(2, 2)]);
/// assert_eq!(searcher.distance(&query)?, Some(4.0));
/// assert_eq!(searcher.path(&query)?.unwrap().cells().len(), 5);
/// assert_eq!(searcher.corridor(&query)?, [4.0; 9]);
/// assert_eq!(searcher.in_range(&query.clone().limit(1.0))?.len(), 3);
/// assert_eq!(searcher.field(&query.limit(1.0))?.distance((1, 1)), None);
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Searcher<'a> {
    map: &'a Map,
    memory: Memory<'a>,
}

enum Memory<'a> {
    /// Taken from the map's pool when first needed.
    Pooled(Option<Box<Scratch>>),
    Lent(&'a mut Scratch),
}

impl<'a> Searcher<'a> {
    pub(super) fn new(map: &'a Map) -> Self {
        Self { map, memory: Memory::Pooled(None) }
    }

    pub(super) fn within(map: &'a Map, workspace: &'a mut Workspace) -> Self {
        Self { map, memory: Memory::Lent(&mut workspace.0) }
    }

    /// A best path from any start to any goal; `None` if there is none.
    pub fn path(&mut self, query: &Query) -> Result<Option<Path>> {
        self.path_between(&query.starts, &query.goals, &query.options)
    }

    /// The cost of that path alone, which is quicker and takes less memory.
    pub fn distance(&mut self, query: &Query) -> Result<Option<f64>> {
        self.distance_between(&query.starts, &query.goals, &query.options)
    }

    /// The distance of every cell from the nearest start.
    pub fn field(&mut self, query: &Query) -> Result<Field> {
        self.ask(&query.starts, &query.options, |question| question.field())
    }

    /// For a chunk of a larger map that is solved again: its field, given the distances of an earlier one. Since then, its
    /// starts may only have become more or cheaper, and only the walls of its border may have opened.
    #[doc(hidden)]
    pub fn field_after(&mut self, query: &Query, earlier: Vec<f64>) -> Result<Field> {
        require!(earlier.len() == self.map.shape().cells(), "the earlier field is of another map");
        self.ask(&query.starts, &query.options, |question| {
            question.runner.earlier_field = Some(earlier);
            question.field()
        })
    }

    /// For every cell, in row-major order, the cost of the best path from a start to a goal by way of it.
    /// That is least along the best paths, and infinite beyond the limit.
    pub fn corridor(&mut self, query: &Query) -> Result<Vec<f64>> {
        let options = Options { relative_limit: None, slack: None, ..query.options.clone() };
        let (times, slack) = (query.options.relative_limit, query.options.slack()?);
        require!(times.is_none_or(|times| times >= 1.0), "a relative limit must be 100% of the best path, or more");
        let mut costs = self.ask(&query.starts, &options, |question| question.corridor(&query.goals))?;
        if times.is_some() || slack.is_finite() {
            let best = costs.iter().copied().fold(f64::INFINITY, f64::min);
            let limit = Limit::new(times.map_or(f64::MAX, |times| best * times).min(best + slack), Sums::Rounded);
            costs.iter_mut().for_each(|cost| *cost = limit.clip(*cost));
        }
        Ok(costs)
    }

    /// Every best path at once: their number and their cells; `None` if there is none.
    pub fn best_paths(&mut self, query: &Query) -> Result<Option<BestPaths>> {
        self.ask(&query.starts, &query.options, |question| question.best_paths(&query.goals))
    }

    /// The cells within the query's limit of a start, with their distances, nearest first.
    /// Unlike a field, this takes time for those cells alone.
    pub fn in_range(&mut self, query: &Query) -> Result<Vec<(Cell, f64)>> {
        let mut cells = self.ask(&query.starts, &query.options, |question| question.in_range())?;
        cells.sort_unstable_by_key(|&(at, distance)| (distance.to_bits(), at));
        let layout = self.map.terrain.layout();
        Ok(memory::collect(cells.into_iter().map(|(at, distance)| (layout.cell(at), distance)))?)
    }

    pub(super) fn path_between(&mut self, starts: &[Cell], goals: &[Cell], options: &Options) -> Result<Option<Path>> {
        self.ask(starts, options, |question| question.path(goals))
    }

    pub(super) fn distance_between(
        &mut self,
        starts: &[Cell],
        goals: &[Cell],
        options: &Options,
    ) -> Result<Option<f64>> {
        self.ask(starts, options, |question| Ok(question.cost(goals)?.map(Cost::double)))
    }

    #[inline]
    pub(super) fn ask<T>(
        &mut self,
        starts: &[Cell],
        options: &Options,
        answer: impl FnOnce(&mut Question) -> Result<T>,
    ) -> Result<T> {
        let map = self.map;
        self.with_scratch(|scratch| answer(&mut Question::new(map, starts, options, scratch)?))
    }

    #[inline]
    pub(super) fn with_scratch<T>(&mut self, work: impl FnOnce(&mut Scratch) -> Result<T>) -> Result<T> {
        match &mut self.memory {
            Memory::Pooled(scratch) => scratch.get_or_insert_with(|| self.map.pool.take(self.map.shape())).lend(work),
            Memory::Lent(scratch) => scratch.lend(work),
        }
    }
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        if let Memory::Pooled(scratch) = &mut self.memory
            && let Some(scratch) = scratch.take()
        {
            self.map.pool.give_back(self.map.shape(), scratch);
        }
    }
}

/// Scratch memory that a panic left half used is never searched in again.
impl UnwindSafe for Searcher<'_> {}

impl fmt::Debug for Searcher<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("map", self.map).finish_non_exhaustive()
    }
}
