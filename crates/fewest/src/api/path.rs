//! The answer to a point query.

use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::tolerance::EXACT_BELOW;
use crate::plan::run::Cost;
use crate::space::layout::{At, Layout};

/// A best path.
///
/// ```
/// use fewest::{Cell, Grid, Map};
/// let map = Map::builder(Grid::new((2, 2), &[1, 2, 5, 1])?).build()?;
/// let path = map.path((0, 0), (1, 1))?.unwrap();
/// assert_eq!((path.cost(), path.whole_cost()), (3.0, Some(3)));
/// assert_eq!(path.cells(), [Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 1)]);
/// assert_eq!((path.start(), path.goal()), (Cell::new(0, 0), Cell::new(1, 1)));
/// assert_eq!(path.waypoints().len(), 3);
///
/// let map = Map::builder(Grid::with_wall((2, 3), &[1, 0, 1, 1, 1, 1], 0)?).moves(fewest::Moves::Any).build()?;
/// assert_eq!(map.path((0, 0), (0, 2))?.unwrap().points().unwrap(), [[0.0, 0.0], [0.5, 0.5], [0.5, 1.5], [0.0, 2.0]]);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    cost: Cost,
    cells: Vec<Cell>,
    /// Only for moves `any`.
    pub(super) points: Vec<[f64; 2]>,
    pub(super) snapped: bool,
    pub(super) reached: bool,
}

impl Path {
    /// `trail` goes from the goal back.
    pub(super) fn new(cost: Cost, layout: &Layout, trail: &[At]) -> Result<Self> {
        let cells = memory::collect(trail.iter().rev().map(|&at| layout.cell(at)))?;
        Ok(Self { cost, cells, points: Vec::new(), snapped: false, reached: true })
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

    /// Every cell, from the start to the goal, both included. With moves `any`, those that the line crosses.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The ends, and the cells where the step changes.
    pub fn waypoints(&self) -> Vec<Cell> {
        let step =
            |from: usize| [0, 1, 2].map(|axis| self.cells[from + 1].axes()[axis] - self.cells[from].axes()[axis]);
        let is_waypoint =
            |&index: &usize| index == 0 || index + 1 == self.cells.len() || step(index - 1) != step(index);
        (0..self.cells.len()).filter(is_waypoint).map(|index| self.cells[index]).collect()
    }

    /// With moves `any`, the path itself: its ends and bends as `[row, col]`. The centres of cells are whole
    /// numbers, so the corners of walls, where it bends, end in .5.
    pub fn points(&self) -> Option<&[[f64; 2]]> {
        (!self.points.is_empty()).then_some(&self.points)
    }

    /// Whether [`Query::snap`](crate::Query::snap) moved the start or the goal that this path has.
    pub fn snapped(&self) -> bool {
        self.snapped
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
