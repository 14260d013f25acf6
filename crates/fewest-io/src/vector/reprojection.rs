//! Taking a file's points into the map's reference system.

use std::path::Path;

use super::places::{Location, PlaceReader};
use crate::Georeference;
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Result, fail};
use crate::geo::projection::{GREATEST_SHIFT, Transformation};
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
    transformation: Option<Transformation>,
    starts_in_degrees: bool,
}

fn are_degrees(points: &[[f64; 2]]) -> bool {
    points.iter().all(|[longitude, latitude]| longitude.abs() <= 360.0 && latitude.abs() <= 90.0)
}

impl Reprojection {
    pub const NONE: Self = Self { transformation: None, starts_in_degrees: false };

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
            _ if !are_degrees(points) => return Ok(Self::NONE),
            Declared::Degrees | Declared::ByDefault => System::of_code(LONGITUDE_AND_LATITUDE),
        };
        if points.is_empty() || theirs.is_same_as(ours) {
            return Ok(Self::NONE);
        }
        let from = if is_assumed { "longitude and latitude".into() } else { theirs.name().unwrap_or_default() };
        let to = ours.name();
        let middle = world.point_at(world.middle());
        let transformation = Transformation::between(&theirs, ours, middle);
        let reprojection = Self { transformation, starts_in_degrees: theirs.in_degrees };
        let remedy = || {
            format!(
                "reproject it first, as with ogr2ogr -t_srs {} OUT {}",
                ours.epsg.map_or("MAP.prj".into(), |code| format!("EPSG:{code}")),
                file.display()
            )
        };
        let is_on_map = |&point: &[f64; 2]| world.cell(world.in_own_longitudes(point)).is_ok();
        let may_be_the_maps = (is_assumed || to.is_none()) && points.iter().all(is_on_map);
        match (&reprojection.transformation, to) {
            (Some(transformation), Some(to))
                if !may_be_the_maps || ours.in_degrees || reprojection.reaches(points, world) =>
            {
                if transformation.misses_shift && world.least_cell_in_metres() < GREATEST_SHIFT {
                    fail!(
                        "the shift between the datums of {from} and {to} is not known, and could pass a cell; {}",
                        remedy()
                    );
                } else if reprojection.moves_nothing(world) {
                    return Ok(Self::NONE);
                }
                say(Level::Note, format!("reprojected {} from {from} to {to}", counted(points.len(), "point")));
                Ok(reprojection)
            }
            _ if may_be_the_maps => {
                say(
                    Level::Note,
                    format!("its points were taken in the map's own units, where they land, and not as {from}"),
                );
                Ok(Self::NONE)
            }
            (_, None) => fail!("its points are in {from}, but the map names no reference system to reproject them to"),
            (_, Some(to)) => {
                fail!("its points cannot be reprojected from {from} to {to}; {}", remedy())
            }
        }
    }

    /// Whether the box around some of the file's points holds some of the map's middle column, or any of them lands on the map.
    fn reaches(&self, points: &[[f64; 2]], world: &Georeference) -> bool {
        let surround = |middle: [f64; 2]| {
            (0..2).all(|axis| {
                points.iter().any(|point| point[axis] <= middle[axis])
                    && points.iter().any(|point| point[axis] >= middle[axis])
            })
        };
        let rows = [0.25, 0.5, 0.75].map(|share| share * world.shape.rows() as f64);
        rows.into_iter().filter_map(|row| self.back(world.corner(row, world.middle()[1]))).any(surround)
            || points.iter().any(|&point| self.project(point, world).is_some_and(|point| world.cell(point).is_ok()))
    }

    /// One system has many spellings, so this looks at where the map's corners go.
    fn moves_nothing(&self, world: &Georeference) -> bool {
        let [rows, cols] = [world.shape.rows(), world.shape.cols()].map(|side| side as f64);
        [[0.0, 0.0], [0.0, cols], [rows, 0.0], [rows, cols]].into_iter().all(|[row, col]| {
            let moved = self.reproject(world.corner(row, col)).map(|point| world.cells_to(point));
            moved.is_some_and(|[down, across]| (down - row).hypot(across - col) < 1e-3)
        })
    }

    pub fn moves_points(&self) -> bool {
        self.transformation.is_some()
    }

    pub fn starts_in_degrees(&self) -> bool {
        self.starts_in_degrees
    }

    /// Converts a point from the file's system to the map's.
    pub fn reproject(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        self.transformation.as_ref().map_or(Some(point), |transformation| transformation.forward(point))
    }

    /// Converts a point from the map's system to the file's.
    pub fn back(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        self.transformation.as_ref().map_or(Some(point), |transformation| transformation.back(point))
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
        let cell = location
            .map_err(
                |error| {
                    if self.moves_points() { error.about(format_args!("{x},{y} reprojected")) } else { error }
                },
            )?
            .cell;
        Ok(Location { given, point: Some(point), ..Location::of_cell(cell) })
    }
}
