//! The places and the files of a map whose cells are never all in memory.

use fewest::internal::memory;
use fewest::{Cell, Corners, Globe, Grid, Map, Model, Moves, Path, Shape};
use fewest_io::internal::{Course, Result, Speeds, lost_system};
use fewest_io::{FieldFile, Id, Layer, MapInfo, Message, PathFile, Reporter, Setting};
use rustc_hash::FxHashMap;

use super::population::shared_cells;
use super::writer::warn;
use crate::load::Files;
use crate::load::heights::{metres_upward, tell_of_heights};
use crate::load::lengths::{Lengths, or_planar};
use crate::options::Options;
use crate::options::place::Place;
use crate::places::ends::{Ends, Role};
use crate::places::ground::Ground;
use crate::places::locator::Locator;
use crate::places::numbering::Numbering;
use crate::places::snapping::Snapper;

/// The first box that is read around a source reaches this many cells each way.
const FIRST_REACH: usize = 16;

/// Reads which cells of a chunked map are free.
pub trait Chunks {
    /// Whether each of some cells is free. All are on the map.
    fn are_free(&self, cells: &[Cell]) -> Result<Vec<bool>>;

    /// Whether each cell of a box is free, in row-major order. Its corners have a number for each axis, and `high` is
    /// past its last cell.
    fn are_free_within(&self, low: &[usize], high: &[usize]) -> Result<Vec<bool>>;
}

/// All of a [`Scene`](crate::Scene) but its cells.
#[doc(hidden)]
pub struct ChunkedMap {
    pub(super) info: MapInfo,
    lengths: Lengths,
    /// How many metres up a height of 1 is.
    pub metres_upward: f64,
    pub(super) options: Options,
    pub(super) speeds: Option<Speeds>,
    pub(super) files: Files,
}

/// The sources of a chunked field that are left after snapping and skipping.
#[doc(hidden)]
pub struct ChunkedSources {
    pub cells: Vec<Cell>,
    /// What a raster of labels holds for each.
    pub labels: Vec<i32>,
    /// The sources' starting costs; empty if none were given.
    pub start_costs: Vec<f64>,
    /// The index of each among the zones that were given.
    pub zones: Vec<usize>,
    /// The ids of all the zones that were given.
    pub ids: Vec<Id>,
}

impl ChunkedSources {
    /// The note on zones that have no catchment. In each cell the cheapest source wins, and then the first.
    pub fn shared_cells(&self) -> Option<String> {
        let mut winners = FxHashMap::default();
        for (source, cell) in self.cells.iter().enumerate() {
            let winner = winners.entry(cell).or_insert(source);
            if self.start_costs.get(source) < self.start_costs.get(*winner) {
                *winner = source;
            }
        }
        let mut has_own_cell = vec![false; self.ids.len()];
        winners.values().for_each(|&source| has_own_cell[self.zones[source]] = true);
        let losers = self.zones.iter().zip(&self.cells).filter(|&(&zone, _)| !has_own_cell[zone]);
        let mut shadowed = Vec::from_iter(losers.map(|(&zone, cell)| [zone, self.zones[winners[cell]]]));
        shadowed.dedup_by_key(|[zone, _]| *zone);
        shared_cells(&shadowed, &self.ids)
    }
}

impl ChunkedMap {
    /// Describes a chunked map. Of the options, it uses those of lengths, ends, classes and shapes.
    pub fn new(
        info: MapInfo,
        heights: Option<&MapInfo>,
        options: Options,
        files: Files,
        report: Reporter,
    ) -> Result<Self> {
        let options = options.with_implied();
        let lengths = Lengths::of(&info, heights, &options)?;
        if lengths.distortion.is_some() {
            return Err(or_planar(
                "its cells are far from their true size, which a chunked field cannot apply; reproject it, or compute it first",
            ));
        } else if lengths.repeats_first_column {
            return Err(or_planar("it spans more than 360°; drop the column that comes twice"));
        }
        heights.iter().try_for_each(|heights| tell_of_heights(heights, &info, report))?;
        let metres_upward = heights.map_or(Ok(1.0), |heights| metres_upward(heights, &info, &options, report))?;
        Ok(Self { speeds: options.read_speeds(&*files)?, lengths, metres_upward, info, options, files })
    }

    /// The moves, corners and model that it would have in memory.
    pub fn defaults(&self) -> (Moves, Corners, Model) {
        let (moves, corners, model) = self.info.defaults();
        (moves, corners, self.options.model.unwrap_or(model))
    }

    /// The size of a cell along each axis, in the unit of its steps; empty if nothing tells it.
    pub fn spacing(&self) -> &[f64] {
        &self.lengths.spacing
    }

    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// Where it lies on the globe, if it is measured there.
    pub fn globe(&self) -> Option<Globe> {
        self.lengths.globe
    }

    fn spacing_at(&self, row: f64) -> Vec<f64> {
        let axes = if self.info.shape().layers().is_some() { 3 } else { 2 };
        match (self.globe(), self.spacing()) {
            (Some(globe), _) => globe.spacing_at(row).into(),
            (None, []) => vec![1.0; axes],
            (None, &[size]) => vec![size; axes],
            (None, sizes) => sizes.into(),
        }
    }

