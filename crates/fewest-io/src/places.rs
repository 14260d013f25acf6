//! Starts, goals and sources from a file: CSV or GeoJSON of points, or a raster.

use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, ErrorKind};
use serde_json::Value;

use crate::error::{Error, Result, fail, refuse};
use crate::message::{Message, Setting};
use crate::{Disk, MapInfo, Raster, Records, Resolver, text};

/// So much of a file tells what kind it is.
const BYTES_OF_HEAD: usize = 4096;
const LINES_OF_HEAD: usize = 20;

const CELLS: [&[&str]; 2] = [&["row"], &["col", "column"]];
const VOXELS: [&[&str]; 3] = [&["layer"], CELLS[0], CELLS[1]];
const POINTS: [&[&str]; 2] = [&["x", "lon", "long", "longitude", "easting"], &["y", "lat", "latitude", "northing"]];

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
        let written = || numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        match *numbers {
            [x, y] if world && clamp => self.world()?.cell_within([x, y], f64::MAX),
            [x, y] if world => self.world()?.cell([x, y]),
            _ if world => refuse!("{} is not a point: write X,Y", written()),
            [row, col] if could_be_cell => Ok(Cell::new(row as usize, col as usize)),
            [layer, row, col] if could_be_cell => Ok(Cell::in_volume(layer as usize, row as usize, col as usize)),
            _ => {
                let mut cause =
                    Message::new(written()).then(" is not a cell of the map: write ROW,COL, whole numbers from 0");
                if self.georeference.is_some() {
                    cause = cause.then(", or give ").hint("world", Setting::On).then(" for X,Y");
                }
                Err(Error::from(cause).of_kind(if are_whole { ErrorKind::OffMap } else { ErrorKind::Invalid }))
            }
        }
    }

    /// The cells that a file names. Those of a raster are the ones that are neither 0 nor NoData, and come
    /// with their values. Titles, and GeoJSON, say for themselves whether they are world points.
    pub fn places(&self, path: impl AsRef<Path>, naming: Naming) -> Result<Vec<(Cell, Option<f64>)>> {
        self.parse_places(&path, &Disk.read(path.as_ref())?, naming, &Disk)
    }

    /// The same from memory. `path` names the file in errors.
    pub fn parse_places(
        &self,
        path: impl AsRef<Path>,
        bytes: &[u8],
        naming: Naming,
        resolver: &dyn Resolver,
    ) -> Result<Vec<(Cell, Option<f64>)>> {
        let path = path.as_ref();
        let read = || match self.listed_cells(path, bytes, naming)? {
            Some(cells) => Ok(memory::collect(cells.into_iter().map(|cell| (cell, None)))?),
            None => self.marked_cells(&Raster::parse_with(path, bytes, &Default::default(), resolver)?),
        };
        read().map_err(|error| error.in_file(path.display()))
    }

    /// `None` if the file is no list, and so may be a raster.
    fn listed_cells(&self, path: &Path, bytes: &[u8], naming: Naming) -> Result<Option<Vec<Cell>>> {
        let start = text::decode(&bytes[..bytes.len().min(BYTES_OF_HEAD)]);
        if text::trim(&start).starts_with('{') {
            let json = serde_json::from_str(text::trim(&text::decode(bytes)));
            let json = json.map_err(|error| Error::new(format_args!("bad JSON: {error}")))?;
            let mut cells = Vec::new();
            return self.geojson(&json, naming, &mut cells).map(|()| Some(cells));
        }
        let head = start.lines().take(LINES_OF_HEAD).collect::<Vec<_>>().join("\n");
        let columns = |world: bool| match (world, self.shape.layers()) {
            (true, _) => &POINTS[..],
            (false, Some(_)) => &VOXELS,
            (false, None) => &CELLS,
        };
        let by_titles =
            [naming.world, !naming.world].into_iter().find(|&world| Records::are_titled(&head, columns(world)));
        let untitled = || Records::parse(path, head.as_bytes(), columns(naming.world)).is_ok().then_some(naming.world);
        let Some(world) = by_titles.or_else(untitled) else { return Ok(None) };
        Records::parse(path, bytes, columns(world))?
            .read_each(|numbers| self.cell(numbers, Naming { world, ..naming }))
            .map(Some)
    }

    fn marked_cells(&self, raster: &Raster) -> Result<Vec<(Cell, Option<f64>)>> {
        let values = self.overlay_of(raster)?.into_iter().enumerate();
        let marked = values.filter(|(_, value)| *value != 0.0 && value.is_finite());
        Ok(memory::collect(marked.map(|(index, value)| (self.shape.cell(index), Some(value))))?)
    }

    fn geojson(&self, object: &Value, naming: Naming, cells: &mut Vec<Cell>) -> Result<()> {
        let members = |name: &str| object[name].as_array().map_or(&[][..], Vec::as_slice);
        let mut point = |position: &Value| {
            let Some((x, y)) = position[0].as_f64().zip(position[1].as_f64()) else {
                fail!("point {} has no x and y", cells.len() + 1)
            };
            cells.push(self.cell(&[x, y], Naming { world: true, ..naming })?);
            Ok(())
        };
        match object["type"].as_str() {
            Some("Point") => point(&object["coordinates"]),
            Some("MultiPoint") => members("coordinates").iter().try_for_each(point),
            Some("Feature") => self.geojson(&object["geometry"], naming, cells),
            Some("FeatureCollection" | "GeometryCollection") => members("features")
                .iter()
                .chain(members("geometries"))
                .try_for_each(|member| self.geojson(member, naming, cells)),
            Some(other) => {
                fail!("only points are supported, not {other}; burn other shapes into a raster, as with gdal_rasterize")
            }
            None => fail!("after {} points comes something that is no GeoJSON geometry", cells.len()),
        }
    }
}
