//! The minimum spanning tree of some zones, from one field that has them all as its sources.
//!
//! Where the catchments of two zones touch, the step between them and the ways back to both make a *bridge*. If steps
//! cost the same both ways, a minimum spanning tree of the cheapest bridges is one of all the zones' distances.
//! Mehlhorn, "A faster approximation algorithm for the Steiner problem in graphs", 1988.

use rustc_hash::FxHashMap;

use super::solved::{NONE, Solved};
use crate::base::memory::{self, Allocated};
use crate::base::sorting::{joined, sort_by_numbers};
use crate::space::layout::At;
use crate::space::terrain::SearchDirection;

/// This many cells are compared at once, since most lie well inside a catchment.
const RUN: usize = 64;

/// A way between two zones.
#[derive(Clone, Copy)]
pub(crate) struct Bridge {
    pub from: usize,
    pub to: usize,
    pub cost: f64,
}

/// The cheapest bridge between two zones.
#[derive(Clone, Copy)]
struct Crossing {
    cost: f64,
    /// The cells on either side of the border.
    cells: [At; 2],
}

pub(crate) struct Catchments<'a> {
    solved: Solved<'a>,
    /// Each cell's nearest, in row-major order.
    zones: Vec<i32>,
    /// The cheapest crossings, by two zones, the earlier first.
    crossings: FxHashMap<[usize; 2], Crossing>,
}

impl<'a> Catchments<'a> {
    /// `zone_of` has the zone of each source.
    pub fn of(solved: Solved<'a>, zone_of: &[i32]) -> Allocated<Self> {
        let mut zones = solved.labels()?;
        zones.iter_mut().filter(|label| **label != NONE).for_each(|label| *label = zone_of[*label as usize]);
        let mut this = Self { solved, zones, crossings: FxHashMap::default() };
        // Zones may share a cell.
        for (source, &zone) in solved.sources.iter().zip(zone_of) {
            this.offer([zone, this.zone_at(source.at)], [source.at; 2], 0.0)?;
        }
        let linked = solved.terrain.edges().into_iter().flat_map(|edges| edges.linked_cells());
        let mut linked = memory::collect(linked.filter(|&at| this.zone_at(at) != NONE))?;
        linked.sort_unstable();
        for at in this.borders()?.into_iter().chain(linked) {
            for hop in solved.terrain.hops(at, SearchDirection::Outward) {
                let cost = solved.distance(at) + hop.cost + solved.distance(hop.at);
                this.offer([at, hop.at].map(|at| this.zone_at(at)), [at, hop.at], cost)?;
            }
        }
        Ok(this)
    }

    fn zone_at(&self, at: At) -> i32 {
        self.zones[self.solved.terrain.layout().unpadded(at)]
    }

    fn offer(&mut self, mut zones: [i32; 2], mut cells: [At; 2], cost: f64) -> Allocated<()> {
        if zones[0] == zones[1] || !cost.is_finite() || !self.solved.ends.limit.admits(cost) {
            return Ok(());
        } else if zones[0] > zones[1] {
            zones.reverse();
            cells.reverse();
        }
        memory::reserve_entry(&mut self.crossings)?;
        let crossing = Crossing { cost, cells };
        let cheapest = self.crossings.entry(zones.map(|zone| zone as usize)).or_insert(crossing);
        if cost < cheapest.cost {
            *cheapest = crossing;
        }
        Ok(())
    }

    /// The cells from which a step may lead to another catchment. Where steps cost the same both ways, those forward in
    /// row-major order are enough.
    fn borders(&self) -> Allocated<Vec<At>> {
        let layout = self.solved.terrain.layout();
        let is_symmetric = self.solved.terrain.properties().is_symmetric;
        let offsets: Vec<isize> =
            self.solved.index_offsets(SearchDirection::Outward).filter(|&offset| offset > 0 || !is_symmetric).collect();
        let mut cells = Vec::new();
        for (run, first) in self.zones.chunks(RUN).zip((0..).step_by(RUN)) {
            let ahead = |offset: isize| self.zones.get(usize::wrapping_add_signed(first, offset)..).unwrap_or_default();
            if offsets.iter().all(|&offset| ahead(offset).get(..run.len()) == Some(run)) {
                continue;
            }
            for (index, &zone) in run.iter().enumerate().filter(|&(_, &zone)| zone != NONE) {
                let is_other = |&other: &i32| other != zone && other != NONE;
                if offsets.iter().any(|&offset| ahead(offset + index as isize).first().is_some_and(is_other)) {
                    memory::push(&mut cells, layout.at(layout.shape.cell(first + index)))?;
                }
            }
        }
        Ok(cells)
    }

    pub fn bridges(&self) -> Allocated<Vec<Bridge>> {
        memory::collect(self.crossings.iter().map(|(&[from, to], &Crossing { cost, .. })| Bridge { from, to, cost }))
    }

    /// The cells of one of those, from its end back.
    pub fn trail(&self, bridge: Bridge) -> Allocated<Vec<At>> {
        let Crossing { cells, .. } = self.crossings[&[bridge.from, bridge.to]];
        let [to_start, to_end] = cells.map(|at| self.solved.trail(at, |other| self.zone_at(other) == self.zone_at(at)));
        let mut trail = memory::collect(to_end?.into_iter().rev().chain(to_start?))?;
        trail.dedup();
        Ok(trail)
    }
}

/// Kruskal's algorithm. Ties, and the result, are in the order of the zones.
pub(crate) fn spanning_forest(zones: usize, mut bridges: Vec<Bridge>) -> Allocated<Vec<Bridge>> {
    let in_order = |bridge: &Bridge| joined(bridge.from.min(bridge.to) as u32, bridge.from.max(bridge.to) as u32);
    sort_by_numbers(&mut bridges, |bridge| [bridge.cost.to_bits(), in_order(bridge)])?;
    let mut parents = memory::collect(0..zones)?;
    bridges.retain(|bridge| {
        let [a, b] = [bridge.from, bridge.to].map(|mut zone| {
            while parents[zone] != zone {
                parents[zone] = parents[parents[zone]];
                zone = parents[zone];
            }
            zone
        });
        parents[a] = b;
        a != b
    });
    sort_by_numbers(&mut bridges, |bridge| [in_order(bridge), 0])?;
    Ok(bridges)
}
