//! A grid with its moves: the thing that is searched.

use std::fmt;
use std::sync::Arc;

use super::builder::MapBuilder;
use super::field::Field;
use super::history::History;
use super::path::Path;
use super::query::{Options, Query};
use super::searcher::Searcher;
use super::workspace::{Pool, Workspace};
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::shape::Shape;
use crate::index::Index;
use crate::plan::run::World;
use crate::space::base_costs::BaseCosts;
use crate::space::distortion::Distortion;
use crate::space::footprint::Footprint;
use crate::space::globe::Globe;
use crate::space::grid::Grid;
use crate::space::line_of_sight::sees;
use crate::space::moves::{Corners, Model, Moves};
use crate::space::slopes::{Climbing, Slope};
use crate::space::snap::snap;
use crate::space::terrain::Terrain;
use crate::space::travel_mode::TravelMode;
use crate::space::wrap::Wrap;
use crate::views::Views;
use crate::views::regions::Regions;

/// Costs and the rules for moving over them. Build it once and ask it often, from any number of threads.
///
/// ```
/// use fewest::{Grid, Map, Moves};
/// let grid = Grid::with_wall((3, 3), &[1, 1, 1, 1, 0, 1, 1, 1, 1], 0)?;
/// let map = Map::builder(grid).moves(Moves::Eight).build()?;
/// assert_eq!(map.distance((0, 0), (2, 2))?, Some(4.0));
/// assert_eq!(map.path((0, 0), (0, 2))?.unwrap().cells().len(), 3);
/// assert_eq!(map.field([(0, 0)])?.distance((2, 1)), Some(3.0));
/// assert_eq!((map.cost((0, 1)), map.cost((1, 1)), map.regions()?), (Some(1.0), None, 1));
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Map {
    /// Shared with the fields that were computed since the last edit.
    pub(super) terrain: Arc<Terrain>,
    pub(super) views: Views,
    pub(super) index: Option<Index>,
    footprint: Footprint,
    pub(super) ground: Option<BaseCosts>,
    pub(super) history: History,
    pub(super) pool: Pool,
}

impl Map {
    /// Begins a map of these costs.
    pub fn builder(grid: Grid) -> MapBuilder {
        MapBuilder::new(grid)
    }

    pub(super) fn new(terrain: Terrain, footprint: Footprint, ground: Option<BaseCosts>) -> Self {
        let terrain = Arc::new(terrain);
        Self {
            terrain,
            views: Views::default(),
            index: None,
            footprint,
            ground,
            history: History::new(),
            pool: Pool::default(),
        }
    }

    pub(super) fn world(&self) -> World<'_> {
        World { terrain: &self.terrain, views: &self.views, index: self.index.as_ref() }
    }

    /// A best path between two cells; `None` if there is none. An end on a wall or off the map is an error.
    pub fn path(&self, start: impl Into<Cell>, goal: impl Into<Cell>) -> Result<Option<Path>> {
        self.searcher().path_between(&[start.into()], &[goal.into()], &Options::default())
    }

    /// The cost of that path alone.
    pub fn distance(&self, start: impl Into<Cell>, goal: impl Into<Cell>) -> Result<Option<f64>> {
        self.searcher().distance_between(&[start.into()], &[goal.into()], &Options::default())
    }

    /// The distance of every cell from the nearest of these.
    pub fn field(&self, sources: impl IntoIterator<Item = impl Into<Cell>>) -> Result<Field> {
        self.searcher().field(&Query::from_any(sources))
    }

    /// A searcher, for a [`Query`]: many starts and goals, a limit, and more.
    pub fn searcher(&self) -> Searcher<'_> {
        Searcher::new(self)
    }

    /// A [`searcher`](Self::searcher) that works in memory which the caller owns.
    pub fn searcher_in<'a>(&'a self, workspace: &'a mut Workspace) -> Searcher<'a> {
        Searcher::within(self, workspace)
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        self.terrain.shape()
    }

    /// A cell's cost, as an agent of the map's size sees it; `None` for a wall or off the map.
    #[inline]
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<f64> {
        self.terrain.end(cell.into()).ok().map(|at| self.terrain.cost(at))
    }

    /// The costs that the map was built from, with its edits.
    pub fn grid(&self) -> Result<Grid> {
        match &self.ground {
            Some(ground) => ground.grid(),
            None => Ok(self.terrain.to_grid()?),
        }
    }

    /// Checks that a path may start or end on a cell: it is on the map, and no wall.
    #[inline]
    pub fn check_end(&self, cell: impl Into<Cell>) -> Result<()> {
        self.terrain.end(cell.into()).map(drop)
    }

    /// The free cell nearest to a cell. A cell that is off the map goes to its edge first.
    pub fn snap(&self, cell: impl Into<Cell>) -> Result<Cell> {
        snap(&self.terrain, self.ground.as_ref(), cell.into())
    }

    /// Whether the straight line between two cells' centres enters no wall and crosses no fence.
    ///
    /// It may graze a corner, but does not slip between walls that touch at one. An agent's size does not bear on it.
    /// On a map that wraps, it goes the shorter way round. No floor sees another.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let map = Map::builder(Grid::with_wall((2, 3), &[1, 0, 1, 1, 1, 1], 0)?).build()?;
    /// assert!(map.sees((0, 0), (1, 1))? && !map.sees((0, 0), (0, 2))?);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn sees(&self, a: impl Into<Cell>, b: impl Into<Cell>) -> Result<bool> {
        let (a, b) = (a.into(), b.into());
        self.shape().locate(a)?;
        self.shape().locate(b)?;
        Ok(sees(&self.terrain, a, b, |cell| self.is_clear(cell)))
    }

    /// Whether a line of sight may pass a cell.
    pub(super) fn is_clear(&self, cell: Cell) -> bool {
        self.cost(cell).is_some() || self.is_too_tight(cell)
    }

    /// Where the map lies on the globe, if its steps are measured there.
    pub fn globe(&self) -> Option<Globe> {
        self.terrain.movement().globe
    }

    /// The sizes of its cells on the ground, if it is in a projection that is far from true scale.
    pub fn distortion(&self) -> Option<&Distortion> {
        self.terrain.movement().distortion.as_ref()
    }

    /// Whether its steps cost integers, and so much that a sum of them may be past 2^53, where a double rounds. With
    /// penalties, any sum may be.
    #[doc(hidden)]
    pub fn may_round_integers(&self, has_penalties: bool) -> bool {
        let properties = self.terrain.properties();
        let greatest_sum = self.terrain.range().greatest * self.terrain.longest_step() * properties.cells as f64;
        properties.integer.is_some() && (has_penalties || greatest_sum >= crate::base::tolerance::EXACT_BELOW)
    }

    /// The height and the width of the cells on the ground, at a row.
    #[doc(hidden)]
    pub fn spacing_at(&self, row: usize) -> [f64; 2] {
        let [_, tall, wide] = self.terrain.spacing_at(row.min(self.shape().rows() - 1) as f64);
        [tall, wide]
    }

    /// Whether a cell is no wall itself, but leaves the agent no room.
    #[doc(hidden)]
    pub fn is_too_tight(&self, cell: Cell) -> bool {
        self.cost(cell).is_none() && self.ground.as_ref().is_some_and(|ground| ground.is_floor(cell))
    }

    /// Counts the groups of free cells that moves connect, taking every move as two-way.
    pub fn regions(&self) -> Result<usize> {
        Ok(Regions::new(&self.terrain)?.count())
    }
}

