//! Rasters: a map as its file or its array holds it, its legend, and a module for each format.

pub(crate) mod arrays;
pub(crate) mod costs;
pub(crate) mod formats;
pub(crate) mod info;
pub(crate) mod legend;
mod metadata;
pub(crate) mod resampling;
mod stored;

use std::fmt;
use std::path::Path;

use fewest::internal::memory;
use fewest::{Cell, Shape, TravelMode};

use crate::error::message::Message;
use crate::error::{Error, Position, Result};
use crate::raster::legend::Meaning;
use crate::raster::legend::speeds::Speeds;
use crate::text::numbers::{Number, Numbers, Stored, with_numbers};
use crate::{Disk, Legend, MapFormat, MapInfo, Resolver, Titles, Wall};
use formats::Format;

/// How to read a map. Set the fields that you need on the default.
///
/// ```
/// let mut options = fewest_io::ReadOptions::default();
/// options.legend = "~=5".parse()?;
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Meanings beyond the format's own.
    pub legend: Legend,
    /// Which number is a wall.
    pub wall: Option<Wall>,
    /// The band of a GeoTIFF, from 1. Needed when there are several.
    pub band: Option<usize>,
    /// The layers of a Tiled or LDtk map to use; none means all.
    pub layers: Vec<String>,
    /// Whether the unknown cells of a ROS map are free, and not walls.
    pub unknown_is_free: bool,
    /// The most threads that decode a GeoTIFF; `None` for all cores.
    pub threads: Option<usize>,
    /// The format to read it as, in place of recognising it.
    pub format: Option<MapFormat>,
    /// The level of an LDtk project. Needed when there are several.
    pub level: Option<String>,
    /// Which edges of a CSV map are titles, in place of recognising them.
    pub titles: Option<Titles>,
    #[doc(hidden)]
    pub role: Role,
}

/// What a raster is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub enum Role {
    #[default]
    Costs,
    /// A picture then gives its greys.
    Heights,
    /// Heights, in the file that is the map too.
    OwnHeights,
    Places,
    /// People, or any other counts. A picture then gives its greys.
    Counts,
}

impl Role {
    /// The one that chooses its band.
    pub fn band_option(self) -> &'static str {
        match self {
            Self::Costs | Self::OwnHeights => "band",
            Self::Heights => "elevation_band",
            Self::Places => "places_band",
            Self::Counts => "population_band",
        }
    }
}

#[derive(Clone)]
pub(crate) enum Values {
    Letters(Letters),
    Numbers(Numbers),
    /// For formats whose reader applies the legend: each cell's place among the meanings.
    Classes {
        codes: Vec<u16>,
        meanings: Vec<Meaning>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Letters {
    /// One for each cell. Those below 128 are ASCII, and the rest index `others`.
    pub codes: Vec<u8>,
    pub others: Vec<char>,
}

impl Letters {
    const FIRST_OTHER: u8 = 128;

    pub fn letter(&self, code: u8) -> Option<char> {
        code.checked_sub(Self::FIRST_OTHER)
            .map_or(Some(code.into()), |index| self.others.get(usize::from(index)).copied())
    }

    pub fn too_many() -> Error {
        Error::too_large("the map has more than 128 different letters outside ASCII")
    }

    /// `None` once the codes have run out.
    pub fn code_for(&mut self, letter: char) -> Option<u8> {
        if letter.is_ascii() {
            return Some(letter as u8);
        }
        if !self.others.contains(&letter) {
            self.others.push(letter);
        }
        let index = self.others.iter().position(|&other| other == letter)?;
        Self::FIRST_OTHER.checked_add(index.try_into().ok()?)
    }
}

/// Where the cells of a text file stand in it.
#[derive(Clone, Default)]
pub(crate) struct RowPositions {
    pub starts: Vec<Position>,
    /// How many columns of text a cell takes; 0 if that varies.
    pub pitch: usize,
}

/// A map file as it was read. [`split`](Self::split) turns it into costs.
///
/// ```
/// use fewest::Query;
/// use fewest_io::{Raster, ReadOptions};
///
/// let (grid, info) = Raster::parse("prison.txt", b"rx.\n#.a\n", &ReadOptions::default())?.split()?;
/// let map = info.builder(grid).build()?;
/// let query = Query::from_any(info.starts()).to_any(info.goals());
/// assert_eq!(map.searcher().distance(&query)?, Some(4.0));
/// assert_eq!((info.format(), info.letter((0, 1).into())), ("plain text", Some('x')));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Raster {
    pub(crate) info: MapInfo,
    pub(crate) values: Values,
    pub(crate) options: ReadOptions,
    pub(crate) positions: RowPositions,
    /// The numbers that stand for no data: those declared, and any that the reader put for a word.
    pub(crate) missing: Vec<Stored>,
    /// For each cell, whether a mask hides it.
    pub(crate) gaps: Option<Vec<bool>>,
    /// Whether a cell costs 1 unless it is named, since its number is a height.
    pub(crate) is_bare: bool,
}

impl Raster {
    pub(crate) fn new(format: Format, shape: Shape, values: Values) -> Self {
        let info = MapInfo { format, ..MapInfo::of_array(shape) };
        let positions = RowPositions::default();
        Self {
            info,
            values,
            positions,
            options: ReadOptions::default(),
            missing: Vec::new(),
            gaps: None,
            is_bare: false,
        }
    }

    /// Reads a file of any format, which is recognised by its content.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        Self::parse(&path, &Disk.read(path.as_ref())?, options)
    }

