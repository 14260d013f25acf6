//! From a source to the cost of each cell.

use std::path::Path;

use fewest::{Grid, TravelMode};
use fewest_io::internal::{Result, Role, Speeds};
use fewest_io::{MapInfo, Raster, ReadOptions, Resolver, Wall};

use super::Source;
use super::edges::ARROWS;
use crate::diagnostics::has_no_use;
use crate::options::Options;
use crate::options::place::Place;
use crate::options::types::{Arrows, BurnValue, Elevation, Unknown};

/// A map's cells, before anything is laid over them.
pub(crate) struct Cells {
    pub grid: Grid,
    pub info: MapInfo,
    /// The map's own numbers, if they are its elevation.
    pub own_heights: Option<Vec<f64>>,
    /// Each cell's mode of travel. It is empty unless the map has both speeds and heights.
    pub modes: Vec<TravelMode>,
}

impl Cells {
    /// An elevation that is the map itself is taken out of the options.
    pub fn read(source: Source, options: &mut Options, speeds: Option<&Speeds>, files: &dyn Resolver) -> Result<Self> {
        let reading = read_options(options, speeds, files);
        let mut raster = match source {
            Source::Costs(_) if speeds.is_some() => return Err(has_no_use("speeds", "costs, which have no classes")),
            Source::Costs(grid) => {
                let info = MapInfo::of_array(grid.shape()).with_wall(options.wall);
                return Ok(Self { info, grid, own_heights: None, modes: Vec::new() });
            }
            Source::Array(raster) => raster.with_options(reading?)?,
            Source::File(path) => parse(&path, files.read(&path)?, reading?, options, files)?,
            Source::Bytes(path, bytes) => parse(&path, bytes, reading?, options, files)?,
        };
        raster.place(options.transform, options.crs.as_ref().map(|crs| crs.0.as_str()))?;
        // On an array with no place in the world, `world` concerns the agent's size alone.
        if options.world == Some(true) && !raster.info().name().is_empty() {
            raster.info().world()?;
        }
        let is_own_elevation = options.elevation.take_if(|elevation| matches!(elevation, Elevation::Own)).is_some();
        let own_heights = is_own_elevation.then(|| raster.take_numbers()).transpose()?;
        let modes =
            speeds.filter(|_| options.elevation.is_some()).map(|speeds| raster.travel_modes(speeds)).transpose()?;
        let (grid, info) = raster.split()?;
        Ok(Self { grid, info, own_heights, modes: modes.unwrap_or_default() })
    }
}

/// Reads a map from its bytes, which are freed as soon as they are read.
fn parse(
    path: &Path,
    bytes: Vec<u8>,
    mut reading: ReadOptions,
    options: &mut Options,
    files: &dyn Resolver,
) -> Result<Raster> {
    let is_same_band = options.elevation_band.is_none() || options.elevation_band == options.band.or(Some(1));
    if is_same_band && matches!(&options.elevation, Some(Elevation::File(heights)) if is_same_file(heights, path)) {
        options.elevation = Some(Elevation::Own);
        reading.band = options.elevation_band.or(options.band);
        reading.role = Role::OwnHeights;
    }
    Raster::parse_with(path, &bytes, &reading, files)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn read_options(options: &Options, speeds: Option<&Speeds>, files: &dyn Resolver) -> Result<ReadOptions> {
    let mut reading = ReadOptions::default();
    let burns_classes = options.burn.iter().any(|burn| !matches!(burn.value, BurnValue::Number(_)));
    reading.legend = match speeds {
        Some(speeds) => speeds.legend(),
        None if burns_classes => options.read_legend(files)?.for_shapes_too(),
        None => options.read_legend(files)?,
    }
    .with_plain(letters_of_rules(options));
    // On a board of jumps, 0 is a number like any other.
    reading.wall = options.wall.or(options.jump.then_some(Wall::None));
    reading.format = options.format;
    reading.band = options.band;
    reading.titles = options.titles;
    reading.level.clone_from(&options.level);
    reading.layers.clone_from(&options.layer);
    reading.unknown_is_free = options.unknown == Some(Unknown::Free);
    reading.threads = options.most_threads();
    Ok(reading)
}

/// The letters that doors, stops and arrows name. They are plain cells, unless the legend says otherwise.
fn letters_of_rules(options: &Options) -> Vec<char> {
    let has_arrows = matches!(options.one_way, Some(Arrows::Letters));
    let mut letters: Vec<char> = ARROWS.iter().filter(|_| has_arrows).map(|&(arrow, _)| arrow).collect();
    let of_doors = options.door.iter().flat_map(|door| [&door.cells, &door.keys]);
    for place in of_doors.chain([&options.collect, &options.via]).flat_map(Place::parts) {
        if let Place::Letters(own) = place {
            letters.extend(own.chars());
        }
    }
    letters
}
