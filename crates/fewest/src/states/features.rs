//! What rules say of single cells: keys, doors, cells to collect, and stops.

use rustc_hash::FxHashMap;

use super::rules::Rules;
use crate::base::cell::Cell;
use crate::base::error::Result;
use crate::base::memory::{self, Allocated};

use crate::space::layout::{At, shifted};
use crate::space::terrain::Terrain;

/// The sets of cells of which an agent must, or may, visit one. Each is one bit of its stage, so a key that is also
/// to be collected takes just one.
pub(super) struct Pickups {
    sets: Vec<Vec<At>>,
    pub wanted: Vec<At>,
    /// For each door.
    keys: Vec<Vec<At>>,
}

fn sorted_cells(terrain: &Terrain, cells: impl IntoIterator<Item = Cell>) -> Result<Vec<At>> {
    let mut sorted = Vec::new();
    for cell in cells {
        memory::push(&mut sorted, terrain.layout().locate(cell)?)?;
    }
    sorted.sort_unstable();
    sorted.dedup();
    Ok(sorted)
}

impl Pickups {
    pub fn new(terrain: &Terrain, rules: &Rules) -> Result<Self> {
        let wanted = sorted_cells(terrain, rules.wanted())?;
        let keys: Vec<Vec<At>> =
            rules.doors.iter().map(|door| sorted_cells(terrain, door.keys.iter().copied())).collect::<Result<_>>()?;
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
}

/// A cell has a feature.
const HAS: u8 = 1;
/// Marks a cell that has a feature, or is one step from one that has.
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
    pub(super) fn lay_out(&mut self, terrain: &Terrain, rules: &Rules, pickups: &Pickups) -> Result<()> {
        self.of_cell = FxHashMap::default();
        self.marked.drain(..).for_each(|at| self.marks[at as usize] = 0);
        for set in &pickups.sets {
            for &at in set {
                self.entry(terrain, at)?.grants |= pickups.bit(set);
            }
        }
        for (door, keys) in rules.doors.iter().zip(&pickups.keys) {
            for at in sorted_cells(terrain, door.cells.iter().copied())? {
                self.entry(terrain, at)?.needs |= pickups.bit(keys);
            }
        }
        for &stop in rules.stops_in_order() {
            self.entry(terrain, terrain.layout().locate(stop)?)?;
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

    /// The cells that keys, doors and things to collect are in, in no order.
    pub(super) fn of_pickups(&self) -> impl Iterator<Item = (At, &Feature)> {
        self.of_cell
            .iter()
            .filter(|(_, feature)| feature.needs | feature.grants != 0)
            .map(|(&at, feature)| (at, feature))
    }
}
