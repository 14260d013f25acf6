//! Units of length, by the names and codes that files give them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::message::quoted;
use crate::error::{Error, Result, refuse};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Unit {
    pub name: String,
    /// The unit's size in metres, or for an angle in radians.
    pub size: f64,
}

const FOOT: f64 = 0.3048;

/// The EPSG code, the size, and the names. The first name is the one that is shown.
const LENGTHS: [(u16, f64, &[&str]); 13] = [
    (9001, 1.0, &["metre", "m", "meter", "metres", "meters"]),
    (9002, FOOT, &["foot", "ft", "feet", "international foot", "foot (international)"]),
    (9003, 1200.0 / 3937.0, &["US survey foot", "us-ft", "ftus", "us survey feet", "foot us", "us foot"]),
    (9005, 0.304_797_265_4, &["Clarke's foot"]),
    (9014, 1.8288, &["fathom", "fathoms"]),
    (9030, 1852.0, &["nautical mile"]),
    (9036, 1000.0, &["kilometre", "km", "kilometer", "kilometres", "kilometers"]),
    (9039, 0.201_166_195_164, &["Clarke's link"]),
    (9093, 1609.344, &["mile", "miles"]),
    (9096, 0.9144, &["yard", "yd", "yards"]),
    (1025, 0.001, &["millimetre", "mm", "millimeter", "millimetres", "millimeters"]),
    (1033, 0.01, &["centimetre", "cm", "centimeter", "centimetres", "centimeters"]),
    (0, 0.1, &["decimetre", "dm", "decimeter", "decimetres", "decimeters"]),
];

impl Unit {
    fn find(test: impl Fn(u16, &[&str]) -> bool) -> Option<Self> {
        let (_, size, names) = LENGTHS.into_iter().find(|&(code, _, names)| test(code, names))?;
        Some(Self { name: names[0].into(), size })
    }

    pub fn numbered(code: u16) -> Option<Self> {
        Self::find(|known, _| known == code && code != 0)
    }

    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().replace('_', " ");
        Self::find(|_, names| names.iter().any(|known| known.eq_ignore_ascii_case(&name)))
    }

    /// The unit of so many metres.
    pub fn of_size(size: f64) -> Self {
        let unnamed = Self { name: format!("{size} metre"), size };
        let known = LENGTHS.into_iter().map(|(_, size, names)| Self { name: names[0].into(), size });
        known.clone().find(|unit| unit.is_same_as(&unnamed)).unwrap_or(unnamed)
    }

    pub fn metre() -> Self {
        Self { name: "metre".into(), size: 1.0 }
    }

    /// Whether this is a foot, of any country.
    pub fn is_foot(&self) -> bool {
        (self.size / FOOT - 1.0).abs() < 1e-3
    }

    /// Files round the sizes of units. The two feet of the United States differ by 2 in a million.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.size / other.size - 1.0).abs() < 1e-8
    }
}

/// Reads a unit of height.
impl FromStr for Unit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match Unit::named(name) {
            Some(unit) => Ok(unit),
            None => refuse!("a unit of height is m, ft, us-ft, dm or cm, not {}", quoted(name)),
        }
    }
}
