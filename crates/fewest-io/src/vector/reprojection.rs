//! Taking a file's points into the map's reference system.

use std::path::Path;

use super::places::{Location, PlaceReader};
use crate::Georeference;
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Result, fail};
use crate::geo::projection::Projection;
use crate::geo::system::{LONGITUDE_AND_LATITUDE, System};

/// What a file says of its points' system.
#[derive(Clone, Debug, Default)]
pub(crate) enum Declared {
    /// The table's titles say longitude and latitude.
    Degrees,
    /// The file names no system. A GeoJSON is then in degrees by its standard, and in any system in practice.
    #[default]
    ByDefault,
    System(Box<System>),
}

pub(crate) struct Reprojection {
    /// From the file's system, and to the map's.
    projections: Option<(Projection, Projection)>,
}

fn are_degrees(points: &[[f64; 2]]) -> bool {
    points.iter().all(|[longitude, latitude]| longitude.abs() <= 360.0 && latitude.abs() <= 90.0)
}

impl Reprojection {
    pub const NONE: Self = Self { projections: None };

    pub fn choose(
        world: &Georeference,
        declared: Declared,
        points: &[[f64; 2]],
        file: &Path,
        report: Reporter,
    ) -> Result<Self> {
        let mut say = |level: Level, words: String| report(level.about(file.display(), Message::new(words)));
        let ours = &world.system;
        let is_assumed = !matches!(declared, Declared::System(_));
        let theirs = match declared {
            Declared::System(system) => *system,
            Declared::ByDefault if !ours.is_stated() => return Ok(Self::NONE),
            _ if ours.in_degrees || !are_degrees(points) => return Ok(Self::NONE),
            Declared::Degrees | Declared::ByDefault => System::of_code(LONGITUDE_AND_LATITUDE),
        };
        if points.is_empty() || theirs.is_same_as(ours) || (!ours.is_stated() && ours.in_degrees && theirs.in_degrees) {
            return Ok(Self::NONE);
        }
        let from = if is_assumed { "longitude and latitude".into() } else { theirs.name().unwrap_or_default() };
        let to = ours.name();
        let reprojection = Self { projections: Projection::of(&theirs).zip(Projection::of(ours)) };
        let lands = |reprojection: &Self| {
            points
                .iter()
                .all(|&point| reprojection.project(point, world).is_some_and(|point| world.cell(point).is_ok()))
        };
        let may_be_the_maps = (is_assumed || to.is_none()) && lands(&Self::NONE);
        match (&reprojection.projections, to) {
            (Some((source, target)), Some(to)) if !may_be_the_maps || lands(&reprojection) => {
                say(Level::Note, format!("reprojected {} from {from} to {to}", counted(points.len(), "point")));
                if source.misses_shift_to(target) {
                    say(
                        Level::Warning,
                        "the shift between the two datums is not known, so they may lie some 200 m off".into(),
                    );
                }
                Ok(reprojection)
            }
            _ if may_be_the_maps => {
                say(
                    Level::Warning,
                    format!("its points were taken in the map's own units, where they land, and not as {from}"),
                );
                Ok(Self::NONE)
            }
            (_, None) => fail!("its points are in {from}, but the map names no reference system to reproject them to"),
            (_, Some(to)) => {
                fail!("its points cannot be reprojected from {from} to {to}; do that first, as with ogr2ogr -t_srs")
            }
        }
    }

    pub fn reproject(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        self.projections.as_ref().map_or(Some(point), |(source, target)| source.project(point, target))
    }

    fn project(&self, point: [f64; 2], world: &Georeference) -> Option<[f64; 2]> {
        let [x, y] = self.reproject(point)?;
        Some(world.in_own_longitudes([x, y]))
    }

    pub fn locate<'a>(&self, reader: PlaceReader, given: &'a [f64]) -> Result<Location<'a>> {
        let [x, y] = [given[0], given[1]];
        let Some(point) = self.project([x, y], reader.info.world()?) else {
            fail!("the point {x},{y} has no place in the map's reference system")
        };
        let location = reader.locate(&point, true);
        let cell =
            location
                .map_err(|error| {
                    if self.projections.is_some() { error.about(format_args!("{x},{y} reprojected")) } else { error }
                })?
                .cell;
        Ok(Location { given, point: Some(point), ..Location::of_cell(cell) })
    }
}
