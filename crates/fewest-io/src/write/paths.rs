//! The files that paths are written to.

use std::io::{self, Write};
use std::path::Path;

use fewest::Map;

use super::features::Features;
use super::lines::{self, Course};
use super::whole::write_whole;
use super::{choose, flat, needs_map};
use crate::MapInfo;
use crate::error::{Error, Result};
use crate::files::with_feature;

#[derive(Clone, Copy, Debug)]
enum PathFormat {
    Csv,
    Vector,
    Png,
}

/// A file to write a path to, in the format that its extension names.
///
/// ```
/// let map = fewest::Map::builder(fewest::Grid::new((1, 2), &[1, 1])?).build()?;
/// let (file, path) = (std::env::temp_dir().join("fewest-example-path.csv"), map.path((0, 0), (0, 1))?.unwrap());
/// fewest_io::PathFile::new(&file)?.write(&path, &map, &fewest_io::MapInfo::of_array(map.shape()))?;
/// assert_eq!(std::fs::read_to_string(&file)?, "row,col\n0,0\n0,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PathFile<'a> {
    path: &'a Path,
    format: PathFormat,
    /// The cells that a picture shades.
    zones: &'a [fewest::Cell],
}

impl<'a> PathFile<'a> {
    /// Checks the extension, so that a wrong one is found before the search.
    pub fn new(path: &'a Path) -> Result<Self> {
        use PathFormat::*;
        Ok(Self {
            path,
            format: choose(
                path,
                "path",
                &[("csv", Csv), ("geojson", Vector), ("json", Vector), ("gpkg", Vector), ("png", Png)],
            )?,
            zones: &[],
        })
    }

    /// Writes the file.
    pub fn write(&self, path: &fewest::Path, map: &Map, info: &MapInfo) -> Result<()> {
        self.write_many(&[path], map, info)
    }

    /// Writes the file's bytes to any stream, and touches no file system.
    pub fn write_to(&self, mut out: impl Write, path: &fewest::Path, map: &Map, info: &MapInfo) -> Result<()> {
        self.encode(&mut out, &[path], map, info).map_err(|error| Error::from(error).in_file(self.path.display()))
    }

    #[doc(hidden)]
    pub fn write_many(&self, paths: &[&fewest::Path], map: &Map, info: &MapInfo) -> Result<()> {
        Features::check_replaceable(self.path)?;
        write_whole(self.path, |file| self.encode(file, paths, map, info))
    }

    fn encode(&self, out: &mut impl Write, paths: &[&fewest::Path], map: &Map, info: &MapInfo) -> io::Result<()> {
        match (self.format, paths) {
            (PathFormat::Png, _) => {
                flat(map.shape())?;
                with_feature!("pictures", super::pictures::Picture::new(map, info).write_paths(out, paths, self.zones))
            }
            (_, [path]) => self.encode_line(out, path, &Course::of(path, map).map_err(as_io_error)?, info),
            _ => Err(io::Error::other("this format holds one path")),
        }
    }

    fn encode_line(
        &self,
        out: &mut impl Write,
        path: &fewest::Path,
        course: &Course,
        info: &MapInfo,
    ) -> io::Result<()> {
        match self.format {
            PathFormat::Csv => lines::write_csv(out, path, course, info),
            PathFormat::Vector => {
                let mut features = Features::new(info).map_err(as_io_error)?;
                features.add_line(path, course, [None; 2]);
                features.encode_as(self.path, out)
            }
            PathFormat::Png => Err(needs_map()),
        }
    }

    #[doc(hidden)]
    pub fn write_without_map(&self, path: &fewest::Path, course: &Course, info: &MapInfo) -> Result<()> {
        Features::check_replaceable(self.path)?;
        write_whole(self.path, |file| self.encode_line(file, path, course, info))
    }

    /// The cells that a picture shades.
    #[doc(hidden)]
    pub fn over_zones(self, zones: &'a [fewest::Cell]) -> Self {
        Self { zones, ..self }
    }

    /// The file's path, if it is GeoJSON or a GeoPackage.
    #[doc(hidden)]
    pub fn of_features(&self) -> Option<&Path> {
        matches!(self.format, PathFormat::Vector).then_some(self.path)
    }

    /// A file for the links of a network, which a CSV cannot hold.
    #[doc(hidden)]
    pub fn of_network(path: &'a Path) -> Result<Self> {
        use PathFormat::*;
        Ok(Self {
            path,
            format: choose(path, "network", &[("geojson", Vector), ("json", Vector), ("gpkg", Vector), ("png", Png)])?,
            zones: &[],
        })
    }
}

fn as_io_error(error: Error) -> io::Error {
    io::Error::other(error.to_string())
}
