//! What the rise of a step does to its cost, and which rises are too much.

use std::fmt;
use std::str::FromStr;

use super::grid::Grid;
use super::layout::{At, Layout};
use super::travel_mode::{MOST_COASTING, TravelMode, bicycling_factor};
use crate::base::error::{Error, Result, require};
use crate::base::memory::{self, Allocated};
use crate::base::names::{by_name, name_of};

const KILOMETRES_A_METRE: f64 = 1e-3;
/// Tobler's hours a kilometre, at the best slope, which is slightly downhill.
const FASTEST_PACE: f64 = 1.0 / 6.0;
const BEST_SLOPE: f64 = -0.05;
const STEEPNESS: f64 = 3.5;
/// Keeps a cliff finite, so that a cell of cost 0 still costs 0.
const GREATEST_EXPONENT: f64 = 500.0;
/// Naismith's hours a kilometre, and the metres on the level that take as long as one of ascent.
const LEVEL_PACE: f64 = 1.0 / 5.0;
const METRES_A_METRE_UP: f64 = 5000.0 / 600.0;
/// Allows for rounding: from 0.1 to 0.4 is a climb of 0.3, though doubles say otherwise.
const SLACK: f64 = 1.0 + 1e-9;

/// What slope does to a step's cost, on a map with an [elevation](crate::MapBuilder::elevation).
///
/// ```
/// use fewest::{Grid, Map, Slope};
/// let stairs = Map::builder(Grid::new((1, 3), &[1; 3])?).elevation([0.0, 0.5, 2.0]);
/// let ledge = stairs.clone().slope(Slope::None).max_climb(1.0).build()?;
/// assert_eq!((ledge.distance((0, 0), (0, 2))?, ledge.distance((0, 2), (0, 0))?), (None, Some(2.0)));
/// let road = stairs.slope(Slope::Table(vec![(0.0, 1.0), (100.0, 5.0)])).build()?;
/// assert_eq!((road.distance((0, 0), (0, 1))?, road.distance((0, 1), (0, 0))?), (Some(3.0), None));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Slope {
    /// Hours of hiking, by Tobler's function.
    #[default]
    Tobler,
    /// Tobler's factor over its value on the flat, so that the costs keep their unit.
    ToblerRelative,
    /// Hours of walking at 5 km an hour, with an hour more for each 600 m of ascent.
    Naismith,
    /// Nothing.
    None,
    /// Rows of a slope in percent, negative downhill, and what it multiplies a step's cost by. The factor is linear
    /// between rows, and a step beyond them is closed.
    Table(Vec<(f64, f64)>),
}

const SLOPES: &[(&str, Slope)] = &[
    ("tobler", Slope::Tobler),
    ("tobler-relative", Slope::ToblerRelative),
    ("naismith", Slope::Naismith),
    ("none", Slope::None),
];

impl FromStr for Slope {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("slope", SLOPES, text)
    }
}

impl fmt::Display for Slope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if matches!(self, Self::Table(_)) { "table" } else { name_of(SLOPES, self) })
    }
}

/// The options that go with heights.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Climbing {
    pub slope: Slope,
    pub max_climb: Option<f64>,
    pub max_drop: Option<f64>,
    /// The steepest slope, in percent.
    pub max_slope: Option<f64>,
}

impl Climbing {
    fn checked(mut self) -> Result<Self> {
        for most in [self.max_climb, self.max_drop, self.max_slope].into_iter().flatten() {
            require!(most >= 0.0, "the greatest climb, drop and slope must be 0 or more, not {most}");
        }
        if let Slope::Table(rows) = &mut self.slope {
            require!(rows.len() >= 2, "a table of slopes needs 2 rows or more, not {}", rows.len());
            for &(slope, factor) in &*rows {
                require!(slope.is_finite(), "a slope in a table must be a finite number, not {slope}");
                require!(
                    (1e-9..=1e9).contains(&factor),
                    "the factor of the slope {slope} must be from 1e-9 to 1e9, not {factor}"
                );
            }
            rows.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for pair in rows.windows(2) {
                require!(pair[0].0 < pair[1].0, "the table has the slope {} twice", pair[0].0);
            }
        }
        Ok(self)
    }
}

