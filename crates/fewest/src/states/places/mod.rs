//! Stops and pickups as a search over the places that matter, and not over every cell.
//!
//! The *legs* between places are found once. A state is then a place at which something was just picked up, and all
//! that is held; a move goes by open doors to the next such place. Exact because a best path is made of best legs, and
//! its [bound](tour) is never too high.

pub(crate) mod doors;
mod tour;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state_space::{Parts, StateSpace};
use crate::base::costs::{Spread, with_costs};
use crate::base::error::Error;
use crate::base::memory::{self, Allocated};
use crate::base::tolerance::Sums;
use crate::kernels::graph::{Graph, Start, State};
use crate::kernels::{Ends, Seed};
use crate::queues::buckets::Entry;
use crate::space::layout::At;
use tour::{Stop, TourBound};

/// A state has room for the number of a place, and for the two that are no cells.
const PLACE_BITS: u32 = 12;
pub(crate) const MOST_PLACES: usize = (1 << PLACE_BITS) - 2;
/// With more sets of keys than the best order of stops can have, a search may take just so many states in turn.
pub(crate) const MOST_EXPANDED: usize = 1_000_000;

/// The way to a place that passes no other.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub to: usize,
    pub cost: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Place {
    /// The legs that can be taken whichever doors are shut.
    pub legs: Vec<Leg>,
    /// The cost of such a leg to the nearest goal.
    pub to_goal: f64,
    /// Some step out of it passes the corner of a door, to another place.
    pub passes_doors: bool,
}

/// The places are numbered as their cells are sorted. The *origin*, which stands for the starts, comes after them.
pub(crate) struct Network {
    pub cells: Vec<At>,
    pub places: Vec<Place>,
    /// Legs may pass other places, and so no way by one is shorter.
    pub is_direct: bool,
}

impl Network {
    pub fn origin(&self) -> usize {
        self.cells.len()
    }

    pub fn number(&self, at: At) -> Option<usize> {
        self.cells.binary_search(&at).ok()
    }
}

/// The best ways from one place, with what is held there.
#[derive(Default)]
struct Ways {
    costs: Vec<f64>,
    before: Vec<usize>,
    open: BinaryHeap<Reverse<Entry>>,
}

/// A network of places and the pickups held, as a graph.
pub(crate) struct PlaceGraph<'a> {
    state_space: &'a StateSpace<'a>,
    network: &'a Network,
    /// For each place, the bits that open it and those that it sets.
    needs: Vec<u64>,
    grants: Vec<u64>,
    ways: RefCell<Ways>,
    bound: Option<TourBound>,
    usual_leg: f64,
}

impl<'a> PlaceGraph<'a> {
    pub fn new(state_space: &'a StateSpace<'a>, network: &'a Network, sums: Sums) -> Allocated<Self> {
        let features = || network.cells.iter().map(|&at| state_space.features.at(at)).chain([None]);
        let legs = || network.places.iter().flat_map(|place| &place.legs);
        let mut this = Self {
            state_space,
            network,
            needs: memory::collect(features().map(|feature| feature.map_or(0, |feature| feature.needs)))?,
            grants: memory::collect(features().map(|feature| feature.map_or(0, |feature| feature.grants)))?,
            ways: RefCell::default(),
            bound: None,
            usual_leg: legs().map(|leg| leg.cost).sum::<f64>() / legs().count().max(1) as f64,
        };
        // With all keys held, no door is shut and nothing is left to stop for.
        let mut costs = memory::with_capacity(network.places.len())?;
        for place in 0..network.places.len() {
            let is_halt = place == network.origin() || this.grants[place] != 0;
            if is_halt {
                this.explore(place, u64::MAX, |_, _| {});
            }
            costs.push(if is_halt { memory::copy(&this.ways.borrow().costs)? } else { Vec::new() });
        }
        let wanted = state_space.wanted.iter().filter_map(|&at| network.number(at));
        let stops =
            memory::collect(wanted.map(|place| Stop { place, bit: this.grants[place] & state_space.all_collected }))?;
        this.bound = Some(TourBound::new(costs, network, stops, sums));
        Ok(this)
    }

    /// The number that stands for having come to a goal.
    fn end(&self) -> usize {
        self.network.origin() + 1
    }

    fn state(place: usize, held: u64) -> State {
        held << PLACE_BITS | place as State
    }

    fn split(state: State) -> (usize, u64) {
        ((state % (1 << PLACE_BITS)) as usize, state >> PLACE_BITS)
    }

    /// The origin's legs have the starting costs in them. A start that is a place is a state of its own.
    pub fn starts(&self, ends: Ends) -> Allocated<Vec<Start>> {
        let at_place = |&Seed { at, cost }: &Seed| {
            self.network.number(at).map(|place| Start { state: Self::state(place, self.grants[place]), cost })
        };
        let origin = Start { state: Self::state(self.network.origin(), 0), cost: 0.0 };
        memory::collect(ends.starts.iter().filter_map(at_place).chain([origin]))
    }

