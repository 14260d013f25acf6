//! Sweeps in a volume: a heap orders bricks of 16³, and the rows of each are relaxed in vectors until nothing changes.
//!
//! Neighbouring bricks share a face, so every step lies within some brick. It is exact as the sweeps of
//! [`tiles`](super::tiles) are, since a brick is visited again whenever another improves a cell that they share. Memory is
//! the field itself.
//!
//! Profile: a sweep carries a front all the way along a window's first two axes, but only one cell along its rows. So
//! each brick is turned as it is loaded, with the front's slowest axis along the rows. Smooth ground then takes under two
//! visits a brick, and noise three or four. Loading and storing are about half of the time.

mod pull;
mod window;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Ends, Found};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::queues::buckets::Entry;
use crate::space::layout::At;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::Solid;
use window::{Frame, SIDE, Window};

/// The distance from one brick to the next, in cells.
const PITCH: usize = SIDE - 1;
/// A later visit to a brick counts as this share of the first.
const REVISITS_TO_A_VISIT: usize = 2;

#[derive(Clone, Copy)]
struct State {
    /// The least distance that has improved since its last visit; infinite unless it waits.
    key: f64,
    /// How distances rise along each axis, in the brick that offered the key.
    slope: [f32; 3],
    was_visited: bool,
}

#[derive(Default)]
pub(crate) struct Bricks {
    window: Vec<Window>,
    states: Vec<State>,
    heap: BinaryHeap<Reverse<Entry>>,
    counts: [usize; 3],
    /// The distances of the last point query, in row-major order.
    distances: Vec<f64>,
}

impl Bricks {
    pub fn field(&mut self, terrain: &Terrain, form: Solid, ends: Ends, progress: &mut Progress) -> Result<Vec<f64>> {
        self.search(terrain, form, ends, progress)?;
        let mut distances = std::mem::take(&mut self.distances);
        ends.limit.clip_all(&mut distances);
        Ok(distances)
    }

    /// Finds the nearest goal, if there are any. [`distance`](Self::distance) works afterwards.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        _: Solid,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        self.begin(terrain, ends)?;
        let nearest = |this: &Self| {
            let goals = ends.goal_cells().map(|at| Found { at, cost: this.distance(terrain, ends, at) });
            goals.filter(|goal| goal.cost.is_finite()).min_by_key(|goal| goal.cost.to_bits())
        };
        let (mut horizon, mut next_look) = (f64::INFINITY, 0);
        while let Some(Reverse(entry)) = self.heap.pop().filter(|Reverse(entry)| entry.key() < horizon) {
            let state = &mut self.states[entry.item as usize];
            if state.key != entry.key() {
                continue;
            }
            let State { slope, was_visited, .. } =
                std::mem::replace(state, State { key: f64::INFINITY, was_visited: true, ..*state });
            progress.tick(PITCH.pow(3) / if was_visited { REVISITS_TO_A_VISIT } else { 1 })?;
            let [_, rows, cols] = self.counts;
            let number = entry.item as usize;
            self.visit(terrain, ends, [number / (rows * cols), number / cols % rows, number % cols], slope)?;
            if !ends.goals.is_empty() && progress.done() >= next_look {
                next_look = progress.done() + 8 * ends.goals.len() as u64;
                horizon = nearest(self).map_or(horizon, |goal| goal.cost);
            }
        }
        Ok(nearest(self))
    }

    pub fn distance(&self, terrain: &Terrain, ends: Ends, at: At) -> f64 {
        ends.limit.clip(self.distances[terrain.layout().unpadded(at)])
    }

    fn begin(&mut self, terrain: &Terrain, ends: Ends) -> Allocated<()> {
        let cells = terrain.shape().cells();
        if self.distances.capacity() < cells {
            self.distances = Vec::new();
            self.distances = memory::with_capacity(cells)?;
        }
        self.distances.clear();
        // Starting just above the limit enforces it at no cost.
        self.distances.resize(cells, ends.limit.reach().next_up());
        self.counts = terrain.shape().sides().map(|side| (side - 1).div_ceil(PITCH).max(1));
        self.states.clear();
        let idle = State { key: f64::INFINITY, slope: [0.0; 3], was_visited: false };
        memory::grow(&mut self.states, self.counts.iter().product(), idle)?;
        self.heap.clear();
        if self.window.is_empty() {
            self.window = Window::in_list()?;
        }
        for seed in ends.starts.iter().filter(|seed| ends.limit.admits(seed.cost)) {
            self.distances[terrain.layout().unpadded(seed.at)] = seed.cost;
            let axes = terrain.layout().cell(seed.at).axes().map(|axis| axis as usize);
            let [layers, rows, cols] = axes.map(|axis| axis.saturating_sub(1) / PITCH..=axis / PITCH);
            for (layer, row) in layers.flat_map(|layer| rows.clone().map(move |row| (layer, row))) {
                cols.clone().try_for_each(|col| self.offer([layer, row, col], seed.cost, [0.0; 3]))?;
            }
        }
        Ok(())
    }

    /// A brick that is off the map is ignored.
    fn offer(&mut self, brick: [usize; 3], key: f64, slope: [f32; 3]) -> Allocated<()> {
        if (0..3).any(|axis| brick[axis] >= self.counts[axis]) {
            return Ok(());
        }
        let number = (brick[0] * self.counts[1] + brick[1]) * self.counts[2] + brick[2];
        let state = &mut self.states[number];
        if key < state.key {
            (state.key, state.slope) = (key, slope);
            memory::push_to_heap(&mut self.heap, Reverse(Entry::new(key, number as u32)))?;
        }
        Ok(())
    }

    fn visit(&mut self, terrain: &Terrain, ends: Ends, brick: [usize; 3], slope: [f32; 3]) -> Allocated<()> {
        let frame = Frame::new(terrain.shape(), brick.map(|axis| axis * PITCH), slope);
        let window = &mut self.window[0];
        window.load(terrain, &frame, &self.distances);
        let changed = pull::settle(window, terrain, &frame, ends.way);
        let keys = window.store(&frame, &changed, &mut self.distances);
        let slope = window.slope(&frame);
        for (near, key) in keys.into_iter().enumerate().filter(|&(near, key)| near != 13 && key < f64::INFINITY) {
            let step = [near / 9, near / 3 % 3, near % 3];
            // Where the slope tells nothing, the front is taken to go from this brick to that one.
            let slope = [0, 1, 2].map(|axis| slope[axis] + 0.1 * (step[axis] as f32 - 1.0));
            self.offer([0, 1, 2].map(|axis| (brick[axis] + step[axis]).wrapping_sub(1)), key, slope)?;
        }
        Ok(())
    }
}
