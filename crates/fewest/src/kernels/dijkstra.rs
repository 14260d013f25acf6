//! Dijkstra's algorithm over the whole map, a bucket at a time.
//!
//! Exact because every cell whose distance improves is queued again, and the search ends only when none
//! is left. It takes any steps. Time is close to linear (see [`Buckets`]); memory is the field itself.
//!
//! Profile: a heap, and the branch on "is this better?", would be nearly all of the time. So a bucket
//! goes through three loops without such branches: drop the outdated entries (which also starts their cache
//! misses together), relax (see [`Stencil`]), and queue what improved. A third of what remains is cache misses.

use super::stencil::{PIECE, Room, Stencil};
use super::{Ends, Found};
use crate::base::costs::{Spread, Stored, with_costs};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::queues::buckets::{Buckets, Entry};
use crate::space::edges::Edges;
use crate::space::layout::{At, shifted};
use crate::space::terrain::properties::Neighbourly;
use crate::space::terrain::{SearchDirection, Terrain};

/// A front this long no longer fits the cache.
const WORTH_SORTING: usize = 3000;
/// Fewer cells than this do not repay the stencil's set-up.
const WORTH_STENCIL: usize = 3;
/// The goals are looked at after this many cells, and one more for each goal.
const CELLS_BETWEEN_LOOKS: usize = 64;

#[derive(Default)]
pub(crate) struct Dijkstra {
    queue: Buckets,
    batch: Vec<Entry>,
    spare: Vec<Entry>,
    room: Room,
    /// The distances of the last point query, in the padded layout.
    distances: Vec<f64>,
}

/// What the kernel is told of the steps. Only speed depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Hints {
    pub step_costs: Spread,
    pub stencil: Option<Neighbourly>,
}

impl Dijkstra {
    pub fn field(&mut self, terrain: &Terrain, hints: Hints, ends: Ends, progress: &mut Progress) -> Result<Vec<f64>> {
        let mut distances = Vec::new();
        self.spread(terrain, hints, ends, &mut distances, progress)?;
        terrain.layout().unpad(&mut distances);
        ends.limit.clip_all(&mut distances);
        Ok(distances)
    }

    /// Finds the nearest goal. [`distance`](Self::distance) works afterwards.
    pub fn search(
        &mut self,
        terrain: &Terrain,
        hints: Hints,
        ends: Ends,
        progress: &mut Progress,
    ) -> Result<Option<Found>> {
        let mut distances = std::mem::take(&mut self.distances);
        self.spread(terrain, hints, ends, &mut distances, progress)?;
        self.distances = distances;
        Ok(nearest_goal(&self.distances, ends))
    }

    pub fn distance(&self, at: At, ends: Ends) -> f64 {
        ends.limit.clip(self.distances[at as usize])
    }

    fn spread(
        &mut self,
        terrain: &Terrain,
        hints: Hints,
        ends: Ends,
        distances: &mut Vec<f64>,
        progress: &mut Progress,
    ) -> Result<()> {
        let len = terrain.layout().len;
        if distances.capacity() < len {
            *distances = memory::with_capacity(len)?;
        }
        distances.clear();
        // Starting just above the limit enforces it at no cost.
        distances.resize(len, ends.limit.reach().next_up());
        self.queue.reset(hints.step_costs)?;
        self.queue.fit(terrain.properties().greatest_step_cost);
        self.room.fit(terrain.steps().len())?;
        for seed in ends.starts.iter().filter(|seed| ends.limit.admits(seed.cost)) {
            distances[seed.at as usize] = seed.cost;
            self.queue.push(Entry::new(seed.cost, seed.at))?;
        }
        let stencil = hints.stencil.map(|form| Stencil::new(terrain, form));
        with_costs!(terrain.costs(), costs => {
            Search { terrain, costs, ends, stencil: stencil.as_ref(), distances }.run(self, progress)
        })
    }
}

struct Search<'a, C> {
    terrain: &'a Terrain,
    costs: &'a [C],
    ends: Ends<'a>,
    stencil: Option<&'a Stencil>,
    distances: &'a mut [f64],
}

