//! The `.prj` of Arc/Info: lines of a key and a value, and then a projection's parameters, one to a line.

use std::collections::HashMap;

use super::units::Unit;
use super::wkt::Method;
use crate::text::{filled_lines, words};

/// The geographic system of each datum, and then of each spheroid.
const DATUMS: [(&str, u16); 10] = [
    ("WGS84", 4326),
    ("WGS72", 4322),
    ("NAD27", 4267),
    ("NAD83", 4269),
    ("EUR", 4230),
    ("ED50", 4230),
    ("GDA94", 4283),
    ("GRS80", 4019),
    ("CLARKE1866", 4008),
    ("INTERNATIONAL1909", 4022),
];

pub(super) struct ArcInfo {
    /// The file's entries, with their keys in capitals.
    keys: HashMap<String, String>,
    parameters: Vec<f64>,
}

impl ArcInfo {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_uppercase();
        let (head, rest) = text.split_once("PARAMETERS").unwrap_or((&text, ""));
        let entry = |line| {
            let mut words = words(line).map(String::from);
            words.next().zip(words.next())
        };
        let keys: HashMap<_, _> = filled_lines(head).filter_map(entry).collect();
        let parameters = filled_lines(rest).map_while(parameter).collect();
        keys.contains_key("PROJECTION").then_some(Self { keys, parameters })
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(String::as_str)
    }

    pub fn is_geographic(&self) -> bool {
        self.get("PROJECTION") == Some("GEOGRAPHIC")
    }

    /// Feet are those of the survey, and a number is how many make a metre.
    pub fn unit(&self, key: &str) -> Option<Unit> {
        match self.get(key)? {
            "FEET" => Unit::named("us-ft"),
            name => Unit::named(name).or_else(|| {
                let count = name.parse().ok().filter(|count: &f64| (1e-6..1e6).contains(count))?;
                Some(Unit { name: format!("1/{count} metre"), size: 1.0 / count })
            }),
        }
    }

    pub fn wkt(&self) -> Option<String> {
        let known = |key| DATUMS.iter().find(|(name, _)| self.get(key) == Some(name));
        let &(_, code) = if self.get("DATUM").is_some() { known("DATUM") } else { known("SPHEROID") }?;
        let geographic = super::proj::wkt_by_code(code)?;
        if self.is_geographic() {
            return matches!(self.get("UNITS"), None | Some("DD")).then_some(geographic);
        }
        let unit = self.unit("UNITS").unwrap_or_else(Unit::metre);
        Some(self.method(&unit)?.over(&geographic, "unnamed", &unit))
    }

    fn method(&self, unit: &Unit) -> Option<Method> {
        const PARALLELS: [&str; 2] = ["standard_parallel_1", "standard_parallel_2"];
        const ORIGIN: [&str; 2] = ["central_meridian", "latitude_of_origin"];
        let (name, names) = match self.get("PROJECTION")? {
            "UTM" => {
                let zone = self.get("ZONE")?.parse().ok().filter(|zone: &f64| (1.0..=60.0).contains(&zone.abs()))?;
                let shift = self.get("YSHIFT").and_then(|shift| shift.parse::<f64>().ok());
                return Some(Method::utm(zone.abs(), zone < 0.0 || shift == Some(1e7), unit));
            }
            "ALBERS" => {
                ("Albers_Conic_Equal_Area", [PARALLELS, ["longitude_of_center", "latitude_of_center"]].concat())
            }
            "LAMBERT" => ("Lambert_Conformal_Conic_2SP", [PARALLELS, ORIGIN].concat()),
            "TRANSVERSE" => ("Transverse_Mercator", [&["scale_factor"], &ORIGIN[..]].concat()),
            _ => return None,
        };
        // The false origin is in metres, whatever the units are.
        let (angles, &[easting, northing]) = self.parameters.split_at_checked(names.len())? else { return None };
        let origin = [("false_easting", easting / unit.size), ("false_northing", northing / unit.size)];
        Some(Method { name, parameters: names.into_iter().zip(angles.iter().copied()).chain(origin).collect() })
    }
}

/// One number, or degrees, minutes and seconds, before any comment.
fn parameter(line: &str) -> Option<f64> {
    let numbers: Vec<f64> = words(line.split("/*").next()?).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    match numbers[..] {
        [number] => Some(number),
        [degrees, minutes, seconds] => Some((degrees.abs() + minutes / 60.0 + seconds / 3600.0).copysign(degrees)),
        _ => None,
    }
}
