//! Edits, repairs, flows, snapping and agents with a size.

use fastrand::Rng;
use fewest::{Cell, Error, Field, Grid, Map, Moves, Query, Rules};

use crate::kernels::check_map;
use crate::oracle::*;
use crate::worlds::*;

fn cells(world: &World) -> impl Iterator<Item = Cell> + use<> {
    let shape = world.shape;
    (0..shape.cells()).map(move |index| shape.cell(index))
}

/// Changes both alike, and leaves some cell free.
pub fn edit(world: &mut World, map: &mut Map, rng: &mut Rng, costs: &[f64]) {
    let has_edges = world.edges.wrap.is_some() || !world.edges.fences.is_empty() || world.costs.len() % 5 == 1;
    match rng.u8(..6) {
        0 | 1 if has_edges => edit_edge(world, map, rng),
        2 => edit_many(world, map, rng, costs),
        _ => edit_box(world, map, rng, costs),
    }
}

fn edit_edge(world: &mut World, map: &mut Map, rng: &mut Rng) {
    let takes_fences = !world.has_shifted_lines() || (map.size(), map.radius(), map.clearance().0) == (1, 0.0, 0.0);
    if rng.u8(..3) == 0 {
        let standing = rng.choice(&world.edges.portals).map(|&(from, to, _)| [from, to]).filter(|_| rng.bool());
        let [from, to] = standing.unwrap_or_else(|| [any_point(rng, world), any_point(rng, world)]);
        let cost = pick(rng, &[None, Some(0.0), Some(2.0), Some(0.25)]);
        world.edges.portals.retain(|portal| (portal.0, portal.1) != (from, to));
        world.edges.portals.extend(cost.filter(|_| from != to).map(|cost| (from, to, cost)));
        map.set_portal(world.cell(from), world.cell(to), cost).unwrap();
    } else if rng.bool() && takes_fences {
        let standing = rng.choice(&world.edges.fences).copied().filter(|_| rng.bool());
        let Some(ends @ [a, b]) = standing.or_else(|| any_side(rng, world)) else { return };
        let stands = !world.edges.fences.remove(&ends) && world.edges.fences.insert(ends);
        map.set_fence(world.cell(b), world.cell(a), stands).unwrap();
    } else {
        let priced = rng.choice(world.edges.costs.keys()).copied().filter(|_| rng.bool());
        let Some(ends @ [from, to]) = priced.or_else(|| any_step(rng, world)) else { return };
        let cost = pick(rng, &[None, None, Some(WALL), Some(0.0), Some(2.0), Some(0.25)]);
        world.edges.costs.remove(&ends);
        world.edges.costs.extend(cost.map(|cost| (ends, cost)));
        map.set_edge(world.cell(from), world.cell(to), cost).unwrap();
    }
}

fn edit_many(world: &mut World, map: &mut Map, rng: &mut Rng, costs: &[f64]) {
    let spared = pick(rng, &world.free_cells());
    let costs = if rng.bool() { &[WALL] } else { costs };
    let mut edits: Vec<(Cell, f64)> =
        (0..rng.usize(..12)).map(|_| (world.cell(any_point(rng, world)), pick(rng, costs))).collect();
    edits.retain(|&(cell, _)| cell != spared);
    edits.iter().for_each(|&(cell, cost)| world.costs[world.shape.index(cell).unwrap()] = cost);
    map.set_many(edits).unwrap();
}

fn edit_box(world: &mut World, map: &mut Map, rng: &mut Rng, costs: &[f64]) {
    let (corner, side, cost) =
        (world.shape.cell(rng.usize(..world.costs.len())), pick(rng, &[0, 0, 0, 1, 3]), pick(rng, costs));
    let inside: Vec<Cell> = cells(world)
        .filter(|&cell| minus(point(cell), point(corner)).iter().all(|gap| (0..=side).contains(gap)))
        .collect();
    if world.free_cells().iter().any(|cell| !inside.contains(cell)) {
        inside.iter().for_each(|&cell| world.costs[world.shape.index(cell).unwrap()] = cost);
        map.fill(inside[inside.len() - 1], corner, cost).unwrap();
    }
}

