//! Walls, penalties, cells with no exit and ranges for one question, against a map that has them for good.

use fastrand::Rng;
use fewest::{Cell, Corners, Query, Rules};

use crate::edits::{Agent, edit};
use crate::methods::every_way;
use crate::oracle::*;
use crate::worlds::*;

fn with_walls(world: &World, walls: &[Cell], exempt: &[Cell]) -> World {
    let mut world = world.clone();
    walls
        .iter()
        .filter(|cell| !exempt.contains(cell))
        .for_each(|&cell| world.costs[world.shape.index(cell).unwrap()] = WALL);
    world
}

/// What one question lays over its map.
struct Overlay {
    avoid: Vec<Cell>,
    penalties: Vec<(Cell, f64)>,
    no_exit: Vec<Cell>,
}

impl Overlay {
    /// Any mix of the three. A list may have a start, or a wall.
    fn random(rng: &mut Rng, world: &World, start: Cell) -> Self {
        let free = world.free_cells();
        let mut cells = || {
            let cells = [some_cells(rng, &free), vec![start, world.cell(any_point(rng, world))]].concat();
            if rng.bool() { cells } else { Vec::new() }
        };
        let (avoid, dear, no_exit) = (cells(), cells(), cells());
        let costs = pick(rng, &[[1.0, 4.0], [0.0, 0.25], [300.0, 1e6]]);
        Self { avoid, no_exit, penalties: dear.into_iter().map(|cell| (cell, pick(rng, &costs))).collect() }
    }

    fn on_query(&self, query: Query) -> Query {
        query.avoid(&self.avoid).penalty(self.penalties.iter().copied()).no_exit(&self.no_exit)
    }

    fn on_world(&self, world: &World, starts: &[Cell]) -> World {
        let mut world = with_walls(world, &self.avoid, starts);
        self.penalties.iter().for_each(|&(cell, cost)| world.costs[world.shape.index(cell).unwrap()] += cost);
        world.edges.no_exit.extend(self.no_exit.iter().filter(|cell| !starts.contains(cell)).map(|&cell| point(cell)));
        world
    }
}

fn least_at(world: &World, distances: &[f64], cells: &[Cell]) -> f64 {
    cells.iter().map(|&cell| distances[world.shape.index(cell).unwrap()]).fold(WALL, f64::min)
}

#[test]
fn questions_in_turn_and_between_edits_agree_with_the_oracle() {
    for_seeds(200, |seed, rng| {
        let mut world = if seed % 8 == 0 { any_floors(rng) } else { any_world(rng) };
        let mut map = world.map();
        for round in 0..5 {
            if round == 1 && seed % 4 == 0 {
                map.prepare().unwrap();
            }
            let (free, was_prepared) = (world.free_cells(), map.is_prepared());
            let (starts, goals) = (some_cells(rng, &free), some_cells(rng, &free));
            let overlay = Overlay::random(rng, &world, starts[0]);
            let overlaid = overlay.on_world(&world, &starts);
            let expected = overlaid.distances(&from_zero(&starts));
            let best = least_at(&world, &expected, &goals);
            let query = overlay.on_query(Query::from_any(&starts).to_any(&goals));
            for (_, path) in every_way(&query, |query| map.searcher().path(query)) {
                overlaid.check_path(path.as_ref(), &from_zero(&starts), &goals, best, seed);
            }
            let under_rules = query.clone().rules(Rules::new().turn(0.0));
            assert_close(map.searcher().distance(&under_rules).unwrap().unwrap_or(WALL), best, seed);

            let own_row = overlay.on_world(&world, &starts[..1]).distances(&from_zero(&starts[..1]));
            for (cost, &goal) in map.matrix(&query).unwrap().into_iter().zip(&goals) {
                assert_close(cost.unwrap_or(WALL), own_row[world.shape.index(goal).unwrap()], seed);
            }
            let mut field = (round == 3).then(|| map.searcher().field(&query).unwrap());
            let least = map.searcher().corridor(&query).unwrap().into_iter().fold(WALL, f64::min);
            assert_close(least, best, seed);
            if round == 2 {
                let within = map.searcher().in_range(&query).unwrap();
                assert_eq!(within.len(), expected.iter().filter(|&&cost| cost < WALL).count(), "seed {seed}");
                within.iter().for_each(|&(cell, cost)| assert_close(cost, least_at(&world, &expected, &[cell]), seed));
            }
            assert_eq!(map.is_prepared(), was_prepared);

            (0..rng.u8(..3)).for_each(|_| edit(&mut world, &mut map, rng, &[WALL, 1.0, 0.5]));
            if let Some(field) = field.as_mut().filter(|_| starts.iter().all(|&start| map.cost(start).is_some())) {
                field.repair(&map).unwrap();
                let expected = overlay.on_world(&world, &starts).distances(&from_zero(&starts));
                field.distances().iter().zip(expected).for_each(|(&found, best)| assert_close(found, best, seed));
            }
        }
    });
}

