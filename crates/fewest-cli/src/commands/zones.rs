//! `fewest matrix` and `fewest network`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fewest_io::internal::{show_number, write_whole};
use fewest_scene::PathFile;
use fewest_scene::Place::Unlisted;

use crate::Outcome;
use crate::encoding::Encoding;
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
    /// Write the links here: .gpkg or .geojson, with from, to, cost and length; or .png. Repeat for more
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Link every two zones
    #[arg(long)]
    all_pairs: bool,
    /// Write a raster of the links' corridors here: for each cell, the least that a link would cost more by way of it
    #[arg(long, value_name = "FILE")]
    corridors: Option<PathBuf>,
    #[command(flatten)]
    encoding: Encoding,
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
        let files = self.out.iter().map(|path| PathFile::of_network(path)).collect::<Result<Vec<_>, _>>()?;
        let [rasters, _] = self.encoding.files(self.corridors.as_deref().as_slice(), &[], flags.threads)?;
        flags.check_outputs(&[&self.map], self.out.iter().chain(&self.corridors))?;
        let scene = flags.open(&self.map)?;
        let network = Bar::spinner("searching").ask(&scene, |search| match self.corridors {
            Some(_) => search.needing_ends().network_with_corridors(Unlisted, self.all_pairs),
            None => search.needing_ends().network(Unlisted, self.all_pairs),
        })?;
        let report = &mut show_notice;
        let mut writer = scene.writer().reporting(report);
        for file in files {
            writer.routes(&file.over_zones(&network.cells), &Vec::from_iter(&network.links))?;
        }
        for (file, corridors) in rasters.into_iter().zip(&network.corridors) {
            writer.corridor(file, corridors)?;
        }
        print_with(|out| writeln!(out, "{}", show_number(network.cost())))?;
        Ok(Outcome::Answered)
    }
}
