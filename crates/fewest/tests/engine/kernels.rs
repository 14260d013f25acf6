//! Every kernel against the oracle, through the public calls.

use fastrand::Rng;
use fewest::{Cell, Lift, Query};

use crate::methods::{AROUND_EDGES, assert_ran, every_way, over_cells};
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

/// Asks for a field, paths and distances, with random ends, starting costs and limits, of every method that
/// is eligible.
fn check_world(world: &World, rng: &mut Rng, seed: u64) {
    let mut map = world.map();
    if rng.u8(..3) == 0 {
        map.prepare().unwrap();
    }
    check_map(world, &map, rng, seed);
}

pub fn check_map(world: &World, map: &fewest::Map, rng: &mut Rng, seed: u64) {
    let free = world.free_cells();
    let mut searcher = map.searcher();
    let cells = some_cells(rng, &free);
    let head_start = pick(rng, &[0.0, 0.0, 0.0, 1.0]);
    let starts: Vec<(Cell, f64)> = cells.iter().map(|&cell| (cell, head_start * f64::from(rng.u8(..9)))).collect();
    let mut expected = world.distances(&starts);
    let mut query = Query::from_any(&cells).start_costs(starts.iter().map(|start| start.1));
    if rng.u8(..4) == 0 {
        let limit = pick(rng, &expected);
        let reach = world.reach_of(limit);
        expected.iter_mut().filter(|distance| **distance > reach).for_each(|distance| *distance = WALL);
        query = query.limit(limit);
    }
    let expected_at = |cell: Cell| expected[world.shape.index(cell).unwrap()];

    let fields = every_way(&query, |query| searcher.field(query));
    for (method, field) in &fields {
        for (index, (&found, &expected)) in field.distances().iter().zip(&expected).enumerate() {
            assert_close(found, expected, (seed, method, world.shape.cell(index)));
        }
    }
    let (_, field) = &fields[0];
    // Before all its labels are known, a field finds those of a path alone.
    let unlabelled = field.clone();
    assert!(
        field.labels().unwrap().iter().zip(&expected).all(|(&label, &distance)| (label >= 0) == (distance < WALL)),
        "seed {seed}"
    );
    for _ in 0..4 {
        let cell = pick(rng, &free);
        let labelled: Vec<_> = field.label(cell).unwrap().map(|label| starts[label]).into_iter().collect();
        world.check_path(field.path_to(cell).unwrap().as_ref(), &labelled, &[cell], expected_at(cell), seed);
        assert_eq!(unlabelled.path_to(cell), field.path_to(cell), "seed {seed}");

        let goals = some_cells(rng, &free);
        let best = goals.iter().map(|&goal| expected_at(goal)).fold(WALL, f64::min);
        let query = query.clone().to_any(&goals);
        for (method, cost) in every_way(&query, |query| searcher.distance(query)) {
            assert_close(cost.unwrap_or(WALL), best, (seed, method, map, &query));
        }
        for (_, path) in every_way(&query, |query| searcher.path(query)) {
            world.check_path(path.as_ref(), &starts, &goals, best, seed);
            if let Some(path) = path {
                assert_eq!(
                    (starts[path.start_index()], goals[path.goal_index().unwrap()]),
                    ((path.start(), path.costs()[0]), path.goal())
                );
            }
        }
    }
}

#[test]
fn random_maps_agree_with_the_oracle() {
    for_seeds(1500, |seed, rng| check_world(&any_world(rng), rng, seed));
    assert_ran(over_cells().chain([AROUND_EDGES]));
}

#[test]
fn every_size_around_the_tile_edges_agrees_with_the_oracle() {
    let sides = [7, 8, 9, 63, 64, 65];
    for_seeds(3 * 36, |seed, rng| {
        let kinds: [fn(&mut Rng) -> f64; 3] = [|_| 1.0, |rng| rng.u8(1..=2).into(), |rng| rng.u8(0..=9).into()];
        let shape = (sides[seed as usize % 6], sides[seed as usize / 6 % 6]).into();
        check_world(&scatter(rng, shape, kinds[seed as usize / 36 % 3]), rng, seed);
    });
}

#[test]
fn spirals_and_strips_outlast_every_counter() {
    for_seeds(60, |seed, rng| {
        let kind = cost_kind(rng);
        let world = match seed % 3 {
            0 => spiral(101, || kind(rng)),
            1 => World::new((1, 20_000), (0..20_000).map(|_| kind(rng)).collect()),
            _ => World::new((3000, 1), (0..3000).map(|_| kind(rng)).collect()),
        };
        check_world(&world, rng, seed);
    });
}

#[test]
fn long_halls_outlast_the_counter_of_rounds() {
    for (seed, cols) in [65_406, 65_407, 65_408, 66_000].into_iter().enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let world = World::new((3, cols), (0..3 * cols).map(|_| rng.u8(1..=1 + seed as u8 / 3).into()).collect());
        assert!(world.map().field([(0, 0)]).unwrap().distances() == world.distances(&from_zero(&[Cell::new(0, 0)])));
    }
}

#[test]
fn volumes_with_wide_fronts_agree_with_the_oracle() {
    for_seeds(2, |seed, rng| {
        let world = World::new((40, 40, 40), (0..64_000).map(|_| 1.0 + rng.f64()).collect());
        let (map, free) = (world.map(), world.free_cells());
        let starts: Vec<Cell> = (0..50).map(|_| pick(rng, &free)).collect();
        for (&found, expected) in
            map.field(&starts).unwrap().distances().iter().zip(world.distances(&from_zero(&starts)))
        {
            assert_close(found, expected, seed);
        }
    });
}

