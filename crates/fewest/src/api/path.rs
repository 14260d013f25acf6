//! The answer to a point query.

use crate::base::cell::{Axes, Cell};
use crate::base::error::Result;
use crate::base::tolerance::EXACT_BELOW;
use crate::kernels::itinerary::Itinerary;
use crate::plan::run::{Cost, Runner};
use crate::space::layout::At;
use crate::space::wrap::Surface;

/// A best path.
///
/// ```
/// use fewest::{Cell, Grid, Map};
/// let map = Map::builder(Grid::new((2, 2), &[1, 2, 5, 1])?).build()?;
/// let path = map.path((0, 0), (1, 1))?.unwrap();
/// assert_eq!((path.cost(), path.whole_cost()), (3.0, Some(3)));
/// assert_eq!(path.cells(), [Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 1)]);
/// assert_eq!((path.start(), path.goal()), (Cell::new(0, 0), Cell::new(1, 1)));
/// assert_eq!((path.waypoints().len(), path.headings()), (3, vec![90.0, 180.0, 180.0]));
/// assert_eq!((path.costs(), path.start_index(), path.goal_index()), (&[0.0, 2.0, 3.0][..], 0, Some(0)));
///
/// let map = Map::builder(Grid::with_wall((2, 3), &[1, 0, 1, 1, 1, 1], 0)?).moves(fewest::Moves::Any).build()?;
/// assert_eq!(map.path((0, 0), (0, 2))?.unwrap().points().unwrap(), [[0.0, 0.0], [0.5, 0.5], [0.5, 1.5], [0.0, 2.0]]);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    cost: Cost,
    cells: Vec<Cell>,
    /// The line itself, only for moves `any` and `smooth`.
    points: Vec<[f64; 2]>,
    itinerary: Itinerary,
    order: Vec<usize>,
    surface: Surface,
    spacing: [f64; 3],
    pub(super) start_index: usize,
    pub(super) goal_index: Option<usize>,

    pub(super) reached: bool,
}

impl Path {
    /// The path along a trail, from the goal back, that a runner has just found.
    pub(super) fn traced(cost: Cost, trail: &[At], first_cost: f64, runner: &mut Runner) -> Result<Self> {
        let terrain = runner.world.terrain;
        let cells = terrain.layout().cells_back(trail)?;
        let points = runner.bends()?;
        Ok(Self {
            cost,
            itinerary: runner.itinerary(trail, &points, first_cost)?.ending_at(cost.double()),
            order: runner.rules().map_or(Vec::new(), |rules| rules.order_along(&cells)),
            points,
            surface: terrain.surface(),
            spacing: terrain.spacing_at(cells[0].row() as f64),
            cells,
            start_index: 0,
            goal_index: None,

            reached: true,
        })
    }

    /// What the path costs.
    pub fn cost(&self) -> f64 {
        self.cost.double()
    }

    /// The cost, if it is an integer. A sum of integer steps is exact here even past 2^53, where
    /// [`cost`](Self::cost) rounds.
    pub fn whole_cost(&self) -> Option<u128> {
        match self.cost {
            Cost::Double(cost) => (cost.fract() == 0.0 && cost < EXACT_BELOW).then_some(cost as u128),
            Cost::Wide(cost) => Some(cost),
        }
    }

    /// Every cell, from the start to the goal, both included. With moves `any` or `smooth`, those that the line
    /// crosses.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cost so far at each of those cells, from the starting cost up to the whole.
    pub fn costs(&self) -> &[f64] {
        &self.itinerary.costs
    }

    /// The moves that were portals. Move `i` leads from cell `i` to the next.
    pub fn portals(&self) -> &[usize] {
        &self.itinerary.portals
    }

    /// The moves that [broke](crate::Rules::break_walls) into a wall.
    pub fn breaks(&self) -> &[usize] {
        &self.itinerary.breaks
    }

    /// The moves that went round a side that [wraps](crate::MapBuilder::wrap).
    pub fn wraps(&self) -> &[usize] {
        &self.itinerary.wraps
    }

    /// The [stops](crate::Rules::via) as they are made, by their places in their list.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The place of its start among the query's. Of a field's path, that of the source if it starts there.
    pub fn start_index(&self) -> usize {
        self.start_index
    }

    /// The index of the path's goal among the query's; `None` if it ends at none.
    pub fn goal_index(&self) -> Option<usize> {
        self.goal_index
    }

    /// The ends, the cells where it turns, and both ends of each portal and of each move round a side.
    pub fn waypoints(&self) -> Vec<Cell> {
        self.waypoint_numbers().into_iter().map(|number| self.cells[number]).collect()
    }

