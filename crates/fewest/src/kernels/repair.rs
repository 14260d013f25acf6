//! Repairs a field after edits, in time that follows the cells whose distance changes.
//!
//! First, in order of distance, every cell that no nearer cell still accounts for is cleared. Then Dijkstra's
//! algorithm goes on from the edge of what is left. Distances are the least solution of the same equations as
//! before, so they equal those of a new field to the last bit. Ramalingam and Reps, 1996.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Ends;
use crate::base::memory::{self, Allocated};
use crate::queues::buckets::Entry;
use crate::space::layout::{At, shifted};
use crate::space::terrain::Terrain;

/// Clearing a cell takes about as long as settling this many.
const WORK_OF_CLEARING: usize = 4;

/// Returns `false` if it would settle more than `budget` cells. Then, as on an error, nothing has changed.
pub(crate) fn repair(
    terrain: &Terrain,
    ends: Ends,
    edited: &[At],
    distances: &mut [f64],
    budget: usize,
) -> Allocated<bool> {
    let mut repair = Repair { terrain, ends, distances, open: BinaryHeap::new(), undo: Vec::new(), budget, work: 0 };
    let outcome = repair.run(edited);
    if !matches!(outcome, Ok(true)) {
        for Change { index, before } in repair.undo.into_iter().rev() {
            distances[index] = before;
        }
    }
    outcome
}

struct Change {
    index: usize,
    before: f64,
}

struct Repair<'a> {
    terrain: &'a Terrain,
    ends: Ends<'a>,
    /// The field's distances, in row-major order.
    distances: &'a mut [f64],
    open: BinaryHeap<Reverse<Entry>>,
    undo: Vec<Change>,
    budget: usize,
    work: usize,
}

impl<'a> Repair<'a> {
    fn run(&mut self, edited: &[At]) -> Allocated<bool> {
        let mut doubtful = self.affected_by(edited)?;
        self.clear_unsupported(&mut doubtful)?;
        if self.work <= self.budget {
            self.settle_from(&doubtful)?;
        }
        Ok(self.work <= self.budget)
    }

    /// A cell bears on the steps that end at it, leave it, or pass beside it.
    fn affected_by(&self, edited: &[At]) -> Allocated<Vec<At>> {
        let layout = self.terrain.layout();
        let around = |at: At| self.terrain.surface().around(layout.cell(at)).map(|cell| layout.at(cell));
        let mut cells = memory::collect(edited.iter().flat_map(|&at| around(at).chain(self.onward(at))))?;
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }

    /// Adds each cell that it clears to `doubtful`.
    fn clear_unsupported(&mut self, doubtful: &mut Vec<At>) -> Allocated<()> {
        doubtful.iter().try_for_each(|&at| self.queue(at))?;
        while self.work <= self.budget
            && let Some(Reverse(Entry { item: at, .. })) = self.open.pop()
        {
            let known = self.distance(at);
            if known.is_infinite() || self.least_offer(at, known) <= known {
                continue;
            }
            self.set(at, f64::INFINITY)?;
            memory::push(doubtful, at)?;
            for next in self.onward(at) {
                if (known..f64::INFINITY).contains(&self.distance(next)) {
                    self.queue(next)?;
                }
            }
            self.work += WORK_OF_CLEARING;
        }
        Ok(())
    }

    fn settle_from(&mut self, doubtful: &[At]) -> Allocated<()> {
        doubtful.iter().try_for_each(|&at| self.offer(at, self.least_offer(at, f64::INFINITY)))?;
        while self.work <= self.budget
            && let Some(Reverse(entry)) = self.open.pop()
        {
            if entry.key() == self.distance(entry.item) {
                for hop in self.terrain.hops(entry.item, self.ends.way) {
                    self.offer(hop.at, entry.key() + hop.cost)?;
                }
                self.work += 1;
            }
        }
        Ok(())
    }

    /// The free cells one step or link on from a cell, whether or not that may be taken.
    fn onward(&self, at: At) -> impl Iterator<Item = At> + use<'a> {
        let terrain = self.terrain;
        let sign = self.ends.way.sign();
        let links = terrain.all_links(at, self.ends.way).iter().map(|link| link.at);
        terrain
            .steps()
            .iter()
            .map(move |step| shifted(at, sign * step.offset))
            .chain(links)
            .filter(|&next| terrain.is_free(next))
    }

    /// The least distance that a start, or a neighbour nearer than `below`, gives a cell.
    fn least_offer(&self, at: At, below: f64) -> f64 {
        if !self.terrain.is_free(at) {
            return f64::INFINITY;
        }
        let mut least = self.ends.start_cost(at).unwrap_or(f64::INFINITY);
        for hop in self.terrain.hops(at, self.ends.way.reversed()) {
            let before = self.distance(hop.at);
            if before < below {
                least = least.min(before + hop.cost);
            }
        }
        least
    }

    fn offer(&mut self, at: At, distance: f64) -> Allocated<()> {
        if self.ends.limit.admits(distance) && distance < self.distance(at) {
            self.set(at, distance)?;
            self.queue(at)?;
        }
        Ok(())
    }

    fn queue(&mut self, at: At) -> Allocated<()> {
        let entry = Entry::new(self.distance(at), at);
        memory::push_to_heap(&mut self.open, Reverse(entry))
    }

    fn distance(&self, at: At) -> f64 {
        self.distances[self.terrain.layout().unpadded(at)]
    }

    fn set(&mut self, at: At, distance: f64) -> Allocated<()> {
        let index = self.terrain.layout().unpadded(at);
        memory::push(&mut self.undo, Change { index, before: self.distances[index] })?;
        self.distances[index] = distance;
        Ok(())
    }
}
