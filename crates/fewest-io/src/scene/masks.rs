//! The keepout and speed masks of nav2, laid over a map by their coordinates. A mask only ever raises a cost.

use std::path::Path;

use fewest::Grid;
use fewest::internal::memory;

use super::spec::MasksSpec;
use super::{Files, Level, Tell, unused_option};
use crate::error::{Error, Result};
use crate::formats::{Format, ros};
use crate::message::{Message, Setting};
use crate::{MapInfo, Raster, ReadOptions};

/// As in nav2's own example: the darker a mask, the slower.
const USUAL_SPEED_SCALE: (f64, f64) = (100.0, -1.0);
const FULL_SPEED: f64 = 100.0;

impl MasksSpec {
    pub(super) fn lay_over(&self, grid: Grid, info: &MapInfo, files: &Files, tell: Tell) -> Result<Grid> {
        let Self { keepout, speed_mask, speed_scale } = self;
        if speed_scale.is_some() && speed_mask.is_none() {
            tell(unused_option("speed-scale", "a map with no speed mask"));
        }
        if keepout.is_none() && speed_mask.is_none() {
            return Ok(grid);
        }
        let shape = grid.shape();
        let cost_at = |index| grid.cost(shape.cell(index)).unwrap_or(f64::INFINITY);
        let mut costs = memory::collect((0..shape.cells()).map(cost_at))?;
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
