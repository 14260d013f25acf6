//! `fewest field`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fewest_scene::{Features, FieldPart, Place};

use crate::Outcome;
use crate::encoding::Encoding;
use crate::flags::Flags;
use crate::output::{print_distances, print_with, show_notice};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct FieldCommand {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the distances here: .csv, .npy, .tif, .asc or .png [default: print CSV]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each cell's nearest source here: its id, or its number from 0; -1 where unreached. A .geojson gets
    /// polygons
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Give the polygons of the cells within each of these costs, in place of the distances; --out is then a .geojson
    #[arg(long, value_name = "COST,…", value_delimiter = ',', conflicts_with = "float32")]
    isochrones: Vec<f64>,
    /// Write each cell's next step toward its nearest source here, as ROW × COLUMNS + COL; -1 where there is none
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
    /// Give the field of fleeing from the sources instead; FEAR is above 1, and 1.2 is usual
    #[arg(long, value_name = "FEAR", conflicts_with = "labels")]
    flee: Option<f64>,
    #[command(flatten)]
    encoding: Encoding,
}

impl FieldCommand {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        let outputs =
            [(&self.flow, FieldPart::Flow), (&self.labels, FieldPart::Labels), (&self.out, FieldPart::Distances)];
        let outputs = outputs.into_iter().filter_map(|(path, part)| Some((path.as_ref()?, part)));
        flags.check_outputs(&[&self.map], outputs.clone().map(|(path, _)| path))?;
        let catchments = self.labels.as_deref().filter(|path| Features::suit(path));
        let wants_isochrones = !self.isochrones.is_empty();
        if let Some(out) = &self.out {
            ensure!(
                Features::suit(out) == wants_isochrones,
                "{}: --isochrones go to a .geojson, and distances to any other format",
                out.display()
            );
        }
        let outputs = outputs.filter(|&(path, part)| matches!(part, FieldPart::Flow) || !Features::suit(path));
        self.encoding.check(outputs.clone().map(|(path, _)| path.as_path()))?;
        let file = |path, part| match part {
            FieldPart::Distances => self.encoding.of_distances(path, flags.threads),
            FieldPart::Labels | FieldPart::Flow => self.encoding.of_integers(path, flags.threads),
        };
        let files: Vec<_> = outputs.map(|(path, part)| Ok((file(path, part)?, part))).collect::<Result<_>>()?;

        let scene = flags.open(&self.map)?;
        let mut field = Bar::of_cells(&scene).ask(&scene, |search| search.needing_ends().field(Place::Unlisted))?;
        if let Some(fear) = self.flee {
            field = field.flee(fear).map_err(|error| error.in_file(scene.info().name()))?;
        }
        let report = &mut show_notice;
        let mut writer = scene.writer().reporting(report);
        for (file, part) in files {
            writer.field(file, &field, part)?;
        }
        if let Some(file) = catchments {
            writer.features(file, &writer.catchments(&field)?)?;
        }
        let isochrones = wants_isochrones.then(|| writer.isochrones(&field, &self.isochrones)).transpose()?;
        match (&self.out, isochrones) {
            (Some(file), Some(isochrones)) => writer.features(file, &isochrones)?,
            (None, Some(isochrones)) => print_with(|out| isochrones.encode(out))?,
            (None, None) => print_distances(scene.map().shape(), field.field.distances())?,
            (Some(_), None) => {}
        }
        Ok(Outcome::Answered)
    }
}
