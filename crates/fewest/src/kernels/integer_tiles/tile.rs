//! One tile of 16-bit distances, and how it is settled.
//!
//! A row is four vectors, and its cells are dealt out to them in turn. So most steps along a row go from one vector to
//! the next, lane for lane, and need no shuffle.

use fearless_simd::{Simd, prelude::*, u8x32, u16x16};

use crate::base::bits::members;
use crate::base::memory::prefetch;
use crate::space::layout::Layout;
use crate::space::terrain::properties::GREATEST_SMALL_COST;

pub(super) const SIDE: usize = VECTORS * LANES;
const VECTORS: usize = 4;
const LANES: usize = 16;
/// The distance of a cell that has not been reached, and the cost of a wall. Sums saturate to it.
pub(super) const FAR: u16 = u16::MAX;
/// No step from such a distance saturates.
pub(super) const MOST_ABOVE_BASE: u16 = FAR - GREATEST_SMALL_COST as u16 - 1;

type Vectors<S> = [u16x16<S>; VECTORS];

/// Where a column lies in a row.
#[inline(always)]
pub(super) fn slot(col: usize) -> usize {
    col % VECTORS * LANES + col / VECTORS % LANES
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([u16; SIDE]);

impl Row {
    pub const FAR: Self = Self([FAR; SIDE]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let mut vectors = [u16x16::splat(simd, 0); VECTORS];
        for (vector, lanes) in vectors.iter_mut().zip(self.0.as_chunks().0) {
            *vector = u16x16::load_array_ref(simd, lanes);
        }
        vectors
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vectors: Vectors<S>) {
        for (vector, lanes) in vectors.iter().zip(self.0.as_chunks_mut().0) {
            vector.store_array(lanes);
        }
    }
}

/// A tile's distances, with a row that stays unreached before the first and after the last.
pub(super) struct Tile([Row; SIDE + 2]);

/// The costs of the tile that begins at a row and a column. What is off the map is wall.
#[inline(always)]
pub(super) fn load_costs<S: Simd>(simd: S, layout: &Layout, bytes: &[u8], [top, left]: [usize; 2], costs: &mut [Row]) {
    let (rows, cols) = ((layout.shape.rows() - top).min(SIDE), (layout.shape.cols() - left).min(SIDE) as u8);
    let (wall, far) = (u8x32::splat(simd, u8::MAX), u16x16::splat(simd, FAR));
    let lanes = u8x32::from_fn(simd, |lane| lane as u8);
    let first = layout.first + top * layout.stride + left;
    (0..rows).for_each(|row| prefetch(bytes.as_ptr().addr() + first + row * layout.stride + SIDE / 2));
    for (row, costs) in costs[..rows].iter_mut().enumerate() {
        let bytes = &bytes[first + row * layout.stride..][..SIDE];
        let low = lanes.simd_lt(cols).select(u8x32::from_slice(simd, &bytes[..32]), wall);
        let high = (lanes + 32).simd_lt(cols).select(u8x32::from_slice(simd, &bytes[32..]), wall);
        let (first_pairs, second_pairs) = low.bitcast::<u16x16<S>>().deinterleave(high.bitcast::<u16x16<S>>());
        let mut vectors = [first_pairs & 0xFF, first_pairs >> 8, second_pairs & 0xFF, second_pairs >> 8];
        for vector in &mut vectors {
            *vector = vector.simd_eq(0xFF).select(far, *vector);
        }
        costs.store(vectors);
    }
    costs[rows..].fill(Row::FAR);
}

impl Tile {
    pub const UNREACHED: Self = Self([Row::FAR; SIDE + 2]);

    /// A row's distances, by [`slot`].
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u16; SIDE] {
        &self.0[row % SIDE + 1].0
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [u16; SIDE] {
        &mut self.0[row % SIDE + 1].0
    }

    /// Sweeps up and down until nothing changes. Returns the rows that are `dirty` or have changed; `None` if a distance
    /// is too far above the base.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, costs: &[Row], dirty: u64, mut goes_up: bool) -> Option<u64> {
        let costs: &[Row; SIDE] = costs.first_chunk()?;
        let (mut changed, mut waiting) = (dirty, dirty | dirty << 1 | dirty >> 1);
        while waiting != 0 {
            // Rows are counted in the order of the sweep.
            let in_order = |rows: u64| if goes_up { rows.reverse_bits() } else { rows };
            let (mut ahead, mut moved) = (in_order(waiting), 0);
            while ahead != 0 {
                let mut count = ahead.trailing_zeros() as usize;
                // A branch, so that the next row's loads need not wait for this one's outcome.
                while count < SIDE {
                    ahead &= !(1 << count);
                    if !self.relax(simd, costs, if goes_up { SIDE - 1 - count } else { count }) {
                        break;
                    }
                    moved |= 1 << count;
                    count += 1;
                }
            }
            changed |= in_order(moved);
            waiting = in_order(moved | moved >> 1);
            goes_up = !goes_up;
        }
        let mut greatest = u16x16::splat(simd, 0);
        for row in members(changed) {
            for vector in self.0[row + 1].load(simd) {
                greatest = greatest.max(vector + 1);
            }
        }
        (greatest.reduce_max() <= MOST_ABOVE_BASE + 1).then_some(changed)
    }

    /// Relaxes a row from the rows beside it, and then some cells along it either way. Tells whether it changed.
    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, costs: &[Row; SIDE], row: usize) -> bool {
        const PASSES: usize = 2;
        let row = row % SIDE;
        let far = u16x16::splat(simd, FAR);
        let (above, known, below) = (self.0[row].load(simd), self.0[row + 1].load(simd), self.0[row + 2].load(simd));
        let costs = costs[row].load(simd);
        let mut rightward = known;
        for index in 0..VECTORS {
            rightward[index] = known[index].min(above[index].min(below[index]).saturating_add(costs[index]));
        }
        let mut leftward = rightward;
        for _ in 0..PASSES {
            for index in 1..VECTORS {
                let back = VECTORS - 1 - index;
                rightward[index] = rightward[index].min(rightward[index - 1].saturating_add(costs[index]));
                leftward[back] = leftward[back].min(leftward[back + 1].saturating_add(costs[back]));
            }
            rightward[0] =
                rightward[0].min(far.slide::<{ LANES - 1 }>(rightward[VECTORS - 1]).saturating_add(costs[0]));
            leftward[VECTORS - 1] =
                leftward[VECTORS - 1].min(leftward[0].slide::<1>(far).saturating_add(costs[VECTORS - 1]));
        }
        let mut differences = u16x16::splat(simd, 0);
        for index in 0..VECTORS {
            rightward[index] = rightward[index].min(leftward[index]);
            differences |= rightward[index] ^ known[index];
        }
        self.0[row + 1].store(rightward);
        differences.simd_eq(0).any_false()
    }

    /// Writes the first cells of a row as doubles, and infinity for those above the most, which is no less than the base.
    #[inline(always)]
    pub fn write_row<S: Simd>(&self, simd: S, row: usize, [base, most]: [u64; 2], unit: f64, distances: &mut [f64]) {
        let [first, second, third, fourth] = self.0[row + 1].load(simd);
        let ((even_low, even_high), (odd_low, odd_high)) = (first.interleave(third), second.interleave(fourth));
        let (low, high) = (even_low.interleave(odd_low), even_high.interleave(odd_high));
        let mut in_order = Row::FAR;
        in_order.store([low.0, low.1, high.0, high.1]);
        let (most, base) = ((most - base).min(u64::from(FAR) - 1) as f64, base as f64);
        for (distance, &above_base) in distances.iter_mut().zip(&in_order.0) {
            let above_base = f64::from(above_base);
            *distance = if above_base <= most { (base + above_base) * unit } else { f64::INFINITY };
        }
    }
}