fn check_flow(world: &World, field: &Field, sources: &[(Cell, f64)], rng: &mut Rng, seed: u64) {
    let (expected, start) = (world.distances_either_way(sources, true), pick(rng, &world.free_cells()));
    let (mut at, mut walked, index) = (start, 0.0, |cell| world.shape.index(cell).unwrap());
    let crowd: Vec<Cell> = cells(world).collect();
    let before_flow_is_known = field.next_steps(&crowd).unwrap();
    let next = |(own, &next): (usize, &i32)| world.shape.cell(next.try_into().unwrap_or(own));
    assert!(before_flow_is_known.into_iter().eq(field.flow().unwrap().iter().enumerate().map(next)), "seed {seed}");
    for steps in 0.. {
        let Some(next) = field.next_step(at).unwrap() else { break };
        assert!(steps < world.costs.len() && field.flow().unwrap()[index(at)] == index(next) as i32, "seed {seed}");
        (at, walked) = (next, walked + world.move_cost(at, next));
    }
    let arrival = sources.iter().filter(|source| source.0 == at).fold(WALL, |least, source| least.min(source.1));
    assert_close(walked + arrival, expected[index(start)], seed);
}

#[test]
fn runs_of_edits_and_queries_agree_with_the_oracle_on_a_fresh_map() {
    for_seeds(150, |seed, rng| {
        let mut world = any_world(rng);
        if seed % 4 == 0 {
            let moves = pick(rng, &[Moves::Four, Moves::Eight, Moves::King]);
            world = World { moves, corners: any_corners(rng), ..scatter(rng, (66, 70).into(), |_| 1.0) };
        }
        let (mut map, sources) = (world.map(), some_cells(rng, &world.free_cells()));
        let usual = world.cost(point(sources[0]));
        let costs =
            [vec![WALL, WALL, usual, usual], pick(rng, &[vec![], vec![], vec![1.0, 2.0], vec![0.0, 0.5, 300.0]])]
                .concat();
        let query = Query::from_any(&sources).limit(pick(rng, &[WALL, WALL, 9.0 * usual]));
        let query = if rng.bool() { query.inward() } else { query };
        let mut field = map.searcher().field(&query).unwrap();
        for round in 0..6 {
            if round == 2 {
                map.prepare().unwrap();
            }
            (0..pick(rng, &[1, 1, 2, 30])).for_each(|_| edit(&mut world, &mut map, rng, &costs));
            check_map(&world, &map, rng, seed);
            assert_eq!(map.regions(), world.map().regions());
            if round == 4 && map.prepare().is_ok() {
                world.map().load_index(&map.index_bytes().unwrap().unwrap()).unwrap();
            }
            match (field.repair(&map), world.map().searcher().field(&query)) {
                (Ok(()), Ok(anew)) => {
                    assert!(field.distances() == anew.distances() && field.labels() == anew.labels(), "seed {seed}");
                    assert_eq!(field.flow(), anew.flow(), "seed {seed}");
                    check_flow(&world, &map.field(&sources).unwrap(), &from_zero(&sources), rng, seed);
                }
                (repaired, anew) => assert_eq!(repaired.err(), anew.err(), "seed {seed}"),
            }
        }
        assert!(matches!(field.repair(&world.map()), Err(Error::Invalid(_))));
    });
}

/// The shorter way round, along the axes that have a period.
fn straight_line(a: Cell, b: Cell, spacing: [f64; 3], periods: Point) -> f64 {
    let gap = |axis: usize| minus(point(a), point(b))[axis].abs();
    (0..3).map(|axis| gap(axis).min((periods[axis] - gap(axis)).abs()) as f64 * spacing[axis]).fold(0.0, f64::hypot)
}

#[test]
fn snapping_the_closest_cell_ranges_and_fleeing_agree_with_the_oracle() {
    for_seeds(200, |seed, rng| {
        let world = any_world(rng);
        let (map, free) = (world.map(), world.free_cells());
        let [from, to] = [(); 2].map(|()| world.shape.cell(rng.usize(..world.costs.len())));
        let nearest = |among: &[Cell], cell: Cell, periods| {
            among.iter().map(|&other| straight_line(other, cell, world.spacing, periods)).fold(WALL, f64::min)
        };
        let start = map.snap(from).unwrap();
        assert_close(straight_line(start, from, world.spacing, [0; 3]), nearest(&free, from, [0; 3]), seed);

        let distances = world.distances(&[(start, 0.0)]);
        let distance = |cell: Cell| distances[world.shape.index(cell).unwrap()];
        let reached: Vec<Cell> = cells(&world).filter(|&cell| distance(cell) < WALL).collect();
        let path = map.searcher().path(&Query::from_any([start]).to_any([to]).closest()).unwrap().unwrap();
        assert_close(
            straight_line(path.goal(), to, world.spacing, world.periods()),
            nearest(&reached, to, world.periods()),
            seed,
        );
        world.check_path(Some(&path), &[(start, 0.0)], &reached, distance(path.goal()), seed);
        assert_eq!(path.reached(), path.goal() == to);

        let budget = distance(pick(rng, &reached));
        let within = map.searcher().in_range(&Query::from_any([start]).limit(budget)).unwrap();
        assert_eq!(
            within.len(),
            reached.iter().filter(|&&cell| distance(cell) <= world.reach_of(budget)).count(),
            "seed {seed}"
        );
        within.iter().for_each(|&(cell, cost)| assert_close(cost, distance(cell), seed));

        let field = map.field([start]).unwrap();
        let farthest = reached.iter().filter_map(|&cell| field.distance(cell)).fold(0.0, f64::max);
        let havens: Vec<(Cell, f64)> =
            reached.iter().map(|&cell| (cell, 1.5 * (farthest - field.distance(cell).unwrap()))).collect();
        check_flow(&world, &field.flee(1.5).unwrap(), &havens, rng, seed);
    });
}

