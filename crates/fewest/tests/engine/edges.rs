//! What the random maps of the other tests leave out: the choice of method, the index, refusals, and headings.

use fewest::{Cell, Direction, Error, Grid, Map, MapBuilder, Moves, Query, Rules, Slope, Stagger, Wrap};

use crate::kernels::check_map;
use crate::methods::{AROUND_EDGES, recorded, take_ran};
use crate::oracle::*;
use crate::worlds::*;

fn open(rows: usize, cols: usize) -> MapBuilder {
    Map::builder(Grid::new((rows, cols), &vec![1; rows * cols]).unwrap())
}

#[test]
fn a_few_edges_leave_a_map_of_one_cost_its_kernels_and_its_index() {
    for_seeds(60, |seed, rng| {
        let moves = pick(rng, &[Moves::Four, Moves::Eight, Moves::King]);
        let world = World { moves, corners: any_corners(rng), ..scatter(rng, (66, 70).into(), |_| 1.0) };
        let world = with_edges(rng, world);
        let mut map = world.map();
        if rng.bool() {
            map.prepare().unwrap();
        }
        check_map(&world, &map, rng, seed);
    });
    let mut map =
        open(200, 200).moves(Moves::Eight).portal((9, 9), (190, 190), 1.0).fence((50, 0), (51, 0)).build().unwrap();
    for method in ["jump point search", "contraction hierarchy"] {
        take_ran();
        let query = recorded(&Query::from_any([(9, 0), (0, 100)]).to_any([(190, 199), (199, 0)]));
        assert_eq!(map.searcher().distance(&query), Ok(Some(19.0)));
        assert_eq!(take_ran(), [AROUND_EDGES, method].map(String::from).into());
        map.prepare().unwrap();
    }
}

#[test]
fn an_index_fits_just_its_own_edges() {
    let level = || open(4, 4).elevation([0.0; 16]);
    let builders = [
        level(),
        level().fence((0, 0), (0, 1)),
        level().fence((0, 0), (1, 0)),
        level().edge((0, 0), (0, 1), 2.0),
        level().edge((0, 1), (0, 0), 2.0),
        level().edge((0, 0), (0, 1), WALL),
        level().portal((0, 0), (0, 1), 2.0),
        level().one_way([(0, 0)], Direction::East),
        level().one_way([(0, 0)], Direction::South),
        level().wrap(Wrap::Cols),
        level().wrap(Wrap::Rows),
        level().max_climb(1.0),
        level().max_drop(1.0),
        level().max_slope(1.0),
        level().slope(Slope::None),
        level().slope(Slope::Table(vec![(0.0, 1.0), (1.0, 1.0)])),
    ];
    for (own, builder) in builders.iter().enumerate() {
        let mut map = builder.clone().build().unwrap();
        map.prepare().unwrap();
        for (other, builder) in builders.iter().enumerate() {
            let loaded = builder.clone().build().unwrap().load_index(&map.index_bytes().unwrap().unwrap());
            assert_eq!(loaded.is_ok(), own == other, "{own} and {other}");
        }
    }
}

