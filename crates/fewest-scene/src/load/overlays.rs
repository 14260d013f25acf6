//! What is laid over a map by its coordinates: shapes, and the keepout and speed masks of nav2, which only raise costs.

use std::path::Path;

use fewest::{Grid, TravelMode};
use fewest_io::internal::{Format, Result, need_readers, occupancy_of};
use fewest_io::{Error, Level, MapInfo, Message, Raster, ReadOptions, Reporter, Resolver};

use super::burns::Burns;
use crate::options::Options;

/// The base and the multiplier of a speed mask, as in nav2's own example: the darker a mask, the slower.
const USUAL_SPEED_SCALE: [f64; 2] = [100.0, -1.0];
const FULL_SPEED: f64 = 100.0;

/// `modes` may be empty.
pub(super) fn apply(grid: Grid, modes: &mut [TravelMode], burns: &Burns, report: Reporter) -> Result<Grid> {
    let &Burns { info, options, files, .. } = burns;
    let Options { barrier, burn, keepout, speed_mask, speed_scale, .. } = options;
    if barrier.is_empty() && burn.is_empty() && keepout.is_none() && speed_mask.is_none() {
        return Ok(grid);
    }
    need_readers!();
    let shape = grid.shape();
    let mut costs = grid.into_costs()?;
    burns.visit(report, &mut |run, (cost, mode)| {
        costs[run.clone()].fill(cost);
        modes.get_mut(run).unwrap_or_default().fill(mode);
        Ok(())
    })?;
    if let Some(path) = keepout {
        visit_mask(path, info, files, report, |index, least| costs[index] = costs[index].max(least))?;
    }
    if let Some(path) = speed_mask {
        let [base, multiplier] = speed_scale.unwrap_or(USUAL_SPEED_SCALE);
        if !(base + multiplier).is_finite() {
            return Err(Message::option("speed_scale").then(" must be finite").refusal());
        }
        visit_mask(path, info, files, report, |index, cost| {
            // nav2 takes a limit of 0 for none.
            let percent = base + multiplier * occupancy_of(cost);
            if 0.0 < percent && percent < FULL_SPEED {
                costs[index] *= FULL_SPEED / percent;
            }
        })?;
    }
    Ok(Grid::new(shape, &costs)?)
}

/// Visits each of the map's cells whose centre a mask marks, with what that would cost on a map.
fn visit_mask(
    path: &Path,
    map: &MapInfo,
    files: &dyn Resolver,
    report: Reporter,
    mut visit: impl FnMut(usize, f64),
) -> Result<()> {
    let world = map.world().map_err(|_| {
        Error::invalid("a mask is laid by its coordinates, and the map has none").in_file(path.display())
    })?;
    let mut options = ReadOptions::default();
    options.unknown_is_free = true;
    let raster = Raster::parse_with(path, &files.read(path)?, &options, files)?;
    if !raster.info().is_of_format(Format::Ros) {
        let cause = format!("a mask is the YAML of a ROS map, and this is {}", raster.info().format());
        return Err(Error::invalid(cause).in_file(path.display()));
    }
    let (mask, info) = raster.split()?;
    let its_world = info.world()?;
    let mut marks_any = false;
    for index in 0..map.shape().cells() {
        let Some(cell) = its_world.cell_if_any(world.point(map.shape().cell(index))) else { continue };
        let cost = mask.cost(cell).unwrap_or(f64::INFINITY);
        if occupancy_of(cost) > 0.0 {
            marks_any = true;
            visit(index, cost);
        }
    }
    if !marks_any {
        report(Level::Warning.about(path.display(), Message::new("this mask marks no cell of the map")));
    }
    Ok(())
}
