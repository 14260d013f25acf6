//! Point queries on the published maps, with and without an index.

use fewest::{Cell, Corners, Moves, Query};
use grid_util::{Point, ValueGrid};
use pathfinding::prelude::astar;

use crate::board::{Board, WALL};
use crate::scenarios::{Scenario, costs, geometric_mean, path_costs};
use crate::timing::{assert_agree, duration, race, table, timed, versus};

const QUERIES: usize = 1000;

pub fn against_textbook(folder: &str, textbook: &str) {
    table(&[
        "map",
        "`textbook`",
        "no index, costs",
        "no index, paths",
        "index, costs",
        "index, paths",
        "preparing, in `textbook` queries",
        "index bytes a free cell",
    ]);
    let mut ratios = Vec::new();
    for scenario in Scenario::all(folder) {
        let queries = scenario.some(QUERIES);
        let (theirs, answers) = scenario.textbook(textbook, QUERIES);
        let [plain, mut prepared] = [(); 2].map(|()| scenario.builder().build().unwrap());
        let (preparing, _) = timed(|| prepared.prepare().unwrap());
        assert_agree(&costs(&plain, &queries), &answers);
        let ours = race(
            3,
            [
                &mut || costs(&plain, &queries),
                &mut || path_costs(&plain, &queries),
                &mut || costs(&prepared, &queries),
                &mut || path_costs(&prepared, &queries),
            ],
        );
        let ours = ours.map(|seconds| seconds / queries.len() as f64);
        let free = scenario.board.costs.iter().filter(|&&cost| cost < WALL).count();
        println!(
            "| {} | {} | {} | {} ({:.0}) | {:.1} |",
            scenario.name,
            duration(theirs),
            ours.map(|ours| format!("{} ({:.1}×)", duration(ours), theirs / ours)).join(" | "),
            duration(preparing),
            preparing / theirs,
            prepared.index_bytes().unwrap().unwrap().len() as f64 / free as f64
        );
        ratios.push(ours.map(|ours| theirs / ours));
    }
    let means = [0, 1, 2, 3].map(|column| format!("{:.1}×", geometric_mean(ratios.iter().map(|row| row[column]))));
    println!("| geometric mean | | {} | | |", means.join(" | "));
}

/// `pathfinding`'s A* with 8 moves that may cut corners, in exact integer lengths.
fn peer_astar(board: &Board, (start, goal): (Cell, Cell)) -> f64 {
    const LENGTHS: [u64; 3] = [0, 1_311_738_121, 1_855_077_841];
    let [start, goal] = [start, goal].map(|cell| (cell.row() as i32, cell.col() as i32));
    let free = |(row, col): (i32, i32)| {
        (row as usize) < board.rows
            && (col as usize) < board.cols
            && board.costs[row as usize * board.cols + col as usize] < WALL
    };
    let successors = |&(row, col): &(i32, i32)| {
        let steps = [(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)].into_iter();
        steps.map(move |(r, c)| ((row + r, col + c), LENGTHS[(r * r + c * c) as usize])).filter(|&(next, _)| free(next))
    };
    let octile = |&(row, col): &(i32, i32)| {
        let (rows, cols) = (u64::from(row.abs_diff(goal.0)), u64::from(col.abs_diff(goal.1)));
        rows.min(cols) * LENGTHS[2] + rows.abs_diff(cols) * LENGTHS[1]
    };
    astar(&start, successors, octile, |&at| at == goal).map_or(WALL, |(_, length)| length as f64 / LENGTHS[1] as f64)
}

pub fn against_crates(folder: &str) {
    table(&["map, corners `both`, whole paths", "fewest", "`grid_pathfinding`", "`pathfinding`"]);
    let mut ratios = Vec::new();
    for scenario in Scenario::all(folder) {
        let board = &scenario.board;
        let queries = scenario.some(100);
        let map = scenario.builder().corners(Corners::Both).build().unwrap();
        let mut grid = grid_pathfinding::PathingGrid::new(board.cols, board.rows, false);
        for index in (0..board.costs.len()).filter(|&index| board.costs[index] == WALL) {
            grid.set((index % board.cols) as i32, (index / board.cols) as i32, true);
        }
        grid.generate_components();
        let point = |cell: Cell| Point::new(cell.col() as i32, cell.row() as i32);
        // Its diagonal is 99/70, so its costs are not compared.
        let jumping =
            || queries.iter().flat_map(|&(from, to)| grid.get_path_single_goal(point(from), point(to), false)).count();
        let jumping = timed(jumping).0.min(timed(jumping).0);
        let [ours, plain] = race(
            2,
            [&mut || path_costs(&map, &queries), &mut || queries.iter().map(|&ends| peer_astar(board, ends)).collect()],
        );
        let [ours, jumping, plain] = [ours, jumping, plain].map(|seconds| seconds / queries.len() as f64);
        println!("| {} | {} | {} | {} |", scenario.name, duration(ours), versus(jumping, ours), versus(plain, ours));
        ratios.push(jumping.min(plain) / ours);
    }
    println!("| geometric mean, against the faster | | {:.1}× | |", geometric_mean(ratios.into_iter()));
}

pub fn scaling(folder: &str) {
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let speedups = Scenario::all(folder).into_iter().map(|scenario| {
        let (map, (starts, goals)): (_, (Vec<_>, Vec<_>)) =
            (scenario.builder().build().unwrap(), scenario.queries.iter().copied().unzip());
        let query = Query::from_any(starts).to_any(goals);
        let on = |pool: usize| pools[pool].install(|| map.distances(&query)).unwrap().into_iter().flatten().collect();
        let [one, two] = race(3, [&mut || on(0), &mut || on(1)]);
        one / two
    });
    println!("\nWhole scenario files on two threads against one: {:.2}× (geometric mean).", geometric_mean(speedups));

    table(&["10 steps around a wall, repeated", "on 64²", "on 8192²", "ratio"]);
    for (name, moves, expensive) in
        [("8 moves", Moves::Eight, 1.0), ("4 moves", Moves::Four, 1.0), ("8 moves, costs 1 and 3", Moves::Eight, 3.0)]
    {
        let [small, large] = [64usize, 8192].map(|side| {
            let cost = |row: usize, col: usize| match (row.abs_diff(side / 2), col.abs_diff(side / 2)) {
                (0 | 1, 0) => WALL,
                (3, 3) => expensive,
                _ => 1.0,
            };
            let map =
                Board::new(side, side, |_, row, col| cost(row, col)).builder().moves(moves.clone()).build().unwrap();
            (map, vec![(Cell::new(side / 2, side / 2 - 5), Cell::new(side / 2, side / 2 + 5)); 20_000])
        });
        let [small, large] = race(5, [&mut || path_costs(&small.0, &small.1), &mut || path_costs(&large.0, &large.1)]);
        println!("| {name} | {} | {} | {:.2} |", duration(small / 2e4), duration(large / 2e4), large / small);
    }
}