/// The height of every cell, in row-major order. A *void*, which has none, is NaN.
pub(crate) struct Heights {
    values: Vec<f64>,
    /// Each cell's mode of travel. It is empty unless cells differ in what slope does to them.
    modes: Vec<TravelMode>,
    climbing: Climbing,
}

impl Heights {
    /// Makes walls of the voids. That comes before all else that looks at walls, so they are walls like any other.
    pub fn over(grid: &mut Grid, mut heights: Vec<f64>, modes: Vec<TravelMode>, climbing: Climbing) -> Result<Self> {
        let shape = grid.shape();
        require!(shape.layers().is_none(), "elevation is for flat maps");
        require!(heights.len() == shape.cells(), "a map of {shape} cells cannot have {} heights", heights.len());
        require!([0, shape.cells()].contains(&modes.len()), "a map of {shape} cells cannot have {} modes", modes.len());
        require!(modes.is_empty() || climbing.slope == Slope::ToblerRelative, "travel modes say what slope does");
        if heights.iter().any(|height| !height.is_finite()) {
            heights.iter_mut().filter(|height| !height.is_finite()).for_each(|height| *height = f64::NAN);
            grid.wall_up((0..heights.len()).filter(|&index| heights[index].is_nan()));
        }
        Ok(Self { values: heights, modes, climbing: climbing.checked()? })
    }

    pub fn pad(self, layout: &Layout) -> Allocated<Slopes> {
        let Self { values: mut heights, mut modes, climbing } = self;
        layout.pad(&mut heights, 0.0)?;
        if !modes.is_empty() {
            layout.pad(&mut modes, TravelMode::Walking)?;
        }
        let (units, least_factor) = match &climbing.slope {
            _ if modes.contains(&TravelMode::Bicycling) => ([1.0; 2], 1.0 / MOST_COASTING),
            _ if !modes.is_empty() => ([1.0; 2], walking_factor(BEST_SLOPE)),
            Slope::Tobler => ([FASTEST_PACE, KILOMETRES_A_METRE], 1.0),
            Slope::ToblerRelative => ([(-STEEPNESS * BEST_SLOPE.abs()).exp(), 1.0], 1.0),
            Slope::Naismith => ([LEVEL_PACE, KILOMETRES_A_METRE], 1.0),
            Slope::None => ([1.0; 2], 1.0),
            Slope::Table(rows) => ([1.0; 2], rows.iter().map(|&(_, factor)| factor).fold(f64::INFINITY, f64::min)),
        };
        Ok(Slopes { heights, modes, climbing, units, least_factor })
    }
}

pub(crate) struct Slopes {
    /// The heights, in the padded layout.
    heights: Vec<f64>,
    /// The modes, in the padded layout, or empty.
    modes: Vec<TravelMode>,
    climbing: Climbing,
    /// What every step's cost is multiplied by, one after the other.
    units: [f64; 2],
    least_factor: f64,
}

impl Slopes {
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    pub fn modes(&self) -> &[TravelMode] {
        &self.modes
    }

    /// Sets a cell's mode, for a map that has modes.
    pub fn set_mode(&mut self, at: At, mode: TravelMode) {
        self.modes[at as usize] = mode;
        if mode == TravelMode::Bicycling {
            self.least_factor = 1.0 / MOST_COASTING;
        }
    }

    pub fn climbing(&self) -> &Climbing {
        &self.climbing
    }

    pub fn is_void(&self, at: At) -> bool {
        self.heights[at as usize].is_nan()
    }

    #[inline(always)]
    pub fn rise(&self, from: At, to: At) -> f64 {
        self.heights[to as usize] - self.heights[from as usize]
    }

