//! Whole fields on usual maps, and fields and paths on maps that are chosen to hurt.

use fastrand::Rng;
use pathfinding::prelude::dijkstra_all;

use crate::board::{Board, WALL};
use crate::timing::{duration, race, table, versus};

const SIDE: usize = 1024;
type Kind = fn(&mut Rng, usize, usize) -> f64;

fn walls_and_guards(rng: &mut Rng, row: usize, col: usize) -> f64 {
    match rng.f64() {
        ..0.25 if row.abs_diff(SIDE / 2).max(col.abs_diff(SIDE / 2)) > 2 => WALL,
        0.25..0.4 => 2.0,
        _ => 1.0,
    }
}

pub fn usual() {
    table(&["whole field, 1024², 4 moves", "fewest", "binary heap", "`pathfinding` crate"]);
    let kinds: [(&str, Kind); 2] =
        [("25% walls, 15% guards", walls_and_guards), ("costs 1–9", |rng, _, _| rng.u8(1..=9).into())];
    for (name, kind) in kinds {
        let board = Board::new(SIDE, SIDE, kind);
        let start = SIDE / 2 * SIDE + SIDE / 2;
        let map = board.builder().build().unwrap();
        let mut peer = || {
            let reached = dijkstra_all(&(start as u32), |&at| {
                board.neighbours(at as usize).map(|next| (next as u32, board.costs[next] as u32))
            });
            let mut distances = vec![WALL; SIDE * SIDE];
            distances[start] = 0.0;
            reached.into_iter().for_each(|(at, (_, distance))| distances[at as usize] = distance.into());
            distances
        };
        let mut ours = || map.field([(SIDE / 2, SIDE / 2)]).unwrap().into_distances();
        let [ours, heap, peer] = race(7, [&mut ours, &mut || board.heap_field(start, None), &mut peer]);
        println!("| {name} | {} | {} | {} |", duration(ours), versus(heap, ours), versus(peer, ours));
    }
}

fn spiral(_: &mut Rng, row: usize, col: usize) -> f64 {
    // Square rings, each cut and joined to the next at its top left corner.
    let ring = row.min(col).min(SIDE - 1 - row).min(SIDE - 1 - col);
    if ring.is_multiple_of(2) != (row == col + 1 && col == ring) { 1.0 } else { WALL }
}

fn corridor(_: &mut Rng, row: usize, col: usize) -> f64 {
    if row.is_multiple_of(2) || col == if row % 4 == 1 { SIDE - 1 } else { 0 } { 1.0 } else { WALL }
}

pub fn awkward() {
    table(&["map, 4 moves", "field", "binary heap", "farthest cell's distance", "its path", "binary heap"]);
    let square: [(&str, Kind); 10] = [
        ("spiral", spiral),
        ("spiral, costs 1–9", |rng, row, col| spiral(rng, row, col) * f64::from(rng.u8(1..=9))),
        ("spiral, float costs", |rng, row, col| spiral(rng, row, col) * (0.1 + rng.f64())),
        ("one-cell corridor", corridor),
        ("all guards", |_, _, _| 2.0),
        ("all zero", |_, _, _| 0.0),
        ("half zero, half float", |rng, _, _| rng.f64() * f64::from(rng.u8(..2))),
        ("70% zero, 30% float", |rng, _, _| if rng.f64() < 0.7 { 0.0 } else { rng.f64() }),
        ("floats from 0 to 1", |rng, _, _| rng.f64()),
        ("costs from 1e-12 to 1e12", |rng, _, _| 10f64.powf(rng.f64() * 24.0 - 12.0)),
    ];
    let strips = [("1×N strip", 1, SIDE * SIDE), ("N×1 strip", SIDE * SIDE, 1)]
        .map(|(name, rows, cols)| (name, Board::new(rows, cols, |_, _, _| 1.0)));
    for (name, board) in square.map(|(name, kind)| (name, Board::new(SIDE, SIDE, kind))).into_iter().chain(strips) {
        let map = board.builder().build().unwrap();
        let mut ours = || map.field([(0, 0)]).unwrap().into_distances();
        let reached = ours().into_iter().enumerate().filter(|(_, distance)| distance.is_finite());
        let far = reached.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
        let [field, heap] = race(5, [&mut ours, &mut || board.heap_field(0, None)]);
        let goal = map.shape().cell(far);
        let mut distance = || vec![map.distance((0, 0), goal).unwrap().unwrap()];
        let mut path = || vec![map.path((0, 0), goal).unwrap().unwrap().cost()];
        let [distance, path, point_heap] =
            race(5, [&mut distance, &mut path, &mut || vec![board.heap_field(0, Some(far))[far]]]);
        let [distance, path] = [distance, path].map(|ours| format!("{} ({:.1}×)", duration(ours), point_heap / ours));
        println!(
            "| {name} | {} | {} | {distance} | {path} | {} |",
            duration(field),
            versus(heap, field),
            duration(point_heap)
        );
    }
}
