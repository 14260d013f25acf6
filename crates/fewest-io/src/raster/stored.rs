//! A [`MapInfo`] as text, to pass to another process that runs the same release.

use fewest::internal::memory;
use fewest::{Cell, Shape};
use serde::{Deserialize, Serialize};

use super::Letters;
use super::costs::Vocabulary;
use super::formats::Format;
use super::metadata::Scaling;
use crate::error::{Error, Result};
use crate::geo::system::System;
use crate::{Georeference, MapInfo};

/// Cells are row-major indexes.
#[derive(Serialize, Deserialize)]
struct StoredInfo {
    name: String,
    format: Format,
    /// The NoData value, as bits, since it may be NaN.
    no_data: Option<u64>,
    scaling: Scaling,
    value_unit: Option<String>,
    /// The transform, the spacing and the reference system.
    place: Option<([f64; 6], [f64; 2], System)>,
    starts: Vec<usize>,
    goals: Vec<usize>,
    named: Vec<(String, usize)>,
    other_letters: Vec<char>,
    vocabulary: Vocabulary,
}

#[doc(hidden)]
impl MapInfo {
    /// JSON, and the code of each cell of a map of letters, which is kept apart since it is as large as the map.
    pub fn store(&self) -> Result<(String, Option<Vec<u8>>)> {
        // Taken apart, so that a new fact does not compile until it is kept. The map itself has the moves and the
        // fences.
        let Self {
            name,
            format,
            shape,
            no_data,
            scaling,
            value_unit,
            georeference,
            starts,
            goals,
            named,
            letters,
            vocabulary,
            has_warped_cells: _,
            moves: _,
            fences: _,
            warnings: _,
        } = self;
        let indexes = |cells: &[Cell]| cells.iter().filter_map(|&cell| shape.index(cell)).collect();
        let stored = StoredInfo {
            name: name.clone(),
            format: *format,
            vocabulary: vocabulary.clone(),
            no_data: no_data.map(f64::to_bits),
            scaling: *scaling,
            value_unit: value_unit.clone(),
            place: georeference.as_ref().map(|world| (world.transform(), world.spacing, world.system.clone())),
            starts: indexes(starts),
            goals: indexes(goals),
            named: named.iter().filter_map(|(name, cell)| Some((name.clone(), shape.index(*cell)?))).collect(),
            other_letters: letters.as_ref().map_or(Vec::new(), |letters| letters.others.clone()),
        };
        let codes = letters.as_ref().map(|letters| memory::copy(&letters.codes)).transpose()?;
        Ok((serde_json::to_string(&stored).map_err(Error::invalid)?, codes))
    }

    /// The reverse of [`store`](Self::store).
    pub fn restore(shape: Shape, json: &str, codes: Option<Vec<u8>>) -> Result<Self> {
        let stored: StoredInfo = serde_json::from_str(json).map_err(Error::invalid)?;
        let cells = |indexes: Vec<usize>| indexes.into_iter().map(|index| shape.cell(index)).collect();
        let georeference = |(transform, spacing, system)| {
            let mut world = Georeference::of_any_cells(shape, transform, system)?;
            world.spacing = spacing;
            Ok::<_, Error>(world)
        };
        Ok(Self {
            name: stored.name,
            format: stored.format,
            vocabulary: stored.vocabulary,
            no_data: stored.no_data.map(f64::from_bits),
            scaling: stored.scaling,
            value_unit: stored.value_unit,
            georeference: stored.place.map(georeference).transpose()?,
            starts: cells(stored.starts),
            goals: cells(stored.goals),
            named: stored.named.into_iter().map(|(name, index)| (name, shape.cell(index))).collect(),
            letters: codes.map(|codes| Letters { codes, others: stored.other_letters }),
            ..Self::of_array(shape)
        })
    }
}
