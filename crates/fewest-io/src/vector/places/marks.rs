//! The cells that a raster or an array marks: those that are neither 0 nor NoData.

use fewest::Cell;
use fewest::internal::memory;

use super::{Location, Visit};
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Result, refuse};
use crate::geo::alignment::{Alignment, lies_elsewhere};
use crate::{MapInfo, Raster};

/// Some cells of a grid that lies over the map's.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The raster's shape and georeference.
    pub grid: MapInfo,
    /// In its own rows and columns, in row-major order.
    pub cells: Vec<Cell>,
    /// The value of each marked cell; empty for a mask.
    pub values: Vec<f64>,
}

impl Marks {
    pub(super) fn of(raster: &Raster) -> Result<Self> {
        let is_marked = |value: f64| value != 0.0 && value.is_finite();
        let mut values = raster.numbers()?;
        let cells = raster.info.cells_where(&values, is_marked)?;
        values.retain(|&value| is_marked(value));
        values.shrink_to_fit();
        Ok(Self { grid: raster.info.clone(), cells, values })
    }

    /// In the map's row-major order. The grid may be flipped, and lie within the map or around it.
    pub fn visit(&self, map: &MapInfo, report: Reporter, visit: Visit) -> Result<()> {
        let grid = &self.grid;
        let inward = map.alignment_in(grid)?;
        let outward = grid.alignment_in(map)?;
        if !inward.is_within(map.shape, grid.shape) && !outward.is_within(grid.shape, map.shape) {
            return Err(lies_elsewhere());
        }
        if let Some(index) = self.values.iter().position(|&value| value < 0.0) {
            let (cell, value) = (self.cells[index], self.values[index]);
            refuse!("cell {cell} holds {value}, but a zone is a number above 0; make it 0, or declare it as NoData");
        }
        let on_map = |(index, &cell)| Some((outward.cell_in(map.shape, cell)?, index));
        let found = || self.cells.iter().enumerate().filter_map(on_map);
        let outside = self.cells.len() - found().count();
        let left_out = (outside > 0)
            .then(|| Message::new(format_args!("left out {} beyond the map", counted(outside, "marked cell"))));
        for warning in grid.warnings.iter().cloned().chain(left_out) {
            report(Level::Note.about(&grid.name, warning));
        }
        let visit = |(cell, index): (Cell, usize)| {
            visit(Location { value: self.values.get(index).copied(), ..Location::of_cell(cell) })
        };
        if outward == Alignment::SAME {
            return found().try_for_each(visit);
        }
        let mut found = memory::collect(found())?;
        found.sort_unstable();
        found.into_iter().try_for_each(visit)
    }
}