/// The options that the map was built with. [`MapBuilder`] says what each means.
///
/// ```
/// use fewest::{Grid, Map, Model, Moves};
/// let map = Map::builder(Grid::new((2, 2), &[1; 4])?).moves(Moves::King).spacing([30.0]).radius(1.5).build()?;
/// assert_eq!((map.moves(), map.model()), (&Moves::King, Model::Enter));
/// assert_eq!((map.spacing(), map.radius(), map.elevation()?), (&[30.0, 30.0][..], 1.5, None));
/// # Ok::<(), fewest::Error>(())
/// ```
impl Map {
    /// The steps that can be taken. In a volume, [`Moves::Four`] has become [`Moves::Six`].
    pub fn moves(&self) -> &Moves {
        &self.terrain.movement().moves
    }

    /// When a diagonal step may pass walls.
    pub fn corners(&self) -> Corners {
        self.terrain.movement().corners
    }

    /// How cell costs become step costs.
    pub fn model(&self) -> Model {
        self.terrain.movement().model
    }

    /// The size of a cell along each of the map's axes.
    pub fn spacing(&self) -> &[f64] {
        let spacing = &self.terrain.movement().spacing;
        if self.terrain.stacked().shape.layers().is_some() { spacing } else { &spacing[1..] }
    }

    /// A copy of the heights in row-major order, if there are any. A cell that has none is NaN.
    pub fn elevation(&self) -> Result<Option<Vec<f64>>> {
        let Some(slopes) = self.terrain.slopes() else { return Ok(None) };
        let mut heights = memory::copy(slopes.heights())?;
        self.terrain.layout().unpad(&mut heights);
        Ok(Some(heights))
    }

    /// A copy of the travel modes in row-major order, if there are any.
    pub fn travel_modes(&self) -> Result<Option<Vec<TravelMode>>> {
        let Some(slopes) = self.terrain.slopes().filter(|slopes| !slopes.modes().is_empty()) else { return Ok(None) };
        let mut modes = memory::copy(slopes.modes())?;
        self.terrain.layout().unpad(&mut modes);
        Ok(Some(modes))
    }

    fn climbing(&self) -> Option<&Climbing> {
        self.terrain.slopes().map(|slopes| slopes.climbing())
    }

    /// What slope does to a step's cost, if there are heights.
    pub fn slope(&self) -> Option<&Slope> {
        self.climbing().map(|climbing| &climbing.slope)
    }

    /// The most that a step may rise.
    pub fn max_climb(&self) -> Option<f64> {
        self.climbing()?.max_climb
    }

    /// The most that a step may fall.
    pub fn max_drop(&self) -> Option<f64> {
        self.climbing()?.max_drop
    }

    /// The most that a step may slope, in percent.
    pub fn max_slope(&self) -> Option<f64> {
        self.climbing()?.max_slope
    }

    /// Whether its layers are flat maps that only portals join.
    pub fn has_floors(&self) -> bool {
        self.terrain.movement().has_floors
    }

    /// Which sides adjoin.
    pub fn wrap(&self) -> Option<Wrap> {
        self.terrain.movement().wrap
    }

    /// How many cells the agent covers each way.
    pub fn size(&self) -> usize {
        self.footprint.size
    }

    /// The agent's radius.
    pub fn radius(&self) -> f64 {
        self.footprint.radius
    }

    /// The cost that is added beside walls, and the distance over which it fades.
    pub fn clearance(&self) -> (f64, f64) {
        (self.footprint.clearance.cost, self.footprint.clearance.distance)
    }

    /// Whether the radius and the clearance's distance are in the units of the spacing.
    pub fn world_units(&self) -> bool {
        self.footprint.in_world_units
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("shape", &self.shape())
            .field("moves", self.moves())
            .field("corners", &self.corners())
            .field("model", &self.model())
            .finish_non_exhaustive()
    }
}
