//! Many stops and many keys, past what the brute force of rules can reach.

use std::collections::BTreeMap;

use fastrand::Rng;
use fewest::{Cell, ErrorKind, Grid, Map, Query, Rules};

use crate::oracle::*;
use crate::worlds::*;

/// Held and Karp's table of the best path through each set that ends at each stop.
fn best_order(from_start: &[f64], between: &[Vec<f64>], to_end: &[f64]) -> f64 {
    let count = between.len();
    let mut best = vec![vec![WALL; count]; 1 << count];
    (0..count).for_each(|stop| best[1 << stop][stop] = from_start[stop]);
    for set in 1..best.len() {
        for (last, next) in
            (0..count * count).map(|pair| (pair / count, pair % count)).filter(|(_, next)| set >> next & 1 == 0)
        {
            best[set | 1 << next][next] = best[set | 1 << next][next].min(best[set][last] + between[last][next]);
        }
    }
    best[best.len() - 1].iter().zip(to_end).map(|(so_far, rest)| so_far + rest).fold(WALL, f64::min)
}

#[test]
fn the_best_order_agrees_with_the_table_of_all_sets() {
    let mut solved = 0;
    for_seeds(150, |seed, rng| {
        let world = any_world(rng);
        let start = pick(rng, &world.free_cells());
        let from_start = world.distances(&[(start, 0.0)]);
        let index = |cell: Cell| world.shape.index(cell).unwrap();
        let reached: Vec<Cell> =
            world.free_cells().into_iter().filter(|&cell| from_start[index(cell)] < WALL).collect();
        let stops: Vec<Cell> = (0..if seed < 3 { 16 } else { rng.usize(1..12) }).map(|_| pick(rng, &reached)).collect();
        let goals = if rng.bool() { Vec::new() } else { some_cells(rng, &reached) };

        let fields: Vec<Vec<f64>> = stops.iter().map(|&stop| world.distances(&[(stop, 0.0)])).collect();
        let at_stops = |field: &Vec<f64>| stops.iter().map(|&stop| field[index(stop)]).collect::<Vec<_>>();
        let to_end = |field: &Vec<f64>| goals.iter().map(|&goal| field[index(goal)]).reduce(f64::min).unwrap_or(0.0);
        let (between, to_end): (Vec<_>, Vec<_>) = fields.iter().map(|field| (at_stops(field), to_end(field))).unzip();
        let legs = (1..stops.len()).map(|stop| between[stop - 1][stop]);
        let in_turn = from_start[index(stops[0])] + legs.sum::<f64>() + to_end[stops.len() - 1];
        let best = best_order(&at_stops(&from_start), &between, &to_end);

        for (rules, expected) in [(Rules::new().via(&stops), in_turn), (Rules::new().via(&stops).any_order(), best)] {
            let path = world.map().searcher().path(&Query::from_any([start]).to_any(&goals).rules(rules)).unwrap();
            world.check_path(
                path.as_ref(),
                &[(start, 0.0)],
                if goals.is_empty() { &stops } else { &goals },
                expected,
                seed,
            );
            assert!(path.iter().all(|path| stops.iter().all(|stop| path.cells().contains(stop))), "seed {seed}");
            solved += usize::from(path.is_some());
        }
    });
    assert!(solved > 200);
}

/// Corridors with no loops, and their cells in the order that they were dug.
fn maze(rng: &mut Rng, side: usize) -> (World, Vec<Cell>) {
    let mut world = World::new((side, side), vec![WALL; side * side]);
    let mut dug = Vec::new();
    let middle = (side as i64 / 2) | 1;
    let mut open = vec![[[0, middle, middle]; 2]];
    while let Some([passage, room]) = open.pop() {
        if world.index(room).is_some() && world.cost(room) == WALL {
            for at in [passage, room] {
                world.costs[at[1] as usize * side + at[2] as usize] = 1.0;
            }
            dug.push(world.cell(room));
            let mut ways = [[0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
            rng.shuffle(&mut ways);
            open.extend(ways.map(|way| [plus(room, way), plus(room, plus(way, way))]));
        }
    }
    (world, dug)
}

/// Remembers the best way on from each key with each set held. In a maze with no loops, there is one way to each key.
struct Vault {
    /// From each key and then the start, to each key: the steps, and the keys that lie or are needed on the way.
    ways: Vec<Vec<(f64, u32)>>,
    best: BTreeMap<(usize, u32), f64>,
}

impl Vault {
    fn solve(&mut self, at: usize, held: u32) -> f64 {
        let keys = self.ways.len() - 1;
        if let Some(known) = self.best.get(&(at, held)).copied().or((held.count_ones() as usize == keys).then_some(0.0))
        {
            return known;
        }
        let mut best = WALL;
        for key in (0..keys).filter(|key| held >> key & 1 == 0) {
            let (steps, needs) = self.ways[at][key];
            if needs & !held == 0 {
                best = best.min(steps + self.solve(key, held | 1 << key));
            }
        }
        self.best.insert((at, held), best);
        best
    }
}

#[test]
fn a_maze_of_81_by_81_with_26_keys_and_doors() {
    for_seeds(4, |seed, rng| {
        let (world, dug) = maze(rng, 81);
        let mut rooms = rng.choose_multiple(1..dug.len(), 52);
        rooms.sort_unstable();
        // Each key was dug before its door, so all can be had.
        let (mut keys, mut doors) = (Vec::new(), Vec::new());
        for room in rooms {
            let is_key = keys.len() < 26 && (keys.len() == doors.len() || rng.u8(..3) > 0);
            if is_key { &mut keys } else { &mut doors }.push(dug[room]);
        }
        let map = world.map();
        let bit = |cell: &Cell| {
            [&keys, &doors].iter().find_map(|all| all.iter().position(|own| own == cell)).map_or(0, |key| 1 << key)
        };
        let way = |from: Cell, to: Cell| {
            let path = map.path(from, to).unwrap().unwrap();
            (path.cost(), path.cells().iter().filter(|&&cell| cell != to).fold(0, |bits, cell| bits | bit(cell)))
        };
        let ways = keys.iter().chain(&dug[..1]).map(|&from| keys.iter().map(|&to| way(from, to)).collect()).collect();
        let best = Vault { ways, best: BTreeMap::new() }.solve(26, 0);

        let rules =
            doors.iter().zip(&keys).fold(Rules::new().collect(&keys), |rules, (door, key)| rules.door([door], [key]));
        let path = map.searcher().path(&Query::from_any(&dug[..1]).rules(rules)).unwrap().unwrap();
        world.check_path(Some(&path), &from_zero(&dug[..1]), &keys, best, seed);
        let first_visit = |cell: &Cell| path.cells().iter().position(|own| own == cell);
        assert!(
            keys.iter()
                .zip(&doors)
                .all(|(key, door)| first_visit(key).unwrap() < first_visit(door).unwrap_or(usize::MAX))
        );
    });
}

#[test]
fn more_stops_than_can_be_ordered_are_refused_with_what_to_do() {
    let map = Map::builder(Grid::new((30, 30), &[1; 900]).unwrap()).build().unwrap();
    let ask = |rules| map.searcher().distance(&Query::from_any([(0, 0)]).rules(rules));
    let stops = |count: usize| (0..count).map(|stop| (stop / 5 * 5, stop % 5 * 5));
    assert_eq!(ask(Rules::new().via(stops(20)).any_order()), Ok(Some(95.0)));
    assert_eq!(ask(Rules::new().via(stops(30))), Ok(Some(6.0 * 20.0 + 5.0 * 25.0)));
    let error = ask(Rules::new().via(stops(21)).any_order()).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("give them in an order"));
}
