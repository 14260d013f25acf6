//! The geometry of maps of one cost, in exact integers.

use std::f64::consts::SQRT_2;

use super::heading::Heading;
use super::layout::Place;
use super::terrain::properties::{Lattice, Uniform};
use super::turns::{Diagonals, Turns};
use crate::base::tolerance::Limit;

/// A straight step is at least 2 to this power long, and less than twice that.
pub(crate) const STEP_BITS: u32 = 30;
const STEP: u64 = 1 << STEP_BITS;

/// Lengths are integers that order as the true ones do, and from which the steps of each kind can be counted.
#[derive(Clone, Copy)]
pub(crate) struct Compass {
    pub turns: &'static Turns,
    pub diagonals: Diagonals,
    lengths: Lengths,
    /// What a straight step costs.
    unit: f64,
}

#[derive(Clone, Copy)]
struct Lengths {
    straight: u64,
    /// Two straight steps, where there are no diagonal ones.
    diagonal: u64,
    /// The inverse of `diagonal` modulo `straight`, which counts the diagonal steps in a length.
    inverse: u64,
    /// The length of a diagonal, in straight steps.
    true_diagonal: f64,
}

const FOUR: Lengths = Lengths { straight: STEP, diagonal: 2 * STEP, inverse: 0, true_diagonal: 2.0 };
/// A convergent of √2. Its square is -1 modulo its denominator.
const EIGHT: Lengths =
    Lengths { straight: 1_311_738_121, diagonal: 1_855_077_841, inverse: 768_398_401, true_diagonal: SQRT_2 };
/// The least extra keeps the geometry of 8 moves, and never adds up to a step.
const KING: Lengths = Lengths { straight: STEP, diagonal: STEP + 1, inverse: 1, true_diagonal: 1.0 };

/// A straight stretch of a way.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub heading: Heading,
    pub steps: i64,
}

impl Compass {
    pub fn new(map: Uniform) -> Self {
        let (lengths, diagonals) = match map.lattice() {
            Lattice::Four => (FOUR, Diagonals::None),
            Lattice::Eight(corners) => (EIGHT, Diagonals::Past(corners)),
            Lattice::King(corners) => (KING, Diagonals::Past(corners)),
        };
        Self { turns: Turns::of(diagonals), diagonals, lengths, unit: map.unit() }
    }

    #[inline(always)]
    pub fn has_diagonals(&self) -> bool {
        self.diagonals != Diagonals::None
    }

    /// The length of the way over open ground.
    #[inline(always)]
    pub fn span(&self, rows: u64, cols: u64) -> u64 {
        let Lengths { straight, diagonal, .. } = self.lengths;
        rows.max(cols) * straight + rows.min(cols) * (diagonal - straight)
    }

    #[inline(always)]
    pub fn between(&self, a: Place, b: Place) -> u64 {
        self.span(a[0].abs_diff(b[0]), a[1].abs_diff(b[1]))
    }

    #[inline(always)]
    pub fn straight(&self, steps: usize) -> u64 {
        self.lengths.straight * steps as u64
    }

    #[inline(always)]
    pub fn step(&self, heading: Heading) -> u64 {
        if heading.is_diagonal() { self.lengths.diagonal } else { self.lengths.straight }
    }

    pub fn cost(&self, length: u64) -> f64 {
        let Lengths { straight, diagonal, inverse, true_diagonal } = self.lengths;
        let diagonals = length % straight * inverse % straight;
        let straights = length.saturating_sub(diagonals * diagonal) / straight;
        (straights as f64 + diagonals as f64 * true_diagonal) * self.unit
    }

    /// A length above that of every path within a limit.
    pub fn length_beyond(&self, limit: Limit) -> u64 {
        ((limit.for_estimates() / self.unit + 1.0) * self.lengths.straight as f64) as u64
    }

    /// The canonical way over open ground.
    pub fn legs(&self, from: Place, to: Place) -> [Leg; 2] {
        let vertical = Leg { heading: Heading::vertical(to[0] - from[0]), steps: (to[0] - from[0]).abs() };
        let horizontal = Leg { heading: Heading::horizontal(to[1] - from[1]), steps: (to[1] - from[1]).abs() };
        if !self.has_diagonals() {
            return [vertical, horizontal];
        }
        let (longer, shorter) =
            if vertical.steps > horizontal.steps { (vertical, horizontal) } else { (horizontal, vertical) };
        let sweep = Leg { heading: Heading::between(vertical.heading, horizontal.heading), steps: shorter.steps };
        [sweep, Leg { steps: longer.steps - shorter.steps, ..longer }]
    }
}
