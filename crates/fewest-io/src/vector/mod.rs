//! Vector data: points, lines and polygons, the cells that they cover, files of places, and a module for each format.

pub(crate) mod burning;
mod coverage;
#[cfg(feature = "shapefile")]
mod dbf;
mod geojson;
#[cfg(feature = "geopackage")]
mod geopackage;
pub(crate) mod places;
mod rasterizer;
mod reprojection;
pub(crate) mod scenario;
mod selection;
#[cfg(feature = "shapefile")]
mod shp;
mod tracing;
#[cfg(feature = "geopackage")]
mod wkb;

use std::path::Path;

use fewest::internal::memory;

use crate::error::message::quoted;
use crate::error::{Error, Result, fail};
use crate::files::{LAYER_MARK, WHERE_MARK, check_is_known, split_marks, with_feature};
use crate::vector::reprojection::Declared;
use crate::vector::selection::Selection;
use crate::{Disk, Id, Resolver, text};

/// The file code 9994.
const SHAPEFILE: &[u8] = &[0, 0, 0x27, 0x0A];
const SQLITE: &[u8] = b"SQLite format 3\0";

/// The features of a vector file. They are reprojected to whichever map they are laid on.
///
/// ```
/// use fewest_io::{Disk, Id, MapInfo, Shapes};
/// let info = MapInfo::of_array((2, 3).into()).placed([0.0, 1.0, 0.0, 2.0, 0.0, -1.0], None)?;
/// let river = br#"{"type": "Feature", "properties": {"name": "Aare"},
///     "geometry": {"type": "LineString", "coordinates": [[1.5, 0], [1.5, 1.9]]}}"#;
/// let shapes = Shapes::parse_with("river.geojson", river, Some("name"), &Disk)?;
/// assert_eq!(shapes.zones(&info)?, [(Id::Text("Aare".into()), vec![(0, 1).into(), (1, 1).into()])]);
/// let grid = shapes.burn(&fewest::Grid::new((2, 3), &[1; 6])?, f64::INFINITY, &info, &fewest::Moves::Eight)?;
/// assert_eq!(info.builder(grid).build()?.regions()?, 2);
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    name: String,
    declared: Declared,
    points: Vec<[f64; 2]>,
    parts: Vec<Part>,
    features: Vec<Feature>,
    /// One for each feature, if a column was named.
    ids: Vec<Id>,
    /// How many were ignored since they have no geometry.
    empty_features: usize,
    /// How many the file has had so far, kept or not.
    features_read: usize,
    selection: Selection,
}

/// A line or a ring, whose points begin where those of the part before end.
#[derive(Clone, Copy, Debug)]
struct Part {
    kind: Kind,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Points,
    Line,
    /// The first ring of a polygon.
    Shell,
    /// A further one. What lies within an odd number of a polygon's rings belongs to it.
    Ring,
}

/// One feature, whose parts begin where those of the feature before end.
#[derive(Clone, Copy, Debug)]
struct Feature {
    end: u32,
    /// The feature's place in the file, from 0.
    number: usize,
}

/// A file named as GeoJSON gets the errors of GeoJSON, even if its start is too damaged to be recognised.
pub(crate) fn is_named_geojson(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"))
}

impl Shapes {
    /// Reads a GeoJSON, a Shapefile, or a GeoPackage, whose layer may follow as `|layername=NAME`. With
    /// `|where=COLUMN=VALUE`, only those features are kept. `id` names the column that tells its zones apart.
    pub fn open(path: impl AsRef<Path>, id: Option<&str>) -> Result<Self> {
        Self::read(path.as_ref(), id, &Disk)
    }

    #[doc(hidden)]
    pub fn read(path: &Path, id: Option<&str>, resolver: &dyn Resolver) -> Result<Self> {
        Self::parse_with(path, &resolver.read(split_marks(path).0)?, id, resolver)
    }

