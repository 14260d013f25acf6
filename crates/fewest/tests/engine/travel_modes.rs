//! Slopes that act on each cell by its own mode of travel.

use fewest::{Model, Moves, Query, Slope, TravelMode};

use crate::methods::every_way;
use crate::oracle::*;
use crate::worlds::*;

const MODES: [TravelMode; 3] = [TravelMode::Walking, TravelMode::Motorized, TravelMode::Bicycling];

#[test]
fn modes_agree_with_the_oracle_before_and_after_an_edit() {
    for_seeds(40, |seed, rng| {
        let shape: fewest::Shape = (rng.usize(14..40), rng.usize(14..40)).into();
        let mut world = World {
            moves: pick(rng, &[Moves::Four, Moves::Eight, Moves::Sixteen, Moves::Hex]),
            corners: any_corners(rng),
            model: pick(rng, &[Model::Mean, Model::Mean, Model::Enter]),
            spacing: [1.0, 30.0, 20.0],
            heights: Some((0..shape.cells()).map(|_| rng.f64() * 6.0).collect()),
            ..scatter(rng, shape, |rng| 0.06 / f64::from(rng.u8(2..60)))
        };
        let kinds = &MODES[..rng.usize(2..=3)];
        let modes = world.costs.iter().map(|_| pick(rng, kinds)).collect();
        world.climbing =
            Climbing { slope: Slope::ToblerRelative, most: [None, None, pick(rng, &[None, Some(20.0)])], modes };
        if world.moves != Moves::Hex && rng.bool() {
            world = with_edges(rng, world);
        }
        let (mut map, free) = (world.map(), world.free_cells());
        let (starts, goals) = (some_cells(rng, &free), some_cells(rng, &free));
        let query = Query::from_any(&starts).to_any(&goals);
        let mut kept = map.searcher().field(&query).unwrap();
        for _ in 0..2 {
            let [outward, inward] = [false, true].map(|way| world.distances_either_way(&from_zero(&starts), way));
            for (query, expected) in [(query.clone(), &outward), (query.clone().inward(), &inward)] {
                for (method, field) in every_way(&query, |query| map.searcher().field(query)) {
                    for (index, &expected) in expected.iter().enumerate() {
                        assert_close(field.distances()[index], expected, (seed, &method));
                        assert_eq!(field.labels().unwrap()[index] >= 0, expected < WALL, "{seed}");
                    }
                }
            }
            kept.repair(&map).unwrap();
            kept.distances().iter().zip(&outward).for_each(|(&found, &expected)| assert_close(found, expected, seed));
            let best = goals.iter().map(|&goal| outward[world.shape.index(goal).unwrap()]).fold(WALL, f64::min);
            for (_, path) in every_way(&query, |query| map.searcher().path(query)) {
                world.check_path(path.as_ref(), &from_zero(&starts), &goals, best, seed);
            }
            let edits: Vec<_> = (0..50).map(|_| (pick(rng, &free), pick(rng, &MODES))).collect();
            edits.iter().for_each(|&(cell, mode)| world.climbing.modes[world.shape.index(cell).unwrap()] = mode);
            map.set_travel_modes(edits.into_iter()).unwrap();
        }
    });
}