#[test]
fn regions_are_counted_as_the_oracle_finds_them() {
    for_seeds(200, |seed, rng| {
        let world = any_world(rng);
        if world.shape.cells() > 300 {
            return;
        }
        let (mut left, mut regions) = (world.free_cells(), 0);
        while let Some(first) = left.pop() {
            let mut open = vec![first];
            while let Some(cell) = open.pop() {
                open.extend(left.extract_if(.., |&mut other| {
                    world.move_cost(cell, other).min(world.move_cost(other, cell)) < WALL
                }));
            }
            regions += 1;
        }
        assert_eq!(world.map().regions(), Ok(regions), "seed {seed}");
    });
}

/// Bellman and Ford's algorithm, with the cost of a press from its length.
fn lift_oracle(jumps: &[u32], start: usize, price: impl Fn(u64) -> u64) -> Vec<Option<u64>> {
    let mut distances = vec![None; jumps.len()];
    distances[start - 1] = Some(0);
    loop {
        let before = distances.clone();
        for (floor, &jump) in jumps.iter().enumerate() {
            let Some(through) = before[floor].map(|distance| distance + price(jump.into())) else { continue };
            for next in [floor.checked_sub(jump as usize), Some(floor + jump as usize)].into_iter().flatten() {
                if let Some(known) = distances.get_mut(next) {
                    *known = Some(known.unwrap_or(u64::MAX).min(through));
                }
            }
        }
        if before == distances {
            return distances;
        }
    }
}

#[test]
fn lifts_agree_with_the_oracle() {
    for_seeds(600, |seed, rng| {
        let (floors, longest) = (pick(rng, &[1, 2, 9, 64, 200, 254, 255, 256, 257, 700]), pick(rng, &[1, 3, 60, 300]));
        let jumps: Vec<u32> =
            (0..floors).map(|_| if rng.u8(..50) == 0 { u32::MAX } else { rng.u32(..=longest) }).collect();
        let (lift, start, goal) = (Lift::new(&jumps).unwrap(), rng.usize(1..=floors), rng.usize(1..=floors));
        let (press, floor) = pick(rng, &[(1, 0), (1, 0), (0, 1), (3, 2), (0, 0)]);
        let (lift, price) = (lift.costs(press as f64, floor as f64).unwrap(), |jump| press + floor * jump);
        let expected: Vec<f64> =
            lift_oracle(&jumps, start, price).into_iter().map(|cost| cost.map_or(WALL, |cost| cost as f64)).collect();
        assert_eq!(lift.field(start).unwrap(), expected, "seed {seed}");
        assert_eq!(lift.distance(start, goal).unwrap().unwrap_or(WALL), expected[goal - 1], "seed {seed}");
        let walked = lift.path(start, goal).unwrap().map_or(WALL, |path| {
            assert_eq!((path[0], path[path.len() - 1]), (start, goal));
            assert!(
                path.windows(2).all(|press| press[0].abs_diff(press[1]) == jumps[press[0] - 1] as usize),
                "seed {seed}"
            );
            path.windows(2).map(|press| price(jumps[press[0] - 1].into())).sum::<u64>() as f64
        });
        assert_eq!(walked, expected[goal - 1], "seed {seed}");
    });
}

#[test]
fn inward_fields_and_corridors_agree_with_the_oracle() {
    for_seeds(400, |seed, rng| {
        let world = any_world(rng);
        let (map, free) = (world.map(), world.free_cells());
        let (starts, goals, cell) = (some_cells(rng, &free), some_cells(rng, &free), pick(rng, &free));
        let (there, on) = (world.distances(&from_zero(&starts)), world.distances_either_way(&from_zero(&goals), true));
        let field = map.searcher().field(&Query::from_any(&goals).inward()).unwrap();
        let corridor = map.searcher().corridor(&Query::from_any(&starts).to_any(&goals)).unwrap();
        let within = every_way(&Query::from_any(&goals).inward(), |query| map.searcher().in_range(query));
        for (method, within) in within {
            assert_eq!(within.len(), on.iter().filter(|&&distance| distance < WALL).count(), "seed {seed}, {method}");
            within
                .iter()
                .for_each(|&(cell, cost)| assert_close(cost, on[world.shape.index(cell).unwrap()], (seed, method)));
        }
        for index in 0..on.len() {
            assert_close(field.distances()[index], on[index], seed);
            assert_close(corridor[index], there[index] + on[index], seed);
        }
        let nearest: Vec<Cell> = field.label(cell).unwrap().map(|label| goals[label]).into_iter().collect();
        for form in ["pairs", "rows", "columns"] {
            let costs = map.matrix(&Query::from_any([cell]).to_any(&goals).force(form).unwrap()).unwrap();
            assert_close(
                costs.into_iter().flatten().fold(WALL, f64::min),
                on[world.shape.index(cell).unwrap()],
                (seed, form),
            );
        }
        world.check_path(
            field.path_to(cell).unwrap().as_ref(),
            &[(cell, 0.0)],
            &nearest,
            on[world.shape.index(cell).unwrap()],
            seed,
        );
    });
}
