//! The well-known text of a reference system, in version 1 or 2, as a tree.

use std::fmt;

use super::proj::parse_wkt;
use super::units::Unit;

/// The parser recurses. No real system has a third as many.
const MOST_BRACKETS: usize = 400;

/// `KEYWORD[part, …]`
#[derive(Clone)]
pub(super) struct Node {
    pub keyword: String,
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub(super) enum Part {
    Quoted(String),
    Bare(String),
    Node(Node),
}

impl Node {
    /// ESRI writes a vertical system after the horizontal one, so there may be two.
    pub fn parse(text: &str) -> Option<Self> {
        if text.matches('[').count() > MOST_BRACKETS {
            return None;
        }
        parse_wkt(&format!("SYSTEMS[{}]", text.trim()))
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter_map(|part| if let Part::Node(node) = part { Some(node) } else { None })
    }

    fn is(&self, keywords: &[&str]) -> bool {
        keywords.contains(&self.keyword.as_str())
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children().find(|child| child.is(keywords))
    }

    fn text(&self, index: usize) -> Option<&str> {
        match self.parts.get(index)? {
            Part::Quoted(text) | Part::Bare(text) => Some(text),
            Part::Node(_) => None,
        }
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.text(index)?.parse().ok()
    }

    /// The first system of some kind, within those that only wrap or join others.
    fn find_system(&self, kinds: &[&str]) -> Option<&Self> {
        if self.is(&["SYSTEMS", "COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"]) {
            return self.children().find_map(|child| child.find_system(kinds));
        }
        self.is(kinds).then_some(self)
    }

    pub fn horizontal(&self) -> Option<&Self> {
        self.find_system(&["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS"]).or_else(|| self.geographic())
    }

    pub fn geographic(&self) -> Option<&Self> {
        self.find_system(&["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"])
    }

    pub fn vertical(&self) -> Option<&Self> {
        self.find_system(&["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"])
    }

    pub fn name(&self) -> Option<&str> {
        self.text(0)
    }

    pub fn epsg(&self) -> Option<u16> {
        let id = self.child(&["AUTHORITY", "ID"]).filter(|id| id.name() == Some("EPSG"))?;
        id.text(1)?.parse().ok()
    }

    /// The geographic system that a projection stands on, or that this is.
    fn base(&self) -> &Self {
        self.child(&["GEOGCS", "BASEGEOGCRS", "BASEGEODCRS"]).unwrap_or(self)
    }

    /// The name of a horizontal system's prime meridian, unless that is Greenwich.
    pub fn meridian(&self) -> Option<&str> {
        self.base().child(&["PRIMEM"]).filter(|meridian| meridian.number(1) != Some(0.0))?.name()
    }

    /// The datum of a horizontal system, as a geographic system in degrees from Greenwich.
    pub fn datum_from_greenwich(&self) -> Option<Self> {
        let mut datum = self.base().child(&["DATUM", "ENSEMBLE", "GEODETICDATUM", "TRF"])?.clone();
        // EPSG names a datum anew for each prime meridian, as in "NTF (Paris)", and gives shifts for Greenwich's.

        if let Some(plain) = self.meridian().and_then(|name| datum.name()?.trim_end_matches(')').strip_suffix(name)) {
            let name = Part::Quoted(plain.trim_end_matches(['(', ' ', '_']).into());
            datum = datum.without(&["AUTHORITY", "ID"]);
            datum.parts[0] = name;
        }
        let text = format!("GEOGCS[\"datum\",{datum},PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433]]");
        Self::parse(&text)?.geographic().cloned()
    }

    /// A copy without the nodes of some kinds, at any depth.
    pub fn without(&self, keywords: &[&str]) -> Self {
        let kept = |part: &Part| match part {
            Part::Node(node) => (!node.is(keywords)).then(|| Part::Node(node.without(keywords))),
            other => Some(other.clone()),
        };
        Self { keyword: self.keyword.clone(), parts: self.parts.iter().filter_map(kept).collect() }
    }

