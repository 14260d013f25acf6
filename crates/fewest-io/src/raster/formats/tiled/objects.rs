//! The object layers of a Tiled map: shapes that are walls or have a cost, and places with names.

use std::collections::HashMap;

use serde_json::Value;

use super::canvas::Canvas;
use super::lattice::Lattice;
use super::layers::Layer;
use super::properties::Properties;
use super::shapes::{Point, Shape, plus, size_of, turned};
use super::tilesets::{ID_BITS, Tile, Tilesets};
use super::tree;
use crate::error::Result;
use crate::error::message::{Message, Setting, counted, quoted};
use crate::raster::formats::Source;
use crate::raster::formats::json_tree::{list, real, text};
use crate::raster::legend::WALL;

pub(super) struct Object {
    /// The object's name, or else its class.
    pub name: String,
    pub middle: Point,
    pub properties: Properties,
    /// The global id of a tile object.
    tile: Option<u32>,
    /// `None` for a point or a text.
    outline: Option<Shape>,
    /// The collision shapes of a tile object.
    collisions: Vec<Shape>,
}

pub(super) struct ObjectReader<'a> {
    pub source: Source<'a>,
    pub lattice: Lattice,
    pub tilesets: &'a Tilesets,
    /// Each template's object, by the name of its file.
    pub templates: HashMap<String, Value>,
}

impl ObjectReader<'_> {
    pub fn objects(&mut self, layer: &Layer) -> Result<Vec<Object>> {
        list(layer.tree, "objects").iter().map(|object| self.object(object, layer)).collect()
    }

    fn object(&mut self, own: &Value, layer: &Layer) -> Result<Object> {
        let mut whole = own.clone();
        let mut properties = Properties::of(own);
        if let Some(file) = own["template"].as_str() {
            let template = self.template(file)?;
            properties = properties.over(&Properties::of(template));
            for (name, value) in template.as_object().into_iter().flatten().filter(|(name, _)| own[name].is_null()) {
                whole[name] = value.clone();
            }
        }
        let origin = plus(["x", "y"].map(|axis| real(&whole[axis])), self.lattice.unprojected(layer.offset));
        let global_id = Some(real(&whole["gid"]) as u32).filter(|&id| id != 0);
        let (outline, collisions) = match global_id {
            Some(id) => {
                let tile = self.tilesets.tile(id);
                properties = properties.over(&tile.properties);
                let (outline, collisions) = self.tile_object(&whole, origin, tile, id);
                (Some(outline), collisions)
            }
            None => {
                let shifted = |corner| plus(corner, self.lattice.unprojected(layer.offset));
                (Shape::of(&whole).map(|shape| shape.mapped(shifted)), Vec::new())
            }
        };
        let name = Some(text(&whole["name"])).filter(|name| !name.is_empty());
        Ok(Object {
            name: name.unwrap_or_else(|| properties.class().unwrap_or_default().into()),
            middle: outline.as_ref().map_or(origin, Shape::middle),
            properties: properties.over(&layer.properties),
            tile: global_id.map(|id| id & ID_BITS),
            outline,
            collisions,
        })
    }

    /// A template counts its tile in a tileset of its own, which is the map's tileset of the same name.
    fn template(&mut self, file: &str) -> Result<&Value> {
        if !self.templates.contains_key(file) {
            let template = tree::parse_beside(self.source.path, file, self.source.resolver)?;
            let mut object = template["object"].clone();
            let tileset = list(&template, "tilesets").first().unwrap_or(&template["tileset"]);
            if let Some(first) =
                self.tilesets.first_id_of(&text(&tileset["source"])).filter(|_| !object["gid"].is_null())
            {
                object["gid"] = (real(&object["gid"]) - real(&tileset["firstgid"]) + f64::from(first)).into();
            }
            self.templates.insert(file.into(), object);
        }
        Ok(&self.templates[file])
    }

    /// The outline and the collision shapes of a tile object. Its picture is upright on the screen, on any map.
    fn tile_object(&self, object: &Value, origin: Point, tile: &Tile, global_id: u32) -> (Shape, Vec<Shape>) {
        let (own_size, collisions) = tile.flipped(global_id);
        let size = if size_of(object) == [0.0; 2] { own_size } else { size_of(object) };
        let alignment = match tile.alignment.as_str() {
            "" | "unspecified" if self.lattice.is_isometric() => "bottom",
            "" | "unspecified" => "bottomleft",
            stated => stated,
        };
        let share = |[low, high]: [&str; 2]| {
            0.5 + (f64::from(alignment.contains(high)) - f64::from(alignment.contains(low))) / 2.0
        };
        let anchor = [["left", "right"], ["top", "bottom"]].map(share);
        let placed = |corner: Point| {
            let on_screen = [0, 1]
                .map(|axis| ((corner[axis] + tile.offset[axis]) / own_size[axis].max(1.0) - anchor[axis]) * size[axis]);
            plus(origin, self.lattice.unprojected(turned(object, on_screen)))
        };
        (Shape::rectangle(own_size).mapped(placed), collisions.iter().map(|shape| shape.mapped(placed)).collect())
    }
}

/// Paints an object onto the map. In a layer that was asked for by its own name, a shape with no other meaning is a
/// wall.
pub(super) fn paint(
    canvas: &mut Canvas,
    layer: &Layer,
    objects: &[Object],
    is_named: bool,
    notes: &mut Vec<Message>,
) -> Result<()> {
    let mut meaningless = 0;
    for Object { outline, collisions, properties, tile, .. } in objects {
        let Some(outline) = outline else { continue };
        let is_unsaid = properties.is_wall().is_none();
        let named = canvas.named(*tile, properties);
        let meaning = match named {
            None if is_unsaid && !collisions.is_empty() => {
                collisions.iter().try_for_each(|shape| canvas.paint_shape(shape, WALL))?;
                continue;
            }
            None if is_named && is_unsaid => properties.cost()?.or(Some(WALL)),
            None => properties.meaning()?,
            named => named,
        };
        match meaning {
            Some(meaning) => canvas.paint_shape(outline, meaning)?,
            None => meaningless += usize::from(is_unsaid && tile.is_none()),
        }
    }
    if meaningless > 0 {
        let (shapes, name) = (counted(meaningless, "shape"), quoted(&layer.name));
        let note = Message::new(format_args!("ignored {shapes} of the layer {name}; to make walls of them, give "));
        notes.push(note.hint("layer", Setting::Text(layer.name.clone())));
    }
    Ok(())
}
