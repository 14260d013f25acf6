//! The options that all map commands share, and the map that they come to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use fewest::{Corners, Model, Moves};
use fewest_io::scene::{
    Elevation, HeightUnit, Limit, MapSpec, MasksSpec, Place, RulesSpec, Scene, legend_named, slope_named, unused_option,
};
use fewest_io::{Disk, Legend, MapFormat, ReadOptions, Wall};

use super::edges::EdgeOptions;
use crate::files::read_input;
use crate::output::show_notice;

const STEPS: &str = "What a step costs";
const READING: &str = "Reading the map";
const LAYERS: &str = "Laid over the map";
const SLOPES: &str = "Slopes";
const AGENT: &str = "An agent with a size";

#[derive(clap::Args)]
pub struct MapOptions {
    /// 4, 8, king, 16, knight, hex, hex-even-rows, hex-odd-cols, hex-even-cols, any, smooth (approximate: fields to about 0.01%, paths 0.3%), or offsets like '0,1;1,0'; 6, 18 or 26 in a volume [default: by format]
    #[arg(long, allow_hyphen_values = true, help_heading = STEPS)]
    moves: Option<Moves>,
    /// How many cells beside a diagonal step may be walls: never, one or both [default: by format]
    #[arg(long, help_heading = STEPS)]
    corners: Option<Corners>,
    /// A step pays for the cell entered (enter) or the cells crossed (mean) [default: by format]
    #[arg(long, help_heading = STEPS)]
    model: Option<Model>,
    /// The size of a cell: one number, or one for each axis [default: the file's, or 1]
    #[arg(long, value_name = "ROW,COL", value_delimiter = ',', help_heading = STEPS)]
    spacing: Vec<f64>,
    /// Measure a raster in longitude and latitude in its own degrees, and not in metres on the globe
    #[arg(long, help_heading = STEPS)]
    planar: bool,
    /// Count whatever costs more as out of reach. For a corridor it may be a share of the best path, like 105%
    #[arg(long, value_name = "COST", allow_hyphen_values = true, help_heading = STEPS)]
    pub limit: Option<Limit>,
    /// text, maze, csv, json, npy, picture, geotiff, esri, movingai, ros, tiled or ldtk [default: by its content]
    #[arg(long, value_name = "NAME", help_heading = READING)]
    format: Option<MapFormat>,
    /// What letters or values mean, as in 'x=2,a-z=5,T=wall,@=start,$=goal'; or a CSV of value,cost
    #[arg(long, allow_hyphen_values = true, value_parser = parse_legend, help_heading = READING)]
    legend: Option<Legend>,
    /// The number that is a wall, or 'none'; needed when the map holds 0
    #[arg(long, value_name = "V|none", allow_hyphen_values = true, help_heading = READING)]
    wall: Option<Wall>,
    /// Give and print places as X,Y in the map's own units
    #[arg(long, help_heading = READING)]
    world: bool,
    /// The band of a GeoTIFF, from 1
    #[arg(long, value_name = "N", help_heading = READING)]
    band: Option<usize>,
    /// The level of an LDtk project
    #[arg(long, value_name = "NAME", help_heading = READING)]
    level: Option<String>,
    /// A layer of a Tiled or LDtk map; repeat for more. The shapes of an object layer are then walls
    #[arg(long, value_name = "NAME", help_heading = READING)]
    layer: Vec<String>,
    /// What the unknown cells of a ROS map are
    #[arg(long, value_parser = ["wall", "free"], default_value = "wall", help_heading = READING)]
    unknown: String,
    /// Lines or polygons that become walls: a GeoJSON, GeoPackage or Shapefile; repeat for more
    #[arg(long, value_name = "FILE", help_heading = LAYERS)]
    barrier: Vec<PathBuf>,
    /// The same with a cost; later ones win, and barriers over all
    #[arg(long, value_name = "FILE:COST", value_parser = parse_burn, help_heading = LAYERS)]
    burn: Vec<(PathBuf, f64)>,
    /// A ROS mask whose occupied cells are walls
    #[arg(long, value_name = "YAML", help_heading = LAYERS)]
    keepout: Option<PathBuf>,
    /// A ROS mask of speed limits: half the speed is twice the cost
    #[arg(long, value_name = "YAML", help_heading = LAYERS)]
    speed_mask: Option<PathBuf>,
    /// Its percent of full speed is BASE + MULTIPLIER × occupancy [default: 100,-1]
    #[arg(long, value_name = "BASE,MULTIPLIER", value_delimiter = ',', allow_hyphen_values = true, help_heading = LAYERS)]
    speed_scale: Vec<f64>,
    /// Heights: costs become hours of hiking. If this is MAP itself, all cells cost 1
    #[arg(long, value_name = "RASTER", help_heading = SLOPES)]
    elevation: Option<PathBuf>,
    /// The band of that raster, from 1
    #[arg(long, value_name = "N", help_heading = SLOPES)]
    elevation_band: Option<usize>,
    /// The unit of its heights [default: the raster's, or m]
    #[arg(long, value_name = "m|ft", help_heading = SLOPES)]
    height_unit: Option<HeightUnit>,
    /// What slope does to a step's cost: tobler, naismith, none, or a CSV of slope,factor [default: tobler]
    #[arg(long, value_name = "NAME|FILE", help_heading = SLOPES)]
    slope: Option<PathBuf>,
    /// Close each step that rises by more, in the unit of the heights
    #[arg(long, value_name = "H", allow_hyphen_values = true, help_heading = SLOPES)]
    max_climb: Option<f64>,
    /// Close each step that falls by more
    #[arg(long, value_name = "H", allow_hyphen_values = true, help_heading = SLOPES)]
    max_drop: Option<f64>,
    /// Close each step that slopes by more, up or down
    #[arg(long, value_name = "PERCENT", allow_hyphen_values = true, help_heading = SLOPES)]
    max_slope: Option<f64>,
    /// An agent of N×N cells, named by its top left one
    #[arg(long, value_name = "N", default_value = "1", hide_default_value = true, help_heading = AGENT)]
    size: usize,
    /// A round agent: cells this near to a wall are closed. In cells, or with --world in the map's units
    #[arg(long, value_name = "R", default_value = "0", hide_default_value = true, allow_hyphen_values = true, help_heading = AGENT)]
    radius: f64,
    /// Add COST at the radius, fading to 0 over DISTANCE, to keep paths off walls
    #[arg(long, value_name = "COST,DISTANCE", value_delimiter = ',', help_heading = AGENT)]
    clearance: Vec<f64>,
    /// The value of the flag that all commands have.
    #[arg(skip)]
    pub threads: usize,
    #[command(flatten)]
    edges: EdgeOptions,
}