    /// Whether a vertical system counts downward.
    pub fn has_depths(&self) -> bool {
        let says_down = |node: &Self| match node.keyword.as_str() {
            "AXIS" => node.text(1).is_some_and(|direction| direction.eq_ignore_ascii_case("down")),
            "PARAMETER" => node.name() == Some("Direction") && node.number(1) == Some(-1.0),
            _ => false,
        };
        self.children().any(says_down)
    }

    /// Version 2 may state it for each axis.
    pub fn unit(&self) -> Option<Unit> {
        const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        let unit = self.child(&UNITS).or_else(|| self.child(&["AXIS"])?.child(&UNITS))?;
        let size = unit.number(1).filter(|size| (1e-12..1e12).contains(size))?;
        let metadata = Unit { name: unit.name()?.into(), size };
        Some(Unit::named(&metadata.name).filter(|known| known.is_same_as(&metadata)).unwrap_or(metadata))
    }

    /// This WKT 1 projection with its coordinates in another unit. It then has no code.
    pub fn in_unit(&self, unit: &Unit) -> Option<Self> {
        let ratio = self.unit()?.size / unit.size;
        let mut parts = Vec::new();
        for part in &self.parts {
            let Part::Node(node) = part else {
                parts.push(part.clone());
                continue;
            };
            let with = |name: &str, number: f64| {
                let parts = vec![Part::Quoted(name.into()), Part::Bare(number.to_string())];
                Part::Node(Self { keyword: node.keyword.clone(), parts })
            };
            match (node.keyword.as_str(), node.name()) {
                ("AUTHORITY" | "EXTENSION", _) => {}
                ("UNIT", _) => parts.push(with(&unit.name, unit.size)),
                ("PARAMETER", Some(name)) if name.starts_with("false_") => {
                    parts.push(with(name, node.number(1)? * ratio))
                }
                _ => parts.push(part.clone()),
            }
        }
        Some(Self { keyword: self.keyword.clone(), parts })
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |part: &Part| match part {
            Part::Quoted(text) => format!("\"{text}\""),
            Part::Bare(text) => text.clone(),
            Part::Node(node) => node.to_string(),
        };
        write!(f, "{}[{}]", self.keyword, self.parts.iter().map(text).collect::<Vec<_>>().join(","))
    }
}

/// A datum with a code does without its shift, so that a reader chooses one as it does for the map's own file.
pub(super) fn unshifted(wkt: &str) -> String {
    let parts = wkt.split_once("TOWGS84[").and_then(|(before, rest)| Some((before, rest.split_once("],")?.1)));
    parts
        .filter(|(_, after)| after.starts_with("AUTHORITY"))
        .map_or(wkt.into(), |(before, after)| [before, after].concat())
}

/// A projection as version 1 has it.
pub(super) struct Method {
    pub name: &'static str,
    pub parameters: Vec<(&'static str, f64)>,
}

impl Method {
    pub fn utm(zone: f64, is_south: bool, unit: &Unit) -> Self {
        let parameters = vec![
            ("latitude_of_origin", 0.0),
            ("central_meridian", 6.0 * zone - 183.0),
            ("scale_factor", 0.9996),
            ("false_easting", 500_000.0 / unit.size),
            ("false_northing", if is_south { 10_000_000.0 / unit.size } else { 0.0 }),
        ];
        Self { name: "Transverse_Mercator", parameters }
    }

    /// The text of a whole system.
    pub fn over(&self, geographic: &str, title: &str, unit: &Unit) -> String {
        let parameter = |(name, value): &(&str, f64)| format!("PARAMETER[\"{name}\",{value}],");
        let parameters: String = self.parameters.iter().map(parameter).collect();
        let title = title.replace('"', "'");
        let geographic = unshifted(geographic);
        let method = self.name;
        format!(
            "PROJCS[\"{title}\",{geographic},PROJECTION[\"{method}\"],{parameters}UNIT[\"{}\",{}]]",
            unit.name, unit.size
        )
    }
}