    /// Reads a map of any format from memory. `path` names the map in errors, and locates the files that it refers to.
    pub fn parse(path: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        Self::parse_with(path, bytes, options, &Disk)
    }

    /// Reads a map from memory, and the files that it refers to from a [`Resolver`]. This touches no file system.
    pub fn parse_with(
        path: impl AsRef<Path>,
        bytes: &[u8],
        options: &ReadOptions,
        resolver: &dyn Resolver,
    ) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let mut raster =
            formats::read(path.as_ref(), bytes, options, resolver).map_err(|error| error.in_file(&name))?;
        raster.info.name = name;
        raster.options = options.clone();
        Ok(raster)
    }

    /// Reads the values of an array under these options.
    #[doc(hidden)]
    pub fn with_options(self, options: ReadOptions) -> Result<Self> {
        if options.format.is_some() {
            return Err(Message::option("format").then(" is for files").refusal());
        }
        formats::check_options(&options, self.info.format)?;
        Ok(Self { options, ..self })
    }

    /// All that the file says besides its values.
    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// Gives it a place in the world, or a reference system, where its file states none. The transform is in GDAL's
    /// order, and the system is an EPSG code or WKT.
    pub fn place(&mut self, transform: Option<[f64; 6]>, crs: Option<&str>) -> Result<()> {
        self.info.place(transform, crs).map_err(|error| error.in_file(&self.info.name))
    }

    /// The mode of travel of each cell, by its class.
    #[doc(hidden)]
    pub fn travel_modes(&self, speeds: &Speeds) -> Result<Vec<TravelMode>> {
        let Values::Numbers(numbers) = &self.values else { return Ok(Vec::new()) };
        let mut mode_of = speeds.modes();
        Ok(with_numbers!(numbers, values => memory::collect(values.iter().map(|value| mode_of(value.to_f64()))))?)
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        self.info.shape
    }

    /// Makes every cell that has data cost 1, as suits a raster of heights, and returns the numbers that it held.
    /// The wall and the legend still apply.
    pub fn take_numbers(&mut self) -> Result<Vec<f64>> {
        let numbers = self.numbers()?;
        if let Values::Classes { meanings, .. } = &mut self.values {
            meanings
                .iter_mut()
                .filter(|meaning| meaning.cost().is_finite())
                .for_each(|meaning| *meaning = Meaning::Cost(1.0));
        }
        self.is_bare = true;
        Ok(numbers)
    }

    /// Scaled, and NaN where there is no data.
    #[doc(hidden)]
    pub fn numbers(&self) -> Result<Vec<f64>> {
        let or_missing = |number: f64| if number.is_finite() { number } else { f64::NAN };
        let numbers = match &self.values {
            Values::Numbers(numbers) => {
                with_numbers!(numbers, values => memory::collect((0..values.len()).map(self.reader(values))))
            }
            Values::Classes { codes, meanings } => {
                memory::collect(codes.iter().map(|&code| or_missing(meanings[usize::from(code)].cost())))
            }
            Values::Letters(_) => {
                return Err(Error::new("this file holds letters, and numbers are needed").in_file(&self.info.name));
            }
        };
        numbers.map_err(|refusal| Error::from(refusal).in_file(&self.info.name))
    }

    /// Gives one of [`numbers`](Self::numbers) by its index.
    fn reader<T: Number>(&self, values: &[T]) -> impl Fn(usize) -> f64 + Sync {
        let missing: Vec<T> = self.missing.iter().filter_map(|&number| T::from_stored(number)).collect();
        #[inline(always)]
        move |index| {
            let value = values[index];
            #[expect(clippy::manual_contains, reason = "that is slow on a list of one")]
            let is_missing = missing.iter().any(|&missing| missing == value) || self.is_gap(index);
            if is_missing { f64::NAN } else { self.info.scaling.apply(value.to_f64()) }
        }
    }

    pub(crate) fn is_gap(&self, index: usize) -> bool {
        self.gaps.as_ref().is_some_and(|gaps| gaps[index])
    }

    /// Takes away the data of the cells that a mask hides, beside those that have none already.
    pub(crate) fn hide(&mut self, mut gaps: Vec<bool>) {
        fn overwrite<T: Copy>(values: &mut [T], gaps: &[bool], nothing: T) {
            values.iter_mut().zip(gaps).filter(|(_, is_gap)| **is_gap).for_each(|(value, _)| *value = nothing);
        }
        match &mut self.values {
            Values::Numbers(Numbers::Singles(values)) => overwrite(values, &gaps, f32::NAN),
            Values::Numbers(Numbers::Doubles(values)) => overwrite(values, &gaps, f64::NAN),
            Values::Classes { codes, meanings } => {
                overwrite(codes, &gaps, meanings.len() as u16);
                meanings.push(crate::raster::legend::WALL);
            }
            _ => {
                if let Some(earlier) = &self.gaps {
                    overwrite(&mut gaps, earlier, true);
                }
                self.gaps = Some(gaps);
            }
        }
    }

    /// Gives an error about one cell its position in the file, where that is known.
    pub(crate) fn locate(&self, cell: Cell, error: Error) -> Error {
        match self.positions.starts.get(cell.layer().unwrap_or(0) * self.shape().rows() + cell.row()) {
            Some(start) => error.at(start.right(cell.col() * self.positions.pitch)),
            None => error,
        }
    }
}

impl fmt::Debug for Raster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Raster")
            .field("format", &self.info.format)
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}
