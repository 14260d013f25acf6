//! A flow as Python has it: offsets along each axis, in place of the next cell's index.

use fewest::Shape;
use fewest::internal::memory::{self, Allocated};

use crate::arrays::{axes, sides};

/// No move goes farther along an axis.
const LONGEST_MOVE: usize = 64;

/// Zeros where there is no next step.
pub fn offsets(flow: &[i32], shape: Shape) -> Allocated<Vec<i8>> {
    let mut offsets = memory::zeros(flow.len() * sides(shape).len())?;
    if shape.layers().is_none() && shape.cols() > 4 * LONGEST_MOVE {
        on_wide_map(flow, shape.cols() as i32, offsets.as_chunks_mut().0);
        return Ok(offsets);
    }
    fill(flow, shape, &mut offsets, |offset| offset as i8);
    Ok(offsets)
}

/// The offset of each cell's next step, for moves of any length.
pub fn long_offsets(flow: &[i32], shape: Shape) -> Allocated<Vec<i32>> {
    let mut offsets = memory::zeros(flow.len() * sides(shape).len())?;
    fill(flow, shape, &mut offsets, |offset| offset as i32);
    Ok(offsets)
}

fn fill<T>(flow: &[i32], shape: Shape, offsets: &mut [T], signed: impl Fn(usize) -> T) {
    for (own, (&next, offsets)) in flow.iter().zip(offsets.chunks_mut(sides(shape).len())).enumerate() {
        let Ok(next) = usize::try_from(next) else { continue };
        for (offset, (to, from)) in offsets.iter_mut().zip(axes(shape.cell(next)).zip(axes(shape.cell(own)))) {
            *offset = signed(to.wrapping_sub(from));
        }
    }
}

/// There, the difference of two indexes is nearest to the right number of rows, which spares two divisions a cell.
fn on_wide_map(flow: &[i32], cols: i32, offsets: &mut [[i8; 2]]) {
    /// Adding this leaves the nearest integer in a float's low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let rows_a_cell = 1.0 / cols as f32;
    for (own, (&next, offset)) in (0..).zip(flow.iter().zip(offsets)) {
        // A step's difference of indexes fits, since the map has fewer than 2^31 cells.
        let difference: i32 = if next < 0 { 0 } else { next - own };
        let rows = (difference as f32 * rows_a_cell + ROUNDER).to_bits() as i8;
        *offset = [rows, difference.wrapping_sub(i32::from(rows).wrapping_mul(cols)) as i8];
    }
}