    /// Dijkstra's algorithm over places. It reports those with something new to pick up, and goes on from the others.
    fn explore(&self, from: usize, held: u64, mut report: impl FnMut(usize, f64)) {
        let Ways { costs, before, open } = &mut *self.ways.borrow_mut();
        costs.clear();
        costs.resize(self.end() + 1, f64::INFINITY);
        before.resize(self.end() + 1, 0);
        costs[from] = 0.0;
        open.push(Reverse(Entry::new(0.0, from as u32)));
        while let Some(Reverse(entry)) = open.pop() {
            let place = entry.item as usize;
            if entry.key() > costs[place] {
                continue;
            } else if place == self.end() || (place != from && self.grants[place] & !held != 0) {
                report(place, entry.key());
                continue;
            } else if self.network.is_direct && place != from {
                continue;
            }
            self.legs_from(place, held, |Leg { to, cost }| {
                if entry.key() + cost < costs[to] {
                    costs[to] = entry.key() + cost;
                    before[to] = place;
                    open.push(Reverse(Entry::new(costs[to], to as u32)));
                }
            });
        }
    }

    /// The legs that can be taken with what is held.
    fn legs_from(&self, from: usize, held: u64, mut report: impl FnMut(Leg)) {
        let place = &self.network.places[from];
        if held & self.state_space.all_collected == self.state_space.all_collected {
            report(Leg { to: self.end(), cost: place.to_goal });
        }
        let mut report_if_open = |leg: Leg| {
            if self.needs[leg.to] & !held == 0 {
                report(leg);
            }
        };
        place.legs.iter().copied().for_each(&mut report_if_open);
        if place.passes_doors {
            let parts = Parts::at(self.network.cells[from], held & ((1 << self.state_space.pickups()) - 1));
            with_costs!(self.state_space.terrain.costs(), costs => self.state_space.landings(costs, parts, |step| {
                if let Some(to) = self.network.number(step.to.at) {
                    report_if_open(Leg { to, cost: step.cost });
                }
            }));
        }
    }

    /// The legs between some states, which go from the goal back. So do these.
    pub fn stages(&self, states: &[State]) -> Allocated<Vec<Stage>> {
        let mut stages = Vec::new();
        for pair in states.windows(2) {
            let (mut to, _) = Self::split(pair[0]);
            let (first, held) = Self::split(pair[1]);
            self.explore(first, held, |_, _| {});
            while to != first {
                let from = self.ways.borrow().before[to];
                let mut cheapest = f64::INFINITY;
                self.legs_from(from, held, |leg| {
                    if leg.to == to {
                        cheapest = leg.cost.min(cheapest);
                    }
                });
                let is_listed = |leg: &Leg| leg.to == to && leg.cost == cheapest;
                let is_one_step = to != self.end() && !self.network.places[from].legs.iter().any(is_listed);
                let cell = |place: usize| self.network.cells.get(place).copied();
                memory::push(&mut stages, Stage { from: cell(from), to: cell(to), is_one_step })?;
                to = from;
            }
        }
        Ok(stages)
    }
}

/// A leg of the path that was found.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    /// `None` for the starts, and for the goals.
    pub from: Option<At>,
    pub to: Option<At>,
    /// The stage passes the corner of a door that is open by then.
    pub is_one_step: bool,
}

impl Graph for PlaceGraph<'_> {
    fn state_count(&self) -> u64 {
        1 << (PLACE_BITS + self.state_space.pickups() as u32)
    }

    fn most_moves(&self) -> usize {
        self.end() + 1
    }

    fn move_costs(&self) -> Spread {
        // A good bound makes keys grow by far less than a leg.
        Spread { low: self.usual_leg / 256.0, high: self.usual_leg }
    }

    fn greatest_move_cost(&self) -> f64 {
        f64::INFINITY
    }

    fn is_goal(&self, state: State) -> bool {
        Self::split(state).0 == self.end()
    }

    fn moves(&self, state: State, mut report: impl FnMut(State, f64)) {
        let (from, held) = Self::split(state);
        self.explore(from, held, |to, cost| {
            report(Self::state(to, self.grants.get(to).map_or(0, |grants| held | grants)), cost)
        });
    }

    fn remaining(&self, state: State) -> f64 {
        let (place, held) = Self::split(state);
        self.bound.as_ref().filter(|_| place != self.end()).map_or(0.0, |bound| bound.from(place, held))
    }

    fn too_many_states(&self, _: u64) -> Error {
        let pickups = self.state_space.pickups();
        Error::TooManyStates(format!(
            "{pickups} keys and cells to collect can be taken in too many orders here: the search reached its limit of \
             {MOST_EXPANDED:e} states; drop some, or give the cells as stops in an order"
        ))
    }
}
