//! The one approximate mode: how near it comes, and what holds of it exactly.

use fewest::{Cell, Corners, Model, Moves, Path, Query, Wrap};

use crate::oracle::*;
use crate::worlds::*;

fn smooth(world: &World) -> World {
    World { moves: Moves::Smooth, ..world.clone() }
}

fn ground(rows: usize, cols: usize, cost: impl Fn(f64, f64) -> f64) -> World {
    let costs = (0..rows * cols).map(|index| cost((index / cols) as f64, (index % cols) as f64)).collect();
    World { moves: Moves::Smooth, ..World::new((rows, cols), costs) }
}

/// Cuts each leg at every side of a cell, and prices each piece by its middle.
fn repriced(world: &World, path: &Path) -> f64 {
    let mut sum = 0.0;
    for leg in path.points().unwrap().windows(2) {
        let at = |share: f64| [0, 1].map(|axis| leg[0][axis] + (leg[1][axis] - leg[0][axis]) * share);
        let mut cuts = vec![0.0, 1.0];
        for (from, to) in leg[0].into_iter().zip(leg[1]) {
            let sides = (from.min(to).round() as i64..from.max(to).round() as i64).map(|cell| cell as f64 + 0.5);
            cuts.extend(sides.map(|side| (side - from) / (to - from)));
        }
        cuts.sort_by(f64::total_cmp);
        for piece in cuts.windows(2).filter(|piece| piece[1] - piece[0] > 1e-12) {
            let [from, to] = [at(piece[0]), at(piece[1])];
            let [row, col] = at((piece[0] + piece[1]) / 2.0).map(|axis| axis.round() as i64);
            let length = match world.globe {
                Some(_) => world.geodesic([from, to].map(|[row, col]| [0.0, row, col])),
                None => ((to[0] - from[0]) * world.spacing[1]).hypot((to[1] - from[1]) * world.spacing[2]),
            };
            sum += length * world.cost([0, row, col]);
        }
    }
    sum
}

#[test]
fn it_is_never_above_eight_moves_and_every_line_is_walked_and_repriced() {
    for_seeds(300, |seed, rng| {
        let (shape, cost) = (flat_shape(rng), cost_kind(rng));
        let mut world =
            World { moves: Moves::Eight, model: Model::Mean, corners: any_corners(rng), ..scatter(rng, shape, cost) };
        world.spacing = pick(rng, &[[1.0; 3], [2.0, 2.0, 0.7], [1.0, 1.0, 6.0]]);
        world.edges.wrap = pick(rng, &[None, None, Some(Wrap::Cols), Some(Wrap::Both)]);
        world.globe = (rng.u8(..5) == 0 && world.edges.wrap != Some(Wrap::Both)).then_some([60.0, -0.01, 0.01]);
        let (map, free) = (smooth(&world).map(), world.free_cells());
        let starts: Vec<(Cell, f64)> =
            some_cells(rng, &free).into_iter().map(|cell| (cell, pick(rng, &[0.0, 0.0, 2.5]))).collect();
        let goal = pick(rng, &free);
        let query = Query::from_any(starts.iter().map(|start| start.0))
            .start_costs(starts.iter().map(|start| start.1))
            .to_any([goal]);
        let steps = world.distances(&starts);
        let field = map.searcher().field(&query).unwrap();
        for (index, (&found, &most)) in field.distances().iter().zip(&steps).enumerate() {
            assert!(found <= most * (1.0 + 1e-12) && (found < WALL) == (most < WALL), "{seed}: {found} against {most}");
            let next = field.flow().unwrap()[index];
            assert_eq!([field.labels().unwrap()[index] >= 0, next >= 0], [found < WALL; 2], "{seed}");
            assert!(next < 0 || field.distances()[next as usize] <= found, "{seed}");
        }
        let most = steps[shape.index(goal).unwrap()];
        let path = map.searcher().path(&query).unwrap();
        assert_eq!(path.as_ref().map(Path::cost), map.searcher().distance(&query).unwrap());
        let Some(path) = path else { return assert_eq!(most, WALL, "{seed}") };
        // On the globe, a step's two halves are taken to be equally long, and those of a line are not.
        assert!(
            path.cost() <= most * if world.globe.is_some() { 1.0 + 1e-4 } else { 1.0 + 1e-9 },
            "{seed}: {} against {most}",
            path.cost()
        );
        assert!(map.searcher().path(&query.clone().limit(path.cost())).unwrap().is_some(), "{seed}");
        let back = map.searcher().field(&query.inward()).unwrap().path_to(goal).unwrap().unwrap();
        let of_field = field.path_to(goal).unwrap().unwrap();
        assert_eq!([path.goal(), of_field.goal(), back.start()], [goal; 3]);
        for (path, source) in
            [(&path, path.start_index()), (&of_field, of_field.start_index()), (&back, back.goal_index().unwrap())]
        {
            let walked = starts[source].1 + repriced(&world, path);
            let slack = if world.globe.is_some() { 1e-7 } else { 1e-9 };
            assert!(
                walked < WALL && (walked - path.cost()).abs() <= slack * walked,
                "{seed}: {walked} against {}",
                path.cost()
            );
            assert!(path.costs().is_sorted() && path.costs().len() == path.cells().len(), "{seed}");
        }
    });
}

