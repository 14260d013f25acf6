//! GeoJSON (RFC 7946, and the `crs` of 2008). Nothing but its coordinates and its ids is kept in memory.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Kind, Shapes};
use crate::Id;
use crate::error::message::quoted;
use crate::error::{Error, Position, Result, fail};
use crate::geo::system::System;
use crate::text::records::column_named;
use crate::text::{position_of, trim};
use crate::vector::reprojection::Declared;

impl Shapes {
    pub(super) fn read_geojson(&mut self, text: &str, column: Option<&str>) -> Result<()> {
        let mut reader = Reader { shapes: self, column, crs: Value::Null, fault: None };
        let lines_before = position_of(text, trim(text)).line - 1;
        let mut parser = serde_json::Deserializer::from_str(trim(text));
        if let Err(error) =
            (Member { reader: &mut reader, is_in_feature: false }).deserialize(&mut parser).and_then(|()| parser.end())
        {
            let fault = reader.fault.unwrap_or_else(|| Error::new(format_args!("bad JSON: {error}")));
            return Err(fault.at(Position { line: error.line() + lines_before, column: error.column() }));
        }
        self.declared = declared(&reader.crs)?;
        Ok(())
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

/// An x and a y, and whatever follows them; or nothing, for an empty point.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Point(Option<[f64; 2]>);

impl TryFrom<Vec<f64>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> std::result::Result<Self, Self::Error> {
        if numbers.len() == 1 { Err("no y") } else { Ok(Self(numbers.first_chunk().copied())) }
    }
}

/// The members of an object. Its type may come last, so the others wait as text.
#[derive(Default)]
struct Object<'a> {
    kind: Option<String>,
    coordinates: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
    id: Value,
}

struct Reader<'a> {
    shapes: &'a mut Shapes,
    column: Option<&'a str>,
    crs: Value,
    fault: Option<Error>,
}

impl Reader<'_> {
    fn end_object(&mut self, object: &Object, is_in_feature: bool) -> Result<()> {
        match object.kind.as_deref() {
            Some("FeatureCollection") => return Ok(()),
            Some("Feature" | "GeometryCollection") => {}
            Some(kind) => self.add_geometry(kind, object.coordinates.map_or("[]", RawValue::get))?,
            None => fail!("feature {} is no GeoJSON geometry: it has no type", self.shapes.number_of_next()),
        }
        if is_in_feature {
            return Ok(());
        }
        // Each feature has columns of its own, and one that is not selected need have none.
        let Shapes { selection, features_read, .. } = &*self.shapes;
        let may_lack_it = selection.is_trying() || selection.leaves_out(*features_read);
        let id_in = |column| id_of(object, column).or_else(|error| if may_lack_it { Ok(None) } else { Err(error) });
        let id = self.column.map(|column| id_in(column).map(|id| (column, id))).transpose();
        self.shapes
            .end_feature(id.map_err(|error| error.about(format_args!("feature {}", self.shapes.number_of_next())))?)
    }

    fn add_geometry(&mut self, name: &str, coordinates: &str) -> Result<()> {
        type Line = Vec<Point>;
        let (kind, polygons) = match name {
            "Point" => (Kind::Points, serde_json::from_str(coordinates).map(|point| vec![vec![vec![point]]])),
            "MultiPoint" => (Kind::Points, serde_json::from_str(coordinates).map(|points| vec![vec![points]])),
            "LineString" => (Kind::Line, serde_json::from_str(coordinates).map(|line| vec![vec![line]])),
            "MultiLineString" => (Kind::Line, serde_json::from_str(coordinates).map(|lines| vec![lines])),
            "Polygon" => (Kind::Shell, serde_json::from_str(coordinates).map(|rings| vec![rings])),
            "MultiPolygon" => (Kind::Shell, serde_json::from_str::<Vec<Vec<Line>>>(coordinates)),
            other => fail!("{} is no type of GeoJSON", quoted(other)),
        };
        let Ok(polygons) = polygons else {
            fail!("feature {} has no x and y where a {name} has them", self.shapes.number_of_next())
        };
        for (number, points) in polygons.into_iter().flat_map(|parts| parts.into_iter().enumerate()) {
            let kind = if kind == Kind::Shell && number > 0 { Kind::Ring } else { kind };
            self.shapes.add_part(kind, points.into_iter().filter_map(|Point(point)| point))?;
        }
        Ok(())
    }
}

/// A feature's own `id` serves as a column of that name.
fn id_of(object: &Object, column: &str) -> Result<Option<Id>> {
    let properties: Option<BTreeMap<String, Value>> =
        object.properties.and_then(|text| serde_json::from_str(text.get()).ok());
    let mut properties = properties.unwrap_or_default();
    if !object.id.is_null() {
        properties.entry("id".into()).or_insert(object.id.clone());
    }
    Ok(match &properties[column_named(column, properties.keys().map(String::as_str))?] {
        Value::Null => None,
        Value::String(text) => Id::of_text(text),
        Value::Number(number) => Id::of_digits(&number.to_string()),
        other => Some(Id::Text(other.to_string())),
    })
}

/// Reads an object, a list of them, or null.
struct Member<'a, 'b> {
    reader: &'a mut Reader<'b>,
    is_in_feature: bool,
}

impl<'de> DeserializeSeed<'de> for Member<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Member<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a GeoJSON object")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<(), E> {
        let ended = if self.is_in_feature { Ok(()) } else { self.reader.shapes.end_feature(None) };
        ended.map_err(|error| de::Error::custom(self.reader.fault.insert(error)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        while items.next_element_seed(Member { reader: self.reader, ..self })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        let Self { reader, is_in_feature } = self;
        let mut object = Object::default();
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "type" => object.kind = members.next_value()?,
                "coordinates" => object.coordinates = members.next_value()?,
                "properties" if reader.column.is_some() => object.properties = members.next_value()?,
                "id" if reader.column.is_some() => object.id = members.next_value()?,
                "features" => members.next_value_seed(Member { reader, is_in_feature: false })?,
                "geometries" | "geometry" => members.next_value_seed(Member { reader, is_in_feature: true })?,
                "crs" => match members.next_value()? {
                    Value::Null => {}
                    crs if reader.crs.is_null() || reader.crs == crs => reader.crs = crs,
                    _ => return Err(de::Error::custom(reader.fault.insert(Error::new("it names more than one crs")))),
                },
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        reader.end_object(&object, is_in_feature).map_err(|error| de::Error::custom(reader.fault.insert(error)))
    }
}
