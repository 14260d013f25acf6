//! What rules say of single cells: keys, doors, cells to collect, arrows and portals.

use rustc_hash::FxHashMap;

use super::rules::{Direction, Rules};
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};
use crate::space::layout::{At, shifted};
use crate::space::terrain::{Hop, Terrain};

/// The sets of cells of which a walker must, or may, visit one. Each is one bit of its stage, so a key that is also
/// to be collected takes just one.
pub(super) struct Errands {
    sets: Vec<Vec<At>>,
    wanted: Vec<At>,
    /// For each door.
    keys: Vec<Vec<At>>,
}

fn free_cells(terrain: &Terrain, cells: &[Cell]) -> Result<Vec<At>> {
    let mut free = memory::with_capacity(cells.len())?;
    for &cell in cells {
        free.push(terrain.end(cell)?);
    }
    free.sort_unstable();
    free.dedup();
    Ok(free)
}

impl Errands {
    pub fn new(terrain: &Terrain, rules: &Rules) -> Result<Self> {
        let wanted = free_cells(terrain, &rules.collect)?;
        let keys: Vec<Vec<At>> =
            rules.doors.iter().map(|door| free_cells(terrain, &door.keys)).collect::<Result<_>>()?;
        let mut sets: Vec<Vec<At>> = wanted.iter().map(|&at| vec![at]).chain(keys.iter().cloned()).collect();
        sets.sort_unstable();
        sets.dedup();
        Ok(Self { sets, wanted, keys })
    }

    pub fn count(&self) -> usize {
        self.sets.len()
    }

    fn bit(&self, set: &[At]) -> u64 {
        1 << self.sets.partition_point(|known| known[..] < *set)
    }

    /// The bits of a stage in which all has been collected.
    pub fn all_collected(&self) -> u64 {
        self.wanted.iter().fold(0, |bits, &at| bits | self.bit(&[at]))
    }
}

#[derive(Default)]
pub(super) struct Feature {
    /// The bits of a stage that open it, and those that it sets.
    pub needs: u64,
    pub grants: u64,
    pub one_way: Option<Direction>,
    pub portals: Vec<Hop>,
}

/// A cell has a feature.
const HAS: u8 = 1;
/// It, or a cell one step on, has one.
const NEAR: u8 = 2;

/// The features of the last rules. Its memory is kept for the next.
#[derive(Default)]
pub(crate) struct Features {
    of_cell: FxHashMap<At, Feature>,
    /// Spares most cells the hash. May be empty if there are no features.
    marks: Vec<u8>,
    marked: Vec<At>,
}

impl Features {
    pub(super) fn lay_out(&mut self, terrain: &Terrain, rules: &Rules, errands: &Errands) -> Result<()> {
        self.of_cell = FxHashMap::default();
        self.marked.drain(..).for_each(|at| self.marks[at as usize] = 0);
        for set in &errands.sets {
            for &at in set {
                self.entry(terrain, at)?.grants |= errands.bit(set);
            }
        }
        for (door, keys) in rules.doors.iter().zip(&errands.keys) {
            for at in free_cells(terrain, &door.cells)? {
                self.entry(terrain, at)?.needs |= errands.bit(keys);
            }
        }
        for &(cell, direction) in &rules.one_way {
            self.entry(terrain, terrain.end(cell)?)?.one_way = Some(direction);
        }
        for portal in &rules.portals {
            let exit = Hop { at: terrain.end(portal.to)?, cost: portal.cost.abs() };
            let entrance = self.entry(terrain, terrain.end(portal.from)?)?;
            if portal.from != portal.to {
                entrance.portals.push(exit);
            }
        }
        Ok(())
    }

    fn entry(&mut self, terrain: &Terrain, at: At) -> Allocated<&mut Feature> {
        memory::ensure_zeros(&mut self.marks, terrain.layout().len)?;
        memory::reserve_entry(&mut self.of_cell)?;
        for near in terrain.steps().iter().map(|step| shifted(at, -step.offset)).chain([at]) {
            if self.marks[near as usize] == 0 {
                memory::push(&mut self.marked, near)?;
                self.marks[near as usize] = NEAR;
            }
        }
        self.marks[at as usize] |= HAS;
        Ok(self.of_cell.entry(at).or_default())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.of_cell.is_empty()
    }

    #[inline(always)]
    pub(super) fn any_near(&self, at: At) -> bool {
        !self.is_empty() && self.marks[at as usize] != 0
    }

    #[inline(always)]
    pub(super) fn at(&self, at: At) -> Option<&Feature> {
        if self.is_empty() || self.marks[at as usize] & HAS == 0 { None } else { self.of_cell.get(&at) }
    }

    pub(super) fn most_portals(&self) -> usize {
        self.of_cell.values().map(|feature| feature.portals.len()).max().unwrap_or(0)
    }
}
