//! A question beside the cheapest other way to put it, and a local question on a small map and a large one.

use fastrand::Rng;
use fewest::{Cell, Map, Moves, Query, Rules};

use crate::board::{Board, WALL};
use crate::scenarios::Scenario;
use crate::timing::{duration, race, table, timed};

fn finite(costs: impl IntoIterator<Item = Option<f64>>) -> Vec<f64> {
    costs.into_iter().map(|cost| cost.unwrap_or(WALL)).collect()
}

struct Matrix<'a> {
    name: &'a str,
    map: &'a Map,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    rules: Rules,
}

impl Matrix<'_> {
    fn query(&self, starts: &[Cell], goals: &[Cell]) -> Query {
        Query::from_any(starts).to_any(goals).rules(self.rules.clone())
    }

    fn by_pairs(&self) -> Vec<f64> {
        let starts: Vec<Cell> = self.starts.iter().flat_map(|&start| vec![start; self.goals.len()]).collect();
        finite(self.map.distances(&self.query(&starts, &self.goals.repeat(self.starts.len()))).unwrap())
    }

    /// From the smaller side, if rules allow that.
    fn by_fields(&self) -> Vec<f64> {
        let goes_inward = self.goals.len() < self.starts.len() && self.rules == Rules::new();
        let (origins, others) = if goes_inward { (&self.goals, &self.starts) } else { (&self.starts, &self.goals) };
        let lines: Vec<Vec<f64>> = origins
            .iter()
            .map(|&origin| {
                let query = self.query(&[origin], &[]);
                let field = self.map.searcher().field(&if goes_inward { query.inward() } else { query }).unwrap();
                finite(others.iter().map(|&other| field.distance(other)))
            })
            .collect();
        if goes_inward {
            (0..others.len()).flat_map(|row| lines.iter().map(move |line| line[row])).collect()
        } else {
            lines.concat()
        }
    }

    fn row(&self) {
        let query = self.query(&self.starts, &self.goals);
        let [ours, pairs, fields] = race(
            3,
            [&mut || finite(self.map.matrix(&query).unwrap()), &mut || self.by_pairs(), &mut || self.by_fields()],
        );
        let times = [ours, pairs, fields].map(duration).join(" | ");
        println!(
            "| {}×{}, {} | {times} | {:.2} |",
            self.starts.len(),
            self.goals.len(),
            self.name,
            ours / pairs.min(fields)
        );
    }
}

fn matrices(folder: &str) {
    table(&["matrix", "`matrix`", "a query for each pair", "a field for each end", "against the cheaper"]);
    let rng = &mut Rng::with_seed(1);
    let ground = Board::new(512, 512, |rng, _, _| if rng.u8(..20) == 0 { WALL } else { 1.0 + 8.0 * rng.f64() });
    let weighted = ground.builder().moves(Moves::Eight).build().unwrap();
    let level = Scenario::all(folder).into_iter().find(|scenario| scenario.name == "AR0011SR").unwrap();
    let [plain, mut prepared] = [(); 2].map(|()| level.builder().build().unwrap());
    prepared.prepare().unwrap();
    let four_moves = level.board.builder().build().unwrap();

    let mut matrix = |name, map, board: &Board, starts: usize, goals: usize| {
        let mut cells = |count| (0..count).map(|_| board.free_cell(rng)).collect();
        Matrix { name, map, starts: cells(starts), goals: cells(goals), rules: Rules::new() }
    };
    matrix("float costs", &weighted, &ground, 100, 3).row();
    matrix("few starts", &weighted, &ground, 3, 100).row();
    let mut close = matrix("close together", &weighted, &ground, 30, 30);
    for end in close.starts.iter_mut().chain(&mut close.goals) {
        *end = weighted.snap((250 + end.row() % 20, 250 + end.col() % 20)).unwrap();
    }
    close.row();
    Matrix { rules: Rules::new().turn(2.0), ..matrix("with `turn`", &four_moves, &level.board, 4, 60) }.row();
    matrix("4 moves", &four_moves, &level.board, 30, 30).row();
    matrix("one cost", &plain, &level.board, 30, 30).row();
    matrix("one cost", &plain, &level.board, 4, 500).row();
    matrix("prepared", &prepared, &level.board, 4, 500).row();
    matrix("prepared", &prepared, &level.board, 2, 5000).row();
}

