//! A map, its questions and its edits.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Cell, Shape};
use fewest_io::internal::plain_raster;
use fewest_scene::Place::Unlisted;
use fewest_scene::internal::Call;
use fewest_scene::{Edit, Error, Files, Route, Scene, Search, Source};
use js_sys::{Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::field::Field;
use crate::notices::{Outcome, report};
use crate::packing::Packer;
use crate::tape::Tape;

/// What an array's numbers are, which decides whether a 0 among them could be a wall.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Numbers {
    Doubles,
    Integers,
    Booleans,
}

#[wasm_bindgen]
pub struct Map {
    pub(crate) scene: Scene,
}

fn invalid<T>(cause: &str) -> Outcome<T> {
    Err(fewest::Error::Invalid(cause.into()).into())
}

fn copy_of(bytes: &Uint8Array) -> Outcome<Vec<u8>> {
    let mut copy = memory::zeros(bytes.length() as usize)?;
    bytes.copy_to(&mut copy);
    Ok(copy)
}

/// A path without `.`, and with each `..` taken back.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        if part != Component::CurDir && !(part == Component::ParentDir && plain.file_name().is_some() && plain.pop()) {
            plain.push(part);
        }
        plain
    })
}

fn no_files() -> Files {
    Arc::new(|_: &Path| Err(io::Error::new(io::ErrorKind::NotFound, "only a map from `read` has files")))
}

/// A file is found by its path, or else by its name alone, as files that are dropped on a page have no folders.
fn files_of(names: Vec<String>, contents: Vec<Vec<u8>>) -> Files {
    let names: Vec<PathBuf> = names.iter().map(|name| plain(name.as_ref())).collect();
    Arc::new(move |path: &Path| {
        let find = |wanted: &Path| names.iter().position(|name| name == wanted);
        match find(&plain(path)).or_else(|| find(path.file_name()?.as_ref())) {
            Some(index) => memory::copy(&contents[index]).map_err(|_| io::ErrorKind::OutOfMemory.into()),
            None => Err(io::Error::new(io::ErrorKind::NotFound, "it is not among the `files`")),
        }
    })
}

fn shape_of(sides: &[u32]) -> Outcome<Shape> {
    let shape: Shape = match *sides {
        [layers, rows, cols] => (layers as usize, rows as usize, cols as usize).into(),
        [rows, cols] => (rows as usize, cols as usize).into(),
        _ => return invalid("a map has 2 or 3 axes"),
    };
    Ok(shape.check()?)
}

/// Checks a map's size, so that one past the limits is refused before its costs are gathered.
#[wasm_bindgen(js_name = checkSides)]
pub fn check_sides(sides: &[u32]) -> Outcome<()> {
    shape_of(sides).map(drop)
}

impl Map {
    fn load(source: Source, mut options: Tape, files: Files) -> Outcome<Self> {
        let options = options.options()?;
        options.check(&[Call::Map])?;
        Ok(Self { scene: Scene::load(source, options, files, &mut report)? })
    }

    fn cell(&self, tape: &mut Tape) -> Outcome<Cell> {
        Ok(self.scene.cell(&tape.place()?, &mut report)?)
    }

    fn pair(&self, mut tape: Tape) -> Outcome<[Cell; 2]> {
        Ok([self.cell(&mut tape)?, self.cell(&mut tape)?])
    }

    /// The ends are among the options, as `from` and `to`.
    pub(crate) fn ask<T>(&self, mut options: Tape, question: impl FnOnce(Search) -> Result<T, Error>) -> Outcome<T> {
        Ok(question(self.scene.with(&options.options()?).reporting(&mut report))?)
    }

    fn packed_routes(&self, routes: &[Option<Route>]) -> Outcome<Vec<f64>> {
        let mut packer = self.packer();
        routes.iter().try_for_each(|route| packer.route(route.as_ref()))?;
        Ok(packer.numbers)
    }

    pub(crate) fn packer(&self) -> Packer {
        Packer::new(self.scene.map().shape())
    }

    pub(crate) fn packed(&self, cells: impl IntoIterator<Item = Cell>) -> Outcome<Vec<f64>> {
        let mut packer = self.packer();
        packer.cells(&memory::collect(cells)?)?;
        Ok(packer.numbers)
    }
}

#[wasm_bindgen]
impl Map {
    #[wasm_bindgen(js_name = ofBytes)]
    pub fn of_bytes(sides: &[u32], costs: &Uint8Array, options: Tape) -> Outcome<Self> {
        let raster = plain_raster(shape_of(sides)?, &copy_of(costs)?)?;
        Self::load(Source::Array(raster.into()), options, no_files())
    }

