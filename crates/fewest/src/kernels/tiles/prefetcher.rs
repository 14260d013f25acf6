//! Fetching the next tile's cells into the cache while this one is swept. Its rows lie too far apart for the
//! processor to foresee them.

use std::ops::Range;

use super::tiling::{Tile, Tiling};
use crate::base::costs::with_costs;
use crate::base::memory::prefetch;
use crate::space::terrain::Terrain;

const CACHE_LINE: usize = 64;

/// Where an array of the map's cells lies, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    first: usize,
    row: usize,
    cell: usize,
}

impl Placing {
    pub fn of<T>(cells: &[T], stride: usize) -> Self {
        Self { first: cells.as_ptr().addr(), row: stride * size_of::<T>(), cell: size_of::<T>() }
    }

    pub fn of_costs(terrain: &Terrain) -> Self {
        let layout = terrain.layout();
        with_costs!(terrain.costs(), costs => Self::of(&costs[layout.first..], layout.stride))
    }

    #[inline(always)]
    fn fetch(self, row: usize, cols: &Range<usize>) {
        let start = self.first + row * self.row;
        let lines = (start + cols.start * self.cell) / CACHE_LINE..(start + cols.end * self.cell).div_ceil(CACHE_LINE);
        lines.for_each(|line| prefetch(line * CACHE_LINE));
    }
}

/// The cells that are still to be fetched.
#[derive(Default)]
pub(super) struct Prefetcher {
    rows: Range<usize>,
    cols: Range<usize>,
}

impl Prefetcher {
    pub fn of(tiling: &Tiling, tile: Tile) -> Self {
        let frame = tiling.frame(tile);
        Self { rows: frame.rows.on_map, cols: frame.cols.on_map }
    }

    #[inline(always)]
    pub fn fetch_some(&mut self, arrays: &[Placing; 2], rows: usize) {
        for row in self.rows.by_ref().take(rows) {
            arrays.iter().for_each(|array| array.fetch(row, &self.cols));
        }
    }
}
