//! A feature, as GeoJSON has it.

use serde::Serialize;
use serde_json::Value;

pub(super) type Line = Vec<[f64; 2]>;

#[derive(Debug, Serialize)]
#[serde(tag = "type")]
pub(super) struct Feature {
    pub properties: Value,
    pub geometry: Geometry,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", content = "coordinates")]
pub(super) enum Geometry {
    LineString(Line),
    MultiLineString(Vec<Line>),
    MultiPolygon(Vec<Vec<Line>>),
}

impl Geometry {
    /// All its lines or rings.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        let (lines, polygons): (&[Line], &[Vec<Line>]) = match self {
            Self::LineString(line) => (std::slice::from_ref(line), &[]),
            Self::MultiLineString(lines) => (lines, &[]),
            Self::MultiPolygon(polygons) => (&[], polygons),
        };
        lines.iter().chain(polygons.iter().flatten())
    }
}
