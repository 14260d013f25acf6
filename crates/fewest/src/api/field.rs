//! The answer to "how far is everywhere?".

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

use super::history::{RecentEdits, Version};
use super::map::Map;
use super::overlay::{OverlaidMap, Overlay};
use super::path::Path;
use crate::base::cell::Cell;
use crate::base::error::{Error, Result};
use crate::base::memory::{self, Allocated};
use crate::base::progress::Callback;
use crate::base::shape::Shape;
use crate::base::tolerance::Limit;
use crate::kernels::repair::repair;
use crate::kernels::solved::Solved;
use crate::kernels::{Ends, Seed, sort_seeds};
use crate::plan::fields::{RepairRequest, can_repair_in_place, local_labels_budget, reading, repair_budget};
use crate::plan::run::{Cost, Kernels, Runner, SearchSettings, World};
use crate::space::layout::At;
use crate::space::terrain::{SearchDirection, Terrain};
use crate::states::rules::Rules;
use crate::views::Views;

/// The distance of every cell from its nearest source.
///
/// Distances are doubles, so sums of integers are exact up to 2^53.
///
/// ```
/// use fewest::{Grid, Map};
/// let map = Map::builder(Grid::with_wall((1, 6), &[1, 1, 5, 1, 0, 1], 0)?).build()?;
/// let field = map.field([(0, 0), (0, 3)])?;
/// assert_eq!(field.distances(), [0.0, 1.0, 5.0, 0.0, f64::INFINITY, f64::INFINITY]);
/// assert_eq!(field.labels()?, [0, 0, 1, 1, -1, -1]);
/// assert_eq!((field.distance((0, 2)), field.label((0, 2))?), (Some(5.0), Some(1)));
/// assert_eq!(field.path_to((0, 2))?.unwrap().cells().len(), 2);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone)]
pub struct Field {
    /// The costs as they were when the field was computed or last repaired.
    pub(super) terrain: Arc<Terrain>,
    /// `None` if its sources are no query's, so that it belongs to no map.
    stamp: Option<Version>,
    pub(super) sources: Sources,
    pub(super) distances: Vec<f64>,
    /// The distances of the cells' corners, from which a smooth field is repaired.
    corners: Option<Vec<f64>>,
    pub(super) derived: Derived,
}

/// What is read out of the distances when it is first asked for.
#[derive(Clone, Default)]
pub(super) struct Derived {
    pub labels: OnceLock<Vec<i32>>,
    pub flow: OnceLock<Vec<i32>>,
    /// The distances to the sources, if the field has those from them and they differ.
    pub inward: OnceLock<Vec<f64>>,
    /// How many cells have been labelled for single paths.
    labelled_locally: Arc<AtomicUsize>,
}

/// What a field was asked for.
#[derive(Clone)]
pub(super) struct Sources {
    /// The sources, in the query's order, which labels count by.
    pub given: Vec<Seed>,
    /// `None` if they were given as kernels take them, as the cells of a mask are.
    sorted: Option<Vec<Seed>>,
    pub limit: Limit,
    pub way: SearchDirection,
    pub rules: Option<Arc<Rules>>,
    pub overlay: Option<Arc<Overlay>>,
    /// Weak, so that what the callback holds goes when the query does.
    pub progress: Option<Weak<Callback>>,
    pub threads: Option<usize>,
}

impl Sources {
    pub fn new(given: Vec<Seed>, limit: Limit, way: SearchDirection) -> Allocated<Self> {
        let mut sorted = (!given.is_sorted_by(|a, b| a.at < b.at)).then(|| memory::copy(&given)).transpose()?;
        sorted.iter_mut().for_each(sort_seeds);
        Ok(Self { given, sorted, limit, way, rules: None, overlay: None, progress: None, threads: None })
    }

    /// Others, with the same rules, callback and threads.
    pub fn with(&self, given: Vec<Seed>, limit: Limit, way: SearchDirection) -> Allocated<Self> {
        Ok(Self {
            rules: self.rules.clone(),
            overlay: self.overlay.clone(),
            progress: self.progress.clone(),
            threads: self.threads,
            ..Self::new(given, limit, way)?
        })
    }

