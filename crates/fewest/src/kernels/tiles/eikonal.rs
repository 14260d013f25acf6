//! The offer of a smooth field: the way in from between a straight neighbour and a diagonal one.
//!
//! Between those two, the distance `a` falls evenly to `b`, by `g` for each unit aside. Over ground of cost `c`, the
//! best line from there to the cell a length `h` ahead comes to `a + h·√(c² − g²)`. Here `c` is the mean of the cell
//! and its straight neighbour, and the diagonal one is paid for by the share of the way that leans toward it. That
//! makes the error of costs that change of the second order.
//!
//! A front is curved, so between the two it sags below their even fall. That is read off the other diagonal, but is
//! taken as no more than that of a front from a point, since the other may not be settled yet.
//!
//! The steps are offered too, so the field is nowhere above theirs. Unlike them, this offer is not monotone to the
//! last bit. So it is taken only if it gains a little, and a smooth field is swept in one fixed order.

use fearless_simd::{Simd, prelude::*};

use super::lengths::Lengths;
use super::prices::{CostModel, Fused, Prices};
use super::sweep::SweepDirection;
use super::window::{Plane, Shift, vector};
use crate::base::vectors::Doubles;

/// An offer must be lower than the known distance by this factor.
const LEAST_GAIN: f64 = 1.0 + 1e-7;

/// In cells. A front that may be more curved than this is taken as straight.
const LEAST_RADIUS: f64 = 8.0;

pub(super) struct Eikonal<'a, L, const CORNERS: u8>(pub Fused<'a, L, { CostModel::Both as u8 }, CORNERS>);

impl<S: Simd, L: Lengths<S>, const CORNERS: u8> Prices<S> for Eikonal<'_, L, CORNERS> {
    #[inline(always)]
    fn prepare(&mut self, simd: S, distances: &Plane, line: usize) {
        self.0.prepare(simd, distances, line);
    }

    #[inline(always)]
    fn price(&self, simd: S, line: usize, link: usize, source: Shift, index: usize) -> Doubles<S> {
        self.0.price(simd, line, link, source, index)
    }

    #[inline(always)]
    fn refine(
        &self,
        simd: S,
        direction: SweepDirection,
        [line, index]: [usize; 2],
        sources: [Doubles<S>; 3],
        least: Doubles<S>,
    ) -> Doubles<S> {
        let [straight, left, right] = sources;
        let Fused { costs, lengths } = &self.0;
        let cost = |shift: Shift| vector(simd, costs.beside(line, shift), index);
        let is_left = left.simd_lt(right);
        let per_unit_aside = is_left.select(lengths.of(simd, 3, index), lengths.of(simd, 4, index));
        let fall = (straight - is_left.select(left, right)) * per_unit_aside;
        let straight_cost = cost(direction.source(0));
        let mean_cost = (cost(Shift::NONE) + straight_cost) * 0.5;
        let half_ahead = lengths.of(simd, 0, index);
        // How far aside the line begins, as a share, times the root below.
        let lean = fall * (half_ahead + half_ahead) * per_unit_aside;
        let square = mean_cost * mean_cost - fall * fall;
        let may_gain = fall.simd_gt(0.0) & (lean * lean).simd_lt(square) & straight.simd_lt(least);
        if !may_gain.any_true() {
            return least;
        }
        let cost_rise = is_left.select(cost(direction.source(1)), cost(direction.source(2))) - straight_cost;
        let root = square.sqrt();
        // One division serves for 1 over the square, and for the curve of a front that came from a point.
        let radius = straight.max(mean_cost * half_ahead) * per_unit_aside * per_unit_aside;
        let quotient = Doubles::splat(simd, 1.0) / (square * radius);
        let per_square = quotient * radius;
        let share = lean * root * per_square;
        let curve = (left + right - straight - straight).max(0.0).min(square * square * quotient);
        let is_far = (straight * per_unit_aside).simd_gt(mean_cost * LEAST_RADIUS);
        let sag = is_far.select(curve * (share - share * share) * 0.5, Doubles::splat(simd, 0.0));
        let way = half_ahead * (root * 2.0 + cost_rise * lean * mean_cost * per_square) - sag;
        let offer = straight + way;
        (may_gain & way.simd_gt(0.0) & (offer * LEAST_GAIN).simd_lt(least)).select(offer, least)
    }
}
