//! What the tilesets of a Tiled map say of their tiles.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::properties::{Key, Properties};
use super::shapes::{Point, Shape};
use super::tree;
use crate::error::message::{Message, quoted};
use crate::error::{Result, fail};
use crate::raster::formats::Source;
use crate::raster::formats::json_tree::{integer, list, real, text};

/// What a legend calls the tiles that have collision shapes.
const SHAPE: &str = "shape";
/// The highest bits of a global id flip its tile.
const FLIPS_X: u32 = 1 << 31;
const FLIPS_Y: u32 = 1 << 30;
const SWAPS_AXES: u32 = 1 << 29;
pub(super) const ID_BITS: u32 = 0x0FFF_FFFF;

/// What one tile, or every tile of a tileset, is like.
#[derive(Clone, Default)]
pub(super) struct Tile {
    pub properties: Properties,
    /// The collision shapes, in the tile's own pixels.
    pub shapes: Vec<Shape>,
    pub size: Point,
    /// How far its picture is drawn from where it stands.
    pub offset: Point,
    /// Which point of it a tile object stands on, such as `bottomleft`.
    pub alignment: String,
}

#[derive(Default)]
pub(super) struct Tilesets {
    /// The tiles that have anything of their own, by global id.
    tiles: FxHashMap<u32, Tile>,
    /// Each tileset's first global id, and what its other tiles are like.
    plain: Vec<(u32, Tile)>,
    /// The first global id of each external tileset, by its file name.
    files: FxHashMap<String, u32>,
    unknown: Tile,
}

impl Tilesets {
    /// `cell_size` is that of the map's tiles.
    pub fn read(source: Source, map: &Value, cell_size: Point, notes: &mut Vec<Message>) -> Result<Self> {
        let entries = &source.options.legend.entries;
        let legend_has_ids_alone =
            !entries.is_empty() && entries.iter().all(|(name, _)| matches!(Key::parse(name), Key::Ids(_)));
        let mut this = Self { unknown: Tile { size: cell_size, ..Tile::default() }, ..Self::default() };
        for reference in list(map, "tilesets") {
            let name = reference["source"].as_str();
            match name.map(|name| tree::parse_beside(source.path, name, source.resolver)).transpose() {
                Ok(external) => this.add(reference, external.as_ref().unwrap_or(reference))?,
                Err(error) if legend_has_ids_alone && error.io_kind() == Some(std::io::ErrorKind::NotFound) => {
                    let name = quoted(name.unwrap_or_default());
                    notes.push(Message::new(format_args!(
                        "the tileset {name} is missing, so only the legend gives its tiles a meaning"
                    )));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(this)
    }

    fn add(&mut self, reference: &Value, tileset: &Value) -> Result<()> {
        if tileset["tileproperties"].is_object() {
            fail!("JSON from before Tiled 1.2 is not supported; save it again with a newer Tiled");
        }
        let first_stated =
            |sizes: &[&Value], usual| sizes.iter().map(|size| real(size)).find(|&size| size > 0.0).unwrap_or(usual);
        let first = integer(reference, "firstgid").unwrap_or(1) as u32;
        let plain = Tile {
            size: [(0, "tilewidth"), (1, "tileheight")]
                .map(|(axis, side)| first_stated(&[&tileset[side]], self.unknown.size[axis])),
            offset: ["x", "y"].map(|axis| real(&tileset["tileoffset"][axis])),
            alignment: text(&tileset["objectalignment"]),
            ..Tile::default()
        };
        for tree in list(tileset, "tiles") {
            let own_size = |(axis, side): (usize, &str)| {
                first_stated(&[&tree[side], &tree[format!("image{side}")], &tree["image"][side]], plain.size[axis])
            };
            let mut tile = Tile {
                properties: Properties::of(tree),
                size: [(0, "width"), (1, "height")].map(own_size),
                ..plain.clone()
            };
            if tile.properties.is_wall().is_none() {
                tile.shapes = list(&tree["objectgroup"], "objects").iter().filter_map(Shape::of).collect();
            }
            if !tile.shapes.is_empty() {
                tile.properties = tile.properties.with_flag(SHAPE);
            }
            self.tiles.insert(first.wrapping_add(integer(tree, "id")? as u32), tile);
        }
        self.plain.push((first, plain));
        self.files.insert(file_name(&text(&reference["source"])).into(), first);
        Ok(())
    }

    pub fn tile(&self, global_id: u32) -> &Tile {
        let id = global_id & ID_BITS;
        let of_tileset = || self.plain.iter().filter(|(first, _)| *first <= id).max_by_key(|(first, _)| *first);
        self.tiles.get(&id).or_else(|| of_tileset().map(|(_, tile)| tile)).unwrap_or(&self.unknown)
    }

    pub fn first_id_of(&self, path: &str) -> Option<u32> {
        self.files.get(file_name(path)).copied()
    }

    pub fn properties(&self) -> impl Iterator<Item = &Properties> {
        self.tiles.values().map(|tile| &tile.properties)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

impl Tile {
    /// The size of its picture, and its collision shapes, once the bits of a global id have flipped them.
    pub fn flipped(&self, global_id: u32) -> (Point, Vec<Shape>) {
        let swapped = |[x, y]: Point| if global_id & SWAPS_AXES == 0 { [x, y] } else { [y, x] };
        let size = swapped(self.size);
        let flipped = |corner: Point| {
            let corner = swapped(corner);
            [(0, FLIPS_X), (1, FLIPS_Y)]
                .map(|(axis, bit)| if global_id & bit == 0 { corner[axis] } else { size[axis] - corner[axis] })
        };
        (size, self.shapes.iter().map(|shape| shape.mapped(flipped)).collect())
    }
}
