//! An elevation in metres, and what its slopes do to a step.

use std::sync::Arc;

use fewest::internal::memory;
use fewest::{MapBuilder, Slope};
use fewest_io::internal::{HAS_READERS, Records, Result, Role, Unit, fail, need_readers, quoted, refuse, show_number};
use fewest_io::{Error, Level, MapInfo, Message, Raster, ReadOptions, Reporter, Resolver, Setting};

use super::lengths::unit_of_cells;
use super::with;
use crate::diagnostics::has_no_use;
use crate::options::Options;
use crate::options::types::{Elevation, SlopeModel};

/// In the map's row-major order, and in the unit that their source has.
pub(super) struct Heights {
    pub values: Vec<f64>,
    pub source: MapInfo,
}

impl Heights {
    pub fn read(
        elevation: Elevation,
        map: &MapInfo,
        options: &Options,
        files: &dyn Resolver,
        report: Reporter,
    ) -> Result<Self> {
        if options.elevation_band.is_some() && !matches!(elevation, Elevation::File(_)) {
            return Err(has_no_use("elevation_band", "heights that have no bands"));
        }
        let raster = match elevation {
            Elevation::Own => refuse!("these costs cannot be their own elevation"),
            Elevation::Heights(values) => {
                let values = Arc::try_unwrap(values).or_else(|shared| memory::copy(&shared))?;
                return Ok(Self { values, source: MapInfo::of_array(map.shape()) });
            }
            Elevation::Raster(raster) => raster,
            Elevation::File(path) => {
                need_readers!();
                let mut reading = ReadOptions::default();
                reading.threads = options.threads.filter(|&threads| threads > 0);
                reading.band = options.elevation_band;
                reading.role = Role::Heights;
                Raster::parse_with(&path, &files.read(&path)?, &reading, files)?.into()
            }
        };
        let values = raster.numbers_over(map)?;
        let source = raster.info().clone();
        let lost = lost_spacing(map, &source).filter(|_| options.spacing.is_empty());
        source
            .warnings()
            .iter()
            .cloned()
            .chain(lost)
            .for_each(|warning| report(Level::Warning.about(source.name(), warning)));
        Ok(Self { values, source })
    }

    /// Gives a map these heights in metres, and the options of slopes.
    pub fn apply(
        mut self,
        builder: MapBuilder,
        map: &MapInfo,
        options: &Options,
        files: &dyn Resolver,
        report: Reporter,
    ) -> Result<MapBuilder> {
        let metres = metres_a_height(&self.source, map, options, report);
        if metres != 1.0 {
            self.values.iter_mut().for_each(|height| *height *= metres);
        }
        let slope = options.slope.as_ref().map(|model| slope_of(model, files)).transpose()?;
        let builder = with(builder.elevation(self.values), slope, MapBuilder::slope);
        let builder = with(builder, options.max_climb, |builder, height| builder.max_climb(height * metres));
        let builder = with(builder, options.max_drop, |builder, height| builder.max_drop(height * metres));
        Ok(with(builder, options.max_slope, MapBuilder::max_slope))
    }
}

fn metres_a_height(source: &MapInfo, map: &MapInfo, options: &Options, report: Reporter) -> f64 {
    let mut warn = |warning| report(Level::Warning.about(source.name(), warning));
    let of_system = || source.georeference()?.system().height_unit.clone();
    let stated = source.value_unit().and_then(Unit::named).or_else(of_system);
    let chosen = options.height_unit.as_ref();
    let taken_as_metres = |reason: &str| {
        Message::new(format_args!("{reason}, and its heights were taken as metres; give "))
            .hint("height_unit", Setting::Text("m".into()))
            .then(" or ")
            .hint("height_unit", Setting::Text("ft".into()))
    };
    match (chosen, &stated, source.value_unit()) {
        (Some(chosen), Some(stated), _) if (chosen.size / stated.size - 1.0).abs() > 1e-3 => {
            warn(Message::new(format_args!(
                "its heights were taken in the unit {}, though it says {}",
                chosen.name, stated.name
            )));
        }
        (None, None, Some(name)) => warn(taken_as_metres(&format!("the unit {} is not known", quoted(name)))),
        (None, None, None) if [map, source].into_iter().filter_map(unit_of_cells).any(Unit::is_foot) => {
            warn(taken_as_metres("its cells are in feet"));
        }
        _ => {}
    }
    chosen.or(stated.as_ref()).map_or(1.0, |unit| unit.size)
}

/// The warning for heights that have a cell size, under a map that has none.
fn lost_spacing(map: &MapInfo, heights: &MapInfo) -> Option<Message> {
    let world = heights.georeference().filter(|world| map.georeference().is_none() && world.spacing() != [1.0; 2])?;
    let metres = world.spacing().map(|size| show_number(size * unit_of_cells(heights).map_or(1.0, |unit| unit.size)));
    let setting = if world.in_degrees() { Setting::Any } else { Setting::Numbers(metres.into()) };
    Some(
        Message::new("it has a cell size, but the map has none, so slopes are over cells of 1 m; give ")
            .hint("spacing", setting),
    )
}

fn slope_of(model: &SlopeModel, files: &dyn Resolver) -> Result<Slope> {
    match model {
        SlopeModel::Table(rows) => Ok(Slope::Table(rows.iter().map(|&row| row.into()).collect())),
        SlopeModel::Name(name) if !HAS_READERS => Ok(name.parse()?),
        SlopeModel::Name(name) => name.parse().or_else(|error: fewest::Error| match files.read(name.as_ref()) {
            Ok(bytes) => slope_table(name, &bytes),
            Err(_) => refuse!("{error}, and is no file that can be read"),
        }),
    }
}

fn slope_table(name: &str, bytes: &[u8]) -> Result<Slope> {
    let records = Records::parse(name, bytes, &[&["slope", "percent", "slope_percent", "grade"], &["factor"]])?;
    let mut slopes = Vec::new();
    let rows = records.read_each(|numbers, _| {
        let (slope, factor) = (numbers[0], numbers[1]);
        if factor <= 0.0 {
            fail!("a factor must be above 0, not {factor}; a slope beyond the rows is closed");
        } else if slopes.contains(&slope) {
            fail!("the slope {slope} has a row already");
        }
        slopes.push(slope);
        Ok((slope, factor))
    })?;
    if rows.len() < 2 {
        return Err(Error::new("a table of slopes needs 2 rows or more").in_file(name));
    }
    Ok(Slope::Table(rows))
}
