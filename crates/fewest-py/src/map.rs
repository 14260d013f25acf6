//! A map that many threads may ask and edit.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use fewest::internal::memory;
use fewest::{Cell, Shape};
use fewest_scene::{Disk, Edit, Error, Features, FieldFile, Options, PathFile, Reporter, Route, Scene, Search, Source};
use numpy::{
    PyArrayDescrMethods, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::types::{PyFloat, PyInt};

use crate::agents::{Dispatcher, Fleet};
use crate::arrays::{Array, cell_array, cells_of, shaped, sides};
use crate::errors::OrRaise;
use crate::field::Field;
use crate::grid::{Layer, grid};
use crate::options::{map_options, options};
use crate::path::{AnyId, Path};
use crate::pickling::State;
use crate::places::place;
use crate::sketch::Sketch;
use crate::waiting::{detached, on_another_thread, signals, take_interrupt};

const ALL_CORES: usize = 0;

type Any<'py> = Bound<'py, PyAny>;
/// The ids of a matrix's rows, and of its columns.
type Ids = [Vec<AnyId>; 2];
type Network<'py> = (Vec<Path>, Array<'py, i64>, Option<Array<'py, f64>>);
type Keywords<'py> = Bound<'py, PyDict>;

#[pyclass(frozen, module = "fewest._core")]
pub struct Map {
    /// Locked only without the GIL, since a search that holds it takes the GIL to look for signals.
    scene: RwLock<Scene>,
    shape: Shape,
}

/// What the map was built with, by the names in Python.
#[derive(IntoPyObject)]
struct Settings {
    moves: String,
    corners: String,
    model: String,
    spacing: Vec<f64>,
    size: usize,
    radius: f64,
    clearance: (f64, f64),
    world: bool,
    wrap: Option<String>,
    floors: bool,
    is_on_globe: bool,
    unit: Option<String>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    format: &'static str,
}

impl From<Scene> for Map {
    fn from(scene: Scene) -> Self {
        Self { shape: scene.map().shape(), scene: scene.into() }
    }
}

impl Map {
    pub fn read<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Scene, Reporter) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        detached(py, |report| work(&self.scene.read().unwrap_or_else(PoisonError::into_inner), report))
    }

    fn write<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Scene, Reporter) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        detached(py, |report| work(&mut self.scene.write().unwrap_or_else(PoisonError::into_inner), report))
    }

    fn load(source: Source, keywords: &Keywords) -> PyResult<Self> {
        Self::load_with(keywords.py(), source, map_options(keywords)?)
    }

    fn load_with(py: Python, source: Source, options: Options) -> PyResult<Self> {
        detached(py, |report| Scene::load(source, options, Arc::new(Disk), report)).map(Self::from)
    }

    /// Asks on the calling thread.
    fn ask<T: Send>(
        &self,
        keywords: &Keywords,
        question: impl FnOnce(Search) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let options = options(keywords)?;
        self.read(keywords.py(), |scene, report| question(scene.with(&options).reporting(report).watched(signals())))
    }

    /// Asks on threads of its own.
    fn ask_batch<T: Send>(
        &self,
        keywords: &Keywords,
        question: impl FnOnce(Search) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        // With a number it gets threads of its own, which unlike the global pool's survive a fork.
        let options = options(keywords)?.threads(threads(keywords)?).or_raise()?;
        self.read(keywords.py(), |scene, report| {
            let (answer, notices) = on_another_thread(|progress| {
                let mut notices = Vec::new();
                let answer = question(
                    scene.with(&options).reporting(&mut |notice| notices.push(notice)).watched(Some(progress)),
                );
                (answer, notices)
            })?;
            notices.into_iter().for_each(report);
            answer
        })
    }

    fn edit_pair(
        &self,
        a: &Any,
        b: &Any,
        edit: impl FnOnce(&mut Scene, Cell, Cell) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let ends = [place(a)?, place(b)?];
        self.write(a.py(), |scene, report| {
            let (a, b) = (scene.cell(&ends[0], report)?, scene.cell(&ends[1], report)?);
            edit(scene, a, b)
        })
    }

    pub fn axes(&self) -> usize {
        sides(self.shape).len()
    }
}

fn routes<'a>(paths: &'a [Bound<Path>]) -> Vec<&'a Route> {
    paths.iter().map(|path| &path.get().0).collect()
}

