//! How long the links of a sweep are: the same all over a plane, and different in each row of a globe.

use fearless_simd::{Simd, prelude::*};

use super::window::{Line, Lines, SIDE, VECTORS, vectors};
use crate::base::vectors::Doubles;

/// The straight link and the two diagonals, and then for each diagonal, 1 over how far aside it goes.
pub(super) const SLOTS: usize = 5;

pub(super) trait Lengths<S: Simd> {
    /// Comes before a line's lengths are asked for.
    fn prepare(&mut self, _simd: S, _line: usize) {}

    fn of(&self, simd: S, slot: usize, index: usize) -> Doubles<S>;
}

/// From the lengths of the three links. Where both ends are paid for, each is paid for over half the length.
#[inline(always)]
pub(super) fn slots([straight, left, right]: [f64; 3], share: f64, is_smooth: bool) -> [f64; SLOTS] {
    let aside =
        |diagonal: f64| if is_smooth { ((diagonal - straight) * (diagonal + straight)).sqrt().recip() } else { 0.0 };
    [straight * share, left * share, right * share, aside(left), aside(right)]
}

pub(super) struct Even(pub [f64; SLOTS]);

impl<S: Simd> Lengths<S> for Even {
    #[inline(always)]
    fn of(&self, simd: S, slot: usize, _: usize) -> Doubles<S> {
        // Both diagonals are alike, and one register serves them.
        Doubles::splat(simd, self.0[[0, 1, 1, 3, 3][slot]])
    }
}

pub(super) struct ByRow<S: Simd, const USED: usize> {
    /// For each slot, by the window's rows.
    of_rows: [[f64; SIDE]; USED],
    /// The step lengths of the line at hand. Along a row all are alike, and only the first vector is filled.
    of_line: [Line<S>; USED],
    /// All ones along a column, and 0 along a row.
    index_mask: usize,
}

impl<S: Simd, const USED: usize> ByRow<S, USED> {
    #[inline(always)]
    pub fn new(simd: S, lines: Lines, links: [&[f64; SIDE]; 3], share: f64) -> Self {
        let mut of_rows = [[0.0; SIDE]; USED];
        for row in 0..SIDE {
            let slots = slots([links[0][row], links[1][row], links[2][row]], share, USED == SLOTS);
            (0..USED).for_each(|slot| of_rows[slot][row] = slots[slot]);
        }
        let mut of_line = [[Doubles::splat(simd, 0.0); VECTORS]; USED];
        for slot in 0..USED {
            of_line[slot] = vectors(simd, &of_rows[slot]);
        }
        Self { of_rows, of_line, index_mask: if lines == Lines::Rows { 0 } else { VECTORS - 1 } }
    }
}

impl<S: Simd, const USED: usize> Lengths<S> for ByRow<S, USED> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, line: usize) {
        if self.index_mask == 0 {
            for slot in 0..USED {
                self.of_line[slot][0] = Doubles::splat(simd, self.of_rows[slot][line % SIDE]);
            }
        }
    }

    #[inline(always)]
    fn of(&self, _: S, slot: usize, index: usize) -> Doubles<S> {
        self.of_line[slot][index & self.index_mask]
    }
}
