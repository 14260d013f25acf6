//! Walls for one question, against a map that has them for good.

use fewest::{Cell, Query, Rules};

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

#[test]
fn questions_in_turn_and_between_edits_agree_with_the_oracle() {
    for_seeds(200, |seed, rng| {
        let mut world = any_world(rng);
        let mut map = world.map();
        for round in 0..5 {
            let free = world.free_cells();
            let (starts, goals) = (some_cells(rng, &free), some_cells(rng, &free));
            let avoid = [some_cells(rng, &free), vec![starts[0], world.cell(any_point(rng, &world))]].concat();
            let walled = with_walls(&world, &avoid, &starts);
            let expected = walled.distances(&from_zero(&starts));
            let best = goals.iter().map(|&goal| expected[world.shape.index(goal).unwrap()]).fold(WALL, f64::min);
            let query = Query::from_any(&starts).to_any(&goals).avoid(&avoid);
            for (_, path) in every_way(&query, |query| map.searcher().path(query)) {
                walled.check_path(path.as_ref(), &from_zero(&starts), &goals, best, seed);
            }
            let under_rules = query.clone().rules(Rules::new().turn(0.0));
            assert_close(map.searcher().distance(&under_rules).unwrap().unwrap_or(WALL), best, seed);

            let own_row = with_walls(&world, &avoid, &starts[..1]).distances(&from_zero(&starts[..1]));
            for (cost, &goal) in map.matrix(&query).unwrap().into_iter().zip(&goals) {
                assert_close(cost.unwrap_or(WALL), own_row[world.shape.index(goal).unwrap()], seed);
            }
            let mut field = (round == 3).then(|| map.searcher().field(&query).unwrap());
            let least = map.searcher().corridor(&query).unwrap().into_iter().fold(WALL, f64::min);
            assert_close(least, best, seed);

            (0..rng.u8(..3)).for_each(|_| edit(&mut world, &mut map, rng, &[WALL, 1.0, 0.5]));
            if let Some(field) = field.as_mut().filter(|_| starts.iter().all(|&start| map.cost(start).is_some())) {
                field.repair(&map).unwrap();
                let expected = with_walls(&world, &avoid, &starts).distances(&from_zero(&starts));
                field.distances().iter().zip(expected).for_each(|(&found, best)| assert_close(found, best, seed));
            }
        }
    });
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
