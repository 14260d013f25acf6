//! What the rise of a step does to its cost: Tobler's hiking function, in hours a metre.

use super::grid::Grid;
use super::layout::{At, Layout};
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};

/// Hours a kilometre at the best slope.
const FASTEST_PACE: f64 = 1.0 / 6.0;
const KILOMETRES_A_METRE: f64 = 1e-3;
/// Walking is fastest slightly downhill.
const BEST_SLOPE: f64 = -0.05;
const STEEPNESS: f64 = 3.5;
/// Keeps a cliff finite, so that a cell of cost 0 still costs 0.
const GREATEST_EXPONENT: f64 = 500.0;

/// No slope multiplies a step's cost by less.
pub(crate) const LEAST_FACTOR: f64 = FASTEST_PACE * KILOMETRES_A_METRE;

/// The height of every cell, in row-major order. A *void*, which has none, is NaN.
pub(crate) struct Heights(Vec<f64>);

impl Heights {
    /// Makes walls of the voids. That comes before all else that looks at walls, so they are walls like any other.
    pub fn over(grid: &mut Grid, mut heights: Vec<f64>) -> Result<Self> {
        let shape = grid.shape();
        require!(shape.layers().is_none(), "elevation is for flat maps");
        require!(heights.len() == shape.cells(), "a map of {shape} cells cannot have {} heights", heights.len());
        if heights.iter().any(|height| !height.is_finite()) {
            heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = f64::NAN);
            grid.wall_up((0..heights.len()).filter(|&index| heights[index].is_nan()));
        }
        Ok(Self(heights))
    }

    pub fn pad(mut self, layout: &Layout) -> Allocated<Slopes> {
        layout.pad(&mut self.0, 0.0)?;
        Ok(Slopes { heights: self.0 })
    }
}

pub(crate) struct Slopes {
    /// In the padded layout.
    heights: Vec<f64>,
}

impl Slopes {
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    pub fn is_void(&self, at: At) -> bool {
        self.heights[at as usize].is_nan()
    }

    /// The hours of a step whose cost would otherwise be `flat_cost`.
    #[inline(always)]
    pub fn apply(&self, flat_cost: f64, from: At, to: At, length: f64) -> f64 {
        hours(flat_cost, steepness(self.heights[to as usize] - self.heights[from as usize], length))
    }

    pub fn try_clone(&self) -> Allocated<Self> {
        Ok(Self { heights: memory::copy(&self.heights)? })
    }
}

/// How many times as slow as on the best slope a step is.
#[inline(always)]
pub(crate) fn steepness(rise: f64, length: f64) -> f64 {
    // A walker that breaks into a void goes on the level.
    let slope = if rise.is_nan() { 0.0 } else { rise / length };
    (STEEPNESS * (slope - BEST_SLOPE).abs()).min(GREATEST_EXPONENT).exp()
}

#[inline(always)]
pub(crate) fn hours(flat_cost: f64, steepness: f64) -> f64 {
    flat_cost * FASTEST_PACE * KILOMETRES_A_METRE * steepness
}