pub fn parse_legend(text: &str) -> Result<Legend, fewest_io::Error> {
    legend_named(text, &Disk)
}

fn parse_burn(text: &str) -> Result<(PathBuf, f64)> {
    match text.rsplit_once(':') {
        Some((file, "wall")) => Ok((file.into(), f64::INFINITY)),
        Some((file, cost)) => Ok((file.into(), cost.parse().context("its cost is not a number")?)),
        None => bail!("write FILE:COST"),
    }
}

fn two_numbers(numbers: &[f64], usage: &str) -> Result<Option<(f64, f64)>> {
    match *numbers {
        [] => Ok(None),
        [first, second] => Ok(Some((first, second))),
        _ => bail!("{usage}"),
    }
}

impl MapOptions {
    /// Those that are read besides the map.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.elevation, &self.slope, &self.keepout, &self.speed_mask]
            .into_iter()
            .flatten()
            .chain(self.edges.files())
            .chain(&self.barrier)
            .chain(self.burn.iter().map(|(file, _)| file))
    }

    /// The map, as it suits some rules.
    pub fn load(&self, path: &Path, index: Option<&Path>, rules: &RulesSpec) -> Result<Scene> {
        let spec = MapSpec { index: index.map(Into::into), ..self.spec()? }.suiting(rules);
        let (name, bytes) = read_input(path)?;
        Ok(Scene::parse(&name, bytes, spec, Arc::new(Disk), &mut show_notice)?)
    }

    /// For a command that asks the map no question.
    pub fn load_alone(&self, path: &Path, command: &str) -> Result<Scene> {
        if self.limit.is_some() {
            show_notice(unused_option("limit", command));
        }
        self.load(path, None, &RulesSpec::default())
    }

    fn spec(&self) -> Result<MapSpec> {
        let mut reading = ReadOptions::default();
        reading.legend = self.legend.clone().unwrap_or_default();
        reading.wall = self.wall;
        reading.format = self.format;
        reading.band = self.band;
        reading.level = self.level.clone();
        reading.layers = self.layer.clone();
        reading.unknown_is_free = self.unknown == "free";
        reading.threads = Some(self.threads);
        let masks = MasksSpec {
            barriers: self.barrier.iter().cloned().map(Place::File).collect(),
            burns: self.burn.iter().map(|(file, cost)| (vec![Place::File(file.clone())], *cost)).collect(),
            keepout: self.keepout.clone(),
            speed_mask: self.speed_mask.clone(),
            speed_scale: two_numbers(&self.speed_scale, "--speed-scale takes BASE,MULTIPLIER")?,
        };
        Ok(MapSpec {
            reading,
            moves: self.moves.clone(),
            corners: self.corners,
            model: self.model,
            spacing: Some(self.spacing.clone()).filter(|spacing| !spacing.is_empty()),
            elevation: self.elevation.clone().map(Elevation::File),
            elevation_band: self.elevation_band,
            height_unit: self.height_unit.clone(),
            size: Some(self.size),
            radius: Some(self.radius),
            clearance: two_numbers(&self.clearance, "--clearance takes COST,DISTANCE")?,
            slope: self.slope.as_ref().map(|slope| slope_named(&slope.to_string_lossy(), &Disk)).transpose()?,
            max_climb: self.max_climb,
            max_drop: self.max_drop,
            max_slope: self.max_slope,
            edges: self.edges.spec(),
            masks,
            planar: self.planar,
            globe: None,
            prefers_cells: false,
            world: self.world,
            index: None,
        })
    }
}
