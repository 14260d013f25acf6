//! One module for each format of map, and the choice among them.

mod esri;
#[cfg(feature = "geotiff")]
mod geotiff;
#[cfg(feature = "levels")]
mod json_tree;
#[cfg(feature = "levels")]
mod ldtk;
mod letters;
mod matrix;
pub(crate) mod maze;
mod movingai;
mod npy;
#[cfg(feature = "pictures")]
mod picture;
#[cfg(feature = "pictures")]
mod ros;
mod rows;
pub(crate) mod sidecars;
pub(crate) mod table;
#[cfg(feature = "levels")]
mod tiled;
mod xml;

use std::path::Path;
use std::str::FromStr;

use fewest::{Corners, Model, Moves};
use serde::{Deserialize, Serialize};

use crate::error::message::{Message, Setting, quoted};
use crate::error::{Error, Result, fail, refuse};
use crate::files::{HAS_READERS, check_is_known, extension, with_feature};
use crate::geo::warp::Part;
use crate::raster::metadata::Metadata;
use crate::{MapInfo, Raster, ReadOptions, Resolver, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Format {
    Letters,
    MovingAi,
    Table,
    Json,
    Npy,
    Picture,
    Esri,
    GeoTiff,
    Ros,
    Tiled,
    Ldtk,
    Maze,
}

/// Each format's own name, and then the extensions that people call it by.
const NAMES: [(Format, &[&str]); 12] = [
    (Format::Letters, &["text", "txt"]),
    (Format::Maze, &["maze"]),
    (Format::Table, &["csv", "tsv"]),
    (Format::Json, &["json"]),
    (Format::Npy, &["npy"]),
    (Format::Picture, &["picture", "png", "bmp", "pgm", "pbm", "ppm"]),
    (Format::GeoTiff, &["geotiff", "tif", "tiff"]),
    (Format::Esri, &["esri", "asc"]),
    (Format::MovingAi, &["movingai", "map"]),
    (Format::Ros, &["ros", "yaml"]),
    (Format::Tiled, &["tiled", "tmx", "tmj"]),
    (Format::Ldtk, &["ldtk"]),
];

/// A format to read a map as.
///
/// ```
/// let mut options = fewest_io::ReadOptions::default();
/// options.format = Some("csv".parse()?);
/// assert_eq!(fewest_io::Raster::parse("level", b"123\n456", &Default::default())?.shape(), (2, 3).into());
/// assert_eq!(fewest_io::Raster::parse("level", b"123\n456", &options)?.shape(), (2, 1).into());
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapFormat(pub Format);

impl FromStr for MapFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name))) {
            Some(&(format, _)) => Ok(Self(format)),
            None => refuse!("a format is one of {}, not {}", NAMES.map(|(_, names)| names[0]).join(", "), quoted(name)),
        }
    }
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Letters => "plain text",
            Self::MovingAi => "Moving AI",
            Self::Table => "CSV",
            Self::Json => "JSON",
            Self::Npy => "NumPy",
            Self::Picture => "picture",
            Self::Esri => "ESRI ASCII",
            Self::GeoTiff => "GeoTIFF",
            Self::Ros => "ROS",
            Self::Tiled => "Tiled",
            Self::Ldtk => "LDtk",
            Self::Maze => "drawn maze",
        }
    }

    pub fn defaults(self) -> (Moves, Corners, Model) {
        match self {
            Self::MovingAi | Self::Ros => (Moves::Eight, Corners::Never, Model::Enter),
            Self::Esri | Self::GeoTiff => (Moves::Eight, Corners::Both, Model::Mean),
            _ => (Moves::Four, Corners::Never, Model::Enter),
        }
    }
}

/// A map's file, and the way to those that it refers to.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    options: &'a ReadOptions,
    resolver: &'a dyn Resolver,
}

pub(crate) fn read(path: &Path, bytes: &[u8], options: &ReadOptions, resolver: &dyn Resolver) -> Result<Raster> {
    if !HAS_READERS {
        check_options(options, Format::Letters)?;
        return letters::read(&text::decode(bytes));
    }
    let source = Source { path, options, resolver };
    let chosen = options.format.map(|MapFormat(format)| format);
    let binary = binary_format(bytes);
    let raster = match chosen.or(binary) {
        Some(format @ (Format::GeoTiff | Format::Picture | Format::Npy)) if binary != Some(format) => {
            fail!("this is no {} file", format.name())
        }
        Some(Format::GeoTiff) => with_feature!(
            "geotiff",
            source.with_sidecars(geotiff::read(geotiff::Input::Bytes(bytes), options, &mut |_, _| Ok(None))?)
        ),
        Some(Format::Picture) => {
            with_feature!("pictures", source.with_sidecars((picture::read(bytes, options)?, Metadata::default())))
        }
        Some(Format::Npy) => npy::read(bytes),
        _ => {
            check_is_known(bytes)?;
            source.read_text(&text::decode(bytes), chosen)
        }
    }?;
    check_options(options, raster.info.format)?;
    Ok(raster)
}

