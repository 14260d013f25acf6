//! Asking a question, and what is told and written of its answer.

use std::borrow::Cow;
use std::io::Write;

use fewest::internal::memory;
use fewest::{Cell, Field, Map, Query};
use web_time::Instant;

use super::routes::Numberings;
use super::{Frame, Level, Question, Route, Scene, Tell};
use crate::error::{Error, Result, refuse};
use crate::message::Message;
use crate::writers::features::lost_system;
use crate::{Features, FieldFile, Id, Layer, PathFile, write_whole};

/// A field, and what its question said of its sources.
pub struct SceneField {
    /// The engine's.
    pub field: Field,
    /// What the places that it is asked about are measured in, unless they say otherwise.
    pub frame: Frame,
    sources: Vec<Cell>,
    ids: Option<Vec<i32>>,
    numberings: Numberings,
    is_inward: bool,
}

/// What can be written of a field.
#[derive(Clone, Copy, Debug)]
pub enum FieldPart {
    /// From the nearest source.
    Distances,
    /// Which source that is.
    Labels,
    /// The next step toward it.
    Flow,
}

impl SceneField {
    /// Each cell's nearest source: its id, if all have integers from 0, or else its number.
    pub fn labels(&self) -> Result<Cow<'_, [i32]>> {
        let numbers = self.field.try_labels()?;
        Ok(if self.ids.is_some() { self.named(memory::copy(numbers)?).into() } else { numbers.into() })
    }

    /// Turns the engine's labels into [these](Self::labels).
    pub fn named(&self, mut labels: Vec<i32>) -> Vec<i32> {
        if let Some(ids) = &self.ids {
            labels.iter_mut().filter(|label| **label >= 0).for_each(|label| *label = ids[*label as usize]);
        }
        labels
    }

    /// Those of its zones, in their order. One that has none is called by its number.
    pub fn zone_ids(&self) -> Vec<Id> {
        self.numberings.starts.zoning.ids()
    }

    /// The field of [fleeing](Field::flee) from the same sources.
    pub fn flee(&self, fear: f64) -> Result<Self> {
        let sources = memory::copy(&self.sources)?;
        Ok(Self {
            field: self.field.flee(fear)?,
            frame: self.frame,
            sources,
            ids: None,
            numberings: Numberings::default(),
            is_inward: true,
        })
    }

    /// A best path [to a cell](Field::path_to).
    pub fn route_to(&self, cell: Cell) -> Result<Option<Route>> {
        Ok(self.field.path_to(cell)?.map(|path| self.numberings.route(path, false, self.is_inward)))
    }
}

pub(super) fn warn(warnings: impl IntoIterator<Item = String>, tell: Tell) {
    warnings.into_iter().for_each(|warning| tell(Level::Warning.notice(Message::new(warning))));
}

impl Scene {
    /// Puts a question to the engine, and tells how it was answered if that was asked.
    pub fn ask<T, E: Into<Error>>(
        &self,
        question: &Question,
        tell: Tell,
        search: impl FnOnce(&Map, &Query) -> std::result::Result<T, E>,
    ) -> Result<T> {
        let timed_log = question.log.as_ref().map(|log| (log, Instant::now()));
        let answer = search(&self.map, &question.query).map_err(|error| self.blame(error))?;
        for line in timed_log.into_iter().flat_map(|(log, began)| log.take_lines(began.elapsed())) {
            tell(Level::Explanation.notice(Message::new(line)));
        }
        Ok(answer)
    }

    /// A best path, with a note if it does not join the ends that were given.
    pub fn path(&self, question: &Question, tell: Tell) -> Result<Option<Route>> {
        let Some(path) = self.ask(question, tell, |map, query| map.searcher().path(query))? else { return Ok(None) };
        let route = question.route(path);
        let path = &route.path;
        let mut note = |words: String| tell(Level::Note.notice(Message::new(words)));
        if route.is_snapped {
            let [start, goal] = [path.start(), path.goal()].map(|end| self.show(end));
            note(format!("the path goes from {start} to {goal}"));
        }
        if !path.reached() {
            note(format!("no goal can be reached; the path ends at the closest cell, {}", self.show(path.goal())));
        }
        Ok(Some(route))
    }

