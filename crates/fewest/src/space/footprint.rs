//! Agents with a size, as the costs that a point would see in their place.

use super::distance_transform::{spread_along, squared_distances};
use crate::base::costs::MAX_COST;
use crate::base::error::{Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::shape::Shape;

/// Three cells of 0.05 are within a radius of 0.15, though doubles say otherwise.
const RADIUS_SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint {
    pub size: usize,
    pub radius: f64,
    pub clearance: Clearance,
    pub in_world_units: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clearance {
    /// What is added to a cell at the radius.
    pub cost: f64,
    /// The distance over which that fades to 0.
    pub distance: f64,
}

/// A box of a map's cells, in row-major order.
pub(super) struct Patch {
    pub sides: [usize; 3],
    pub is_volume: bool,
    pub spacing: [f64; 3],
    pub costs: Vec<f64>,
    /// For each cell, a bit for each axis along which a fence follows it. May be empty.
    pub fences: Vec<u8>,
}

impl Footprint {
    pub const POINT: Self =
        Self { size: 1, radius: 0.0, clearance: Clearance { cost: 0.0, distance: 0.0 }, in_world_units: false };

    pub fn is_point(self) -> bool {
        Self { in_world_units: false, ..self } == Self::POINT
    }

    pub fn check(self) -> Result<()> {
        let Self { size, radius, clearance, .. } = self;
        require!(
            (1..=Shape::MAX_SIDE).contains(&size),
            "a size must be from 1 to {} cells, not {size}",
            Shape::MAX_SIDE
        );
        for number in [radius, clearance.cost, clearance.distance] {
            require!(
                (0.0..=MAX_COST).contains(&number),
                "a radius and a clearance must be from 0 to 1e290, not {number}"
            );
        }
        Ok(())
    }

    /// What a wall at some distance adds to a cell's cost.
    #[inline]
    pub(super) fn extra_at(self, distance: f64) -> f64 {
        let Self { radius, clearance, .. } = self;
        if distance <= radius * RADIUS_SLACK {
            f64::INFINITY
        } else if distance < radius + clearance.distance {
            clearance.cost * (1.0 - (distance - radius) / clearance.distance)
        } else {
            0.0
        }
    }

    /// Turns a patch's costs into those that this body sees. Near its rim they are right only where the map ends too.
    pub(super) fn inflate(self, patch: &mut Patch) -> Allocated<()> {
        if self.radius > 0.0 || self.clearance.cost > 0.0 {
            let squares = patch.squared_distances_to_walls()?;
            for (cost, square) in patch.costs.iter_mut().zip(squares) {
                *cost = with_extra(*cost, self.extra_at(square.sqrt()));
            }
        }
        if self.size > 1 {
            self.cover_square(patch)?;
        }
        Ok(())
    }

    fn cover_square(self, patch: &mut Patch) -> Allocated<()> {
        let axes = if patch.is_volume { 0..3 } else { 1..3 };
        axes.clone().for_each(|axis| take_greatest_along(axis, self.size, &mut patch.costs, patch.sides));
        for crossing in patch.fenced_axes() {
            let mut straddles = patch.at_fences(crossing, f64::INFINITY, 0.0)?;
            for axis in axes.clone() {
                take_greatest_along(axis, self.size - usize::from(axis == crossing), &mut straddles, patch.sides);
            }
            patch.costs.iter_mut().zip(straddles).for_each(|(cost, extra)| *cost += extra);
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn with_extra(cost: f64, extra: f64) -> f64 {
    let sum = cost + extra;
    if sum > MAX_COST && sum < f64::INFINITY { MAX_COST } else { sum }
}

impl Patch {
    fn fenced_axes(&self) -> impl Iterator<Item = usize> + use<> {
        let all = self.fences.iter().fold(0, |all, &fences| all | fences);
        (0..3).filter(move |axis| all >> axis & 1 == 1)
    }

    /// One value for the cells that a fence follows along an axis, and another for the rest.
    fn at_fences(&self, axis: usize, there: f64, elsewhere: f64) -> Allocated<Vec<f64>> {
        memory::collect(self.fences.iter().map(|fences| if fences >> axis & 1 == 1 { there } else { elsewhere }))
    }

    /// A fence is as far as a wall just behind it would be.
    fn squared_distances_to_walls(&self) -> Allocated<Vec<f64>> {
        let mut squares =
            memory::collect(self.costs.iter().map(|cost| if cost.is_finite() { f64::INFINITY } else { 0.0 }))?;
        squared_distances(&mut squares, self.sides, self.spacing)?;
        for crossing in self.fenced_axes() {
            let mut to_fences = self.cells_to_fences(crossing)?;
            to_fences.iter_mut().for_each(|cells| *cells = self.spacing[crossing].powi(2) * cells.powi(2));
            spread_along((0..3).filter(|&axis| axis != crossing), &mut to_fences, self.sides, self.spacing)?;
            squares.iter_mut().zip(to_fences).for_each(|(square, other)| *square = square.min(other));
        }
        Ok(squares)
    }

    /// How many steps along an axis it takes to cross a fence.
    fn cells_to_fences(&self, axis: usize) -> Allocated<Vec<f64>> {
        let pitch: usize = self.sides[axis + 1..].iter().product();
        let len = pitch * self.sides[axis];
        let mut steps = self.at_fences(axis, 1.0, f64::INFINITY)?;
        for (slab, fences) in steps.chunks_mut(len).zip(self.fences.chunks(len)) {
            for index in pitch..len {
                let behind = if fences[index - pitch] >> axis & 1 == 1 { 0.0 } else { slab[index - pitch] };
                slab[index] = slab[index].min(behind + 1.0);
            }
            for index in (0..len - pitch).rev() {
                slab[index] = slab[index].min(slab[index + pitch] + 1.0);
            }
        }
        Ok(steps)
    }
}

/// Gives each cell the greatest value of so many cells from it on, by doubling the stretch that is covered.
fn take_greatest_along(axis: usize, cells: usize, values: &mut [f64], sides: [usize; 3]) {
    let pitch: usize = sides[axis + 1..].iter().product();
    let mut covered = 1;
    while covered < cells {
        let shift = covered.min(cells - covered);
        for slab in values.chunks_mut(pitch * sides[axis]) {
            for index in 0..slab.len() {
                let ahead = slab.get(shift.saturating_mul(pitch).saturating_add(index));
                slab[index] = slab[index].max(ahead.copied().unwrap_or(f64::INFINITY));
            }
        }
        covered += shift;
    }
}
