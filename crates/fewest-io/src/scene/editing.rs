//! Edits, at places as the user gives them.

use super::Scene;
use super::spec::Place;
use crate::error::Result;

impl Scene {
    /// Gives cells a cost. If one is off the map, none is changed.
    pub fn set(&mut self, places: &[Place], cost: f64) -> Result<()> {
        let cells = self.cells(places, self.world)?;
        if let Some(&outside) = cells.iter().find(|&&cell| self.map.shape().index(cell).is_none()) {
            self.usable(outside)?;
        }
        Ok(cells.into_iter().try_for_each(|cell| self.map.set(cell, cost))?)
    }

    /// The same for the rectangle with these opposite corners.
    pub fn fill(&mut self, corner: &[Place], opposite: &[Place], cost: f64) -> Result<()> {
        Ok(self.map.fill(self.cell(corner, self.world)?, self.cell(opposite, self.world)?, cost)?)
    }
}