#[test]
fn a_path_ends_at_the_cheapest_cell_in_range() {
    let mut stopped_short = 0;
    for_seeds(300, |seed, rng| {
        let world = if seed % 8 == 0 { any_floors(rng) } else { any_world(rng) };
        let map = world.map();
        let starts = some_cells(rng, &world.free_cells());
        let goals: Vec<Cell> = (0..pick(rng, &[1, 1, 3])).map(|_| world.cell(any_point(rng, &world))).collect();
        let (range, needs_sight) = (pick(rng, &[0.0, 1.0, 1.5, 4.0, 9.0]) * world.spacing[2], rng.bool());

        let edges = Edges { wrap: world.edges.wrap, ..Edges::default() };
        let open = World {
            costs: vec![1.0; world.costs.len()],
            heights: None,
            corners: Corners::Both,
            edges,
            ..world.clone()
        };
        let in_range_of = |&goal: &Cell| {
            let lengths = open.distances_either_way(&[(goal, 0.0)], true);
            let mut cleared = world.clone();
            cleared.costs[world.shape.index(goal).unwrap()] = 1.0;
            let cleared = cleared.map();
            let mut cells = world.free_cells();
            cells.retain(|&cell| least_at(&world, &lengths, &[cell]) <= range * (1.0 + 1e-10));
            cells.retain(|&cell| !needs_sight || cleared.sees(cell, goal).unwrap());
            cells
        };
        let ends: Vec<Cell> = goals.iter().flat_map(in_range_of).collect();

        let overlay = Overlay { avoid: goals[..rng.usize(..2)].into(), ..Overlay::random(rng, &world, starts[0]) };
        let overlaid = overlay.on_world(&world, &starts);
        let best = least_at(&world, &overlaid.distances(&from_zero(&starts)), &ends);
        let query = overlay.on_query(Query::from_any(&starts).to_any(&goals).within(range));
        let path = map.searcher().path(&if needs_sight { query.in_sight() } else { query }).unwrap();
        overlaid.check_path(path.as_ref(), &from_zero(&starts), &ends, best, seed);
        stopped_short += usize::from(path.is_some_and(|path| !goals.contains(&path.goal())));
    });
    assert!(stopped_short > 50, "{stopped_short}");
}

#[test]
fn many_threads_each_have_their_own() {
    let map = World::new((40, 40), vec![1.0; 1600]).map();
    std::thread::scope(|scope| {
        for extra in [1.0, 2.0, 3.0, 4.0] {
            let ditch = (0..40).map(move |row| ((row, 20), extra));
            let (map, query) = (&map, Query::from_any([(0, 0)]).to_any([(39, 39)]).penalty(ditch));
            scope.spawn(move || {
                (0..200).for_each(|_| assert_eq!(map.searcher().distance(&query), Ok(Some(78.0 + extra))))
            });
        }
    });
    assert_eq!(map.distance((0, 0), (39, 39)), Ok(Some(78.0)));
}

#[test]
fn an_agent_with_a_size_keeps_off_them_but_may_start() {
    for_seeds(200, |seed, rng| {
        let mut world = any_world_without_edges(rng);
        let agent = Agent::random(rng, &mut world);
        let mut map = agent.map(&world);
        let room: Vec<Cell> = world.free_cells().into_iter().filter(|&cell| map.cost(cell).is_some()).collect();
        if room.is_empty() || world.costs.len() > 1000 {
            return;
        }
        map.prepare().unwrap();
        let (start, avoid) = (pick(rng, &room), some_cells(rng, &world.free_cells()));
        let under: Vec<Cell> = agent.covers(&world, start).into_iter().map(|at| world.cell(at)).collect();
        let mut seen = World { costs: agent.sees(&with_walls(&world, &avoid, &under)), ..world.clone() };
        if seen.cost(point(start)) == WALL {
            seen.costs[world.shape.index(start).unwrap()] = map.cost(start).unwrap();
        }
        let found = map.searcher().field(&Query::from_any([start]).avoid(&avoid)).unwrap().into_distances();
        found
            .into_iter()
            .zip(seen.distances(&[(start, 0.0)]))
            .for_each(|(found, best)| assert_close(found, best, seed));
        assert!(map.is_prepared() && room.iter().all(|&cell| map.cost(cell).is_some()));
    });
}
