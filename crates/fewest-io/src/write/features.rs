//! Lines and polygons as GeoJSON, in the map's own coordinates, or else as `[col, row]`.

use std::io::{self, Write};
use std::path::Path;

use fewest::internal::{FieldView, memory};
use fewest::{Field, Link, Map, Shape};
use serde::Serialize;
use serde_json::{Value, json};

use super::lines::{cut, on_the_map, unbroken};
use super::outlines::{Polygon, Ring, outlines};
use crate::error::{Error, Result, refuse};
use crate::write::whole::write_whole;
use crate::{Georeference, Id, MapInfo};

type Line = Vec<[f64; 2]>;

/// Results to hand on as GeoJSON. Its polygons follow the sides of cells, and are valid as the OGC defines that.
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

#[derive(Debug, Serialize)]
#[serde(tag = "type")]
struct Feature {
    properties: Value,
    geometry: Geometry,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    LineString(Line),
    MultiLineString(Vec<Line>),
    MultiPolygon(Vec<Vec<Line>>),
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

impl Features {
    #[doc(hidden)]
    pub fn new(info: &MapInfo) -> Result<Self> {
        super::flat(info.shape)?;
        Ok(Self { shape: info.shape, world: info.georeference().cloned(), features: Vec::new() })
    }

    /// For each `cost`, the polygons of the cells within it.
    pub fn isochrones(field: &Field, costs: &[f64], info: &MapInfo) -> Result<Self> {
        let mut this = Self::new(info)?;
        for &cost in costs {
            if !(0.0..f64::INFINITY).contains(&cost) {
                refuse!("the cost of an isochrone must be a number from 0, not {cost}");
            }
            let within =
                memory::collect(FieldView::of(field).within(cost).map(|is_within| if is_within { 0 } else { -1 }))?;
            this.add_areas(&within, &[json!({"cost": cost})])?;
        }
        Ok(this)
    }

    /// For each `id`, the polygons of the cells that have its place in that list as their label, if there are any.
    pub fn catchments(labels: &[i32], ids: &[Id], info: &MapInfo) -> Result<Self> {
        let mut this = Self::new(info)?;
        this.add_areas(labels, &Vec::from_iter(ids.iter().map(|id| json!({"id": id}))))?;
        this.features.retain(|feature| !matches!(&feature.geometry, Geometry::MultiPolygon(all) if all.is_empty()));
        Ok(this)
    }

    /// Lines with `from`, `to` and `cost`. There is an id for each zone.
    pub fn network(links: &[Link], ids: &[Id], map: &Map, info: &MapInfo) -> Result<Self> {
        let mut this = Self::new(info)?;
        links.iter().for_each(|link| this.add_path(&link.path, map, ids.get(link.from), ids.get(link.to)));
        Ok(this)
    }

    fn point(&self, [row, col]: [f64; 2]) -> [f64; 2] {
        self.world.as_ref().map_or([col, row], |world| world.point_at([row, col]))
    }

    #[doc(hidden)]
    pub fn add_path(&mut self, path: &fewest::Path, map: &Map, from: Option<&Id>, to: Option<&Id>) {
        self.add_line(path, map.globe().is_some(), [from, to]);
    }

    /// On the globe it is cut at the date line, and else where it goes round a side.
    pub(super) fn add_line(&mut self, path: &fewest::Path, is_on_globe: bool, ids: [Option<&Id>; 2]) {
        let line = unbroken(path, self.shape);
        let in_the_world = |line: &Line| line.iter().map(|&position| self.point(position)).collect::<Line>();
        let mut parts = match &self.world {
            Some(world) if is_on_globe => {
                cut(&in_the_world(&line), 0, -180.0 / world.degrees_a_unit(), 360.0 / world.degrees_a_unit())
            }
            _ => on_the_map(&line, self.shape).iter().map(in_the_world).collect(),
        };
        let geometry =
            if parts.len() == 1 { Geometry::LineString(parts.remove(0)) } else { Geometry::MultiLineString(parts) };
        let mut properties = json!({"cost": path.cost()});
        for (name, id) in ["from", "to"].into_iter().zip(ids).filter(|(_, id)| id.is_some()) {
            properties[name] = json!(id);
        }
        self.features.push(Feature { properties, geometry });
    }

    /// A feature for each label from 0.
    fn add_areas(&mut self, labels: &[i32], properties: &[Value]) -> Result<()> {
        if labels.len() != self.shape.cells() || labels.iter().any(|&label| label >= properties.len() as i32) {
            refuse!("there must be a label for each of {} cells, and an id for each label", self.shape);
        }
        let mut areas = memory::filled(properties.len(), Vec::new())?;
        for Polygon { label, rings } in outlines(labels, self.shape)? {
            memory::push(&mut areas[label], rings.iter().map(|ring| self.placed(ring)).collect::<Result<_>>()?)?;
        }
        let features = properties.iter().cloned().zip(areas);
        self.features.extend(
            features.map(|(properties, polygons)| Feature { properties, geometry: Geometry::MultiPolygon(polygons) }),
        );
        Ok(())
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

    /// Writes the file.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |file| self.encode(file))
    }

    /// Writes the file's bytes to any stream.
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

    /// Whether a file's name says that it is GeoJSON.
    #[doc(hidden)]
    pub fn suit(path: &Path) -> bool {
        ["geojson", "json"].contains(&crate::files::extension(path).as_str())
    }
}
