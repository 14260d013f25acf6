//! Fields as ESRI ASCII grids, with the reference system in a `.prj` file beside them.

use std::io::{self, Write};
use std::path::Path;

use fewest::Shape;

use super::{Layer, arrays};
use crate::error::Result;
use crate::{Georeference, MapInfo, write_whole};

pub(super) fn write(out: &mut impl Write, shape: Shape, layer: Layer, info: &MapInfo) -> io::Result<()> {
    let rows = shape.rows() as f64;
    let [left, dx, x_row, top, y_col, y_row] =
        info.georeference().map_or([0.0, 1.0, 0.0, rows, 0.0, -1.0], Georeference::transform);
    if x_row != 0.0 || y_col != 0.0 || dx < 0.0 || y_row > 0.0 {
        return Err(io::Error::other("ESRI ASCII cannot hold a map that is turned or flipped; write a .tif"));
    }
    writeln!(out, "ncols {}\nnrows {rows}\nxllcorner {left}\nyllcorner {}", shape.cols(), top + rows * y_row)?;
    if dx == -y_row { writeln!(out, "cellsize {dx}") } else { writeln!(out, "dx {dx}\ndy {}", -y_row) }?;
    let no_data = layer.no_data(info);
    // The point tells GDAL that distances are no integers, even if the first ones look it.
    if let Layer::Distances(_) = layer {
        writeln!(out, "NODATA_value {no_data:?}")
    } else {
        writeln!(out, "NODATA_value {no_data}")
    }?;
    arrays::write_rows(out, shape, layer, b' ', no_data)
}

pub(super) fn write_projection(grid: &Path, info: &MapInfo) -> Result<Option<String>> {
    let file = grid.with_extension("prj");
    match info.georeference().and_then(Georeference::wkt) {
        Some(wkt) => write_whole(&file, |file| file.write_all(wkt.as_bytes())).map(|()| None),
        None if file.exists() => {
            Ok(Some(format!("{} is left from before, and does not describe this grid", file.display())))
        }
        None if info.georeference().is_some_and(|world| world.system.keys.name_a_system()) => {
            Ok(Some("the reference system has no EPSG code, so no .prj was written; a .tif keeps it".into()))
        }
        None => Ok(None),
    }
}
