//! A map that many threads may ask and edit.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use fewest::internal::memory;
use fewest::{Cell, Query, Searcher, Shape};
use fewest_io::scene::{Asked, MapSpec, QuerySpec, Question, Route, Scene, Tell};
use fewest_io::{Disk, Error, Features, PathFile, Resolver};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, cell_array, cells_of, shaped, sides};
use crate::errors::{OrRaise, show_notices};
use crate::field::Field;
use crate::grid::{Layer, grid};
use crate::options::{file_spec, map_spec, query_spec};
use crate::path::{AnyId, Path};
use crate::pickling::State;
use crate::places::places;
use crate::sketch::Sketch;
use crate::waiting::{aside, detached, heed_signals};

const ALL_CORES: usize = 0;

type Any<'py> = Bound<'py, PyAny>;
/// Those of the rows, and of the columns.
type Ids = [Vec<AnyId>; 2];
type Options<'py> = Bound<'py, PyDict>;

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
    is_on_globe: bool,
    unit: Option<String>,
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    format: &'static str,
}

impl From<Scene> for Map {
    fn from(scene: Scene) -> Self {
        Self { shape: scene.map.shape(), scene: scene.into() }
    }
}

impl Map {
    pub fn read<T: Send>(&self, py: Python, work: impl FnOnce(&Scene, Tell) -> Result<T, Error> + Send) -> PyResult<T> {
        detached(py, |tell| work(&self.scene.read().unwrap_or_else(PoisonError::into_inner), tell))
    }

