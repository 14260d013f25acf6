//! Writing answers to files, with the map's place in the world.

use std::path::Path;

use fewest::Cell;
use fewest::internal::memory;
use fewest_io::internal::{Result, lost_system};
use fewest_io::{Features, FieldFile, Id, Layer, Level, Message, PathFile, Reporter};

use super::field::{FieldPart, SceneField};
use super::results::Corridor;
use crate::diagnostics::{note, to_standard_error};
use crate::load::LoadedMap;
use crate::places::numbering::Route;

/// Writes the answers of a [`Scene`](crate::Scene). Each file appears whole or not at all.
#[must_use]
pub struct Writer<'a> {
    loaded: &'a LoadedMap,
    report: Reporter<'a>,
}

pub(super) fn warn(warnings: impl IntoIterator<Item = String>, report: Reporter) {
    warnings.into_iter().for_each(|warning| report(Level::Note.notice(Message::new(warning))));
}

impl<'a> Writer<'a> {
    pub(super) fn new(loaded: &'a LoadedMap) -> Self {
        Self { loaded, report: Box::leak(Box::new(to_standard_error)) }
    }

    /// Gives its notes to a function, in place of standard error.
    pub fn reporting(self, report: Reporter<'a>) -> Self {
        Self { report, ..self }
    }

    /// Writes a part of a field as a raster. A picture marks the sources.
    pub fn field(&mut self, file: FieldFile, field: &SceneField, part: FieldPart) -> Result<()> {
        let sources = field.query.starts();
        match part {
            FieldPart::Distances => self.layer(file, Layer::Distances(field.field.distances()), sources),
            FieldPart::Labels => {
                self.layer(file, Layer::Labels(&field.labels()?), sources)?;
                if field.ids().iter().any(|id| matches!(id, Id::Text(_))) {
                    (self.report)(note(
                        "a raster holds no text, so the labels count the ids from 0, in their order; a .geojson has the ids",
                    ));
                }
                Ok(())
            }
            FieldPart::Flow => {
                let flow = field.field.flow().map_err(|error| self.loaded.name_in(error))?;
                let reindexed = file.reindexed(flow, &self.loaded.info)?;
                self.layer(file, Layer::Labels(reindexed.as_deref().unwrap_or(flow)), sources)
            }
        }
    }

    /// Writes a corridor as a raster.
    pub fn corridor(&mut self, file: FieldFile, corridor: &Corridor) -> Result<()> {
        self.layer(file.of_corridor(), Layer::Distances(&corridor.costs), &corridor.ends)
    }

    fn layer(&mut self, file: FieldFile, layer: Layer, marks: &[Cell]) -> Result<()> {
        warn(file.marking(marks).save(layer, Some(&self.loaded.map), &self.loaded.info)?, self.report);
        Ok(())
    }

    /// Writes a path, or the links of a network.
    pub fn routes(&mut self, file: &PathFile, routes: &[&Route]) -> Result<()> {
        match file.geojson() {
            Some(path) => self.features(path, &self.lines(routes)?),
            None => file.write_many(
                &Vec::from_iter(routes.iter().map(|route| &route.path)),
                &self.loaded.map,
                &self.loaded.info,
            ),
        }
    }

    /// Writes GeoJSON.
    pub fn features(&mut self, file: &Path, features: &Features) -> Result<()> {
        features.write(file)?;
        warn(lost_system(file, &self.loaded.info), self.report);
        Ok(())
    }

    /// Lines with `cost`, and with `from` and `to` where their ends have ids.
    pub fn lines(&self, routes: &[&Route]) -> Result<Features> {
        let mut features = Features::new(&self.loaded.info)?;
        for Route { path, ids: [from, to], .. } in routes {
            features.add_path(path, &self.loaded.map, from.as_ref(), to.as_ref());
        }
        Ok(features)
    }

    /// For each cost, the polygons of the cells within it.
    pub fn isochrones(&self, field: &SceneField, costs: &[f64]) -> Result<Features> {
        Features::isochrones(&field.field, costs, &self.loaded.info)
    }

    /// For each zone of sources, the polygons of the cells that are nearest to it.
    pub fn catchments(&self, field: &SceneField) -> Result<Features> {
        let zone_of = memory::collect(field.numberings.starts.zones_of_cells().map(|zone| zone as i32))?;
        let zone =
            |&label: &i32| usize::try_from(label).map_or(label, |source| zone_of.get(source).copied().unwrap_or(label));
        Features::catchments(&memory::collect(field.field.labels()?.iter().map(zone))?, &field.ids(), &self.loaded.info)
    }
}
