//! The places and the files of a map whose cells are never all in memory.

use fewest::{Cell, Shape};

use super::answers::warn;
use super::locating::Locator;
use super::spec::{Frame, Place};
use super::{ArrayFacts, Files, Level, Tell};
use crate::error::Result;
use crate::writers::Line;
use crate::{FieldFile, Layer, MapInfo, PathFile};

/// All of a [`Scene`](super::Scene) but its map.
pub struct Geography {
    info: MapInfo,
    files: Files,
}

impl Geography {
    /// With `has_own_spacing`, its cell size is no concern.
    pub fn new(shape: Shape, facts: &ArrayFacts, has_own_spacing: bool, files: Files, tell: Tell) -> Result<Self> {
        let info = facts.info(shape)?;
        info.messages(has_own_spacing).into_iter().for_each(|warning| tell(Level::Warning.notice(warning)));
        Ok(Self { info, files })
    }

    /// Its shape and its place in the world.
    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// The cells that places name, and their ids if they all have one.
    pub fn locate(&self, places: &[Place], usual: Frame, tell: Tell) -> Result<(Vec<Cell>, Option<Vec<i32>>)> {
        let mut cells = Vec::new();
        let mut ids = Vec::new();
        Locator::new(&self.info, &*self.files, usual).visit(places, tell, &mut |spot| {
            cells.push(spot.cell);
            ids.extend(spot.id());
            Ok(())
        })?;
        let ids = Some(ids).filter(|ids| !ids.is_empty() && ids.len() == cells.len());
        Ok((cells, ids))
    }

    /// Writes one number a cell.
    pub fn save_layer(&self, file: FieldFile, layer: Layer, tell: Tell) -> Result<()> {
        warn(file.save(layer, None, &self.info)?, tell);
        Ok(())
    }

    /// Writes a path through some cells.
    pub fn save_path(&self, file: &PathFile, cells: &[Cell], cost: f64, tell: Tell) -> Result<()> {
        file.write_line(Line { cells, points: None, cost, wraps: &[] }, &self.info)?;
        warn(file.warning(&self.info), tell);
        Ok(())
    }
}
