//! The cells that a raster or an array marks: those that are neither 0 nor NoData.

use fewest::Cell;
use fewest::internal::memory;
use rustc_hash::FxHashSet;

use super::{Location, Visit};
use crate::error::message::{Level, Message, Reporter, counted};
use crate::error::{Result, refuse};
use crate::geo::alignment::Alignment;
use crate::geo::warp::Part;
use crate::{MapInfo, Raster};

/// Some cells of a grid that lies over the map's.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The raster's shape and georeference.
    pub grid: MapInfo,
    /// The marked cells, in the raster's own rows and columns, in row-major order.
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

    /// Visits the marked cells, in the map's row-major order. On another grid, each cell of the map takes the mark of
    /// the nearest.
    pub fn visit(&self, map: &MapInfo, report: Reporter, visit: Visit) -> Result<()> {
        let grid = &self.grid;
        let mut notes = grid.notes_over(map, "by the nearest cell", "")?;
        if let Some(index) = self.values.iter().position(|&value| value < 0.0) {
            let (cell, value) = (self.cells[index], self.values[index]);
            refuse!("cell {cell} holds {value}, but a zone is a number above 0; make it 0, or declare it as NoData");
        }
        let mut visit = |(cell, index): (Cell, usize)| {
            visit(Location { value: self.values.get(index).copied(), ..Location::of_cell(cell) })
        };
        let mut tell = |left_out: usize, noun: &str, why: &str| {
            notes.extend(
                (left_out > 0).then(|| Message::new(format_args!("left out {} {why}", counted(left_out, noun)))),
            );
            notes.drain(..).for_each(|note| report(Level::Note.about(&grid.name, note)));
        };
        let mut found = match grid.alignment_in(map) {
            Some(alignment) => {
                let on_map = |(index, &cell)| Some((alignment.cell_in(map.shape, cell)?, index));
                let found = || self.cells.iter().enumerate().filter_map(on_map);
                tell(self.cells.len() - found().count(), "marked cell", "beyond the map");
                if alignment == Alignment::SAME {
                    return found().try_for_each(visit);
                }
                memory::collect(found())?
            }
            None => {
                let found = self.nearest_to_cells_of(map)?;
                let zones = |indexes: &mut dyn Iterator<Item = usize>| {
                    let values = indexes.filter_map(|index| self.values.get(index));
                    FxHashSet::from_iter(values.filter(|value| value.fract() == 0.0).map(|value| value.to_bits())).len()
                };
                let lost = zones(&mut (0..self.values.len())) - zones(&mut found.iter().map(|&(_, index)| index));
                tell(lost, "zone", "with no centre of the map's cells in it");
                found
            }
        };
        found.sort_unstable();
        found.into_iter().try_for_each(&mut visit)
    }

    /// The cells of a map whose centres lie in marked cells, each with the index of that mark.
    fn nearest_to_cells_of(&self, map: &MapInfo) -> Result<Vec<(Cell, usize)>> {
        let (all, mut found, mut outcome) = (Part::whole(self.grid.shape), Vec::new(), Ok(()));
        let indexes = memory::collect(self.cells.iter().map(|cell| all.index(cell.row(), cell.col())))?;
        map.warp_to(&self.grid)?.visit(&Part::whole(map.shape), &mut |stretch| {
            let mark = |col| {
                Some((Cell::new(stretch.row, col), indexes.binary_search(&all.index_at(stretch.centre(col))?).ok()?))
            };
            if outcome.is_ok() {
                outcome = stretch.cols.clone().filter_map(mark).try_for_each(|mark| memory::push(&mut found, mark));
            }
        });
        Ok(outcome.map(|()| found)?)
    }
}
