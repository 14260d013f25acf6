//! From a grid and options to a map.

use super::map::Map;
use crate::base::cell::Cell;
use crate::base::error::{Error, Result, require};
use crate::base::shape::Shape;
use crate::space::base_costs::BaseCosts;
use crate::space::direction::Direction;
use crate::space::distortion::Distortion;
use crate::space::footprint::{Clearance, Footprint};
use crate::space::globe::Globe;
use crate::space::grid::Grid;
use crate::space::moves::{Corners, Model, Moves};
use crate::space::slopes::{Climbing, Heights, Slope};
use crate::space::terrain::edging::{EdgeLists, check_fence};
use crate::space::terrain::{Movement, Terrain};
use crate::space::travel_mode::TravelMode;
use crate::space::wrap::Wrap;

/// The options of a [`Map`]. The defaults are 4 moves, no cut corners, the `enter` model and cells of size 1.
///
/// ```
/// use fewest::{Corners, Grid, Map, Model, Moves};
/// let map = Map::builder(Grid::new((2, 2), &[1.0, f64::NAN, f64::NAN, 3.0])?)
///     .moves(Moves::Eight)
///     .corners(Corners::Both)
///     .model(Model::Mean)
///     .spacing([30.0, 40.0])
///     .build()?;
/// assert_eq!(map.distance((0, 0), (1, 1))?, Some(100.0));
///
/// let hall = Map::builder(Grid::with_wall((1, 5), &[0, 1, 1, 1, 1], 0)?);
/// let robot = hall.clone().spacing([0.5]).world_units().radius(0.5).clearance(4.0, 1.0).build()?;
/// assert_eq!([1, 2, 3].map(|col| robot.cost((0, col))), [None, Some(3.0), Some(1.0)]);
/// assert_eq!(robot.grid()?.cost((0, 1)), Some(1.0));
/// assert_eq!(robot.snap((0, 0))?, (0, 2).into());
/// assert_eq!(hall.clone().size(2).build()?.regions()?, 0);
/// let slope = hall.elevation([0.0, 0.0, 0.1, 0.2, 0.3]).build()?;
/// assert!(slope.distance((0, 1), (0, 4))? > slope.distance((0, 4), (0, 1))?);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MapBuilder {
    grid: Grid,
    moves: Moves,
    corners: Corners,
    model: Model,
    spacing: Option<Vec<f64>>,
    heights: Option<Vec<f64>>,
    modes: Vec<TravelMode>,
    climbing: Climbing,
    footprint: Footprint,
    wrap: Option<Wrap>,
    has_floors: bool,
    globe: Option<Globe>,
    distortion: Option<Distortion>,
    edges: EdgeLists,
}

impl MapBuilder {
    pub(super) fn new(grid: Grid) -> Self {
        Self {
            grid,
            moves: Moves::default(),
            corners: Corners::default(),
            model: Model::default(),
            spacing: None,
            heights: None,
            modes: Vec::new(),
            climbing: Climbing::default(),
            footprint: Footprint::POINT,
            wrap: None,
            has_floors: false,
            globe: None,
            distortion: None,
            edges: EdgeLists::default(),
        }
    }

    /// The steps that can be taken.
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// When a diagonal step may pass walls.
    pub fn corners(self, corners: Corners) -> Self {
        Self { corners, ..self }
    }

    /// How cell costs become step costs.
    pub fn model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// The size of a cell: one number, or one for each axis (between layers, rows, and columns).
    /// Each is from 1e-30 to 1e30. It takes the place of a [globe](Self::globe) that was given before.
    pub fn spacing(self, spacing: impl Into<Vec<f64>>) -> Self {
        Self { spacing: Some(spacing.into()), globe: None, distortion: None, ..self }
    }

    /// Makes each step as long as the geodesic between its cells' centres, in metres. A map that spans 360° wraps.
    /// A spacing that was given before then concerns an agent's size alone.
    pub fn globe(self, globe: Globe) -> Self {
        Self { globe: Some(globe), distortion: None, ..self }
    }

