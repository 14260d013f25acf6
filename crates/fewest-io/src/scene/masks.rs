//! What is laid over a map by its coordinates: shapes, and the keepout and speed masks of nav2, which only raise costs.

use std::path::Path;

use fewest::Grid;

use super::spec::{MapSpec, MasksSpec, Place};
use super::{Files, Level, Tell, unused_option};
use crate::error::{Error, Result, refuse};
use crate::files::need_readers;
use crate::formats::{Format, ros};
use crate::message::{Message, Setting};
use crate::shapes::burning::{doubles, width_for};
use crate::{MapInfo, Raster, ReadOptions, Shapes};

/// As in nav2's own example: the darker a mask, the slower.
const USUAL_SPEED_SCALE: (f64, f64) = (100.0, -1.0);
const FULL_SPEED: f64 = 100.0;

impl MapSpec {
    pub(super) fn lay_over(&self, grid: Grid, info: &MapInfo, files: &Files, tell: Tell) -> Result<Grid> {
        let MasksSpec { barriers, burns, keepout, speed_mask, speed_scale } = &self.masks;
        if speed_scale.is_some() && speed_mask.is_none() {
            tell(unused_option("speed-scale", "a map with no speed mask"));
        }
        if barriers.is_empty() && burns.is_empty() && keepout.is_none() && speed_mask.is_none() {
            return Ok(grid);
        }
        need_readers!();
        let shape = grid.shape();
        let mut costs = doubles(&grid)?;
        drop(grid);
        let (moves, _, model) = info.defaults();
        let burns = burns.iter().flat_map(|(places, cost)| places.iter().map(|place| (place, *cost)));
        for (place, cost) in burns.chain(barriers.iter().map(|place| (place, f64::INFINITY))) {
            let shapes = match place {
                Place::File(path) => Shapes::read(path, None, &**files)?,
                Place::GeoJson(text) => Shapes::parse_with("", text.as_bytes(), None, &**files)?,
                _ => refuse!("a barrier, or what is burnt, is shapes or a file of them"),
            };
            let width = width_for(self.moves.as_ref().unwrap_or(&moves), self.model.unwrap_or(model), cost);
            shapes.burn_into(&mut costs, cost, width, info, tell)?;
        }
        if let Some(path) = keepout {
            visit_mask(path, info, files, tell, |index, least| costs[index] = costs[index].max(least))?;
        }
        if let Some(path) = speed_mask {
            let (base, multiplier) = speed_scale.unwrap_or(USUAL_SPEED_SCALE);
            if !(base + multiplier).is_finite() {
                return Err(Message::default().hint("speed-scale", Setting::Any).then(" must be finite").refusal());
            }
            visit_mask(path, info, files, tell, |index, cost| {
                // nav2 takes a limit of 0 for none.
                let percent = base + multiplier * ros::occupancy_of(cost);
                if 0.0 < percent && percent < FULL_SPEED {
                    costs[index] *= FULL_SPEED / percent;
                }
            })?;
        }
        Ok(Grid::new(shape, &costs)?)
    }
}

/// Each of the map's cells whose centre a mask marks, with what that would cost on a map.
fn visit_mask(path: &Path, map: &MapInfo, files: &Files, tell: Tell, mut visit: impl FnMut(usize, f64)) -> Result<()> {
    let world = map.world().map_err(|_| {
        Error::invalid("a mask is laid by its coordinates, and the map has none").in_file(path.display())
    })?;
    let options = ReadOptions { unknown_is_free: true, ..ReadOptions::default() };
    let raster = Raster::parse_with(path, &files.read(path)?, &options, &**files)?;
    if raster.info.format != Format::Ros {
        let cause = format!("a mask is the YAML of a ROS map, and this is {}", raster.info.format());
        return Err(Error::invalid(cause).in_file(path.display()));
    }
    let (mask, info) = raster.split()?;
    let its_world = info.world()?;
    let mut marks_any = false;
    for index in 0..map.shape.cells() {
        let Some(cell) = its_world.cell_if_any(world.point(map.shape.cell(index))) else { continue };
        let cost = mask.cost(cell).unwrap_or(f64::INFINITY);
        if ros::occupancy_of(cost) > 0.0 {
            marks_any = true;
            visit(index, cost);
        }
    }
    if !marks_any {
        tell(Level::Warning.about(path.display(), Message::new("this mask marks no cell of the map")));
    }
    Ok(())
}
