//! Fleets, dispatchers and crowds, against the oracle of [`crate::traffic`].

use std::ops::ControlFlow;

use fastrand::Rng;
use fewest::{Agents, Cell, Error, Moves, Query, Shape};

use crate::edits::edit;
use crate::oracle::*;
use crate::traffic::*;
use crate::worlds::*;

/// Any moves that agents take, on a flat map, floors or a volume, and perhaps with edges.
fn any_depot(rng: &mut Rng, rows: usize, cols: usize) -> World {
    let staggered = any_staggered(rng);
    let moves = pick(
        rng,
        &[Moves::Four, Moves::Four, Moves::Four, Moves::King, Moves::King, Moves::Hex, staggered, Moves::Six],
    );
    let is_layered = moves == Moves::Six || rng.u8(..6) == 0;
    let shape: Shape = if is_layered { (2, rows.div_ceil(2), cols).into() } else { (rows, cols).into() };
    let world = World { moves, corners: any_corners(rng), ..scatter(rng, shape, |_| 1.0) };
    // On a side of two cells that wraps, two different moves join the same cells.
    let world = if rng.bool() { with_edges(rng, world) } else { world };
    let wrap = world.edges.wrap.filter(|_| shape.rows().min(cols) > 2);
    if wrap == world.edges.wrap { world } else { World { edges: Edges::default(), ..world } }
}

fn distinct(rng: &mut Rng, cells: &[Cell], count: usize) -> Vec<Cell> {
    let mut cells = cells.to_vec();
    rng.shuffle(&mut cells);
    cells.truncate(count);
    cells
}

fn agents(world: &World, starts: &[Cell], goals: &[Cell]) -> Agents {
    Agents::new(starts, goals).moves(world.moves.clone()).ignore_costs()
}

fn drawn(rows: &[&str]) -> World {
    let costs = rows.concat().chars().map(|letter| if letter == '#' { WALL } else { 1.0 }).collect();
    World::new((rows.len(), rows[0].len()), costs)
}

#[test]
fn on_tiny_maps_no_plan_and_optimal_are_true() {
    let (mut stuck, mut proved, mut detours) = (0, 0, 0);
    for_seeds(700, |seed, rng| {
        let (rows, cols, count) = (rng.usize(1..4), rng.usize(2..5), rng.usize(1..4));
        let world = any_depot(rng, rows, cols);
        let [starts, goals] = [(); 2].map(|()| distinct(rng, &world.free_cells(), count));
        let least = least_sum_of_costs(&world, &starts, &goals);
        let found = world.map().fleet(&agents(&world, &starts, &goals).effort(5)).unwrap();
        assert_eq!(found.is_some(), least.is_some(), "seed {seed}: {starts:?} {goals:?} {world:?}");
        let Some((fleet, least)) = found.zip(least) else {
            stuck += usize::from(ticks_alone(&world, &starts, &goals).iter().all(Option::is_some));
            return;
        };
        check_plan(&world, &fleet, &starts, &goals, seed);
        assert!(fleet.cost() >= least && (fleet.cost() == least || !fleet.is_optimal()), "seed {seed}");
        proved += usize::from(fleet.is_optimal());
        detours += usize::from(least > fleet.lower_bound());
    });
    assert!(stuck > 30 && proved > 100 && detours > 20, "{stuck} {proved} {detours}");
}

