//! Reads the itinerary off a trail of cells. A portal may lead where a step does, so there may be several readings.

use super::state_space::{Move, StateSpace};
use crate::base::costs::with_costs;
use crate::base::memory::{self, Allocated};
use crate::kernels::Seed;
use crate::kernels::graph::State;
use crate::kernels::itinerary::Itinerary;
use crate::space::layout::At;

/// One way to have come to a cell of the trail.
#[derive(Clone, Copy)]
struct Reading {
    state: State,
    cost: f64,
    /// The index of the previous reading, among the readings of all cells.
    before: Option<usize>,
    is_portal: bool,
}

/// The itinerary of the cheapest reading of a trail, which goes from the goal back.
pub(crate) fn itinerary(state_space: &StateSpace, trail: &[At], first_cost: f64) -> Allocated<Itinerary> {
    let start = state_space.start(&Seed { at: trail[trail.len() - 1], cost: first_cost });
    let mut readings = vec![Reading { state: start.state, cost: first_cost, before: None, is_portal: false }];
    let mut latest = 0..1;
    for &at in trail.iter().rev().skip(1) {
        for index in latest.clone() {
            let Reading { state, cost: so_far, .. } = readings[index];
            memory::reserve(&mut readings, state_space.most_moves())?;
            let take = |Move { to, cost, is_portal, .. }: Move| {
                if cost.is_finite() && state_space.parts(to).at == at {
                    let next = Reading { state: to, cost: so_far + cost, before: Some(index), is_portal };
                    match readings[latest.end..].iter_mut().find(|known| known.state == to) {
                        Some(known) if next.cost < known.cost => *known = next,
                        Some(_) => {}
                        None => readings.push(next),
                    }
                }
            };
            with_costs!(state_space.terrain.costs(), costs => state_space.moves(costs, state_space.parts(state), take));
        }
        latest = latest.end..readings.len();
    }
    let finished = readings[latest].iter().filter(|reading| state_space.is_finished(state_space.parts(reading.state)));
    let best = finished.min_by_key(|reading| reading.cost.to_bits());
    let back = std::iter::successors(best, |reading| reading.before.map(|index| &readings[index]));
    let mut chosen = memory::collect(back)?;
    chosen.reverse();
    assert_eq!(chosen.len(), trail.len(), "a trail has a reading");

    let terrain = state_space.terrain;
    let cell = |number: usize| trail[trail.len() - 1 - number];
    let is_portal = |number: usize| chosen[number + 1].is_portal;
    let goes_round = |number: usize| {
        let [from, to] = [number, number + 1].map(|number| terrain.layout().cell(cell(number)));
        let is_straight =
            (0..3).all(|axis| terrain.surface().gap(from, to)[axis] == to.axes()[axis] - from.axes()[axis]);
        !is_straight && !is_portal(number)
    };
    let moves = || 0..trail.len() - 1;
    Ok(Itinerary {
        costs: memory::collect(chosen.iter().map(|reading| reading.cost))?,
        portals: memory::collect(moves().filter(|&number| is_portal(number)))?,
        wraps: memory::collect(moves().filter(|&number| terrain.surface().is_wrapped() && goes_round(number)))?,
        breaks: memory::collect(moves().filter(|&number| !terrain.is_free(cell(number + 1))))?,
    })
}
