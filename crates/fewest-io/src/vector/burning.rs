//! Lines and polygons as walls, or as a cost, that no move slips through.

use fewest::internal::memory;
use fewest::{Grid, Model, Moves};

use super::Shapes;
use super::rasterizer::{Rasterizer, Reach};
use crate::MapInfo;
use crate::error::message::{Level, Message, Reporter};
use crate::error::{Result, refuse};

/// In row-major order, and infinite for walls.
pub fn doubles(grid: &Grid) -> Result<Vec<f64>> {
    let shape = grid.shape();
    Ok(memory::collect((0..shape.cells()).map(|index| grid.cost(shape.cell(index)).unwrap_or(f64::INFINITY)))?)
}

/// How many cells wide a line must be, so that no move passes over it for nothing.
pub fn width_for(moves: &Moves, model: Model, cost: f64) -> usize {
    match moves {
        Moves::Knight => 2,
        Moves::Sixteen if model == Model::Enter && cost.is_finite() => 2,
        Moves::Offsets(offsets) => offsets
            .iter()
            .map(|&(rows, cols)| rows.unsigned_abs().max(cols.unsigned_abs()) as usize)
            .fold(1, usize::max),
        _ => 1,
    }
}

impl Shapes {
    /// A grid in which all the cells that they touch have a cost; infinity makes walls. A line is as wide as it must
    /// be for none of some moves to slip through.
    pub fn burn(&self, grid: &Grid, cost: f64, info: &MapInfo, moves: &Moves) -> Result<Grid> {
        if grid.shape() != info.shape {
            refuse!("the grid has {} cells, but the map has {}", grid.shape(), info.shape);
        }
        let mut costs = doubles(grid)?;
        self.burn_into(&mut costs, cost, width_for(moves, Model::Enter, cost), info, &mut drop)?;
        Ok(Grid::new(grid.shape(), &costs)?)
    }

    #[doc(hidden)]
    pub fn burn_into(
        &self,
        costs: &mut [f64],
        cost: f64,
        width: usize,
        info: &MapInfo,
        report: Reporter,
    ) -> Result<()> {
        let name_it = |error: crate::Error| error.in_file(&self.name);
        if cost.is_nan() || cost < 0.0 {
            return Err(name_it(crate::Error::invalid(format_args!("its cost must be 0 or more, not {cost}"))));
        }
        let rasterizer = Rasterizer::new(self, info, report).map_err(name_it)?;
        let (rows, cols) = (info.shape.rows(), info.shape.cols());
        let around =
            |middle: usize, side: usize| middle.saturating_sub((width - 1) / 2)..(middle + width / 2 + 1).min(side);
        let mut touches_map = false;
        for feature in 0..self.features.len() {
            for cell in rasterizer.cells(feature, Reach::Touched).map_err(name_it)? {
                around(cell.row(), rows).for_each(|row| costs[row * cols..][around(cell.col(), cols)].fill(cost));
                touches_map = true;
            }
        }
        if !touches_map {
            report(Level::Note.about(&self.name, Message::new("none of its shapes touches the map")));
        }
        Ok(())
    }
}
