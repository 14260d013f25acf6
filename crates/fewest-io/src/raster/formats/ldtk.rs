//! LDtk projects and levels (JSON schema 1.5): IntGrid layers as cells, and entities as places.

use std::ops::RangeInclusive;

use fewest::Shape;
use fewest::internal::memory;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json_tree::{self, integer, list, real, text};
use super::tiled::properties::names_walls;
use super::{Format, Source};
use crate::error::message::{Message, Setting, listed, quoted};
use crate::error::{Result, fail, refuse};
use crate::raster::Values;
use crate::raster::legend::lookup::{Lookup, integer_span};
use crate::raster::legend::{Classes, Meaning, Other, WALL};
use crate::{Georeference, Raster};

const EMPTY: u32 = 0;

pub(super) fn recognises(text: &str) -> bool {
    crate::text::trim(text).starts_with('{')
        && ["\"jsonVersion\"", "\"layerInstances\""].iter().any(|key| text.contains(key))
}

pub(super) fn read(source: Source, file: &str) -> Result<Raster> {
    let project = json_tree::parse(file)?;
    let mut level = chosen_level(&project, source.options.level.as_deref())?;
    let external;
    if let Some(name) = level["externalRelPath"].as_str().filter(|_| level["layerInstances"].is_null()) {
        let path = source.path.with_file_name(name);
        let bytes = source.resolver.read(&path)?;
        external = json_tree::parse(&crate::text::decode(&bytes)).map_err(|error| error.in_file(path.display()))?;
        level = &external;
    }
    let read_layer = |tree| {
        Layer::read(tree, &project).map_err(|error| error.about(format_args!("layer {}", quoted(&name_of(tree)))))
    };
    let layers: Vec<Layer> =
        chosen_layers(level, &source.options.layers)?.into_iter().map(read_layer).collect::<Result<_>>()?;
    let Some(finest) = layers.iter().min_by(|a, b| a.grid_size.total_cmp(&b.grid_size)) else {
        fail!("the level has no IntGrid layer")
    };
    let shape = finest.world.shape;

    let legend = source.options.legend.lookup(|name| Ok(Key { name, values: integer_span(name) }))?;
    let mut meanings =
        Meanings { legend, known: FxHashMap::default(), other: source.options.legend.other, left_out: Vec::new() };
    let mut classes = Classes::default();
    let mut codes = memory::with_capacity(shape.cells())?;
    for centre in (0..shape.cells()).map(|index| finest.world.point(shape.cell(index))) {
        // The topmost layer comes first.
        let filled = layers.iter().enumerate().filter_map(|(index, layer)| Some((index, layer.value_at(centre)?)));
        let mut tried = filled.map(|(index, value)| meanings.of(index, &layers[index], value)).peekable();
        let meaning = if tried.peek().is_some() { tried.flatten().next() } else { meanings.of(0, &layers[0], EMPTY) };
        codes.push(classes.code(meaning.unwrap_or(Meaning::Cost(1.0)))?);
    }
    let mut raster = Raster::new(Format::Ldtk, shape, Values::Classes { codes, meanings: classes.meanings });
    raster.info.warnings.extend(meanings.finish()?);
    raster.info.named = entities(level).filter_map(|(name, at)| Some((name, finest.world.cell(at).ok()?))).collect();
    raster.info.georeference = Some(finest.world.clone());
    Ok(raster)
}

fn name_of(tree: &Value) -> String {
    text(tree.get("__identifier").unwrap_or(&tree["identifier"]))
}

fn chosen_level<'a>(project: &'a Value, wanted: Option<&str>) -> Result<&'a Value> {
    let worlds = list(project, "worlds").iter().chain([project]);
    let mut levels: Vec<&Value> = worlds.flat_map(|world| list(world, "levels")).collect();
    levels.extend(project["layerInstances"].is_array().then_some(project));
    let names = listed(levels.iter().map(|level| name_of(level)));
    levels.retain(|level| wanted.is_none_or(|name| name_of(level) == name || level["iid"] == name));
    match (&levels[..], wanted) {
        (&[level], _) => Ok(level),
        ([], None) => fail!("the project has no level"),
        ([], Some(name)) => refuse!("there is no level {}; the levels are: {names}", quoted(name)),
        (_, Some(name)) => refuse!("several worlds have a level {}; give its iid", quoted(name)),
        (_, None) => Err(choose_among("levels", &names, "level")),
    }
}

/// Each layer numbers its values in its own way, so several are not mixed unless that is asked.
fn chosen_layers<'a>(level: &'a Value, wanted: &[String]) -> Result<Vec<&'a Value>> {
    let mut layers: Vec<&Value> =
        list(level, "layerInstances").iter().filter(|layer| layer["__type"] == "IntGrid").collect();
    let names = listed(layers.iter().map(|layer| name_of(layer)));
    if let Some(name) = wanted.iter().find(|&name| layers.iter().all(|layer| name_of(layer) != *name)) {
        refuse!("there is no IntGrid layer {}; the layers are: {names}", quoted(name));
    } else if wanted.is_empty() && layers.len() > 1 {
        return Err(choose_among("IntGrid layers", &names, "layer"));
    }
    layers.retain(|layer| wanted.is_empty() || wanted.contains(&name_of(layer)));
    Ok(layers)
}