#[test]
fn what_cannot_be_is_refused_with_the_reason() {
    for (builder, reason) in [
        (open(3, 3).fence((0, 0), (1, 1)), "share a side, and 0,0 and 1,1 do not"),
        (open(3, 3).fence((0, 0), (0, 2)), "share a side"),
        (open(3, 3).fence((0, 2), (0, 3)), "off the map"),
        (open(3, 3).edge((0, 0), (1, 1), 1.0), "no step of moves 4 leads from 0,0 to 1,1"),
        (open(3, 3).edge((0, 0), (0, 1), -1.0), "not -1"),
        (open(3, 3).portal((0, 0), (2, 2), f64::NAN), "not NaN"),
        (open(3, 4).moves(Moves::Hex).wrap(Wrap::Rows), "only if their number is even, not 3"),
        (open(3, 3).moves(Moves::Any).wrap(Wrap::Rows), "moves any takes no fences"),
        (open(3, 3).size(4).wrap(Wrap::Cols), "would overlap itself"),
        (open(3, 3).max_climb(1.0), "need an elevation"),
        (open(1, 1).elevation([0.0]).max_drop(-1.0), "0 or more"),
        (open(1, 1).elevation([0.0]).slope(Slope::Table(vec![(1.0, 1.0), (1.0, 2.0)])), "the slope 1 twice"),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!(matches!(open(3, 3).build().unwrap().set_edge((0, 0), (2, 2), None), Err(Error::Invalid(_))));
}

#[test]
fn sums_round_a_side_and_through_a_portal_are_exact_past_2_to_the_53() {
    let grid = Grid::with_wall((1, 5), &[1, 0, 3, 0, (1u64 << 60) + 1], 0).unwrap();
    let map = Map::builder(grid).wrap(Wrap::Cols).portal((0, 4), (0, 2), 2.0).build().unwrap();
    for (avoided, expected) in [((0, 4), None), ((0, 1), Some((1 << 60) + 3))] {
        let path = map.searcher().path(&Query::from_any([(0, 0)]).to_any([(0, 2)]).avoid([avoided])).unwrap();
        assert_eq!(path.and_then(|path| path.whole_cost()), expected);
    }
}

#[test]
fn paths_over_open_hexagons_have_at_most_one_turn() {
    for_seeds(300, |seed, rng| {
        let stagger = pick(rng, &[Stagger::OddRows, Stagger::EvenRows, Stagger::OddCols, Stagger::EvenCols]);
        let map = open(60, 60).moves(Moves::Hexagons(stagger)).build().unwrap();
        let [start, goal] = [(); 2].map(|()| Cell::new(rng.usize(20..40), rng.usize(20..40)));
        for path in [map.path(start, goal), map.field([start]).unwrap().path_to(goal)] {
            let path = path.unwrap().unwrap();
            assert!(path.waypoints().len() <= 3, "seed {seed}: {:?}", path.waypoints());
            assert!(
                start == goal || path.headings().iter().all(|heading| heading % 30.0 == 0.0),
                "{:?}",
                path.headings()
            );
        }
    });
}

#[test]
fn a_path_tells_its_portals_its_way_round_and_its_headings() {
    let map = open(9, 9).wrap(Wrap::Cols).portal((0, 7), (6, 4), 0.5).build().unwrap();
    let query = Query::from_any([(4, 0), (0, 0)]).to_any([(2, 2), (7, 4)]).avoid([(2, 2)]);
    for query in [query.clone(), query.rules(Rules::new().turn(0.0))] {
        let path = map.searcher().path(&query).unwrap().unwrap();
        assert_eq!((path.start_index(), path.goal_index()), (1, Some(1)));
        assert_eq!((path.costs(), path.wraps(), path.portals()), (&[0.0, 1.0, 2.0, 2.5, 3.5][..], &[0][..], &[2][..]));
        assert_eq!((path.waypoints().len(), path.headings()), (5, vec![270.0, 270.0, 270.0, 180.0, 180.0]));
    }
    let line = open(4, 5).moves(Moves::Any).build().unwrap().path((0, 0), (3, 4)).unwrap().unwrap();
    assert!(line.costs().is_sorted() && line.costs()[..2] == [0.0, 0.8], "{:?}", line.costs());
    assert_close(line.headings()[1], 90.0 + 0.75f64.atan().to_degrees(), "the heading of a line");
}

#[test]
fn a_knight_follows_an_arrow_and_a_run_does_not_begin_by_reversing() {
    let knight = open(5, 5).moves(Moves::Knight).one_way([(2, 2)], Direction::East).build().unwrap();
    let reached = knight.searcher().in_range(&Query::from_any([(2, 2)]).limit(1.0)).unwrap();
    assert_eq!(reached[1..], [(Cell::new(1, 4), 1.0), (Cell::new(3, 4), 1.0)]);

    let query = Query::from_any([(0, 2)]).to_any([(0, 5)]).rules(Rules::new().run(1..=9).facing(Direction::West));
    assert_eq!(open(1, 6).build().unwrap().searcher().distance(&query), Ok(None));
}
