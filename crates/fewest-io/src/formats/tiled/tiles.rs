//! What each tile of a Tiled map means, by the legend or by its own properties.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::tree::{self, integer, list, text};
use crate::error::{Result, fail, refuse};
use crate::legend::{Meaning, WALL};
use crate::message::quoted;
use crate::{Legend, Resolver};

/// Properties that make a wall when they are true, with no legend.
const WALLS: [&str; 5] = ["collides", "collision", "solid", "wall", "blocked"];

/// A tile's properties and its class, as names and values.
fn properties(tile: &Value) -> Vec<(String, String)> {
    let own = list(tile, "properties").iter().map(|property| (text(&property["name"]), text(&property["value"])));
    let class = ["type", "class"].into_iter().filter_map(|key| tile[key].as_str());
    own.chain(class.map(|class| ("class".into(), class.into()))).collect()
}

/// The tiles that have a meaning, by global id.
pub(super) fn meanings(
    path: &Path,
    map: &Value,
    legend: &Legend,
    resolver: &dyn Resolver,
) -> Result<HashMap<u32, Meaning>> {
    let mut tiles = Vec::new();
    for reference in list(map, "tilesets") {
        let mut tileset = reference.clone();
        if let Some(source) = reference["source"].as_str() {
            let file = path.with_file_name(source.replace('\\', "/"));
            tileset = tree::parse(&crate::text::decode(&resolver.read(&file)?))
                .map_err(|error| error.in_file(file.display()))?;
        }
        if tileset["tileproperties"].is_object() {
            fail!("JSON from before Tiled 1.2 is not supported; save it again with a newer Tiled");
        }
        for tile in list(&tileset, "tiles") {
            tiles.push(((integer(reference, "firstgid")? + integer(tile, "id")?) as u32, properties(tile)));
        }
    }
    let mut meanings = HashMap::new();
    for (id, properties) in &tiles {
        for (name, value) in properties {
            if WALLS.contains(&name.to_lowercase().as_str()) && value == "true" {
                meanings.insert(*id, WALL);
            } else if name.eq_ignore_ascii_case("cost") {
                let Some(cost) = value.parse().ok().filter(|&cost| cost >= 0.0) else {
                    fail!("tile {id} has the cost {}, but a cost is a number from 0", quoted(value))
                };
                meanings.entry(*id).or_insert(Meaning::Cost(cost));
            }
        }
    }
    for (key, meaning) in &legend.entries {
        let (name, value) = key.split_once(':').unwrap_or((key, "true"));
        let has_it = |(its_name, its_value): &(String, String)| {
            (its_name == name && its_value == value) || (its_name == "class" && its_value == key)
        };
        let by_property =
            || tiles.iter().filter(|(_, properties)| properties.iter().any(has_it)).map(|(id, _)| *id).collect();
        let ids: Vec<u32> = key.parse().map_or_else(|_| by_property(), |id| vec![id]);
        if ids.is_empty() {
            refuse!("the legend names {}, which is no tile id, and no tile has it as a property or class", quoted(key));
        }
        meanings.extend(ids.into_iter().map(|id| (id, *meaning)));
    }
    Ok(meanings)
}
