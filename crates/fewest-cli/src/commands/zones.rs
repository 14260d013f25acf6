//! `fewest matrix` and `fewest network`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fewest_io::scene::{Asked, QuerySpec, Question, Scene};
use fewest_io::{PathFile, show_number, write_costs, write_whole};

use crate::Outcome;
use crate::files::check_outputs;
use crate::options::ends::{places, require_ends};
use crate::options::map::MapOptions;
use crate::options::rules::RuleOptions;
use crate::options::search::SearchOptions;
use crate::output::{print_with, show_notice};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Matrix {
    #[command(flatten)]
    zones: Zones,
    /// The places or zones to go to [default: those of --from]
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true, help_heading = None)]
    to: Vec<PathBuf>,
    /// Write the rows here [default: print them]
    #[arg(long, value_name = "FILE", help_heading = None)]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Network {
    #[command(flatten)]
    zones: Zones,
    /// Write the links here: .geojson, with from, to and cost; or .png
    #[arg(long, value_name = "FILE", help_heading = None)]
    out: Option<PathBuf>,
    /// Link every two zones
    #[arg(long, help_heading = None)]
    all_pairs: bool,
}

/// What the two share.
#[derive(clap::Args)]
struct Zones {
    /// The map, or - for standard input
    map: PathBuf,
    /// A place, or a CSV, vector file or raster of zones; repeat for more [default: the map's r and S]
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    from: Vec<PathBuf>,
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

impl Zones {
    fn load(
        mut self,
        asked: Asked,
        to: &[PathBuf],
        out: &Option<PathBuf>,
        threads: usize,
    ) -> Result<(Scene, Question)> {
        self.options.threads = threads;
        let inputs = self.from.iter().chain(to).chain([&self.map]).chain(&self.index).chain(self.options.files());
        check_outputs(inputs.chain(&self.search.avoid).chain(self.rules.arguments()), out)?;
        let spec = QuerySpec {
            starts: places(&self.from),
            goals: places(to),
            limit: self.options.limit,
            threads: Some(threads),
            rules: self.rules.spec(),
            ..self.search.spec()
        };
        let scene = self.options.load(&self.map, self.index.as_deref(), &spec.rules)?;
        let question = scene.question(&spec, asked, &mut show_notice)?;
        require_ends(&question, &spec)?;
        Ok((scene, question.watched(Progress::spinner("searching").callback())))
    }
}

impl Matrix {
    pub fn run(self, threads: usize) -> Result<Outcome> {
        let (scene, question) = self.zones.load(Asked::Matrix, &self.to, &self.out, threads)?;
        let costs = scene.ask(&question, &mut show_notice, |map, query| question.matrix(map, query))?;
        let ids = question.ids();
        drop(question);
        match &self.out {
            Some(path) => write_whole(path, |file| write_costs(file, &ids, &costs))?,
            None => print_with(|out| write_costs(out, &ids, &costs))?,
        }
        Ok(Outcome::Answered)
    }
}

impl Network {
    pub fn run(self, threads: usize) -> Result<Outcome> {
        let file = self.out.as_deref().map(PathFile::of_network).transpose()?;
        let (scene, question) = self.zones.load(Asked::Network, &[], &self.out, threads)?;
        let network =
            scene.ask(&question, &mut show_notice, |map, query| question.network(map, query, self.all_pairs))?;
        question.gaps_in(&network).into_iter().for_each(show_notice);
        // Moved, so that its spinner is gone before anything is printed.
        let Question { starts, .. } = { question };
        if let Some(file) = file {
            scene.save_routes(&file.over_zones(&starts), &Vec::from_iter(&network.0), &mut show_notice)?;
        }
        print_with(|out| writeln!(out, "{}", show_number(network.cost())))?;
        Ok(Outcome::Answered)
    }
}
