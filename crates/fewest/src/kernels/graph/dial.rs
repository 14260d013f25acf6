//! Dial's algorithm over the states of a graph with integer costs. It keeps no distances.
//!
//! Exact because each bucket holds one key, so the first entry of a state to come out is its best. The others
//! are dropped by one bit a state. With a heuristic, it is A*: the key is the distance plus a bound that is an integer
//! too. Memory is that bit, and 8 bytes for each state reached.
//!
//! Profile: a distance and a parent for every state would make each move a cache miss. The bits stay in the cache,
//! and parents are written in order.

use super::{Families, Graph, Start, State, WORTH_KEEPING};
use crate::base::costs::Spread;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::tolerance::Limit;
use crate::queues::buckets::{Buckets, Entry};

/// The most states that a graph may have.
pub(crate) const MOST_NUMBERED: u64 = u32::MAX as u64;
/// The most that a search may reach.
pub(crate) const MOST_REACHED: usize = 400_000_000;
/// Entries expanded in one go. A* works best depth first, and so on fewer.
const PIECE: usize = 64;
const ASTAR_PIECE: usize = 8;
/// A log this long moves to huge pages, which take far fewer faults to fill.
const LONG: usize = 1 << 16;
const NO_PARENT: u32 = u32::MAX;

/// A settled state, and where its parent stands in the log. An entry's tag is that place too.
#[derive(Clone, Copy)]
struct Settled {
    state: u32,
    parent: u32,
}

#[derive(Default)]
pub(crate) struct GraphDial {
    /// One bit a state. Those that are set are in the log.
    is_settled: Vec<u64>,
    log: Vec<Settled>,
    arrivals: Arrivals,
    queue: Buckets,
    batch: Vec<Entry>,
    offers: Vec<Entry>,
}

impl GraphDial {
    /// The cost of the nearest goal. [`trail`](Self::trail) works afterwards.
    pub fn search<G: Graph, const IS_ASTAR: bool>(
        &mut self,
        graph: &G,
        starts: impl Iterator<Item = Start>,
        limit: Limit,
        progress: &mut Progress,
    ) -> Result<Option<f64>> {
        self.reset(graph, IS_ASTAR)?;
        for Start { state, cost } in starts {
            let key = cost + if IS_ASTAR { graph.remaining(state) } else { 0.0 };
            if limit.admits(key) {
                self.queue.push(Entry { tag: NO_PARENT, ..Entry::new(key, state as u32) })?;
            }
        }
        let most = if IS_ASTAR { ASTAR_PIECE } else { PIECE };
        while self.queue.next_batch(&mut self.batch)? {
            let key = self.batch[0].key();
            while !self.batch.is_empty() {
                progress.tick(self.batch.len().min(most))?;
                self.make_room_in_log(graph)?;
                let first = self.log.len();
                self.settle_from(self.batch.len().saturating_sub(most));
                let Some(offers) = self.expand::<G, IS_ASTAR>(graph, first, key, limit) else { return Ok(Some(key)) };
                self.queue_offers::<G, IS_ASTAR>(graph, offers, key, limit)?;
            }
        }
        Ok(None)
    }

    /// The states from the goal that was just found back to a start.
    pub fn trail(&self) -> impl Iterator<Item = State> {
        std::iter::successors(self.log.last(), |settled| self.log.get(settled.parent as usize))
            .map(|settled| settled.state.into())
    }

    /// Gives back the memory of a large search, whose trail is then gone.
    pub fn trim(&mut self) {
        if self.log.len() > WORTH_KEEPING {
            *self = Self::default();
        }
    }

    fn reset(&mut self, graph: &impl Graph, has_heuristic: bool) -> Allocated<()> {
        if self.log.len() > self.is_settled.len() / 4 {
            self.is_settled.fill(0);
        } else {
            self.log.iter().for_each(|settled| self.is_settled[settled.state as usize / 64] = 0);
        }
        self.arrivals.reset(graph, &self.log)?;
        self.log.clear();
        memory::ensure_zeros(&mut self.is_settled, graph.state_count().div_ceil(64) as usize)?;
        self.queue.reset(Spread { low: 1.0, high: 1.0 })?;
        // A move away from the goal also adds to the bound.
        self.queue.fit(graph.greatest_move_cost() * if has_heuristic { 2.0 } else { 1.0 });
        memory::make_room(&mut self.offers, PIECE * graph.most_moves() + 1)
    }

    #[inline(always)]
    fn make_room_in_log(&mut self, graph: &impl Graph) -> Result<()> {
        if self.log.len() >= MOST_REACHED {
            return Err(graph.too_many_states(MOST_REACHED as u64));
        }
        if self.log.len() >= LONG && self.log.len() + PIECE > self.log.capacity() {
            let most = graph.state_count().min(MOST_REACHED as u64) as usize;
            // Without room for many times as much, the log just doubles.
            if let Ok(mut longer) = memory::with_capacity(most.min(self.log.len().saturating_mul(64)) + PIECE) {
                longer.extend_from_slice(&self.log);
                self.log = longer;
            }
        }
        Ok(memory::reserve(&mut self.log, PIECE)?)
    }

