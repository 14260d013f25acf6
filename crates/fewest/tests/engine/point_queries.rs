//! Jump point search, the indexes and their files, and batches.

use fastrand::Rng;
use fewest::{Cell, Error, Grid, Map, Moves, Query, Rules};

use crate::kernels::check_map;
use crate::methods::{recorded, take_ran};
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

const HIERARCHY: &str = "contraction hierarchy";

fn one_cost_world(rng: &mut Rng) -> World {
    let shape = pick(rng, &[(70, 130), (130, 70), (20, 20), (9, 9), (1, 200), (3, 300)]).into();
    let shape = if rng.bool() { flat_shape(rng) } else { shape };
    let moves = pick(rng, &[Moves::Four, Moves::Eight, Moves::Eight, Moves::King]);
    World { moves, corners: any_corners(rng), ..scatter(rng, shape, |_| 1.0) }
}

#[test]
fn maps_of_one_cost_agree_with_the_oracle_with_and_without_an_index() {
    for_seeds(300, |seed, rng| {
        let world = one_cost_world(rng);
        let (plain, mut prepared, free) = (world.map(), world.map(), world.free_cells());
        prepared.prepare().unwrap();
        let start = pick(rng, &free);
        let expected = world.distances(&from_zero(&[start]));
        for goal in (0..30).map(|_| pick(rng, &free)) {
            let best = expected[world.shape.index(goal).unwrap()];
            for map in [&plain, &prepared] {
                world.check_path(map.path(start, goal).unwrap().as_ref(), &[(start, 0.0)], &[goal], best, seed);
                assert_close(map.distance(start, goal).unwrap().unwrap_or(WALL), best, seed);
            }
            let climbed = Query::from_any([start]).to_any([goal]).force(HIERARCHY).unwrap();
            world.check_path(
                prepared.searcher().path(&climbed).unwrap().as_ref(),
                &[(start, 0.0)],
                &[goal],
                best,
                seed,
            );
            assert_eq!(plain.distance(start, goal), prepared.distance(start, goal), "seed {seed}");
        }
        check_map(&world, pick(rng, &[&plain, &prepared]), rng, seed);
    });
}

/// Among many scattered walls a climb is long, however close the ends are.
#[test]
fn a_hierarchy_leaves_close_ends_to_a_plain_search_until_that_takes_too_long() {
    let rng = &mut Rng::with_seed(0);
    let mut cost = |row: usize, col: usize| match (row, col) {
        (10.., 100) => WALL,
        (..10, _) | (_, 99 | 101) | (190.., _) => 1.0,
        _ if rng.u8(..4) == 0 => WALL,
        _ => 1.0,
    };
    let costs = (0..200 * 200).map(|index| cost(index / 200, index % 200)).collect();
    let world = World { moves: Moves::Eight, ..World::new((200, 200), costs) };
    let [mut prepared, mut loaded] = [world.map(), world.map()];
    prepared.prepare().unwrap();
    loaded.load_index(&saved(&world)).unwrap();
    let cases: [((usize, usize), &[&str]); 3] =
        [((197, 97), &["jump point search"]), ((195, 101), &[HIERARCHY, "jump point search"]), ((0, 0), &[HIERARCHY])];
    for (goal, expected) in cases {
        let (start, goal) = (Cell::new(195, 99), Cell::from(goal));
        let best = world.distances(&from_zero(&[start]))[world.shape.index(goal).unwrap()];
        for map in [&prepared, &loaded] {
            let path = map.searcher().path(&recorded(&Query::from_any([start]).to_any([goal]))).unwrap();
            world.check_path(path.as_ref(), &[(start, 0.0)], &[goal], best, 0);
            assert_eq!(Vec::from_iter(take_ran()), expected, "to {goal}");
        }
    }
}

fn saved(world: &World) -> Vec<u8> {
    let mut map = world.map();
    map.prepare().unwrap();
    map.index_bytes().unwrap().unwrap()
}

#[test]
fn an_index_is_the_same_every_time_and_loads_whole() {
    for_seeds(150, |seed, rng| {
        let world = if seed % 2 == 0 { any_world(rng) } else { one_cost_world(rng) };
        let (bytes, mut map) = (saved(&world), world.map());
        map.load_index(&bytes).unwrap();
        assert!(bytes == saved(&world) && Ok(Some(bytes)) == map.index_bytes(), "seed {seed}");
        check_map(&world, &map, rng, seed);
    });
}

#[test]
fn an_index_with_a_core_agrees_with_the_oracle() {
    for_seeds(2, |seed, rng| {
        let costs = (0..150 * 150).map(|_| if rng.u8(..12) == 0 { WALL } else { 1.0 }).collect();
        let world = World { moves: Moves::Eight, ..World::new((150, 150), costs) };
        let (bytes, mut map) = (saved(&world), world.map());
        let word = |start: usize| u32::from_le_bytes(bytes[start..start + 4].try_into().unwrap());
        let last_end = 32 + 8 * word(32) as usize;
        assert!(word(last_end) > word(last_end - 4), "the highest node has links only in a core");
        map.load_index(&bytes).unwrap();
        (0..20).for_each(|_| check_map(&world, &map, rng, seed));
    });
}

