//! The heuristic of a search by tiles: a lower bound on the cost from each cell to the nearest goal.

use super::window::{SIDE, members};
use crate::base::cell::Axes;
use crate::base::memory::prefetch;
use crate::base::shape::Shape;
use crate::space::heuristic::DistanceHeuristic;
use crate::space::layout::At;

/// A window's line, as it lies on the map. Its first cell may be off the map.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub first: Axes,
    pub first_at: At,
    /// The axis that it runs along, and what a lane adds to an `At`.
    pub axis: usize,
    pub pitch: At,
}

impl Run {
    #[inline(always)]
    pub fn at(self, lane: usize) -> At {
        self.first_at.wrapping_add(self.pitch.wrapping_mul(lane as At))
    }
}

pub(crate) trait TileHeuristic {
    /// Whether every bound is 0.
    const IS_NONE: bool = false;

    /// The bounds along a run. Those outside `lanes` may be anything.
    fn along(&self, run: Run, lanes: u32) -> [f64; SIDE];

    /// Word that some lanes of a run may soon be asked about.
    fn expect(&self, _run: Run, _lanes: u32) {}
}

/// No heuristic at all, for a field.
pub(super) struct NoHeuristic;

impl TileHeuristic for NoHeuristic {
    const IS_NONE: bool = true;

    #[inline(always)]
    fn along(&self, _: Run, _: u32) -> [f64; SIDE] {
        [0.0; SIDE]
    }
}

impl TileHeuristic for DistanceHeuristic {
    #[inline(always)]
    fn along(&self, run: Run, _: u32) -> [f64; SIDE] {
        self.along_line(run.first, run.axis)
    }
}

/// A bound that is looked up for each cell.
pub(crate) struct ByCell<F> {
    pub shape: Shape,
    pub bound: F,
}

impl<F: Fn(At) -> f64> TileHeuristic for ByCell<F> {
    #[inline(always)]
    fn along(&self, run: Run, lanes: u32) -> [f64; SIDE] {
        let mut bounds = [f64::INFINITY; SIDE];
        for lane in members(lanes) {
            let mut axes = run.first;
            axes[run.axis] += lane as i64;
            if (0..3).all(|axis| (0..self.shape.sides()[axis] as i64).contains(&axes[axis])) {
                bounds[lane] = (self.bound)(run.at(lane));
            }
        }
        bounds
    }
}

/// The greater of the bound over open ground and one that is read from a table of the cells.
pub(crate) struct Sharpened<'a, T, F> {
    pub over_open_ground: DistanceHeuristic,
    pub table: &'a [T],
    pub by_table: F,
}

impl<T, F: Fn(At) -> f64> TileHeuristic for Sharpened<'_, T, F> {
    #[inline(always)]
    fn along(&self, run: Run, lanes: u32) -> [f64; SIDE] {
        let mut bounds = self.over_open_ground.along(run, lanes);
        for lane in members(lanes) {
            let sharper = (self.by_table)(run.at(lane));
            bounds[lane] = if sharper > bounds[lane] { sharper } else { bounds[lane] };
        }
        bounds
    }

    #[inline(always)]
    fn expect(&self, run: Run, lanes: u32) {
        members(lanes).for_each(|lane| prefetch(self.table.as_ptr().wrapping_add(run.at(lane) as usize).addr()));
    }
}
