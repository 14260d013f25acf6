//! A map, its questions and its edits.

use std::io;
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Cell, Shape};
use fewest_io::Raster;
use fewest_io::scene::{Asked, Context, Files, MapSpec, Named, Place, QuerySpec, Question, Route, Scene, plain_raster};
use js_sys::{Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::field::Field;
use crate::packing::Packer;
use crate::tape::Tape;
use crate::telling::{Outcome, tell};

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
    files: Files,
}

fn invalid<T>(cause: &str) -> Outcome<T> {
    Err(fewest::Error::Invalid(cause.into()).into())
}

fn copy_of(bytes: &Uint8Array) -> Outcome<Vec<u8>> {
    let mut copy = memory::zeros(bytes.length() as usize)?;
    bytes.copy_to(&mut copy);
    Ok(copy)
}

/// Without `.`, and with each `..` taken back.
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

pub fn context_of(shape: Shape, files: &Files) -> Context<'_> {
    Context { axes: if shape.layers().is_some() { 3 } else { 2 }, files: &**files }
}

fn shape_of(sides: &[u32]) -> Outcome<Shape> {
    let shape: Shape = match *sides {
        [layers, rows, cols] => (layers as usize, rows as usize, cols as usize).into(),
        [rows, cols] => (rows as usize, cols as usize).into(),
        _ => return invalid("a map has 2 or 3 axes"),
    };
    Ok(shape.check()?)
}

/// So that a map past the limits is refused before its costs are gathered.
#[wasm_bindgen(js_name = checkSides)]
pub fn check_sides(sides: &[u32]) -> Outcome<()> {
    shape_of(sides).map(drop)
}

impl Map {
    fn of_raster(raster: Raster, mut options: Tape) -> Outcome<Self> {
        let files = no_files();
        let spec = MapSpec::of_options(&options.options()?, context_of(raster.shape(), &files))?;
        Ok(Self { scene: Scene::of_array(raster, spec, files.clone(), &mut tell)?, files })
    }

    fn parse(name: &str, content: Vec<u8>, mut options: Tape, files: Files) -> Outcome<Self> {
        let spec = MapSpec::of_options(&options.options()?, Context { axes: 2, files: &*files })?;
        Ok(Self { scene: Scene::parse(name.as_ref(), content, spec, files.clone(), &mut tell)?, files })
    }

    pub(crate) fn places(&self, tape: &mut Tape) -> Outcome<Vec<Place>> {
        Ok(context_of(self.scene.map.shape(), &self.files).places(&tape.value()?)?)
    }

    fn pair(&self, mut tape: Tape) -> Outcome<[Cell; 2]> {
        Ok(self.scene.pair(&self.places(&mut tape)?, &self.places(&mut tape)?, &mut tell)?)
    }

    fn question(&self, mut tape: Tape, asked: Asked) -> Outcome<Question> {
        let spec = QuerySpec::of_options(&tape.options()?, context_of(self.scene.map.shape(), &self.files))?;
        if spec.threads.is_some() {
            return invalid("`threads` is not for JavaScript, where a search has one; ask in several workers");
        }
        Ok(self.scene.question(&spec, asked, &mut tell)?)
    }

    fn packer(&self) -> Packer {
        Packer::new(self.scene.map.shape())
    }

    fn packed(&self, cells: impl IntoIterator<Item = Cell>) -> Outcome<Vec<f64>> {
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
        Self::of_raster(raster, options)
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
        Self::of_raster(raster, options)
    }

    #[wasm_bindgen(js_name = ofLetters)]
    pub fn of_letters(rows: String, options: Tape) -> Outcome<Self> {
        Self::parse("", rows.into(), options, no_files())
    }

    pub fn read(
        name: &str,
        content: &Uint8Array,
        names: Vec<String>,
        files: Vec<Uint8Array>,
        options: Tape,
    ) -> Outcome<Self> {
        let contents = files.iter().map(copy_of).collect::<Outcome<_>>()?;
        Self::parse(name, copy_of(content)?, options, files_of(names, contents))
    }

    pub fn sides(&self) -> Vec<u32> {
        let shape = self.scene.map.shape();
        shape.layers().into_iter().chain([shape.rows(), shape.cols()]).map(|side| side as u32).collect()
    }

    /// Its moves, its corners and its model.
    pub fn settings(&self) -> Vec<String> {
        let map = &self.scene.map;
        vec![map.moves().to_string(), map.corners().to_string(), map.model().to_string()]
    }

    pub fn spacing(&self) -> Vec<f64> {
        self.scene.map.spacing().into()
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

    /// Both cells of each, in turn.
    pub fn fences(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.map.fences().flat_map(<[Cell; 2]>::from))
    }

    pub fn names(&self) -> Vec<String> {
        self.scene.info().named_places().map(|(name, _)| name.into()).collect()
    }

    pub fn named(&self) -> Outcome<Vec<f64>> {
        self.packed(self.scene.info().named_places().map(|(_, cell)| cell))
    }

    pub fn path(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let question = self.question(tape, Asked::Path)?;
        let path = self.scene.ask(&question, &mut tell, |map, query| map.searcher().path(query))?;
        let mut packer = self.packer();
        packer.route(path.map(|path| question.route(path)).as_ref())?;
        Ok(packer.numbers)
    }