    /// The cost of each pair; infinite where there is no path.
    pub fn distances(&self, question: &Question, tell: Tell) -> Result<Vec<f64>> {
        let costs = question.spread(self.ask(question, tell, Map::distances)?)?;
        Ok(memory::collect(costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY)))?)
    }

    /// A best path for each pair.
    pub fn paths(&self, question: &Question, tell: Tell) -> Result<Vec<Option<Route>>> {
        let paths = question.spread(self.ask(question, tell, Map::paths)?)?.into_iter().enumerate();
        Ok(memory::collect(paths.map(|(pair, path)| Some(question.route_of_pair(pair, path?))))?)
    }

    /// The field, and the query, whose callback serves the field's later searches for as long as it is kept.
    pub fn field(&self, question: Question, tell: Tell) -> Result<(SceneField, Query)> {
        let field = self.ask(&question, tell, |map, query| map.searcher().field(query))?;
        let Question { query, starts, frame, numberings, is_inward, .. } = question;
        let ids = numberings.starts.labels()?;
        Ok((SceneField { field, frame, sources: starts, ids, numberings, is_inward }, query))
    }

    /// Writes a part of a field. A picture marks the sources.
    pub fn save_field(&self, file: FieldFile, field: &SceneField, part: FieldPart, tell: Tell) -> Result<()> {
        let flip = file.flip(&self.info);
        let save = |layer: Layer| self.save_layer(file, layer, &field.sources, tell);
        match part {
            FieldPart::Distances => save(Layer::Distances(field.field.distances())),
            FieldPart::Labels => {
                save(Layer::Labels(&field.labels()?))?;
                let zoning = &field.numberings.starts.zoning;
                if !zoning.has_labels() && (0..zoning.len()).any(|zone| matches!(zoning.id(zone), Some(Id::Text(_)))) {
                    let words = "a raster holds no text, so the labels count the ids from 0, in their order; a .geojson has the ids";
                    tell(Level::Note.notice(Message::new(words)));
                }
                Ok(())
            }
            FieldPart::Flow => {
                let flow = field.field.flow().map_err(|error| self.blame(error))?;
                let Some(flip) = flip else { return save(Layer::Labels(flow)) };
                let in_the_file = |&next: &i32| usize::try_from(next).map_or(next, |next| flip.apply(next) as i32);
                save(Layer::Labels(&memory::collect(flow.iter().map(in_the_file))?))
            }
        }
    }

    /// Writes one number a cell.
    pub fn save_layer(&self, file: FieldFile, layer: Layer, marks: &[Cell], tell: Tell) -> Result<()> {
        warn(file.marking(marks).save(layer, Some(&self.map), &self.info)?, tell);
        Ok(())
    }

    /// For each cost, the polygons of the cells within it.
    pub fn isochrones(&self, field: &SceneField, costs: &[f64]) -> Result<Features> {
        Features::isochrones(&field.field, costs, &self.info)
    }

    /// For each zone of sources, the polygons of the cells that are nearest to it.
    pub fn catchments(&self, field: &SceneField) -> Result<Features> {
        let zone_of = memory::collect(field.numberings.starts.zones().map(|zone| zone as i32))?;
        let zone =
            |&label: &i32| usize::try_from(label).map_or(label, |source| zone_of.get(source).copied().unwrap_or(label));
        Features::catchments(
            &memory::collect(field.field.try_labels()?.iter().map(zone))?,
            &field.zone_ids(),
            &self.info,
        )
    }

    /// Writes GeoJSON.
    pub fn save_features(&self, file: &std::path::Path, features: &Features, tell: Tell) -> Result<()> {
        features.write(file)?;
        warn(lost_system(file, &self.info), tell);
        Ok(())
    }

    /// Writes a path, or the links of a network.
    pub fn save_routes(&self, file: &PathFile, routes: &[&Route], tell: Tell) -> Result<()> {
        match (file.geojson(), routes) {
            (Some(path), _) => self.save_features(path, &self.lines(routes.iter().copied())?, tell),
            (None, routes) => {
                file.write_many(&Vec::from_iter(routes.iter().map(|route| &route.path)), &self.map, &self.info)
            }
        }
    }

    /// Writes the index.
    pub fn save_index(&self, file: &std::path::Path) -> Result<()> {
        let Some(bytes) = self.map.try_index_bytes()? else { refuse!("the map has no index; prepare it first") };
        write_whole(file, |out| out.write_all(&bytes))
    }
}
