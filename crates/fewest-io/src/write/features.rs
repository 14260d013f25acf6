//! Lines and polygons as GeoJSON or a GeoPackage, in the map's own coordinates, or else as `[col, row]`.

use std::io::{self, Write};
use std::path::Path;

use fewest::internal::{FieldView, memory, threads};
use fewest::{Field, Link, Map, Shape};
use serde::Serialize;
use serde_json::{Value, json};

use super::geometry::{Feature, Geometry, Line};
use super::lines::{Course, cut, on_the_map, unbroken};
use super::outlines::{Polygon, Ring, outlines};
use crate::error::{Error, Result, refuse};
use crate::files::{extension, with_feature};
use crate::write::whole::write_whole;
use crate::{Georeference, Id, MapInfo};

/// Results to hand on as GeoJSON or a GeoPackage. Its polygons follow the sides of cells, and are valid as the OGC defines that.
///
/// ```
/// use fewest_io::{Features, MapInfo};
/// let map = fewest::Map::builder(fewest::Grid::new((1, 3), &[1; 3])?).build()?;
/// let mut text = Vec::new();
/// Features::isochrones(&map.field([(0, 0)])?, &[1.0], &MapInfo::of_array(map.shape()))?.write_to(&mut text)?;
/// assert!(String::from_utf8_lossy(&text).contains("[[[[-0.5,-0.5],[1.5,-0.5],[1.5,0.5],[-0.5,0.5],[-0.5,-0.5]]]]"));
/// # Ok::<(), fewest_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Features {
    shape: Shape,
    world: Option<Georeference>,
    features: Vec<Feature>,
}

#[derive(Serialize)]
#[serde(tag = "type")]
struct FeatureCollection<'a> {
    /// Without this member of the 2008 format, readers take the numbers for longitude and latitude.
    #[serde(skip_serializing_if = "Option::is_none")]
    crs: Option<Value>,
    features: &'a [Feature],
}

/// The warning for a file that cannot hold the map's reference system.
pub fn lost_system(file: &Path, info: &MapInfo) -> Option<String> {
    let system = &info.georeference()?.system;
    let is_lost = system.is_stated() && system.epsg.is_none() && system.wkt.is_none();
    is_lost.then(|| format!("{} names no reference system, since the map's cannot be put as text", file.display()))
}

fn has_shape(feature: &Feature) -> bool {
    feature.geometry.lines().next().is_some()
}

impl Features {
    #[doc(hidden)]
    pub fn new(info: &MapInfo) -> Result<Self> {
        super::flat(info.shape)?;
        Ok(Self { shape: info.shape, world: info.georeference().cloned(), features: Vec::new() })
    }

    /// For each `cost`, the polygons of the cells within it.
    pub fn isochrones(field: &Field, costs: &[f64], info: &MapInfo) -> Result<Self> {
        Self::isochrones_by_zone(field, costs, (|_| 0, None), None, info)
    }

    /// With ids, each isochrone is split among the zones, and a function gives the zone of each cell that was reached.
    #[doc(hidden)]
    pub fn isochrones_by_zone(
        field: &Field,
        costs: &[f64],
        (zone, ids): (impl Fn(usize) -> i32 + Sync, Option<&[Id]>),
        most_threads: Option<usize>,
        info: &MapInfo,
    ) -> Result<Self> {
        let mut this = Self::new(info)?;
        let distances = field.distances();
        if let Some(cost) = costs.iter().find(|&cost| !(0.0..f64::INFINITY).contains(cost)) {
            refuse!("the cost of an isochrone must be a number from 0, not {cost}");
        } else if field.shape() != this.shape {
            refuse!("the field has {} cells, but the map has {}", field.shape(), this.shape);
        }
        let mut areas = Vec::from_iter(costs.iter().map(|_| Vec::new()));
        let trace = |(): &mut (), (&cost, areas): (&f64, &mut Vec<Feature>)| {
            let reach = FieldView::of(field).reach_of(cost);
            let label = |index: usize| if distances[index] <= reach { zone(index) } else { -1 };
            *areas = match ids {
                Some(ids) => this.areas(label, ids.len(), |zone| json!({"id": ids[zone], "cost": cost}))?,
                None => this.areas(label, 1, |_| json!({"cost": cost}))?,
            };
            Ok::<(), Error>(())
        };
        threads::try_each(
            threads::worth_starting(most_threads, distances.len()),
            costs.iter().zip(&mut areas),
            || Ok(()),
            trace,
        )?;
        this.features = memory::collect(areas.into_iter().flatten().filter(|area| ids.is_none() || has_shape(area)))?;
        Ok(this)
    }

    /// For each `id`, the polygons of the cells that have its place in that list as their label, if there are any.
    pub fn catchments(labels: &[i32], ids: &[Id], info: &MapInfo) -> Result<Self> {
        if labels.len() != info.shape.cells() || labels.iter().any(|&label| label >= ids.len() as i32) {
            refuse!("there must be a label for each of {} cells, and an id for each label", info.shape);
        }
        Self::catchments_by_zone(|index| labels[index], ids, info)
    }

    #[doc(hidden)]
    pub fn catchments_by_zone(zone: impl Fn(usize) -> i32, ids: &[Id], info: &MapInfo) -> Result<Self> {
        let mut this = Self::new(info)?;
        this.features = this.areas(zone, ids.len(), |zone| json!({"id": ids[zone]}))?;
        this.features.retain(has_shape);
        Ok(this)
    }

