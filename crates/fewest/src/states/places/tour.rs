//! A lower bound on the cost of visiting the stops that are left, with all doors open.
//!
//! A path through them is a spanning tree of them, with a leg in and a leg out. A penalty on leaving a stop, or on
//! entering it, adds the same to every such path, so any penalties give a true bound. They are chosen once, to make the
//! least tree look like a path, which most often brings the bound within a few percent.
//! Held and Karp, "The traveling-salesman problem and minimum spanning trees", 1970.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Network;
use crate::base::bits::members;
use crate::base::tolerance::{BOUND_SLACK, Sums};

const MOST_STOPS: usize = 32;
const ROUNDS_A_STOP: usize = 12;
/// The first and the last change to a penalty, as shares of the mean leg.
const FIRST_STRIDE: f64 = 0.3;
const LAST_STRIDE: f64 = 0.001;
/// The trees of so many sets are kept.
const MOST_REMEMBERED: usize = 1 << 22;

type ByStop = [f64; MOST_STOPS];

#[derive(Clone, Copy, Default)]
struct Penalties {
    leaving: ByStop,
    entering: ByStop,
}

/// A cell to collect.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub place: usize,
    /// The stop's bit in the set of pickups.
    pub bit: u64,
}

/// A leg, by the stop at its other end.
#[derive(Clone, Copy)]
struct Leg {
    stop: usize,
    cost: f64,
}

impl Leg {
    const NONE: Self = Self { stop: 0, cost: f64::INFINITY };
}

pub(super) struct TourBound {
    /// The costs from each place that a state can be at, to every place and then to the end.
    costs: Vec<Vec<f64>>,
    stops: Vec<Stop>,
    /// The costs between stops, and from each to the end.
    between: Vec<ByStop>,
    to_end: ByStop,
    penalties: Penalties,
    sums: Sums,
    /// By the stops that are left: all of the bound but the leg in.
    onward: RefCell<FxHashMap<u32, f64>>,
}

impl TourBound {
    pub fn new(costs: Vec<Vec<f64>>, network: &Network, stops: Vec<Stop>, sums: Sums) -> Self {
        let by_stop = |cost: &dyn Fn(usize) -> f64| {
            std::array::from_fn(|stop| stops.get(stop).map_or(0.0, |stop| cost(stop.place)))
        };
        let between = stops.iter().map(|from| by_stop(&|to| costs[from.place][to])).collect();
        let to_end = by_stop(&|from| costs[from][network.origin() + 1]);
        let mut this =
            Self { costs, stops, between, to_end, penalties: Penalties::default(), sums, onward: RefCell::default() };
        let is_reached = |place: usize| {
            this.stops.iter().any(|stop| this.costs[place].get(stop.place).is_some_and(|cost| cost.is_finite()))
        };
        // Where the starts are all places, the origin has no legs.
        if let Some(start) = (0..=network.origin()).rev().find(|&place| is_reached(place)) {
            this.choose_penalties(start);
        }
        this
    }

    /// Subgradient ascent: a stop that the tree leaves or enters too often is made more expensive.
    fn choose_penalties(&mut self, start: usize) {
        let all = (0..self.stops.len()).fold(0, |set, stop| set | 1 << stop);
        let rounds = ROUNDS_A_STOP * self.stops.len();
        let mut best_bound = f64::NEG_INFINITY;
        let mut best_penalties = self.penalties;
        let mut mean_leg = None;
        for round in 0..rounds {
            let mut excess = Penalties { leaving: [-1.0; MOST_STOPS], entering: [-1.0; MOST_STOPS] };
            let leg_in = self.leg_in(start, all);
            excess.entering[leg_in.stop] += 1.0;
            let count_leg = |from: usize, to: Option<usize>| {
                excess.leaving[from] += 1.0;
                if let Some(to) = to {
                    excess.entering[to] += 1.0;
                }
            };
            let bound = leg_in.cost + self.without_leg_in(all, count_leg);
            if !bound.is_finite() {
                break;
            } else if bound > best_bound {
                best_bound = bound;
                best_penalties = self.penalties;
            }
            let mean_leg = *mean_leg.get_or_insert(bound / self.stops.len() as f64);
            let stride = mean_leg * FIRST_STRIDE * (LAST_STRIDE / FIRST_STRIDE).powf(round as f64 / rounds as f64);
            for stop in 0..self.stops.len() {
                self.penalties.leaving[stop] += stride * excess.leaving[stop];
                self.penalties.entering[stop] += stride * excess.entering[stop];
            }
        }
        self.penalties = best_penalties;
    }

