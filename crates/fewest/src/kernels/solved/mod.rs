//! What can be read out of a finished field: paths, labels and flow.

mod flow;
mod labels;

use super::{Ends, Found, Seed, trace};
use crate::base::memory::Allocated;
use crate::space::layout::At;
use crate::space::terrain::Terrain;

/// The label, or the next step, of a cell that was not reached.
pub(crate) const NONE: i32 = -1;

#[derive(Clone, Copy)]
pub(crate) struct Solved<'a> {
    pub terrain: &'a Terrain,
    pub ends: Ends<'a>,
    /// The starts in the query's order, which labels count by.
    pub sources: &'a [Seed],
    /// In row-major order.
    pub distances: &'a [f64],
}

impl Solved<'_> {
    #[inline]
    pub fn distance(&self, at: At) -> f64 {
        self.distances[self.terrain.layout().unpadded(at)]
    }

    /// The cells from one that was reached back to a source, by way of those that pass a test.
    pub fn trail(&self, at: At, may_pass: impl Fn(At) -> bool) -> Allocated<Vec<At>> {
        let distance = |at: At, _| if may_pass(at) { self.distance(at) } else { f64::INFINITY };
        let mut trail = Vec::new();
        trace::trace(self.terrain, self.ends, Found { at, cost: self.distance(at) }, distance, &mut trail)?;
        Ok(trail)
    }
}
