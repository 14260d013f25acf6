//! Building the index that suits a map.

use super::Runner;
use crate::base::error::{Result, require};
use crate::index::Index;
use crate::index::hierarchy::Hierarchy;
use crate::index::landmarks::Landmarks;
use crate::kernels::{Ends, Seed};
use crate::plan::request::Output;
use crate::plan::suits_hierarchy;

impl Runner<'_> {
    pub fn prepare(&mut self) -> Result<Index> {
        let terrain = self.world.terrain;
        require!(!terrain.properties().is_any_angle, "moves any takes no index: its queries get faster by themselves");
        require!(!terrain.properties().is_smooth, "moves smooth takes no index");
        Ok(match suits_hierarchy(terrain.properties(), terrain.bare_properties()) {
            Some(uniform) => {
                let hierarchy = Hierarchy::build(terrain, self.world.floor(uniform)?, &mut self.meter.progress)?;
                Index::Hierarchy(Box::new(hierarchy))
            }
            None => {
                let field = |at| self.whole_map(Output::Field, Ends::outward(&[Seed { at, cost: 0.0 }]));
                Index::Landmarks(Landmarks::build(terrain, field)?)
            }
        })
    }
}
