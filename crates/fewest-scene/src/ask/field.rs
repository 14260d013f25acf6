//! A field, in the terms of the sources that were given.

use std::borrow::Cow;

use fewest::internal::memory;
use fewest::{Cell, Field, Query};
use fewest_io::Id;
use fewest_io::internal::Result;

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

    /// A best path from the nearest source to a cell; in an inward field, from the cell to the source.
    pub fn route_to(&self, cell: impl Into<Cell>) -> Result<Option<Route>> {
        Ok(self.field.path_to(cell)?.map(|path| self.numberings.route(path, self.is_inward)))
    }
}
