//! Paths as CSV and GeoJSON.

use std::io::{self, Write};

use fewest::{Cell, Path, Shape};
use serde_json::json;

use crate::MapInfo;

/// What is written of a path.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub cells: &'a [Cell],
    /// Its bends, if it goes at any angle.
    pub points: Option<&'a [[f64; 2]]>,
    pub cost: f64,
    /// The moves that go round a side.
    pub wraps: &'a [usize],
}

impl<'a> Line<'a> {
    pub fn of(path: &'a Path) -> Self {
        Self { cells: path.cells(), points: path.points(), cost: path.cost(), wraps: path.wraps() }
    }

    /// The rows and columns that it goes through on a flat map.
    pub(super) fn positions(self) -> Vec<[f64; 2]> {
        self.points.map_or_else(
            || self.cells.iter().map(|cell| [cell.row() as f64, cell.col() as f64]).collect(),
            <[_]>::to_vec,
        )
    }

    /// The same, cut where it leaves the map by one side to come back by the other.
    fn parts(self, shape: Shape) -> Vec<Vec<[f64; 2]>> {
        let positions = self.positions();
        let mut parts = Vec::new();
        let mut part = vec![positions[0]];
        for (number, pair) in positions.windows(2).enumerate() {
            if self.wraps.binary_search(&number).is_ok() {
                part.push(at_the_side(pair[0], pair[1], shape));
                parts.push(std::mem::replace(&mut part, vec![at_the_side(pair[1], pair[0], shape)]));
            }
            part.push(pair[1]);
        }
        // A line has at least two points.
        part.resize(part.len().max(2), part[0]);
        parts.push(part);
        parts
    }
}

/// Where a step round a side leaves the map.
fn at_the_side(from: [f64; 2], to: [f64; 2], shape: Shape) -> [f64; 2] {
    let sides = [shape.rows(), shape.cols()].map(|side| side as f64);
    let mut gap = [0, 1].map(|axis| to[axis] - from[axis]);
    let mut share = 1.0_f64;
    for axis in 0..2 {
        if 2.0 * gap[axis].abs() > sides[axis] {
            gap[axis] -= sides[axis].copysign(gap[axis]);
            let side = if gap[axis] < 0.0 { -0.5 } else { sides[axis] - 0.5 };
            share = share.min((side - from[axis]) / gap[axis]);
        }
    }
    [0, 1].map(|axis| from[axis] + gap[axis] * share)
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
    let parts: Vec<Vec<_>> =
        line.parts(info.shape).into_iter().map(|part| part.into_iter().map(point).collect()).collect();
    let geometry = match &parts[..] {
        [whole] => json!({"type": "LineString", "coordinates": whole}),
        _ => json!({"type": "MultiLineString", "coordinates": parts}),
    };
    let mut collection = json!({"type": "FeatureCollection", "features": [{
        "type": "Feature",
        "properties": {"cost": line.cost},
        "geometry": geometry,
    }]});
    // Without this member of the 2008 format, readers take the numbers for longitude and latitude.
    if let Some(system) = info.georeference().map(|world| &world.system).filter(|system| system.epsg != Some(4326))
        && let Some(name) = system.epsg.map(|code| format!("urn:ogc:def:crs:EPSG::{code}")).or(system.wkt.clone())
    {
        collection["crs"] = json!({"type": "name", "properties": {"name": name}});
    }
    writeln!(out, "{collection}")
}
