//! Tiled's XML as the tree that its JSON has, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value};

use crate::error::{Error, Position, Result, fail};
use crate::text::is_space;

const DEEPEST: usize = 64;

pub(super) fn parse(text: &str) -> Result<Value> {
    let start = text.trim_start_matches(is_space);
    let skipped = text[..text.len() - start.len()].matches('\n').count();
    let text = start.trim_end_matches(is_space).replace('\u{A0}', " ");
    if text.starts_with('{') {
        let unreadable = |error: serde_json::Error| {
            Error::new(format_args!("bad JSON: {error}"))
                .at(Position { line: error.line() + skipped, column: error.column() })
        };
        return serde_json::from_str(&text).map_err(unreadable);
    }
    check_depth(&text)?;
    // Old versions of Tiled name a DTD. Entities could grow without bound.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text, options).map_err(|error| {
        Error::new(format_args!("bad XML: {error}"))
            .at(Position { line: error.pos().row as usize + skipped, column: error.pos().col as usize })
    })?;
    Ok(Value::Object(object(document.root_element())))
}

/// Both the parser and `object` recurse.
fn check_depth(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).filter(|tag| !tag.starts_with(['?', '!']) && !tag.trim_end().ends_with("/>")) {
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + 1 };
        if depth > DEEPEST {
            fail!("the XML is nested past the limit of {DEEPEST} levels");
        }
    }
    Ok(())
}

fn object(node: Node) -> Map<String, Value> {
    let mut members: Map<_, _> =
        node.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect();
    let tag = node.tag_name().name();
    let children = || node.children().filter(Node::is_element);
    let mut append = |list: &str, item: Value| {
        if let Value::Array(items) = members.entry(list).or_insert(Value::Array(Vec::new())) {
            items.push(item);
        }
    };
    let mut merged = Map::new();
    for child in children() {
        match (tag, child.tag_name().name()) {
            ("data" | "chunk", "tile") => append("data", child.attribute("gid").unwrap_or("0").into()),
            (_, "layer" | "group") => append("layers", object(child).into()),
            (_, name @ ("tileset" | "tile" | "chunk")) => append(&format!("{name}s"), object(child).into()),
            (_, "property") => append("properties", object(child).into()),
            (_, "data" | "properties") => merged.extend(object(child)),
            _ => {}
        }
    }
    members.extend(merged);
    match tag {
        "data" | "chunk" if children().next().is_none() => {
            members.insert("data".into(), node.text().unwrap_or("").into())
        }
        "layer" => members.insert("type".into(), "tilelayer".into()),
        _ => None,
    };
    members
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

pub(super) fn list<'a>(parent: &'a Value, name: &str) -> &'a [Value] {
    parent[name].as_array().map_or(&[], Vec::as_slice)
}
