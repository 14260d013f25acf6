//! The points of the compass, and the steps that an arrow allows.

use super::cell_shape::{CellShape, Vector};
use super::steps::{Delta, Step};
use crate::base::names::named;

/// A way to face. North is up.
///
/// ```
/// assert_eq!("east".parse(), Ok(fewest::Direction::East));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// Toward row 0.
    North,
    /// Toward the last column.
    East,
    /// Toward the last row.
    South,
    /// Toward column 0.
    West,
}

const DIRECTIONS: &[(&str, Direction)] =
    &[("north", Direction::North), ("east", Direction::East), ("south", Direction::South), ("west", Direction::West)];
named!(Direction, "a direction", DIRECTIONS);

/// Degrees clockwise from north.
impl From<Direction> for f64 {
    fn from(direction: Direction) -> Self {
        90.0 * f64::from(direction as u8)
    }
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub(crate) fn delta(self) -> Delta {
        match self {
            Self::North => [0, -1, 0],
            Self::East => [0, 0, 1],
            Self::South => [0, 1, 0],
            Self::West => [0, 0, -1],
        }
    }
}

/// A step follows an arrow if it goes that way, and no other step goes more nearly so. A knight thus has two.
#[derive(Clone, Default)]
pub(crate) struct Arrows {
    /// For each step, from a line that is not shifted and from one that is: the directions that it follows.
    followed: Vec<[[bool; 4]; 2]>,
}

impl Arrows {
    pub fn new(cell_shape: CellShape, steps: &[Step]) -> Self {
        let mut followed = vec![[[false; 4]; 2]; steps.len()];
        for is_shifted in [false, true] {
            for direction in Direction::ALL {
                let agreement = |step: &Step| cosine(cell_shape.vector(step.delta, is_shifted), direction);
                let best = steps.iter().map(agreement).fold(0.0, f64::max);
                for step in steps {
                    followed[step.number][usize::from(is_shifted)][direction as usize] =
                        best > 0.0 && agreement(step) > best - 1e-12;
                }
            }
        }
        Self { followed }
    }

    #[inline]
    pub fn allow(&self, arrow: Direction, step: &Step, is_shifted: bool) -> bool {
        self.followed[step.number][usize::from(is_shifted)][arrow as usize]
    }
}

fn cosine(vector: Vector, direction: Direction) -> f64 {
    let along: f64 = vector.into_iter().zip(direction.delta()).map(|(own, unit)| own * f64::from(unit)).sum();
    along / vector.into_iter().fold(0.0, f64::hypot)
}
