//! A level's JSON as a tree, in which the long lists of tiles stay text, so that memory follows the map.

use std::borrow::Cow;
use std::fmt;

use fewest::Shape;
use fewest::internal::memory;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::error::message::quoted;
use crate::error::{Error, Position, Result, fail};
use crate::text::{position_of, trim};

const LISTS_OF_IDS: [&str; 2] = ["data", "intGridCsv"];
/// Keys whose values are long, and only for drawing.
const NOT_NEEDED: [&str; 2] = ["autoLayerTiles", "gridTiles"];

/// The text, with plain spaces for those that a paste from a web page has.
pub(super) fn plainly_spaced(text: &str) -> Cow<'_, str> {
    if text.contains('\u{A0}') { text.replace('\u{A0}', " ").into() } else { text.into() }
}

pub(super) fn parse(text: &str) -> Result<Value> {
    let lines_before = position_of(text, trim(text)).line - 1;
    serde_json::from_str(&plainly_spaced(trim(text))).map(|Tree(value)| value).map_err(|error| {
        Error::new(format_args!("bad JSON: {error}"))
            .at(Position { line: error.line() + lines_before, column: error.column() })
    })
}

/// A member as text, whether the file has it as text, a number or a truth value.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

pub(super) fn integer(parent: &Value, name: &str) -> Result<i64> {
    let number = text(&parent[name]).trim().parse::<i32>();
    number.map(i64::from).map_err(|_| Error::new(format_args!("'{name}' is missing or not a whole number")))
}

/// 0 if it is left out.
pub(super) fn real(value: &Value) -> f64 {
    text(value).trim().parse().ok().filter(|number: &f64| number.is_finite()).unwrap_or(0.0)
}

pub(super) fn list<'a>(parent: &'a Value, name: &str) -> &'a [Value] {
    parent[name].as_array().map_or(&[], Vec::as_slice)
}

/// The ids in a list with commas, with or without brackets around it.
pub(super) fn ids(list: &str, shape: Shape) -> Result<Vec<u32>> {
    let words = trim(trim(list).trim_start_matches('[').trim_end_matches(']')).trim_end_matches(',').split(',');
    let mut ids = memory::with_capacity(shape.cells().min(list.len() / 2) + 1)?;
    for word in words.map(trim).take(shape.cells() + 1) {
        let Ok(id) = word.trim_matches('"').parse() else { fail!("{} is not a tile id", quoted(word)) };
        memory::push(&mut ids, id)?;
    }
    check_count(ids, shape)
}

pub(super) fn check_count(ids: Vec<u32>, shape: Shape) -> Result<Vec<u32>> {
    if ids.len() != shape.cells() {
        fail!("it should hold {shape} tiles, but holds {}", if ids.len() < shape.cells() { "fewer" } else { "more" });
    }
    Ok(ids)
}

struct Tree(Value);

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_any(TreeVisitor).map(Self)
    }
}

struct TreeVisitor;

macro_rules! leaves {
    ($($method:ident($type:ty))*) => {$(
        fn $method<E: de::Error>(self, leaf: $type) -> std::result::Result<Value, E> {
            Ok(leaf.into())
        }
    )*};
}

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    leaves!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(Tree(item)) = items.next_element()? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(name) = members.next_key::<String>()? {
            let value = if NOT_NEEDED.contains(&name.as_str()) {
                members.next_value::<IgnoredAny>().map(|_| Value::Null)?
            } else if LISTS_OF_IDS.contains(&name.as_str()) {
                let written = members.next_value::<&RawValue>()?.get();
                serde_json::from_str(written).unwrap_or_else(|_| written.to_owned()).into()
            } else {
                members.next_value::<Tree>()?.0
            };
            object.insert(name, value);
        }
        Ok(object.into())
    }
}
