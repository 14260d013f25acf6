//! The published maps and their queries.

use std::path::{Path, PathBuf};
use std::process::Command;

use fewest::{Cell, Map, MapBuilder, Moves};
use fewest_io::{Raster, ReadOptions, ScenarioQuery};

use crate::board::{Board, WALL};
use crate::timing::timed;

pub struct Scenario {
    pub name: String,
    pub board: Board,
    pub queries: Vec<(Cell, Cell)>,
    path: PathBuf,
}

impl Scenario {
    pub fn all(folder: &str) -> Vec<Self> {
        let mut paths: Vec<_> =
            std::fs::read_dir(folder).expect("the Moving AI maps").map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "scen"));
        paths.sort();
        paths.into_iter().map(Self::open).collect()
    }

    fn open(path: PathBuf) -> Self {
        let options = ReadOptions::default();
        let map = path.with_extension("");
        let (grid, _) = Raster::open(&map, &options).unwrap().split().unwrap();
        let queries = ScenarioQuery::parse_all(&path, &std::fs::read(&path).unwrap()).unwrap();
        Self {
            name: map.file_stem().unwrap().display().to_string(),
            board: Board::new(grid.shape().rows(), grid.shape().cols(), |_, row, col| {
                grid.cost((row, col)).unwrap_or(WALL)
            }),
            queries: queries.iter().map(|query| (query.start, query.goal)).collect(),
            path,
        }
    }

    pub fn builder(&self) -> MapBuilder {
        self.board.builder().moves(Moves::Eight)
    }

    /// About `count` queries, spread evenly over the file.
    pub fn some(&self, count: usize) -> Vec<(Cell, Cell)> {
        self.queries.iter().copied().step_by(self.queries.len().div_ceil(count)).collect()
    }

    /// The yardstick's seconds a query, less its loading, and its answers, on the queries of [`some`](Self::some).
    pub fn textbook(&self, program: &str, count: usize) -> (f64, Vec<f64>) {
        let run = |queries: &[(Cell, Cell)]| {
            let line = |(from, to): &(Cell, Cell)| {
                format!("0 m 0 0 {} {} {} {} 0\n", from.col(), from.row(), to.col(), to.row())
            };
            let file = Path::new(program).with_extension("scen");
            std::fs::write(&file, format!("version 1\n{}", queries.iter().map(line).collect::<String>())).unwrap();
            timed(|| {
                Command::new(program).arg("scen").arg(self.path.with_extension("")).arg(&file).output().unwrap().stdout
            })
        };
        let queries = self.some(count);
        // A small map's queries are repeated, so that they outweigh the start of a process.
        let repeats = if self.board.costs.len() < 10_000 { 100 } else { 1 };
        let (loading, _) = run(&[]);
        let (seconds, answers) = run(&queries.repeat(repeats));
        let answers =
            String::from_utf8(answers).unwrap().lines().take(queries.len()).map(|line| line.parse().unwrap()).collect();
        ((seconds - loading) / (queries.len() * repeats) as f64, answers)
    }
}

pub fn costs(map: &Map, queries: &[(Cell, Cell)]) -> Vec<f64> {
    queries.iter().map(|&(start, goal)| map.distance(start, goal).unwrap().unwrap_or(WALL)).collect()
}

pub fn path_costs(map: &Map, queries: &[(Cell, Cell)]) -> Vec<f64> {
    queries.iter().map(|&(start, goal)| map.path(start, goal).unwrap().map_or(WALL, |path| path.cost())).collect()
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}
