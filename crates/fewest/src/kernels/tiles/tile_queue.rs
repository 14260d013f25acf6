//! Which tiles wait for a visit, in the order of the least key that has been offered to each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::sweep::SweepDirection;
use crate::base::memory::{self, Allocated};
use crate::kernels::Seed;
use crate::queues::buckets::Entry;

/// Word that a tile has a cell that can be improved.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub tile: usize,
    pub key: f64,
    /// The way in.
    pub direction: SweepDirection,
}

/// A cell that a link improves.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub offer: Offer,
    pub seed: Seed,
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct State {
    key: f64,
    direction: u8,
    is_waiting: bool,
    /// A thread is visiting it. It may wait again meanwhile, but is then not in the heap.
    is_busy: bool,
    is_listed: bool,
    pub was_visited: bool,
    /// Starts that no visit has taken in yet.
    pub has_seeds: bool,
    pub has_goals: bool,
}

/// A tile to visit, and its state when it was taken.
pub(super) struct Task {
    pub tile: usize,
    pub direction: SweepDirection,
    pub state: State,
    /// The tile that is likely to come after it.
    pub next: Option<usize>,
    /// The tile's cells that links have improved since its last visit.
    pub arrivals: Vec<Seed>,
}

#[derive(Default)]
pub(super) struct TileQueue {
    states: Vec<State>,
    /// The tiles whose state is not blank.
    listed: Vec<u32>,
    heap: BinaryHeap<Reverse<Entry>>,
    arrivals: FxHashMap<usize, Vec<Seed>>,
    pub busy: usize,
}

impl TileQueue {
    pub fn reset(&mut self, tiles: usize) -> Allocated<()> {
        self.listed.drain(..).for_each(|tile| self.states[tile as usize] = State::zeroed());
        self.heap.clear();
        self.arrivals.clear();
        self.busy = 0;
        memory::ensure_zeros(&mut self.states, tiles)
    }

    pub fn listed(&self) -> impl Iterator<Item = usize> {
        self.listed.iter().map(|&tile| tile as usize)
    }

    pub fn state(&mut self, tile: usize) -> Allocated<&mut State> {
        let state = &mut self.states[tile];
        if !state.is_listed {
            memory::push(&mut self.listed, tile as u32)?;
            state.is_listed = true;
        }
        Ok(state)
    }

    pub fn offer(&mut self, Offer { tile, key, direction }: Offer) -> Allocated<()> {
        let state = self.state(tile)?;
        if state.is_waiting && state.key <= key {
            return Ok(());
        }
        *state = State { key, direction: direction.index() as u8, is_waiting: true, ..*state };
        self.queue(tile)
    }

    pub fn deliver(&mut self, arrivals: &mut Vec<Arrival>) -> Allocated<()> {
        for run in arrivals.chunk_by(|a, b| a.offer.tile == b.offer.tile) {
            memory::reserve_entry(&mut self.arrivals)?;
            let seeds = self.arrivals.entry(run[0].offer.tile).or_default();
            memory::reserve(seeds, run.len())?;
            seeds.extend(run.iter().map(|arrival| arrival.seed));
            run.iter().try_for_each(|arrival| self.offer(arrival.offer))?;
        }
        arrivals.clear();
        Ok(())
    }

    fn queue(&mut self, tile: usize) -> Allocated<()> {
        let State { key, is_waiting, is_busy, .. } = self.states[tile];
        if is_waiting && !is_busy {
            memory::push_to_heap(&mut self.heap, Reverse(Entry::new(key, tile as u32)))
        } else {
            Ok(())
        }
    }

    /// The tile with the least key, unless that is above the horizon. It is busy until it is [finished](Self::finish).
    pub fn take(&mut self, horizon: f64) -> Option<Task> {
        while let Some(Reverse(entry)) = self.heap.pop()
            && entry.key() <= horizon
        {
            let tile = entry.item as usize;
            let state = self.states[tile];
            if state.is_waiting && !state.is_busy && state.key == entry.key() {
                self.states[tile] =
                    State { is_waiting: false, is_busy: true, has_seeds: false, was_visited: true, ..state };
                self.busy += 1;
                let next = self.heap.peek().map(|Reverse(next)| next.item as usize);
                let direction = SweepDirection::ALL[usize::from(state.direction)];
                return Some(Task {
                    tile,
                    direction,
                    state,
                    next,
                    arrivals: self.arrivals.remove(&tile).unwrap_or_default(),
                });
            }
        }
        None
    }

    /// Whether another tile may be there to take.
    pub fn has_more(&self) -> bool {
        !self.heap.is_empty()
    }

    pub fn finish(&mut self, tile: usize, mut offers: impl Iterator<Item = Offer>) -> Allocated<()> {
        self.states[tile].is_busy = false;
        self.busy -= 1;
        self.queue(tile)?;
        offers.try_for_each(|offer| self.offer(offer))
    }
}
