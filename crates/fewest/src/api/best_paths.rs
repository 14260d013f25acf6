//! All the best paths at once: how many, and where.

use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;
use crate::space::layout::Layout;
use crate::states::count::Census;

/// The number of best paths, and the cells that lie on any of them.
///
/// Sums of fractions count as equal within a relative 1e-12.
///
/// ```
/// use fewest::{Grid, Map, Query};
/// let map = Map::builder(Grid::new((2, 3), &[1, 1, 1, 1, 1, 1])?).build()?;
/// let best = map.searcher().best_paths(&Query::from_any([(0, 0)]).to_any([(1, 2)]))?.unwrap();
/// assert_eq!((best.cost(), best.count(), best.cells().len()), (3.0, Some("3"), 6));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BestPaths {
    cost: f64,
    count: Option<String>,
    cells: Vec<Cell>,
}

impl BestPaths {
    /// What each of them costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// How many there are, exactly, in decimal digits: on open ground the number soon outgrows any integer type.
    /// `None` if there is no end to them, because they can go round a loop that costs nothing.
    pub fn count(&self) -> Option<&str> {
        self.count.as_deref()
    }

    /// The cells that some best path visits, in row-major order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub(super) fn new(census: Census, layout: &Layout) -> Result<Self> {
        let Census { cost, count, cells } = census;
        Ok(Self { cost, count, cells: memory::collect(cells.into_iter().map(|at| layout.cell(at)))? })
    }
}
