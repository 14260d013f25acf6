//! Paths as CSV and GeoJSON.

use std::io::{self, Write};

use fewest::Path;
use serde_json::json;

use crate::MapInfo;

pub(super) fn write_csv(out: &mut impl Write, path: &Path, info: &MapInfo) -> io::Result<()> {
    let layer = path.start().layer().map_or("", |_| "layer,");
    let world = info.georeference();
    writeln!(out, "{layer}row,col{}", world.map_or("", |_| ",x,y"))?;
    if layer.is_empty() {
        line(path).into_iter().try_for_each(|[row, col]| match world.map(|world| world.point_at([row, col])) {
            Some([x, y]) => writeln!(out, "{row},{col},{x},{y}"),
            None => writeln!(out, "{row},{col}"),
        })
    } else {
        path.cells().iter().try_for_each(|cell| writeln!(out, "{cell}"))
    }
}

/// The rows and columns that a path on a flat map goes through.
pub(super) fn line(path: &Path) -> Vec<[f64; 2]> {
    path.points()
        .map_or_else(|| path.cells().iter().map(|cell| [cell.row() as f64, cell.col() as f64]).collect(), <[_]>::to_vec)
}

/// In the map's own coordinates, or else as `[col, row]`.
pub(super) fn write_geojson(out: &mut impl Write, path: &Path, info: &MapInfo) -> io::Result<()> {
    let point = |[row, col]: [f64; 2]| info.georeference().map_or([col, row], |world| world.point_at([row, col]));
    let mut points: Vec<[f64; 2]> = line(path).into_iter().map(point).collect();
    // A line has at least two points.
    points.resize(points.len().max(2), points[0]);
    let mut collection = json!({"type": "FeatureCollection", "features": [{
        "type": "Feature",
        "properties": {"cost": path.cost()},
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
