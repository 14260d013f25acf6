//! `fewest scen`

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fewest::Map;
use fewest_io::scene::QuerySpec;
use fewest_io::{ScenarioQuery, show_number};

use crate::Outcome;
use crate::files::read_input;
use crate::options::map::MapOptions;
use crate::output::{show_notice, tell};
use crate::progress::Progress;

/// The files round their lengths.
const TOLERANCE: f64 = 0.01;
const MISMATCHES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Scen {
    /// The scenario file, or - for standard input
    scen: PathBuf,
    /// The map [default: the one that the queries name, beside the scenario file]
    #[arg(long)]
    map: Option<PathBuf>,
    /// Use this index, made by 'fewest prepare'
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    #[command(flatten)]
    options: MapOptions,
}

/// A query's length, or why its ends are no use.
type Answer = Result<f64, fewest::Error>;

impl Scen {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        let (path, bytes) = read_input(&self.scen)?;
        let queries = ScenarioQuery::parse_all(&path, &bytes)?;
        let mut by_map: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, query) in queries.iter().enumerate() {
            by_map.entry(if self.map.is_some() { "" } else { &query.map }).or_default().push(index);
        }
        let mut answers = vec![Ok(f64::INFINITY); queries.len()];
        let mut time = Duration::ZERO;
        for group in by_map.into_values() {
            time += self.answer(&path, &queries, group, &mut answers)?;
        }
        let mut out = BufWriter::new(std::io::stdout().lock());
        let mut mismatches = 0;
        for (query, answer) in queries.iter().zip(answers) {
            let length = answer.clone().unwrap_or(f64::INFINITY);
            writeln!(out, "{}", show_number(length))?;
            if answer.is_err() || (length - query.length).abs() > TOLERANCE {
                mismatches += 1;
                let found =
                    answer.map_or_else(|error| error.to_string(), |_| format!("the length is {}", show_number(length)));
                if mismatches <= MISMATCHES_SHOWN {
                    tell(format_args!(
                        "{}:{}: the file says {}, but {found}",
                        path.display(),
                        query.line,
                        query.length
                    ));
                }
            }
        }
        out.flush()?;
        tell(format_args!("{} queries, {mismatches} mismatches, {:.3} s", queries.len(), time.as_secs_f64()));
        Ok(if mismatches == 0 { Outcome::Answered } else { Outcome::Negative })
    }

    /// Answers the queries of one map, and returns the time that searching took.
    fn answer(
        &self,
        path: &Path,
        queries: &[ScenarioQuery],
        mut group: Vec<usize>,
        answers: &mut [Answer],
    ) -> Result<Duration> {
        let first = &queries[group[0]];
        let place = |query: &ScenarioQuery| format!("{}:{}", path.display(), query.line);
        let map = self.map.clone().or_else(|| first.map_beside(path));
        let map = map.with_context(|| {
            format!("{}: the map {:?} is not beside this file; give --map", place(first), first.map)
        })?;
        let spec = QuerySpec { limit: self.options.limit, threads: Some(self.options.threads), ..QuerySpec::default() };
        let scene = self.options.load(&map, self.index.as_deref(), &spec.rules)?;
        for &index in &group {
            let query = &queries[index];
            let shape = scene.map.shape();
            ensure!(
                query.shape == shape,
                "{}: this query is for a map of {} cells, but {} has {shape}",
                place(query),
                query.shape,
                scene.name()
            );
            answers[index] = scene.usable(query.start).and(scene.usable(query.goal)).map(|_| f64::INFINITY);
        }
        group.retain(|&index| answers[index].is_ok());
        let pairs: Vec<_> = group.iter().map(|&index| [queries[index].start, queries[index].goal]).collect();
        let question = scene.question_of_pairs(&pairs, &spec, &mut show_notice)?;
        let question = question.watched(Progress::new(group.len(), "queries").callback());
        let start = Instant::now();
        let lengths = scene.ask(&question, &mut show_notice, Map::distances)?;
        group.iter().zip(lengths).for_each(|(&index, length)| answers[index] = Ok(length.unwrap_or(f64::INFINITY)));
        Ok(start.elapsed())
    }
}
