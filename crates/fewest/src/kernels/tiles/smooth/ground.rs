//! What a window of corners shows of the ground, besides the cell after each corner.

use fearless_simd::{Simd, prelude::*};

use super::super::sweep::SweepDirection;
use super::super::tiling::Frame;
use super::super::window::{Lines, Plane, SIDE, VECTORS, bits_where_less, gathered, members, vector};
use crate::base::vectors::{Doubles, Words};
use crate::space::moves::Corners;
use crate::space::terrain::Terrain;

// The slots of a sweep's lengths. Pairs are for the left and the right.
pub(super) const AHEAD: usize = 0;
pub(super) const DIAGONAL: [usize; 2] = [1, 2];
pub(super) const PER_WIDTH: [usize; 2] = [3, 4];
pub(super) const WIDTH_OF_SIDE: usize = 5;
/// How far a diagonal neighbour lies ahead of the straight one, as a share of the side between them.
pub(super) const SKEW: [usize; 2] = [6, 7];
pub(in super::super) const SLOTS: usize = 8;

/// The window in one orientation.
#[derive(Clone, Copy)]
pub(in super::super) struct Lattice {
    /// The costs of the cells before the first lane, from the line before the first on.
    costs_before: [f64; SIDE + 1],
    /// For each line, the corners between two walls that touch there alone.
    pub(super) pinches: [u32; SIDE],
}

impl Lattice {
    #[inline(always)]
    pub(super) fn cost_before(&self, line: usize, shift: isize) -> f64 {
        self.costs_before[(line % SIDE + 1).wrapping_add_signed(shift)]
    }
}

pub(in super::super) struct Ground {
    pub lattices: [Lattice; 2],
    /// On a globe, from the row before the first on: the widths along the rows of corners, and the heights and
    /// diagonals of the cells after those.
    widths: [f64; SIDE + 2],
    heights: [f64; SIDE + 2],
    diagonals: [f64; SIDE + 2],
}

impl Ground {
    pub const EMPTY: Self = Self {
        lattices: [Lattice { costs_before: [0.0; SIDE + 1], pinches: [0; SIDE] }; 2],
        widths: [0.0; SIDE + 2],
        heights: [0.0; SIDE + 2],
        diagonals: [0.0; SIDE + 2],
    };

    /// `costs` are the window's, by rows.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, terrain: &Terrain, frame: &Frame, costs: &Plane, has_walls: bool) {
        self.load_surroundings(terrain, [frame.rows.origin - 1, frame.cols.origin - 1].map(|axis| axis as i64));
        let [rows, columns] = &mut self.lattices;
        (rows.pinches, columns.pinches) = ([0; SIDE], [0; SIDE]);
        // Only the first corner can lie between two walls that are both outside the window.
        let may_pinch = has_walls || rows.costs_before[1] == f64::INFINITY;
        if terrain.movement().corners == Corners::Both || !may_pinch {
            return;
        }
        let wall = Doubles::splat(simd, f64::INFINITY);
        let is_free = |cost: f64| u64::from(cost < f64::INFINITY);
        let mut above = columns.costs_before.iter().rev().fold(0, |bits, &cost| bits << 1 | is_free(cost));
        for line in 0..SIDE {
            let mut free = Words::splat(simd, 0);
            for index in 0..VECTORS {
                free |= bits_where_less(vector(simd, costs.line(line), index), wall, index);
            }
            let below = u64::from(gathered(free)) << 1 | is_free(rows.costs_before[line + 1]);
            rows.pinches[line] = ((above ^ below) & (above ^ above >> 1) & (below ^ below >> 1)) as u32;
            members(rows.pinches[line]).for_each(|lane| columns.pinches[lane] |= 1 << line);
            above = below;
        }
    }

    fn load_surroundings(&mut self, terrain: &Terrain, [top, left]: [i64; 2]) {
        for (index, offset) in (0..=SIDE as i64).enumerate() {
            self.lattices[0].costs_before[index] = terrain.cost_on_map([top + offset, left]);
            self.lattices[1].costs_before[index] = terrain.cost_on_map([top, left + offset]);
        }
        let Some(geodesics) = terrain.geodesics() else { return };
        let spacing = |row: f64| geodesics.spacing_at(row.clamp(-0.5, terrain.shape().rows() as f64 - 0.5));
        for index in 0..SIDE + 2 {
            let row = (top + index as i64) as f64;
            let [above, below] = [row - 0.5, row + 0.5].map(|row| spacing(row)[1]);
            let height = spacing(row)[0];
            (self.widths[index], self.heights[index]) = (above, height);
            self.diagonals[index] = (height * height + above * below).sqrt();
        }
    }

    /// Each slot, by the window's rows. A cell on a globe is taken as a flat trapezium.
    #[inline(always)]
    pub fn lengths_by_row(&self, direction: SweepDirection) -> [[f64; SIDE]; SLOTS] {
        let Self { widths, heights, diagonals, .. } = self;
        let mut slots = [[0.0; SIDE]; SLOTS];
        let cell = usize::from(direction.is_backward);
        for row in 0..SIDE {
            let own = widths[row + 1];
            let (ahead, diagonal, sides, rises) = match direction.lines {
                Lines::Rows => {
                    let (ahead, behind) = (heights[row + cell], widths[row + 2 * cell]);
                    (ahead, [diagonals[row + cell]; 2], [behind; 2], [behind * (behind - own) / ahead; 2])
                }
                Lines::Columns => (
                    own,
                    [diagonals[row], diagonals[row + 1]],
                    [heights[row], heights[row + 1]],
                    [own - widths[row], own - widths[row + 2]],
                ),
            };
            slots[AHEAD][row] = ahead;
            slots[WIDTH_OF_SIDE][row] = (sides[0] + sides[1]) * 0.5;
            for side in 0..2 {
                slots[DIAGONAL[side]][row] = diagonal[side];
                slots[PER_WIDTH[side]][row] = 1.0 / sides[side];
                slots[SKEW[side]][row] = rises[side] * 0.5 * (1.0 / sides[side]);
            }
        }
        slots
    }
}

/// The slots on a plane.
#[inline(always)]
pub(in super::super) fn even_lengths(terrain: &Terrain, lines: Lines) -> [f64; SLOTS] {
    let [_, tall, wide] = terrain.movement().spacing;
    let [ahead, width] = lines.orient([tall, wide]);
    let diagonal = terrain.steps()[4].length;
    [ahead, diagonal, diagonal, 1.0 / width, 1.0 / width, width, 0.0, 0.0]
}
