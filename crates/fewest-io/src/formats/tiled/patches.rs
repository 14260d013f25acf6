//! The tile layers of a Tiled map, as rectangles of ids.

use std::io::Read;

use base64::Engine;
use fewest::Shape;
use fewest::internal::memory;
use serde_json::Value;

use super::tree::{integer, list, text};
use crate::error::{Error, Result, fail, refuse};
use crate::message::quoted;
use crate::text::{is_space, trim};

/// A rectangle of tiles: a finite layer, or a chunk of an infinite one.
pub(super) struct Patch<'a> {
    layer: &'a Value,
    data: &'a Value,
    pub top: i64,
    pub left: i64,
    pub shape: Shape,
    pub is_chosen: bool,
}

struct Layer<'a> {
    tree: &'a Value,
    /// It, or a group that it is in, was asked for.
    is_chosen: bool,
}

/// Those of all tile layers, from the bottom up. With none `wanted`, all are chosen.
pub(super) fn patches<'a>(map: &'a Value, wanted: &[String]) -> Result<Vec<Patch<'a>>> {
    let mut layers = Vec::new();
    find_layers(&Layer { tree: map, is_chosen: wanted.is_empty() }, wanted, &mut layers);
    layers.retain(|layer| has_tiles(layer.tree) || layer.tree["layers"].is_array());
    let names: Vec<String> = layers.iter().map(|layer| text(&layer.tree["name"])).collect();
    if let Some(name) = wanted.iter().find(|name| !names.contains(name)) {
        refuse!("there is no tile layer {}; the layers are: {}", quoted(name), names.join(", "));
    }
    let is_infinite = ["1", "true"].contains(&&*text(&map["infinite"]));
    let mut patches = Vec::new();
    for layer in layers.iter().filter(|layer| has_tiles(layer.tree)) {
        if is_infinite {
            for chunk in list(layer.tree, "chunks") {
                patches.push(Patch {
                    top: integer(chunk, "y")?,
                    left: integer(chunk, "x")?,
                    ..Patch::new(layer, chunk)?
                });
            }
        } else {
            patches.push(Patch::new(layer, layer.tree)?);
        }
    }
    Ok(patches)
}

fn has_tiles(layer: &Value) -> bool {
    layer["type"] == "tilelayer"
}

fn find_layers<'a>(parent: &Layer<'a>, wanted: &[String], found: &mut Vec<Layer<'a>>) {
    for tree in list(parent.tree, "layers") {
        let is_chosen = parent.is_chosen || wanted.contains(&text(&tree["name"]));
        found.push(Layer { tree, is_chosen });
        find_layers(&Layer { tree, is_chosen }, wanted, found);
    }
}

impl<'a> Patch<'a> {
    fn new(layer: &Layer<'a>, part: &'a Value) -> Result<Self> {
        let side = |name| integer(part, name).map(|side| side.max(0) as usize);
        let shape = Shape::from((side("height")?, side("width")?)).check()?;
        Ok(Self { layer: layer.tree, data: &part["data"], top: 0, left: 0, shape, is_chosen: layer.is_chosen })
    }

    /// In row-major order.
    pub fn ids(&self) -> Result<Vec<u32>> {
        self.decode().map_err(|error| error.about(format_args!("layer {}", quoted(&text(&self.layer["name"])))))
    }

    fn decode(&self) -> Result<Vec<u32>> {
        let id = |word: &str| {
            trim(word).parse().map_err(|_| Error::new(format_args!("{} is not a tile id", quoted(trim(word)))))
        };
        let ids: Vec<u32> = match (self.data, &*text(&self.layer["encoding"])) {
            (Value::Array(ids), _) => ids.iter().map(|value| id(&text(value))).collect::<Result<_>>()?,
            (Value::String(data), "csv") => {
                trim(data).trim_end_matches(',').split(',').map(id).collect::<Result<_>>()?
            }
            (Value::String(data), "base64") => {
                memory::collect(self.unpack(data)?.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)))?
            }
            (_, "") => fail!("it has no data"),
            (_, other) => fail!("the encoding {} is not supported", quoted(other)),
        };
        if ids.len() != self.shape.cells() {
            fail!(
                "it should hold {} tiles, but holds {}",
                self.shape,
                if ids.len() < self.shape.cells() { "fewer" } else { "more" }
            );
        }
        Ok(ids)
    }

    fn unpack(&self, data: &str) -> Result<Vec<u8>> {
        let damaged = |error: &dyn std::fmt::Display| Error::new(format_args!("its data is damaged: {error}"));
        let packed =
            base64::prelude::BASE64_STANDARD.decode(data.replace(is_space, "")).map_err(|error| damaged(&error))?;
        let reader: Box<dyn Read> = match &*text(&self.layer["compression"]) {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            other => fail!("the compression {} is not supported; save with zlib, gzip or CSV", quoted(other)),
        };
        // One tile too many shows that there are too many, without unpacking them.
        let mut bytes = Vec::new();
        match reader.take(4 * (self.shape.cells() as u64 + 1)).read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => Err(error.into()),
            Err(error) => Err(damaged(&error)),
        }
    }
}
