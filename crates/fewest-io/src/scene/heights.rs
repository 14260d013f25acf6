//! An elevation, and its map's cells, in metres.

use fewest::{MapBuilder, Slope};

use super::spec::{Elevation, MapSpec};
use super::{Files, Level, Tell};
use crate::error::{Error, Result, fail};
use crate::files::{HAS_READERS, need_readers};
use crate::geo::units::Unit;
use crate::message::{Message, Setting, quoted};
use crate::raster::Role;
use crate::{MapInfo, Raster, ReadOptions, Records, Resolver, show_number};

/// A slope by its name, or else the table in the file of that name.
pub fn slope_named(text: &str, files: &dyn Resolver) -> Result<Slope> {
    if !HAS_READERS {
        return Ok(text.parse()?);
    }
    text.parse().or_else(|error: fewest::Error| {
        let Ok(bytes) = files.read(text.as_ref()) else {
            return Err(Message::new(error).then(", and is no file that can be read").refusal());
        };
        let records = Records::parse(text, &bytes, &[&["slope", "percent", "slope_percent", "grade"], &["factor"]])?;
        let mut slopes = Vec::new();
        let rows = records.read_each(|numbers, _| {
            let slope = numbers[0];
            let factor = numbers[1];
            if factor <= 0.0 {
                fail!("a factor must be above 0, not {factor}; a slope beyond the rows is closed");
            } else if slopes.contains(&slope) {
                fail!("the slope {slope} has a row already");
            }
            slopes.push(slope);
            Ok((slope, factor))
        });
        match rows? {
            rows if rows.len() < 2 => Err(Error::new("a table of slopes needs 2 rows or more").in_file(text)),
            rows => Ok(Slope::Table(rows)),
        }
    })
}

/// In the map's row-major order, and in the unit that their source has.
pub(super) struct Heights {
    pub values: Vec<f64>,
    pub source: MapInfo,
}

impl Heights {
    pub fn read(elevation: Elevation, map: &MapInfo, spec: &MapSpec, files: &Files, tell: Tell) -> Result<Self> {
        let raster = match elevation {
            Elevation::Heights(values) => return Ok(Self { values, source: MapInfo::of_array(map.shape) }),
            Elevation::Own => return Err(Message::new("these costs cannot be their own elevation").refusal()),
            Elevation::Raster(raster) => *raster,
            Elevation::File(path) => {
                need_readers!();
                let ReadOptions { threads, .. } = spec.reading;
                let options =
                    ReadOptions { threads, band: spec.elevation_band, role: Role::Heights, ..ReadOptions::default() };
                Raster::parse_with(&path, &files.read(&path)?, &options, &**files)?
            }
        };
        let values = map.overlay_of(&raster)?;
        let source = raster.info;
        for warning in
            source.warnings.iter().cloned().chain(lost_spacing(map, &source).filter(|_| spec.spacing.is_none()))
        {
            tell(Level::Warning.about(&source.name, warning));
        }
        Ok(Self { values, source })
    }

    /// Gives them to a map in metres, and so too the limits that are in their unit.
    pub fn raise(self, mut builder: MapBuilder, map: &MapInfo, spec: &MapSpec, tell: Tell) -> MapBuilder {
        let Self { mut values, source } = self;
        let mut warn = |warning| tell(Level::Warning.about(&source.name, warning));
        let of_system = || source.georeference()?.system.height_unit.clone();
        let stated = source.value_unit().and_then(Unit::named).or_else(of_system);
        let chosen = spec.height_unit.as_ref().map(|unit| &unit.0);
        let taken_as_metres = |doubt: &str| {
            Message::new(format_args!("{doubt}, and its heights were taken as metres; give "))
                .hint("height-unit", Setting::Text("m".into()))
                .then(" or ")
                .hint("height-unit", Setting::Text("ft".into()))
        };
        match (chosen, &stated, source.value_unit()) {
            (Some(chosen), Some(stated), _) if (chosen.size / stated.size - 1.0).abs() > 1e-3 => {
                warn(Message::new(format_args!(
                    "its heights were taken in the unit {}, though it says {}",
                    chosen.name, stated.name
                )));
            }
            (None, None, Some(name)) => warn(taken_as_metres(&format!("the unit {} is not known", quoted(name)))),
            (None, None, None) if [map, &source].into_iter().filter_map(unit_of_cells).any(Unit::is_foot) => {
                warn(taken_as_metres("its cells are in feet"));
            }
            _ => {}
        }
        let metres = chosen.or(stated.as_ref()).map_or(1.0, |unit| unit.size);
        if metres != 1.0 {
            values.iter_mut().for_each(|height| *height *= metres);
        }
        if let Some(height) = spec.max_climb {
            builder = builder.max_climb(height * metres);
        }
        if let Some(height) = spec.max_drop {
            builder = builder.max_drop(height * metres);
        }
        builder.elevation(values)
    }
}

/// Refuses the options that only heights give a meaning.
pub(super) fn check_flat(spec: &MapSpec) -> Result<()> {
    let options = [
        ("slope", spec.slope.is_some()),
        ("max-climb", spec.max_climb.is_some()),
        ("max-drop", spec.max_drop.is_some()),
        ("max-slope", spec.max_slope.is_some()),
    ];
    match options.into_iter().find(|&(_, is_given)| is_given) {
        Some((option, _)) => {
            Err(Message::default().hint(option, Setting::Any).then(" needs ").hint("elevation", Setting::Any).refusal())
        }
        None => Ok(()),
    }
}

fn unit_of_cells(info: &MapInfo) -> Option<&Unit> {
    info.georeference().filter(|world| !world.in_degrees())?.system.unit.as_ref()
}

/// What a map's own lengths are multiplied by. A spacing that the user gives is in metres already.
pub(super) fn metres_a_unit(map: &MapInfo, spec: &MapSpec) -> Result<f64> {
    if spec.spacing.is_some() || spec.globe.is_some() {
        return Ok(1.0);
    }
    if map.georeference().is_some_and(|world| world.in_degrees()) {
        let cause = Message::new("slopes need cells in metres, and these are in degrees; give ");
        return Err(cause.hint("spacing", Setting::Any).refusal().in_file(&map.name));
    }
    Ok(unit_of_cells(map).map_or(1.0, |unit| unit.size))
}

/// The warning for heights that have a cell size, under a map that has none.
fn lost_spacing(map: &MapInfo, heights: &MapInfo) -> Option<Message> {
    let world = heights.georeference().filter(|world| map.georeference().is_none() && world.spacing != [1.0; 2])?;
    let metres = world.spacing.map(|size| show_number(size * unit_of_cells(heights).map_or(1.0, |unit| unit.size)));
    let setting = if world.in_degrees() { Setting::Any } else { Setting::Numbers(metres.into()) };
    Some(
        Message::new("it has a cell size, but the map has none, so slopes are over cells of 1 m; give ")
            .hint("spacing", setting),
    )
}
