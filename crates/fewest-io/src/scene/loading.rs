//! From a file or an array, and a [`MapSpec`], to a scene.

use std::path::Path;

use fewest::{Grid, MapBuilder, Model, Moves};

use super::heights::{Heights, check_flat, metres_a_unit};
use super::locating::Locator;
use super::spec::{Elevation, Frame, MapSpec};
use super::{Files, Level, Scene, Tell, unused_option};
use crate::error::{Error, Result};
use crate::files::HAS_READERS;
use crate::formats::check_options;
use crate::message::{Message, Setting};
use crate::raster::Role;
use crate::{Legend, MapInfo, Raster, Resolver};

/// A legend that is written out, or else the one in the file of that name.
pub fn legend_named(text: &str, files: &dyn Resolver) -> Result<Legend> {
    if !HAS_READERS {
        return text.parse();
    }
    text.parse().or_else(|error| match files.read(text.as_ref()) {
        Ok(bytes) => Legend::parse_table(text, &bytes),
        Err(_) if text.contains('=') => Err(error),
        Err(_) => Err(error.message().then(", and is no file that can be read").refusal()),
    })
}

impl Scene {
    /// The map in a file's bytes, which are freed as soon as they are read.
    pub fn parse(path: &Path, bytes: Vec<u8>, mut spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let is_same_band = spec.elevation_band.is_none() || spec.elevation_band == spec.reading.band.or(Some(1));
        if is_same_band && matches!(&spec.elevation, Some(Elevation::File(heights)) if is_same_file(heights, path)) {
            spec.elevation = Some(Elevation::Own);
            spec.reading.band = spec.elevation_band.take().or(spec.reading.band);
            spec.reading.role = Role::OwnHeights;
        }
        let raster = Raster::parse_with(path, &bytes, &spec.reading, &*files)?;
        drop(bytes);
        if spec.world && !raster.info.name.is_empty() {
            raster.info.world()?;
        }
        Self::of_raster(raster, spec, files, tell)
    }

    /// The map of an array that has more to it than its costs.
    pub fn of_array(mut raster: Raster, spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        check_options(&spec.reading, raster.info.format)?;
        raster.options = spec.reading.clone();
        Self::of_raster(raster, spec, files, tell)
    }

    fn of_raster(mut raster: Raster, mut spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let mut heights = None;
        if spec.elevation.take_if(|elevation| matches!(elevation, Elevation::Own)).is_some() {
            heights = Some(Heights { values: raster.take_numbers()?, source: raster.info.clone() });
        }
        let (grid, info) = raster.split()?;
        Self::build(grid, info, heights, spec, files, tell)
    }

    /// The map of an array's costs. With no place in the world, `world` concerns the agent's size alone.
    pub fn of_grid(grid: Grid, spec: MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let info = MapInfo::of_array(grid.shape());
        Self::build(grid, info, None, spec, files, tell)
    }

    pub(super) fn build(
        grid: Grid,
        info: MapInfo,
        mut heights: Option<Heights>,
        mut spec: MapSpec,
        files: Files,
        tell: Tell,
    ) -> Result<Self> {
        warn(&info, &spec, heights.is_some(), tell);
        spec.globe = spec.globe_of(&info);
        let has_heights = heights.is_some() || spec.elevation.is_some();
        let metres_a_unit = if has_heights { metres_a_unit(&info, &spec)? } else { check_flat(&spec).map(|()| 1.0)? };
        if let Some(elevation) = spec.elevation.take() {
            heights = Some(Heights::read(elevation, &info, &spec, &files, tell)?);
        }
        if metres_a_unit != 1.0 {
            convert_lengths(&mut spec, info.world()?.spacing, metres_a_unit);
        }
        let grid = spec.lay_over(grid, &info, &files, tell)?;
        let mut builder = configure(info.builder(grid), &spec, &info);
        if let Some(heights) = heights {
            builder = heights.raise(builder, &info, &spec, tell);
        }
        let frame = match (spec.world && info.georeference().is_some(), spec.prefers_cells) {
            (false, _) => Frame::Cells,
            (true, false) => Frame::World,
            (true, true) => Frame::CellsFirst,
        };
        let locator = Locator::new(&info, &*files, frame);
        let builder = locator.lay(&spec.edges, builder, tell).map_err(|error| error.in_file(&info.name))?;
        let map = builder.build().map_err(|error| {
            let moves = spec.moves.clone().unwrap_or(info.defaults().0);
            locator.find_bad_pair(&spec.edges, moves).err().unwrap_or(error.into()).in_file(&info.name)
        })?;
        let mut scene = Self { map, info, frame, metres_a_unit, files };
        scene.check_portals(&spec.edges.portals).map_err(|error| scene.blame(error))?;
        if let Some(index) = &spec.index {
            scene.load_index(index, tell)?;
        }
        Ok(scene)
    }

