//! Lines and polygons as walls, or as a cost, that no move slips through.

use std::ops::Range;

use fewest::internal::memory::Allocated;
use fewest::{Grid, Model, Moves, Shape};

use super::Shapes;
use super::rasterizer::Rasterizer;
use crate::error::message::Reporter;
use crate::error::{Result, refuse};
use crate::{Id, MapInfo};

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
        let (mut costs, burner) = (grid.clone().into_costs()?, self.burner(info, &mut drop)?);
        for feature in 0..self.features.len() {
            burner.burn(feature, width_for(moves, Model::Enter, cost), &mut |run| {
                costs[run].fill(cost);
                Ok(())
            })?;
        }
        Ok(Grid::new(grid.shape(), &costs)?)
    }

    #[doc(hidden)]
    pub fn burner<'a>(&'a self, info: &'a MapInfo, report: Reporter) -> Result<Burner<'a>> {
        let rasterizer = Rasterizer::new(self, info, report).map_err(|error| error.in_file(&self.name))?;
        Ok(Burner { name: &self.name, shape: info.shape, rasterizer })
    }

    /// For each feature that has a shape: its place in the file, and what it holds in the column that was named.
    #[doc(hidden)]
    pub fn records(&self) -> impl Iterator<Item = (usize, Option<&Id>)> {
        self.features.iter().enumerate().map(|(index, feature)| (feature.number, self.ids.get(index)))
    }

    /// How many features the file has, with those that have no shape or were not selected.
    #[doc(hidden)]
    pub fn count_in_file(&self) -> usize {
        self.features_read
    }

    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Shapes, ready to be laid on one map.
pub struct Burner<'a> {
    name: &'a str,
    shape: Shape,
    rasterizer: Rasterizer<'a>,
}

impl Burner<'_> {
    /// Gives `take` the row-major indexes of the cells that a feature touches, a part of a row at a time. Lines are so many
    /// cells wide.
    pub fn burn(
        &self,
        feature: usize,
        width: usize,
        take: &mut dyn FnMut(Range<usize>) -> Allocated<()>,
    ) -> Result<()> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let widened = |cells: Range<usize>, side: usize| {
            cells.start.saturating_sub((width - 1) / 2)..(cells.end + width / 2).min(side)
        };
        let mut take_widened = |run: Range<usize>, _| {
            let (row, first) = (run.start / cols, run.start % cols);
            let Range { start, end } = widened(first..first + run.len(), cols);
            widened(row..row + 1, rows).try_for_each(|row| take(row * cols + start..row * cols + end))
        };
        self.rasterizer.cover(feature, &mut take_widened).map_err(|error| error.in_file(self.name))
    }
}
