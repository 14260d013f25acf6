//! A* over the states of a graph, with a distance and a parent for each.
//!
//! Exact for the reason that [A* over cells](crate::kernels::astar) is: a state that improves is queued again. It
//! serves what [`dial`](super::dial) cannot: fractions, fields, ties, and states too many to number. Memory is
//! 16 bytes a state on the pages touched, or if they are hashed, about 50 for each one reached.
//!
//! Profile: a move into a wall, or to a state that is known, cannot be predicted. So a move is written to a
//! list and then kept or not without a branch, and only the kept ones are queued.

use rustc_hash::FxHashMap;

use super::{Graph, Start, State, WORTH_KEEPING};
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::base::progress::Progress;
use crate::base::tolerance::{BOUND_SLACK, Limit};
use crate::kernels::stop_conditions::StopCondition;
use crate::queues::buckets::{Buckets, Entry};

const UNREACHED: u64 = f64::INFINITY.to_bits();
/// The most states that may be reached when they are hashed.
pub(crate) const MOST_HASHED: usize = 50_000_000;
/// With more states, huge pages would take far more memory than a local search touches.
const MOST_ON_HUGE_PAGES: usize = 1 << 26;

/// Where a state's distance and parent are kept.
pub(crate) type Slot = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Storage {
    /// A state's number is its slot.
    #[default]
    Dense,
    /// A state is given a slot when it is first reached.
    Sparse,
}

#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub storage: Storage,
    pub has_heuristic: bool,
    pub limit: Limit,
}

/// The best ways that the last search found.
#[derive(Default)]
pub(crate) struct Tree {
    storage: Storage,
    /// The bits of infinity less those of the distance, so that untouched memory reads as unreached.
    nearness: Vec<u64>,
    /// A start is its own.
    parents: Vec<Slot>,
    reached: Vec<Slot>,
    slots: FxHashMap<State, Slot>,
    states: Vec<State>,
    queue: Buckets,
    batch: Vec<Entry>,
    offers: Vec<Offer>,
}

#[derive(Clone, Copy, Default)]
struct Offer {
    state: State,
    distance: f64,
}

#[inline(always)]
fn nearness(distance: f64) -> u64 {
    UNREACHED - distance.to_bits()
}

/// Tells an outdated entry from the present one. If two distances share it, a state is only expanded twice.
#[inline(always)]
fn stamp(nearness: u64) -> u32 {
    (nearness ^ nearness >> 32) as u32
}

impl Tree {
    pub fn search(
        &mut self,
        graph: &impl Graph,
        starts: impl Iterator<Item = Start>,
        setup: Setup,
        aim: &mut impl StopCondition<State>,
        progress: &mut Progress,
    ) -> Result<()> {
        self.reset(graph, setup.storage)?;
        let mut search = Search { tree: self, graph, setup, greatest_key: setup.limit.for_estimates() };
        for Start { state, cost } in starts {
            search.take(Offer { state, distance: cost }, None)?;
        }
        search.run(aim, progress)
    }

    fn reset(&mut self, graph: &impl Graph, storage: Storage) -> Allocated<()> {
        for slot in self.reached.drain(..) {
            self.nearness[slot as usize] = 0;
        }
        if !self.states.is_empty() {
            // A new table, since clearing a large one would take time for its size.
            self.slots = FxHashMap::default();
            self.states.clear();
        }
        self.storage = storage;
        let len = if storage == Storage::Dense { graph.state_count() as usize } else { 0 };
        if self.nearness.len() < len {
            self.nearness = Vec::new();
            self.parents = Vec::new();
            let on_huge_pages = len <= MOST_ON_HUGE_PAGES;
            self.parents = if on_huge_pages { memory::zeros(len)? } else { memory::lazy_zeros(len)? };
            self.nearness = if on_huge_pages { memory::zeros(len)? } else { memory::lazy_zeros(len)? };
        }
        self.queue.reset(graph.move_costs())?;
        memory::make_room(&mut self.offers, graph.most_moves() + 1)
    }

    /// Gives back the memory of a large search, whose tree is then gone.
    pub fn trim(&mut self) {
        if self.reached.len() > WORTH_KEEPING {
            *self = Self::default();
        }
    }

    /// A state that has none was not reached.
    #[inline(always)]
    pub fn slot(&self, state: State) -> Option<Slot> {
        match self.storage {
            Storage::Dense => Some(state as Slot),
            Storage::Sparse => self.slots.get(&state).copied(),
        }
    }

    /// Every slot in use is below this.
    pub fn slot_count(&self) -> usize {
        match self.storage {
            Storage::Dense => self.nearness.len(),
            Storage::Sparse => self.states.len(),
        }
    }

    #[inline(always)]
    fn state(&self, slot: Slot) -> State {
        match self.storage {
            Storage::Dense => slot.into(),
            Storage::Sparse => self.states[slot as usize],
        }
    }

    #[inline(always)]
    fn nearness_of(&self, state: State) -> u64 {
        self.slot(state).map_or(0, |slot| self.nearness[slot as usize])
    }

    #[inline(always)]
    pub fn distance(&self, state: State) -> f64 {
        f64::from_bits(UNREACHED - self.nearness_of(state))
    }

    /// The states that were given a distance, and that distance.
    pub fn reached(&self) -> impl Iterator<Item = (State, f64)> {
        self.reached.iter().map(|&slot| (self.state(slot), f64::from_bits(UNREACHED - self.nearness[slot as usize])))
    }

