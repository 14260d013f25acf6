//! What can be read out of a finished field: paths, labels and flow.

mod flow;
mod inheritance;
mod labels;

use super::smooth::descent::Slope;
use super::tiles::tight::Reading;
use super::{Ends, Found, Seed, trace};
use crate::base::memory::Allocated;
use crate::space::layout::At;
use crate::space::terrain::{EdgeHandling, SearchDirection, Terrain};

/// The label, or the next step, of a cell that was not reached.
pub(crate) const NONE: i32 = -1;

#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub terrain: &'a Terrain,
    pub ends: Ends<'a>,
    /// The starts in the query's order, which labels count by.
    pub sources: &'a [Seed],
    /// The field's distances, in row-major order.
    pub distances: &'a [f64],
    /// How to read the field, if all its cells are best read by tiles.
    pub by_tiles: Option<Reading>,
}

impl Solved<'_> {
    #[inline]
    pub fn distance(&self, at: At) -> f64 {
        self.distances[self.terrain.layout().unpadded(at)]
    }

    /// The slope of a smooth field.
    pub fn slope(&self) -> Slope<'_, impl Fn(At) -> f64> {
        Slope { terrain: self.terrain, ends: self.ends, distance: |at| self.distance(at) }
    }

    /// For each step, what it adds to a row-major index.
    #[inline(always)]
    pub(super) fn index_offsets(&self, way: SearchDirection) -> impl Iterator<Item = isize> {
        let [_, rows, cols] = self.terrain.shape().sides().map(|side| side as isize);
        self.terrain.steps().iter().map(move |step| {
            let [layers, down, right] = step.delta.map(|axis| axis as isize * way.sign());
            (layers * rows + down) * cols + right
        })
    }

    /// What each of up to 16 steps adds to a row-major index, and 0 after them, to be looked up by the lowest bit of a
    /// set of steps.
    fn offset_table(&self, way: SearchDirection) -> [isize; 17] {
        let mut offsets = self.index_offsets(way);
        std::array::from_fn(|_| offsets.next().unwrap_or(0))
    }

    /// The cells from one that was reached back to a source, by way of those that pass a test.
    pub fn trail(&self, at: At, may_pass: impl Fn(At) -> bool) -> Allocated<Vec<At>> {
        let distance = |at: At, _| if may_pass(at) { self.distance(at) } else { f64::INFINITY };
        let mut trail = Vec::new();
        trace::trace(
            self.terrain,
            EdgeHandling::Edges,
            self.ends,
            Found { at, cost: self.distance(at) },
            distance,
            &mut trail,
        )?;
        Ok(trail)
    }
}
