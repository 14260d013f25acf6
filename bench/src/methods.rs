//! The four methods that can answer a point query with 4 moves, each forced, on what suits each.

use fastrand::Rng;
use fewest::{Map, Query};

use crate::board::{Board, WALL};
use crate::scenarios::Scenario;
use crate::timing::{assert_agree, duration, table, timed};

const METHODS: [&str; 4] =
    ["breadth-first search", "bidirectional breadth-first search", "Hadlock's algorithm", "jump point search"];
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
enum Want {
    Costs,
    Paths,
}

/// `None` if the method is not eligible.
fn answers(map: &Map, queries: &[Query], want: Want) -> Option<Vec<f64>> {
    let mut searcher = map.searcher();
    let mut answer = |query| match want {
        Want::Costs => searcher.distance(query),
        Want::Paths => searcher.path(query).map(|path| path.map(|path| path.cost())),
    };
    queries.iter().map(|query| answer(query).ok().map(|cost| cost.unwrap_or(WALL))).collect()
}

fn row(name: &str, board: &Board, planned: &[Query], want: Want) {
    let map = board.builder().build().unwrap();
    let forced =
        METHODS.map(|method| planned.iter().map(|query| query.clone().force(method).unwrap()).collect::<Vec<_>>());
    let expected = answers(&map, planned, want).unwrap();
    let mut times = [f64::INFINITY; METHODS.len() + 1];
    for _ in 0..ROUNDS {
        for (best, queries) in times.iter_mut().zip(forced.iter().map(Vec::as_slice).chain([planned])) {
            if let (seconds, Some(found)) = timed(|| answers(&map, queries, want)) {
                assert_agree(&found, &expected);
                *best = best.min(seconds / planned.len() as f64);
            }
        }
    }
    let show = |index: usize| {
        let rivals = (0..METHODS.len()).filter(|&other| other != index).map(|other| times[other]);
        let gain = rivals.fold(f64::INFINITY, f64::min) / times[index];
        match times[index] {
            f64::INFINITY => String::new(),
            time if index < METHODS.len() && gain > 1.0 && gain.is_finite() => {
                format!("{} ({gain:.1}×)", duration(time))
            }
            time => duration(time),
        }
    };
    let wanted = match want {
        Want::Costs => "costs",
        Want::Paths => "paths",
    };
    println!("| {name}, {wanted} | {} |", (0..times.len()).map(show).collect::<Vec<_>>().join(" | "));
}

pub fn four_moves(folder: &str) {
    table(&[&["4 moves"], &METHODS[..], &["as planned"]].concat());
    let chosen = ["Berlin_0_1024", "8room_000", "maze512-1-0", "random512-10-0", "random512-30-0"];
    for scenario in Scenario::all(folder).iter().filter(|scenario| chosen.contains(&&*scenario.name)) {
        let query = |(start, goal)| Query::from_any([start]).to_any([goal]);
        let queries: Vec<Query> = scenario.some(200).into_iter().map(query).collect();
        for want in [Want::Costs, Want::Paths] {
            row(&scenario.name, &scenario.board, &queries, want);
        }
    }
    let prison = Board::new(512, 512, |rng, _, _| match rng.u8(..100) {
        ..25 => WALL,
        25..40 => 2.0,
        _ => 1.0,
    });
    row("walls and guards, 512²", &prison, &to_nearest_of(1, &prison), Want::Costs);
    let rubble = Board::new(512, 512, |rng, _, _| if rng.u8(..100) < 30 { WALL } else { 1.0 });
    row("30% walls, 512², the nearest of 30", &rubble, &to_nearest_of(30, &rubble), Want::Paths);
}

fn to_nearest_of(goals: usize, board: &Board) -> Vec<Query> {
    let rng = &mut Rng::with_seed(2);
    (0..200).map(|_| Query::from_any([board.free_cell(rng)]).to_any((0..goals).map(|_| board.free_cell(rng)))).collect()
}
