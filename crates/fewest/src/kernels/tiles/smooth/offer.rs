//! The offer of a smooth field to a corner: the way across one cell, from a point on its far side.
//!
//! Along that side the distance falls from `a` by `g` a unit. Over ground of cost `c`, a straight front then reaches
//! the corner a length `h` ahead at `a + h·√(c² − g²)`. A real front is curved, so it is taken as the circle through
//! the three corners behind. That is exact for a point source on even ground, whatever the shape of the cells.
//!
//! This offer is not monotone to the last bit. So it is taken only if it gains a little, and a smooth field is swept
//! in one fixed order.

use fearless_simd::{Simd, prelude::*};

use super::super::lengths::Lengths;
use super::super::sweep::{Relaxation, SweepDirection};
use super::super::window::{Plane, SIDE, Shift, WIDTH, is_among, vector};
use super::LEAST_RADIUS;
use super::ground::{AHEAD, DIAGONAL, Lattice, PER_WIDTH, SKEW, SLOTS, WIDTH_OF_SIDE};
use crate::base::vectors::{Doubles, greater, lesser};

/// An offer must be lower than the known distance by this factor.
const LEAST_GAIN: f64 = 1.0 + 1e-7;
/// Neighbours whose costs differ by no more than this share are taken as samples of a cost that changes evenly.
const MOST_GRADUAL_CHANGE: f64 = 1.0 / 32.0;

pub(in super::super) struct Eikonal<'a, L, const ON_GLOBE: bool> {
    /// At each corner, the cost of the cell after it along both axes.
    pub costs: &'a Plane,
    pub lattice: &'a Lattice,
    pub lengths: L,
    pub is_backward: bool,
    /// Sides along which the distance falls by no more than this make no offer.
    pub least_fall: f64,
}

impl<L, const ON_GLOBE: bool> Eikonal<'_, L, ON_GLOBE> {
    /// The costs of the cells to the left and the right of the straight link.
    #[inline(always)]
    fn crossed<S: Simd>(&self, simd: S, line: usize, index: usize) -> [Doubles<S>; 2] {
        let lines = if self.is_backward { 0 } else { -1 };
        let right = vector(simd, self.costs.beside(line, Shift { lines, lanes: 0 }), index);
        let left = match index {
            0 => Doubles::splat(simd, self.lattice.cost_before(line, lines)).slide::<{ WIDTH - 1 }>(right),
            _ => vector(simd, self.costs.beside(line, Shift { lines, lanes: -1 }), index),
        };
        [left, right]
    }
}

impl<S: Simd, L: Lengths<S>, const ON_GLOBE: bool> Relaxation<S> for Eikonal<'_, L, ON_GLOBE> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, _: &Plane, line: usize) {
        self.lengths.prepare(simd, line);
    }

    #[inline(always)]
    fn relax(
        &self,
        simd: S,
        _: SweepDirection,
        [line, index]: [usize; 2],
        sources: &[Doubles<S>],
        known: Doubles<S>,
    ) -> Doubles<S> {
        let [straight, left, right] = [sources[0], sources[1], sources[2]];
        if !lesser(straight, lesser(left, right)).simd_lt(known).any_true() {
            return known;
        }
        let crossed = self.crossed(simd, line, index);
        let mut lengths = [straight; SLOTS];
        for (slot, length) in lengths.iter_mut().enumerate() {
            *length = self.lengths.of(simd, slot, index);
        }
        let diagonals = [left + crossed[0] * lengths[DIAGONAL[0]], right + crossed[1] * lengths[DIAGONAL[1]]];
        let is_left = diagonals[0].simd_lt(diagonals[1]);
        let (cheaper, costlier) = (lesser(crossed[0], crossed[1]), greater(crossed[0], crossed[1]));
        let is_gradual = (costlier - cheaper).simd_le(cheaper * MOST_GRADUAL_CHANGE);
        let mean = (cheaper + costlier) * 0.5;
        let along_side = straight + is_gradual.select(mean, cheaper) * lengths[AHEAD];
        let is_open = is_among(simd, !self.lattice.pinches[line % SIDE], index);
        let least = is_open.select(lesser(lesser(known, along_side), lesser(diagonals[0], diagonals[1])), known);

        let of_side = is_left.select(crossed[0], crossed[1]);
        let cost = is_gradual.select(mean, of_side);
        let per_width = [lengths[PER_WIDTH[0]], lengths[PER_WIDTH[1]]];
        let mut falls = [(straight - left) * per_width[0], (straight - right) * per_width[1]];
        let mut fall = is_left.select(falls[0], falls[1]);
        let ahead = lengths[AHEAD];
        let steepness = ahead * if ON_GLOBE { is_left.select(per_width[0], per_width[1]) } else { per_width[0] };
        let squared_cost = cost * cost;
        let mut square = squared_cost - fall * fall;
        let lean = fall * steepness;
        let may_gain = fall.simd_gt(self.least_fall) & (lean * lean).simd_lt(square) & straight.simd_lt(least);
        if !may_gain.any_true() {
            return least;
        }
        if ON_GLOBE {
            // The corners behind do not lie square to the straight link, so their distances are moved to where they would.
            let forward = square.sqrt();
            falls = [falls[0] + forward * lengths[SKEW[0]], falls[1] + forward * lengths[SKEW[1]]];
            fall = is_left.select(falls[0], falls[1]);
            square = squared_cost - fall * fall;
        }

        // The curvature is `bend / radius`. A corner that is not settled would overstate it, so it is held to that of a
        // front from a point.
        let width = lengths[WIDTH_OF_SIDE];
        let zero = Doubles::splat(simd, 0.0);
        let bend = (falls[0] + falls[1]) * -2.0;
        let radius = width * (squared_cost + squared_cost - falls[0] * falls[0] - falls[1] * falls[1]);
        let is_measured = (bend * straight).simd_lt(radius);
        let is_far = straight.simd_gt(cost * lengths[DIAGONAL[0]] * LEAST_RADIUS);
        // On a globe, fronts come together again on the far side.
        let least_bend = if ON_GLOBE { radius / (cost * lengths[DIAGONAL[0]] * -LEAST_RADIUS) } else { zero };
        let bend = is_far.select(is_measured.select(greater(least_bend, bend), Doubles::splat(simd, 1.0)), zero);
        let radius = is_measured.select(radius, greater(straight, cost * ahead));
        // One division serves for both quotients.
        let quotient = Doubles::splat(simd, 1.0) / (radius * square);
        let (curvature, per_square) = (bend * square * quotient, radius * quotient);

        let aside = fall + curvature * width * square * 0.5;
        let forward = (squared_cost - aside * aside).sqrt();
        let growth = curvature * ahead * forward;
        let for_curve = curvature * ahead * aside * aside * ((growth - 1.0) * growth + 1.0) * 0.5;
        let for_leaning_into_cell = (of_side - cost) * steepness * aside * cost * per_square;
        let way = ahead * (forward + for_curve + for_leaning_into_cell);
        let offer = straight + way;
        let gains = aside.simd_gt(0.0) & way.simd_gt(0.0) & (offer * LEAST_GAIN).simd_lt(least);
        (may_gain & is_open & gains).select(offer, least)
    }
}
