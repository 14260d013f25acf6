//! All that a map's file says besides its costs.

use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, Corners, Grid, Map, MapBuilder, Model, Moves, Shape, Wrap};

use crate::error::message::{Message, Setting};
use crate::error::{Error, Result};
use crate::files::HAS_READERS;
use crate::geo::alignment::Alignment;
use crate::geo::system::System;
use crate::raster::Letters;
use crate::raster::costs::Vocabulary;
use crate::raster::formats::Format;
use crate::raster::formats::maze::Fences;
use crate::raster::metadata::Scaling;
use crate::{Georeference, need_readers};

/// A map's format, default rules, markers and place in the world; see [`Raster`](crate::Raster).
#[derive(Clone, Debug)]
pub struct MapInfo {
    pub(crate) name: String,
    pub(crate) format: Format,
    pub(crate) shape: Shape,
    /// The number that the file declares as missing.
    pub(crate) no_data: Option<f64>,
    pub(crate) scaling: Scaling,
    pub(crate) value_unit: Option<String>,
    /// The moves that the file calls for, in place of its format's.
    pub(crate) moves: Option<Moves>,
    pub(crate) fences: Fences,
    /// A level's objects.
    pub(crate) named: Vec<(String, Cell)>,
    pub(crate) georeference: Option<Georeference>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
    pub(crate) letters: Option<Letters>,
    pub(crate) vocabulary: Vocabulary,
    /// Whether the file has a place in the world that no transform gives.
    pub(crate) has_warped_cells: bool,
}

impl MapInfo {
    /// The information for a map that came from no file, so that its results can be written.
    pub fn of_array(shape: Shape) -> Self {
        Self {
            name: String::new(),
            format: Format::Npy,
            shape,
            no_data: None,
            scaling: Scaling::NONE,
            value_unit: None,
            moves: None,
            fences: Fences::default(),
            named: Vec::new(),
            georeference: None,
            warnings: Vec::new(),
            starts: Vec::new(),
            goals: Vec::new(),
            letters: None,
            vocabulary: Vocabulary::default(),
            has_warped_cells: false,
        }
    }

    /// The name of the map's file; empty for an array.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Gives it a [transform](Georeference::transform), and perhaps an EPSG code.
    pub fn placed(mut self, transform: [f64; 6], epsg: Option<u16>) -> Result<Self> {
        self.place(Some(transform), epsg.map(|code| code.to_string()).as_deref()).map(|()| self)
    }

    pub(crate) fn place(&mut self, transform: Option<[f64; 6]>, crs: Option<&str>) -> Result<()> {
        if transform.is_none() && crs.is_none() {
            return Ok(());
        }
        need_readers!();
        let own = self.georeference.as_ref();
        let transform = match (transform, own) {
            (Some(_), _) if self.shape.layers().is_some() => {
                return Err(Message::option("transform").then(" is for flat maps").refusal());
            }
            (Some(_), Some(_)) => {
                return Err(Message::option("transform")
                    .then(" is for a map that states none, and this one does")
                    .refusal());
            }
            (None, None) => {
                return Err(Message::option("crs").then(" needs ").hint("transform", Setting::Any).refusal());
            }
            (Some(given), None) => given,
            (None, Some(own)) => own.transform(),
        };
        if let Some(name) = own.and_then(Georeference::system_name) {
            return Err(Message::option("crs")
                .then(format_args!(" is for a map that states none, and this one is in {name}"))
                .refusal());
        }
        let system = crs.map(System::named).transpose()?.unwrap_or_default();
        let placed = Georeference::new(self.shape, transform, system);
        self.georeference = Some(placed.map_err(|error| error.of_kind(fewest::ErrorKind::Invalid))?);
        Ok(())
    }

