//! What the tilesets of a Tiled map say of their tiles.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::properties::{Key, Properties};
use super::shapes::{Point, Shape};
use super::tree;
use crate::error::message::{Message, quoted};
use crate::error::{Result, fail};
use crate::raster::formats::Source;
use crate::raster::formats::json_tree::{integer, list, real};
use crate::raster::legend::{Meaning, WALL};

/// What a legend calls the tiles whose collision shapes make them walls.
const SHAPE: &str = "shape";

#[derive(Default)]
pub(super) struct Tile {
    pub properties: Properties,
    pub meaning: Option<Meaning>,
    /// The tile has collision shapes, but none covers its centre.
    pub is_grazed: bool,
}

/// By global id. `cell_size` is that of the map's tiles.
pub(super) fn tiles(
    source: Source,
    map: &Value,
    cell_size: Point,
    warnings: &mut Vec<Message>,
) -> Result<FxHashMap<u32, Tile>> {
    let entries = &source.options.legend.entries;
    let legend_has_ids_alone =
        !entries.is_empty() && entries.iter().all(|(name, _)| matches!(Key::parse(name), Key::Ids(_)));
    let mut tiles = FxHashMap::default();
    for reference in list(map, "tilesets") {
        let external = match reference["source"]
            .as_str()
            .map(|name| (name, tree::parse_beside(source.path, name, source.resolver)))
        {
            Some((name, Err(error)))
                if legend_has_ids_alone && error.io_kind() == Some(std::io::ErrorKind::NotFound) =>
            {
                let words =
                    format!("the tileset {} is missing, so only the legend gives its tiles a meaning", quoted(name));
                warnings.push(Message::new(words));
                continue;
            }
            Some((_, read)) => Some(read?),
            None => None,
        };
        let tileset = external.as_ref().unwrap_or(reference);
        if tileset["tileproperties"].is_object() {
            fail!("JSON from before Tiled 1.2 is not supported; save it again with a newer Tiled");
        }
        for tile in list(tileset, "tiles") {
            let id = (integer(reference, "firstgid")? + integer(tile, "id")?) as u32;
            let read = Tile::read(tile, centre_of_cell(tile, tileset, cell_size));
            tiles.insert(id, read.map_err(|error| error.about(format_args!("tile {id}")))?);
        }
    }
    Ok(tiles)
}

/// In a tile's own pixels. A tile that is larger than its cell stands on the cell's lower left corner.
fn centre_of_cell(tile: &Value, tileset: &Value, [wide, tall]: Point) -> Point {
    let heights = [&tile["height"], &tile["imageheight"], &tile["image"]["height"], &tileset["tileheight"]];
    let height = heights.into_iter().map(real).find(|&height| height > 0.0).unwrap_or(tall);
    let [right, down] = ["x", "y"].map(|axis| real(&tileset["tileoffset"][axis]));
    [wide / 2.0 - right, height - tall / 2.0 - down]
}

impl Tile {
    fn read(tree: &Value, centre: Point) -> Result<Self> {
        let properties = Properties::of(tree);
        let shapes: Vec<Shape> =
            list(&tree["objectgroup"], "objects").iter().map(Shape::of).filter(|shape| !shape.is_mark()).collect();
        let shapes_count = properties.is_wall().is_none() && !shapes.is_empty();
        if shapes_count && shapes.iter().any(|shape| shape.covers(centre)) {
            return Ok(Self { properties: properties.with_flag(SHAPE), meaning: Some(WALL), is_grazed: false });
        }
        Ok(Self { meaning: properties.meaning()?, properties, is_grazed: shapes_count })
    }
}