    fn write<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Scene, Tell) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        detached(py, |tell| work(&mut self.scene.write().unwrap_or_else(PoisonError::into_inner), tell))
    }

    /// On the calling thread.
    fn ask<T: Send>(
        &self,
        py: Python,
        spec: QuerySpec,
        asked: Asked,
        search: impl FnOnce(&mut Searcher, &Question) -> Result<T, fewest::Error> + Send,
    ) -> PyResult<T> {
        self.read(py, |scene, tell| {
            let question = scene.question(&spec, asked, tell)?.watched(heed_signals);
            scene.ask(&question, tell, |map, _| search(&mut map.searcher(), &question))
        })
    }

    /// On threads of its own.
    fn ask_batch<T: Send>(
        &self,
        py: Python,
        spec: QuerySpec,
        threads: Option<usize>,
        asked: Asked,
        search: impl FnOnce(&fewest::Map, &Query, &Question) -> Result<T, Error> + Send,
    ) -> PyResult<(T, Question)> {
        // With a number it gets threads of its own, which unlike the global pool's survive a fork.
        let spec = QuerySpec { threads: threads.or(Some(ALL_CORES)), ..spec };
        self.read(py, |scene, tell| {
            let question = scene.question(&spec, asked, tell)?;
            let answer =
                scene.ask(&question, tell, |map, query| aside(query, |query| search(map, query, &question)))?;
            Ok((answer, question))
        })
    }

    fn edit_pair(
        &self,
        a: &Any,
        b: &Any,
        edit: impl FnOnce(&mut fewest::Map, Cell, Cell) -> Result<(), fewest::Error> + Send,
    ) -> PyResult<()> {
        let ends = [places(a)?, places(b)?];
        self.write(a.py(), |scene, tell| {
            let [a, b] = scene.pair(&ends[0], &ends[1], tell)?;
            Ok(edit(&mut scene.map, a, b)?)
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

fn or_infinity(costs: Vec<Option<f64>>) -> PyResult<Vec<f64>> {
    memory::collect(costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY))).or_raise()
}

#[pymethods]
impl Map {
    #[new]
    fn new<'py>(costs: &Bound<'py, PyUntypedArray>, wall: &Any<'py>, options: &Options) -> PyResult<Self> {
        let grid = grid(costs, wall)?;
        let spec = map_spec(options)?;
        detached(costs.py(), |tell| Scene::of_grid(grid, spec, Arc::new(Disk), tell)).map(Self::from)
    }

    #[staticmethod]
    fn of_layer(layer: Layer, options: &Options, prefers_cells: bool) -> PyResult<Self> {
        let (raster, facts) = layer.into_raster()?;
        let spec = MapSpec { prefers_cells, ..file_spec(options)? };
        let scene = detached(options.py(), |tell| {
            facts.defaults_warning().filter(|_| spec.moves.is_none()).into_iter().for_each(&mut *tell);
            Scene::of_array(raster, spec, Arc::new(Disk), tell)
        });
        scene.map(Self::from)
    }

    /// With `content`, the file is not opened.
    #[staticmethod]
    fn open(file: PathBuf, content: Option<&[u8]>, options: &Options) -> PyResult<Self> {
        let spec = file_spec(options)?;
        let bytes = || content.map_or_else(|| Disk.read(&file), |bytes| Ok(memory::copy(bytes)?));
        detached(options.py(), |tell| Scene::parse(&file, bytes()?, spec, Arc::new(Disk), tell)).map(Self::from)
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
        self.read(py, |scene @ Scene { map, .. }, _| {
            Ok(Settings {
                moves: map.moves().to_string(),
                corners: map.corners().to_string(),
                model: map.model().to_string(),
                spacing: map.spacing().into(),
                size: map.size(),
                radius: map.radius(),
                clearance: map.clearance(),
                world: map.world_units(),
                is_on_globe: map.globe().is_some(),
                unit: scene.info().georeference().and_then(|world| world.unit()).map(String::from),
                wrap: map.wrap().map(|wrap| wrap.to_string()),
                transform: scene.info().georeference().map(|world| world.transform()),
                crs: scene.info().georeference().and_then(|world| {
                    world.epsg().map(|code| format!("EPSG:{code}")).or(world.wkt().map(String::from))
                }),
                format: scene.info().format(),
            })
        })
    }

    fn regions(&self, py: Python) -> PyResult<usize> {
        self.read(py, |scene, _| Ok(scene.map.try_regions()?))
    }

    fn costs<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        shaped(py, self.read(py, |scene, _| scene.costs())?, &self.shape())
    }

    fn elevation<'py>(&self, py: Python<'py>) -> PyResult<Option<Array<'py, f64>>> {
        self.read(py, |scene, _| Ok(scene.map.elevation()?))?
            .map(|heights| shaped(py, heights, &self.shape()))
            .transpose()
    }

    fn path(&self, starts: Option<&Any>, goals: Option<&Any>, options: &Options) -> PyResult<Option<Path>> {
        let spec = query_spec(starts, goals, options)?;
        self.ask(options.py(), spec, Asked::Path, |searcher, question| {
            Ok(searcher.path(&question.query)?.map(|path| Path(question.route(path))))
        })
    }

    fn distance(&self, starts: Option<&Any>, goals: Option<&Any>, options: &Options) -> PyResult<Option<f64>> {
        self.ask(options.py(), query_spec(starts, goals, options)?, Asked::Path, |searcher, question| {
            searcher.distance(&question.query)
        })
    }

    fn field(&self, sources: Option<&Any>, options: &Options) -> PyResult<Field> {
        let spec = query_spec(sources, None, options)?;
        let (field, query) = self.read(options.py(), |scene, tell| {
            scene.field(scene.question(&spec, Asked::Field, tell)?.watched(heed_signals), tell)
        })?;
        Ok(Field::new(field, query, spec.threads))
    }

    fn corridor<'py>(
        &self,
        starts: Option<&Any>,
        goals: Option<&Any>,
        options: &Options<'py>,
    ) -> PyResult<Array<'py, f64>> {
        let py = options.py();
        let costs = self.ask(py, query_spec(starts, goals, options)?, Asked::Corridor, |searcher, question| {
            searcher.corridor(&question.query)
        })?;
        shaped(py, costs, &self.shape())
    }

    /// Their cost, their number as text, and their cells.
    fn best_paths<'py>(
        &self,
        starts: Option<&Any>,
        goals: Option<&Any>,
        options: &Options<'py>,
    ) -> PyResult<Option<Any<'py>>> {
        let py = options.py();
        let spec = query_spec(starts, goals, options)?;
        let Some(best) = self.ask(py, spec, Asked::Path, |searcher, question| searcher.best_paths(&question.query))?
        else {
            return Ok(None);
        };
        let cells = cell_array(py, best.cells().iter().copied(), self.axes())?;
        Ok(Some((best.cost(), best.count(), cells).into_pyobject(py)?.into_any()))
    }

    fn in_range<'py>(&self, sources: &Any, options: &Options<'py>) -> PyResult<(Array<'py, i64>, Array<'py, f64>)> {
        let py = options.py();
        let spec = query_spec(Some(sources), None, options)?;
        let within = self.ask(py, spec, Asked::Field, |searcher, question| searcher.in_range(&question.query))?;
        let distances = memory::collect(within.iter().map(|&(_, distance)| distance)).or_raise()?;
        Ok((
            cell_array(py, within.iter().map(|&(cell, _)| cell), self.axes())?,
            shaped(py, distances, &[within.len()])?,
        ))
    }

    fn distances<'py>(
        &self,
        starts: &Any,
        goals: &Any,
        options: &Options<'py>,
        threads: Option<usize>,
    ) -> PyResult<Array<'py, f64>> {
        let spec = query_spec(Some(starts), Some(goals), options)?;
        let (costs, _) = self.ask_batch(options.py(), spec, threads, Asked::Pairs, |map, query, question| {
            question.spread(map.distances(query)?)
        })?;
        let count = costs.len();
        shaped(options.py(), or_infinity(costs)?, &[count])
    }

    /// With the ids of its rows and of its columns, if its ends are zones.
    fn matrix<'py>(
        &self,
        starts: &Any,
        goals: Option<&Any>,
        options: &Options<'py>,
        threads: Option<usize>,
    ) -> PyResult<(Array<'py, f64>, Option<Ids>)> {
        let spec = query_spec(Some(starts), goals, options)?;
        let (costs, question) =
            self.ask_batch(options.py(), spec, threads, Asked::Matrix, |map, query, question| {
                question.matrix(map, query)
            })?;
        let ids = (!question.has_plain_ends()).then(|| question.ids().map(|ids| ids.iter().map(Into::into).collect()));
        Ok((shaped(options.py(), costs, &question.sides())?, ids))
    }

    /// Its links, and the cells of its zones.
    fn network<'py>(
        &self,
        zones: Option<&Any>,
        all_pairs: bool,
        options: &Options<'py>,
        threads: Option<usize>,
    ) -> PyResult<(Vec<Path>, Array<'py, i64>)> {
        let spec = query_spec(zones, None, options)?;
        let (network, question) =
            self.ask_batch(options.py(), spec, threads, Asked::Network, |map, query, question| {
                question.network(map, query, all_pairs)
            })?;
        show_notices(options.py(), question.gaps_in(&network).into_iter().collect())?;
        Ok((
            network.0.into_iter().map(Path).collect(),
            cell_array(options.py(), question.starts.into_iter(), self.axes())?,
        ))
    }

    fn paths(
        &self,
        starts: &Any,
        goals: &Any,
        options: &Options,
        threads: Option<usize>,
    ) -> PyResult<Vec<Option<Path>>> {
        let spec = query_spec(Some(starts), Some(goals), options)?;
        let (paths, question) = self.ask_batch(options.py(), spec, threads, Asked::Pairs, |map, query, question| {
            question.spread(map.paths(query)?)
        })?;
        Ok(paths.into_iter().enumerate().map(|(pair, path)| Some(Path(question.route_of_pair(pair, path?)))).collect())
    }

    fn sees(&self, py: Python, a: &Any, b: &Any) -> PyResult<bool> {
        let (a, b) = (places(a)?, places(b)?);
        self.read(py, |scene, tell| {
            let [a, b] = scene.pair(&a, &b, tell)?;
            Ok(scene.map.sees(a, b)?)
        })
    }

    fn set(&self, py: Python, cells: &Any, costs: &Any) -> PyResult<()> {
        let cells = places(cells)?;
        let costs = match costs.extract::<PyReadonlyArray1<f64>>() {
            Ok(each) => memory::copy(each.as_slice()?).or_raise()?,
            Err(_) => vec![costs.extract()?],
        };
        self.write(py, |scene, tell| scene.set(&cells, &costs, heed_signals, tell))
    }

    fn fill(&self, corner: &Any, opposite: &Any, cost: f64) -> PyResult<()> {
        self.edit_pair(corner, opposite, |map, corner, opposite| {
            map.fill_with_progress(corner, opposite, cost, heed_signals)
        })
    }

    fn set_edge(&self, from: &Any, to: &Any, cost: Option<f64>) -> PyResult<()> {
        self.edit_pair(from, to, |map, from, to| map.set_edge(from, to, cost))
    }

    fn set_fence(&self, a: &Any, b: &Any, stands: bool) -> PyResult<()> {
        self.edit_pair(a, b, |map, a, b| map.set_fence(a, b, stands))
    }

    fn sketch(&self, py: Python, paths: Vec<Bound<Path>>) -> PyResult<Sketch> {
        let routes = routes(&paths);
        self.read(py, |scene, _| Sketch::of(scene, &routes))
    }

    fn prepare(&self, py: Python) -> PyResult<()> {
        self.write(py, |scene, _| Ok(scene.map.prepare_with_progress(heed_signals)?))
    }

    fn is_prepared(&self, py: Python) -> PyResult<bool> {
        self.read(py, |scene, _| Ok(scene.map.is_prepared()))
    }

    fn load_index(&self, py: Python, file: PathBuf) -> PyResult<()> {
        self.write(py, |scene, tell| scene.load_index(&file, tell))
    }

    fn save_index(&self, py: Python, file: PathBuf) -> PyResult<()> {
        self.read(py, |scene, _| scene.save_index(&file))
    }

    /// Those of a network come with the cells of its zones.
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
        self.read(py, |scene, tell| scene.save_routes(&file, &routes, tell))
    }

    fn geojson(&self, py: Python, paths: Vec<Bound<Path>>) -> PyResult<Vec<u8>> {
        let routes = routes(&paths);
        self.read(py, |scene, _| text_of(&scene.lines(routes)?))
    }
}
