//! How long the links of a sweep are: the same all over a plane, different in each row of a globe, or different in
//! each cell of a projection.

use fearless_simd::{Simd, prelude::*};

use super::prices::{SweepStep, WindowTerrain};
use super::sweep::CONE;
use super::window::{Line, Lines, SIDE, VECTORS, vector, vectors};
use crate::base::vectors::Doubles;

/// The first three slots are the straight link and the two diagonals.
pub(super) trait Lengths<S: Simd> {
    /// Comes before a line's lengths are asked for.
    fn prepare(&mut self, _simd: S, _line: usize) {}

    fn of(&self, simd: S, slot: usize, index: usize) -> Doubles<S>;
}

pub(super) struct Even<const SLOTS: usize>(pub [f64; SLOTS]);

impl<S: Simd, const SLOTS: usize> Lengths<S> for Even<SLOTS> {
    #[inline(always)]
    fn of(&self, simd: S, slot: usize, _: usize) -> Doubles<S> {
        // The left and the right are alike, and one register serves them.
        Doubles::splat(simd, self.0[if slot == 2 || slot == 4 { slot - 1 } else { slot }])
    }
}

pub(super) struct ByRow<S: Simd, const SLOTS: usize> {
    /// For each slot, by the window's rows.
    of_rows: [[f64; SIDE]; SLOTS],
    /// The step lengths of the line at hand. Along a row all are alike, and only the first vector is filled.
    of_line: [Line<S>; SLOTS],
    /// All ones along a column, and 0 along a row.
    index_mask: usize,
}

impl<S: Simd, const SLOTS: usize> ByRow<S, SLOTS> {
    #[inline(always)]
    pub fn new(simd: S, lines: Lines, of_rows: [[f64; SIDE]; SLOTS]) -> Self {
        let mut of_line = [[Doubles::splat(simd, 0.0); VECTORS]; SLOTS];
        for slot in 0..SLOTS {
            of_line[slot] = vectors(simd, &of_rows[slot]);
        }
        Self { of_rows, of_line, index_mask: if lines == Lines::Rows { 0 } else { VECTORS - 1 } }
    }
}

impl<S: Simd, const SLOTS: usize> Lengths<S> for ByRow<S, SLOTS> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, line: usize) {
        if self.index_mask == 0 {
            for slot in 0..SLOTS {
                self.of_line[slot][0] = Doubles::splat(simd, self.of_rows[slot][line % SIDE]);
            }
        }
    }

    #[inline(always)]
    fn of(&self, _: S, slot: usize, index: usize) -> Doubles<S> {
        self.of_line[slot][index & self.index_mask]
    }
}

/// Lengths by cell, for steps whose two ends each pay for half.
pub(super) struct ByCell<'a> {
    pub window_terrain: &'a WindowTerrain,
    pub links: &'a [SweepStep; CONE.len()],
    pub of_line: [&'a [f64; SIDE]; 3],
}

impl<S: Simd> Lengths<S> for ByCell<'_> {
    #[inline(always)]
    fn prepare(&mut self, _: S, line: usize) {
        for (link, lengths) in self.links.iter().zip(&mut self.of_line) {
            *lengths = link.lengths_in(self.window_terrain, line).unwrap_or(lengths);
        }
    }

    #[inline(always)]
    fn of(&self, simd: S, slot: usize, index: usize) -> Doubles<S> {
        vector(simd, self.of_line[slot], index) * 0.5
    }
}
