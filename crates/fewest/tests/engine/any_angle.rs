//! Moves `any` against a brute-force visibility graph over every corner of every cell.

use fewest::{Cell, Moves, Query};

use crate::methods::{ANY_ANGLE, assert_ran, recorded};
use crate::oracle::*;
use crate::worlds::*;

/// Doubled, so that corners are even and centres odd.
type Spot = [i64; 2];

fn centre(cell: Cell) -> Spot {
    [2 * cell.row() as i64 + 1, 2 * cell.col() as i64 + 1]
}

/// Whether a point, given in units of `1 / scale`, touches a free cell and is not where two walls meet at a corner.
fn is_open(world: &World, [y, x]: Spot, scale: i64) -> bool {
    let free = [(-1, -1), (-1, 0), (0, 0), (0, -1)]
        .map(|(dy, dx)| world.cost([0, (y + dy).div_euclid(2 * scale), (x + dx).div_euclid(2 * scale)]) < WALL);
    free.contains(&true) && free != [true, false, true, false] && free != [false, true, false, true]
}

fn line(world: &World, a: Spot, b: Spot) -> f64 {
    // Fine enough to land on every crossing of a grid line, and between any two.
    let (dy, dx) = (b[0] - a[0], b[1] - a[1]);
    let scale = 2 * dy.abs().max(1) * dx.abs().max(1);
    let is_clear = (0..=scale).all(|step| is_open(world, [a[0] * scale + dy * step, a[1] * scale + dx * step], scale));
    let unit = world.costs.iter().copied().fold(WALL, f64::min) / 2.0;
    if is_clear { (dy as f64 * world.spacing[1]).hypot(dx as f64 * world.spacing[2]) * unit } else { WALL }
}

fn oracle(world: &World, starts: &[Cell], goals: &[Cell]) -> f64 {
    let corners = (0..=world.shape.rows() as i64)
        .flat_map(|row| (0..=world.shape.cols() as i64).map(move |col| [2 * row, 2 * col]));
    let mut open: Vec<(Spot, f64)> =
        corners.chain(goals.iter().map(|&goal| centre(goal))).map(|spot| (spot, WALL)).collect();
    open.extend(starts.iter().map(|&start| (centre(start), 0.0)));
    loop {
        open.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (spot, distance) = open.pop().unwrap();
        if distance == WALL || goals.iter().any(|&goal| centre(goal) == spot) {
            return distance;
        }
        open.iter_mut().for_each(|(other, known)| *known = known.min(distance + line(world, spot, *other)));
    }
}

#[test]
fn any_angle_paths_agree_with_the_visibility_graph() {
    for_seeds(400, |seed, rng| {
        let (shape, spacing) = ((rng.usize(1..13), rng.usize(1..13)).into(), pick(rng, &[[1.0; 3], [1.0, 3.0, 0.7]]));
        let mut world = World { moves: Moves::Any, spacing, ..scatter(rng, shape, |_| 2.0) };
        let mut map = world.map();
        for _ in 0..5 {
            let free = world.free_cells();
            let [starts, goals] =
                [(); 2].map(|()| if rng.u8(..4) == 0 { some_cells(rng, &free) } else { vec![pick(rng, &free)] });
            let (path, best) = (
                map.searcher().path(&recorded(&Query::from_any(&starts).to_any(&goals))).unwrap(),
                oracle(&world, &starts, &goals),
            );
            assert_close(path.as_ref().map_or(WALL, |path| path.cost()), best, seed);
            if let Some(path) = path {
                let spots: Vec<Spot> =
                    path.points().unwrap().iter().map(|point| point.map(|axis| (2.0 * axis + 1.0) as i64)).collect();
                assert_close(spots.windows(2).map(|pair| line(&world, pair[0], pair[1])).sum(), best, (seed, &path));
                assert!(starts.contains(&path.start()) && goals.contains(&path.goal()), "seed {seed}");
                assert_eq!([spots[0], spots[spots.len() - 1]], [path.start(), path.goal()].map(centre));
                let touches = |pair: &[Cell]| {
                    pair[0].row().abs_diff(pair[1].row()).max(pair[0].col().abs_diff(pair[1].col())) == 1
                };
                assert!(
                    path.cells().windows(2).all(touches) && path.cells().iter().all(|cell| free.contains(cell)),
                    "seed {seed}: {path:?}"
                );
            }
            let index = rng.usize(..shape.cells());
            world.costs[index] = if free.len() > 1 && rng.bool() { WALL } else { 2.0 };
            map.set(shape.cell(index), world.costs[index]).unwrap();
        }
    });
    assert_ran([ANY_ANGLE]);
}
