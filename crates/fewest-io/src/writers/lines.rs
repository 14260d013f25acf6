//! Paths as CSV and GeoJSON.

use std::io::{self, Write};

use fewest::{Cell, Path};
use serde_json::json;

use crate::MapInfo;

/// What is written of a path.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub cells: &'a [Cell],
    /// Its bends, if it goes at any angle.
    pub points: Option<&'a [[f64; 2]]>,
    pub cost: f64,
}

impl<'a> Line<'a> {
    pub fn of(path: &'a Path) -> Self {
        Self { cells: path.cells(), points: path.points(), cost: path.cost() }
    }

    /// The rows and columns that it goes through on a flat map.
    pub(super) fn positions(self) -> Vec<[f64; 2]> {
        self.points.map_or_else(
            || self.cells.iter().map(|cell| [cell.row() as f64, cell.col() as f64]).collect(),
            <[_]>::to_vec,
        )
    }
}

pub(super) fn write_csv(out: &mut impl Write, line: Line, info: &MapInfo) -> io::Result<()> {
    let layer = info.shape.layers().map_or("", |_| "layer,");
    let world = info.georeference();
    writeln!(out, "{layer}row,col{}", world.map_or("", |_| ",x,y"))?;
    if layer.is_empty() {
        line.positions().into_iter().try_for_each(|[row, col]| match world.map(|world| world.point_at([row, col])) {
            Some([x, y]) => writeln!(out, "{row},{col},{x},{y}"),
            None => writeln!(out, "{row},{col}"),
        })
    } else {
        line.cells.iter().try_for_each(|cell| writeln!(out, "{cell}"))
    }
}

/// In the map's own coordinates, or else as `[col, row]`.
pub(super) fn write_geojson(out: &mut impl Write, line: Line, info: &MapInfo) -> io::Result<()> {
    let point = |[row, col]: [f64; 2]| info.georeference().map_or([col, row], |world| world.point_at([row, col]));
    let mut points: Vec<[f64; 2]> = line.positions().into_iter().map(point).collect();
    // A line has at least two points.
    points.resize(points.len().max(2), points[0]);
    let mut collection = json!({"type": "FeatureCollection", "features": [{
        "type": "Feature",
        "properties": {"cost": line.cost},
        "geometry": {"type": "LineString", "coordinates": points},
    }]});
    // Without this member of the 2008 format, readers take the numbers for longitude and latitude.
    if let Some(system) = info.georeference().map(|world| &world.system).filter(|system| system.epsg != Some(4326))
        && let Some(name) = system.epsg.map(|code| format!("urn:ogc:def:crs:EPSG::{code}")).or(system.wkt.clone())
    {
        collection["crs"] = json!({"type": "name", "properties": {"name": name}});
    }
    writeln!(out, "{collection}")
}
