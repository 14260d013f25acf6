//! `fewest corridor`

use std::path::PathBuf;

use anyhow::Result;
use fewest_io::Layer;
use fewest_io::scene::{Asked, QuerySpec};

use crate::Outcome;
use crate::files::check_outputs;
use crate::options::encoding::Encoding;
use crate::options::ends::{Ends, require_ends};
use crate::options::map::MapOptions;
use crate::options::search::SearchOptions;
use crate::output::{print_distances, show_notice};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Corridor {
    /// The map, or - for standard input
    map: PathBuf,
    #[command(flatten)]
    ends: Ends,
    /// Write the costs here: .csv, .npy, .tif, .asc or .png [default: print CSV]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    options: MapOptions,
}

impl Corridor {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        let inputs = self.ends.arguments().chain([&self.map]).chain(self.options.files()).chain(&self.search.avoid);
        check_outputs(inputs, &self.out)?;
        self.encoding.check(self.out.as_deref().into_iter())?;
        let out = self.out.as_deref().map(|path| self.encoding.of_distances(path, threads)).transpose()?;
        let spec = QuerySpec {
            limit: self.options.limit,
            threads: Some(self.options.threads),
            ..self.ends.fill(self.search.spec())
        };
        let scene = self.options.load(&self.map, None, &spec.rules)?;
        let question = scene.question(&spec, Asked::Corridor, &mut show_notice)?;
        require_ends(&question, &spec)?;
        let ends = [&question.starts[..], &question.goals].concat();
        let costs = scene.ask(
            &question.watched(Progress::spinner("searching").callback()),
            &mut show_notice,
            |map, query| map.searcher().corridor(query),
        )?;
        match out {
            Some(file) => scene.save_layer(file.of_corridor(), Layer::Distances(&costs), &ends, &mut show_notice)?,
            None => print_distances(scene.map.shape(), &costs)?,
        }
        Ok(Outcome::Answered)
    }
}
