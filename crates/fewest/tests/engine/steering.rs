//! What steers a long search: a field under turns, and landmarks that outlive edits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::{Model, Moves, Query, Rules};

use crate::kernels::check_map;
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

#[test]
fn a_path_with_turns_costs_what_a_search_without_a_heuristic_finds() {
    let steered = Arc::new(AtomicUsize::new(0));
    for_seeds(60, |seed, rng| {
        let kind = cost_kind(rng);
        let world = World {
            moves: pick(rng, &[Moves::Four, Moves::Eight, Moves::King]),
            corners: any_corners(rng),
            model: pick(rng, &[Model::Enter, Model::Mean]),
            ..scatter(rng, (24, 50).into(), kind)
        };
        let world = if rng.bool() { with_edges(rng, world) } else { world };
        let (map, free) = (world.map(), world.free_cells());
        let rules = pick(rng, &[Rules::new().turn(2.0), Rules::new().turn(0.7), Rules::new().run(3..=30)]);
        let count = steered.clone();
        let query = Query::from_any([pick(rng, &free)]).rules(rules);
        let query = query.explain(move |run| _ = count.fetch_add(run.reason().contains("steers").into(), Relaxed));
        let field = map.searcher().field(&query).unwrap();
        for goal in (0..4).map(|_| pick(rng, &free)) {
            let path = map.searcher().path(&query.clone().to_any([goal])).unwrap();
            assert_close(path.map_or(WALL, |path| path.cost()), field.distance(goal).unwrap_or(WALL), seed);
        }
    });
    assert!(steered.load(Relaxed) > 50);
}

#[test]
fn landmarks_last_until_a_cell_costs_less_than_it_did() {
    for_seeds(40, |seed, rng| {
        let moves = pick(rng, &[Moves::Four, Moves::Eight]);
        let mut world = World { moves, ..scatter(rng, (40, 45).into(), |rng| 1.0 + 3.0 * rng.f64()) };
        let (prepared, mut map) = (world.costs.clone(), world.map());
        map.prepare().unwrap();
        let free = world.free_cells();
        for round in 0..3 {
            for &cell in free.iter().skip(1).step_by(7) {
                let index = world.shape.index(cell).unwrap();
                world.costs[index] = prepared[index] + pick(rng, &[0.0, 0.5, 20.0, WALL]);
                map.set(cell, world.costs[index]).unwrap();
            }
            assert!(map.is_prepared(), "{seed}, {round}");
            check_map(&world, &map, rng, seed);
        }
        let mut fresh = world.map();
        fresh.prepare().unwrap();
        assert_eq!(map.index_bytes(), fresh.index_bytes());
        map.set(free[0], 0.9).unwrap();
        assert!(!map.is_prepared());
    });
}
