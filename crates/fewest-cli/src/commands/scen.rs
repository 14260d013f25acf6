//! `fewest scen`

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fewest_io::ScenarioQuery;
use fewest_io::internal::show_number;
use fewest_scene::Place;

use crate::Outcome;
use crate::files::read_input;
use crate::flags::Flags;
use crate::output::tell;
use crate::progress::Bar;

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
}

/// A query's length, or why its ends are no use.
type Answer = Result<f64, fewest::Error>;

impl Scen {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        let (path, bytes) = read_input(&self.scen)?;
        let queries = ScenarioQuery::parse_all(&path, &bytes)?;
        let mut by_map: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, query) in queries.iter().enumerate() {
            by_map.entry(if self.map.is_some() { "" } else { &query.map }).or_default().push(index);
        }
        let mut answers = vec![Ok(f64::INFINITY); queries.len()];
        let mut time = Duration::ZERO;
        for group in by_map.into_values() {
            time += self.answer(flags, &path, &queries, group, &mut answers)?;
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
        flags: &Flags,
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
        let scene = flags.open(&map)?;
        for &index in &group {
            let query = &queries[index];
            let shape = scene.map().shape();
            ensure!(
                query.shape == shape,
                "{}: this query is for a map of {} cells, but {} has {shape}",
                place(query),
                query.shape,
                scene.info().name()
            );
            answers[index] =
                scene.map().check_end(query.start).and(scene.map().check_end(query.goal)).map(|()| f64::INFINITY);
        }
        group.retain(|&index| answers[index].is_ok());
        let (starts, goals): (Vec<_>, Vec<_>) =
            group.iter().map(|&index| (queries[index].start, queries[index].goal)).unzip();
        let [starts, goals] = [starts, goals].map(|cells| Place::Cells(cells.into()));
        let start = Instant::now();
        let lengths = Bar::new(group.len(), "queries").ask(&scene, |search| search.distances(starts, goals))?;
        group.iter().zip(lengths).for_each(|(&index, length)| answers[index] = Ok(length));
        Ok(start.elapsed())
    }
}
