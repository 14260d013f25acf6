//! From a file or an array, and the options of a map, to the engine's map and what its file said.

pub(crate) mod burns;
mod edges;
pub(crate) mod heights;
pub(crate) mod lengths;
mod overlays;
pub(crate) mod reading;
pub(crate) mod snapshot;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest::internal::memory;
use fewest::{Grid, Map, MapBuilder, Model, Moves};
use fewest_io::internal::{Result, Speeds};
use fewest_io::{Error, Level, MapInfo, Message, Raster, Reporter, Resolver, Setting};

use crate::diagnostics::has_no_use;
use crate::options::Options;
use crate::places::locator::Locator;
use crate::places::snapping::Snapper;
use burns::Burns;
use heights::Heights;
use lengths::Lengths;
use reading::Cells;

/// Where the files that a map and its options name come from, such as [`Disk`](crate::Disk).
pub type Files = Arc<dyn Resolver + Send + Sync>;

/// What a map is made from.
#[non_exhaustive]
pub enum Source {
    /// A file of any format.
    File(PathBuf),
    /// The name of a file, and its bytes.
    Bytes(PathBuf, Vec<u8>),
    /// An array, to be read as a file's numbers are.
    Array(Box<Raster>),
    /// Costs that need no reading. The option `wall` tells edits which number the walls had.
    Costs(Grid),
}

/// A map, and all that was said of it.
pub(crate) struct LoadedMap {
    pub map: Map,
    pub info: MapInfo,
    /// Whether places are points in the map's own units, unless they or their question say otherwise.
    pub has_world_places: bool,
    /// What the file's lengths were multiplied by, so that slopes and speeds are in metres.
    metres_a_unit: f64,
    /// The map's table of speeds, if its costs come from speeds, and it has heights.
    pub speeds: Option<Speeds>,
    pub files: Files,
}

impl LoadedMap {
    pub fn new(source: Source, options: Options, files: Files, report: Reporter) -> Result<Self> {
        let mut options = options.with_implied();
        let speeds = options.read_speeds(&*files)?;
        let Cells { grid, info, own_heights, mut modes } = Cells::read(source, &mut options, speeds.as_ref(), &*files)?;
        let in_map = |error: Error| error.in_file(info.name());
        check(&info, &options).map_err(in_map)?;
        info.warnings().iter().for_each(|note| report(Level::Note.about(info.name(), note.clone())));

        if options.elevation.is_some() {
            heights::check_slope_is_plain(&grid, &options).map_err(in_map)?;
        }
        let burns = Burns { info: &info, options: &options, speeds: speeds.as_ref(), files: &*files };
        let grid = overlays::apply(grid, &mut modes, &burns, report)?;
        let heights = match options.elevation.take() {
            Some(elevation) => Some(Heights::read(elevation, &info, &options, &*files, report)?),
            None => own_heights.map(|values| Heights { values, source: info.clone() }),
        };
        let lengths = Lengths::of(&info, heights.as_ref().map(|heights| &heights.source), &options)?;
        let metres_a_unit = lengths.metres_a_unit.unwrap_or(1.0);
        let mut builder =
            with_agent(with_steps(lengths.apply(info.builder(grid), &info), &options), &options, metres_a_unit);
        if let Some(heights) = heights {
            builder = heights.apply(builder, &info, &options, &*files, report)?;
        }
        let speeds = speeds.filter(|_| !modes.is_empty());
        let modes = options.travel_modes.as_deref().map(|modes| memory::copy(modes)).transpose()?.unwrap_or(modes);
        builder = with(builder, Some(modes).filter(|modes| !modes.is_empty()), MapBuilder::travel_modes);
        let has_world_places = options.world == Some(true) && info.georeference().is_some();
        let map =
            edges::build(builder, Locator::new(&info, &*files, has_world_places), &options, report).map_err(in_map)?;
        let mut loaded = Self { map, info, has_world_places, metres_a_unit, speeds, files };
        options.index.iter().try_for_each(|index| loaded.load_index(index))?;
        Ok(loaded)
    }

    pub fn load_index(&mut self, path: &Path) -> Result<()> {
        self.map.load_index(&self.files.read(path)?).map_err(|error| Error::from(error).in_file(path.display()))
    }

    #[inline]
    pub fn locator(&self) -> Locator<'_> {
        Locator::new(&self.info, &*self.files, self.has_world_places)
    }

    pub fn snapper<'a>(&'a self, options: &'a Options) -> Snapper<'a> {
        let length_unit = options.world.unwrap_or(self.map.world_units()).then_some(self.metres_a_unit);
        Snapper { ground: &self.map, locator: self.locator(), options, length_unit }
    }

    /// Names the map in an error.
    #[cold]
    pub fn name_in(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.info.name())
    }
}

fn check(info: &MapInfo, options: &Options) -> Result<()> {
    if options.moves == Some(Moves::Smooth) && options.model == Some(Model::Enter) {
        Err(has_no_use("model", "moves smooth, which pays for the length in each cell"))
    } else if options.world != Some(true) && options.radius.is_some_and(|radius| 0.0 < radius && radius < 1.0) {
        let cause = Message::option("radius").then(" is in cells, and below 1 it closes none; give 1 or more, or ");
        Err(cause.hint("world", Setting::On).then(" for a length in the map's units").refusal())
    } else if options.moves == Some(Moves::Four) && info.shape().layers().is_some() && !options.floors {
        let moves = |count: &str| Setting::Numbers(vec![count.into()]);
        let cause =
            Message::default().hint("moves", moves("4")).then(" on a volume could keep to a layer or not; give ");
        Err(cause
            .hint("moves", moves("6"))
            .then(" to go between layers, or ")
            .hint("floors", Setting::On)
            .then(" to keep to them")
            .refusal())
    } else {
        Ok(())
    }
}

/// Applies an option to a builder, if it was given.
pub(crate) fn with<B, T>(builder: B, option: Option<T>, apply: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => apply(builder, value),
        None => builder,
    }
}

/// The moves that take the place of the format's own. A volume's 6 would go through the ceilings of floors.
fn chosen_moves(options: &Options) -> Option<Moves> {
    options.moves.clone().or(options.floors.then_some(Moves::Four))
}

fn with_steps(builder: MapBuilder, options: &Options) -> MapBuilder {
    let builder = with(builder, chosen_moves(options), MapBuilder::moves);
    let builder = if options.floors { builder.floors() } else { builder };
    let builder = with(builder, options.corners, MapBuilder::corners);
    with(builder, options.model, MapBuilder::model)
}

/// The agent's lengths are scaled as the cells were, so that it covers the same cells.
fn with_agent(builder: MapBuilder, options: &Options, metres_a_unit: f64) -> MapBuilder {
    let (builder, scale) =
        if options.world == Some(true) { (builder.world_units(), metres_a_unit) } else { (builder, 1.0) };
    let builder = with(builder, options.size, MapBuilder::size);
    let builder = with(builder, options.radius, |builder, radius| builder.radius(radius * scale));
    with(builder, options.clearance, |builder, [cost, distance]| builder.clearance(cost, distance * scale))
}
