//! The object layers of a Tiled map: shapes that are walls or have a cost, and places with names.

use std::collections::HashMap;

use serde_json::Value;

use super::canvas::Canvas;
use super::lattice::Lattice;
use super::layers::Layer;
use super::properties::Properties;
use super::shapes::Shape;
use super::tree;
use crate::error::Result;
use crate::error::message::{Message, Setting, counted, quoted};
use crate::raster::formats::Source;
use crate::raster::formats::json_tree::{list, text};
use crate::raster::legend::WALL;

pub(super) struct Object {
    /// The object's name, or else its class.
    pub name: String,
    pub shape: Shape,
    pub properties: Properties,
}

/// By the names of their files.
pub(super) type Templates = HashMap<String, Value>;

pub(super) fn objects(
    source: Source,
    layer: &Layer,
    lattice: Lattice,
    templates: &mut Templates,
    warnings: &mut Vec<Message>,
) -> Vec<Object> {
    let read = |own: &Value| {
        let mut whole = own.clone();
        let mut properties = Properties::of(own);
        if let Some(file) = own["template"].as_str() {
            let template = templates.entry(file.into()).or_insert_with(|| {
                let read = tree::parse_beside(source.path, file, source.resolver).map(|tree| tree["object"].clone());
                read.inspect_err(|error| warnings.push(error.message().after("a template was ignored: ")))
                    .unwrap_or_default()
            });
            properties = properties.over(&Properties::of(template));
            for (name, value) in template.as_object().into_iter().flatten().filter(|(name, _)| own[name].is_null()) {
                whole[name] = value.clone();
            }
        }
        let name = Some(text(&whole["name"])).filter(|name| !name.is_empty());
        Object {
            name: name.unwrap_or_else(|| properties.class().unwrap_or_default().into()),
            shape: Shape::of(&whole).shifted(lattice.unprojected(layer.offset)),
            properties: properties.over(&layer.properties),
        }
    };
    list(layer.tree, "objects").iter().map(read).collect()
}

/// In a layer that was asked for by its own name, a shape with no other meaning is a wall.
pub(super) fn paint(
    canvas: &mut Canvas,
    layer: &Layer,
    objects: &[Object],
    is_named: bool,
    warnings: &mut Vec<Message>,
) -> Result<()> {
    let mut meaningless = 0;
    let mut too_thin = 0;
    for Object { shape, properties, .. } in objects.iter().filter(|object| !object.shape.is_mark()) {
        let is_unsaid = properties.is_wall().is_none();
        match canvas.named(None, properties).or(properties.meaning()?).or((is_named && is_unsaid).then_some(WALL)) {
            Some(meaning) => too_thin += usize::from(!canvas.paint_shape(shape, meaning)?),
            None => meaningless += usize::from(is_unsaid),
        }
    }
    let passed_over =
        |count| Message::new(format_args!("ignored {} of the layer {}", counted(count, "shape"), quoted(&layer.name)));
    if meaningless > 0 {
        warnings.push(
            passed_over(meaningless)
                .then("; to make walls of them, give ")
                .hint("layer", Setting::Text(layer.name.clone())),
        );
    }
    if too_thin > 0 {
        warnings.push(passed_over(too_thin).then(", for covering no cell's centre"));
    }
    Ok(())
}
