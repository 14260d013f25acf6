//! All that a map's file says besides its costs.

use std::path::Path;

use fewest::internal::memory::{self, Allocated};
use fewest::{Cell, Corners, Grid, Map, MapBuilder, Model, Moves, Shape};

use crate::error::{Error, Result};
use crate::files::HAS_READERS;
use crate::formats::Format;
use crate::formats::maze::Fences;
use crate::geo::alignment::{Alignment, lies_elsewhere, not_on_one_grid};
use crate::geo::system::System;
use crate::message::Message;
use crate::raster::{Letters, Role};
use crate::stated::Scaling;
use crate::{Georeference, Raster, ReadOptions};

/// A map's format, default rules, markers and place in the world; see [`Raster`].
#[derive(Clone, Debug)]
pub struct MapInfo {
    pub(crate) name: String,
    pub(crate) format: Format,
    pub(crate) shape: Shape,
    /// The number that the file declares as missing.
    pub(crate) no_data: Option<f64>,
    pub(crate) scaling: Scaling,
    pub(crate) value_unit: Option<String>,
    /// Those that the file calls for, in place of its format's.
    pub(crate) moves: Option<Moves>,
    pub(crate) fences: Fences,
    /// A level's objects.
    pub(crate) named: Vec<(String, Cell)>,
    pub(crate) georeference: Option<Georeference>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
    pub(crate) letters: Option<Letters>,
}

impl MapInfo {
    /// For a map that came from no file, so that its results can be written.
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
        }
    }

    /// Gives it a place in the world: a [transform](Georeference::transform), and perhaps an EPSG code.
    pub fn placed(self, transform: [f64; 6], epsg: Option<u16>) -> Result<Self> {
        let system = epsg.map(System::of_code).unwrap_or_default();
        Ok(Self { georeference: Some(Georeference::new(self.shape, transform, system)?), ..self })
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

    /// What a user should be told about how the file was read. With `own_spacing`, its cell size is no concern.
    pub fn warnings(&self, own_spacing: bool) -> Vec<String> {
        self.messages(own_spacing).iter().map(Message::to_string).collect()
    }

    pub(crate) fn messages(&self, own_spacing: bool) -> Vec<Message> {
        let distortion = self.georeference().filter(|_| !own_spacing).and_then(Georeference::length_warning);
        self.warnings.iter().cloned().chain(distortion).collect()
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

    /// The same, or an error that says that there is none.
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

    /// Reads the numbers of another raster over the same cells, such as their heights. NoData is NaN.
    pub fn overlay(&self, path: impl AsRef<Path>) -> Result<Vec<f64>> {
        self.overlay_of(&Raster::open(path, &ReadOptions { role: Role::Heights, ..ReadOptions::default() })?)
    }

    /// The same for a raster that has been read. If both have a place in the world, it may be flipped or larger.
    pub fn overlay_of(&self, other: &Raster) -> Result<Vec<f64>> {
        let name_it = |error: Error| error.in_file(&other.info.name);
        let alignment = self.alignment_in(&other.info).map_err(name_it)?;
        if !alignment.is_within(self.shape, other.shape()) {
            return Err(name_it(lies_elsewhere()));
        }
        let numbers = other.numbers()?;
        if alignment == Alignment::SAME && self.shape == other.shape() {
            return Ok(numbers);
        }
        let number_at = |index| {
            let theirs = alignment.cell_in(other.shape(), self.shape.cell(index));
            theirs.and_then(|cell| other.shape().index(cell)).map_or(f64::NAN, |index| numbers[index])
        };
        Ok(memory::collect((0..self.shape.cells()).map(number_at))?)
    }

    /// By their coordinates, or else cell for cell.
    pub(crate) fn alignment_in(&self, other: &Self) -> Result<Alignment> {
        match (self.georeference(), other.georeference()) {
            (Some(ours), Some(theirs)) => Alignment::between(ours, theirs),
            _ if self.shape == other.shape => Ok(Alignment::SAME),
            _ => Err(not_on_one_grid(format_args!("it has {} cells, but the map has {}", other.shape, self.shape))),
        }
    }
}
