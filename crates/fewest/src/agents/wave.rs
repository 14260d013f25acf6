//! The cells that one step of a breadth-first search has come to, gathered by tile.

use crate::base::memory::{self, Allocated};

pub(super) struct Wave {
    /// For each tile; all 0 between steps.
    cells: Vec<u64>,
    /// The tiles that have any, and a spare slot.
    tiles: Vec<u32>,
    len: usize,
}

impl Wave {
    pub fn new(tiles: usize) -> Allocated<Self> {
        Ok(Self { cells: memory::lazy_zeros(tiles)?, tiles: memory::lazy_zeros(tiles + 1)?, len: 0 })
    }

    /// Adds cells to a tile, without a branch, since whether a tile is new is as good as random.
    #[inline(always)]
    pub fn offer(&mut self, tile: usize, cells: u64) {
        let before = self.cells[tile];
        self.cells[tile] = before | cells;
        self.tiles[self.len] = tile as u32;
        self.len += usize::from((before == 0) & (cells != 0));
    }

    /// Takes out each tile, with its cells.
    #[inline(always)]
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (usize, u64)> {
        let Self { cells, tiles, len } = self;
        tiles[..std::mem::take(len)].iter().map(|&tile| (tile as usize, std::mem::take(&mut cells[tile as usize])))
    }
}
