//! Which source each cell belongs to.
//!
//! A source keeps its own cell, unless another gets there for less. Then each source in turn takes all the cells
//! that are left to which its best paths lead.

use rustc_hash::FxHashMap;

use super::{NONE, Solved};
use crate::base::memory::{self, Allocated};
use crate::space::layout::At;

/// A cell in both layouts.
#[derive(Clone, Copy)]
struct Open {
    at: At,
    index: u32,
}

/// Labels of all cells, or of some.
trait Labels {
    /// `None` for a cell that is not among them.
    fn slot(&mut self, index: usize) -> Option<&mut i32>;
}

impl Labels for Vec<i32> {
    #[inline(always)]
    fn slot(&mut self, index: usize) -> Option<&mut i32> {
        self.get_mut(index)
    }
}

impl Labels for FxHashMap<usize, i32> {
    fn slot(&mut self, index: usize) -> Option<&mut i32> {
        self.get_mut(&index)
    }
}

impl Solved<'_> {
    /// Every cell's label, in row-major order.
    pub fn labels(&self) -> Allocated<Vec<i32>> {
        if self.sources.len() == 1 {
            return memory::collect(self.distances.iter().map(|distance| if distance.is_finite() { 0 } else { NONE }));
        }
        if self.terrain.properties().is_smooth {
            return self.slope().labels(self.sources);
        }
        if let Some(reading) = self.by_tiles
            && self.terrain.edges().is_none_or(|edges| !edges.has_any_links())
            && let Some(labels) = self.inherited_labels(reading)?
        {
            return Ok(labels);
        }
        let mut labels = memory::filled(self.distances.len(), NONE)?;
        self.spread(&mut labels)?;
        Ok(labels)
    }

    /// The labels of the cells that best paths to one may pass, by their row-major index; `None` if those are more
    /// than `most`. No other cell bears on them, so they are those that [`labels`](Self::labels) gives.
    pub fn labels_behind(&self, at: At, most: usize) -> Allocated<Option<FxHashMap<usize, i32>>> {
        let layout = self.terrain.layout();
        let slack = self.terrain.properties().sums().step_slack();
        let mut labels = FxHashMap::from_iter([(layout.unpadded(at), NONE)]);
        let mut open = vec![at];
        while let Some(at) = open.pop() {
            let here = self.distance(at);
            for hop in self.terrain.hops(at, self.ends.way.reversed()) {
                let index = layout.unpadded(hop.at);
                if self.distances[index] + hop.cost <= here * slack && !labels.contains_key(&index) {
                    memory::reserve_entry(&mut labels)?;
                    labels.insert(index, NONE);
                    memory::push(&mut open, hop.at)?;
                }
            }
            if labels.len() > most {
                return Ok(None);
            }
        }
        self.spread(&mut labels)?;
        Ok(Some(labels))
    }

    fn spread(&self, labels: &mut impl Labels) -> Allocated<()> {
        let layout = self.terrain.layout();
        let mut owners = Vec::new();
        for (source, label) in self.sources.iter().zip(0..) {
            let index = layout.unpadded(source.at);
            if let Some(slot @ &mut NONE) = labels.slot(index)
                && self.distances[index] == source.cost
            {
                *slot = label;
                memory::push(&mut owners, (Open { at: source.at, index: index as u32 }, label))?;
            }
        }
        let mut open = Vec::new();
        for (source, label) in owners {
            open.push(source);
            while let Some(cell) = open.pop() {
                self.pass_on(cell, label, labels, &mut open)?;
            }
        }
        Ok(())
    }

    /// Gives a label to the unlabelled cells that are a tight step on from one.
    #[inline(always)]
    fn pass_on(&self, from: Open, label: i32, labels: &mut impl Labels, open: &mut Vec<Open>) -> Allocated<()> {
        let way = self.ends.way;
        let distance = self.distances[from.index as usize];
        for (step, offset) in self.terrain.steps().iter().zip(self.index_offsets(way)) {
            // Past an edge this is some other cell, but then the step's cost is infinite.
            let index = (from.index as usize).wrapping_add_signed(offset);
            if let Some(slot @ &mut NONE) = labels.slot(index)
                && (distance..f64::INFINITY).contains(&self.distances[index])
                && let hop = self.terrain.hop(from.at, step, way)
                && distance + hop.cost == self.distances[index]
            {
                *slot = label;
                memory::push(open, Open { at: hop.at, index: index as u32 })?;
            }
        }
        for hop in self.terrain.links(from.at, way) {
            let index = self.terrain.layout().unpadded(hop.at);
            if let Some(slot @ &mut NONE) = labels.slot(index)
                && distance + hop.cost == self.distances[index]
            {
                *slot = label;
                memory::push(open, Open { at: hop.at, index: index as u32 })?;
            }
        }
        Ok(())
    }
}
