//! Fields as ESRI ASCII grids, with the reference system in a `.prj` file beside them.

use std::io::{self, Write};
use std::path::Path;

use fewest::Shape;

use super::{Layer, arrays};
use crate::error::Result;
use crate::write::whole::write_whole;
use crate::{Georeference, MapInfo};

/// The format has north at the top and west at the left, so a map's rows or columns may have to be reversed.
#[derive(Clone, Copy)]
pub(crate) struct Flip {
    shape: Shape,
    rows: bool,
    cols: bool,
}

impl Flip {
    /// `None` if neither is.
    pub(super) fn of(info: &MapInfo) -> Option<Self> {
        let [_, x_col, _, _, _, y_row] = info.georeference()?.transform();
        Some(Self { shape: info.shape, rows: y_row > 0.0, cols: x_col < 0.0 }).filter(|flip| flip.rows || flip.cols)
    }

    /// A row-major index of the map as one of the file, or the other way round.
    pub fn apply(self, index: usize) -> usize {
        let cols = self.shape.cols();
        let along = |place: usize, len: usize, is_flipped: bool| if is_flipped { len - 1 - place } else { place };
        along(index / cols, self.shape.rows(), self.rows) * cols + along(index % cols, cols, self.cols)
    }
}

pub(super) fn write(out: &mut impl Write, shape: Shape, layer: Layer, info: &MapInfo) -> io::Result<()> {
    let rows = shape.rows() as f64;
    let [x, x_col, x_row, y, y_col, y_row] =
        info.georeference().map_or([0.0, 1.0, 0.0, rows, 0.0, -1.0], Georeference::transform);
    if x_row != 0.0 || y_col != 0.0 {
        return Err(io::Error::other("ESRI ASCII cannot hold a map that is turned; write a .tif"));
    }
    let left = x.min(x + shape.cols() as f64 * x_col);
    let bottom = y.min(y + rows * y_row);
    writeln!(out, "ncols {}\nnrows {rows}\nxllcorner {left}\nyllcorner {bottom}", shape.cols())?;
    let [dx, dy] = [x_col, y_row].map(f64::abs);
    if dx == dy { writeln!(out, "cellsize {dx}") } else { writeln!(out, "dx {dx}\ndy {dy}") }?;
    let no_data = layer.no_data(info);
    // The point tells GDAL that distances are no integers, even if the first ones look it.
    if let Layer::Distances(_) = layer {
        writeln!(out, "NODATA_value {no_data:?}")
    } else {
        writeln!(out, "NODATA_value {no_data}")
    }?;
    let flip = Flip::of(info);
    arrays::write_rows(out, shape, |index| layer.get(flip.map_or(index, |flip| flip.apply(index))), b' ', no_data)
}

pub(super) fn write_projection(grid: &Path, info: &MapInfo) -> Result<Option<String>> {
    let file = grid.with_extension("prj");
    match info.georeference().and_then(Georeference::wkt) {
        Some(wkt) => write_whole(&file, |file| file.write_all(wkt.as_bytes())).map(|()| None),
        None if info.georeference().is_some_and(|world| world.system.is_stated()) => {
            Ok(Some("the reference system cannot be put as text, so no .prj was written; a .tif keeps it".into()))
        }
        None => Ok(None),
    }
}

/// Refuses to write a grid with no reference system beside a `.prj`, which may be a Shapefile's.
pub(super) fn check_no_other_projection(grid: &Path, info: &MapInfo) -> Result<()> {
    let file = grid.with_extension("prj");
    if file.exists() && info.georeference().and_then(Georeference::wkt).is_none() {
        let cause =
            format!("{} would be taken for its reference system; remove that, or choose another name", file.display());
        return Err(crate::Error::invalid(cause).in_file(grid.display()));
    }
    Ok(())
}
