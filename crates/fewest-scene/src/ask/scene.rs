//! A map with what its file said: opening it, asking it, and editing it.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use fewest::internal::{count_pairs, memory};
use fewest::{BestPaths, Cell, Dispatcher, Fleet, Map};
use fewest_io::internal::{Result, counted, refuse, write_whole};
use fewest_io::{Disk, MapInfo, Reporter};

use super::edit::Edit;
use super::field::SceneField;
use super::results::{Corridor, Matrix, Network};
use super::search::{Progress, Search};
use super::writer::Writer;
use crate::diagnostics::to_standard_error;
use crate::load::snapshot::Snapshot;
use crate::load::{Files, LoadedMap, Source};
use crate::options::Options;
use crate::options::place::Place;
use crate::places::locator::Locator;
use crate::places::numbering::Route;

/// A map, and what its file said. Any number of threads may ask one.
///
/// Its questions take the options that it was opened with, and write their notes to standard error.
/// [`with`](Self::with) asks under other options.
pub struct Scene {
    loaded: LoadedMap,
    options: Options,
}

macro_rules! questions {
    ($($(#[$doc:meta])* fn $name:ident($($place:ident),* $(; $more:ident: $type:ty)?) -> $answer:ty;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(&self, $($place: impl Into<Place>,)* $($more: $type)?) -> Result<$answer> {
            self.search().$name($($place,)* $($more)?)
        }
    )*};
}

