//! `fewest corridor`

use std::path::PathBuf;

use anyhow::Result;
use fewest_scene::Place::Unlisted;

use crate::Outcome;
use crate::encoding::Encoding;
use crate::flags::Flags;
use crate::output::{print_distances, show_notice};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Corridor {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the costs here: .csv, .npy, .tif, .asc or .png [default: print CSV]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    encoding: Encoding,
}

impl Corridor {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        flags.check_outputs(&[&self.map], &self.out)?;
        self.encoding.check(self.out.as_deref().into_iter())?;
        let out = self.out.as_deref().map(|path| self.encoding.of_distances(path, flags.threads)).transpose()?;
        let scene = flags.open(&self.map)?;
        let corridor =
            Bar::spinner("searching").ask(&scene, |search| search.needing_ends().corridor(Unlisted, Unlisted))?;
        match out {
            Some(file) => scene.writer().reporting(&mut show_notice).corridor(file, &corridor)?,
            None => print_distances(scene.map().shape(), &corridor.costs)?,
        }
        Ok(Outcome::Answered)
    }
}
