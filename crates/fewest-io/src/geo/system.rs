//! Coordinate reference systems, from each of the forms that files and users give them in.

use serde::{Deserialize, Serialize};

use super::arcinfo::ArcInfo;
use super::keys::{self, GeoKeys};
use super::keys_as_wkt;
use super::proj::{vertical_by_code, wkt_by_code};
use super::units::Unit;
use super::wkt::{self, Node};
use crate::error::message::quoted;
use crate::error::{Result, refuse};

pub(crate) const LONGITUDE_AND_LATITUDE: u16 = 4326;

const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const VERTICAL_UNIT: u16 = 4099;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct System {
    pub epsg: Option<u16>,
    pub wkt: Option<String>,
    /// A GeoTIFF's own, which are written back as they came.
    pub keys: GeoKeys,
    pub in_degrees: bool,
    pub unit: Option<Unit>,
    pub height_unit: Option<Unit>,
    /// Whether its vertical system counts downward.
    pub has_depths: bool,
    /// Whether it names a vertical system that is not known.
    pub has_unknown_heights: bool,
    /// The WKT 1 of its code, if its own text is of version 2.
    older_wkt: Option<String>,
    /// A `.prj` that could not be turned into WKT, and is written back as it came.
    pub other_text: Option<String>,
}

impl System {
    pub fn of_code(code: u16) -> Self {
        Self { epsg: Some(code), ..wkt_by_code(code).as_deref().and_then(Self::of_wkt).unwrap_or_default() }
    }

    fn with_vertical(self, code: Option<u16>) -> Self {
        match code.map(vertical_by_code) {
            Some(Some((unit, name))) => Self { height_unit: Some(unit), has_depths: name.contains("depth"), ..self },
            Some(None) => Self { has_unknown_heights: true, ..self },
            None => self,
        }
    }

    fn of_wkt(text: &str) -> Option<Self> {
        let tree = Node::parse(text)?;
        let horizontal = tree.horizontal()?;
        Some(Self {
            epsg: horizontal.epsg(),
            wkt: Some(text.trim().into()),
            in_degrees: tree.geographic().is_some(),
            unit: horizontal.unit(),
            height_unit: tree.vertical().and_then(Node::unit),
            has_depths: tree.vertical().is_some_and(Node::has_depths),
            older_wkt: horizontal.epsg().filter(|_| text.contains("CRS[")).and_then(wkt_by_code),
            ..Self::default()
        })
    }

    /// What a `.prj` holds.
    pub fn of_text(text: &str) -> Self {
        if let Some(system) = Self::of_wkt(text) {
            return system;
        }
        let as_it_came =
            Self { other_text: Some(text.into()), in_degrees: text.starts_with("GEOG"), ..Self::default() };
        let Some(old) = ArcInfo::parse(text) else { return as_it_came };
        let unknown = Self { in_degrees: old.is_geographic(), unit: old.unit("UNITS"), ..as_it_came };
        Self { height_unit: old.unit("ZUNITS"), ..old.wkt().as_deref().and_then(Self::of_wkt).unwrap_or(unknown) }
    }

    /// An EPSG code in any of its spellings, or WKT.
    pub fn named(name: &str) -> Result<Self> {
        if let Some(system) = Self::of_wkt(name) {
            return Ok(system);
        }
        let plain = name.trim().to_uppercase();
        let code = |part: &str| match part.rsplit([':', '/', '#']).next().unwrap_or_default() {
            "CRS84" => Some(LONGITUDE_AND_LATITUDE),
            last if last == part || part.contains("EPSG") => last.parse().ok().filter(|&code| code > 0),
            _ => None,
        };
        // A compound system has its horizontal part first.
        let mut codes = plain.split([',', '+']).filter(|&part| part != "URN:OGC:DEF:CRS").map(code);
        match codes.next().flatten() {
            Some(code) => Ok(Self::of_code(code).with_vertical(codes.next().flatten())),
            None => refuse!("a reference system is an EPSG code or WKT, not {}", quoted(name)),
        }
    }

