//! The layers of a Tiled map, and the rectangles of ids that those of tiles hold.

use std::io::Read;

use base64::Engine;
use fewest::Shape;
use fewest::internal::memory;
use serde_json::Value;

use super::lattice::Frame;
use super::properties::Properties;
use super::shapes::Point;
use crate::error::message::quoted;
use crate::error::{Error, Result, fail, refuse};
use crate::raster::formats::json_tree::{self, integer, list, real, text};
use crate::text::{is_space, trim};

pub(super) struct Layer<'a> {
    pub tree: &'a Value,
    pub name: String,
    /// Whether this layer, or a group that it is in, was asked for; or none was.
    pub is_chosen: bool,
    /// The layer's properties and offset include those of its groups.
    pub properties: Properties,
    pub offset: Point,
}

/// A finite layer, or a chunk of an infinite one.
pub(super) struct Patch<'a> {
    layer: &'a Value,
    data: &'a Value,
    pub frame: Frame,
}

/// The map's layers, from the bottom up.
pub(super) fn layers<'a>(map: &'a Value, wanted: &[String]) -> Result<Vec<Layer<'a>>> {
    let root = Layer {
        tree: map,
        name: String::new(),
        is_chosen: wanted.is_empty(),
        properties: Properties::default(),
        offset: [0.0; 2],
    };
    let mut layers = Vec::new();
    root.find_layers(wanted, &mut layers);
    layers.retain(|layer| layer.tree["type"] != "imagelayer");
    let names: Vec<&str> = layers.iter().map(|layer| layer.name.as_str()).collect();
    if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        refuse!("there is no layer {}; the layers are: {}", quoted(name), names.join(", "));
    }
    Ok(layers)
}

impl<'a> Layer<'a> {
    fn find_layers(&self, wanted: &[String], found: &mut Vec<Self>) {
        for tree in list(self.tree, "layers") {
            let name = text(&tree["name"]);
            let layer = Self {
                is_chosen: self.is_chosen || wanted.contains(&name),
                properties: Properties::of(tree).of_layer(&name).over(&self.properties),
                offset: [self.offset[0] + real(&tree["offsetx"]), self.offset[1] + real(&tree["offsety"])],
                tree,
                name,
            };
            let place = found.len();
            layer.find_layers(wanted, found);
            found.insert(place, layer);
        }
    }

    pub fn patches(&self, map: &Value) -> Result<Vec<Patch<'a>>> {
        let patch = |part: &'a Value, first| {
            let side = |name| integer(part, name).map(|side| side.max(0) as usize);
            let shape = Shape::from((side("height")?, side("width")?)).check()?;
            Ok(Patch { layer: self.tree, data: &part["data"], frame: Frame { first, shape } })
        };
        let chunk = |chunk| patch(chunk, [integer(chunk, "x")?, integer(chunk, "y")?]);
        match &*text(&map["infinite"]) {
            _ if self.tree["type"] != "tilelayer" => Ok(Vec::new()),
            "1" | "true" => list(self.tree, "chunks").iter().map(chunk).collect(),
            _ => Ok(vec![patch(self.tree, [0; 2])?]),
        }
    }
}

impl Patch<'_> {
    /// The layer's tile ids, in row-major order.
    pub fn ids(&self) -> Result<Vec<u32>> {
        let shape = self.frame.shape;
        let Some(data) = self.data.as_str().map(trim) else { fail!("it has no data") };
        match &*text(&self.layer["encoding"]) {
            encoding if encoding == "csv" || data.starts_with('[') => json_tree::ids(data, shape),
            "base64" => {
                let ids = memory::collect(self.unpack(data)?.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)))?;
                json_tree::check_count(ids, shape)
            }
            "" => fail!("it has no data"),
            other => fail!("the encoding {} is not supported", quoted(other)),
        }
    }

    fn unpack(&self, data: &str) -> Result<Vec<u8>> {
        let damaged = |error: &dyn std::fmt::Display| Error::new(format_args!("its data is damaged: {error}"));
        let packed =
            base64::prelude::BASE64_STANDARD.decode(data.replace(is_space, "")).map_err(|error| damaged(&error))?;
        let reader: Box<dyn Read> = match &*text(&self.layer["compression"]) {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?),
            other => fail!("the compression {} is not supported; save with zlib, gzip, zstd or CSV", quoted(other)),
        };
        // One tile too many shows that there are too many, without unpacking them.
        let mut bytes = Vec::new();
        match reader.take(4 * (self.frame.shape.cells() as u64 + 1)).read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => Err(error.into()),
            Err(error) => Err(damaged(&error)),
        }
    }
}