    /// Measures steps on the ground, where the map's projection is far from true scale. A later spacing undoes it.
    pub fn distortion(self, distortion: Distortion) -> Self {
        Self { distortion: Some(distortion), globe: None, ..self }
    }

    /// The height of every cell, in row-major order; a cell whose height is not finite becomes a wall.
    ///
    /// Each step's cost is then multiplied by the hours that Tobler's hiking function gives a metre at its
    /// slope, so uphill differs from downhill. Heights and spacing are in metres.
    pub fn elevation(self, heights: impl Into<Vec<f64>>) -> Self {
        Self { heights: Some(heights.into()), ..self }
    }

    /// What slope does to a step's cost, in place of Tobler's function.
    pub fn slope(self, slope: Slope) -> Self {
        Self { climbing: Climbing { slope, ..self.climbing }, ..self }
    }

    /// How each cell is crossed, in row-major order, in place of one [`slope`](Self::slope) for all. Costs are then
    /// minutes a metre on the flat, and each cell's share of a step is timed by its own mode.
    pub fn travel_modes(self, modes: impl Into<Vec<TravelMode>>) -> Self {
        Self { modes: modes.into(), ..self.slope(Slope::ToblerRelative) }
    }

    /// Closes each step that rises by more than this. No other step is closed with it.
    pub fn max_climb(self, height: f64) -> Self {
        Self { climbing: Climbing { max_climb: Some(height), ..self.climbing }, ..self }
    }

    /// Closes each step that falls by more than this.
    pub fn max_drop(self, height: f64) -> Self {
        Self { climbing: Climbing { max_drop: Some(height), ..self.climbing }, ..self }
    }

    /// Closes each step that slopes by more than this, up or down.
    pub fn max_slope(self, percent: f64) -> Self {
        Self { climbing: Climbing { max_slope: Some(percent), ..self.climbing }, ..self }
    }

    /// An agent that covers this many cells each way, and is named by its top left one.
    /// It pays for the most expensive cell under it.
    pub fn size(self, cells: usize) -> Self {
        Self { footprint: Footprint { size: cells, ..self.footprint }, ..self }
    }

    /// A round agent: a cell is closed to it if a wall's centre is within this many cells of its own.
    pub fn radius(self, radius: f64) -> Self {
        Self { footprint: Footprint { radius, ..self.footprint }, ..self }
    }

    /// Keeps paths off walls: adds a cost that is `cost` at the radius, and fades evenly to 0 over `distance` cells.
    pub fn clearance(self, cost: f64, distance: f64) -> Self {
        Self { footprint: Footprint { clearance: Clearance { cost, distance }, ..self.footprint }, ..self }
    }

    /// Takes the radius and the clearance's distance in the units of the spacing, and not in cells.
    pub fn world_units(self) -> Self {
        Self { footprint: Footprint { in_world_units: true, ..self.footprint }, ..self }
    }

    /// Checks that the options fit the grid.
    pub fn build(self) -> Result<Map> {
        let Self {
            mut grid,
            moves,
            corners,
            model,
            spacing,
            heights,
            modes,
            climbing,
            footprint,
            wrap,
            has_floors,
            globe,
            distortion,
            edges,
        } = self;
        let spacing = along_each_axis(spacing.as_deref().unwrap_or(&[1.0]), grid.shape(), has_floors)?;
        let wrap = wrap.or_else(|| globe?.wrap(grid.shape().cols()));
        let movement = Movement { moves, corners, model, spacing, wrap, has_floors, globe, distortion };
        let surface = movement.surface(grid.shape())?;
        edges.fences.iter().try_for_each(|&ends| check_fence(surface, ends))?;
        require!(
            heights.is_some() || climbing == Climbing::default(),
            "a choice of slope, and the limits on climbing, need an elevation"
        );
        require!(
            modes.is_empty() || footprint.size == 1,
            "an agent with a size covers cells whose modes differ in what slope does to them; give it a radius"
        );
        let heights = heights.map(|heights| Heights::over(&mut grid, heights, modes, climbing)).transpose()?;
        let is_round = footprint.radius + footprint.clearance.distance > 0.0;
        let cell_size =
            if is_round && footprint.in_world_units { movement.one_cell_size(grid.shape())? } else { spacing };
        let ground = BaseCosts::under(footprint, &mut grid, surface, cell_size, &edges.fences)?;
        let mut terrain = Terrain::new(grid, movement, heights)?;
        terrain.check_any_angle()?;
        terrain.lay_edges(&edges)?;
        Ok(Map::new(terrain, footprint, ground))
    }
}

