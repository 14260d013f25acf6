//! Edits, at places as the user gives them.

use super::spec::Place;
use super::{Scene, Tell};
use crate::error::Result;

impl Scene {
    /// Gives cells a cost. If one is off the map, none is changed.
    pub fn set(&mut self, places: &[Place], cost: f64, tell: Tell) -> Result<()> {
        let cells = self.locator(self.frame).cells(places, tell)?;
        if let Some(&outside) = cells.iter().find(|&&cell| self.map.shape().index(cell).is_none()) {
            self.usable(outside)?;
        }
        Ok(cells.into_iter().try_for_each(|cell| self.map.set(cell, cost))?)
    }

    /// The same for the rectangle with these opposite corners.
    pub fn fill(&mut self, corner: &[Place], opposite: &[Place], cost: f64, tell: Tell) -> Result<()> {
        let locator = self.locator(self.frame);
        let corner = locator.one_cell(corner, tell)?;
        let opposite = locator.one_cell(opposite, tell)?;
        Ok(self.map.fill(corner, opposite, cost)?)
    }
}