fn choose_among(kind: &str, names: &str, option: &'static str) -> crate::Error {
    Message::new(format_args!("it has the {kind} {names}; choose with ")).hint(option, Setting::Any).into()
}

fn offset_of(layer: &Value) -> [f64; 2] {
    ["__pxTotalOffsetX", "__pxTotalOffsetY"].map(|name| real(&layer[name]))
}

/// The name of each entity, and a point in the level's pixels within the cell of its pivot.
fn entities(level: &Value) -> impl Iterator<Item = (String, [f64; 2])> {
    list(level, "layerInstances").iter().flat_map(|layer| {
        list(layer, "entityInstances").iter().map(|entity| {
            let middle = |(axis, side): (usize, &str)| {
                let cell_size = layer["__gridSize"].as_f64().unwrap_or(f64::INFINITY);
                let inward = (0.5 - real(&entity["__pivot"][axis])) * real(&entity[side]).min(cell_size);
                offset_of(layer)[axis] + real(&entity["px"][axis]) + inward
            };
            (name_of(entity), [(0, "width"), (1, "height")].map(middle))
        })
    })
}

struct Layer<'a> {
    name: String,
    grid_size: f64,
    world: Georeference,
    values: Vec<u32>,
    /// What the project says of its values.
    definitions: &'a [Value],
}

impl<'a> Layer<'a> {
    fn read(tree: &Value, project: &'a Value) -> Result<Self> {
        let side = |name| integer(tree, name).map(|side| side.max(0) as usize);
        let shape = Shape::from((side("__cHei")?, side("__cWid")?)).check()?;
        let grid_size = integer(tree, "__gridSize")? as f64;
        let [left, top] = offset_of(tree);
        let Some(values) = tree["intGridCsv"].as_str() else {
            fail!("it has no intGridCsv; save it with a newer LDtk")
        };
        let definition = list(&project["defs"], "layers").iter().find(|layer| layer["uid"] == tree["layerDefUid"]);
        Ok(Self {
            name: name_of(tree),
            grid_size,
            world: Georeference::of_pixels(shape, [left, grid_size, 0.0, top, 0.0, grid_size])?,
            values: json_tree::ids(values, shape)?,
            definitions: definition.map_or(&[], |layer| list(layer, "intGridValues")),
        })
    }

    /// `None` where it is empty.
    fn value_at(&self, point: [f64; 2]) -> Option<u32> {
        let shape = self.world.shape;
        let [row, col] = self.world.position_of(point).map(|axis| usize::try_from((axis + 0.5).floor() as i64));
        let (row, col) = row.ok().zip(col.ok()).filter(|&(row, col)| row < shape.rows() && col < shape.cols())?;
        Some(self.values[row * shape.cols() + col]).filter(|&value| value != EMPTY)
    }
}

struct Key<'a> {
    name: &'a str,
    values: Option<RangeInclusive<u32>>,
}

struct Meanings<'a> {
    legend: Lookup<'a, Key<'a>>,
    /// The meanings found so far, by layer and value.
    known: FxHashMap<(usize, u32), Option<Meaning>>,
    other: Option<Other>,
    left_out: Vec<String>,
}

impl Meanings<'_> {
    fn of(&mut self, index: usize, layer: &Layer, value: u32) -> Option<Meaning> {
        *self.known.entry((index, value)).or_insert_with(|| {
            let name = layer.definitions.iter().find(|definition| definition["value"] == value).map(name_of);
            let name = name.filter(|name| !name.is_empty());
            let in_full = format!("{}:{value}", layer.name);
            let named = self.legend.find(|key| match &key.values {
                Some(values) => values.contains(&value),
                None => Some(key.name) == name.as_deref() || key.name == in_full,
            });
            let is_wall = value != EMPTY && names_walls(name.as_ref().unwrap_or(&layer.name));
            match named.or(is_wall.then_some(WALL)) {
                None if value != EMPTY => {
                    if self.other.is_none() {
                        self.left_out.push(name.map_or(value.to_string(), |name| format!("{value} ({name})")));
                    }
                    self.other.map(|other| other.meaning().unwrap_or(Meaning::Cost(value.into())))
                }
                meaning => meaning,
            }
        })
    }

    /// Refuses the values that have no meaning, and returns any note.
    fn finish(self) -> Result<Option<Message>> {
        if self.left_out.is_empty() {
            return Ok(self.legend.unmatched_warning());
        }
        let cause = Message::new(format_args!(
            "cells that hold {} could be walls or floor: name each in a legend, or all at once with ",
            listed(&self.left_out)
        ));
        let choice = |meaning: &str| Setting::Text(format!("other={meaning}"));
        Err(cause.hint("legend", choice("wall")).then(" or ").hint("legend", choice("1")).refusal())
    }
}