    pub fn of_keys(keys: GeoKeys) -> Self {
        let size = keys.number(&[LINEAR_UNIT_SIZE]).filter(|size| (1e-12..1e12).contains(size));
        let unit = keys.code(LINEAR_UNIT).and_then(Unit::numbered);
        let unit = unit.or(size.map(Unit::of_size));
        let is_geographic = match keys.code(keys::MODEL_TYPE) {
            Some(model) => model == keys::GEOGRAPHIC,
            None => keys.code(keys::GEOGRAPHIC_CODE).is_some() && keys.code(keys::PROJECTED_CODE).is_none(),
        };
        let cited = || keys.cited_wkt().and_then(Self::of_wkt);
        let spelled_out = |wkt: Option<String>| Self::of_wkt(&wkt?);
        let system = if is_geographic {
            let known = keys.code(keys::GEOGRAPHIC_CODE).map(Self::of_code).or_else(cited);
            let system = known.or_else(|| spelled_out(keys_as_wkt::geographic(&keys))).unwrap_or_default();
            Self { in_degrees: true, ..system }
        } else {
            let known = keys.code(keys::PROJECTED_CODE).map(|code| Self::of_code(code).in_unit(unit.as_ref()));
            let by_keys = || spelled_out(keys_as_wkt::projected(&keys, &unit.clone().unwrap_or_else(Unit::metre)));
            known.or_else(cited).or_else(by_keys).unwrap_or_else(|| Self { unit: unit.clone(), ..Self::default() })
        };
        let system = system.with_vertical(keys.code(keys::VERTICAL_CODE));
        let height_unit = keys.code(VERTICAL_UNIT).and_then(Unit::numbered);
        Self { keys, height_unit: height_unit.or(system.height_unit.clone()), ..system }
    }

    /// A GeoTIFF may override the unit of a system that has a code.
    fn in_unit(self, unit: Option<&Unit>) -> Self {
        match (unit, &self.unit) {
            (Some(unit), Some(own)) if !unit.is_same_as(own) => {
                let tree = self.wkt.as_deref().and_then(Node::parse);
                let changed = tree.and_then(|tree| tree.horizontal()?.in_unit(unit));
                changed.and_then(|tree| Self::of_wkt(&wkt::unshifted(&tree.to_string()))).unwrap_or(self)
            }
            (Some(unit), None) => Self { unit: Some(unit.clone()), ..self },
            _ => self,
        }
    }

    /// Whether the file says anything of it.
    pub fn is_stated(&self) -> bool {
        self.epsg.is_some() || self.wkt.is_some() || self.other_text.is_some() || self.keys.name_a_system()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.epsg.is_some() && self.epsg == other.epsg) || (self.wkt.is_some() && self.wkt == other.wkt)
    }

    /// The system's code, or else its title.
    pub fn name(&self) -> Option<String> {
        let title = || Some(Node::parse(self.wkt.as_deref()?)?.horizontal()?.name()?.to_owned());
        self.epsg.map(|code| format!("EPSG:{code}")).or_else(title).or(self.is_stated().then(|| "unknown".into()))
    }

    /// The system's WKT, of version 1 where that is to be had, since a `.prj` takes no other.
    pub fn plain_wkt(&self) -> Option<&str> {
        self.older_wkt.as_deref().or(self.wkt.as_deref())
    }

    /// The file's own keys, or else some that hold its code or its WKT.
    pub fn geo_keys(&self) -> GeoKeys {
        match (self.epsg, &self.wkt) {
            _ if !self.keys.directory.is_empty() => self.keys.clone(),
            (Some(code), _) => GeoKeys::of_code(code, self.in_degrees),
            (None, wkt) => wkt.as_deref().and_then(GeoKeys::citing).unwrap_or_default(),
        }
    }
}
