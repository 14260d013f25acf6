//! Tile sweeps: sizes around the edges of tiles, every form of step, and any number of threads.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use fewest::{Cell, Error, Field, Map, Model, Moves, Query, Shape};

use crate::kernels::check_map;
use crate::methods::{assert_ran, recorded, take_ran};
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

const TILES: &str = "tile sweeps";
/// A tile has 30 cells a side, or 28 with 16 moves, and its window 32.
const SIDES: [usize; 16] = [16, 27, 28, 29, 30, 31, 32, 33, 55, 56, 57, 59, 60, 61, 62, 91];

fn with_any_steps(rng: &mut Rng, world: World) -> World {
    World {
        moves: pick(rng, &[Moves::Four, Moves::Eight, Moves::Eight, Moves::King, Moves::Sixteen]),
        corners: any_corners(rng),
        model: pick(rng, &[Model::Enter, Model::Mean]),
        spacing: pick(rng, &[[1.0; 3], [30.0; 3], [2.0, 3.0, 0.7]]),
        heights: (rng.u8(..5) == 0).then(|| (0..world.shape.cells()).map(|_| rng.f64() * 0.3).collect()),
        climbing: any_climbing(rng),
        ..world
    }
}

fn around_tile_edges(rng: &mut Rng) -> World {
    let shape = (pick(rng, &SIDES), pick(rng, &SIDES)).into();
    let kind = cost_kind(rng);
    let world = scatter(rng, shape, kind);
    let world = with_any_steps(rng, world);
    if rng.bool() { with_edges(rng, world) } else { world }
}

fn field(map: &Map, query: &Query, method: &str) -> Field {
    map.searcher().field(&query.clone().force(method).unwrap()).unwrap()
}

fn bits(field: &Field) -> Vec<u64> {
    field.distances().iter().map(|distance| distance.to_bits()).collect()
}

#[test]
fn sizes_around_the_edges_of_tiles_agree_with_the_oracle() {
    for_seeds(300, |seed, rng| {
        let world = around_tile_edges(rng);
        let mut map = world.map();
        if rng.bool() {
            map.prepare().unwrap();
        }
        check_map(&world, &map, rng, seed);
    });
    assert_ran([TILES, "tile sweeps with landmarks"]);
}

#[test]
fn spirals_that_cross_each_tile_many_times_agree_with_the_oracle() {
    for_seeds(30, |seed, rng| {
        let kind = cost_kind(rng);
        let world = spiral(pick(rng, &[29, 61, 95]), || kind(rng));
        let world = with_any_steps(rng, world);
        check_map(&world, &world.map(), rng, seed);
    });
    assert_ran([TILES]);
}

#[test]
fn inward_fields_with_limits_and_starting_costs_agree_with_the_oracle() {
    for_seeds(150, |seed, rng| {
        let world = around_tile_edges(rng);
        let goals = some_cells(rng, &world.free_cells());
        let goals: Vec<(Cell, f64)> = goals.into_iter().map(|goal| (goal, pick(rng, &[0.0, 0.0, 2.5]))).collect();
        let expected = world.distances_either_way(&goals, true);
        let limit = if rng.bool() { WALL } else { pick(rng, &expected) };
        let query = Query::from_any(goals.iter().map(|goal| goal.0)).start_costs(goals.iter().map(|goal| goal.1));
        let found = field(&world.map(), &query.inward().limit(limit), TILES);
        for (&found, expected) in found.distances().iter().zip(expected) {
            assert_close(found, if expected <= world.reach_of(limit) { expected } else { WALL }, seed);
        }
    });
}

/// Small integers, so that there are many ties and none is blurred by rounding.
#[test]
fn a_label_is_the_first_of_the_nearest_sources() {
    for_seeds(150, |seed, rng| {
        let shape = (pick(rng, &SIDES), pick(rng, &SIDES)).into();
        let scattered = scatter(rng, shape, |rng| rng.u8(1..=2).into());
        let world = World { moves: pick(rng, &[Moves::Four, Moves::King]), corners: any_corners(rng), ..scattered };
        let free = world.free_cells();
        let sources: Vec<Cell> = (0..rng.usize(2..9)).map(|_| pick(rng, &free)).collect();
        let is_inward = rng.bool();
        let each: Vec<_> = sources.iter().map(|&cell| world.distances_either_way(&[(cell, 0.0)], is_inward)).collect();
        let query = Query::from_any(&sources);
        let found = world.map().searcher().field(&if is_inward { query.inward() } else { query }).unwrap();
        for (index, &label) in found.labels().unwrap().iter().enumerate() {
            let least = each.iter().map(|distances| distances[index]).fold(WALL, f64::min);
            let first = each.iter().position(|distances| distances[index] == least).filter(|_| least < WALL);
            assert_eq!(usize::try_from(label).ok(), first, "seed {seed}, {}", shape.cell(index));
        }
    });
}