#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub size: i64,
    radius: f64,
    extra: f64,
    fade: f64,
}

impl Agent {
    /// Takes from a world what no agent with a size can have.
    pub fn random(rng: &mut Rng, world: &mut World) -> Self {
        if world.has_shifted_lines() {
            world.edges.fences.clear();
        }
        let most = world.periods().into_iter().filter(|&period| period > 0).min().unwrap_or(i64::MAX);
        let [extra, fade] = pick(rng, &[[0.0; 2], [4.0, 2.5]]);
        Self { size: pick(rng, &[1, 1, 1, 2, 3, 5]).min(most), radius: pick(rng, &[0.0, 1.0, 2.3]), extra, fade }
    }

    pub fn map(self, world: &World) -> Map {
        let builder = world.builder().size(self.size as usize).radius(self.radius).clearance(self.extra, self.fade);
        if world.spacing[0] == 2.0 { builder.world_units() } else { builder }.build().unwrap()
    }

    /// The cells under it.
    pub fn covers(self, world: &World, place: Cell) -> Vec<Point> {
        let layers = if world.shape.layers().is_some() { self.size } else { 1 };
        let size = self.size;
        (0..layers * size * size)
            .map(|index| plus(point(place), [index / size / size, index / size % size, index % size]))
            .collect()
    }

    /// By brute force.
    pub fn sees(self, world: &World) -> Vec<f64> {
        let spacing = if world.spacing[0] == 2.0 { world.spacing } else { [1.0; 3] };
        let straight_line = |a: Cell, b: Cell| straight_line(a, b, spacing, world.periods());
        let walls: Vec<Cell> = cells(world).filter(|&cell| world.cost(point(cell)) == WALL).collect();
        let round = |cell: Cell| {
            let to_fences = world
                .edges
                .fences
                .iter()
                .map(|ends| ends.map(|end| straight_line(world.cell(end), cell)))
                .map(|[a, b]| a.max(b));
            let gap = walls.iter().map(|&wall| straight_line(wall, cell)).chain(to_fences).fold(WALL, f64::min);
            let nearness = (1.0 - (gap - self.radius) / self.fade).max(0.0);
            if gap <= self.radius { WALL } else { world.cost(point(cell)) + self.extra * nearness }
        };
        let round: Vec<f64> = cells(world).map(round).collect();
        let square = |cell: Cell| {
            let under = self.covers(world, cell);
            let after = |at: Point| [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|step| plus(at, step));
            let straddles =
                |&at: &Point| after(at).iter().any(|next| under.contains(next) && world.is_fenced(at, *next));
            let greatest =
                under.iter().map(|&at| world.index(at).map_or(WALL, |index| round[index])).fold(0.0, f64::max);
            if under.iter().any(straddles) { WALL } else { greatest }
        };
        cells(world).map(square).collect()
    }
}

#[test]
fn wide_agents_see_what_brute_force_sees_after_edits_too() {
    for_seeds(150, |seed, rng| {
        let mut world = any_world(rng);
        // Round an odd number of cells, both those at a fence may be equally near, which brute force would misjudge.
        if world.periods().iter().any(|period| period % 2 == 1) {
            world.edges = Edges::default();
        }
        let agent = Agent::random(rng, &mut world);
        let mut map = agent.map(&world);
        for _ in 0..if world.costs.len() > 600 { 2 } else { 5 } {
            edit(&mut world, &mut map, rng, &[WALL, 1.0, 7.5]);
            let seen = World { costs: agent.sees(&world), ..world.clone() };
            cells(&world)
                .for_each(|cell| assert_close(map.cost(cell).unwrap_or(WALL), seen.cost(point(cell)), (seed, cell)));
            if let Some(&start) = seen.free_cells().first() {
                let found = map.field([start]).unwrap().into_distances();
                found
                    .into_iter()
                    .zip(seen.distances(&[(start, 0.0)]))
                    .for_each(|(found, best)| assert_close(found, best, seed));
            }
        }
    });
}