    fn locator(&self) -> Locator<'_> {
        Locator::new(&self.info, &*self.files, false).under(&self.options)
    }

    /// The one cell of the map that a place names.
    pub fn cell(&self, place: &Place, report: Reporter) -> Result<Cell> {
        let cell = self.locator().one_cell(place, report)?;
        Ok(self.info.shape().locate(cell).map(|_| cell)?)
    }

    pub fn sources(&self, place: &Place, chunks: &dyn Chunks, report: Reporter) -> Result<ChunkedSources> {
        if !place.is_listed() {
            return Err(Message::new("a chunked field needs sources, so give ").hint("from", Setting::Any).refusal());
        }
        let options = &self.options;
        let locator = self.locator().of_ends(options, options.id.as_deref());
        let ground = ChunkedGround::new(self, locator, place, chunks)?;
        let length_unit = (options.world == Some(true)).then_some(self.lengths.metres_a_unit.unwrap_or(1.0));
        let mut sources = Ends::new(Snapper { ground: &ground, locator, options, length_unit }, Role::Source)?;
        locator.visit(place, report, &mut |source| sources.add(source))?;
        sources.report(report);
        sources.check_any_left()?;
        let (numbering, cells) = Numbering::of(sources)?;
        let start_costs = numbering.start_costs(&options.start_costs)?;
        Ok(ChunkedSources {
            cells,
            labels: numbering.labels()?,
            start_costs,
            ids: numbering.zones.ids(),
            zones: memory::collect(numbering.zones_of_cells())?,
        })
    }

    /// Writes one number a cell.
    pub fn save_layer(&self, file: FieldFile, layer: Layer, report: Reporter) -> Result<()> {
        warn(file.save(layer, None, &self.info)?, report);
        Ok(())
    }

    pub fn save_path(&self, file: &PathFile, path: &Path, report: Reporter) -> Result<()> {
        let spacing_at = |row: f64| self.spacing_at(row).last_chunk().copied().unwrap_or([1.0; 2]);
        let course = Course::without_map(path, self.info.shape(), self.globe().is_some(), spacing_at);
        file.write_without_map(path, &course, &self.info)?;
        warn(file.of_features().and_then(|file| lost_system(file, &self.info)), report);
        Ok(())
    }
}

/// The free cells of a chunked map, read as they are needed.
struct ChunkedGround<'a> {
    map: &'a ChunkedMap,
    chunks: &'a dyn Chunks,
    /// Whether each source is free. They are read together, since each read takes a whole chunk.
    sources: FxHashMap<Cell, bool>,
}

impl<'a> ChunkedGround<'a> {
    fn new(map: &'a ChunkedMap, locator: Locator, place: &Place, chunks: &'a dyn Chunks) -> Result<Self> {
        let mut cells = Vec::new();
        let mut needs_reading = map.options.clamps();
        locator.visit(place, &mut drop, &mut |source| {
            needs_reading |= source.piece.is_some();
            Ok(memory::push(&mut cells, source.cell)?)
        })?;
        cells.retain(|&cell| map.info.shape().index(cell).is_some());
        // Otherwise a source on a wall is found when its chunk is solved.
        let are_free = if needs_reading && !cells.is_empty() {
            chunks.are_free(&cells)?
        } else {
            memory::filled(cells.len(), true)?
        };
        Ok(Self { map, chunks, sources: cells.into_iter().zip(are_free).collect() })
    }
}

fn axes(cell: Cell) -> Vec<usize> {
    cell.layer().into_iter().chain([cell.row(), cell.col()]).collect()
}

fn cell_at(axes: &[usize]) -> Cell {
    if let [layer, row, col] = *axes { Cell::in_volume(layer, row, col) } else { Cell::new(axes[0], axes[1]) }
}

fn combined(a: &[usize], b: &[usize], combine: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    a.iter().zip(b).map(|(&a, &b)| combine(a, b)).collect()
}

impl Ground for ChunkedGround<'_> {
    fn is_free(&self, cell: Cell) -> Result<bool> {
        match self.sources.get(&cell) {
            Some(&is_free) => Ok(is_free),
            None => Ok(self.map.info.shape().index(cell).is_some() && self.chunks.are_free(&[cell])?[0]),
        }
    }

    /// Ever larger boxes are read, until no cell beyond one could be nearer.
    fn nearest_free(&self, cell: Cell, most: f64) -> Result<Option<Cell>> {
        let shape = self.map.info.shape();
        let last = axes(shape.cell(shape.cells() - 1));
        let centre = combined(&axes(cell), &last, usize::min);
        let spacing = self.spacing_of_row(cell_at(&centre).row());
        let narrowest = spacing.iter().copied().fold(f64::INFINITY, f64::min);
        let mut reach = FIRST_REACH;
        loop {
            let low: Vec<usize> = centre.iter().map(|axis| axis.saturating_sub(reach)).collect();
            let high = combined(&centre, &last, |centre, last| (centre + reach).min(last) + 1);
            let window: Shape = match combined(&high, &low, |high, low| high - low)[..] {
                [layers, rows, cols] => (layers, rows, cols).into(),
                ref sides => (sides[0], sides[1]).into(),
            };
            let map = Map::builder(Grid::new(window, &self.chunks.are_free_within(&low, &high)?)?)
                .spacing(spacing.clone())
                .build()?;
            let found = map.nearest_free(cell_at(&combined(&centre, &low, |centre, low| centre - low)), most)?;
            let found = found.map(|cell| combined(&axes(cell), &low, |within, low| within + low));
            let distance = |free: &Vec<usize>| {
                combined(free, &centre, usize::abs_diff)
                    .into_iter()
                    .zip(&spacing)
                    .map(|(gap, size)| gap as f64 * size)
                    .fold(0.0, f64::hypot)
            };
            let is_nearest = found.as_ref().is_some_and(|free| distance(free) <= reach as f64 * narrowest);
            if is_nearest || window == shape || reach as f64 > most {
                return Ok(found.as_deref().map(cell_at));
            }
            reach *= 2;
        }
    }

    fn spacing_of_row(&self, row: usize) -> Vec<f64> {
        self.map.spacing_at(row as f64)
    }
}
