//! A*: Dijkstra's algorithm, guided by a heuristic: a lower bound on the cost that remains.
//!
//! Exact for any true lower bound: a cell whose distance improves is queued again, and the search ends
//! only when no entry could beat what it has found. It takes any steps. Time and memory follow the cells touched.
//! Hart, Nilsson and Raphael, 1968.

use super::Ends;
use super::stop_conditions::StopCondition;
use crate::base::cell::Axes;
use crate::base::costs::{Spread, Stored, with_costs};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::queues::buckets::{Buckets, Entry};
use crate::space::layout::{At, shifted};
use crate::space::terrain::{SearchDirection, Terrain};

/// Set in a mark once the cell has been expanded at its present distance.
const EXPANDED: u64 = 1 << 63;
const UNREACHED: u64 = f64::INFINITY.to_bits();
/// A good bound makes keys grow by far less than a step, so the buckets are this much narrower than a field's.
const NARROWING: f64 = 8.0;

#[derive(Default)]
pub(crate) struct AStar {
    /// The bits of the distance XOR those of infinity, so that untouched memory reads as unreached.
    marks: Vec<u64>,
    touched: Vec<At>,
    batch: Vec<Entry>,
    queue: Buckets,
}

pub(crate) struct Heuristic<R> {
    /// Bounds the cost from a cell, given also as its layer, row and column, to the nearest goal.
    pub remaining: R,
    pub step_costs: Spread,
}

impl AStar {
    pub fn search(
        &mut self,
        terrain: &Terrain,
        ends: Ends,
        heuristic: Heuristic<impl Fn(At, Axes) -> f64>,
        aim: &mut impl StopCondition<At>,
        progress: &mut Progress,
    ) -> Result<()> {
        for at in self.touched.drain(..) {
            self.marks[at as usize] = 0;
        }
        memory::ensure_zeros(&mut self.marks, terrain.stacked().len)?;
        self.queue.reset(Spread { low: heuristic.step_costs.low / NARROWING, ..heuristic.step_costs })?;
        let greatest_key = ends.limit.for_estimates();
        with_costs!(terrain.costs(), costs => {
            Search { kept: self, terrain, costs, ends, heuristic, greatest_key }.run(aim, progress)
        })
    }

    #[inline(always)]
    pub fn distance(&self, at: At) -> f64 {
        f64::from_bits((self.marks[at as usize] & !EXPANDED) ^ UNREACHED)
    }

    /// The cells that the last search gave a distance.
    pub fn reached(&self) -> &[At] {
        &self.touched
    }
}

struct Search<'a, C, R> {
    kept: &'a mut AStar,
    terrain: &'a Terrain,
    costs: &'a [C],
    ends: Ends<'a>,
    heuristic: Heuristic<R>,
    greatest_key: f64,
}

impl<C: Stored, R: Fn(At, Axes) -> f64> Search<'_, C, R> {
    fn run(mut self, aim: &mut impl StopCondition<At>, progress: &mut Progress) -> Result<()> {
        for seed in self.ends.starts {
            self.offer(seed.at, self.terrain.stacked().cell(seed.at).axes(), seed.cost)?;
        }
        while !self.kept.queue.is_past(aim.horizon()) && self.kept.queue.next_batch(&mut self.kept.batch)? {
            progress.tick(self.kept.batch.len())?;
            for index in 0..self.kept.batch.len() {
                let entry = self.kept.batch[index];
                let at = entry.item;
                if self.kept.marks[at as usize] & EXPANDED != 0 || entry.key() >= aim.horizon() {
                    continue;
                }
                self.kept.marks[at as usize] |= EXPANDED;
                let distance = self.kept.distance(at);
                if aim.arrive(at, distance)? {
                    continue;
                }
                match self.ends.way {
                    SearchDirection::Outward => self.expand(at, distance, SearchDirection::Outward)?,
                    SearchDirection::Inward => self.expand(at, distance, SearchDirection::Inward)?,
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, at: At, distance: f64, way: SearchDirection) -> Allocated<()> {
        let terrain = self.terrain;
        let costs = self.costs;
        let cost = |at: At| costs[at as usize].cost();
        let axes = terrain.stacked().cell(at).axes();
        for step in terrain.steps() {
            let next = shifted(at, way.sign() * step.offset);
            let leaves = match way {
                SearchDirection::Outward => at,
                SearchDirection::Inward if costs[next as usize].is_wall() => continue,
                SearchDirection::Inward => next,
            };
            let through = distance + terrain.price(leaves, step, cost);
            if through < self.kept.distance(next) && terrain.allows(leaves, step, cost) {
                let next_axes =
                    std::array::from_fn(|axis| axes[axis] + way.sign() as i64 * i64::from(step.delta[axis]));
                self.offer(next, next_axes, through)?;
            }
        }
        for hop in terrain.links(at, way) {
            if distance + hop.cost < self.kept.distance(hop.at) {
                self.offer(hop.at, terrain.stacked().cell(hop.at).axes(), distance + hop.cost)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, at: At, axes: Axes, distance: f64) -> Allocated<()> {
        let key = distance + (self.heuristic.remaining)(at, axes);
        if self.ends.limit.admits(distance) && key <= self.greatest_key {
            if self.kept.marks[at as usize] == 0 {
                memory::push(&mut self.kept.touched, at)?;
            }
            self.kept.marks[at as usize] = distance.to_bits() ^ UNREACHED;
            self.kept.queue.push(Entry::new(key, at))?;
        }
        Ok(())
    }
}
