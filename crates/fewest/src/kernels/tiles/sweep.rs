//! One pass over a window, in which each line is relaxed from those before it, with no queue and no branch a cell.

use fearless_simd::{Simd, prelude::*};

use super::window::{
    Line, Lines, Patch, Plane, SIDE, Shift, VECTORS, WIDTH, bits_where_less, gathered, vector, vectors,
};
use crate::base::vectors::{Doubles, Words, has_any_bit};

/// The sources of a cell in a forward sweep. With 4 moves it has the first, with 8 three, and with 16 all.
pub(super) const CONE: [Shift; 5] = [
    Shift { lines: -1, lanes: 0 },
    Shift { lines: -1, lanes: -1 },
    Shift { lines: -1, lanes: 1 },
    Shift { lines: -2, lanes: -1 },
    Shift { lines: -2, lanes: 1 },
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SweepDirection {
    pub lines: Lines,
    /// Whether the sweep goes from the last line to the first.
    pub is_backward: bool,
}

impl SweepDirection {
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

/// How a cell's distance follows from those of its sources.
pub(super) trait Relaxation<S: Simd> {
    /// Comes before a line is relaxed.
    fn prepare(&mut self, simd: S, distances: &Plane, line: usize);

    /// The new distances of a vector of a line. The sources are in the order of [`CONE`].
    fn relax(
        &self,
        simd: S,
        direction: SweepDirection,
        place: [usize; 2],
        sources: &[Doubles<S>],
        known: Doubles<S>,
    ) -> Doubles<S>;
}

/// Relaxes the lines after those that are `fresh`, and after those that change. Returns the cells that improved.
#[inline(always)]
pub(super) fn sweep<S: Simd, const LINKS: usize>(
    simd: S,
    distances: &mut Plane,
    relaxation: &mut impl Relaxation<S>,
    direction: SweepDirection,
    fresh: u32,
) -> Patch {
    // Lines are counted in the order of the sweep. A line's change reaches as many lines on as the longest step.
    let in_order = |lines: u32| if direction.is_backward { lines.reverse_bits() } else { lines };
    let after = |lines: u32| if LINKS == CONE.len() { lines << 1 | lines << 2 } else { lines << 1 };
    let mut waiting = after(in_order(fresh));
    let mut changed_lines = 0;
    let mut changed_lanes = Words::splat(simd, 0);
    let line_at = |count: usize| if direction.is_backward { SIDE - 1 - count } else { count };
    while waiting != 0 {
        let mut count = waiting.trailing_zeros() as usize;
        // Handed on in registers, which is quicker than by way of the plane.
        let mut previous = vectors(simd, distances.line(line_at(count - 1)));
        // A branch, so that the next line's loads need not wait for this one's outcome.
        loop {
            let line = line_at(count);
            relaxation.prepare(simd, distances, line);
            let lanes = relax_line::<S, LINKS>(simd, distances, relaxation, direction, line, &mut previous);
            let moved = u32::from(has_any_bit(lanes)) << count;
            changed_lines |= moved;
            changed_lanes |= lanes;
            waiting = waiting & (waiting - 1) | after(moved);
            if waiting >> count & 0b10 == 0 {
                break;
            }
            count += 1;
        }
    }
    Patch { lines: in_order(changed_lines), lanes: gathered(changed_lanes) }
}

/// A vector of a line, between those on either side of it.
#[derive(Clone, Copy)]
struct Stretch<S: Simd> {
    left: Doubles<S>,
    middle: Doubles<S>,
    right: Doubles<S>,
}

/// Returns the bits of the lanes that improved, spread over a vector, and leaves this line in `previous`.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn relax_line<S: Simd, const LINKS: usize>(
    simd: S,
    distances: &mut Plane,
    relaxation: &impl Relaxation<S>,
    direction: SweepDirection,
    line: usize,
    previous: &mut Line<S>,
) -> Words<S> {
    let far = Doubles::splat(simd, f64::INFINITY);
    let before = [*previous, vectors(simd, distances.beside(line, Shift { lanes: 0, ..direction.source(3) }))];
    let mut improved = Words::splat(simd, 0);
    // Written out, since the compiler leaves a loop of this size rolled on AVX2, with its vectors on the stack.
    macro_rules! relax_vectors {
        ($($index:literal)*) => {$({
            const INDEX: usize = $index;
            let part = |back: usize, index: usize| if index < VECTORS { before[back][index] } else { far };
            let stretch = |back| Stretch { left: part(back, INDEX.wrapping_sub(1)), middle: part(back, INDEX), right: part(back, INDEX + 1) };
            let sources = [stretch(0), stretch(1)];
            previous[INDEX] = relax_vector::<S, LINKS>(distances, relaxation, direction, [line, INDEX], sources, &mut improved);
        })*};
    }
    relax_vectors!(0 1 2 3);
    improved
}

/// Relaxes a line in narrow vectors. A line of those is more than the registers hold, so it is read again, in a loop.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn relax_line<S: Simd, const LINKS: usize>(
    simd: S,
    distances: &mut Plane,
    relaxation: &impl Relaxation<S>,
    direction: SweepDirection,
    line: usize,
    _: &mut Line<S>,
) -> Words<S> {
    let far = Doubles::splat(simd, f64::INFINITY);
    let shifts = [direction.source(0), Shift { lanes: 0, ..direction.source(3) }];
    let load = |distances: &Plane, back: usize, index: usize| vector(simd, distances.beside(line, shifts[back]), index);
    let mut sources = [0, 1].map(|back| Stretch { left: far, middle: far, right: load(distances, back, 0) });
    let mut improved = Words::splat(simd, 0);
    for index in 0..VECTORS {
        for (back, stretch) in sources.iter_mut().enumerate() {
            let right = if index + 1 < VECTORS { load(distances, back, index + 1) } else { far };
            *stretch = Stretch { left: stretch.middle, middle: stretch.right, right };
        }
        relax_vector::<S, LINKS>(distances, relaxation, direction, [line, index], sources, &mut improved);
    }
    improved
}

/// Relaxes a vector from the line before it, and the one before that. Returns its new distances.
#[inline(always)]
fn relax_vector<S: Simd, const LINKS: usize>(
    distances: &mut Plane,
    relaxation: &impl Relaxation<S>,
    direction: SweepDirection,
    [line, index]: [usize; 2],
    sources: [Stretch<S>; 2],
    improved: &mut Words<S>,
) -> Doubles<S> {
    let simd = improved.simd;
    let known = vector(simd, distances.line(line), index);
    let mut nearest = [Doubles::splat(simd, f64::INFINITY); CONE.len()];
    for link in 0..LINKS {
        let Stretch { left, middle, right } = sources[CONE[link].lines.unsigned_abs() - 1];
        // Whole vectors are shifted: an unaligned read of what was just written would stall.
        nearest[link] = match CONE[link].lanes {
            -1 => left.slide::<{ WIDTH - 1 }>(middle),
            1 => middle.slide::<1>(right),
            _ => middle,
        };
    }
    let least = relaxation.relax(simd, direction, [line, index], &nearest[..LINKS], known);
    // Each lane that improves sets its own bit, which is quicker than a bit mask from each comparison.
    *improved |= bits_where_less(least, known, index);
    least.store_slice(&mut distances.line_mut(line)[index * WIDTH..][..WIDTH]);
    least
}
