//! What snapping needs to know of a map, whether that is in memory or in chunks.

use fewest::{Cell, Map};
use fewest_io::internal::Result;

/// A map, as far as its free cells go.
pub(crate) trait Ground {
    /// `false` for a wall, and off the map.
    fn is_free(&self, cell: Cell) -> Result<bool>;

    /// The free cell nearest to a cell. One that is more than `reach` cells away along an axis need not be found.
    fn nearest_free(&self, cell: Cell, reach: f64) -> Result<Option<Cell>>;

    /// The size of the cells of a row along each axis.
    fn spacing_of_row(&self, row: usize) -> Vec<f64>;

    /// If a cell is no wall itself but leaves the agent no room: the option that closes it, and how.
    fn tightness(&self, _: Cell) -> Option<(&'static str, &'static str)> {
        None
    }
}

impl Ground for Map {
    fn is_free(&self, cell: Cell) -> Result<bool> {
        Ok(self.check_end(cell).is_ok())
    }

    fn nearest_free(&self, cell: Cell, _: f64) -> Result<Option<Cell>> {
        match self.snap(cell) {
            Err(fewest::Error::OnWall(_)) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    fn spacing_of_row(&self, row: usize) -> Vec<f64> {
        if self.globe().is_some() || self.distortion().is_some() {
            self.spacing_at(row).into()
        } else {
            self.spacing().into()
        }
    }

    fn tightness(&self, cell: Cell) -> Option<(&'static str, &'static str)> {
        let by_radius = ("radius", "within the radius of a wall");
        let by_size = ("size", "too tight for an agent of this size");
        self.is_too_tight(cell).then(|| if self.radius() > 0.0 { by_radius } else { by_size })
    }
}