    /// Two cells and no options leave `scene` nothing to decide. With `None`, the question must take the usual way,
    /// which also words any error.
    #[wasm_bindgen(js_name = plainPath)]
    pub fn plain_path(&self, row: usize, col: usize, goal_row: usize, goal_col: usize) -> Option<Vec<f64>> {
        let path = self.scene.map.path(Cell::new(row, col), Cell::new(goal_row, goal_col)).ok()?;
        let mut packer = self.packer();
        packer.route(path.map(Route::from).as_ref()).ok()?;
        Some(packer.numbers)
    }

    /// Likewise. It is infinite if there is no path.
    #[wasm_bindgen(js_name = plainDistance)]
    pub fn plain_distance(&self, row: usize, col: usize, goal_row: usize, goal_col: usize) -> Option<f64> {
        let distance = self.scene.map.distance(Cell::new(row, col), Cell::new(goal_row, goal_col)).ok()?;
        Some(distance.unwrap_or(f64::INFINITY))
    }

    pub fn distance(&self, tape: Tape) -> Outcome<Option<f64>> {
        let question = self.question(tape, Asked::Path)?;
        Ok(self.scene.ask(&question, &mut tell, |map, query| map.searcher().distance(query))?)
    }

    pub fn field(&self, tape: Tape) -> Outcome<Field> {
        Ok(Field::new(self.scene.field(self.question(tape, Asked::Field)?, &mut tell)?.0))
    }

    pub fn corridor(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let question = self.question(tape, Asked::Corridor)?;
        Ok(self.scene.ask(&question, &mut tell, |map, query| map.searcher().corridor(query))?)
    }

    /// The cells, and then their distances.
    #[wasm_bindgen(js_name = inRange)]
    pub fn in_range(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let question = self.question(tape, Asked::Field)?;
        let within = self.scene.ask(&question, &mut tell, |map, query| map.searcher().in_range(query))?;
        let mut packer = self.packer();
        packer.cells(&memory::collect(within.iter().map(|&(cell, _)| cell))?)?;
        packer.list(&memory::collect(within.iter().map(|&(_, distance)| distance))?)?;
        Ok(packer.numbers)
    }

    pub fn distances(&self, tape: Tape) -> Outcome<Vec<f64>> {
        Ok(self.scene.distances(&self.question(tape, Asked::Pairs)?, &mut tell)?)
    }

    pub fn paths(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let mut packer = self.packer();
        for route in self.scene.paths(&self.question(tape, Asked::Pairs)?, &mut tell)? {
            packer.route(route.as_ref())?;
        }
        Ok(packer.numbers)
    }

    /// How many rows and columns it has, and then its costs.
    pub fn matrix(&self, tape: Tape) -> Outcome<Vec<f64>> {
        let question = self.question(tape, Asked::Matrix)?;
        let mut packer = self.packer();
        packer.list(&question.sides().map(|side| side as f64))?;
        packer.list(&self.scene.ask(&question, &mut tell, |map, query| question.matrix(map, query))?)?;
        Ok(packer.numbers)
    }

    /// The one cell that a place names.
    pub fn locate(&self, mut place: Tape) -> Outcome<Vec<f64>> {
        let place = self.places(&mut place)?;
        let [cell, _] = self.scene.pair(&place, &place, &mut tell)?;
        Ok(cell.layer().into_iter().chain([cell.row(), cell.col()]).map(|number| number as f64).collect())
    }

    pub fn sees(&self, ends: Tape) -> Outcome<bool> {
        let [a, b] = self.pair(ends)?;
        Ok(self.scene.map.sees(a, b)?)
    }

    pub fn set(&mut self, mut cells: Tape, costs: &[f64]) -> Outcome<()> {
        let cells = self.places(&mut cells)?;
        Ok(self.scene.set(&cells, costs, |_| ControlFlow::Continue(()), &mut tell)?)
    }

    pub fn fill(&mut self, corners: Tape, cost: f64) -> Outcome<()> {
        let [corner, opposite] = self.pair(corners)?;
        Ok(self.scene.map.fill(corner, opposite, cost)?)
    }

    #[wasm_bindgen(js_name = setEdge)]
    pub fn set_edge(&mut self, ends: Tape, cost: Option<f64>) -> Outcome<()> {
        let [from, to] = self.pair(ends)?;
        Ok(self.scene.map.set_edge(from, to, cost)?)
    }

    #[wasm_bindgen(js_name = setFence)]
    pub fn set_fence(&mut self, ends: Tape, stands: bool) -> Outcome<()> {
        let [a, b] = self.pair(ends)?;
        Ok(self.scene.map.set_fence(a, b, stands)?)
    }

    pub fn prepare(&mut self) -> Outcome<()> {
        Ok(self.scene.map.prepare()?)
    }

    #[wasm_bindgen(js_name = isPrepared)]
    pub fn is_prepared(&self) -> bool {
        self.scene.map.is_prepared()
    }

    #[wasm_bindgen(js_name = indexBytes)]
    pub fn index_bytes(&self) -> Outcome<Option<Vec<u8>>> {
        Ok(self.scene.map.try_index_bytes()?)
    }

    #[wasm_bindgen(js_name = loadIndex)]
    pub fn load_index(&mut self, bytes: &Uint8Array) -> Outcome<()> {
        Ok(self.scene.map.load_index(&copy_of(bytes)?)?)
    }
}