    /// A reached state, and those before it back to a start.
    pub fn trail(&self, state: State) -> impl Iterator<Item = State> {
        let before = |&slot: &Slot| Some(self.parents[slot as usize]).filter(|&parent| parent != slot);
        std::iter::successors(self.slot(state), before).map(|slot| self.state(slot))
    }

    fn new_slot(&mut self, state: State) -> Allocated<Slot> {
        let slot = self.states.len();
        if slot == self.nearness.len() {
            memory::push(&mut self.nearness, 0)?;
            memory::push(&mut self.parents, 0)?;
        }
        memory::push(&mut self.states, state)?;
        memory::reserve_entry(&mut self.slots)?;
        self.slots.insert(state, slot as Slot);
        Ok(slot as Slot)
    }
}

struct Search<'a, G> {
    tree: &'a mut Tree,
    graph: &'a G,
    setup: Setup,
    greatest_key: f64,
}

impl<G: Graph> Search<'_, G> {
    fn run(&mut self, aim: &mut impl StopCondition<State>, progress: &mut Progress) -> Result<()> {
        let mut offers = std::mem::take(&mut self.tree.offers);
        while !self.tree.queue.is_past(aim.horizon()) && self.tree.queue.next_batch(&mut self.tree.batch)? {
            progress.tick(self.tree.batch.len())?;
            for index in 0..self.tree.batch.len() {
                let entry = self.tree.batch[index];
                let present = self.tree.nearness[entry.item as usize];
                if stamp(present) != entry.tag || entry.key() >= aim.horizon() {
                    continue;
                }
                let state = self.tree.state(entry.item);
                let distance = f64::from_bits(UNREACHED - present);
                let is_outdone = |tree: &Tree| {
                    tree.storage == Storage::Dense
                        && self.graph.is_outdone(state, distance, |other| tree.distance(other))
                };
                if !aim.arrive(state, distance)? && !is_outdone(self.tree) {
                    let len = self.gather(state, distance, &mut offers);
                    offers[..len].iter().try_for_each(|&offer| self.take(offer, Some(entry.item)))?;
                }
            }
        }
        self.tree.offers = offers;
        Ok(())
    }

    /// Lists the moves out of a state that improve another, and returns their number.
    #[inline(always)]
    fn gather(&self, state: State, distance: f64, offers: &mut [Offer]) -> usize {
        let mut len = 0;
        self.graph.moves(
            state,
            #[inline(always)]
            |next, cost| {
                offers[len] = Offer { state: next, distance: distance + cost };
                len += usize::from(nearness(distance + cost) > self.tree.nearness_of(next));
            },
        );
        len
    }

    #[inline(always)]
    fn take(&mut self, Offer { state, distance }: Offer, parent: Option<Slot>) -> Result<()> {
        let key = if self.setup.has_heuristic { distance + self.graph.remaining(state) } else { distance };
        if !self.setup.limit.admits(distance) || key > self.greatest_key {
            return Ok(());
        }
        let tree = &mut *self.tree;
        let slot = match tree.slot(state) {
            Some(slot) => slot,
            None if tree.states.len() < MOST_HASHED => tree.new_slot(state)?,
            None => return Err(self.graph.too_many_states(MOST_HASHED as u64)),
        };
        let known = tree.nearness[slot as usize];
        if nearness(distance) > known {
            if known == 0 {
                memory::push(&mut tree.reached, slot)?;
            }
            tree.nearness[slot as usize] = nearness(distance);
            tree.parents[slot as usize] = parent.unwrap_or(slot);
            tree.queue.push(Entry { tag: stamp(nearness(distance)), ..Entry::new(key, slot) })?;
        }
        Ok(())
    }
}

/// The nearest goal of a graph, and perhaps all that tie with it.
pub(crate) struct NearestGoals<'a, G> {
    graph: &'a G,
    /// The factor within which costs tie, if ties are wanted.
    tie_slack: Option<f64>,
    goals: Vec<State>,
    best: Option<Start>,
    horizon: f64,
}

impl<'a, G: Graph> NearestGoals<'a, G> {
    /// Makes a search. With a slack for ties, every state on any best path gets its true distance.
    pub fn new(graph: &'a G, tie_slack: Option<f64>) -> Self {
        Self { graph, tie_slack, goals: Vec::new(), best: None, horizon: f64::INFINITY }
    }

    /// The best goal, and its cost.
    pub fn best(&self) -> Option<Start> {
        self.best
    }

    /// The goals that tie with the best, sorted.
    pub fn into_ties(mut self, tree: &Tree) -> Vec<State> {
        let reach = self.best.map_or(0.0, |best| best.cost * self.tie_slack.unwrap_or(1.0));
        self.goals.retain(|&goal| tree.distance(goal) <= reach);
        self.goals.sort_unstable();
        self.goals.dedup();
        self.goals
    }
}

impl<G: Graph> StopCondition<State> for NearestGoals<'_, G> {
    #[inline(always)]
    fn arrive(&mut self, state: State, cost: f64) -> Allocated<bool> {
        if !self.graph.is_goal(state) {
            return Ok(false);
        }
        memory::push(&mut self.goals, state)?;
        if self.best.is_none_or(|best| cost < best.cost) {
            self.best = Some(Start { state, cost });
            self.horizon = self.tie_slack.map_or(cost, |slack| (cost * slack * BOUND_SLACK).next_up());
        }
        Ok(true)
    }

    #[inline(always)]
    fn horizon(&self) -> f64 {
        self.horizon
    }
}
