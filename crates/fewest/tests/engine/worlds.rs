//! Seeded random maps, with sizes around the edges of tiles and words.

use fastrand::Rng;
use fewest::{Cell, Corners, Direction, Model, Moves, Shape, Slope, Wrap};

use crate::oracle::{Climbing, Point, WALL, World, in_order, minus, plus, point};

const SIDES: [usize; 12] = [1, 2, 3, 7, 8, 9, 15, 17, 30, 63, 64, 65];

/// Runs a check on `count` seeds, or on `FEWEST_SEEDS` times as many.
pub fn for_seeds(count: u64, mut check: impl FnMut(u64, &mut Rng)) {
    let factor = std::env::var("FEWEST_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).for_each(|seed| check(seed, &mut Rng::with_seed(seed)));
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn flat_shape(rng: &mut Rng) -> Shape {
    (pick(rng, &SIDES), pick(rng, &SIDES)).into()
}

/// One of the kinds of cost that the planner tells apart.
pub fn cost_kind(rng: &mut Rng) -> fn(&mut Rng) -> f64 {
    let kinds: [fn(&mut Rng) -> f64; 14] = [
        |_| 1.0,
        |_| 2.0,
        |_| 300.0,
        |_| 0.3,
        |_| 0.0,
        |rng| rng.u8(1..=2).into(),
        |rng| rng.u8(1..=9).into(),
        |rng| rng.u8(0..=1).into(),
        |rng| rng.u8(0..=63).into(),
        |rng| rng.u8(..).into(),
        |rng| rng.u32(..).into(),
        |rng| rng.f64(),
        |rng| 1.0 + rng.f64(),
        |rng| 10f64.powf(rng.f64() * 24.0 - 12.0),
    ];
    pick(rng, &kinds)
}

/// Scattered walls, and sometimes blocks of them. One cell is always free.
pub fn scatter(rng: &mut Rng, shape: Shape, cost: fn(&mut Rng) -> f64) -> World {
    let walls = pick(rng, &[0.0, 0.02, 0.1, 0.25, 0.4]);
    let mut costs: Vec<f64> = (0..shape.cells()).map(|_| if rng.f64() < walls { WALL } else { cost(rng) }).collect();
    for _ in 0..pick(rng, &[0, 0, 3, 12]) {
        let (top, left) = (rng.usize(..shape.rows()), rng.usize(..shape.cols()));
        let (height, width) = (rng.usize(1..=shape.rows().div_ceil(3)), rng.usize(1..=shape.cols().div_ceil(3)));
        for row in top..(top + height).min(shape.rows()) {
            costs[row * shape.cols()..][left..(left + width).min(shape.cols())].fill(WALL);
        }
    }
    costs[rng.usize(..shape.cells())] = cost(rng);
    World::new(shape, costs)
}

pub fn any_corners(rng: &mut Rng) -> Corners {
    pick(rng, &[Corners::Never, Corners::One, Corners::Both])
}

/// Any costs under any rules, flat or a volume, and perhaps with edges.
pub fn any_world(rng: &mut Rng) -> World {
    let world = any_world_without_edges(rng);
    if rng.u8(..5) < 2 { with_edges(rng, world) } else { world }
}

/// One of those on the globe, in cells of metres to degrees, and perhaps from pole to pole.
pub fn any_world_on_the_globe(rng: &mut Rng) -> World {
    loop {
        let world = any_world(rng);
        let has_true_lengths = matches!(world.moves, Moves::Four | Moves::Eight | Moves::Sixteen | Moves::Offsets(_));
        if has_true_lengths && world.shape.layers().is_none() && [None, Some(Wrap::Cols)].contains(&world.edges.wrap) {
            return World { globe: Some(any_globe(rng, world.shape)), ..world };
        }
    }
}

pub fn any_globe(rng: &mut Rng, shape: Shape) -> [f64; 3] {
    let span = pick(rng, &[180.0, 40.0, 0.01]);
    let row = span / shape.rows() as f64;
    let first = 90.0 - row / 2.0 - rng.f64() * (180.0 - span);
    let sign = pick(rng, &[1.0, -1.0]);
    [first * sign, -row * sign, (row * pick(rng, &[1.0, 1.7])).min(100.0 / shape.cols() as f64)]
}

pub fn any_climbing(rng: &mut Rng) -> Climbing {
    let table = Slope::Table(vec![(-9.0, 3.0), (0.0, 0.5), (2.0, 1.0), (7.0, 4.0)]);
    let slope = pick(rng, &[Slope::Tobler, Slope::ToblerRelative, Slope::Naismith, Slope::None, table]);
    Climbing { slope, most: [0.05, 0.07, 6.0].map(|most| (rng.u8(..4) == 0).then_some(most)), modes: Vec::new() }
}

pub fn any_point(rng: &mut Rng, world: &World) -> Point {
    point(world.shape.cell(rng.usize(..world.costs.len())))
}

/// The ends of some step, unless the one that was tried leads nowhere.
pub fn any_step(rng: &mut Rng, world: &World) -> Option<[Point; 2]> {
    let from = any_point(rng, world);
    let to = plus(from, pick(rng, &world.offsets()));
    (world.is_move(from, to) && world.index(to).is_some() && world.wrapped(to) != from)
        .then(|| [from, world.wrapped(to)])
}

/// Two random cells that share a side, if the side that was tried has two.
pub fn any_side(rng: &mut Rng, world: &World) -> Option<[Point; 2]> {
    if world.has_shifted_lines() {
        return any_step(rng, world).map(|[a, b]| in_order(a, b));
    }
    let from = any_point(rng, world);
    let to = world.wrapped(minus(from, pick(rng, &[[1, 0, 0], [0, 1, 0], [0, 0, 1]])));
    (world.index(to).is_some() && to != from && (to[0] == from[0] || world.is_volume())).then(|| in_order(from, to))
}

/// Any mix of the kinds of edge: a few of each, or many.
pub fn with_edges(rng: &mut Rng, mut world: World) -> World {
    let has_even_sides = (world.shape.rows() | world.shape.cols()).is_multiple_of(2);
    if has_even_sides || !world.has_shifted_lines() {
        world.edges.wrap = pick(rng, &[None, None, None, Some(Wrap::Rows), Some(Wrap::Cols), Some(Wrap::Both)]);
    }
    let cells = world.costs.len();
    let count = |rng: &mut Rng| pick(rng, &[0, 0, 0, 1, 3, 10, (cells / 8).min(100)]);
    let prices = pick(rng, &[[0.0, 1.0, 4.0], [2.0, 3.0, 40.0], [0.5, 1e-4, 7.25]]);
    for _ in 0..count(rng) * pick(rng, &[1, 4]) {
        let side = any_side(rng, &world);
        world.edges.fences.extend(side);
    }
    for _ in 0..count(rng) {
        let step = any_step(rng, &world);
        world.edges.costs.extend(step.map(|ends| (ends, if rng.bool() { WALL } else { pick(rng, &prices) })));
    }
    for _ in 0..count(rng) {
        let [from, to] = [(); 2].map(|()| any_point(rng, &world));
        world.edges.portals.extend((from != to).then(|| (from, to, pick(rng, &prices))));
    }
    for _ in 0..count(rng) {
        let at = any_point(rng, &world);
        world
            .edges
            .arrows
            .insert(at, pick(rng, &[Direction::North, Direction::East, Direction::South, Direction::West]));
    }
    world
}

pub fn any_world_without_edges(rng: &mut Rng) -> World {
    use Moves::*;
    let offsets =
        Offsets((0..rng.usize(1..7)).map(|_| (rng.i32(-3..=3), rng.i32(1..=2) * pick(rng, &[-1, 1]))).collect());
    let staggered = any_staggered(rng);
    let moves = pick(
        rng,
        &[
            Four,
            Four,
            Four,
            Four,
            Eight,
            Eight,
            King,
            Sixteen,
            Knight,
            Hex,
            staggered.clone(),
            staggered,
            offsets,
            Six,
            Eighteen,
            TwentySix,
        ],
    );
    let shape = match moves {
        Six | Eighteen | TwentySix => (rng.usize(1..7), rng.usize(1..10), rng.usize(1..10)).into(),
        _ => flat_shape(rng),
    };
    let kind = cost_kind(rng);
    World {
        moves,
        corners: any_corners(rng),
        model: pick(rng, &[Model::Enter, Model::Enter, Model::Mean]),
        spacing: pick(rng, &[[1.0; 3], [1.0; 3], [1.0; 3], [30.0; 3], [0.05; 3], [2.0, 3.0, 0.7]]),
        heights: (shape.layers().is_none() && rng.u8(..12) == 0)
            .then(|| (0..shape.cells()).map(|_| rng.f64() * 0.1).collect()),
        climbing: any_climbing(rng),
        ..scatter(rng, shape, kind)
    }
}

/// Some floors under any flat moves, with stairs between them.
pub fn any_floors(rng: &mut Rng) -> World {
    let flat = std::iter::repeat_with(|| any_world_without_edges(rng)).find(|world| !world.is_volume()).unwrap();
    let shape = (rng.usize(1..4), flat.shape.rows().min(17), flat.shape.cols()).into();
    let kind = cost_kind(rng);
    let costs = scatter(rng, shape, kind).costs;
    let world = World { shape, costs, heights: None, ..flat };
    let mut world = if rng.bool() { with_edges(rng, world) } else { world };
    for _ in 0..pick(rng, &[0, 2, 8]) {
        let [from, to] = [(); 2].map(|()| any_point(rng, &world));
        world.edges.portals.extend((from != to).then(|| (from, to, pick(rng, &[0.0, 1.0, 5.0]))));
    }
    world
}

pub fn some_cells(rng: &mut Rng, free: &[Cell]) -> Vec<Cell> {
    (0..pick(rng, &[1, 1, 1, 2, 5, 20])).map(|_| pick(rng, free)).collect()
}

pub fn from_zero(cells: &[Cell]) -> Vec<(Cell, f64)> {
    cells.iter().map(|&cell| (cell, 0.0)).collect()
}

/// One corridor that winds from the top left corner to the middle.
pub fn spiral(side: usize, mut cost: impl FnMut() -> f64) -> World {
    let mut world = World::new((side, side), vec![WALL; side * side]);
    let (mut at, mut heading, last) = ([0, 0], [0, 1], side as i64 - 1);
    world.costs[0] = cost();
    for length in [last].into_iter().chain((1..=last).rev().step_by(2).flat_map(|length| [length; 2])) {
        for _ in 0..length {
            at = [at[0] + heading[0], at[1] + heading[1]];
            world.costs[at[0] as usize * side + at[1] as usize] = cost();
        }
        heading = [heading[1], -heading[0]];
    }
    world
}

pub fn any_staggered(rng: &mut Rng) -> Moves {
    use fewest::Stagger::*;
    pick(rng, &[Moves::Staggered, Moves::Hexagons])(pick(rng, &[OddRows, EvenRows, OddCols, EvenCols]))
}