    /// Moves the batch's entries from one on to the log, but for the states that are there already.
    #[inline(always)]
    fn settle_from(&mut self, first: usize) {
        let piece = &mut self.batch[first..];
        let mut fresh = 0;
        for index in 0..piece.len() {
            let entry = piece[index];
            let word = &mut self.is_settled[entry.item as usize / 64];
            let bit = 1 << (entry.item % 64);
            piece[fresh] = entry;
            fresh += usize::from(*word & bit == 0);
            *word |= bit;
        }
        self.log.extend(piece[..fresh].iter().map(|entry| Settled { state: entry.item, parent: entry.tag }));
        self.batch.truncate(first);
    }

    /// Lists the moves to new states out of those in the log from `first` on, each with its distance, and returns
    /// their number; `None` at a goal, which is then the last in the log.
    #[inline(always)]
    fn expand<G: Graph, const IS_ASTAR: bool>(
        &mut self,
        graph: &G,
        first: usize,
        key: f64,
        limit: Limit,
    ) -> Option<usize> {
        let is_settled = &self.is_settled[..];
        let offers = &mut self.offers[..];
        let mut len = 0;
        for place in first..self.log.len() {
            let state = State::from(self.log[place].state);
            if graph.is_goal(state) {
                let last = self.log.len() - 1;
                self.log.swap(place, last);
                return None;
            }
            if self.arrivals.is_too_late(state as u32, key) {
                continue;
            }
            let distance = if IS_ASTAR { key - graph.remaining(state) } else { key };
            graph.moves(
                state,
                #[inline(always)]
                |next, cost| {
                    offers[len] = Entry { tag: place as u32, ..Entry::new(distance + cost, next as u32) };
                    let is_new = is_settled[next as usize / 64] >> (next % 64) & 1 == 0;
                    len += usize::from(is_new & limit.admits(distance + cost));
                },
            );
        }
        Some(len)
    }

    #[inline(always)]
    fn queue_offers<G: Graph, const IS_ASTAR: bool>(
        &mut self,
        graph: &G,
        len: usize,
        now: f64,
        limit: Limit,
    ) -> Allocated<()> {
        if !IS_ASTAR {
            return self.queue.push_all(&self.offers[..len]);
        }
        for offer in &self.offers[..len] {
            let key = offer.key() + graph.remaining(offer.item.into());
            let entry = Entry { bits: key.to_bits(), ..*offer };
            if key == now {
                // Last in, first out, which leads straight down a run of ties.
                memory::push(&mut self.batch, entry)?;
            } else if limit.admits(key) {
                self.queue.push(entry)?;
            }
        }
        Ok(())
    }
}

/// When the first state of each family was settled, which lets later ones be dropped.
///
/// A state that comes more than the handicap after the first of its family is on no best path, since the first can
/// make each of its moves for less. Time is kept in ticks of half a handicap, rounded down. Two times that are
/// `LATE` = 4 ticks apart differ by more than 3 whole ticks less the rounding of two quotients, and so by more than
/// the 2 of the handicap. Ticks are kept modulo `CYCLE`; since time never goes back, that can only make a gap look
/// shorter, and so keep a state that could have been dropped.
#[derive(Default)]
struct Arrivals {
    families: Option<Families>,
    /// For each family: 0, or `ARRIVED` plus the tick.
    ticks: Vec<u8>,
}

impl Arrivals {
    const LATE: u8 = 4;
    const CYCLE: u8 = 128;
    const ARRIVED: u8 = Self::CYCLE;

    fn reset(&mut self, graph: &impl Graph, last_log: &[Settled]) -> Allocated<()> {
        match self.families {
            None => {}
            Some(_) if last_log.len() > self.ticks.len() / 32 => self.ticks.fill(0),
            Some(Families { size, .. }) => {
                last_log.iter().for_each(|last| self.ticks[(last.state / size) as usize] = 0)
            }
        }
        self.families = graph.families();
        let count = self.families.map_or(0, |families| graph.state_count().div_ceil(families.size.into()));
        memory::ensure_zeros(&mut self.ticks, count as usize)
    }

    /// The members of a family share their bound, so keys differ as their distances do.
    #[inline(always)]
    fn is_too_late(&mut self, state: u32, key: f64) -> bool {
        let Some(Families { size, handicap }) = self.families else { return false };
        let now = Self::ARRIVED | (key / (handicap / 2.0)) as i64 as u8;
        let first = &mut self.ticks[(state / size) as usize];
        *first = if *first == 0 { now } else { *first };
        now.wrapping_sub(*first) % Self::CYCLE >= Self::LATE
    }
}
