//! The question that is put to a map.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::map::Map;
use super::overlay::Overlay;
use crate::base::cell::Cell;
use crate::base::error::{Result, require};
use crate::base::progress::Callback;
use crate::base::threads;
use crate::plan::explanation::{Explanation, Listener};
use crate::plan::matrix::{BatchRequest, Form};
use crate::plan::method::Method;
use crate::plan::run::SearchSettings;
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;
use crate::states::rules::Rules;

const MOST_THREADS: usize = 1024;

/// Where to start, where to go, and how far. One query can be asked many times.
///
/// ```
/// use fewest::{Grid, Map, Query};
/// let map = Map::builder(Grid::new((1, 9), &[1; 9])?).build()?;
/// let query = Query::from_any([(0, 0), (0, 8)]).to_any([(0, 3), (0, 6)]);
/// assert_eq!(map.searcher().distance(&query)?, Some(2.0));
/// assert_eq!(map.searcher().distance(&query.clone().start_costs([0.0, 5.0]))?, Some(3.0));
/// assert_eq!(map.searcher().distance(&query.limit(1.0))?, None);
///
/// let query = Query::from_any([(0, 0)]).to_any([(0, 8)]).limit(3.0).closest();
/// let path = map.searcher().path(&query)?.unwrap();
/// assert_eq!((path.reached(), path.goal()), (false, (0, 3).into()));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Query {
    pub(super) starts: Vec<Cell>,
    pub(super) goals: Vec<Cell>,
    pub(super) options: Options,
}

/// All of a query but its ends.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub start_costs: Vec<f64>,
    pub limit: Option<f64>,
    pub relative_limit: Option<f64>,
    pub slack: Option<f64>,
    pub inward: bool,
    pub rules: Option<Arc<Rules>>,
    pub overlay: Option<Arc<Overlay>>,
    pub within: Option<f64>,
    pub in_sight: bool,
    pub closest: bool,
    pub progress: Option<Arc<Callback>>,
    pub listener: Option<Arc<Listener>>,
    pub method: Option<Method>,
    pub form: Option<Form>,
    pub threads: Option<usize>,
}

impl Options {
    /// Checks a goal, which may be a wall if a cell near it will do.
    pub fn goal(&self, map: &Map, cell: Cell) -> Result<At> {
        if self.ends_near_goals() { map.terrain.layout().locate(cell) } else { map.terrain.end(cell) }
    }

    fn ends_near_goals(&self) -> bool {
        self.closest || self.within.is_some()
    }

    /// Which way a field is measured.
    pub fn way(&self) -> SearchDirection {
        if self.inward { SearchDirection::Inward } else { SearchDirection::Outward }
    }

    /// The limit as it was given, or else one that admits everything.
    pub fn limit(&self) -> Result<f64> {
        require!(
            self.relative_limit.or(self.slack).is_none(),
            "a limit that is relative to the best path is for corridors"
        );
        let limit = self.limit.unwrap_or(f64::MAX);
        require!(limit >= 0.0, "the limit must be 0 or more, not {limit}");
        Ok(limit)
    }

    /// The slack of a corridor; infinite if none was given.
    pub fn slack(&self) -> Result<f64> {
        let slack = self.slack.unwrap_or(f64::INFINITY);
        require!(slack >= 0.0, "the slack must be 0 or more, not {slack}");
        Ok(slack)
    }

    pub fn batch_request(&self) -> BatchRequest {
        BatchRequest {
            has_rules: self.rules.is_some(),
            has_overlay: self.overlay.is_some(),
            ends_near_goals: self.ends_near_goals(),
            forced: self.form,
        }
    }

    pub fn settings(&self) -> SearchSettings<'_> {
        SearchSettings {
            rules: self.rules.as_deref(),
            progress: self.progress.as_deref(),
            listener: self.listener.as_deref(),
            force: self.method,
            threads: self.threads,
        }
    }

    /// The options of one search of a batch, whose cells are not what the callback counts.
    pub fn for_part(&self) -> Self {
        let progress = self.progress.clone().map(|callback| Arc::new(move |_| callback(0)) as Arc<Callback>);
        Self { progress, inward: false, threads: Some(1), ..self.clone() }
    }
}

