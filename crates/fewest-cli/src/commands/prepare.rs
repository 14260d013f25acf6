//! `fewest prepare`

use std::path::PathBuf;

use anyhow::Result;

use crate::Outcome;
use crate::files::check_outputs;
use crate::options::map::MapOptions;
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct Prepare {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the index here. Use it with --index and the same map options
    #[arg(long, value_name = "INDEX")]
    out: PathBuf,
    #[command(flatten)]
    options: MapOptions,
}

impl Prepare {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        check_outputs([&self.map].into_iter().chain(self.options.files()), [&self.out])?;
        let mut scene = self.options.load_alone(&self.map, "an index")?;
        scene
            .map
            .prepare_with_progress(Progress::spinner("preparing").callback())
            .map_err(|error| scene.blame(error))?;
        scene.save_index(&self.out)?;
        Ok(Outcome::Answered)
    }
}
