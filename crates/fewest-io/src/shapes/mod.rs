//! Points, lines and polygons, from GeoJSON, GeoPackage and Shapefile.

pub(crate) mod burning;
mod coverage;
mod geojson;
#[cfg(feature = "geopackage")]
mod geopackage;
mod shp;
#[cfg(feature = "geopackage")]
mod wkb;
mod zones;

use std::path::Path;

use fewest::internal::memory;

use crate::error::{Error, Result, fail};
use crate::message::{listed, quoted};
use crate::places::carrying::Declared;
use crate::{Disk, Id, Resolver, text};

/// After the name of a GeoPackage, this and a name choose among its layers, as in QGIS.
const LAYER_MARK: &str = "|layername=";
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
/// assert_eq!(info.builder(grid).build()?.regions(), 2);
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
    /// How many were passed over since they have no geometry.
    empty_features: usize,
}

/// It has the points from the end of the one before.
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

/// It has the parts from the end of the one before.
#[derive(Clone, Copy, Debug)]
struct Feature {
    end: u32,
}

/// A file's own path, and the layer that follows it.
pub fn split_layer(path: &Path) -> (&Path, Option<&str>) {
    match path.to_str().and_then(|text| text.rsplit_once(LAYER_MARK)) {
        Some((file, layer)) => (file.as_ref(), Some(layer)),
        None => (path, None),
    }
}

/// Such a file gets the errors of GeoJSON, even if its start is too damaged to be recognised.
pub(crate) fn is_named_geojson(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"))
}

impl Shapes {
    /// Reads a GeoJSON, a Shapefile, or a GeoPackage, whose layer may follow as `|layername=NAME`. `id` names the
    /// column that tells its zones apart.
    pub fn open(path: impl AsRef<Path>, id: Option<&str>) -> Result<Self> {
        Self::read(path.as_ref(), id, &Disk)
    }

    pub(crate) fn read(path: &Path, id: Option<&str>, resolver: &dyn Resolver) -> Result<Self> {
        Self::parse_with(path, &resolver.read(split_layer(path).0)?, id, resolver)
    }

    /// The same from memory, with the files beside a Shapefile from a [`Resolver`].
    pub fn parse_with(path: impl AsRef<Path>, bytes: &[u8], id: Option<&str>, resolver: &dyn Resolver) -> Result<Self> {
        let (path, layer) = split_layer(path.as_ref());
        let mut shapes = Self { name: path.display().to_string(), ..Self::default() };
        let outcome = if bytes.starts_with(SQLITE) {
            shapes.read_geopackage(bytes, layer, id)
        } else if layer.is_some() {
            Err(Error::invalid("only a GeoPackage has layers"))
        } else if shp::recognises(bytes) {
            shapes.read_shapefile(path, bytes, id, resolver)
        } else if Self::are_in(bytes) || is_named_geojson(path) {
            shapes.read_geojson(&text::decode(bytes), id)
        } else {
            Err(Error::new("this is no GeoJSON, GeoPackage or Shapefile (.shp)"))
        };
        outcome.map(|()| shapes).map_err(|error| error.in_file(path.display()))
    }

    pub(crate) fn are_in(bytes: &[u8]) -> bool {
        bytes.starts_with(SQLITE) || shp::recognises(bytes) || text::head(bytes).starts_with('{')
    }

    #[cfg(not(feature = "geopackage"))]
    fn read_geopackage(&mut self, _: &[u8], _: Option<&str>, _: Option<&str>) -> Result<()> {
        fail!("this build reads no GeoPackage; convert it to GeoJSON")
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

    /// It counts from 1, and among those that have no geometry too.
    fn number_of_next(&self) -> usize {
        self.features.len() + self.empty_features + 1
    }

    /// Ends the one that has the parts since the last. `id` is the column that was named, and what it holds.
    fn end_feature(&mut self, id: Option<(&str, Option<Id>)>) -> Result<()> {
        let end = self.parts.len() as u32;
        if end == self.features.last().map_or(0, |feature| feature.end) {
            self.empty_features += 1;
            return Ok(());
        }
        if let Some((column, id)) = id {
            let Some(id) = id else {
                fail!("feature {} has no value in the column {}", self.number_of_next(), quoted(column))
            };
            memory::push(&mut self.ids, id)?;
        }
        Ok(memory::push(&mut self.features, Feature { end })?)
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

/// The one of some columns that has a name, in any case.
pub(crate) fn column_named<'a>(wanted: &str, columns: impl Iterator<Item = &'a str> + Clone) -> Result<&'a str> {
    let alike = || columns.clone().find(|column| column.eq_ignore_ascii_case(wanted));
    columns.clone().find(|&column| column == wanted).or_else(alike).ok_or_else(|| {
        let others =
            if columns.clone().next().is_none() { String::new() } else { format!(", but {}", listed(columns.clone())) };
        Error::invalid(format_args!("it has no column {}{others}", quoted(wanted)))
    })
}
