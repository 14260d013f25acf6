//! What the properties of a tile, a layer or an object say, and how a legend names them.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::error::message::quoted;
use crate::error::{Result, fail};
use crate::raster::formats::json_tree::{list, text};
use crate::raster::legend::lookup::integer_span;
use crate::raster::legend::{Meaning, WALL};

/// Properties that make a wall when they are true, with no legend.
const WALLS: [&str; 5] = ["collides", "collision", "solid", "wall", "blocked"];
const CLASS: &str = "class";

/// In any case, and in the plural too.
pub(in crate::raster::formats) fn names_walls(name: &str) -> bool {
    WALLS.iter().any(|word| word.trim_end_matches('s').eq_ignore_ascii_case(name.trim_end_matches(['s', 'S'])))
}

fn is_true(value: &str) -> bool {
    value.eq_ignore_ascii_case("true") || value.parse() == Ok(1.0)
}

/// Names and values, among them the class.
#[derive(Clone, Default)]
pub(super) struct Properties(Vec<(String, String)>);

impl Properties {
    pub fn of(tree: &Value) -> Self {
        let own = list(tree, "properties").iter().map(|property| (text(&property["name"]), text(&property["value"])));
        let is_layer = tree.get("layers").or(tree.get("objects")).is_some() || tree["type"] == "tilelayer";
        let classes = ["class", "type"].into_iter().take(if is_layer { 1 } else { 2 });
        let classes = classes.filter_map(|key| tree[key].as_str()).filter(|class| !class.is_empty());
        Self(own.chain(classes.map(|class| (CLASS.into(), class.into()))).collect())
    }

    /// With one more that is true, for the legend to name.
    pub fn with_flag(mut self, name: &str) -> Self {
        self.0.push((name.into(), "true".into()));
        self
    }

    /// With those of its group or its template, unless it has its own of the same names.
    pub fn over(mut self, inherited: &Self) -> Self {
        let is_new = |(name, _): &&(String, String)| self.0.iter().all(|(own, _)| own != name);
        self.0.extend(inherited.0.iter().filter(is_new).cloned().collect::<Vec<_>>());
        self
    }

    pub fn class(&self) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == CLASS).map(|(_, class)| class.as_str())
    }

    /// `None` if they do not say.
    pub fn is_wall(&self) -> Option<bool> {
        let said = self.0.iter().filter(|(name, _)| WALLS.contains(&name.to_lowercase().as_str()));
        said.map(|(_, value)| is_true(value)).max()
    }

    pub fn meaning(&self) -> Result<Option<Meaning>> {
        let cost = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case("cost")).map(|(_, value)| value);
        match cost.map(|value| (value, value.parse())) {
            _ if self.is_wall() == Some(true) => Ok(Some(WALL)),
            None => Ok(None),
            Some((_, Ok(cost))) if cost >= 0.0 => Ok(Some(Meaning::Cost(cost))),
            Some((value, _)) => fail!("it has the cost {}, but a cost is a number from 0", quoted(value)),
        }
    }
}

/// What an entry of the legend names.
pub(super) enum Key<'a> {
    Ids(RangeInclusive<u32>),
    /// A class, a true property, or `property:value`.
    Words(&'a str),
}

impl<'a> Key<'a> {
    pub fn parse(name: &'a str) -> Self {
        integer_span(name).map_or(Self::Words(name), Self::Ids)
    }

    pub fn matches(&self, id: Option<u32>, properties: &Properties) -> bool {
        match *self {
            Self::Ids(ref ids) => id.is_some_and(|id| ids.contains(&id)),
            Self::Words(words) => properties.0.iter().any(|(name, value)| match words.split_once(':') {
                _ if name == CLASS && value == words => true,
                Some(wanted) => wanted == (name, value),
                None => name == words && is_true(value),
            }),
        }
    }
}