    /// Lines with `from`, `to`, `cost` and `length`. There is an id for each zone.
    pub fn network(links: &[Link], ids: &[Id], map: &Map, info: &MapInfo) -> Result<Self> {
        let mut this = Self::new(info)?;
        links.iter().try_for_each(|link| this.add_path(&link.path, map, ids.get(link.from), ids.get(link.to)))?;
        Ok(this)
    }

    fn point(&self, [row, col]: [f64; 2]) -> [f64; 2] {
        self.world.as_ref().map_or([col, row], |world| world.point_at([row, col]))
    }

    #[doc(hidden)]
    pub fn add_path(&mut self, path: &fewest::Path, map: &Map, from: Option<&Id>, to: Option<&Id>) -> Result<()> {
        self.add_line(path, &Course::of(path, map)?, [from, to]);
        Ok(())
    }

    /// Adds a path's line. On the globe it is cut at the date line, and else where it goes round a side.
    pub(super) fn add_line(&mut self, path: &fewest::Path, course: &Course, ids: [Option<&Id>; 2]) {
        let line = Vec::from_iter(unbroken(path, self.shape).into_iter().map(|position| course.middle(position)));
        let in_the_world = |line: &Line| line.iter().map(|&position| self.point(position)).collect::<Line>();
        let mut parts = match &self.world {
            Some(world) if course.is_on_globe => {
                cut(&in_the_world(&line), 0, -180.0 / world.degrees_a_unit(), 360.0 / world.degrees_a_unit())
            }
            _ => on_the_map(&line, self.shape).iter().map(in_the_world).collect(),
        };
        let geometry =
            if parts.len() == 1 { Geometry::LineString(parts.remove(0)) } else { Geometry::MultiLineString(parts) };
        let mut properties = json!({"cost": path.cost(), "length": course.lengths.last()});
        for (name, id) in ["from", "to"].into_iter().zip(ids).filter(|(_, id)| id.is_some()) {
            properties[name] = json!(id);
        }
        self.features.push(Feature { properties, geometry });
    }

    /// A feature for each of so many labels from 0.
    fn areas(
        &self,
        label: impl Fn(usize) -> i32,
        count: usize,
        properties: impl Fn(usize) -> Value,
    ) -> Result<Vec<Feature>> {
        let mut areas = memory::filled(count, Vec::new())?;
        for Polygon { label, rings } in outlines(label, self.shape)? {
            memory::push(&mut areas[label], rings.iter().map(|ring| self.placed(ring)).collect::<Result<_>>()?)?;
        }
        let feature =
            |(label, polygons)| Feature { properties: properties(label), geometry: Geometry::MultiPolygon(polygons) };
        Ok(memory::collect(areas.into_iter().enumerate().map(feature))?)
    }

    /// Closed, and so that a shell runs against the clock.
    fn placed(&self, ring: &Ring) -> Result<Line> {
        let corners =
            ring.iter().chain(ring.first()).map(|corner| self.point(corner.map(|axis| f64::from(axis) - 0.5)));
        let mut line = memory::collect(corners)?;
        if self.world.as_ref().map(Georeference::transform).is_some_and(|[_, a, b, _, c, d]| a * d - b * c < 0.0) {
            line.reverse();
        }
        Ok(line)
    }

    /// Writes a GeoPackage if the file is a `.gpkg`, and else GeoJSON.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Self::check_replaceable(path)?;
        write_whole(path, |file| self.encode_as(path, file))
    }

    /// Refuses a GeoPackage that is there already, if it holds more than writing it would replace.
    #[doc(hidden)]
    pub fn check_replaceable(path: &Path) -> Result<()> {
        let checked: io::Result<()> = match extension(path).as_str() {
            "gpkg" => with_feature!("geopackage", super::geopackage::check_replaceable(path)),
            _ => Ok(()),
        };
        checked.map_err(|error| Error::from(error).in_file(path.display()))
    }

    pub(super) fn encode_as(&self, path: &Path, out: &mut impl Write) -> io::Result<()> {
        let system = self.world.as_ref().map(|world| &world.system);
        match extension(path).as_str() {
            "gpkg" => with_feature!("geopackage", super::geopackage::write(out, path, &self.features, system)),
            _ => self.encode(out),
        }
    }

    /// Writes GeoJSON to any stream.
    pub fn write_to(&self, mut out: impl Write) -> Result<()> {
        self.encode(&mut out).map_err(Error::from)
    }

    #[doc(hidden)]
    pub fn encode(&self, out: &mut impl Write) -> io::Result<()> {
        let system = self.world.as_ref().map(|world| &world.system).filter(|system| system.epsg != Some(4326));
        let name = system
            .and_then(|system| system.epsg.map(|code| format!("urn:ogc:def:crs:EPSG::{code}")).or(system.wkt.clone()));
        let crs = name.map(|name| json!({"type": "name", "properties": {"name": name}}));
        serde_json::to_writer(&mut *out, &FeatureCollection { crs, features: &self.features })?;
        writeln!(out)
    }

    /// Whether a file's name says that it holds features.
    #[doc(hidden)]
    pub fn suit(path: &Path) -> bool {
        ["geojson", "json", "gpkg"].contains(&extension(path).as_str())
    }
}
