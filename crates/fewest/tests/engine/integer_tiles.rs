//! Sweeps in 16-bit integers: sizes around the edges of tiles, and distances that outgrow them.

use fastrand::Rng;
use fewest::Query;

use crate::kernels::check_map;
use crate::methods::assert_ran;
use crate::oracle::World;
use crate::worlds::*;

const IN_INTEGERS: &str = "tile sweeps in integers";

#[test]
fn sizes_around_the_edges_of_tiles_agree_with_the_oracle() {
    let kinds: [fn(&mut Rng) -> f64; 4] = [
        |rng| rng.u8(1..=2).into(),
        |rng| rng.u8(1..=9).into(),
        |rng| rng.u8(0..=63).into(),
        |rng| rng.u8(0..=1).into(),
    ];
    for_seeds(24, |seed, rng| {
        let shape = (pick(rng, &[64, 65, 127, 130]), pick(rng, &[63, 64, 128, 129])).into();
        let world =
            World { spacing: pick(rng, &[[1.0; 3], [30.0; 3]]), ..scatter(rng, shape, kinds[seed as usize % 4]) };
        check_map(&world, &world.map(), rng, seed);
    });
    assert_ran([IN_INTEGERS]);
}

#[test]
fn distances_past_sixteen_bits_are_right() {
    let strip = World::new((2, 3000), vec![63.0; 6000]);
    // Within one tile, and from tile to tile.
    for world in [strip, spiral(61, || 63.0), spiral(131, || 60.0)] {
        let query = Query::from_any([(0, 0)]).force(IN_INTEGERS).unwrap();
        let expected = world.distances(&from_zero(&[(0, 0).into()]));
        assert_eq!(world.map().searcher().field(&query).unwrap().distances(), expected);
        let (farthest, &cost) = expected
            .iter()
            .enumerate()
            .filter(|(_, cost)| cost.is_finite())
            .max_by_key(|(_, cost)| cost.to_bits())
            .unwrap();
        let path = world.map().searcher().path(&query.to_any([world.shape.cell(farthest)])).unwrap().unwrap();
        assert!(path.cost() == cost && cost > 65_535.0);
    }
}