/// The maps of the kept files: one for each kind of index.
fn kept_worlds() -> [World; 2] {
    [1, 3].map(|kinds| {
        let cost = |index: u32| if index * index % 11 == 3 { WALL } else { f64::from(1 + index % kinds) };
        World { moves: Moves::Eight, ..World::new((7, 9), (0..63).map(cost).collect()) }
    })
}

#[test]
fn version_1_files_still_open() {
    let files: [&[u8]; 2] = [include_bytes!("v1-hierarchy.index"), include_bytes!("v1-landmarks.index")];
    for (world, bytes) in kept_worlds().iter().zip(files) {
        let mut map = world.map();
        map.load_index(bytes).unwrap();
        for_seeds(50, |seed, rng| check_map(world, &map, rng, seed));
    }
}

#[test]
fn a_bad_index_is_refused_with_its_cause() {
    for world in kept_worlds() {
        let (bytes, mut map) = (saved(&world), world.map());

        let refusal = |map: &mut Map, bytes: &[u8]| match map.load_index(bytes) {
            Err(Error::BadIndex(cause)) if !map.is_prepared() => cause,
            other => panic!("{other:?}"),
        };
        for place in 0..bytes.len() {
            assert!(refusal(&mut map, &bytes[..place]).contains("cut off"));
            let mut damaged = bytes.clone();
            damaged[place] ^= 4;
            let causes: &[_] = match place {
                0..8 => &["not an index"],
                8..12 => &["newer release"],
                16..24 => &["cut off", "damaged"],
                _ => &["damaged"],
            };
            assert!(causes.iter().any(|cause| refusal(&mut map, &damaged).contains(cause)), "byte {place}");
        }
        let mut opened = world.clone();
        opened.costs[5] = 1.0;
        for other in
            [opened, World { corners: fewest::Corners::One, ..world.clone() }, World { spacing: [2.0; 3], ..world }]
        {
            assert!(refusal(&mut other.map(), &bytes).contains("another map"));
        }
    }
}

#[test]
fn batches_and_matrices_agree_with_the_oracle() {
    for_seeds(100, |seed, rng| {
        let world = any_world(rng);
        let mut map = world.map();
        if rng.bool() {
            map.prepare().unwrap();
        }
        let free = world.free_cells();
        let [starts, goals]: [Vec<Cell>; 2] =
            [(); 2].map(|()| (0..pick(rng, &[0, 1, 2, 20])).map(|_| pick(rng, &free)).collect());
        let fields: Vec<Vec<f64>> = starts.iter().map(|&start| world.distances(&[(start, 0.0)])).collect();
        let best = |row: usize, col: usize| fields[row][world.shape.index(goals[col]).unwrap()];

        let query = Query::from_any(&starts).to_any(&goals);
        let forms = ["pairs", "rows", "columns"].map(|form| query.clone().force(form).unwrap());
        for query in forms.iter().chain([&query, &query.clone().rules(Rules::new().turn(0.0))]) {
            let matrix = map.matrix(query).unwrap();
            assert_eq!(matrix.len(), starts.len() * goals.len());
            for (pair, cost) in matrix.into_iter().enumerate() {
                assert_close(cost.unwrap_or(WALL), best(pair / goals.len(), pair % goals.len()), seed);
            }
        }

        let count = starts.len().min(goals.len());
        let query = Query::from_any(&starts[..count]).to_any(&goals[..count]);
        let distances = map.distances(&query).unwrap();
        let paths = map.paths(&query).unwrap();
        assert_eq!((distances.len(), paths.len()), (count, count));
        for pair in 0..count {
            assert_close(distances[pair].unwrap_or(WALL), best(pair, pair), seed);
            world.check_path(paths[pair].as_ref(), &[(starts[pair], 0.0)], &[goals[pair]], best(pair, pair), seed);
        }
    });
}

#[test]
fn no_path_across_regions_soon_takes_no_search() {
    let costs: Vec<f64> =
        (0..1_000_000).map(|index| if index % 1000 == 900 { WALL } else { 1.5 + f64::from(index % 2) }).collect();
    let map = Map::builder(Grid::new((1000, 1000), &costs).unwrap()).build().unwrap();
    let query = Query::from_any([(0, 0)]).to_any([(0, 999)]);
    let impatient = query.clone().progress(|_| std::ops::ControlFlow::Break(()));
    assert_eq!(map.searcher().distance(&impatient), Err(Error::Stopped));
    (0..2).for_each(|_| assert_eq!(map.searcher().distance(&query), Ok(None)));
    assert_eq!(map.searcher().distance(&impatient), Ok(None));
}