    #[wasm_bindgen(js_name = ofNumbers)]
    pub fn of_numbers(sides: &[u32], costs: &Float64Array, numbers: Numbers, options: Tape) -> Outcome<Self> {
        let shape = shape_of(sides)?;
        let mut doubles = memory::zeros(costs.length() as usize)?;
        costs.copy_to(&mut doubles);
        let raster = match numbers {
            Numbers::Doubles => plain_raster(shape, &doubles),
            Numbers::Integers => plain_raster(shape, &memory::collect(doubles.iter().map(|&cost| cost as i64))?),
            Numbers::Booleans => plain_raster(shape, &memory::collect(doubles.iter().map(|&cost| cost != 0.0))?),
        }?;
        drop(doubles);
        Self::load(Source::Array(raster.into()), options, no_files())
    }

    #[wasm_bindgen(js_name = ofLetters)]
    pub fn of_letters(rows: String, options: Tape) -> Outcome<Self> {
        Self::load(Source::Bytes("".into(), rows.into()), options, no_files())
    }

    pub fn read(
        name: &str,
        content: &Uint8Array,
        names: Vec<String>,
        files: Vec<Uint8Array>,
        options: Tape,
    ) -> Outcome<Self> {
        let contents = files.iter().map(copy_of).collect::<Outcome<_>>()?;
        Self::load(Source::Bytes(name.into(), copy_of(content)?), options, files_of(names, contents))
    }

    pub fn sides(&self) -> Vec<u32> {
        let shape = self.scene.map().shape();
        shape.layers().into_iter().chain([shape.rows(), shape.cols()]).map(|side| side as u32).collect()
    }

    /// The map's moves, its corners and its model.
    pub fn settings(&self) -> Vec<String> {
        let map = self.scene.map();
        vec![map.moves().to_string(), map.corners().to_string(), map.model().to_string()]
    }

    pub fn spacing(&self) -> Vec<f64> {
        self.scene.map().spacing().into()
    }

    pub fn costs(&self) -> Outcome<Vec<f64>> {
        Ok(self.scene.costs()?)
    }

