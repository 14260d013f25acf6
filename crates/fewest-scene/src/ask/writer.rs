//! Writing answers to files, with the map's place in the world.

use std::path::Path;

use fewest::internal::FieldView;
use fewest::{Cell, Fleet};
use fewest_io::internal::{Part, Result, lost_system};
use fewest_io::{Features, FieldFile, FleetFile, Id, Layer, Level, Message, PathFile, Reporter};

use super::field::{FieldPart, SceneField};
use super::population::{Catchments, Population, costs_of_table, read_people, shared_cells, tell_of_people};
use super::results::Corridor;
use crate::diagnostics::{note, to_standard_error};
use crate::load::{LoadedMap, Source};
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
                        "a raster holds no text, so the labels count the ids from 0, in their order; a .gpkg or a .geojson has the ids",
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

    #[doc(hidden)]
    pub fn layer(&mut self, file: FieldFile, layer: Layer, marks: &[Cell]) -> Result<()> {
        warn(file.marking(marks).save(layer, Some(&self.loaded.map), &self.loaded.info)?, self.report);
        Ok(())
    }

    /// Writes a path, or the links of a network.
    pub fn routes(&mut self, file: &PathFile, routes: &[&Route]) -> Result<()> {
        match file.of_features() {
            Some(path) => self.features(path, &self.lines(routes)?),
            None => file.write_many(
                &Vec::from_iter(routes.iter().map(|route| &route.path)),
                &self.loaded.map,
                &self.loaded.info,
            ),
        }
    }

    /// Writes a plan for many agents.
    pub fn fleet(&mut self, file: &FleetFile, fleet: &Fleet) -> Result<()> {
        file.write(fleet, &self.loaded.map, self.loaded.info.georeference().filter(|_| self.loaded.has_world_places))
    }

    /// Writes GeoJSON, or a `.gpkg`.
    pub fn features(&mut self, file: &Path, features: &Features) -> Result<()> {
        features.write(file)?;
        warn(lost_system(file, &self.loaded.info), self.report);
        Ok(())
    }

    /// Lines with `cost` and `length`, and with `from` and `to` where their ends have ids.
    pub fn lines(&self, routes: &[&Route]) -> Result<Features> {
        let mut features = Features::new(&self.loaded.info)?;
        for Route { path, ids: [from, to], .. } in routes {
            features.add_path(path, &self.loaded.map, from.as_ref(), to.as_ref())?;
        }
        Ok(features)
    }

    /// For each cost, the polygons of the cells within it.
    pub fn isochrones(&self, field: &SceneField, costs: &[f64]) -> Result<Features> {
        Features::isochrones_by_zone(&field.field, costs, (|_| 0, None), field.most_threads, &self.loaded.info)
    }

    /// For each cost and each zone of sources, the polygons of the cells within that cost that are nearest to that zone.
    pub fn isochrones_by_source(&self, field: &SceneField, costs: &[f64]) -> Result<Features> {
        Features::isochrones_by_zone(
            &field.field,
            costs,
            (field.zones()?, Some(&field.ids())),
            field.most_threads,
            &self.loaded.info,
        )
    }

    /// For each zone of sources, the polygons of the cells that are nearest to it.
    pub fn catchments(&self, field: &SceneField) -> Result<Features> {
        Features::catchments_by_zone(field.zones()?, &field.ids(), &self.loaded.info)
    }

    /// Counts the people within some costs of each zone of sources; or with no costs, all who are nearest to it. They are a
    /// band, from 1, of a raster on any grid.
    pub fn population(
        &mut self,
        field: &SceneField,
        people: Source,
        band: Option<usize>,
        costs: &[f64],
    ) -> Result<Population> {
        let (info, costs, ids) = (&self.loaded.info, costs_of_table(costs)?, field.ids());
        if info.shape().layers().is_some() {
            return Err(Message::option("population").then(" is for flat maps").refusal());
        }
        let cells = &Part::whole(info.shape());
        let people = read_people(people, band, field.most_threads, (info, cells), &*self.loaded.files)?;
        tell_of_people(people.info(), info, self.report)?;
        self.tell_of_shared_cells(field)?;
        let reaches = Vec::from_iter(costs.iter().map(|&cost| FieldView::of(&field.field).reach_of(cost)));
        let catchments =
            Catchments { cells, distances: field.field.distances(), zone: field.zones()?, zones: ids.len() };
        Ok(Population { people: catchments.count(&people, info, &reaches, field.most_threads)?, ids, costs })
    }

    /// Notes the sources that have no catchment, since another lies in the same cell.
    pub fn tell_of_shared_cells(&mut self, field: &SceneField) -> Result<()> {
        if let Some(text) = shared_cells(&field.shadowed_zones()?, &field.ids()) {
            (self.report)(note(text));
        }
        Ok(())
    }
}
