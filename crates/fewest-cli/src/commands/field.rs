//! `fewest field`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fewest_io::Features;
use fewest_io::scene::{Asked, FieldPart, QuerySpec};

use crate::Outcome;
use crate::files::check_outputs;
use crate::options::encoding::Encoding;
use crate::options::ends::{places, require_ends};
use crate::options::map::MapOptions;
use crate::options::rules::RuleOptions;
use crate::options::search::SearchOptions;
use crate::output::{print_distances, print_with, show_notice};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct FieldCommand {
    /// The map, or - for standard input
    map: PathBuf,
    /// A source, or a CSV, vector file or raster of them; repeat for more [default: the map's r and S]
    #[arg(long, value_name = "R,C|FILE", allow_hyphen_values = true)]
    from: Vec<PathBuf>,
    /// Write the distances here: .csv, .npy, .tif, .asc or .png [default: print CSV]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each cell's nearest source here: its id, or its number from 0; -1 where unreached. A .geojson gets polygons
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
    /// The cost of starting at each source, in their order
    #[arg(long, value_name = "COST,…", value_delimiter = ',')]
    start_costs: Vec<f64>,
    /// Measure the way from each cell to the sources, and not from them
    #[arg(long)]
    inward: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    encoding: Encoding,
    #[command(flatten)]
    options: MapOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

impl FieldCommand {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        let outputs =
            [(&self.flow, FieldPart::Flow), (&self.labels, FieldPart::Labels), (&self.out, FieldPart::Distances)];
        let outputs = outputs.into_iter().filter_map(|(path, part)| Some((path.as_ref()?, part)));
        let inputs = self.from.iter().chain([&self.map]).chain(self.options.files()).chain(&self.search.avoid);
        check_outputs(inputs.chain(self.rules.arguments()), outputs.clone().map(|(path, _)| path))?;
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
            FieldPart::Distances => self.encoding.of_distances(path, threads),
            FieldPart::Labels | FieldPart::Flow => self.encoding.of_integers(path, threads),
        };
        let files: Vec<_> = outputs.map(|(path, part)| Ok((file(path, part)?, part))).collect::<Result<_>>()?;

        let spec = self.spec();
        let scene = self.options.load(&self.map, None, &spec.rules)?;
        let question = scene.question(&spec, Asked::Field, &mut show_notice)?;
        require_ends(&question, &spec)?;
        let progress = Progress::new(scene.map.shape().cells(), "cells");
        let (mut field, _) = scene.field(question.watched(progress.callback()), &mut show_notice)?;
        if let Some(fear) = self.flee {
            field = field.flee(fear).map_err(|error| scene.blame(error))?;
        }

        for (file, part) in files {
            scene.save_field(file, &field, part, &mut show_notice)?;
        }
        if let Some(file) = catchments {
            scene.save_features(file, &scene.catchments(&field)?, &mut show_notice)?;
        }
        let isochrones = wants_isochrones.then(|| scene.isochrones(&field, &self.isochrones)).transpose()?;
        match (&self.out, isochrones) {
            (Some(file), Some(isochrones)) => scene.save_features(file, &isochrones, &mut show_notice)?,
            (None, Some(isochrones)) => print_with(|out| isochrones.encode(out))?,
            (None, None) => print_distances(scene.map.shape(), field.field.distances())?,
            (Some(_), None) => {}
        }
        Ok(Outcome::Answered)
    }

    fn spec(&self) -> QuerySpec {
        QuerySpec {
            starts: places(&self.from),
            start_costs: self.start_costs.clone(),
            limit: self.options.limit,
            threads: Some(self.options.threads),
            inward: self.inward,
            rules: self.rules.spec(),
            ..self.search.spec()
        }
    }
}
