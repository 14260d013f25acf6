//! Writing results: rasters, vectors and pictures, each in a file that appears whole or not at all.

#[cfg(feature = "pictures")]
mod animation;
mod arrays;
#[cfg(feature = "pictures")]
mod canvas;
pub(crate) mod draft;
mod esri;
pub(crate) mod features;
pub(crate) mod fleets;
mod geometry;
#[cfg(feature = "geopackage")]
mod geopackage;
#[cfg(feature = "geotiff")]
mod geotiff;
pub(crate) mod lines;
mod outlines;
pub(crate) mod paths;
#[cfg(feature = "pictures")]
mod pictures;
#[cfg(feature = "pictures")]
mod relief;
#[cfg(feature = "pictures")]
mod scale;
pub(crate) mod sketch;
pub(crate) mod tables;
#[cfg(feature = "geotiff")]
mod tiff_directory;
#[cfg(feature = "geotiff")]
mod tiff_strips;
pub(crate) mod whole;

use std::io::{self, Write};
use std::path::Path;

use fewest::internal::memory::{self, NoMemory};
use fewest::{Map, Shape};

use crate::MapInfo;
use crate::error::message::Message;
use crate::error::{Error, Result};
use crate::files::{extension, with_feature};
use crate::raster::formats::sidecars;
use crate::write::whole::write_whole;
use esri::Flip;

const USUAL_NO_DATA: f64 = -9999.0;

/// One number a cell, in row-major order; see [`FieldFile`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Layer<'a> {
    /// Distances, which are infinite where the cell was not reached.
    Distances(&'a [f64]),
    /// -1 where the cell was not reached.
    Labels(&'a [i32]),
}

impl Layer<'_> {
    /// A cell's value, which is infinite where the cell was not reached.
    fn get(self, index: usize) -> f64 {
        match self {
            Self::Distances(distances) => distances[index],
            Self::Labels(labels) if labels[index] == -1 => f64::INFINITY,
            Self::Labels(labels) => labels[index].into(),
        }
    }

    fn check(self, shape: Shape) -> io::Result<()> {
        let len = match self {
            Self::Distances(distances) => distances.len(),
            Self::Labels(labels) => labels.len(),
        };
        if len == shape.cells() && len > 0 {
            Ok(())
        } else {
            Err(io::Error::other(format!("{len} values do not fill {shape} cells")))
        }
    }

    fn check_float32(self) -> io::Result<()> {
        let Self::Distances(distances) = self else {
            return Err(io::Error::other("labels are integers, and are not written as floats"));
        };
        match distances.iter().find(|&&distance| distance.is_finite() && (distance as f32).is_infinite()) {
            Some(distance) => {
                Err(io::Error::other(format!("the distance {distance:e} is too large for a 32-bit float")))
            }
            None => Ok(()),
        }
    }

    /// The map's own NoData value, unless a reader might take a distance for it.
    fn no_data(self, info: &MapInfo) -> f64 {
        let Self::Distances(distances) = self else { return -1.0 };
        let is_unused =
            |value: &f64| *value < 0.0 || distances.iter().all(|distance| (distance - value).abs() > 1e-6 * value);
        info.no_data.filter(|value| value.is_finite()).filter(is_unused).unwrap_or(USUAL_NO_DATA)
    }
}

fn choose<T: Copy>(path: &Path, what: &str, formats: &[(&str, T)]) -> Result<T> {
    formats.iter().find(|(name, _)| *name == extension(path)).map(|&(_, format)| format).ok_or_else(|| {
        let names: Vec<&str> = formats.iter().map(|&(name, _)| name).collect();
        Error::invalid(format_args!("a {what} is written as .{}", names.join(", ."))).in_file(path.display())
    })
}

fn out_of_memory(refusal: NoMemory) -> io::Error {
    io::Error::new(io::ErrorKind::OutOfMemory, fewest::Error::from(refusal))
}

fn needs_map() -> io::Error {
    io::Error::other("a picture needs the whole map in memory")
}

fn flat(shape: Shape) -> io::Result<()> {
    if shape.layers().is_none() { Ok(()) } else { Err(io::Error::other("this format cannot hold a volume")) }
}

#[derive(Clone, Copy, Debug)]
enum FieldFormat {
    Csv,
    Npy,
    GeoTiff,
    Esri,
    Png,
}

/// A file to write a field to, in the format that its extension names.
///
/// ```
/// use fewest_io::{FieldFile, Layer, MapInfo};
/// let map = fewest::Map::builder(fewest::Grid::new((1, 3), &[true, true, false])?).build()?;
/// let (path, field) = (std::env::temp_dir().join("fewest-example.csv"), map.field([(0, 0)])?);
/// FieldFile::new(&path)?.write(Layer::Distances(field.distances()), &map, &MapInfo::of_array(map.shape()))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "0,1,inf\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FieldFile<'a> {
    path: &'a Path,
    format: FieldFormat,
    marks: &'a [fewest::Cell],
    is_corridor: bool,
    encoding: Encoding,
}

/// How numbers become bytes, in the formats that leave a choice.
#[derive(Clone, Copy, Debug, Default)]
struct Encoding {
    is_compressed: bool,
    is_float32: bool,
    threads: Option<usize>,
}

impl<'a> FieldFile<'a> {
    /// Checks the extension, so that a wrong one is found before the search.
    pub fn new(path: &'a Path) -> Result<Self> {
        use FieldFormat::*;
        let formats = [("csv", Csv), ("npy", Npy), ("tif", GeoTiff), ("tiff", GeoTiff), ("asc", Esri), ("png", Png)];
        Ok(Self {
            path,
            format: choose(path, "field", &formats)?,
            marks: &[],
            is_corridor: false,
            encoding: Encoding::default(),
        })
    }

