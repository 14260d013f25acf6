//! Tiled maps, as TMX or JSON. A cell takes the meaning of its topmost tile or shape that has one.

mod canvas;
mod lattice;
mod layers;
mod objects;
pub(super) mod properties;
mod shapes;
mod tilesets;
mod tree;

use fewest::Shape;
use serde_json::Value;

use super::json_tree::integer;
use super::{Format, Source};
use crate::Raster;
use crate::error::message::{Message, quoted};
use crate::error::{Error, Result, fail, refuse};
use crate::text::numbers::size;
use crate::text::trim;
use canvas::Canvas;
use lattice::{Frame, Lattice};
use layers::Patch;
use objects::ObjectReader;
use properties::{Key, Properties};
use tilesets::Tilesets;

/// The most cells that may lie between the chunks of an infinite map. They take memory, and no room in its file.
const MOST_EMPTY_CELLS: usize = 100_000_000;

pub(super) fn recognises(text: &str) -> bool {
    let text = trim(text);
    ["<?xml", "<map", "<!"].iter().any(|start| text.starts_with(start))
        || text.strip_prefix('{').is_some_and(|rest| trim(rest).starts_with('"'))
}

pub(super) fn read(source: Source, text: &str) -> Result<Raster> {
    let map = tree::parse(text)?;
    let lattice = Lattice::of(&map)?;
    let layers = layers::layers(&map, &source.options.layers)?;
    let patches: Vec<Vec<Patch>> = layers.iter().map(|layer| layer.patches(&map)).collect::<Result<_>>()?;
    // Over all layers, so that a cell has the same name whichever are chosen.
    let frame = frame_around(patches.iter().flatten().map(|patch| patch.frame), &map)?;
    let in_patches = patches.iter().flatten().map(|patch| patch.frame.shape.cells()).fold(0, usize::saturating_add);
    if frame.shape.cells().saturating_sub(in_patches) > MOST_EMPTY_CELLS {
        return Err(Error::too_large(format_args!(
            "it spans {} cells, which is past the limit of 10^8 cells with no tile",
            frame.shape
        )));
    }

    let mut warnings = Vec::new();
    let tilesets = Tilesets::read(source, &map, lattice.tile_size, &mut warnings)?;
    let mut reader = ObjectReader { source, lattice, tilesets: &tilesets, templates: Default::default() };
    let objects: Vec<_> = layers.iter().map(|layer| reader.objects(layer)).collect::<Result<_>>()?;
    let of_layers = layers.iter().map(|layer| &layer.properties);
    let all_properties: Vec<&Properties> = tilesets
        .properties()
        .chain(of_layers)
        .chain(objects.iter().flatten().map(|object| &object.properties))
        .collect();
    let legend = source.options.legend.lookup(|name| match Key::parse(name) {
        key @ Key::Words(_) if !all_properties.iter().any(|properties| key.matches(None, properties)) => {
            refuse!("the legend names {}, which is no tile id, and no tile has it as a property or class", quoted(name))
        }
        key => Ok(key),
    })?;

    let mut canvas = Canvas::new(lattice, frame, &tilesets, legend);
    for ((layer, patches), objects) in
        layers.iter().zip(&patches).zip(&objects).filter(|((layer, _), _)| layer.is_chosen)
    {
        let is_named = source.options.layers.contains(&layer.name);
        let painted = canvas.paint_tiles(layer, patches);
        let painted = painted.and_then(|()| objects::paint(&mut canvas, layer, objects, is_named, &mut warnings));
        painted.map_err(|error| error.about(format_args!("layer {}", quoted(&layer.name))))?;
    }
    let (values, fences) = canvas.finish(&mut warnings)?;
    let mut raster = Raster::new(Format::Tiled, frame.shape, values);
    raster.info.fences.between_rooms = fences;
    let [left, top] = frame.first;
    if (left, top) != (0, 0) {
        warnings.push(Message::new(format_args!("cell 0,0 is the tile at x={left}, y={top}")));
    }
    let with_names = objects.into_iter().flatten().filter(|object| !object.name.is_empty());
    raster.info.named =
        with_names.filter_map(|object| Some((object.name, frame.cell(lattice.tile_at(object.middle))?))).collect();
    raster.info.warnings = warnings;
    raster.info.moves = lattice.moves(frame);
    raster.info.georeference = lattice.georeference(frame)?;
    Ok(raster)
}

/// A map of objects alone has the size that it states.
fn frame_around(frames: impl Iterator<Item = Frame>, map: &Value) -> Result<Frame> {
    let join = |[first, last]: [[i64; 2]; 2], [other_first, other_last]: [[i64; 2]; 2]| {
        [[0, 1].map(|axis| first[axis].min(other_first[axis])), [0, 1].map(|axis| last[axis].max(other_last[axis]))]
    };
    let metadata = || Some([[0; 2], [integer(map, "width").ok()? - 1, integer(map, "height").ok()? - 1]]);
    let Some([first, last]) = frames.map(|frame| [frame.first, frame.last()]).reduce(join).or_else(metadata) else {
        fail!("the map has no tiles")
    };
    let [cols, rows] = [0, 1].map(|axis| size((last[axis] - first[axis] + 1).max(0)));
    Ok(Frame { first, shape: Shape::from((rows, cols)).check()? })
}
