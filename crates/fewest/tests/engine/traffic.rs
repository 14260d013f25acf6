//! The oracle of many agents: a checker that walks any plan, and a search over joint states. It shares no code with
//! the engine.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use fewest::{Cell, Fleet};

use crate::oracle::*;

/// Whether two moves that are made at once meet: on a cell, on one edge, or where two diagonals cross.
fn collide(world: &World, [a, next_a]: [Point; 2], [b, next_b]: [Point; 2]) -> bool {
    let is_diagonal = |from: Point, to: Point| {
        let mut corners = [[0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1]].map(|offset| plus(from, offset)).into_iter();
        !world.has_shifted_lines() && corners.any(|end| world.wrapped(end) == to && world.step(from, end) < WALL)
    };
    let beside = in_order([a[0], a[1], next_a[2]], [a[0], next_a[1], a[2]]);
    let cross = is_diagonal(a, next_a) && is_diagonal(b, next_b) && in_order(b, next_b) == beside;
    next_a == next_b || (next_a, next_b) == (b, a) || cross
}

/// Checks one tick: each agent waits or makes a move of the map, and no two collide.
#[track_caller]
pub fn check_tick(world: &World, before: &[Cell], after: &[Cell], seed: u64) {
    assert_eq!(before.len(), after.len());
    let moves: Vec<[Point; 2]> = before.iter().zip(after).map(|(&from, &to)| [point(from), point(to)]).collect();
    for (agent, (&from, &to)) in before.iter().zip(after).enumerate() {
        assert!(from == to || world.move_cost(from, to) < WALL, "seed {seed}: no move leads from {from} to {to}");
        let other = moves[..agent].iter().find(|&&other| collide(world, moves[agent], other));
        assert_eq!(other, None, "seed {seed}: it meets the move from {from} to {to}");
    }
}

/// Where an agent can be a tick later, for each cell.
fn successors(world: &World) -> Vec<Vec<Point>> {
    let of_cell = |index: usize| {
        let (cell, at) = (world.shape.cell(index), point(world.shape.cell(index)));
        let steps = world.offsets().into_iter().map(|offset| world.wrapped(plus(at, offset)));
        let ends = steps.chain(world.edges.portals.iter().map(|portal| portal.1));
        let open = ends.filter(|&end| world.index(end).is_some() && world.move_cost(cell, world.cell(end)) < WALL);
        Vec::from_iter(BTreeSet::from_iter(open.chain([at])))
    };
    (0..world.costs.len()).map(of_cell).collect()
}

/// The fewest ticks from each start to its goal, as if it were alone.
pub fn ticks_alone(world: &World, starts: &[Cell], goals: &[Cell]) -> Vec<Option<u64>> {
    let successors = successors(world);
    let alone = |(&start, &goal): (&Cell, &Cell)| {
        let (mut seen, mut front) = (BTreeSet::from([point(start)]), vec![point(start)]);
        for ticks in 0.. {
            if front.is_empty() || front.contains(&point(goal)) {
                return (!front.is_empty()).then_some(ticks);
            }
            let onward = front.iter().flat_map(|&at| &successors[world.index(at).unwrap()]);
            front = onward.copied().filter(|&next| seen.insert(next)).collect();
        }
        None
    };
    starts.iter().zip(goals).map(alone).collect()
}

/// Walks a plan, and works out each of its figures again.
#[track_caller]
pub fn check_plan(world: &World, fleet: &Fleet, starts: &[Cell], goals: &[Cell], seed: u64) {
    let times: Vec<Vec<Cell>> = (0..=fleet.makespan()).map(|time| fleet.cells_at(time).collect()).collect();
    assert_eq!([&times[0], &times[fleet.makespan()]], [starts, goals], "seed {seed}");
    times.windows(2).for_each(|pair| check_tick(world, &pair[0], &pair[1], seed));
    let arrival =
        |agent: usize| times.iter().rposition(|cells| cells[agent] != goals[agent]).map_or(0, |time| time + 1);
    let arrivals: Vec<usize> = (0..goals.len()).map(arrival).collect();
    let least: u64 = ticks_alone(world, starts, goals).into_iter().map(Option::unwrap).sum();
    assert_eq!(
        (fleet.cost(), fleet.makespan(), fleet.lower_bound()),
        (arrivals.iter().sum::<usize>() as u64, arrivals.into_iter().max().unwrap_or(0), least),
        "seed {seed}"
    );
}

/// The least sum of costs, or `None` if there is no plan. An agent on its goal may retire: it then pays no more, and
/// never moves again.
pub fn least_sum_of_costs(world: &World, starts: &[Cell], goals: &[Cell]) -> Option<u64> {
    let (successors, count) = (successors(world), starts.len());
    let mut seen = BTreeSet::new();
    let mut open = BinaryHeap::from([Reverse((0, Vec::from_iter(starts.iter().map(|&cell| point(cell))), 0u32))]);
    while let Some(Reverse((cost, places, retired))) = open.pop() {
        let active = count as u64 - u64::from(retired.count_ones());
        if active == 0 {
            return Some(cost);
        } else if !seen.insert((places.clone(), retired)) {
            continue;
        }
        let mut ticks: Vec<Vec<Point>> = vec![Vec::new()];
        for (agent, &at) in places.iter().enumerate() {
            if at == point(goals[agent]) {
                open.push(Reverse((cost, places.clone(), retired | 1 << agent)));
            }
            let choices = if retired >> agent & 1 == 1 { &[at] } else { &successors[world.index(at).unwrap()][..] };
            let is_clear =
                |tick: &[Point], next| !places.iter().zip(tick).any(|(&a, &b)| collide(world, [at, next], [a, b]));
            let longer = |tick: &Vec<Point>| {
                Vec::from_iter(
                    choices.iter().filter(|&&next| is_clear(tick, next)).map(|&next| [&tick[..], &[next]].concat()),
                )
            };
            ticks = ticks.iter().flat_map(longer).collect();
        }
        open.extend(ticks.into_iter().map(|tick| Reverse((cost + active, tick, retired))));
    }
    None
}