#[test]
fn a_long_edit_that_is_stopped_changes_nothing() {
    let builder = Map::builder(Grid::new((900, 900), &vec![1u8; 810_000]).unwrap());
    for mut map in [builder.clone(), builder.radius(2.0)].map(|builder| builder.build().unwrap()) {
        let mut field = map.field([(899, 899)]).unwrap();
        let stopped = map.fill_with_progress((0, 0), (890, 899), 2.0, |_| std::ops::ControlFlow::Break(()));
        assert_eq!(
            (stopped, map.cost((0, 0)), map.grid().unwrap().cost((0, 0))),
            (Err(Error::Stopped), Some(1.0), Some(1.0))
        );
        map.fill((0, 0), (890, 899), 2.0).unwrap();
        field.repair(&map).unwrap();
        assert_eq!(field.distance((0, 0)), Some(899.0 + 8.0 + 2.0 * 891.0));
    }
}

#[test]
fn a_cell_with_no_height_is_a_wall_like_any_other() {
    for_seeds(100, |seed, rng| {
        let with_walls = scatter(rng, (9, 11).into(), |rng| rng.u8(1..=3).into());
        let heights =
            with_walls.costs.iter().map(|&cost| if cost == WALL { pick(rng, &[f64::NAN, WALL]) } else { 0.0 });
        let with_voids = World::new((9, 11), with_walls.costs.iter().map(|cost| cost.min(3.0)).collect());
        let builders =
            [with_walls.builder().elevation([0.0; 99]), with_voids.builder().elevation(heights.collect::<Vec<_>>())];
        let size = pick(rng, &[1, 1, 2]);
        let radius = pick(rng, &[0.0, 1.0]);
        let [walled, mut voided] =
            builders.map(|builder| builder.size(size).radius(radius).clearance(2.0, 2.0).build().unwrap());
        for void in cells(&with_walls).filter(|&cell| with_walls.cost(point(cell)) == WALL) {
            voided.set(void, 1.0).unwrap();
        }
        assert!(cells(&with_walls).all(|cell| walled.cost(cell) == voided.cost(cell)), "seed {seed}");
        let query = Query::from_any(cells(&with_walls).find(|&cell| walled.cost(cell).is_some()))
            .rules(Rules::new().break_walls(2));
        let [expected, found] = [&walled, &voided].map(|map| map.searcher().field(&query).unwrap());
        assert_eq!(found.distances(), expected.distances(), "seed {seed}");
    });
}

#[test]
fn a_map_edited_to_one_cost_is_like_one_built_so() {
    let builder = |costs: &[f64]| Map::builder(Grid::new((2, 3), costs).unwrap());
    let level = |map: &mut Map| map.fill((0, 0), (1, 2), 2.0).unwrap();

    let mut edited = builder(&[1.0, 2.5, 2.0, 7.0, 1.0, 1.0]).build().unwrap();
    level(&mut edited);
    let jump = Query::from_any([(0, 0)]).to_any([(0, 2)]).rules(Rules::new().jump());
    assert_eq!(edited.searcher().distance(&jump), Ok(Some(1.0)));
    let mut fresh = builder(&[2.0; 6]).build().unwrap();
    fresh.prepare().unwrap();
    edited.load_index(&fresh.index_bytes().unwrap().unwrap()).unwrap();
    assert_eq!(edited.distance((0, 0), (1, 2)), Ok(Some(6.0)));
    assert_eq!(
        Map::builder(edited.grid().unwrap()).moves(Moves::Any).build().unwrap().distance((0, 0), (0, 2)),
        Ok(Some(4.0))
    );

    let mut open = builder(&[1.0; 6]).moves(Moves::Any).build().unwrap();
    open.set((0, 0), 2.0).unwrap();
    assert!(open.distance((0, 0), (0, 2)).unwrap_err().to_string().contains("has 1 to 2"));
    level(&mut open);
    assert_eq!(open.distance((0, 0), (0, 2)), Ok(Some(4.0)));
}
