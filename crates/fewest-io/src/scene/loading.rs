//! From a file or an array, and a [`MapSpec`], to a scene.

use std::path::Path;

use fewest::{ErrorKind, Grid, MapBuilder};

use super::spec::{Elevation, MapSpec};
use super::{Files, Scene, Tell, warning_about};
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::{MapInfo, Raster, ReadOptions};

impl Scene {
    /// The map in a file's bytes, which are freed as soon as they are read.
    pub fn parse(path: &Path, bytes: Vec<u8>, mut spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let mut raster = Raster::parse_with(path, &bytes, &spec.reading, &*files)?;
        drop(bytes);
        if matches!(&spec.elevation, Some(Elevation::File(heights)) if is_same_file(heights, path)) {
            spec.elevation = Some(Elevation::Heights(raster.take_numbers()?));
        }
        let (grid, info) = raster.split()?;
        if spec.world {
            info.world()?;
        }
        Self::build(grid, info, spec, files, tell)
    }

    /// The map of an array's costs. With no place in the world, `world` concerns the agent's size alone.
    pub fn of_grid(grid: Grid, spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let info = MapInfo::of_array(grid.shape());
        Self::build(grid, info, spec, files, tell)
    }

    pub(super) fn build(grid: Grid, info: MapInfo, mut spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        for warning in warnings(&info, &spec) {
            tell(warning_about(&info, warning));
        }
        let mut builder = configure(info.builder(grid), &spec);
        if let Some(elevation) = spec.elevation.take() {
            builder = builder.elevation(heights(elevation, &info, &spec, &files)?);
        }
        let map = builder.build().map_err(|error| Error::from(error).in_file(&info.name))?;
        let mut scene = Self { map, world: spec.world && info.georeference().is_some(), info, files };
        if let Some(index) = &spec.index {
            scene.load_index(index)?;
        }
        Ok(scene)
    }

    /// Takes the index in a file.
    pub fn load_index(&mut self, path: &Path) -> Result<()> {
        let bytes = self.files.read(path)?;
        self.map.load_index(&bytes).map_err(|error| Error::from(error).in_file(path.display()))
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn warnings(info: &MapInfo, spec: &MapSpec) -> Vec<Message> {
    let mut warnings = info.messages(spec.spacing.is_some());
    if !spec.world && spec.radius.is_some_and(|radius| 0.0 < radius && radius < 1.0) {
        let warning = Message::new("a radius below 1 cell closes no cell; with ").hint("world", Setting::On);
        warnings.push(warning.then(" it is in the map's units"));
    }
    warnings
}

fn configure(mut builder: MapBuilder, spec: &MapSpec) -> MapBuilder {
    // Taken apart, so that a new option does not compile until it is used.
    let MapSpec { moves, corners, model, spacing, size, radius, clearance, world, reading: _, elevation: _, index: _ } =
        spec;
    if let Some(moves) = moves {
        builder = builder.moves(moves.clone());
    }
    if let Some(corners) = *corners {
        builder = builder.corners(corners);
    }
    if let Some(model) = *model {
        builder = builder.model(model);
    }
    if let Some(spacing) = spacing {
        builder = builder.spacing(spacing.clone());
    }
    if let Some(size) = *size {
        builder = builder.size(size);
    }
    if let Some(radius) = *radius {
        builder = builder.radius(radius);
    }
    if let Some((cost, distance)) = *clearance {
        builder = builder.clearance(cost, distance);
    }
    if *world { builder.world_units() } else { builder }
}

fn heights(elevation: Elevation, info: &MapInfo, spec: &MapSpec, files: &Files) -> Result<Vec<f64>> {
    if spec.spacing.is_none() && info.georeference().is_some_and(|world| world.in_degrees()) {
        let cause =
            Message::new("slopes need cells in metres, and these are in degrees; give ").hint("spacing", Setting::Any);
        return Err(Error::from(cause).of_kind(ErrorKind::Invalid).in_file(&info.name));
    }
    match elevation {
        Elevation::Heights(heights) => Ok(heights),
        Elevation::File(path) => info.overlay_of(&Raster::parse_with(
            &path,
            &files.read(&path)?,
            &ReadOptions { threads: spec.reading.threads, ..ReadOptions::default() },
            &**files,
        )?),
    }
}
