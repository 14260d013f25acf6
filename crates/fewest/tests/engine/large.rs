//! Maps past the sizes at which plans and memory change, and questions that must not grow with the map.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use fewest::{Cell, Error, Grid, Map, Moves, Query, Rules, Searcher, Workspace};

use crate::methods::{assert_ran, every_way, recorded, take_ran};
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

/// A small map in the last corner of a large one, whose other cells are free but walled off.
fn in_corner(small: &World, side: usize) -> (World, impl Fn(Cell) -> Cell + use<>) {
    let top = side - small.shape.rows();
    let left = side - small.shape.cols();
    let cost = |index: usize| match (index / side, index % side) {
        (row, col) if row >= top && col >= left => small.costs[(row - top) * small.shape.cols() + col - left],
        (row, col) if row + 1 >= top && col + 1 >= left => WALL,
        _ => 1.0,
    };
    let large = World { shape: (side, side).into(), costs: (0..side * side).map(cost).collect(), ..small.clone() };
    (large, move |cell: Cell| Cell::new(top + cell.row(), left + cell.col()))
}

#[test]
fn every_method_agrees_with_the_oracle_past_2_to_the_21_and_22_cells() {
    let kinds: [fn(&mut Rng) -> f64; 3] = [|_| 1.0, |rng| rng.u8(1..=2).into(), |rng| rng.u8(1..=9).into()];
    for side in [1450, 2050] {
        for (seed, kind) in (0..).zip(kinds) {
            let rng = &mut Rng::with_seed(seed);
            let small =
                World::new((60, 70), (0..4200).map(|_| if rng.u8(..5) == 0 { WALL } else { kind(rng) }).collect());
            let (large, moved) = in_corner(&small, side);
            let mut map = large.map();
            if seed != 2 {
                map.prepare().unwrap();
            }
            let mut searcher = map.searcher();
            let free = small.free_cells();
            for _ in 0..3 {
                let [start, goal] = [pick(rng, &free), pick(rng, &free)];
                let expected = small.distances(&[(start, 0.0)]);
                let best = expected[small.shape.index(goal).unwrap()];
                let query = Query::from_any([moved(start)]).to_any([moved(goal)]);
                for (_, path) in every_way(&query, |query| searcher.path(query)) {
                    large.check_path(path.as_ref(), &[(moved(start), 0.0)], &[moved(goal)], best, seed);
                }
                for (method, cost) in every_way(&query, |query| searcher.distance(query)) {
                    assert_close(cost.unwrap_or(WALL), best, (seed, method));
                }
                for (method, cost) in every_way(&query, |query| Ok(searcher.field(query)?.distance(moved(goal)))) {
                    assert_close(cost.unwrap_or(WALL), best, (seed, method));
                }
            }
        }
        // Those two are for small maps, and for volumes.
        let suits_large_maps = |name: &&str| !name.ends_with("by rows") && *name != "brick sweeps";
        assert_ran(crate::methods::over_cells().filter(suits_large_maps));
    }
}

#[test]
fn past_2_to_the_22_cells_a_cost_alone_is_found_in_the_least_memory() {
    for (side, expected) in [(2048, "Hadlock's algorithm"), (2049, "breadth-first search")] {
        let map = Map::builder(Grid::from_bytes((side, side), vec![1; side * side]).unwrap()).build().unwrap();
        let cost = map.searcher().distance(&recorded(&Query::from_any([(0, 0)]).to_any([(300, 200)])));
        assert_eq!((cost, take_ran()), (Ok(Some(500.0)), [expected.into()].into()));
    }
}

/// The answer, and the cells that all its methods touched.
fn with_work<T>(map: &Map, query: Query, ask: impl FnOnce(&mut Searcher, &Query) -> Result<T, Error>) -> (T, u64) {
    let work = Arc::new(AtomicU64::new(0));
    let counted = work.clone();
    let query = query.explain(move |run| _ = counted.fetch_add(run.cells(), Relaxed));
    (ask(&mut map.searcher(), &query).unwrap(), work.load(Relaxed))
}

#[test]
fn a_short_path_with_turns_on_a_vast_map_touches_few_states() {
    let map = Map::builder(Grid::from_bytes((10_000, 10_000), vec![1; 100_000_000]).unwrap()).build().unwrap();
    let query = Query::from_any([(5000, 5000)]).to_any([(5005, 5005)]);
    let pickups = (1..6).map(|step| (5000, 5000 + step));
    for (rules, cost) in [
        (Rules::new().turn(3.0), 13.0),
        (Rules::new().turn(0.5), 10.5),
        (Rules::new().turn(3.0).collect(pickups).break_walls(3), 13.0),
    ] {
        let (path, work) = with_work(&map, query.clone().rules(rules), |searcher, query| searcher.path(query));
        assert_eq!(path.map(|path| (path.cost(), path.cells().len())), Some((cost, 11)));
        assert!(work < 10_000, "{work}");
    }
}

#[test]
fn local_questions_touch_few_cells_of_a_large_map() {
    let mut rng = Rng::with_seed(1);
    let world =
        World { moves: Moves::Eight, ..World::new((1000, 1000), (0..1_000_000).map(|_| 1.0 + rng.f64()).collect()) };
    let mut map = world.map();
    map.set((500, 503), WALL).unwrap();
    let from_middle = Query::from_any([(500, 500)]);
    let nearby: Vec<Cell> = (0..30).map(|index| Cell::new(480 + index, 490 + index * 7 % 10)).collect();

    let (path, closest) =
        with_work(&map, from_middle.clone().to_any([(500, 503)]).closest(), |searcher, query| searcher.path(query));
    assert_eq!(path.unwrap().goal(), Cell::new(500, 502));
    let in_range = |query: Query| with_work(&map, query.limit(5.0), |searcher, query| searcher.in_range(query)).1;
    let inward = in_range(from_middle.clone().inward());
    let turning = in_range(from_middle.rules(Rules::new().turn(1.0)));
    let (_, matrix) = with_work(&map, Query::from_any(&nearby).to_any(&nearby), |_, query| map.matrix(query));
    for work in [closest, inward, turning, matrix / 30] {
        assert!((1..10_000).contains(&work), "{:?}", [closest, inward, turning, matrix]);
    }
}

#[test]
fn one_workspace_serves_maps_of_any_size_and_outlives_a_panic() {
    let mut workspace = Workspace::new();
    let long = World::new((600, 600), (0..360_000).map(|index| 1.5 + f64::from(index % 7)).collect()).map();
    for_seeds(60, |seed, rng| {
        if seed % 20 == 0 {
            let query =
                Query::from_any([(0, 0)]).to_any([(599, 599)]).progress(|_| std::panic::resume_unwind(Box::new(())));
            let search = std::panic::AssertUnwindSafe(|| long.searcher_in(&mut workspace).path(&query));
            assert!(std::panic::catch_unwind(search).is_err());
        }
        let world = any_world(rng);
        let free = world.free_cells();
        let [start, goal] = [pick(rng, &free), pick(rng, &free)];
        let path = world.map().searcher_in(&mut workspace).path(&Query::from_any([start]).to_any([goal])).unwrap();
        let best = world.distances(&[(start, 0.0)])[world.shape.index(goal).unwrap()];
        world.check_path(path.as_ref(), &[(start, 0.0)], &[goal], best, seed);
    });
}
