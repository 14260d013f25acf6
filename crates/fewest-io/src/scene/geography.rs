//! The places and the files of a map whose cells are never all in memory.

use fewest::{Cell, Globe, Path, Shape};

use super::answers::warn;
use super::locating::Locator;
use super::spec::{Frame, MapSpec, Place};
use super::zoning::Zoning;
use super::{ArrayFacts, Files, Level, Tell};
use crate::error::Result;
use crate::writers::features::lost_system;
use crate::{FieldFile, Layer, MapInfo, PathFile};

/// All of a [`Scene`](super::Scene) but its map.
pub struct Geography {
    info: MapInfo,
    /// If it is measured there.
    pub globe: Option<Globe>,
    files: Files,
}

/// The cells that some places name.
pub struct Located {
    /// They may be off the map, or walls.
    pub cells: Vec<Cell>,
    /// What a raster of labels holds for each.
    pub labels: Vec<i32>,
    /// Whether each is one of the cells of a line or a polygon, whose walls are no part of it.
    pub are_pieces: Vec<bool>,
}

impl Geography {
    /// Of the spec, just what bears on lengths is heeded.
    pub fn new(shape: Shape, facts: &ArrayFacts, spec: &MapSpec, files: Files, tell: Tell) -> Result<Self> {
        let info = facts.info(shape)?;
        spec.warnings_of_lengths(&info).into_iter().for_each(|warning| tell(Level::Warning.notice(warning)));
        Ok(Self { globe: spec.globe_of(&info), info, files })
    }

    /// Its shape and its place in the world.
    pub fn info(&self) -> &MapInfo {
        &self.info
    }

    /// `id` names a column. With `clamp`, a place off the map goes to its edge.
    pub fn locate(&self, places: &[Place], usual: Frame, id: Option<&str>, clamp: bool, tell: Tell) -> Result<Located> {
        let mut cells = Vec::new();
        let mut are_pieces = Vec::new();
        let mut zoning = Zoning::default();
        let mut locator = Locator::new(&self.info, &*self.files, usual).with_id(id);
        locator.reader.naming.clamp = clamp;
        locator.visit(places, tell, &mut |spot| {
            cells.push(spot.cell);
            are_pieces.push(spot.piece.is_some());
            zoning.add(&spot)
        })?;
        Ok(Located { labels: (0..cells.len()).map(zoning.labels()).collect(), cells, are_pieces })
    }

    /// Writes one number a cell.
    pub fn save_layer(&self, file: FieldFile, layer: Layer, tell: Tell) -> Result<()> {
        warn(file.save(layer, None, &self.info)?, tell);
        Ok(())
    }

    /// Writes a path.
    pub fn save_path(&self, file: &PathFile, path: &Path, tell: Tell) -> Result<()> {
        file.write_without_map(path, self.globe.is_some(), &self.info)?;
        warn(file.geojson().and_then(|file| lost_system(file, &self.info)), tell);
        Ok(())
    }
}