impl Query {
    /// Starts at whichever of these cells is best. With none, nothing is reached.
    pub fn from_any(starts: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        Self { starts: starts.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Ends at whichever of these cells is best. A field ignores its query's goals.
    pub fn to_any(mut self, goals: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.goals = goals.into_iter().map(Into::into).collect();
        self
    }

    /// Gives each start a cost, 0 or more, that is added to every path from it.
    pub fn start_costs(mut self, costs: impl IntoIterator<Item = f64>) -> Self {
        self.options.start_costs = costs.into_iter().collect();
        self
    }

    /// Counts whatever costs more than this as out of reach. The limit itself is within reach.
    ///
    /// Sums of integers are compared exactly, and others with a relative slack of 10⁻¹⁰. So a path's own cost, as
    /// the limit, keeps that path in every kind of question.
    pub fn limit(mut self, cost: f64) -> Self {
        self.options.limit = Some(cost);
        self
    }

    /// Leaves out of a corridor what costs more than this many times its best path, such as 1.05. Any other
    /// question refuses it.
    pub fn relative_limit(mut self, times: f64) -> Self {
        self.options.relative_limit = Some(times);
        self
    }

    /// Leaves out of a corridor what costs over this much more than its best path. Any other question refuses it.
    pub fn slack(mut self, cost: f64) -> Self {
        self.options.slack = Some(cost);
        self
    }

    /// Makes a field measure the way from each cell to the sources, and not from them. The two differ under
    /// the `enter` model, on slopes, and with one-way moves. Other questions ignore it.
    pub fn inward(mut self) -> Self {
        self.options.inward = true;
        self
    }

    /// Searches under these rules.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.options.rules = (rules != Rules::new()).then(|| Arc::new(rules));
        self
    }

    /// Takes these cells for walls, in this question alone. The map does not change, and keeps its index.
    ///
    /// The starts are exempt, so one list of all units serves each of them. A goal among them is out of reach.
    ///
    /// ```
    /// use fewest::{Grid, Map, Query};
    /// let map = Map::builder(Grid::new((2, 3), &[1; 6])?).build()?;
    /// let query = Query::from_any([(0, 0)]).to_any([(0, 2)]).avoid([(0, 0), (0, 1)]);
    /// assert_eq!(map.searcher().distance(&query)?, Some(4.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn avoid(self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.overlaid(|overlay| overlay.avoid = cells.into_iter().map(Into::into).collect())
    }

