//! Many queries at once, on rayon's threads, with the answers in order.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::map::Map;
use super::path::Path;
use super::query::{Options, Query};
use super::searcher::Searcher;
use crate::base::cell::Cell;
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::base::progress::Progress;
use crate::base::threads::HAS_THREADS;
use crate::space::layout::At;

/// A thread takes at most this many searches at a time, since some take far longer than others.
const MOST_AT_A_TIME: usize = 16;

impl Map {
    /// The cost from each of a query's starts to the goal at the same place in its list. One start goes with every
    /// goal, and one goal with every start.
    ///
    /// This, [`paths`](Self::paths) and [`matrix`](Self::matrix) run on the current rayon pool, which by
    /// default is all cores. A progress callback is told how many searches are done, or 0 from within one.
    ///
    /// ```
    /// use fewest::{Grid, Map, Query};
    /// let map = Map::builder(Grid::with_wall((1, 5), &[1, 1, 1, 0, 1], 0)?).build()?;
    /// let query = Query::from_any([(0, 0), (0, 1)]).to_any([(0, 2), (0, 4)]);
    /// assert_eq!(map.distances(&query)?, [Some(2.0), None]);
    /// assert_eq!(map.paths(&query)?[0].as_ref().unwrap().cells().len(), 3);
    /// assert_eq!(map.matrix(&query)?, [Some(2.0), None, Some(1.0), None]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn distances(&self, query: &Query) -> Result<Vec<Option<f64>>> {
        match (query.starts.len(), query.goals.len()) {
            // One search may then serve all.
            (1, 2..) | (2.., 1) => self.matrix(query),
            _ => self.pairs(query, Searcher::distance_between),
        }
    }

    /// A best path for each of those pairs.
    pub fn paths(&self, query: &Query) -> Result<Vec<Option<Path>>> {
        self.pairs(query, Searcher::path_between)
    }

    fn pairs<'a, T: Default + Send>(
        &'a self,
        query: &'a Query,
        answer: impl Fn(&mut Searcher<'a>, &[Cell], &[Cell], &Options) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let Query { starts, goals, .. } = query;
        let count = count_pairs(starts.len(), goals.len())?;
        let end = |ends: &[Cell], pair: usize| [ends[pair % ends.len()]];
        let options = query.options.for_part();
        Batch::new(self, query)?
            .each(count, |searcher, pair| answer(searcher, &end(starts, pair), &end(goals, pair), &options))
    }
}

/// How many pairs two lists make. They are equally long, or else one has a single item, which goes with all of the other.
pub fn count_pairs(starts: usize, goals: usize) -> Result<usize> {
    require!(
        starts == goals || starts == 1 || goals == 1,
        "there are {starts} starts, but {goals} goals to pair them with"
    );
    Ok(if starts == 1 { goals } else { starts })
}

/// A query whose ends have been checked, in order, so that an error does not depend on the threads.
pub(super) struct Batch<'a> {
    map: &'a Map,
    query: &'a Query,

    pub starts: Vec<At>,
    pub goals: Vec<At>,
}

impl<'a> Batch<'a> {
    pub fn new(map: &'a Map, query: &'a Query) -> Result<Self> {
        let options = &query.options;
        require!(options.start_costs.is_empty(), "a batch takes no starting costs");
        options.rules.iter().try_for_each(|rules| rules.check(&map.terrain))?;
        let mut starts = memory::with_capacity(query.starts.len())?;
        for &cell in &query.starts {
            starts.push(map.terrain.end(cell)?);
        }
        let mut goals = memory::with_capacity(query.goals.len())?;
        for &cell in &query.goals {
            goals.push(options.goal(map, cell)?);
        }
        Ok(Self { map, query, starts, goals })
    }

    /// Makes so many searches, each given its number.
    pub fn each<T: Default + Send>(
        &self,
        count: usize,
        search: impl Fn(&mut Searcher<'a>, usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut answers = memory::collect((0..count).map(|_| T::default()))?;
        let done = AtomicU64::new(0);
        let callback = self.query.options.progress.as_deref();
        let search_one = |searcher: &mut Searcher<'a>, (index, answer): (usize, &mut T)| {
            *answer = search(searcher, index)?;
            Progress::report(callback, done.fetch_add(1, Relaxed) + 1)
        };
        if !HAS_THREADS {
            let mut searcher = self.map.searcher();
            answers.iter_mut().enumerate().try_for_each(|slot| search_one(&mut searcher, slot))?;
            return Ok(answers);
        }
        let mut search_all = || {
            let slots = answers.par_iter_mut().enumerate().with_max_len(MOST_AT_A_TIME);
            slots.try_for_each_init(|| self.map.searcher(), search_one)
        };
        match self.query.options.threads {
            None => search_all()?,
            Some(threads) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                pool.map_err(|error| Error::Invalid(format!("{threads} threads cannot be started: {error}")))?
                    .install(search_all)?;
            }
        }
        Ok(answers)
    }
}
