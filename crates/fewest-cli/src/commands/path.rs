//! `fewest path`

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use fewest::{BestPaths, Cell, Path};
use fewest_io::scene::{Asked, QuerySpec, Scene};
use fewest_io::{PathFile, show_number};

use crate::Outcome;
use crate::draw::{cost_letter, draw, stdout_takes_colour};
use crate::files::check_outputs;
use crate::options::ends::{Ends, require_ends};
use crate::options::map::MapOptions;
use crate::options::rules::RuleOptions;
use crate::output::{json_object, show_notice};
use crate::progress::Progress;

#[derive(clap::Args)]
pub struct PathCommand {
    /// The map, or - for standard input
    map: PathBuf,
    #[command(flatten)]
    ends: Ends,
    /// Write the path here too: .geojson, .csv or .png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the cost and the cells as JSON
    #[arg(long)]
    json: bool,
    /// Draw the path on the map
    #[arg(long)]
    draw: bool,
    /// Print the ends and the turning cells; with --json, in place of all cells
    #[arg(long)]
    waypoints: bool,
    /// Count the best paths; --json lists, and --draw marks, the cells on any of them
    #[arg(long)]
    count: bool,
    /// If no goal can be reached, go to the reachable cell that is nearest to one
    #[arg(long)]
    closest: bool,
    /// Use this index, made by 'fewest prepare'
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Move an end that is on a wall or off the map to the nearest free cell
    #[arg(long)]
    snap: bool,
    /// Tell which method ran, why, the cells that it touched, and the time
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    options: MapOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

struct Answer {
    path: Path,
    /// With `--count`.
    all: Option<BestPaths>,
}

impl PathCommand {
    pub fn run(mut self, threads: usize) -> Result<Outcome> {
        self.options.threads = threads;
        let inputs = self.ends.arguments().chain([&self.map]).chain(&self.index).chain(&self.options.elevation);
        check_outputs(inputs, &self.out)?;
        let file = self.out.as_deref().map(PathFile::new).transpose()?;
        let spec = QuerySpec {
            limit: self.options.limit,
            snap: self.snap,
            closest: self.closest,
            explain: self.explain,
            rules: self.rules.spec(),
            ..self.ends.spec()?
        };
        let scene = self.options.load(&self.map, self.index.as_deref(), &spec.rules)?;
        let answer = self.search(&scene, &spec)?;

        let mut out = BufWriter::new(std::io::stdout().lock());
        let Some(answer) = answer else {
            writeln!(out, "{}", if self.json { r#"{"cost": null, "path": null}"# } else { "no path" })?;
            out.flush()?;
            return Ok(Outcome::Negative);
        };
        let path = &answer.path;
        if let Some(file) = file {
            file.write(path, &scene.map, scene.info())?;
        }
        writeln!(out, "{}", if self.json { self.as_json(&answer, &scene) } else { self.as_text(&answer, &scene) })?;
        if self.draw {
            let letter = |cell: Cell| scene.info().letter(cell).unwrap_or_else(|| cost_letter(scene.map.cost(cell)));
            let marked = answer.all.as_ref().map_or(path.cells(), BestPaths::cells);
            draw(&mut out, &scene.map, marked, [path.start(), path.goal()], letter, stdout_takes_colour())?;
        }
        out.flush()?;
        Ok(Outcome::Answered)
    }

    fn search(&self, scene: &Scene, spec: &QuerySpec) -> Result<Option<Answer>> {
        let question = scene.question(spec, Asked::Path, &mut show_notice)?;
        require_ends(&question, spec)?;
        let question = question.watched(Progress::new(scene.map.shape().cells(), "cells").callback());
        let path = scene.path(&question, &mut show_notice)?;
        let mut all = None;
        if self.count {
            all = scene.ask(&question, &mut show_notice, |map, query| map.searcher().best_paths(query))?;
        }
        Ok(path.map(|path| Answer { path, all }))
    }

    /// The points that are printed of a path.
    fn points(&self, path: &Path, scene: &Scene) -> Vec<String> {
        match path.points() {
            Some(points) => points.iter().map(|&point| scene.show_point(point)).collect(),
            None if self.waypoints => shown(&path.waypoints(), scene),
            None => shown(path.cells(), scene),
        }
    }

    fn as_text(&self, Answer { path, all }: &Answer, scene: &Scene) -> String {
        let mut lines = vec![exact_cost(path)];
        if let Some(all) = all {
            lines.push(format!("best paths: {}, over {} cells", all.count().unwrap_or("endless"), all.cells().len()));
        }
        if self.waypoints {
            lines.push(self.points(path, scene).join(" "));
        }
        lines.join("\n")
    }

    fn as_json(&self, Answer { path, all }: &Answer, scene: &Scene) -> String {
        let list = |points: Vec<String>| format!("[[{}]]", points.join("], ["));
        let mut members = vec![("cost", exact_cost(path)), ("path", list(self.points(path, scene)))];
        if self.snap {
            members.push(("snapped", path.snapped().to_string()));
        }
        if self.closest {
            members.push(("reached", path.reached().to_string()));
        }
        if let Some(all) = all {
            members.push(("count", all.count().unwrap_or("null").into()));
            members.push(("cells", list(shown(all.cells(), scene))));
        }
        json_object(members)
    }
}

fn exact_cost(path: &Path) -> String {
    path.whole_cost().map_or_else(|| show_number(path.cost()), |cost| cost.to_string())
}

fn shown(cells: &[Cell], scene: &Scene) -> Vec<String> {
    cells.iter().map(|&cell| scene.show(cell)).collect()
}
