//! An elevation in metres, and what its slopes do to a step.

use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Grid, MapBuilder, Slope};
use fewest_io::internal::{
    Excerpt, HAS_READERS, Part, Records, Result, Role, Unit, fail, need_readers, quoted, refuse,
};
use fewest_io::{Error, Level, MapInfo, Message, ReadOptions, Reporter, Resolver, Setting};

use super::lengths::unit_of_cells;
use super::with;
use crate::diagnostics::has_no_use;
use crate::options::Options;
use crate::options::types::{Elevation, SlopeModel};

/// Heights in the map's row-major order, and in the unit that their source has.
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
        if map.shape().layers().is_some() {
            refuse!("elevation is for flat maps");
        } else if options.elevation_band.is_some() && !matches!(elevation, Elevation::File(_)) {
            return Err(has_no_use("elevation_band", "heights that have no bands"));
        }
        let cells = Part::whole(map.shape());
        let excerpt = match elevation {
            Elevation::Own => refuse!("these costs cannot be their own elevation"),
            Elevation::Heights(values) => {
                let values = Arc::try_unwrap(values).or_else(|shared| memory::copy(&shared))?;
                return Ok(Self { values, source: MapInfo::of_array(map.shape()) });
            }
            Elevation::Raster(_) if !HAS_READERS => refuse!("heights are numbers in this build"),
            Elevation::Raster(raster) => Excerpt::of(raster),
            Elevation::File(path) => {
                need_readers!();
                let mut reading = ReadOptions::default();
                reading.threads = options.most_threads();
                reading.band = options.elevation_band;
                reading.role = Role::Heights;
                Excerpt::read(&path, &reading, files, map, &cells)?
            }
        };
        tell_of_heights(excerpt.info(), map, report)?;
        Ok(Self { values: excerpt.interpolated(map, &cells, options.most_threads())?, source: excerpt.info().clone() })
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
        let upward = metres_upward(&self.source, map, options, report)?;
        let metres = upward.abs();
        if upward != 1.0 {
            self.values.iter_mut().for_each(|height| *height *= upward);
        }
        let slope = options.slope.as_ref().map(|model| slope_of(model, files)).transpose()?;
        let builder = with(builder.elevation(self.values), slope, MapBuilder::slope);
        let builder = with(builder, options.max_climb, |builder, height| builder.max_climb(height * metres));
        let builder = with(builder, options.max_drop, |builder, height| builder.max_drop(height * metres));
        Ok(with(builder, options.max_slope, MapBuilder::max_slope))
    }
}

pub(crate) fn tell_of_heights(source: &MapInfo, map: &MapInfo, report: Reporter) -> Result<()> {
    let notes = source.notes_over(
        map,
        "bilinearly, or by the mean where its cells are finer",
        ", which has no heights and so is wall",
    )?;
    notes.into_iter().for_each(|note| report(Level::Note.about(source.name(), note)));
    Ok(())
}

/// How many metres up a height of 1 is. Depths count downward.
pub(crate) fn metres_upward(source: &MapInfo, map: &MapInfo, options: &Options, report: Reporter) -> Result<f64> {
    let metres = metres_a_height(source, map, options, report).map_err(|error| error.in_file(source.name()))?;
    Ok(if source.georeference().is_some_and(|world| world.system().has_depths) { -metres } else { metres })
}

/// Tobler's hours are the default on bare ground alone. Other costs could be in any unit, such as minutes a metre.
pub(super) fn check_slope_is_plain(grid: &Grid, options: &Options) -> Result<()> {
    let is_said = options.slope.is_some() || options.speeds.is_some() || options.travel_modes.is_some();
    if is_said || grid.single_cost() == Some(1.0) || grid.least_cost().is_infinite() {
        return Ok(());
    }
    let slope = |name: &str| Setting::Text(name.into());
    let cause = Message::new(
        "beside heights, its costs could have a unit of their own, or multiply the hours of a hike: give ",
    );
    Err(cause
        .hint("slope", slope("tobler-relative"))
        .then(" to keep their unit, or ")
        .hint("slope", slope("tobler"))
        .then(" for hours")
        .refusal())
}

fn metres_a_height(source: &MapInfo, map: &MapInfo, options: &Options, report: Reporter) -> Result<f64> {
    let system = source.georeference().map(|world| world.system());
    let stated = source.value_unit().and_then(Unit::named).or_else(|| system?.height_unit.clone());
    if let Some(chosen) = &options.height_unit {
        if let Some(stated) = stated.filter(|stated| (chosen.size / stated.size - 1.0).abs() > 1e-3) {
            let note = format!("its heights were taken in the unit {}, though it says {}", chosen.name, stated.name);
            report(Level::Note.about(source.name(), Message::new(note)));
        }
        return Ok(chosen.size);
    }
    let reason = match (stated, source.value_unit()) {
        (Some(stated), _) => return Ok(stated.size),
        (None, Some(name)) => format!("its unit {} is not known", quoted(name)),
        _ if system.is_some_and(|system| system.has_unknown_heights) => "its vertical system is not known".into(),
        _ if [map, source].into_iter().filter_map(unit_of_cells).any(Unit::is_foot) => "its cells are in feet".into(),
        _ => return Ok(1.0),
    };
    let unit = |name: &str| Setting::Text(name.into());
    let cause = Message::new(format_args!("{reason}, so its heights could be metres or feet: give "));
    Err(cause.hint("height_unit", unit("m")).then(" or ").hint("height_unit", unit("ft")).refusal())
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
