//! The search over the caller's own states.

use fewest::{Cell, Error, Puzzle};

use crate::oracle::*;
use crate::worlds::*;

#[test]
fn puzzles_agree_with_the_oracle_under_any_true_bound() {
    for_seeds(400, |seed, rng| {
        let world = any_world_without_edges(rng);
        let (free, offsets) = (world.free_cells(), world.offsets());
        let (starts, goal) = (some_cells(rng, &free), pick(rng, &free));
        let remaining = world.distances_either_way(&[(goal, 0.0)], true);
        let best = starts.iter().map(|&start| remaining[world.shape.index(start).unwrap()]).fold(WALL, f64::min);
        // True, but far from consistent.
        let bounds: Vec<f64> =
            remaining.iter().map(|cost| cost.min(1e30) * rng.f64() * f64::from(seed % 2 == 0)).collect();
        let index = |&at: &Point| world.index(at).unwrap();
        let puzzle =
            Puzzle::from_any(starts.iter().map(|&cell: &Cell| point(cell))).lower_bound(|at| bounds[index(at)]);
        let puzzle = if rng.bool() { puzzle.dense(world.costs.len(), index) } else { puzzle };
        let moves = |&at: &Point| {
            let world = &world;
            offsets
                .iter()
                .map(move |&offset| (plus(at, offset), world.step(at, plus(at, offset))))
                .filter(|next| next.1 < WALL)
        };
        let solution = puzzle.solve(moves, |&at| at == point(goal)).unwrap();
        assert_close(solution.as_ref().map_or(WALL, |solution| solution.cost()), best, seed);
        let walked = |states: &[Point]| states.windows(2).map(|pair| world.step(pair[0], pair[1])).sum::<f64>();
        assert_close(solution.map_or(WALL, |solution| walked(solution.states())), best, seed);
    });
}

#[test]
fn a_spent_budget_and_bad_costs_are_errors_and_no_path_is_not() {
    let solve = |puzzle: Puzzle<u32, i32>, cost: i32| puzzle.solve(|&number| [((number + 1) % 100, cost)], |_| false);
    assert_eq!(solve(Puzzle::from_any([0]).budget(100), 1), Ok(None));
    assert_eq!(solve(Puzzle::from_any([0]).budget(99), 1), Err(Error::OverBudget(99)));
    for (puzzle, cost, cause) in [
        (Puzzle::from_any([0]), -1, "must be 0 or more"),
        (Puzzle::from_any([0]), i32::MAX, "overflows"),
        (Puzzle::from_any([0]).dense(9, |&number| number as usize), 1, "only 9"),
        (Puzzle::from_any([0]).dense(9, |_| 0), 1, "share the index"),
    ] {
        assert!(solve(puzzle, cost).unwrap_err().to_string().contains(cause));
    }
}
