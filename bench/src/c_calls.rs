//! The same calls from Rust, and from a C program that links the shared library.

use std::path::Path;
use std::process::Command;

use fewest::{Cell, Map, Query};

use crate::scenarios::Scenario;
use crate::timing::{assert_agree, duration, table, timed};

/// As in `yardstick/calls.c`.
const ROUNDS: usize = 5;
const FIELDS: usize = 4;
/// How often each side has those rounds.
const TURNS: usize = 9;
const MAPS: [&str; 3] = ["arena", "brc202d", "TheFrozenSea"];

/// The C program's name for each, and the table's.
const WORKS: [(&str, &str); 5] = [
    ("distances", "a distance"),
    ("paths", "a path, and its cells copied out"),
    ("limited", "a distance, with an option"),
    ("batch", "a pair of a batch"),
    ("fields", "a field, copied out"),
];

struct InRust {
    map: Map,
    pairs: Vec<(Cell, Cell)>,
    cells: Vec<[i32; 2]>,
    numbers: Vec<f64>,
}

impl InRust {
    /// The sum of the answers.
    fn run(&mut self, work: &str) -> f64 {
        let Self { map, pairs, cells, numbers } = self;
        let each = pairs.iter().copied();
        match work {
            "distances" => each.map(|(start, goal)| map.distance(start, goal).unwrap().unwrap()).sum(),
            "limited" => {
                let queries = each.map(|(start, goal)| Query::from_any([start]).to_any([goal]).limit(1e9));
                queries.map(|query| map.searcher().distance(&query).unwrap().unwrap()).sum()
            }
            "paths" => each
                .map(|(start, goal)| {
                    let path = map.path(start, goal).unwrap().unwrap();
                    cells.clear();
                    cells.extend(path.cells().iter().map(|cell| [cell.row() as i32, cell.col() as i32]));
                    std::hint::black_box(&cells).len() as f64
                })
                .sum(),
            "batch" => {
                let query = Query::from_any(each.clone().map(|pair| pair.0)).to_any(each.map(|pair| pair.1));
                map.distances(&query.threads(1)).unwrap().into_iter().flatten().sum()
            }
            _ => each
                .take(FIELDS)
                .map(|(start, goal)| {
                    numbers.copy_from_slice(
                        map.searcher().field(&Query::from_any([start]).threads(1)).unwrap().distances(),
                    );
                    std::hint::black_box(&numbers)[map.shape().index(goal).unwrap()]
                })
                .sum(),
        }
    }
}

/// The best seconds from Rust, and from C.
fn race(in_rust: &mut InRust, in_c: &mut Command, work: &str) -> [f64; 2] {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..TURNS {
        let printed = String::from_utf8(in_c.output().unwrap().stdout).unwrap();
        let (c_seconds, c_sum) = printed.trim().split_once(' ').unwrap();
        best[1] = best[1].min(c_seconds.parse().unwrap());
        for _ in 0..ROUNDS {
            let (seconds, sum) = timed(|| in_rust.run(work));
            assert_agree(&[sum], &[c_sum.parse().unwrap()]);
            best[0] = best[0].min(seconds);
        }
    }
    best
}

pub fn all(folder: &str, program: &Path) {
    table(&["map", "call", "from Rust", "from C", "times as long"]);
    for scenario in Scenario::all(folder).iter().filter(|scenario| MAPS.contains(&&*scenario.name)) {
        let pairs = scenario.some(200);
        let line =
            |(start, goal): &(Cell, Cell)| format!("{} {} {} {}\n", start.row(), start.col(), goal.row(), goal.col());
        let list = program.with_extension("pairs");
        std::fs::write(&list, pairs.iter().map(line).collect::<String>()).unwrap();
        let map = scenario.builder().build().unwrap();
        let mut in_rust = InRust { numbers: vec![0.0; map.shape().cells()], cells: Vec::new(), map, pairs };
        for (work, title) in WORKS {
            let mut in_c = Command::new(program);
            in_c.arg(format!("{folder}/{}.map", scenario.name)).arg(&list).arg(work);
            let calls = if work == "fields" { FIELDS } else { in_rust.pairs.len() };
            let [rust, c] = race(&mut in_rust, &mut in_c, work).map(|seconds| seconds / calls as f64);
            println!("| {} | {title} | {} | {} | {:.2} |", scenario.name, duration(rust), duration(c), c / rust);
        }
    }
}