#[test]
fn plans_are_sound_improve_and_do_not_depend_on_the_threads() {
    let (mut planned, mut improved) = (0, 0);
    for_seeds(80, |seed, rng| {
        let (rows, cols) = (pick(rng, &[6, 12, 20]), pick(rng, &[8, 16, 70]));
        let world = any_depot(rng, rows, cols);
        let (map, free) = (world.map(), world.free_cells());
        let count = (free.len() / pick(rng, &[4, 10])).min(40);
        let [starts, goals] = [(); 2].map(|()| distinct(rng, &free, count));
        let alone = ticks_alone(&world, &starts, &goals);
        let (starts, goals): (Vec<Cell>, Vec<Cell>) =
            (0..count).filter(|&agent| alone[agent].is_some()).map(|agent| (starts[agent], goals[agent])).unzip();
        let asked = agents(&world, &starts, &goals).budget(3000);
        // Dead ends and one-way cells may leave no plan, which takes too long to prove.
        let Ok(Some(first)) = map.fleet(&asked.clone().effort(0)) else { return };
        let [one, three] = [1, 3].map(|threads| map.fleet(&asked.clone().effort(6).threads(threads)).unwrap().unwrap());
        [&first, &one].into_iter().for_each(|fleet| check_plan(&world, fleet, &starts, &goals, seed));
        assert!(one == three && one.cost() <= first.cost(), "seed {seed}");
        planned += 1;
        improved += usize::from(one.cost() < first.cost());
    });
    assert!(planned > 50 && improved > 25, "{planned} {improved}");
}

