//! What the properties of a tile, a layer or an object say, and how a legend names them.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::error::message::{Message, Setting, quoted};
use crate::error::{Result, fail};
use crate::raster::formats::json_tree::{list, text};
use crate::raster::legend::lookup::integer_span;
use crate::raster::legend::{Meaning, WALL};

/// The words that make a wall with no legend: as a true property, as a class, or as the name of a layer.
const WALLS: [&str; 7] = ["collides", "collision", "collider", "solid", "wall", "blocked", "obstacle"];
const CLASS: &str = "class";

/// Whether a name is a wall word: in any case, in the plural too, and before "layer" or a number.
pub(in crate::raster::formats) fn names_walls(name: &str) -> bool {
    let letters = name.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let word = letters.trim_end_matches("layer").trim_end_matches('s');
    WALLS.iter().any(|known| known.trim_end_matches('s') == word)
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

    /// These properties, with one more that is true, for the legend to name.
    pub fn with_flag(mut self, name: &str) -> Self {
        self.0.push((name.into(), "true".into()));
        self
    }

    /// These properties, with the layer's name as a true property, if that names walls.
    pub fn of_layer(self, name: &str) -> Self {
        if names_walls(name) && self.is_wall().is_none() { self.with_flag(name) } else { self }
    }

    /// These properties, with those of a group, a template or a tile, unless their own say the same kind of thing.
    pub fn over(mut self, inherited: &Self) -> Self {
        let tells_walls = self.is_wall().is_some();
        let is_new = |(name, _): &&(String, String)| {
            self.0.iter().all(|(own, _)| own != name) && !(tells_walls && names_walls(name))
        };
        self.0.extend(inherited.0.iter().filter(is_new).cloned().collect::<Vec<_>>());
        self
    }

    pub fn class(&self) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == CLASS).map(|(_, class)| class.as_str())
    }

    /// `None` if they do not say.
    pub fn is_wall(&self) -> Option<bool> {
        let said = self.0.iter().filter(|(name, value)| names_walls(name) && !value.is_empty());
        said.map(|(_, value)| is_true(value)).max().or(self.class().is_some_and(names_walls).then_some(true))
    }

    pub fn meaning(&self) -> Result<Option<Meaning>> {
        let empty = self.0.iter().find(|(name, value)| names_walls(name) && value.is_empty());
        match (self.is_wall(), empty) {
            (Some(true), _) => Ok(Some(WALL)),
            (None, Some((name, _))) => {
                let choice = |meaning: &str| Setting::Text(format!("{name}={meaning}"));
                let cause = Message::new(format_args!(
                    "its property {} is empty, so it could mark a wall or not: give ",
                    quoted(name)
                ));
                Err(cause.hint("legend", choice("wall")).then(" or ").hint("legend", choice("1")).refusal())
            }
            _ => self.cost(),
        }
    }

    pub fn cost(&self) -> Result<Option<Meaning>> {
        let Some((_, value)) =
            self.0.iter().find(|(name, value)| name.eq_ignore_ascii_case("cost") && !value.is_empty())
        else {
            return Ok(None);
        };
        match value.parse() {
            Ok(cost) if cost >= 0.0 => Ok(Some(Meaning::Cost(cost))),
            _ => fail!("it has the cost {}, but a cost is a number from 0", quoted(value)),
        }
    }
}

/// What an entry of the legend names.
pub(super) enum Key<'a> {
    Ids(RangeInclusive<u32>),
    /// A class, a property that is true or empty, or `property:value`.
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
                None => name == words && (is_true(value) || value.is_empty()),
            }),
        }
    }
}
