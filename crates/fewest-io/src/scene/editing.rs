//! Edits, at places as the user gives them.

use std::ops::ControlFlow;

use super::spec::Place;
use super::{Scene, Tell};
use crate::error::{Result, refuse};
use crate::message::counted;

impl Scene {
    /// Gives cells one cost, or each its own. If that fails, or `watch` stops it, none is changed.
    pub fn set(
        &mut self,
        places: &[Place],
        costs: &[f64],
        watch: impl Fn(u64) -> ControlFlow<()> + Send + Sync + 'static,
        tell: Tell,
    ) -> Result<()> {
        let cells = self.locator(self.frame).cells(places, tell)?;
        if costs.len() != 1 && costs.len() != cells.len() {
            refuse!("there are {} costs for {}", costs.len(), counted(cells.len(), "cell"));
        }
        Ok(self.map.set_many_with_progress(cells.into_iter().zip(costs.iter().copied().cycle()), watch)?)
    }
}