pub fn text_of(features: &Features) -> Result<Vec<u8>, Error> {
    let mut text = Vec::new();
    features.write_to(&mut text).map(|()| text)
}

/// The option `threads`, once its type has been checked.
fn threads(keywords: &Keywords) -> PyResult<usize> {
    let given = keywords.get_item("threads")?.filter(|threads| !threads.is_none());
    given.map_or(Ok(ALL_CORES), |threads| threads.extract::<f64>().map(|threads| threads as usize))
}

fn one_or_many(numbers: &Any) -> PyResult<Vec<f64>> {
    if numbers.is_instance_of::<PyFloat>() || numbers.is_instance_of::<PyInt>() {
        return Ok(vec![numbers.extract()?]);
    }
    memory::copy(numbers.extract::<PyReadonlyArray1<f64>>()?.as_slice()?).or_raise()
}

#[pymethods]
impl Map {
    #[new]
    fn new<'py>(costs: &Bound<'py, PyUntypedArray>, wall: &Any<'py>, keywords: &Keywords) -> PyResult<Self> {
        let mut options = map_options(keywords)?;
        let is_bools = costs.dtype().kind() == b'b';
        if let Some(number) = wall
            .cast::<PyFloat>()
            .map(|wall| wall.value())
            .ok()
            .or_else(|| wall.cast::<PyInt>().ok()?.extract().ok())
            .or(is_bools.then_some(0.0))
        {
            options = options.wall(number).or_raise()?;
        }
        Self::load_with(keywords.py(), Source::Costs(grid(costs, wall)?), options)
    }

    #[staticmethod]
    fn of_layer(layer: Layer, keywords: &Keywords) -> PyResult<Self> {
        Self::load(Source::Array(layer.into_raster()?.into()), keywords)
    }

    /// Opens a map's file. With `content`, the file is not opened.
    #[staticmethod]
    fn open(file: PathBuf, content: Option<&[u8]>, keywords: &Keywords) -> PyResult<Self> {
        let source = match content {
            Some(bytes) => Source::Bytes(file, memory::copy(bytes).or_raise()?),
            None => Source::File(file),
        };
        Self::load(source, keywords)
    }

    #[staticmethod]
    fn restore(py: Python, state: State) -> PyResult<Self> {
        let snapshot = state.into_snapshot()?;
        detached(py, |_| Scene::restore(snapshot, Arc::new(Disk))).map(Self::from)
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<State<'py>> {
        self.read(py, |scene, _| scene.snapshot()).map(|snapshot| State::of(py, snapshot))
    }

    fn shape(&self) -> Vec<usize> {
        sides(self.shape)
    }

    fn settings(&self, py: Python) -> PyResult<Settings> {
        self.read(py, |scene, _| {
            let map = scene.map();
            Ok(Settings {
                moves: map.moves().to_string(),
                corners: map.corners().to_string(),
                model: map.model().to_string(),
                spacing: map.spacing().into(),
                size: map.size(),
                radius: map.radius(),
                clearance: map.clearance(),
                world: map.world_units(),
                is_on_globe: map.globe().is_some() || map.distortion().is_some(),
                unit: scene.info().georeference().and_then(|world| world.unit()).map(String::from),
                wrap: map.wrap().map(|wrap| wrap.to_string()),
                floors: map.has_floors(),
                transform: scene.info().georeference().map(|world| world.transform()),
                crs: scene.info().georeference().and_then(|world| world.crs()),
                format: scene.info().format(),
            })
        })
    }

    fn regions(&self, py: Python) -> PyResult<usize> {
        self.read(py, |scene, _| Ok(scene.map().regions()?))
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        shaped(py, self.read(py, |scene, _| scene.costs())?, &self.shape())
    }

    fn elevation<'py>(&self, py: Python<'py>) -> PyResult<Option<Array<'py, f64>>> {
        self.read(py, |scene, _| Ok(scene.map().elevation()?))?
            .map(|heights| shaped(py, heights, &self.shape()))
            .transpose()
    }

    fn path(&self, starts: &Any, goals: &Any, keywords: &Keywords) -> PyResult<Option<Path>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        Ok(self.ask(keywords, |search| search.path(starts, goals))?.map(Path))
    }

    fn distance(&self, starts: &Any, goals: &Any, keywords: &Keywords) -> PyResult<Option<f64>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        self.ask(keywords, |search| search.distance(starts, goals))
    }

    fn field(&self, sources: &Any, keywords: &Keywords) -> PyResult<Field> {
        let sources = place(sources)?;
        Ok(Field::new(self.ask(keywords, |search| search.field(sources))?, threads(keywords)?))
    }

    /// For a chunk that is solved again, from its earlier distances.
    fn field_after(&self, sources: &Any, earlier: PyReadonlyArrayDyn<f64>, keywords: &Keywords) -> PyResult<Field> {
        let (sources, earlier) = (place(sources)?, earlier.as_slice()?);
        Ok(Field::new(
            self.ask(keywords, |search| search.field_after(sources, memory::copy(earlier)?))?,
            threads(keywords)?,
        ))
    }

    fn corridor<'py>(&self, starts: &Any, goals: &Any, keywords: &Keywords<'py>) -> PyResult<Array<'py, f64>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        shaped(keywords.py(), self.ask(keywords, |search| search.corridor(starts, goals))?.costs, &self.shape())
    }

    /// The cost of the best paths, their number as text, and their cells.
    fn best_paths<'py>(&self, starts: &Any, goals: &Any, keywords: &Keywords<'py>) -> PyResult<Option<Any<'py>>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        let Some(best) = self.ask(keywords, |search| search.best_paths(starts, goals))? else { return Ok(None) };
        let cells = cell_array(keywords.py(), best.cells().iter().copied(), self.axes())?;
        Ok(Some((best.cost(), best.count(), cells).into_pyobject(keywords.py())?.into_any()))
    }

    fn in_range<'py>(&self, sources: &Any, keywords: &Keywords<'py>) -> PyResult<(Array<'py, i64>, Array<'py, f64>)> {
        let sources = place(sources)?;
        let within = self.ask(keywords, |search| search.in_range(sources))?;
        let distances = memory::collect(within.iter().map(|&(_, distance)| distance)).or_raise()?;
        let cells = cell_array(keywords.py(), within.iter().map(|&(cell, _)| cell), self.axes())?;
        Ok((cells, shaped(keywords.py(), distances, &[within.len()])?))
    }

    fn distances<'py>(&self, starts: &Any, goals: &Any, keywords: &Keywords<'py>) -> PyResult<Array<'py, f64>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        let costs = self.ask_batch(keywords, |search| search.distances(starts, goals))?;
        let count = costs.len();
        shaped(keywords.py(), costs, &[count])
    }

    fn paths(&self, starts: &Any, goals: &Any, keywords: &Keywords) -> PyResult<Vec<Option<Path>>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        let routes = self.ask_batch(keywords, |search| search.paths(starts, goals))?;
        Ok(routes.into_iter().map(|route| route.map(Path)).collect())
    }

    /// The matrix's costs, and the ids of its rows and of its columns if its ends are zones.
    fn matrix<'py>(
        &self,
        starts: &Any,
        goals: &Any,
        keywords: &Keywords<'py>,
    ) -> PyResult<(Array<'py, f64>, Option<Ids>)> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        let matrix = self.ask_batch(keywords, |search| search.matrix(starts, goals))?;
        let ids = matrix.has_zones().then(|| matrix.ids().each_ref().map(|ids| ids.iter().map(Into::into).collect()));
        let shape = matrix.shape();
        Ok((shaped(keywords.py(), matrix.into_costs(), &shape)?, ids))
    }

    /// The network's links, the cells of its zones, and its corridors if they are wanted.
    fn network<'py>(
        &self,
        zones: &Any,
        all_pairs: bool,
        wants_corridors: bool,
        keywords: &Keywords<'py>,
    ) -> PyResult<Network<'py>> {
        let zones = place(zones)?;
        let network = self.ask_batch(keywords, |search| match wants_corridors {
            true => search.network_with_corridors(zones, all_pairs),
            false => search.network(zones, all_pairs),
        })?;
        let corridors =
            network.corridors.map(|mosaic| shaped(keywords.py(), mosaic.costs, &self.shape())).transpose()?;
        let cells = cell_array(keywords.py(), network.cells.into_iter(), self.axes())?;
        Ok((network.links.into_iter().map(Path).collect(), cells, corridors))
    }

    /// Ctrl-C gives the best plan so far, if there is one.
    fn fleet(&self, starts: &Any, goals: &Any, keywords: &Keywords) -> PyResult<Option<Fleet>> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        let plan = self.ask(keywords, |search| search.fleet(starts, goals));
        match take_interrupt() {
            Some(raised) if !raised.is_instance_of::<PyKeyboardInterrupt>(keywords.py()) => Err(raised),
            _ => Ok(plan?.map(Fleet)),
        }
    }

    fn dispatcher(&self, starts: &Any, goals: &Any, keywords: &Keywords) -> PyResult<Dispatcher> {
        let (starts, goals) = (place(starts)?, place(goals)?);
        Ok(Dispatcher(self.ask(keywords, |search| search.dispatcher(starts, goals))?.into()))
    }

    fn sees(&self, py: Python, a: &Any, b: &Any) -> PyResult<Vec<bool>> {
        let (a, b) = (place(a)?, place(b)?);
        self.read(py, |scene, report| scene.sees(&a, &b, report))
    }

    /// `kind` is `"cost"`, `"value"` or empty. Any `letters` stand in place of the numbers.
    fn set(&self, py: Python, cells: &Any, kind: &str, numbers: &Any, letters: &str) -> PyResult<()> {
        let (cells, numbers) = (place(cells)?, one_or_many(numbers)?);
        self.write(py, |scene, report| {
            scene.set(&scene.cells(&cells, report)?, Edit::named(kind, &numbers, letters), signals())
        })
    }

    fn fill(&self, corner: &Any, opposite: &Any, kind: &str, numbers: &Any, letters: &str) -> PyResult<()> {
        let numbers = one_or_many(numbers)?;
        self.edit_pair(corner, opposite, |scene, a, b| {
            scene.fill(a, b, Edit::named(kind, &numbers, letters), signals())
        })
    }

    fn set_edge(&self, from: &Any, to: &Any, cost: Option<f64>) -> PyResult<()> {
        self.edit_pair(from, to, |scene, from, to| Ok(scene.map_mut().set_edge(from, to, cost)?))
    }

    fn set_portal(&self, from: &Any, to: &Any, cost: Option<f64>) -> PyResult<()> {
        self.edit_pair(from, to, |scene, from, to| scene.set_portal(from, to, cost))
    }

    fn set_fence(&self, a: &Any, b: &Any, stands: bool) -> PyResult<()> {
        self.edit_pair(a, b, |scene, a, b| Ok(scene.map_mut().set_fence(a, b, stands)?))
    }

    fn sketch(&self, py: Python, paths: Vec<Bound<Path>>) -> PyResult<Sketch> {
        let routes = routes(&paths);
        self.read(py, |scene, _| Sketch::of(scene, &routes))
    }

    fn prepare(&self, py: Python) -> PyResult<()> {
        self.write(py, |scene, _| scene.prepare(signals()))
    }

    fn is_prepared(&self, py: Python) -> PyResult<bool> {
        self.read(py, |scene, _| Ok(scene.map().is_prepared()))
    }

    fn load_index(&self, py: Python, file: PathBuf) -> PyResult<()> {
        self.write(py, |scene, _| scene.load_index(&file))
    }

    fn save_index(&self, py: Python, file: PathBuf) -> PyResult<()> {
        self.read(py, |scene, _| scene.save_index(&file))
    }

    /// Writes paths to a file. A network's paths come with the cells of its zones.
    fn save_paths(
        &self,
        py: Python,
        paths: Vec<Bound<Path>>,
        file: PathBuf,
        zones: Option<PyReadonlyArray2<usize>>,
    ) -> PyResult<()> {
        let routes = routes(&paths);
        let zones = zones.as_ref().map(cells_of).transpose()?;
        let file = match &zones {
            Some(zones) => PathFile::of_network(&file).or_raise()?.over_zones(zones),
            None => PathFile::new(&file).or_raise()?,
        };
        self.read(py, |scene, report| scene.writer().reporting(report).routes(&file, &routes))
    }

    fn save_corridors(&self, py: Python, costs: PyReadonlyArrayDyn<f64>, file: PathBuf) -> PyResult<()> {
        let costs = costs.as_slice()?;
        let file = FieldFile::new(&file).or_raise()?.of_corridor();
        self.read(py, |scene, report| {
            scene.writer().reporting(report).layer(file, fewest_io::Layer::Distances(costs), &[])
        })
    }

    fn geojson(&self, py: Python, paths: Vec<Bound<Path>>) -> PyResult<Vec<u8>> {
        let routes = routes(&paths);
        self.read(py, |scene, _| text_of(&scene.writer().lines(&routes)?))
    }
}