    /// What a slope multiplies a step's cost by; infinite if the step is closed. `paid` is asked only if the map has
    /// modes.
    #[inline(always)]
    pub fn factor(&self, rise: f64, length: f64, paid: impl FnOnce() -> PaidCells) -> f64 {
        // An agent that breaks into a void goes on the level.
        let rise = if rise.is_nan() { 0.0 } else { rise };
        let slope = rise / length;
        let Climbing { slope: kind, max_climb, max_drop, max_slope } = &self.climbing;
        let is_past = |most: &Option<f64>, amount: f64| most.is_some_and(|most| amount > most * SLACK);
        if is_past(max_climb, rise) || is_past(max_drop, -rise) || is_past(max_slope, 100.0 * slope.abs()) {
            return f64::INFINITY;
        }
        match kind {
            _ if !self.modes.is_empty() => factor_by_modes(slope, paid()).max(self.least_factor),
            Slope::Tobler | Slope::ToblerRelative => {
                (STEEPNESS * (slope - BEST_SLOPE).abs()).min(GREATEST_EXPONENT).exp()
            }
            Slope::Naismith => 1.0 + slope.max(0.0) * METRES_A_METRE_UP,
            Slope::None => 1.0,
            Slope::Table(rows) => look_up(rows, 100.0 * slope).max(self.least_factor),
        }
    }

    #[inline(always)]
    pub fn times(&self, flat_cost: f64, factor: f64) -> f64 {
        if factor == f64::INFINITY { factor } else { flat_cost * self.units[0] * self.units[1] * factor }
    }

    /// No slope makes a step cheaper than this.
    #[inline(always)]
    pub fn at_best(&self, flat_cost: f64) -> f64 {
        flat_cost * self.units[0] * self.units[1] * self.least_factor
    }

    pub fn try_clone(&self) -> Allocated<Self> {
        Ok(Self {
            heights: memory::copy(&self.heights)?,
            modes: memory::copy(&self.modes)?,
            climbing: self.climbing.clone(),
            ..*self
        })
    }
}

/// The cost and the mode of each cell that a step pays for: its ends, and the two that a long step crosses. Those that
/// it does not pay for are [`UNPAID`]. Each of the two pairs may be in either order.
pub(crate) type PaidCells = [(f64, TravelMode); 4];
pub(crate) const UNPAID: (f64, TravelMode) = (0.0, TravelMode::Motorized);

#[inline(always)]
fn walking_factor(slope: f64) -> f64 {
    (STEEPNESS * ((slope - BEST_SLOPE).abs() - BEST_SLOPE.abs())).min(GREATEST_EXPONENT).exp()
}

/// The mean of the cells' own factors, each weighted by its cost.
#[inline]
fn factor_by_modes(slope: f64, paid: PaidCells) -> f64 {
    let walking = if paid.iter().any(|&(_, mode)| mode == TravelMode::Walking) { walking_factor(slope) } else { 1.0 };
    let sum = |[a, b, c, d]: [f64; 4]| (a + b) + (c + d);
    let total = sum(paid.map(|(cost, _)| cost));
    if total == 0.0 || total == f64::INFINITY {
        return 1.0;
    }
    let on_slope = |(cost, mode): (f64, TravelMode)| match mode {
        TravelMode::Walking => cost * walking,
        TravelMode::Motorized => cost,
        TravelMode::Bicycling => cost * bicycling_factor(cost, slope),
    };
    sum(paid.map(on_slope)) / total
}

fn look_up(rows: &[(f64, f64)], percent: f64) -> f64 {
    let after = rows.partition_point(|&(slope, _)| slope < percent).clamp(1, rows.len() - 1);
    let [(low, low_factor), (high, high_factor)] = [rows[after - 1], rows[after]];
    let within = percent.clamp(low, high);
    if (percent - within).abs() > within.abs() * (SLACK - 1.0) {
        return f64::INFINITY;
    }
    low_factor + (high_factor - low_factor) * ((within - low) / (high - low))
}
