//! `fewest batch`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fewest::Map;
use fewest_io::scene::QuerySpec;

use crate::Outcome;
use crate::files::{check_outputs, read_input};
use crate::options::map::MapOptions;
use crate::options::rules::RuleOptions;
use crate::options::search::SearchOptions;
use crate::output::show_notice;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Batch {
    /// The map, or - for standard input
    map: PathBuf,
    /// The queries, or - for standard input; other columns are carried through
    queries: PathBuf,
    /// Write the rows here [default: print them]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Use this index, made by 'fewest prepare'
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    options: MapOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Batch {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        ensure!(self.map != self.queries, "the map and the queries cannot come from the same place");
        let inputs = [&self.map, &self.queries].into_iter().chain(&self.index).chain(self.options.files());
        check_outputs(inputs.chain(&self.search.avoid).chain(self.rules.arguments()), &self.out)?;
        let spec = QuerySpec {
            limit: self.options.limit,
            threads: Some(self.options.threads),
            rules: self.rules.spec(),
            ..self.search.spec()
        };
        let scene = self.options.load(&self.map, self.index.as_deref(), &spec.rules)?;
        let (name, bytes) = read_input(&self.queries)?;
        let (records, question) = scene.table_of_pairs(&name, &bytes, &spec, &mut show_notice)?;
        let progress = Progress::new(question.starts.len(), "queries");
        let question = question.watched(progress.callback());
        let costs = question.spread(scene.ask(&question, &mut show_notice, Map::distances)?)?;
        let costs: Vec<f64> = costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY)).collect();
        match &self.out {
            Some(path) => fewest_io::write_whole(path, |file| records.write_with(file, "cost", &costs))?,
            None => records.write_with(&mut std::io::stdout().lock(), "cost", &costs)?,
        }
        Ok(Outcome::Answered)
    }
}
