//! Ways of travelling, which differ in what slope does to them.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::names::{by_name, name_of};

/// A rider and a bicycle of 90 kg, in newtons.
const WEIGHT: f64 = 90.0 * 9.81;
const ROLLING_RESISTANCE: f64 = 0.012;
/// Half the air's density of 1.225 kg/m³, times a drag area of 0.45 m².
const DRAG: f64 = 0.5 * 1.225 * 0.45;
/// Downhill, a rider brakes at this many times the speed on the flat.
pub(super) const MOST_COASTING: f64 = 2.0;
const SECONDS_A_MINUTE: f64 = 60.0;

/// How a cell is crossed, on a map that has [travel modes](crate::MapBuilder::travel_modes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum TravelMode {
    /// Slope acts as in [`Slope::ToblerRelative`](crate::Slope::ToblerRelative).
    #[default]
    Walking,
    /// Slope does nothing.
    Motorized,
    /// At the speed that the power spent on the flat gives on the slope, up to twice the speed on the flat.
    Bicycling,
}

const MODES: &[(&str, TravelMode)] =
    &[("walking", TravelMode::Walking), ("motorized", TravelMode::Motorized), ("bicycling", TravelMode::Bicycling)];

impl TravelMode {
    /// The reverse of `as u8`.
    #[doc(hidden)]
    #[inline]
    pub fn of_code(code: u8) -> Self {
        MODES.get(usize::from(code)).map_or(Self::Walking, |&(_, mode)| mode)
    }
}

impl FromStr for TravelMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("mode", MODES, text)
    }
}

impl fmt::Display for TravelMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(name_of(MODES, self))
    }
}

/// What a slope multiplies the time of a rider by, whose pace on the flat is so many minutes a metre.
pub(super) fn bicycling_factor(pace: f64, slope: f64) -> f64 {
    let flat_speed = 1.0 / (SECONDS_A_MINUTE * pace);
    let flat_drag = DRAG * flat_speed * flat_speed;
    let flat_force = WEIGHT * ROLLING_RESISTANCE + flat_drag;
    let drag = flat_drag / flat_force;
    let climb = WEIGHT * (ROLLING_RESISTANCE + slope) / slope.hypot(1.0) / flat_force;
    // With v as a share of the flat's speed, equal power means drag·v³ + climb·v = 1. The left side is convex, so
    // Newton's method falls to the root from above.
    let mut speed = MOST_COASTING;
    loop {
        let squared = drag * speed * speed;
        let next = (2.0 * squared * speed + 1.0) / (3.0 * squared + climb);
        if !(0.0 < next && next < speed) {
            return 1.0 / speed;
        }
        speed = next;
    }
}