    /// Adds a cost to each of some cells, in this question alone. A cell that comes twice gets both.
    ///
    /// ```
    /// use fewest::{Grid, Map, Query};
    /// let map = Map::builder(Grid::new((2, 3), &[1; 6])?).build()?;
    /// let query = Query::from_any([(0, 0)]).to_any([(0, 2)]);
    /// assert_eq!(map.searcher().distance(&query.clone().penalty([((0, 1), 0.5)]))?, Some(2.5));
    /// assert_eq!(map.searcher().distance(&query.no_exit([(0, 0), (0, 1)]))?, Some(4.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn penalty(self, costs: impl IntoIterator<Item = (impl Into<Cell>, f64)>) -> Self {
        self.overlaid(|overlay| overlay.penalties.extend(costs.into_iter().map(|(cell, cost)| (cell.into(), cost))))
    }

    /// Lets these cells be entered and not left, in this question alone, as in a zone of control. The starts are exempt.
    pub fn no_exit(self, cells: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        self.overlaid(|overlay| overlay.no_exit = cells.into_iter().map(Into::into).collect())
    }

    fn overlaid(mut self, change: impl FnOnce(&mut Overlay)) -> Self {
        let mut overlay = self.options.overlay.map(Arc::unwrap_or_clone).unwrap_or_default();
        change(&mut overlay);
        self.options.overlay = (overlay != Overlay::default()).then(|| Arc::new(overlay));
        self
    }

    /// Ends at the cheapest cell that is within this length of a goal, by the map's own moves over open ground. A goal
    /// may then be a wall, or avoided.
    ///
    /// ```
    /// use fewest::{Grid, Map, Query};
    /// let map = Map::builder(Grid::with_wall((2, 4), &[1, 1, 0, 1, 1, 1, 1, 1], 0)?).build()?;
    /// let query = Query::from_any([(0, 0)]).to_any([(0, 3)]).within(2.0);
    /// assert_eq!(map.searcher().distance(&query)?, Some(1.0));
    /// assert_eq!(map.searcher().distance(&query.in_sight())?, Some(3.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn within(mut self, length: f64) -> Self {
        self.options.within = Some(length);
        self
    }

    /// The cell [`within`](Self::within) range must also [see](Map::sees) its goal, whose own cell blocks nothing.
    pub fn in_sight(mut self) -> Self {
        self.options.in_sight = true;
        self
    }

    /// If no goal can be reached, goes to the reachable cell that is nearest to one in a straight line.
    /// A goal may then be a wall. [`Path::reached`](crate::Path::reached) tells which it was.
    pub fn closest(mut self) -> Self {
        self.options.closest = true;
        self
    }

    /// The most threads to use; 0 means all cores. The answer does not depend on it.
    ///
    /// Without this, a large field takes all cores, unless it is asked for on a thread of a rayon pool; and a batch
    /// runs on the current rayon pool. A single path always takes one thread.
    pub fn threads(mut self, most: usize) -> Self {
        self.options.threads = Some(if most == 0 { threads::cores() } else { most.min(MOST_THREADS) });
        self
    }

    /// Calls back every few milliseconds of a long search, with roughly the number of cells done.
    /// `Break` ends the search with [`Error::Stopped`](crate::Error::Stopped). While this query lives, the later
    /// searches of its [`Field`](crate::Field), as for `flee` and `repair`, call back too.
    pub fn progress(self, callback: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.shared_progress(Arc::new(callback))
    }

    /// Sets a [progress callback](Self::progress) that many queries share.
    pub fn shared_progress(mut self, callback: Arc<dyn Fn(u64) -> ControlFlow<()> + Send + Sync>) -> Self {
        self.options.progress = Some(callback);
        self
    }

    /// Calls back after each run of a method, with its name, why it was chosen, and the cells that it touched.
    ///
    /// ```
    /// use fewest::{Grid, Map, Query};
    /// let map = Map::builder(Grid::new((3, 3), &[1; 9])?).build()?;
    /// let query = Query::from_any([(0, 0)]).explain(|run| eprintln!("{run}"));
    /// map.searcher().field(&query)?;
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn explain(mut self, callback: impl Fn(&Explanation) + Send + Sync + 'static) -> Self {
        self.options.listener = Some(Arc::new(callback));
        self
    }

    /// A query with these options between other ends.
    pub(super) fn with_ends(&self, starts: Vec<Cell>, goals: Vec<Cell>) -> Self {
        Self { starts, goals, options: self.options.clone() }
    }

    /// A query from any of `starts` to any of `goals`. It takes the lists as they are, and copies neither.
    #[inline]
    pub fn between(starts: Vec<Cell>, goals: Vec<Cell>) -> Self {
        Self { starts, goals, options: Options::default() }
    }

    /// The starts, in the order given.
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// The goals, in the order given.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// For tests and benchmarks: forces a method, by its name in an [`Explanation`], or the form of a matrix.
    /// A search for which that method is not eligible is then an error.
    #[doc(hidden)]
    pub fn force(mut self, name: &str) -> Result<Self> {
        match name.parse() {
            Ok(form) => self.options.form = Some(form),
            Err(_) => self.options.method = Some(name.parse()?),
        }
        Ok(self)
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("starts", &self.starts)
            .field("goals", &self.goals)
            .field("limit", &self.options.limit)
            .finish_non_exhaustive()
    }
}