    /// The way that it goes on from each waypoint, or from each of its points, in degrees clockwise from up.
    /// The last is the way that it arrives. A portal keeps the heading. NaN if it takes no step across a layer.
    pub fn headings(&self) -> Vec<f64> {
        let pitch = self.surface.cell_shape.pitch();
        let of_move = |number: usize| {
            let is_step = number + 1 < self.cells.len() && self.portals().binary_search(&number).is_err();
            let halves = if is_step { self.in_halves(number) } else { [0; 3] };
            [1, 2].map(|axis| halves[axis] as f64 * pitch[axis])
        };
        let vectors: Vec<[f64; 2]> = match self.points() {
            Some(points) => points
                .windows(2)
                .map(|ends| [0, 1].map(|axis| ends[1][axis] - ends[0][axis]))
                .chain([[0.0; 2]])
                .collect(),
            None => self.waypoint_numbers().into_iter().map(of_move).collect(),
        };
        let degrees = |&[down, right]: &[f64; 2]| {
            let degrees = (right * self.spacing[2]).atan2(-down * self.spacing[1]).to_degrees().rem_euclid(360.0);
            // So that a sixth of a turn is 60.
            ([down, right] != [0.0; 2]).then_some(if (degrees - degrees.round()).abs() < 1e-9 {
                degrees.round()
            } else {
                degrees
            })
        };
        let mut heading = vectors.iter().find_map(degrees).unwrap_or(f64::NAN);
        let kept_or_new = |vector| {
            heading = degrees(vector).unwrap_or(heading);
            heading
        };
        vectors.iter().map(kept_or_new).collect()
    }

    /// Where a step leads, in halves of a cell.
    fn in_halves(&self, number: usize) -> Axes {
        let [from, to] = [self.cells[number], self.cells[number + 1]];
        let mut lands = to.axes();
        if self.wraps().binary_search(&number).is_ok() {
            lands = std::array::from_fn(|axis| from.axes()[axis] + self.surface.gap(from, to)[axis]);
        }
        let [from, to] = [from.axes(), lands].map(|axes| self.surface.cell_shape.in_halves(axes));
        std::array::from_fn(|axis| to[axis] - from[axis])
    }

    fn waypoint_numbers(&self) -> Vec<usize> {
        let last = self.cells.len() - 1;
        let mut numbers = vec![0];
        if self.portals().is_empty() && self.wraps().is_empty() && self.surface.cell_shape.stagger().is_none() {
            for (before, three) in self.cells.windows(3).enumerate() {
                if !three[1].is_midway(three[0], three[2]) {
                    numbers.push(before + 1);
                }
            }
        } else {
            let is_leap =
                |number: usize| [self.portals(), self.wraps()].iter().any(|moves| moves.binary_search(&number).is_ok());
            let turns = |number: usize| self.in_halves(number - 1) != self.in_halves(number);
            numbers.extend((1..last).filter(|&number| is_leap(number - 1) || is_leap(number) || turns(number)));
        }
        numbers.extend((last > 0).then_some(last));
        numbers
    }

    /// A path like this one through other cells, for the parts of a map that is solved in chunks.
    #[doc(hidden)]
    pub fn through(&self, cells: Vec<Cell>, costs: Vec<f64>) -> Self {
        let cost = Cost::Double(costs.last().copied().unwrap_or(0.0));
        let wraps = |&number: &usize| {
            let [from, to] = [cells[number], cells[number + 1]];
            self.surface.is_wrapped() && self.surface.gap(from, to)[2] != to.axes()[2] - from.axes()[2]
        };
        let wraps = (0..cells.len().saturating_sub(1)).filter(wraps).collect();
        Self { cost, cells, itinerary: Itinerary { costs, wraps, ..Itinerary::default() }, ..self.clone() }
    }

    /// With moves `any` or `smooth`, the path itself: its ends and bends as `[row, col]`. The centres of cells are
    /// whole numbers, so the corners of walls, where it bends, end in .5. Past a side that wraps, they count on.
    pub fn points(&self) -> Option<&[[f64; 2]]> {
        (!self.points.is_empty()).then_some(&self.points)
    }

    /// `false` if [`Query::closest`](crate::Query::closest) ended the path short of every goal.
    pub fn reached(&self) -> bool {
        self.reached
    }

    /// The first cell.
    pub fn start(&self) -> Cell {
        self.cells[0]
    }

    /// The last cell.
    pub fn goal(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }
}
