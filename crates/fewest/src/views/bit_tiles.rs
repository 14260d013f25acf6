//! The map as 8×8 tiles of one bit a cell: row `r`, column `c` of a tile is bit `8r + c`.

use fearless_simd::{Simd, prelude::*, u8x64};

use crate::base::cell::Cell;
use crate::base::costs::Stored;
use crate::base::memory::{self, Allocated};
use crate::base::vectors::vectorized;
use crate::space::layout::Layout;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::OneOrTwo;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tile {
    pub free: u64,
    /// The cells that cost twice as much as the others.
    pub expensive: u64,
}

/// Tiles in row-major order, inside a border of tiles with no free cell.
pub(crate) struct BitTiles {
    pub tiles: Vec<Tile>,
    pub stride: usize,
    expensive_cost: f64,
}

/// Where a cell is among the tiles.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub tile: usize,
    pub bit: u64,
}

impl BitTiles {
    pub(super) fn new(terrain: &Terrain, costs: OneOrTwo) -> Allocated<Self> {
        let layout = terrain.stacked();
        let stride = layout.shape.cols().div_ceil(8) + 1;
        let tiles = memory::filled((layout.shape.rows().div_ceil(8) + 2) * stride, Tile::default())?;
        let mut this = Self { tiles, stride, expensive_cost: 2.0 * costs.cheap_cell() };
        match terrain.costs().bytes() {
            Some(bytes) => vectorized!(simd => this.read_bytes(simd, layout, bytes)),
            None => layout.cells().for_each(|at| this.set(layout.cell(at), terrain.cost(at))),
        }
        Ok(this)
    }

    pub(super) fn is_for(&self, costs: OneOrTwo) -> bool {
        self.expensive_cost == 2.0 * costs.cheap_cell()
    }

    /// Eight tiles at a time, from eight rows of 64 cells.
    #[inline(always)]
    fn read_bytes<S: Simd>(&mut self, simd: S, layout: &Layout, bytes: &[u8]) {
        let (rows, cols) = (layout.shape.rows(), layout.shape.cols());
        let expensive_byte = self.expensive_cost as u8;
        for band in 0..rows.div_ceil(8) {
            for left in (0..cols).step_by(64) {
                let width = (cols - left).min(64);
                let inside = u64::MAX >> (64 - width);
                let mut free_rows = [0u64; 8];
                let mut expensive_rows = [0u64; 8];
                for row in 0..(rows - 8 * band).min(8) {
                    let start = layout.first + (8 * band + row) * layout.stride + left;
                    let costs = u8x64::from_slice(simd, &bytes[start..start + 64]);
                    free_rows[row] = !costs.simd_eq(u8::WALL).to_bitmask() & inside;
                    expensive_rows[row] = costs.simd_eq(expensive_byte).to_bitmask() & free_rows[row];
                }
                let free = transpose_bytes(free_rows);
                let expensive = transpose_bytes(expensive_rows);
                let start = (band + 1) * self.stride + left / 8;
                for (index, tile) in self.tiles[start..start + width.div_ceil(8)].iter_mut().enumerate() {
                    *tile = Tile { free: free[index], expensive: expensive[index] };
                }
            }
        }
    }

    #[inline]
    pub fn spot(&self, cell: Cell) -> Spot {
        Spot {
            tile: (cell.row() / 8 + 1) * self.stride + cell.col() / 8,
            bit: 1 << (cell.row() % 8 * 8 + cell.col() % 8),
        }
    }

    /// The cell at a tile's lowest set bit.
    #[inline]
    pub fn cell(&self, tile: usize, bits: u64) -> Cell {
        let bit = bits.trailing_zeros() as usize;
        Cell::new((tile / self.stride - 1) * 8 + bit / 8, tile % self.stride * 8 + bit % 8)
    }

    pub(super) fn set(&mut self, cell: Cell, cost: f64) {
        let Spot { tile, bit } = self.spot(cell);
        let with_bit = |bits: u64, is_set: bool| if is_set { bits | bit } else { bits & !bit };
        let Tile { free, expensive } = self.tiles[tile];
        self.tiles[tile] = Tile {
            free: with_bit(free, cost.is_finite()),
            expensive: with_bit(expensive, cost == self.expensive_cost),
        };
    }
}

/// Byte `j` of word `i` becomes byte `i` of word `j`.
#[inline(always)]
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (span, low) in [(4, 0x0000_0000_FFFF_FFFF), (2, 0x0000_FFFF_0000_FFFF), (1, 0x00FF_00FF_00FF_00FF_u64)] {
        for upper in 0..8 {
            if upper & span == 0 {
                let differ = ((words[upper] >> (8 * span)) ^ words[upper + span]) & low;
                words[upper] ^= differ << (8 * span);
                words[upper + span] ^= differ;
            }
        }
    }
    words
}
