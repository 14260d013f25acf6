//! The points of a GeoJSON (RFC 7946, and the `crs` of 2008). Nothing else of it is kept in memory.

use std::fmt;
use std::path::Path;

use fewest::internal::memory;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::carrying::{Carrier, Declared};
use super::{Origin, PlaceReader, Spot, Visit};
use crate::error::{Error, Position, Result, fail};
use crate::geo::system::System;
use crate::message::{Level, Message, Tell, counted, quoted};
use crate::text::{position_of, trim};

impl PlaceReader<'_> {
    pub(super) fn visit_geojson(self, path: &Path, text: &str, tell: Tell, visit: Visit) -> Result<()> {
        let Found { points, crs, empty_features, .. } = Found::read(text)?;
        if empty_features > 0 {
            let words = format!("passed over {} with no geometry", counted(empty_features, "feature"));
            tell(Level::Warning.about(path.display(), Message::new(words)));
        }
        let carrier = Carrier::choose(self.info.world()?, declared(&crs)?, &points, path, tell)?;
        points.iter().zip(1..).try_for_each(|(point, number)| {
            let visited =
                carrier.spot(self, point).and_then(|spot| visit(Spot { origin: Origin::Point(path, number), ..spot }));
            visited.map_err(|error| error.about(format_args!("point {number}")))
        })
    }
}

fn declared(crs: &Value) -> Result<Declared> {
    let name = match (crs["properties"]["name"].as_str().or(crs.as_str()), &crs["properties"]["code"]) {
        _ if crs.is_null() => return Ok(Declared::ByDefault),
        (Some(name), _) => name.to_owned(),
        (None, Value::Null) => fail!("its crs has no name, so its points cannot be placed"),
        (None, code) => code.to_string().replace('"', ""),
    };
    Ok(Declared::System(System::named(&name).map_err(|error| error.about("its crs"))?.into()))
}

#[derive(Default)]
struct Found {
    points: Vec<[f64; 2]>,
    crs: Value,
    empty_features: usize,
    fault: Option<Error>,
}

impl Found {
    fn read(text: &str) -> Result<Self> {
        let mut found = Self::default();
        let lines_before = position_of(text, trim(text)).line - 1;
        let mut parser = serde_json::Deserializer::from_str(trim(text));
        match Member(&mut found).deserialize(&mut parser).and_then(|()| parser.end()) {
            Ok(()) => Ok(found),
            Err(error) => Err(found
                .fault
                .unwrap_or_else(|| Error::new(format_args!("bad JSON: {error}")))
                .at(Position { line: error.line() + lines_before, column: error.column() })),
        }
    }

    /// The type may come after the coordinates, so they wait as text.
    fn end_object(&mut self, kind: Option<&str>, coordinates: Option<&RawValue>) -> Result<()> {
        let written = coordinates.map_or("[]", RawValue::get);
        let positions = match kind {
            Some("Feature" | "FeatureCollection" | "GeometryCollection") => return Ok(()),
            Some("Point") => serde_json::from_str(written).map(|position| vec![position]),
            Some("MultiPoint") => serde_json::from_str::<Vec<Vec<f64>>>(written),
            Some(other) => {
                fail!(
                    "only points are supported, not {}; burn other shapes into a raster, as with gdal_rasterize",
                    quoted(other)
                )
            }
            None => fail!("after {} points comes something that is no GeoJSON geometry", self.points.len()),
        };
        for position in positions.unwrap_or_else(|_| vec![vec![f64::NAN]]) {
            match position[..] {
                [x, y, ..] => memory::push(&mut self.points, [x, y])?,
                [] => self.empty_features += 1,
                [_] => fail!("point {} has no x and y", self.points.len() + 1),
            }
        }
        Ok(())
    }
}

/// Reads an object, a list of them, or null.
struct Member<'a>(&'a mut Found);

impl<'de> DeserializeSeed<'de> for Member<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Member<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a GeoJSON object")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        self.0.empty_features += 1;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        while items.next_element_seed(Member(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        let mut kind: Option<String> = None;
        let mut coordinates = None;
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "type" => kind = members.next_value()?,
                "coordinates" => coordinates = members.next_value()?,
                "features" | "geometries" | "geometry" => members.next_value_seed(Member(self.0))?,
                "crs" => match members.next_value()? {
                    Value::Null => {}
                    crs if self.0.crs.is_null() || self.0.crs == crs => self.0.crs = crs,
                    _ => return Err(de::Error::custom(self.0.fault.insert(Error::new("it names more than one crs")))),
                },
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        self.0.end_object(kind.as_deref(), coordinates).map_err(|error| de::Error::custom(self.0.fault.insert(error)))
    }
}
