//! `fewest matrix` and `fewest network`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fewest_io::internal::{show_number, write_whole};
use fewest_scene::PathFile;
use fewest_scene::Place::Unlisted;

use crate::Outcome;
use crate::flags::Flags;
use crate::output::{print_with, show_notice};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Matrix {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the rows here [default: print them]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Network {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the links here: .geojson, with from, to and cost; or .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Link every two zones
    #[arg(long)]
    all_pairs: bool,
}

impl Matrix {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        flags.check_outputs(&[&self.map], &self.out)?;
        let scene = flags.open(&self.map)?;
        let matrix =
            Bar::spinner("searching").ask(&scene, |search| search.needing_ends().matrix(Unlisted, Unlisted))?;
        match &self.out {
            Some(path) => write_whole(path, |file| matrix.write_csv(file))?,
            None => print_with(|out| matrix.write_csv(out))?,
        }
        Ok(Outcome::Answered)
    }
}

impl Network {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        let file = self.out.as_deref().map(PathFile::of_network).transpose()?;
        flags.check_outputs(&[&self.map], &self.out)?;
        let scene = flags.open(&self.map)?;
        let network =
            Bar::spinner("searching").ask(&scene, |search| search.needing_ends().network(Unlisted, self.all_pairs))?;
        if let Some(file) = file {
            let links = Vec::from_iter(&network.links);
            scene.writer().reporting(&mut show_notice).routes(&file.over_zones(&network.cells), &links)?;
        }
        print_with(|out| writeln!(out, "{}", show_number(network.cost())))?;
        Ok(Outcome::Answered)
    }
}