#[test]
fn a_budget_a_stop_and_a_mistake_are_no_proof() {
    let world = drawn(&["........", "#######."]);
    let starts = Vec::from_iter((0..5).map(|col| Cell::new(0, col)));
    let reversed = Agents::new(&starts, starts.iter().rev());
    assert_eq!(world.map().fleet(&reversed), Ok(None));
    assert_eq!(world.map().fleet(&reversed.clone().budget(10)), Err(Error::OverBudget(10)));

    let room = drawn(&["........", "........"]);
    let stopped = reversed
        .clone()
        .effort(usize::MAX)
        .progress(|rounds| if rounds < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
    assert_eq!(room.map().fleet(&stopped), room.map().fleet(&reversed.clone().effort(3)));

    let refusal =
        |world: fewest::MapBuilder, agents: &Agents| world.build().unwrap().fleet(agents).unwrap_err().to_string();
    let shared = refusal(room.builder(), &Agents::new([(0, 0), (0, 1), (0, 2)], [(1, 1), (1, 2), (1, 1)]));
    assert!(shared.contains("agents 0 and 2") && shared.contains("1,1"), "{shared}");
    assert!(refusal(room.builder().size(2), &reversed).contains("single cells"));
    assert!(refusal(room.builder(), &reversed.clone().moves(Moves::Eight)).contains("one tick"));
    let muddy = World::new((1, 2), vec![1.0, 2.0]).map();
    assert_eq!(muddy.fleet(&Agents::new([(0, 0)], [(0, 1)])), Err(Error::HasCosts));
}

#[test]
fn a_dispatcher_keeps_clear_while_goals_and_the_map_change() {
    let mut arrivals = 0;
    for_seeds(60, |seed, rng| {
        let cols = pick(rng, &[8, 70]);
        let mut world = any_depot(rng, 10, cols);
        let (mut map, free) = (world.map(), world.free_cells());
        let mut cells = distinct(rng, &free, (free.len() / 4).min(25));
        let goals = Vec::from_iter(cells.iter().map(|_| pick(rng, &free)));
        let mut dispatcher = map.dispatcher(&agents(&world, &cells, &goals)).unwrap();
        for tick in 0..60 {
            let next = dispatcher.step(&map).unwrap().to_vec();
            check_tick(&world, &cells, &next, seed);
            cells = next;
            for (agent, goal) in Vec::from_iter(dispatcher.goals()).into_iter().enumerate() {
                if cells[agent] == goal {
                    arrivals += 1;
                    dispatcher.set_goal(&map, agent, pick(rng, &world.free_cells())).unwrap();
                }
            }
            if tick % 15 == 0 {
                edit(&mut world, &mut map, rng, &[WALL, 1.0]);
            }
        }
    });
    assert!(arrivals > 1500, "{arrivals}");
}

#[test]
fn a_dispatcher_never_jams_in_dead_ends_or_narrow_aisles() {
    let dead_ends = [["............."; 3].as_slice(), &[".#.#.#.#.#.#."; 8]].concat();
    let aisles = ["...................", ".########.########."].repeat(5);
    let tree = ["...#.....", ".#.#.###.", ".#...#...", ".#####.#.", "...#...#.", ".#.#.###.", ".#.#...#."];
    for (rows, count) in [(&dead_ends[..], 20), (&aisles[..9], 40), (&tree[..], 4)] {
        let world = drawn(rows);
        let (map, free) = (world.map(), world.free_cells());
        for_seeds(4, |seed, rng| {
            let mut cells = distinct(rng, &free, count);
            let goals = Vec::from_iter(cells.iter().map(|_| pick(rng, &free)));
            let mut dispatcher = map.dispatcher(&Agents::new(&cells, &goals)).unwrap();
            let mut last_arrivals = vec![0; count];
            for tick in 0..6000 {
                let next = dispatcher.step(&map).unwrap().to_vec();
                check_tick(&world, &cells, &next, seed);
                cells = next;
                for (agent, goal) in Vec::from_iter(dispatcher.goals()).into_iter().enumerate() {
                    if cells[agent] == goal {
                        last_arrivals[agent] = tick;
                        dispatcher.set_goal(&map, agent, pick(rng, &free)).unwrap();
                    }
                    assert!(tick - last_arrivals[agent] < 2000, "seed {seed}: agent {agent} of {count} is stuck");
                }
            }
        });
    }
}

#[test]
fn a_dispatcher_brings_each_agent_through_a_door_that_opens() {
    let mut world = drawn(&["....#....", "....#....", "....#....", "....#...."]);
    let starts = Vec::from_iter((0..4).flat_map(|row| [Cell::new(row, 0), Cell::new(row, 8)]));
    let goals = Vec::from_iter(starts.iter().rev().copied());
    let mut map = world.map();
    let mut dispatcher = map.dispatcher(&Agents::new(&starts, &goals)).unwrap();
    assert_eq!(dispatcher.step(&map).unwrap(), starts);
    map.set((1, 4), 1.0).unwrap();
    world.costs[13] = 1.0;
    for _ in 0..100 {
        let before = dispatcher.cells().to_vec();
        check_tick(&world, &before, dispatcher.step(&map).unwrap(), 0);
    }
    assert_eq!(dispatcher.cells(), goals);
    assert!(dispatcher.step(&world.map()).is_err());
}

#[test]
fn a_crowd_keeps_clear_on_any_field() {
    for_seeds(150, |seed, rng| {
        let world = if seed % 8 == 0 { any_floors(rng) } else { any_world(rng) };
        let free = world.free_cells();
        if world.edges.wrap.is_some() && world.shape.rows().min(world.shape.cols()) < 7 {
            return;
        }
        let field = world.map().searcher().field(&Query::from_any(some_cells(rng, &free)).inward()).unwrap();
        let mut cells = distinct(rng, &free, (free.len() / 2).min(40));
        for _ in 0..12 {
            let next = field.next_steps_apart(&cells).unwrap();
            check_tick(&world, &cells, &next, seed);
            cells = next;
        }
    });
}

#[test]
fn a_crowd_passes_a_door_and_gathers_round_its_goal() {
    for_seeds(12, |seed, rng| {
        let most: u8 = pick(rng, &[1, 3]);
        let costs = (0..15 * 40)
            .map(|index| if index % 40 == 15 && index / 40 != 7 { WALL } else { rng.u8(1..=most).into() })
            .collect();
        let world = World { moves: pick(rng, &[Moves::Four, Moves::Eight, Moves::Hex]), ..World::new((15, 40), costs) };
        let field = world.map().searcher().field(&Query::from_any([(7, 32)]).inward()).unwrap();
        let mut cells = Vec::from_iter((0..100).map(|index| Cell::new(index / 10, index % 10)));
        (0..400).for_each(|_| cells = field.next_steps_apart(&cells).unwrap());
        assert_eq!(field.next_steps_apart(&cells).unwrap(), cells, "seed {seed}: it has not come to rest");

        let mut nearest = field.distances().to_vec();
        nearest.sort_by(f64::total_cmp);
        let sum: f64 = cells.iter().map(|&cell| field.distance(cell).unwrap()).sum();
        let least: f64 = nearest[..100].iter().sum();
        assert!(cells.iter().all(|cell| cell.col() > 15) && sum <= 1.1 * least, "seed {seed}: {sum} for {least}");
    });
}
