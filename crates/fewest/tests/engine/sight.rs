//! Lines of sight, against lines that are nudged to either side and walked in small steps.

use fewest::Moves;

use crate::oracle::*;
use crate::worlds::*;

/// The cells whose centres are nearest along a line, as they come.
fn cells_along(world: &World, from: Point, to: Point, nudge: f64) -> Vec<Point> {
    const STEPS: usize = 3000;
    let [start, end] = [from, to].map(|at| world.centre(at));
    let length = (end[0] - start[0]).hypot(end[1] - start[1]).max(1e-9);
    let aside = [(end[1] - start[1]) / length * nudge, (start[0] - end[0]) / length * nudge];
    let mut cells = vec![from];
    for step in 0..=STEPS {
        let place =
            [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * step as f64 / STEPS as f64 + aside[axis]);
        let gap = |at: &Point| (world.centre(*at)[0] - place[0]).hypot(world.centre(*at)[1] - place[1]);
        let near = (0..9).map(|index| plus(cells[cells.len() - 1], [0, index / 3 - 1, index % 3 - 1]));
        cells.extend(near.min_by(|a, b| gap(a).total_cmp(&gap(b))));
        cells.dedup();
    }
    cells
}

#[test]
fn a_line_is_clear_if_each_stretch_of_it_is_on_one_side() {
    let mut outcomes = [0; 2];
    for_seeds(150, |seed, rng| {
        let moves = if rng.bool() { Moves::Eight } else { any_staggered(rng) };
        let mut world = World { moves, ..scatter(rng, (8, 8).into(), |_| 1.0) };
        let fences: Vec<_> = (0..pick(rng, &[0, 12])).filter_map(|_| any_side(rng, &world)).collect();
        world.edges.fences.extend(fences);
        let map = world.map();
        for _ in 0..8 {
            let [from, to] = [(); 2].map(|()| any_point(rng, &world));
            let sides = [-0.006, 0.006].map(|nudge| cells_along(&world, from, to, nudge));
            let mut reached = vec![from];
            for _ in 0..20 {
                for pair in sides.iter().flat_map(|cells| cells.windows(2)) {
                    let is_open = pair.iter().all(|&at| world.cost(at) < WALL) && !world.is_fenced(pair[0], pair[1]);
                    reached.extend(
                        (is_open && reached.contains(&pair[0]) && !reached.contains(&pair[1])).then_some(pair[1]),
                    );
                }
            }
            let expected = reached.contains(&to) && world.cost(to) < WALL;
            let found = [[from, to], [to, from]].map(|[a, b]| map.sees(world.cell(a), world.cell(b)).unwrap());
            assert_eq!(found, [expected; 2], "seed {seed}: {from:?} to {to:?} {world:?}");
            outcomes[usize::from(expected)] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn lines_in_a_volume_and_round_a_side() {
    let mut volume = World { moves: Moves::Six, ..World::new((3, 3, 3), vec![1.0; 27]) };
    volume.costs[13] = WALL;
    let sees = |a, b| volume.map().sees(a, b).unwrap();
    assert!(!sees((0, 0, 0), (2, 2, 2)) && sees((0, 0, 0), (2, 2, 0)) && sees((0, 1, 1), (1, 0, 0)));

    let mut ring = World::new((1, 7), vec![1.0, 1.0, 1.0, WALL, 1.0, 1.0, 1.0]);
    ring.edges.wrap = Some(fewest::Wrap::Cols);
    assert_eq!([2, 1].map(|col| ring.map().sees((0, col), (0, 5)).unwrap()), [false, true]);
}