    pub fn ends(&self) -> Ends<'_> {
        Ends { starts: self.sorted.as_ref().unwrap_or(&self.given), goals: &[], limit: self.limit, way: self.way }
    }

    /// Makes a later search for a field, whose query and searcher may be gone.
    pub fn search<T>(
        &self,
        terrain: &Terrain,
        views: &Views,
        search: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<T> {
        let progress = self.progress.as_ref().and_then(Weak::upgrade);
        let settings = SearchSettings {
            rules: self.rules.as_deref(),
            progress: progress.as_deref(),
            threads: self.threads,
            ..SearchSettings::default()
        };
        search(&mut Runner::new(World { terrain, views, index: None }, &mut Kernels::default(), settings))
    }
}

impl Field {
    pub(super) fn new(
        terrain: Arc<Terrain>,
        stamp: Option<Version>,
        sources: Sources,
        runner: &mut Runner,
    ) -> Result<Self> {
        let distances = runner.field(sources.ends(), &sources.given)?;
        let derived =
            Derived { labels: distances.labels.map_or_else(OnceLock::new, OnceLock::from), ..Derived::default() };
        Ok(Self { terrain, stamp, sources, distances: distances.values, corners: distances.corners, derived })
    }

    pub(super) fn solved(&self) -> Solved<'_> {
        let Self { terrain, sources, distances, .. } = self;
        Solved {
            terrain,
            ends: sources.ends(),
            sources: &sources.given,
            distances,
            by_tiles: reading(terrain, sources.threads),
        }
    }

    /// Brings the field up to date with its map's edits (see [`Map::set`]), so that it equals a new one, or comes
    /// within the error of smooth travel. That takes time for the cells whose distance changes. On an error, the field stays as it was.
    pub fn repair(&mut self, map: &Map) -> Result<()> {
        let now = map.history.stamp();
        let Some(then) = self.stamp.filter(|then| then.map == now.map) else {
            return Err(Error::Invalid("a field can be repaired only with the map that it came from".into()));
        };
        if then == now {
            return Ok(());
        }
        if let Some(seed) = self.sources.given.iter().find(|seed| !map.terrain.is_free(seed.at)) {
            return Err(Error::OnWall(map.terrain.layout().cell(seed.at)));
        }
        self.sources.rules.iter().try_for_each(|rules| rules.check(&map.terrain))?;

        let limit = Seed::limit(&self.sources.given, map.terrain.properties(), self.sources.limit.given());
        let request = RepairRequest {
            has_rules: self.sources.rules.is_some(),
            has_overlay: self.sources.overlay.is_some(),
            has_same_limit: limit == self.sources.limit,
        };
        if let Some(edits) = map.history.since(then).filter(|_| can_repair_in_place(request))
            && self.repair_in_place(&map.terrain, edits)?
        {
            self.stamp = Some(now);
            self.derived = Derived::default();
            return Ok(());
        }
        let Sources { given, overlay, way, .. } = &self.sources;
        let mut kept = None;
        let (terrain, world) = OverlaidMap::world_of(&mut kept, map, overlay.as_ref(), given)?;
        let limit = Seed::limit(given, terrain.properties(), limit.given());
        let sources = self.sources.with(memory::copy(given)?, limit, *way)?;
        let anew = |runner: &mut Runner| Self::new(terrain.clone(), Some(now), sources, runner);
        *self = self.sources.search(terrain, world.views, anew)?;
        Ok(())
    }

    /// Returns `false`, and has changed nothing, if a new field would be quicker.
    fn repair_in_place(&mut self, now: &Arc<Terrain>, edits: RecentEdits) -> Result<bool> {
        let ends = self.sources.ends();
        let is_repaired = if now.properties().is_smooth {
            let Some(mut corners) = self.corners.take() else { return Ok(false) };
            let distances = [&mut self.distances[..], &mut corners];
            let is_repaired = self
                .sources
                .search(now, &Views::default(), |runner| runner.repair_smooth(ends, edits.cells, distances))?;
            self.corners = is_repaired.then_some(corners);
            is_repaired
        } else {
            repair(now, ends, edits.cells, &mut self.distances, repair_budget(now.properties()))?
        };
        if !is_repaired {
            return Ok(false);
        }
        // It keeps costs of its own if it can: sharing the map's again makes the map's next edit copy them all.
        if Terrain::unshare(&mut self.terrain).and_then(|own| edits.replay(own, now)).is_err() {
            self.terrain = now.clone();
        }
        Ok(true)
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        self.terrain.shape()
    }

    /// Every cell's distance in row-major order; infinite for walls and cells that were not reached.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// Every cell's distance in row-major order, without a copy.
    pub fn into_distances(self) -> Vec<f64> {
        self.distances
    }

    /// One cell's distance, if it is on the map and was reached.
    pub fn distance(&self, cell: impl Into<Cell>) -> Option<f64> {
        Some(self.distances[self.shape().index(cell.into())?]).filter(|distance| distance.is_finite())
    }

    /// For every cell, the place of its nearest source among the query's starts; -1 if it was not reached.
    /// A tie goes to the earlier source, but a source keeps its own cell. Worked out when first asked for.
    pub fn labels(&self) -> Result<&[i32]> {
        if let Some(labels) = self.derived.labels.get() {
            return Ok(labels);
        }
        let labels = self.solved().labels()?;
        Ok(self.derived.labels.get_or_init(|| labels))
    }

    /// The label of one cell; `None` if it is off the map or was not reached.
    pub fn label(&self, cell: impl Into<Cell>) -> Result<Option<usize>> {
        let Some(index) = self.shape().index(cell.into()) else { return Ok(None) };
        Ok(self.labels()?[index].try_into().ok())
    }

    /// A best path from a nearest source to a cell; in an inward field, from the cell to the source.
    /// A wall, or a cell off the map, is an error. A smooth path has its line's own cost, which is near the distance.
    pub fn path_to(&self, cell: impl Into<Cell>) -> Result<Option<Path>> {
        let cell = cell.into();
        let at = self.locate(cell)?;
        let Some(cost) = self.distance(cell) else { return Ok(None) };
        let is_smooth = self.terrain.properties().is_smooth;
        let mut trail = match self.sources.rules {
            Some(_) => self.trail_under_rules(at)?,
            None if is_smooth => self.solved().slope().trail(at)?.expect("a whole field leads to its sources"),
            None if self.sources.given.len() == 1 => self.solved().trail(at, |_| true)?,
            None => self.trail_within_label(at)?,
        };
        let source = trail[trail.len() - 1];
        let source_cost = self.sources.ends().start_cost(source).unwrap_or(0.0);
        let label =
            self.sources.given.iter().position(|&seed| seed == Seed { at: source, cost: source_cost }).unwrap_or(0);
        let is_inward = self.sources.way == SearchDirection::Inward;
        if is_inward {
            trail.reverse();
        }
        let first_cost = if is_inward { 0.0 } else { source_cost };
        let traced = |runner: &mut Runner| {
            let cost = if is_smooth { source_cost + runner.smooth_out(&mut trail)? } else { cost };
            Path::traced(Cost::Double(cost), &trail, first_cost, runner)
        };
        let mut path = self.sources.search(&self.terrain, &Views::default(), traced)?;
        (path.start_index, path.goal_index) = if is_inward { (0, Some(label)) } else { (label, Some(0)) };
        Ok(Some(path))
    }

    /// A cell that may be asked about. One that was avoided is, though it was not reached.
    pub(super) fn locate(&self, cell: Cell) -> Result<At> {
        match &self.sources.overlay {
            Some(_) => self.terrain.layout().locate(cell),
            None => self.terrain.end(cell),
        }
    }

    /// The distances of cells do not tell those of states, so the path is searched for again, from the cell's source.
    fn trail_under_rules(&self, at: At) -> Result<Vec<At>> {
        let sources = &self.sources.given;
        let label = if sources.len() == 1 { 0 } else { self.labels()?[self.terrain.layout().unpadded(at)] as usize };
        let ends = Ends { goals: &[at], ..Ends::outward(&sources[label..=label]) };
        let mut trail = Vec::new();
        self.sources.search(&self.terrain, &Views::default(), |runner| runner.nearest_goal(ends, Some(&mut trail)))?;
        Ok(trail)
    }

    /// Staying within the cell's label makes the path start at the source that the label names.
    /// Only the cells behind the path are labelled, until that has taken as long as labelling all would.
    fn trail_within_label(&self, at: At) -> Result<Vec<At>> {
        let solved = self.solved();
        let index = |at: At| self.terrain.layout().unpadded(at);
        if self.derived.labels.get().is_none() {
            let spent = &self.derived.labelled_locally;
            let most = local_labels_budget(self.terrain.properties()).saturating_sub(spent.load(Relaxed));
            if let Some(labels) = solved.labels_behind(at, most)? {
                spent.fetch_add(labels.len(), Relaxed);
                let label = labels.get(&index(at));
                return Ok(solved.trail(at, |other| labels.get(&index(other)) == label)?);
            }
        }
        let labels = self.labels()?;
        let label = labels[index(at)];
        Ok(solved.trail(at, |other| labels[index(other)] == label)?)
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("shape", &self.shape())
            .field("sources", &self.sources.given.len())
            .finish_non_exhaustive()
    }
}
