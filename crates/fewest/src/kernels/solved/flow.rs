//! Each cell's next step toward the sources, in a field that measures the way to them.

use super::{NONE, Solved};
use crate::base::cell::Cell;
use crate::base::costs::{Stored, with_costs};
use crate::base::memory::{self, Allocated};
use crate::kernels::tiles::tight::{Reading, Readout, read_tight_steps};
use crate::space::layout::At;
use crate::space::terrain::{Hop, SearchDirection};

impl Solved<'_> {
    /// The cell itself at a source, or else a nearer neighbour on a best way. On a plateau there is none.
    pub fn downhill(&self, at: At) -> Option<At> {
        let layout = self.terrain.layout();
        with_costs!(self.terrain.costs(), costs => self.downhill_over(costs, layout.cell(at)))
            .map(|next| layout.at(next))
    }

    /// The next cell downhill, given the terrain's own costs, whose type a crowd thus finds out once.
    #[inline(always)]
    pub fn downhill_over<C: Stored>(&self, costs: &[C], cell: Cell) -> Option<Cell> {
        let terrain = self.terrain;
        let at = terrain.layout().at(cell);
        let index = terrain.shape().index(cell)?;
        let here = Some(self.distances[index]).filter(|distance| distance.is_finite())?;
        if self.ends.start_cost(at) == Some(here) {
            return Some(cell);
        } else if terrain.properties().is_smooth {
            return self.slope().next_cell(at).map(|next| terrain.layout().cell(next));
        }
        let cost = |at: At| costs[at as usize].cost();
        for (step, offset) in terrain.steps().iter().zip(self.index_offsets(SearchDirection::Outward)) {
            // Past a side this is some other cell, but then the step's price is infinite.
            let there = self.distances.get(index.wrapping_add_signed(offset)).copied().unwrap_or(f64::INFINITY);
            if there < here && there + terrain.price(at, step, cost) <= here && terrain.allows(at, step, cost) {
                return Some(cell.moved(step.delta));
            }
        }
        let leads_down = |hop: &Hop| self.distance(hop.at) < here && self.distance(hop.at) + hop.cost <= here;
        terrain.links(at, SearchDirection::Outward).find(leads_down).map(|hop| terrain.layout().cell(hop.at))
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
        if has_plateaus && self.terrain.properties().is_smooth {
            self.leave_hollows(&mut flow)?;
        } else if has_plateaus {
            self.cross_plateaus(&mut flow)?;
        }
        Ok(flow)
    }

    /// What [`downhill`](Self::downhill) gives for every cell, and whether any step is level.
    fn downhill_by_tiles(&self, reading: Reading) -> Allocated<(Vec<i32>, bool)> {
        let offsets = self.offset_table(SearchDirection::Outward);
        let next = |index: usize, steps: u16| {
            let next = index.wrapping_add_signed(offsets[steps.trailing_zeros() as usize]) as i32;
            std::hint::select_unpredictable(steps == 0, NONE, next)
        };
        let Readout { numbers: mut flow, mut has_level_steps } =
            read_tight_steps(self.terrain, reading, SearchDirection::Inward, self.distances, next)?;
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

    /// In a smooth field: each level is crossed breadth first from its exits, and a hollow is left for a lower cell.
    fn leave_hollows(&self, flow: &mut [i32]) -> Allocated<()> {
        let (layout, slope) = (self.terrain.layout(), self.slope());
        let mut found = memory::collect(layout.cells().filter(|&at| flow[layout.unpadded(at)] != NONE))?;
        let mut reached = layout.cells().filter(|&at| self.distance(at).is_finite());
        for done in 0.. {
            if done == found.len() {
                let Some(hollow) = reached.find(|&at| flow[layout.unpadded(at)] == NONE) else { break };
                let exit = slope.escape(hollow, &mut Vec::new())?.expect("a whole field leads to its sources");
                flow[layout.unpadded(hollow)] = layout.unpadded(exit) as i32;
                memory::push(&mut found, hollow)?;
            }
            let at = found[done];
            for from in slope.neighbours(at).into_iter().flatten() {
                if flow[layout.unpadded(from)] == NONE && self.distance(from) == self.distance(at) {
                    flow[layout.unpadded(from)] = layout.unpadded(at) as i32;
                    memory::push(&mut found, from)?;
                }
            }
        }
        Ok(())
    }

    /// Breadth first from their exits, so that no agent goes in circles.
    fn cross_plateaus(&self, flow: &mut [i32]) -> Allocated<()> {
        let layout = self.terrain.layout();
        let mut found = memory::collect(layout.cells().filter(|&at| flow[layout.unpadded(at)] != NONE))?;
        let mut done = 0;
        while let Some(&at) = found.get(done) {
            for hop in self.terrain.hops(at, SearchDirection::Inward) {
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
