//! Tiled's XML as the tree that its JSON has, so that one reader serves both.

use std::path::Path;

use roxmltree::Node;
use serde_json::{Map, Value};

use crate::Resolver;
use crate::error::Result;
use crate::raster::formats::json_tree::{self, plainly_spaced};
use crate::raster::formats::xml;
use crate::text;

pub(super) fn parse(text: &str) -> Result<Value> {
    if text::trim(text).starts_with('{') {
        return json_tree::parse(text);
    }
    Ok(Value::Object(object(xml::parse(&plainly_spaced(text))?.root_element())))
}

/// A file that another names.
pub(super) fn parse_beside(path: &Path, name: &str, resolver: &dyn Resolver) -> Result<Value> {
    let file = path.with_file_name(name.replace('\\', "/"));
    parse(&text::decode(&resolver.read(&file)?)).map_err(|error| error.in_file(file.display()))
}

fn object(node: Node) -> Map<String, Value> {
    let mut members: Map<_, _> =
        node.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect();
    let tag = node.tag_name().name();
    let children = || node.children().filter(Node::is_element);
    let mut append = |list: &str, item: Map<String, Value>| {
        if let Value::Array(items) = members.entry(list).or_insert(Value::Array(Vec::new())) {
            items.push(item.into());
        }
    };
    let mut merged = Map::new();
    let mut ids = String::new();
    for child in children() {
        let name = child.tag_name().name();
        let mut set = |value: Value| drop(merged.insert(name.into(), value));
        match (tag, name) {
            ("data" | "chunk", "tile") => {
                ids.extend([if ids.is_empty() { "[" } else { "," }, child.attribute("gid").unwrap_or("0")])
            }
            ("tile", "objectgroup" | "image") | ("tileset", "tileoffset") | ("template", "object") => {
                set(object(child).into())
            }
            ("object", "ellipse" | "capsule" | "point" | "text") => set(true.into()),
            ("object", "polygon" | "polyline") => set(points(child.attribute("points").unwrap_or_default())),
            (_, "layer" | "group" | "objectgroup") => append("layers", object(child)),
            (_, "tileset" | "tile" | "chunk" | "object") => append(&format!("{name}s"), object(child)),
            (_, "property") => append("properties", object(child)),
            (_, "data" | "properties") => merged.extend(object(child)),
            _ => {}
        }
    }
    members.extend(merged);
    match tag {
        "data" | "chunk" if !ids.is_empty() => members.insert("data".into(), ids.into()),
        "data" | "chunk" if children().next().is_none() => {
            members.insert("data".into(), node.text().unwrap_or("").into())
        }
        "layer" => members.insert("type".into(), "tilelayer".into()),
        "objectgroup" => members.insert("type".into(), "objectgroup".into()),
        _ => None,
    };
    members
}

/// Reads a list of points from `x,y x,y …`
fn points(list: &str) -> Value {
    let point = |(x, y)| serde_json::json!({"x": x, "y": y});
    text::words(list).filter_map(|pair| pair.split_once(',')).map(point).collect()
}
