//! Jump boards: the strange lift, whose every floor has its own length of jump.

use super::workspace::with_spare;
use crate::base::error::{Error, Result, require};
use crate::base::memory;
use crate::plan::run::presses;
use crate::states::lift::{LiftCosts, LiftGraph};

/// A building in which a press on floor `i` goes up or down by exactly that floor's jump.
///
/// Floors count from 1. A press that would leave the building does nothing.
///
/// ```
/// let lift = fewest::Lift::new(&[3, 3, 1, 2, 5])?;
/// assert_eq!(lift.distance(1, 5)?, Some(3.0));
/// assert_eq!(lift.path(1, 5)?, Some(vec![1, 4, 2, 5]));
/// assert_eq!(lift.distance(5, 1)?, None);
/// assert_eq!(lift.field(1)?, [0.0, 2.0, f64::INFINITY, 1.0, 3.0]);
/// assert_eq!(lift.costs(1.0, 0.5)?.distance(1, 5)?, Some(7.0));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Lift<'a> {
    jumps: &'a [u32],
    fares: LiftCosts,
}

impl<'a> Lift<'a> {
    /// The most floors that a building may have.
    pub const MAX_FLOORS: usize = 1_000_000_000;

    /// A building with these jumps, from the first floor up.
    #[inline]
    pub fn new(jumps: &'a [u32]) -> Result<Self> {
        require!(
            (1..=Self::MAX_FLOORS).contains(&jumps.len()),
            "a lift has 1 to {} floors, not {}",
            Self::MAX_FLOORS,
            jumps.len()
        );
        Ok(Self { jumps, fares: LiftCosts::PRESSES })
    }

    /// Sets the cost of a press (1 by default), and what each floor travelled adds to it (0 by default).
    #[inline]
    pub fn costs(self, press: f64, floor: f64) -> Result<Self> {
        require!(
            [press, floor].iter().all(|cost| (0.0..=1e200).contains(cost)),
            "a lift's costs must be from 0 to 1e200"
        );
        Ok(Self { fares: LiftCosts { press: press.abs(), floor: floor.abs() }, ..self })
    }

    /// The least cost from one floor to another; `None` if it cannot be reached.
    pub fn distance(&self, start: usize, goal: usize) -> Result<Option<f64>> {
        let start = self.index(start)?;
        let shaft = self.shaft(Some(self.index(goal)?));
        presses(shaft, start).unwrap_or_else(|| with_spare(|scratch| scratch.kernels.ride(shaft, start, None)))
    }

    /// The floors of a best way, with both ends.
    pub fn path(&self, start: usize, goal: usize) -> Result<Option<Vec<usize>>> {
        let start = self.index(start)?;
        let shaft = self.shaft(Some(self.index(goal)?));
        let mut trail = Vec::new();
        let cost = with_spare(|scratch| scratch.kernels.ride(shaft, start, Some(&mut trail)))?;
        let floors = memory::collect(trail.iter().rev().map(|&index| index as usize + 1))?;
        Ok(cost.map(|_| floors))
    }

    /// The least cost to every floor, from the first up; infinite where it cannot be reached.
    pub fn field(&self, start: usize) -> Result<Vec<f64>> {
        let start = self.index(start)?;
        with_spare(|scratch| scratch.kernels.ride_everywhere(self.shaft(None), start))
    }

    fn shaft(&self, goal: Option<u32>) -> LiftGraph<'a> {
        LiftGraph { jumps: self.jumps, fares: self.fares, goal }
    }

    fn index(&self, floor: usize) -> Result<u32> {
        let floors = self.jumps.len();
        if (1..=floors).contains(&floor) { Ok(floor as u32 - 1) } else { Err(Error::NoSuchFloor { floor, floors }) }
    }
}
