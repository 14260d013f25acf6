//! How far a path has gone at each of its points, and how high it is there.

use super::map::Map;
use super::path::Path;
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory;

impl Map {
    /// The length so far at each of a path's cells, or at each of its points if it has those, in the unit of the steps.
    /// Slopes add nothing, and a portal or a jump is as long as the straight line.
    ///
    /// ```
    /// use fewest::{Grid, Map};
    /// let map = Map::builder(Grid::new((1, 3), &[7; 3])?).spacing([30.0]).build()?;
    /// assert_eq!(map.lengths_along(&map.path((0, 0), (0, 2))?.unwrap())?, [0.0, 30.0, 60.0]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn lengths_along(&self, path: &Path) -> Result<Vec<f64>> {
        let legs = match path.points() {
            Some(points) => memory::collect(points.windows(2).map(|leg| self.straight_length(leg[0], leg[1]))),
            None => memory::collect(path.cells().windows(2).map(|leg| self.move_length(leg[0], leg[1]))),
        }?;
        let add = |sum: &mut f64, leg: f64| {
            *sum += leg;
            Some(*sum)
        };
        Ok(memory::collect([0.0].into_iter().chain(legs).scan(0.0, add))?)
    }

    /// A cell's height, if it has one.
    pub fn height(&self, cell: impl Into<Cell>) -> Option<f64> {
        let at = self.terrain.layout().locate(cell.into()).ok()?;
        Some(self.terrain.slopes()?.heights()[at as usize]).filter(|height| !height.is_nan())
    }

    fn move_length(&self, from: Cell, to: Cell) -> f64 {
        let terrain = &self.terrain;
        if let Some(step) = terrain.steps().iter().find(|step| terrain.end_of(from, step) == Some(to)) {
            return terrain.length(terrain.layout().at(from), step);
        }
        let [[first_layer, from @ ..], [last_layer, to @ ..]] =
            [from, to].map(|cell| cell.axes().map(|axis| axis as f64));
        self.straight_length(from, to).hypot((last_layer - first_layer) * terrain.movement().spacing[0])
    }

    /// Row by row, since rows may differ in size on the ground.
    fn straight_length(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let pieces = if self.terrain.geodesics().is_some() { (to[0] - from[0]).abs().ceil().max(1.0) } else { 1.0 };
        let [down, across] = [0, 1].map(|axis| (to[axis] - from[axis]) / pieces);
        let piece = |number: usize| {
            let [_, tall, wide] = self.terrain.spacing_at(from[0] + down * (number as f64 + 0.5));
            (down * tall).hypot(across * wide)
        };
        (0..pieces as usize).map(piece).sum()
    }
}