/// The mean and the worst relative error, among the cells so far from the source.
fn errors(world: &World, source: [f64; 2], reach: std::ops::Range<f64>, truth: impl Fn(f64, f64) -> f64) -> [f64; 2] {
    let field = world.map().field([(source[0] as usize, source[1] as usize)]).unwrap();
    let error = |(index, found): (usize, &f64)| {
        let [row, col] = [index / world.shape.cols(), index % world.shape.cols()].map(|axis| axis as f64);
        reach.contains(&(row - source[0]).hypot(col - source[1])).then(|| (found / truth(row, col) - 1.0).abs())
    };
    let errors: Vec<f64> = field.distances().iter().enumerate().filter_map(error).collect();
    [errors.iter().sum::<f64>() / errors.len() as f64, errors.iter().copied().fold(0.0, f64::max)]
}

#[test]
fn fields_come_near_the_closed_forms() {
    let from_middle = |row: f64, col: f64| (row - 200.0).hypot(col - 200.0);
    let speed = |row: f64| 1.0 + row / 200.0;
    let with_rising_speed = |row: f64, col: f64| {
        200.0 * (1.0 + (from_middle(row, col) / 200.0).powi(2) / (2.0 * speed(200.0) * speed(row))).acosh()
    };
    let even = ground(401, 401, |_, _| 1.0);
    let oblong = World { spacing: [1.0, 1.0, 5.0], ..even.clone() };
    let globe = World { globe: Some([85.0, -0.1, 0.25]), ..even.clone() };
    for [mean, worst] in [
        errors(&even, [200.0; 2], 50.0..200.0, from_middle),
        errors(&ground(401, 401, |row, _| 1.0 / speed(row)), [200.0; 2], 50.0..200.0, with_rising_speed),
        errors(&oblong, [200.0; 2], 50.0..200.0, |row, col| (row - 200.0).hypot(5.0 * (col - 200.0))),
        errors(&globe, [200.0; 2], 50.0..200.0, |row, col| globe.geodesic([[0.0, 200.0, 200.0], [0.0, row, col]])),
    ] {
        assert!(mean <= 1e-4 && worst <= 5e-4, "{mean} and {worst}");
    }
    assert!(errors(&even, [200.0; 2], 0.5..50.0, from_middle)[1] < 1e-4);
}

#[test]
fn a_path_across_two_media_obeys_snell() {
    for_seeds(60, |seed, rng| {
        let side = pick(rng, &[12, 40, 200]);
        let (border, expensive) = ((side / 2) as f64 - 0.5, pick(rng, &[1.2, 2.0, 5.0]));
        let world = ground(side, side, |row, _| if row < border { 1.0 } else { expensive });
        let ends = [(rng.usize(..side / 2), rng.usize(..side)), (rng.usize(side / 2..side), rng.usize(..side))];
        let leg = |(row, col): (usize, usize), crossing: f64| (row as f64 - border).hypot(col as f64 - crossing);
        let crossings = (0..100 * side).map(|step| step as f64 / 100.0);
        let best =
            crossings.map(|crossing| leg(ends[0], crossing) + expensive * leg(ends[1], crossing)).fold(WALL, f64::min);
        let path = world.map().path(ends[0], ends[1]).unwrap().unwrap();
        assert!(
            (-1e-4..3e-3).contains(&(repriced(&world, &path) / best - 1.0)),
            "{seed}: {} against {best}",
            path.cost()
        );
    });
}