    pub fn starts(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.info().starts().iter().copied())
    }

    pub fn goals(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.info().goals().iter().copied())
    }

    /// The two cells of each fence, in turn.
    pub fn fences(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.map().fences().flat_map(<[Cell; 2]>::from))
    }

    pub fn names(&self) -> Vec<String> {
        self.scene.info().named_places().map(|(name, _)| name.into()).collect()
    }

    pub fn named(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.info().named_places().map(|(_, cell)| cell))
    }

    pub fn path(&self, tape: Tape) -> Outcome<Vec<f64>> {
        self.packed_routes(&[self.ask(tape, |search| search.path(Unlisted, Unlisted))?])
    }

    /// A path, for two cells and no options, which cross as numbers in less time than a tape takes.
    #[wasm_bindgen(js_name = pathBetween)]
    pub fn path_between(&self, row: usize, col: usize, goal_row: usize, goal_col: usize) -> Outcome<Vec<f64>> {
        self.packed_routes(&[self.scene.path((row, col), (goal_row, goal_col))?])
    }

    pub fn distance(&self, tape: Tape) -> Outcome<Option<f64>> {
        self.ask(tape, |search| search.distance(Unlisted, Unlisted))
    }

    /// A distance, for two cells and no options. It is infinite if there is no path.
    #[wasm_bindgen(js_name = distanceBetween)]
    pub fn distance_between(&self, row: usize, col: usize, goal_row: usize, goal_col: usize) -> Outcome<f64> {
        Ok(self.scene.distance((row, col), (goal_row, goal_col))?.unwrap_or(f64::INFINITY))
    }

    pub fn field(&self, tape: Tape) -> Outcome<Field> {
        self.ask(tape, |search| search.field(Unlisted)).map(Field::new)
    }

    pub fn corridor(&self, tape: Tape) -> Outcome<Vec<f64>> {
        Ok(self.ask(tape, |search| search.corridor(Unlisted, Unlisted))?.costs)
    }

    /// The cells, and then their distances.
    #[wasm_bindgen(js_name = inRange)]
    pub fn in_range(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let within = self.ask(tape, |search| search.in_range(Unlisted))?;
        let mut packer = self.packer();
        packer.cells(&memory::collect(within.iter().map(|&(cell, _)| cell))?)?;
        packer.list(&memory::collect(within.iter().map(|&(_, distance)| distance))?)?;
        Ok(packer.numbers)
    }

    pub fn distances(&self, tape: Tape) -> Outcome<Vec<f64>> {
        self.ask(tape, |search| search.distances(Unlisted, Unlisted))
    }

    pub fn paths(&self, tape: Tape) -> Outcome<Vec<f64>> {
        self.packed_routes(&self.ask(tape, |search| search.paths(Unlisted, Unlisted))?)
    }

    /// How many rows and columns it has, and then its costs.
    pub fn matrix(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let matrix = self.ask(tape, |search| search.matrix(Unlisted, Unlisted))?;
        let mut packer = self.packer();
        packer.list(&matrix.shape().map(|side| side as f64))?;
        packer.list(&matrix.into_costs())?;
        Ok(packer.numbers)
    }

    /// The one cell that a place names.
    pub fn locate(&self, mut place: Tape) -> Outcome<Vec<f64>> {
        let cell = self.cell(&mut place)?;
        Ok(cell.layer().into_iter().chain([cell.row(), cell.col()]).map(|number| number as f64).collect())
    }

    /// A 1 or a 0 for each pair.
    pub fn sees(&self, mut ends: Tape) -> Outcome<Vec<u8>> {
        Ok(self.scene.sees(&ends.place()?, &ends.place()?, &mut report)?.into_iter().map(u8::from).collect())
    }

    /// A cell's cost, as an agent of the map's size sees it.
    pub fn cost(&self, mut place: Tape) -> Outcome<f64> {
        let (map, cell) = (self.scene.map(), self.cell(&mut place)?);
        map.shape().locate(cell)?;
        Ok(map.cost(cell).unwrap_or(f64::INFINITY))
    }

    pub fn regions(&self) -> Outcome<usize> {
        Ok(self.scene.map().regions()?)
    }

    /// The unit of the lengths that it is measured in, if its file names one.
    pub fn unit(&self) -> Option<String> {
        let map = self.scene.map();
        let own = self.scene.info().georeference()?.unit()?;
        Some(if map.globe().is_some() || map.distortion().is_some() { "metre" } else { own }.into())
    }

    pub fn transform(&self) -> Option<Vec<f64>> {
        Some(self.scene.info().georeference()?.transform().into())
    }

    pub fn crs(&self) -> Option<String> {
        self.scene.info().georeference()?.crs()
    }

    pub fn format(&self) -> String {
        self.scene.info().format().into()
    }

    /// `kind` is `"cost"`, `"value"` or empty. Any `letters` stand in place of the numbers.
    pub fn set(&mut self, mut cells: Tape, kind: &str, numbers: &[f64], letters: &str) -> Outcome<()> {
        let cells = self.scene.cells(&cells.place()?, &mut report)?;
        Ok(self.scene.set(&cells, Edit::named(kind, numbers, letters), None)?)
    }

    pub fn fill(&mut self, corners: Tape, kind: &str, numbers: &[f64], letters: &str) -> Outcome<()> {
        let [corner, opposite] = self.pair(corners)?;
        Ok(self.scene.fill(corner, opposite, Edit::named(kind, numbers, letters), None)?)
    }

    #[wasm_bindgen(js_name = setEdge)]
    pub fn set_edge(&mut self, ends: Tape, cost: Option<f64>) -> Outcome<()> {
        let [from, to] = self.pair(ends)?;
        Ok(self.scene.map_mut().set_edge(from, to, cost)?)
    }

    #[wasm_bindgen(js_name = setPortal)]
    pub fn set_portal(&mut self, ends: Tape, cost: Option<f64>) -> Outcome<()> {
        let [from, to] = self.pair(ends)?;
        Ok(self.scene.set_portal(from, to, cost)?)
    }

    #[wasm_bindgen(js_name = setFence)]
    pub fn set_fence(&mut self, ends: Tape, stands: bool) -> Outcome<()> {
        let [a, b] = self.pair(ends)?;
        Ok(self.scene.map_mut().set_fence(a, b, stands)?)
    }

    pub fn prepare(&mut self) -> Outcome<()> {
        Ok(self.scene.prepare(None)?)
    }

    #[wasm_bindgen(js_name = isPrepared)]
    pub fn is_prepared(&self) -> bool {
        self.scene.map().is_prepared()
    }

    #[wasm_bindgen(js_name = indexBytes)]
    pub fn index_bytes(&self) -> Outcome<Option<Vec<u8>>> {
        Ok(self.scene.map().index_bytes()?)
    }

    #[wasm_bindgen(js_name = loadIndex)]
    pub fn load_index(&mut self, bytes: &Uint8Array) -> Outcome<()> {
        Ok(self.scene.map_mut().load_index(&copy_of(bytes)?)?)
    }
}
