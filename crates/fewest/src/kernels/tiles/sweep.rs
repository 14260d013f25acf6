//! One pass over a window, in which each line is relaxed from those before it, with no queue and no branch a cell.

use fearless_simd::{Simd, f64x8, prelude::*, u64x8};

use super::prices::Prices;
use super::window::{Line, Lines, Patch, Plane, SIDE, Shift, VECTORS, WIDTH, vector, vectors};
use crate::base::vectors::lesser;

/// The sources of a cell in a forward sweep. With 4 moves it has the first, with 8 three, and with 16 all.
pub(super) const CONE: [Shift; 5] = [
    Shift { lines: -1, lanes: 0 },
    Shift { lines: -1, lanes: -1 },
    Shift { lines: -1, lanes: 1 },
    Shift { lines: -2, lanes: -1 },
    Shift { lines: -2, lanes: 1 },
];

const LANE_BITS: [u64; SIDE] = {
    let mut bits = [0; SIDE];
    let mut lane = 0;
    while lane < SIDE {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Direction {
    pub lines: Lines,
    /// From the last line to the first.
    pub is_backward: bool,
}

impl Direction {
    pub const ALL: [Self; 4] = [
        Self { lines: Lines::Rows, is_backward: false },
        Self { lines: Lines::Rows, is_backward: true },
        Self { lines: Lines::Columns, is_backward: false },
        Self { lines: Lines::Columns, is_backward: true },
    ];

    #[inline(always)]
    pub fn index(self) -> usize {
        2 * self.lines as usize + usize::from(self.is_backward)
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self { is_backward: !self.is_backward, ..self }
    }

    #[inline(always)]
    pub fn source(self, link: usize) -> Shift {
        Shift { lines: if self.is_backward { -CONE[link].lines } else { CONE[link].lines }, ..CONE[link] }
    }
}

/// Relaxes the lines after those that are `fresh`, and after those that change. Returns the cells that improved.
#[inline(always)]
pub(super) fn sweep<S: Simd, const LINKS: usize>(
    simd: S,
    distances: &mut Plane,
    prices: &mut impl Prices<S>,
    direction: Direction,
    fresh: u32,
) -> Patch {
    // Lines are counted in the order of the sweep. A line's change reaches as many lines on as the longest step.
    let in_order = |lines: u32| if direction.is_backward { lines.reverse_bits() } else { lines };
    let after = |lines: u32| if LINKS == CONE.len() { lines << 1 | lines << 2 } else { lines << 1 };
    let mut waiting = after(in_order(fresh));
    let mut changed_lines = 0;
    let mut changed_lanes = u64x8::splat(simd, 0);
    let line_at = |count: usize| if direction.is_backward { SIDE - 1 - count } else { count };
    while waiting != 0 {
        let mut count = waiting.trailing_zeros() as usize;
        // Handed on in registers, which is quicker than by way of the plane.
        let mut previous = vectors(simd, distances.line(line_at(count - 1)));
        // A branch, so that the next line's loads need not wait for this one's outcome.
        loop {
            let line = line_at(count);
            prices.prepare(simd, distances, line);
            let lanes = relax_line::<S, LINKS>(simd, distances, prices, direction, line, &mut previous);
            let moved = u32::from(lanes.simd_eq(0).any_false()) << count;
            changed_lines |= moved;
            changed_lanes |= lanes;
            waiting = waiting & (waiting - 1) | after(moved);
            if waiting >> count & 0b10 == 0 {
                break;
            }
            count += 1;
        }
    }
    let lanes = changed_lanes.as_array().iter().fold(0, |all, &bits| all | bits);
    Patch { lines: in_order(changed_lines), lanes: lanes as u32 }
}

/// Returns the bits of the lanes that improved, spread over a vector, and leaves this line in `previous`.
#[inline(always)]
fn relax_line<S: Simd, const LINKS: usize>(
    simd: S,
    distances: &mut Plane,
    prices: &impl Prices<S>,
    direction: Direction,
    line: usize,
    previous: &mut Line<S>,
) -> u64x8<S> {
    let far = f64x8::splat(simd, f64::INFINITY);
    let before = [*previous, vectors(simd, distances.beside(line, Shift { lanes: 0, ..direction.source(3) }))];
    // Each lane that improves sets its own bit, which is quicker than a bit mask from each comparison.
    let mut improved = u64x8::splat(simd, 0);
    // For WebAssembly the compiler would leave this loop rolled, which halves the speed.
    #[cfg(target_arch = "wasm32")]
    macro_rules! for_each_link {
        ($link:ident => $body:block) => {
            for_each_link!($link in 0 1 2 3 4 => $body)
        };
        ($link:ident in $($number:literal)* => $body:block) => {$(
            if const { $number < LINKS } {
                let $link: usize = $number;
                $body
            }
        )*};
    }
    // Elsewhere it unrolls it, and builds far sooner from one copy.
    #[cfg(not(target_arch = "wasm32"))]
    macro_rules! for_each_link {
        ($link:ident => $body:block) => {
            for $link in 0..LINKS $body
        };
    }
    // Written out, since the compiler leaves a loop of this size rolled on AVX2, with its vectors on the stack.
    macro_rules! relax_vectors {
        ($($index:literal)*) => {$({
            const INDEX: usize = $index;
            let known = vector(simd, distances.line(line), INDEX);
            let mut least = known;
            let mut nearest = [far; CONE.len()];
            for_each_link!(link => {
                let source = direction.source(link);
                // Whole vectors are shifted: an unaligned read of what was just written would stall.
                let sources = &before[CONE[link].lines.unsigned_abs() - 1];
                let part = |index: usize| if index < VECTORS { sources[index] } else { far };
                nearest[link] = match source.lanes {
                    -1 => part(INDEX.wrapping_sub(1)).slide::<{ WIDTH - 1 }>(part(INDEX)),
                    1 => part(INDEX).slide::<1>(part(INDEX + 1)),
                    _ => part(INDEX),
                };
                least = lesser(least, nearest[link] + prices.price(simd, line, link, source, INDEX));
            });
            least = prices.refine(simd, direction, [line, INDEX], [nearest[0], nearest[1], nearest[2]], least);
            let bits = u64x8::from_slice(simd, &LANE_BITS[INDEX * WIDTH..][..WIDTH]);
            improved |= least.simd_lt(known).select(bits, u64x8::splat(simd, 0));
            least.store_slice(&mut distances.line_mut(line)[INDEX * WIDTH..][..WIDTH]);
            previous[INDEX] = least;
        })*};
    }
    relax_vectors!(0 1 2 3);
    improved
}
