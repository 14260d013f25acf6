//! `fewest info`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fewest::{Map, Shape};
use fewest_io::scene::Scene;
use fewest_io::show_number;

use crate::Outcome;
use crate::options::map::MapOptions;
use crate::output::json_object;

#[derive(clap::Args)]
pub struct Info {
    /// The map, or - for standard input
    map: PathBuf,
    /// Print the facts as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: MapOptions,
}

impl Info {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        let facts = facts(&self.options.load_alone(&self.map, "info")?)?;
        let mut out = std::io::stdout().lock();
        if self.json {
            writeln!(out, "{}", json_object(facts.into_iter().map(|fact| (fact.name, fact.json))))?;
        } else {
            facts.iter().try_for_each(|fact| writeln!(out, "{:9}{}", format!("{}: ", fact.name), fact.text))?;
        }
        Ok(Outcome::Answered)
    }
}

fn facts(scene: &Scene) -> Result<Vec<Fact>> {
    let map = &scene.map;
    let info = scene.info();
    let free = free_costs(map).count();
    let mut facts = vec![
        Fact::word("format", info.format()),
        Fact::size(map.shape()),
        Fact::costs(map),
        Fact::count("free", free),
        Fact::count("walls", map.shape().cells() - free),
        Fact::count("regions", map.try_regions().map_err(|error| scene.blame(error))?),
        Fact::count("starts", info.starts().len()),
        Fact::count("goals", info.goals().len()),
        Fact::word("moves", map.moves()),
        Fact::word("corners", map.corners()),
        Fact::word("model", map.model()),
    ];
    if let Some(world) = info.georeference() {
        facts.push(Fact::list("spacing", &world.spacing()));
        facts.push(Fact::list("transform", &world.transform()));
        facts.extend(world.epsg().map(|code| Fact::word("crs", format!("EPSG:{code}"))));
    }
    Ok(facts)
}

fn free_costs(map: &Map) -> impl Iterator<Item = f64> {
    (0..map.shape().cells()).filter_map(|index| map.cost(map.shape().cell(index)))
}

struct Fact {
    name: &'static str,
    text: String,
    json: String,
}

impl Fact {
    fn count(name: &'static str, count: usize) -> Self {
        Self { name, text: count.to_string(), json: count.to_string() }
    }

    fn word(name: &'static str, word: impl std::fmt::Display) -> Self {
        Self { name, text: word.to_string(), json: format!("\"{word}\"") }
    }

    fn list(name: &'static str, numbers: &[f64]) -> Self {
        let text = numbers.iter().copied().map(show_number).collect::<Vec<_>>().join(", ");
        Self { name, json: format!("[{text}]"), text }
    }

    fn size(shape: Shape) -> Self {
        let sides: Vec<usize> = shape.layers().into_iter().chain([shape.rows(), shape.cols()]).collect();
        let layers = shape.layers().map_or(String::new(), |layers| format!("{layers} layers × "));
        Self {
            name: "size",
            text: format!("{layers}{} rows × {} columns", shape.rows(), shape.cols()),
            json: format!("{sides:?}"),
        }
    }

    fn costs(map: &Map) -> Self {
        let range = free_costs(map)
            .map(|cost| [cost; 2])
            .reduce(|[least, greatest], [cost, _]| [least.min(cost), greatest.max(cost)]);
        match range.map(|range| range.map(show_number)) {
            Some([least, greatest]) => {
                Self { name: "costs", text: format!("{least} to {greatest}"), json: format!("[{least}, {greatest}]") }
            }
            None => Self { name: "costs", text: "none".into(), json: "null".into() },
        }
    }
}
