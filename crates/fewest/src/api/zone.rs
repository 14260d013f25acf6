//! Sets of cells.

use crate::base::cell::Cell;
use crate::base::memory::{self, Allocated};

/// Any number of cells: a `Vec<Cell>`, or a `Vec<Run>`, which holds a large shape in little memory.
pub trait Zone: Sync {
    /// The zone's cells, in order.
    fn runs(&self) -> impl Iterator<Item = Run>;
}

/// Cells that follow each other in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The leftmost cell.
    pub first: Cell,
    /// How many cells there are.
    pub len: u32,
}

impl Run {
    /// The cell so many columns after the first.
    #[inline]
    pub fn cell(self, index: u32) -> Cell {
        self.first.moved([0, 0, index as i32])
    }

    /// The run's cells, from left to right.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.len).map(move |index| self.cell(index))
    }
}

impl From<Cell> for Run {
    fn from(first: Cell) -> Self {
        Self { first, len: 1 }
    }
}

impl<T: Copy + Into<Run> + Sync> Zone for Vec<T> {
    fn runs(&self) -> impl Iterator<Item = Run> {
        self.iter().map(|&run| run.into())
    }
}

pub(super) fn size_of_zone(zone: &impl Zone) -> usize {
    zone.runs().map(|run| run.len as usize).sum()
}

/// The cells of some zones in turn.
pub(super) fn cells_of<'a, Z: Zone + 'a>(zones: impl IntoIterator<Item = &'a Z>) -> Allocated<Vec<Cell>> {
    memory::collect(zones.into_iter().flat_map(Zone::runs).flat_map(Run::cells))
}
