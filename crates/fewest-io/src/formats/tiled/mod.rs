//! Tiled maps, as TMX or JSON. A cell takes the meaning of its topmost tile that has one.

mod patches;
mod tiles;
mod tree;

use std::collections::HashMap;
use std::path::Path;

use fewest::Shape;
use fewest::internal::memory;
use serde_json::Value;

use super::Format;
use crate::error::{Error, Result, fail};
use crate::georeference::System;
use crate::legend::Meaning;
use crate::message::{Message, Setting, quoted};
use crate::numbers::size;
use crate::raster::Values;
use crate::text::trim;
use crate::{Georeference, Raster, ReadOptions, Resolver};
use patches::Patch;
use tree::{integer, text};

/// The four highest bits flip and turn a tile.
const ID_BITS: u32 = 0x0FFF_FFFF;
const NO_TILE: u32 = 0;

pub(super) fn recognises(text: &str) -> bool {
    let text = trim(text);
    ["<?xml", "<map", "<!"].iter().any(|start| text.starts_with(start))
        || text.strip_prefix('{').is_some_and(|rest| trim(rest).starts_with('"'))
}

pub(super) fn read(path: &Path, source: &str, options: &ReadOptions, resolver: &dyn Resolver) -> Result<Raster> {
    let map = tree::parse(source)?;
    let format = format_of(&map)?;
    let patches = patches::patches(&map, &options.layers)?;
    // Over all layers, so that a cell has the same name whichever are chosen.
    let frame = Frame::around(&patches)?;
    if format == Format::TiledHexagons && frame.top % 2 != 0 {
        fail!("hexagonal maps that begin on an odd row are not supported");
    }
    let mut canvas = Canvas::new(frame, tiles::meanings(path, &map, &options.legend, resolver)?)?;
    for patch in patches.iter().filter(|patch| patch.is_chosen) {
        canvas.paint(patch)?;
    }

    let mut warnings = Vec::new();
    if !canvas.has_meaning {
        let advice = Message::new("no tile is a wall or has a cost; name some, as in ");
        warnings.push(advice.hint("legend", Setting::Text("12=wall,water=5".into())));
    }
    if (frame.top, frame.left) != (0, 0) {
        warnings.push(Message::new(format_args!("cell 0,0 is the tile at x={}, y={}", frame.left, frame.top)));
    }
    let mut raster = Raster::new(format, frame.shape, canvas.into_values()?);
    raster.info.warnings = warnings;
    raster.info.georeference = frame.georeference(&map)?;
    Ok(raster)
}

fn format_of(map: &Value) -> Result<Format> {
    let shifts_odd_rows = map["staggeraxis"] == "y" && map["staggerindex"] == "odd";
    match &*text(&map["orientation"]) {
        "orthogonal" | "isometric" => Ok(Format::Tiled),
        "hexagonal" if shifts_odd_rows => Ok(Format::TiledHexagons),
        "hexagonal" => fail!("hexagonal maps are supported only with stagger axis y and stagger index odd"),
        "" => fail!("this is not a Tiled map: it has no orientation"),
        other => fail!("the orientation {} is not supported", quoted(other)),
    }
}

/// The tiles that are cells of the map.
#[derive(Clone, Copy)]
struct Frame {
    top: i64,
    left: i64,
    shape: Shape,
}

impl Frame {
    fn around(patches: &[Patch]) -> Result<Self> {
        if patches.is_empty() {
            fail!("the map has no tiles");
        }
        let top = patches.iter().map(|patch| patch.top).fold(i64::MAX, i64::min);
        let left = patches.iter().map(|patch| patch.left).fold(i64::MAX, i64::min);
        let bottom = patches.iter().map(|patch| patch.top + patch.shape.rows() as i64).fold(top, i64::max);
        let right = patches.iter().map(|patch| patch.left + patch.shape.cols() as i64).fold(left, i64::max);
        Ok(Self { top, left, shape: Shape::from((size(bottom - top), size(right - left))).check()? })
    }

    /// World points are pixels, but a step is still 1.
    fn georeference(self, map: &Value) -> Result<Option<Georeference>> {
        let (Ok(wide), Ok(tall)) = (integer(map, "tilewidth"), integer(map, "tileheight")) else { return Ok(None) };
        if map["orientation"] != "orthogonal" {
            return Ok(None);
        }
        let transform = [self.left * wide, wide, 0, self.top * tall, 0, tall].map(|term| term as f64);
        let mut world = Georeference::new(self.shape, transform, System::default())?;
        world.spacing = [1.0; 2];
        Ok(Some(world))
    }
}

/// The code of each cell's meaning, as layer after layer is laid over it.
struct Canvas {
    frame: Frame,
    /// Empty until a layer has proved to be there.
    codes: Vec<u16>,
    meanings: Vec<Meaning>,
    code_of_tile: HashMap<u32, u16>,
    has_meaning: bool,
}

impl Canvas {
    /// The codes of a tile with no meaning, and of no tile at all.
    const PLAIN: u16 = 0;
    const EMPTY: u16 = 1;

    fn new(frame: Frame, mut of_tile: HashMap<u32, Meaning>) -> Result<Self> {
        let plain = Meaning::Cost(1.0);
        let empty = of_tile.remove(&NO_TILE).unwrap_or(plain);
        let mut meanings = vec![plain, empty];
        let mut code_of_tile = HashMap::new();
        for (id, meaning) in of_tile {
            let code =
                meanings.len().try_into().map_err(|_| Error::too_large("more than 65,534 tiles have a meaning"))?;
            code_of_tile.insert(id, code);
            meanings.push(meaning);
        }
        Ok(Self { frame, codes: Vec::new(), meanings, code_of_tile, has_meaning: empty != plain })
    }

    fn paint(&mut self, patch: &Patch) -> Result<()> {
        let Frame { top, left, shape } = self.frame;
        let ids = patch.ids()?;
        memory::grow(&mut self.codes, shape.cells(), Self::EMPTY)?;
        for (row, ids) in ids.chunks(patch.shape.cols()).enumerate() {
            let start = (row + (patch.top - top) as usize) * shape.cols() + (patch.left - left) as usize;
            for (code, id) in self.codes[start..].iter_mut().zip(ids).filter(|(_, id)| **id != NO_TILE) {
                if let Some(&meaningful) = self.code_of_tile.get(&(id & ID_BITS)) {
                    *code = meaningful;
                    self.has_meaning = true;
                } else if *code == Self::EMPTY {
                    *code = Self::PLAIN;
                }
            }
        }
        Ok(())
    }

    fn into_values(mut self) -> Result<Values> {
        memory::grow(&mut self.codes, self.frame.shape.cells(), Self::EMPTY)?;
        Ok(Values::Classes { codes: self.codes, meanings: self.meanings })
    }
}
