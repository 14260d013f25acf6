//! Agents with a size, as the costs that a point would see in their place.

use super::crow::squared_distances;
use super::grid::Grid;
use crate::base::cell::Cell;
use crate::base::costs::{Costs, MAX_COST};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::{Block, Shape};

/// Three cells of 0.05 are within a radius of 0.15, though doubles say otherwise.
const RADIUS_SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub size: usize,
    pub radius: f64,
    pub clearance: Clearance,
    pub in_world_units: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clearance {
    /// What is added to a cell at the radius.
    pub cost: f64,
    /// The distance over which that fades to 0.
    pub distance: f64,
}

/// A body, and the map's own costs, from which those around an edit are worked out again.
pub(crate) struct Ground {
    body: Body,
    spacing: [f64; 3],
    shape: Shape,
    costs: Vec<f64>,
}

impl Body {
    pub const POINT: Self =
        Self { size: 1, radius: 0.0, clearance: Clearance { cost: 0.0, distance: 0.0 }, in_world_units: false };

    /// Turns a grid into what this body sees of it, and returns what it was, unless the body is a point.
    pub fn fit(self, grid: &mut Grid, spacing: [f64; 3]) -> Result<Option<Ground>> {
        self.check()?;
        if (Self { in_world_units: false, ..self }) == Self::POINT {
            return Ok(None);
        }
        require!(!matches!(grid.costs, Costs::Longs(_)), "an agent with a size takes integer costs below 2^53");
        let spacing = if self.in_world_units { spacing } else { [1.0; 3] };
        let ground = Ground { body: self, spacing, shape: grid.shape, costs: grid.costs.to_doubles()? };
        let mut seen = memory::copy(&ground.costs)?;
        ground.inflate(&mut seen, grid.shape.sides())?;
        *grid = Grid::new(grid.shape, &seen)?;
        Ok(Some(ground))
    }

    fn check(self) -> Result<()> {
        let Self { size, radius, clearance, .. } = self;
        require!(
            (1..=Shape::MAX_SIDE).contains(&size),
            "a size must be from 1 to {} cells, not {size}",
            Shape::MAX_SIDE
        );
        for number in [radius, clearance.cost, clearance.distance] {
            require!(
                (0.0..=MAX_COST).contains(&number),
                "a radius and a clearance must be from 0 to 1e290, not {number}"
            );
        }
        Ok(())
    }
}

impl Ground {
    pub fn grid(&self) -> Result<Grid> {
        Grid::new(self.shape, &self.costs)
    }

    fn index(&self, cell: Cell) -> usize {
        self.shape.index(cell).expect("the cells of a block are on the map")
    }

    /// Whether a cell is on the map, and no wall of its own.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.shape.index(cell).is_some_and(|index| self.costs[index].is_finite())
    }

    pub fn set(&mut self, cell: Cell, cost: f64) {
        let index = self.index(cell);
        self.costs[index] = cost;
    }

    /// What the body would see, at all the cells that could differ, if those that `is_set` picks in a block had a cost.
    pub fn preview(&self, block: Block, cost: f64, is_set: impl Fn(Cell) -> bool) -> Allocated<Vec<(Cell, f64)>> {
        let Body { size, radius, clearance, .. } = self.body;
        let cells_across = |spacing: f64| ((radius + clearance.distance) / spacing).min(Shape::MAX_SIDE as f64) as i64;
        let reach = self.spacing.map(|spacing| cells_across(spacing) + size as i64);
        let affected = block.widened(reach);
        // The affected cells look as far again.
        let window = affected.widened(reach).clipped(self.shape);

        let own_cost = |cell| if block.contains(cell) && is_set(cell) { cost } else { self.costs[self.index(cell)] };
        let mut seen = memory::collect(self.shape.cells_in(window).map(own_cost))?;
        self.inflate(&mut seen, window.sides())?;
        memory::collect(self.shape.cells_in(window).zip(seen).filter(|&(cell, _)| affected.contains(cell)))
    }

    fn inflate(&self, costs: &mut [f64], sides: [usize; 3]) -> Allocated<()> {
        if self.body.radius > 0.0 || self.body.clearance.cost > 0.0 {
            self.keep_off_walls(costs, sides)?;
        }
        let first_axis = if self.shape.layers().is_some() { 0 } else { 1 };
        (first_axis..3).for_each(|axis| self.take_dearest_along(axis, costs, sides));
        Ok(())
    }

    fn keep_off_walls(&self, costs: &mut [f64], sides: [usize; 3]) -> Allocated<()> {
        let Body { radius, clearance, .. } = self.body;
        let mut squares = memory::collect(costs.iter().map(|cost| if cost.is_finite() { f64::INFINITY } else { 0.0 }))?;
        squared_distances(&mut squares, sides, self.spacing)?;
        for (cost, distance) in costs.iter_mut().zip(squares.into_iter().map(f64::sqrt)) {
            if distance <= radius * RADIUS_SLACK {
                *cost = f64::INFINITY;
            } else if distance < radius + clearance.distance {
                let nearness = 1.0 - (distance - radius) / clearance.distance;
                *cost = (*cost + clearance.cost * nearness).min(MAX_COST);
            }
        }
        Ok(())
    }

    /// Gives each cell the dearest cost of the `size` cells from it on, by doubling the stretch that is covered.
    fn take_dearest_along(&self, axis: usize, costs: &mut [f64], sides: [usize; 3]) {
        let pitch: usize = sides[axis + 1..].iter().product();
        let mut covered = 1;
        while covered < self.body.size {
            let shift = covered.min(self.body.size - covered);
            for slab in costs.chunks_mut(pitch * sides[axis]) {
                for index in 0..slab.len() {
                    let ahead = slab.get(shift.saturating_mul(pitch).saturating_add(index));
                    slab[index] = slab[index].max(ahead.copied().unwrap_or(f64::INFINITY));
                }
            }
            covered += shift;
        }
    }
}