/// Edges between cells. They belong to the map, so every question works with them.
///
/// ```
/// use fewest::{Direction, Grid, Map};
/// let room = Map::builder(Grid::new((2, 3), &[1; 6])?);
/// let across = |builder: fewest::MapBuilder| builder.build()?.distance((0, 0), (0, 2));
/// assert_eq!(across(room.clone().fence((0, 0), (0, 1)))?, Some(4.0));
/// assert_eq!(across(room.clone().edge((0, 0), (0, 1), 2.5))?, Some(3.5));
/// assert_eq!(across(room.clone().portal((1, 0), (0, 2), 0.0))?, Some(1.0));
/// assert_eq!(across(room.one_way([(0, 1)], Direction::South))?, Some(4.0));
/// # Ok::<(), fewest::Error>(())
/// ```
impl MapBuilder {
    /// A thin wall, both ways, between two cells that share a side.
    ///
    /// A diagonal step has two ways round its corner. A fence on both closes it, and under [`Corners::Never`] a fence
    /// on either. Leaps clear fences, as they do walls. An agent with a size keeps off a fence as off a wall.
    pub fn fence(mut self, a: impl Into<Cell>, b: impl Into<Cell>) -> Self {
        self.edges.fences.push([a.into(), b.into()]);
        self
    }

    /// Sets the whole cost of one step, one way; infinity closes it. The cost holds in spite of any fence, arrow or
    /// limit on climbing, but not of a wall.
    pub fn edge(mut self, from: impl Into<Cell>, to: impl Into<Cell>, cost: f64) -> Self {
        self.edges.costs.push(([from.into(), to.into()], cost));
        self
    }

    /// A further move, one way, at this cost alone. It is shut while either end is a wall.
    pub fn portal(mut self, from: impl Into<Cell>, to: impl Into<Cell>, cost: f64) -> Self {
        self.edges.portals.push(([from.into(), to.into()], cost));
        self
    }

    /// Of the steps out of these cells, only those that go most nearly in this direction are open.
    pub fn one_way(mut self, arrows: impl IntoIterator<Item = impl Into<Cell>>, direction: Direction) -> Self {
        self.edges.arrows.extend(arrows.into_iter().map(|cell| (cell.into(), direction)));
        self
    }

    /// Takes a volume's layers for flat maps, with flat moves. Only portals join them.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let house = Map::builder(Grid::new((2, 1, 4), &[1; 8])?).floors().portal((0, 0, 3), (1, 0, 3), 5.0).build()?;
    /// assert_eq!(house.distance((0, 0, 0), (1, 0, 0))?, Some(11.0));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn floors(self) -> Self {
        Self { has_floors: true, ..self }
    }

    /// Makes opposite sides adjoin.
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }
}

fn along_each_axis(spacing: &[f64], shape: Shape, has_floors: bool) -> Result<[f64; 3]> {
    let mut each = match (spacing, shape.layers().filter(|_| !has_floors)) {
        (&[size], _) => [size; 3],
        (&[rows, cols], None) => [rows, rows, cols],
        (&[layers, rows, cols], Some(_)) => [layers, rows, cols],
        (_, layers) => {
            let axes = if layers.is_some() { 3 } else { 2 };
            return Err(Error::Invalid(format!("the spacing needs 1 or {axes} numbers, not {}", spacing.len())));
        }
    };
    require!(
        each.iter().all(|size| (1e-30..=1e30).contains(size)),
        "the spacing must be from 1e-30 to 1e30, not {spacing:?}"
    );
    if has_floors {
        // So that what is nearest to a cell lies on its own floor, if anything does.
        each[0] = shape.rows() as f64 * each[1] + shape.cols() as f64 * each[2];
    }
    Ok(each)
}