/// Costs from 1 to 2 that are the same around the middle whatever the size, and a wall 3 cells from it.
fn ground(side: usize) -> Map {
    let cost = |row: usize, col: usize| match (row.wrapping_sub(side / 2), col.wrapping_sub(side / 2)) {
        (0, 3) => WALL,
        (down, across) => 1.0 + Rng::with_seed((down % 64 * 64 + across % 64) as u64).f64(),
    };
    Board::new(side, side, |_, row, col| cost(row, col)).builder().moves(Moves::Eight).build().unwrap()
}

/// A question about the cells that lie so many columns from a map's middle.
type Local = fn(&mut Map, &dyn Fn(usize) -> Cell) -> f64;

fn local_questions() {
    const REPEATS: usize = 200;
    fn repeated(mut question: impl FnMut()) -> f64 {
        (0..5).map(|_| timed(|| (0..REPEATS).for_each(|_| question())).0 / REPEATS as f64).fold(f64::INFINITY, f64::min)
    }
    fn in_range(map: &Map, query: Query) -> f64 {
        let query = query.limit(8.0);
        repeated(|| assert!(map.searcher().in_range(&query).unwrap().len() > 20))
    }
    let questions: [(&str, Local); 4] = [
        ("`closest` to a wall 3 cells away", |map, at| {
            let query = Query::from_any([at(0)]).to_any([at(3)]).closest();
            repeated(|| assert!(!map.searcher().path(&query).unwrap().unwrap().reached()))
        }),
        ("`in_range`, inward", |map, at| in_range(map, Query::from_any([at(0)]).inward())),
        ("`in_range` with `turn`", |map, at| in_range(map, Query::from_any([at(0)]).rules(Rules::new().turn(1.0)))),
        ("an edit, a repair with two sources, and `path_to`", |map, at| {
            let mut field = map.field([at(0), at(20)]).unwrap();
            let mut costs = [50.0, 60.0].into_iter().cycle();
            repeated(|| {
                map.set(at(8), costs.next().unwrap()).and_then(|()| field.repair(map)).unwrap();
                assert!(field.path_to(at(10)).unwrap().is_some());
            })
        }),
    ];
    table(&["local question", "on 256²", "on 2048²", "ratio"]);
    for (name, question) in questions {
        let [small, large] =
            [256, 2048].map(|side| question(&mut ground(side), &|col| Cell::new(side / 2, side / 2 + col)));
        println!("| {name} | {} | {} | {:.2} |", duration(small), duration(large), large / small);
    }
}

fn any_angle() {
    const SIDE: usize = 1580;
    let is_fence = |row: usize, col: usize| row.max(col) == 2;
    let board = Board::new(
        SIDE,
        SIDE,
        |rng, row, col| if is_fence(row, col) || (row > 2 && rng.u8(..200) == 0) { WALL } else { 1.0 },
    );
    let rng = &mut Rng::with_seed(1);
    let start = board.free_cell(rng);
    let goals: Vec<Cell> = (0..30_000).map(|_| board.free_cell(rng)).collect();
    let on_new_map = |goals: &[Cell]| {
        let query = Query::from_any([start]).to_any(goals);
        let search = |_| {
            let map = board.builder().moves(Moves::Any).build().unwrap();
            timed(|| map.searcher().path(&query).unwrap()).0
        };
        (0..3).map(search).fold(f64::INFINITY, f64::min)
    };
    let one = on_new_map(&goals[..1]);
    table(&["moves `any`, 1,580² with 0.5% walls, the first query", "time", "against one goal"]);
    for (name, time) in [("no path", on_new_map(&[Cell::new(0, 0)])), ("30,000 goals", on_new_map(&goals))] {
        println!("| {name} | {} | {:.2} |", duration(time), time / one);
    }
}

pub fn all(folder: &str) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| matrices(folder));
    local_questions();
    any_angle();
}
