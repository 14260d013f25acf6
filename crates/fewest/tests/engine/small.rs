//! Maps whose rows fit a vector of bits.

use fastrand::Rng;
use fewest::Query;

use crate::methods::{recorded, take_ran};
use crate::oracle::{WALL, World};
use crate::worlds::*;

const BY_ROWS: &str = "bidirectional breadth-first search by rows";

#[test]
fn sizes_up_to_the_largest_agree_with_the_oracle_through_edits() {
    let cost = |rng: &mut Rng| if rng.u8(..4) == 0 { 2.0 } else { 1.0 };
    for_seeds(60, |seed, rng| {
        let shape = (pick(rng, &[1, 2, 40, 256]), pick(rng, &[31, 32, 33, 97, 223, 224])).into();
        let mut world = scatter(rng, shape, cost);
        let mut map = world.map();
        for _ in 0..2 {
            let free = world.free_cells();
            let starts = some_cells(rng, &free);
            let expected = world.distances(&from_zero(&starts));
            for goal in (0..20).map(|_| pick(rng, &free)) {
                let query = Query::from_any(&starts).to_any([goal]).force(BY_ROWS).unwrap();
                let found = map.searcher().distance(&query).unwrap().unwrap_or(WALL);
                assert_eq!(found, expected[shape.index(goal).unwrap()], "{seed}");
            }
            for index in (0..30).map(|_| rng.usize(..shape.cells())).collect::<Vec<_>>() {
                world.costs[index] = cost(rng);
                map.set(shape.cell(index), world.costs[index]).unwrap();
            }
        }
    });
}

#[test]
fn a_winding_way_is_left_to_a_search_by_tiles() {
    let mut rng = Rng::with_seed(0);
    let world: World = spiral(201, || rng.u8(1..=2).into());
    let expected = world.distances(&from_zero(&[(0, 0).into()]));
    let found = world.map().searcher().distance(&recorded(&Query::from_any([(0, 0)]).to_any([(100, 100)]))).unwrap();
    assert_eq!(found, Some(expected[100 * 201 + 100]));
    assert_eq!(take_ran(), [BY_ROWS.into(), "bidirectional breadth-first search".into()].into());
}