impl Scene {
    /// Opens a map of any format. The options are those of the map, and of its questions.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::load(Source::File(path.as_ref().into()), options.clone(), Arc::new(Disk), &mut to_standard_error)
    }

    /// Makes a map from a file, its bytes or an array. The files that it and its options name come from `files`, and
    /// its notes go to `report`.
    pub fn load(source: Source, options: Options, files: Files, report: Reporter) -> Result<Self> {
        options.check_together()?;
        let of_questions = options.of_questions()?;
        Ok(Self { loaded: LoadedMap::new(source, options, files, report)?, options: of_questions })
    }

    /// The engine's map.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.loaded.map
    }

    /// The engine's map, to edit it by its cells.
    pub fn map_mut(&mut self) -> &mut Map {
        &mut self.loaded.map
    }

    /// What the map's file said.
    pub fn info(&self) -> &MapInfo {
        &self.loaded.info
    }

    /// The costs as they are now, in row-major order, and infinite for walls.
    pub fn costs(&self) -> Result<Vec<f64>> {
        Ok(self.map().grid()?.into_costs()?)
    }

    /// Begins a question under the options that the scene was opened with.
    #[inline]
    pub fn search(&self) -> Search<'_> {
        self.with(&self.options)
    }

    /// Begins a question under these options, in place of those that the scene was opened with.
    #[inline]
    pub fn with<'a>(&'a self, options: &'a Options) -> Search<'a> {
        Search::new(&self.loaded, options)
    }

    questions! {
        /// A best path from any start to any goal.
        fn path(from, to) -> Option<Route>;
        /// The cost of a best path alone, which is quicker to find.
        fn distance(from, to) -> Option<f64>;
        /// How many best paths there are, and the cells on any of them.
        fn best_paths(from, to) -> Option<BestPaths>;
        /// The distance of every cell from its nearest source.
        fn field(sources) -> SceneField;
        /// The cells within the limit of a source and their distances, nearest first.
        fn in_range(sources) -> Vec<(Cell, f64)>;
        /// For every cell, the cost of the best path from a start to a goal by way of it.
        fn corridor(from, to) -> Corridor;
        /// The cost from each start to the goal at the same index in its list; infinite where there is no path.
        fn distances(from, to) -> Vec<f64>;
        /// A best path from each start to the goal at the same index in its list.
        fn paths(from, to) -> Vec<Option<Route>>;
        /// The cost from each place or zone to each other.
        fn matrix(from, to) -> Matrix;
        /// The cheapest links that join all zones, or with `all_pairs` a link for every two.
        fn network(zones; all_pairs: bool) -> Network;
        /// The network of some zones, with the mosaic of its links' corridors.
        fn network_with_corridors(zones; all_pairs: bool) -> Network;
        /// A plan that brings many agents to their goals with no collision; `None` if it is proved that there is none.
        fn fleet(starts, goals) -> Option<Fleet>;
        /// Moves many agents one step at a time, while their goals and the map change.
        fn dispatcher(starts, goals) -> Dispatcher;
    }

    /// Whether each cell of one place [sees](Map::sees) the cell at the same index in another. One cell goes with all.
    pub fn sees(&self, a: &Place, b: &Place, report: Reporter) -> Result<Vec<bool>> {
        let (a, b) = (self.cells(a, report)?, self.cells(b, report)?);
        let mut answers = memory::filled(count_pairs(a.len(), b.len())?, false)?;
        for (answer, (&a, &b)) in answers.iter_mut().zip(a.iter().cycle().zip(b.iter().cycle())) {
            *answer = self.map().sees(a, b)?;
        }
        Ok(answers)
    }

    /// Writes answers to files.
    pub fn writer(&self) -> Writer<'_> {
        Writer::new(&self.loaded)
    }

    /// The cells that a place names. They may be off the map, or walls.
    pub fn cells(&self, place: &Place, report: Reporter) -> Result<Vec<Cell>> {
        self.loaded.locator().cells(place, report)
    }

    /// The cells of a crowd, whose numbers are rows and columns even where places are points.
    pub fn cells_of_crowd(&self, place: &Place, report: Reporter) -> Result<Vec<Cell>> {
        self.locator_of_cells().cells(place, report)
    }

    /// The one cell that a place names.
    pub fn cell(&self, place: &Place, report: Reporter) -> Result<Cell> {
        self.loaded.locator().one_cell(place, report)
    }

    /// The one cell that a place names, in the terms of a field's question.
    pub fn cell_of_field(&self, field: &SceneField, place: &Place, report: Reporter) -> Result<Cell> {
        if field.has_cell_places { self.locator_of_cells().one_cell(place, report) } else { self.cell(place, report) }
    }

    fn locator_of_cells(&self) -> Locator<'_> {
        let mut locator = self.loaded.locator();
        locator.reader.world = false;
        locator
    }

    /// A cell in the terms that places are given in: its row and column, or its `x,y`.
    pub fn numbers_of(&self, cell: Cell) -> Vec<f64> {
        self.loaded.locator().numbers_of(cell)
    }

    /// Any `[row, col]` in the terms that places are given in.
    pub fn numbers_of_point(&self, point: [f64; 2]) -> [f64; 2] {
        self.loaded.locator().numbers_of_point(point)
    }

    /// Gives cells one cost, or each its own. If that fails, or `progress` stops it, none is changed.
    pub fn set(&mut self, cells: &[Cell], edit: Edit, progress: Option<Progress>) -> Result<()> {
        let costs = edit.costs(self.info())?;
        if costs.len() != 1 && costs.len() != cells.len() {
            refuse!("there are {} costs for {}", costs.len(), counted(cells.len(), "cell"));
        }
        match (cells, &costs[..]) {
            (&[cell], &[cost]) => self.map_mut().fill_with_progress(cell, cell, cost, callback(progress)),
            _ => self
                .map_mut()
                .set_many_with_progress(cells.iter().zip(costs.iter().copied().cycle()), callback(progress)),
        }?;
        self.set_modes(cells.iter().copied(), edit)
    }

    /// Gives one cost to the rectangle with these opposite corners, both included.
    pub fn fill(&mut self, corner: Cell, opposite: Cell, edit: Edit, progress: Option<Progress>) -> Result<()> {
        match edit.costs(self.info())?[..] {
            [cost] => self.map_mut().fill_with_progress(corner, opposite, cost, callback(progress))?,
            ref costs => refuse!("a rectangle takes one cost, not {}", costs.len()),
        }
        let between = |axis: fn(Cell) -> usize| axis(corner).min(axis(opposite))..=axis(corner).max(axis(opposite));
        self.set_modes(between(Cell::row).flat_map(|row| between(Cell::col).map(move |col| Cell::new(row, col))), edit)
    }

    /// A class of the speeds brings its mode of travel. A plain cost leaves a cell's mode as it is.
    fn set_modes(&mut self, cells: impl Iterator<Item = Cell> + Clone, edit: Edit) -> Result<()> {
        let (Some(speeds), Edit::Values(classes)) = (&self.loaded.speeds, edit) else { return Ok(()) };
        let modes = memory::collect(classes.iter().copied().map(speeds.modes()))?;
        Ok(self.map_mut().set_travel_modes(cells.zip(modes.iter().copied().cycle()))?)
    }

    /// Adds a portal, or changes its cost; `None` removes it. A new one may have no end on a wall.
    pub fn set_portal(&mut self, from: Cell, to: Cell, cost: Option<f64>) -> Result<()> {
        if cost.is_some() {
            self.map().check_end(from).and(self.map().check_end(to))?;
        }
        Ok(self.map_mut().set_portal(from, to, cost)?)
    }

    /// Builds an index that makes paths and distances faster. Edits may [drop](Map::set) it.
    pub fn prepare(&mut self, progress: Option<Progress>) -> Result<()> {
        self.map_mut().prepare_with_progress(callback(progress)).map_err(|error| self.loaded.name_in(error))
    }

    /// The index, as the bytes of its file.
    pub fn index_bytes(&self) -> Result<Vec<u8>> {
        let Some(bytes) = self.map().index_bytes()? else { refuse!("the map has no index; prepare it first") };
        Ok(bytes)
    }

    /// Writes the index.
    pub fn save_index(&self, file: impl AsRef<Path>) -> Result<()> {
        let bytes = self.index_bytes()?;
        write_whole(file.as_ref(), |out| out.write_all(&bytes))
    }

    /// Takes an index that was saved for an equal map.
    pub fn load_index(&mut self, file: impl AsRef<Path>) -> Result<()> {
        self.loaded.load_index(file.as_ref())
    }

    #[doc(hidden)]
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.loaded.snapshot()
    }

    #[doc(hidden)]
    pub fn restore(snapshot: Snapshot, files: Files) -> Result<Self> {
        Ok(Self { loaded: LoadedMap::restore(snapshot, files)?, options: Options::new() })
    }
}

fn callback(progress: Option<Progress>) -> impl Fn(u64) -> ControlFlow<()> + Send + Sync {
    move |done| progress.as_ref().map_or(ControlFlow::Continue(()), |progress| progress(done))
}
