//! A small map of one or two costs, with each row in one vector of bits.

use crate::base::cell::Cell;
use crate::base::costs::{Stored, with_costs};
use crate::base::memory::{self, Allocated};
use crate::base::vectors::vectorized;
use crate::space::terrain::Terrain;
use crate::space::terrain::properties::OneOrTwo;

/// A set of a row's cells. Column `c` is bit `c / 32` of byte `c % 32`, so that 32 letters are packed at once.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Bits(pub [u8; 32]);

impl Bits {
    /// Whether it has a column.
    #[inline]
    pub fn has(&self, col: usize) -> bool {
        self.0[col % 32] >> (col / 32) & 1 == 1
    }

    /// Puts a column in, or takes it out.
    #[inline]
    pub fn set(&mut self, col: usize, is_in: bool) {
        self.0[col % 32] = self.0[col % 32] & !(1 << (col / 32)) | u8::from(is_in) << (col / 32);
    }
}

/// One row of a map.
#[derive(Clone, Copy, Default)]
pub struct BitRow {
    /// The cells that are no walls.
    pub free: Bits,
    /// The free cells that have the lower cost.
    pub cheap: Bits,
}

pub(crate) struct BitRows {
    /// The rows, with a row of walls before the first and after the last.
    pub rows: Vec<BitRow>,
    cheap_cell: f64,
}

impl BitRows {
    pub fn new(terrain: &Terrain, costs: OneOrTwo) -> Allocated<Self> {
        let layout = terrain.layout();
        let mut rows = memory::filled(layout.shape.rows() + 2, BitRow::default())?;
        with_costs!(terrain.costs(), cells => {
            let cheap = layout.cells().map(|at| cells[at as usize]).find(|cell| cell.cost() == costs.cheap_cell());
            vectorized!(_ => for (row, first) in rows[1..].iter_mut().zip(layout.row_starts()) {
                *row = pack(&cells[first..], layout.shape.cols(), cheap.unwrap_or(Stored::WALL));
            });
        });
        Ok(Self { rows, cheap_cell: costs.cheap_cell() })
    }

    pub fn is_for(&self, costs: OneOrTwo) -> bool {
        self.cheap_cell == costs.cheap_cell()
    }

    pub fn set(&mut self, cell: Cell, cost: f64) {
        let row = &mut self.rows[cell.row() + 1];
        row.free.set(cell.col(), cost.is_finite());
        row.cheap.set(cell.col(), cost == self.cheap_cell);
    }
}

/// The layout has room after the last row for a whole vector.
#[inline(always)]
fn pack<C: Stored>(cells: &[C], cols: usize, cheap: C) -> BitRow {
    let mut row = BitRow::default();
    for (bit, cells) in cells.as_chunks::<32>().0[..cols.div_ceil(32)].iter().enumerate() {
        let in_row = (cols - 32 * bit).min(32) as u8;
        for (lane, &cell) in cells.iter().enumerate() {
            let free = if ((lane as u8) < in_row) & !cell.is_wall() { 1 << bit } else { 0 };
            row.free.0[lane] |= free;
            row.cheap.0[lane] |= if cell == cheap { free } else { 0 };
        }
    }
    row
}