    /// Reads shapes from memory, and the files beside a Shapefile from a [`Resolver`].
    pub fn parse_with(path: impl AsRef<Path>, bytes: &[u8], id: Option<&str>, resolver: &dyn Resolver) -> Result<Self> {
        let (path, marks) = split_marks(path.as_ref());
        let marked = |wanted| marks.iter().filter(move |(mark, _)| *mark == wanted).map(|&(_, text)| text);
        let read = |selection: Selection, column: Option<&str>| {
            let mut shapes = Self { name: path.display().to_string(), selection, ..Self::default() };
            shapes.read_any(path, bytes, marked(LAYER_MARK).next_back(), column, resolver).map(|()| shapes)
        };
        let narrow = |mut selection: Selection, condition| {
            let column = selection.begin(condition)?;
            selection = read(selection, Some(column))?.selection;
            selection.end(column).map(|()| selection)
        };
        let selection = marked(WHERE_MARK).try_fold(Selection::default(), narrow);
        selection.and_then(|selection| read(selection, id)).map_err(|error| error.in_file(path.display()))
    }

    fn read_any(
        &mut self,
        path: &Path,
        bytes: &[u8],
        layer: Option<&str>,
        id: Option<&str>,
        resolver: &dyn Resolver,
    ) -> Result<()> {
        if bytes.starts_with(SQLITE) {
            with_feature!("geopackage", self.read_geopackage(path, bytes, layer, id, resolver))
        } else if layer.is_some() {
            Err(Error::invalid("only a GeoPackage has layers"))
        } else if bytes.starts_with(SHAPEFILE) {
            with_feature!("shapefile", self.read_shapefile(path, bytes, id, resolver))
        } else if Self::are_in(bytes) || is_named_geojson(path) {
            self.read_geojson(&text::decode(bytes), id)
        } else {
            check_is_known(bytes).and(Err(Error::new("this is no GeoJSON, GeoPackage or Shapefile (.shp)")))
        }
    }

    pub(crate) fn are_in(bytes: &[u8]) -> bool {
        bytes.starts_with(SQLITE) || bytes.starts_with(SHAPEFILE) || text::head(bytes).starts_with('{')
    }

    fn add_point(&mut self, point: [f64; 2]) -> Result<()> {
        if !point.iter().all(|axis| axis.is_finite()) {
            fail!("feature {} has a point that is not finite", self.number_of_next());
        } else if self.points.len() >= u32::MAX as usize {
            return Err(Error::too_large("the file is past the limit of 4 billion points"));
        }
        Ok(memory::push(&mut self.points, point)?)
    }

    /// One with no points is dropped.
    fn add_part(&mut self, kind: Kind, points: impl IntoIterator<Item = [f64; 2]>) -> Result<()> {
        let before = self.points.len();
        points.into_iter().try_for_each(|point| self.add_point(point))?;
        if self.points.len() > before {
            memory::push(&mut self.parts, Part { kind, end: self.points.len() as u32 })?;
        }
        Ok(())
    }

    /// The next feature's number, from 1. Features without geometry count too.
    fn number_of_next(&self) -> usize {
        self.features_read + 1
    }

    /// Ends the one that has the parts since the last. `id` is the column that was named, and what it holds.
    fn end_feature(&mut self, id: Option<(&str, Option<Id>)>) -> Result<()> {
        let (first, end) = (self.features.last().map_or(0, |feature| feature.end), self.parts.len() as u32);
        let number = self.features_read;
        self.features_read += 1;
        if !self.selection.keeps(number, id.as_ref().and_then(|(_, id)| id.as_ref())) {
            self.parts.truncate(first as usize);
            self.points.truncate(self.parts.last().map_or(0, |part| part.end as usize));
            return Ok(());
        } else if end == first {
            self.empty_features += 1;
            return Ok(());
        }
        if let Some((column, id)) = id {
            let Some(id) = id else { fail!("feature {} has no value in the column {}", number + 1, quoted(column)) };
            memory::push(&mut self.ids, id)?;
        }
        Ok(memory::push(&mut self.features, Feature { end, number })?)
    }

    /// Each part of a feature, with the range of its points.
    fn parts_of(&self, feature: usize) -> impl Iterator<Item = (Kind, std::ops::Range<usize>)> + Clone {
        let first = feature.checked_sub(1).map_or(0, |before| self.features[before].end as usize);
        (first..self.features[feature].end as usize).map(|part| {
            let start = part.checked_sub(1).map_or(0, |before| self.parts[before].end as usize);
            (self.parts[part].kind, start..self.parts[part].end as usize)
        })
    }
}
