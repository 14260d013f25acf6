//! Starts, goals and sources from a file: a CSV of points, shapes, or a raster.

pub(crate) mod carrying;
pub(crate) mod marks;
pub(crate) mod tables;

use std::fmt;
use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, ErrorKind};

use crate::error::{Error, Result, refuse};
use crate::message::{Message, Setting, Tell};
use crate::raster::Role;
use crate::shapes::is_named_geojson;
use crate::{Disk, Id, MapInfo, Raster, ReadOptions, Resolver, Shapes, text};
use marks::Marks;

/// One place, with what is needed to speak of it as the user would.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub cell: Cell,
    /// As the user wrote it; empty if it was found on a raster.
    pub given: &'a [f64],
    /// Its `x,y` in the map's system, if it was given as a point.
    pub point: Option<[f64; 2]>,
    /// Its value on a raster.
    pub value: Option<f64>,
    /// What the column of ids holds for it.
    pub id: Option<&'a Id>,
    /// If it is one of the cells of a line or a polygon.
    pub piece: Option<Piece>,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub is_first: bool,
    pub is_last: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Argument,
    Line(&'a Path, usize),
    /// It counts from 1.
    Point(&'a Path, usize),
    Feature(&'a Path, usize),
}

/// Takes each place as it is found. An error gets the place's file and line.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Spot) -> Result<()>;

impl Spot<'_> {
    pub fn of_cell(cell: Cell) -> Self {
        Self { cell, given: &[], point: None, value: None, id: None, piece: None, origin: Origin::Argument }
    }

    /// Its value, if that can serve as a label.
    pub fn label(&self) -> Option<i32> {
        self.value.filter(|&value| value > 0.0 && f64::from(value as i32) == value).map(|value| value as i32)
    }

    pub fn written(&self) -> String {
        if self.given.is_empty() { self.cell.to_string() } else { written(self.given) }
    }
}

impl fmt::Display for Spot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written())?;
        match self.origin {
            Origin::Argument => Ok(()),
            Origin::Line(file, line) => write!(f, " ({}:{line})", file.display()),
            Origin::Point(file, number) => write!(f, " ({}, point {number})", file.display()),
            Origin::Feature(file, number) => write!(f, " ({}, feature {number})", file.display()),
        }
    }
}

fn written(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

/// Reads places against one map.
#[derive(Clone, Copy)]
pub(crate) struct PlaceReader<'a> {
    pub info: &'a MapInfo,
    pub naming: Naming,
    pub resolver: &'a dyn Resolver,
    /// Of any raster.
    pub band: Option<usize>,
    /// The column of ids, in any table or shapes.
    pub id: Option<&'a str>,
}

impl PlaceReader<'_> {
    pub fn spot<'a>(self, given: &'a [f64], world: bool) -> Result<Spot<'a>> {
        let point = given.try_into().ok().zip(self.info.georeference().filter(|_| world));
        let point = point.map(|(point, world)| world.in_own_longitudes(point));
        let cell = self.info.cell(point.as_ref().map_or(given, |point| point), Naming { world, ..self.naming })?;
        Ok(Spot { given, point, ..Spot::of_cell(cell) })
    }

    pub fn visit_file(self, path: &Path, bytes: &[u8], tell: Tell, visit: Visit) -> Result<()> {
        let outcome = if Shapes::are_in(bytes) || is_named_geojson(path) {
            Shapes::parse_with(path, bytes, self.id, self.resolver)?.visit(self, tell, visit)
        } else if let Some(columns) = self.columns_of_places(&text::head(bytes)) {
            self.visit_table(path, bytes, columns, tell, visit).map(drop)
        } else {
            let options = ReadOptions { band: self.band, role: Role::Places, ..ReadOptions::default() };
            let raster = Raster::parse_with(path, bytes, &options, self.resolver)?;
            Marks::of(&raster).and_then(|marks| marks.visit(self.info, tell, visit))
        };
        outcome.map_err(|error| error.in_file(path.display()))
    }
}

/// How numbers name a cell; see [`MapInfo::cell`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Naming {
    /// They are `x,y` in the map's own units.
    pub world: bool,
    /// A place off the map is no error, since it is going to be snapped.
    pub clamp: bool,
}

impl MapInfo {
    /// The cell that numbers name: `row,col`, `layer,row,col` or `x,y`.
    ///
    /// ```
    /// let info = fewest_io::MapInfo::of_array((3, 3).into());
    /// let mut naming = fewest_io::Naming::default();
    /// assert_eq!(info.cell(&[1.0, 2.0], naming)?, (1, 2).into());
    /// assert!(info.cell(&[-1.0, 2.0], naming).is_err());
    /// naming.clamp = true;
    /// assert_eq!(info.cell(&[-1.0, 2.0], naming)?, (0, 2).into());
    /// # Ok::<(), fewest_io::Error>(())
    /// ```
    pub fn cell(&self, numbers: &[f64], Naming { world, clamp }: Naming) -> Result<Cell> {
        let are_whole = numbers.iter().all(|number| number.fract() == 0.0);
        let could_be_cell =
            are_whole && (clamp || numbers.iter().all(|number| (0.0..u32::MAX.into()).contains(number)));
        match *numbers {
            [x, y] if world && clamp => self.world()?.cell_within([x, y], f64::MAX),
            [x, y] if world => self.world()?.cell([x, y]),
            _ if world => refuse!("{} is not a point: write X,Y", written(numbers)),
            [row, col] if could_be_cell => Ok(Cell::new(row as usize, col as usize)),
            [layer, row, col] if could_be_cell => Ok(Cell::in_volume(layer as usize, row as usize, col as usize)),
            _ => {
                let mut cause = Message::new(written(numbers))
                    .then(" is not a cell of the map: write ROW,COL, whole numbers from 0");
                if self.georeference.is_some() {
                    cause = cause.then(", or give ").hint("world", Setting::On).then(" for X,Y");
                }
                Err(Error::from(cause).of_kind(if are_whole { ErrorKind::OffMap } else { ErrorKind::Invalid }))
            }
        }
    }

    /// The cells that a file names. Those of a raster are the ones that are neither 0 nor NoData, and come
    /// with their values. Titles, and shapes, say for themselves whether they are world points, and those
    /// of another reference system are reprojected.
    pub fn places(&self, path: impl AsRef<Path>, naming: Naming) -> Result<Vec<(Cell, Option<f64>)>> {
        self.parse_places(&path, &Disk.read(crate::shapes::split_layer(path.as_ref()).0)?, naming, &Disk)
    }

    /// The same from memory. `path` names the file in errors.
    pub fn parse_places(
        &self,
        path: impl AsRef<Path>,
        bytes: &[u8],
        naming: Naming,
        resolver: &dyn Resolver,
    ) -> Result<Vec<(Cell, Option<f64>)>> {
        let mut places = Vec::new();
        let reader = PlaceReader { info: self, naming, resolver, band: None, id: None };
        reader.visit_file(path.as_ref(), bytes, &mut drop, &mut |spot| {
            Ok(memory::push(&mut places, (spot.cell, spot.value))?)
        })?;
        Ok(places)
    }
}
