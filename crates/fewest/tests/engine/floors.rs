//! Layers with flat moves, which only portals join.

use fewest::{Grid, Map, Moves, Query};

use crate::edits::edit;
use crate::kernels::check_map;
use crate::methods::{assert_ran, recorded, take_ran};
use crate::oracle::*;
use crate::worlds::*;

#[test]
fn every_method_agrees_with_the_oracle_before_and_after_edits() {
    for_seeds(120, |seed, rng| {
        let mut world = any_floors(rng);
        let mut map = world.map();
        check_map(&world, &map, rng, seed);
        map.prepare().unwrap();
        check_map(&world, &map, rng, seed);
        (0..3).for_each(|_| edit(&mut world, &mut map, rng, &[WALL, 1.0, 2.0]));
        check_map(&world, &map, rng, seed);
    });
}

#[test]
fn floors_take_the_methods_of_flat_maps() {
    for moves in [Moves::Four, Moves::Eight] {
        let builder = |shape: fewest::Shape| {
            Map::builder(Grid::new(shape, &vec![1; shape.cells()]).unwrap()).moves(moves.clone())
        };
        let (flat, floors) =
            (builder((600, 200).into()).build().unwrap(), builder((3, 200, 200).into()).floors().build().unwrap());
        flat.searcher().field(&recorded(&Query::from_any([(0, 0)]))).unwrap();
        let of_flat = take_ran();
        let field = floors.searcher().field(&recorded(&Query::from_any([(1, 0, 0)]))).unwrap();
        assert_ran(fewest::internal::methods().filter(|method| of_flat.contains(*method)));
        assert_eq!(field.distances().iter().filter(|distance| distance.is_finite()).count(), 200 * 200);
    }
}
