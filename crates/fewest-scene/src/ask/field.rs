//! A field, in the terms of the sources that were given.

use std::borrow::Cow;

use fewest::internal::memory;
use fewest::{Cell, Field, Query};
use fewest_io::Id;
use fewest_io::internal::{Result, refuse};

use super::question::Question;
use crate::options::Options;
use crate::places::numbering::{Numberings, Route};

/// The distance of every cell from its nearest source, and what the question said of those sources.
pub struct SceneField {
    /// The engine's field, with its distances, flow and repair.
    pub field: Field,
    /// Keeps the progress callback alive for the field's later searches.
    pub(super) query: Query,
    pub(super) numberings: Numberings,
    /// The label of each source cell; `None` if that is its own number.
    labels: Option<Vec<i32>>,
    is_inward: bool,
    pub(super) most_threads: Option<usize>,
    /// Whether its question said that places are cells, whatever the map's are.
    pub(super) has_cell_places: bool,
}

/// What can be written of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldPart {
    /// Each cell's distance from its nearest source.
    Distances,
    /// Which source that is.
    Labels,
    /// Each cell's next step toward that source.
    Flow,
}

impl SceneField {
    pub(super) fn new(field: Field, Question { query, numberings }: Question, options: &Options) -> Result<Self> {
        let labels = (!numberings.starts.is_plain()).then(|| numberings.starts.labels()).transpose()?;
        Ok(Self {
            field,
            query,
            numberings,
            labels,
            is_inward: options.inward,
            most_threads: options.most_threads(),
            has_cell_places: options.world == Some(false),
        })
    }

    /// Each cell's nearest source: its id, if all have integers from 0, or else its number; -1 if it was not reached.
    pub fn labels(&self) -> Result<Cow<'_, [i32]>> {
        let numbers = self.field.labels()?;
        Ok(if self.labels.is_some() { self.relabel(memory::copy(numbers)?).into() } else { numbers.into() })
    }

    /// Turns the engine's labels into those of [`labels`](Self::labels).
    #[doc(hidden)]
    pub fn relabel(&self, mut labels: Vec<i32>) -> Vec<i32> {
        if let Some(own) = &self.labels {
            labels.iter_mut().filter(|label| **label >= 0).for_each(|label| *label = own[*label as usize]);
        }
        labels
    }

    /// The id of each source zone, in order. A zone that has none is called by its number.
    pub fn ids(&self) -> Vec<Id> {
        self.numberings.starts.zones.ids()
    }

    /// Gives the index among the [`ids`](Self::ids) of a cell's nearest source, by the cell's row-major index; -1 if it was
    /// not reached.
    pub(super) fn zones(&self) -> Result<impl Fn(usize) -> i32 + Sync> {
        let zone_of =
            memory::collect([-1].into_iter().chain(self.numberings.starts.zones_of_cells().map(|zone| zone as i32)))?;
        if zone_of.len() <= self.query.starts().len() {
            refuse!("a unit that flees has no nearest source");
        }
        let labels = self.field.labels()?;
        Ok(move |index: usize| zone_of[(labels[index] + 1) as usize])
    }

    /// Each zone whose cells all belong to other zones too, and were won by those; with one that won a cell.
    pub(super) fn shadowed_zones(&self) -> Result<Vec<[usize; 2]>> {
        let (zone_at, shape) = (self.zones()?, self.field.shape());
        let sources = || {
            self.query
                .starts()
                .iter()
                .filter_map(|&cell| shape.index(cell))
                .zip(self.numberings.starts.zones_of_cells())
        };
        let mut has_own_cell = memory::filled(self.numberings.starts.zones.len(), false)?;
        sources()
            .filter(|&(index, zone)| zone_at(index) == zone as i32)
            .for_each(|(_, zone)| has_own_cell[zone] = true);
        if !has_own_cell.contains(&false) {
            return Ok(Vec::new());
        }
        let mut sorted = memory::collect(sources())?;
        sorted.sort_unstable();
        let mut shadowed =
            memory::collect(sources().filter(|&(_, zone)| !has_own_cell[zone]).filter_map(|(index, zone)| {
                let winner = usize::try_from(zone_at(index)).ok()?;
                sorted.binary_search(&(index, winner)).is_ok().then_some([zone, winner])
            }))?;
        shadowed.dedup_by_key(|[zone, _]| *zone);
        Ok(shadowed)
    }

    /// The field of [fleeing](Field::flee) from these sources.
    pub fn flee(&self, fear: f64) -> Result<Self> {
        let field = self.field.flee(fear)?;
        Ok(Self {
            field,
            query: self.query.clone(),
            numberings: Numberings::default(),
            labels: None,
            is_inward: true,
            ..*self
        })
    }

    /// The next cell for each of a crowd. If they keep `apart`, no two share a cell or swap.
    #[inline]
    pub fn next_steps(&self, cells: impl IntoIterator<Item = impl Into<Cell>>, apart: bool) -> Result<Vec<Cell>> {
        Ok(if apart { self.field.next_steps_apart(cells) } else { self.field.next_steps(cells) }?)
    }

    /// A best path from the nearest source to a cell; in an inward field, from the cell to the source.
    pub fn route_to(&self, cell: impl Into<Cell>) -> Result<Option<Route>> {
        Ok(self.field.path_to(cell)?.map(|path| self.numberings.route(path, self.is_inward)))
    }
}