/// Reads the part of a GeoTIFF that is `needed`. Returns its cells, the place of the whole, and which part that was;
/// `None` for a file that can only be read whole.
#[cfg(feature = "geotiff")]
pub(crate) fn read_part(
    path: &Path,
    options: &ReadOptions,
    resolver: &dyn Resolver,
    needed: &dyn Fn(&MapInfo) -> Result<Part>,
) -> Result<Option<(Raster, MapInfo, Part)>> {
    let Some(file) = resolver.open(path) else { return Ok(None) };
    let (len, file) = (file.metadata()?.len(), file.into());
    let input = geotiff::Input::File(&file, len);
    if !geotiff::recognises(&input.bytes(0..len.min(4))?) {
        return Ok(None);
    }
    let source = Source { path, options, resolver };
    let mut chosen = None;
    let (mut raster, own) = geotiff::read(input, options, &mut |shape, own| {
        let mut whole = MapInfo::of_array(shape);
        whole.apply_place(&source.metadata_with_sidecars(Format::GeoTiff, own.clone())?)?;
        let part = needed(&whole)?;
        Ok(Some(chosen.insert((whole, part)).1.clone()))
    })?;
    let Some((whole, part)) = chosen else { return Ok(None) };
    source.apply_sidecars(&mut raster, own, whole.shape, Some(part.clone()))?;
    Ok(Some((raster, whole, part)))
}

#[cfg(not(feature = "geotiff"))]
pub(crate) fn read_part(
    _: &Path,
    _: &ReadOptions,
    _: &dyn Resolver,
    _: &dyn Fn(&MapInfo) -> Result<Part>,
) -> Result<Option<(Raster, MapInfo, Part)>> {
    Ok(None)
}

fn binary_format(bytes: &[u8]) -> Option<Format> {
    match bytes {
        #[cfg(feature = "geotiff")]
        _ if geotiff::recognises(bytes) => Some(Format::GeoTiff),
        #[cfg(feature = "pictures")]
        _ if picture::recognises(bytes) => Some(Format::Picture),
        _ if npy::recognises(bytes) => Some(Format::Npy),
        _ => None,
    }
}

pub(crate) fn check_options(options: &ReadOptions, format: Format) -> Result<()> {
    for (is_given, option, owners) in [
        (options.band.is_some_and(|band| band != 1), options.role.band_option(), &[Format::GeoTiff][..]),
        (!options.layers.is_empty(), "layer", &[Format::Tiled, Format::Ldtk]),
        (options.level.is_some(), "level", &[Format::Ldtk]),
        (options.titles.is_some(), "titles", &[Format::Table]),
    ] {
        if is_given && !owners.contains(&format) {
            let owners: Vec<&str> = owners.iter().map(|owner| owner.name()).collect();
            let mismatch = format!(" is for {} files, and this one is {}", owners.join(" and "), format.name());
            return Err(Message::option(option).then(mismatch).refusal());
        }
    }
    Ok(())
}

impl Source<'_> {
    fn read_text(self, text: &str, chosen: Option<Format>) -> Result<Raster> {
        if text::trim(text).is_empty() {
            fail!("the file is empty");
        } else if text.contains('\0') {
            fail!("this is not text, nor any other format that fewest reads");
        }
        match chosen.unwrap_or_else(|| self.text_format(text)) {
            Format::MovingAi => movingai::read(text),
            Format::Esri => self.with_sidecars(esri::read(self, text)?),
            Format::Tiled => with_feature!("levels", tiled::read(self, text)),
            Format::Ldtk => with_feature!("levels", ldtk::read(self, text)),
            Format::Ros => with_feature!("pictures", ros::read(self, text)),
            Format::Maze => maze::read(text),
            Format::Json => matrix::read(text),
            Format::Table => table::read(text, self.options.titles),
            _ => {
                let mut raster = letters::read(text)?;
                if chosen.is_none() && table::recognises(text) {
                    let taken =
                        "its first line fits the rows as letters, with spaces as free cells; for a table, give ";
                    raster.info.warnings.push(Message::new(taken).hint("format", Setting::Text("csv".into())));
                }
                Ok(raster)
            }
        }
    }

    fn text_format(self, text: &str) -> Format {
        let brackets_are_cells = self.options.legend.entries.iter().any(|(key, _)| key == "[");
        match text {
            _ if maze::recognises(text, &self.options.legend) => Format::Maze,
            _ if movingai::recognises(text) => Format::MovingAi,
            _ if esri::recognises(text) => Format::Esri,
            #[cfg(feature = "levels")]
            _ if ldtk::recognises(text) => Format::Ldtk,
            #[cfg(feature = "levels")]
            _ if tiled::recognises(text) => Format::Tiled,
            _ if matrix::recognises(text) && !brackets_are_cells => Format::Json,
            #[cfg(feature = "pictures")]
            _ if ros::recognises(text) => Format::Ros,
            _ if self.options.titles.is_some() || ["csv", "tsv"].contains(&extension(self.path).as_str()) => {
                Format::Table
            }
            _ if table::recognises(text) && !letters::fits_its_sizes(text) => Format::Table,
            _ => Format::Letters,
        }
    }
}

/// The occupancy, in percent, of a cell of a ROS map that was read with no legend.
pub fn occupancy_of(cost: f64) -> f64 {
    (100.0 * cost - 100.0).round().min(100.0)
}