    /// Takes the index in a file. One that was made without the map's portals and arrows is passed over.
    pub fn load_index(&mut self, path: &Path, tell: Tell) -> Result<()> {
        let bytes = self.files.read(path)?;
        let Err(error) = self.map.load_index(&bytes) else { return Ok(()) };
        if self.map.is_index_without_portals(&bytes) != Ok(true) {
            return Err(Error::from(error).in_file(path.display()));
        }
        let note = Message::new("this index is not used, since it was prepared without the portals and arrows");
        tell(Level::Note.about(path.display(), note));
        Ok(())
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn warn(info: &MapInfo, spec: &MapSpec, is_own_elevation: bool, tell: Tell) {
    let mut warnings = spec.warnings_of_lengths(info);
    if spec.moves == Some(Moves::Smooth) && spec.model == Some(Model::Enter) {
        tell(unused_option("model", "moves smooth, which pays for the length in each cell"));
    }
    if !spec.world && spec.radius.is_some_and(|radius| 0.0 < radius && radius < 1.0) {
        let warning = Message::new("a radius below 1 cell closes no cell; with ").hint("world", Setting::On);
        warnings.push(warning.then(" it is in the map's units"));
    }
    if spec.moves == Some(Moves::Four) && info.shape.layers().is_some() {
        let warning = Message::default().hint("moves", Setting::Numbers(vec!["4".into()]));
        let warning = warning.then(" on a volume goes between layers too; say so with ");
        warnings.push(warning.hint("moves", Setting::Numbers(vec!["6".into()])).then(", or solve one layer alone"));
    }
    for warning in warnings {
        tell(Level::Warning.about(&info.name, warning));
    }
    if spec.height_unit.is_some() && spec.elevation.is_none() && !is_own_elevation {
        tell(unused_option("height-unit", "a map with no elevation"));
    }
    if spec.elevation_band.is_some() && !matches!(spec.elevation, Some(Elevation::File(_))) {
        tell(unused_option("elevation-band", "a map with no raster of heights"));
    }
}

/// So that an agent covers the same cells in metres as it would in the map's own unit.
fn convert_lengths(spec: &mut MapSpec, spacing: [f64; 2], metres_a_unit: f64) {
    spec.spacing = Some(spacing.map(|size| size * metres_a_unit).into());
    if spec.world {
        spec.radius = spec.radius.map(|radius| radius * metres_a_unit);
        spec.clearance = spec.clearance.map(|(cost, distance)| (cost, distance * metres_a_unit));
    }
}

fn configure(mut builder: MapBuilder, spec: &MapSpec, info: &MapInfo) -> MapBuilder {
    // Taken apart, so that a new option does not compile until it is used.
    let MapSpec {
        moves,
        corners,
        model,
        spacing,
        globe,
        planar: _,
        size,
        radius,
        clearance,
        world,
        slope,
        max_slope,
        max_climb: _,
        max_drop: _,
        edges: _,
        masks: _,
        prefers_cells: _,
        reading: _,
        elevation: _,
        elevation_band: _,
        height_unit: _,
        index: _,
    } = spec;
    if let Some(moves) = moves {
        builder = builder.moves(moves.clone());
    }
    if let Some(corners) = *corners {
        builder = builder.corners(corners);
    }
    if let Some(model) = *model {
        builder = builder.model(model);
    }
    if let Some(spacing) = spacing.clone().or(info.georeference().map(|world| world.spacing.into())) {
        builder = builder.spacing(spacing);
    }
    if let Some(globe) = *globe {
        builder = builder.globe(globe);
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
    if let Some(slope) = slope {
        builder = builder.slope(slope.clone());
    }
    if let Some(percent) = *max_slope {
        builder = builder.max_slope(percent);
    }
    if *world { builder.world_units() } else { builder }
}
