//! Each cell's next step toward the sources, in a field that measures the way to them.

use super::{NONE, Solved};
use crate::base::memory::{self, Allocated};
use crate::kernels::tiles::tight::{Reading, Readout, read_tight_steps};
use crate::space::layout::At;
use crate::space::terrain::{Hop, Way};

impl Solved<'_> {
    /// The cell itself at a source, or else a nearer neighbour on a best way. On a plateau there is none.
    pub fn downhill(&self, at: At) -> Option<At> {
        let here = Some(self.distance(at)).filter(|distance| distance.is_finite())?;
        if self.ends.start_cost(at) == Some(here) {
            return Some(at);
        }
        let leads_down = |hop: &Hop| {
            let there = self.distance(hop.at);
            there < here && there + hop.cost <= here
        };
        // Pricing a step takes longer than seeing that it goes uphill. Past a side this looks at some other cell.
        let index = self.terrain.layout().unpadded(at);
        let is_lower =
            |offset: isize| self.distances.get(index.wrapping_add_signed(offset)).is_some_and(|&there| there < here);
        let steps =
            self.terrain.steps().iter().zip(self.index_offsets(Way::Outward)).filter(|&(_, offset)| is_lower(offset));
        let hops = steps.map(|(step, _)| self.terrain.hop(at, step, Way::Outward)).filter(|hop| hop.cost.is_finite());
        hops.chain(self.terrain.links(at, Way::Outward)).find(leads_down).map(|hop| hop.at)
    }

    /// Every cell's next step, both in row-major order.
    pub fn flow(&self) -> Allocated<Vec<i32>> {
        let layout = self.terrain.layout();
        let mut flow;
        let has_plateaus;
        if let Some(reading) = self.by_tiles {
            (flow, has_plateaus) = self.downhill_by_tiles(reading)?;
        } else {
            flow = memory::with_capacity(self.distances.len())?;
            flow.extend(layout.cells().map(|at| self.downhill(at).map_or(NONE, |next| layout.unpadded(next) as i32)));
            has_plateaus =
                flow.iter().zip(self.distances).any(|(&next, distance)| next == NONE && distance.is_finite());
        }
        if has_plateaus {
            self.cross_plateaus(&mut flow)?;
        }
        Ok(flow)
    }

    /// What [`downhill`](Self::downhill) gives for every cell, and whether any step is level.
    fn downhill_by_tiles(&self, reading: Reading) -> Allocated<(Vec<i32>, bool)> {
        let offsets = self.offset_table(Way::Outward);
        let next = |index: usize, steps: u16| {
            let next = index.wrapping_add_signed(offsets[steps.trailing_zeros() as usize]) as i32;
            std::hint::select_unpredictable(steps == 0, NONE, next)
        };
        let Readout { numbers: mut flow, mut has_level_steps } =
            read_tight_steps(self.terrain, reading, Way::Inward, self.distances, next)?;
        let layout = self.terrain.layout();
        for at in self.terrain.edges().iter().flat_map(|edges| edges.linked_cells()) {
            let next = self.downhill(at);
            has_level_steps |= next.is_none() && self.distance(at).is_finite();
            flow[layout.unpadded(at)] = next.map_or(NONE, |next| layout.unpadded(next) as i32);
        }
        for source in self.ends.starts.iter().filter(|source| self.distance(source.at) == source.cost) {
            let index = layout.unpadded(source.at);
            flow[index] = index as i32;
        }
        Ok((flow, has_level_steps))
    }

    /// Breadth first from their exits, so that no walker goes in circles.
    fn cross_plateaus(&self, flow: &mut [i32]) -> Allocated<()> {
        let layout = self.terrain.layout();
        let mut found = memory::collect(layout.cells().filter(|&at| flow[layout.unpadded(at)] != NONE))?;
        let mut done = 0;
        while let Some(&at) = found.get(done) {
            for hop in self.terrain.hops(at, Way::Inward) {
                let from = layout.unpadded(hop.at);
                if flow[from] == NONE && self.distance(at) + hop.cost == self.distances[from] {
                    flow[from] = layout.unpadded(at) as i32;
                    memory::push(&mut found, hop.at)?;
                }
            }
            done += 1;
        }
        Ok(())
    }
}