impl<C: Stored> Search<'_, C> {
    #[inline(never)]
    fn run(mut self, kept: &mut Dijkstra, progress: &mut Progress) -> Result<()> {
        let Dijkstra { queue, batch, spare, room, .. } = kept;
        let mut next_look = 0;
        while queue.next_batch(batch)? {
            if let [alone] = &mut batch[..]
                && queue.is_empty()
                && self.ends.way == SearchDirection::Outward
            {
                *alone = self.follow_corridor(*alone, progress)?;
            } else if batch.len() > WORTH_SORTING {
                sort_roughly(batch, spare, self.distances.len())?;
            }
            for piece in batch.chunks_mut(PIECE) {
                let current = self.drop_outdated(piece);
                progress.tick(current.len())?;
                let improved = self.relax(current, room);
                queue.push_many(&mut room.improved[..improved])?;
                if self.terrain.edges().is_some_and(Edges::has_any_links) {
                    self.follow_links(current, queue)?;
                }
            }
            if !self.ends.goals.is_empty() && progress.done() >= next_look {
                next_look = progress.done() + (CELLS_BETWEEN_LOOKS + self.ends.goals.len()) as u64;
                if nearest_goal(self.distances, self.ends).is_some_and(|goal| queue.is_past(goal.cost)) {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn drop_outdated<'e>(&self, entries: &'e mut [Entry]) -> &'e [Entry] {
        let mut kept = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            entries[kept] = entry;
            kept += usize::from(self.distances[entry.item as usize].to_bits() == entry.bits);
        }
        &entries[..kept]
    }

    /// Returns how many entries it wrote to the room's `improved`.
    #[inline(always)]
    fn relax(&mut self, entries: &[Entry], room: &mut Room) -> usize {
        match (self.ends.way, self.stencil) {
            (SearchDirection::Inward, _) => self.relax_inward(entries, &mut room.improved),
            (SearchDirection::Outward, Some(stencil)) if entries.len() >= WORTH_STENCIL => {
                stencil.relax(self.terrain, self.costs, entries, self.distances, room)
            }
            (SearchDirection::Outward, _) => self.relax_outward(entries, &mut room.improved),
        }
    }

    /// Few steps improve a cell, so the corner rule is checked for those alone.
    #[inline(always)]
    fn relax_outward(&mut self, entries: &[Entry], improved: &mut [Entry]) -> usize {
        let Self { terrain, costs, .. } = *self;
        let distances = &mut *self.distances;
        let cost = |at: At| costs[at as usize].cost();
        let mut len = 0;
        for entry in entries {
            let at = entry.item;
            // The candidates are listed, by the number of their step, where the results will go.
            let first = len;
            let mut end = first;
            for (index, step) in terrain.steps().iter().enumerate() {
                let through = entry.key() + terrain.price(at, step, cost);
                improved[end] = Entry::new(through, index as u32);
                end += usize::from(through < distances[shifted(at, step.offset) as usize]);
            }
            for index in first..end {
                let candidate = improved[index];
                let step = &terrain.steps()[candidate.item as usize];
                if terrain.allows(at, step, cost) {
                    let next = shifted(at, step.offset);
                    distances[next as usize] = candidate.key();
                    improved[len] = Entry::new(candidate.key(), next);
                    len += 1;
                }
            }
        }
        len
    }

    #[inline(always)]
    fn relax_inward(&mut self, entries: &[Entry], improved: &mut [Entry]) -> usize {
        let Self { terrain, costs, .. } = *self;
        let distances = &mut *self.distances;
        let cost = |at: At| costs[at as usize].cost();
        let mut len = 0;
        for entry in entries {
            for step in terrain.steps() {
                let from = shifted(entry.item, -step.offset);
                if entry.key() < distances[from as usize] && cost(from) < f64::INFINITY {
                    let through = entry.key() + terrain.price(from, step, cost);
                    if through < distances[from as usize] && terrain.allows(from, step, cost) {
                        distances[from as usize] = through;
                        improved[len] = Entry::new(through, from);
                        len += 1;
                    }
                }
            }
        }
        len
    }

    fn follow_links(&mut self, entries: &[Entry], queue: &mut Buckets) -> Allocated<()> {
        for entry in entries {
            for hop in self.terrain.links(entry.item, self.ends.way) {
                let through = entry.key() + hop.cost;
                if through < self.distances[hop.at as usize] {
                    self.distances[hop.at as usize] = through;
                    queue.push(Entry::new(through, hop.at))?;
                }
            }
        }
        Ok(())
    }

    /// Goes on without the queue for as long as just one step improves a cell, and returns the next entry to expand.
    fn follow_corridor(&mut self, mut entry: Entry, progress: &mut Progress) -> Result<Entry> {
        let is_plain = self.terrain.properties().unchecked.is_some() && self.terrain.edges().is_none();
        while let Some(next) =
            if is_plain { self.only_improvement::<true>(entry) } else { self.only_improvement::<false>(entry) }
        {
            self.distances[next.item as usize] = next.key();
            entry = next;
            progress.tick(1)?;
        }
        Ok(entry)
    }

    /// With `IS_PLAIN`, steps are unchecked, and there are no edges.
    #[inline(always)]
    fn only_improvement<const IS_PLAIN: bool>(&self, entry: Entry) -> Option<Entry> {
        let cost = |at: At| self.costs[at as usize].cost();
        if !IS_PLAIN && !self.terrain.all_links(entry.item, SearchDirection::Outward).is_empty() {
            return None;
        }
        let mut only = None;
        for step in self.terrain.steps() {
            let next = shifted(entry.item, step.offset);
            if self.costs[next as usize].is_wall() {
                continue;
            }
            let through = entry.key()
                + if IS_PLAIN { step.length * cost(next) } else { self.terrain.price(entry.item, step, cost) };
            if through < self.distances[next as usize] && (IS_PLAIN || self.terrain.allows(entry.item, step, cost)) {
                if only.is_some() {
                    return None;
                }
                only = Some(Entry::new(through, next));
            }
        }
        only
    }
}

fn nearest_goal(distances: &[f64], ends: Ends) -> Option<Found> {
    let goals = ends.goal_cells().map(|at| Found { at, cost: distances[at as usize] });
    goals.filter(|goal| ends.limit.admits(goal.cost)).min_by_key(|goal| goal.cost.to_bits())
}

/// Orders entries by the part of the map that they are in, so that neighbours share their cache misses.
fn sort_roughly(entries: &mut [Entry], spare: &mut Vec<Entry>, cells: usize) -> Allocated<()> {
    const PARTS: usize = 512;
    let shift = cells.div_ceil(PARTS).next_power_of_two().ilog2();
    let part = |entry: &Entry| (entry.item >> shift) as usize % PARTS;
    let mut starts = [0u32; PARTS];
    entries.iter().for_each(|entry| starts[part(entry)] += 1);
    let mut before = 0;
    for start in &mut starts {
        before += std::mem::replace(start, before);
    }
    memory::make_room(spare, entries.len())?;
    for entry in entries.iter() {
        spare[starts[part(entry)] as usize] = *entry;
        starts[part(entry)] += 1;
    }
    entries.copy_from_slice(&spare[..entries.len()]);
    Ok(())
}