    /// The name of the format.
    pub fn format(&self) -> &'static str {
        self.format.name()
    }

    /// The rules that are usual for this format.
    pub fn defaults(&self) -> (Moves, Corners, Model) {
        let (moves, corners, model) = self.format.defaults();
        let own = self.moves.clone().or(self.shape.layers().map(|_| Moves::Six));
        (own.unwrap_or(moves), corners, model)
    }

    /// The number that the file declares as missing.
    pub fn no_data(&self) -> Option<f64> {
        self.no_data
    }

    /// The scale and the offset that were applied to the file's numbers, if it has any.
    pub fn scale_and_offset(&self) -> Option<(f64, f64)> {
        (self.scaling != Scaling::NONE).then_some((self.scaling.scale, self.scaling.offset))
    }

    /// The unit of the file's numbers, as it names it.
    pub fn value_unit(&self) -> Option<&str> {
        self.value_unit.as_deref()
    }

    /// The objects of a game's level that have names, and the cells at their centres.
    pub fn named_places(&self) -> impl Iterator<Item = (&str, Cell)> {
        self.named.iter().map(|(name, cell)| (name.as_str(), *cell))
    }

    /// Begins a map with those rules, and the file's cell size and fences. One in longitude and latitude lies on the
    /// globe, unless it is then given a spacing.
    pub fn builder(&self, grid: Grid) -> MapBuilder {
        let (moves, corners, model) = self.defaults();
        let builder = Map::builder(grid).moves(moves).corners(corners).model(model);
        let builder = self.fences.between_rooms.iter().fold(builder, |builder, &[a, b]| builder.fence(a, b));
        match self.georeference() {
            Some(world) => world.globe().into_iter().fold(builder.spacing(world.spacing), MapBuilder::globe),
            None => builder,
        }
    }

    /// What a user should be told about how the file was read.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Whether the file has a place in the world that no transform gives, so that its cells have no one size.
    #[doc(hidden)]
    pub fn has_warped_cells(&self) -> bool {
        self.has_warped_cells && self.georeference.is_none()
    }

    /// Whether the file names no reference system, and has numbers that could be longitudes and latitudes.
    #[doc(hidden)]
    pub fn could_be_in_degrees(&self) -> bool {
        let is_gis_file = matches!(self.format, Format::Esri | Format::GeoTiff) && !self.name.is_empty();
        is_gis_file && self.georeference().is_some_and(Georeference::could_be_in_degrees)
    }

    #[doc(hidden)]
    pub fn is_of_format(&self, format: Format) -> bool {
        self.format == format
    }

    /// The outer walls of a drawn maze, which part two rooms once the map wraps.
    #[doc(hidden)]
    pub fn fences_round_the_sides(&self, wrap: Wrap) -> Result<Vec<[Cell; 2]>> {
        self.fences.round_the_sides(wrap, self.shape)
    }

    /// Whether the map is made of letters.
    pub fn has_letters(&self) -> bool {
        self.letters.is_some()
    }

    /// The cells that hold any of some letters, in row-major order.
    pub fn cells_with_letters(&self, wanted: &str) -> Result<Vec<Cell>> {
        let Some(letters) = &self.letters else { return Ok(Vec::new()) };
        let is_wanted: [bool; 256] =
            std::array::from_fn(|code| letters.letter(code as u8).is_some_and(|letter| wanted.contains(letter)));
        Ok(self.cells_where(&letters.codes, |code| is_wanted[usize::from(code)])?)
    }

    /// The cells that are marked as starts.
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// The cells that are marked as goals.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// The map's place in the world, if the file gives one.
    pub fn georeference(&self) -> Option<&Georeference> {
        if HAS_READERS { self.georeference.as_ref() } else { None }
    }

    /// The map's georeference, or an error that says that it has none.
    pub fn world(&self) -> Result<&Georeference> {
        self.georeference().ok_or_else(|| {
            Error::invalid("this map has no world coordinates; use rows and columns").in_file(&self.name)
        })
    }

    /// A cell's letter, on a map that is made of letters.
    pub fn letter(&self, cell: Cell) -> Option<char> {
        let letters = self.letters.as_ref()?;
        letters.letter(letters.codes[self.shape.index(cell)?])
    }

    /// The cells whose values, given in row-major order, pass a test.
    pub(crate) fn cells_where<T: Copy>(&self, values: &[T], test: impl Fn(T) -> bool) -> Allocated<Vec<Cell>> {
        memory::collect(
            values.iter().enumerate().filter(|&(_, &value)| test(value)).map(|(index, _)| self.shape.cell(index)),
        )
    }

    /// How another raster lies on this one: by their coordinates, or else cell for cell.
    pub(crate) fn alignment_in(&self, other: &Self) -> Option<Alignment> {
        match (self.georeference(), other.georeference()) {
            (Some(ours), Some(theirs)) => Alignment::between(ours, theirs),
            _ => (self.shape == other.shape).then_some(Alignment::SAME),
        }
    }

    /// Whether the other's cells lie where ours do, from the first on.
    pub(crate) fn is_cell_for_cell(&self, other: &Self) -> bool {
        self.alignment_in(other) == Some(Alignment::SAME)
    }
}
