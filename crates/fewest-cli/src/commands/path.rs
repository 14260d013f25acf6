//! `fewest path`

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use fewest::{BestPaths, Cell, Path};
use fewest_io::internal::show_number;
use fewest_scene::Place::Unlisted;
use fewest_scene::{Id, PathFile, Route, Scene};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::draw::{crossed_cells, draw, letter_of, stdout_takes_colour};
use crate::flags::Flags;
use crate::output::show_notice;
use crate::progress::Bar;
use crate::{Outcome, json};

#[derive(clap::Args)]
pub struct PathCommand {
    /// The map, or - for standard input
    map: PathBuf,

    /// Write the path here too: .gpkg, .geojson, .png, or .csv, which with heights is a profile. Repeat for more
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Print the cost and the cells as JSON
    #[arg(long)]
    json: bool,
    /// Draw the path on the map
    #[arg(long)]
    draw: bool,
    /// Print the ends and the turning cells; with --json, in place of all cells
    #[arg(long)]
    waypoints: bool,
    /// Print which start and goal won, the cost so far at each cell, the portals and broken walls, and the headings
    #[arg(long)]
    details: bool,
    /// Count the best paths; --json lists, and --draw marks, the cells on any of them
    #[arg(long)]
    count: bool,
}

struct Answer {
    route: Route,
    /// All the best paths, with `--count`.
    all: Option<BestPaths>,
}

type Points = Vec<Vec<f64>>;

/// Costs and counts may have any number of digits.
#[derive(Default, Serialize)]
struct JsonAnswer {
    cost: Option<Box<RawValue>>,
    path: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snapped: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reached: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<Id>,
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(Serialize)]
struct Details {
    start_index: usize,
    goal_index: Option<usize>,
    costs: Vec<f64>,
    portals: Vec<usize>,
    breaks: Vec<usize>,
    wraps: Vec<usize>,
    headings: Vec<f64>,
}

impl Details {
    fn of(&Route { ref path, start_index, goal_index, .. }: &Route) -> Self {
        Self {
            start_index,
            goal_index,
            costs: path.costs().into(),
            portals: path.portals().into(),
            breaks: path.breaks().into(),
            wraps: path.wraps().into(),
            headings: path.headings(),
        }
    }

    fn lines(self) -> [String; 7] {
        [
            listed("start_index", [self.start_index]),
            listed("goal_index", self.goal_index),
            listed("costs", self.costs.into_iter().map(show_number)),
            listed("portals", self.portals),
            listed("breaks", self.breaks),
            listed("wraps", self.wraps),
            listed("headings", self.headings.into_iter().map(show_number)),
        ]
    }
}

fn listed(name: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().fold(format!("{name}:"), |line, item| line + " " + &item.to_string())
}

impl PathCommand {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        flags.check_outputs(&[&self.map], &self.out)?;
        let files = self.out.iter().map(|path| PathFile::new(path)).collect::<Result<Vec<_>, _>>()?;
        let scene = flags.open(&self.map)?;
        let answer = self.search(&scene)?;
        let mut out = BufWriter::new(std::io::stdout().lock());
        let Some(answer) = answer else {
            if self.json { json::write_line(&mut out, &JsonAnswer::default()) } else { writeln!(out, "no path") }?;
            out.flush()?;
            return Ok(Outcome::Negative);
        };
        let path = &answer.route.path;
        for file in files {
            scene.writer().reporting(&mut show_notice).routes(&file, &[&answer.route])?;
        }
        if self.json {
            json::write_line(&mut out, &self.as_json(&answer, &scene, flags)?)?;
        } else {
            writeln!(out, "{}", self.as_text(&answer, &scene, flags))?;
        }
        if self.draw {
            let letter = |cell: Cell| letter_of(&scene, cell);
            let marked = answer.all.as_ref().map_or_else(|| crossed_cells(path, scene.map()), |all| all.cells().into());
            draw(&mut out, scene.map(), &marked, [path.start(), path.goal()], letter, stdout_takes_colour())?;
        }
        out.flush()?;
        Ok(Outcome::Answered)
    }

    fn search(&self, scene: &Scene) -> Result<Option<Answer>> {
        let route = Bar::of_cells(scene).ask(scene, |search| search.needing_ends().path(Unlisted, Unlisted))?;
        // Its notes would be those of the path again.
        let count = || scene.search().reporting(&mut drop).best_paths(Unlisted, Unlisted);
        let all = if self.count { count()? } else { None };
        Ok(route.map(|route| Answer { route, all }))
    }

    /// The points that are printed of a path.
    fn points(&self, path: &Path, scene: &Scene) -> Points {
        match path.points() {
            Some(points) => points.iter().map(|&point| scene.numbers_of_point(point).into()).collect(),
            None if self.waypoints => shown(&path.waypoints(), scene),
            None => shown(path.cells(), scene),
        }
    }

    fn as_text(&self, Answer { route, all }: &Answer, scene: &Scene, flags: &Flags) -> String {
        let path = &route.path;
        let mut lines = vec![exact_cost(path)];
        if let Some(all) = all {
            lines.push(format!("best paths: {}, over {} cells", all.count().unwrap_or("endless"), all.cells().len()));
        }
        if self.waypoints {
            let written = |point: Vec<f64>| point.into_iter().map(show_number).collect::<Vec<_>>().join(",");
            lines.push(self.points(path, scene).into_iter().map(written).collect::<Vec<_>>().join(" "));
        }
        lines.extend(flags.has("any_order").then(|| listed("order", &route.order)));
        lines.extend(self.details.then(|| Details::of(route).lines()).into_iter().flatten());
        lines.join("\n")
    }

    fn as_json(&self, Answer { route, all }: &Answer, scene: &Scene, flags: &Flags) -> Result<JsonAnswer> {
        let path = &route.path;
        let count = all.as_ref().map(|all| RawValue::from_string(all.count().unwrap_or("null").into()));
        Ok(JsonAnswer {
            cost: Some(RawValue::from_string(exact_cost(path))?),
            path: Some(self.points(path, scene)),
            snapped: (flags.has("snap") || flags.has("snap_within")).then_some(route.is_snapped),
            reached: flags.has("closest").then(|| path.reached()),
            count: count.transpose()?,
            cells: all.as_ref().map(|all| shown(all.cells(), scene)),
            order: flags.has("via").then(|| route.order.clone()),
            from: route.ids[0].clone().filter(|_| self.details || flags.has("id")),
            to: route.ids[1].clone().filter(|_| self.details || flags.has("id")),
            details: self.details.then(|| Details::of(route)),
        })
    }
}

fn exact_cost(path: &Path) -> String {
    path.whole_cost().map_or_else(|| show_number(path.cost()), |cost| cost.to_string())
}

fn shown(cells: &[Cell], scene: &Scene) -> Points {
    cells.iter().map(|&cell| scene.numbers_of(cell)).collect()
}