#[test]
fn among_walls_it_comes_near_the_line_at_any_angle() {
    let mut ratios = Vec::new();
    for_seeds(40, |_, rng| {
        let boxes: Vec<[f64; 3]> =
            (0..25).map(|_| [rng.f64() * 100.0, rng.f64() * 100.0, 1.0 + rng.f64() * 6.0]).collect();
        let is_wall = |row: f64, col: f64| {
            boxes.iter().any(|[down, right, half]| (row - down).abs().max((col - right).abs()) < *half)
        };
        let world = World {
            corners: Corners::Never,
            ..ground(100, 100, |row, col| if is_wall(row, col) { WALL } else { 1.0 })
        };
        let [start, goal] = [(); 2].map(|()| pick(rng, &world.free_cells()));
        let best = World { moves: Moves::Any, ..world.clone() }.map().distance(start, goal).unwrap();
        ratios.extend(world.map().distance(start, goal).unwrap().zip(best).map(|(found, best)| found / best));
    });
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(mean < 1.001 && ratios.iter().all(|ratio| (1.0 - 1e-12..1.01).contains(ratio)), "{mean}: {ratios:?}");
}

#[test]
fn a_border_between_labels_lies_where_the_sources_are_equally_far() {
    let sources = [(10, 10), (24, 16)];
    let field = ground(300, 300, |_, _| 1.0).map().field(sources).unwrap();
    for (index, &label) in field.labels().unwrap().iter().enumerate() {
        let far =
            sources.map(|(row, col)| ((index / 300) as f64 - row as f64).hypot((index % 300) as f64 - col as f64));
        assert!(far[label as usize] < far[1 - label as usize] + 0.5, "{index}");
    }
}

#[test]
fn the_side_of_a_zone_sends_out_a_straight_front() {
    let field = ground(90, 70, |_, _| 2.0).map().field((0..70).flat_map(|col| [(0, col), (1, col)])).unwrap();
    for (index, distance) in field.distances().iter().enumerate() {
        assert!((distance - 2.0 * (index / 70).saturating_sub(1) as f64).abs() < 1e-5, "{index}: {distance}");
    }
}

#[test]
fn a_limit_only_cuts_the_field_off() {
    let map = ground(120, 120, |row, col| 1.0 + row / 90.0 + (col / 20.0).floor()).map();
    let whole = map.field([(60, 60)]).unwrap();
    let cut = map.searcher().field(&Query::from_any([(60, 60)]).limit(150.0)).unwrap();
    for (&whole, &cut) in whole.distances().iter().zip(cut.distances()) {
        assert!(if cut < WALL { (cut - whole).abs() <= whole * 1e-4 && cut <= 150.0 } else { whole > 149.98 });
    }
}

#[test]
fn a_repair_comes_near_a_new_field_and_leaves_alone_what_lies_far_off() {
    for_seeds(6, |seed, rng| {
        let mut world =
            ground(400, 400, |row, col| if (row * 7.0 + col * col) % 23.0 == 0.0 { WALL } else { 1.0 + row / 400.0 });
        world.edges.wrap = pick(rng, &[None, Some(Wrap::Both)]);
        let mut map = world.map();
        let mut field = map.field([(201, 200)]).unwrap();
        for _ in 0..6 {
            let (row, col) = pick(rng, &[(0, 0), (399, 0), (30, 59), (120, 300), (204, 200)]);
            let cost = pick(rng, &[WALL, 0.5, 9.0]);
            (col..col + 8).for_each(|col| map.set((row, col), cost).unwrap());
            field.repair(&map).unwrap();
            for (repaired, new) in field.distances().iter().zip(map.field([(201, 200)]).unwrap().distances()) {
                assert!(repaired == new || (repaired / new - 1.0).abs() < 1e-3, "{seed}: {repaired} against {new}");
            }
        }
    });
    let mut map = ground(1200, 1200, |_, _| 1.0).map();
    let swept = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let flag = swept.clone();
    let query = Query::from_any([(600, 600)]).progress(move |_| {
        flag.store(true, std::sync::atomic::Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    let mut field = map.searcher().field(&query).unwrap();
    assert!(swept.swap(false, std::sync::atomic::Ordering::Relaxed));
    map.set((0, 0), WALL).unwrap();
    field.repair(&map).unwrap();
    assert!(field.distance((0, 0)).is_none() && !swept.load(std::sync::atomic::Ordering::Relaxed));
}
