//! Promises that a random map would seldom test.

use std::ops::ControlFlow;

use fewest::{Cell, Corners, Error, Grid, Lift, Map, Model, Moves, Query};

use crate::oracle::{World, minus, point};

fn open_map(rows: usize, cols: usize, cost: f64, moves: Moves) -> Map {
    World { moves, ..World::new((rows, cols), vec![cost; rows * cols]) }.map()
}

#[test]
fn integer_sums_are_exact_however_large() {
    for cost in [(1 << 24) + 1, (1 << 32) + 1, (1 << 52) + 1, (1 << 53) + 1, u64::MAX - 1] {
        // The lower row is more expensive by 1, which a double cannot see in the larger costs.
        let costs = [1, cost, cost - 1, 1, 1, cost, cost, 1];
        let map = Map::builder(Grid::new((2, 4), &costs).unwrap()).build().unwrap();
        let query = Query::from_any([(0, 0), (1, 0)]).to_any([(0, 3), (1, 3)]);
        let path = map.searcher().path(&query).unwrap().unwrap();
        assert_eq!(path.whole_cost(), Some(2 * u128::from(cost)));
        assert_eq!(path.cells()[2], Cell::new(0, 2));
    }
}

#[test]
fn every_type_of_cost_reads_alike() {
    fn across<T: fewest::CellCost>(costs: [T; 3]) -> Option<f64> {
        Map::builder(Grid::new((1, 3), &costs).unwrap()).build().unwrap().distance((0, 0), (0, 2)).unwrap()
    }
    assert_eq!(across([1u8, 255, 254]), Some(509.0));
    assert_eq!(across([1i8, 127, 0]), Some(127.0));
    assert_eq!(across([1i32, 1 << 30, 1 << 30]), Some(2147483648.0));
    assert_eq!(across([1f32, 255.0, -0.0]), Some(255.0));
    assert_eq!(across([1f32, 0.5, 1e-30]), Some(0.5));
    assert_eq!(across([1.0, 1e-300, -0.0]), Some(1e-300));
    assert_eq!(across([1.0, f64::NAN, 0.5]), None);
    assert_eq!(across([true, true, true]), Some(2.0));
    assert_eq!(across([true, false, true]), None);
}

#[test]
fn bad_input_is_an_error_that_names_the_cause() {
    let message = |result: Result<Grid, Error>| result.unwrap_err().to_string();
    assert!(message(Grid::new((2, 2), &[1.0, 1.0, -0.5, 1.0])).starts_with("cell 1,0 has cost -0.5"));
    assert!(message(Grid::new((1, 2), &[1.0, f64::NEG_INFINITY])).starts_with("cell 0,1 has cost -inf"));
    assert!(message(Grid::new((1, 2), &[1.0, f64::MAX])).starts_with("cell 0,1 has cost 1.797"));
    assert!(message(Grid::new((1, 2), &[1, u64::MAX])).starts_with("cell 0,1 has cost 2^64 - 1"));
    assert!(message(Grid::new((1, 2), &[1])).contains("1 values"));
    assert!(matches!(Grid::new((0, 2), &[1; 0]), Err(Error::Empty(_))));
    assert!(matches!(Grid::new((usize::MAX, 2), &[1]), Err(Error::TooLarge(_))));
    assert!(Grid::with_wall((1, 2), &[1, -9999], -9999).is_ok());

    let map = Map::builder(Grid::new((1, 2), &[true, false]).unwrap()).build().unwrap();
    assert_eq!(map.path((0, 0), (0, 1)), Err(Error::OnWall(Cell::new(0, 1))));
    assert!(matches!(map.path((1 << 32, 0), (0, 0)), Err(Error::OffMap { .. })));
    assert!(matches!(map.path((0, 0, 0), (0, 0)), Err(Error::OffMap { .. })));
    for limit in [-1.0, f64::NAN] {
        assert!(matches!(map.searcher().field(&Query::from_any([(0, 0)]).limit(limit)), Err(Error::Invalid(_))));
    }
    assert!(matches!(Lift::new(&[1]).unwrap().distance(2, 2), Err(Error::NoSuchFloor { .. })));
}

#[test]
fn open_ground_has_no_zigzag() {
    for moves in [Moves::Four, Moves::Eight, Moves::King] {
        for cost in [1.0, 3.0, 0.1] {
            let map = open_map(101, 101, cost, moves.clone());
            for (start, goal, most_turns) in [((50, 0), (50, 100), 0), ((3, 7), (90, 40), 1), ((80, 99), (61, 2), 1)] {
                for path in [map.path(start, goal), map.field([start]).unwrap().path_to(goal)] {
                    let path = path.unwrap().unwrap();
                    let mut steps: Vec<_> =
                        path.cells().windows(2).map(|pair| minus(point(pair[1]), point(pair[0]))).collect();
                    steps.dedup();
                    assert!(steps.len() <= most_turns + 1, "moves {moves}, cost {cost}: {steps:?}");
                }
            }
        }
    }
}

#[test]
fn a_stopped_search_leaves_the_searcher_sound() {
    for (kind, model) in [(1, Model::Enter), (2, Model::Enter), (9, Model::Enter), (9, Model::Mean)] {
        let costs: Vec<u32> = (0..1_000_000).map(|index| 1 + index % 7 % kind).collect();
        let map =
            Map::builder(Grid::new((1000, 1000), &costs).unwrap()).model(model).corners(Corners::One).build().unwrap();
        let query = Query::from_any([(0, 0)]).to_any([(999, 999)]);
        let mut searcher = map.searcher();
        let expected = searcher.distance(&query).unwrap();
        assert_eq!(searcher.field(&query.clone().progress(|_| ControlFlow::Break(()))).unwrap_err(), Error::Stopped);
        assert_eq!(searcher.field(&query).unwrap().distance((999, 999)), expected);
        assert_eq!(searcher.distance(&query).unwrap(), expected);
    }
}
