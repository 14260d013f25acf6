//! `fewest info`

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fewest::{Map, Shape};
use fewest_io::internal::{harmless, show_number};
use fewest_scene::Scene;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::flags::Flags;
use crate::{Outcome, json};

#[derive(clap::Args)]
pub struct Info {
    /// The map, or - for standard input
    map: PathBuf,
    /// Print the facts as one JSON object
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        let facts = facts(&flags.open(&self.map)?)?;
        let mut out = std::io::stdout().lock();
        if self.json {
            json::write_line(&mut out, &InOrder(facts))?;
        } else {
            facts
                .iter()
                .try_for_each(|fact| writeln!(out, "{:9}{}", format!("{}: ", fact.name), harmless(&fact.text)))?;
        }
        Ok(Outcome::Answered)
    }
}

fn facts(scene: &Scene) -> Result<Vec<Fact>> {
    let map = scene.map();
    let info = scene.info();
    let free = free_costs(map).count();
    let mut facts = vec![
        Fact::word("format", info.format()),
        Fact::size(map.shape()),
        Fact::costs(map),
        Fact::count("free", free),
        Fact::count("walls", map.shape().cells() - free),
        Fact::count("regions", map.regions().map_err(|error| fewest_scene::Error::from(error).in_file(info.name()))?),
        Fact::count("starts", info.starts().len()),
        Fact::count("goals", info.goals().len()),
        Fact::word("moves", map.moves()),
        Fact::word("corners", map.corners()),
        Fact::word("model", map.model()),
    ];
    if let Some(world) = info.georeference() {
        facts.push(Fact::list("spacing", &world.spacing()));
        facts.push(Fact::list("transform", &world.transform()));
        facts.extend(world.system_name().map(|name| Fact::word("crs", name)));
        facts.extend(world.unit().map(|unit| Fact::word("units", unit)));
    }
    facts.extend(info.no_data().map(|value| Fact::number("nodata", value)));
    if let Some((scale, offset)) = info.scale_and_offset() {
        facts.extend([Fact::number("scale", scale), Fact::number("offset", offset)]);
    }
    facts.extend(info.value_unit().map(|unit| Fact::word("values", unit)));
    facts.extend(map.globe().map(|_| Fact::word("steps", "metres on the globe")));
    facts.extend(map.distortion().map(|_| Fact::word("steps", "metres on the ground")));
    let edges = [("fences", map.fences().count()), ("edges", map.edges()?.len()), ("portals", map.portals().count())];
    facts.extend(edges.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| Fact::count(name, count)));
    facts.extend(map.wrap().map(|wrap| Fact::word("wrap", wrap)));
    let names: BTreeSet<&str> = info.named_places().map(|(name, _)| name).collect();
    if !names.is_empty() {
        let names = Vec::from_iter(names);
        facts.push(Fact { name: "places", text: names.join(", "), json: names.into() });
    }
    Ok(facts)
}

fn free_costs(map: &Map) -> impl Iterator<Item = f64> {
    (0..map.shape().cells()).filter_map(|index| map.cost(map.shape().cell(index)))
}

struct Fact {
    name: &'static str,
    text: String,
    json: Value,
}

struct InOrder(Vec<Fact>);

impl Serialize for InOrder {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|fact| (fact.name, &fact.json)))
    }
}

impl Fact {
    fn count(name: &'static str, count: usize) -> Self {
        Self { name, text: count.to_string(), json: count.into() }
    }

    /// JSON has no number for NaN or infinity.
    fn number(name: &'static str, number: f64) -> Self {
        let text = show_number(number);
        Self { name, json: if number.is_finite() { number.into() } else { text.as_str().into() }, text }
    }

    fn word(name: &'static str, word: impl std::fmt::Display) -> Self {
        Self { name, text: word.to_string(), json: word.to_string().into() }
    }

    fn list(name: &'static str, numbers: &[f64]) -> Self {
        let text = numbers.iter().copied().map(show_number).collect::<Vec<_>>().join(", ");
        Self { name, json: numbers.into(), text }
    }

    fn size(shape: Shape) -> Self {
        let sides: Vec<usize> = shape.layers().into_iter().chain([shape.rows(), shape.cols()]).collect();
        let layers = shape.layers().map_or(String::new(), |layers| format!("{layers} layers × "));
        Self {
            name: "size",
            text: format!("{layers}{} rows × {} columns", shape.rows(), shape.cols()),
            json: sides.into(),
        }
    }

    fn costs(map: &Map) -> Self {
        let range = free_costs(map)
            .map(|cost| [cost; 2])
            .reduce(|[least, greatest], [cost, _]| [least.min(cost), greatest.max(cost)]);
        match range.map(|range| range.map(show_number)) {
            Some([least, greatest]) => Self {
                name: "costs",
                text: format!("{least} to {greatest}"),
                json: range.as_ref().map(|range| &range[..]).into(),
            },
            None => Self { name: "costs", text: "none".into(), json: Value::Null },
        }
    }
}