    /// The cells that a picture marks, such as the sources.
    pub fn marking(self, marks: &'a [fewest::Cell]) -> Self {
        Self { marks, ..self }
    }

    /// Gives most of a picture's colours to the costs that are near the least.
    pub fn of_corridor(self) -> Self {
        Self { is_corridor: true, ..self }
    }

    /// Packs a `.tif` with Deflate and a predictor. Any other format is an error.
    pub fn compressed(self) -> Result<Self> {
        if !matches!(self.format, FieldFormat::GeoTiff) {
            return Err(self.refuse("compress", " is for .tif files"));
        }
        Ok(Self { encoding: Encoding { is_compressed: true, ..self.encoding }, ..self })
    }

    /// Rounds the distances in a `.tif` or an `.npy` to 32-bit floats. Any other format is an error.
    pub fn float32(self) -> Result<Self> {
        if !matches!(self.format, FieldFormat::GeoTiff | FieldFormat::Npy) {
            return Err(self.refuse("float32", " is for .tif and .npy files"));
        }
        Ok(Self { encoding: Encoding { is_float32: true, ..self.encoding }, ..self })
    }

    /// The most threads that encode a `.tif`, in place of all cores. The bytes do not depend on it.
    pub fn threads(self, most: usize) -> Self {
        Self { encoding: Encoding { threads: Some(most).filter(|&most| most > 0), ..self.encoding }, ..self }
    }

    fn refuse(&self, option: &'static str, why: &str) -> Error {
        let cause = Message::option(option).then(why);
        cause.refusal().in_file(self.path.display())
    }

    /// Writes the file, and returns a warning if its format could not hold all that is known.
    pub fn write(&self, layer: Layer, map: &Map, info: &MapInfo) -> Result<Option<String>> {
        let warnings = self.save(layer, Some(map), info)?;
        Ok((!warnings.is_empty()).then(|| warnings.join("; ")))
    }

    /// A picture needs the map.
    #[doc(hidden)]
    pub fn save(&self, layer: Layer, map: Option<&Map>, info: &MapInfo) -> Result<Vec<String>> {
        if let FieldFormat::Esri = self.format {
            esri::check_no_other_projection(self.path, info)?;
        }
        write_whole(self.path, |file| self.encode(file, layer, map, info))?;
        let mut warnings = Vec::new();
        if let FieldFormat::Esri = self.format {
            warnings.extend(esri::write_projection(self.path, info)?);
        }
        if let FieldFormat::Esri | FieldFormat::GeoTiff = self.format {
            // As GDAL does when it replaces a raster, since readers would apply them to the new one.
            for file in sidecars::overriding(self.path).filter(|file| file.is_file()) {
                std::fs::remove_file(&file).map_err(|error| Error::from(error).in_file(file.display()))?;
                warnings.push(format!("removed {}, which described the raster that was there before", file.display()));
            }
        }
        if self.flip(info).is_some() {
            warnings
                .push(format!("{} has north at the top, so its cells are not in the map's order", self.path.display()));
        }
        Ok(warnings)
    }

    /// A flow, whose cells are row-major indexes, as the file counts them; `None` if that is as the map does.
    #[doc(hidden)]
    pub fn reindexed(&self, flow: &[i32], info: &MapInfo) -> Result<Option<Vec<i32>>> {
        let Some(flip) = self.flip(info) else { return Ok(None) };
        let in_the_file = |&next: &i32| usize::try_from(next).map_or(next, |next| flip.apply(next) as i32);
        Ok(Some(memory::collect(flow.iter().map(in_the_file))?))
    }

    fn flip(&self, info: &MapInfo) -> Option<Flip> {
        Flip::of(info).filter(|_| matches!(self.format, FieldFormat::Esri))
    }

    /// Writes the file's bytes to any stream, and touches no file system. What would go in the `.prj` beside an
    /// `.asc` is [`Georeference::wkt`](crate::Georeference::wkt).
    pub fn write_to(&self, mut out: impl Write, layer: Layer, map: &Map, info: &MapInfo) -> Result<()> {
        self.encode(&mut out, layer, Some(map), info).map_err(|error| Error::from(error).in_file(self.path.display()))
    }

    fn encode(&self, out: &mut impl Write, layer: Layer, map: Option<&Map>, info: &MapInfo) -> io::Result<()> {
        let shape = map.map_or(info.shape, Map::shape);
        layer.check(shape)?;
        if self.encoding.is_float32 {
            layer.check_float32()?;
        }
        match self.format {
            FieldFormat::Csv => arrays::write_csv(out, shape, layer),
            FieldFormat::Npy => arrays::write_npy(out, shape, layer, self.encoding),
            FieldFormat::GeoTiff => flat(shape)
                .and_then(|()| with_feature!("geotiff", geotiff::write(out, shape, layer, info, self.encoding))),
            FieldFormat::Esri => flat(shape).and_then(|()| esri::write(out, shape, layer, info)),
            FieldFormat::Png => {
                let map = map.ok_or_else(needs_map)?;
                flat(shape)?;
                with_feature!(
                    "pictures",
                    pictures::Picture::new(map, info).write_field(out, layer, self.marks, self.is_corridor)
                )
            }
        }
    }
}

/// Prints CSV: one line a row, `inf` or -1 where unreached, and an empty line between layers.
///
/// ```
/// let mut text = Vec::new();
/// fewest_io::internal::print_csv(&mut text, (2, 1).into(), fewest_io::Layer::Distances(&[0.0, 1.5]))?;
/// assert_eq!(text, b"0\n1.5\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn print_csv(out: &mut impl Write, shape: Shape, layer: Layer) -> io::Result<()> {
    layer.check(shape).and_then(|()| arrays::write_csv(out, shape, layer))
}