    pub fn from(&self, place: usize, held: u64) -> f64 {
        let are_left = self.stops.iter().map(|stop| held & stop.bit != stop.bit);
        let left = are_left.enumerate().fold(0, |set, (stop, is_left)| set | u32::from(is_left) << stop);
        if left == 0 {
            return self.costs[place].last().map_or(0.0, |cost| cost / BOUND_SLACK);
        }
        let mut remembered = self.onward.borrow_mut();
        let onward = remembered.get(&left).copied().unwrap_or_else(|| self.without_leg_in(left, |_, _| {}));
        if remembered.len() < MOST_REMEMBERED && remembered.try_reserve(1).is_ok() {
            remembered.insert(left, onward);
        }
        let bound = self.leg_in(place, left).cost + onward;
        // Penalties that cancel leave their rounding behind.
        let greatest =
            self.penalties.leaving.iter().chain(&self.penalties.entering).fold(0.0, |most, each| each.abs().max(most));
        let sure = (bound / BOUND_SLACK - greatest * (BOUND_SLACK - 1.0)).max(0.0);
        if self.sums == Sums::Whole { sure.ceil() } else { sure }
    }

    /// With the penalty of the stop that it goes to.
    fn leg_in(&self, place: usize, left: u32) -> Leg {
        let Some(costs) = self.costs.get(place).filter(|costs| !costs.is_empty()) else {
            return Leg { stop: 0, cost: f64::NEG_INFINITY };
        };
        cheapest(left, |stop| costs[self.stops[stop].place] + self.penalties.entering[stop])
    }

    /// The least tree by Prim's algorithm, and the leg out, less all penalties. Reports the stops that each leg joins.
    fn without_leg_in(&self, left: u32, mut report: impl FnMut(usize, Option<usize>)) -> f64 {
        let Penalties { leaving, entering } = &self.penalties;
        let leg = |from: usize, to: usize| self.between[from][to] + leaving[from] + entering[to];
        let leg_out = cheapest(left, |stop| self.to_end[stop] + leaving[stop]);
        report(leg_out.stop, None);
        let mut sum = leg_out.cost;

        let mut newest = left.trailing_zeros() as usize;
        let mut outside = left & (left - 1);
        let mut nearest = [Leg::NONE; MOST_STOPS];
        while outside != 0 {
            for stop in members(outside) {
                let cost = leg(newest, stop).min(leg(stop, newest));
                if cost < nearest[stop].cost {
                    nearest[stop] = Leg { stop: newest, cost };
                }
            }
            let Leg { stop: next, cost } = cheapest(outside, |stop| nearest[stop].cost);
            let inside = nearest[next].stop;
            if leg(inside, next) <= leg(next, inside) {
                report(inside, Some(next))
            } else {
                report(next, Some(inside))
            }
            sum += cost;
            outside &= !(1 << next);
            newest = next;
        }
        sum - members(left).map(|stop| leaving[stop] + entering[stop]).sum::<f64>()
    }
}

fn cheapest(stops: u32, cost: impl Fn(usize) -> f64) -> Leg {
    let legs = members(stops).map(|stop| Leg { stop, cost: cost(stop) });
    legs.reduce(|best, leg| if leg.cost < best.cost { leg } else { best }).unwrap_or(Leg::NONE)
}
