//! Sweeps in a volume: sizes around the edges of bricks, and every form of step.

use fastrand::Rng;
use fewest::{Model, Moves, Query};

use crate::kernels::check_map;
use crate::methods::{assert_ran, recorded, take_ran};
use crate::oracle::{WALL, World, assert_close};
use crate::worlds::*;

const BRICKS: &str = "brick sweeps";

#[test]
fn sizes_around_the_edges_of_bricks_agree_with_the_oracle() {
    for_seeds(50, |seed, rng| {
        let mut sides = [pick(rng, &[1, 2, 9, 17]), pick(rng, &[15, 16, 17]), pick(rng, &[16, 18, 31, 32])];
        rng.shuffle(&mut sides);
        let kind = cost_kind(rng);
        let world = World {
            moves: pick(rng, &[Moves::Six, Moves::Eighteen, Moves::TwentySix, Moves::TwentySix]),
            corners: any_corners(rng),
            model: pick(rng, &[Model::Enter, Model::Enter, Model::Mean]),
            spacing: pick(rng, &[[1.0; 3], [2.0, 3.0, 0.7]]),
            ..scatter(rng, (sides[0], sides[1], sides[2]).into(), kind)
        };
        let (map, sources) = (world.map(), some_cells(rng, &world.free_cells()));
        if seed % 5 == 0 {
            check_map(&world, &map, rng, seed);
        }
        let is_inward = rng.bool();
        let query = recorded(&Query::from_any(&sources)).force(BRICKS).unwrap();
        let field = map.searcher().field(&if is_inward { query.inward() } else { query }).unwrap();
        for (&found, &expected) in
            field.distances().iter().zip(&world.distances_either_way(&from_zero(&sources), is_inward))
        {
            assert_close(found, expected, seed);
        }
    });
    assert_ran([BRICKS]);
}

#[test]
fn a_volume_that_is_mostly_wall_keeps_the_buckets() {
    let mut rng = Rng::with_seed(0);
    for (walls, expected) in [(0.05, BRICKS), (0.7, "Dijkstra's algorithm")] {
        let mut costs: Vec<f64> =
            (0..20 * 20 * 20).map(|_| if rng.f64() < walls { WALL } else { 1.0 + rng.f64() }).collect();
        costs[0] = 1.0;
        let world = World { moves: Moves::TwentySix, ..World::new((20, 20, 20), costs) };
        world.map().searcher().field(&recorded(&Query::from_any([(0, 0, 0)]))).unwrap();
        assert_eq!(take_ran(), [expected.into()].into());
    }
}