/// Far from where two sources' cells meet, labels are given a block at a time.
#[test]
fn labels_of_wide_catchments_name_a_nearest_source() {
    for_seeds(20, |seed, rng| {
        let shape = (rng.usize(130..200), rng.usize(130..200)).into();
        let scattered = scatter(rng, shape, |rng| 1.0 + rng.f64());
        let world = with_any_steps(rng, scattered);
        let free = world.free_cells();
        let sources = [0; 3].map(|_| pick(rng, &free));
        let each = sources.map(|cell| world.distances(&[(cell, 0.0)]));
        let found = world.map().searcher().field(&Query::from_any(sources)).unwrap();
        for (index, &label) in found.labels().unwrap().iter().enumerate() {
            let least = each.iter().map(|distances| distances[index]).fold(WALL, f64::min);
            assert_close(usize::try_from(label).map_or(WALL, |label| each[label][index]), least, seed);
        }
    });
}

/// Large enough for four threads.
fn large(rng: &mut Rng) -> World {
    let shape: Shape = (rng.usize(700..760), rng.usize(760..800)).into();
    let kinds: [fn(&mut Rng) -> f64; 3] =
        [|rng| 1.0 + rng.f64(), |rng| rng.f64() * f64::from(rng.u8(..2)), |rng| 10f64.powf(rng.f64() * 12.0)];
    let kind = pick(rng, &kinds);
    let world =
        World::new(shape, (0..shape.cells()).map(|_| if rng.u8(..9) == 0 { WALL } else { kind(rng) }).collect());
    World { heights: None, ..with_any_steps(rng, world) }
}

#[test]
fn any_number_of_threads_gives_the_bits_of_dijkstras_algorithm() {
    for_seeds(4, |seed, rng| {
        let world = large(rng);
        let map = world.map();
        let free = world.free_cells();
        let query = Query::from_any([0; 3].map(|_| pick(rng, &free))).inward();
        let expected = field(&map, &query.clone().threads(1), "Dijkstra's algorithm");
        for threads in [1, 2, 4] {
            let found = field(&map, &query.clone().threads(threads), TILES);
            assert!(bits(&found) == bits(&expected), "seed {seed}, {threads} threads");
            assert!(found.labels() == expected.labels(), "seed {seed}, {threads} threads");
            assert!(found.flow() == expected.flow(), "seed {seed}, {threads} threads");
        }
    });
}

#[test]
fn a_field_on_several_threads_reports_progress_and_can_be_stopped() {
    let map = World::new((1500, 1500), (0..2_250_000).map(|index| 1.5 + f64::from(index % 7)).collect()).map();
    let caller = std::thread::current().id();
    let stopping_at = |most: u64| {
        let done = Arc::new(AtomicU64::new(0));
        let reported = done.clone();
        let query = Query::from_any([(700, 700)]).threads(4).progress(move |cells| {
            assert_eq!(std::thread::current().id(), caller);
            assert!(reported.swap(cells, Relaxed) < cells);
            if cells < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (map.searcher().field(&recorded(&query)).err(), done.load(Relaxed))
    };
    let (error, whole) = stopping_at(u64::MAX);
    assert_eq!((error, take_ran()), (None, [TILES.into()].into()));
    assert!(whole > 1_000_000, "{whole}");
    assert_eq!(stopping_at(1).0, Some(Error::Stopped));
}

#[test]
fn the_planner_sweeps_open_ground_and_leaves_corridors_to_a_queue() {
    let mut rng = Rng::with_seed(0);
    let open = World::new((201, 201), (0..201 * 201).map(|_| 1.0 + rng.f64()).collect());
    for (world, expected) in [(open, TILES), (spiral(201, || 1.0 + rng.f64()), "Dijkstra's algorithm")] {
        world.map().searcher().field(&recorded(&Query::from_any([(0, 0)]))).unwrap();
        assert_eq!(take_ran(), [expected.into()].into());
    }
}

#[test]
fn small_integers_have_tiles_of_their_own_but_a_heuristic_leads_across_patches() {
    const IN_INTEGERS: &str = "tile sweeps in integers";
    let mut rng = Rng::with_seed(0);
    let patches = (0..200 * 200).map(|index| f64::from(1 + (index / 200 / 25 + index % 200 / 25) % 5)).collect();
    let noise = (0..200 * 200).map(|_| rng.u8(1..=5).into()).collect();
    for (costs, for_a_path) in [(patches, TILES), (noise, IN_INTEGERS)] {
        let map = World::new((200, 200), costs).map();
        let query = recorded(&Query::from_any([(0, 0)]));
        map.searcher().field(&query).unwrap();
        assert_eq!(take_ran(), [IN_INTEGERS.into()].into());
        map.searcher().path(&query.to_any([(199, 150)])).unwrap();
        assert_eq!(take_ran(), [for_a_path.into()].into());
    }
}
