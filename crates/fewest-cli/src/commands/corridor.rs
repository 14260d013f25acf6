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
    /// Write the costs here: .csv, .npy, .tif, .asc or .png. Repeat for more [default: print CSV]
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    #[command(flatten)]
    encoding: Encoding,
}

impl Corridor {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        flags.check_outputs(&[&self.map], &self.out)?;
        let [files, _] =
            self.encoding.files(&Vec::from_iter(self.out.iter().map(PathBuf::as_path)), &[], flags.threads)?;
        let scene = flags.open(&self.map)?;
        let corridor =
            Bar::spinner("searching").ask(&scene, |search| search.needing_ends().corridor(Unlisted, Unlisted))?;
        if files.is_empty() {
            print_distances(scene.map().shape(), &corridor.costs)?;
        }
        for file in files {
            scene.writer().reporting(&mut show_notice).corridor(file, &corridor)?;
        }
        Ok(Outcome::Answered)
    }
}
