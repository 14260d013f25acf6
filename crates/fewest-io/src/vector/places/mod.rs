//! Starts, goals and sources from a file: a CSV of points, shapes, or a raster.

pub(crate) mod marks;
pub(crate) mod tables;

use std::fmt;
use std::path::Path;

use fewest::{Cell, ErrorKind};

use crate::error::message::{Reporter, Setting};
use crate::error::{Error, Result, refuse};
use crate::files::split_marks;
use crate::raster::Role;
use crate::vector::is_named_geojson;
use crate::{Id, MapInfo, Raster, ReadOptions, Resolver, Shapes, text};
use marks::Marks;

/// One place, with what is needed to speak of it as the user would.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Location<'a> {
    pub cell: Cell,
    /// The place's numbers as the user wrote them; empty if it was found on a raster.
    pub given: &'a [f64],
    /// The `x,y` in the map's system, if it was given as a point.
    pub point: Option<[f64; 2]>,
    /// The cell's value, if it comes from a raster.
    pub value: Option<f64>,
    /// What the column of ids holds for it.
    pub id: Option<&'a Id>,
    /// The piece of a shape that the place lies in, if it is one of the cells of a line or a polygon.
    pub piece: Option<Piece>,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Piece {
    pub is_first: bool,
    pub is_last: bool,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Argument,
    Line(&'a Path, usize),
    /// A point of a vector file, numbered from 1.
    Point(&'a Path, usize),
    Feature(&'a Path, usize),
}

/// Takes each place as it is found. An error gets the place's file and line.
pub type Visit<'a> = &'a mut dyn FnMut(Location) -> Result<()>;

impl Location<'_> {
    pub fn of_cell(cell: Cell) -> Self {
        Self { cell, given: &[], point: None, value: None, id: None, piece: None, origin: Origin::Argument }
    }

    /// The id of the zone that the cell's value makes it part of, if that is a positive integer.
    pub fn zone(&self) -> Option<Id> {
        self.value.filter(|&value| value > 0.0 && value.fract() == 0.0).map(Id::of_number)
    }

    pub fn written(&self) -> String {
        if self.given.is_empty() { self.cell.to_string() } else { written(self.given) }
    }
}

impl fmt::Display for Location<'_> {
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
#[doc(hidden)]
pub struct PlaceReader<'a> {
    pub info: &'a MapInfo,
    /// Whether a table with no titles holds points in the map's own units, and not cells.
    pub world: bool,
    /// Whether a place off the map goes to its edge, since it is going to be snapped.
    pub clamp: bool,
    pub resolver: &'a dyn Resolver,
    /// The band to read, if the file is a raster.
    pub band: Option<usize>,
    /// The column of ids, in any table or shapes.
    pub id: Option<&'a str>,
}

impl<'r> PlaceReader<'r> {
    pub fn new(info: &'r MapInfo, resolver: &'r dyn Resolver) -> Self {
        Self { info, resolver, world: false, clamp: false, band: None, id: None }
    }

    pub fn locate<'a>(self, given: &'a [f64], world: bool) -> Result<Location<'a>> {
        let point = given.try_into().ok().zip(self.info.georeference().filter(|_| world));
        let point = point.map(|(point, world)| world.in_own_longitudes(point));
        let cell = match (world, point) {
            (true, Some(point)) if self.clamp => self.info.world()?.cell_within(point, f64::MAX)?,
            (true, Some(point)) => self.info.world()?.cell(point)?,
            (true, None) if given.len() == 2 => return Err(self.info.world().expect_err("it would have a point")),
            (true, None) => refuse!("{} is not a point: write X,Y", written(given)),
            (false, _) => cell_of(given, self.clamp).map_err(|error| match self.info.georeference() {
                Some(_) => Error::from(error.message().then(", or give ").hint("world", Setting::On).then(" for X,Y"))
                    .of_kind(error.kind()),
                None => error,
            })?,
        };
        Ok(Location { given, point, ..Location::of_cell(cell) })
    }

    pub fn visit_file(self, path: &Path, bytes: &[u8], report: Reporter, visit: Visit) -> Result<()> {
        let outcome = if Shapes::are_in(bytes) || is_named_geojson(path) {
            Shapes::parse_with(path, bytes, self.id, self.resolver)?.visit(self, report, visit)
        } else if let [(mark, _), ..] = split_marks(path).1[..] {
            Err(Error::invalid(format_args!("{mark} is for vector files")))
        } else if let Some(columns) = self.columns_of_places(&text::head(bytes)) {
            self.visit_table(path, bytes, columns, report, visit).map(drop)
        } else if let Some((records, columns)) =
            self.list_of_points(path, bytes).map_err(|error| error.in_file(path.display()))?
        {
            self.visit_records(path, &records, columns, report, visit)
        } else {
            let options = ReadOptions { band: self.band, role: Role::Places, ..ReadOptions::default() };
            let raster = Raster::parse_with(path, bytes, &options, self.resolver)?;
            Marks::of(&raster).and_then(|marks| marks.visit(self.info, report, visit))
        };
        outcome.map_err(|error| error.in_file(path.display()))
    }
}

/// The cell that `row,col` or `layer,row,col` names. With `clamp`, a negative number counts as 0.
pub fn cell_of(numbers: &[f64], clamp: bool) -> Result<Cell> {
    let are_integers = numbers.iter().all(|number| number.fract() == 0.0);
    let could_be_cell = are_integers && (clamp || numbers.iter().all(|number| (0.0..u32::MAX.into()).contains(number)));
    match *numbers {
        [row, col] if could_be_cell => Ok(Cell::new(row as usize, col as usize)),
        [layer, row, col] if could_be_cell => Ok(Cell::in_volume(layer as usize, row as usize, col as usize)),
        _ => {
            let cause = format!("{} is not a cell of the map: write ROW,COL, whole numbers from 0", written(numbers));
            Err(Error::new(cause).of_kind(if are_integers { ErrorKind::OffMap } else { ErrorKind::Invalid }))
        }
    }
}
